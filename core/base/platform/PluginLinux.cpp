#include "core/base/Errors.h"
#include "core/base/Plugin.h"
#include <dlfcn.h>
#include <fmt/core.h>

namespace texelscope {

const void* pluginSymbol(const std::string& plugin, const char* symbol) {
    void* const library = dlopen(fmt::format("$ORIGIN/../lib/texelscope/{}.so", plugin).c_str(), RTLD_NOW);
    const void* const found = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (found == nullptr)  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
        throw Error(fmt::format("the plug-in {} cannot be loaded ({}). Install Texelscope again.", plugin,
                                dlerror()));
    return found;
}

}  // namespace texelscope
