#pragma once

#include "core/data/Dataset.h"
#include "core/data/geometry/Affine.h"

namespace texelscope {

/// Whether its channels can be taken for the two or three components of a vector.
bool canBeField(const Dataset& dataset);
/// Whether nothing says that they are anything else, such as colours, stains or a complex number.
bool isField(const Dataset& dataset);

/// What kernels need to know of the texels with one index along one axis.
struct GridLine {
    /// Of the texel before, this one and the one after, in NumPy's gradient.
    Real3 weights;
    /// Along a latitude: its cosine, and its tangent over the Earth's radius.
    double cosine = 1;
    double curvature = 0;
    /// From this texel to the next.
    float texelsPerUnit = 0;
    float roughCosine = 1;
    /// From the texel's centre to its even position, as an UnevenGrid has that.
    float evenShift = 0;
};

/// A field's grid as a kernel takes it.
struct GridView {
    constexpr const GridLine& line(int axis, int index) const {
        return lines[(axis > 0 ? size.x : 0) + (axis > 1 ? size.y : 0) + index];
    }

    /// For a vector at a position: how many texels it goes along each axis.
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

    /// Those of x, then of y, and then of z.
    const GridLine* lines = nullptr;
    Vector3<int> size;
    /// From a vector's components to its parts along the index axes.
    Transform toAxes;
    Affine<float> roughToAxes;
    /// On a sphere, which axes these are. Otherwise -1.
    int longitude = -1;
    int latitude = -1;
    bool isUneven = false;
};

/// The true distances between a field's texels: on stretched axes too, and in metres on the Earth.
class FieldGrid {
public:
    /// For the level of that size.
    FieldGrid(const Dataset& field, const Index3& size);

    /// That of a box of the field, whose sides keep the differences that they have within the whole.
    FieldGrid part(const Region& box) const;

    /// Why distances along an axis that the vectors need are unknown. Empty if none is. Such an axis counts
    /// as endlessly long.
    const std::string& obstacle() const { return m_obstacle; }
    const std::string& unit() const { return m_unit; }
    const std::vector<GridLine>& lines() const { return m_lines; }
    /// Over the lines, or a copy of them.
    GridView view(const GridLine* lines) const;
    GridView view() const { return view(m_lines.data()); }

private:
    /// `upward` is the vertical part of its unit vector.
    void addAxis(int axis, AxisCoordinates along, const std::string& unitOfX, double upward, bool isNeeded);
    void addLines(const std::vector<double>& distances, const std::vector<double>& latitudes);

    GridView m_view;
    std::vector<GridLine> m_lines;
    std::string m_unit;
    std::string m_obstacle;
};

}  // namespace texelscope
