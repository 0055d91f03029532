#pragma once

#include "core/kernels/HostDevice.h"
#include "core/kernels/filters/Footprint.h"
#include <cmath>
#include <memory>
#include <vector>

namespace texelscope {

/// Where a table of a .cube file is, and the colours that it covers.
struct TableGrid {
    /// The place of a colour among the entries along each axis. What lies outside takes the nearest entry.
    HOST_DEVICE Float3 placeOf(const Float3& colour) const {
        const auto last = static_cast<float>(side - 1);
        const Float3 place = (colour - low) / step;
        return {fminf(fmaxf(place.x, 0), last), fminf(fmaxf(place.y, 0), last),
                fminf(fmaxf(place.z, 0), last)};
    }
    /// The entry before a place, which is never the last.
    HOST_DEVICE int entryBefore(float place) const {
        return static_cast<int>(fminf(place, static_cast<float>(side - 2)));
    }

    /// The entries along an axis, or 0 if there is no such table.
    int side = 0;
    /// The index of the table's first entry.
    int first = 0;
    Float3 low;
    Float3 step;
};

/// The arithmetic of a ColourTable, which a kernel can take.
struct TableLookUp {
    /// A colour with any NaN stays as it is.
    HOST_DEVICE Float3 operator()(const Float3* entries, const Float3& stored) const {
        if (std::isnan(stored.x) || std::isnan(stored.y) || std::isnan(stored.z)) return stored;
        Float3 colour = stored / white;
        if (curves.side > 0) colour = throughCurves(entries + curves.first, curves.placeOf(colour));
        if (cube.side > 0) colour = throughCube(entries + cube.first, cube.placeOf(colour));
        return colour * white;
    }

    /// The channels of red, green and blue. All others are copied.
    Int3 channels;
    /// The value that stands for 1, in the image and in the result.
    float white = 1;
    TableGrid curves;
    TableGrid cube;

private:
    HOST_DEVICE Float3 throughCurves(const Float3* entries, const Float3& place) const {
        Float3 colour;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const int entry = curves.entryBefore(place[axis]);
            const float part = place[axis] - static_cast<float>(entry);
            colour[axis] = ((1 - part) * entries[entry][axis]) + (part * entries[entry + 1][axis]);
        }
        return colour;
    }

    /// Blends the corners of a tetrahedron, which are on the way through a cell that takes the axes in the
    /// order of their fractions.
    HOST_DEVICE Float3 throughCube(const Float3* entries, const Float3& place) const {
        const Int3 cell{cube.entryBefore(place.x), cube.entryBefore(place.y), cube.entryBefore(place.z)};
        const Int3 strides{1, cube.side, cube.side * cube.side};
        const auto [x, y, z] = place - cell.as<float>();
        const float most = fmaxf(x, fmaxf(y, z));
        const float least = fminf(x, fminf(y, z));
        const float middle = fmaxf(fminf(x, y), fminf(fmaxf(x, y), z));
        const int firstStride = y == most ? strides.y : strides.z;
        const int lastStride = y == least ? strides.y : strides.x;
        const Float3* const near = entries + cell.dot(strides);
        const Float3* const far = near + (strides.x + strides.y + strides.z);
        return (*near * (1 - most)) + (near[x == most ? strides.x : firstStride] * (most - middle)) +
               (far[z == least ? -strides.z : -lastStride] * (middle - least)) + (*far * least);
    }
};

/// Takes colours through a curve for each channel and then through a cube, either of which may be missing.
struct ColourTable {
    static Footprint footprint() { return Footprint::point(); }

    TableLookUp lookUp;
    std::shared_ptr<const std::vector<Float3>> entries;
};

}  // namespace texelscope
