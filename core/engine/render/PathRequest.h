#pragma once

#include "core/engine/memory/Residency.h"

namespace texelscope {

/// Paths through a field, and through the frame after it.
struct PathRequest {
    bool operator==(const PathRequest&) const = default;

    ImageRequest field;
    std::int64_t nextFrame = 0;
    std::shared_ptr<const FieldGrid> grid;
    Paths paths;
};

class DeviceContext;

/// Everything that a back end needs to trace paths, held in its memory for as long as this object lives.
struct ReadyPaths {
    ReadyPaths(const PathRequest& request, DeviceContext& context, const Task& task);

    Resident field;
    Resident next;
    Tracing tracing;
};

/// The speed that nearly all of a field's vectors stay under, in the field's own unit and in texels.
struct Speeds {
    bool operator==(const Speeds&) const = default;

    double typical = 0;
    double inTexels = 0;
};

Speeds speedsOf(DeviceContext& context, const ImageRequest& field, const Task& task);

}  // namespace texelscope
