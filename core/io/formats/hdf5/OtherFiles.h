#pragma once

#include <map>
#include <set>

#include "core/io/formats/hdf5/Hdf5Handle.h"

namespace texelscope {

/// The files that hold a dataset's texels, through an external link, external storage or a virtual layout.
/// The library would wait for ever on a pipe, and gives zeros for a source that is missing or short.
class OtherFiles {
public:
    /// Finds the files, and throws BadData unless each exists and has the dataset that is referred to. The
    /// caller holds the library's lock.
    explicit OtherFiles(const Hdf5Object& dataset);

    /// Throws StaleFile if any of the files has changed since this object was made.
    void requireUnchanged() const;

private:
    void addFilesOf(const Hdf5Object& dataset, int depth);
    void addVirtualSources(const Hdf5Object& dataset, const SharedFile& owner, hid_t creation, int depth);
    SharedFile add(const File& header, const std::filesystem::path& name);

    SharedFile m_main;
    std::map<std::filesystem::path, FileStamp> m_stamps;
    std::set<std::pair<std::filesystem::path, std::string>> m_checkedSources;
};

/// The path of the file that holds an object, which may have been reached through an external link.
std::filesystem::path pathOfFileWith(hid_t object);

}  // namespace texelscope
