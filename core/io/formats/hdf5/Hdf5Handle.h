#pragma once

#include <hdf5.h>

#include <mutex>

#include "core/io/store/File.h"

namespace texelscope {

/// Takes the lock that must be held for every call into HDF5, which is not thread-safe.
std::unique_lock<std::recursive_mutex> lockHdf5();

/// Throws BadData with the library's own reason if a call has failed.
template <class Status>
Status checkedHdf5(Status status);

/// Owns any of HDF5's identifiers.
class Hdf5Handle {
public:
    explicit Hdf5Handle(hid_t id) : m_id(checkedHdf5(id)) {}
    Hdf5Handle(const Hdf5Handle&) = delete;
    Hdf5Handle& operator=(const Hdf5Handle&) = delete;
    ~Hdf5Handle();

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

/// An object in a file, which keeps the file open. The library shares a file that is open already, with all
/// that it has cached, so Hdf5Objects are kept only briefly: a file that has been rewritten must be seen
/// afresh.
class Hdf5Object {
public:
    /// Opens the object with this name. `isLive` says that the file has a writer in HDF5's mode for a single
    /// writer and many readers (SWMR).
    Hdf5Object(SharedFile file, const std::string& name, bool isLive);
    /// Opens another object in the same file as `sibling`.
    Hdf5Object(const Hdf5Object& sibling, const std::string& name);

    operator hid_t() const { return m_object; }
    const SharedFile& file() const { return m_file; }
    bool isLive() const { return m_isLive; }

private:
    hid_t open(hid_t place, const std::string& name) const;

    SharedFile m_file;
    bool m_isLive;
    Hdf5Handle m_object;
};

/// Throws BadData unless a file that `header` names is a regular one, wherever the library might look for it.
/// Returns where the library finds it.
std::filesystem::path requireOrdinaryFile(const File& header, const std::filesystem::path& name);

}  // namespace texelscope
