#include "ui/controllers/ObjectFinder.h"
#include "core/base/Stopwatch.h"
#include "core/engine/graph/Graph.h"
#include "core/engine/sampling/ExactTexels.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/items/LabelLayers.h"
#include "core/view/layout/PaneLayout.h"

namespace texelscope {
namespace {

constexpr std::string_view measuringKey = "objects";
constexpr std::string_view listingKey = "listing objects";

SharedNode whereNotZero(const SharedNode& image) {
    return applyStep(Step::parse("calc:expr=(v<0)|(v>0)"), image);
}

}  // namespace

ObjectFinder::ObjectFinder(Document& document, Cursor& cursor, Jobs& jobs)
    : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &ObjectFinder::follow);
    connect(&cursor, &Cursor::clicked, this, &ObjectFinder::pickAtCrosshair);
    m_lull.setSingleShot(true);
    m_lull.setInterval(80);
    connect(&m_lull, &QTimer::timeout, this, [this] {
        if (std::exchange(m_quickEdits, 0) >= busyEdits) Q_EMIT busyChanged();
    });
}

void ObjectFinder::noteEdit() {
    m_lull.start();
    if (++m_quickEdits == busyEdits) Q_EMIT busyChanged();
}

void ObjectFinder::setWanted(bool wanted) {
    m_wanted = wanted;
    follow();
}

void ObjectFinder::setHeld(bool held) {
    m_isHeld = held;
    follow();
}

void ObjectFinder::restart() {
    m_subject.reset();
    follow();
}

std::optional<ObjectFinder::Subject> ObjectFinder::subjectOf(const Item& item, QString& fault) const {
    const ObjectsView& view = item.view.objects;
    const Item* const listed = listedItemOf(item);
    if (!item.ready || listed == nullptr || (!m_wanted && view.colourColumn.empty())) return std::nullopt;
    const ImageRequest labels = labelsOf(*listed);
    Subject subject{item.id, {labels}};
    const auto tryTo = [&](const auto& work) {
        if (const std::exception_ptr failure = failureOf(work)) fault = capitalised(textOf(failure));
    };
    const Item* const values = m_document->find(view.valuesId);
    tryTo([&] {
        subject.images = MeasuredImages::of(
            labels.node, values != nullptr ? values->graph.result() : valuesUnder(item), listedImageOf(item));
    });
    if (const Item* const whole = m_document->find(view.wholeId); whole != nullptr)
        tryTo([&] {
            subject.covering = MeasuredImages::of(whereNotZero(labelsOf(*whole).node),
                                                  whereNotZero(labels.node), labels.subresource);
        });
    return subject;
}

void ObjectFinder::follow() {
    const Item* const item = m_document->current();
    // The original is only shown for a moment.
    if (item != nullptr && (item->showsOriginal || m_isHeld) && m_subject && m_subject->itemId == item->id)
        return;
    QString fault;
    const std::optional<Subject> subject = item != nullptr ? subjectOf(*item, fault) : std::nullopt;
    const std::optional<Subject> before = std::exchange(m_subject, subject);
    const bool hasOtherFault = std::exchange(m_faultOfChoice, fault) != fault;
    if (hasOtherFault || subject != before) m_fault = fault;
    const bool isSameItem = subject && before && subject->itemId == before->itemId;
    if (!isSameItem && (before || m_listing)) {
        for (const std::string_view key : {measuringKey, listingKey}) m_jobs->abandon(key);
        m_listing.reset();
        m_selected.clear();
        m_selectedCount = 0;
    }
    if (subject && subject != before) measure(*subject, isSameItem);
    if (isSameItem && subject != before) noteEdit();
    if (hasOtherFault || subject != before) Q_EMIT changed();
    if (subject)
        choose([&](ListingChoice& choice) { choice.colourColumn = item->view.objects.colourColumn; });
}

void ObjectFinder::measure(const Subject& subject, bool letsRunningFinish) {
    // A job that is quick is left to finish, so that a drag shows tables on its way.
    constexpr std::int64_t patienceMilliseconds = 300;
    const auto fail = [this](const std::exception_ptr& failure) {
        if (isA<DeviceLost>(failure) || isA<StaleFile>(failure)) Q_EMIT m_jobs->failed(failure);
        if (m_jobs->isRunning(measuringKey)) return;
        m_fault = isA<Cancelled>(failure) ? tr("Measuring was cancelled.") : capitalised(textOf(failure));
        take(nullptr);
    };
    m_jobs->compute(
        {tr("Measuring objects"),
         {.priority = Priority::Statistics,
          .key = std::string(measuringKey),
          .letsRunningFinish =
              letsRunningFinish && m_jobs->millisecondsOf(measuringKey) < patienceMilliseconds,
          .due = letsRunningFinish ? dueInDrag(m_milliseconds) : std::nullopt},
         fail},
        [subject](DeviceContext& context, const Task& task) {
            const Stopwatch stopwatch;
            std::optional<double> share;
            if (subject.covering) {
                const ObjectTable whole = ObjectTable::of(context, *subject.covering, task);
                share = whole.rows() > 0 ? whole.valuesOf(0, 0).mean : std::nan("");
            }
            const auto table =
                std::make_shared<const ObjectTable>(ObjectTable::of(context, subject.images, task));
            return std::tuple(table, share, stopwatch.milliseconds());
        },
        [this, images = subject.images](const auto& found) {
            const auto& [table, share, milliseconds] = found;
            m_milliseconds = milliseconds;
            list(images, table, share);
        });
}

