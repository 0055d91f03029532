#pragma once

#include "tests/support/Fixtures.h"

namespace texelscope::test {

/// Writers for the three containers, from their specifications.
inline constexpr auto textureWriters = R"(
import struct, zlib, zstandard
def dds(name, data, w, h, d=0, levels=1, flags=4, code=b'DX10', bits=0, masks=(0, 0, 0, 0), caps=0, pitch=0, dx10=None, signed=b'', mipmapped=False):
    head = b'DDS ' + struct.pack('<7I44s2I4s5I2I12x', 124, 0x1007, h, w, pitch, d, levels, signed, 32, flags, code, bits, *masks, 0x1000 | mipmapped << 22, caps)
    open(name, 'wb').write(head + (struct.pack('<5I', *dx10, 0) if dx10 else b'') + bytes(data))
def pairs(keys):
    texts = [f'{key}\0{value}\0'.encode() for key, value in keys.items()]
    return b''.join(struct.pack('<I', len(text)) + text + bytes(-len(text) % 4) for text in texts)
def ktx(name, levels, kind, size, layout, w, h, d=0, layers=0, faces=1, order='<', internal=0, **keys):
    head = b'\xabKTX 11\xbb\r\n\x1a\n' + struct.pack(order + '13I', 0x04030201, kind, size, layout, internal, 0, w, h, d, layers, faces, len(levels), len(pairs(keys)))
    open(name, 'wb').write(head + pairs(keys) + b''.join(struct.pack(order + 'I', len(level)) + level for level in levels))
def ktx2(name, levels, vk, w, h, d=0, layers=0, faces=1, scheme=0, model=1, primaries=1, transfer=1, **keys):
    packed = [{2: zstandard.compress, 3: zlib.compress}.get(scheme, bytes)(level) for level in levels]
    start = 80 + 24 * len(levels)
    index = b''.join(struct.pack('<3Q', start + 28 + len(pairs(keys)) + sum(map(len, packed[n + 1:])), len(packed[n]), len(levels[n])) for n in range(len(levels)))
    open(name, 'wb').write(b'\xabKTX 20\xbb\r\n\x1a\n' + struct.pack('<13I2Q', vk, 1, w, h, d, layers, faces, len(levels), scheme, start, 28, start + 28, len(pairs(keys)), 0, 0)
                           + index + struct.pack('<IIHH4B12x', 28, 0, 2, 24, model, primaries, transfer, 0) + pairs(keys) + b''.join(packed[::-1]))
def words(kind, *numbers): return np.array(numbers, kind).tobytes()
)";

/// Runs a script that may call the writers in `textureWriters`, and returns what it prints.
inline QString makeTextures(const QString& script) {
    return python(textureWriters + script);
}

}  // namespace texelscope::test
