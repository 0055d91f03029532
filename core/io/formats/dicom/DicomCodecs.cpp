#include "core/io/formats/dicom/DicomCodecs.h"

#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcxfer.h>
#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>

#include "core/base/Errors.h"
#include "core/base/Text.h"
#include "core/io/formats/dicom/DicomJpeg.h"
#include "core/io/formats/dicom/DicomTags.h"
#include "core/io/formats/dicom/Jpeg2000.h"

namespace texelscope {
namespace {

using Fragments = std::vector<DcmPixelItem*>;

std::string bytesOfFragment(DcmPixelItem& fragment, std::uint32_t most = UINT32_MAX) {
    std::string bytes(std::min(fragment.getLength(), most), '\0');
    if (!bytes.empty()) requireDecoded(fragment.getPartialValue(bytes.data(), 0, bytes.size()));
    return bytes;
}

/// Groups fragments into frames by the offset table. Returns no frames unless each offset is the start of a
/// fragment.
std::vector<Fragments> framesByOffsets(const Fragments& fragments, std::string_view table) {
    constexpr std::uint32_t itemHeader = 8;
    std::vector<Fragments> frames;
    for (std::uint32_t offset = 0; DcmPixelItem * fragment : fragments) {
        if (table.starts_with(std::string_view(reinterpret_cast<const char*>(&offset), sizeof offset))) {
            frames.emplace_back();
            table.remove_prefix(sizeof offset);
        }
        if (frames.empty()) break;
        frames.back().push_back(fragment);
        offset += itemHeader + fragment->getLength();
    }
    return table.empty() ? frames : std::vector<Fragments>();
}

std::vector<Fragments> framesBySignatures(const Fragments& fragments, DicomCodec codec) {
    using namespace std::string_view_literals;
    std::vector<Fragments> frames;
    for (DcmPixelItem* fragment : fragments) {
        const std::string head = bytesOfFragment(*fragment, 12);
        if (frames.empty() || (codec == DicomCodec::Jpeg && head.starts_with("\xff\xd8\xff")) ||
            (codec == DicomCodec::Jpeg2000 && beginsJpeg2000(head)) ||
            (codec == DicomCodec::RunLength && head.find("\0\0\0\x40\0\0\0"sv) == 1))
            frames.emplace_back();
        frames.back().push_back(fragment);
    }
    return frames;
}

/// Undoes the PackBits coding of one segment (PS3.5 G.3), until it has given `most` bytes.
std::string expandedRuns(std::string_view runs, std::size_t most) {
    std::string bytes;
    while (runs.size() > 1 && bytes.size() < most) {
        const std::size_t code = static_cast<std::uint8_t>(runs.front());
        runs.remove_prefix(1);
        if (code == 128) continue;
        if (code < 128)
            bytes.append(runs.substr(0, code + 1));
        else
            bytes.append(257 - code, runs.front());
        runs.remove_prefix(std::min(code < 128 ? code + 1 : 1, runs.size()));
    }
    return bytes;
}

/// Decodes a run-length frame. Each segment is one byte of every texel: by channel, and the most significant
/// byte first.
void decodeRunLength(std::string_view frame, const SampleFormat& format, WritableBytes out) {
    const auto require = [](bool isSound) {
        if (!isSound) throw Damaged("its run-length data is truncated or damaged. Copy or export it again.");
    };
    std::array<std::uint32_t, 16> table{};
    frame.copy(reinterpret_cast<char*>(table.data()), sizeof table);
    const std::size_t segments = format.shape.texelBytes();
    const std::size_t scalar = bytesOf(format.shape.type);
    const std::size_t count = format.shape.size.product();
    require(table[0] == segments && segments < table.size());
    for (std::size_t segment = 0; segment < segments; ++segment) {
        const std::size_t begin = table.at(segment + 1);
        const std::size_t end = segment + 1 < segments ? table.at(segment + 2) : frame.size();
        require(begin >= sizeof table && begin < end && end <= frame.size());
        const std::string bytes = expandedRuns(frame.substr(begin, end - begin), count);
        if (format.isOneBit && bytes.size() < count) {
            unpackBits(bytes, 0, out);
            return;
        }
        require(bytes.size() >= count);
        const std::size_t first = (segment / scalar * scalar) + (scalar - 1 - (segment % scalar));
        for (std::size_t texel = 0; texel < count; ++texel)
            out[first + (texel * segments)] = static_cast<std::byte>(bytes[texel]);
    }
}

std::string inflatedFrame(std::string packed, std::size_t most) {
    std::string bytes(most + 1, '\0');
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = reinterpret_cast<std::uint8_t*>(packed.data());
    state->avail_in = packed.size();
    state->next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
    state->avail_out = bytes.size();
    if (isal_inflate_stateless(state.get()) != ISAL_DECOMP_OK)
        throw Damaged("its deflated texels are truncated or damaged. Copy or export it again.");
    bytes.erase(bytes.size() - state->avail_out);
    return bytes;
}

}  // namespace

DicomCodec codecOfSyntax(const std::string& uid) {
    constexpr std::string_view root = "1.2.840.10008.1.2.";
    constexpr std::array<std::pair<DicomCodec, std::string_view>, 5> endings{
        {{DicomCodec::Uncompressed, "1.98"},
         {DicomCodec::Deflate, "8.1"},
         {DicomCodec::RunLength, "5"},
         {DicomCodec::Jpeg, "4.50 4.51 4.53 4.55 4.57 4.70 4.80 4.81"},
         {DicomCodec::Jpeg2000, "4.90 4.91 4.201 4.202 4.203"}}};
    for (const auto& [codec, list] : endings)
        if (uid.starts_with(root) && std::ranges::count(splitWords(list), uid.substr(root.size())) > 0)
            return codec;
    throw BadData(fmt::format("its transfer syntax, {}, is not supported.", transferSyntaxName(uid)));
}

std::string transferSyntaxName(const std::string& uid) {
    const DcmXfer known(uid.c_str());
    return known.getXfer() == EXS_Unknown ? uid : known.getXferName();
}

DicomFragments::DicomFragments(DcmPixelSequence& sequence, DicomCodec codec, int frames) : m_codec(codec) {
    Fragments fragments;
    for (DcmObject* item = sequence.nextInContainer(nullptr); item != nullptr;
         item = sequence.nextInContainer(item))
        fragments.push_back(&dynamic_cast<DcmPixelItem&>(*item));
    if (std::ssize(fragments) > frames) {
        const std::string table = bytesOfFragment(*fragments.front());
        fragments.erase(fragments.begin());
        if (std::ssize(fragments) == frames)
            std::ranges::transform(fragments, std::back_inserter(m_frames),
                                   [](auto* only) { return Fragments{only}; });
        else if (frames == 1)
            m_frames = {fragments};
        else
            m_frames = framesByOffsets(fragments, table);
        if (std::ssize(m_frames) != frames) m_frames = framesBySignatures(fragments, codec);
    }
    if (std::ssize(m_frames) < frames)
        throw Damaged(fmt::format(
            "the file is truncated or damaged: it holds fewer than its {} frames. Copy or export it again.",
            frames));
}

SampleFormat DicomFragments::decode(int frame, const SampleFormat& format, WritableBytes out) const {
    std::string stream;
    for (DcmPixelItem* fragment : m_frames.at(frame)) stream += bytesOfFragment(*fragment);
    SampleFormat decoded = format;
    decoded.lowBit = 0;
    switch (m_codec) {
    case DicomCodec::Jpeg: return decodeDicomJpeg(stream, decoded, out);
    case DicomCodec::Jpeg2000: return decodeJpeg2000(stream, decoded, out);
    case DicomCodec::RunLength: decodeRunLength(stream, format, out); return format;
    case DicomCodec::Deflate: stream = inflatedFrame(std::move(stream), out.size()); break;
    case DicomCodec::Uncompressed: break;
    }
    if (format.isOneBit)
        unpackBits(stream, 0, out);
    else if (stream.copy(reinterpret_cast<char*>(out.data()), out.size()) < out.size())
        throw Truncated("the texels", out.size(), stream.size());
    return format;
}

void unpackBits(std::string_view packed, std::int64_t first, WritableBytes out) {
    if (const std::size_t needed = (first + out.size() + 7) / 8; packed.size() < needed)
        throw Truncated("the texels", needed, packed.size());
    for (std::size_t bit = first; std::byte & texel : out) {
        texel = (static_cast<std::byte>(packed[bit / 8]) >> (bit % 8)) & std::byte{1};
        ++bit;
    }
}

}  // namespace texelscope
