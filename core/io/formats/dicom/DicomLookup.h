#pragma once

#include <dcmtk/dcmdata/dcitem.h>

#include <optional>
#include <vector>

#include "core/base/HostBuffer.h"
#include "core/data/Layout.h"

namespace texelscope {

/// The tables that turn a file's stored numbers into its texels: three of a palette (PS3.3 C.7.6.3.1.5), or
/// one of a ModalityLUTSequence (C.11.1).
class DicomLookup {
public:
    /// Reads a file's palette or modality table. Returns nothing if it has neither, and throws BadData for a
    /// table that is missing or damaged.
    static std::optional<DicomLookup> of(DcmItem& file);

    ImageShape shapeFor(const ImageShape& stored) const {
        return {stored.size, std::ssize(m_tables), m_type};
    }
    void apply(const ImageShape& stored, Bytes indices, WritableBytes out) const;

private:
    struct Table {
        /// The stored number of the first entry.
        std::int64_t first = 0;
        std::vector<std::uint16_t> entries;
    };

    void add(DcmItem& holder, bool isSigned, const DcmTagKey& descriptor, const DcmTagKey& plain,
             const DcmTagKey& segmented);

    std::vector<Table> m_tables;
    ScalarType m_type = ScalarType::UInt8;
};

}  // namespace texelscope
