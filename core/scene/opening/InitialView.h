#pragma once

#include "core/engine/DeviceContext.h"
#include "core/io/Open.h"
#include "core/scene/items/Item.h"

namespace texelscope {

/// An image that steps read by name, as `--with` gives it, or one without a name that `--overlay` gives.
struct OtherInput {
    std::string name;
    std::filesystem::path path;
    Opening opening;
    /// The input's node, which is null until the file has been opened.
    SharedNode node;
};

/// What the command line asks the first sight of its files to be.
struct InitialView {
    /// Whether rays show the volume, and not a slice or a slab.
    bool castsRays() const { return pane == volumePane || mode >= RenderMode::Composite; }

    /// An axis, or `volumePane`.
    std::optional<int> pane;
    std::optional<std::int64_t> index;
    std::optional<RenderMode> mode;
    std::optional<double> thickness;
    std::optional<ValueRange> range;
    std::optional<std::string> colourMap;
    std::optional<double> exposure;
    std::optional<double> gamma;
    bool isLogarithmic = false;
    std::optional<ViewTransform> transform;
    std::optional<TransferFunction> transfer;
    std::optional<double> surface;
    Orbit orbit;
    /// How far a clipping plane that faces the eye has gone through the volume, from 0 to 1.
    std::optional<double> clipDepth;
    bool hasShadows = false;
    Steps steps;
    std::vector<OtherInput> others;
    /// The files to lay over the first one, lowest first.
    std::vector<OtherInput> overlays;
    /// The open items that the steps read by name. Only the window has any.
    Bindings bindings;
    /// In the window, a user's kernel waits for the compiler, and a step that cannot run says so on its card.
    bool isInWindow = false;
};

/// The datasets at a path, with any field that the opening asks for.
Contents contentsOf(const std::filesystem::path& path, const Opening& opening);

/// An item for one of a file's datasets, from its header alone.
Item itemOf(const std::filesystem::path& path, const Opening& opening, const Contents& contents,
            const Dataset& stored);

/// Reads the texels on the worker thread, and finds a range for them. What replaces a picture is read whole,
/// so that it is known to be sound. Otherwise a plane of a large volume is enough.
Item withInitialLook(Item item, bool replaces, DeviceContext& context, const Task& task);

/// The first look at an array that a program shows. Its range follows later versions, until the user sets
/// one.
Item withInitialLiveLook(Item item, DeviceContext& context, const Task& task);

/// A listed item as it is first shown: after its first look, with the view's steps, and laid out as the view
/// asks. Outside the window, it throws Error if a step cannot run.
Item initialItem(Item listed, const InitialView& view, DeviceContext& context, const Task& task);

/// Lays an item out as a view asks, and leaves its steps alone.
void applyStart(Item& item, const InitialView& start);

}  // namespace texelscope
