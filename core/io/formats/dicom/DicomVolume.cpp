#include "core/io/formats/dicom/DicomVolume.h"

#include <fmt/ranges.h>
#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <ranges>

#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"
#include "core/io/arrays/ChunkedArray.h"
#include "core/io/formats/dicom/DicomFile.h"

namespace texelscope {
namespace {

bool isBinarySegment(const DicomSlice& slice) {
    return slice.segment && slice.segment->type == DicomSegment::Type::Binary;
}

/// Reads the places of a volume. Each thread keeps the file, and the mosaic, that it read last.
class PlaceReader {
public:
    PlaceReader(std::map<DicomVolume::Place, DicomStack> places, ScalarType type, bool rescales)
        : m_places(std::move(places)), m_type(type), m_rescales(rescales),
          m_isOneFile(std::ranges::all_of(m_places, [&](const auto& place) {
              return place.second.front().path == m_places.begin()->second.front().path;
          })) {}

    void read(const Shape& place, WritableBytes out) const {
        const auto found = m_places.find({place[0], place[1], place[2], place[3]});
        if (found == m_places.end() || isBinarySegment(found->second.front()))
            std::ranges::fill(out, std::byte{});
        if (found == m_places.end()) return;
        for (const DicomSlice& slice : found->second) {
            try {
                readSlice(slice, out);
            } catch (const BadData& error) {
                if (m_isOneFile) throw;
                throw FileError(slice.path.string(), error.what());
            }
        }
    }

private:
    struct LastRead {
        std::unique_ptr<DicomFile> file;
        std::vector<std::byte> mosaic;
    };

    void readSlice(const DicomSlice& slice, WritableBytes out) const {
        const ScalarType type = slice.pixels.shape.type;
        if (type == m_type && !m_rescales && !isBinarySegment(slice)) {
            readStored(slice, out);
            return;
        }
        const std::int64_t count = std::ssize(out) / bytesOf(m_type);
        std::vector<std::byte> stored(count * bytesOf(type));
        readStored(slice, stored);
        if (isBinarySegment(slice)) {
            mark(stored, slice.segment->number, out);
            return;
        }
        ChunkedArray own{{count}, {count}, type};
        own.open = [&] {
            return [&](const Shape&, WritableBytes texels) { std::ranges::copy(stored, texels.begin()); };
        };
        Dataset row = own.dataset("x");
        if (m_rescales) row.rescale = slice.rescale;
        converted(row, m_type).source->read({}, row.layout.image.region(), out);
    }

    void mark(Bytes isSet, int number, WritableBytes labels) const {
        const auto markAs = [&]<class Label>(Label label) {
            for (std::int64_t texel = 0; texel < std::ssize(isSet); ++texel) {
                if (isSet[texel] == std::byte{}) continue;
                if (const Label before = loadScalar<Label>(labels.data(), texel);
                    before != 0 && before != label)
                    throw BadData(fmt::format("its segments {} and {} overlap, though it says that none do.",
                                              before, label));
                storeScalar(labels.data(), texel, label);
            }
        };
        if (m_type == ScalarType::UInt8)
            markAs(static_cast<std::uint8_t>(number));
        else
            markAs(static_cast<std::uint16_t>(number));
    }

    void readStored(const DicomSlice& slice, WritableBytes out) const {
        slice.stamp.requireOf(slice.path);
        LastRead& last = m_last.local();
        if (!last.file || last.file->path() != slice.path) last = {std::make_unique<DicomFile>(slice.path)};
        const ImageShape& frame = slice.pixels.shape;
        if (slice.tile || slice.size == frame.size) {
            last.file->readFrame(slice.frame, slice.pixels, out);
            return;
        }
        if (last.mosaic.empty()) {
            std::vector<std::byte> whole(frame.bytes());
            last.file->readFrame(slice.frame, slice.pixels, whole);
            last.mosaic = std::move(whole);
        }
        copyRegion(frame, last.mosaic, {slice.corner, slice.corner + slice.size}, out);
    }

