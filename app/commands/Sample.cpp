#include "app/ChoiceOption.h"
#include "app/Console.h"
#include "app/Invocation.h"
#include "app/commands/Values.h"
#include "core/base/Text.h"
#include "core/data/TypedText.h"
#include "core/engine/sampling/Sampling.h"

namespace texelscope {
namespace {

Vector3<Address> parseAddresses(std::string_view text) {
    const auto words = splitAt(text, ",x");
    if (words.size() > 3) throw Error(fmt::format("\"{}\" names more than three modes.", text));
    Vector3<Address> modes;
    for (int axis = 0; axis < 3; ++axis)
        modes[axis] = static_cast<Address>(
            parseChoice(words[std::min<std::size_t>(axis, words.size() - 1)], addressNames, "it"));
    return modes;
}

template <class Choice, std::size_t Count>
std::string_view choiceName(const std::array<std::string_view, Count>& names, Choice choice) {
    return names.at(static_cast<std::size_t>(choice));
}

Json appliedJson(const HardwarePlan& plan) {
    const SamplerState& state = plan.state;
    const Vector3<Address>& address = state.sampler.address;
    return {{"interpolation", choiceName(interpolationNames, state.sampler.interpolation)},
            {"address",
             {choiceName(addressNames, address.x), choiceName(addressNames, address.y),
              choiceName(addressNames, address.z)}},
            {"coordinates", choiceName(coordinateNames, state.coordinates)},
            {"read", choiceName(readModeNames, state.read)},
            {"memory", choiceName(textureMemoryNames, state.memory)},
            {"lod", state.lod},
            {"mip_filter", choiceName(mipFilterNames, state.mipFilter)},
            {"srgb", plan.spec.srgb},
            {"format", plan.decodedCopy ? "decoded copy" : "native"},
            {"notes", plan.notes}};
}

void blend(std::vector<Number>& values, const std::vector<Number>& others, double fraction) {
    for (std::size_t channel = 0; channel < values.size(); ++channel)
        values[channel] =
            ((1 - fraction) * toDouble(values[channel])) + (fraction * toDouble(others[channel]));
}

struct SampleInvocation : Invocation {
    std::vector<std::string> typed;
    std::vector<Lookup> lookups;
    SamplerState state{.sampler = {Interpolation::Linear}};
    bool hardware = false;
    std::optional<double> time;

    Option lookupOption(std::string name, std::string help, bool isDirection) {
        const auto take = [this, isDirection](const std::string& text) {
            lookups.push_back({parsePosition(text, 0.5), isDirection});
            typed.push_back(text);
            if (isDirection && lookups.back().at == Real3{}) throw Error("a direction cannot be zero.");
        };
        return {.name = std::move(name),
                .placeholder = "X,Y,Z",
                .help = std::move(help),
                .take = take,
                .repeats = true};
    }

    /// Opens the image to sample. The other levels and faces stay in its dataset, for --lod and --direction
    /// to reach.
    ImageRequest openTexture() {
        requireOneImage();
        const Contents contents = openContents();
        const Dataset& whole = chooseFrom(contents);
        if (time && selection.frame) throw Error("give --time or --frame, and not both.");
        const Dataset part = partOf(whole);
        const ImageRequest image =
            selection.region ? ImageRequest{std::make_shared<const Dataset>(part)}
                             : ImageRequest{std::make_shared<const Dataset>(withChannelsOf(whole, selection)),
                                            selection.first()};
        for (std::size_t index = 0; index < lookups.size(); ++index) {
            const int needed = lookups[index].isDirection ? 3 : dimensionsOf(image.shape().size);
            if (lookups[index].isDirection && !image.described().layout.isCube())
                throw FileError(file.string(), "it is not a cube map, so it has no directions. Use --at.");
            if (std::ssize(splitAt(typed[index], ",")) < needed)
                throw FileError(file.string(),
                                fmt::format("it is {}, so \"{}\" needs {} coordinates.",
                                            formatSize(image.shape().size), typed[index], needed));
        }
        return image;
    }

