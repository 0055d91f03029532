#include "app/Interruption.h"
#include "app/commands/Writing.h"
#include "core/base/Text.h"

namespace texelscope {
namespace {

struct ConvertInvocation : WritingInvocation {
    Json convert() {
        const std::filesystem::path out = outputFor(target);
        const Contents contents = openContents();
        const Dataset& chosen = chooseFrom(contents);
        // Without --dataset every dataset is wanted, but the other options may not fit all of them.
        std::vector<Dataset> wanted;
        std::vector<std::string> unfit;
        std::size_t main = 0;
        for (const Dataset& other : contents.datasets) {
            const auto add = [&] {
                requireAxesFit(other);
                wanted.push_back(partOf(other));
            };
            if (&other == &chosen) {
                main = wanted.size();
                add();
            } else if (!dataset && failureOf(add)) {
                unfit.push_back(other.name);
            }
        }

        Warnings warnings;
        {
            const ProgressBar progress("Converting");
            const CancelOnSignal interruption(progress.task());
            warnings = save(wanted, main, out, saveOptions(), progress.task());
        }
        if (!unfit.empty())
            warnings.push_back(
                {WarningKind::Skipped,
                 fmt::format("Left out, since the options do not fit: {}.", listOfNames(unfit))});
        warn(out, warnings);
        if (!json) printTable({{out.string(), formatSize(wanted[main].layout.image.size)}});
        return Json::object();
    }
};

}  // namespace

Command convertCommand() {
    const auto call = std::make_shared<ConvertInvocation>();
    return {
        "convert",
        "Write another format, chosen by the extension",
        "Example:\n  texelscope convert scan.raw scan.nrrd --raw uint16:512x512x300 --spacing 0.7x0.7x1.2",
        call->withWritingOptions({}),
        [call] { call->run([&] { return call->convert(); }); },
        [call](const std::filesystem::path& path) { return savingWrites(call->target, path); }};
}

}  // namespace texelscope
