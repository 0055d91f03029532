#include "core/link/Fetching.h"

#include "core/data/sources/Conversion.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/live/LiveSource.h"
#include "core/link/Message.h"

#include <nlohmann/json.hpp>

namespace texelscope {
namespace {

/// The envelope of a fetched array. The array has the axes that it was shown or stored with, and any that it
/// has gained.
Envelope envelopeOfArray(const ImageRequest& item, const Layout& layout) {
    const ImageShape& image = layout.image;
    std::string type(nameOf(image.type));
    std::int64_t channels = image.channels;
    const Dataset& source = *item.node->source();
    if (LiveSource::of(source) != nullptr && item.node->isSource()) {
        const ElementType shown = elementTypeOf(source);
        if (!shown.isBfloat16) type = shown.name;
        if (shown.isComplex) channels = 1;
    }
    constexpr std::string_view letters = "btzyxc";
    const std::array shape{
        layout.layers * layout.faces, layout.frames, image.size.z, image.size.y, image.size.x, channels};
    std::string axes = source.axes.empty() && LiveSource::of(source) == nullptr ? "yx" : source.axes;
    for (std::size_t axis = letters.size(); axis-- > 0;)
        if (shape.at(axis) > 1 && axes.find(letters[axis]) == std::string::npos)
            axes.insert(letters[axis] == 'c' ? axes.size() : 0, 1, letters[axis]);
    return {MessageKind::Done, nlohmann::json{{"type", type}, {"shape", shape}, {"axes", axes}}.dump(),
            shape[0] * shape[1] * image.bytes()};
}

}  // namespace

void sendArray(const ImageRequest& item, Engine& engine, const Connection& connection, const Task& task) {
    Dataset result = filtered(engine, item.node, task).dataset;
    result = converted(result, result.valueType());
    std::vector<Subresource> images = result.layout.subresources();
    std::erase_if(images, [](const Subresource& image) { return image.level > 0; });
    std::ranges::sort(images, {}, [](const Subresource& image) {
        return std::tuple(image.layer, image.face, image.frame);
    });

    bool hasBegun = false;
    try {
        readPieces(result, slabsOf(result, images), task, [&](const Piece&, const HostBuffer& texels) {
            if (!std::exchange(hasBegun, true)) envelopeOfArray(item, result.layout).writeTo(connection);
            connection.write(texels.bytes());
            return true;
        });
    } catch (const std::exception&) {
        if (hasBegun) throw Disconnected();
        throw;
    }
}

}  // namespace texelscope
