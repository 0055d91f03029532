#pragma once

#include "core/engine/render/PathRequest.h"
#include "core/view/layout/VolumeLayout.h"

#include <QMatrix4x4>

namespace texelscope {

/// How a pane shows paths.
struct PathLook {
    /// The look in a slice, which shows nearby paths in white. Paths vanish at a distance of 1.
    PathLook(const Item& item, const Tile& tile);
    /// The look in the 3D view, which shows all paths, coloured by speed. Paths fade as their distance goes
    /// from -1 to 1.
    PathLook(const Item& item, const VolumeLayout& layout, const QSize& viewport);

    /// Maps a position to its pixel, multiplied by w, with its distance in z.
    QMatrix4x4 toPixels;
    QRect clip;
    bool inVolume;
};

/// The streamlines or particles that an item asks for, if its field allows them. Particles stand still until
/// they are given a step.
std::optional<PathRequest> streamlinesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid);
std::optional<PathRequest> particlesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid,
                                       bool onGpu);

/// The most particles that a back end is given.
constexpr int mostParticles(bool onGpu) {
    return onGpu ? 4'000'000 : 20'000;
}
int particleCount(const FieldView& view, bool onGpu);

}  // namespace texelscope
