"""Writes inputs and independent answers for GraphStepsTest, and prints each case as a line of JSON.

Arrays have the axes t, z, y, x and c. Images with a geometry are NIfTI files, whose axes nibabel gives as x, y and z.
"""

import functools
import itertools
import json
import warnings

import nibabel
import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation
from skimage import morphology

KINDS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
VOLUME, PICTURE = (1, 7, 19, 37), (1, 1, 61, 83)
UNARY = ["abs", "sqrt", "exp", "log", "floor", "sin", "cos", "isnan"]
WORDS = {name: getattr(np, name) for name in [*UNARY, "where", "clip", "hypot", "pi", "nan", "inf"]}
WORDS |= {
    "atan2": np.arctan2,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
}
random = np.random.default_rng(17)
numbers = itertools.count()
warnings.simplefilter("ignore", RuntimeWarning)


def saved(image):
    name = f"{next(numbers)}.{'npy' if isinstance(image, np.ndarray) else 'nii'}"
    if isinstance(image, np.ndarray):
        np.save(name, np.ascontiguousarray(image))
    else:
        image.to_filename(name)
    return name


def emit(steps, image, expected, tolerance=0.0, brick=24_000, **others):
    """`tolerance` is relative to each value plus 1. `brick` is the memory for streaming, in bytes for each channel."""
    case = {"steps": steps.split(";"), "input": saved(image), "expected": saved(expected)}
    case |= {"others": {name: saved(other) for name, other in others.items()}, "tolerance": tolerance, "brick": brick}
    print(json.dumps(case | {"name": f"{case['input']} {image.shape} {steps[:90]}"}))


def data(shape, kind):
    """Floats are multiples of an eighth, so that rounding and comparing give one answer in any precision."""
    values = random.integers(0 if kind[0] == "u" else -100, 100, shape)
    return (values / 8 if kind[0] == "f" else values).astype(kind)


def floats_for(*arrays):
    return "f8" if any(a.dtype == "f8" or (a.dtype.kind != "f" and a.itemsize >= 4) for a in arrays) else "f4"


def tolerance_for(kind):
    return {"f4": 2e-5, "f8": 1e-9}.get(kind, 0)


def value_of(expression, images):
    names = {name: image.astype("f8") for name, image in images.items()}
    shape = np.broadcast_shapes(*(image.shape for image in images.values()))
    indices = dict(zip("tzyxc", np.indices(shape, "f8"), strict=True))
    return eval(expression, WORDS | indices | names)


def calc(expression, v, **others):
    value = value_of(expression, {"v": v, "input": v} | others)
    kind = "u1" if value.dtype == bool else floats_for(v, *others.values())
    emit(f"calc:expr={expression}", v, value.astype(kind), tolerance_for(kind), **others)


def operators():
    expressions = [f"v {operator} b" for operator in ["+", "-", "*", "/", "//", "%", "<", "<=", ">", ">=", "==", "!="]]
    expressions += [f"{name}(v)" for name in UNARY]
    expressions += [f"{name}(v, b)" for name in ["min", "max", "atan2", "hypot"]]
    expressions += """
        abs(v) ** (b / 8); v ** 2 + v ** 3 + b; -v ** 2 - -b; 2 ** -abs(v) ** 0.5 + b; v - b - 1 + 2 * v / 4 % 3
        (v > 0) & (b > 0); (v > 0) | ~(b > 0); (v > b) * v; where(v > b, v, -b); clip(v, -2, abs(b)); min(v, b, 1, -b)
        max(v, 0.5, b); v * pi + b; where(v > b, nan, -inf); isnan(v) | (b == inf); input + 1e-1 * b + .5
    """.replace("\n", ";").split(";")
    for index, expression in enumerate(filter(None, map(str.strip, expressions))):
        for kind in "f4", "f8":
            v, b = (data((*(PICTURE if index % 2 else VOLUME), 1), kind) for _ in range(2))
            v.flat[:3] = np.nan
            b.flat[2:5] = np.nan
            calc(expression, v, **({"b": b} if "b" in expression.replace("abs", "") else {}))
    calc("v + x + 100 * y - 7 * z + 1000 * t + c / 4", data((3, 5, 19, 37, 2), "u1"))


def random_expression(depth):
    """Has no more brackets than it needs, so that precedence counts."""
    if depth == 0:
        return random.choice(["v", "b", "v", "b", "x", "y", "1.5", "3", "pi", "v ** 2", "(v % 0.7)", "(b // 0.3)"])
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} * -{}", "({} + {})", "{} / (1 + abs({}))", "sqrt(abs({}))"]
    forms += ["min({}, {})", "max({}, {})", "hypot({}, {})", "where(v < b, {}, {})"]
    forms += ["exp(cos(v)) * {}", "clip({}, -2, 5)"]
    return random.choice(forms).format(random_expression(depth - 1), random_expression(depth - 1))


