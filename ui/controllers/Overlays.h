#pragma once

#include "ui/document/Document.h"
#include "ui/document/Jobs.h"
#include "ui/document/Messages.h"

namespace texelscope {

/// Has an overlay's item taken for labels, or for a quantity, as the overlay's style says.
void followOverlayStyle(Document& document, const Overlay& overlay);

/// Lays an open item over another. Without `isLabels`, its values decide that.
void addOverlay(Document& document, Jobs& jobs, Messages& messages, int itemId, int underId,
                std::optional<bool> isLabels = {});

}  // namespace texelscope
