#include <dcmtk/dcmdata/dcpixel.h>
#include <fmt/format.h>

#include <cmath>

#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/dicom/DicomFile.h"
#include "core/io/formats/dicom/DicomTags.h"

namespace texelscope {
namespace {

ScalarType storedTypeOf(DcmItem& file, const DcmElement& texels) {
    if (texels.getTag() != DCM_PixelData)
        return texels.getTag() == DCM_FloatPixelData ? ScalarType::Float32 : ScalarType::Float64;
    const int bits = dicomCount(file, DCM_BitsAllocated, 0);
    if (bits == 1) return ScalarType::UInt8;
    const std::optional<ScalarType> type = scalarTypeOf(
        dicomCount(file, DCM_PixelRepresentation, 0) == 1 ? ScalarKind::Signed : ScalarKind::Unsigned,
        bits / 8);
    if (!type || bits % 8 != 0 || bits > 32)
        throw BadData(fmt::format("DICOM of {} bits for each texel is not supported.", bits));
    return *type;
}

SampleFormat sampleFormatOf(DcmItem& file, const DcmElement& texels) {
    SampleFormat format{{{dicomCount(file, DCM_Columns, 0), dicomCount(file, DCM_Rows, 0), 1},
                         dicomCount(file, DCM_SamplesPerPixel, 1),
                         storedTypeOf(file, texels)}};
    Layout{format.shape}.checkedBytes();
    const int allocated = 8 * bytesOf(format.shape.type);
    const int stored = dicomCount(file, DCM_BitsStored, allocated);
    const int high = dicomCount(file, DCM_HighBit, 0);
    format.isOneBit = allocated == 8 && dicomCount(file, DCM_BitsAllocated, 0) == 1;
    format.bitsStored = stored > 0 && stored < allocated && !format.isOneBit ? stored : allocated;
    format.lowBit = high < allocated ? std::max(high + 1 - format.bitsStored, 0) : 0;
    if (format.shape.channels == 1) return format;
    const std::string model = dicomText(file, DCM_PhotometricInterpretation);
    format.isYcbcr = model.starts_with("YBR_FULL") && format.shape.channels == 3;
    if (model.starts_with("YBR_PARTIAL") || model == "HSV" || model == "CMYK" || model == "ARGB" ||
        (format.isYcbcr && format.shape.type != ScalarType::UInt8))
        throw BadData(fmt::format("its colours, {} of {} bits, are not supported.", model, allocated));
    return format;
}

/// The fragments of encapsulated texels, or null if the texels are not encapsulated, whatever the transfer
/// syntax says.
DcmPixelSequence* fragmentsOf(DcmElement& texels) {
    auto* const data = dynamic_cast<DcmPixelData*>(&texels);
    E_TransferSyntax syntax = EXS_Unknown;
    const DcmRepresentationParameter* parameter = nullptr;
    DcmPixelSequence* fragments = nullptr;
    if (data == nullptr) return nullptr;
    data->getOriginalRepresentationKey(syntax, parameter);
    return data->getEncapsulatedRepresentation(syntax, parameter, fragments).good() ? fragments : nullptr;
}

/// Whether the chroma is really subsampled. A file that was decompressed may still call itself 4:2:2, and
/// then has the bytes of every chroma.
bool hasHalvedChroma(DcmItem& file, const SampleFormat& format, std::int64_t frames,
                     const DcmElement& texels) {
    return format.isYcbcr && format.shape.size.x % 2 == 0 &&
           dicomText(file, DCM_PhotometricInterpretation) == "YBR_FULL_422" &&
           texels.getLengthField() / frames < format.shape.bytes();
}

void keepStoredBits(const SampleFormat& format, WritableBytes texels) {
    const ScalarType type = format.shape.type;
    const int spare = (8 * bytesOf(type)) - format.bitsStored;
    const int above = spare - format.lowBit;
    if (spare <= 0) return;
    visitScalar(type, [&]<class T>() {
        if constexpr (std::is_integral_v<T>)
            for (std::int64_t index = 0; index < std::ssize(texels) / bytesOf(type); ++index)
                storeScalar(
                    texels.data(), index,
                    static_cast<T>(static_cast<T>(loadScalar<T>(texels.data(), index) << above) >> spare));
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

/// Reads uncompressed 4:2:2, which has two lumas and then their two chromas.
void readHalvedChroma(DcmElement& texels, int frame, WritableBytes out) {
    std::vector<std::byte> pairs(out.size() / 3 * 2);
    requireDecoded(texels.getPartialValue(pairs.data(), frame * pairs.size(), pairs.size()));
    for (std::size_t texel = 0; texel < pairs.size() / 4 * 2; ++texel) {
        const std::size_t pair = texel / 2 * 4;
        std::ranges::copy(std::array{pairs[pair + (texel % 2)], pairs[pair + 2], pairs[pair + 3]},
                          &out[3 * texel]);
    }
}

/// Reads a frame of one-bit samples. Such frames follow each other without padding (PS3.5 8.1.1).
void readBits(DcmElement& texels, int frame, WritableBytes out) {
    const std::int64_t first = frame * std::ssize(out);
    std::string packed(((first % 8) + out.size() + 7) / 8, '\0');
    requireDecoded(texels.getPartialValue(packed.data(), first / 8, packed.size()));
    unpackBits(packed, first % 8, out);
}

void readSamples(DcmDataset& file, DcmElement& texels, const ImageShape& shape, int frame,
                 WritableBytes out) {
    // DCMTK swaps the words of an element, which is right only for samples of at most a word.
    const bool swapsHere = bytesOf(shape.type) > 1 && DcmXfer(file.getOriginalXfer()).isBigEndian();
    requireDecoded(texels.getPartialValue(out.data(), frame * out.size(), out.size(), nullptr,
                                          swapsHere ? EBO_BigEndian : EBO_LittleEndian));
    if (swapsHere) reverseBytes(out, bytesOf(shape.type));
    if (shape.channels > 1 && dicomCount(file, DCM_PlanarConfiguration, 0) == 1) interleavePlanes(shape, out);
}

}  // namespace

const DicomLookup* DicomFile::lookup() {
    if (!m_lookup && texels()->getTag() == DCM_PixelData) m_lookup = DicomLookup::of(elements());
    return m_lookup ? &*m_lookup : nullptr;
}

DicomPixels DicomFile::pixels() {
    requireWhole();
    DcmElement* const element = texels();
    if (element == nullptr)
        throw Damaged("the file is truncated: it ends before its texels. Copy or export it again.");
    if (element->getTag() == DCM_PixelData && element->ident() != EVR_PixelData && element->getVR() != EVR_UN)
        throw BadData(
            "the file is damaged: its texels are not stored as bytes or words. Copy or export it again.");
    if (DcmPixelSequence* const fragments = fragmentsOf(*element); fragments != nullptr && !m_fragments)
        m_fragments.emplace(*fragments, codecOfSyntax(syntax()), frameCount());
    const SampleFormat format = sampleFormatOf(elements(), *element);
    if (!m_fragments) {
        std::int64_t promised = checkedProduct(frameCount(), format.shape.bytes());
        if (format.isOneBit) promised = divideRoundingUp<std::int64_t>(promised, 8);
        if (hasHalvedChroma(elements(), format, frameCount(), *element)) promised = promised / 3 * 2;
        if (element->getLengthField() < promised)
            throw Truncated("the texels", promised, element->getLengthField());
    }
    const DicomLookup* const tables = lookup();
    return {tables != nullptr ? tables->shapeFor(format.shape) : format.shape,
            dicomText(elements(), DCM_PhotometricInterpretation) == "MONOCHROME1", format.isOneBit};
}

void DicomFile::readFrame(int frame, const DicomPixels& expected, WritableBytes out) {
    if (pixels() != expected || frame >= frameCount())
        throw BadData("it has changed since it was opened. Open it again.");
    DcmElement& element = *texels();
    SampleFormat format = sampleFormatOf(elements(), element);
    const DicomLookup* const tables = lookup();
    std::vector<std::byte> indices(tables != nullptr ? format.shape.bytes() : 0);
    const WritableBytes samples = tables != nullptr ? std::span(indices) : out;
    if (m_fragments)
        format = m_fragments->decode(frame, format, samples);
    else if (format.isOneBit)
        readBits(element, frame, samples);
    else if (hasHalvedChroma(elements(), format, frameCount(), element))
        readHalvedChroma(element, frame, samples);
    else
        readSamples(elements(), element, format.shape, frame, samples);
    keepStoredBits(format, samples);
    if (format.isYcbcr && format.shape.texelBytes() == 3) convertToRgb(samples);
    if (tables != nullptr) tables->apply(format.shape, samples, out);
}

}  // namespace texelscope
