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
            const Dataset part = call->openPart();
            const Warnings warnings =
                save(part, call->target, call->saving, ProgressBar("Converting").task());
            printWarnings(call->target.string(), warnings);
            if (call->json)
                printJson({{"warnings", warnings}});
            else
                printTable({{call->target.string(), formatSize(part.layout.image.size)}});
        }};
}

}  // namespace texelscope
