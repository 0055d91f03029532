"""Drawing arrays in this process, with no display."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from texelscope import _arrays
from texelscope._files import write
from texelscope._image import Image
from texelscope._operands import Operand, engine, settings_of, streams_of, texts_of


class Picture(Image):
    """Rows of RGB bytes, with alpha if any pixel is not opaque. A notebook shows it."""

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        write(path, self, force)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "picture.png"))
            return Path(folder, "picture.png").read_bytes()


def render(
    array: Any,
    *steps: str,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    kind: str | None = None,
    overlay: Any = None,
    **options: Any,
) -> Picture:
    """Draws an array after some steps, as the render command does, with `overlay` or a list of them over it.

    The options are the command's, such as view="3d", mode="mip", range=(0, 1), colormap="magma" and size=(800, 600),
    which is a width and a height. Titles, figures and movies need fonts, and so the command.
    """
    if axes is None and spacing is None and not isinstance(array, Image):
        axes = _arrays.planar_axes(np.shape(array))
    first = Operand(array, axes, spacing, unit, kind)
    over = [
        first.beside(each)
        for each in (overlay if isinstance(overlay, (list, tuple)) else [overlay])
        if each is not None
    ]
    with first.library.on_device():
        inputs, streams = [each.input for each in over], streams_of([first, *over])
        height, width, pixels = engine().render(first.input, texts_of(steps), inputs, settings_of(options), streams)
    rgba = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
    return Picture(rgba[..., :3].copy() if rgba[..., 3].min() == 255 else rgba, "yxc")
