#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/data/Dataset.h"

namespace texelscope {

/// An array in the memory of a program that embeds the engine. The program keeps it for as long as the engine
/// uses it.
struct LentArray {
    /// Takes the axes as letters, with their lengths and their strides in bytes, all slowest first. Throws
    /// BadData.
    LentArray(std::byte* first, ScalarType type, std::string_view axes,
              const std::vector<std::int64_t>& shape, const std::vector<std::int64_t>& strides,
              std::optional<int> gpu);

    LentTexels texelsOf(const Subresource& image) const;
    /// Whether the two arrays may have a byte in common.
    bool overlaps(const LentArray& other) const;

    Layout layout;
    /// The index of the GPU that has the array, or nothing for the host.
    std::optional<int> device;

private:
    LentTexels m_texels;
    std::int64_t m_frameStride = 0;
    std::int64_t m_layerStride = 0;
    /// The lowest address, and the one after the highest.
    std::byte* m_begin;
    std::byte* m_end;
};

/// The source of a lent array. A back end reads it in place where it can.
class LentSource final : public Source {
public:
    explicit LentSource(LentArray array) : m_array(std::move(array)) {}

    /// The lent source of a dataset, or null if it has another.
    static const LentSource* of(const Dataset& dataset) {
        return dynamic_cast<const LentSource*>(dataset.source.get());
    }

    const LentArray& array() const { return m_array; }

    /// An array on a GPU never comes to the host, so reading one throws OutOfMemory: only streaming would
    /// ask.
    void read(const Subresource& subresource, const Region& region, WritableBytes out) const override;

private:
    LentArray m_array;
};

}  // namespace texelscope
