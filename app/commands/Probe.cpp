#include "app/Invocation.h"
#include "app/commands/Values.h"
#include "core/data/TypedText.h"

namespace texelscope {
namespace {

struct ProbeInvocation : Invocation {
    std::vector<std::string> typed;
    std::vector<Index3> texels;
    bool stored = false;

    Json probe() {
        requireOneImage();
        const Dataset part = openPart();
        std::vector<std::vector<Number>> values;
        namingFile(file.string(), [&] {
            for (const Index3& texel : texels)
                values.push_back(stored ? part.storedAt({}, texel) : part.valuesAt({}, texel));
        });
        return reportValues(part, typed, values, json);
    }
};

}  // namespace

Command probeCommand() {
    const auto call = std::make_shared<ProbeInvocation>();
    const auto takeTexel = [call](const std::string& text) {
        call->texels.push_back(parseIndices(text));
        call->typed.push_back(text);
    };
    return {"probe", "The values at integer indices",
            "Example:\n  texelscope probe lung.mha --at 57,80,64 --at 0,0,0",
            call->withSharedOptions({
                call->fileArgument(),
                call->eachOption(),
                {.name = "--at",
                 .placeholder = "X,Y,Z",
                 .help = "A texel, counted from 0. Repeat it for more",
                 .take = takeTexel,
                 .required = true,
                 .repeats = true},
                {"--stored", "", "Give the stored numbers, before any rescale",
                 [call](const std::string&) { call->stored = true; }},
            }),
            [call] { call->run([&] { return call->probe(); }); }};
}

}  // namespace texelscope
