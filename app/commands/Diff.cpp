#include "app/Console.h"
#include "app/Invocation.h"
#include "core/data/Text.h"
#include "core/engine/Description.h"

namespace texelscope {
namespace {

void printComparison(const Comparison& found, const Dataset& dataset, bool json) {
    const auto [subresource, texel, channel] = found.largestAt;
    if (json) {
        const Json place{{"at", {texel.x, texel.y, texel.z}}, {"channel", channel},
                         {"frame", subresource.frame},        {"layer", subresource.layer},
                         {"face", subresource.face},          {"level", subresource.level}};
        printJson({{"max_abs", toJson(found.largest)},
                   {"max_at", place},
                   {"mean_abs", toJson(found.meanAbsolute)},
                   {"rmse", toJson(found.rootMeanSquare)},
                   {"psnr", toJson(found.psnr)},
                   {"ssim", found.ssim ? Json(*found.ssim) : Json()},
                   {"peak", found.peak},
                   {"differing", found.differing},
                   {"texels", found.texels}});
        return;
    }
    Table table;
    for (const auto& [label, text] : factsAbout(found, dataset)) table.push_back({label, text});
    printTable(table);
}

struct DiffInvocation : Invocation {
    std::filesystem::path reference;
    ComparisonOptions options;

    void run() const {
        DiffInvocation second = *this;
        second.file = reference;
        const Dataset one = openPart();
        const Dataset other = second.openPart();
        const Comparison found = compare(one, other, options, ProgressBar("Comparing").task());
        printComparison(found, one, json);
        if (found.differing > 0) throw DifferenceFound();
    }
};

double parseAtLeastZero(const std::string& text) {
    const double value = parseFinite(text, "it");
    if (value < 0) throw Error(fmt::format("it cannot be negative, but is {}.", value));
    return value;
}

}  // namespace

Command diffCommand() {
    const auto call = std::make_shared<DiffInvocation>();
    return {"diff", "Compare two datasets. The exit status is 1 if they differ",
            "Example:\n  texelscope diff render.exr reference.exr --tolerance 1e-3",
            call->withSharedOptions({
                call->fileArgument("A"),
                {.name = "B",
                 .help = "The reference, of the same shape",
                 .take = [call](const std::string& text) { call->reference = text; },
                 .required = true},
                {"--tolerance", "VALUE", "The largest difference that does not count. By default 0",
                 [call](const std::string& text) { call->options.tolerance = parseAtLeastZero(text); }},
                {"--peak", "VALUE",
                 "The range for PSNR and SSIM. By default that of the integer type, or of A's finite values",
                 [call](const std::string& text) { call->options.peak = parseAtLeastZero(text); }},
            }),
            [call] { call->run(); }};
}

}  // namespace texelscope
