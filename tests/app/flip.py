"""FLIP as its two papers give it, with whole filters of two dimensions and in double precision."""

import numpy as np
from scipy.ndimage import correlate

PIXELS_PER_DEGREE = 3840 * np.pi / 180
TO_XYZ = np.array(
    [[0.4123866, 0.3575915, 0.1804505], [0.2126368, 0.7151830, 0.0721802], [0.0193306, 0.1191972, 0.9503726]]
)
TO_XYZ /= TO_XYZ.sum(1, keepdims=True)
TO_OPPONENT = np.array([[0, 1, 0], [1, -1, 0], [0, 1, -1]]) @ TO_XYZ


def hunt_lab(light):
    xyz = light @ TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz / 3 / (6 / 29) ** 2 + 4 / 29), -1, 0)
    lightness = 116 * y - 16
    return np.stack([lightness, 0.01 * lightness * 500 * (x - y), 0.01 * lightness * 200 * (y - z)], -1)


def distance(one, other):
    gap = hunt_lab(one) - hunt_lab(other)
    return (abs(gap[..., 0]) + np.hypot(gap[..., 1], gap[..., 2])) ** 0.7


def blurred(light):
    squares = (np.mgrid[-10:11, -10:11] ** 2).sum(0) / PIXELS_PER_DEGREE**2
    planes = []
    for row, terms in zip(TO_OPPONENT, [[(1, 0.0047)], [(1, 0.0053)], [(34.1, 0.04), (13.5, 0.025)]], strict=True):
        weights = sum(a * np.sqrt(np.pi / b) * np.exp(-(np.pi**2) * squares / b) for a, b in terms)
        planes.append(correlate(light @ row, weights / weights.sum(), mode="nearest"))
    return (np.stack(planes, -1) @ np.linalg.inv(TO_OPPONENT).T).clip(0, 1)


def features(light):
    y, x = np.mgrid[-9:10, -9:10] / (0.041 * PIXELS_PER_DEGREE)
    for shape in (x, x * x - 1):
        weights = shape * np.exp(-(x * x + y * y) / 2)
        weights /= np.where(weights > 0, weights.clip(min=0).sum(), -weights.clip(max=0).sum())
        yield np.hypot(*(correlate(light @ TO_XYZ[1], each, mode="nearest") for each in (weights, weights.T)))


def of_light(test, reference):
    largest = distance(*np.eye(3)[1:])
    colour = np.interp(distance(blurred(test), blurred(reference)), [0, 0.4 * largest, largest], [0, 0.95, 1])
    feature = np.maximum(*(abs(a - b) for a, b in zip(features(test), features(reference), strict=True)))
    return colour ** (1 - np.sqrt(feature / np.sqrt(2)))


def ldr(*pictures):
    return of_light(*(np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4) for v in pictures))


def hdr(test, reference):
    def toned(light):
        x = 0.6 * light
        return (x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)).clip(0, 1)

    luminance = np.sort(reference @ [0.2126, 0.7152, 0.0722], None)
    bright = max(np.roots([2.51 - 0.85 * 2.43, 0.03 - 0.85 * 0.59, -0.85 * 0.14])) / 0.6
    start, stop = np.log2(bright / luminance[[-1, luminance.size // 2]])
    gains = 2 ** np.linspace(start, stop, max(2, int(np.ceil(stop - start))))
    return np.max([of_light(toned(test * gain), toned(reference * gain)) for gain in gains], 0)