    Json sample() {
        if (lookups.empty()) throw Error("--at or --direction is required. See texelscope sample --help.");
        const ImageRequest image = openTexture();
        // An image that no texture can hold is refused here, since going on with the CPU would not help.
        if (hardware) planForHardware(image, state, lookups.front().isDirection);
        const auto frames =
            time ? namingFile(file.string(), [&] { return framesAt(image.described(), *time); })
                 : std::vector{std::pair(image.subresource.frame, 1.0)};
        Json result;
        withEngine(hardware ? Workload::needingGpu() : Workload(), [&](Engine& worker) {
            std::vector<std::vector<Number>> values(lookups.size());
            HardwareSample last;
            worker.call([&](DeviceContext& context, const Task& task) {
                const auto sampleOf = [&](std::int64_t frame, const Lookup& lookup) {
                    ImageRequest own = image;
                    own.subresource.frame = frame;
                    if (hardware) last = context.hardware().sample(own, state, lookup, task);
                    return hardware ? last.values : sampleExactly(context, own, state, lookup, task).values;
                };
                for (std::size_t index = 0; index < lookups.size(); ++index) {
                    values[index] = sampleOf(frames.front().first, lookups[index]);
                    if (frames.size() > 1)
                        blend(values[index], sampleOf(frames.back().first, lookups[index]),
                              frames.back().second);
                }
            });
            for (const std::string& note : last.plan.notes) warn(file, {{WarningKind::Fallback, note}});
            result = reportValues(image.described(), typed, values, json);
            if (hardware) result["applied"] = appliedJson(last.plan);
        });
        return result;
    }
};

}  // namespace

Command sampleCommand() {
    const auto call = std::make_shared<SampleInvocation>();
    SamplerState& state = call->state;
    return {
        "sample", "What a texture sampler returns: exactly, or from the texture unit itself",
        "Texel i has its centre at i + 0.5, as in CUDA.\n\nExample:\n  texelscope sample noise.dds --at "
        "0.25,1.5 --coordinates normalized --address wrap --lod 1.5 --hardware",
        call->withSharedOptions({
            call->fileArgument(),
            call->eachOption(),
            call->lookupOption("--at", "A position. Repeat it for more", false),
            call->lookupOption("--direction", "A direction into a cube map. Repeat it for more", true),
            choiceOption("--interpolation", interpolationNames, "By default linear",
                         state.sampler.interpolation),
            {"--address", "clamp|wrap|mirror|border",
             "Beyond the edges: one mode, or one for each axis between commas. By default clamp",
             [&](const std::string& text) { state.sampler.address = parseAddresses(text); }},
            {"--fill", "VALUE", "The value beyond a border, or up to four between commas. By default 0",
             [&](const std::string& text) { state.sampler.border = parseColour(text); }},
            choiceOption("--coordinates", coordinateNames, "By default texel", state.coordinates),
            {"--time", "T",
             "Linearly between two frames: in the file's unit of time, or in frames if it has no times",
             [call](const std::string& text) { call->time = parseFinite(text, "it"); }},
            {"--lod", "X", "The level of detail, counted from --level. By default 0",
             [&](const std::string& text) { state.lod = parseFinite(text, "it"); }},
            choiceOption("--mip-filter", mipFilterNames, "Between two levels. By default linear",
                         state.mipFilter),
            choiceOption("--read", readModeNames,
                         "normalized gives integers from 0 or -1 to 1, and undoes sRGB. By default element",
                         state.read),
            {"--hardware", "", "Ask the texture unit itself, and report the state that really applied",
             [call](const std::string&) { call->hardware = true; }},
            choiceOption("--memory", textureMemoryNames, "What is behind that texture. By default array",
                         state.memory),
        }),
        [call] { call->run([&] { return call->sample(); }); }};
}

}  // namespace texelscope
