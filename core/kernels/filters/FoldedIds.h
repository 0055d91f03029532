#pragma once

#include "core/kernels/filters/Window.h"

namespace texelscope {

/// Brings integers that a float cannot tell apart down to where it can. Neighbouring ids stay neighbours, and
/// small ones stay as they are.
struct FoldedIds {
    static constexpr Reads reads = Reads::Keys;
    static constexpr std::string_view activity = "folding ids";
    /// The largest prime below 2²⁴.
    static constexpr std::uint32_t modulus = 16'777'213;

    static constexpr Region inputsOf(const Region& region) { return region; }
    static Footprint footprint() { return Footprint::point(); }

    template <class Keys>
    HOST_DEVICE auto operator()(const Keys& at, const Int3& texel) const {
        using Key = std::decay_t<decltype(at(texel))>;
        const Key zero = isSigned ? Key{1} << ((8 * sizeof(Key)) - 1) : 0;
        const Key id = at(texel) - zero;
        return id == 0 ? zero : zero + 1 + ((id - 1) % modulus);
    }

    bool isSigned = false;
    Border border;
};

}  // namespace texelscope
