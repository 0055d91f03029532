#include "app/ChoiceOption.h"
#include "app/Invocation.h"
#include "app/commands/Values.h"
#include "core/data/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/Sampling.h"

namespace texelscope {
namespace {

enum class Coordinates : std::uint8_t { Texel, Normalized };
constexpr std::array<std::string_view, 2> coordinateNames{"texel", "normalized"};

Vector3<Address> parseAddresses(std::string_view text) {
    const auto words = splitAt(text, ",x");
    if (words.size() > 3) throw Error(fmt::format("\"{}\" names more than three modes.", text));
    Vector3<Address> modes;
    for (int axis = 0; axis < 3; ++axis)
        modes[axis] = static_cast<Address>(
            parseChoice(words[std::min<std::size_t>(axis, words.size() - 1)], addressNames, "it"));
    return modes;
}

struct SampleInvocation : Invocation {
    std::vector<std::string> typed;
    Sampler sampler{.interpolation = Interpolation::Linear};
    Coordinates coordinates = Coordinates::Texel;

    std::vector<Real3> positionsIn(const Index3& size) const {
        std::vector<Real3> positions;
        for (const std::string& text : typed) {
            if (std::ssize(splitAt(text, ",")) < dimensionsOf(size))
                throw FileError(file.string(),
                                fmt::format("it is {}, so the position \"{}\" needs {} coordinates.",
                                            formatSize(size), text, dimensionsOf(size)));
            Real3& position = positions.emplace_back(parsePosition(text, 0.5));
            if (coordinates == Coordinates::Texel) continue;
            for (int axis = 0; axis < 3; ++axis)
                position[axis] = std::clamp(position[axis], -1e18, 1e18) * static_cast<double>(size[axis]);
        }
        return positions;
    }

    void run() const {
        const ImageRequest image = openImage();
        const std::vector<Real3> positions = positionsIn(image.shape().size);
        withEngine([&](Engine& worker) {
            const auto values = worker.call([&](Pipeline& pipeline, const Task& task) {
                return sample(pipeline, image, sampler, positions, task);
            });
            printValues(*image.dataset, typed, values, json);
        });
    }
};

}  // namespace

Command sampleCommand() {
    const auto call = std::make_shared<SampleInvocation>();
    return {"sample", "What a texture sampler returns, with exact weights",
            "Texel i has its centre at i + 0.5, as in CUDA.\n\nExample:\n  texelscope sample noise.png --at "
            "0.25,1.5 --coordinates normalized --address wrap",
            call->withSharedOptions({
                call->fileArgument(),
                {.name = "--at",
                 .placeholder = "X,Y,Z",
                 .help = "A position. Repeat it for more",
                 .take = [call](const std::string& text) { call->typed.push_back(text); },
                 .required = true,
                 .repeats = true},
                choiceOption("--interpolation", interpolationNames, "By default linear",
                             call->sampler.interpolation),
                {"--address", "clamp|wrap|mirror|border",
                 "Beyond the edges: one mode, or one for each axis between commas. By default clamp",
                 [call](const std::string& text) { call->sampler.address = parseAddresses(text); }},
                {"--fill", "VALUE", "The value beyond a border. By default 0",
                 [call](const std::string& text) { call->sampler.fill = parseReal(text, "the value"); }},
                choiceOption("--coordinates", coordinateNames, "By default texel", call->coordinates),
            }),
            [call] { call->run(); }};
}

}  // namespace texelscope