def random_expressions():
    for index in range(40):
        v, b = (random.uniform(-3, 3, (1, 3, 23, 31, 1)) for _ in range(2))
        calc(f"v * b - {random_expression(1 + index % 4)}", v, b=b)


def types():
    for index, kind in enumerate(KINDS):
        shape = (*(PICTURE if index % 2 else VOLUME), 1 + index % 5)
        v = data(shape, kind)
        calc("v * 300 - b", v, b=data(shape, "u1"))
        calc("v >= b", v, b=data(shape, KINDS[index - 1]))
        emit("calc:expr=v[0] - 2 * v[-1]", v, (v[..., :1] - 2 * v[..., -1:].astype("f8")).astype(floats_for(v)))
        picked = [shape[-1] - 1, 0, shape[-1] // 2][: 1 + index % 3]
        emit(f"channel:index={'x'.join(map(str, picked))}", v, v[..., picked])

        v = data((*VOLUME, 1), "f8")
        v.flat[0] = np.nan
        value = v * 12
        if kind[0] != "f":
            value = np.clip(np.rint(np.nan_to_num(value)), np.iinfo(kind).min, np.iinfo(kind).max)
        emit(f"calc:type={np.dtype(kind).name},expr=v * 12", v, value.astype(kind))
    v, b = data((*VOLUME, 1), "i2"), data((*VOLUME, 1), "i2")
    emit("calc:type=int32,expr=v & 12 | ~b", v, (v & 12 | ~b).astype("i4"), b=b)

    for kind in "i8", "u8":
        wide = data((3, 5, 9, 37, 2), "u1").astype(kind) + np.array(2**62, kind)
        emit("channel:index=1", wide, wide[..., 1:])
        for (axis, letter), mode in itertools.product(enumerate("tzyx"), ("max", "min")):
            emit(f"project:axis={letter},mode={mode}", wide, getattr(wide, mode)(axis, keepdims=True))


def broadcasting():
    whole = (3, 5, 13, 37, 3)
    for kept in "yx", "z", "t", "c", "tzyx", "zxc", "":
        small = data([length if axis in kept else 1 for axis, length in zip("tzyxc", whole, strict=True)], "i2")
        calc("v - 2 * b", data(whole, "f4"), b=small)
        calc("v - 2 * b", small, b=data(whole, "f4"))
    v, b = data(whole, "f4"), data(whole, "u1")
    emit("abs:as=size;scale:gain=2,from=b;calc:expr=v * size - input", v, 2 * b.astype("f4") * abs(v) - v, b=b)
    emit("calc:expr=v - x", v, v - b, x=b)


def projections():
    kinds = itertools.cycle(KINDS)
    for (axis, letter), mode in itertools.product(enumerate("tzyx"), ("max", "min", "sum", "mean", "std")):
        for kind in "f4", next(kinds):
            v = data((3, 7, 11, 37, 1 + axis % 3), kind)
            if kind[0] == "f":
                v[random.random(v.shape) < 0.2] = np.nan
                v[(0,) * axis + (slice(None),) + (0,) * (4 - axis)] = np.nan
            result = kind if mode in ("max", "min") else "f8" if mode == "sum" and kind[0] != "f" else floats_for(v)
            value = getattr(np, "nan" + mode)(v.astype("f8"), axis, keepdims=True)
            emit(f"project:axis={letter},mode={mode}", v, value.astype(result), tolerance_for(result))
    v = data((5, 3, 31, 37, 1), "f4")
    anomaly = v - v.mean(0, "f8")
    emit("project:axis=t,mode=mean,as=usual;calc:expr=input - usual", v, anomaly.astype("f4"), 2e-5)


def scan(values, affine, unit="mm"):
    image = nibabel.Nifti1Image(values, affine)
    image.header.set_xyzt_units(unit)
    return image


def as_array(values):
    return np.ascontiguousarray(values.T)[None, ..., None]


def axis_orders():
    affine = nibabel.affines.from_matvec(np.diag([0.5, 1.25, 2]), [10, -20, 30])
    for order, signs in itertools.product(itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)):
        v, b = data((19, 17, 13), "i2"), data((19, 17, 13), "i2")
        other = scan(b, affine).as_reoriented(np.column_stack([order, signs]))
        emit("calc:expr=v - b", scan(v, affine), as_array(v - b).astype("f4"), b=other)


