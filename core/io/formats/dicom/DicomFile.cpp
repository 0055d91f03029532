#include "core/io/formats/dicom/DicomFile.h"

#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcistrmf.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <fmt/format.h>

#include <mutex>

#include "core/base/Text.h"
#include "core/io/formats/dicom/DicomTags.h"

namespace texelscope {
namespace {

void startDcmtk() {
    static std::once_flag once;
    std::call_once(once, [] {
        OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
        // Each of these lets DCMTK past a fault that some devices write into all of their files.
        dcmAcceptUnexpectedImplicitEncoding.set(OFTrue);
        dcmIgnoreFileMetaInformationGroupLength.set(OFTrue);
        dcmReplaceWrongDelimitationItem.set(OFTrue);
    });
}

/// A stream that limits nesting by watching the depth of the call stack. DCMTK recurses into sequences
/// without a limit, and does not report its depth.
template <class Base>
class ShallowStream final : public Base {
public:
    using Base::Base;

    offile_off_t avail() override {
        constexpr std::ptrdiff_t mostStack = 256 << 10;
        isTooDeep = isTooDeep || m_base - static_cast<const char*>(__builtin_frame_address(0)) > mostStack;
        return isTooDeep ? 0 : Base::avail();
    }

    bool isTooDeep = false;

private:
    const char* m_base = static_cast<const char*>(__builtin_frame_address(0));
};

/// Parses an element of the VR UN again, as the implicit little-endian one that it is (PS3.5 6.2.2). DCMTK's
/// own switch for this gives up on the whole file when one such element is malformed.
void restoreElement(DcmItem& item, const DcmTagKey& tag) {
    const std::string value = dicomBytes(item, tag);
    const std::array head{tag.getGroup() + (std::uint32_t{tag.getElement()} << 16U),
                          static_cast<std::uint32_t>(value.size())};
    const std::string encoded = std::string(reinterpret_cast<const char*>(head.data()), sizeof head) + value;
    ShallowStream<DcmInputBufferStream> stream;
    stream.setBuffer(encoded.data(), std::ssize(encoded));
    stream.setEos();
    DcmDataset parsed;
    parsed.transferInit();
    const bool isSound = parsed.read(stream, EXS_LittleEndianImplicit).good() && !stream.isTooDeep;
    parsed.transferEnd();
    if (isSound) parsed.findAndInsertCopyOfElement(tag, &item);
}

void restoreUnknownElements(DcmItem& item) {
    std::vector<DcmTagKey> unknown;
    for (DcmObject* object = item.nextInContainer(nullptr); object != nullptr;
         object = item.nextInContainer(object)) {
        if (object->getTag().isPrivate() || object->getGTag() >= DCM_PixelData.getGroup()) continue;
        if (object->getVR() == EVR_UN) unknown.push_back(object->getTag());
        if (object->ident() != EVR_SQ) continue;
        for (DcmObject* inner = object->nextInContainer(nullptr); inner != nullptr;
             inner = object->nextInContainer(inner))
            restoreUnknownElements(dynamic_cast<DcmItem&>(*inner));
    }
    for (const DcmTagKey& tag : unknown) restoreElement(item, tag);
}

constexpr std::size_t longestText = 1024;

/// An element's value as text. An element that is binary or long is described by its size.
std::string textOfElement(DcmElement& element) {
    OFString text;
    const bool isBinary = element.getVR() == EVR_OB || element.getVR() == EVR_OW || element.getVR() == EVR_UN;
    if (!isBinary && element.getLength() <= longestText) element.getOFStringArray(text);
    return text.empty() ? formatBytes(element.getLength()) : text;
}

void describeItem(std::vector<MetadataEntry>& metadata, const std::string& path, DcmItem& item) {
    constexpr unsigned long mostItems = 4;
    for (DcmObject* object = item.nextInContainer(nullptr); object != nullptr;
         object = item.nextInContainer(object)) {
        DcmTag tag = object->getTag();
        const bool known = !tag.isPrivate() && std::string_view(tag.getTagName()) != DcmTag_ERROR_TagName;
        const std::string key =
            path + (known ? tag.getTagName()
                          : fmt::format("Private/({:04X},{:04X})", tag.getGroup(), tag.getElement()));
        if (auto* const sequence = dynamic_cast<DcmSequenceOfItems*>(object)) {
            for (unsigned long index = 0;
                 index < std::min(sequence->card(), mostItems) && path.size() < longestText; ++index)
                describeItem(metadata,
                             sequence->card() > 1
                                 ? fmt::format("{}/{} of {}/", key, index + 1, sequence->card())
                                 : key + '/',
                             *sequence->getItem(index));
        } else if (tag.getGroup() != DCM_PixelData.getGroup() && object->getLength() > 0) {
            metadata.push_back({key, textOfElement(dynamic_cast<DcmElement&>(*object))});
        }
    }
}

}  // namespace

DicomFile::DicomFile(const std::filesystem::path& path) : m_path(path) {
    startDcmtk();
    ShallowStream<DcmInputFileStream> stream(path.c_str());
    m_file.transferInit();
    const OFCondition status = stream.good() ? m_file.read(stream) : stream.status();
    m_file.transferEnd();
    if (stream.isTooDeep)
        m_damage = "its sequences nest deeper than the limit, which is some hundreds of levels.";
    else if (status.bad())
        m_damage =
            fmt::format("the file is truncated or damaged ({}). Copy or export it again.", status.text());
    if (!stream.isTooDeep) restoreUnknownElements(elements());
}

void DicomFile::requireWhole() const {
    if (!m_damage.empty()) throw BadData(m_damage);
}

std::string DicomFile::series() {
    // The last element before a cut may be incomplete.
    const unsigned long count = elements().card();
    return count == 0 || elements().getElement(count - 1)->getTag() == DCM_SeriesInstanceUID
               ? ""
               : dicomText(elements(), DCM_SeriesInstanceUID);
}

std::string DicomFile::seriesName() {
    DcmDataset& file = elements();
    // Names are shown in UTF-8. One that cannot be converted stays as it is.
    if (std::ranges::any_of(dicomText(file, DCM_SeriesDescription),
                            [](unsigned char letter) { return letter > 0x7f || letter == '\x1b'; }))
        file.convertToUTF8();
    return std::string(
        trimmed(fmt::format("{} {} {}", dicomText(file, DCM_Modality), dicomText(file, DCM_SeriesNumber),
                            dicomText(file, DCM_SeriesDescription))));
}

std::string DicomFile::syntax() {
    const std::string stated = dicomText(*m_file.getMetaInfo(), DCM_TransferSyntaxUID);
    return stated.empty() ? DcmXfer(elements().getOriginalXfer()).getXferID() : stated;
}

int DicomFile::frameCount() {
    return std::max(dicomCount(elements(), DCM_NumberOfFrames, 1, maxSubresources), 1);
}

DcmElement* DicomFile::texels() {
    DcmElement* element = nullptr;
    for (const DcmTagKey& tag : {DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData})
        if (elements().findAndGetElement(tag, element).good()) return element;
    return nullptr;
}

std::vector<MetadataEntry> DicomFile::metadata() {
    requireWhole();
    DcmDataset& file = elements();
    std::vector<MetadataEntry> all{{"TransferSyntax", transferSyntaxName(syntax())}};
    if (file.containsExtendedCharacters()) file.convertToUTF8();
    describeItem(all, {}, file);
    return all;
}

}  // namespace texelscope
