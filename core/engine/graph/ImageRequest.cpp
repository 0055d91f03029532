#include "core/engine/graph/ImageRequest.h"
#include "core/engine/graph/Graph.h"

namespace texelscope {

ImageRequest::ImageRequest(std::shared_ptr<const Dataset> dataset, const Subresource& subresource,
                           const Steps& steps)
    : ImageRequest(Graph(std::move(dataset), steps).result(), subresource) {}

ImageRequest ImageRequest::imageOf(const SharedNode& input) const {
    const Layout& layout = input->layout();
    return {input,
            {layout.frames > 1 ? subresource.frame : 0, layout.layers > 1 ? subresource.layer : 0,
             layout.faces > 1 ? subresource.face : 0, layout.levels > 1 ? subresource.level : 0}};
}

}  // namespace texelscope
