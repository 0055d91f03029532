#pragma once

#include "core/engine/render/PathRequest.h"
#include "core/view/layout/VolumeLayout.h"

#include <QMatrix4x4>

namespace texelscope {

inline constexpr std::string_view pathColourMap = "viridis";

/// How a pane shows paths.
struct PathLook {
    /// A slice shows those that are near it, in white. They end at a distance of 1.
    PathLook(const Item& item, const Tile& tile);
    /// The 3D view shows all, in the colours of their speeds. They fade from a distance of -1 to one of 1.
    PathLook(const Item& item, const VolumeLayout& layout, const QSize& viewport);

    /// From a position to its pixel, multiplied by w, with its distance in z.
    QMatrix4x4 toPixels;
    QRect clip;
    bool inVolume;
};

/// So that many do not make a solid block.
double opacityOf(const Paths& paths, bool inVolume);

/// What the item asks for, if its field allows it. Particles stand still until they are given a step.
std::optional<PathRequest> streamlinesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid);
std::optional<PathRequest> particlesOf(const Item& item, const std::shared_ptr<const FieldGrid>& grid,
                                       bool onGpu);

/// The most particles that a back end is given.
constexpr int mostParticles(bool onGpu) {
    return onGpu ? 4'000'000 : 20'000;
}
int particleCount(const FieldView& view, bool onGpu);

}  // namespace texelscope
