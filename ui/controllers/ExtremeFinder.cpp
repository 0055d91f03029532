#include "ui/controllers/ExtremeFinder.h"
#include "ui/controllers/Comparer.h"

namespace texelscope {
namespace {

constexpr std::string_view extremesKey = "extremes";

}  // namespace

ExtremeFinder::ExtremeFinder(Document& document, Jobs& jobs) : m_document(&document), m_jobs(&jobs) {
    connect(&document, &Document::changed, this, &ExtremeFinder::follow);
}

bool ExtremeFinder::usesReference() const {
    const Item* const item = m_document->current();
    return m_prefersReference && item != nullptr && item->view.comparing.reference;
}

ExtremeFinder::Subject ExtremeFinder::subjectOf(const Item& item) const {
    return {item.id, item.shownImage(), usesReference() ? item.compared.reordered : nullptr,
            item.comparedChannels()};
}

void ExtremeFinder::start(bool usesReference) {
    m_prefersReference = usesReference;
    find(subjectOf(*m_document->current()), false);
}

void ExtremeFinder::stop() {
    m_jobs->abandon(extremesKey);
    m_subject.reset();
    m_texels.reset();
    Q_EMIT changed();
}

void ExtremeFinder::follow() {
    if (!m_subject) return;
    const Item* const item = m_document->current();
    if (item == nullptr || item->id != m_subject->itemId)
        stop();
    else if (const Subject subject = subjectOf(*item); subject != m_subject)
        find(subject, false);
}

void ExtremeFinder::find(const Subject& subject, bool revealsFirst) {
    constexpr std::size_t listed = 50;
    m_subject = subject;
    m_texels.reset();
    m_row = -1;
    Q_EMIT changed();
    const auto fail = [this](const std::exception_ptr& failure) {
        if (!m_jobs->isRunning(extremesKey)) stop();
        Q_EMIT m_jobs->failed(failure);
    };
    m_jobs->compute(
        {tr("Finding extreme texels"), {.key = std::string(extremesKey)}, fail},
        [subject](DeviceContext& context, const Task& task) {
            return extremeTexelsOf(context, subject.image, subject.reference, subject.channels, listed, task);
        },
        [this, revealsFirst](std::vector<ExtremeTexel> texels) {
            m_texels = std::move(texels);
            Q_EMIT changed();
            if (revealsFirst) reveal(0);
        });
}

void ExtremeFinder::reveal(int row) {
    if (!m_texels || m_texels->empty()) return;
    const auto count = static_cast<int>(m_texels->size());
    m_row = (row + count) % count;
    revealTexel(*m_document, TexelPlace(m_texels->at(m_row).place));
    Q_EMIT changed();
}

void ExtremeFinder::step(int rows) {
    if (m_texels) {
        reveal(m_row < 0 && rows < 0 ? rows : m_row + rows);
        return;
    }
    find(subjectOf(*m_document->current()), true);
    Q_EMIT started();
}

}  // namespace texelscope
