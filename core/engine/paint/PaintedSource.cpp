#include "core/engine/paint/PaintedSource.h"
#include "core/data/VisitScalar.h"
#include "core/data/sources/Conversion.h"
#include <fmt/format.h>

namespace texelscope {
namespace {

class BlankSource final : public Source {
public:
    void read(const Subresource& /*subresource*/, const Region& /*region*/,
              WritableBytes out) const override {
        std::ranges::fill(out, WritableBytes::value_type{});
    }
};

/// Whether a type holds every whole number from 0 to `label`.
bool holdsUpTo(ScalarType type, std::int64_t label) {
    const int digits = visitScalar(type, []<class T>() { return std::numeric_limits<T>::digits; });
    return std::cmp_less_equal(std::bit_width(static_cast<std::uint64_t>(label)), digits);
}

/// The narrowest type that holds both a type's values and a label.
ScalarType typeFor(ScalarType own, std::int64_t label) {
    using enum ScalarType;
    using Ladder = std::array<ScalarType, 3>;
    if (holdsUpTo(own, label)) return own;
    const bool isSigned = visitScalar(own, []<class T>() { return std::numeric_limits<T>::is_signed; });
    Ladder wider = isSigned ? Ladder{Int16, Int32, Int64} : Ladder{UInt16, UInt32, UInt64};
    if (isFloat(own)) wider = {Float32, Float64, Float64};
    return *std::find_if(wider.begin(), wider.end() - 1,
                         [&](ScalarType type) { return holdsUpTo(type, label); });
}

}  // namespace

PaintedSource::PaintedSource(std::shared_ptr<const Dataset> original, Painting painting, ScalarType type)
    : m_original(std::move(original)), m_painting(std::move(painting)), m_type(type),
      m_under(m_original->storesValues() && m_original->layout.image.type == type
                  ? m_original->source
                  : converted(*m_original, type).source) {}

std::string PaintedSource::lineage() const {
    const std::uint64_t version = m_original->source->version();
    return m_under == m_original->source ? std::to_string(version)
                                         : fmt::format("{} as {}", version, static_cast<int>(m_type));
}

void PaintedSource::read(const Subresource& subresource, const Region& region, WritableBytes out) const {
    m_under->read(subresource, region, out);
    m_painting.applyTo(subresource.frame, region, m_type, out);
}

bool suitsPainting(const Dataset& dataset) {
    const Layout& layout = dataset.layout;
    return dataset.kind != ValueKind::Quantity && layout.image.channels * layout.layers * layout.faces == 1;
}

Dataset painted(const std::shared_ptr<const Dataset>& original, const Painting& painting) {
    const ScalarType type = typeFor(original->valueType(), painting.highestLabel());
    Dataset dataset = *original;
    dataset.layout.image.type = type;
    dataset.layout.levels = 1;
    dataset.layout.pyramid.clear();
    dataset.rescale = {};
    dataset.fill.reset();
    if (painting.highestLabel() > 1) dataset.kind = ValueKind::Labels;
    dataset.isFiltered = true;
    dataset.source = std::make_shared<const PaintedSource>(original, painting, type);
    return dataset;
}

Painting paintingOn(const Dataset& dataset) {
    const PaintedSource* const source = PaintedSource::of(dataset);
    return source != nullptr ? source->painting() : Painting();
}

std::shared_ptr<const Source> blankSource() {
    return std::make_shared<const BlankSource>();
}

}  // namespace texelscope