def oblique(shape, spacing):
    """The affine of a grid about the origin, at a random angle, in the precision that NIfTI keeps."""
    matrix = Rotation.from_rotvec(random.uniform(-1, 1, 3)).as_matrix() * spacing
    corner = -matrix @ (np.array(shape) - 1) / 2 + random.uniform(-0.5, 0.5, 3)
    return nibabel.affines.from_matvec(matrix, corner).astype("f4").astype("f8")


def regrids():
    for name, kind, shape, target in [
        ("nearest", "i2", (29, 23, 17), (21, 17, 13)),
        ("linear", "i2", (29, 23, 17), (21, 17, 13)),
        ("linear", "f8", (17, 23, 29), (27, 19, 1)),
        ("auto", "f4", (29, 23, 17), (21, 17, 13)),
        ("cubic", "f4", (44, 44, 44), (7, 6, 5)),
    ]:
        margin = 0
        while margin < 3e-5:  # No point lies where rounding could move it into another texel.
            own, like = oblique(shape, [1, 1.2, 1.5]), oblique(target, [1.7, 1.4, 2])
            places = nibabel.affines.apply_affine(np.linalg.inv(own) @ like, np.indices(target).T).T
            margin = abs(places % 1 - 0.5).min()
        v = (data(shape, kind) / 4).astype(kind)
        order = {"nearest": 0, "cubic": 3}.get(name, 1)
        value = ndimage.map_coordinates(v.astype("f8"), places, order=order, mode="nearest")
        # This is ITK's rule for what is inside an image.
        inside = ((places >= -0.5) & (places < np.reshape(shape, (3, 1, 1, 1)) - 0.5)).all(0)
        expected = as_array(np.where(inside, value, -7)).astype(kind if order == 0 else floats_for(v))
        step, grid = f"regrid:like=grid,interpolation={name},fill=-7", scan(np.zeros(target, "u1"), like)
        emit(step, scan(v, own), expected, 1e-3 * (order > 0), 2_000_000 if order == 3 else 24_000, grid=grid)


def morphologies():
    functions = {"erode": ndimage.grey_erosion, "dilate": ndimage.grey_dilation, "open": ndimage.grey_opening}
    functions |= {"close": ndimage.grey_closing, "tophat": ndimage.white_tophat}
    z, y, x = np.ogrid[-1:2, -2:3, -3:4]
    footprints = [
        ("size=5,shape=ball", morphology.ball(2)),
        ("size=4,shape=ball", morphology.ball(2)),
        ("size=11,shape=ball", morphology.disk(5)[None]),
        ("size=7x5x3,shape=ball", (x / 3) ** 2 + (y / 2) ** 2 + z**2 <= 1),
        ("size=5x3x3", np.ones((3, 3, 5))),
    ]
    cases = itertools.product(functions.items(), footprints)
    for ((name, function), (keys, footprint)), kind in zip(cases, itertools.cycle(KINDS)):
        v = data((1, 131, 127) if len(footprint) == 1 else (15, 27, 41), kind)
        value = function(v.astype("f8"), footprint=footprint, mode="nearest")
        result = kind.replace("i", "u") if name == "tophat" else kind
        emit(f"{name}:{keys}", v[None, ..., None], value.astype(result)[None, ..., None], brick=60_000)
    v = data((1, 131, 127), "i1")
    value = ndimage.white_tophat(v.astype("f8"), (1, 15, 15), mode="nearest")
    emit("tophat", v[None, ..., None], value.astype("u1")[None, ..., None])


def units():
    v = data((40, 26, 14), "f4")
    image, wide = scan(v, np.diag([0.5, 0.5, 2, 1]), "micron"), v.astype("f8")
    for step, value in {
        "gaussian:sigma=0.5um": ndimage.gaussian_filter(wide, (1, 1, 0.25), mode="nearest"),
        "gaussian:sigma=500nm": ndimage.gaussian_filter(wide, (1, 1, 0.25), mode="nearest"),
        "box:size=1.4x2.6x6um": ndimage.uniform_filter(wide, (3, 5, 3), mode="nearest"),
        "resample:spacing=0.001mm": ndimage.zoom(wide, (0.5, 0.5, 2), order=1, mode="nearest", grid_mode=True),
    }.items():
        emit(step, image, as_array(value).astype("f4"), 1e-4)


operators()
random_expressions()
types()
broadcasting()
projections()
axis_orders()
regrids()
morphologies()
units()
