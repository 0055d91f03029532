#include "core/io/FrameSeries.h"

#include "core/base/Text.h"
#include "core/data/sources/Conversion.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include "core/base/Pattern.h"
#include "core/io/sparse/GridDataset.h"
#include <deque>
#include <map>
#include <mutex>

namespace texelscope {
namespace {

class FrameSource final : public Source {
public:
    struct Series {
        std::vector<std::filesystem::path> files;
        /// The stamps of all the files that each file's header names, taken when the series was opened.
        std::vector<std::map<std::filesystem::path, FileStamp>> stamps;
        OpenOptions options;
        /// The dataset's index among those of each file, and for each file the frame after its last.
        std::size_t dataset = 0;
        std::vector<std::int64_t> ends;
        ImageShape shape;
        /// Whether the files differ in how they store their values.
        bool converts = false;
        Index3 chunkSize{1, 1, 1};
        /// For sparse grids, the box of each file's indices that the frames cover.
        std::vector<Region> boxes;
    };

    explicit FrameSource(Series series) : m_series(std::move(series)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        const auto [source, own] = find(subresource);
        source->read(own, region, out);
    }

    HostBuffer inMemory(const Subresource& subresource) const override {
        const auto [source, own] = find(subresource);
        return source->inMemory(own);
    }

    std::shared_ptr<const SparseImage> sparse(const Subresource& subresource) const override {
        if (m_series.boxes.empty()) return nullptr;
        const auto [source, own] = find(subresource);
        return source->sparse(own);
    }

    Index3 chunkSize() const override { return m_series.chunkSize; }

private:
    std::pair<std::shared_ptr<const Source>, Subresource> find(Subresource place) const {
        constexpr std::size_t mostOpen = 3;
        const auto file = std::ranges::upper_bound(m_series.ends, place.frame) - m_series.ends.begin();
        if (file > 0) place.frame -= m_series.ends[file - 1];
        {
            const std::scoped_lock lock(m_mutex);
            for (const auto& [index, source] : m_open)
                if (index == file) return {source, place};
        }
        for (const auto& [path, stamp] : m_series.stamps[file]) stamp.requireOf(path);
        const std::shared_ptr<const Source> source = open(file, place);
        const std::scoped_lock lock(m_mutex);
        m_open.emplace_front(file, source);
        if (m_open.size() > mostOpen) m_open.pop_back();
        return {source, place};
    }

    std::shared_ptr<const Source> open(std::size_t file, const Subresource& place) const {
        const std::filesystem::path& path = m_series.files[file];
        const std::vector<Dataset> datasets = openPath(path, m_series.options).datasets;
        if (m_series.dataset < datasets.size()) {
            Dataset stored = datasets[m_series.dataset];
            if (!m_series.boxes.empty() && gridHeaderOf(stored) != nullptr)
                stored = withGridBox(stored, m_series.boxes[file]);
            const Dataset dataset = m_series.converts ? converted(stored, m_series.shape.type) : stored;
            if (dataset.layout.image == m_series.shape && dataset.layout.contains(place))
                return dataset.source;
        }
        throw FileError(path.string(), "it has changed since its series was opened. Open the series again.");
    }

