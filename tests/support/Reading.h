#pragma once

#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// Every value of level 0, frame after frame and layer after layer.
inline Values allValuesOf(const Dataset& dataset) {
    Values all;
    for (const Subresource& image : dataset.layout.subresources())
        if (image.level == 0) std::ranges::copy(valuesOf(dataset, image), std::back_inserter(all));
    return all;
}

inline Dataset opened(const std::filesystem::path& path, std::string_view name, const OpenOptions& options) {
    const Contents contents = openPath(path, options);
    return contents.datasets[contents.indexOf(name)];
}

inline QString warningsOf(const Dataset& dataset) {
    QString text;
    for (const Warning& warning : dataset.warnings) text += QString::fromStdString(warning.text) + '\n';
    return text;
}

/// Cuts copies of a file short, and returns the first length at which a copy reads without an error but with
/// other values. Returns 0 if there is no such length.
inline std::size_t silentCutOf(const std::filesystem::path& path) {
    const std::string whole = readFile(path);
    const std::string copy = "cut-" + path.filename().string();
    const Dataset original = opened(path);
    for (std::size_t length = whole.size() - 1; length > 0; length = length * 15 / 16) {
        writeFile(copy, whole.substr(0, length));
        bool same = true;
        const QString error = errorFrom([&] {
            const Contents contents = openPath(copy);
            const Dataset& read = contents.datasets[contents.preferred()];
            same =
                (read.name != original.name && contents.datasets.size() < openPath(path).datasets.size()) ||
                largestDifference(allValuesOf(read), allValuesOf(original)) == 0;
        });
        if (error.isEmpty() && !same) return length;
    }
    return 0;
}

}  // namespace texelscope::test
