#include "core/io/arrays/ChunkCoding.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "core/base/Errors.h"
#include "core/base/HostBudget.h"
#include "core/data/sources/ReadCache.h"

namespace texelscope {
namespace {

/// Checks HDF5's variant of Fletcher-32, over big-endian words. That variant may give 65535 for a sum of 0.
bool matchesFletcher32(Bytes bytes, std::uint32_t stated) {
    constexpr std::uint64_t modulus = 65535;
    constexpr std::size_t mostWithoutOverflow = 1 << 20;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        low += (std::to_integer<std::uint64_t>(bytes[at]) << 8U) |
               (at + 1 < bytes.size() ? std::to_integer<std::uint64_t>(bytes[at + 1]) : 0);
        high += low;
        if (at % mostWithoutOverflow == 0) {
            low %= modulus;
            high %= modulus;
        }
    }
    return low % modulus == (stated & 0xffffU) % modulus && high % modulus == (stated >> 16U) % modulus;
}

bool matchesChecksum(Checksum checksum, Bytes bytes, std::uint32_t stated) {
    auto* const data = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(bytes.data()));
    switch (checksum) {
    case Checksum::Crc32: return crc32_gzip_refl(0, data, bytes.size()) == stated;
    case Checksum::Crc32c:
        return bytes.size() <= INT_MAX && ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~0U) == stated;
    case Checksum::Adler32: return isal_adler32(1, data, bytes.size()) == stated;
    case Checksum::Fletcher32: break;
    }
    return matchesFletcher32(bytes, stated);
}

void requireChunkSize(Bytes bytes, std::size_t size) {
    if (bytes.size() != size) throw Truncated("a chunk", size, bytes.size());
}

}  // namespace

void ChunkCoding::add(Step step) {
    constexpr std::size_t mostSteps = 8;
    if (m_steps.size() == mostSteps) throw BadData("it has more filters than the limit of 8.");
    if (!step.verify && std::ranges::any_of(m_steps, [](const Step& each) { return !each.encodedSize; }))
        throw BadData("it has a filter after its compression, which is not supported.");
    m_steps.push_back(std::move(step));
}

void ChunkCoding::addFilter(std::function<std::size_t(std::size_t)> encodedSize, Decode decode) {
    add({std::move(encodedSize), std::move(decode)});
}

void ChunkCoding::addShuffle(std::size_t elementBytes) {
    addFilter(std::identity(), [size = std::max<std::size_t>(elementBytes, 1)](
                                   Bytes encoded, WritableBytes out) { unshuffle(encoded, size, out); });
}

void ChunkCoding::addCompressor(Codec codec, std::size_t elementBytes) {
    add({.decode = [=](Bytes encoded, WritableBytes out) { decompress(codec, encoded, out, elementBytes); }});
}

void ChunkCoding::addChecksum(Checksum checksum, bool inFront) {
    const auto verify = [=](Bytes bytes) {
        std::uint32_t stated = 0;
        if (bytes.size() < sizeof stated) throw Truncated("a chunk", sizeof stated, bytes.size());
        const Bytes covered = bytes.subspan(inFront ? sizeof stated : 0, bytes.size() - sizeof stated);
        std::memcpy(&stated, &bytes[inFront ? 0 : covered.size()], sizeof stated);
        if (!matchesChecksum(checksum, covered, stated))
            throw Damaged("it is truncated or damaged: its checksum does not match.");
        return covered;
    };
    add({.encodedSize = [](std::size_t size) { return size + 4; }, .verify = verify});
}

void ChunkCoding::decode(Bytes stored, WritableBytes out, std::uint32_t skipped) const {
    // Each step that was taken, with the size of what went into it.
    std::vector<std::pair<const Step*, std::size_t>> taken;
    std::size_t size = out.size();
    for (std::size_t index = 0; index < m_steps.size(); ++index) {
        if (((skipped >> index) & 1U) != 0) continue;
        taken.emplace_back(&m_steps[index], size);
        if (m_steps[index].encodedSize) size = m_steps[index].encodedSize(size);
    }
    ReadCache::Cell held;
    for (; !taken.empty(); taken.pop_back()) {
        const auto [step, plainSize] = taken.back();
        if (step->verify) {
            stored = step->verify(stored);
            continue;
        }
        if (step->encodedSize) requireChunkSize(stored, step->encodedSize(plainSize));
        if (taken.size() == 1) {
            step->decode(stored, out);
            return;
        }
        const auto bytes = static_cast<std::int64_t>(plainSize);
        requireHostMemory(bytes, "each of its chunks must be decoded whole");
        ReadCache::Cell plain = ReadCache::makeCell(bytes);
        step->decode(stored, {plain.get(), plainSize});
        held = std::move(plain);
        stored = {held.get(), plainSize};
    }
    requireChunkSize(stored, out.size());
    std::ranges::copy(stored, out.begin());
}

}  // namespace texelscope
