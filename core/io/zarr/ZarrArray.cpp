#include "core/io/zarr/ZarrArray.h"

#include <fmt/ranges.h>
#include <isa-l/crc.h>

#include <QRegularExpression>
#include <numeric>

#include "core/data/Text.h"
#include "core/data/VisitScalar.h"
#include "core/io/Json.h"
#include "core/io/StoredArray.h"
#include "core/io/arrays/Codecs.h"

namespace texelscope {
namespace {

using nlohmann::json;

/// What stands between a chunk's scalars and its bytes, in the order of decoding.
struct ChunkCoding {
    bool checksummed = false;
    std::optional<Codec> codec;
    bool shuffled = false;
    int scalarBytes = 1;

    void setCodec(const std::string& name) {
        static const std::map<std::string, Codec> known{{"blosc", Codec::Blosc},  {"zstd", Codec::Zstandard},
                                                        {"gzip", Codec::Deflate}, {"zlib", Codec::Deflate},
                                                        {"lz4", Codec::Lz4},      {"lzma", Codec::Xz},
                                                        {"bz2", Codec::Bzip2}};
        const auto found = known.find(name.substr(name.find('.') + 1));
        if (found == known.end() || codec || checksummed)
            throw BadData(fmt::format(
                "its codec \"{}\" is not supported there. Write it with Blosc, zstd or gzip.", name));
        codec = found->second;
    }

    void decode(std::string packed, WritableBytes out) const {
        if (checksummed) {
            std::uint32_t stated = 0;
            const std::size_t size = packed.size() - std::min(packed.size(), sizeof stated);
            std::memcpy(&stated, &packed[size], packed.size() - size);
            packed.erase(size);
            if (~crc32_iscsi(reinterpret_cast<unsigned char*>(packed.data()), static_cast<int>(size), ~0U) !=
                stated)
                throw BadData("it is truncated or damaged: its checksum does not match.");
        }
        std::vector<std::byte> gathered(shuffled ? out.size() : 0);
        const WritableBytes plain = shuffled ? std::span(gathered) : out;
        // numcodecs puts the size in front of an LZ4 block.
        const Bytes bytes =
            bytesOfText(packed).subspan(codec == Codec::Lz4 ? std::min<std::size_t>(packed.size(), 4) : 0);
        if (codec)
            decompress(*codec, bytes, plain);
        else if (bytes.size() == plain.size())
            std::ranges::copy(bytes, plain.begin());
        else
            throw Truncated("a chunk", plain.size(), bytes.size());
        if (shuffled) unshuffle(gathered, scalarBytes, out);
    }
};

/// Where chunks are: each in a file of its own, or many in a shard that has an index.
struct ChunkStore {
    std::filesystem::path folder;
    std::string prefix;
    std::string separator;
    ChunkCoding coding;
    /// One scalar, for the chunks that were never written.
    std::vector<std::byte> fill;
    /// The chunks in a shard, along each axis. Empty without shards.
    Shape shard;
    ChunkCoding indexCoding;
    bool indexFirst = false;

    void read(Shape place, WritableBytes out) const {
        std::int64_t entry = 0;
        for (std::size_t axis = 0; axis < shard.size(); ++axis) {
            entry = (entry * shard[axis]) + (place[axis] % shard[axis]);
            place[axis] /= shard[axis];
        }
        const std::string key = prefix + fmt::format("{}", fmt::join(place, separator));
        try {
            if (std::error_code ignored; is_symlink(folder / key, ignored) || exists(folder / key, ignored))
                if (readFrom(File(folder / key), entry, out)) return;
        } catch (const BadData& error) {
            throw BadData(fmt::format("chunk {}: {}", key, error.what()));
        }
        for (std::size_t at = 0; at < out.size(); at += fill.size())
            std::memcpy(&out[at], fill.data(), fill.size());
    }

