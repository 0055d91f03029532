"""Writes small files of Basis Universal into the current folder, and keeps in `answers` the texels that they hold."""

import struct
from pathlib import Path

import numpy as np

random = np.random.default_rng(2)
answers = {}


class Bits:
    def __init__(self):
        self.value = self.count = 0

    def put(self, value, count):
        self.value |= int(value) << self.count
        self.count += count

    def symbol(self, symbol, length):
        """In a code whose symbols have one length, each is its own number, highest bit first."""
        self.put(int(f"{symbol:0{length}b}"[::-1], 2), length)

    def table(self, symbols, length):
        """A code of that kind. Its lengths are a run of one, in a code of 21 symbols of 5 bits."""
        self.put(symbols, 14)
        self.put(21, 5)
        for _ in range(21):
            self.put(5, 3)
        self.symbol(length, 5)
        left = symbols - 1
        while left >= 7:
            run = min(left, 134)
            self.symbol(20, 5)
            self.put(run - 7, 7)
            left -= run
        for _ in range(left):
            self.symbol(length, 5)

    def bytes(self, size=None):
        return self.value.to_bytes(size or -(-self.count // 8), "little")


COUNT, HISTORY = 9, 4
endpoints = np.c_[random.integers(0, 32, (COUNT, 3)), random.integers(0, 8, COUNT)]
selectors = random.integers(0, 4, (COUNT, 4, 4))
MODIFIERS = np.array([(2, 8), (5, 17), (9, 29), (13, 42), (18, 60), (24, 80), (33, 106), (47, 183)])


def codebooks():
    colours, rows, tables = Bits(), Bits(), Bits()
    for _ in range(4):
        colours.table(32, 5)
    colours.put(0, 1)
    for step in np.diff(endpoints, axis=0, prepend=[[16, 16, 16, 0]]):
        for value in step[3] % 8, *step[:3] % 32:
            colours.symbol(value, 5)
    packed = (selectors << 2 * np.arange(4)).sum(2)
    rows.put(0, 3)
    rows.table(256, 8)
    for row in packed[0]:
        rows.put(row, 8)
    for change in (packed[1:] ^ packed[:-1]).flat:
        rows.symbol(change, 8)
    for symbols, length in (257, 9), (COUNT, 4), (COUNT + HISTORY + 1, 4), (64, 6):
        tables.table(symbols, length)
    tables.put(HISTORY, 13)
    return colours.bytes(), rows.bytes(), tables.bytes()


def etc1s(width, height, before=None):
    """A slice with every kind of prediction, its texels and its blocks. `before` has the blocks of the last frame."""
    columns, rows = -(-width // 4), -(-height // 4)
    sources = np.full((rows + 1, columns + 1), 3)
    sources[1:, 1:] = random.integers(0, 4, (rows, columns))
    bits, blocks, endpoint = Bits(), np.zeros((rows, columns, 2), int), 0
    history, rover, run = [0] * HISTORY, HISTORY // 2, 0
    for y, x in np.ndindex(rows, columns):
        if x % 2 == y % 2 == 0:
            bits.symbol((sources[y : y + 2, x : x + 2].ravel() << 2 * np.arange(4)).sum(), 9)
        if sources[y, x] == 2 and before is not None:
            blocks[y, x] = before[y, x]
            endpoint = blocks[y, x, 0]
            continue
        if sources[y, x] == 3:
            step = random.integers(COUNT)
            bits.symbol(step, 4)
            endpoint = (endpoint + step) % COUNT
        else:
            endpoint = blocks[[(y, x - 1), (y - 1, x), (y - 1, x - 1)][sources[y, x]]][0]
        symbol = COUNT if run else random.integers(COUNT + HISTORY + 1)
        if run:
            run -= 1
        else:
            bits.symbol(symbol, 4)
        if symbol == COUNT + HISTORY:
            bits.symbol(0, 6)
            symbol, run = COUNT, 2
        if symbol < COUNT:
            selector = history[rover] = symbol
            rover = rover + 1 if rover + 1 < HISTORY else HISTORY // 2
        else:
            place = symbol - COUNT
            selector = history[place]
            history[place], history[place // 2] = history[place // 2], selector
        blocks[y, x] = endpoint, selector
    chosen = endpoints[blocks[..., 0]]
    small, large = MODIFIERS[chosen[..., 3]].transpose(2, 0, 1)
    offsets = np.choose(selectors[blocks[..., 1]], [step[..., None, None] for step in (-large, -small, small, large)])
    base = chosen[..., :3] << 3 | chosen[..., :3] >> 2
    texels = np.clip(base[:, :, None, None] + offsets[..., None], 0, 255).transpose(0, 2, 1, 3, 4)
    return bits.bytes(), texels.reshape(4 * rows, 4 * columns, 3)[:height, :width], blocks


def uastc(mode):
    """A block with random endpoints and weights, and its texels."""
    bits = Bits()
    if mode == 8:
        colour = random.integers(0, 256, 4)
        bits.put(0x17 | int.from_bytes(bytes(colour.tolist()), "little") << 5, 37)
        return bits.bytes(16), np.tile(colour, (4, 4, 1))
    code, start, field, subsets, channels, width, weights = {
        2: (0x1D, 20, (2, 5), [1, 0, 0, 0] * 4, 3, 4, [0, 9, 18, 27, 37, 46, 55, 64]),
        3: (0x03, 20, (4, 4), [1, 1, 2, 0] * 4, 3, 2, [0, 21, 43, 64]),
        13: (0x1F, 28, (1, 2), [0] * 16, 4, 8, [0, 64]),
        15: (0x05, 30, (0, 0), [0] * 16, 2, 8, [0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64]),
    }[mode]
    bits.put(code, start)
    bits.put(*field)
    values = {2: [0, 255, 69, 186, 23, 232, 92, 163, 46, 209, 116, 139], 4: range(0, 256, 17), 8: range(256)}[width]
    stored = random.integers(0, len(values), 2 * channels * (max(subsets) + 1))
    for first in range(0, len(stored) if mode == 3 else 0, 5):
        trits = stored[first : first + 5] >> 2
        bits.put((trits * 3 ** np.arange(len(trits))).sum(), 8 if len(trits) == 5 else 5)
    for value in stored:
        bits.put(value % (1 << width), width)
    ends = np.array(values)[stored].reshape(-1, channels, 2)
    ends = (
        ends[:, [0, 0, 0, 1]]
        if channels == 2
        else np.pad(ends, ((0, 0), (0, 4 - channels), (0, 0)), constant_values=255)
    )
    texels = np.zeros((16, 4), int)
    for texel, subset in enumerate(subsets):
        count = len(weights).bit_length() - 1 - (subsets.index(subset) == texel)
        indices = random.integers(0, 1 << count, 2 if mode == 13 else 1)
        for index in indices:
            bits.put(index, count)
        weight = np.array(weights)[indices[[0, -1, 0, 0]]]
        texels[texel] = (257 * (ends[subset, :, 0] * (64 - weight) + ends[subset, :, 1] * weight) + 32) >> 14
    return bits.bytes(16), texels.reshape(4, 4, 4)


def basis(name, slices, kind=0, flags=0, texture=0):
    """Each slice is its image, level, flags, width, height and bytes."""
    books = codebooks() if texture == 0 else (b"",) * 3
    places = np.cumsum([77 + 23 * len(slices), *map(len, books), *(len(own[-1]) for own in slices)]).tolist()
    fields = [(0x4273, 2), (0x13, 2), (77, 2), (0, 2), (places[-1] - 77, 4), (0, 2), (len(slices), 3)]
    fields += [(slices[-1][0] + 1, 3), (texture, 1), (flags, 2), (kind, 1), (40000, 3), (0, 12)]
    fields += [(COUNT, 2), (places[0], 4), (len(books[0]), 3), (COUNT, 2), (places[1], 4), (len(books[1]), 3)]
    fields += [(places[2], 4), (len(books[2]), 4), (77, 4), (0, 8)]
    for (image, level, own, width, height, data), place in zip(slices, places[3:-1], strict=True):
        fields += [(image, 3), (level, 1), (own, 1), (width, 2), (height, 2), (-(-width // 4), 2), (-(-height // 4), 2)]
        fields += [(place, 4), (len(data), 4), (0, 2)]
    head = b"".join(value.to_bytes(size, "little") for value, size in fields)
    Path(name).write_bytes(head + b"".join(books) + b"".join(own[-1] for own in slices))


def ktx2(name, model, channels, size, levels, shared=b"", swizzle=b""):
    pairs = swizzle and struct.pack("<I", 16) + b"KTXswizzle\0" + swizzle + b"\0"
    samples = b"".join(struct.pack("<HBB12x", 0, 63, channel) for channel in channels)
    descriptor = struct.pack("<IIHH4B12x", 28 + len(samples), 0, 2, 24 + len(samples), model, 1, 2, 0) + samples
    places = np.cumsum([80 + 24 * len(levels), len(descriptor) + len(pairs), len(shared), *map(len, levels)]).tolist()
    head = struct.pack("<9I", 0, 1, *size, 0, 0, 1, len(levels), model == 163)
    head += struct.pack("<4I2Q", places[0], len(descriptor), places[1] - len(pairs), len(pairs), places[1], len(shared))
    index = b"".join(struct.pack("<3Q", at, len(own), 0) for at, own in zip(places[2:-1], levels, strict=True))
    Path(name).write_bytes(b"\xabKTX 20\xbb\r\n\x1a\n" + head + index + descriptor + pairs + shared + b"".join(levels))


def write_mips():
    sizes = [(26, 21), (13, 10)]
    pairs = [[etc1s(*size)[:2] for _ in range(2)] for size in sizes]
    books = codebooks()
    shared = struct.pack("<2H4I", COUNT, COUNT, *map(len, books), 0)
    shared += b"".join(struct.pack("<5I", 0, 0, len(a), len(a), len(b)) for (a, _), (b, _) in pairs) + b"".join(books)
    levels = [a + b for (a, _), (b, _) in pairs]
    ktx2("etc1s.ktx2", 163, [0, 15], sizes[0], levels, shared)
    ktx2("etc1s-rg.ktx2", 163, [3, 4], sizes[0], levels, shared)
    ktx2("etc1s-swizzled.ktx2", 163, [3, 4], sizes[0], levels, shared, b"arar")
    slices = [(0, level, alpha, *sizes[level], pairs[level][alpha][0]) for level in range(2) for alpha in range(2)]
    basis("etc1s.basis", slices, flags=5)
    answers["etc1s.ktx2"] = answers["etc1s.basis"] = [np.dstack([a, b[..., 1]]) for (_, a), (_, b) in pairs]
    answers["etc1s-rg.ktx2"] = [np.dstack([a[..., 0], b[..., 1]]) for (_, a), (_, b) in pairs]
    answers["etc1s-swizzled.ktx2"] = [image[..., [1, 0, 1, 0]] for image in answers["etc1s-rg.ktx2"]]


def write_video():
    first = etc1s(20, 16)
    second = etc1s(20, 16, first[2])
    basis("video.basis", [(0, 0, 2, 20, 16, first[0]), (1, 0, 0, 20, 16, second[0])], kind=3, flags=1)
    answers["video.basis"] = [first[1], second[1]]


def write_uastc():
    blocks, texels = zip(*map(uastc, [2, 3, 8, 13, 15] * 3), strict=True)
    ktx2("uastc.ktx2", 166, [3], (60, 4), [b"".join(blocks)])
    basis("uastc.basis", [(0, 0, 1, 60, 4, b"".join(blocks))], flags=4, texture=1)
    answers["uastc.ktx2"] = answers["uastc.basis"] = [np.hstack(texels)]


write_mips()
write_video()
write_uastc()