    std::map<DicomVolume::Place, DicomStack> m_places;
    ScalarType m_type;
    bool m_rescales;
    bool m_isOneFile;
    mutable tbb::enumerable_thread_specific<LastRead> m_last;
};

/// The narrowest type that holds the numbers of both types.
ScalarType typeForBoth(ScalarType one, ScalarType other) {
    if (one == other) return one;
    if (isFloat(one) || isFloat(other)) return ScalarType::Float64;
    if (traitsOf(one).kind == traitsOf(other).kind) return bytesOf(one) > bytesOf(other) ? one : other;
    const auto signedBytes = [](ScalarType type) {
        return bytesOf(type) * (traitsOf(type).kind == ScalarKind::Signed ? 1 : 2);
    };
    return scalarTypeOf(ScalarKind::Signed, std::max(signedBytes(one), signedBytes(other))).value();
}

/// Makes a dataset with the volume's layout, source and rescale.
Dataset texelsOfVolume(DicomVolume& volume, const DicomSlice& first) {
    ScalarType type = first.pixels.shape.type;
    bool rescales = false;
    for (const DicomSlice& slice : volume.places | std::views::values | std::views::join) {
        const bool hasWideLabel = isBinarySegment(slice) && slice.segment->number > UINT8_MAX;
        type = typeForBoth(type, hasWideLabel ? ScalarType::UInt16 : slice.pixels.shape.type);
        rescales = rescales || slice.rescale != first.rescale;
    }
    if (rescales) type = bytesOf(type) <= 2 ? ScalarType::Float32 : ScalarType::Float64;
    const Index3& chunk = first.tile ? first.pixels.shape.size : first.size;
    const std::int64_t channels = first.pixels.shape.channels;
    ChunkedArray array{{volume.frames, std::ssize(volume.planes), first.size.y, first.size.x, channels},
                       {1, 1, chunk.y, chunk.x, channels},
                       type};
    array.open = [reader = std::make_shared<const PlaceReader>(std::move(volume.places), type, rescales)] {
        return std::bind_front(&PlaceReader::read, reader);
    };
    Dataset dataset = array.dataset("tzyxc");
    if (!rescales) dataset.rescale = first.rescale;
    return dataset;
}

/// How far a step may deviate and still count as even. Positions are often written with two decimals.
double evennessTolerance(double step) {
    return std::max(0.02 * step, std::min(0.011, 0.2 * step));
}

std::string unevennessWarning(const std::vector<double>& steps, double usual) {
    const auto [least, greatest] = std::ranges::minmax(steps);
    const double notable = std::min(evennessTolerance(usual), std::max(greatest - usual, usual - least) / 2);
    std::vector<std::string> gaps;
    for (std::size_t index = 0; index < steps.size(); ++index)
        if (std::abs(steps[index] - usual) > notable)
            gaps.push_back(fmt::format("{:.4g} mm between slices {} and {}", steps[index], index, index + 1));
    constexpr std::size_t most = 3;
    return fmt::format(
        "Slices are missing or unevenly spaced: the usual step is {:.4g} mm, but there is a gap of {}{}. "
        "They keep their true positions, and the step resample:spacing= evens them out.",
        usual, fmt::join(std::span(gaps).first(std::min(gaps.size(), most)), ", "),
        gaps.size() > most ? fmt::format(", and {} more", gaps.size() - most) : "");
}

void placePlanes(Dataset& dataset, const DicomStack& planes) {
    const DicomSlice& first = planes.front();
    Geometry& geometry = dataset.geometry;
    geometry.oriented = first.directions.has_value();
    geometry.origin = first.position.value_or(Real3{});
    const Real3 stated{first.spacing.x, first.spacing.y,
                       first.spacing.z > 0 ? first.spacing.z : first.thickness};
    for (int axis = 0; axis < 3; ++axis) {
        if (first.directions) geometry.setStep(axis, axis < 2 ? first.directions->at(axis) : first.normal());
        geometry.spacing[axis] = axis == 1 ? first.aspect : 1;
        geometry.setSpacing(axis, stated[axis]);
    }
    geometry.spacingAssumed = first.spacing.x == 0;
    if (!geometry.spacingAssumed) geometry.unit = "mm";
    geometry.sliceStepAssumed = !geometry.spacingAssumed && stated.z == 0 && planes.size() > 1;
    if (!first.position || planes.size() < 2) return;

    std::vector<double> depths;
    std::vector<double> steps;
    for (const DicomSlice& plane : planes) {
        if (!depths.empty()) steps.push_back(plane.depthFrom(first) - depths.back());
        depths.push_back(plane.depthFrom(first));
    }
    auto count = static_cast<double>(steps.size());
    if (!areEvenlySpaced(depths)) {
        std::vector<double> sorted = steps;
        std::ranges::sort(sorted);
        const double usual = sorted[(sorted.size() - 1) / 2];
        count = (depths.back() - depths.front()) / usual;
        dataset.warnings.push_back({WarningKind::Irregular, unevennessWarning(steps, usual)});
        dataset.coordinates[2] =
            std::make_shared<AxisCoordinates>(AxisCoordinates{"slice position", "mm", depths});
    }
    // With a tilted gantry, the line through the slices' corners is not their normal.
    geometry.setStep(2, (*planes.back().position - *first.position) * (1 / count));
    geometry.spacingAssumed = first.spacing.x == 0;
}

/// The frames' times in seconds: their delays if each is later than the last, or else their times of
/// acquisition. Returns none if those do not advance either.
std::vector<double> frameTimesOf(const DicomVolume& volume) {
    std::vector<double> delays;
    std::vector<double> acquired;
    const DicomOrder& start = volume.places.begin()->second.front().order;
    for (std::int64_t frame = 0; frame < volume.frames && volume.frames > 1; ++frame) {
        const DicomOrder& order = volume.places.lower_bound({frame})->second.front().order;
        delays.push_back(order.delay.value_or(0) - start.delay.value_or(0));
        acquired.push_back(order.acquired && start.acquired
                               ? std::chrono::duration<double>(*order.acquired - *start.acquired).count()
                               : 0);
    }
    if (std::ranges::adjacent_find(delays, std::greater_equal()) == delays.end()) return delays;
    return std::ranges::is_sorted(acquired) && acquired.back() > 0 ? acquired : std::vector<double>();
}

ValueKind kindOfSlice(const DicomSlice& slice) {
    if (slice.segment)
        return slice.segment->type == DicomSegment::Type::Fractional ? ValueKind::Quantity
                                                                     : ValueKind::Labels;
    return slice.pixels.isOneBit ? ValueKind::Mask : ValueKind::Quantity;
}

}  // namespace

void DicomVolume::add(std::int64_t frame, std::int64_t plane, const DicomSlice& slice) {
    const DicomTile tile = slice.tile.value_or(DicomTile());
    places[{frame, plane, tile.row, tile.column}].push_back(slice);
    frames = std::max(frames, frame + 1);
}

bool areEvenlySpaced(const std::vector<double>& depths) {
    if (depths.size() < 3) return true;
    const double step = (depths.back() - depths.front()) / static_cast<double>(depths.size() - 1);
    for (double index = 0; const double depth : depths)
        if (std::abs(depth - depths.front() - (index++ * step)) > evennessTolerance(step)) return false;
    return true;
}

Dataset datasetOfVolume(DicomVolume volume) {
    const DicomSlice first = volume.places.begin()->second.front();
    const std::vector<double> times = frameTimesOf(volume);
    Dataset dataset = texelsOfVolume(volume, first);
    dataset.name = first.seriesName;
    dataset.kind = kindOfSlice(first);
    dataset.isAuxiliary = first.segment.has_value();
    dataset.isColour = first.pixels.shape.channels == 3;
    dataset.invertedGrey = first.pixels.isInverted;
    if (!dataset.isColour) {
        dataset.window = volume.planes[volume.planes.size() / 2].window;
        dataset.valueUnit = first.valueUnit;
    }
    dataset.frameTimes = times;
    if (!times.empty()) dataset.timeUnit = std::string("s");
    if (first.warning) dataset.warnings.push_back(*first.warning);
    placePlanes(dataset, volume.planes);
    return dataset;
}

}  // namespace texelscope
