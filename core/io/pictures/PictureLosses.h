#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// What the writer of a picture or texture has kept, besides the values.
struct PictureKeeps {
    bool direction = false;
    bool origin = false;
    /// Whether the aspect ratio of a texel was kept, as distinct from its size.
    bool aspect = false;
    bool channelNames = false;
    bool srgb = false;
    bool primaries = false;
    /// Whether the file records if alpha is premultiplied.
    bool alphaKind = false;
    /// The names of header fields and the keys of free-form metadata.
    std::vector<std::string> fields;
};

/// Returns warnings that name whatever the dataset has beyond `keeps`.
Warnings pictureLossWarnings(const Dataset& dataset, std::string_view format, const PictureKeeps& keeps);

/// Whether the channels are called by these letters, or by no names of their own.
bool hasChannelLetters(const Dataset& dataset, std::string_view letters);

}  // namespace texelscope
