"""Exporting GPU memory by CUDA IPC, through the driver that the array's library has loaded."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from texelscope._arrays import Lent


class _DriverError(Exception):
    pass


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: object) -> None:
    if getattr(_driver(), name)(*arguments) != 0:
        raise _DriverError(name)


def _handle_of(address: int) -> tuple[str, int]:
    """That of the allocation around an address, and where the address is in it."""
    base, handle = c_uint64(), ctypes.create_string_buffer(64)
    _call("cuMemGetAddressRange_v2", byref(base), None, c_uint64(address))
    _call("cuIpcGetMemHandle", handle, base)
    return handle.raw.hex(), address - base.value


def _export(array: Lent, later: ExitStack) -> dict[str, Any]:
    device, context, gpu = c_int(), c_void_p(), ctypes.create_string_buffer(16)
    _call("cuDeviceGet", byref(device), array.device)
    _call("cuDeviceGetUuid_v2", gpu, device)
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    later.callback(_driver().cuDevicePrimaryCtxRelease_v2, device)
    _call("cuCtxPushCurrent_v2", context)
    later.callback(_driver().cuCtxPopCurrent_v2, byref(context))
    try:
        handle, offset = _handle_of(array.address)
    except _DriverError:
        # Memory pools and expandable segments cannot be exported.
        array = array.compacted()
        lowest, size = array.extent()
        staging = c_uint64()
        _call("cuMemAlloc_v2", byref(staging), c_size_t(size))
        later.callback(_driver().cuMemFree_v2, staging)
        _call("cuMemcpyDtoD_v2", staging, c_uint64(lowest), c_size_t(size))
        handle, offset = _handle_of(staging.value + array.address - lowest)
    wait_for_legacy_stream()
    return {"gpu": gpu.raw.hex(), "handle": handle, "offset": offset, "strides": array.strides}


def wait_for_legacy_stream() -> None:
    """Waits on the GPU that this thread has used last."""
    _call("cuStreamSynchronize", None)


@contextmanager
def exported(array: Lent) -> Iterator[dict[str, Any] | None]:
    """The "device" of a request, or None where IPC cannot work."""
    with ExitStack() as later:
        try:
            device = _export(array, later)
        except _DriverError:
            device = None
        yield device
