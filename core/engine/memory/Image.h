#pragma once

#include "core/backend/Backend.h"

namespace texelscope {

/// An image's two copies, on the device and on the host, and what is current in each. A copy is
/// allocated on first use, and filled from the other only where it is stale. For the CPU back end
/// the two are one.
class Image {
public:
    Image(Backend& backend, std::shared_ptr<Ledger> ledger, const ImageShape& shape, std::string owner);

    const ImageShape& shape() const { return m_shape; }

    const std::string& owner() const { return m_owner; }

    Storage& onDevice();
    /// Gives an image that has none yet its storage.
    void useStorage(std::unique_ptr<Storage> storage) { m_device = std::move(storage); }
    bool isAllocated() const { return m_device != nullptr; }
    bool isCurrent(const Region& region) const;

    /// Notes that a region of the device copy has been written.
    void wrote(const Region& region);
    /// Notes that the whole device copy has been written, with other texels than before.
    void wroteAnew();

    /// Says that the image is read from a dataset of several, which may share their storage.
    void setMember(const TextureMember& member) { m_member = member; }

    /// Takes texels that the image's source already holds as the host copy.
    void setHostCopy(HostBuffer texels) { m_host = std::move(texels); }

    /// Makes the device copy current from the host copy. Returns false if there is none.
    bool synchroniseDevice(const Task& task);

    /// Returns the host copy, which is downloaded if there is none. The device copy must then be current.
    HostBuffer onHost(const Task& task);

    /// Frees the device copy if the host copy can restore it. Returns whether that freed anything.
    bool retreatToHost();

    /// Takes the storage of an image that is no longer wanted, if it fits and nobody else can see it. Returns
    /// whether it has.
    bool recycle(Image& old);

    /// The extremes of a channel's macrocells, by which rays skip space. The device copy must be current.
    const Storage& macrocells(int channel, const Rescale& rescale, const Task& task);

    /// The blocks in which a channel of labels changes. They are kept and dropped with the macrocells.
    const Storage& edges(int channel, const Rescale& rescale, const Task& task);

    /// The slabs in which the whole image is copied.
    std::vector<Region> transferSlabs() const;

    /// How many passes have been added, if the image is a projection's.
    std::int64_t passesDone = 0;

private:
    /// What `m_macrocells` holds under a key. If it has nothing there, `fill` writes storage of that shape.
    const Storage& cached(int key, const ImageShape& shape, const std::function<void(Storage&)>& fill);

    Backend* m_backend;
    std::shared_ptr<Ledger> m_ledger;
    ImageShape m_shape;
    std::string m_owner;
    std::optional<TextureMember> m_member;
    std::unique_ptr<Storage> m_device;
    std::vector<Region> m_currentOnDevice;
    /// The macrocells of a channel are under its index, and its edges under -1 minus that.
    std::map<int, std::unique_ptr<Storage>> m_macrocells;
    /// The macrocells of the image whose storage this one has taken, to be filled again.
    std::map<int, std::unique_ptr<Storage>> m_spareMacrocells;
    /// The host copy, which is current whenever it exists.
    HostBuffer m_host;
};

/// An image that stays on the device for as long as this is held.
struct Resident {
    std::shared_ptr<Image> image;
    Rescale rescale;

    const Storage& storage() const { return image->onDevice(); }
    Operand operand() const { return {&storage(), rescale}; }
};

}  // namespace texelscope
