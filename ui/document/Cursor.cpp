#include "ui/document/Cursor.h"

namespace texelscope {

Cursor::Cursor(Document& document) : m_document(&document) {
    connect(&document, &Document::changed, this, &Cursor::changed);
}

void Cursor::hover(const std::optional<ImagePoint>& imagePoint) {
    const Item* const item = m_document->current();
    if (item == nullptr) return;
    m_hovered = imagePoint;
    m_hoveredItem = item->id;
    m_shownThen = item->view.subresource;
    Q_EMIT changed();
}

ImagePoint Cursor::imagePoint() const {
    const Item& item = *m_document->current();
    const Layout& layout = item.dataset->layout;
    const bool stillThere = m_hovered && m_hoveredItem == item.id && m_shownThen == item.view.subresource &&
                            layout.contains(m_hovered->subresource);
    return stillThere && (item.view.beyondEdges || item.texelAt(*m_hovered)) ? *m_hovered : item.pinned();
}

ImagePoint Cursor::pointOnTexel() const {
    const Item& item = *m_document->current();
    const ImagePoint point = imagePoint();
    return item.texelAt(point) ? point : imagePointOf(item.view.subresource, item.view.framing.crosshair);
}

}  // namespace texelscope
