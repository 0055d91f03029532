#include "core/io/formats/zarr/ZarrCodecs.h"

#include <fmt/format.h>

#include <map>

#include "core/base/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {
namespace {

/// Casts as NumPy's `astype` does: integers wrap, and floats are cut towards zero.
template <class T, class Wide>
Arithmetic<T> castLikeNumpy(Wide value) {
    if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Wide>) {
        if (value >= 0 && value < 0x1p64) return static_cast<T>(static_cast<std::uint64_t>(value));
        return value < 0 && value >= -0x1p63 ? static_cast<T>(static_cast<std::int64_t>(value)) : 0;
    } else {
        return static_cast<Arithmetic<T>>(value);
    }
}

template <class Wide>
std::vector<Wide> widenedScalars(const ZarrType& type, Bytes bytes) {
    std::vector<std::byte> turned;
    if (type.bigEndian) {
        turned.assign(bytes.begin(), bytes.end());
        reverseBytes(turned, bytesOf(type.scalar));
        bytes = turned;
    }
    std::vector<Wide> values(bytes.size() / bytesOf(type.scalar));
    visitScalar(type.scalar, [&]<class T>() {
        for (std::int64_t index = 0; Wide & value : values)
            value = castLikeNumpy<Wide>(loadScalar<T>(bytes.data(), index++));
    });
    return values;
}

/// What a filter between two types of numbers does to each, in decoding.
struct NumberFilter {
    void decode(Bytes bytes, WritableBytes out) const {
        if (isFloat(encoded.scalar) || isFloat(decoded.scalar) || scale != 1 || offset != 0) {
            std::vector<double> values = widenedScalars<double>(encoded, bytes);
            for (double& value : values) value = (value / scale) + offset;
            store(values, out);
        } else {
            store(widenedScalars<std::uint64_t>(encoded, bytes), out);
        }
        if (decoded.bigEndian) reverseBytes(out, bytesOf(decoded.scalar));
    }

    template <class Wide>
    void store(const std::vector<Wide>& values, WritableBytes out) const {
        visitScalar(decoded.scalar, [&]<class T>() {
            for (std::int64_t index = 0; index < std::ssize(values); ++index) {
                const Wide before =
                    sums && index > 0 ? castLikeNumpy<Wide>(loadScalar<T>(out.data(), index - 1)) : 0;
                storeScalar<T>(out.data(), index, castLikeNumpy<T>(before + values[index]));
            }
        });
    }

    ZarrType decoded;
    ZarrType encoded;
    /// Whether each stored number is the difference from the one before.
    bool sums = false;
    double scale = 1;
    double offset = 0;
};

void addNumberFilter(ChunkCoding& coding, std::string_view name, const nlohmann::json& settings) {
    const bool isCast = name == "astype";
    const nlohmann::json& decoded = settings.at(isCast ? "decode_dtype" : "dtype");
    const nlohmann::json encoded = settings.value(isCast ? "encode_dtype" : "astype", nlohmann::json());
    NumberFilter filter{ZarrType::of(decoded), ZarrType::of(encoded.is_null() ? decoded : encoded),
                        name == "delta"};
    if (filter.decoded.isComplex || filter.encoded.isComplex)
        throw BadData(fmt::format("its filter \"{}\" is not supported for complex numbers.", name));
    if (name == "fixedscaleoffset") {
        filter.scale = settings.at("scale");
        filter.offset = settings.at("offset");
    }
    coding.addFilter(
        [filter](std::size_t size) {
            return size / filter.decoded.elementBytes() * filter.encoded.elementBytes();
        },
        std::bind_front(&NumberFilter::decode, filter));
}

