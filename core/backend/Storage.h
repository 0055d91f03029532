#pragma once

#include "core/backend/Ledger.h"
#include "core/base/HostBuffer.h"
#include "core/data/Layout.h"
#include "core/data/Values.h"

namespace texelscope {

/// The base of a back end's interfaces, which are owned through pointers and never copied.
class Interface {
public:
    Interface() = default;
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    virtual ~Interface() = default;
};

/// An image in the memory that a back end computes in.
class Storage : public Interface {
public:
    explicit Storage(const ImageShape& shape) : m_shape(shape) {}

    const ImageShape& shape() const { return m_shape; }
    /// The entries of the image's memory in the ledger.
    virtual std::vector<Booking> bookings() const = 0;
    /// The texels themselves, if the memory is the host's.
    virtual HostBuffer hostTexels() const { return {}; }
    /// The address of the host texels, without sharing their ownership, which threads would contend for.
    virtual std::byte* hostBytes() const { return nullptr; }

private:
    ImageShape m_shape;
};

/// What a kernel reads: stored numbers, and how they become values.
struct Operand {
    const Storage* storage = nullptr;
    Rescale rescale;
};

}  // namespace texelscope
