#include "core/engine/Presenter.h"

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

Region footprintOf(const Patch& patch) {
    const Slice& slice = patch.slice;
    const Index3 size = patch.image.shape().size;
    Region footprint;
    for (int axis = 0; axis < 3; ++axis) {
        const double across = static_cast<double>(slice.right[axis]) * slice.width;
        const double down = static_cast<double>(slice.down[axis]) * slice.height;
        const double deep = static_cast<double>(slice.through[axis]) * (slice.depth - 1);
        const double corner = slice.corner.base[axis] + static_cast<double>(slice.corner.offset[axis]) - 0.5;
        const bool onCentres = across == 0 && down == 0 && corner == std::floor(corner);
        const int spread =
            slice.sampler.interpolation == Interpolation::Cubic && !onCentres ? splineTapsOnScreen / 2 : 0;
        const auto first = static_cast<std::int64_t>(std::floor(corner + std::min(across, 0.0) +
                                                                std::min(down, 0.0) + std::min(deep, 0.0))) -
                           spread;
        const auto last = static_cast<std::int64_t>(std::ceil(corner + std::max(across, 0.0) +
                                                              std::max(down, 0.0) + std::max(deep, 0.0))) +
                          spread;
        const Address mode = slice.sampler.address[axis];
        const bool repeats =
            (mode == Address::Wrap || mode == Address::Mirror) && (first < 0 || last >= size[axis]);
        footprint.begin[axis] = repeats ? 0 : std::clamp<std::int64_t>(first, 0, size[axis] - 1);
        footprint.end[axis] = repeats ? size[axis] : std::clamp<std::int64_t>(last, 0, size[axis] - 1) + 1;
    }
    return footprint;
}

std::optional<ImageRequest> delayOf(const Canvas& canvas, const Residency& residency) {
    for (const Patch& patch : canvas.patches)
        if (residency.isDelayed(patch.image, footprintOf(patch))) return patch.image;
    return std::nullopt;
}

