#pragma once

#include "core/backend/Backend.h"

#include <atomic>
#include <list>

class QOpenGLContext;
class QSurface;

namespace texelscope {

/// An OpenGL texture with a picture that starts at its first texel, or a buffer of vertices. The pool does
/// not draw into a resource again while someone holds it.
class GlResource {
public:
    unsigned int name() const { return m_name; }

    /// Sets a fence after reads of the resource. Whoever has just drawn with the resource must call this,
    /// with their context current.
    void fenceReads() const;

private:
    friend class GlPool;

    unsigned int m_name = 0;
    /// The fence after the last read, as a GLsync.
    mutable std::atomic<void*> m_lastRead = nullptr;
};

/// The worker thread's OpenGL context, and the textures and buffers that it recycles.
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

    /// Creates a context that shares resources with the application's global one. `surface` must be made on
    /// the GUI thread, and must outlive the pool.
    GlPool(QSurface& surface, std::shared_ptr<Ledger> ledger);
    GlPool(const GlPool&) = delete;
    GlPool& operator=(const GlPool&) = delete;
    ~GlPool();

    /// The smallest free slot that is large enough, or a new slot.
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
