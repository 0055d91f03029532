"""Lends the arrays of NumPy, PyTorch, CuPy and JAX to the engine, and makes results of the same kind."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from texelscope import _arrays, _cuda
from texelscope._errors import ArgumentError, NotNumbersError, OutOfMemoryError

_CUDA = 2
_LEGACY_STREAM = 1
_NO_STREAM = -1
_AS_IT_IS = nullcontext()


def _refuse_complex() -> NotNumbersError:
    return NotNumbersError("The engine takes real numbers. Give it the real part, the imaginary part or abs().")


class Library:
    """NumPy, and anything that it takes as an array."""

    def __init__(self, array: Any) -> None:
        self.like = array
        #: The CUDA streams in whose order the array may be used.
        self.streams: list[int] = []

    def readable(self) -> Any:
        """The array as the engine takes it. It is a copy only if the engine lacks its type."""
        texels, type_name = _arrays.on_host(self.like)
        if texels.dtype.kind == "c":
            raise _refuse_complex()
        if type_name == "bfloat16":
            return (texels.astype(np.uint32) << 16).view(np.float32)
        if texels.dtype.isnative and texels.flags.aligned:
            return texels
        return texels.astype(texels.dtype.newbyteorder("="))

    def writable(self, out: Any) -> Any:
        """An array of the same kind, as the engine takes it for a result."""
        if not isinstance(out, np.ndarray) or not (out.flags.writeable and out.flags.aligned and out.dtype.isnative):
            raise ArgumentError("out should be a NumPy array that can be written, in this machine's byte order.")
        return out

    def empty(self, shape: Sequence[int], type_name: str) -> Any:
        try:
            return np.empty(shape, type_name)
        except MemoryError as error:
            raise OutOfMemoryError(f"There is not enough memory for the result. {error}") from None

    def own_type(self, type_name: str) -> str:
        """The type in which the library can hold a result."""
        return type_name

    def on_device(self) -> AbstractContextManager[Any]:
        """The engine changes the thread's current GPU, which this puts back."""
        return _AS_IT_IS

    def finished(self, result: Any) -> Any:
        return result


class _PyTorch(Library):
    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self.torch = sys.modules["torch"]
        if array.is_cuda:
            self.streams = [self.torch.cuda.current_stream(array.device).cuda_stream]

    def readable(self) -> Any:
        tensor = _arrays.plain_tensor(self.like)
        if tensor.is_complex():
            raise _refuse_complex()
        return self.torch.to_dlpack(tensor.float() if tensor.dtype == self.torch.bfloat16 else tensor)

    def writable(self, out: Any) -> Any:
        if not _arrays.is_tensor(out) or out.requires_grad or out.device != self.like.device:
            raise ArgumentError("out should be a tensor on the input's device that needs no gradient.")
        return self.torch.to_dlpack(out)

    def empty(self, shape: Sequence[int], type_name: str) -> Any:
        return self.torch.empty(shape, dtype=getattr(self.torch, type_name), device=self.like.device)

    def on_device(self) -> AbstractContextManager[Any]:
        is_elsewhere = self.streams and self.like.device.index != self.torch.cuda.current_device()
        return self.torch.cuda.device(self.like.device) if is_elsewhere else _AS_IT_IS


class _CuPy(Library):
    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self.cupy = sys.modules["cupy"]
        self.device: int = array.data.device_id
        self.streams = [self.cupy.cuda.get_current_stream(self.device).ptr]

    def readable(self) -> Any:
        kind = self.like.dtype.kind
        if kind == "c":
            raise _refuse_complex()
        array = self.like if kind in "biuf" else self.like.astype("float32")
        return array.__dlpack__(stream=_NO_STREAM)

    def writable(self, out: Any) -> Any:
        if not _arrays.is_cupy(out) or out.data.device_id != self.device:
            raise ArgumentError("out should be a CuPy array on the input's device.")
        return out.__dlpack__(stream=_NO_STREAM)

    def empty(self, shape: Sequence[int], type_name: str) -> Any:
        return self.cupy.empty(shape, type_name)

    def on_device(self) -> AbstractContextManager[Any]:
        is_elsewhere = self.device != self.cupy.cuda.runtime.getDevice()
        return self.cupy.cuda.Device(self.device) if is_elsewhere else _AS_IT_IS


class _Jax(Library):
    """JAX has no stream that its caller could name, so the work follows the legacy stream, and is waited for."""

    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self.jax = sys.modules["jax"]
        self.fresh: Any = None
        if array.__dlpack_device__()[0] == _CUDA:
            self.streams = [_LEGACY_STREAM]

    def readable(self) -> Any:
        if not self.streams:
            return super().readable()
        if self.like.dtype.kind == "c":
            raise _refuse_complex()
        array = self.like if self.like.dtype.kind in "biuf" else self.like.astype("float32")
        return array.__dlpack__(stream=_LEGACY_STREAM)

    def writable(self, out: Any) -> Any:
        if out is not self.fresh:
            raise ArgumentError("JAX arrays cannot be changed, so there is no out for them.")
        return out.__dlpack__(stream=_LEGACY_STREAM) if self.streams else out

    def empty(self, shape: Sequence[int], type_name: str) -> Any:
        # Nothing else has seen this array yet, so it can still be filled.
        on_gpu = bool(self.streams)
        self.fresh = (
            self.jax.numpy.zeros(shape, type_name, device=self.like.device) if on_gpu else np.empty(shape, type_name)
        )
        return self.fresh

    def own_type(self, type_name: str) -> str:
        return str(self.jax.dtypes.canonicalize_dtype(np.dtype(type_name)).name)

    def finished(self, result: Any) -> Any:
        if not self.streams:
            return self.jax.device_put(result, self.like.device)
        _cuda.wait_for_legacy_stream()
        return result


def library_of(array: Any) -> Library:
    if isinstance(array, np.ndarray):
        return Library(array)
    if _arrays.is_tensor(array):
        return _PyTorch(array)
    if _arrays.is_cupy(array):
        return _CuPy(array)
    if "jax" in sys.modules and isinstance(array, sys.modules["jax"].Array):
        return _Jax(array)
    return Library(array)
