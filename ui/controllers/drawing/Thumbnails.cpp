#include "ui/controllers/drawing/Thumbnails.h"
#include "core/scene/items/ItemObjects.h"
#include "core/scene/opening/InitialView.h"
#include "core/view/pictures/Picture.h"

namespace texelscope {
namespace {

constexpr std::chrono::milliseconds calm(600);

std::pair<std::string, bool> subjectOf(const Item& item) {
    return {item.shown->key(), item.ready};
}

QImage thumbnailOf(Item item, DeviceContext& context, const Task& task) {
    constexpr int side = 96;
    constexpr std::int64_t smallBytes = 4 << 20;
    const bool isHeld = context.residency().holds(item.shownImage());
    const bool isSmall = item.shown->isSource() && item.original->layout.checkedBytes() <= smallBytes;
    if (!isHeld && !isSmall) return {};
    if (!item.ready) item = withInitialLook(std::move(item), false, context, task);
    item = drawnItem(item);
    item.view.layers.clear();
    item.view.comparing = {};
    item.view.slab = {};
    item.view.field = {};
    item.view.objects = {.isVisible = false};
    item.view.isVisible = true;
    item.view.opacity = 1;
    item.view.beyondEdges = false;
    // A small object is likelier to be at the crosshair than in the middle.
    item.view.framing = {.crosshair = item.view.framing.crosshair};
    const QImage image =
        Picture({item, PaneAxes::mainAxisOf(item), {side, side}}, context, task).finished({});
    if (!isHeld) context.forget([&](const ImageRequest& held) { return held == item.shownImage(); });
    return image;
}

}  // namespace

Thumbnails::Thumbnails(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    m_calm.setSingleShot(true);
    connect(&m_calm, &QTimer::timeout, this, &Thumbnails::drawNext);
    connect(&document, &Document::changed, this, [this] {
        // An item in sight keeps its row as it is while its steps change, so nothing else would ask again.
        for (const int id : m_document->onScreen()) {
            of(id);
            for (const Layer& layer : m_document->find(id)->view.layers) of(layer.itemId);
        }
        if (!m_wanted.empty()) m_calm.start(calm);
    });
    connect(&document, &Document::rowsRemoved, this, [this] {
        std::erase_if(m_entries,
                      [this](const auto& entry) { return m_document->find(entry.first) == nullptr; });
    });
}

QImage Thumbnails::of(int id) {
    constexpr std::size_t mostWanted = 40;
    const Item* const item = m_document->find(id);
    if (item == nullptr) return {};
    const Entry& entry = m_entries[id];
    if (entry.subject != subjectOf(*item) && std::ranges::count(m_wanted, id) == 0) {
        if (m_wanted.size() == mostWanted) m_wanted.erase(m_wanted.begin());
        m_wanted.push_back(id);
        if (!m_calm.isActive()) m_calm.start(calm);
    }
    return entry.image;
}

void Thumbnails::drawNext() {
    std::erase_if(m_wanted, [this](int id) { return m_document->find(id) == nullptr; });
    if (m_wanted.empty()) return;
    if (!m_jobs->running().empty()) {
        m_calm.start(calm);
        return;
    }
    const Item& item = *m_document->find(m_wanted.front());
    m_wanted.erase(m_wanted.begin());
    m_entries[item.id].subject = subjectOf(item);
    const auto goOn = [this] {
        if (!m_calm.isActive()) m_calm.start(std::chrono::milliseconds(5));
    };
    // A file that cannot be read says so when it is shown.
    m_jobs->compute({.onFailure = [goOn](const std::exception_ptr&) { goOn(); }},
                    std::bind_front(thumbnailOf, item), [this, goOn, id = item.id](const QImage& image) {
                        if (!image.isNull() && m_entries.contains(id)) m_entries[id].image = image;
                        Q_EMIT drawn();
                        goOn();
                    });
}

}  // namespace texelscope
