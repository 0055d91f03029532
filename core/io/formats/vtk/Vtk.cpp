#include "core/io/formats/vtk/Vtk.h"

#include "core/io/arrays/Codecs.h"

namespace texelscope {

Index3 VtkGrid::sizeOf(bool ofCells) const {
    Index3 size = points;
    for (int axis = 0; axis < 3; ++axis)
        if (ofCells && size[axis] > 1) --size[axis];
    return size;
}

StoredArray VtkGrid::arrayOf(ScalarType type, std::int64_t components, bool ofCells) const {
    return StoredArray::of({sizeOf(ofCells), components, type});
}

Dataset VtkGrid::datasetOf(std::string name, const StoredArray& array, bool ofCells) const {
    Dataset dataset{.name = std::move(name), .layout = array.layout(), .geometry = geometry};
    dataset.geometry.origin = geometry.worldPosition((points - sizeOf(ofCells)).as<double>() * 0.5);
    dataset.geometry.originAssumed = false;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> values = coordinates.at(axis);
        if (std::ssize(values) != points[axis]) continue;
        if (ofCells && values.size() > 1) {
            for (std::size_t cell = 0; cell + 1 < values.size(); ++cell)
                values[cell] = (values[cell] + values[cell + 1]) / 2;
            values.pop_back();
        }
        if (values.size() > 1)
            dataset.geometry.setSpacing(axis, (values.back() - values.front()) /
                                                  static_cast<double>(values.size() - 1));
        dataset.geometry.origin[axis] = values.front();
        dataset.coordinates.at(axis) = std::make_shared<AxisCoordinates>(
            AxisCoordinates{std::string(1, "xyz"[axis]), "", std::move(values)});
    }
    dataset.isAuxiliary = dataset.name == "vtkGhostType" || dataset.name == "vtkValidPointMask";
    const std::int64_t channels = dataset.layout.image.channels;
    dataset.isColour = array.type == ScalarType::UInt8 && (channels == 3 || channels == 4);
    if (channels == 3 && !dataset.isColour) dataset.channelNames = {"x", "y", "z"};
    return dataset;
}

SharedBytes bytesOfBits(SharedBytes packed, std::int64_t count) {
    return bytesDecodedOnce(count, [packed = std::move(packed)](WritableBytes out, const Task& task) {
        std::vector<std::byte> bits(divideRoundingUp<std::size_t>(out.size(), 8));
        packed->decoded(task);
        packed->read(0, bits);
        unpackBits(bits, out);
    });
}

}  // namespace texelscope
