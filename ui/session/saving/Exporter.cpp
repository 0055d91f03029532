#include "ui/session/saving/Exporter.h"

#include "core/engine/graph/Filtered.h"
#include "core/io/Save.h"
#include "core/view/Wording.h"

#include <variant>

namespace texelscope {

namespace {

/// Whether an export would put an item's painted labels, and nothing else, in place of all that its file
/// holds.
bool savesPaintingInPlace(const Item& item, const Node& exported, const std::filesystem::path& path) {
    const Selection& part = item.opening.selection;
    return !item.work.painting.isEmpty() && exported.isSource() && item.hasFile() && !item.isOneOfSeveral &&
           !part.region && !part.channels && identityOf(path) == identityOf(item.path);
}

}  // namespace

void Exporter::exportItem(const Item& item, const std::filesystem::path& path, ExportSubject subject) {
    SharedNode node;
    if (const std::exception_ptr failure = failureOf([&] { node = exportedNodeOf(item, subject); })) {
        m_messages->post({Severity::Error, tr("%1 was not exported. %2").arg(qtPath(path), textOf(failure))});
        return;
    }
    SaveOptions options = saveOptionsFor(*node);
    options.replace = true;
    const auto write = [=, &engine = m_jobs->engine()](const Task& task) {
        return save(filtered(engine, Graph(node), task).dataset, path, options, task);
    };
    start({path,
           [=] {
               return filesReplacedBy(node->isSource() ? *node->source() : node->description(), path,
                                      options);
           },
           write, [this, item] { m_loader->releaseIfClosed(item); },
           savesPaintingInPlace(item, *node, path) ? item.id : 0, item.work.painting},
          {});
}

void Exporter::exportFile(const std::filesystem::path& path, const Write& write) {
    start({path, std::bind_front(plainFileAt, path), write}, {});
}

void Exporter::start(const Request& request, const FileList& allowed) {
    // What the write has warned of, or else the files that the user must be asked about.
    using Outcome = std::variant<Warnings, FileList>;
    const std::filesystem::path& path = request.path;
    const auto work = [request, allowed,
                       inUse = filesInUse(*m_document, request.savedId)](const Task& task) -> Outcome {
        FileList replaced = request.replaced();
        requireUnused(request.path, replaced, inUse);
        if (!replaced.empty() && replaced != allowed) return replaced;
        return request.write(task);
    };
    const auto fail = [this, request](const std::exception_ptr& failure) {
        request.ended();
        if (isA<StaleFile>(failure))
            m_messages->post(
                {Severity::Error, tr("%1 was not exported. %2").arg(qtPath(request.path), textOf(failure))});
        else
            Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->read(
        {.label = tr("Exporting %1").arg(qt(displayName(path))), .onFailure = fail, .isExport = true}, work,
        [this, request](const Outcome& outcome) {
            if (const auto* const replaced = std::get_if<FileList>(&outcome)) {
                m_messages->ask(replacementQuestion(
                    request.path, *replaced, [this, request, files = *replaced] { start(request, files); }));
                return;
            }
            request.ended();
            if (request.savedId != 0) Q_EMIT paintingSaved(request.savedId, request.painting);
            const auto& warnings = std::get<Warnings>(outcome);
            QStringList text{tr("Exported %1.").arg(qtPath(request.path))};
            for (const Warning& warning : warnings) text << qt(warning.text);
            m_messages->post({warnings.empty() ? Severity::Notice : Severity::Warning, text.join(' ')});
        });
}

}  // namespace texelscope
