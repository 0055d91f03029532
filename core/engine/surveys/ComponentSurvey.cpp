#include "core/engine/surveys/ComponentSurvey.h"
#include "core/backend/objects/Forest.h"
#include "core/base/Timeline.h"
#include "core/data/VisitScalar.h"
#include "core/engine/streaming/Streamer.h"
#include <numeric>
#include <tbb/parallel_sort.h>

namespace texelscope {
namespace {

// Each cell is labelled together with one more texel before it along each axis. Any two neighbours then lie
// in one cell, and two cells share a face on which their labels can be paired.

Region withOverlap(Region cell) {
    for (int axis = 0; axis < 3; ++axis) cell.begin[axis] = std::max<std::int64_t>(cell.begin[axis] - 1, 0);
    return cell;
}

/// The labels that a cell has by itself.
struct LocalLabels {
    std::uint32_t at(const Index3& texel, std::int64_t channel) const {
        return loadScalar<std::uint32_t>(texels.data(), (box.offsetOf(texel) * channels) + channel);
    }

    Region box;
    std::int64_t channels;
    HostBuffer texels;
};

template <class Visitor>
void forEachRowOf(const Region& box, const Visitor& visit) {
    for (std::int64_t z = box.begin.z; z < box.end.z; ++z)
        for (std::int64_t y = box.begin.y; y < box.end.y; ++y) visit(y, z);
}

class ComponentSurvey final : public NodeSurvey {
public:
    ComponentSurvey(ImageRequest input, const Components& components)
        : m_input(std::move(input)), m_shape(m_input.shape()), m_components(components) {}

    std::vector<Region> cellsOf(const Index3& size) const override {
        return splitIntoTiles(m_shape.region(), size);
    }

    /// Each channel has two lists: the first texel of each label, and pairs of a texel on a face and its
    /// label.
    Findings inspect(DeviceContext& context, const Region& cell, const Task& task) const override {
        const LocalLabels labels = labelled(context, cell, task);
        Findings findings;
        for (std::int64_t channel = 0; channel < m_shape.channels; ++channel) {
            findings.push_back(firstTexelsOf(labels, channel));
            findings.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                if (cell.begin[axis] > 0)
                    addContacts(labels, channel, axis, labels.box.begin[axis], findings.back());
                if (cell.end[axis] < m_shape.size[axis])
                    addContacts(labels, channel, axis, cell.end[axis] - 1, findings.back());
            }
        }
        return findings;
    }

    /// Gives the final number of each local label, for one channel of one cell after another.
    Findings join(std::vector<Findings> ofCells) const override {
        const auto channels = static_cast<std::size_t>(m_shape.channels);
        Findings numbers(ofCells.size() * channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            std::vector<std::uint64_t> firsts;
            std::vector<std::pair<std::uint64_t, std::uint32_t>> contacts;
            for (std::size_t cell = 0; cell < ofCells.size(); ++cell) {
                const std::vector<std::uint64_t> own = std::move(ofCells[cell].at(2 * channel));
                const std::vector<std::uint64_t> pairs = std::move(ofCells[cell].at((2 * channel) + 1));
                for (std::size_t index = 0; index + 1 < pairs.size(); index += 2)
                    contacts.emplace_back(pairs[index], firsts.size() + pairs[index + 1] - 1);
                firsts.insert(firsts.end(), own.begin(), own.end());
                numbers[(cell * channels) + channel].resize(own.size());
            }
            if (firsts.size() >= UINT32_MAX) throw Error("label finds more objects than uint32 can number.");
            const std::vector<std::uint32_t> found = numbersOf(std::move(firsts), std::move(contacts));
            for (std::size_t cell = 0, next = 0; cell < ofCells.size(); ++cell)
                for (std::uint64_t& number : numbers[(cell * channels) + channel]) number = found[next++];
        }
        return numbers;
    }

    void read(DeviceContext& context, const Surveyed& surveyed, const Region& region, WritableBytes out,
              const Task& task) const override {
        std::ranges::fill(out, std::byte());
        for (std::size_t index = 0; index < surveyed.cells.size(); ++index) {
            const Region& cell = surveyed.cells[index];
            const Region part = cell.intersected(region);
            if (part.empty()) continue;
            const ReadCache::Cell kept = runsOf(context, surveyed, index, task);
            const auto* const runs = reinterpret_cast<const std::uint32_t*>(kept.get());
            forEachRowOf(part, [&](std::int64_t y, std::int64_t z) {
                const std::int64_t row = cell.offsetOf({cell.begin.x, y, z}) / cell.size().x;
                for (const std::uint32_t* run = runs + runs[row]; run < runs + runs[row + 1]; run += 4)
                    for (std::int64_t x = std::max<std::int64_t>(run[0], part.begin.x);
                         x < std::min<std::int64_t>(run[1], part.end.x); ++x)
                        storeScalar(out.data(), (region.offsetOf({x, y, z}) * m_shape.channels) + run[2],
                                    run[3]);
            });
        }
    }

private:
    LocalLabels labelled(DeviceContext& context, const Region& cell, const Task& task) const {
        const Region box = withOverlap(cell);
        const ImageShape shape{box.size(), m_shape.channels, ScalarType::UInt32};
        const Resident input =
            brickOf(context, m_input, box.size(), Streamer(context, task).read(m_input, box));
        Image result(context.backend(), context.ledger(), shape, input.image->owner());
        const TimelineSubject subject(result.owner());
        const HostBuffer texels(shape.bytes());
        context.residency().withEviction([&] {
            context.backend().objects().apply({m_components},
                                              {{input.operand()}, shape.region(), &result.onDevice(), task});
            context.backend().memory().download(result.onDevice(), shape.region(), texels.bytes());
        });
        return {box, shape.channels, texels};
    }

