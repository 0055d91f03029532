#pragma once

#include "core/data/Dataset.h"
#include "core/engine/paint/Painting.h"
#include "core/view/workspace/JsonArchive.h"

namespace texelscope {

void describePainting(const JsonArchive& place, Painting& painting);

/// Describes the frames of a dataset and where its texels lie, which is all that an empty label layer has.
void describeGrid(const JsonArchive& place, Dataset& grid);

}  // namespace texelscope
