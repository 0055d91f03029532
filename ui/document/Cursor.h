#pragma once

#include "ui/document/Document.h"

namespace texelscope {

/// The point that the status bar and the panels report on.
class Cursor : public QObject {
    Q_OBJECT

public:
    explicit Cursor(Document& document);

    /// Sets the image point under the mouse, which is nothing when the mouse is over no image.
    void hover(const std::optional<ImagePoint>& imagePoint);
    /// The image point under the mouse, or else the pinned one. There must be a current item.
    ImagePoint imagePoint() const;
    /// That image point if it is on a texel, and otherwise the crosshair.
    ImagePoint pointOnTexel() const;

Q_SIGNALS:
    /// The cursor has moved, or what is under it may have changed.
    void changed();
    /// A click in a slice has moved the crosshair. With Ctrl, it `adds` to a selection.
    void clicked(bool adds);

private:
    Document* m_document;
    std::optional<ImagePoint> m_hovered;
    /// What was on screen then. An image point means nothing in another item.
    int m_hoveredItem = 0;
    Subresource m_shownThen;
};

}  // namespace texelscope
