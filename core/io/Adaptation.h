#pragma once

#include "core/data/sources/Conversion.h"
#include "core/io/Save.h"

namespace texelscope {

/// The reason why a writer cannot take a dataset with these options, or empty if it can.
std::string objectionOf(const Writer& writer, const Dataset& dataset, const SaveOptions& options);

/// A dataset as a writer takes it: in a type, a layout and a colour encoding that its format holds.
class Adaptation {
public:
    /// Adapts a dataset to a format, whose writer must have no objection to it.
    Adaptation(const Format& format, const Dataset& dataset, const SaveOptions& options);

    const Dataset& dataset() const { return m_dataset; }
    /// Warnings about what was changed or left out. The counts of clipped values are final once the dataset
    /// has been read.
    Warnings warnings() const;

private:
    void flatten(const Writer& writer);
    void convert(const Writer& writer, const SaveOptions& options);
    void leaveOutMetadata(const Format& format);

    Dataset m_dataset;
    Warnings m_warnings;
    std::shared_ptr<ConversionLosses> m_losses = std::make_shared<ConversionLosses>();
};

}  // namespace texelscope
