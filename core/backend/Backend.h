#pragma once

#include "core/backend/Ledger.h"
#include "core/backend/Operation.h"
#include "core/backend/TextureUnit.h"
#include "core/base/Machine.h"
#include "core/base/Task.h"
#include "core/data/Number.h"
#include "core/kernels/Area.h"
#include "core/kernels/Binning.h"
#include "core/kernels/Moments.h"
#include "core/kernels/Paths.h"
#include "core/kernels/Rays.h"
#include "core/kernels/Slice.h"

#include "core/backend/ForeignMemory.h"
#include <functional>
#include <optional>

namespace texelscope {

/// An image in the memory that a back end computes in.
class Storage {
public:
    explicit Storage(const ImageShape& shape) : m_shape(shape) {}
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    virtual ~Storage() = default;

    const ImageShape& shape() const { return m_shape; }

    /// The texels themselves, if that memory is the host's.
    virtual HostBuffer hostTexels() const { return {}; }
    /// The same without sharing them, which threads would contend for.
    virtual std::byte* hostBytes() const { return nullptr; }

private:
    ImageShape m_shape;
};

/// What an operation reads: stored numbers, and how they become values.
struct Operand {
    const Storage* storage = nullptr;
    Rescale rescale;
};

/// What an operation is to read, and the region that it is to write.
struct OperationArgs {
    template <class Real>
    ValueCoding<Real> values() const {
        return {in.storage->shape().type, in.rescale, out->shape().type};
    }
    /// Calls `visitor` with the coding in which to compute a result of floats: doubles only for float64.
    template <class Visitor>
    void visitValues(const Visitor& visitor) const {
        if (out->shape().type == ScalarType::Float64)
            visitor(values<double>());
        else
            visitor(values<float>());
    }
    /// These two are for a result that keeps the input's type and rescale.
    ValueCoding<double> stored() const { return {out->shape().type, {}, out->shape().type}; }
    template <class Visitor>
    void visitKeys(bool descending, const Visitor& visitor) const {
        visitKeyCoding(out->shape().type, in.rescale, descending, visitor);
    }

    Operand in;
    /// For a function of two images.
    std::optional<Operand> other;
    Region region;
    Storage* out = nullptr;
    Task task;
};

/// A picture of a volume, with a layer for each channel in it.
struct Scene {
    bool operator==(const Scene&) const = default;

    Rays rays;
    std::vector<RayLayer> layers;
};

struct RayCastJob {
    Operand image;
    const Scene* scene = nullptr;
    /// For each layer, what `Backend::findExtremes` has made of its channel.
    std::vector<const Storage*> bricks;
};

/// Paths through two frames of a field of float32.
struct Tracing {
    const Storage* field = nullptr;
    const Storage* next = nullptr;
    std::shared_ptr<const FieldGrid> grid;
    Paths paths;
};

enum class GlKind : std::uint8_t { Flat, Cube, Vertices };

/// An OpenGL texture or buffer that a back end can write. It must go before that does.
class SharedResource {
public:
    SharedResource() = default;
    SharedResource(const SharedResource&) = delete;
    SharedResource& operator=(const SharedResource&) = delete;
    virtual ~SharedResource() = default;
};

/// Where in a texture a slice's first pixel goes.
struct PatchPlace {
    int x = 0;
    int y = 0;
    int face = 0;
    int level = 0;

    bool operator==(const PatchPlace&) const = default;
};

/// One image of a dataset that has several.
struct TextureMember {
    /// Of the dataset's source.
    std::uint64_t version = 0;
    Layout layout;
    Subresource subresource;
};

/// Draws straight into textures of the current OpenGL context. Any DeviceError means that it cannot.
class Interop {
public:
    struct Drawing {
        Operand image;
        Slice slice;
        SharedResource* target = nullptr;
        PatchPlace place;
    };

    Interop() = default;
    Interop(const Interop&) = delete;
    Interop& operator=(const Interop&) = delete;
    virtual ~Interop() = default;

    virtual std::unique_ptr<SharedResource> share(unsigned int name, GlKind kind) = 0;

    /// Maps all the targets in one call, and returns once they are drawn and unmapped.
    virtual void draw(std::span<const Drawing> drawings) = 0;
    /// The same for a volume, with a launch for each band of pixels.
    virtual void cast(const RayCastJob& rayJob, std::span<const Region> bands, SharedResource& target) = 0;
    /// The same for paths, into a vertex buffer.
    virtual void trace(const Tracing& tracing, SharedResource& target) = 0;
};

struct BackendIdentity {
    /// "cuda" or "cpu".
    std::string name;
    std::string processor;
    /// The GPU's index, or nothing for the CPU.
    std::optional<int> device;

