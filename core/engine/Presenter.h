#pragma once

#include "core/engine/Residency.h"

#include <atomic>

class QOpenGLContext;
class QSurface;

namespace texelscope {

/// A slice's values in an OpenGL texture, from its first texel on. It is not drawn into again while this is
/// held.
class SliceTexture {
public:
    unsigned int name() const { return m_name; }

    /// To be called, with its context current, by whoever has just drawn with the texture.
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
    /// One for each slice.
    std::vector<std::shared_ptr<const SliceTexture>> textures;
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

    /// Computes what the slices pass through, and draws them. They are complete when this returns.
    Presentation present(Backend& backend, Residency& residency, const ImageRequest& request,
                         std::span<const Slice> slices, const Task& task);

    /// Lets go of the back end's resources, so that another can take its place.
    void leaveBackend();

private:
    struct Slot {
        Booking booking;
        std::shared_ptr<SliceTexture> texture;
        std::unique_ptr<SharedTexture> shared;
        int width = 0;
        int height = 0;
        int lanes = 1;
        std::uint64_t lastUse = 0;

        bool isFree() const { return texture.use_count() == 1; }
    };

    Slot& slotFor(const Slice& slice);
    Slot& addSlot(const Slice& slice);
    void waitForReads(const SliceTexture& texture);
    void destroy(Slot& slot);
    bool drawByInterop(Interop& interop, const Operand& image, std::span<const Slice> slices,
                       std::span<Slot* const> slots);
    void drawByCopy(Backend& backend, const Operand& image, std::span<const Slice> slices,
                    std::span<Slot* const> slots);

    std::unique_ptr<QOpenGLContext> m_context;
    std::shared_ptr<Ledger> m_ledger;
    DisplayPath m_preferred;
    std::string m_interopFailure;
    std::list<Slot> m_slots;
    std::uint64_t m_presentations = 0;
};

}  // namespace texelscope
