#include "core/base/Errors.h"
#include "core/base/Plugin.h"
#include <array>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texelscope {
namespace {

using Pipe = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// The folder of the plug-ins, which lies beside that of the program or the library that holds this code.
std::filesystem::path pluginFolder() {
    static const char somewhereHere = 0;
    Dl_info info{};
    void* object = nullptr;
    dladdr1(&somewhereHere, &info, &object, RTLD_DL_LINKMAP);
    const std::filesystem::path name = static_cast<const link_map*>(object)->l_name;
    return (name.empty() ? std::filesystem::read_symlink("/proc/self/exe") : name).parent_path() /
           "../lib/texelscope";
}

}  // namespace

const void* pluginSymbol(const std::string& plugin, const char* symbol) {
    void* const library = dlopen((pluginFolder() / (plugin + ".so")).c_str(), RTLD_NOW);
    const void* const found = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (found == nullptr)  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
        throw Error(fmt::format("the plug-in {} cannot be loaded ({}). Install Texelscope again.", plugin,
                                dlerror()));
    return found;
}

bool runHelper(const std::string& helper, std::initializer_list<Bytes> input, WritableBytes out) {
    const auto require = [&](bool succeeded, int code) {
        if (!succeeded)
            throw Error(fmt::format("the helper {} cannot be run ({}).", helper,
                                    std::generic_category().message(code)));
    };
    const Pipe question(fdopen(memfd_create("question", MFD_CLOEXEC), "w+"), std::fclose);
    std::array<int, 2> ends{};
    const bool isOpen = question && pipe2(ends.data(), O_CLOEXEC) == 0;
    require(isOpen, errno);
    Pipe answer(fdopen(ends[0], "r"), std::fclose);
    for (const Bytes part : input) std::fwrite(part.data(), 1, part.size(), question.get());
    std::fseek(question.get(), 0, SEEK_SET);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(question.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::string path = pluginFolder() / helper;
    const std::array<char*, 2> arguments{path.data()};
    pid_t child = 0;
    const int failure = posix_spawn(&child, path.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    require(failure == 0, failure);
    const bool isWhole = std::fread(out.data(), 1, out.size(), answer.get()) == out.size();
    answer.reset();
    waitpid(child, nullptr, 0);
    return isWhole;
}

}  // namespace texelscope