    Series m_series;
    mutable std::mutex m_mutex;
    mutable std::deque<std::pair<std::int64_t, std::shared_ptr<const Source>>> m_open;
};

/// Keeps a dataset's description, and lets go of its file. A series may have more files than a process can
/// hold open.
void closeFileOf(Dataset& dataset) {
    dataset.source.reset();
    if (const GridHeader* const header = gridHeaderOf(dataset))
        dataset.fileHeader =
            std::make_shared<const GridHeader>(dataset, SparseGrid{header->grid.facts}, header->box);
}

Layout withoutFramesOrType(Layout layout) {
    layout.frames = 1;
    layout.image.type = {};
    return layout;
}

/// The last number in each file's name, as a renderer counts its frames. Empty unless they rise.
std::vector<double> frameNumbersOf(const std::vector<std::filesystem::path>& files) {
    static const Pattern lastNumber(R"((\d{1,9})\D*$)");
    std::vector<double> numbers;
    for (const std::filesystem::path& file : files) {
        const std::string name = file.stem().string();
        const std::vector<Pattern::Match> found = lastNumber.matchesIn(name);
        if (found.empty()) return {};
        numbers.push_back(parseReal(found.front()[1], "a frame's number"));
    }
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ? numbers
                                                                                      : std::vector<double>();
}

/// Gives a sparse grid the same box in every file, and returns those boxes. Does nothing for other datasets.
std::vector<Region> extendToCommonBox(std::vector<Contents>& all, std::size_t dataset) {
    std::vector<GridFacts> frames;
    for (const Contents& file : all) {
        const GridHeader* const header =
            dataset < file.datasets.size() ? gridHeaderOf(file.datasets[dataset]) : nullptr;
        if (header == nullptr) return {};
        frames.push_back(header->grid.facts);
    }
    const std::vector<Region> boxes = commonBoxesOf(frames);
    for (std::size_t file = 0; file < all.size(); ++file)
        all[file].datasets[dataset] = withGridBox(all[file].datasets[dataset], boxes[file]);
    return boxes;
}

Dataset seriesOf(std::vector<Contents>& all, FrameSource::Series series) {
    series.boxes = extendToCommonBox(all, series.dataset);
    Dataset joined = all.front().datasets[series.dataset];
    const Dataset first = joined;
    joined.layout.frames = 0;
    joined.frameTimes.clear();
    bool isWide = false;
    for (std::size_t file = 0; file < all.size(); ++file) {
        const std::vector<Dataset>& datasets = all[file].datasets;
        if (datasets.size() != all.front().datasets.size() ||
            withoutFramesOrType(datasets[series.dataset].layout) != withoutFramesOrType(first.layout))
            throw FileError(
                series.files[file].string(),
                fmt::format("it does not hold the same as {}, which is {}, so they cannot be frames.",
                            displayName(series.files.front()), formatSize(first.layout.image.size)));
        const Dataset& own = datasets[series.dataset];
        series.ends.push_back(joined.layout.frames += own.layout.frames);
        series.converts = series.converts || own.layout.image.type != first.layout.image.type ||
                          own.rescale != first.rescale || own.fill != first.fill;
        isWide = isWide || needsDoubles(own);
        if (own.timeUnit == first.timeUnit)
            joined.frameTimes.insert(joined.frameTimes.end(), own.frameTimes.begin(), own.frameTimes.end());
    }
    if (std::ssize(joined.frameTimes) != joined.layout.frames ||
        std::ranges::adjacent_find(joined.frameTimes, std::greater_equal()) != joined.frameTimes.end()) {
        joined.frameTimes.clear();
        joined.timeUnit.clear();
    }
    if ((all.front().format == "OpenEXR" || !series.boxes.empty()) && joined.frameTimes.empty()) {
        joined.frameTimes = frameNumbersOf(series.files);
        if (!joined.frameTimes.empty()) joined.timeUnit = frameNumberUnit;
    }
    if (series.converts) {
        joined.layout.image.type = isWide ? ScalarType::Float64 : ScalarType::Float32;
        std::tie(joined.rescale, joined.fill) = std::pair(Rescale(), std::nullopt);
    }
    if (joined.name == displayName(series.files.front()))
        joined.name += " … " + displayName(series.files.back());
    joined.encoding.blocks = NativeBlocks::None;
    series.shape = joined.layout.image;
    series.chunkSize = first.source->chunkSize();
    joined.source = std::make_shared<FrameSource>(std::move(series));
    return joined;
}

}  // namespace

Contents openAsFrames(const std::vector<std::filesystem::path>& files, const OpenOptions& options) {
    OpenOptions each = options;
    each.files.clear();
    each.asFrames = false;
    std::vector<Contents> all(files.size());
    std::vector<std::map<std::filesystem::path, FileStamp>> stamps(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t file) {
        all[file] = openPath(files[file], each);
        for (const std::filesystem::path& path : all[file].files) stamps[file][path] = FileStamp::of(path);
        if (file > 0) std::ranges::for_each(all[file].datasets, closeFileOf);
    });
    Contents contents{.format = all.front().format + " series", .prefersFirst = all.front().prefersFirst};
    const auto provenance = std::make_shared<Provenance>(Provenance{.format = all.front().format});
    for (const Contents& file : all) std::ranges::copy(file.files, std::back_inserter(provenance->files));
    for (std::size_t dataset = 0; dataset < all.front().datasets.size(); ++dataset) {
        contents.datasets.push_back(seriesOf(all, {files, stamps, each, dataset}));
        contents.datasets.back().provenance = provenance;
    }
    return contents;
}

}  // namespace texelscope
