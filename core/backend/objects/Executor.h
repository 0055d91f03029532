#pragma once

#include "core/backend/ObjectBackend.h"

#include <atomic>
#include <bit>
#include <span>

// The algorithms in this folder are written once, as steps that run in parallel on an executor. Each back end
// has one, which derives from ScratchMemory and has these members.
//
//   forEach(doing, count, step)   Runs step(index) for each index, in any order. It checks for cancellation.
//   scan(counts, length)          Replaces each count by the sum of those before it, and returns the total.
//   pack(channel, floor, mask)    Sets the bits of the texels above a floor, or without one, of those but 0.
//   valuesOf<Real>(channel)       A function from a texel to its value.
//   integersOf(channel)           A function from a texel to its stored integer, widened to 64 bits.
//   fill(target, mask, bitsAt)    Writes bitsAt(place, texel) where a mask is set, and 0 elsewhere.
//   writerOf(target)              A function that writes the bits of one texel.
//   lanes                         How many neighbouring columns one step should take: 1 or 32.
//   isOnHost                      Whether steps can write host memory. If not, it has two more members.
//   wait()                        Waits for all earlier steps.
//   download(first, out)          Copies a large array to the host.

#ifdef __CUDACC__
#include <cuda/atomic>
/// Marks a function that runs on the executor.
#define ON_EXECUTOR __device__
#else
#define ON_EXECUTOR
#endif

namespace texelscope {

/// One channel of a result. Its bits are those of the type that a texture unit widens it to.
struct ChannelTarget {
    Storage* storage = nullptr;
    int channel = 0;
};

/// An array in the executor's memory.
template <class T>
using Scratch = std::shared_ptr<T>;

/// Gives out linear memory that is booked in the ledger, and copies between that and the host.
class ScratchMemory : public Interface {
public:
    template <class T>
    Scratch<T> allocate(std::int64_t count) {
        return std::static_pointer_cast<T>(take(bytesFor<T>(std::max<std::int64_t>(count, 1))));
    }
    template <class T>
    Scratch<T> zeros(std::int64_t count) {
        const Scratch<T> array = allocate<T>(count);
        clear(array.get(), bytesFor<T>(count));
        return array;
    }
    /// Gives null for an empty list.
    template <class T>
    Scratch<T> uploaded(const std::vector<T>& items) {
        if (items.empty()) return nullptr;
        const Scratch<T> array = allocate<T>(std::ssize(items));
        copy(items.data(), array.get(), bytesFor<T>(std::ssize(items)));
        return array;
    }
    template <class T>
    std::vector<T> downloaded(const T* first, std::int64_t count) {
        std::vector<T> items(count);
        if (count > 0) copy(first, items.data(), bytesFor<T>(count));
        return items;
    }
    template <class T>
    T fetched(const T* item) {
        return downloaded(item, 1).front();
    }

private:
    template <class T>
    static std::int64_t bytesFor(std::int64_t count) {
        return count * static_cast<std::int64_t>(sizeof(T));
    }

    virtual std::shared_ptr<void> take(std::int64_t bytes) = 0;
    virtual void clear(void* first, std::int64_t bytes) = 0;
    /// Copies after all earlier steps, and waits for that.
    virtual void copy(const void* from, void* to, std::int64_t bytes) = 0;
};

/// A variable that several steps use at once.
template <class T>
class Shared {
public:
    ON_EXECUTOR explicit Shared(T& variable) : m_variable(variable) {}

    ON_EXECUTOR T load() const { return m_variable.load(relaxed); }
    ON_EXECUTOR void store(T value) const { m_variable.store(value, relaxed); }
    /// Returns the value before the addition.
    ON_EXECUTOR T add(T value) const { return m_variable.fetch_add(value, relaxed); }
    ON_EXECUTOR void setBits(T bits) const { m_variable.fetch_or(bits, relaxed); }
    /// Stores `value` if the variable equals `expected`, and returns what it was.
    ON_EXECUTOR T replace(T expected, T value) const {
        m_variable.compare_exchange_strong(expected, value, relaxed);
        return expected;
    }
    ON_EXECUTOR void raise(T value) const {
        for (T known = load(); value > known;)
            if (m_variable.compare_exchange_weak(known, value, relaxed)) return;
    }
    ON_EXECUTOR void lower(T value) const {
        for (T known = load(); value < known;)
            if (m_variable.compare_exchange_weak(known, value, relaxed)) return;
    }
    /// Like `raise` and `lower` for integers, for a variable that is seldom contended. A GPU does not wait
    /// for these.
    ON_EXECUTOR void raiseBlindly(T value) const {
#ifdef __CUDACC__
        m_variable.fetch_max(value, relaxed);
#else
        raise(value);
#endif
    }
    ON_EXECUTOR void lowerBlindly(T value) const {
#ifdef __CUDACC__
        m_variable.fetch_min(value, relaxed);
#else
        lower(value);
#endif
    }

private:
#ifdef __CUDACC__
    static constexpr auto relaxed = ::cuda::memory_order_relaxed;
    ::cuda::atomic_ref<T, ::cuda::thread_scope_device> m_variable;
#else
    static constexpr auto relaxed = std::memory_order_relaxed;
    std::atomic_ref<T> m_variable;
#endif
};

template <class T>
ON_EXECUTOR Shared<T> shared(T& variable) {
    return Shared<T>(variable);
}

ON_EXECUTOR inline std::uint32_t countOfBits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return std::popcount(word);
#endif
}

/// The index of the lowest and of the highest bit that is set, of which there must be one.
template <class Word>
ON_EXECUTOR int lowestBit(Word word) {
#ifdef __CUDA_ARCH__
    return (sizeof word == 8 ? __ffsll(static_cast<long long>(word)) : __ffs(static_cast<int>(word))) - 1;
#else
    return std::countr_zero(word);
#endif
}
ON_EXECUTOR inline int highestBit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(static_cast<int>(word));
#else
    return 31 - std::countl_zero(word);
#endif
}

template <class Word, class Visitor>
ON_EXECUTOR void forEachBit(Word word, const Visitor& visit) {
    for (; word != 0; word &= word - 1) visit(lowestBit(word));
}

}  // namespace texelscope
