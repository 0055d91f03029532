#pragma once

#include "core/display/GlPool.h"
#include "core/engine/render/Canvas.h"
#include "core/engine/render/PathRequest.h"
#include "core/engine/render/VolumePicture.h"

#include "core/engine/DeviceContext.h"
#include <map>

namespace texelscope {

enum class DisplayPath : std::uint8_t { Interop, Copy };

inline constexpr std::array<std::string_view, 2> displayPathNames{"interop", "copy"};

struct Presentation {
    /// One texture for each canvas.
    std::vector<std::shared_ptr<const GlResource>> textures;
    DisplayPath path = DisplayPath::Copy;
    /// Why a back end that has interop is copying.
    std::string whyCopy;
};

/// Has the back end draw slices, volumes and paths into OpenGL's memory, by interop or by a copy.
class Presenter final : public Display {
public:
    /// Creates a presenter as the context's display. `surface` must be made on the GUI thread, and must
    /// outlive the presenter.
    static void open(DeviceContext& context, QSurface& surface, DisplayPath preferred);
    /// The context's display. Throws Error unless one is open.
    static Presenter& of(DeviceContext& context);

    Presenter(QSurface& surface, std::shared_ptr<Ledger> ledger, DisplayPath preferred)
        : m_pool(surface, std::move(ledger)), m_preferred(preferred) {}

    /// Computes the regions that the slices pass through, and draws every patch whose pixels are not in
    /// `given`. The textures are complete on return.
    Presentation present(Backend& backend, Residency& residency, std::span<const Canvas> canvases,
                         const Task& task, const std::map<const Patch*, std::span<const float>>& given = {});

    /// Draws a volume into a texture, as colours that are multiplied by their alpha. The texture is complete
    /// on return.
    Presentation present(Backend& backend, Residency& residency, const VolumePicture& picture,
                         const Task& task);

    /// Traces paths into a buffer of PathVertex. The buffer is complete on return.
    Presentation present(Backend& backend, const Tracing& tracing);

    void leaveBackend() override;

private:
    /// A patch whose image is ready.
    struct Stroke {
        Resident resident;
        const Patch* patch = nullptr;
        GlPool::Slot* slot = nullptr;
    };

    /// Draws by interop if that works, and otherwise by a copy.
    void draw(Backend& backend, Presentation& presentation, const std::function<void(Interop&)>& byInterop,
              const std::function<void()>& byCopy);

    GlPool m_pool;
    DisplayPath m_preferred;
    std::string m_interopFailure;
};

}  // namespace texelscope
