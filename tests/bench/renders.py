"""Races FLIP against NVIDIA's flip-evaluator, and times the pictures of a movie."""

import subprocess
from pathlib import Path
from statistics import median

import flip_evaluator
import numpy as np
import skimage.data
from filters import Timer, on_cpu
from PIL import Image


def write_pfm(path: Path, light: np.ndarray) -> None:
    path.write_bytes(f"PF\n{light.shape[1]} {light.shape[0]}\n-1\n".encode() + light[::-1].astype("<f4").tobytes())


def time_flip(timer: Timer, program: Path, backend: str, folder: Path) -> None:
    random = np.random.default_rng(3)
    good = np.array(Image.fromarray(skimage.data.coffee()).resize((1920, 1080), Image.Resampling.LANCZOS))
    bad = (good + random.normal(0, 10, good.shape)).clip(0, 255).astype(np.uint8)
    light = ((good / 255) ** 5 * 40).astype(np.float32)
    noisy = (light * random.uniform(0.6, 1.5, light.shape)).astype(np.float32)
    for name, picture in (("good", good), ("bad", bad)):
        Image.fromarray(picture).save(folder / f"{name}.png", compress_level=1)
    write_pfm(folder / "good.pfm", light)
    write_pfm(folder / "bad.pfm", noisy)
    pairs = ("LDR", "png", bad / np.float32(255), good / np.float32(255)), ("HDR", "pfm", noisy, light)
    for kind, ending, test, reference in pairs:
        files = [folder / f"{name}.{ending}" for name in ("bad", "good")]
        ours = median(timer(files[0], 6, "flip", str(files[1]))[1:])

        def evaluate(pair: tuple = (reference, test, kind)) -> tuple:
            return flip_evaluator.evaluate(*pair, applyMagma=False)

        theirs = median(on_cpu(evaluate) for _ in range(3 if kind == "LDR" else 1))
        errors, mean, _ = evaluate()
        options = ["--max-flip", "1", "--error-map", folder / "map.npy", "--force", "--backend", backend]
        subprocess.run([program, "diff", *files, *options], check=True, capture_output=True)
        own = np.load(folder / "map.npy")
        print(f"{kind}-FLIP of 1920x1080: {ours:.2f} ms, the peer {theirs:.0f} ms, {theirs / ours:.1f}x", end="; ")
        print(f"the means differ by {abs(own.mean() - mean):.0e}, texels by {abs(own - errors[..., 0]).max():.0e}")


def time_movies(timer: Timer, backend: str) -> None:
    for file, kind in (("demo:phantom", "orbit"), ("demo:phantom", "slices"), ("demo:wind", "frames")):
        times = timer(Path(file), 3 if backend == "cuda" else 1, "movie", kind)
        print(f"A picture of 1920x1080 for a movie of {file}, {kind}: {times[0]:.1f} ms, then {times[-1]:.1f} ms")
