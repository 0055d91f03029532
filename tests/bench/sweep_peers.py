"""Each step of the sweep as a user of SciPy, CuPy or cuCIM would write it, for an array of z, y, x and channels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation
from sweep_cases import Case

ORDERS = {"nearest": 0, "linear": 1, "cubic": 3}
RANKS = {
    "median": "median_filter",
    "erode": "grey_erosion",
    "dilate": "grey_dilation",
    "open": "grey_opening",
    "close": "grey_closing",
    "tophat": "white_tophat",
}


class Peer:
    """A library's way to compute one case. Axes of length 1 are squeezed out first, as a user would have them."""

    def __init__(self, case: Case, xp: Any, ndimage: Any, array: Any, floats: str = "float32") -> None:
        self.name, self.arguments = case.arguments()
        self.xp, self.ndimage, self.floats = xp, ndimage, floats
        self.axes = [axis for axis in range(3) if case.shape[axis] > 1]
        self.channels = case.shape[3]
        self.array = array.reshape(case.shape).squeeze()
        self.sides = [case.shape[axis] for axis in self.axes]

    def per_axis(self, key: str) -> list[float]:
        values = [float(text) for text in self.arguments[key].split("x")]
        return [(values * 3)[2 - axis] for axis in self.axes]

    def with_channels(self, values: list[Any], neutral: int) -> list[Any]:
        return values + [neutral] * (self.channels > 1)

    def by_channel(self, function: Callable[..., Any], kind: Any, sides: list[int]) -> Any:
        result = self.xp.empty(self.with_channels(sides, self.channels), kind)
        for channel in range(self.channels):
            own = (..., channel) if self.channels > 1 else ...
            function(self.array[own], output=result[own], mode="nearest")
        return result

    def smoothed(self) -> Any:
        same = {"output": self.floats, "mode": "nearest"}
        if self.name == "box":
            size = self.with_channels([int(side) for side in self.per_axis("size")], 1)
            return self.ndimage.uniform_filter(self.array, size, **same)
        blurred = self.ndimage.gaussian_filter(self.array, self.with_channels(self.per_axis("sigma"), 0), **same)
        return blurred if self.name == "gaussian" else 2.0 * self.array.astype(self.floats, copy=False) - blurred

    def ranked(self) -> Any:
        size = [int(side) for side in self.per_axis("size")]
        window: dict[str, Any] = {"size": tuple(self.with_channels(size, 1))}
        if self.arguments.get("shape") == "ball":
            radius = size[0] // 2
            ball = ((np.indices(size) - radius) ** 2).sum(0) <= radius**2
            window = {"footprint": self.xp.asarray(ball.reshape(window["size"]))}
        return getattr(self.ndimage, RANKS[self.name])(self.array, **window, mode="nearest")

    def differentiated(self) -> Any:
        def sobel(array: Any, **rest: Any) -> None:
            self.ndimage.generic_gradient_magnitude(array, self.ndimage.sobel, **rest)

        return self.by_channel(sobel if self.name == "sobel" else self.ndimage.laplace, self.floats, self.sides)

    def warped(self) -> Any:
        order = ORDERS[self.arguments["interpolation"]]
        kind = self.floats if order else self.array.dtype
        if self.name == "resample":
            sides = [round(side / float(self.arguments["spacing"])) for side in self.sides]
            factors = [new / old for new, old in zip(sides, self.sides, strict=True)]
            return self.by_channel(
                lambda array, **rest: self.ndimage.zoom(array, factors, order=order, grid_mode=True, **rest),
                kind,
                sides,
            )
        angles = [float(self.arguments.get(axis, 0)) for axis in "xyz"]
        matrix = (
            Rotation.from_euler("xyz", angles, degrees=True).as_matrix().T[::-1, ::-1][np.ix_(self.axes, self.axes)]
        )
        centre = (np.array(self.sides) - 1) / 2
        affine = self.xp.asarray(np.column_stack([matrix, centre - matrix @ centre]))
        return self.by_channel(
            lambda array, **rest: self.ndimage.affine_transform(array, affine, order=order, **rest), kind, self.sides
        )

    def binned(self) -> Any:
        """Sides that the blocks do not divide are padded with NaN, which only the small images need."""
        blocks, array, xp = [int(side) for side in self.per_axis("size")], self.array, self.xp
        padding = [(0, -side % block) for side, block in zip(self.sides, blocks, strict=True)]
        is_padded = any(after for _, after in padding)
        if is_padded:
            array = xp.pad(array.astype("f8"), padding + [(0, 0)] * (self.channels > 1), constant_values=np.nan)
        split = [length for side, block in zip(array.shape, blocks, strict=False) for length in (side // block, block)]
        within = tuple(range(1, len(split), 2))
        means = (xp.nanmean if is_padded else xp.mean)(array.reshape(*split, -1), within, dtype=self.floats)
        return means if self.array.dtype.kind == "f" else xp.rint(means).astype(self.array.dtype)

    def projected(self) -> Any:
        mode, axis = self.arguments["mode"], self.axes.index("zyx".index(self.arguments["axis"]))
        function = getattr(self.xp, "nan" + mode if self.array.dtype.kind == "f" else mode)
        return function(self.array, axis) if mode in ("max", "min") else function(self.array, axis, dtype=self.floats)

    def of_field(self) -> Any:
        xp, field = self.xp, self.array.astype(self.floats, copy=False)
        if self.name == "magnitude":
            return xp.sqrt(sum(field[..., index] ** 2 for index in range(self.channels)))

        def change(component: int, along: int) -> Any:
            return xp.gradient(field[..., component], axis=len(self.axes) - 1 - along)

        if self.name == "divergence":
            return sum(change(index, index) for index in range(self.channels))
        turns = [(1, 0)] if self.channels == 2 else [(2, 1), (0, 2), (1, 0)]
        return xp.stack([change(one, other) - change(other, one) for one, other in turns], -1)

    def mapped(self) -> Any:
        xp, v, real = self.xp, self.array, np.dtype(self.floats).type
        if self.name == "channel":
            return xp.take(v, xp.asarray([int(index) for index in self.arguments["index"].split("x")]), -1)
        return {
            "threshold": lambda: ((v >= 60) & (v <= 180)).view("u1"),
            "clamp": lambda: xp.clip(v, 60, 180),
            "scale": lambda: v * real(0.1) + real(3),
            "abs": lambda: xp.abs(v),
            "log": lambda: xp.log(v, dtype=real),
            "calc": lambda: real(0.5) * v * v + real(0.4) * xp.sqrt(v, dtype=real),
            "argmax": lambda: xp.argmax(v, -1).astype("u1"),
        }[self.name]()

    def __call__(self) -> Any:
        ways = dict.fromkeys(RANKS, self.ranked) | dict.fromkeys(["gaussian", "unsharp", "box"], self.smoothed)
        ways |= dict.fromkeys(["sobel", "laplace"], self.differentiated)
        ways |= dict.fromkeys(["rotate", "resample"], self.warped) | {"bin": self.binned, "project": self.projected}
        ways |= dict.fromkeys(["magnitude", "divergence", "curl"], self.of_field)
        return ways.get(self.name, self.mapped)()
