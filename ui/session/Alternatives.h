#pragma once

#include "ui/session/Loader.h"

namespace texelscope {

/// Offers another way to open what a listing has opened: the series of a single slice, the single pictures of
/// a stack, the frames of numbered files, or the field of its components. Nothing if there is none.
std::optional<Message> alternativeTo(const Listing& listing, Loader& loader, const Document& document);

}  // namespace texelscope
