#include "core/backend/Backend.h"
#include "core/base/Timeline.h"
#include "core/data/sources/Source.h"

namespace texelscope {

namespace {

/// Brings a box of the input to the host, has the library convert it, and sends the result back.
void applyThroughHost(MemoryBackend& memory, const LibraryBlockCoding& coding, const OperationArgs& job) {
    const ImageShape& in = job.in().storage->shape();
    const ImageShape& out = job.out->shape();
    const Region from = coding.footprint().reachOf(job.region, in.size);
    const Region to = coding.decodes ? coding.texelsOf(from) : job.region;
    const HostBuffer input(from.texels() * in.texelBytes());
    const HostBuffer result(to.texels() * out.texelBytes());
    memory.download(*job.in().storage, from, input.bytes());
    coding.convert(coding.decodes ? ImageShape{to.size(), out.channels, out.type}
                                  : ImageShape{from.size(), in.channels, in.type},
                   input.bytes(), result.bytes());
    memory.upload(*job.out, job.region, [&](const Region& part, WritableBytes texels) {
        copyOverlap(to, result.bytes(), part, texels);
    });
}

/// HDR-FLIP with the exposures that its last two inputs ask for.
FlipError exposed(FlipError flip, ReductionBackend& reductions, const OperationArgs& job) {
    const auto luminance = [&](std::size_t input) {
        return toDouble(reductions.gather(*job.inputs.at(input).storage, 0, std::array{Int3()}).front());
    };
    flip.exposeFor(luminance(2), luminance(3));
    return flip;
}

}  // namespace

double applyOn(Backend& backend, const Operation& operation, const OperationArgs& arguments) {
    if (const auto* const library = std::get_if<LibraryBlockCoding>(&operation))
        return Timeline::timeOnHost({.name = "coding blocks"},
                                    [&] { applyThroughHost(backend.memory(), *library, arguments); });
    if (const auto* const flip = std::get_if<FlipError>(&operation); flip != nullptr && flip->isHdr)
        return backend.filters().apply(exposed(*flip, backend.reductions(), arguments), arguments);
    const auto* const objects = std::get_if<ObjectOperation>(&operation);
    return objects != nullptr ? backend.objects().apply(*objects, arguments)
                              : backend.filters().apply(operation, arguments);
}

// The cuts go across y first, because the kernels march along z and want it long.
std::vector<Region> slabsFor(const Backend& backend, const Operation& operation, const Region& region,
                             std::int64_t channels) {
    constexpr std::int64_t tileRows = 32;
    const std::int64_t texels = backend.slabTexels() / (costOf(operation) * channels);
    if (texels >= region.texels() || algorithmIn(operation) != nullptr) return {region};
    Index3 slab = region.size();
    const auto cut = [&](int axis, std::int64_t multiple) {
        const std::int64_t length = texels / (slab.product() / slab[axis]);
        slab[axis] = std::min(std::max(length / multiple * multiple, multiple), slab[axis]);
    };
    cut(1, tileRows);
    // A separable filter would filter the planes around a thin slab again and again.
    if (!std::holds_alternative<Convolution>(operation) && !std::holds_alternative<MinMaxFilter>(operation))
        cut(2, 4);
    cut(0, tileRows);
    return splitIntoTiles(region, slab);
}

}  // namespace texelscope
