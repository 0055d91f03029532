#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <fmt/format.h>

#include <cmath>

#include "core/data/VisitScalar.h"
#include "core/io/dicom/DicomFile.h"
#include "core/io/dicom/Jpeg2000.h"

namespace texelscope {
namespace {

constexpr std::string_view paletteColour = "PALETTE COLOR";

int wholeOf(DcmItem& item, const DcmTagKey& tag, int otherwise) {
    return static_cast<int>(std::clamp<double>(dicomNumber(item, tag).value_or(otherwise), 0, UINT16_MAX));
}

ImageShape storedShapeOf(DcmItem& file) {
    const int bits = wholeOf(file, DCM_BitsAllocated, 0);
    const std::optional<ScalarType> type = scalarTypeOf(
        wholeOf(file, DCM_PixelRepresentation, 0) == 1 ? ScalarKind::Signed : ScalarKind::Unsigned, bits / 8);
    if (!type || bits % 8 != 0 || bits > 32)
        throw BadData(fmt::format("DICOM of {} bits for each texel is not supported.", bits));
    const ImageShape shape{{wholeOf(file, DCM_Columns, 0), wholeOf(file, DCM_Rows, 0), 1},
                           wholeOf(file, DCM_SamplesPerPixel, 1),
                           *type};
    Layout{shape}.checkedBytes();
    return shape;
}

void requireDecoded(const OFCondition& status) {
    if (status.bad())
        throw BadData(
            fmt::format("its texels are truncated or damaged ({}). Copy or export it again.", status.text()));
}

bool isJpeg2000(E_TransferSyntax syntax) {
    return syntax == EXS_JPEG2000 || syntax == EXS_JPEG2000LosslessOnly;
}

/// A frame's codestream, which may be cut into several fragments.
std::string codestreamOf(DcmPixelData& texels, E_TransferSyntax syntax, int frame, int frames) {
    DcmPixelSequence* fragments = nullptr;
    requireDecoded(texels.getEncapsulatedRepresentation(syntax, nullptr, fragments));
    const bool oneEach = std::cmp_equal(fragments->card(), frames + 1);
    std::string stream;
    for (int index = oneEach ? frame + 1 : 1, current = index - 2;
         std::cmp_less(index, fragments->card()) && (!oneEach || stream.empty()); ++index) {
        DcmPixelItem* fragment = nullptr;
        requireDecoded(fragments->getItem(fragment, index));
        std::string bytes(fragment->getLength(), '\0');
        requireDecoded(fragment->getPartialValue(bytes.data(), 0, bytes.size()));
        if (oneEach || current < 0 || (frames > 1 && beginsJpeg2000(bytes))) ++current;
        if (current > frame) break;
        if (current == frame) stream += bytes;
    }
    return stream;
}

/// DCMTK follows a frame's table of segments wherever it points.
void requireSoundRuns(DcmPixelData& texels, int frame, int frames) {
    DcmPixelSequence* fragments = nullptr;
    requireDecoded(texels.getEncapsulatedRepresentation(EXS_RLELossless, nullptr, fragments));
    const std::string runs = codestreamOf(texels, EXS_RLELossless, frame, frames);
    std::array<std::uint32_t, 16> table{};
    runs.copy(reinterpret_cast<char*>(table.data()), sizeof table);
    const auto starts = std::span(table).subspan(1, std::min<std::size_t>(table[0], table.size() - 1));
    if (std::cmp_not_equal(fragments->card(), frames + 1) || starts.empty() ||
        starts.front() < sizeof table || !std::ranges::is_sorted(starts) || starts.back() >= runs.size())
        throw BadData("its run-length data is truncated or damaged. Copy or export it again.");
}

/// The bits above those that are stored may hold anything, such as an overlay.
void keepStoredBits(DcmItem& file, ScalarType type, WritableBytes texels) {
    const int allocated = 8 * bytesOf(type);
    const int spare = allocated - wholeOf(file, DCM_BitsStored, allocated);
    if (spare <= 0 || spare >= allocated) return;
    visitScalar(type, [&]<class T>() {
        if constexpr (std::is_integral_v<T>)
            for (std::int64_t index = 0; index < std::ssize(texels) / bytesOf(type); ++index)
                storeScalar(
                    texels.data(), index,
                    static_cast<T>(static_cast<T>(loadScalar<T>(texels.data(), index) << spare) >> spare));
    });
}

void interleavePlanes(const ImageShape& shape, WritableBytes texels) {
    const std::vector<std::byte> planes(texels.begin(), texels.end());
    const std::int64_t scalar = bytesOf(shape.type);
    for (std::int64_t index = 0; index < shape.size.product() * shape.channels; ++index)
        std::memcpy(
            &texels[index * scalar],
            &planes[((index % shape.channels * shape.size.product()) + (index / shape.channels)) * scalar],
            scalar);
}

void convertToRgb(WritableBytes texels) {
    for (std::size_t at = 0; at < texels.size(); at += 3) {
        const auto y = std::to_integer<int>(texels[at]);
        const int blue = std::to_integer<int>(texels[at + 1]) - 128;
        const int red = std::to_integer<int>(texels[at + 2]) - 128;
        for (std::size_t index = at;
             const double value :
             {y + (1.402 * red), y - (0.344136 * blue) - (0.714136 * red), y + (1.772 * blue)})
            texels[index++] = static_cast<std::byte>(std::clamp<long>(std::lround(value), 0, 255));
    }
}

/// Uncompressed 4:2:2 has two lumas and then their two chromas.
void readHalvedChroma(DcmPixelData& texels, int frame, WritableBytes out) {
    std::vector<std::byte> pairs(out.size() / 3 * 2);
    requireDecoded(texels.getPartialValue(pairs.data(), frame * pairs.size(), pairs.size()));
    for (std::size_t texel = 0; texel < pairs.size() / 4 * 2; ++texel) {
        const std::size_t pair = texel / 2 * 4;
        std::ranges::copy(std::array{pairs[pair + (texel % 2)], pairs[pair + 2], pairs[pair + 3]},
                          &out[3 * texel]);
    }
}

void expandPalette(DcmItem& file, const ImageShape& stored, Bytes indices, WritableBytes out) {
    const int first =
        static_cast<int>(dicomNumber(file, DCM_RedPaletteColorLookupTableDescriptor, 1).value_or(0));
    const auto entries =
        static_cast<unsigned long>(dicomNumber(file, DCM_RedPaletteColorLookupTableDescriptor).value_or(0));
    for (int channel = 0;
         const DcmTagKey& tag : {DCM_RedPaletteColorLookupTableData, DCM_GreenPaletteColorLookupTableData,
                                 DCM_BluePaletteColorLookupTableData}) {
        const Uint16* words = nullptr;
        unsigned long count = 0;
        if (file.findAndGetUint16Array(tag, words, &count).bad() || count == 0)
            throw BadData("its palette is missing or segmented, which is not supported.");
        std::vector<std::uint16_t> table(words, words + count);
        if (2 * count == entries)
            table.assign(reinterpret_cast<const Uint8*>(words),
                         reinterpret_cast<const Uint8*>(words) + entries);
        const unsigned shift = std::ranges::max(table) > 255 ? 8 : 0;
        for (std::int64_t texel = 0; texel < stored.size.product(); ++texel) {
            const auto index = static_cast<std::int64_t>(
                toDouble(loadNumber(stored.type, &indices[texel * stored.texelBytes()])));
            out[(3 * texel) + channel] = static_cast<std::byte>(
                table[std::clamp<std::int64_t>(index - first, 0, std::ssize(table) - 1)] >> shift);
        }
        ++channel;
    }
}

}  // namespace

DicomPixels DicomFile::pixels() {
    DcmDataset& file = *m_file.getDataset();
    const DcmXfer syntax(file.getOriginalXfer());
    if (syntax.isEncapsulated() && !isJpeg2000(syntax.getXfer()) &&
        !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit))
        throw BadData(fmt::format("its transfer syntax, {}, is not supported.", syntax.getXferName()));
    DicomPixels pixels{storedShapeOf(file), dicomText(file, DCM_PhotometricInterpretation)};
    if (pixels.photometric == paletteColour) pixels.shape = {pixels.shape.size, 3};
    return pixels;
}