void ObjectFinder::list(const MeasuredImages& images, const std::shared_ptr<const ObjectTable>& table,
                        std::optional<double> share) {
    m_jobs->read(
        {tr("Sorting objects"), {.key = std::string(listingKey)}},
        [=, choice = m_choice](const Task&) {
            return std::make_shared<const ObjectListing>(images, table, share, choice);
        },
        [this](std::shared_ptr<const ObjectListing> listing) {
            if (listing->choice != m_choice) list(listing->images, listing->table, listing->shareOfMask);
            take(std::move(listing));
        });
}

void ObjectFinder::choose(const std::function<void(ListingChoice&)>& change) {
    const ListingChoice before = m_choice;
    change(m_choice);
    // A listing that is under way may be of a newer table, and is made again when it comes.
    if (m_choice != before && m_listing && !m_jobs->isRunning(listingKey))
        list(m_listing->images, m_listing->table, m_listing->shareOfMask);
}

void ObjectFinder::take(std::shared_ptr<const ObjectListing> listing) {
    const bool keepsSelection = listing && m_listing && listing->images.labels == m_listing->images.labels;
    m_listing = std::move(listing);
    if (!keepsSelection) {
        m_selected.assign(m_listing ? m_listing->table->rows() : 0, false);
        m_selectedCount = 0;
    }
    Q_EMIT changed();
    m_document->edit([this](ViewState& view) {
        if (m_selectedCount == 0) view.objects.selected.reset();
        view.objects.colours = m_listing ? m_listing->colours : std::nullopt;
        if (view.objects.colours) view.objects.colourRange = m_listing->colourRange;
    });
}

void ObjectFinder::select(const std::function<bool(std::size_t)>& isSelected) {
    if (!m_listing) return;
    std::vector<bool> selected(m_selected.size());
    for (std::size_t row = 0; row < selected.size(); ++row) selected[row] = isSelected(row);
    if (selected == m_selected) return;
    m_selected = std::move(selected);
    m_selectedCount = std::ranges::count(m_selected, true);
    // Neighbours get different numbers, so that each has an outline.
    const auto numberOf = [this](std::size_t row) {
        return m_selected[row] ? static_cast<float>((row % (1 << 24)) + 1) : NAN;
    };
    const std::optional<ImageRequest> image =
        m_selectedCount > 0 ? std::optional(m_listing->imageOf("Selected Objects", numberOf)) : std::nullopt;
    Q_EMIT selectionChanged();
    m_document->edit([&](ViewState& view) { view.objects.selected = image; });
}

void ObjectFinder::goTo(std::size_t row) {
    if (!m_listing) return;
    const Index3 texel = (m_listing->table->centroidOf(row) + Real3{0.5, 0.5, 0.5}).as<std::int64_t>();
    const Dataset& labels = m_listing->images.labels.described();
    const Index3 size = m_listing->images.labels.shape().size;
    const Real3 fraction =
        UnevenGrid(labels).even(imagePointOf({}, texel).position, size) / size.as<double>();
    m_document->editItem([&](Item& item) {
        const Real3 position = item.positionOf(fractionsBetween(labels, *item.dataset)(fraction));
        texelscope::goTo(item, imagePointOf(item.view.subresource, position.as<std::int64_t>()));
    });
}

void ObjectFinder::pickAtCrosshair(bool adds) {
    const Item* const item = m_document->current();
    if (!isCurrent() || item->showsOriginal) return;
    const std::optional<Index3> under =
        texelUnder(*item, item->fractionOf(imagePointOf({}, item->view.framing.crosshair).position),
                   m_listing->images.labels);
    if (!under) return;
    m_jobs->compute(
        {.terms = {Priority::View, "picking an object"}},
        [labels = m_listing->images.labels, texel = under->as<int>()](DeviceContext& context,
                                                                      const Task& task) {
            return valuesAt(context, labels, 0, std::array{texel}, task).front();
        },
        [this, adds, table = m_listing->table](const Number& label) {
            if (!m_listing || m_listing->table != table) return;
            const std::optional<std::size_t> found = table->rowOf(label);
            select([&](std::size_t row) { return (row == found) != (adds && m_selected[row]); });
            if (found) Q_EMIT picked(*found);
        });
}

}  // namespace texelscope
