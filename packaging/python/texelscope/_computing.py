"""Filtering, measuring and comparing arrays in this process."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texelscope._errors import ArgumentError
from texelscope._files import read
from texelscope._operands import Operand, engine, settings_of, streams_of, texts_of, warn

_READING_OPTIONS = ("dataset", "region", "frame", "layer", "face", "level", "channels", "as_frames", "raw")


def filter(
    array: Any,
    *steps: str,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    kind: str | None = None,
    out: Any = None,
    **named: Any,
) -> Any:
    """Runs steps such as "gaussian:sigma=2" on an array, and returns one of its kind on its device.

    `axes` and `spacing` go in the array's order, while a step's own values stay x first, as in "gaussian:sigma=2x2x1".
    `unit` is that of the spacing, and `kind` is "quantity", "mask" or "labels". Further arrays are given by the names
    under which the steps read them. `out` takes the result, and must have its type and shape.

    On a GPU the work is queued in the order of the current stream, and the call returns without waiting for it.
    """
    first = Operand(array, axes, spacing, unit, kind)
    texts, streams, inputs = texts_of(steps), first.library.streams, {}
    if named:
        others = {name: first.beside(other) for name, other in named.items()}
        inputs = {name: other.input for name, other in others.items()}
        streams = streams_of([first, *others.values()])
    with first.library.on_device():
        result = engine().plan(first.input, texts, inputs, streams)
        if (own_type := first.library.own_type(result.type)) != result.type:
            result = engine().plan(first.input, [*texts, f"calc:type={own_type},expr=v"], inputs, streams)
        warn(result.warnings)
        return first.computed(result, streams, out)


def measure(
    labels: Any, values: Any = None, spacing: Sequence[float] | None = None, *, axes: str | None = None
) -> dict[str, NDArray[Any]]:
    """A row for each label, as columns that `pandas.DataFrame` takes. They are named as in the command's CSV."""
    objects = Operand(labels, axes, spacing)
    operands = [objects]
    if values is not None:
        own = objects.axes or engine().guess_axes(objects.shape)
        shape = tuple(np.shape(values))
        # Values may have channels that the labels lack, before or after their other axes.
        with_channels = {shape[:-1]: own + "c", shape[1:]: "c" + own}.get(objects.shape) if "c" not in own else None
        operands.append(
            Operand(values, with_channels) if with_channels and not hasattr(values, "axes") else objects.beside(values)
        )
    with objects.library.on_device():
        columns = engine().measure(
            objects.input, operands[1].input if values is not None else None, streams_of(operands)
        )
    return {name: np.frombuffer(bits, type_name) for name, type_name, bits in columns}


def _is_path(side: object) -> bool:
    return isinstance(side, (str, os.PathLike))


def _with_floats(entries: dict[str, Any]) -> dict[str, Any]:
    """JSON has NaN and the infinities as text."""
    return {
        key: float(value) if key != "name" and value in ("nan", "inf", "-inf") else value
        for key, value in entries.items()
    }


def diff(a: Any, b: Any, *, axes: str | None = None, **options: Any) -> dict[str, Any]:
    """Compares an array, an Image or a file with the reference `b`, and returns the keys of the diff command's JSON.

    The options are the command's: tolerance, peak, by_index, flip, flip_range, max_rmse, max_flip and max_share, and
    for files those of `read`. "passed" says whether the command would exit with 0. With error_map=True, that key has
    the map, which of two files is that of the datasets that `read` gives.
    """
    reading = {key: options.pop(key) for key in _READING_OPTIONS if key in options and (_is_path(a) or _is_path(b))}
    if _is_path(a) and _is_path(b):
        if not isinstance(reading.get("region", ""), str):
            raise ArgumentError('For two files, give the region as the command takes it, such as "0:64,0:32".')
        settings = settings_of(options | reading | {"axes": axes})
        text = engine().diff_files(os.fsencode(a), os.fsencode(b), settings)
        of_files: dict[str, Any] = json.loads(text, object_hook=_with_floats)
        if options.get("error_map"):
            of_files["error_map"] = diff(*(read(side, axes=axes, **reading) for side in (a, b)), **options)["error_map"]
        return of_files
    a, b = (read(side, **reading) if _is_path(side) else side for side in (a, b))
    own = Operand(a, axes)
    sides = [own, own.beside(b)]
    streams = streams_of(sides)
    holder = next((side for side in sides if side.library.streams), own)
    with holder.library.on_device():
        text, error_map = engine().diff(sides[0].input, sides[1].input, settings_of(options), streams)
        report: dict[str, Any] = json.loads(text, object_hook=_with_floats)
        if error_map is not None:
            report["error_map"] = holder.computed(error_map, streams)
    return report


def free_memory() -> None:
    """Gives back the scratch memory that calls keep on a GPU for the next ones."""
    engine().free_memory()
