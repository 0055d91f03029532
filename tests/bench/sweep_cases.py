"""The cases of the sweep: a fixed list, and seeded draws from every step, shape, type and window."""

import math
import random
from dataclasses import dataclass, replace

TYPES = ["uint8", "uint16", "float32"]
LAYOUTS = ["picture", "stack", "volume"]

Shape = tuple[int, int, int, int]  # z, y, x and channels.


@dataclass(frozen=True, order=True)
class Case:
    type: str
    shape: Shape
    step: str
    # How many times the peer's speed the case must have, where that is not the general rule.
    target: float | None = None

    def data(self) -> str:
        depth, height, width, channels = self.shape
        sides = "\N{MULTIPLICATION SIGN}".join(str(side) for side in (width, height, depth) if side > 1)
        return f"{sides} `{self.type}`" + (f", {channels} channels" if channels > 1 else "")

    def small(self) -> "Case":
        """The same case on an image that SciPy can check whole, with odd sides and several tiles."""
        depth, _, _, channels = self.shape
        sides = (1, 203, 301) if depth == 1 else (5, 71, 149) if depth <= 16 else (37, 45, 139)
        return replace(self, shape=(*sides, channels))

    def arguments(self) -> tuple[str, dict[str, str]]:
        name, _, rest = self.step.partition(":")
        return name, dict(pair.split("=", 1) for pair in rest.split(",") if pair)


PICTURE, RGBA, VOLUME = (1, 8192, 8192, 1), (1, 4096, 8192, 4), (512, 512, 512, 1)
NAMED = [
    Case("float32", shape, step, target)
    for shape, step, target in [
        (PICTURE, "sobel", 7),
        (PICTURE, "median:size=3", 2.2),
        (PICTURE, "median:size=7", 8),
        (PICTURE, "gaussian:sigma=2", 3),
        (RGBA, "gaussian:sigma=2", 4),
        (VOLUME, "median:size=3x3x1", 2.4),
        (VOLUME, "gaussian:sigma=2x2x1", 5.5),
        (VOLUME, "gaussian:sigma=8", 10),
        (VOLUME, "dilate:size=11", 4),
        (VOLUME, "unsharp:sigma=2", 6),
        (VOLUME, "rotate:z=30,interpolation=linear", 1.5),
        (VOLUME, "abs", 1.3),
    ]
]


def shape_of(layout: str, channels: int, scalars: int) -> Shape:
    texels = scalars // (4 if channels == 3 else channels)
    depth = {"picture": 1, "stack": 8, "volume": 2 ** int(math.log2(texels) / 3)}[layout]
    width = 2 ** math.ceil(math.log2(texels // depth) / 2)
    return depth, texels // depth // width, width, channels


def draw_step(name: str, layout: str, channels: int, draw: random.Random) -> str:
    def window(even: list[float], uneven: list[float], deep: list[float]) -> str:
        if draw.random() < 0.5:
            return str(draw.choice(even))
        return f"{draw.choice(uneven)}x{draw.choice(uneven)}x{draw.choice(deep)}"

    is_flat = layout == "picture"
    interpolation = f"interpolation={draw.choice(['nearest', 'linear', 'linear', 'cubic'])}"
    if name in ("gaussian", "unsharp"):
        return f"{name}:sigma={window([0.5, 1, 1.5, 2, 3, 4], [0.7, 1, 2, 3, 5], [0, 0.5, 1, 2])}"
    if name == "median":
        if is_flat:
            return f"median:size={window([3, 5, 7, 9], [1, 2, 3, 4, 5, 7], [1])}"
        return f"median:size={window([2, 3, 3], [2, 3, 4, 5], [1, 1, 2, 3])}"
    if name in ("box", "erode", "dilate", "open", "close", "tophat"):
        if name != "box" and draw.random() < 0.25:
            return f"{name}:size={draw.choice([3, 5, 7, 11] if is_flat else [3, 5])},shape=ball"
        return f"{name}:size={window([3, 4, 5, 7, 11, 15], [2, 3, 5, 8, 9, 21], [1, 3, 5])}"
    if name == "rotate":
        tilt = "" if is_flat or draw.random() < 0.5 else f"x={draw.randint(1, 45)},y={draw.randint(1, 45)},"
        return f"rotate:{tilt}z={draw.randint(1, 179)},{interpolation}"
    if name == "resample":
        return f"resample:spacing={draw.choice([0.8, 1.3, 2])},{interpolation}"
    if name == "project":
        mode = draw.choice(["max", "min", "mean", "sum", "std"])
        return f"project:axis={draw.choice('xy' if is_flat else 'xyz')},mode={mode}"
    if name == "channel":
        return "channel:index=" + "x".join(map(str, draw.sample(range(channels), draw.choice([1, channels]))))
    fixed = {
        "bin": f"size={draw.choice(['2', '4', '2x2x1'])}",
        "threshold": "low=60,high=180",
        "clamp": "low=60,high=180",
        "scale": "gain=0.1,offset=3",
        "calc": "expr=0.5*v*v+0.4*sqrt(v)",
    }
    return f"{name}:{fixed[name]}" if name in fixed else name


NEIGHBOURHOODS = ["gaussian", "unsharp", "box", "median", "erode", "dilate", "open", "close", "tophat"]
NEIGHBOURHOODS += ["sobel", "laplace", "rotate", "resample"]
OTHERS = ["bin", "project", "threshold", "clamp", "scale", "abs", "log", "calc", "channel", "argmax"]
OTHERS += ["magnitude", "divergence", "curl"]


def drawn_cases(names: list[str], count: int, seed: int, scalars: int) -> list[Case]:
    """Takes the steps in turn, and draws all else."""
    draw = random.Random(seed)
    cases = set()
    for index in range(count):
        name, layout, channels = names[index % len(names)], draw.choice(LAYOUTS), draw.randint(1, 4)
        if name in ("channel", "argmax"):
            channels = draw.randint(2, 4)
        if name in ("magnitude", "divergence", "curl"):
            channels = 2 if layout == "picture" else 3
        step = draw_step(name, layout, channels, draw)
        cases.add(Case(draw.choice(TYPES), shape_of(layout, channels, scalars), step))
    return sorted(cases)
