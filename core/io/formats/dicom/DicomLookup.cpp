#include "core/io/formats/dicom/DicomLookup.h"

#include <algorithm>
#include <cmath>

#include "core/base/Errors.h"
#include "core/data/VisitScalar.h"
#include "core/io/formats/dicom/DicomTags.h"

namespace texelscope {
namespace {

using TableEntries = std::vector<std::uint16_t>;

constexpr std::size_t mostTableEntries = 1 << 16;

void requireSoundTable(bool isSound) {
    if (!isSound)
        throw BadData("its palette or modality table is missing or damaged. Copy or export it again.");
}

TableEntries entriesOf(std::string_view bytes, bool areWords) {
    TableEntries entries(bytes.size() / (areWords ? 2 : 1));
    const auto* const data = reinterpret_cast<const std::byte*>(bytes.data());
    for (std::int64_t index = 0; index < std::ssize(entries); ++index)
        entries[index] =
            areWords ? loadScalar<std::uint16_t>(data, index) : loadScalar<std::uint8_t>(data, index);
    return entries;
}

/// A palette that is stored as discrete, linear and indirect segments (PS3.3 C.7.9.2).
struct SegmentedTable {
    /// Expands the discrete or linear segment at an index, and returns the index of the next.
    std::size_t expandDirect(std::size_t at) {
        requireSoundTable(at + 2 < codes.size() && codes[at] < 2 && codes[at + 1] > 0 &&
                          entries.size() <= mostTableEntries);
        const std::size_t length = codes[at + 1];
        if (codes[at] == 0) {
            requireSoundTable(at + 2 + length <= codes.size());
            std::ranges::copy(std::span(codes).subspan(at + 2, length), std::back_inserter(entries));
            return at + 2 + length;
        }
        requireSoundTable(!entries.empty());
        const double from = entries.back();
        for (std::size_t step = 1; step <= length; ++step)
            entries.push_back(static_cast<std::uint16_t>(std::lround(
                std::lerp(from, codes[at + 2], static_cast<double>(step) / static_cast<double>(length)))));
        return at + 3;
    }

    /// Repeats the segments that the indirect one at an index points to, and returns the index of the next.
    std::size_t expandIndirect(std::size_t at) {
        const std::size_t width = areWords ? 2 : 1;
        const std::size_t next = at + 2 + (4 / width);
        requireSoundTable(next <= codes.size());
        std::size_t offset = 0;
        for (std::size_t part = next; part-- > at + 2;) offset = (offset << (8 * width)) + codes[part];
        offset /= width;
        for (std::size_t count = 0; count < codes[at + 1]; ++count) offset = expandDirect(offset);
        return next;
    }

    TableEntries expanded() {
        for (std::size_t at = 0; at + 2 < codes.size();)
            at = codes[at] == 2 ? expandIndirect(at) : expandDirect(at);
        return entries;
    }

    TableEntries codes;
    bool areWords = true;
    TableEntries entries;
};

}  // namespace

std::optional<DicomLookup> DicomLookup::of(DcmItem& file) {
    const bool isSigned = dicomCount(file, DCM_PixelRepresentation, 0) == 1;
    DicomLookup lookup;
    // A segmentation's palette only suggests colours for its labels.
    if (dicomCount(file, DCM_SamplesPerPixel, 1) != 1 || dicomCount(file, DCM_BitsAllocated, 0) > 16 ||
        file.tagExists(DCM_SegmentationType))
        return std::nullopt;
    if (dicomText(file, DCM_PhotometricInterpretation) == "PALETTE COLOR") {
        // The elements for green and blue follow those for red.
        for (const int channel : {0, 1, 2}) {
            const auto own = [&](const DcmTagKey& red) {
                return DcmTagKey(red.getGroup(), red.getElement() + channel);
            };
            lookup.add(file, isSigned, own(DCM_RedPaletteColorLookupTableDescriptor),
                       own(DCM_RedPaletteColorLookupTableData),
                       own(DCM_SegmentedRedPaletteColorLookupTableData));
        }
        return lookup;
    }
    DcmItem* const modality = firstDicomItem(&file, DCM_ModalityLUTSequence);
    if (modality == nullptr || modality->card() == 0) return std::nullopt;
    lookup.add(*modality, isSigned, DCM_LUTDescriptor, DCM_LUTData, DCM_UndefinedTagKey);
    return lookup;
}

void DicomLookup::add(DcmItem& holder, bool isSigned, const DcmTagKey& descriptor, const DcmTagKey& plain,
                      const DcmTagKey& segmented) {
    // The descriptor's own VR says nothing: only its second value can be signed, and is if the texels are.
    const TableEntries described = entriesOf(dicomBytes(holder, descriptor), true);
    requireSoundTable(described.size() >= 3);
    const std::size_t count = described[0] == 0 ? mostTableEntries : described[0];
    const bool isDeep = described[2] > 8;
    Table& table =
        m_tables.emplace_back(Table{isSigned ? static_cast<std::int16_t>(described[1]) : described[1]});
    // Entries of 8 bits are often stored in words.
    const std::string bytes = dicomBytes(holder, plain);
    table.entries = bytes.empty()
                        ? SegmentedTable{entriesOf(dicomBytes(holder, segmented), isDeep), isDeep}.expanded()
                        : entriesOf(bytes, bytes.size() > count + (count % 2) || (isDeep && count == 1));
    requireSoundTable(table.entries.size() >= count);
    table.entries.resize(count);
    const bool arePackedBytes = !bytes.empty() && bytes.size() < 2 * count;
    if ((isDeep && !arePackedBytes) || std::ranges::max(table.entries) > UINT8_MAX)
        m_type = ScalarType::UInt16;
}

void DicomLookup::apply(const ImageShape& stored, Bytes indices, WritableBytes out) const {
    visitScalar(stored.type, [&]<class Index>() {
        if constexpr (std::is_integral_v<Index> && sizeof(Index) <= 2)
            for (std::int64_t texel = 0, at = 0; texel < stored.size.product(); ++texel)
                for (const auto& [first, entries] : m_tables) {
                    const std::uint16_t entry = entries[std::clamp<std::int64_t>(
                        loadScalar<Index>(indices.data(), texel) - first, 0, std::ssize(entries) - 1)];
                    if (m_type == ScalarType::UInt8)
                        out[at++] = static_cast<std::byte>(entry);
                    else
                        storeScalar(out.data(), at++, entry);
                }
    });
}

}  // namespace texelscope
