#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/data/Dataset.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {

/// The element type of an array in the program that shows it.
struct ElementType {
    /// Takes NumPy's name for a type, or "bfloat16". Throws Error for any other.
    explicit ElementType(std::string name);

    /// The bytes of one scalar. A complex number has two scalars.
    int scalarBytes() const { return isBfloat16 ? 2 : bytesOf(stored); }
    int bytes() const { return scalarBytes() * (isComplex ? 2 : 1); }

    std::string name;
    bool isBfloat16;
    bool isComplex;
    /// The scalar type that holds the elements exactly.
    ScalarType stored;
};

/// How a program asks for an array to be shown. What it leaves out stays as it is.
struct LiveLook {
    bool operator==(const LiveLook&) const = default;

    std::optional<ValueRange> range;
    std::string colourMap;
    /// The names of the items to show side by side, with this one among them.
    std::vector<std::string> sideBySide;
};

/// An array that a running program shows. Its lists go by its axes, slowest first.
struct LiveArray {
    struct OnDevice {
        ForeignHandle handle;
        /// The array's offset and strides in the allocation, in bytes.
        std::int64_t offset = 0;
        std::vector<std::int64_t> strides;
    };

    std::string name;
    ElementType type{"uint8"};
    std::vector<std::int64_t> shape;
    /// The letters of the axes. If empty, they are taken from the item that the array changes, or else
    /// guessed.
    std::string axes;
    bool guessesChannelsFirst = false;
    /// The spacing along x, y and z only.
    std::vector<double> spacing;
    /// The array's position in the item, if it replaces only a region.
    std::optional<std::vector<std::int64_t>> at;
    bool appends = false;
    /// The item to overlay, and whether as labels.
    std::string over;
    std::optional<bool> isLabels;
    std::optional<Geometry> geometry;
    /// A name for each channel, or none.
    std::vector<std::string> channelNames;
    LiveLook look;

    /// Whether the array takes the place of all of its item.
    bool replacesAll() const { return !at && !appends; }

    /// The texels, which are in either `onDevice` or `onHost`. Texels on the host are dense, and of the
    /// stored type.
    std::optional<OnDevice> onDevice;
    HostBuffer onHost;
};

/// How a live array changes an item, and where its texels go. The whole plan is checked before any texel is
/// touched.
struct LiveArrayPlan {
    /// `old` is the item of that name, and `under` the one that it overlays. Either may be null. Throws
    /// BadData.
    LiveArrayPlan(const LiveArray& incoming, const Dataset* old, const Dataset* under);

    /// Where one image of the array is in the other process's memory.
    Strided stridedOf(const LiveArray& incoming, const Subresource& image) const;

    /// The description of the item's next version, which has no source yet.
    Dataset result;
    StoredArray array;
    /// The array's own letters, slowest first.
    std::string axes;
    /// Where the array's first image goes, and which part of each image it fills.
    Subresource first;
    Region region;
};

/// Throws BadData unless every element is aligned, and lies inside an allocation of that size.
void requireInside(const LiveArray& incoming, std::int64_t allocationBytes);

/// What `LiveArray::type` was for a live dataset.
ElementType elementTypeOf(const Dataset& live);

}  // namespace texelscope
