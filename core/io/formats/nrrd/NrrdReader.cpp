#include "core/base/Text.h"
#include "core/io/arrays/StoredArray.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/nrrd/Nrrd.h"
#include "core/io/formats/nrrd/NrrdAxes.h"
#include "core/io/store/Payload.h"
#include "core/io/text/TextHeader.h"

#include <fmt/core.h>

#include <algorithm>

namespace texelscope {
namespace {

struct NrrdText {
    HeaderFields fields;
    HeaderFields pairs;
    std::vector<MetadataEntry> metadata;
    Payload payload;
};

std::string unescaped(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        plain += pair == "\\n" ? '\n' : text[at];
        if (pair == "\\n" || pair == "\\\\") ++at;
    }
    return plain;
}

/// Whether a key/value pair is free-form metadata. The pairs that mark labels, and Slicer's for the axis of a
/// sequence, describe this file alone.
bool isFreePair(std::string_view key) {
    return key != valueKindKey &&
           (!key.starts_with("axis ") || key.find(" index ") == std::string_view::npos);
}

NrrdText readNrrdText(const SharedFile& file) {
    NrrdText header{.payload = {.file = file}};
    LineReader lines(*file);
    lines.next();
    for (auto line = lines.next(); line && !line->empty(); line = lines.next()) {
        if (line->starts_with('#')) continue;
        const std::size_t colon = line->find(':');
        if (colon == std::string::npos)
            throw BadData(fmt::format("the header line \"{}\" has no colon. The file may be truncated, or "
                                      "lack the empty line before its data.",
                                      line->substr(0, 40)));
        // A key/value pair's key may hold colons, but a field's name ends at the first ": ".
        if (const std::size_t pair = line->find(":="); pair < line->find(": ")) {
            const std::string key = unescaped(trimmed(line->substr(0, pair)));
            header.metadata.push_back({key, unescaped(line->substr(pair + 2)), isFreePair(key)});
            header.pairs.add(key, header.metadata.back().value);
            continue;
        }
        const std::string key(trimmed(line->substr(0, colon)));
        const std::string value(trimmed(line->substr(colon + 1)));
        header.fields.add(key, value);
        header.metadata.push_back({key, value});
        if (HeaderFields::normalised(key) != "datafile") continue;
        header.payload.dataFiles =
            value == "LIST" || value.starts_with("LIST ") ? lines.remainingAsPaths() : numberedFiles(value);
        if (header.payload.dataFiles.empty()) header.payload.dataFiles = {value};
    }
    header.payload.offset = lines.offset();
    header.payload.skipLines = header.fields.integer("line skip", 0);
    header.payload.skipBytes = header.fields.integer("byte skip", 0);

    const std::string encoding = lowercased(header.fields.require("encoding"));
    if (encoding == "gzip" || encoding == "gz")
        header.payload.compression = Compression::Wrapped;
    else if (encoding == "bzip2" || encoding == "bz2")
        header.payload.compression = Compression::Bzip2;
    else if (encoding == "ascii" || encoding == "text" || encoding == "txt")
        header.payload.spelling = Spelling::Decimal;
    else if (encoding == "hex")
        header.payload.spelling = Spelling::Hexadecimal;
    else if (encoding != "raw")
        throw BadData(fmt::format(
            "the encoding \"{}\" is not supported. Save it as raw, gzip, bzip2, ascii or hex.", encoding));
    return header;
}

ScalarType nrrdType(const std::string& name) {
    for (const auto& [type, names] : nrrdTypeNames)
        for (const std::string_view known : splitAt(names, ","))
            if (HeaderFields::normalised(known) == HeaderFields::normalised(name)) return type;
    throw BadData(fmt::format("the type \"{}\" is not supported.", name));
}

/// Works out the bytes to skip in a compressed payload. Teem lets compressed texels be the last bytes of
/// their stream too, whose length only inflating it can tell.
Payload withCountedSkip(Payload payload, std::int64_t bytes) {
    if (payload.skipBytes != Payload::atEnd || payload.compression == Compression::None ||
        payload.skipLines != 0 || payload.dataFiles.size() > 1)
        return payload;
    const std::unique_ptr<Stream> stream =
        payload.dataFiles.empty()
            ? Stream::open(payload.file, payload.offset, payload.compression)
            : Stream::open(openDataFile(*payload.file, payload.dataFiles.front()), 0, payload.compression);
    constexpr std::int64_t longestSkip = 1 << 30;
    std::vector<std::byte> piece(1 << 16);
    payload.skipBytes = -bytes;
    while (const auto count = static_cast<std::int64_t>(stream->readSome(piece))) {
        payload.skipBytes += count;
        if (payload.skipBytes > longestSkip)
            throw BadData(fmt::format("more than {} come before its texels.", formatBytes(longestSkip)));
    }
    payload.skipBytes = std::max<std::int64_t>(payload.skipBytes, 0);
    return payload;
}

ValueKind nrrdValueKind(const NrrdText& header, const File& file) {
    const bool hasSegments = std::ranges::any_of(header.metadata, [](const MetadataEntry& entry) {
        return isSegmentKey(entry.key) && entry.key.ends_with("_ID");
    });
    if (const auto stated = header.pairs.find({valueKindKey})) return valueKindNamed(*stated);
    return hasSegments || hasExtension(file.path(), "seg.nrrd") || hasExtension(file.path(), "seg.nhdr")
               ? ValueKind::Labels
               : ValueKind::Quantity;
}

std::shared_ptr<const NrrdHeader> keptNrrdHeader(const Dataset& dataset, const HeaderFields& fields,
                                                 const StoredArray& array,
                                                 const std::vector<NrrdAxis>& axes) {
    const auto kept = std::make_shared<NrrdHeader>(dataset);
    kept->content = unescaped(fields.find({"content"}).value_or(""));
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const std::string kind = lowercased(axes[index].kind);
        if (array.axes[index].role != AxisRole::Channel || kind == "domain" || kind == "space" ||
            kind == "time")
            continue;
        kept->channelKind = axes[index].kind;
        if (kind.ends_with("matrix")) kept->subjects.emplace_back("the meaning of the channels as a matrix");
    }
    return kept;
}

