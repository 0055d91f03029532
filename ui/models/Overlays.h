#pragma once

#include "ui/models/Document.h"
#include "ui/models/Jobs.h"
#include "ui/models/Messages.h"

namespace texelscope {

/// Lays an open item over the current one, once its values have shown whether they are labels.
void addOverlay(Document& document, Jobs& jobs, Messages& messages, int itemId);

}  // namespace texelscope
