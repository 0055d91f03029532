#include "core/io/Replacement.h"

#include "core/base/Text.h"
#include "core/io/Open.h"
#include "core/io/store/Destination.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace texelscope {
namespace {

bool isPresent(const std::filesystem::path& path) {
    std::error_code ignored;
    return exists(path, ignored);
}

/// The datasets in an existing file. A file that cannot be read holds no dataset that could be lost.
std::vector<Dataset> datasetsAt(const std::filesystem::path& path) {
    std::vector<Dataset> datasets;
    failureOf([&] { datasets = openPath(path).datasets; });
    return datasets;
}

}  // namespace

Replacement::Replacement(const std::filesystem::path& path) : m_path(Destination(path).path()) {
    if (std::error_code ignored; is_directory(m_path, ignored))
        throw BadData("it is a folder. Choose another name.");
    if (isPresent(m_path)) m_existing.push_back(m_path);
}

Replacement::Replacement(const std::filesystem::path& path, const Writer& writer,
                         std::span<const Dataset> datasets, bool compresses)
    : m_path(Destination(path).path()) {
    if (std::error_code ignored;
        is_directory(m_path, ignored) && !(writer.isOwnFolder && writer.isOwnFolder(m_path)))
        throw BadData("it is a folder. Choose another name.");
    if (isPresent(m_path)) m_existing.push_back(m_path);

    if (const auto data = writer.dataFile ? writer.dataFile(path, compresses) : std::nullopt) {
        // Readers look for the data beside the name that they are given, so both names must lead to one file.
        const auto besideTarget = writer.dataFile(m_path, compresses);
        if (!besideTarget || besideTarget->filename() != data->filename() ||
            resolvedPath(*besideTarget) != resolvedPath(*data))
            throw BadData(
                fmt::format("it is a link to {}, and its data would not be beside that header. Write to "
                            "that path instead.",
                            m_path.string()));
        addDataFile(*data);
    }
    for (const Dataset& dataset : datasets)
        if (const auto& source = dataset.provenance;
            source && (source->header.empty() || resolvedPath(source->header) != m_path))
            requireSpares(source->files);
    if (isPresent(m_path)) requireNoFurtherContent(writer, datasets);
}

void Replacement::addDataFile(const std::filesystem::path& data) {
    const std::vector<std::filesystem::path> replaced =
        namingFile(data.string(), [&] { return Replacement(data).existing(); });
    if (replaced.empty()) return;
    m_existing.push_back(replaced.front());
    for (const std::filesystem::path& header : headersBeside(data)) {
        const std::vector<Dataset> others =
            resolvedPath(header) == m_path ? std::vector<Dataset>() : datasetsAt(header);
        if (!others.empty() &&
            std::ranges::count(others.front().provenance->files, replaced.front(), resolvedPath) > 0)
            throw BadData(fmt::format("its data would replace {}, which belongs to {}. Choose another name.",
                                      displayName(data), displayName(header)));
    }
}

void Replacement::requireSpares(std::span<const std::filesystem::path> inputs) const {
    for (const std::filesystem::path& replaced : m_existing)
        for (const std::filesystem::path& input : inputs)
            if (isAtOrBelow(resolvedPath(input), replaced))
                throw BadData(
                    fmt::format("writing it would destroy {}, which is being read. Choose another name.",
                                input.string()));
}

void Replacement::requireNoFurtherContent(const Writer& writer, std::span<const Dataset> datasets) const {
    std::set<std::string> written;
    for (const Dataset& dataset : datasets) written.insert(dataset.name);
    if (writer.datasetNames)
        std::ranges::copy(writer.datasetNames(datasets), std::inserter(written, written.end()));

    const std::vector<Dataset> old = datasetsAt(m_path);
    std::vector<std::string> lost;
    for (const Dataset& dataset : old)
        if (old.size() > 1 && !written.contains(dataset.name)) lost.push_back(dataset.name);
    if (lost.empty() && writer.furtherContent) lost = writer.furtherContent(m_path, old);
    if (!lost.empty())
        throw BadData(
            fmt::format("replacing it would also destroy {}. Choose another name, or delete it first.",
                        listOfNames(lost)));
}

std::string Replacement::subjectFor(const std::filesystem::path& replaced) const {
    return replaced == m_path ? "it" : "its data file " + displayName(replaced);
}

void Replacement::requireNone() const {
    if (!m_existing.empty())
        throw BadData(fmt::format("{} already exists. Choose another name, or replace it with --force.",
                                  subjectFor(m_existing.front())));
}

void requireReplaceable(const std::filesystem::path& path, bool replace,
                        std::span<const std::filesystem::path> inputs) {
    namingFile(path.string(), [&] {
        const Replacement replacement(path);
        replacement.requireSpares(inputs);
        if (!replace) replacement.requireNone();
    });
}

}  // namespace texelscope
