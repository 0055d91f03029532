#include "app/Batch.h"

#include "core/io/Folder.h"

#include <algorithm>

namespace texelscope {
namespace {

/// Whether --each should try a file. A known extension is enough, so that a damaged file is reported. A .txt
/// file must be recognised by its content, since it is often a note.
bool isMeantAsData(const std::filesystem::path& path) {
    const auto isNamedSo = [&](const Format& format) {
        return std::ranges::any_of(format.extensions,
                                   [&](std::string_view each) { return hasExtension(path, each); });
    };
    bool isKnown = !hasExtension(path, "txt") && std::ranges::any_of(formats(), isNamedSo);
    if (!isKnown) failureOf([&] { isKnown = formatOf(std::make_shared<const File>(path)) != nullptr; });
    return isKnown;
}

std::string nameWithoutExtension(const std::filesystem::path& input) {
    std::filesystem::path name = displayName(input);
    if (hasExtension(name, "gz") || hasExtension(name, "bz2")) name = name.stem();
    name = name.stem();
    return hasExtension(name, "ome") ? name.stem() : name;
}

}  // namespace

std::vector<std::filesystem::path> inputsIn(const std::filesystem::path& folder, bool raw) {
    std::error_code ignored;
    if (!is_directory(folder, ignored) || isStore(folder)) return {folder};
    std::vector<std::filesystem::path> inputs = namingFile(folder.string(), [&] { return filesIn(folder); });
    std::erase_if(inputs, [&](const std::filesystem::path& path) { return !raw && !isMeantAsData(path); });
    std::ranges::copy(storesIn(folder), std::back_inserter(inputs));
    if (inputs.empty()) throw FileError(folder.string(), "the folder holds no file that can be read.");
    return inputs;
}

std::filesystem::path namedAfter(const std::filesystem::path& pattern, const std::filesystem::path& input) {
    constexpr std::string_view marker = "{name}";
    const std::string name = nameWithoutExtension(input);
    std::string text = pattern;
    for (std::size_t at = text.find(marker); at != std::string::npos;
         at = text.find(marker, at + name.size()))
        text.replace(at, marker.size(), name);
    return text;
}

}  // namespace texelscope
