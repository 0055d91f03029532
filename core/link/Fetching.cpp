#include "core/link/Fetching.h"

#include "core/data/sources/Conversion.h"
#include "core/data/sources/Pieces.h"
#include "core/engine/graph/Filtered.h"
#include "core/engine/live/LiveSource.h"
#include "core/engine/live/ProgramArrays.h"
#include "core/io/text/GeometryJson.h"
#include "core/link/Message.h"

namespace texelscope {
namespace {

/// The envelope of a fetched array. The array has the axes that it was shown or stored with, and any that it
/// has gained.
Envelope envelopeOfArray(const ImageRequest& item, const Layout& layout, bool hasGeometry) {
    const ImageShape& image = layout.image;
    std::string type(nameOf(image.type));
    std::array shape = arrayShapeOf(layout);
    const Dataset& source = *item.node->source();
    if (LiveSource::of(source) != nullptr && item.node->isSource()) {
        const ElementType shown = elementTypeOf(source);
        if (!shown.isBfloat16) type = shown.name;
        if (shown.isComplex) shape.back() = 1;
    }
    const std::string axes = source.axes.empty() && LiveSource::of(source) == nullptr ? "yx" : source.axes;
    Json header{{"type", type}, {"shape", shape}, {"axes", lettersCovering(axes, shape)}};
    if (hasGeometry) header["geometry"] = jsonOf(item.described().geometry);
    return {MessageKind::Done, header.dump(-1, ' ', false, Json::error_handler_t::replace),
            shape[0] * shape[1] * image.bytes()};
}

}  // namespace

void sendArray(const ImageRequest& item, bool hasGeometry, Engine& engine, const Connection& connection,
               const Task& task) {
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
            if (!std::exchange(hasBegun, true))
                envelopeOfArray(item, result.layout, hasGeometry).writeTo(connection);
            connection.write(texels.bytes());
            return true;
        });
    } catch (const std::exception&) {
        if (hasBegun) throw Disconnected();
        throw;
    }
}

}  // namespace texelscope
