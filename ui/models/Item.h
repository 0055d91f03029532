#pragma once

#include "core/data/Selection.h"
#include "core/engine/ImageRequest.h"
#include "core/io/Format.h"

#include <QPointF>

namespace texelscope {

/// How a pane looks at its slice.
struct Camera {
    /// From the middle of the image to the middle of the pane, in texels to the right and down.
    QPointF pan;
    /// The pixels across a texel. Without it, the image fits the pane.
    std::optional<double> zoom;

    bool operator==(const Camera&) const = default;
};

/// Where the user is looking. Linked items share it.
struct Framing {
    Index3 crosshair;
    /// For the slices across x, y and z.
    Vector3<Camera> cameras;
    /// The axis of the one slice that fills the window, if any does.
    std::optional<int> soleAxis;

    bool operator==(const Framing&) const = default;
};

struct StackEntry {
    Step step;
    bool enabled = true;

    bool operator==(const StackEntry&) const = default;
};

/// All that the user can change about the sight of an item.
struct ViewState {
    Framing framing;
    Subresource subresource;
    /// Without one, a colour picture shows all its channels and other data its first.
    std::optional<int> channel;
    ValueRange range;
    std::string colourMap = "gray";
    double gamma = 1;
    Interpolation interpolation = Interpolation::Nearest;
    std::vector<StackEntry> stack;
    /// The filters are set aside for a moment.
    bool showsOriginal = false;

    bool operator==(const ViewState&) const = default;
};

/// How to get a dataset out of a path.
struct Opening {
    OpenOptions options;
    std::optional<std::string> dataset;
    /// Its region and level are cut out. Its frame and layer are where the view starts.
    Selection selection;
};

/// An open dataset.
struct Item {
    int id = 0;
    std::filesystem::path path;
    Opening opening;
    std::string format;
    std::shared_ptr<const Dataset> dataset;
    /// Its texels have been read, and it has a range.
    bool ready = false;
    /// Linked items with the same number share their range.
    int rangeGroup = 0;
    ViewState view;

    const Index3& size() const { return dataset->layout.image.size; }
    bool isVolume() const { return size().z > 1; }
    bool canComposite() const { return dataset->isColour && dataset->layout.image.channels > 1; }
    bool isComposite() const { return canComposite() && !view.channel; }
    bool showsAlpha() const { return isComposite() && dataset->layout.image.channels % 2 == 0; }

    /// The channels on screen, in their order, with alpha last.
    std::vector<int> shownChannels() const;

    /// Those of them that the range applies to.
    std::vector<int> rangedChannels() const;

    Steps enabledSteps() const;

    /// What is on screen.
    ImageRequest image() const {
        return {dataset, view.subresource, view.showsOriginal ? Steps() : enabledSteps()};
    }

    /// The middle slices, fitted to their panes.
    Framing homeFraming() const;

    /// Brings every index and number of the view into range.
    void confineView();
};

}  // namespace texelscope