    bool readFrom(const File& file, std::int64_t entry, WritableBytes out) const {
        std::array<std::int64_t, 2> place{0, file.size()};
        if (!shard.empty()) {
            const std::int64_t bytes =
                checkedProduct(productOf(shard), sizeof place) + (indexCoding.checksummed ? 4 : 0);
            file.require(0, bytes, "its index");
            std::vector<std::array<std::int64_t, 2>> index(productOf(shard));
            indexCoding.decode(file.text(indexFirst ? 0 : file.size() - bytes, bytes),
                               std::as_writable_bytes(std::span(index)));
            if (place = index[entry]; place[1] == -1) return false;
        }
        const auto [offset, size] = place;
        file.require(offset, size < 0 ? file.size() + 1 : size, "a chunk");
        if (!coding.codec && !coding.checksummed && !coding.shuffled && size == std::ssize(out))
            file.read(offset, out);
        else
            coding.decode(file.text(offset, size), out);
        return true;
    }
};

void applyVersion2(ChunkedArray& array, ChunkStore& store, const json& description) {
    const std::string code =
        description.at("dtype").is_string() ? description.at("dtype").get<std::string>() : "structured";
    std::optional<ScalarType> type;
    if (code.size() == 3) type = scalarTypeOf(static_cast<ScalarKind>(code[1]), code[2] - '0');
    if (code == "|b1") type = ScalarType::UInt8;
    if (!type) throw BadData(fmt::format("its dtype \"{}\" is not supported.", code));
    array.type = *type;
    array.bigEndian = code.starts_with('>');
    array.chunk = description.at("chunks").get<Shape>();
    if (description.value("order", "C") == "F")
        for (std::size_t axis = array.shape.size(); axis-- > 0;) array.order.push_back(axis);
    store.separator = description.value("dimension_separator", json()) == "/" ? "/" : ".";
    if (const json compressor = description.value("compressor", json()); !compressor.is_null())
        store.coding.setCodec(compressor.at("id"));
    for (const json& filter : description.value("filters", json())) {
        if (filter.at("id") != "shuffle" || filter.value("elementsize", 0) != bytesOf(array.type) ||
            store.coding.shuffled)
            throw BadData(
                fmt::format("its filter {} is not supported. Write it without.", filter.at("id").dump()));
        store.coding.shuffled = true;
    }
}

void applyCodecs(ChunkedArray& array, ChunkStore& store, ChunkCoding& coding, const json& codecs) {
    for (const json& codec : codecs) {
        const std::string name = codec.is_string() ? codec : codec.at("name");
        const json settings =
            codec.is_object() ? codec.value("configuration", json::object()) : json::object();
        if (name == "bytes") {
            if (&coding == &store.coding) array.bigEndian = settings.value("endian", "little") == "big";
        } else if (name == "transpose" && array.order.empty()) {
            array.order = settings.at("order").get<std::vector<std::size_t>>();
        } else if (name == "crc32c") {
            coding.checksummed = true;
        } else if (name == "sharding_indexed" && store.shard.empty() && codecs.size() == 1) {
            store.shard = std::exchange(array.chunk, settings.at("chunk_shape").get<Shape>());
            for (std::size_t axis = 0; axis < store.shard.size(); ++axis) {
                if (axis >= array.chunk.size() || array.chunk[axis] < 1 || store.shard[axis] < 1 ||
                    store.shard[axis] % array.chunk[axis] != 0)
                    throw BadData("its shards are not made of whole chunks.");
                store.shard[axis] /= array.chunk[axis];
            }
            store.indexFirst = settings.value("index_location", "end") == "start";
            applyCodecs(array, store, store.indexCoding, settings.at("index_codecs"));
            applyCodecs(array, store, coding, settings.at("codecs"));
        } else {
            coding.setCodec(name);
        }
    }
}

void applyVersion3(ChunkedArray& array, ChunkStore& store, const json& description) {
    const json& name = description.at("data_type");
    const auto* const type =
        std::ranges::find_if(scalarTypes, [&](const ScalarTraits& traits) { return name == traits.name; });
    if (type == scalarTypes.end() && name != "bool")
        throw BadData(fmt::format("its data type {} is not supported.", name.dump()));
    array.type = name == "bool" ? ScalarType::UInt8 : type->type;
    array.chunk = description.at("chunk_grid").at("configuration").at("chunk_shape").get<Shape>();
    const json& keys = description.at("chunk_key_encoding");
    const bool asVersion2 = keys.at("name") == "v2";
    store.separator =
        keys.value("configuration", json::object()).value("separator", asVersion2 ? "." : "/") == "/" ? "/"
                                                                                                      : ".";
    store.prefix = asVersion2 ? "" : "c" + store.separator;
    applyCodecs(array, store, store.coding, description.at("codecs"));
}

std::vector<std::byte> fillBytes(const ChunkedArray& array, const json& fill) {
    std::vector<std::byte> bytes(bytesOf(array.type));
    visitScalar(array.type, [&]<class T>() {
        if constexpr (std::is_integral_v<T>)
            storeScalar(bytes.data(), 0,
                        fill.is_number_integer() ? fill.get<T>()
                                                 : static_cast<T>(fill == true || fill == 1.0));
        else
            storeScalar<T>(bytes.data(), 0, static_cast<Arithmetic<T>>(zarrNumber(fill).value_or(0)));
    });
    if (array.bigEndian) std::ranges::reverse(bytes);
    return bytes;
}

}  // namespace

json readJson(const std::filesystem::path& path) {
    if (std::error_code ignored; !exists(path, ignored)) return {};
    try {
        // Python writes these without quotes.
        static const QRegularExpression bare(R"("(?:[^"\\]|\\.)*+"(*SKIP)(*FAIL)|(NaN|-?Infinity))");
        json value = parsedJson(QString::fromStdString(File(path).text(0, maxJsonBytes + 4))
                                    .replace(bare, R"("\1")")
                                    .toStdString());
        if (value.is_discarded()) throw BadData("it is truncated or damaged, and no JSON.");
        return value;
    } catch (const BadData& error) {
        throw BadData(fmt::format("{}: {}", path.filename().string(), error.what()));
    }
}

std::optional<double> zarrNumber(const json& value) {
    if (value.is_number()) return value.get<double>();
    if (!value.is_string()) return std::nullopt;
    return toNumber<double>(value.get<std::string>()).value_or(NAN);
}

ChunkedArray zarrArray(const std::filesystem::path& folder, const json& description) {
    ChunkedArray array{.shape = description.at("shape").get<Shape>()};
    ChunkStore store{folder};
    (description.at("zarr_format") == 2 ? applyVersion2 : applyVersion3)(array, store, description);
    std::vector<std::size_t> axes(array.order.empty() ? 0 : array.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    if (array.chunk.size() != array.shape.size() || !std::ranges::is_permutation(array.order, axes) ||
        (!store.shard.empty() && store.shard.size() != array.shape.size()))
        throw BadData("its chunks do not have the axes of its shape.");
    store.coding.scalarBytes = bytesOf(array.type);
    store.fill = fillBytes(array, description.value("fill_value", json()));
    const std::filesystem::path marker =
        folder / (description.at("zarr_format") == 2 ? ".zarray" : "zarr.json");
    array.open = [store = std::make_shared<const ChunkStore>(std::move(store)), marker,
                  stamp = FileStamp::of(marker)] {
        // The chunks of a store that is gone would pass for ones that were never written.
        stamp.requireOf(marker);
        return std::bind_front(&ChunkStore::read, store);
    };
    return array;
}

}  // namespace texelscope
