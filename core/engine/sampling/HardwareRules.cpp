#include "core/engine/sampling/HardwareRules.h"

#include "core/engine/sampling/Sampling.h"

#include <fmt/core.h>

namespace texelscope {
namespace {

class Planner {
public:
    Planner(const Dataset& dataset, const Subresource& subresource, const SamplerState& asked,
            bool byDirection)
        : m_dataset(dataset), m_type(dataset.layout.image.type),
          m_dimensions(dimensionsOf(dataset.layout.image.size)), m_byDirection(byDirection),
          m_plan{.state = asked, .first = subresource} {}

    HardwarePlan plan(bool hasBlocks) {
        chooseMemory();
        chooseFormat(hasBlocks);
        chooseLevels();
        chooseFilters();
        chooseAddresses();
        return m_plan;
    }

private:
    /// Changes a setting, and says why if that makes a difference.
    template <class Setting>
    void force(Setting& setting, Setting value, const char* why) {
        if (std::exchange(setting, value) != value && std::ranges::count(m_plan.notes, why) == 0)
            m_plan.notes.emplace_back(why);
    }

    void chooseMemory() {
        TextureMemory& memory = m_plan.state.memory;
        if (m_byDirection)
            force(memory, TextureMemory::Array, "Only an array can be a cube map, so one is used.");
        if (m_dimensions == 3 && memory == TextureMemory::Pitched)
            force(memory, TextureMemory::Array, "CUDA has no pitched 3D texture, so an array is used.");
        if (memory == TextureMemory::Linear)
            force(m_plan.state.coordinates, Coordinates::Texel,
                  "Linear memory is fetched by an integer index, so the coordinates are first turned into "
                  "texels.");
        if (m_byDirection) m_plan.state.coordinates = Coordinates::Normalised;
        m_plan.spec.memory = memory;
    }

    void chooseFormat(bool hasBlocks) {
        const Encoding& encoding = m_dataset.encoding;
        ReadMode& read = m_plan.state.read;
        const bool native = hasBlocks && m_plan.spec.memory == TextureMemory::Array;
        if (!canNormalise(m_type))
            force(read, ReadMode::Element,
                  "Only integers of 8 and 16 bits can be read as normalised, so elements are read.");
        else if (native)
            force(read, ReadMode::Normalised, "Compressed blocks can only be read as normalised floats.");
        m_plan.decodedCopy = encoding.decoded && !native;
        if (hasBlocks && !native)
            m_plan.notes.emplace_back("Only an array can hold compressed blocks, so this is a decoded copy.");
        if (native && encoding.name.starts_with("BC1_RGB_"))
            m_plan.notes.emplace_back("CUDA has no BC1 without alpha, so texels that the file means as black "
                                      "come back transparent.");
        m_plan.spec.blocks = native ? encoding.blocks : NativeBlocks::None;
        m_plan.spec.signedBlocks = native && encoding.signedBlocks;
        m_plan.spec.srgb = encoding.srgb && read == ReadMode::Normalised;
    }

    void chooseLevels() {
        SamplerState& state = m_plan.state;
        Layout& layout = m_plan.spec.layout = {m_dataset.layout.imageAt(m_plan.first.level)};
        if (m_byDirection) layout.faces = 6;
        if (m_byDirection) m_plan.first.face = 0;
        if (m_dataset.layout.levels == 1) {
            force(state.lod, 0.0, "There is only one mip level.");
        } else if (!m_dataset.layout.pyramid.empty()) {
            force(state.lod, 0.0, "These levels do not halve as mips do, so the level of detail is ignored.");
        } else if (state.memory != TextureMemory::Array) {
            force(state.lod, 0.0, "Only an array can have mip levels, so the level of detail is ignored.");
        } else if (state.coordinates == Coordinates::Texel) {
            force(state.lod, 0.0, "Mipmaps need normalised coordinates, so the level of detail is ignored.");
        } else {
            layout.image = m_dataset.layout.image;
            layout.levels = m_dataset.layout.levels;
            state.lod = std::clamp(state.lod + static_cast<double>(std::exchange(m_plan.first.level, 0)), 0.0,
                                   static_cast<double>(layout.levels - 1));
        }
        const std::int64_t channels = layout.image.channels;
        layout.image.channels = channels > 2 ? 4 : channels;
    }

    void chooseFilters() {
        SamplerState& state = m_plan.state;
        Interpolation& filter = state.sampler.interpolation;
        const bool givesFloats = isFloat(m_type) || state.read == ReadMode::Normalised;
        const char* const integers = canNormalise(m_type)
                                         ? "Filtering integers that are read as elements is forbidden, so "
                                           "the nearest is taken. Read them as normalised to filter them."
                                         : "Integers of 32 bits cannot be filtered, so the nearest is taken.";
        if (state.memory == TextureMemory::Linear)
            force(filter, Interpolation::Nearest, "Linear memory is never filtered.");
        if (!givesFloats) force(filter, Interpolation::Nearest, integers);
        if (filter == Interpolation::Cubic)
            force(filter, Interpolation::Linear,
                  "The texture unit has no cubic filter, so it filters linearly.");
        if (!givesFloats && state.lod != std::floor(state.lod))
            force(state.mipFilter, Interpolation::Nearest, integers);
        if (!givesFloats || m_plan.spec.layout.levels == 1) state.mipFilter = Interpolation::Nearest;
    }

    void chooseAddresses() {
        SamplerState& state = m_plan.state;
        for (int axis = 0; axis < m_dimensions; ++axis) {
            Address& mode = state.sampler.address[axis];
            if (m_byDirection)
                force(mode, Address::Clamp,
                      "A cube map goes on across its seams, so address modes are ignored.");
            else if (state.memory == TextureMemory::Linear)
                force(mode, Address::Border,
                      "Linear memory has no address modes: x runs on into the next row, and beyond the ends "
                      "it gives 0.");
            else if (state.coordinates == Coordinates::Texel && mode != Address::Border)
                force(mode, Address::Clamp,
                      "Wrap and mirror need normalised coordinates. Without them the hardware silently "
                      "clamps.");
        }
        if (state.memory == TextureMemory::Linear)
            force(state.sampler.border, {}, "Linear memory has no border colour.");
    }

    const Dataset& m_dataset;
    ScalarType m_type;
    int m_dimensions;
    bool m_byDirection;
    HardwarePlan m_plan;
};

}  // namespace

HardwarePlan planForHardware(const ImageRequest& image, const SamplerState& asked, bool byDirection) {
    const Dataset& dataset = image.described();
    const bool hasBlocks = image.node->isSource() && dataset.encoding.blocks != NativeBlocks::None;
    if (bytesOf(dataset.layout.image.type) == 8)
        throw BeyondDeviceLimits(
            fmt::format("A texture unit has no format for {}. Convert the data to 32 bits first.",
                        nameOf(dataset.layout.image.type)));
    return Planner(dataset, image.subresource, asked, byDirection).plan(hasBlocks);
}

}  // namespace texelscope
