"""Writes inputs and SciPy's answers for FilterTest, and prints a line for each case: its step, and its tolerance."""

import itertools

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

MODES = {"clamp": "nearest", "wrap": "grid-wrap", "mirror": "reflect", "border": "grid-constant"}
ORDERS = {"nearest": 0, "linear": 1, "cubic": 3}
KINDS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]
FILL = 30
random = np.random.default_rng(8)
numbers = itertools.count()


def bilateral(a, sigma, spread, mode, cval):
    radii = np.ceil(3 * np.array(sigma)).astype(int)
    offsets = np.indices(2 * radii + 1).reshape(a.ndim, -1).T - radii
    places = np.indices(a.shape).reshape(a.ndim, -1)
    values = np.array([ndimage.map_coordinates(a, places + o[:, None], order=0, mode=mode, cval=cval) for o in offsets])
    weights = np.exp(-((offsets / sigma) ** 2).sum(1)[:, None] / 2 - ((values - a.ravel()) / spread) ** 2 / 2)
    return ((weights * values).sum(0) / weights.sum(0)).reshape(a.shape)


def median(a, size, mode, cval):
    """SciPy's own reflection goes wrong in a rank filter that is wider than the array."""
    if all(np.less_equal(size, a.shape)):
        return ndimage.median_filter(a, size=size, mode=mode, cval=cval)
    pad = {"nearest": "edge", "grid-wrap": "wrap", "reflect": "symmetric"}.get(mode)
    widths = [(side // 2, (side - 1) // 2) for side in size]
    wide = np.pad(a, widths, pad) if pad else np.pad(a, widths, constant_values=cval)
    windows = np.lib.stride_tricks.sliding_window_view(wide, size).reshape(*a.shape, -1)
    return np.sort(windows)[..., windows.shape[-1] // 2]


RANKS = {
    "median": median,
    "erode": ndimage.grey_erosion,
    "dilate": ndimage.grey_dilation,
    "open": ndimage.grey_opening,
    "close": ndimage.grey_closing,
}


def answer(name, a, amount, keep, order, **border):
    """`a` has only the axes in `keep`, and `amount` is for z, y and x."""
    own = [amount[axis] for axis in keep]
    if name in RANKS:
        return RANKS[name](a, size=own, **border)
    if name == "rotate":
        matrix = Rotation.from_euler("xyz", amount[::-1], degrees=True).as_matrix().T[::-1, ::-1][np.ix_(keep, keep)]
        centre = (np.array(a.shape) - 1) / 2
        return ndimage.affine_transform(a, matrix, centre - matrix @ centre, order=order, **border)
    return {
        "gaussian": lambda: ndimage.gaussian_filter(a, own, truncate=4, **border),
        "box": lambda: ndimage.uniform_filter(a, own, **border),
        "sobel": lambda: ndimage.generic_gradient_magnitude(a, ndimage.sobel, **border),
        "laplace": lambda: ndimage.laplace(a, **border),
        "unsharp": lambda: a + 1.5 * (a - ndimage.gaussian_filter(a, own, **border)),
        "bilateral": lambda: bilateral(a, own, 40, **border),
        "resample": lambda: ndimage.zoom(a, np.divide(own, a.shape), order=order, grid_mode=True, **border),
    }[name]()


def data(shape, kind):
    return random.uniform(0 if kind[0] == "u" else -100, 100, shape).astype(kind)


def floats_for(kind):
    return "f8" if kind == "f8" else "f4"


def emit(step, a, expected, exact, tolerance=None):
    number = next(numbers)
    np.save(f"{number}-in", a)
    np.save(f"{number}-out", expected)
    spread = max(np.ptp(a.astype("f8")), np.ptp(expected.astype("f8")), 100)
    # SciPy's own spline is good to 1e-7 beside a clamped or filled edge.
    precision = 1e-5 if expected.dtype != "f8" or "cubic" in step else 1e-12
    print(f"{number} {a.shape} {a.dtype};{step};{0 if exact else tolerance or precision * spread}")


def case(name, shape, kind, amount=(1, 1, 1), border="clamp", interpolation="linear"):
    """`shape` is (z, y, x, channels), and `amount` is x first."""
    a = data(shape, kind)
    keep = [axis for axis in range(3) if shape[axis] > 1]
    size = [amount[2 - axis] if name == "resample" and axis in keep else shape[axis] for axis in range(3)]
    channels = []
    for channel in np.moveaxis(a.astype("f8"), 3, 0):
        result = channel * (name not in ("sobel", "laplace"))
        if keep:
            order = ORDERS[interpolation]
            result = answer(name, channel.squeeze(), amount[::-1], keep, order, mode=MODES[border], cval=FILL)
        channels.append(result.reshape(size))
    per_axis = "x".join(map(str, amount))
    own = {
        "gaussian": f"sigma={per_axis},",
        "unsharp": f"sigma={per_axis},amount=1.5,",
        "bilateral": f"sigma={per_axis},range=40,",
        "rotate": "x={},y={},z={},interpolation={},".format(*amount, interpolation),
        "resample": f"size={per_axis},interpolation={interpolation},",
        "sobel": "",
        "laplace": "",
    }.get(name, f"size={per_axis},")
    keeps_type = name in RANKS or (name in ("rotate", "resample") and interpolation == "nearest")
    expected = np.stack(channels, 3).astype(kind if keeps_type else floats_for(kind))
    emit(f"{name}:{own}border={border},fill={FILL}", a, expected, name in RANKS)


def neighbourhoods():
    usual = dict.fromkeys(RANKS, (3, 3, 3)) | {"gaussian": (1, 1, 1), "box": (5, 5, 5), "unsharp": (1, 0.5, 2)}
    usual |= {"sobel": (1, 1, 1), "laplace": (1, 1, 1), "bilateral": (0.5, 1, 0.3)}
    shapes = [(1, 1, 1, 1), (1, 1, 50, 1), (1, 37, 70, 3), (6, 1, 5, 1), (2, 2, 2, 1), (11, 35, 67, 1)]
    for (name, amount), border, shape in itertools.product(usual.items(), MODES, shapes):
        case(name, shape, "f4", amount, border)
    for name, amount in [*usual.items(), ("erode", (2, 3, 4)), ("median", (2, 3, 4)), ("box", (2, 3, 4))]:
        for index, kind in enumerate(KINDS):
            case(name, (5, 9, 11, (1, 2, 1, 3, 7)[index % 5]), kind, amount, list(MODES)[index % 4])
    for name, border in itertools.product([*RANKS, "box"], MODES):
        for amount in (5, 5, 5), (4, 2, 6), (1, 7, 1):
            case(name, (9, 13, 37, 1), "i2", amount, border)
        case(name, (3, 4, 5, 1), "f4", (11, 11, 11), border)
    for index, radius in enumerate(range(18)):
        case("gaussian", (21, 45, 70, 1), "f4", (radius / 4,) * 3, list(MODES)[index % 4])
    for side in 7, 9:
        case("dilate", (21, 45, 70, 1), "u1", (side,) * 3, "border")
    for border in MODES:
        case("gaussian", (3, 4, 5, 1), "f4", (9, 7, 8), border)
        case("gaussian", (1, 40, 2500, 1), "u2", (2, 1, 1), border)
    for border in MODES:
        case("gaussian", (21, 45, 150, 2), "f8", (9, 5, 2), border)
    case("gaussian", (2, 3, 700, 1), "f8", (128, 1, 0), "wrap")
    case("gaussian", (3, 40, 150, 1), "i2", (128, 1, 0), "mirror")
    case("dilate", (1, 40, 700, 2), "f8", (601, 2, 1), "border")
    case("median", (3, 4, 5, 1), "u1", (25, 25, 25), "wrap")
    case("bilateral", (3, 4, 5, 1), "f4", (4, 4, 4), "mirror")


def uneven_windows():
    """Images of several tiles and bands, with every count of channels, for windows that take every kernel."""
    settings = zip(
        itertools.cycle(MODES), itertools.cycle(["f4", "u1", "i2", "f2", "u4"]), itertools.cycle([1, 4, 2, 3, 1, 6, 2])
    )

    def varied(name, sides, amount):
        border, kind, channels = next(settings)
        case(name, (*sides, channels), kind, amount, border)

    flat = [(3, 1), (5, 1), (8, 1), (15, 1), (21, 1), (1, 3), (2, 2), (3, 3), (2, 3), (4, 4), (5, 3), (5, 5), (9, 3)]
    for x, y in [*flat, (7, 7), (6, 7), (1, 33), (9, 9), (16, 11), (33, 33)]:
        varied("median", (1, 45, 70), (x, y, 1))
    for amount in (1, 1, 3), (3, 1, 3), (3, 3, 3), (2, 2, 2), (5, 3, 3), (5, 5, 3), (5, 5, 5), (7, 7, 7), (12, 13, 9):
        varied("median", (13, 22, 37), amount)
    for amount in (2, 1, 1), (1, 17, 1), (16, 33, 1), (34, 2, 1), (3, 129, 1), (129, 3, 1), (130, 131, 1):
        varied("box", (1, 150, 275), amount)
        varied("dilate", (2, 150, 141), amount)
    for amount in (1, 1, 2), (3, 3, 3), (4, 7, 17), (2, 3, 33), (1, 2, 70), *((side,) * 3 for side in (11, 13, 15, 17)):
        varied("box", (70, 37, 45), amount)
        case("erode", (70, 37, 45, 1), "f4", amount, "mirror")
    for amount in (2, 2, 0), (1, 3, 0.5), (33, 1, 0), *((radius / 4,) * 3 for radius in range(1, 10)):
        varied("unsharp", (9, 70, 141), amount)
        case("unsharp", (9, 40, 70, 1), "u2", amount, "border")
    for (radius, depth), name in itertools.product(
        [(2, 1), (5, 2), (5, 4), (8, 1), (8, 4), (8, 7)], ["gaussian", "unsharp"]
    ):
        for planes, border in (3, "clamp"), (40, "clamp"), (12, "border"):
            case(name, (planes, 35, 67, 1), "f4", (radius / 4, radius / 4, depth / 4), border)
    for name, sides in itertools.product(["sobel", "laplace", "bilateral"], [(1, 70, 141), (9, 37, 45)] * 2):
        varied(name, sides, (1, 0.6, 0.3))


def warps():
    for interpolation, border in itertools.product(ORDERS, MODES):
        for shape, angles in ((19, 23, 37, 1), (10, -20, 33)), ((1, 37, 70, 3), (0, 0, 100)):
            case("rotate", shape, "f4", angles, border, interpolation)
            case("resample", shape, "i2", (51, 13, 27), border, interpolation)
        case("rotate", (1, 1, 1, 1), "f4", (10, 20, 30), border, interpolation)
    for kind in KINDS:
        case("rotate", (5, 9, 11, 2), kind, (90, 0, 15))
        case("resample", (5, 9, 11, 2), kind, (17, 13, 4), "mirror", "nearest")
    for border in MODES:
        case("rotate", (9, 13, 37, 1), "f8", (10, -20, 33), border, "cubic")
    for index, (interpolation, channels) in enumerate(itertools.product(ORDERS, (1, 2, 4, 5))):
        border = list(MODES)[index % 4]
        case("rotate", (5, 70, 141, channels), "u1", (0, 0, 31), border, interpolation)
        case("rotate", (21, 37, 45, channels), "f2", (90, -90, 180), border, interpolation)
        case("resample", (1, 150, 275, channels), "u2", ((29, 600)[index % 2], 40, 1), border, interpolation)
    case("resample", (99, 99, 99, 1), "u1", (3, 3, 3), "clamp", "cubic")


def binned(a, size):
    sums, counts = a.astype("f8"), np.ones(a.shape)
    for axis, side in enumerate(size[::-1]):
        sums, counts = (np.add.reduceat(each, range(0, a.shape[axis], side), axis) for each in (sums, counts))
    is_whole = a.dtype.kind != "f"
    means = np.rint(sums / counts) if is_whole else sums / counts
    # A mean that lies between two halves may round to either.
    tolerance = 2**-5 if a.dtype == "f2" else None
    emit("bin:size={}x{}x{}".format(*size), a, means.astype(a.dtype), is_whole, tolerance)


def values():
    for index, kind in enumerate(KINDS):
        a = data((3 if index % 2 else 1, 7, 10, 1 + index % 5), kind)
        v = a.astype("f8")
        emit("threshold:low=20,high=60", a, ((v >= 20) & (v <= 60)).astype("u1"), True)
        emit("scale:gain=-1.5,offset=3", a, (3 - 1.5 * v).astype(floats_for(kind)), False)
        emit("clamp:high=50", a, np.minimum(v, 50).astype(kind), True)
        emit("abs", a, np.abs(v).astype(kind), True)
        with np.errstate(all="ignore"):
            emit("log", a, np.log(v).astype(floats_for(kind)), False)
        emit("argmax", a, v.argmax(3)[..., None].astype("u1"), True)
        binned(a, (2, 4, 2))
        wide = data((9, 41, 150, 2 + index % 3), kind)
        emit("argmax", wide, wide.argmax(3)[..., None].astype("u1"), True)
        binned(wide, [(2, 2, 2), (3, 5, 1), (6, 6, 6), (7, 8, 4)][index % 4])


neighbourhoods()
uneven_windows()
warps()
values()
