#include "core/display/Presenter.h"

namespace texelscope {

void Presenter::open(DeviceContext& context, QSurface& surface, DisplayPath preferred) {
    context.display().reset();
    context.display() = std::make_unique<Presenter>(surface, context.ledger(), preferred);
}

Presenter& Presenter::of(DeviceContext& context) {
    if (!context.display()) throw Error("Slices cannot be shown, because OpenGL 3.3 is not available.");
    return dynamic_cast<Presenter&>(*context.display());
}

void Presenter::leaveBackend() {
    m_pool.unshare();
    m_interopFailure.clear();
}

Presentation Presenter::present(Backend& backend, Residency& residency, std::span<const Canvas> canvases,
                                const Task& task,
                                const std::map<const Patch*, std::span<const float>>& given) {
    Presentation presentation;
    std::vector<Stroke> strokes;
    for (const Canvas& canvas : canvases) {
        GlPool::Slot& slot = m_pool.slotFor(
            {canvas.width, canvas.height, canvas.patches.front().slice.lanes, canvas.cubeLevels});
        presentation.textures.push_back(slot.texture);
        task.forEach(canvas.patches, [&](const Patch& patch) {
            if (given.contains(&patch))
                m_pool.copyInto(slot, patch.place, patch.slice.width, patch.slice.height, given.at(&patch));
            else
                strokes.push_back({residency.covering(patch.image, footprintOf(patch), task), &patch, &slot});
        });
    }
    if (!given.empty()) m_pool.finishCopies();

    const auto byInterop = [&](Interop& interop) {
        std::vector<Interop::Drawing> drawings;
        drawings.reserve(strokes.size());
        for (const auto& [resident, patch, slot] : strokes)
            drawings.push_back({resident.operand(), patch->slice, &slot->sharedWith(interop), patch->place});
        interop.draw(drawings);
    };
    draw(backend, presentation, byInterop, [&] {
        for (const auto& [resident, patch, slot] : strokes)
            m_pool.copyInto(*slot, patch->place, patch->slice.width, patch->slice.height,
                            backend.drawing().draw(resident.operand(), patch->slice));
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
    GlPool::Slot& slot = m_pool.slotFor({rays.width, rays.height, 4});
    Presentation presentation{{slot.texture}};
    const auto byInterop = [&](Interop& interop) {
        // Shadows take long, so other work may cut in between their slabs.
        if (rays.shadowRays > 0)
            task.forEach(ready.slabs, [&](const Region& slab) {
                interop.cast(ready.rayJob, {&slab, 1}, slot.sharedWith(interop));
            });
        else
            interop.cast(ready.rayJob, ready.slabs, slot.sharedWith(interop));
    };
    draw(backend, presentation, byInterop, [&] {
        task.forEach(ready.slabs, [&](const Region& slab) {
            m_pool.copyInto(slot, {.y = static_cast<int>(slab.begin.y)}, rays.width,
                            static_cast<int>(slab.size().y), backend.drawing().cast(ready.rayJob, slab));
        });
    });
    return presentation;
}

Presentation Presenter::present(Backend& backend, const Tracing& tracing) {
    GlPool::Slot& slot = m_pool.slotFor({static_cast<int>(tracing.paths.vertices()), 1, 0});
    Presentation presentation{{slot.texture}};
    const auto byInterop = [&](Interop& interop) { interop.trace(tracing, slot.sharedWith(interop)); };
    draw(backend, presentation, byInterop,
         [&] { m_pool.copyInto(slot, std::as_bytes(backend.drawing().trace(tracing))); });
    return presentation;
}

void Presenter::draw(Backend& backend, Presentation& presentation,
                     const std::function<void(Interop&)>& byInterop, const std::function<void()>& byCopy) {
    Interop* const interop = backend.drawing().interop();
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
        m_pool.finishCopies();
        if (interop != nullptr)
            presentation.whyCopy =
                m_preferred == DisplayPath::Copy ? "Copying was asked for." : m_interopFailure;
    }
    m_pool.endRound();
}

}  // namespace texelscope
