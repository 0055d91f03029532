#include "ui/session/Alternatives.h"

#include "core/view/Wording.h"

namespace texelscope {
namespace {

Message offerOfFrames(const std::vector<std::filesystem::path>& files, Loader& loader,
                      const Document& document) {
    const auto replaceItems = [&loader, &document, files] {
        const std::set<std::filesystem::path> paths(files.begin(), files.end());
        const std::string folder = identityOf(absolute(files.front()).parent_path());
        std::vector<int> ids;
        for (const Item& item : document.items())
            if (item.hasFile() && !item.opening.options.asFrames &&
                (paths.contains(item.path) || identityOf(item.path) == folder))
                ids.push_back(item.id);
        Q_EMIT loader.closingAsked(ids, [&loader, files] { loader.openAsFrames(files); });
    };
    return {Severity::Notice,
            Loader::tr("These %1 files are numbered, and may be a series in time.").arg(files.size()),
            Loader::tr("Open as frames"), replaceItems};
}

}  // namespace

std::optional<Message> alternativeTo(const Listing& listing, Loader& loader, const Document& document) {
    const Item& item = listing.items[listing.preferred];
    const auto inPlaceOfItem = [&](const std::function<void()>& open) {
        return [&loader, id = item.id, open] { Q_EMIT loader.closingAsked({id}, open); };
    };
    if (listing.isPartOfSeries)
        return Message{Severity::Notice,
                       Loader::tr("%1 is one file of a series.").arg(qt(item.dataset->name)),
                       Loader::tr("Open the series"), inPlaceOfItem([&loader, path = item.path] {
                           loader.open({absolute(path).parent_path()}, {.options = {.seriesOf = path}});
                       })};
    if (const auto& files = item.opening.options.files;
        !files.empty() && (listing.items.size() == 1 || item.opening.options.asFrames))
        return Message{Severity::Notice,
                       (item.opening.options.asFrames
                            ? Loader::tr("These %1 files were opened as frames.")
                            : Loader::tr("These %1 files were opened as one stack."))
                           .arg(files.size()),
                       Loader::tr("Open them separately"),
                       inPlaceOfItem([&loader, files] { loader.openSeparately(files); })};
    // Numbered colour pictures of one size open as a stack, but a game's textures may be named so too.
    constexpr std::int64_t fewSlices = 12;
    if (item.format.ends_with(" stack") && item.original->isColour &&
        item.original->layout.image.channels >= 3 && item.fullSize().z > fewSlices)
        return Message{Severity::Notice,
                       Loader::tr("These %1 pictures were opened as one stack.").arg(item.fullSize().z),
                       Loader::tr("Browse them as textures"),
                       inPlaceOfItem([&loader, path = item.path] { Q_EMIT loader.browserAsked(path); })};
    if (!listing.numbered.empty()) return offerOfFrames(listing.numbered, loader, document);
    if (listing.fields.empty()) return std::nullopt;
    return Message{Severity::Notice,
                   Loader::tr("%1 look like the components of a vector field.")
                       .arg(qt(listing.fields.front()).replace(',', ", ")),
                   Loader::tr("Show the field"),
                   [&loader, path = item.path, options = item.opening.options,
                    field = listing.fields.front()] { loader.open({path}, {options, field}); }};
}

}  // namespace texelscope
