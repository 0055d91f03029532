#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <map>
#include <numbers>

#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"

// MRC2014, and CCP4 maps, which are its ancestors.

namespace texelscope {
namespace {

class MrcHeader {
public:
    static constexpr std::int64_t bytes = 1024;

    explicit MrcHeader(const SharedFile& file)
        : compression(file->text(0, 3) == "BZh" ? Compression::Bzip2 : compressionOf(*file)),
          m_text(Stream::open(file, 0, compression)->readText(bytes, "the header")) {
        // The machine stamp is too often wrong, so the byte order is the one in which the mode is small. If
        // the mode is 0, the first axis's number decides.
        bigEndian = static_cast<std::uint32_t>(integer(integer(4) != 0 ? 4 : 17)) > 0xffff;
    }

    /// The integer in one word of the header. Words count from 1, as in the specification.
    std::int32_t integer(std::size_t word) const {
        std::uint32_t value = 0;
        std::memcpy(&value, &m_text[4 * (word - 1)], sizeof value);
        return static_cast<std::int32_t>(bigEndian ? __builtin_bswap32(value) : value);
    }

    double real(std::size_t word) const { return std::bit_cast<float>(integer(word)); }
    std::string text(std::size_t word, std::size_t letters) const {
        return std::string(trimmed(m_text.substr(4 * (word - 1), letters), {" \0", 2}));
    }

    /// The world axis that each stored axis runs along.
    std::array<int, 3> axes() const {
        const std::array order{integer(17), integer(18), integer(19)};
        if (!std::ranges::is_permutation(order, std::array{1, 2, 3})) return {0, 1, 2};
        return {order[0] - 1, order[1] - 1, order[2] - 1};
    }

    Compression compression;
    bool bigEndian = false;

private:
    std::string m_text;
};

StoredArray mrcArray(const MrcHeader& header) {
    constexpr std::int32_t imodStamp = 1146047817;
    const bool unsignedBytes = header.integer(39) == imodStamp && header.integer(40) % 2 == 0;
    const std::map<int, std::pair<ScalarType, int>> modes{
        {0, {unsignedBytes ? ScalarType::UInt8 : ScalarType::Int8, 1}},
        {1, {ScalarType::Int16, 1}},
        {2, {ScalarType::Float32, 1}},
        {3, {ScalarType::Int16, 2}},
        {4, {ScalarType::Float32, 2}},
        {6, {ScalarType::UInt16, 1}},
        {12, {ScalarType::Float16, 1}},
        {16, {ScalarType::UInt8, 3}}};
    if (!modes.contains(header.integer(4)))
        throw BadData(fmt::format("its mode, {}, is not supported.", header.integer(4)));
    const auto [type, channels] = modes.at(header.integer(4));
    // Space groups from 401 on mean a stack of volumes, each as deep as the cell is sampled.
    const std::int64_t sections = header.integer(3);
    const bool isStack =
        header.integer(23) > 400 && header.integer(10) > 0 && sections % header.integer(10) == 0;
    const std::int64_t depth = isStack ? header.integer(10) : sections;
    return {{{AxisRole::Channel, channels},
             {AxisRole::X, header.integer(1)},
             {AxisRole::Y, header.integer(2)},
             {AxisRole::Z, depth},
             {AxisRole::Frame, isStack ? sections / depth : 1}},
            type,
            header.bigEndian};
}

/// The cell's edges as unit vectors, with a along x and b in the xy plane.
Vector3<Real3> cellEdges(const MrcHeader& header) {
    const auto cosine = [&](std::size_t word) {
        const double degrees = header.real(word);
        return degrees > 0 && degrees < 180 && degrees != 90 ? std::cos(degrees * std::numbers::pi / 180) : 0;
    };
    const Real3 b{cosine(16), std::sqrt(1 - (cosine(16) * cosine(16))), 0};
    Real3 c{cosine(15), (cosine(14) - (cosine(15) * b.x)) / b.y, 0};
    c.z = std::sqrt(1 - c.dot(c));
    return c.z > 0 ? Vector3<Real3>{{1, 0, 0}, b, c} : Geometry().direction;
}

Geometry mrcGeometry(const MrcHeader& header) {
    Geometry geometry{
        .origin = {header.real(50), header.real(51), header.real(52)}, .yUp = true, .zUp = true};
    const bool hasOrigin = geometry.origin != Real3{};
    for (int axis = 0; const int world : header.axes()) {
        geometry.direction[axis] = cellEdges(header)[world];
        if (header.integer(8 + world) > 0)
            geometry.setSpacing(axis, std::abs(header.real(11 + world)) / header.integer(8 + world));
        if (!hasOrigin)
            geometry.origin = geometry.origin + (geometry.direction[axis] *
                                                 (geometry.spacing[axis] * header.integer(5 + axis)));
        ++axis;
    }
    if (!geometry.spacingAssumed) geometry.unit = "Å";
    return geometry;
}

std::vector<Dataset> openMrc(const SharedFile& file, const OpenOptions& /*options*/) {
    const MrcHeader header(file);
    const StoredArray array = mrcArray(header);
    if (header.integer(24) < 0) throw BadData("its header is damaged: its extension has a negative size.");
    Dataset dataset{
        .layout = array.layout(), .geometry = mrcGeometry(header), .isColour = header.integer(4) == 16};
    dataset.source = array.source(Payload{
        .file = file, .compression = header.compression, .skipBytes = MrcHeader::bytes + header.integer(24)});
    if (dataset.layout.image.channels == 2) dataset.channelNames = {"real", "imaginary"};
    dataset.metadata = {
        {"mode", std::to_string(header.integer(4))},
        {"cell/lengths", fmt::format("{:g}, {:g}, {:g}", header.real(11), header.real(12), header.real(13))},
        {"cell/angles", fmt::format("{:g}, {:g}, {:g}", header.real(14), header.real(15), header.real(16))},
        {"cell/space group", std::to_string(header.integer(23))},
        {"axis order", fmt::format("{}, {}, {}", "XYZ"[header.axes()[0]], "XYZ"[header.axes()[1]],
                                   "XYZ"[header.axes()[2]])}};
    for (int label = 0; label < std::min(header.integer(56), 10); ++label)
        dataset.metadata.push_back(
            {fmt::format("labels/{}", label + 1), header.text(57 + (20 * label), 80), true});
    return {dataset};
}

/// Whether a file is MRC. Files from before the year 2000 have no signature, and are known only by their
/// names.
bool recognisesMrc(const SharedFile& file, std::string_view head) {
    if (head.size() >= 212 && head.substr(208, 3) == "MAP") return true;
    const bool isNamed = std::ranges::any_of(mrcFormat().extensions, [&](std::string_view extension) {
        return hasExtension(file->path(), extension);
    });
    bool fits = false;
    if (isNamed || head.starts_with("\x1f\x8b") || head.starts_with("BZh"))
        failureOf([&] {
            const MrcHeader header(file);
            fits = header.text(53, 3) == "MAP" || (isNamed && mrcArray(header).checkedBytes() > 0);
        });
    return fits;
}

}  // namespace

Format mrcFormat() {
    return {.name = "MRC",
            .extensions = {"mrc", "map", "ccp4", "mrcs", "rec", "st", "ali", "mrc.gz", "map.gz", "ccp4.gz"},
            .recognises = recognisesMrc,
            .open = openMrc};
}

}  // namespace texelscope
