#include "core/engine/Presenter.h"

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>

namespace texelscope {
namespace {

/// The texels that a slice may read.
Region footprintOf(const Slice& slice, const Index3& size) {
    Region footprint;
    for (int axis = 0; axis < 3; ++axis) {
        const double across = static_cast<double>(slice.right[axis]) * slice.width;
        const double down = static_cast<double>(slice.down[axis]) * slice.height;
        const double corner = slice.corner.base[axis] + static_cast<double>(slice.corner.offset[axis]) - 0.5;
        const auto texel = [&](double index) {
            return std::clamp<std::int64_t>(static_cast<std::int64_t>(index), 0, size[axis] - 1);
        };
        footprint.begin[axis] = texel(std::floor(corner + std::min(across, 0.0) + std::min(down, 0.0)));
        footprint.end[axis] = texel(std::ceil(corner + std::max(across, 0.0) + std::max(down, 0.0))) + 1;
    }
    return footprint;
}

GLenum pixelFormat(int lanes) {
    return lanes == 1 ? GL_RED : GL_RGBA;
}

}  // namespace

void SliceTexture::fenceReads() const {
    QOpenGLExtraFunctions& gl = *QOpenGLContext::currentContext()->extraFunctions();
    GLsync fence = gl.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.glFlush();  // Another context only sees a fence once it is flushed.
    gl.glDeleteSync(static_cast<GLsync>(m_lastRead.exchange(fence)));
}

Presenter::Presenter(QSurface& surface, std::shared_ptr<Ledger> ledger, DisplayPath preferred)
    : m_context(std::make_unique<QOpenGLContext>()), m_ledger(std::move(ledger)), m_preferred(preferred) {
    m_context->setShareContext(QOpenGLContext::globalShareContext());
    if (!m_context->create() || !m_context->makeCurrent(&surface) ||
        m_context->format().version() < std::pair(3, 3))
        throw Error("Slices cannot be shown, because OpenGL 3.3 is not available. Install or update the "
                    "graphics driver.");
}

Presenter::~Presenter() {
    for (Slot& slot : m_slots) destroy(slot);
    m_context->doneCurrent();
}

void Presenter::leaveBackend() {
    for (Slot& slot : m_slots) slot.shared.reset();
    m_interopFailure.clear();
}

Presentation Presenter::present(Backend& backend, Residency& residency, const ImageRequest& request,
                                std::span<const Slice> slices, const Task& task) {
    const Index3 size = request.shape().size;
    Resident resident;
    for (const Slice& slice : slices) resident = residency.covering(request, footprintOf(slice, size), task);

    Presentation presentation;
    std::vector<Slot*> slots;
    ++m_presentations;
    for (const Slice& slice : slices)
        presentation.textures.push_back(slots.emplace_back(&slotFor(slice))->texture);

    Interop* const interop = backend.interop();
    const bool mayShare =
        interop != nullptr && m_preferred == DisplayPath::Interop && m_interopFailure.empty();
    if (mayShare && drawByInterop(*interop, resident.operand(), slices, slots)) {
        presentation.path = DisplayPath::Interop;
    } else {
        drawByCopy(backend, resident.operand(), slices, slots);
        if (interop != nullptr)
            presentation.whyCopy =
                m_preferred == DisplayPath::Copy ? "Copying was asked for." : m_interopFailure;
    }

    constexpr std::uint64_t patience = 16;
    std::erase_if(m_slots, [&](Slot& slot) {
        const bool forgotten = slot.isFree() && slot.lastUse + patience < m_presentations;
        if (forgotten) destroy(slot);
        return forgotten;
    });
    return presentation;
}

Presenter::Slot& Presenter::slotFor(const Slice& slice) {
    Slot* best = nullptr;
    for (Slot& slot : m_slots) {
        const bool fits = slot.isFree() && slot.lanes == slice.lanes && slot.width >= slice.width &&
                          slot.height >= slice.height;
        if (fits && (best == nullptr || slot.width * slot.height < best->width * best->height)) best = &slot;
    }
    if (best == nullptr) best = &addSlot(slice);
    waitForReads(*best->texture);
    best->lastUse = m_presentations;
    return *best;
}

Presenter::Slot& Presenter::addSlot(const Slice& slice) {
    // Spare room lets a texture, and its registration with CUDA, outlast small changes of size.
    const auto roomy = [](int length) { return divideRoundingUp(length, 128) * 128; };
    Slot slot{.texture = std::make_shared<SliceTexture>(),
              .width = roomy(slice.width),
              .height = roomy(slice.height),
              .lanes = slice.lanes};
    slot.booking = m_ledger->book(
        {"Views", MemoryKind::GlTexture, std::int64_t{4} * slot.width * slot.height * slot.lanes});

    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glGenTextures(1, &slot.texture->m_name);
    gl.glBindTexture(GL_TEXTURE_2D, slot.texture->m_name);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, slot.lanes == 1 ? GL_R32F : GL_RGBA32F, slot.width, slot.height, 0,
                    pixelFormat(slot.lanes), GL_FLOAT, nullptr);
    if (gl.glGetError() != GL_NO_ERROR) {
        destroy(slot);
        throw OutOfMemory(
            "OpenGL has no room for the views. Make the window smaller, or close other programs.");
    }
    return m_slots.emplace_back(std::move(slot));
}

void Presenter::waitForReads(const SliceTexture& texture) {
    auto* const fence = static_cast<GLsync>(texture.m_lastRead.exchange(nullptr));
    if (fence == nullptr) return;
    constexpr GLuint64 oneSecond = 1'000'000'000;
    m_context->extraFunctions()->glClientWaitSync(fence, 0, oneSecond);
    m_context->extraFunctions()->glDeleteSync(fence);
}

void Presenter::destroy(Slot& slot) {
    waitForReads(*slot.texture);
    slot.shared.reset();
    m_context->extraFunctions()->glDeleteTextures(1, &slot.texture->m_name);
}

bool Presenter::drawByInterop(Interop& interop, const Operand& image, std::span<const Slice> slices,
                              std::span<Slot* const> slots) {
    try {
        std::vector<Interop::Drawing> drawings;
        for (Slot* slot : slots) {
            if (!slot->shared) slot->shared = interop.share(slot->texture->m_name);
            drawings.push_back({image, slices[drawings.size()], slot->shared.get()});
        }
        interop.draw(drawings);
        return true;
    } catch (const DeviceLost&) {
        throw;
    } catch (const DeviceError& error) {
        leaveBackend();
        m_interopFailure = error.what();
        return false;
    }
}

void Presenter::drawByCopy(Backend& backend, const Operand& image, std::span<const Slice> slices,
                           std::span<Slot* const> slots) {
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    for (std::size_t index = 0; index < slices.size(); ++index) {
        const Slice& slice = slices[index];
        gl.glBindTexture(GL_TEXTURE_2D, slots[index]->texture->m_name);
        gl.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, slice.width, slice.height, pixelFormat(slice.lanes),
                           GL_FLOAT, backend.draw(image, slice).data());
    }
    gl.glFinish();
}

}  // namespace texelscope
