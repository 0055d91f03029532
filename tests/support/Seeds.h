#pragma once

#include "core/io/Format.h"

#include <map>

// Small valid files of every format, to be cut, mutated and fuzzed.

namespace texelscope::test {

/// A file, or all the files of a folder, as one run of bytes.
struct Specimen {
    static Specimen of(const std::filesystem::path& path);

    /// Writes the specimen into a folder, which is emptied first, and returns the path to open.
    std::filesystem::path writeInto(const std::filesystem::path& folder) const;

    /// A copy of the specimen that ends at an offset. In a folder, only the file that holds the offset is
    /// cut. An offset in a file's name gives nothing.
    std::optional<Specimen> cutAt(std::size_t offset) const;

    const Format* format = nullptr;
    std::string bytes;
};

/// Makes a specimen of every format in a folder, with the project's own writers, and with seeds.py for the
/// formats that have no writer.
std::map<std::string, Specimen> makeSeeds(const std::filesystem::path& folder);

/// Opens a path, and reads from both ends of its first and last images. Errors of opening and reading pass
/// through.
void readCorners(const std::filesystem::path& path);

}  // namespace texelscope::test
