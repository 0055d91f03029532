#pragma once

#include "core/engine/PathRequest.h"
#include "core/engine/VolumePicture.h"

#include <atomic>
#include <map>

class QOpenGLContext;
class QSurface;

namespace texelscope {

/// A slice of an image, and where it goes in a canvas.
struct Patch {
    ImageRequest image;
    Slice slice;
    PatchPlace place;

    bool operator==(const Patch&) const = default;
};

/// What one texture is to hold. It has at least one patch, and they all have the same number of lanes.
struct Canvas {
    int width = 0;
    int height = 0;
    /// For a cube map, its mip levels. 0 for a flat texture.
    int cubeLevels = 0;
    std::vector<Patch> patches;

    bool operator==(const Canvas&) const = default;
};

/// The texels that a patch may read.
Region footprintOf(const Patch& patch);

/// The first of a canvas's images that must be read whole before it can be drawn, where a plane could be
/// shown sooner.
std::optional<ImageRequest> delayOf(const Canvas& canvas, const Residency& residency);

/// An OpenGL texture with a picture from its first texel on, or a buffer of vertices. It is not drawn into
/// again while this is held.
class GlResource {
public:
    unsigned int name() const { return m_name; }

    /// To be called, with its context current, by whoever has just drawn with it.
    void fenceReads() const;

private:
    friend class Presenter;

    unsigned int m_name = 0;
    /// A GLsync.
    mutable std::atomic<void*> m_lastRead = nullptr;
};

enum class DisplayPath : std::uint8_t { Interop, Copy };

inline constexpr std::array<std::string_view, 2> displayPathNames{"interop", "copy"};

struct Presentation {
    /// One for each canvas.
    std::vector<std::shared_ptr<const GlResource>> textures;
    DisplayPath path = DisplayPath::Copy;
    /// Why a back end that has interop is copying.
    std::string whyCopy;
};

/// The worker thread's OpenGL context, and the textures through which slices reach the screen.
class Presenter {
public:
    /// The context shares with the application's global one. `surface` was made on the GUI thread and
    /// outlives this.
    Presenter(QSurface& surface, std::shared_ptr<Ledger> ledger, DisplayPath preferred);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    /// Computes what the slices pass through, and draws them, but for the patches whose pixels are given.
    /// They are complete when this returns.
    Presentation present(Backend& backend, Residency& residency, std::span<const Canvas> canvases,
                         const Task& task, const std::map<const Patch*, std::span<const float>>& given = {});

    /// The same for a volume, as colours that are multiplied by their alpha.
    Presentation present(Backend& backend, Residency& residency, const VolumePicture& picture,
                         const Task& task);

    /// The same for paths, as a buffer of PathVertex.
    Presentation present(Backend& backend, const Tracing& tracing);

    /// Lets go of the back end's resources, so that another can take its place.
    void leaveBackend();

private:
    struct Form {
        GlKind kind() const {
            if (lanes == 0) return GlKind::Vertices;
            return cubeLevels > 0 ? GlKind::Cube : GlKind::Flat;
        }

        /// A buffer has no lanes, and is as wide as it has vertices.
        int width = 0;
        int height = 0;
        int lanes = 1;
        int cubeLevels = 0;
    };

    struct Slot : Form {
        Booking booking;
        std::shared_ptr<GlResource> texture;
        std::unique_ptr<SharedResource> shared;
        std::uint64_t lastUse = 0;

        bool isFree() const { return texture.use_count() == 1; }
    };

    /// A patch whose image is ready.
    struct Stroke {
        Resident resident;
        const Patch* patch = nullptr;
        Slot* slot = nullptr;
    };

    Slot& slotFor(const Form& form);
    Slot& addSlot(const Form& form);
    void makeTexture(Slot& slot);
    void makeBuffer(Slot& slot);
    void waitForReads(const GlResource& texture);
    void destroy(Slot& slot);
    /// Draws in the first of the two ways that works.
    void draw(Backend& backend, Presentation& presentation, const std::function<void(Interop&)>& byInterop,
              const std::function<void()>& byCopy);
    static SharedResource& sharedOf(Slot& slot, Interop& interop);
    void copyInto(const Slot& slot, const PatchPlace& place, int width, int height,
                  std::span<const float> pixels);

    std::unique_ptr<QOpenGLContext> m_context;
    std::shared_ptr<Ledger> m_ledger;
    DisplayPath m_preferred;
    std::string m_interopFailure;
    std::list<Slot> m_slots;
    std::uint64_t m_presentations = 0;
};

}  // namespace texelscope
