#include "core/engine/live/ProgramArrays.h"

#include "core/base/Text.h"
#include "core/io/Open.h"

namespace texelscope {

std::string usualLettersOf(std::string_view axes) {
    std::string letters = lowercased(axes);
    for (char& letter : letters)
        if (const std::size_t index = std::string_view("ndhw").find(letter); index != std::string_view::npos)
            letter = std::string_view("bzyx")[index];
    return letters;
}

std::array<std::int64_t, 6> arrayShapeOf(const Layout& layout) {
    const ImageShape& image = layout.image;
    return {layout.layers * layout.faces,
            layout.frames,
            image.size.z,
            image.size.y,
            image.size.x,
            image.channels};
}

std::string lettersCovering(std::string axes, const std::array<std::int64_t, 6>& shape) {
    for (std::size_t axis = arrayLetters.size(); axis-- > 0;)
        if (const char letter = arrayLetters[axis];
            shape.at(axis) > 1 && axes.find(letter) == std::string::npos)
            axes.insert(letter == 'c' ? axes.size() : 0, 1, letter);
    return axes;
}

Dataset describedArray(std::string name, std::string axes, const Layout& layout) {
    Dataset dataset{.name = std::move(name), .layout = layout, .axes = std::move(axes)};
    const ImageShape& image = layout.image;
    dataset.isColour = (image.channels == 3 || image.channels == 4) &&
                       (image.size.z == 1 || image.type == ScalarType::UInt8);
    dataset.isUnscaled =
        dataset.isColour && image.type != ScalarType::UInt8 && image.type != ScalarType::UInt16;
    completeDescription(dataset);
    return dataset;
}

}  // namespace texelscope
