#pragma once

#include "core/data/Dataset.h"
#include "core/engine/paint/Painting.h"

namespace texelscope {

/// A dataset's texels with a painting over them. The dataset's own source is never written.
class PaintedSource final : public Source {
public:
    PaintedSource(std::shared_ptr<const Dataset> original, Painting painting, ScalarType type);

    /// The source of a dataset that `painted` has made, or null for any other.
    static const PaintedSource* of(const Dataset& dataset) {
        return dynamic_cast<const PaintedSource*>(dataset.source.get());
    }

    const std::shared_ptr<const Dataset>& original() const { return m_original; }
    const Painting& painting() const { return m_painting; }
    /// A text that is the same for all sources whose stored texels differ only where their paintings do.
    /// Unless the values had to be converted, it is the original source's version.
    std::string lineage() const;

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;
    void prepare(const Task& task) const override { m_under->prepare(task); }
    bool isSequential() const override { return m_under->isSequential(); }
    Index3 chunkSize() const override { return m_under->chunkSize(); }

private:
    std::shared_ptr<const Dataset> m_original;
    Painting m_painting;
    ScalarType m_type;
    /// The original's values, in the painted type.
    std::shared_ptr<const Source> m_under;
};

/// Whether a dataset is an image or a series of labels, with one channel.
bool suitsPainting(const Dataset& dataset);

/// Level 0 of a dataset with a painting of its size over it. Its type widens if a painted label needs that.
Dataset painted(const std::shared_ptr<const Dataset>& original, const Painting& painting);

/// The painting over a dataset, which is empty unless `painted` has made that.
Painting paintingOn(const Dataset& dataset);

/// A source whose texels are all zero.
std::shared_ptr<const Source> blankSource();

}  // namespace texelscope
