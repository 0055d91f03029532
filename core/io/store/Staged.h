#pragma once

#include "core/io/store/Destination.h"

namespace texelscope {

/// A file or folder that is written in a private, hidden folder beside its destination, and takes its name at
/// `commit`. The hidden folder is deleted with this object. Failures are BadData.
class Staged {
public:
    explicit Staged(const std::filesystem::path& target);
    Staged(const Staged&) = delete;
    Staged& operator=(const Staged&) = delete;
    ~Staged();

    /// The path to write to. Nothing is there at first.
    std::filesystem::path path() const { return m_folder / "new"; }
    /// Moves the file or folder to its destination, replacing whatever is there.
    void commit() const { m_destination.take(path()); }

private:
    Destination m_destination;
    std::filesystem::path m_folder;
    /// A locked file, which tells other processes that the folder is still in use.
    int m_lock = -1;
};

/// Deletes the hidden folders that killed processes have left beside a path.
void removeAbandonedStages(const std::filesystem::path& beside);

}  // namespace texelscope