void storeZarrFill(ScalarType type, const nlohmann::json& fill, std::byte* out) {
    const std::string text = fill.is_string() ? fill.get<std::string>() : "";
    if (text.starts_with("0x")) {
        const std::uint64_t bits = std::strtoull(text.c_str(), nullptr, 16);
        std::memcpy(out, &bits, bytesOf(type));
        return;
    }
    double number = fill == true ? 1 : 0;
    if (fill.is_number()) number = fill;
    if (fill.is_string()) number = parseReal(text, "its fill value");
    visitScalar(type, [&]<class T>() {
        if constexpr (std::is_integral_v<T>)
            storeScalar<T>(out, 0, fill.is_number_integer() ? fill.get<T>() : castLikeNumpy<T>(number));
        else
            storeScalar<T>(out, 0, castLikeNumpy<T>(number));
    });
}

}  // namespace

ZarrType ZarrType::of(const nlohmann::json& name) {
    const std::string text = name.is_string() ? name.get<std::string>() : "structured";
    const std::string_view code = trimmed(text, "<>|=");
    const bool bigEndian = text.starts_with('>');
    if (code == "b1" || code == "bool") return {.isBool = true};
    if (code == "c8" || code == "complex64") return {ScalarType::Float32, bigEndian, true};
    if (code == "c16" || code == "complex128") return {ScalarType::Float64, bigEndian, true};
    for (const ScalarTraits& traits : scalarTypes)
        if (code == traits.name || code == fmt::format("{}{}", static_cast<char>(traits.kind), traits.bytes))
            return {traits.type, bigEndian};
    throw BadData(fmt::format("its data type \"{}\" is not supported.", text));
}

void addZarrCodec(ChunkCoding& coding, std::string_view name, const nlohmann::json& settings) {
    static const std::map<std::string_view, Codec> compressors{
        {"blosc", Codec::Blosc},  {"zstd", Codec::Zstandard}, {"gzip", Codec::Deflate},
        {"zlib", Codec::Deflate}, {"lz4", Codec::SizedLz4},   {"lzma", Codec::Xz},
        {"bz2", Codec::Bzip2}};
    static const std::map<std::string_view, Checksum> checksums{{"crc32", Checksum::Crc32},
                                                                {"crc32c", Checksum::Crc32c},
                                                                {"adler32", Checksum::Adler32},
                                                                {"fletcher32", Checksum::Fletcher32}};
    const std::string_view id = name.substr(name.find('.') + 1);
    if (compressors.contains(id)) {
        coding.addCompressor(compressors.at(id));
    } else if (checksums.contains(id)) {
        const nlohmann::json location = settings.value("location", nlohmann::json());
        coding.addChecksum(checksums.at(id),
                           location.is_null() ? id == "crc32" || id == "adler32" : location == "start");
    } else if (id == "shuffle") {
        coding.addShuffle(std::clamp(settings.value("elementsize", 4), 1, 1 << 16));
    } else if (id == "packbits") {
        // The first byte counts the bits of padding.
        coding.addFilter([](std::size_t size) { return 1 + ((size + 7) / 8); },
                         [](Bytes packed, WritableBytes out) { unpackBits(packed.subspan(1), out); });
    } else if (id == "delta" || id == "fixedscaleoffset" || id == "quantize" || id == "astype") {
        addNumberFilter(coding, id, settings);
    } else if (id != "bitround") {  // Rounding leaves nothing to undo.
        throw BadData(
            fmt::format("its codec \"{}\" is not supported. Write it with Blosc, zstd or gzip.", name));
    }
}

std::vector<std::byte> zarrFillBytes(const ZarrType& type, const nlohmann::json& fill) {
    std::vector<std::byte> bytes(type.elementBytes());
    storeZarrFill(type.scalar, fill.is_array() ? fill.at(0) : fill, bytes.data());
    if (type.isComplex && fill.is_array()) storeZarrFill(type.scalar, fill.at(1), &bytes[bytes.size() / 2]);
    if (type.bigEndian) reverseBytes(bytes, bytesOf(type.scalar));
    return bytes;
}

}  // namespace texelscope
