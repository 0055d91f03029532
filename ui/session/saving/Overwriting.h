#pragma once

#include "ui/document/Document.h"
#include "ui/document/Messages.h"

// What keeps a save from the window from destroying a file unasked, or an open item's file at all.

namespace texelscope {

using FileList = std::vector<std::filesystem::path>;

/// The files and stores that the open items are read from, but for one item that is about to be saved in its
/// place.
FileList filesInUse(const Document& document, int exceptId = 0);

/// Throws FileError if replacing these files, in a write to `path`, would destroy one that is in use.
void requireUnused(const std::filesystem::path& path, const FileList& replaced, const FileList& inUse);

/// The file that is at a path, if any. Throws FileError if that cannot be replaced.
FileList plainFileAt(const std::filesystem::path& path);

Question replacementQuestion(const std::filesystem::path& path, const FileList& replaced,
                             const std::function<void()>& replace);

}  // namespace texelscope
