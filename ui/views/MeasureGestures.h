#pragma once

#include "ui/session/Workbench.h"

namespace texelscope {

/// Makes, reshapes and moves measurements. Points are placed by dragging, or by clicks in any slices.
class MeasureGestures {
public:
    /// The mouse, in a slice.
    struct Pointer {
        Tile tile;
        QPointF pixel;
        /// How many pixels from something it may be, and still take it.
        double reach = 0;
    };

    explicit MeasureGestures(Workbench& bench) : m_bench(&bench) {}

    /// The mouse handlers are for the left button, and return whether the event was theirs.
    bool press(const Pointer& pointer);
    bool move(const Pointer& pointer);
    bool release(const Pointer& pointer);

    /// Takes back a measurement that is still being placed.
    void cancel();
    bool isPlacing() const { return m_hold && m_hold->isNew; }
    /// Whether a press would take hold of a measurement.
    bool isOver(const Pointer& pointer) const { return holdAt(pointer).has_value(); }

private:
    struct Hold {
        /// As it was when it was taken.
        Measurement before;
        /// Without one, all of it moves.
        std::optional<int> handle;
        Real3 from;
        QPointF pressed;
        bool isNew = false;
        bool hasMoved = false;
    };

    std::optional<Hold> holdAt(const Pointer& pointer) const;
    std::vector<Real3> pointsFor(const Hold& hold, const Tile& tile, const Real3& to) const;

    Workbench* m_bench;
    std::optional<Hold> m_hold;
};

}  // namespace texelscope
