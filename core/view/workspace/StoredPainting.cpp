#include "core/view/workspace/StoredPainting.h"
#include "core/view/workspace/StoredView.h"
#include <QCborStreamReader>
#include <QCborStreamWriter>
#include <QtEndian>

namespace texelscope {
namespace {

constexpr std::uint32_t mostUnpackedBytes = 1 << 30;

/// Each row is its distance from the last, the number of its runs, and for each run its distance from the
/// last, its length and its label. These integers are written in CBOR, compressed by zlib, and spelled in
/// base64.
std::string textOfRuns(const Painting& painting) {
    QByteArray numbers;
    QCborStreamWriter writer(&numbers);
    writer.startArray();
    std::int64_t lastRow = -1;
    painting.forEachRow(0, Painting::mostRows, [&](const RunRow& row) {
        writer.append(qint64{row.index - std::exchange(lastRow, row.index)});
        writer.append(qint64{std::ssize(row.runs)});
        for (std::int32_t lastEnd = 0; const auto& [begin, end, label] : row.runs)
            for (const qint64 number :
                 {qint64{begin - std::exchange(lastEnd, end)}, qint64{end - begin}, qint64{label}})
                writer.append(number);
    });
    writer.endArray();
    if (numbers.size() > mostUnpackedBytes)
        throw BadData("its painted labels are more than a workspace can hold. Export them instead.");
    return qCompress(numbers).toBase64().toStdString();
}

RunRows runsOfText(const JsonArchive& place, const std::string& text, const Index3& size) {
    constexpr std::string_view expected = "painted runs within the size, as Texelscope writes them";
    const QByteArray packed = QByteArray::fromBase64(QByteArray::fromStdString(text));
    if (packed.size() <= 4 || qFromBigEndian<std::uint32_t>(packed.data()) > mostUnpackedBytes)
        place.refuse(expected);
    QCborStreamReader reader(qUncompress(packed));
    if (!reader.isArray() || !reader.enterContainer()) place.refuse(expected);
    const auto take = [&](std::int64_t low, std::int64_t high) {
        if (!reader.isInteger() || reader.toInteger() < low || reader.toInteger() > high)
            place.refuse(expected);
        const std::int64_t number = reader.toInteger();
        reader.next();
        return number;
    };
    RunRows rows;
    for (std::int64_t index = -1; reader.hasNext();) {
        index += take(1, Painting::mostRows - 1 - index);
        RunRow& row = rows.emplace_back(RunRow{index});
        for (std::int64_t count = take(1, size.x), end = 0; count > 0; --count) {
            const std::int64_t begin = end + take(0, size.x - end);
            end = begin + take(1, size.x - begin);
            row.runs.push_back(
                {static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end),
                 take(std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max())});
        }
    }
    return rows;
}

void describeNumbers(const JsonArchive& place, std::vector<double>& numbers) {
    place.list(numbers, [](const JsonArchive& entry, double& number) {
        entry.number(number, -largestNumber, largestNumber);
    });
}

void describeGeometry(const JsonArchive& place, Geometry& geometry) {
    describeVector(place["spacing"], geometry.spacing, 1e-100, 1e100);
    describeVector(place["origin"], geometry.origin, -1e100, 1e100);
    const Vector3<Real3>& axes = geometry.direction;
    place["direction"].each(3, [&](const JsonArchive& entry, int axis) {
        describeVector(entry, geometry.direction[axis], -1, 1);
    });
    if (!std::isnormal(axes.x.dot(axes.y.cross(axes.z)))) place["direction"].refuse("independent");
    place["unit"].text(geometry.unit);
    place["oriented"].flag(geometry.oriented);
    place["spacing_assumed"].flag(geometry.spacingAssumed);
    place["slice_step_assumed"].flag(geometry.sliceStepAssumed);
    place["origin_assumed"].flag(geometry.originAssumed);
    place["y_up"].flag(geometry.yUp);
    place["z_up"].flag(geometry.zUp);
    place["stands_on_y"].flag(geometry.standsOnY);
}

}  // namespace

void describePainting(const JsonArchive& place, Painting& painting) {
    if (place.isMissing()) return;
    Index3 size = painting.size();
    describeVector(place["size"], size, 1, maxAxisLength);
    std::string text = place.reads() ? "" : textOfRuns(painting);
    place["runs"].text(text);
    if (place.reads()) painting = Painting(size).with(runsOfText(place["runs"], text, size));
}

void describeGrid(const JsonArchive& place, Dataset& grid) {
    Layout& layout = grid.layout;

    describeVector(place["size"], layout.image.size, 1, maxAxisLength);
    place["frames"].number(layout.frames, 1, maxSubresources);
    layout.checkedBytes();
    describeGeometry(place, grid.geometry);
    place["coordinates"].each(3, [&](const JsonArchive& entry, int axis) {
        SharedCoordinates& shared = grid.coordinates.at(axis);
        std::optional<AxisCoordinates> listed = shared ? std::optional(*shared) : std::nullopt;
        entry.optional(listed, [&](const JsonArchive& along, AxisCoordinates& coordinates) {
            along["name"].text(coordinates.name);
            along["unit"].text(coordinates.unit);
            describeNumbers(along["values"], coordinates.values);
            if (std::ssize(coordinates.values) != layout.image.size[axis])
                along["values"].refuse("one number for each texel");
        });
        if (listed) shared = std::make_shared<const AxisCoordinates>(std::move(*listed));
    });
    describeNumbers(place["times"], grid.frameTimes);
    if (std::ssize(grid.frameTimes) != layout.frames) grid.frameTimes.clear();
    place["time_unit"].text(grid.timeUnit);
    place["calendar"].text(grid.calendar);
}

}  // namespace texelscope
