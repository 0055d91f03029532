#include "core/data/FieldGrid.h"
#include "core/data/Text.h"
#include "core/io/Payload.h"
#include "core/io/StoredArray.h"
#include "core/io/TextHeader.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/Nrrd.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace texelscope {
namespace {

struct NrrdHeader {
    HeaderFields fields;
    std::vector<MetadataEntry> metadata;
    Payload payload;
};

struct NrrdAxis {
    std::string kind;
    /// Set by "space directions".
    std::optional<Real3> step;
    double spacing = std::nan("");
    double start = std::nan("");
    std::string unit;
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

NrrdHeader readNrrdHeader(const SharedFile& file) {
    NrrdHeader header{.payload = {.file = file}};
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
            header.metadata.push_back(
                {unescaped(trimmed(line->substr(0, pair))), unescaped(line->substr(pair + 2)), true});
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

/// Reads `none (1,0,0) (0, 1, 0)`.
std::vector<std::optional<Real3>> parseVectors(std::string_view text, std::string_view field) {
    std::vector<std::optional<Real3>> vectors;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
        if (lowercased(text.substr(0, 4)) == "none") {
            vectors.emplace_back();
            text.remove_prefix(4);
            continue;
        }
        const std::size_t close = text.find(')');
        if (!text.starts_with('(') || close == std::string_view::npos)
            throw BadData(fmt::format("\"{}\" should list vectors such as (1,0,0).", field));
        const auto components = splitAt(text.substr(1, close - 1), ",");
        Real3 vector;
        for (int axis = 0; axis < std::min<int>(3, static_cast<int>(components.size())); ++axis)
            vector[axis] = parseReal(components[axis], fmt::format("each part of \"{}\"", field));
        vectors.push_back(std::isnan(vector.x) ? std::nullopt : std::optional(vector));
        text.remove_prefix(close + 1);
    }
    return vectors;
}

/// Reads `"mm" "" "mm"`.
std::vector<std::string> quotedWords(const std::string& text) {
    const bool quoted = text.find('"') != std::string::npos;
    const auto pieces = quoted ? splitAt(text, "\"") : splitWords(text);
    std::vector<std::string> words;
    for (std::size_t index = quoted ? 1 : 0; index < pieces.size(); index += quoted ? 2 : 1)
        words.emplace_back(pieces[index]);
    return words;
}

/// A vector with more parts than space has dimensions was written with decimal commas.
void requireDecimalPoints(const HeaderFields& fields) {
    const auto space = fields.find({"space"});
    const bool hasTime = space && lowercased(*space).find("time") != std::string::npos;
    const std::int64_t dimensions =
        fields.integer("space dimension", hasTime || (space && space->size() == 4) ? 4 : 3);
    for (const std::string_view key : {"space directions", "space origin"}) {
        const std::string text = fields.find({key}).value_or("");
        for (const std::string_view vector : splitAt(text, ")"))
            if (std::ranges::count(vector, ',') >= dimensions)
                throw BadData(fmt::format(
                    "\"{}\" has more than {} numbers in a vector. Write decimal points, not decimal commas.",
                    key, dimensions));
    }
}

std::vector<NrrdAxis> describeAxes(const HeaderFields& fields, std::size_t count) {
    requireDecimalPoints(fields);
    const std::string kindsText = lowercased(fields.find({"kinds"}).value_or(""));
    const auto kinds = splitWords(kindsText);
    const auto steps = parseVectors(fields.find({"space directions"}).value_or(""), "space directions");
    const auto spacings = fields.reals({"spacings"}, count);
    const auto starts = fields.reals({"axis mins"}, count);
    const auto units = quotedWords(fields.find({"units"}).value_or(""));
    if (!steps.empty() && steps.size() != count)
        throw BadData(
            fmt::format("\"space directions\" has {} entries for {} dimensions.", steps.size(), count));

    std::vector<NrrdAxis> axes(count);
    for (std::size_t index = 0; index < count; ++index) {
        NrrdAxis& axis = axes[index];
        if (index < kinds.size() && kinds[index] != "???" && kinds[index] != "none") axis.kind = kinds[index];
        if (index < units.size()) axis.unit = units[index];
        if (!steps.empty()) axis.step = steps[index];
        if (!spacings.empty()) axis.spacing = spacings[index];
        if (!starts.empty()) axis.start = starts[index];
    }
    return axes;
}

/// The letter for each axis, slowest first. Empty if the header says nothing about any axis.
std::string statedAxes(const std::vector<NrrdAxis>& axes) {
    const auto measured = [](const NrrdAxis& axis) { return axis.step || !std::isnan(axis.spacing); };
    const bool anyMeasured = std::ranges::any_of(axes, measured);
    if (!anyMeasured && std::ranges::all_of(axes, &std::string::empty, &NrrdAxis::kind)) return {};

    const bool anyStep =
        std::ranges::any_of(axes, [](const NrrdAxis& axis) { return axis.step.has_value(); });
    const bool namesTime = std::ranges::count(axes, "time", &NrrdAxis::kind) > 0;
    std::string letters;
    for (const NrrdAxis& axis : axes) {
        const bool domain = axis.kind == "domain" || axis.kind == "space";
        const bool spatial = anyStep ? axis.step.has_value()
                                     : domain || (axis.kind.empty() && (measured(axis) || !anyMeasured));
        std::string_view choices = namesTime ? "cb" : "ctb";
        if (axis.kind == "time")
            choices = "tb";
        else if (spatial)
            choices = namesTime ? "xyzbc" : "xyztbc";
        else if (domain)
            choices = namesTime ? "bc" : "tbc";
        const std::size_t free = choices.find_first_not_of(letters);
        if (free == std::string_view::npos)
            throw BadData("it has more axes of one kind than can be shown. Name them with --axes.");
        letters.insert(letters.begin(), choices[free]);
    }
    return letters;
}

void applySpace(Dataset& dataset, const HeaderFields& fields) {
    Geometry& geometry = dataset.geometry;
    const auto origin = parseVectors(fields.find({"space origin"}).value_or(""), "space origin");
    if (!origin.empty()) geometry.origin = origin.front().value_or(Real3());

    const std::string space = lowercased(fields.find({"space"}).value_or(""));
    const auto is = [&](std::string_view word, std::string_view letters) {
        return space.starts_with(word) || space.starts_with(letters);
    };
    const bool ras = is("right-anterior-superior", "ras");
    const bool las = is("left-anterior-superior", "las");
    geometry.oriented = ras || las || is("left-posterior-superior", "lps");
    const Real3 signs{ras ? -1.0 : 1.0, ras || las ? -1.0 : 1.0, 1};
    geometry.flipWorld(signs);
    const auto frame = parseVectors(fields.find({"measurement frame"}).value_or(""), "measurement frame");
    for (int axis = 0; axis < 3 && canBeField(dataset) && !dataset.isColour; ++axis) {
        Real3& component = dataset.componentAxes[axis];
        component =
            (axis < std::ssize(frame) ? frame[axis].value_or(component) : component) * signs + Real3();
    }

    const auto units = quotedWords(fields.find({"space units"}).value_or(""));
    if (!units.empty())
        geometry.unit = units.front();
    else if (geometry.oriented)
        geometry.unit = "mm";
}

void applyAxis(Dataset& dataset, const StoredAxis& stored, const NrrdAxis& axis) {
    const double start = std::isfinite(axis.start) ? axis.start : 0;
    if (const std::size_t found = std::string_view("xyz").find(static_cast<char>(stored.role));
        found != std::string_view::npos) {
        const int spatial = static_cast<int>(found);
        if (axis.step)
            dataset.geometry.setStep(spatial, *axis.step);
        else
            dataset.geometry.setSpacing(spatial, axis.spacing);
        dataset.geometry.origin[spatial] = start;
        if (!axis.unit.empty()) dataset.geometry.unit = axis.unit;
    } else if (stored.role == AxisRole::Frame && std::isfinite(axis.spacing)) {
        for (std::int64_t frame = 0; frame < stored.length; ++frame)
            dataset.frameTimes.push_back(start + (static_cast<double>(frame) * axis.spacing));
        dataset.timeUnit = axis.unit;
    } else if (stored.role == AxisRole::Channel) {
        dataset.isColour = axis.kind.starts_with("rgb") || axis.kind == "3-color" || axis.kind == "4-color" ||
                           (stored.length >= 3 && dataset.layout.image.type == ScalarType::UInt8 &&
                            (axis.kind.empty() || axis.kind == "vector"));
    }
}

std::vector<Dataset> openNrrd(const SharedFile& file, const OpenOptions& options) {
    const NrrdHeader header = readNrrdHeader(file);
    const HeaderFields& fields = header.fields;
    const auto sizes = fields.integers("sizes", parseInteger(fields.require("dimension"), "\"dimension\""));
    const std::vector<std::int64_t> shape(sizes.rbegin(), sizes.rend());
    const std::vector<NrrdAxis> axes = describeAxes(fields, sizes.size());

    Dataset dataset{.axes = options.axes, .metadata = header.metadata};
    std::string letters = options.axes.empty() ? statedAxes(axes) : options.axes;
    if (letters.empty()) letters = dataset.axes = guessAxes(shape);

    const auto endian = fields.find({"endian"});
    const bool hasByteOrder = header.payload.spelling != Spelling::Decimal;
    const StoredArray array{namedAxes(letters, shape), nrrdType(fields.require("type")),
                            hasByteOrder && lowercased(endian.value_or("")) == "big"};
    if (!endian && hasByteOrder && bytesOf(array.type) > 1)
        dataset.warnings.emplace_back("The header gives no byte order, so little-endian was assumed.");

    dataset.layout = array.layout();
    dataset.source = array.source(header.payload);
    for (std::size_t index = 0; index < axes.size(); ++index)
        applyAxis(dataset, array.axes[index], axes[index]);
    applySpace(dataset, fields);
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
