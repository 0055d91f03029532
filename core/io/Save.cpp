#include "core/io/Save.h"

#include "core/base/Text.h"
#include "core/io/Adaptation.h"
#include "core/io/Replacement.h"
#include "core/io/store/Output.h"
#include "core/io/store/Staged.h"

#include <fmt/format.h>

#include "core/base/Url.h"
#include <algorithm>

namespace texelscope {
namespace {

const Format& formatToWrite(const std::filesystem::path& path) {
    if (isUrl(path))
        throw BadData("a URL can only be read. Write to a folder on this machine, and upload that.");
    std::vector<std::string_view> extensions;
    for (const Format& format : formats()) {
        if (!format.writer) continue;
        for (const std::string_view extension : format.writer->extensions) {
            if (hasExtension(path, extension)) return format;
            extensions.push_back(extension);
        }
    }
    throw BadData(fmt::format("its extension names no format that can be written. Use .{}.",
                              fmt::join(extensions, ", .")));
}

/// One save, with every decision that can be made before a texel is read.
class SavePlan {
public:
    SavePlan(std::span<const Dataset> datasets, std::size_t main, const std::filesystem::path& path,
             const SaveOptions& options)
        : m_path(path.has_filename() ? path : path.parent_path()), m_format(&formatToWrite(m_path)),
          m_compresses(options.compress.value_or(datasets[main].kind != ValueKind::Quantity)) {
        if (const std::string objection = objectionOf(writer(), datasets[main], options); !objection.empty())
            throw BadData(objection);
        for (const Dataset& dataset : datasets) {
            if (&dataset != &datasets[main] &&
                !(writer().writeSeveral && canHold(*m_format, dataset, options))) {
                m_leftOut.push_back(dataset.name);
                continue;
            }
            m_datasets.push_back(m_adaptations.emplace_back(*m_format, dataset, options).dataset());
        }
    }

    Replacement replacement(const SaveOptions& options) const {
        const Replacement found(m_path, writer(), m_datasets, m_compresses);
        found.requireSpares(options.inputs);
        return found;
    }

    Warnings write(const Task& task) const {
        removeAbandonedStages(m_path);
        Warnings warnings = writer().writeAt ? writeAtPath(task) : writeToOutput(task);
        for (const Adaptation& adaptation : m_adaptations) addDistinct(warnings, adaptation.warnings());
        if (!m_leftOut.empty())
            warnings.push_back({WarningKind::Lost,
                                fmt::format("This format cannot also hold {}. Convert each with --dataset.",
                                            listOfNames(m_leftOut))});
        return warnings;
    }

private:
    const Writer& writer() const { return *m_format->writer; }

    Warnings writeAtPath(const Task& task) const {
        const Staged staged(m_path);
        m_datasets.front().source->prepare(task);
        Warnings warnings = writer().writeAt(m_datasets.front(), staged.path(), task);
        task.throwIfCancelled();
        staged.commit();
        return warnings;
    }

    Warnings writeToOutput(const Task& task) const {
        Output output(m_path, task, m_compresses);
        if (const auto data = writer().dataFile ? writer().dataFile(m_path, m_compresses) : std::nullopt)
            output.addDataFile(*data);
        for (const Dataset& dataset : m_datasets) dataset.source->prepare(task);
        Warnings warnings = writer().writeSeveral ? writer().writeSeveral(m_datasets, output)
                                                  : writer().write(m_datasets.front(), output);
        output.commit();
        return warnings;
    }

    std::filesystem::path m_path;
    const Format* m_format;
    bool m_compresses;
    std::vector<Adaptation> m_adaptations;
    std::vector<Dataset> m_datasets;
    std::vector<std::string> m_leftOut;
};

}  // namespace

bool canHold(const Format& format, const Dataset& dataset, const SaveOptions& options) {
    return format.writer && objectionOf(*format.writer, dataset, options).empty();
}

std::vector<std::filesystem::path> filesReplacedBy(const Dataset& dataset, const std::filesystem::path& path,
                                                   const SaveOptions& options) {
    return namingFile(path.string(), [&] {
        return SavePlan({&dataset, 1}, 0, path, options).replacement(options).existing();
    });
}

bool savingWrites(const std::filesystem::path& path, const std::filesystem::path& other) {
    const std::filesystem::path wanted = resolvedPath(other);
    for (const Format& format : formats())
        for (const bool compresses : {false, true})
            if (format.writer && format.writer->dataFile)
                if (const auto data = format.writer->dataFile(path, compresses);
                    data && resolvedPath(*data) == wanted)
                    return true;
    return resolvedPath(path) == wanted;
}

Warnings save(const Dataset& dataset, const std::filesystem::path& path, const SaveOptions& options,
              const Task& task) {
    return save({&dataset, 1}, 0, path, options, task);
}

Warnings save(std::span<const Dataset> datasets, std::size_t main, const std::filesystem::path& path,
              const SaveOptions& options, const Task& task) {
    return namingFile(path.string(), [&] {
        const SavePlan plan(datasets, main, path, options);
        if (const Replacement replacement = plan.replacement(options); !options.replace)
            replacement.requireNone();
        return plan.write(task);
    });
}

}  // namespace texelscope
