#include "core/io/formats/zarr/ZarrArray.h"

#include <fmt/ranges.h>

#include <cstring>
#include <numeric>

#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/io/text/Json.h"

namespace texelscope {
namespace {

using nlohmann::json;

/// Where chunks are: each in a file of its own, or many in a shard that has an index.
struct ChunkStore {
    std::filesystem::path folder;
    std::string prefix;
    std::string separator;
    ChunkCoding coding;
    /// The bytes of the one element that fills the chunks that were never written.
    std::vector<std::byte> fill;
    /// The number of chunks in a shard along each axis. The list is empty if there are no shards.
    Shape shard;
    ChunkCoding indexCoding;
    bool indexFirst = false;
    std::size_t rank = 0;
    std::optional<std::chrono::system_clock::time_point> opened;

    void read(Shape place, WritableBytes out) const {
        place.resize(rank);
        std::int64_t entry = 0;
        for (std::size_t axis = 0; axis < shard.size(); ++axis) {
            entry = (entry * shard[axis]) + (place[axis] % shard[axis]);
            place[axis] /= shard[axis];
        }
        const std::string key = prefix + fmt::format("{}", fmt::join(place, separator));
        bool isWritten = false;
        const std::exception_ptr failure = failureOf([&] {
            try {
                std::error_code ignored;
                isWritten =
                    exists(symlink_status(folder / key, ignored)) && readFrom(File(folder / key), entry, out);
            } catch (const BadData& error) {
                throw BadData(fmt::format("chunk {}: {}", key, error.what()));
            }
        });
        requireUnchanged(folder / key);
        if (failure) std::rethrow_exception(failure);
        if (isWritten) return;
        for (std::size_t at = 0; at < out.size(); at += fill.size())
            std::memcpy(&out[at], fill.data(), fill.size());
    }

    /// Throws StaleFile if a chunk has changed. Noting the stamp of every chunk would make opening as slow as
    /// listing them, so the time of the change is compared with that of opening. A chunk that was removed
    /// shows in the folder that held it.
    void requireUnchanged(std::filesystem::path path) const {
        if (!opened) return;
        for (std::error_code ignored; !exists(path, ignored) && path.has_relative_path();)
            path = path.parent_path();
        if (hasChangedSince(path, *opened))
            throw StaleFile(folder.string(), "the store has changed since it was opened. Open it again.");
    }

    bool readFrom(const File& file, std::int64_t entry, WritableBytes out) const {
        std::array<std::int64_t, 2> place{0, file.size()};
        if (!shard.empty()) {
            const std::int64_t bytes = checkedProduct(productOf(shard), sizeof place) +
                                       (4 * static_cast<std::int64_t>(indexCoding.steps()));
            file.require(0, bytes, "its index");
            std::vector<std::array<std::int64_t, 2>> index(productOf(shard));
            indexCoding.decode(bytesOfText(file.text(indexFirst ? 0 : file.size() - bytes, bytes)),
                               std::as_writable_bytes(std::span(index)));
            if (place = index[entry]; place[1] == -1) return false;
        }
        const auto [offset, size] = place;
        file.require(offset, size < 0 ? file.size() + 1 : size, "a chunk");
        if (coding.steps() == 0 && size == std::ssize(out))
            file.read(offset, out);
        else
            coding.decode(bytesOfText(file.text(offset, size)), out);
        return true;
    }
};

/// Whether an array's chunks are in nested folders. OME-Zarr 0.2 nests its chunks in folders, and is older
/// than the key that says so.
bool hasNestedChunks(const std::filesystem::path& folder) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error))
        if (std::isdigit(static_cast<unsigned char>(entry->path().filename().native().front())) != 0)
            return entry->is_directory(error);
    return false;
}

void applyVersion2(ChunkedArray& array, ChunkStore& store, const json& description) {
    array.chunk = description.at("chunks").get<Shape>();
    if (description.value("order", "C") == "F")
        for (std::size_t axis = array.shape.size(); axis-- > 0;) array.order.push_back(axis);
    const json separator = description.value("dimension_separator", json());
    store.separator = separator == "/" || (separator.is_null() && hasNestedChunks(store.folder)) ? "/" : ".";
    for (const json& filter : description.value("filters", json()))
        addZarrCodec(store.coding, filter.at("id").get<std::string>(), filter);
    if (const json compressor = description.value("compressor", json()); !compressor.is_null())
        addZarrCodec(store.coding, compressor.at("id").get<std::string>(), compressor);
}

/// How many chunks a shard has along each axis.
Shape chunksInShard(Shape shard, const Shape& chunk) {
    for (std::size_t axis = 0; axis < shard.size(); ++axis) {
        if (axis >= chunk.size() || chunk[axis] < 1 || shard[axis] < 1 || shard[axis] % chunk[axis] != 0)
            throw BadData("its shards are not made of whole chunks.");
        shard[axis] /= chunk[axis];
    }
    return shard;
}