void DicomFile::readFrame(int frame, WritableBytes out) {
    DcmDataset& file = *m_file.getDataset();
    const ImageShape stored = storedShapeOf(file);
    const DcmXfer syntax(file.getOriginalXfer());
    DcmElement* element = nullptr;
    requireDecoded(file.findAndGetElement(DCM_PixelData, element));
    if (element->ident() != EVR_PixelData)
        throw BadData(
            "the file is damaged: its texels are not stored as bytes or words. Copy or export it again.");
    auto& texels = dynamic_cast<DcmPixelData&>(*element);

    // The library wants room for an even number of bytes.
    OFString model = dicomText(file, DCM_PhotometricInterpretation);
    const bool hasPalette = model == paletteColour;
    std::vector<std::byte> spare(hasPalette || stored.bytes() % 2 != 0 ? stored.bytes() + 1 : 0);
    const WritableBytes room = spare.empty() ? out : std::span(spare);
    const WritableBytes scalars = room.first(stored.bytes());
    const auto frames = static_cast<int>(
        std::clamp<double>(dicomNumber(file, DCM_NumberOfFrames).value_or(1), 1, maxSubresources));
    if (syntax.getXfer() == EXS_RLELossless) requireSoundRuns(texels, frame, frames);
    if (isJpeg2000(syntax.getXfer())) {
        decodeJpeg2000(codestreamOf(texels, syntax.getXfer(), frame, frames), stored, scalars);
    } else if (model == "YBR_FULL_422" && !syntax.isEncapsulated() && stored.texelBytes() == 3) {
        readHalvedChroma(texels, frame, scalars);
    } else {
        Uint32 fragment = syntax.getXfer() == EXS_RLELossless ? frame + 1 : 0;
        requireDecoded(texels.getUncompressedFrame(&file, frame, fragment, room.data(), room.size(), model));
        if (stored.channels > 1 && wholeOf(file, DCM_PlanarConfiguration, 0) == 1 &&
            (!syntax.isEncapsulated() || syntax.getXfer() == EXS_RLELossless))
            interleavePlanes(stored, scalars);
    }
    keepStoredBits(file, stored.type, scalars);
    if (model.starts_with("YBR_FULL") && stored.texelBytes() == 3) convertToRgb(scalars);
    if (hasPalette)
        expandPalette(file, stored, scalars, out);
    else if (!spare.empty())
        std::ranges::copy(scalars, out.begin());
}

}  // namespace texelscope
