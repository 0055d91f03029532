"""Races the block encoders against Intel's ISPC Texture Compressor, and times the browser's first screen."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import ispc_texcomp
import numpy as np
import skimage.data
import texture2ddecoder
from filters import Timer
from PIL import Image
from scipy import ndimage


def normal_map(heights: np.ndarray) -> np.ndarray:
    down, right = np.gradient(ndimage.gaussian_filter(heights / 32, 1))
    normals = np.dstack([-right, down, np.ones_like(right)])
    return np.round(127.5 + 127.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True)).astype(np.uint8)


def pictures() -> dict[str, np.ndarray]:
    astronaut, coffee = skimage.data.astronaut(), skimage.data.coffee()
    blobs = ndimage.gaussian_filter(np.random.default_rng(1).random((512, 512)), 5)
    mask = np.clip((blobs - 0.5) * 20000 + 128, 0, 255).astype(np.uint8)
    return {
        "astronaut": astronaut,
        "coffee": coffee,
        "cat": skimage.data.chelsea()[:, :448],
        "normals of brick": normal_map(skimage.data.brick()),
        "normals of gravel": normal_map(skimage.data.gravel()),
        "cut-out astronaut": np.dstack([astronaut, mask]),
        "cut-out coffee": np.dstack([coffee[:, :512], np.where(mask[:400] > 127, 255, 0).astype(np.uint8)]),
    }


def psnr(picture: np.ndarray, bgra: bytes) -> float:
    decoded = np.frombuffer(bgra, np.uint8).reshape(*picture.shape[:2], 4)[..., [2, 1, 0, 3][: picture.shape[2]]]
    return float(10 * np.log10(255**2 / np.mean((decoded - picture.astype(float)) ** 2)))


def by_intel(picture: np.ndarray, encode: Callable[[object], bytes]) -> tuple[bytes, float]:
    """The blocks and the milliseconds of one thread, over the number of cores that ours runs on."""
    rgba = np.dstack([picture, np.full(picture.shape[:2], 255, np.uint8)])[..., :4].tobytes()
    surface = ispc_texcomp.RGBASurface(rgba, picture.shape[1], picture.shape[0])
    start = time.perf_counter()
    return encode(surface), 1000 * (time.perf_counter() - start) / len(os.sched_getaffinity(0))


def intel_encoder(codec: str, quality: str, has_alpha: bool) -> Callable[[object], bytes]:
    if codec != "bc7":
        return getattr(ispc_texcomp, f"compress_blocks_{codec}")
    profile = ("alpha_" if has_alpha else "") + ("slow" if quality == "best" else "fast")
    return lambda surface: ispc_texcomp.compress_blocks_bc7(surface, ispc_texcomp.BC7EncSettings.from_profile(profile))


def race(timer: Timer, program: Path, backend: str, folder: Path, codec: str, quality: str) -> None:
    source, written = folder / "picture.png", folder / "picture.dds"
    rows = []
    for name, picture in pictures().items():
        if codec == "bc1" and picture.shape[2] == 4:
            continue
        height, width = picture.shape[:2]
        Image.fromarray(picture).save(source)
        options = ["--encode", codec, "--quality", quality, "--as", "data", "--backend", backend, "--force"]
        subprocess.run([program, "convert", source, written, *options], check=True, capture_output=True)
        theirs, their_time = by_intel(picture, intel_encoder(codec, quality, picture.shape[2] == 4))
        decode = getattr(texture2ddecoder, f"decode_{codec}")
        size = width * height // (2 if codec == "bc1" else 1)
        ours = psnr(picture, decode(written.read_bytes()[-size:], width, height))
        our_time = median(timer(source, 5, "encode", f"compress:format={codec},quality={quality}"))
        rows.append((ours, psnr(picture, decode(theirs, width, height)), our_time, their_time))
        print(f"  {name}: {ours:.2f} dB in {our_time:.2f} ms; Intel {rows[-1][1]:.2f} dB in {their_time:.2f} ms")
    ours, theirs_mean, our_time, their_time = map(mean, zip(*rows, strict=True))
    print(f"{codec} {quality}: {ours:.2f} dB in {our_time:.2f} ms; Intel {theirs_mean:.2f} dB in {their_time:.2f} ms")


def time_encoders(timer: Timer, program: Path, backend: str, folder: Path) -> None:
    for codec in "bc7", "bc1", "bc3":
        for quality in "fast", "best":
            race(timer, program, backend, folder, codec, quality)
    large = folder / "large.npy"
    np.save(large, np.tile(skimage.data.astronaut(), (8, 8, 1)))
    for quality in "fast", "best":
        times = timer(large, 5 if backend == "cuda" else 1, "chain", f"compress:format=bc7,quality={quality}")
        print(f"bc7 {quality} of 4096^2, encoded and decoded: {median(times):.1f} ms")


def time_browser(timer: Timer, program: Path, folder: Path) -> None:
    first, textures = folder / "first.dds", folder / "textures"
    Image.fromarray(skimage.data.astronaut()).save(folder / "first.png")
    options = ["--encode", "bc7", "--mips", "--backend", "cpu", "--force"]
    subprocess.run([program, "convert", folder / "first.png", first, *options], check=True, capture_output=True)
    for index in range(5000):
        path = textures / f"set{index // 100}" / f"texture{index}.dds"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(first)
    screen, everything, megabytes = timer(textures, 1, "folder")
    print(f"5,000 BC7 textures of 512^2: the first screen in {screen:.0f} ms, all checked in {everything / 1000:.1f} s")
    print(f"Peak resident memory: {megabytes:.0f} MiB")