    bool operator==(const BackendIdentity&) const = default;
};

using AnyMoments = std::variant<Moments<std::int32_t>, Moments<std::uint32_t>, Moments<std::int64_t>,
                                Moments<std::uint64_t>, Moments<float>, Moments<double>>;

/// Fills a buffer with the texels of a region.
using RegionReader = std::function<void(const Region&, WritableBytes)>;

/// The operations that differ between processors. What to compute, and when, is the engine's business.
/// A back end and its storage belong to the thread that made it.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    virtual BackendIdentity identity() const = 0;
    virtual MemoryAmounts memory() const = 0;

    /// How many texels a light operation should take at a time, for the worker to stay responsive.
    virtual std::int64_t slabTexels() const = 0;
    /// The same for the samples of rays, if none were skipped.
    virtual std::int64_t slabSamples() const = 0;

    /// What `allocate` would take. Nothing for an image beyond the back end's limits.
    virtual std::optional<std::int64_t> bytesToHold(const ImageShape& shape) const { return shape.bytes(); }
    virtual std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) = 0;

    /// Read-only storage inside one mipmapped, layered or cube array that the members of a texture share.
    /// Null if this back end has no such arrays, or no room for all of this one.
    virtual std::unique_ptr<Storage> allocateMember(const TextureMember& /*member*/,
                                                    const std::string& /*owner*/) {
        return nullptr;
    }

    /// Storage that is `texels` itself, or null if this back end needs a copy.
    virtual std::unique_ptr<Storage> adopt(const ImageShape& /*shape*/, const HostBuffer& /*texels*/,
                                           const std::string& /*owner*/) {
        return nullptr;
    }

    virtual void upload(Storage& image, const Region& region, const RegionReader& read) = 0;
    /// The same, beside all other work and without holding that up. The texels are there once it is no longer
    /// busy.
    virtual void uploadAsync(Storage& image, const Region& region, const RegionReader& read) {
        upload(image, region, read);
    }
    virtual bool isUploadingAsync() { return false; }

    /// Null if this back end cannot reach that memory.
    virtual std::unique_ptr<ForeignMemory> openForeign(const ForeignHandle& /*handle*/) { return nullptr; }
    virtual void download(const Storage& image, const Region& region, WritableBytes out) = 0;

    /// The stored numbers of one channel at texels inside the image.
    virtual std::vector<Number> gather(const Storage& image, int channel, std::span<const Int3> texels) = 0;

    virtual AnyMoments moments(const Storage& image, int channel, const Area& area) = 0;
    /// One count for each of the binning's slots.
    virtual std::vector<std::int64_t> count(const Storage& image, int channel, const Area& area,
                                            const Binning& binning) = 0;

    /// Returns the milliseconds spent computing.
    virtual double apply(const Operation& operation, const OperationArgs& assignment) = 0;

    /// Throws Error with what the compiler says, or with what is missing to run it.
    virtual void compile(const std::shared_ptr<const KernelSource>& source) = 0;

    /// Null for a back end without texture units.
    virtual std::unique_ptr<TextureUnit> makeTextureUnit(const TextureSpec& /*spec*/,
                                                         const std::string& /*owner*/) {
        return nullptr;
    }

    /// The slice's pixels in host memory, top row first. They last until the next call.
    virtual std::span<const float> draw(const Operand& image, const Slice& slice) = 0;
    /// Writes the extremes of each brick of a channel, as two floats.
    virtual void findExtremes(const Operand& image, int channel, Storage& bricks, const Task& task) = 0;
    /// Some rows of a scene's pixels in host memory, four floats each. They last until the next call.
    virtual std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) = 0;

    /// The vertices in host memory, until the next call. The back end keeps one swarm of particles.
    virtual std::span<const PathVertex> trace(const Tracing& tracing) = 0;
    /// Null for a back end that never has interop.
    virtual Interop* interop() { return nullptr; }
};

/// The pieces in which to apply an operation to a region, for the worker to stay responsive.
std::vector<Region> slabsFor(const Backend& backend, const Operation& operation, const Region& region,
                             std::int64_t channels);

}  // namespace texelscope
