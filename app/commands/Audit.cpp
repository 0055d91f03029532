#include "core/io/audit/Audit.h"
#include "app/Interruption.h"
#include "app/Invocation.h"
#include "core/base/Text.h"
#include "core/io/audit/TextureFiles.h"
#include <fmt/format.h>
#include <set>
#include <tbb/parallel_pipeline.h>

namespace texelscope {

namespace {

struct AuditedFile {
    std::filesystem::path path;
    std::optional<TextureAudit> audit;
    std::string error;
};

/// The textures that some paths stand for, each once. A folder that has none is an error of its own.
std::vector<AuditedFile> filesToAudit(const std::vector<std::filesystem::path>& given, const Task& task) {
    std::vector<AuditedFile> files;
    std::set<std::filesystem::path> seen;
    for (const std::filesystem::path& path : given) {
        std::error_code ignored;
        const std::vector found =
            is_directory(path, ignored) ? textureFilesBelow(path, task) : std::vector{path};
        if (found.empty())
            files.push_back(
                {.path = path, .error = FileError(path.string(), "the folder holds no textures.").what()});
        for (const std::filesystem::path& file : found)
            if (seen.insert(absolute(file).lexically_normal()).second) files.push_back({file});
    }
    return files;
}

void auditAll(std::vector<AuditedFile>& files, const Task& task) {
    // Each file that is under way may be in memory as a whole.
    constexpr std::size_t mostAtOnce = 4;
    std::size_t next = 0;
    const auto take = [&](tbb::flow_control& flow) -> AuditedFile* {
        task.report(next, files.size());
        if (next < files.size()) return &files[next++];
        flow.stop();
        return nullptr;
    };
    const auto audit = [&](AuditedFile* file) {
        try {
            if (file->error.empty()) file->audit = TextureAudit::ofTexels(file->path, task.quietly());
        } catch (const std::exception& error) {
            file->error = messageOf(error);
        }
    };
    tbb::parallel_pipeline(mostAtOnce,
                           tbb::make_filter<void, AuditedFile*>(tbb::filter_mode::serial_in_order, take) &
                               tbb::make_filter<AuditedFile*, void>(tbb::filter_mode::parallel, audit));
    task.throwIfCancelled();

    DuplicateFinder duplicates;
    for (std::size_t index = 0; index < files.size(); ++index)
        if (const auto& own = files[index].audit) duplicates.add(*own, index);
    for (std::size_t index = 0; index < files.size(); ++index)
        if (auto& own = files[index].audit)
            if (const auto finding = duplicates.findingOf(
                    *own, index, [&](std::size_t other) { return files[other].path.string(); }))
                own->findings.push_back(*finding);
}

Json auditJson(const AuditedFile& file) {
    if (!file.audit) return {{"file", file.path.string()}, {"error", file.error}};
    const TextureAudit& audit = *file.audit;
    const Index3& size = audit.layout.image.size;
    Json findings = Json::array();
    for (const auto& [kind, text] : audit.findings)
        findings.push_back(
            {{"kind", findingNames.at(static_cast<std::size_t>(kind)).key}, {"message", text}});
    return {{"file", file.path.string()},
            {"texel_format", audit.texelFormat},
            {"size", {size.x, size.y, size.z}},
            {"levels", audit.layout.levels},
            {"layers", audit.layout.layers},
            {"faces", audit.layout.faces},
            {"bytes", audit.bytes},
            {"srgb", audit.srgb},
            {"alpha", alphaUseNames.at(static_cast<std::size_t>(audit.alpha.value()))},
            {"findings", findings}};
}

void printAudit(const std::vector<AuditedFile>& files, std::int64_t bytes, std::int64_t flagged) {
    Table table{{"File", "Texel format", "Size", "Mips", "Alpha", "On a GPU"}};
    Table findings;
    for (const auto& [path, audit, error] : files) {
        if (!audit) continue;
        table.push_back({path.string(), audit->texelFormat, formatSize(audit->layout.image.size),
                         std::to_string(audit->layout.levels),
                         std::string(alphaUseNames.at(static_cast<std::size_t>(audit->alpha.value()))),
                         formatBytes(audit->bytes)});
        for (const Finding& finding : audit->findings)
            findings.push_back({"  " + path.string(), finding.text});
    }
    if (table.size() == 1) return;
    printTable(table);
    if (!findings.empty()) {
        printHeading("Findings");
        printTable(findings);
    }
    printHeading(fmt::format("Textures: {}, of which {} with findings. On a GPU: {}.", table.size() - 1,
                             flagged, formatBytes(bytes)));
}

struct AuditInvocation : Invocation {
    void audit() const {
        std::vector<AuditedFile> files;
        {
            const ProgressBar progress("Auditing");
            const CancelOnSignal interruption(progress.task());
            files = filesToAudit(inputs(), progress.task());
            auditAll(files, progress.task());
        }
        Json listed = Json::array();
        std::vector<std::string> warnings;
        std::int64_t bytes = 0;
        std::int64_t flagged = 0;
        for (const AuditedFile& file : files) {
            listed.push_back(auditJson(file));
            if (!file.audit) {
                printError(file.error);
                continue;
            }
            for (const Warning& warning : file.audit->warnings)
                printWarning(warnings.emplace_back(file.path.string() + ": " + warning.text));
            bytes += file.audit->bytes;
            flagged += file.audit->findings.empty() ? 0 : 1;
        }
        if (json)
            printJson({{"files", listed}, {"bytes", bytes}, {"warnings", warnings}});
        else
            printAudit(files, bytes, flagged);
        if (std::ranges::any_of(files, [](const AuditedFile& file) { return !file.audit; }))
            throw FailureReported();
        if (flagged > 0) throw DifferenceFound();
    }
};

}  // namespace

Command auditCommand() {
    const auto call = std::make_shared<AuditInvocation>();
    // A texture is audited whole and as it is, so the options that pick or reinterpret a part would mean
    // nothing.
    Options options = call->withSharedOptions({call->fileArgument("FILE", true), call->eachOption()});
    std::erase_if(options, [](const Option& option) {
        return std::ranges::count(splitWords("FILE --each --json --backend --host-memory"), option.name) == 0;
    });
    return {"audit", "List textures with their true sizes, and find common mistakes",
            "The exit status is 1 if there is a finding, and 2 if a file cannot be read.\n\nExample:\n  "
            "texelscope audit assets/textures --json",
            options, [call] { call->audit(); }};
}

}  // namespace texelscope
