"""Reads a buffer out of the debugged program, from the host's memory or in cuda-gdb from a GPU's."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path

import gdb

from texelscope.debugger._buffers import Buffer, ShowError

MOST_BYTES = 1 << 32
_PIECE_BYTES = 1 << 26

Reader = Callable[[int, int], bytes]


def _read_host(address: int, count: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, count))


def _read_device(address: int, count: int) -> bytes:
    return bytes(gdb.cuda.read_global_memory(address, count))


def _is_reserved(address: int) -> bool:
    """CUDA reserves the addresses of device memory on the host, where a debugger would read them as zeros."""
    inferior = gdb.selected_inferior()
    if getattr(getattr(inferior, "connection", None), "type", "native") in ("core", "remote", "extended-remote"):
        return False
    for line in Path(f"/proc/{inferior.pid}/maps").read_text(errors="replace").splitlines():
        span, rights = line.split()[:2]
        low, high = (int(end, 16) for end in span.split("-"))
        if low <= address < high:
            return rights.startswith("---")
    return False


def _reader_of(address: int, count: int) -> Reader:
    """The way to a span of memory, whose ends are tried first so that a wrong size fails at once."""
    if gdb.selected_inferior().pid == 0:
        raise ShowError("the program is not running.")
    if address == 0:
        raise ShowError("its pointer is null.")
    is_reserved = _is_reserved(address)
    if is_reserved and not hasattr(gdb, "cuda"):
        raise ShowError(f"the host cannot read {address:#x}. If that is a GPU's memory, use cuda-gdb.")
    read = _read_device if is_reserved else _read_host
    for place, cause in (address, "its pointer is not valid"), (address + count - 1, "its size is too large"):
        try:
            if _is_reserved(place) != is_reserved:
                raise MemoryError
            read(place, 1)
        except (RuntimeError, MemoryError, OverflowError):
            raise ShowError(f"there is no memory at {place:#x}, so {cause}.") from None
    return read


def _transposed(columns: bytearray, width: int, texel_bytes: int) -> bytearray:
    unit = math.gcd(texel_bytes, 8)
    code, parts = {1: "B", 2: "H", 4: "I", 8: "Q"}[unit], texel_bytes // unit
    rows = bytearray(len(columns))
    source, target = (memoryview(texels).cast(code) for texels in (columns, rows))  # type: ignore[call-overload]
    column = len(source) // width
    for x in range(width):
        for part in range(parts):
            target[x * parts + part :: width * parts] = source[x * column + part : (x + 1) * column : parts]
    return rows


def texels_of(buffer: Buffer, texel_bytes: int) -> bytearray:
    """A buffer's texels without gaps, row by row."""
    width, height, depth = (*buffer.size, 1, 1)[:3]
    run, runs = (height, width) if buffer.column_major else (width, height)
    run_bytes = run * texel_bytes
    pitch = run_bytes if buffer.pitch is None or runs * depth == 1 else buffer.pitch
    plane_pitch = buffer.plane_pitch or pitch * runs
    if pitch < run_bytes or (depth > 1 and plane_pitch < pitch * runs):
        raise ShowError(
            f"a pitch counts bytes, and must leave room for a row of {run_bytes} and a plane of {pitch * runs}."
        )
    if run_bytes * runs * depth > MOST_BYTES:
        size = "x".join(map(str, buffer.size))
        raise ShowError(
            f"{size} would be {run_bytes * runs * depth / 2**30:.4g} GiB, and the limit is {MOST_BYTES >> 30}."
        )
    first = int(buffer.pointer)
    read = _reader_of(first, (depth - 1) * plane_pitch + (runs - 1) * pitch + run_bytes)
    # Each read has a cost of its own, so planes that follow each other are read together.
    planes, rows = (1, runs * depth) if plane_pitch == pitch * runs else (depth, runs)
    rows_at_once = max(_PIECE_BYTES // pitch, 1)
    texels = bytearray()
    for plane in range(planes):
        for row in range(0, rows, rows_at_once):
            count = min(rows_at_once, rows - row)
            piece = read(first + plane * plane_pitch + row * pitch, (count - 1) * pitch + run_bytes)
            texels += (
                piece
                if pitch == run_bytes
                else b"".join(piece[at : at + run_bytes] for at in range(0, len(piece), pitch))
            )
    return _transposed(texels, width, texel_bytes) if buffer.column_major else texels
