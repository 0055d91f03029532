"""An array together with its place in the world."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from texelscope._errors import ArgumentError

_USUAL_LETTERS = str.maketrans("ndhw", "bzyx")


def usual_letters(axes: str) -> str:
    return axes.lower().translate(_USUAL_LETTERS)


def world_axes(axes: str) -> list[int]:
    """The index in x, y, z of each of an array's axes in space."""
    return ["xyz".index(letter) for letter in usual_letters(axes) if letter in "xyz"]


def x_first(values: Sequence[float], axes: str, others: Sequence[float], what: str) -> list[float]:
    """Takes a number for each of an array's axes in space. The axes that it lacks keep `others`."""
    order, result = world_axes(axes), list(others)
    if np.shape(values) != (len(order),):
        raise ArgumentError(f"{what} should have a number for each of the {len(order)} axes in space of {axes!r}.")
    for axis, value in zip(order, values, strict=True):
        result[axis] = float(value)
    return result


class Image:
    """An array with its axes and its geometry. NumPy takes it as an array.

    `spacing`, `origin` and both indices of `direction` go by the array's axes in space, in their order. The texel at
    such an index lies at `origin + direction @ (index * spacing)`.
    """

    def __init__(
        self,
        array: Any,
        axes: str,
        spacing: Sequence[float] | None = None,
        origin: Sequence[float] | None = None,
        direction: ArrayLike | None = None,
        unit: str = "",
    ) -> None:
        if len(axes) != array.ndim:
            raise ArgumentError(f"The axes {axes!r} do not fit the shape {tuple(array.shape)}.")
        self.array = array
        self.axes = usual_letters(axes)
        self.metadata: dict[str, str] = {}
        self.channel_names: list[str] = []
        #: The geometry as the program takes it, in three dimensions and x first.
        self._geometry: dict[str, Any] = {"unit": unit}
        #: All else that the engine knows of the image, which a file that is written from it keeps.
        self._description: Any = None
        for name, value in ("spacing", spacing), ("origin", origin), ("direction", direction):
            if value is not None:
                setattr(self, name, value)

    @property
    def spacing(self) -> tuple[float, ...]:
        return tuple(self._geometry.get("spacing", (1.0,) * 3)[axis] for axis in world_axes(self.axes))

    @spacing.setter
    def spacing(self, values: Sequence[float]) -> None:
        spacing = x_first(values, self.axes, self._geometry.get("spacing", (1.0,) * 3), "spacing")
        self._geometry = self._geometry | {"spacing": spacing, "spacing_assumed": False}

    @property
    def origin(self) -> tuple[float, ...]:
        return tuple(self._geometry.get("origin", (0.0,) * 3)[axis] for axis in world_axes(self.axes))

    @origin.setter
    def origin(self, values: Sequence[float]) -> None:
        origin = x_first(values, self.axes, self._geometry.get("origin", (0.0,) * 3), "origin")
        self._geometry = self._geometry | {"origin": origin, "origin_assumed": False}

    @property
    def direction(self) -> NDArray[Any]:
        order = world_axes(self.axes)
        return np.array(self._geometry.get("direction", np.eye(3))).T[np.ix_(order, order)]

    @direction.setter
    def direction(self, matrix: ArrayLike) -> None:
        order, whole = world_axes(self.axes), np.eye(3)
        if np.shape(matrix) != (len(order),) * 2:
            raise ArgumentError(f"direction should be a matrix of {len(order)} by {len(order)}.")
        whole[np.ix_(order, order)] = matrix
        self._geometry = self._geometry | {"direction": whole.T.tolist()}

    @property
    def unit(self) -> str:
        return str(self._geometry["unit"])

    @unit.setter
    def unit(self, name: str) -> None:
        self._geometry = self._geometry | {"unit": name}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.array.shape)

    @property
    def dtype(self) -> Any:
        return self.array.dtype

    def with_array(self, array: Any) -> Image:
        """Another array of the same shape, in the same place."""
        if tuple(array.shape) != self.shape:
            raise ArgumentError(f"The shape {tuple(array.shape)} is not the image's, {self.shape}.")
        image = copy.copy(self)
        image.array, image._description = array, self._description
        return image

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.array, dtype) if copy else np.asarray(self.array, dtype)

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __len__(self) -> int:
        return len(self.array)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_description": None}

    def __repr__(self) -> str:
        spacing = " ".join([str(self.spacing), self.unit]).strip()
        return f"<Image {self.axes} {self.shape} of {self.dtype}, spacing {spacing}>"


def image_of(array: Any, axes: str, facts: dict[str, Any], description: object = None) -> Image:
    """An image with what the program has said of it."""
    image = Image(array, axes)
    image._geometry = facts.get("geometry", image._geometry)
    image.metadata, image.channel_names = facts.get("metadata", {}), facts.get("channel_names", [])
    image._description = description
    return image
