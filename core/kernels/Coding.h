#pragma once

#include "core/data/Values.h"
#include "core/kernels/HostDevice.h"

#include <cmath>
#include <cstring>

// Kernels take and give a scalar's "bits": those of the 32- or 64-bit type that a texture unit widens it to.
// So one kernel serves every type.

namespace texelscope {

template <class To, class From>
HOST_DEVICE To sameBits(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/// The nearest number of a type. Ties go to the even one, and what is too large saturates.
HOST_DEVICE inline std::uint64_t bitsOf(double number, const ScalarTraits& type) {
    if (type.kind == ScalarKind::Float)
        return type.bytes == 8 ? sameBits<std::uint64_t>(number)
                               : sameBits<std::uint32_t>(static_cast<float>(number));
    const bool isSigned = type.kind == ScalarKind::Signed;
    const std::uint64_t largest = ~std::uint64_t{0} >> (64 - (8 * type.bytes) + (isSigned ? 1 : 0));
    if (number >= static_cast<double>(largest)) return largest;
    const double whole = std::rint(std::fmax(number, isSigned ? -1 - static_cast<double>(largest) : 0));
    return isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))
                    : static_cast<std::uint64_t>(whole);
}

/// Whether a float holds every number of a type.
constexpr bool fitsFloats(ScalarType type) {
    return bytesOf(type) <= (isFloat(type) ? 4 : 2);
}

/// Converts between bits and values, for an operation that does arithmetic.
template <class Real>
struct ValueCoding {
    using Value = Real;

    HOST_DEVICE Real decode(std::uint32_t bits) const {
        if (kind == ScalarKind::Float) return scaled(sameBits<float>(bits));
        return kind == ScalarKind::Signed ? scaled(static_cast<std::int32_t>(bits)) : scaled(bits);
    }
    HOST_DEVICE Real decode(std::uint64_t bits) const {
        if (kind == ScalarKind::Float) return scaled(sameBits<double>(bits));
        return kind == ScalarKind::Signed ? scaled(static_cast<std::int64_t>(bits)) : scaled(bits);
    }
    template <class Stored>
    HOST_DEVICE Real scaled(Stored stored) const {
        if (isPlain) return static_cast<Real>(stored);
#ifdef __CUDA_ARCH__
        if (sizeof(Real) == 4 && scalesInFloats) return fmaf(static_cast<float>(stored), slope, intercept);
#endif
        return static_cast<Real>(rescale(static_cast<double>(stored)));
    }

    /// Encodes a value as bits. A float is always for a result of float32.
    HOST_DEVICE auto encode(Real value) const {
        if constexpr (sizeof(Real) == 4)
            return sameBits<std::uint32_t>(value);
        else
            return bitsOf(value, result);
    }
    Real fill(double value) const { return static_cast<Real>(value); }

    ValueCoding(ScalarType from, const Rescale& by, ScalarType to)
        : kind(traitsOf(from).kind), isPlain(by.isIdentity()), rescale(by), result(traitsOf(to)),
          slope(static_cast<float>(by.slope)), intercept(static_cast<float>(by.intercept)),
          scalesInFloats(fitsFloats(from) && slope == by.slope && intercept == by.intercept) {}

    ScalarKind kind;
    bool isPlain;
    Rescale rescale;
    ScalarTraits result;
    float slope;
    float intercept;
    /// Whether a float's fused multiply-add gives the rescale exactly. Most GPUs are slow at doubles.
    bool scalesInFloats;
};

/// Converts between bits and unsigned keys that are in the order of their values, with NaN above +Inf. Rank
/// and morphology steps only compare, so on keys they are exact for every type.
template <class Key>
class KeyCoding {
public:
    using Value = Key;

    /// With `descending`, the largest value has the least key.
    KeyCoding(ScalarType type, const Rescale& rescale, bool descending)
        : m_type(traitsOf(type)), m_rescale(rescale), m_magnitude(isFloat(type) ? ~signBit : 0),
          m_nan(rescale.slope < 0 ? ~Key{0} : ~signBit),
          m_flip((m_type.kind == ScalarKind::Unsigned ? 0 : signBit) ^
                 (descending != (rescale.slope < 0) ? ~Key{0} : 0)) {}

    template <class Bits>
    HOST_DEVICE Key decode(Bits bits) const {
        const auto own = static_cast<Key>(bits);
        return folded((own & m_magnitude) > infinity ? m_nan : own) ^ m_flip;
    }
    HOST_DEVICE Key encode(Key key) const { return folded(key ^ m_flip); }
    Key fill(double value) const {
        return decode(bitsOf((value - m_rescale.intercept) / m_rescale.slope, m_type));
    }

private:
    static constexpr Key signBit = Key{1} << ((8 * sizeof(Key)) - 1);
    static constexpr auto infinity = static_cast<Key>(sizeof(Key) == 4 ? 0x7f80'0000 : 0x7ff0'0000'0000'0000);

    /// Negative floats run backwards.
    HOST_DEVICE Key folded(Key bits) const { return bits ^ (m_magnitude & (0 - (bits / signBit))); }

    ScalarTraits m_type;
    Rescale m_rescale;
    Key m_magnitude;
    Key m_nan;
    Key m_flip;
};

/// Calls `visitor` with the coding whose keys are wide enough for a type.
template <class Visitor>
void visitKeyCoding(ScalarType type, const Rescale& rescale, bool descending, const Visitor& visitor) {
    if (bytesOf(type) == 8)
        visitor(KeyCoding<std::uint64_t>(type, rescale, descending));
    else
        visitor(KeyCoding<std::uint32_t>(type, rescale, descending));
}

}  // namespace texelscope