std::vector<Dataset> openNrrd(const SharedFile& file, const OpenOptions& options) {
    const NrrdText header = readNrrdText(file);
    const HeaderFields& fields = header.fields;
    const auto sizes = fields.integers("sizes", parseInteger(fields.require("dimension"), "\"dimension\""));
    const std::vector<std::int64_t> shape(sizes.rbegin(), sizes.rend());
    const std::vector<NrrdAxis> axes = nrrdAxesOf(fields, header.pairs, sizes);

    Dataset dataset{.axes = options.axes, .metadata = header.metadata};
    std::string letters = options.axes.empty() ? statedAxes(axes) : options.axes;
    if (letters.empty()) letters = dataset.axes = guessAxes(shape);

    const auto endian = fields.find({"endian"});
    const bool hasByteOrder = header.payload.spelling != Spelling::Decimal;
    const StoredArray array{namedAxes(letters, shape), nrrdType(fields.require("type")),
                            hasByteOrder && lowercased(endian.value_or("")) == "big"};
    if (!endian && hasByteOrder && bytesOf(array.type) > 1)
        dataset.warnings.push_back(
            {WarningKind::Assumed, "The header gives no byte order, so little-endian was assumed."});

    dataset.layout = array.layout();
    dataset.source = array.source(withCountedSkip(header.payload, array.checkedBytes()));
    applyNrrdAxes(dataset, fields, array.axes, axes);
    dataset.valueUnit = unescaped(trimmed(fields.find({"sample units"}).value_or(""), "\""));
    dataset.kind = nrrdValueKind(header, *file);
    dataset.isColour = dataset.isColour && dataset.kind == ValueKind::Quantity;
    dataset.fileHeader = keptNrrdHeader(dataset, fields, array, axes);
    return {dataset};
}

}  // namespace

Format nrrdFormat() {
    return {
        .name = "NRRD",
        .extensions = {"nrrd", "nhdr"},
        .recognises = [](const SharedFile&,
                         std::string_view head) { return withoutByteOrderMark(head).starts_with("NRRD00"); },
        .open = openNrrd,
        .writer = Writer{.extensions = {"nrrd"},
                         .holdsType = [](ScalarType type) { return type != ScalarType::Float16; },
                         .write = writeNrrd,
                         .statesEvenSpacing = true},
    };
}

}  // namespace texelscope
