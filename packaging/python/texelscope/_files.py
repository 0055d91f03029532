"""Reading and writing files in this process."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from texelscope._errors import ArgumentError
from texelscope._image import Image, image_of, world_axes
from texelscope._libraries import Library
from texelscope._operands import Operand, engine, settings_of, warn

_STORED_ORDER = "btzyxc"


def _region_text(region: Sequence[slice | tuple[int, int]], axes: str, shape: Sequence[int]) -> str:
    lengths = [length for letter, length in zip(axes, shape, strict=True) if letter in "xyz"]
    if len(region) != len(lengths):
        raise ArgumentError(f"region should have a slice for each of the {len(lengths)} axes in space of {axes!r}.")
    ranges = [":"] * 3
    for axis, length, part in zip(world_axes(axes), lengths, region, strict=True):
        own = slice(*part) if isinstance(part, (tuple, list)) else part
        if not isinstance(own, slice) or own.step not in (None, 1):
            raise ArgumentError(f"region takes slices without a step, and not {part!r}.")
        ranges[axis] = "{}:{}".format(*own.indices(length))
    return ",".join(ranges)


def read(
    path: str | os.PathLike[str],
    dataset: str | None = None,
    region: Sequence[slice | tuple[int, int]] | str | None = None,
    **options: Any,
) -> Image:
    """Reads a file, a folder, a demo or a Zarr store's URL into a NumPy array of its values, after any rescale.

    `region` has a slice for each axis in space, in the array's order. As a text it is that of --region, x first. The
    other options are the commands': frame, layer, face, level, channels, axes, as_frames and raw.
    """
    name, settings = os.fsencode(path), settings_of(options | {"dataset": dataset})
    if region is not None and not isinstance(region, str):
        whole = engine().open(name, settings)
        region = _region_text(region, whole.axes, whole.shape)
    opened = engine().open(name, settings | settings_of({"region": region}))
    warn(opened.warnings)
    stored = sorted(opened.axes, key=_STORED_ORDER.index)
    array = np.empty([opened.shape[opened.axes.index(letter)] for letter in stored], opened.type)
    opened.read(array)
    array = array.transpose([stored.index(letter) for letter in opened.axes])
    return image_of(array, opened.axes, json.loads(opened.facts()), opened.description())


def write(
    path: str | os.PathLike[str],
    image: Any,
    force: bool = False,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    compress: bool | None = None,
    **options: Any,
) -> None:
    """Writes an Image or an array as the convert command does, in the format of the path's extension.

    The other options are the command's: type, keep_values and keep_metadata.
    """
    given = Operand(image, axes, spacing, unit)
    if given.library.streams:
        on_host = Library(given.library.like).readable()
        given = Operand(image.with_array(on_host) if given.is_image else on_host, given.axes, spacing, unit)
    options |= {"force": force, "compress": compress, "no_compress": compress is False}
    warn(engine().write(os.fsencode(path), given.input, settings_of(options)))
