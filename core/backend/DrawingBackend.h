#pragma once

#include "core/backend/Storage.h"
#include "core/backend/TextureUnit.h"
#include "core/base/Task.h"
#include "core/kernels/drawing/Paths.h"
#include "core/kernels/drawing/Slice.h"

namespace texelscope {

struct RayCastJob;

/// A job that traces paths through two frames of a field of float32.
struct Tracing {
    const Storage* field = nullptr;
    const Storage* next = nullptr;
    std::shared_ptr<const FieldGrid> grid;
    Paths paths;
};

enum class GlKind : std::uint8_t { Flat, Cube, Vertices };

/// An OpenGL texture or buffer that a back end can write. It must be destroyed before the back end is.
class SharedResource : public Interface {};

/// Where in a texture a slice's first pixel goes.
struct PatchPlace {
    int x = 0;
    int y = 0;
    int face = 0;
    int level = 0;

    bool operator==(const PatchPlace&) const = default;
};

/// Draws straight into textures of the current OpenGL context. A DeviceError means that interop does not
/// work.
class Interop : public Interface {
public:
    struct Drawing {
        Operand image;
        Slice slice;
        SharedResource* target = nullptr;
        PatchPlace place;
    };

    virtual std::unique_ptr<SharedResource> share(unsigned int name, GlKind kind) = 0;

    /// Maps all the targets in one call, and returns once they are drawn and unmapped.
    virtual void draw(std::span<const Drawing> drawings) = 0;
    /// Draws a volume into a mapped texture, with a launch for each slab of pixels.
    virtual void cast(const RayCastJob& rayJob, std::span<const Region> slabs, SharedResource& target) = 0;
    /// Traces paths into a mapped vertex buffer.
    virtual void trace(const Tracing& tracing, SharedResource& target) = 0;
};

/// Samples images, and draws slices, volumes and paths.
class DrawingBackend : public Interface {
public:
    /// How many samples of rays one launch should take, if none were skipped, for the worker to stay
    /// responsive.
    virtual std::int64_t slabSamples() const = 0;
    /// Makes a texture that the hardware samples. Returns null on a back end without texture units.
    virtual std::unique_ptr<TextureUnit> makeTextureUnit(const TextureSpec& /*spec*/,
                                                         const std::string& /*owner*/) {
        return nullptr;
    }

    /// Draws a slice, and returns its pixels in host memory, top row first. The pixels last until the next
    /// call.
    virtual std::span<const float> draw(const Operand& image, const Slice& slice) = 0;
    /// Writes the extremes of each macrocell of a channel, as two floats.
    virtual void findExtremes(const Operand& image, int channel, Storage& macrocells, const Task& task) = 0;
    /// Writes a byte for each block of a channel of labels, which is 1 if an edge passes through the block.
    virtual void findEdges(const Operand& image, int channel, const Storage& macrocells, Storage& edges,
                           const Task& task) = 0;
    /// Draws some rows of a scene, and returns their pixels in host memory, four floats each. The pixels last
    /// until the next call.
    virtual std::span<const float> cast(const RayCastJob& rayJob, const Region& pixels) = 0;
    /// The paths' vertices in host memory, until the next call. The back end keeps one swarm of particles.
    virtual std::span<const PathVertex> trace(const Tracing& tracing) = 0;
    /// The back end's OpenGL interop, or null if it never has any.
    virtual Interop* interop() { return nullptr; }
};

}  // namespace texelscope
