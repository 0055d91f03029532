#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcitem.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/Vector3.h"

namespace texelscope {

/// One of an element's values in an item, or nothing if the element is absent or empty.
std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int index = 0);
/// The first value of an element that counts something, clamped to the range of its type.
int dicomCount(DcmItem& item, const DcmTagKey& tag, int otherwise, int most = UINT16_MAX);
std::vector<double> dicomNumbers(DcmItem& item, const DcmTagKey& tag);
/// Three of an element's values, from the one with the index `first`.
std::optional<Real3> dicomVector(DcmItem& item, const DcmTagKey& tag, int first = 0);
std::string dicomText(DcmItem& item, const DcmTagKey& tag);
/// An element's value as a little-endian file holds it.
std::string dicomBytes(DcmItem& item, const DcmTagKey& tag);
std::vector<DcmItem*> dicomItems(DcmItem& item, const DcmTagKey& sequence);
/// The first item of a sequence, or null if there is no parent, no such sequence, or no item in it.
DcmItem* firstDicomItem(DcmItem* parent, const DcmTagKey& sequence);

/// A manufacturer's own element, whose number depends on the block that its creator has in the file.
struct PrivateTag {
    /// The element's tag in an item. If the creator has no block there, the result is a tag that the item
    /// lacks.
    DcmTagKey keyIn(DcmItem& item) const;
    /// `text` and `shortInteger` read the element whether or not the file states its type.
    std::string text(DcmItem& item) const;
    std::optional<int> shortInteger(DcmItem& item) const;

    std::uint16_t group = 0;
    std::string_view creator;
    std::uint8_t element = 0;
};

/// Finds an element for one frame: in its own functional group, in the shared one, or else in the file
/// itself.
class FrameTags {
public:
    FrameTags(DcmItem& file, DcmItem* own)
        : m_file(&file), m_own(own), m_shared(firstDicomItem(&file, DCM_SharedFunctionalGroupsSequence)) {}

    DcmItem& file() const { return *m_file; }
    /// The frame's own functional groups, or null in a file that has none.
    DcmItem* own() const { return m_own; }
    DcmItem& holderOf(const DcmTagKey& group, const DcmTagKey& tag) const;

    std::optional<double> number(const DcmTagKey& group, const DcmTagKey& tag, int index = 0) const {
        return dicomNumber(holderOf(group, tag), tag, index);
    }
    std::optional<Real3> vector(const DcmTagKey& group, const DcmTagKey& tag, int first = 0) const {
        return dicomVector(holderOf(group, tag), tag, first);
    }
    std::string text(const DcmTagKey& group, const DcmTagKey& tag) const {
        return dicomText(holderOf(group, tag), tag);
    }

private:
    DcmItem* m_file;
    DcmItem* m_own;
    DcmItem* m_shared;
};

/// Throws BadData for a failure of DCMTK's while it reads texels.
void requireDecoded(const OFCondition& status);

}  // namespace texelscope
