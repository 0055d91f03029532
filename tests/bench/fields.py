"""Times playing frames, particles, and parsing the wind format."""

import subprocess
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import numpy as np

FRAMES = 12


def swirl(side: int, phase: float) -> np.ndarray:
    """Arnold, Beltrami and Childress's flow, which mixes particles through the whole box."""
    z, y, x = (axis.astype(np.float32) * (4 * np.pi / side) + phase for axis in np.ogrid[:side, :side, :side])
    parts = np.sin(z) + 0.6 * np.cos(y), 0.8 * np.sin(x) + np.cos(z), 0.6 * np.sin(y) + 0.8 * np.cos(x)
    return np.stack(np.broadcast_arrays(*parts), -1).astype(np.float32)


def time_pytorch_upload(frame: np.ndarray) -> float:
    import torch

    source, times = torch.from_numpy(frame), []
    for _ in range(6):
        start = time.perf_counter()
        source.cuda()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1000 * median(times[1:])


def time_fields(times: Callable[..., list[float]], backend: str, folder: Path) -> None:
    side, count = (256, 1_000_000) if backend == "cuda" else (96, 20_000)
    plain, packed = folder / "frames.npy", folder / "frames.npz"
    frames = np.lib.format.open_memmap(plain, "w+", np.float32, (FRAMES, side, side, side, 3))
    for index in range(FRAMES):
        frames[index] = swirl(side, index / 10)
    # A deflated file is decoded once, and then lies in the program's own memory.
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        archive.write(plain, plain.name)
    for path, where in (packed, "host memory"), (plain, "the page cache"):
        for way in "painted", "unpainted":
            rate = 1000 / mean(times(path, 240, "play", "2G", way)[10:])
            print(f"{side}^3 vectors from {where}, {way}: {rate:.1f} frames/s")
    print(f"painting the window with nothing new in it: {median(times(plain, 100, 'swap')):.1f} ms")
    if backend == "cuda":
        print(f"PyTorch uploads one such frame in {time_pytorch_upload(np.array(frames[0])):.1f} ms")
    steps = times(plain, 300, "particles", str(count))
    print(f"a step of {count} particles: {median(steps):.2f} ms, slowest {max(steps):.2f}")


def time_wind_text(times: Callable[..., list[float]], program: Path, folder: Path) -> None:
    values, text = folder / "noise.npy", folder / "noise.wind"
    np.save(values, np.random.default_rng(7).normal(0, 10, (200, 180, 186, 3)).astype(np.float32))
    subprocess.run([program, "convert", values, text, "--force"], check=True, capture_output=True)
    ours, peer = median(times(text, 5, "load")), []
    for _ in range(3):
        start = time.perf_counter()
        np.loadtxt(text, np.float32, skiprows=1)
        peer.append(1000 * (time.perf_counter() - start))
    print(f"{text.stat().st_size / 1e6:.0f} MB of wind: {ours:.0f} ms", end="; ")
    print(f"NumPy {np.__version__}'s loadtxt {median(peer):.0f} ms, {median(peer) / ours:.1f}x")
