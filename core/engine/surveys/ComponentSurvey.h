#pragma once

#include "core/engine/surveys/Survey.h"

namespace texelscope {

/// Labels each cell by itself, and joins the components that meet across cells.
std::unique_ptr<NodeSurvey> surveyOfComponents(const ImageRequest& input, const Components& components);

}  // namespace texelscope
