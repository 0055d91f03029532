#pragma once

#include "core/data/Dataset.h"
#include <map>

namespace texelscope {

/// A source whose images are in memory. It reads those that it lacks from another.
class HeldImages final : public Source {
public:
    using Images = std::map<Subresource, HostBuffer>;

    HeldImages(Layout layout, Images images, std::shared_ptr<const Source> rest = nullptr)
        : m_layout(std::move(layout)), m_images(std::move(images)), m_rest(std::move(rest)) {}

    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;

private:
    Layout m_layout;
    Images m_images;
    std::shared_ptr<const Source> m_rest;
};

/// Reads all of one image.
HostBuffer wholeImageOf(const Dataset& dataset, const Subresource& image, const Task& task);

/// Reads every image of a dataset into memory. Throws BadData if the host budget is too small.
Dataset heldInMemory(Dataset dataset, const Task& task);

}  // namespace texelscope
