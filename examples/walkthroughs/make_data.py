"""Writes made-up data for the manual's walk-throughs into the current folder. It needs NumPy and the program."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

random = np.random.default_rng(1)


def texelscope(*words: object) -> None:
    subprocess.run(["texelscope", *map(str, words), "--force"], check=True, capture_output=True)


def save(array: NDArray[np.generic], name: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "array.npy"), array)
        texelscope("convert", Path(folder, "array.npy"), name, *options)


def smooth_noise(shape: tuple[int, ...], length: float) -> NDArray[np.float64]:
    """Noise with a deviation of 1, whose features are about `length` texels wide."""
    frequencies = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij", sparse=True)
    damping = np.exp(-sum((length * frequency) ** 2 for frequency in frequencies))
    noise = np.fft.ifftn(np.fft.fftn(random.normal(size=shape)) * damping).real
    return np.asarray(noise / noise.std())


def stacks() -> None:
    Path("stacks").mkdir(exist_ok=True)
    for well, glow in ("a1", "4 * x"), ("a2", "5 * y"):
        texelscope("filter", "demo:cells", f"stacks/{well}.tif", f"calc:type=uint16,expr=v + {glow}")


def scans() -> None:
    distance = "hypot(hypot(x - 140, y - 128), z - 96)"
    texelscope("filter", "demo:phantom", "scan.nii.gz", f"calc:type=int16,expr=v + 60 * ({distance} < 12)")
    texelscope("filter", "demo:phantom", "lesion.nii.gz", f"calc:expr=({distance} < 12) & (x < 148)")
    grown = f"calc:type=int16,expr=v + 60 * ({distance} < 16)"
    texelscope("filter", "demo:phantom", "later.nii.gz", grown, "resample:spacing=1.1x1.1x2")


def rock() -> None:
    noise = smooth_noise((128, 128, 128), 32)
    grains = noise > np.quantile(noise, 0.2)
    save(
        (60 + 120 * grains + random.normal(0, 12, grains.shape)).astype(np.uint8),
        "rock.nrrd",
        "--spacing=5",
        "--unit=µm",
    )


def climate() -> None:
    year, lat, lon = np.meshgrid(np.arange(1995, 2025), np.arange(-88, 90, 4), np.arange(-178, 180, 4), indexing="ij")
    warming = 0.03 * (year - 1995) * (1 + np.maximum(lat / 50, 0) ** 2)
    tas = 300 - 45 * np.sin(np.radians(lat)) ** 2 + warming + 0.4 * smooth_noise(year.shape[1:], 14) * np.sin(year)
    rows = (f"{x},{y},{t}-07-01,{v:.3f}" for x, y, t, v in zip(lon.flat, lat.flat, year.flat, tas.flat, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tas").write_text("\n".join(["lon,lat,time,tas", "degrees_east,degrees_north,,K", *rows, ""]))
        texelscope("convert", Path(folder, "tas"), "tas.nc")


def textures() -> None:
    Path("textures").mkdir(exist_ok=True)
    y, x = np.mgrid[:512, :512]
    is_brick = (y % 64 > 6) & ((x + 64 * (y // 64)) % 128 > 6)
    shade = 1 + 0.12 * smooth_noise((512, 512), 9)[..., None]
    for name, colour in ("wall", (160, 75, 55)), ("tiles", (60, 110, 150)), ("slate", (80, 85, 90)):
        picture = (np.where(is_brick[..., None], colour, 175) * shade).clip(0, 255).astype(np.uint8)
        save(
            np.dstack([picture, np.full_like(x, 255, np.uint8)]) if name == "tiles" else picture, f"textures/{name}.png"
        )
    texelscope("convert", "textures/slate.png", "textures/slate.dds", "--encode=bc1")
    texelscope("convert", "demo:cube", "textures/sky.ktx2")


def renders() -> None:
    x, y = np.meshgrid(np.linspace(-1.5, 1.5, 540), np.linspace(1, -1, 360))
    z = np.sqrt(np.maximum(0.6 - x**2 - y**2, 0))
    light = np.maximum(0.5 * y - 0.5 * x + 0.7 * z, 0)
    ball = (0.02 + light)[..., None] * (0.9, 0.4, 0.15) + 4 * (light[..., None] / 0.77) ** 200
    reference = np.where(z[..., None] > 0, ball, (0.12 + 0.08 * y)[..., None] * (0.6, 0.8, 1))
    render = reference * random.gamma(400, 1 / 400, (*x.shape, 1))
    render[random.integers(0, 360, 5), random.integers(0, 540, 5)] = 30
    for name, picture in ("reference", reference), ("render", render):
        save(picture.astype(np.float32), f"{name}.exr")


for make in stacks, scans, rock, climate, textures, renders:
    make()
