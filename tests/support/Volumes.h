#pragma once

#include "core/scene/opening/InitialView.h"
#include "core/view/layout/VolumeLayout.h"
#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// A dataset as the window would first show it.
inline Item firstSightOf(Engine& engine, const Dataset& dataset) {
    return engine.call(std::bind_front(withInitialLook, itemOf({}, {}, {}, dataset), true));
}

/// Each texel has a function's value at its indices.
inline Dataset fieldOf(const Index3& size, const std::function<double(const Real3&)>& valueAt,
                       ScalarType type = ScalarType::Float32) {
    Values values;
    for (const Region& texel : splitIntoSlabs(Region::whole(size), 1))
        values.push_back(valueAt(texel.begin.as<double>()));
    return datasetOf({size, 1, type}, values);
}

inline std::vector<Rgba> drawn(Engine& engine, const VolumePicture& picture) {
    return engine.call(
        [&](DeviceContext& context, const Task& task) { return pixelsOf(context, picture, task); });
}

}  // namespace texelscope::test
