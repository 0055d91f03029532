#include "core/display/GlPool.h"

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>

namespace texelscope {
namespace {

GLenum bindingOf(int cubeLevels) {
    return cubeLevels > 0 ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
}
GLenum imageTargetOf(int cubeLevels, int face) {
    return cubeLevels > 0 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D;
}
GLenum pixelFormat(int lanes) {
    return lanes == 1 ? GL_RED : GL_RGBA;
}

}  // namespace

SharedResource& GlPool::Slot::sharedWith(Interop& interop) {
    if (!shared) shared = interop.share(texture->name(), kind());
    return *shared;
}

void GlResource::fenceReads() const {
    QOpenGLExtraFunctions& gl = *QOpenGLContext::currentContext()->extraFunctions();
    GLsync fence = gl.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.glFlush();  // Another context only sees a fence once it is flushed.
    gl.glDeleteSync(static_cast<GLsync>(m_lastRead.exchange(fence)));
}

GlPool::GlPool(QSurface& surface, std::shared_ptr<Ledger> ledger)
    : m_context(std::make_unique<QOpenGLContext>()), m_ledger(std::move(ledger)) {
    m_context->setShareContext(QOpenGLContext::globalShareContext());
    if (!m_context->create() || !m_context->makeCurrent(&surface) ||
        m_context->format().version() < std::pair(3, 3))
        throw Error("Slices cannot be shown, because OpenGL 3.3 is not available. Install or update the "
                    "graphics driver.");
}

GlPool::~GlPool() {
    for (Slot& slot : m_slots) destroy(slot);
    m_context->doneCurrent();
}

GlPool::Slot& GlPool::slotFor(const Form& form) {
    Slot* best = nullptr;
    for (Slot& slot : m_slots) {
        const bool sameKind = slot.lanes == form.lanes && slot.cubeLevels == form.cubeLevels;
        const bool fits = form.cubeLevels > 0 ? slot.width == form.width
                                              : slot.width >= form.width && slot.height >= form.height;
        if (slot.isFree() && sameKind && fits &&
            (best == nullptr || slot.width * slot.height < best->width * best->height))
            best = &slot;
    }
    if (best == nullptr) best = &addSlot(form);
    waitForReads(*best->texture);
    best->lastUse = m_round;
    return *best;
}

GlPool::Slot& GlPool::addSlot(const Form& form) {
    // Rounding sizes up lets a texture, and its registration with CUDA, outlast small changes of size.
    const auto roomy = [&](int length) {
        return form.cubeLevels > 0 ? length : divideRoundingUp(length, 128) * 128;
    };
    Slot slot{{roomy(form.width), roomy(form.height), form.lanes, form.cubeLevels},
              {},
              std::make_shared<GlResource>()};
    if (form.kind() == GlKind::Vertices)
        makeBuffer(slot);
    else
        makeTexture(slot);
    if (m_context->extraFunctions()->glGetError() != GL_NO_ERROR) {
        destroy(slot);
        throw OutOfMemory(
            "OpenGL has no room for the views. Make the window smaller, or close other programs.");
    }
    return m_slots.emplace_back(std::move(slot));
}

void GlPool::makeBuffer(Slot& slot) {
    const std::int64_t bytes = std::int64_t{slot.width} * static_cast<std::int64_t>(sizeof(PathVertex));
    slot.booking = m_ledger->book({"Paths", MemoryKind::GlTexture, bytes});
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glGenBuffers(1, &slot.texture->m_name);
    gl.glBindBuffer(GL_ARRAY_BUFFER, slot.texture->m_name);
    gl.glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
}

void GlPool::makeTexture(Slot& slot) {
    const Layout layout{.image = {{slot.width, slot.height, 1}, slot.lanes, ScalarType::Float32},
                        .faces = slot.cubeLevels > 0 ? 6 : 1,
                        .levels = std::max(slot.cubeLevels, 1)};
    std::int64_t bytes = 0;
    for (const Subresource& image : layout.subresources()) bytes += layout.imageAt(image.level).bytes();
    slot.booking = m_ledger->book({"Views", MemoryKind::GlTexture, bytes});

    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    const GLenum binding = bindingOf(slot.cubeLevels);
    gl.glGenTextures(1, &slot.texture->m_name);
    gl.glBindTexture(binding, slot.texture->m_name);
    gl.glTexParameteri(binding, GL_TEXTURE_MIN_FILTER,
                       layout.levels > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    gl.glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.glTexParameteri(binding, GL_TEXTURE_MAX_LEVEL, static_cast<int>(layout.levels - 1));
    for (const Subresource& image : layout.subresources()) {
        const Int3 size = layout.imageAt(image.level).size.as<int>();
        gl.glTexImage2D(imageTargetOf(slot.cubeLevels, static_cast<int>(image.face)),
                        static_cast<int>(image.level), slot.lanes == 1 ? GL_R32F : GL_RGBA32F, size.x, size.y,
                        0, pixelFormat(slot.lanes), GL_FLOAT, nullptr);
    }
}

void GlPool::waitForReads(const GlResource& texture) {
    auto* const fence = static_cast<GLsync>(texture.m_lastRead.exchange(nullptr));
    if (fence == nullptr) return;
    constexpr GLuint64 oneSecond = 1'000'000'000;
    m_context->extraFunctions()->glClientWaitSync(fence, 0, oneSecond);
    m_context->extraFunctions()->glDeleteSync(fence);
}

void GlPool::destroy(Slot& slot) {
    waitForReads(*slot.texture);
    slot.shared.reset();
    if (slot.kind() == GlKind::Vertices)
        m_context->extraFunctions()->glDeleteBuffers(1, &slot.texture->m_name);
    else
        m_context->extraFunctions()->glDeleteTextures(1, &slot.texture->m_name);
}

void GlPool::copyInto(const Slot& slot, const PatchPlace& place, int width, int height,
                      std::span<const float> pixels) {
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glBindTexture(bindingOf(slot.cubeLevels), slot.texture->m_name);
    gl.glTexSubImage2D(imageTargetOf(slot.cubeLevels, place.face), place.level, place.x, place.y, width,
                       height, pixelFormat(slot.lanes), GL_FLOAT, pixels.data());
}

void GlPool::copyInto(const Slot& slot, Bytes vertices) {
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glBindBuffer(GL_ARRAY_BUFFER, slot.texture->m_name);
    gl.glBufferSubData(GL_ARRAY_BUFFER, 0, std::ssize(vertices), vertices.data());
}

void GlPool::finishCopies() {
    m_context->extraFunctions()->glFinish();
}

void GlPool::endRound() {
    constexpr std::uint64_t patience = 16;
    std::erase_if(m_slots, [&](Slot& slot) {
        const bool forgotten = slot.isFree() && slot.lastUse + patience < m_round;
        if (forgotten) destroy(slot);
        return forgotten;
    });
    ++m_round;
}

void GlPool::unshare() {
    for (Slot& slot : m_slots) slot.shared.reset();
}

}  // namespace texelscope
