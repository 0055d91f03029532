#include "ui/controllers/Comparer.h"

#include "core/engine/analysis/FittingRange.h"
#include "core/scene/looks/ColourMaps.h"
#include "core/view/layout/PaneLayout.h"

namespace texelscope {
namespace {

constexpr std::string_view compareKey = "compare";

/// FLIP takes longer than all other measures, so a series or a step that is being edited only gets it with
/// its map.
bool wantsFlip(const Item& item) {
    const bool isOnePicture = item.dataset->isColour && item.view.pass.empty() && !item.isVolume() &&
                              item.dataset->layout.frames == 1;
    return item.view.comparing.mode == CompareMode::FlipError ||
           (isOnePicture && item.isComposite() && item.work.stack.empty());
}

/// The error at the end of the colour bar. That is the largest one, unless it is so far beyond the rest that
/// the map would be blank. It stays near the largest even then, so that rounding noise is not shown as error.
double reachOfErrors(const ImageRequest& errors, std::span<const int> channels, DeviceContext& context,
                     const Task& task) {
    const auto reachOf = [](const FittingRange& found) {
        return std::max(-found.range.low, found.range.high);
    };
    const double largest = reachOf(fullRange(context, errors, channels, task));
    const double usual = reachOf(robustRange(context, errors, channels, task));
    return usual < largest / 4 ? std::max(usual, largest / 8) : largest;
}

}  // namespace

void revealTexel(Document& document, const TexelPlace& place) {
    document.editItem([&](Item& item) {
        constexpr double legiblePixels = 80;
        goTo(item, imagePointOf(place.subresource, place.texel), legiblePixels);
        if (std::ranges::count(item.shownChannels(), place.channel) == 0) item.showAlone(place.channel);
    });
}

Comparer::Comparer(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &Comparer::follow);
    // An item from a workspace brings its own range.
    connect(&document, &Document::rowsInserted, this, [this](const QModelIndex&, int first, int last) {
        for (const Item& item : std::span(m_document->items()).subspan(first, last + 1 - first))
            if (item.ready)
                m_fitted[item.id] = {item.view.comparing.referenceId, item.view.comparing.mode,
                                     item.comparedChannels()};
    });
}

void Comparer::setMode(CompareMode mode) {
    m_document->edit([&](ViewState& view) {
        if (std::exchange(view.comparing.mode, mode) == mode) return;
        view.errorTone.colourMap = mode == CompareMode::SignedError ? divergingColourMap : "inferno";
        view.errorTone.isLogarithmic = false;
        // FLIP's maps are always shown in this way, so that they can be compared.
        if (mode == CompareMode::FlipError) view.errorTone = {.colourMap = "magma"};
    });
}

void Comparer::goToLargestError() {
    if (m_result) revealTexel(*m_document, m_result->largestAt);
}

void Comparer::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

void Comparer::follow() {
    const Item* const item = m_document->current();
    std::optional<Pair> pair;
    if (item != nullptr && item->view.comparing.reference) {
        if (m_wanted || !item->comparesWithOriginal())
            pair = {ImageRequest(item->compared.own),
                    ImageRequest(item->compared.other),
                    {.channels = item->comparedChannels(), .wantsFlip = wantsFlip(*item)}};
        fitErrorRange(*item);
    }
    if (std::exchange(m_pair, pair) == pair) return;
    m_jobs->abandon(compareKey);
    m_result.reset();
    Q_EMIT changed();
    if (!pair) return;

    const auto measure = [&engine = m_jobs->engine(), pair = *pair](const Task& task) {
        return compare(engine, pair.own.node, pair.reference.node, pair.options, task);
    };
    m_jobs->read({tr("Comparing"), {.key = std::string(compareKey)}}, measure,
                 [this](const Comparison& result) {
                     m_result = result;
                     Q_EMIT changed();
                 });
}

void Comparer::fitErrorRange(const Item& item) {
    const Comparing& comparing = item.view.comparing;
    const std::tuple subject(comparing.referenceId, comparing.mode, item.comparedChannels());
    if (!comparing.showsError() || std::exchange(m_fitted[item.id], subject) == subject ||
        comparing.mode == CompareMode::FlipError)
        return;
    m_jobs->compute({tr("Finding the range"), {.priority = Priority::Statistics, .key = "error range"}},
                    std::bind_front(reachOfErrors, item.image(), item.rangedChannels()),
                    [this, id = item.id](double reach) {
                        m_document->editItem([&](Item& shown) {
                            const bool isSigned = shown.view.comparing.mode == CompareMode::SignedError;
                            if (shown.id == id) shown.view.errorTone.setRange({isSigned ? -reach : 0, reach});
                        });
                    });
}

}  // namespace texelscope
