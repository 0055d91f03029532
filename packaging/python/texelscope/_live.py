"""Showing arrays in the window, and getting them back."""

from __future__ import annotations

import json
import math
import operator
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from texelscope import _arrays, _cuda, _link
from texelscope._errors import ArgumentError, TexelscopeError
from texelscope._image import Image, image_of

_PIECE_BYTES = 1 << 24

_warned: set[str] = set()


def show(
    array: Any,
    name: str = "array",
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    *,
    range: tuple[float, float] | None = None,
    colormap: str | None = None,
    over: str | None = None,
    labels: bool | None = None,
    at: Sequence[int] | None = None,
    append: bool = False,
    strict: bool = False,
) -> bool:
    """Shows a NumPy, PyTorch, CuPy or JAX array, or an Image. The first call starts the window if there is none.

    Showing a name again keeps its view and its filters. Once this returns, the array may be changed. A dict shows its
    arrays side by side, under their keys.

    `axes` has one of the letters b (batch), t, z, y, x and c for each axis, or n, d, h and w as in "nchw". `spacing`
    has a number for each of z, y and x, in the array's order. Without a `range`, that follows the values. `over` names
    an item to overlay, and `labels` says whether the values are labels. With `at`, an index for each axis, the array
    replaces only that region. With `append` it is the next frame.

    A type that the window lacks, such as float8, is shown as a wider one. If the array holds no numbers, or the window
    is closed or refuses, this warns once and returns False. With `strict` it raises TexelscopeError.
    """
    header: dict[str, Any] = {
        "axes": axes,
        "spacing": None if spacing is None else [float(step) for step in spacing],
        "range": None if range is None else [float(end) for end in range],
        "colormap": colormap,
        "over": over,
        "labels": None if labels is None else bool(labels),
        "at": None if at is None else [operator.index(index) for index in at],
        "append": bool(append),
    }
    arrays = {name: array}
    if isinstance(array, Mapping):
        arrays = {str(key): value for key, value in array.items()}
        header["side_by_side"] = list(arrays)
    has_failed = False
    for own_name, own in arrays.items():
        try:
            _send(own, {key: value for key, value in header.items() if value is not None} | {"name": own_name})
        except TexelscopeError as error:
            if strict:
                raise
            has_failed = True
            if str(error) not in _warned:
                _warned.add(str(error))
                warnings.warn(f"Texelscope: {error}", RuntimeWarning, stacklevel=2)
    return not has_failed


def _pieces_of(texels: NDArray[Any]) -> Iterator[memoryview]:
    """In C order, and without ever copying much of a strided array."""
    flags: Any = ["external_loop", "buffered", "zerosize_ok"]
    native = texels.dtype.newbyteorder("=")
    for piece in np.nditer(texels, flags, op_dtypes=[native], order="C", buffersize=_PIECE_BYTES // texels.itemsize):
        yield np.ascontiguousarray(piece).view(np.uint8).data


def _described(header: dict[str, Any], type_name: str, shape: Sequence[int]) -> dict[str, Any]:
    """A region has the axes of its item, three spacings make a volume, and complex numbers have no other channels."""
    is_free = "at" not in header and len(header.get("spacing", ())) < 3 and not type_name.startswith("complex")
    return {"axes": _arrays.planar_axes(shape) if is_free else ""} | header | {"type": type_name, "shape": shape}


def _send(array: Any, header: dict[str, Any]) -> None:
    if not all(map(math.isfinite, header.get("range", ()))):
        raise ArgumentError("a range should be two finite numbers, the lower one first.")
    if isinstance(array, Image):
        array, header = array.array, {"axes": array.axes, "geometry": array._geometry} | header
    header["channels_first"] = _arrays.is_tensor(array)
    lent = _arrays.on_gpu(array)
    _link.start_once(lent.device if lent else 0)
    if lent:
        with _cuda.exported(lent) as device:
            described = _described(header, lent.type, lent.shape) | {"device": device}
            if device and _link.ask(_link.SHOW, described) == _link.DONE:
                return
    texels, type_name = _arrays.on_host(array)
    payload = _link.Payload(texels.nbytes, _pieces_of(texels))
    _link.ask(_link.SHOW, _described(header, type_name, texels.shape), payload)


@overload
def fetch(name: str, geometry: Literal[False] = False) -> NDArray[Any]: ...
@overload
def fetch(name: str, geometry: Literal[True]) -> Image: ...
def fetch(name: str, geometry: bool = False) -> NDArray[Any] | Image:
    """An open item after its filters, with the axes that it was shown with. Appended frames come first.

    With `geometry` it is an Image, which `show` puts in the same place and the same way up. bfloat16 comes back as
    float32. Raises TexelscopeError if there is no window, or no such item. Through a forwarded socket, only live items
    can be fetched, and without their geometry.
    """
    with _link.request(_link.FETCH, {"name": name}, patience=None) as answer:
        described = json.loads(answer.header)
        texels = np.empty(described["shape"], described["type"])
        answer.read_payload(texels.reshape(-1).view(np.uint8).data)
    order = ["btzyxc".index(letter) for letter in described["axes"]]
    rest = [axis for axis in range(texels.ndim) if axis not in order]
    array = texels.transpose(order + rest).reshape([texels.shape[axis] for axis in order])
    if geometry and "geometry" not in described:
        raise TexelscopeError("the window tells an item's geometry only to programs on its own machine.")
    return image_of(array, described["axes"], described) if geometry else array


def items() -> list[str]:
    """The names of the window's items, which `fetch` takes. Raises TexelscopeError if there is no window."""
    with _link.request(_link.LIST, {}) as answer:
        return list(json.loads(answer.header)["names"])


def start() -> None:
    """Opens the window, unless there is one. `show` does not bring back a window that has been closed."""
    _link.start()
    _warned.clear()
