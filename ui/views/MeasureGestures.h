#pragma once

#include "core/view/layout/Tile.h"
#include "ui/controllers/Measurer.h"
#include "ui/document/Document.h"
#include "ui/document/History.h"

namespace texelscope {

/// Makes, reshapes and moves measurements. Points are placed by dragging, or by clicks in any slices.
class MeasureGestures {
public:
    /// The mouse, in a slice.
    struct Pointer {
        Tile tile;
        QPointF pixel;
        /// How many pixels the mouse may be from something and still grab it.
        double reach = 0;
    };

    MeasureGestures(Document& document, History& history, Measurer& measurer)
        : m_document(&document), m_history(&history), m_measurer(&measurer) {}

    /// `press`, `move` and `release` handle the left button, and return whether they used the event.
    bool press(const Pointer& pointer);
    bool move(const Pointer& pointer);
    bool release(const Pointer& pointer);

    /// Discards a measurement that is still being placed.
    void cancel();
    bool isPlacing() const { return m_hold && m_hold->isNew; }
    /// Whether a press would take hold of a measurement.
    bool isOver(const Pointer& pointer) const { return holdAt(pointer).has_value(); }

private:
    struct Hold {
        /// The measurement as it was when it was grabbed.
        Measurement before;
        /// The handle that is dragged. Without a handle, the whole measurement moves.
        std::optional<int> handle;
        Real3 from;
        QPointF pressed;
        bool isNew = false;
        bool hasMoved = false;
    };

    std::optional<Hold> holdAt(const Pointer& pointer) const;
    std::vector<Real3> pointsFor(const Hold& hold, const Tile& tile, const Real3& to) const;

    Document* m_document;
    History* m_history;
    Measurer* m_measurer;
    std::optional<Hold> m_hold;
};

}  // namespace texelscope
