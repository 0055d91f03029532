#include "core/io/formats/dicom/DicomSeries.h"

#include <fmt/format.h>

#include <set>

#include "core/io/Open.h"
#include "core/io/formats/dicom/DicomFile.h"
#include "core/io/formats/dicom/DicomSparse.h"
#include "core/io/formats/dicom/DicomStacks.h"

namespace texelscope {
namespace {

/// Collects the datasets of a study's series. Scans must be added before the segmentations that are drawn on
/// them.
class Study {
public:
    /// Adds the datasets of one series, or none of them if it throws.
    void addSeries(const DicomStack& slices) {
        const std::vector<DicomStack> stacks = stacksOfSeries(slices);
        const bool hasEchoes = std::ranges::any_of(stacks, [&](const DicomStack& stack) {
            return stack.front().echoTime != stacks.front().front().echoTime;
        });
        std::vector<Dataset> added;
        for (const DicomStack& stack : stacks) {
            const DicomSlice& first = stack.front();
            std::vector<DicomVolume> volumes = volumesOf(stack);
            for (DicomVolume& volume : volumes) {
                if (!first.segment && first.position) m_scans.push_back(volume.planes);
                const std::filesystem::path path = volume.places.begin()->second.front().path;
                Dataset& dataset = added.emplace_back(datasetOfVolume(std::move(volume)));
                dataset.metadata = metadataOf(path);
                if (hasEchoes) dataset.name += fmt::format(", TE {} ms", first.echoTime);
                if (volumes.size() > 1 && !first.segment)
                    dataset.warnings.push_back(
                        {WarningKind::Irregular, fmt::format("The series does not have the same slices at "
                                                             "every time, so it is listed in {} parts.",
                                                             volumes.size())});
            }
        }
        std::ranges::move(added, std::back_inserter(m_datasets));
    }

    std::vector<Dataset> datasets() && { return std::move(m_datasets); }

private:
    std::vector<DicomVolume> volumesOf(const DicomStack& stack) const {
        if (stack.front().segment) return volumesOfSegmentation(stack, m_scans);
        return stack.front().tile ? std::vector{volumeOfTiles(stack)} : volumesOfStack(stack);
    }

    /// A file's metadata. One file may hold hundreds of datasets, so the metadata of the last file is cached.
    const std::vector<MetadataEntry>& metadataOf(const std::filesystem::path& path) {
        if (path != m_described.first) m_described = {path, DicomFile(path).metadata()};
        return m_described.second;
    }

    std::vector<Dataset> m_datasets;
    /// The planes of each volume that is not a segmentation.
    std::vector<DicomStack> m_scans;
    std::pair<std::filesystem::path, std::vector<MetadataEntry>> m_described;
};

/// Groups slices by series, in the order of their first slices, with segmentations last.
std::vector<DicomStack> bySeries(DicomStack slices) {
    std::vector<DicomStack> series;
    std::map<std::pair<std::string, bool>, std::size_t> places;
    for (DicomSlice& slice : slices) {
        const auto [place, isNew] =
            places.try_emplace({slice.series, slice.segment.has_value()}, series.size());
        (isNew ? series.emplace_back() : series[place->second]).push_back(std::move(slice));
    }
    std::ranges::stable_partition(series, [](const DicomStack& each) { return !each.front().segment; });
    return series;
}

}  // namespace

std::vector<Dataset> datasetsOfStudy(DicomStack slices, std::vector<DicomFailure> failures) {
    const std::vector<DicomStack> series = bySeries(std::move(slices));
    // A damaged slice must never become a gap. One that names no series is taken to be of the only one, if
    // there is only one.
    for (DicomFailure& failure : failures)
        if (failure.series.empty() && series.size() == 1) failure.series = series.front().front().series;
    Study study;
    for (const DicomStack& each : series) {
        const DicomSlice& first = each.front();
        if (std::ranges::count(failures, first.series, &DicomFailure::series) > 0) continue;
        try {
            study.addSeries(each);
        } catch (const BadData& error) {
            failures.push_back({first.series, first.seriesName, first.path, error.what()});
        }
    }
    Contents read{.datasets = std::move(study).datasets()};
    if (read.datasets.empty() && !failures.empty())
        throw FileError(failures.front().path.string(), failures.front().cause);
    for (std::set<std::string> named; const DicomFailure& failure : failures) {
        if (!named.insert(failure.series.empty() ? failure.path.string() : failure.series).second) continue;
        const FileError error(failure.path.string(), failure.cause);
        read.datasets[read.preferred()].warnings.push_back(
            {WarningKind::Skipped,
             failure.series.empty()
                 ? fmt::format("A file was left out, and may be a slice of any series. {}", error.what())
                 : fmt::format("The series \"{}\" was left out. {}", failure.seriesName, error.what())});
    }
    return std::move(read.datasets);
}

}  // namespace texelscope
