#pragma once

#include "core/io/Format.h"

namespace texelscope {

/// The datasets in a file or folder. There is at least one.
struct Contents {
    static constexpr const char* folderFormat = "folder";

    std::string format;
    std::vector<Dataset> datasets;

    bool prefersFirst = false;
    /// Every file that was read, or the folder that holds them. A demo or a URL has none.
    std::vector<std::filesystem::path> files;

    /// Whether the datasets come from the separate files and stacks of a folder.
    bool isFolder() const { return format == folderFormat; }
    /// Whether the datasets are the series of a study, of which users expect one to be chosen.
    bool isStudy() const { return format == "DICOM"; }

    /// The index of the main dataset. Unless the format `prefersFirst`, that is the largest dataset that is
    /// not auxiliary, with ties broken alphabetically.
    std::size_t preferred() const;

    /// The names of the datasets in a folder of unrelated files, which has no main dataset, each with the
    /// files of a stack in brackets. The list is empty for any other contents.
    std::vector<std::string> unrelatedNames() const;
    /// The index of the dataset with this name. Throws BadData that lists the names if there is none.
    std::size_t indexOf(std::string_view name) const;
    /// Adds the dataset that a name stands for, if no dataset has that name. A name such as "u,v,w" adds the
    /// field of those components, and throws BadData if they make none. The name of one picture in a folder's
    /// stack adds that picture.
    void addFieldNamed(const std::string& name);
};

/// A dataset and its partner in a reference. One of the two may be null.
struct DatasetPair {
    const Dataset* own = nullptr;
    const Dataset* reference = nullptr;
};

/// Pairs the datasets of two files by name, with the main dataset first. A dataset that only has its file's
/// name pairs with the other file's main dataset.
std::vector<DatasetPair> pairDatasets(const Contents& own, const Contents& reference);
/// The pair of one name. A file with only one dataset need not have that name, as long as the other file has
/// it. The paths name a file that lacks it.
DatasetPair pairNamed(const std::string& name, const Contents& own, const Contents& reference,
                      const std::array<std::filesystem::path, 2>& paths);

}  // namespace texelscope