    std::vector<std::uint64_t> firstTexelsOf(const LocalLabels& labels, std::int64_t channel) const {
        std::vector<std::uint64_t> firsts;
        forEachRowOf(labels.box, [&](std::int64_t y, std::int64_t z) {
            for (std::int64_t x = labels.box.begin.x; x < labels.box.end.x; ++x)
                if (labels.at({x, y, z}, channel) > firsts.size())
                    firsts.push_back(m_shape.region().offsetOf({x, y, z}));
        });
        return firsts;
    }

    /// Notes the texels of a face that have no neighbour before them in it. Each piece of the face has one.
    void addContacts(const LocalLabels& labels, std::int64_t channel, int normal, std::int64_t place,
                     std::vector<std::uint64_t>& contacts) const {
        Region face = labels.box;
        std::tie(face.begin[normal], face.end[normal]) = std::pair(place, place + 1);
        const auto follows = [&](Index3 texel, int axis) {
            return texel[axis]-- > face.begin[axis] && labels.at(texel, channel) != 0;
        };
        forEachRowOf(face, [&](std::int64_t y, std::int64_t z) {
            for (Index3 texel{face.begin.x, y, z}; texel.x < face.end.x; ++texel.x)
                if (const std::uint32_t label = labels.at(texel, channel);
                    label != 0 && !follows(texel, 0) && !follows(texel, 1) && !follows(texel, 2))
                    contacts.insert(contacts.end(),
                                    {static_cast<std::uint64_t>(m_shape.region().offsetOf(texel)), label});
        });
    }

    /// Joins the local labels that share a texel, and numbers their sets in the order of their first texels.
    static std::vector<std::uint32_t>
    numbersOf(std::vector<std::uint64_t> firsts,
              std::vector<std::pair<std::uint64_t, std::uint32_t>> contacts) {
        std::vector<std::uint32_t> parents(firsts.size());
        std::iota(parents.begin(), parents.end(), 0);
        const Forest forest{parents.data()};
        tbb::parallel_sort(contacts);
        for (std::size_t index = 1; index < contacts.size(); ++index)
            if (contacts[index].first == contacts[index - 1].first)
                forest.unite(contacts[index].second, contacts[index - 1].second);
        std::vector<std::uint32_t> roots;
        for (std::uint32_t label = 0; label < firsts.size(); ++label) {
            const std::uint32_t root = parents[label] = forest.rootOf(label);
            firsts[root] = std::min(firsts[root], firsts[label]);
            if (root == label) roots.push_back(root);
        }
        tbb::parallel_sort(
            roots, [&](std::uint32_t one, std::uint32_t other) { return firsts[one] < firsts[other]; });
        std::vector<std::uint32_t> numbers(firsts.size());
        for (std::uint32_t number = 0; const std::uint32_t root : roots) numbers[root] = ++number;
        for (std::uint32_t label = 0; label < firsts.size(); ++label)
            numbers[label] = numbers[parents[label]];
        return numbers;
    }

    /// A cell's labels as runs, which are small enough for whole layers of cells to stay in the cache. The
    /// words say where each row's runs start. Each run then has its first x, its end, its channel and its
    /// label.
    ReadCache::Cell runsOf(DeviceContext& context, const Surveyed& surveyed, std::size_t index,
                           const Task& task) const {
        const ReadCache::Key key{static_cast<std::int64_t>(index)};
        if (ReadCache::Cell kept = surveyed.cache.find(key)) return kept;
        const Region& cell = surveyed.cells[index];
        const LocalLabels labels = labelled(context, cell, task);
        const std::int64_t rows = cell.texels() / cell.size().x;
        std::vector<std::uint32_t> words(rows + 1, rows + 1);
        std::size_t row = 0;
        forEachRowOf(cell, [&](std::int64_t y, std::int64_t z) {
            for (std::uint32_t channel = 0; channel < m_shape.channels; ++channel) {
                const std::vector<std::uint64_t>& numbers =
                    surveyed.findings.at((index * m_shape.channels) + channel);
                for (auto x = static_cast<std::uint32_t>(cell.begin.x); x < cell.end.x;) {
                    const std::uint32_t begin = x++;
                    const std::uint32_t label = labels.at({begin, y, z}, channel);
                    if (label == 0) continue;
                    while (x < cell.end.x && labels.at({x, y, z}, channel) != 0) ++x;
                    words.insert(words.end(),
                                 {begin, x, channel, static_cast<std::uint32_t>(numbers.at(label - 1))});
                }
            }
            words[++row] = words.size();
        });
        const Bytes bytes = std::as_bytes(std::span(words));
        const ReadCache::Cell made = ReadCache::makeCell(std::ssize(bytes));
        std::ranges::copy(bytes, made.get());
        surveyed.cache.keep(key, made, std::ssize(bytes));
        return made;
    }

    ImageRequest m_input;
    ImageShape m_shape;
    Components m_components;
};

}  // namespace

std::unique_ptr<NodeSurvey> surveyOfComponents(const ImageRequest& input, const Components& components) {
    return std::make_unique<ComponentSurvey>(input, components);
}

}  // namespace texelscope
