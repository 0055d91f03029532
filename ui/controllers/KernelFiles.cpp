#include "ui/controllers/KernelFiles.h"

#include "core/engine/steps/Filters.h"
#include "core/view/Wording.h"

namespace texelscope {
namespace {

std::string compileKeyOf(const std::filesystem::path& path) {
    return "compile " + path.string();
}

}  // namespace

KernelFiles::KernelFiles(Document& document, StackEditor& editor, Jobs& jobs)
    : m_document(&document), m_editor(&editor), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &KernelFiles::follow);
    connect(&m_watch, &FileWatch::changed, this, [this](const FileWatch::Files& files) {
        for (const std::filesystem::path& path : files) compile(path);
    });
}

void KernelFiles::add(const std::filesystem::path& path) {
    if (const std::exception_ptr failure = failureOf([&] { m_editor->add(Step(kernelFilterFrom(path))); }))
        Q_EMIT m_jobs->failed(failure);
}

QString KernelFiles::faultOf(const std::filesystem::path& path) const {
    const auto found = m_faults.find(path);
    return found != m_faults.end() ? found->second : QString();
}

void KernelFiles::restart() {
    for (const std::filesystem::path& path : m_files) compile(path);
    m_editor->rewrite([](StackEntry& entry) { entry.awaitsCompiler = entry.step.filter->kernel != nullptr; });
}

void KernelFiles::follow() {
    FileWatch::Files files;
    FileWatch::Files due;
    for (const Item& item : m_document->items())
        for (const StackEntry& entry : item.work.stack) {
            // A kernel from a workspace is not even compiled until it is switched on.
            if (!entry.step.filter->kernel || (entry.awaitsCompiler && !entry.enabled &&
                                               !m_filters.contains(entry.step.filter->kernel->path)))
                continue;
            const std::filesystem::path& path = entry.step.filter->kernel->path;
            files.insert(path);
            // A file that comes back by an undo was not watched meanwhile.
            if (!m_files.contains(path) || (entry.awaitsCompiler && faultOf(path).isEmpty()))
                due.insert(path);
        }
    if (std::exchange(m_files, files) != files) m_watch.watch(files);
    for (const std::filesystem::path& path : due)
        if (!m_jobs->isRunning(compileKeyOf(path))) compile(path);
}

void KernelFiles::compile(const std::filesystem::path& path) {
    m_jobs->compute(
        {tr("Compiling %1").arg(qtPath(path.filename())),
         {Priority::View, compileKeyOf(path)},
         [this, path](const std::exception_ptr& failure) { setFault(path, textOf(failure)); }},
        [path, last = m_filters[path]](DeviceContext& context, const Task&) {
            SharedFilter filter = kernelFilterFrom(path);
            // Results are kept by filter, so the same text stays the same filter.
            if (last && last->kernel->text == filter->kernel->text) filter = last;
            context.backend().filters().compile(filter->kernel);
            return filter;
        },
        [this, path](const SharedFilter& filter) {
            m_filters[path] = filter;
            m_editor->rewrite([&](StackEntry& entry) {
                if (entry.step.filter->kernel && entry.step.filter->kernel->path == path)
                    entry = {Step(filter, entry.step), entry.enabled, false, entry.awaitsPermission,
                             entry.id};
            });
            setFault(path, {});
        });
}

void KernelFiles::setFault(const std::filesystem::path& path, const QString& fault) {
    m_faults[path] = fault;
    Q_EMIT changed();
}

}  // namespace texelscope
