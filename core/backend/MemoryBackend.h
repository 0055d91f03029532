#pragma once

#include "core/backend/ForeignMemory.h"
#include "core/backend/Storage.h"
#include "core/base/Machine.h"

namespace texelscope {

/// One image of a dataset that has several.
struct TextureMember {
    /// The version of the dataset's source.
    std::uint64_t version = 0;
    Layout layout;
    Subresource subresource;
};

/// Fills a buffer with the texels of a region.
using RegionReader = std::function<void(const Region&, WritableBytes)>;

/// Allocates images, and copies texels into and out of them.
class MemoryBackend : public Interface {
public:
    virtual MemoryAmounts amounts() const = 0;
    /// The bytes that `allocate` would take. Nothing for an image beyond the back end's limits.
    virtual std::optional<std::int64_t> bytesToHold(const ImageShape& shape) const { return shape.bytes(); }
    virtual std::unique_ptr<Storage> allocate(const ImageShape& shape, const std::string& owner) = 0;
    /// Read-only storage inside one mipmapped, layered or cube array that the members of a texture share.
    /// Null if this back end has no such arrays, or no memory for all of this one.
    virtual std::unique_ptr<Storage> allocateMember(const TextureMember& /*member*/,
                                                    const std::string& /*owner*/) {
        return nullptr;
    }
    /// Storage that is `texels` itself, or null if this back end needs a copy.
    virtual std::unique_ptr<Storage> adopt(const ImageShape& /*shape*/, const HostBuffer& /*texels*/,
                                           const std::string& /*owner*/) {
        return nullptr;
    }
    /// Storage that is a caller's memory, which must be where this back end computes. Null if the back end
    /// cannot work in it, and so needs a copy.
    virtual std::unique_ptr<Storage> borrow(const ImageShape& shape, const LentTexels& texels) = 0;
    /// Copy a whole image from or to a caller's memory, which must be where this back end computes.
    virtual void copyIn(const LentTexels& from, Storage& image) = 0;
    virtual void copyOut(const Storage& image, const LentTexels& to) = 0;
    /// Opens another process's memory. Gives null if this back end cannot reach it.
    virtual std::unique_ptr<ForeignMemory> openForeign(const ForeignHandle& /*handle*/) { return nullptr; }

    virtual void upload(Storage& image, const Region& region, const RegionReader& read) = 0;
    /// Uploads without holding up other work. The texels are there once `isUploadingAsync` is false.
    virtual void uploadAsync(Storage& image, const Region& region, const RegionReader& read) = 0;
    virtual bool isUploadingAsync() { return false; }
    /// Copies a whole image to another of its shape, within the back end's memory.
    virtual void copy(const Storage& from, Storage& to) = 0;
    virtual void download(const Storage& image, const Region& region, WritableBytes out) = 0;
};

}  // namespace texelscope
