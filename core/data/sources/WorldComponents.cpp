#include "core/data/sources/WorldComponents.h"

#include "core/data/geometry/FieldGrid.h"

#include <cstring>

namespace texelscope {
namespace {

class WorldComponentSource final : public Source {
public:
    explicit WorldComponentSource(const Dataset& field)
        : m_source(field.source), m_shape(field.layout.image), m_axes(field.componentAxes) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override {
        m_source->read(subresource, region, out);
        if (m_shape.type == ScalarType::Float32)
            rotate<float>(out);
        else
            rotate<double>(out);
    }

    void prepare(const Task& task) const override { m_source->prepare(task); }
    bool isSequential() const override { return m_source->isSequential(); }
    Index3 chunkSize() const override { return m_source->chunkSize(); }

private:
    template <class T>
    void rotate(WritableBytes texels) const {
        const std::size_t texelBytes = m_shape.texelBytes();
        for (std::size_t offset = 0; offset < texels.size(); offset += texelBytes) {
            std::array<T, 3> own{};
            std::array<T, 3> inWorld{};
            std::memcpy(own.data(), &texels[offset], texelBytes);
            // A weight of zero is left out, so that a NaN does not spread to the other components.
            for (int world = 0; world < 3; ++world)
                for (int component = 0; component < 3; ++component)
                    if (const double weight = m_axes[component][world]; weight != 0)
                        inWorld[world] += static_cast<T>(weight * own[component]);
            std::memcpy(&texels[offset], inWorld.data(), texelBytes);
        }
    }

    std::shared_ptr<const Source> m_source;
    ImageShape m_shape;
    Vector3<Real3> m_axes;
};

}  // namespace

std::optional<Dataset> withWorldComponents(const Dataset& field) {
    const ImageShape& shape = field.layout.image;
    const Vector3<Real3>& axes = field.componentAxes;
    const bool needsThird = shape.channels == 2 && (axes.x.z != 0 || axes.y.z != 0);
    if (axes == Dataset().componentAxes || !canBeField(field) || needsThird || !field.storesValues() ||
        (shape.type != ScalarType::Float32 && shape.type != ScalarType::Float64))
        return std::nullopt;
    Dataset result = field;
    result.componentAxes = Dataset().componentAxes;
    result.source = std::make_shared<WorldComponentSource>(field);
    return result;
}

}  // namespace texelscope
