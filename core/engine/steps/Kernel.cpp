#include "core/base/Text.h"
#include "core/engine/steps/Common.h"
#include "core/io/store/File.h"

#include "core/base/Digest.h"
#include "core/base/Pattern.h"
#include <fmt/core.h>

namespace texelscope {
namespace {

/// Parses a parameter from what stands between the brackets of PARAMETER(name, initial, low, high).
Parameter declaredParameter(std::string_view declaration) {
    const std::vector<std::string_view> words = splitAt(declaration, ",");
    if (words.size() != 4) throw BadData("it should be PARAMETER(name, initial, low, high).");
    const auto number = [&](std::size_t index) {
        return parseFinite(trimmed(words[index], "fF"), "each of its numbers");
    };
    const std::string name(words[0]);
    const ValueRange range{number(2), number(3)};
    if (range.width() <= 0 || number(1) < range.low || number(1) > range.high)
        throw BadData(fmt::format("{} should start between its low and its high.", name));
    return {name,      name,  fmt::format("A parameter of the kernel, from {} to {}", range.low, range.high),
            number(1), range, range};
}

std::vector<Parameter> declaredParameters(std::string_view text) {
    // Comments are passed over.
    static const Pattern declaration(
        R"((?://[^\n]*|/\*[\s\S]*?\*/)(*SKIP)(*FAIL)|\bPARAMETER\s*\(([^)]*)\))");
    static const Pattern comment(R"(//[^\n]*|/\*[\s\S]*?\*/)");
    std::vector<Parameter> parameters;
    for (const Pattern::Match& match : declaration.matchesIn(text)) {
        try {
            const Parameter parameter =
                declaredParameter(comment.replacedIn(match[1], [](const Pattern::Match&) { return " "; }));
            if (parameter.key == "file" || parameter.key == "border" || parameter.key == "fill")
                throw BadData(fmt::format("the name {} is the step's own. Choose another.", parameter.key));
            parameters.push_back(parameter);
        } catch (const BadData& error) {
            throw BadData(fmt::format(
                "line {}: {}", std::ranges::count(text.substr(0, match[0].data() - text.data()), '\n') + 1,
                error.what()));
        }
    }
    return parameters;
}

void describeAsFloat32(const Step& step, Dataset& dataset) {
    describeAsFloats(step, dataset);
    dataset.layout.image.type = ScalarType::Float32;
}

Operation userKernelOperation(const Step& step, const StepSetting& setting) {
    UserKernel kernel{step.filter->kernel, {}, borderOf(step), setting.geometry.spacing.as<float>()};
    for (const std::string& name : kernel.source->parameters)
        kernel.arguments.push_back(static_cast<float>(step.number(name)));
    return kernel;
}

}  // namespace

Filter kernelFilter() {
    return {.name = "kernel",
            .title = "Kernel",
            .summary = "Your own CUDA function, as kernel:file=my.cu. Other keys set its parameters",
            .parameters = withBorder({}),
            .build =
                [](const Step& step, const SharedNode& input, const NamedNodes&) {
                    return SimpleStep{describeAsFloat32, userKernelOperation}.over(step, input,
                                                                                   asFloat32(input));
                },
            .fromFile = kernelFilterFrom};
}

SharedFilter kernelFilterFrom(const std::filesystem::path& path) {
    return namingFile(path.string(), [&] {
        constexpr std::int64_t longest = 1 << 20;
        const File file(path);
        if (file.size() > longest) throw BadData("it is larger than 1 MiB, which is the limit for a kernel.");
        std::string text = file.text(0, file.size());
        if (constexpr std::string_view byteOrderMark = "\xef\xbb\xbf"; text.starts_with(byteOrderMark))
            text.erase(0, byteOrderMark.size());
        const std::vector<Parameter> own = declaredParameters(text);
        KernelSource source{absolute(path).lexically_normal(), text, {}};
        for (const Parameter& parameter : own) source.parameters.push_back(parameter.key);
        Filter filter = kernelFilter();
        filter.fromFile = {};
        filter.parameters = withBorder(own);
        filter.file = {source.path, digestOf(text)};
        filter.kernel = std::make_shared<const KernelSource>(std::move(source));
        return std::make_shared<const Filter>(std::move(filter));
    });
}

}  // namespace texelscope
