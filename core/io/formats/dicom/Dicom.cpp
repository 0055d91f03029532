#include <tbb/parallel_for.h>

#include "core/io/Folder.h"
#include "core/io/formats/Formats.h"
#include "core/io/formats/dicom/DicomFile.h"
#include "core/io/formats/dicom/DicomSeries.h"

namespace texelscope {
namespace {

bool beginsDicom(std::string_view head) {
    if (head.size() >= 132 && head.substr(128, 4) == "DICM") return true;
    // An old file has no preamble. It begins with an element of group 2 or 8, and soon has a class or an
    // instance UID.
    using namespace std::string_view_literals;
    const auto has = [&](std::string_view tag) {
        return head.substr(0, 512).find(tag) != std::string_view::npos;
    };
    return (head.starts_with("\x08\0"sv) || head.starts_with("\x02\0"sv)) &&
           (has("\x08\0\x16\0"sv) || has("\x08\0\x18\0"sv));
}

/// What one file of a folder holds. A file that is no DICOM picture has neither slices nor a failure.
struct FolderMember {
    FolderMember() = default;
    FolderMember(const std::filesystem::path& path, const OpenOptions& options) {
        std::optional<DicomFile> file;
        try {
            if (std::error_code ignored;
                file_size(path, ignored) == 0 || !beginsDicom(File(path).text(0, 512)))
                return;
            series = file.emplace(path).series();
            slices = file->slices(!options.tiles);
        } catch (const BadData& error) {
            failure = {series, file ? file->seriesName() : "", path, error.what()};
        }
    }

    std::string series;
    DicomStack slices;
    std::optional<DicomFailure> failure;
};

std::vector<Dataset> openDicom(const SharedFile& file, const OpenOptions& options) {
    DicomStack slices = DicomFile(file->path()).slices(!options.tiles);
    if (slices.empty())
        throw BadData("this DICOM file holds no picture. If it is an index, open its folder.");
    std::vector<Dataset> datasets = datasetsOfStudy(std::move(slices), {});
    if (datasets.size() == 1) datasets.front().name.clear();
    return datasets;
}

std::vector<Dataset> openDicomFolder(const std::filesystem::path& /*folder*/,
                                     const std::vector<std::filesystem::path>& files,
                                     const OpenOptions& options) {
    std::vector<FolderMember> members(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(),
                      [&](std::size_t index) { members[index] = {files[index], options}; });
    const std::string wanted = options.seriesOf ? FolderMember(*options.seriesOf, options).series : "";
    DicomStack slices;
    std::vector<DicomFailure> failures;
    for (FolderMember& member : members) {
        if (options.seriesOf && member.series != wanted && !(member.failure && member.series.empty()))
            continue;
        std::ranges::move(member.slices, std::back_inserter(slices));
        if (member.failure) failures.push_back(*member.failure);
    }
    return datasetsOfStudy(std::move(slices), std::move(failures));
}

bool hasDicomSiblings(const std::filesystem::path& path) {
    constexpr std::ptrdiff_t neighbours = 32;
    const std::string series = FolderMember(path, {}).series;
    const std::vector<std::filesystem::path> files = filesIn(absolute(path).parent_path());
    const std::ptrdiff_t own =
        std::ranges::find(files, path.filename(), &std::filesystem::path::filename) - files.begin();
    for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(own - neighbours, 0);
         index < std::min(own + neighbours, std::ssize(files)); ++index) {
        if (index == own) continue;
        if (const FolderMember other(files[index], {}); !other.slices.empty() && other.series == series)
            return true;
    }
    return false;
}

}  // namespace

Format dicomFormat() {
    return {.name = "DICOM",
            .extensions = {"dcm", "ima", "dicom"},
            .recognises = [](const SharedFile&, std::string_view head) { return beginsDicom(head); },
            .open = openDicom,
            .openFolder = openDicomFolder,
            .isPartOfSeries = hasDicomSiblings};
}

}  // namespace texelscope
