#include "core/io/formats/tiff/Dialects.h"

namespace texelscope {
namespace {

/// The tag that holds pairs of an id and a value, or the value's offset.
constexpr int uic1Tag = 33628;
/// The tag that holds, for each plane, its distance as a fraction, and the day and millisecond of its
/// creation and last change.
constexpr int uic2Tag = 33629;

double fractionAt(const RawDirectory& directory, std::int64_t offset) {
    const auto signedAt = [&](std::int64_t at) {
        return static_cast<double>(static_cast<std::int32_t>(directory.integerAt(at, 4)));
    };
    return signedAt(offset + 4) == 0 ? 0 : signedAt(offset) / signedAt(offset + 4);
}

void applyMetaMorphCalibration(Geometry& geometry, const RawDirectory& directory) {
    enum Id : std::uint8_t { IsCalibrated = 3, StepX, StepY, Unit };
    const std::optional<RawDirectory::Entry> entry = directory.find(uic1Tag);
    if (!entry || entry->type != TIFF_LONG) return;
    std::map<std::int64_t, std::int64_t> values;
    for (std::int64_t pair = 0; pair < std::min<std::int64_t>(entry->count, 1000); ++pair)
        values.emplace(directory.integerAt(entry->offset + (8 * pair), 4),
                       directory.integerAt(entry->offset + (8 * pair) + 4, 4));
    if (!values.contains(StepX) || !values.contains(StepY) ||
        (values.contains(IsCalibrated) && values[IsCalibrated] == 0))
        return;
    std::string unit;
    if (values.contains(Unit))
        unit = directory.file()->text(values[Unit] + 4,
                                      std::min<std::int64_t>(directory.integerAt(values[Unit], 4), 64));
    unit.resize(std::min(unit.find('\0'), unit.size()));
    if (unit.starts_with("pixel")) return;
    geometry.setSpacing(0, fractionAt(directory, values[StepX]));
    geometry.setSpacing(1, fractionAt(directory, values[StepY]));
    geometry.unit = unitSymbol(unit == "\xb5m" ? "µm" : unit);
}

}  // namespace

std::optional<Dataset> metaMorphStack(const RawDirectory& directory, std::vector<TiffPage> pages,
                                      const OpenOptions& options) {
    const std::optional<RawDirectory::Entry> planes = directory.find(uic2Tag);
    if (!planes || planes->count < 1 || pages.size() > 1) return std::nullopt;
    if (planes->count > 1 && pages.front().run == 0)
        throw BadData("it is a compressed MetaMorph stack, which is not supported. Save it uncompressed.");
    appendPlanesInPlace(pages, planes->count);

    std::vector<double> times;
    bool hasDistances = true;
    for (std::int64_t at = planes->offset; std::ssize(times) < planes->count; at += 24) {
        const auto since = [&](int field) {
            return directory.integerAt(at + field, 4) - directory.integerAt(planes->offset + field, 4);
        };
        hasDistances = hasDistances && fractionAt(directory, at) != 0;
        times.push_back(static_cast<double>((86'400'000 * since(8)) + since(12)) / 1000);
    }
    const bool isSeries =
        !hasDistances && std::ranges::adjacent_find(times, std::greater_equal()) == times.end();

    Dataset dataset = datasetOfStack({pages, {planes->count}, isSeries ? "t" : "z"}, hasDistances || isSeries,
                                     true, options);
    if (dataset.layout.frames > 1 && dataset.layout.frames == planes->count) {
        dataset.frameTimes = times;
        dataset.timeUnit = "s";
    }
    Geometry& geometry = dataset.geometry;
    applyMetaMorphCalibration(geometry, directory);
    // The distance is in the unit of the calibration. Without a calibration, it is still a length, but the
    // other steps are guesses.
    if (hasDistances)
        geometry.spacing.z = std::abs(fractionAt(directory, planes->offset));
    else
        markSliceStepAssumed(dataset);
    return dataset;
}

}  // namespace texelscope
