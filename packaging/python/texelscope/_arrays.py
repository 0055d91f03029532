"""Where the arrays of NumPy, PyTorch, CuPy and JAX keep their elements. None of the last three is ever imported."""

from __future__ import annotations

import ctypes
import functools
import math
import sys
from collections.abc import Hashable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelscope._errors import NotNumbersError

_CUDA = 2
_LEGACY_STREAM = 1
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}


class _Described(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_uint64),
    )


_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass(frozen=True)
class Lent:
    """A GPU array that is final once the legacy stream is idle. Addresses and strides count bytes."""

    array: Any
    capsule: object
    device: int
    type: str
    element_bytes: int
    address: int
    shape: list[int]
    strides: list[int]

    def extent(self) -> tuple[int, int]:
        """Its lowest address, and the number of bytes from there."""
        reaches = [stride * (length - 1) for stride, length in zip(self.strides, self.shape, strict=True)]
        return self.address + sum(min(reach, 0) for reach in reaches), sum(map(abs, reaches)) + self.element_bytes

    def compacted(self) -> Lent:
        """A dense copy, if this is a thin slice of something larger."""
        if self.extent()[1] <= 2 * math.prod(self.shape) * self.element_bytes:
            return self
        return on_gpu(self.array.detach().contiguous() if is_tensor(self.array) else self.array.copy()) or self


@functools.lru_cache(maxsize=64)
def name_of_type(dtype: Hashable) -> str:
    """NumPy takes microseconds to spell a type, which is much of a small call."""
    return str(dtype)


def is_tensor(array: Any) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def plain_tensor(tensor: Any) -> Any:
    """A dense tensor, in a wider type if the window lacks its own, as it does float8 and complex32."""
    torch = sys.modules["torch"]
    tensor = tensor.detach()
    tensor = (tensor.dequantize() if tensor.is_quantized else tensor.to_dense()).resolve_conj().resolve_neg()
    if tensor.is_floating_point() and tensor.element_size() == 1:
        return tensor.to(torch.float32)
    return tensor.to(torch.complex64) if tensor.dtype == torch.complex32 else tensor


def is_cupy(array: Any) -> bool:
    return "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray)


def batch_axes(array: Any) -> str:
    """The letters of a tensor that is a batch, as PyTorch orders one. Empty for any other array."""
    return {4: "bcyx", 5: "bczyx"}.get(array.ndim, "") if is_tensor(array) else ""


def planar_axes(shape: Sequence[int]) -> str:
    """The letters of a colour picture or a batch of them, if the channels come first. Empty for any other shape."""
    is_planar = len(shape) in (3, 4) and shape[-3] == 3 and min(shape[-2:]) > 4
    return "bcyx"[-len(shape) :] if is_planar else ""


def on_gpu(array: Any) -> Lent | None:
    """None for an array that is not in one GPU's own memory."""
    try:
        if array.__dlpack_device__()[0] != _CUDA or 0 in array.shape:
            return None
        with sys.modules["torch"].cuda.device(array.device) if is_tensor(array) else nullcontext():
            capsule = (plain_tensor(array) if is_tensor(array) else array).__dlpack__(stream=_LEGACY_STREAM)
    except (AttributeError, BufferError, RuntimeError, TypeError, ValueError):
        return None
    described = _Described.from_address(_pointer_in(capsule, b"dltensor"))
    size, shape = described.bits // 8, described.shape[: described.rank]
    dense = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    # CuPy gives a negative stride as if it were unsigned, so the bytes wrap around as they would in C.
    strides = [
        ctypes.c_int64(step * size).value for step in (described.strides[: len(shape)] if described.strides else dense)
    ]
    if (described.code not in _KINDS and described.code != 6) or size == 0 or described.lanes != 1:
        return None
    name = "bool" if described.code == 6 else f"{_KINDS[described.code]}{described.bits}"
    return Lent(array, capsule, described.device, name, size, described.data + described.offset, shape, strides)


def on_host(array: Any) -> tuple[NDArray[Any], str]:
    """The elements, and the name of their type. Raises NotNumbersError for what does not hold numbers."""
    try:
        return _as_numpy(array)
    except (RuntimeError, TypeError, ValueError) as error:
        what = f"{type(array).__name__} of {array.dtype}" if hasattr(array, "dtype") else type(array).__name__
        raise NotNumbersError(f"it takes arrays of numbers, and cannot read this {what}: {error}") from error


def _shown_type(own: np.dtype[Any]) -> np.dtype[Any]:
    """The window's type for NumPy's own, or for one of the narrow numbers that JAX adds to NumPy."""
    if own.name.startswith(("float4_", "float6_", "float8_")):
        return np.dtype(np.float32)
    if own.name in ("int1", "int2", "int4", "uint1", "uint2", "uint4"):
        return np.dtype(np.uint8 if own.name.startswith("u") else np.int8)
    if own.name in ("complex32", "bcomplex32"):
        return np.dtype(np.complex64)
    if own.type in (np.longdouble, np.clongdouble):
        return np.dtype(np.complex128 if own.kind == "c" else np.float64)
    if own.kind not in "biufc":
        raise TypeError(f"{own} is no type of number.")
    return own


def _as_numpy(array: Any) -> tuple[NDArray[Any], str]:
    if is_tensor(array):
        torch, array = sys.modules["torch"], plain_tensor(array).cpu()
        if array.dtype == torch.bfloat16:
            return array.view(torch.int16).numpy(), "bfloat16"
    elif is_cupy(array):
        array = array.get()
    elif isinstance(array, np.ma.MaskedArray) and np.ma.is_masked(array):
        array = array.astype(np.promote_types(array.dtype, np.float32)).filled(np.nan)
    texels = np.asarray(array)
    if texels.dtype.name == "bfloat16":
        return texels.view(np.uint16), "bfloat16"
    texels = texels.astype(_shown_type(texels.dtype), copy=False)
    return texels, texels.dtype.name