void GlResource::fenceReads() const {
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

Presentation Presenter::present(Backend& backend, Residency& residency, std::span<const Canvas> canvases,
                                const Task& task,
                                const std::map<const Patch*, std::span<const float>>& given) {
    Presentation presentation;
    std::vector<Stroke> strokes;
    ++m_presentations;
    for (const Canvas& canvas : canvases) {
        Slot& slot =
            slotFor({canvas.width, canvas.height, canvas.patches.front().slice.lanes, canvas.cubeLevels});
        presentation.textures.push_back(slot.texture);
        task.forEach(canvas.patches, [&](const Patch& patch) {
            if (given.contains(&patch))
                copyInto(slot, patch.place, patch.slice.width, patch.slice.height, given.at(&patch));
            else
                strokes.push_back({residency.covering(patch.image, footprintOf(patch), task), &patch, &slot});
        });
    }
    if (!given.empty()) m_context->extraFunctions()->glFinish();

    const auto byInterop = [&](Interop& interop) {
        std::vector<Interop::Drawing> drawings;
        drawings.reserve(strokes.size());
        for (const auto& [resident, patch, slot] : strokes)
            drawings.push_back({resident.operand(), patch->slice, &sharedOf(*slot, interop), patch->place});
        interop.draw(drawings);
    };
    draw(backend, presentation, byInterop, [&] {
        for (const auto& [resident, patch, slot] : strokes)
            copyInto(*slot, patch->place, patch->slice.width, patch->slice.height,
                     backend.draw(resident.operand(), patch->slice));
    });
    if (strokes.empty() && !given.empty() && presentation.path == DisplayPath::Interop) {
        presentation.path = DisplayPath::Copy;
        presentation.whyCopy = "The image is too large to hold, so its slices are put together from bricks.";
    }
    return presentation;
}

Presentation Presenter::present(Backend& backend, Residency& residency, const VolumePicture& picture,
                                const Task& task) {
    const ReadyPicture ready(picture, backend, residency, task);
    const Rays& rays = picture.scene.rays;
    ++m_presentations;
    Slot& slot = slotFor({rays.width, rays.height, 4});
    Presentation presentation{{slot.texture}};
    const auto byInterop = [&](Interop& interop) {
        interop.cast(ready.casting, ready.bands, sharedOf(slot, interop));
    };
    draw(backend, presentation, byInterop, [&] {
        task.forEach(ready.bands, [&](const Region& band) {
            copyInto(slot, {.y = static_cast<int>(band.begin.y)}, rays.width, static_cast<int>(band.size().y),
                     backend.cast(ready.casting, band));
        });
    });
    return presentation;
}

Presentation Presenter::present(Backend& backend, const Tracing& tracing) {
    ++m_presentations;
    Slot& slot = slotFor({static_cast<int>(tracing.paths.vertices()), 1, 0});
    Presentation presentation{{slot.texture}};
    const auto byInterop = [&](Interop& interop) { interop.trace(tracing, sharedOf(slot, interop)); };
    draw(backend, presentation, byInterop, [&] {
        const Bytes vertices = std::as_bytes(backend.trace(tracing));
        m_context->extraFunctions()->glBindBuffer(GL_ARRAY_BUFFER, slot.texture->m_name);
        m_context->extraFunctions()->glBufferSubData(GL_ARRAY_BUFFER, 0, std::ssize(vertices),
                                                     vertices.data());
    });
    return presentation;
}

void Presenter::draw(Backend& backend, Presentation& presentation,
                     const std::function<void(Interop&)>& byInterop, const std::function<void()>& byCopy) {
    Interop* const interop = backend.interop();
    if (interop != nullptr && m_preferred == DisplayPath::Interop && m_interopFailure.empty()) {
        try {
            byInterop(*interop);
            presentation.path = DisplayPath::Interop;
        } catch (const DeviceLost&) {
            throw;
        } catch (const DeviceError& error) {
            leaveBackend();
            m_interopFailure = error.what();
        }
    }
    if (presentation.path == DisplayPath::Copy) {
        byCopy();
        m_context->extraFunctions()->glFinish();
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
}

Presenter::Slot& Presenter::slotFor(const Form& form) {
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
    best->lastUse = m_presentations;
    return *best;
}

Presenter::Slot& Presenter::addSlot(const Form& form) {
    // Spare room lets a texture, and its registration with CUDA, outlast small changes of size.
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

void Presenter::makeBuffer(Slot& slot) {
    const std::int64_t bytes = std::int64_t{slot.width} * static_cast<std::int64_t>(sizeof(PathVertex));
    slot.booking = m_ledger->book({"Paths", MemoryKind::GlTexture, bytes});
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glGenBuffers(1, &slot.texture->m_name);
    gl.glBindBuffer(GL_ARRAY_BUFFER, slot.texture->m_name);
    gl.glBufferData(GL_ARRAY_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
}

void Presenter::makeTexture(Slot& slot) {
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

void Presenter::waitForReads(const GlResource& texture) {
    auto* const fence = static_cast<GLsync>(texture.m_lastRead.exchange(nullptr));
    if (fence == nullptr) return;
    constexpr GLuint64 oneSecond = 1'000'000'000;
    m_context->extraFunctions()->glClientWaitSync(fence, 0, oneSecond);
    m_context->extraFunctions()->glDeleteSync(fence);
}

void Presenter::destroy(Slot& slot) {
    waitForReads(*slot.texture);
    slot.shared.reset();
    if (slot.kind() == GlKind::Vertices)
        m_context->extraFunctions()->glDeleteBuffers(1, &slot.texture->m_name);
    else
        m_context->extraFunctions()->glDeleteTextures(1, &slot.texture->m_name);
}

SharedResource& Presenter::sharedOf(Slot& slot, Interop& interop) {
    if (!slot.shared) slot.shared = interop.share(slot.texture->m_name, slot.kind());
    return *slot.shared;
}

void Presenter::copyInto(const Slot& slot, const PatchPlace& place, int width, int height,
                         std::span<const float> pixels) {
    QOpenGLExtraFunctions& gl = *m_context->extraFunctions();
    gl.glBindTexture(bindingOf(slot.cubeLevels), slot.texture->m_name);
    gl.glTexSubImage2D(imageTargetOf(slot.cubeLevels, place.face), place.level, place.x, place.y, width,
                       height, pixelFormat(slot.lanes), GL_FLOAT, pixels.data());
}

}  // namespace texelscope
