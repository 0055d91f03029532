#include "core/engine/surveys/ObjectSurvey.h"
#include "core/base/Timeline.h"
#include "core/data/VisitScalar.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/streaming/Streamer.h"

namespace texelscope {
namespace {

template <class To, class From>
std::vector<To> repacked(const std::vector<From>& items) {
    static_assert(std::is_trivially_copyable_v<To> && std::is_trivially_copyable_v<From>);
    std::vector<To> result(items.size() * sizeof(From) / sizeof(To));
    std::ranges::copy_n(std::as_bytes(std::span(items)).begin(), std::ssize(result) * sizeof(To),
                        std::as_writable_bytes(std::span(result)).begin());
    return result;
}

Findings findingsOf(const ObjectSums& sums) {
    return {repacked<std::uint64_t>(sums.shapes), repacked<std::uint64_t>(sums.values)};
}

class KeptObjectsSurvey final : public NodeSurvey {
public:
    KeptObjectsSurvey(ImageRequest labels, const KeepObjects& rule)
        : m_labels(std::move(labels)), m_rule(rule) {}

    std::vector<Region> cellsOf(const Index3& size) const override { return surveyOf(0).cellsOf(size); }

    /// Each channel has the list of its objects' shapes.
    Findings inspect(DeviceContext& context, const Region& cell, const Task& task) const override {
        Findings findings;
        for (int channel = 0; channel < m_labels.shape().channels; ++channel)
            findings.push_back(std::move(surveyOf(channel).inspect(context, cell, task).front()));
        return findings;
    }

    /// Gives the labels that are kept in each channel, in the order of their bits.
    Findings join(std::vector<Findings> ofCells) const override {
        Findings kept(m_labels.shape().channels);
        for (std::size_t channel = 0; channel < kept.size(); ++channel) {
            ObjectSums sums;
            for (Findings& own : ofCells)
                sums.append({.shapes = repacked<ShapeSums>(std::exchange(own.at(channel), {}))});
            sums.sort(false);
            for (const ShapeSums& shape : sums.shapes)
                if (shape.isKeptBy(m_rule, m_labels.shape().size)) kept[channel].push_back(shape.label);
        }
        return kept;
    }

    void read(DeviceContext& context, const Surveyed& surveyed, const Region& region, WritableBytes out,
              const Task& task) const override {
        Streamer(context, task).read(m_labels, region, out);
        const ImageShape shape = m_labels.shape();
        visitScalar(shape.type, [&]<class T>() {
            for (std::int64_t channel = 0; channel < shape.channels; ++channel)
                dropOthers<T>(surveyed.findings.at(channel), out, channel, shape.channels);
        });
    }

private:
    ObjectSurvey surveyOf(int channel) const { return {m_labels, std::nullopt, channel}; }

    template <class T>
    static void dropOthers(const std::vector<std::uint64_t>& kept, WritableBytes scalars, std::int64_t first,
                           std::int64_t stride) {
        Arithmetic<T> last = 0;
        bool keepsLast = false;
        for (std::int64_t index = first; index < static_cast<std::int64_t>(scalars.size() / sizeof(T));
             index += stride) {
            const Arithmetic<T> label = loadScalar<T>(scalars.data(), index);
            if (label != 0 && std::exchange(last, label) != label)
                keepsLast = !std::isnan(label) &&
                            std::ranges::binary_search(
                                kept, static_cast<std::uint64_t>(static_cast<std::int64_t>(label)));
            if (label == 0 || !keepsLast) storeScalar(scalars.data(), index, T(0));
        }
    }

