#pragma once

#include "core/backend/Backend.h"

#include <atomic>
#include <list>

class QOpenGLContext;
class QSurface;

namespace texelscope {

/// An OpenGL texture with a picture from its first texel on, or a buffer of vertices. It is not drawn into
/// again while this is held.
class GlResource {
public:
    unsigned int name() const { return m_name; }

    /// To be called, with its context current, by whoever has just drawn with it.
    void fenceReads() const;

private:
    friend class GlPool;

    unsigned int m_name = 0;
    /// A GLsync.
    mutable std::atomic<void*> m_lastRead = nullptr;
};

/// The worker thread's OpenGL context, and the textures and buffers that it uses again and again.
class GlPool {
public:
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
        SharedResource& sharedWith(Interop& interop);
    };

    /// The context shares with the application's global one. `surface` was made on the GUI thread and
    /// outlives this.
    GlPool(QSurface& surface, std::shared_ptr<Ledger> ledger);
    GlPool(const GlPool&) = delete;
    GlPool& operator=(const GlPool&) = delete;
    ~GlPool();

    /// The smallest free one that is large enough, or a new one.
    Slot& slotFor(const Form& form);
    void copyInto(const Slot& slot, const PatchPlace& place, int width, int height,
                  std::span<const float> pixels);
    void copyInto(const Slot& slot, Bytes vertices);
    void finishCopies();
    /// Frees the slots that have not been used for some rounds.
    void endRound();
    /// Ends every registration with a back end.
    void unshare();

private:
    Slot& addSlot(const Form& form);
    void makeTexture(Slot& slot);
    void makeBuffer(Slot& slot);
    void waitForReads(const GlResource& texture);
    void destroy(Slot& slot);

    std::unique_ptr<QOpenGLContext> m_context;
    std::shared_ptr<Ledger> m_ledger;
    std::list<Slot> m_slots;
    std::uint64_t m_round = 0;
};

}  // namespace texelscope
