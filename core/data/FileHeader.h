#pragma once

#include "core/data/Dataset.h"

namespace texelscope {

/// What a file's header says beyond the members of a `Dataset`. A reader derives its own type from this, and
/// the writer of the same format carries over whatever is still true of the dataset that it is given.
struct FileHeader {
    explicit FileHeader(const Dataset& dataset) : layout(dataset.layout), geometry(dataset.geometry) {}
    FileHeader(const FileHeader&) = delete;
    FileHeader& operator=(const FileHeader&) = delete;
    virtual ~FileHeader() = default;

    /// Whether a dataset still has the file's texels, each in its place, whatever their values are.
    bool hasGridOf(const Dataset& dataset) const {
        const Layout& other = dataset.layout;
        return !dataset.isMoved && other.image.size == layout.image.size && hasSeriesOf(dataset) &&
               dataset.geometry.direction == geometry.direction;
    }

    /// Whether a dataset still has as many channels, frames and layers as the file.
    bool hasSeriesOf(const Dataset& dataset) const {
        const Layout& other = dataset.layout;
        return other.image.channels == layout.image.channels && other.frames == layout.frames &&
               other.layers == layout.layers;
    }

    /// The layout of the dataset as the file has it.
    Layout layout;
    Geometry geometry;
    /// Names for what is lost on writing any other format, such as "the slice timing".
    std::vector<std::string> subjects;
};

}  // namespace texelscope
