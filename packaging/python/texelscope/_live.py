"""Showing arrays in the window, and getting them back."""

from __future__ import annotations

import json
import operator
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelscope import _arrays, _cuda, _link
from texelscope._program import TexelscopeError

_warned: set[str] = set()


def show(
    array: Any,
    name: str = "array",
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    *,
    over: str | None = None,
    labels: bool | None = None,
    at: Sequence[int] | None = None,
    append: bool = False,
    strict: bool = False,
) -> bool:
    """Shows a NumPy, PyTorch, CuPy or JAX array. The first call starts the window if there is none.

    Showing a name again keeps its view and its filters. Once this returns, the array may be changed.

    `axes` has one of the letters b (batch), t, z, y, x and c for each axis. `spacing` has a number for each of z, y
    and x, in the array's order. `over` names an item to overlay, and `labels` says whether the values are labels.
    With `at`, an index for each axis, the array replaces only that region. With `append` it is the next frame.

    A type that the window lacks, such as float8, is shown as a wider one. If the array holds no numbers, or the window
    is closed or refuses, this warns once and returns False. With `strict` it raises TexelscopeError.
    """
    header = {
        "name": name,
        "axes": axes,
        "spacing": None if spacing is None else [float(step) for step in spacing],
        "over": over,
        "labels": None if labels is None else bool(labels),
        "at": None if at is None else [operator.index(index) for index in at],
        "append": bool(append),
        "channels_first": _arrays.is_tensor(array),
    }
    try:
        _send(array, {key: value for key, value in header.items() if value is not None})
    except TexelscopeError as error:
        if strict:
            raise
        if str(error) not in _warned:
            _warned.add(str(error))
            warnings.warn(f"Texelscope: {error}", RuntimeWarning, stacklevel=2)
        return False
    return True


def _send(array: Any, header: dict[str, Any]) -> None:
    lent = _arrays.on_gpu(array)
    _link.start_once(lent.device if lent else 0)
    if lent:
        with _cuda.exported(lent) as device:
            described = {"type": lent.type, "shape": lent.shape, "device": device}
            if device and _link.ask(_link.SHOW, header | described) == _link.DONE:
                return
    texels, type_name = _arrays.on_host(array)
    _link.ask(_link.SHOW, header | {"type": type_name, "shape": texels.shape}, texels)


def fetch(name: str) -> NDArray[Any]:
    """An open item after its filters, with the axes that it was shown with. Appended frames come first.

    bfloat16 comes back as float32. Raises TexelscopeError if there is no window, or no such item. Through a forwarded
    socket, only live items can be fetched.
    """
    with _link.request(_link.FETCH, {"name": name}, patience=None) as answer:
        described = json.loads(answer.header)
        texels = np.empty(described["shape"], described["type"])
        answer.read_payload(texels)
    order = ["btzyxc".index(letter) for letter in described["axes"]]
    rest = [axis for axis in range(texels.ndim) if axis not in order]
    return texels.transpose(order + rest).reshape([texels.shape[axis] for axis in order])


def start() -> None:
    """Opens the window, unless there is one. `show` does not bring back a window that has been closed."""
    _link.start()
    _warned.clear()
