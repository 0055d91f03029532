"""Writes inputs for the steps on objects, with the answers of SciPy and scikit-image, and prints a row for each."""

import itertools
import json

import numpy as np
from scipy import ndimage
from skimage import filters, morphology, segmentation

random = np.random.default_rng(19)
numbers = itertools.count()


def saved(array):
    """Arrays are z, y, x, and perhaps channels."""
    path = f"{next(numbers)}.npy"
    np.save(path, array.reshape(*array.shape[:3], -1))
    return path


def case(name, steps, image, expected, others=None, **more):
    files = {key: saved(array) for key, array in (others or {}).items()}
    row = {"name": name, "steps": steps.split(), "input": saved(image), "expected": saved(expected), "others": files}
    print(json.dumps(row | more))


def smooth(shape, sigma=1.5):
    values = ndimage.gaussian_filter(random.normal(size=shape), sigma)
    return (values - values.mean()) / values.std()


def spiral(side):
    """One path of a texel's width, which winds to the middle."""
    path = np.zeros((1, side, side), "u1")
    for ring in range(0, side // 2 - 1, 2):
        far = side - 1 - ring
        path[0, ring, max(ring - 2, 0) : far + 1] = path[0, ring : far + 1, far] = 1
        path[0, far, ring : far + 1] = path[0, ring + 2 : far + 1, ring] = 1
    return path


def squeezed(function, array, *others):
    """An axis of one texel is no axis."""
    return function(array.squeeze(), *(other.squeeze() for other in others)).reshape(array.shape)


def label(mask, connectivity=1):
    return ndimage.label(mask, ndimage.generate_binary_structure(3, connectivity))[0].astype("u4")


def distance(mask, spacing=(1, 1, 1)):
    return ndimage.distance_transform_edt(mask, spacing[::-1]) if not mask.all() else np.full(mask.shape, np.inf)


def maxima(image, height):
    return squeezed(lambda own: morphology.h_maxima(own, height), image)


masks = {
    "blobs": (smooth((19, 37, 70)) > 0.6).astype("u1"),
    "percolation": (random.random((21, 33, 64)) < 0.31).astype("u1"),
    "dense": (random.random((9, 40, 33)) < 0.8).astype("i2") * -7,
    "sparse picture": (smooth((1, 90, 131), 2) > 0.2).astype("f4"),
    "spiral": spiral(97),
    "around a spiral": 1 - spiral(96),
    "checkerboard": (np.indices((6, 9, 65)).sum(0) % 2).astype("u1"),
    "empty": np.zeros((3, 5, 32), "u1"),
    "full": np.ones((3, 5, 32), "f8"),
    "one zero": np.pad(np.zeros((1, 1, 1), "u2"), ((7, 2), (30, 11), (3, 150)), constant_values=9),
    "few zeros": (random.random((70, 75, 40)) > 0.0002).astype("u1"),
    "rods": np.broadcast_to(random.random((30, 20, 1)) < 0.3, (30, 20, 90)) & (random.random((30, 20, 90)) > 0.02),
    "NaN": np.where(random.random((5, 20, 31)) < 0.3, np.nan, 0).astype("f4"),
    "tiny": np.where(random.random((4, 11, 40)) < 0.4, 1e-300, 0),
    "row": (random.random((1, 1, 300)) < 0.7).astype("u8") << np.uint64(40),
    "one column wide": (random.random((14, 50, 1)) < 0.6).astype("f2"),
}
for name, mask in masks.items():
    for connectivity in 1, 2, 3:
        step = f"label:connectivity={connectivity}"
        case(f"{step} of {name}", step, mask, label(mask != 0, connectivity), streams=True)
    case(f"holes of {name}", "fillholes", mask, squeezed(ndimage.binary_fill_holes, mask != 0).astype("u1"))
    for spacing in (1, 1, 1), (0.3, 0.47, 2.1):
        expected = distance(mask != 0, spacing).astype("f4")
        case(f"distance in {name} at {spacing}", "distance", mask, expected, spacing=spacing, tolerance=1e-6)

colours = (random.random((4, 20, 37, 3)) < 0.4).astype("u1")
case("label of channels", "label", colours, np.stack([label(colours[..., c]) for c in range(3)], -1), streams=True)

pieces = label(masks["blobs"])
counts = np.bincount(pieces.ravel())
inner = np.isin(pieces, np.unique(segmentation.clear_border(pieces.astype("i4"))))
for type_, numbered in [
    ("u4", pieces),
    ("f4", pieces),
    ("i2", -3 * pieces.astype("i8")),
    ("u8", pieces.astype("u8") * np.uint64(2**57 + 2**20)),
]:
    labels = numbered.astype(type_)
    middling = labels * ((counts >= 8) & (counts <= 300))[pieces] + np.zeros((), type_)
    case(f"objects by size in {type_}", "objects:min=8,max=300", labels, middling, streams=True)
    case(
        f"inner objects in {type_}", "objects:edge=drop", labels, np.where(inner, labels, labels - labels), streams=True
    )
case("label and objects", "label objects:min=20", masks["blobs"], pieces * (counts >= 20)[pieces], streams=True)

cells = smooth((12, 50, 61), 2) ** 3 + 0.2 * random.normal(size=(12, 50, 61))
for method, type_ in itertools.product(["otsu", "triangle", "li"], ["u1", "u2", "i2", "f4", "f8", "whole f4"]):
    top = {"u1": 250, "u2": 60000, "i2": 3000, "whole f4": 200}.get(type_, 1.7)
    image = (cells - cells.min()) / np.ptp(cells) * top - (1000 if type_ == "i2" else 0)
    image = (image.round() if top > 2 else image).astype(type_[-2:])
    # Li's level divides by a difference of logarithms, which has only five good digits in single precision.
    level = getattr(filters, f"threshold_{method}")(image.astype("f8") if method == "li" and "f4" in type_ else image)
    step = f"threshold:method={method}"
    case(f"{method} of {type_}", step, image, (image > level).astype("u1"), level=float(level), streams=True)
holed = np.where(random.random(cells.shape) < 0.1, np.nan, cells)
level = filters.threshold_otsu(holed[~np.isnan(holed)])
case("otsu below, with NaN", "threshold:method=otsu,keep=below", holed, (holed <= level).astype("u1"), streams=True)
case("otsu of one value", "threshold:method=otsu", masks["full"], masks["empty"], level=1)
stains = np.stack([cells, 3 - 5 * cells], -1)
expected = np.stack([stains[..., c] > filters.threshold_otsu(stains[..., c]) for c in range(2)], -1).astype("u1")
case("otsu of channels", "threshold:method=otsu", stains, expected, streams=True)

hills = smooth((14, 30, 45))
ridge = spiral(61) * (10 + random.random((1, 61, 61)))
for name, image, height in [
    ("floats", hills.astype("f4"), 0.3),
    ("doubles", hills, 1),
    ("noise", random.random((9, 20, 33)).astype("f4"), 0.05),
    ("plateaus", (3 * hills + 20).astype("u1"), 2),
    ("integers by a fraction", (5 * hills).astype("i4"), 2.5),
    ("a picture", smooth((1, 70, 90)).astype("f4"), 0.5),
    ("a winding ridge", ridge, 2),
    ("a flat image", masks["full"], 1),
    ("too great a height", hills, 100),
]:
    case(
        f"maxima of {name}",
        f"maxima:height={height}",
        image,
        maxima(image.astype("f8") if height == 2.5 else image, height),
    )
gaps = random.random(hills.shape) < 0.1
case("maxima with NaN", "maxima", np.where(gaps, np.nan, hills), maxima(np.where(gaps, hills[~gaps].min(), hills), 1))
twins = np.array([[[0, 5, 4.5, 5, 0, 3, 0, 0.5, 0]]])
case("equal peaks joined", "maxima:ties=joined", twins, np.array([[[0, 1, 1, 1, 0, 1, 0, 0, 0]]], "u1"))

for name, image, count, type_ in [
    ("hills", hills, 30, "u2"),
    ("noise", random.permutation(9 * 30 * 40).reshape(9, 30, 40).astype("f4"), 7, "i4"),
    ("a picture", smooth((1, 80, 100)), 12, "u1"),
]:
    seeds = np.zeros(image.shape, type_)
    seeds.flat[random.choice(image.size, count, replace=False)] = np.arange(count) + 1
    within = smooth(image.shape, 3) > -0.5
    case(
        f"watershed of {name}",
        "watershed:seeds=s",
        image,
        segmentation.watershed(image, seeds).astype(type_),
        {"s": seeds},
    )
    expected = segmentation.watershed(image, seeds, mask=within).astype(type_)
    case(f"masked watershed of {name}", "watershed:seeds=s,mask=m", image, expected, {"s": seeds, "m": within})
ends = np.zeros((1, 9, 40), "u1")
ends[0, :, 0], ends[0, :, -1] = 1, 2
case("a plateau is shared", "watershed:seeds=s", 0 * ends, np.repeat([[[1, 2]] * 9], 20, 2).astype("u1"), {"s": ends})
start = 0 * spiral(97)
start[0, 0, 0] = 5
case("a plateau winds", "watershed:seeds=s,mask=m", 0 * start, 5 * spiral(97), {"s": start, "m": spiral(97)})
walled = np.array([[[1, 2, np.nan, 1, 0, 3]]], "f4")
case(
    "NaN floods last",
    "watershed:seeds=s",
    walled,
    np.full(walled.shape, 7, "u1"),
    {"s": (walled == 0).astype("u1") * 7},
)

places = np.indices((24, 60, 80)).T
balls = np.zeros((24, 60, 80), bool)
for centre in random.random((16, 3)) * balls.shape:
    balls |= (np.linalg.norm((places - centre) * (1.3, 1, 0.9), axis=-1) < random.uniform(5, 9)).T
for name, mask, height in [
    ("balls", balls, 1),
    ("balls and specks", balls | (random.random(balls.shape) < 0.002), 1.5),
]:
    depth = distance(mask, (0.9, 1, 1.3))
    seeds = label(maxima(depth, height), 3)
    flooded = segmentation.watershed(-depth, seeds, mask=mask)
    rest = label(mask & (flooded == 0))
    expected = np.where(rest > 0, rest + seeds.max(), flooded).astype("u4")
    case(f"split of {name}", f"split:height={height}", mask, expected, spacing=(0.9, 1, 1.3), agreement=0.97)
case("split of a full mask", "split", masks["full"], masks["full"].astype("u4"))
case("split of an empty mask", "split", masks["empty"], masks["empty"].astype("u4"))
