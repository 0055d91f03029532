#pragma once

#include "core/data/geometry/Affine.h"
#include "core/data/geometry/UnevenGrid.h"
#include "core/engine/analysis/ValueSummary.h"
#include "core/engine/surveys/ObjectSurvey.h"

namespace texelscope {

class Graph;

/// The images that a table is made from, which lie on one grid.
struct MeasuredImages {
    /// Throws Error unless the labels have one channel, and any values lie on their grid.
    static MeasuredImages of(const SharedNode& labels, const SharedNode& values, const Subresource& image);

    /// How many frames can be measured. Labels of one frame serve every frame of the values, and the reverse.
    std::int64_t frames() const;
    MeasuredImages atFrame(std::int64_t frame) const;
    ObjectSurvey survey() const { return {labels, values}; }
    bool operator==(const MeasuredImages&) const = default;

    ImageRequest labels;
    std::optional<ImageRequest> values;
};

/// The image that a graph's objects were found in: its input, or else the first result that is a quantity on
/// their grid. Null if there is none.
SharedNode imageUnderObjects(const Graph& graph);

/// The measures of each object of an image of labels, in the order of the labels. Lengths are in the data's
/// unit, and the volume of an object in a picture is its area.
class ObjectTable {
public:
    struct Column {
        std::string heading() const;

        std::string name;
        std::string unit;
        std::function<Number(const ObjectTable&, std::size_t row)> at;
    };

    ObjectTable(const MeasuredImages& images, ObjectSums sums);
    static ObjectTable of(DeviceContext& context, const MeasuredImages& images, const Task& task);

    std::size_t rows() const { return m_sums.shapes.size(); }
    /// The measures that apply to these images, as single numbers.
    const std::vector<Column>& columns() const { return m_columns; }
    /// The row of a label, if it has an object.
    std::optional<std::size_t> rowOf(const Number& label) const;

    Number labelOf(std::size_t row) const;
    std::uint64_t labelBitsOf(std::size_t row) const { return m_sums.shapes[row].label; }
    std::int64_t countOf(std::size_t row) const {
        return static_cast<std::int64_t>(m_sums.shapes[row].count);
    }
    double volumeOf(std::size_t row) const;
    /// The mean of the texels' indices, and that place in the world.
    Real3 centroidOf(std::size_t row) const;
    Real3 positionOf(std::size_t row) const;
    Region boxOf(std::size_t row) const;
    /// The diameter of the ball, or in a picture the disc, that has the same volume.
    double diameterOf(std::size_t row) const;
    /// The lengths of the axes of the ellipsoid or ellipse that has the same second moments, longest first.
    Real3 axesOf(std::size_t row) const;
    bool touchesEdge(std::size_t row) const { return m_sums.shapes[row].touchesEdgeOf(m_size); }
    const std::vector<std::string>& channelNames() const { return m_channelNames; }
    /// Converts a minimum or a maximum to the measured image's type, if that is exact.
    Number asValue(double extreme) const;
    ValueSummary valuesOf(std::size_t row, std::size_t channel) const {
        return ValueSummary::of(m_sums.values[(row * m_sums.channels) + channel]);
    }

    /// The number of axes along which the image has more than one texel, but at least 2.
    int dimensions() const { return m_dimensions; }
    /// The units, which are empty if the data states none.
    const std::string& lengthUnit() const { return m_unit; }
    std::string volumeUnit() const;
    double totalVolume() const;
    double imageVolume() const { return m_texelVolume * m_size.as<double>().product(); }

private:
    void addShapeColumns();
    void addValueColumns(const std::string& unit);

    ObjectSums m_sums;
    Index3 m_size;
    int m_dimensions;
    bool m_hasUnsignedLabels;
    UnevenGrid m_grid;
    /// From even indices to the world.
    Transform m_toWorld;
    double m_texelVolume = 1;
    std::string m_unit;
    std::vector<std::string> m_channelNames;
    ScalarType m_valueType = ScalarType::Float64;
    std::vector<Column> m_columns;
};

}  // namespace texelscope
