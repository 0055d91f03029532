#pragma once

#include "core/data/Dataset.h"
#include "core/data/geometry/Affine.h"

namespace texelscope {

/// Whether a dataset's channels can be taken for the two or three components of a vector.
bool canBeField(const Dataset& dataset);
/// Whether a dataset's channels can be a vector's components, and nothing marks them as colours, microscopy
/// channels, a complex number or the like.
bool isField(const Dataset& dataset);

/// What derivatives need to know of one index along one axis.
template <class Real>
struct LineMetrics {
    /// The finite-difference weights of the previous, this and the next texel, as in NumPy's gradient.
    Vector3<Real> weights;
    /// On a latitude axis: the cosine of the latitude, and its tangent divided by the Earth's radius.
    Real cosine = 1;
    Real curvature = 0;
};

/// The grid data that kernels need for one index along one axis.
struct GridLine : LineMetrics<double> {
    template <class Real>
    constexpr const LineMetrics<Real>& in() const {
        if constexpr (sizeof(Real) == 4)
            return narrow;
        else
            return *this;
    }

    LineMetrics<float> narrow;
    /// The reciprocal of the distance from this texel to the next.
    float texelsPerUnit = 0;
    float roughCosine = 1;
    /// The offset from the texel's centre to its even position, as UnevenGrid defines that.
    float evenShift = 0;
};

/// A field's grid as a kernel takes it.
struct GridView {
    constexpr const GridLine& line(int axis, int index) const {
        return lines[(axis > 0 ? size.x : 0) + (axis > 1 ? size.y : 0) + index];
    }

    /// Converts a vector at a position into texels along each axis.
    constexpr Vector3<float> inTexels(const Vector3<float>& position, const Vector3<float>& vector) const {
        Vector3<float> texels = roughToAxes.step(vector);
        float cosine = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const float place =
                std::min(std::max(position[axis] - 0.5F, 0.0F), static_cast<float>(size[axis] - 1));
            const int cell = static_cast<int>(place);
            const GridLine& before = line(axis, cell);
            texels[axis] *= before.texelsPerUnit;
            if (axis == latitude)
                cosine = before.roughCosine +
                         ((line(axis, std::min(cell + 1, size[axis] - 1)).roughCosine - before.roughCosine) *
                          (place - static_cast<float>(cell)));
        }
        for (int axis = 0; axis < 3; ++axis)
            if (axis == longitude) texels[axis] /= std::max(cosine, 1e-3F);
        return texels;
    }

    constexpr Vector3<float> evenPosition(Vector3<float> position) const {
        for (int axis = 0; axis < 3 && isUneven; ++axis) {
            const float place = position[axis] - 0.5F;
            const int cell = std::max(std::min(static_cast<int>(place), size[axis] - 2), 0);
            const float before = line(axis, cell).evenShift;
            const float after = line(axis, std::min(cell + 1, size[axis] - 1)).evenShift;
            position[axis] += before + ((after - before) * (place - static_cast<float>(cell)));
        }
        return position;
    }

    /// The grid lines of x, then those of y, and then those of z.
    const GridLine* lines = nullptr;
    Vector3<int> size;
    /// The map from a vector's components to its components along the index axes.
    Transform toAxes;
    Affine<float> roughToAxes;
    /// The index axes of longitude and latitude on a sphere, or -1 for any other grid.
    int longitude = -1;
    int latitude = -1;
    bool isUneven = false;
};

/// The true distances between a field's texels: on stretched axes too, and in metres on the Earth.
class FieldGrid {
public:
    /// Builds the grid of the field's level that has the given size.
    FieldGrid(const Dataset& field, const Index3& size);

    /// The grid of a box within the field. The box's sides keep the finite differences that they have in the
    /// whole field.
    FieldGrid part(const Region& box) const;

    /// The reason why distances are unknown along an axis that the vectors need, or empty if all are known.
    /// Such an axis counts as infinitely long.
    const std::string& obstacle() const { return m_obstacle; }
    const std::string& unit() const { return m_unit; }
    const std::vector<GridLine>& lines() const { return m_lines; }
    /// The grid as a kernel takes it. `lines` points to this grid's lines, or to a copy of them.
    GridView view(const GridLine* lines) const;
    GridView view() const { return view(m_lines.data()); }

private:
    /// Adds one axis to the grid. `upward` is the vertical component of the axis's unit vector.
    void addAxis(int axis, AxisCoordinates along, const std::string& unitOfX, double upward, bool isNeeded);
    void addLines(const std::vector<double>& distances, const std::vector<double>& latitudes);

    GridView m_view;
    std::vector<GridLine> m_lines;
    std::string m_unit;
    std::string m_obstacle;
};

}  // namespace texelscope
