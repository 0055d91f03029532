#pragma once

#include "core/io/Format.h"

#include <map>

// Small valid files of every format, to be cut, mutated and fuzzed.

namespace texelscope::test {

/// A file, or all the files of a folder, as one run of bytes.
struct Specimen {
    static Specimen of(const std::filesystem::path& path);

    /// Writes it into a folder, which is emptied first, and returns the path to open.
    std::filesystem::path writeInto(const std::filesystem::path& folder) const;

    /// A copy that ends at an offset. Of a folder, only the file with that offset is cut. Nothing for an
    /// offset in a file's name.
    std::optional<Specimen> cutAt(std::size_t offset) const;

    const Format* format = nullptr;
    std::string bytes;
};

/// What our own writers make, and seeds.py for all that they do not. They are made in a folder that is given.
std::map<std::string, Specimen> makeSeeds(const std::filesystem::path& folder);

/// Opens a path, and reads from both ends of its first and last images. Throws what that does.
void readCorners(const std::filesystem::path& path);

}  // namespace texelscope::test
