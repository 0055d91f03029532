#include "core/io/formats/zarr/ZarrArray.h"

#include <fmt/ranges.h>

#include <numeric>

#include "core/base/Pattern.h"
#include "core/base/Text.h"
#include "core/io/text/Json.h"

namespace texelscope {
namespace {

using nlohmann::json;

void applyVersion2(ChunkedArray& array, ZarrChunks& store, const json& description) {
    array.chunk = description.at("chunks").get<Shape>();
    if (description.value("order", "C") == "F")
        for (std::size_t axis = array.shape.size(); axis-- > 0;) array.order.push_back(axis);
    store.descriptionName = ".zarray";
    if (const json separator = description.value("dimension_separator", json()); !separator.is_null())
        store.separator = separator == "/" ? '/' : '.';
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

void applyCodecs(ChunkedArray& array, ZarrChunks& store, ChunkCoding& coding, const json& codecs) {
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

void applyVersion3(ChunkedArray& array, ZarrChunks& store, const json& description) {
    if (!description.value("storage_transformers", json()).empty())
        throw BadData("it has a storage transformer, which is not supported.");
    array.chunk = description.at("chunk_grid").at("configuration").at("chunk_shape").get<Shape>();
    const json& keys = description.at("chunk_key_encoding");
    const bool asVersion2 = keys.at("name") == "v2";
    const json settings = keys.value("configuration", json::object());
    store.separator = settings.value("separator", asVersion2 ? "." : "/") == "/" ? '/' : '.';
    store.hasPrefix = !asVersion2;
    store.descriptionName = "zarr.json";
    applyCodecs(array, store, store.coding, description.at("codecs"));
}

}  // namespace

json readJson(const ZarrFiles& files, const std::string& path) {
    try {
        const std::optional<std::string> text = files.description(path);
        if (!text) return {};
        // Python writes these without quotes.
        static const Pattern bare(R"("(?:[^"\\]|\\.)*+"(*SKIP)(*FAIL)|(NaN|-?Infinity))");
        json value = parsedJson(bare.replacedIn(
            *text, [](const Pattern::Match& match) { return fmt::format("\"{}\"", match[1]); }));
        if (value.is_discarded()) throw Damaged("it is truncated or damaged, and no JSON.");
        return value;
    } catch (const BadData& error) {
        throw Damaged(fmt::format("{}: {}", path.substr(path.rfind('/') + 1), error.what()));
    }
}

ZarrNode::ZarrNode(const ZarrFiles& files, const std::string& path)
    : description(readJson(files, pathIn(path, "zarr.json"))) {
    if (description.is_null()) description = readJson(files, pathIn(path, ".zarray"));
    attributes = description.contains("attributes") ? description["attributes"]
                                                    : readJson(files, pathIn(path, ".zattrs"));
    if (!attributes.is_object()) attributes = json::object();
}

ZarrType typeOfZarrArray(const json& description) {
    return ZarrType::of(description.at(description.at("zarr_format") == 2 ? "dtype" : "data_type"));
}

ChunkedArray zarrArray(const ZarrFiles& files, const std::string& path, const json& description) {
    ZarrType type = typeOfZarrArray(description);
    ChunkedArray array{
        .shape = description.at("shape").get<Shape>(), .type = type.scalar, .bigEndian = type.bigEndian};
    ZarrChunks store{.path = path, .rank = array.shape.size()};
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
    files.connect(array, std::move(store));
    return array;
}

}  // namespace texelscope
