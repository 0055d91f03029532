#include "core/io/formats/dicom/DicomTags.h"

#include <dcmtk/dcmdata/dcsequen.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/Errors.h"
#include "core/base/Text.h"

namespace texelscope {
namespace {

constexpr std::string_view dicomPadding{" \0", 2};

/// Some scanners write their decimal strings with a comma.
std::optional<double> decimalString(std::string_view text) {
    std::string spelled(trimmed(text, dicomPadding));
    std::ranges::replace(spelled, ',', '.');
    const std::optional<double> number = toNumber<double>(spelled);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

std::optional<double> dicomNumber(DcmItem& item, const DcmTagKey& tag, int index) {
    OFString text;
    item.findAndGetOFString(tag, text, index);
    return decimalString(text);
}

int dicomCount(DcmItem& item, const DcmTagKey& tag, int otherwise, int most) {
    return static_cast<int>(std::clamp<double>(dicomNumber(item, tag).value_or(otherwise), 0, most));
}

std::vector<double> dicomNumbers(DcmItem& item, const DcmTagKey& tag) {
    const std::string text = dicomText(item, tag);
    std::vector<double> numbers;
    for (const std::string_view word : splitWords(text, "\\"))
        if (const std::optional<double> number = decimalString(word)) numbers.push_back(*number);
    return numbers;
}

std::optional<Real3> dicomVector(DcmItem& item, const DcmTagKey& tag, int first) {
    const std::vector<double> numbers = dicomNumbers(item, tag);
    if (std::ssize(numbers) < first + 3) return std::nullopt;
    return Real3{numbers[first], numbers[first + 1], numbers[first + 2]};
}

std::string dicomText(DcmItem& item, const DcmTagKey& tag) {
    OFString text;
    item.findAndGetOFStringArray(tag, text);
    return std::string(trimmed(text, dicomPadding));
}

std::string dicomBytes(DcmItem& item, const DcmTagKey& tag) {
    DcmElement* element = nullptr;
    if (item.findAndGetElement(tag, element).bad() || !element->isLeaf()) return {};
    std::string bytes(element->getLength(), '\0');
    return element->getPartialValue(bytes.data(), 0, bytes.size(), nullptr, EBO_LittleEndian).good() ? bytes
                                                                                                     : "";
}

std::vector<DcmItem*> dicomItems(DcmItem& item, const DcmTagKey& sequence) {
    DcmSequenceOfItems* found = nullptr;
    std::vector<DcmItem*> items;
    if (item.findAndGetSequence(sequence, found).bad() || found == nullptr) return items;
    for (DcmObject* each = found->nextInContainer(nullptr); each != nullptr;
         each = found->nextInContainer(each))
        if (auto* const inner = dynamic_cast<DcmItem*>(each)) items.push_back(inner);
    return items;
}

DcmItem* firstDicomItem(DcmItem* parent, const DcmTagKey& sequence) {
    DcmItem* item = nullptr;
    if (parent != nullptr) parent->findAndGetSequenceItem(sequence, item);
    return item;
}

DcmTagKey PrivateTag::keyIn(DcmItem& item) const {
    for (DcmObject* object = item.nextInContainer(nullptr); object != nullptr && object->getGTag() <= group;
         object = item.nextInContainer(object))
        if (const DcmTagKey& key = object->getTag(); key.getGroup() == group && key.isPrivateReservation() &&
                                                     trimmed(dicomBytes(item, key), dicomPadding) == creator)
            return {group, static_cast<Uint16>((key.getElement() * 0x100) + element)};
    return DCM_UndefinedTagKey;
}

std::string PrivateTag::text(DcmItem& item) const {
    return std::string(trimmed(dicomBytes(item, keyIn(item)), dicomPadding));
}

std::optional<int> PrivateTag::shortInteger(DcmItem& item) const {
    const std::string bytes = dicomBytes(item, keyIn(item));
    if (bytes.size() != 2) return std::nullopt;
    return static_cast<std::uint8_t>(bytes[0]) + (0x100 * static_cast<std::uint8_t>(bytes[1]));
}

DcmItem& FrameTags::holderOf(const DcmTagKey& group, const DcmTagKey& tag) const {
    for (DcmItem* groups : {m_own, m_shared})
        if (DcmItem* const item = firstDicomItem(groups, group); item != nullptr && item->tagExists(tag))
            return *item;
    return *m_file;
}

void requireDecoded(const OFCondition& status) {
    if (status.bad())
        throw Damaged(
            fmt::format("its texels are truncated or damaged ({}). Copy or export it again.", status.text()));
}

}  // namespace texelscope
