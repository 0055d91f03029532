"""Writes a file just past each stated limit into the current folder, and prints what its refusal should say."""

import json
import struct
import zlib
from pathlib import Path

import h5py


def put(name, content, refusal):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    print(Path(name).parts[0], refusal)


def store(name, shape, refusal, attributes=""):
    description = {"zarr_format": 2, "shape": shape, "chunks": [1] * len(shape), "dtype": "|u1"}
    put(f"{name}/.zarray", json.dumps(description), refusal)
    Path(name, ".zattrs").write_text(attributes or "{}")


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


store("axis.zarr", [2**29 + 1], "the limit is 536870912")
store("image.zarr", [2**16] * 3, "the limit is 64.0 TiB")
store("images.zarr", [4097, 4096, 9, 9, 9], "the limit is 16777216")
store("channels.zarr", [1, 1, 9, 9, 9, 4097], "the limit is 4096")
store("deep.zarr", [9, 9], "the limit of 64 levels", '{"a":' + "[" * 10**6 + "]" * 10**6 + "}")
store("long.zarr", [9, 9], "the limit of 4.0 MiB", '{"a":[' + "0," * 2**24 + "0]}")
put("lines.nrrd", "NRRD0005\n" + "a:=b\n" * 2**22, "within 100000 lines")
put("line.nrrd", "NRRD0005\na:=" + "b" * 2**25, "within 16.0 MiB")
put("header.npy", b"\x93NUMPY\2\0" + struct.pack("<I", 2**21) + b" " * 2**21, "the limit is 1 MiB")
head = chunk(b"IHDR", struct.pack(">2I5B", 60000, 60000, 1, 3, 0, 0, 0)) + chunk(b"PLTE", bytes(6))
put("bomb.png", b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(2**24))), "truncated")
put("bomb.nrrd", "NRRD0005\ntype: uchar\ndimension: 2\nsizes: 90000 90000\nencoding: bz2\n\nBZh", "100000 times")
syntax = b"\2\0\x10\0UI\x14\0" + b"1.2.840.10008.1.2.1\0"
level = b"\x08\0\x15\x11SQ\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff"
put("deep.dcm", bytes(128) + b"DICM\2\0\0\0UL\4\0\x1c\0\0\0" + syntax + level * 10**5, "nest deeper than the limit")
with h5py.File("deep.h5", "w") as file:
    file["/".join("a" * 100)] = [[1, 2], [3, 4]]
    print("deep.h5", "the limit of 64 levels")
