#pragma once

#include "core/data/ChannelGroups.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/data/sources/Selection.h"
#include "core/io/Format.h"
#include "core/scene/items/ItemGraph.h"
#include "core/scene/items/ViewState.h"
#include "core/scene/items/Work.h"

#include <filesystem>

namespace texelscope {

/// A dataset of any file.
struct DatasetPlace {
    std::filesystem::path path;
    OpenOptions options;
    std::string name;
    Selection selection;
};

/// How to get a dataset out of a path.
struct Opening {
    OpenOptions options;
    std::optional<std::string> dataset;
    /// The selection's region is cut out. Its frame, layer, face and level are where the view starts.
    Selection selection;
    /// The components of a field that is made of several files, in place of `options` and `dataset`.
    std::vector<DatasetPlace> components;
};

/// A point in one of an item's images, in coordinates where texel i has its centre at i + 0.5.
struct ImagePoint {
    Subresource subresource;
    Real3 position;
    /// The point is in the part of a pane that shows the reference.
    bool ofReference = false;
    /// The channel, if the point is in a sheet of channels.
    std::optional<int> channel;

    bool operator==(const ImagePoint&) const = default;
};

/// The step of another item whose result an item shows.
struct ResultOrigin {
    int itemId = 0;
    int stepId = 0;
};

/// The nodes of an item's comparison, which are kept for as long as both sides stay the same.
struct ComparisonNodes {
    SharedNode own;
    /// The reference in its own axis order, and in the item's.
    SharedNode other;
    SharedNode reordered;
    /// The error map of the item's mode of comparing. A mode that shows no error has the absolute one.
    SharedNode error;
    CompareMode mode = CompareMode::Toggle;
    /// In the mode of FLIP, the channels that it is of, and its map. `error` repeats that in every channel.
    std::vector<int> channels;
    SharedNode flip;
};

/// An open dataset.
struct Item {
    int id = 0;
    std::filesystem::path path;
    /// The files that the item was read from.
    std::vector<std::filesystem::path> files;
    Opening opening;
    std::string format;
    /// The item's file holds other datasets too.
    bool isOneOfSeveral = false;
    /// The dataset as its file has it. For a step's result this only describes `input`.
    std::shared_ptr<const Dataset> original;
    /// Describes what is on screen: the original after the shown steps. Texels come through `image`.
    std::shared_ptr<const Dataset> dataset;
    /// Where its texels lie, if they are unevenly spaced.
    UnevenGrid grid;
    /// Describes the result of the filters, if that can be taken for vectors.
    std::shared_ptr<const Dataset> field;
    std::vector<ChannelGroup> groups;
    /// The item's texels have been read, and it has a range.
    bool ready = false;
    /// Linked items with the same number share their range.
    int rangeGroup = 0;
    /// A patient's left is shown on the left.
    bool neurological = false;
    Work work;
    ViewState view;
    /// The steps are set aside while a key is held.
    bool showsOriginal = false;

    /// Whether the first look took the values for labels. Nothing if it has not judged them.
    std::optional<bool> looksLikeLabels;

    /// Present for an item that follows a step's result, and so has no file.
    std::optional<ResultOrigin> origin;
    /// The item is a label layer that started empty, and so has no file.
    bool isBlank = false;
    /// The node that the steps start from, which has any painted labels.
    SharedNode input;
    /// Why `input` does not follow its origin for now. Empty if it does.
    std::string inputFault;
    /// The nodes of the other items that the steps read. The document keeps them up to date.
    InputNodes otherInputs;
    ItemGraph graph;
    /// The node on screen: the filtered one, or what is shown of its field.
    SharedNode shown;
    ComparisonNodes compared;
    /// The items of the view's layers by their ids, each at the frame on screen. The document keeps them up
    /// to date.
    std::map<int, std::shared_ptr<const Item>> layerItems;

    bool hasFile() const { return !path.empty(); }
    /// Whether a running program has shown the item.
    bool isLive() const { return !hasFile() && !origin && !isBlank; }
    /// Whether the result is what the steps ask for, with no input missing and no step at fault.
    bool isComplete() const { return inputFault.empty() && !graph.fault; }
    /// Throws Error that says why the item is not complete.
    void requireComplete() const;
    /// Whether the item's data was only on a GPU that has failed.
    bool isLost() const;

