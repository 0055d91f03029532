"""Writes CZI files with what Zeiss's own writer does not make: pyramids, JPEG XR, time stamps and further dimensions.

Run as a script, it writes three small files into the current folder.
"""

import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import tifffile
import zstandard
from PIL import Image

PIXEL_TYPES = {("uint8", 2): 0, ("uint16", 2): 1, ("float32", 2): 2, ("uint8", 3): 3, ("uint16", 3): 4}
COMPRESSIONS = {None: 0, "jxr": 4, "zstd0": 5, "zstd1": 6}


def segment(name, content):
    content += bytes(-len(content) % 32)
    return struct.pack("<16s2q", name, len(content), len(content)) + content


def jpeg_xr(pixels):
    """Lossless, by jxrlib's own program."""
    with tempfile.TemporaryDirectory() as folder:
        kind = {0: 2, 1: 3, 2: 8, 3: 0, 4: 10}[PIXEL_TYPES[pixels.dtype.name, pixels.ndim]]
        # Only a BMP gives the order blue, green, red.
        source = f"{folder}/a.bmp" if kind == 0 else f"{folder}/a.tif"
        if kind == 0:
            Image.fromarray(pixels).save(source)
        else:
            tifffile.imwrite(source, pixels, photometric="rgb" if pixels.ndim == 3 else "minisblack")
        command = ["JxrEncApp", "-i", source, "-o", f"{folder}/a.jxr", "-c", str(kind), "-q", "1"]
        subprocess.run(command, check=True, capture_output=True)
        return Path(folder, "a.jxr").read_bytes()


def stored(pixels, compression):
    if compression == "jxr":
        return jpeg_xr(pixels)
    plain = (pixels[..., ::-1] if pixels.ndim == 3 else pixels).tobytes()
    if compression == "zstd1":
        return b"\3\1\1" + zstandard.compress(plain[::2] + plain[1::2])
    return zstandard.compress(plain) if compression else plain


def write_czi(path, tiles, xml="", stamps=()):
    """Each tile is its pixels, and a dict with any of `compression`, `zoom` and the starts of its dimensions."""
    header_bytes = 544
    body, entries = b"", []
    for pixels, settings in tiles:
        starts = {"X": 0, "Y": 0, "C": 0} | settings
        compression, zoom = starts.pop("compression", None), starts.pop("zoom", 1)
        sizes = {"X": pixels.shape[1], "Y": pixels.shape[0]}
        kind = PIXEL_TYPES[pixels.dtype.name, pixels.ndim]
        entry = struct.pack("<2siq2i", b"DV", kind, header_bytes + len(body), 0, COMPRESSIONS[compression])
        entry += struct.pack("<B5xi", 2 * (zoom > 1), len(starts))
        for name, start in starts.items():
            size = sizes.get(name, 1)
            entry += struct.pack("<4s2ifi", name.encode(), start, size * (zoom if name in sizes else 1), 0, size)
        data = stored(pixels, compression)
        body += segment(b"ZISRAWSUBBLOCK", (struct.pack("<2iq", 0, 0, len(data)) + entry).ljust(256, b"\0") + data)
        entries.append(entry)

    def append(name, content):
        nonlocal body
        position = header_bytes + len(body)
        body += segment(name, content)
        return position

    text = f"<ImageDocument><Metadata>{xml}</Metadata></ImageDocument>".encode()
    metadata = append(b"ZISRAWMETADATA", struct.pack("<i252x", len(text)) + text)
    times = struct.pack(f"<2i{len(stamps)}d", 8 + 8 * len(stamps), len(stamps), *stamps)
    attachment = append(b"ZISRAWATTACH", struct.pack("<q248x", len(times)) + times)
    listed = struct.pack("<i252x2s10xq20x8s80s", 1, b"A1", attachment, b"CZTIMS", b"TimeStamps")
    attachments = append(b"ZISRAWATTDIR", listed)
    directory = append(b"ZISRAWDIRECTORY", struct.pack("<i124x", len(entries)) + b"".join(entries))
    header = struct.pack("<i48x2qiq", 1, directory, metadata, 0, attachments).ljust(512, b"\0")
    Path(path).write_bytes(segment(b"ZISRAWFILE", header) + body)


if __name__ == "__main__":
    grey = np.random.default_rng(2).integers(1, 999, (5, 6)).astype("u2")
    mosaic = [
        (grey, {"X": 4 * m, "M": m, "T": t, "compression": c}) for t in (0, 1) for m, c in enumerate([None, "zstd0"])
    ]
    mosaic += [(grey[:2, :5], {"T": t, "zoom": 2, "compression": "zstd1"}) for t in (0, 1)]
    write_czi(
        "mosaic.czi",
        mosaic,
        '<Scaling><Items><Distance Id="X"><Value>1e-6</Value></Distance></Items></Scaling>',
        [1, 2],
    )
    write_czi("jxr.czi", [(grey, {"compression": "jxr"})])
    write_czi("colour.czi", [(np.dstack([grey.astype("u1")] * 3), {"S": s, "H": 1}) for s in (0, 1)])
