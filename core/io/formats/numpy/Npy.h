#pragma once

#include "core/io/Format.h"
#include "core/io/store/Payload.h"

namespace texelscope {

/// An array that is whole, but of a kind that cannot be shown.
class UnsupportedArray : public BadData {
public:
    using BadData::BadData;
};

/// Opens the NPY data at `place`. For a member of an archive, `memberSize` is its unpacked size.
Dataset openNpy(Payload place, const OpenOptions& options, std::optional<std::int64_t> memberSize = {});

}  // namespace texelscope
