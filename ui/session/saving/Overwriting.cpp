#include "ui/session/saving/Overwriting.h"

#include "core/io/Open.h"
#include "core/io/Replacement.h"
#include "core/io/store/Destination.h"
#include "core/view/Wording.h"

#include <fmt/format.h>
#include <set>

namespace texelscope {
FileList filesInUse(const Document& document, int exceptId) {
    std::set<const Provenance*> seen;
    FileList files;
    for (const Item& item : document.items()) {
        if (item.id == exceptId) continue;
        // A field that is combined of several files has no provenance.
        const Provenance* const provenance = item.original->provenance.get();
        if (provenance == nullptr || seen.insert(provenance).second)
            std::ranges::copy(provenance != nullptr ? provenance->files : item.files,
                              std::back_inserter(files));
    }
    return files;
}

void requireUnused(const std::filesystem::path& path, const FileList& replaced, const FileList& inUse) {
    for (const std::filesystem::path& old : replaced) {
        std::error_code ignored;
        const bool isStore = is_directory(old, ignored);
        for (const std::filesystem::path& used : inUse)
            if (const std::filesystem::path real = resolvedPath(used);
                isAtOrBelow(real, old) || (isStore && isAtOrBelow(old, real)))
                throw FileError(
                    path.string(),
                    fmt::format(
                        "writing it would destroy {}, which an open item is read from. Choose another name.",
                        displayName(old)));
    }
}

FileList plainFileAt(const std::filesystem::path& path) {
    return namingFile(path.string(), [&] { return Replacement(path).existing(); });
}

Question replacementQuestion(const std::filesystem::path& path, const FileList& replaced,
                             const std::function<void()>& replace) {
    const QString name = qt(displayName(path));
    QStringList names;
    for (const std::filesystem::path& old : replaced) names << qtPath(old);
    const QString text = replaced.size() == 1 ? QObject::tr("Saving %1 replaces a file that already exists:")
                                              : QObject::tr("Saving %1 replaces files that already exist:");
    return {.text = text.arg(name) + "\n\n" + shortList(names),
            .discardLabel = QObject::tr("&Replace"),
            .discard = replace};
}

}  // namespace texelscope
