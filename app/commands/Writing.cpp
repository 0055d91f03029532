#include "app/commands/Writing.h"

#include <fmt/format.h>

namespace texelscope {

Options WritingInvocation::withWritingOptions(const Options& more) {
    std::vector<std::string_view> extensions;
    for (const Format& format : formats())
        if (format.writer) std::ranges::copy(format.writer->extensions, std::back_inserter(extensions));

    Options options{
        fileArgument("IN"),
        {.name = "OUT",
         .help = fmt::format("Its extension chooses the format: .{}", fmt::join(extensions, ", .")),
         .take = [this](const std::string& text) { target = text; },
         .required = true}};
    options.insert(options.end(), more.begin(), more.end());
    options.push_back({"--type", "TYPE",
                       "The output's type, such as uint8 or float32. Values round and saturate",
                       [this](const std::string& text) { saving.type = parseScalarType(text); }});
    options.push_back(
        {"--force", "", "Replace OUT if it exists", [this](const std::string&) { saving.replace = true; }});
    options.push_back({"--keep-values", "",
                       "Keep a picture's numbers when its type changes, and not its look",
                       [this](const std::string&) { saving.keepValues = true; }});
    options.push_back({"--keep-metadata", "",
                       "Copy free-form metadata, which may be private, into another format",
                       [this](const std::string&) { saving.keepMetadata = true; }});
    options.push_back({"--compress", "", "Compress NRRD and MetaImage, as masks and labels are by default",
                       [this](const std::string&) { saving.compress = true; }});
    options.push_back({"--no-compress", "", "Do not compress NRRD and MetaImage, even for masks and labels",
                       [this](const std::string&) { saving.compress = false; }});
    options.push_back(eachOption());
    return withSharedOptions(std::move(options));
}

SaveOptions WritingInvocation::saveOptions() const {
    SaveOptions options = saving;
    options.inputs = otherInputs();
    return options;
}

}  // namespace texelscope
