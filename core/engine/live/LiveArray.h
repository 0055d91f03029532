#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/data/Dataset.h"
#include "core/io/arrays/StoredArray.h"

namespace texelscope {

/// What an array's elements are in the program that shows it.
struct ElementType {
    /// NumPy's name, or "bfloat16". Throws Error for any other.
    explicit ElementType(std::string name);

    /// A complex number has two.
    int scalarBytes() const { return isBfloat16 ? 2 : bytesOf(stored); }
    int bytes() const { return scalarBytes() * (isComplex ? 2 : 1); }

    std::string name;
    bool isBfloat16;
    bool isComplex;
    /// What holds them exactly.
    ScalarType stored;
};

/// An array that a running program shows. Its lists go by its axes, slowest first.
struct LiveArray {
    struct OnDevice {
        ForeignHandle handle;
        /// These count bytes.
        std::int64_t offset = 0;
        std::vector<std::int64_t> strides;
    };

    std::string name;
    ElementType type{"uint8"};
    std::vector<std::int64_t> shape;
    /// Without these, they are those of the item that it changes, or else a guess.
    std::string axes;
    bool guessesChannelsFirst = false;
    /// For x, y and z alone.
    std::vector<double> spacing;
    /// Where it goes in the item, if it is only a region.
    std::optional<std::vector<std::int64_t>> at;
    bool appends = false;
    /// The item to overlay, and whether as labels.
    std::string over;
    std::optional<bool> isLabels;

    /// One of these has the texels. Those on the host are dense, and of the stored type.
    std::optional<OnDevice> onDevice;
    HostBuffer onHost;
};

/// What a showing makes of an item, and where its texels go. All of this is checked before any is touched.
struct LiveArrayPlan {
    /// `old` is the item of that name, and `under` the one that it overlays. Either may be null. Throws
    /// BadData.
    LiveArrayPlan(const LiveArray& incoming, const Dataset* old, const Dataset* under);

    /// Where one image of the array is in the other process's memory.
    Strided stridedOf(const LiveArray& incoming, const Subresource& image) const;

    /// It has no source yet.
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
