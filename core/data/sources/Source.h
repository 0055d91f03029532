#pragma once

#include "core/base/HostBuffer.h"
#include "core/base/Task.h"
#include "core/data/Layout.h"

#include <atomic>
#include <string>

namespace texelscope {

/// An image most of which is constant, and which can therefore be summarised without visiting every texel.
/// Every member may be called from any thread.
class SparseImage {
public:
    /// Takes some texels, each of which occurs `repeats` times.
    using TakeTexels = std::function<void(Bytes texels, std::int64_t repeats)>;

    SparseImage() = default;
    SparseImage(const SparseImage&) = delete;
    SparseImage& operator=(const SparseImage&) = delete;
    virtual ~SparseImage() = default;

    /// Fills `out` with the means of the image's blocks of `factor` texels, in the stored type.
    virtual void readBlockMeans(const Index3& factor, WritableBytes out, const Task& task) const = 0;
    /// Passes on all the texels of a region, in no order.
    virtual void readUnordered(const Region& region, const TakeTexels& take) const = 0;
};

/// Gives a dataset's stored texels on request. Every member may be called from any thread.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Fills `out` with a region of one image: channels fastest, then x, y and z, in the host's byte order.
    virtual void read(const Subresource& subresource, const Region& region, WritableBytes out) const = 0;

    /// The shortcuts of a source that is sparse in an image, or null.
    virtual std::shared_ptr<const SparseImage> sparse(const Subresource& /*subresource*/) const {
        return nullptr;
    }

    /// Decodes in advance, with progress and cancellation, whatever the first read would otherwise decode.
    virtual void prepare(const Task& /*task*/) const {}

    /// A whole image, if the source already holds it just as `read` would give it.
    virtual HostBuffer inMemory(const Subresource& /*subresource*/) const { return {}; }

    /// A whole image's compressed blocks, if the source has them just as a texture unit takes them.
    virtual HostBuffer blocks(const Subresource& /*subresource*/) const { return {}; }

    /// The compressed block that holds a texel, if the source has blocks.
    virtual HostBuffer blockAt(const Subresource& /*subresource*/, const Index3& /*texel*/) const {
        return {};
    }

    /// Whether the source should be read in storage order, one region at a time.
    virtual bool isSequential() const { return false; }

    /// The size of a box that takes about as long to read as one texel does, such as a file's chunk.
    virtual Index3 chunkSize() const { return {1, 1, 1}; }

    /// A text that identifies the content from one run to the next, or empty if there is none. Computing it
    /// may look at many files.
    virtual std::string fingerprint() const { return {}; }

    /// A number that identifies the content. No two sources share a version, so it can be the key of cached
    /// results.
    std::uint64_t version() const { return m_version; }

private:
    static inline std::atomic<std::uint64_t> s_versions = 0;
    std::uint64_t m_version = ++s_versions;
};

/// Copies what two regions have in common, from the texels of one to those of the other.
void copyOverlap(const Region& from, Bytes source, const Region& to, WritableBytes target);
/// Copies a region out of a whole image in memory.
void copyRegion(const ImageShape& shape, Bytes image, const Region& region, WritableBytes out);

}  // namespace texelscope