    const Index3& fullSize() const { return dataset->layout.image.size; }
    Index3 sizeAt(std::int64_t level) const { return dataset->layout.imageAt(level).size; }
    /// The size of the level on screen.
    Index3 size() const { return sizeAt(view.subresource.level); }
    /// Conversions between the item's positions, its even positions, fractions of the image from 0 to 1, and
    /// world coordinates.
    Real3 evenOf(const Real3& position) const { return grid.even(position, size()); }
    Real3 fractionOf(const Real3& position) const { return evenOf(position) / size().as<double>(); }
    Real3 positionOf(const Real3& fraction) const {
        return grid.stored(fraction * size().as<double>(), size());
    }
    Real3 fractionAt(const Real3& world) const;
    /// The texels between two opposite corners in fractions, as far as the image goes. There is at least one.
    Region texelsBetween(const Real3& one, const Real3& other) const;
    bool contains(const Real3& position) const;
    bool isVolume() const { return fullSize().z > 1; }
    /// The panes show slices of one volume, which the crosshair moves through.
    bool showsSlices() const { return isVolume() && view.framing.arrangement == Arrangement::Single; }
    bool showsAllFaces() const {
        return dataset->layout.faces > 1 && (view.framing.arrangement == Arrangement::Faces ||
                                             view.framing.arrangement >= Arrangement::Cross);
    }
    bool showsAllChannels() const { return view.framing.arrangement == Arrangement::Channels; }
    bool showsPolar() const {
        return view.field.colour == FieldView::Colour::Polar && shown != filteredNode();
    }
    bool showsCurve() const {
        return view.plotsCurve && dimensionsOf(fullSize()) == 1 &&
               view.framing.arrangement == Arrangement::Single;
    }
    bool offers(Arrangement arrangement) const;
    /// How the flat picture covers all directions, if its proportions allow that it does.
    EnvironmentMap environmentMap() const;

    bool isComposite() const { return !view.channel && !groups.empty() && !showsAllChannels(); }
    bool isBlended() const {
        return view.blended && view.channel && !view.looks.empty() && !view.comparing.showsError() &&
               !showsAllChannels();
    }
    bool hasAlpha() const {
        return isComposite() && groups[view.group].alpha && !view.comparing.showsError();
    }
    /// An error map shows the largest of its channels' errors, through the colour map.
    bool usesColourMap() const { return (!isComposite() && !isBlended()) || view.comparing.showsError(); }
    /// The channels on screen, in their order, with alpha last.
    std::vector<int> shownChannels() const;
    /// The shown channels that the range applies to.
    std::vector<int> rangedChannels() const;
    /// The channels that are measured against a reference: those on screen, whichever way the two are
    /// compared.
    std::vector<int> comparedChannels() const;
    /// The channels whose values are written out: all of them, unless there are many.
    std::vector<int> listedChannels() const;

    /// A copy of the item with the tone of one cell of a sheet of channels. Nothing if all cells share the
    /// item's tone.
    std::optional<Item> withOwnToneOf(std::optional<int> channel) const;

    /// One channel by itself, or without one, all of them as they were first seen.
    void showAlone(std::optional<int> channel);
    /// After an edit, carries the range between the tone and the chosen channel's look.
    void keepLooksInStep(const ViewState& before);

    /// The result of the steps, or their input while they are set aside.
    const SharedNode& filteredNode() const { return showsOriginal ? input : graph.result(); }
    ImageRequest shownImage() const { return {shown, view.subresource}; }
    /// The channels of `field`.
    std::vector<int> components() const {
        return field->layout.image.channels == 2 ? std::vector{0, 1} : std::vector{0, 1, 2};
    }
    ImageRequest fieldImage() const { return {filteredNode(), view.subresource}; }
    /// Builds the nodes of the steps anew, and keeps the view on the same part of the picture.
    void followStack();
    /// Tells the filters whether the file's values are labels, unless the file says what they are.
    void takeForLabels(bool isLabels);

    /// What the result is compared with as its original: the texels that a last step has compressed, or else
    /// `input`.
    SharedNode originalNode() const;
    bool comparesWithOriginal() const { return view.comparing.referenceId == id; }
    /// The colouring of a part of the panes. The original keeps its own beside another quantity.
    const Colouring& colouringOf(bool ofReference) const;
    /// The transfer function on screen. The item's own is for its values, and not for their errors.
    TransferFunction shownTransfer() const {
        if (!view.comparing.showsError()) return colouringOf(false).transfer;
        return transferNamed(view.comparing.mode == CompareMode::SignedError ? "signed" : "ramp");
    }
    /// The image on screen. `imageAt` gives the image that holds another point.
    ImageRequest image() const { return imageAt({view.subresource}); }
    ImageRequest imageAt(const ImagePoint& imagePoint) const;

    /// The point that was picked last.
    ImagePoint pinned() const;
    /// Moves the crosshair to the texel nearest to an image point, and shows that image point's image.
    void pin(const ImagePoint& imagePoint);
    /// The texel that stands at an image point, by the address modes if the view goes on beyond the edges.
    std::optional<Index3> texelAt(const ImagePoint& imagePoint) const;
    /// Shows a level, or a blend of two, with the crosshair on the same part of the picture.
    void setLevel(double level);
    /// Takes the parts of a view that refer to other items, and so still hold for texels of another kind.
    void keepRelationsOf(const ViewState& earlier);

    /// The middle slices, fitted to their panes.
    Framing homeFraming() const;
    /// Brings every index and number of the view into range.
    void confineView();

private:
    void followLabelling();
    void followPainting();
    void buildNodes();
    void takeColouringFor(const Derivation& derivation);
    void followChannels();
    void followPass();
};

/// The middle of a texel.
ImagePoint imagePointOf(const Subresource& subresource, const Index3& texel);

}  // namespace texelscope
