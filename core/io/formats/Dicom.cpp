#include <tbb/parallel_for.h>

#include "core/io/Folder.h"
#include "core/io/dicom/DicomSeries.h"
#include "core/io/formats/Formats.h"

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

/// None for a file that is no DICOM picture. A damaged one is an error, and never a gap.
std::vector<DicomSlice> slicesOfFile(const std::filesystem::path& path) {
    return namingFile(path.string(), [&] {
        std::error_code ignored;
        return file_size(path, ignored) > 0 && beginsDicom(File(path).text(0, 512))
                   ? DicomFile(path).slices()
                   : std::vector<DicomSlice>();
    });
}

std::vector<Dataset> openDicom(const SharedFile& file, const OpenOptions& /*options*/) {
    const std::vector<DicomSlice> slices = DicomFile(file->path()).slices();
    if (slices.empty())
        throw BadData("this DICOM file holds no picture. If it is an index, open its folder.");
    std::vector<Dataset> datasets = datasetsOfSlices(slices);
    if (datasets.size() == 1) datasets.front().name.clear();
    return datasets;
}

std::vector<Dataset> openDicomFolder(const std::filesystem::path& /*folder*/,
                                     const std::vector<std::filesystem::path>& files,
                                     const OpenOptions& options) {
    std::vector<std::vector<DicomSlice>> perFile(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(),
                      [&](std::size_t index) { perFile[index] = slicesOfFile(files[index]); });
    const std::vector<DicomSlice> wanted =
        options.seriesOf ? slicesOfFile(*options.seriesOf) : std::vector<DicomSlice>();
    std::vector<DicomSlice> slices;
    for (std::vector<DicomSlice>& some : perFile)
        if (!some.empty() && (wanted.empty() || some.front().series == wanted.front().series))
            std::ranges::move(some, std::back_inserter(slices));
    return datasetsOfSlices(slices);
}

bool hasDicomSiblings(const std::filesystem::path& path) {
    constexpr std::ptrdiff_t neighbours = 32;
    const std::string series = slicesOfFile(path).at(0).series;
    const std::vector<std::filesystem::path> files = filesIn(absolute(path).parent_path());
    const std::ptrdiff_t own =
        std::ranges::find(files, path.filename(), &std::filesystem::path::filename) - files.begin();
    for (std::ptrdiff_t index = std::max<std::ptrdiff_t>(own - neighbours, 0);
         index < std::min(own + neighbours, std::ssize(files)); ++index) {
        std::vector<DicomSlice> other;
        if (index != own && !failureOf([&] { other = slicesOfFile(files[index]); }) && !other.empty() &&
            other.front().series == series)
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
