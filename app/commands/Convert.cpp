#include "app/Console.h"
#include "app/commands/Writing.h"
#include "core/data/Text.h"

namespace texelscope {

Command convertCommand() {
    const auto call = std::make_shared<WritingInvocation>();
    return {
        "convert", "Write another format, chosen by the extension",
        "Example:\n  texelscope convert scan.raw scan.nrrd --raw uint16:512x512x300 --spacing 0.7x0.7x1.2",
        call->withWritingOptions({}), [call] {
            const Contents contents = call->openContents();
            const Dataset& chosen = call->chooseFrom(contents);
            const Dataset part = call->partOf(chosen);
            // Without --dataset all are wanted, and the selection applies to those that it fits.
            std::vector<Dataset> wanted;
            std::vector<std::string> unfit;
            std::size_t main = 0;
            for (const Dataset& dataset : contents.datasets) {
                if (&dataset == &chosen) main = wanted.size();
                if (call->dataset && &dataset != &chosen) continue;
                if (failureOf([&] { wanted.push_back(call->partOf(dataset)); }))
                    unfit.push_back(dataset.name);
            }
            Warnings warnings =
                save(wanted, main, call->target, call->saving, ProgressBar("Converting").task());
            if (!unfit.empty())
                warnings.push_back(fmt::format("The chosen part does not exist in {}, which was left out.",
                                               listOfNames(unfit)));
            printWarnings(call->target.string(), warnings);
            if (call->json)
                printJson({{"warnings", warnings}});
            else
                printTable({{call->target.string(), formatSize(part.layout.image.size)}});
        }};
}

}  // namespace texelscope
