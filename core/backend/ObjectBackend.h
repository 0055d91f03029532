#pragma once

#include "core/backend/FilterBackend.h"
#include "core/backend/objects/ObjectSums.h"

namespace texelscope {

struct MeshPiece;
struct MeshSlab;

/// One channel of an image.
struct ChannelOperand {
    const ImageShape& shape() const { return image.storage->shape(); }
    /// Whether some value of the channel is no float.
    bool needsDoubles() const { return !fitsFloats(shape().type) || !image.rescale.isIdentity(); }

    /// Whether floats could be wrong about which values are above a floor, or without one, which are not 0.
    bool needsDoublesFor(const std::optional<double>& floor) const {
        return needsDoubles() && (floor || bytesOf(shape().type) == 8 || !image.rescale.isIdentity());
    }

    Operand image;
    int channel = 0;
};

/// A brick of an image of labels, and the same brick of any image of values.
struct MeasuredBrick {
    ChannelOperand labels;
    std::optional<Operand> values;
    /// The place of the brick's first texel in the image.
    Index3 corner;
    /// The width of each of the brick's texels over the image's mean, along one axis after another. Empty for
    /// an image that is evenly spaced.
    std::vector<float> widths;
};

/// Finds, changes and measures the objects in masks and labels. Every back end gives the same bits.
class ObjectBackend : public Interface {
public:
    /// Applies an operation, and returns the milliseconds spent computing.
    virtual double apply(const ObjectOperation& operation, const OperationArgs& arguments) = 0;
    /// The sums of each label but 0 and NaN, in any order. Throws Error for a label that is no whole number.
    virtual ObjectSums measure(const MeasuredBrick& brick, const Task& task) = 0;
    /// The vertices and triangles that a slab of a volume adds to its mesh.
    virtual MeshPiece mesh(const MeshSlab& slab, const Task& task) = 0;
    /// Frees the scratch memory that is kept from one algorithm to the next. Returns whether there was any.
    virtual bool releaseScratch() { return false; }
};

/// Whether an algorithm's indices of 32 bits are enough for an image. They are for about two billion texels.
bool suitsAlgorithms(const Index3& size);

/// The most scratch memory that an operation takes for an input. The table of KeepObjects is not counted,
/// since only the labels can tell its size.
std::int64_t scratchBytesOf(const ObjectOperation& operation, const ImageShape& input,
                            const Rescale& rescale);

}  // namespace texelscope
