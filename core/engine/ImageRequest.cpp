#include "core/engine/ImageRequest.h"

#include "core/data/Conversion.h"

namespace texelscope {

Dataset ImageRequest::described() const {
    Dataset result = dataset->fill ? converted(*dataset, dataset->valueType()) : *dataset;
    for (const Step& step : steps) step.filter->describe(step.arguments, result);
    return result;
}

}  // namespace texelscope
