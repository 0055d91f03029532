"""What the engine's calls have in common: the compiled module, their inputs, and their options."""

from __future__ import annotations

import functools
import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from texelscope import _arrays
from texelscope._errors import ArgumentError, MissingEngineError, TexelscopeWarning
from texelscope._image import Image, image_of
from texelscope._libraries import library_of

if TYPE_CHECKING:
    from texelscope_engine._native import Result

_SEPARATORS = {"range": ":", "size": "x"}


@functools.cache
def engine() -> Any:
    try:
        from texelscope_engine import _native
    except ModuleNotFoundError as error:
        raise MissingEngineError(
            "This call needs Texelscope's compiled module. Install the wheel texelscope_engine, which is beside the "
            "installers, with: pip install texelscope_engine-*.whl"
        ) from error
    return _native


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, TexelscopeWarning, stacklevel=3)


def settings_of(options: Mapping[str, Any]) -> dict[str, str]:
    """Keyword arguments as the text of the commands' options. None and False leave an option out."""

    def text_of(name: str, value: Any) -> str:
        if isinstance(value, (tuple, list, np.ndarray)):
            return _SEPARATORS.get(name, ",").join(map(str, value))
        return str(os.fspath(value) if isinstance(value, os.PathLike) else value)

    return {name: text_of(name, value) for name, value in options.items() if value is not None and value is not False}


def texts_of(steps: Sequence[object]) -> list[str]:
    texts = [step for step in steps if isinstance(step, str)]
    if len(texts) < len(steps):
        raise ArgumentError('A step is a text such as "gaussian:sigma=2". Give other arrays by name, as in mask=array.')
    return texts


def _usual_axes(array: Any) -> str:
    """PyTorch puts channels first. Other arrays are left to the engine, which takes them as it does NPY files."""
    return _arrays.batch_axes(array) or _arrays.planar_axes(array.shape) if _arrays.is_tensor(array) else ""


class Operand:
    """An array or an Image that is lent to the engine for one call."""

    def __init__(
        self,
        given: Any,
        axes: str | None = None,
        spacing: Sequence[float] | None = None,
        unit: str | None = None,
        kind: str | None = None,
    ) -> None:
        self.is_image = isinstance(given, Image)
        array = given.array if self.is_image else given
        self.library = library_of(array)
        readable = self.library.readable()
        self.shape = tuple((readable if isinstance(readable, np.ndarray) else array).shape)
        self.is_boolean = _arrays.name_of_type(getattr(array, "dtype", "")).endswith("bool")
        self.axes: str = axes or (given.axes if self.is_image else _usual_axes(array))
        facts: dict[str, Any] = {"kind": kind or "mask"} if kind or self.is_boolean else {}
        if self.is_image or spacing is not None or unit:
            self.axes = self.axes or engine().guess_axes(self.shape)
            placed = Image(np.broadcast_to(0, self.shape), self.axes)
            placed._geometry = given._geometry if self.is_image else placed._geometry
            if spacing is not None:
                placed.spacing = spacing
            placed.unit = unit or placed.unit
            facts["geometry"] = placed._geometry
        description = given._description if self.is_image else None
        self.input = engine().Input(readable, self.axes, json.dumps(facts) if facts else "", description)

    def beside(self, other: Any) -> Operand:
        """Another input, which has this one's axes if it has none. With fewer, it has the last ones, as in NumPy."""
        if isinstance(other, Image):
            return Operand(other)
        axes = self.axes or engine().guess_axes(self.shape)
        shape = tuple(np.shape(other))
        if not shape:
            return Operand(other.reshape(1) if hasattr(other, "reshape") else np.array([other]), "x")
        for own in axes[-len(shape) :], axes.replace("c", ""):
            lengths = [self.shape[axes.index(letter)] for letter in own]
            if len(own) == len(shape) and all(
                1 in pair or pair[0] == pair[1] for pair in zip(lengths, shape, strict=True)
            ):
                return Operand(other, own)
        return Operand(other)

    def computed(self, result: Result, streams: Sequence[int], out: Any = None) -> Any:
        """A result as an array of this operand's kind, or as an Image if this is one."""
        library = self.library
        array = library.empty(result.shape, result.type) if out is None else out
        if not result.compute(library.writable(array), streams):
            # The steps would read what they have just overwritten.
            apart = library.empty(result.shape, result.type)
            result.compute(library.writable(apart), streams)
            array[...] = apart
        array = library.finished(array)
        return (
            image_of(array, result.axes, json.loads(result.facts()), result.description()) if self.is_image else array
        )


def streams_of(operands: Iterable[Operand]) -> list[int]:
    return list({stream for operand in operands for stream in operand.library.streams})