void applyCodecs(ChunkedArray& array, ChunkStore& store, ChunkCoding& coding, const json& codecs) {
    for (const json& codec : codecs) {
        const std::string name = codec.is_string() ? codec : codec.at("name");
        const json settings =
            codec.is_object() ? codec.value("configuration", json::object()) : json::object();
        if (name == "bytes") {
            const bool isBig = settings.value("endian", json()) == "big";
            if (isBig && (coding.steps() > 0 || &coding != &store.coding))
                throw BadData("its filtered numbers or its index are big-endian, which is not supported.");
            array.bigEndian = array.bigEndian || isBig;
        } else if (name == "transpose" && array.order.empty() && coding.steps() == 0) {
            array.order = settings.at("order").get<std::vector<std::size_t>>();
        } else if (name == "sharding_indexed" && store.shard.empty() && codecs.size() == 1) {
            const Shape shard = std::exchange(array.chunk, settings.at("chunk_shape").get<Shape>());
            store.shard = chunksInShard(shard, array.chunk);
            store.indexFirst = settings.value("index_location", "end") == "start";
            applyCodecs(array, store, store.indexCoding, settings.at("index_codecs"));
            applyCodecs(array, store, coding, settings.at("codecs"));
        } else {
            addZarrCodec(coding, name, settings);
        }
    }
}

void applyVersion3(ChunkedArray& array, ChunkStore& store, const json& description) {
    if (!description.value("storage_transformers", json()).empty())
        throw BadData("it has a storage transformer, which is not supported.");
    array.chunk = description.at("chunk_grid").at("configuration").at("chunk_shape").get<Shape>();
    const json& keys = description.at("chunk_key_encoding");
    const bool asVersion2 = keys.at("name") == "v2";
    store.separator =
        keys.value("configuration", json::object()).value("separator", asVersion2 ? "." : "/") == "/" ? "/"
                                                                                                      : ".";
    store.prefix = asVersion2 ? "" : "c" + store.separator;
    applyCodecs(array, store, store.coding, description.at("codecs"));
}

}  // namespace

json readJson(const std::filesystem::path& path) {
    if (std::error_code ignored; !exists(path, ignored)) return {};
    try {
        // Python writes these without quotes.
        static const Pattern bare(R"("(?:[^"\\]|\\.)*+"(*SKIP)(*FAIL)|(NaN|-?Infinity))");
        json value =
            parsedJson(bare.replacedIn(File(path).text(0, maxJsonBytes + 4), [](const Pattern::Match& match) {
                return fmt::format("\"{}\"", match[1]);
            }));
        if (value.is_discarded()) throw BadData("it is truncated or damaged, and no JSON.");
        return value;
    } catch (const BadData& error) {
        throw BadData(fmt::format("{}: {}", path.filename().string(), error.what()));
    }
}

ZarrNode::ZarrNode(const std::filesystem::path& folder) : description(readJson(folder / "zarr.json")) {
    if (description.is_null()) description = readJson(folder / ".zarray");
    attributes =
        description.contains("attributes") ? description["attributes"] : readJson(folder / ".zattrs");
    if (!attributes.is_object()) attributes = json::object();
}

ZarrType typeOfZarrArray(const json& description) {
    return ZarrType::of(description.at(description.at("zarr_format") == 2 ? "dtype" : "data_type"));
}

ChunkedArray zarrArray(const std::filesystem::path& folder, const json& description,
                       std::optional<std::chrono::system_clock::time_point> opened) {
    ZarrType type = typeOfZarrArray(description);
    ChunkedArray array{
        .shape = description.at("shape").get<Shape>(), .type = type.scalar, .bigEndian = type.bigEndian};
    ChunkStore store{.folder = folder, .rank = array.shape.size(), .opened = opened};
    (description.at("zarr_format") == 2 ? applyVersion2 : applyVersion3)(array, store, description);
    std::vector<std::size_t> axes(array.order.empty() ? 0 : array.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    if (array.chunk.size() != array.shape.size() || !std::ranges::is_permutation(array.order, axes) ||
        (!store.shard.empty() && store.shard.size() != array.shape.size()))
        throw BadData("its chunks do not have the axes of its shape.");
    if (type.isComplex) {
        if (!array.order.empty()) array.order.push_back(array.shape.size());
        array.shape.push_back(2);
        array.chunk.push_back(2);
    }
    type.bigEndian = array.bigEndian;
    store.fill = zarrFillBytes(type, description.value("fill_value", json()));
    array.open = [store = std::make_shared<const ChunkStore>(std::move(store))] {
        return std::bind_front(&ChunkStore::read, store);
    };
    // The chunks of a store that is gone would pass for ones that were never written.
    const std::filesystem::path marker =
        folder / (description.at("zarr_format") == 2 ? ".zarray" : "zarr.json");
    array.requireUnchanged = [marker, stamp = FileStamp::of(marker)] { stamp.requireOf(marker); };
    return array;
}

}  // namespace texelscope