    ImageRequest m_labels;
    KeepObjects m_rule;
};

}  // namespace

std::vector<Region> ObjectSurvey::cellsOf(const Index3& size) const {
    return splitIntoTiles(m_labels.shape().region(), size);
}

Findings ObjectSurvey::inspect(DeviceContext& context, const Region& cell, const Task& task) const {
    return findingsOf(sumsOfCell(context, cell, task));
}

Findings ObjectSurvey::join(std::vector<Findings> ofCells) const {
    ObjectSums all;
    for (Findings& own : ofCells) all.append(sumsIn(std::exchange(own, {})));
    return findingsOf(sorted(std::move(all)));
}

ObjectSums ObjectSurvey::sumsIn(const Findings& findings) const {
    return {static_cast<std::size_t>(m_values ? m_values->shape().channels : 0),
            repacked<ShapeSums>(findings.at(0)), repacked<ValueSums>(findings.at(1))};
}

ObjectSums ObjectSurvey::sums(DeviceContext& context, const Task& task) const {
    const ImageShape shape = m_labels.shape();
    const MemoryBudget& budget = context.budget();
    if (suitsAlgorithms(shape.size) &&
        (m_values ? budget.fitTogether(m_labels, *m_values) : budget.fits(m_labels))) {
        Residency& residency = context.residency();
        const Resident labels = residency.whole(m_labels, task);
        const Resident values = m_values ? residency.whole(*m_values, task) : Resident();
        const TimelineSubject subject(labels.image->owner());
        return sorted(residency.withEviction([&] {
            return context.backend().objects().measure(
                brickAt(shape.region(), labels.operand(),
                        m_values ? std::optional(values.operand()) : std::nullopt),
                task);
        }));
    }
    ObjectSums all;
    const std::int64_t texelBytes =
        std::max<std::int64_t>(shape.texelBytes(), 4) + (m_values ? m_values->shape().texelBytes() : 0);
    task.forEach(cellsOf(cellSizeFor(context, shape.size, texelBytes)),
                 [&](const Region& cell) { all.append(sumsOfCell(context, cell, task.quietly())); });
    return sorted(std::move(all));
}

ObjectSums ObjectSurvey::sumsOfCell(DeviceContext& context, const Region& cell, const Task& task) const {
    const auto brickOfImage = [&](const ImageRequest& image) {
        return brickOf(context, image, cell.size(), Streamer(context, task).read(image, cell));
    };
    try {
        const Resident labels = brickOfImage(m_labels);
        const Resident values = m_values ? brickOfImage(*m_values) : Resident();
        return context.residency().withEviction([&] {
            return context.backend().objects().measure(
                brickAt(cell, labels.operand(), m_values ? std::optional(values.operand()) : std::nullopt),
                task);
        });
    } catch (const OutOfMemory&) {
        // The sums of a cell with very many objects take far more memory than its texels.
        constexpr std::int64_t leastTexels = 64;
        if (cell.texels() <= leastTexels) throw;
    }
    const int axis = dominantAxis(cell.size().as<double>());
    ObjectSums both;
    for (const Region& half : splitAlong(cell, axis, divideRoundingUp<std::int64_t>(cell.size()[axis], 2)))
        both.append(sumsOfCell(context, half, task));
    return both;
}

MeasuredBrick ObjectSurvey::brickAt(const Region& box, const Operand& labels,
                                    const std::optional<Operand>& values) const {
    MeasuredBrick brick{{labels, m_channel}, values, box.begin};
    const UnevenGrid grid(m_labels.described());
    for (int axis = 0; axis < 3 && grid != UnevenGrid(); ++axis) {
        const auto edgeAt = [&](std::int64_t index) {
            Real3 stored;
            stored[axis] = static_cast<double>(index);
            return grid.even(stored, m_labels.shape().size)[axis];
        };
        for (std::int64_t index = box.begin[axis]; index < box.end[axis]; ++index)
            brick.widths.push_back(static_cast<float>(edgeAt(index + 1) - edgeAt(index)));
    }
    return brick;
}

ObjectSums ObjectSurvey::sorted(ObjectSums sums) const {
    sums.sort(m_labels.described().valueType() != ScalarType::UInt64);
    return sums;
}

std::unique_ptr<NodeSurvey> surveyOfKeptObjects(const ImageRequest& labels, const KeepObjects& rule) {
    return std::make_unique<KeptObjectsSurvey>(labels, rule);
}

}  // namespace texelscope
