"""Times the compiled Python module by the clock around each call, with a synchronisation after it."""

import importlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from filters import SIDE, Timer

STEPS = [
    "gaussian:sigma=2",
    "box:size=5",
    "median:size=3",
    "dilate:size=5",
    "sobel",
    "laplace",
    "unsharp",
    "bin:size=2",
]
STEPS += ["rotate:z=30", "calc:expr=0.5*v*v+0.4*sqrt(v)", "project:axis=z"]


def import_ms(folders: list[str]) -> float:
    """From a Python that has NumPy until the engine is loaded."""
    script = (
        "import numpy, time; start = time.perf_counter(); import texelscope; texelscope.filter;"
        "import texelscope_engine._native; print(1000 * (time.perf_counter() - start))"
    )
    environment = os.environ | {"PYTHONPATH": ":".join(folders)}
    return median(float(subprocess.check_output([sys.executable, "-c", script], env=environment)) for _ in range(7))


def time_module(timer: Timer, programs: Path, backend: str, folder: Path) -> None:
    folders = [str(programs.parent / name) for name in ("share/texelscope/python", "python")]
    sys.path += folders
    texelscope = importlib.import_module("texelscope")
    on_gpu = backend == "cuda"
    library = importlib.import_module("cupy" if on_gpu else "numpy")
    ndimage = importlib.import_module("cupyx.scipy.ndimage" if on_gpu else "scipy.ndimage")

    def clock(runs: int, call: Callable[..., object], *arguments: object) -> float:
        """The first run warms up."""
        times = []
        for _ in range(runs + 1):
            start = time.perf_counter()
            call(*arguments)
            if on_gpu:
                library.cuda.runtime.deviceSynchronize()
            times.append(1000 * (time.perf_counter() - start))
        return median(times[1:])

    file, runs = folder / "noise.npy", 200 if on_gpu else 3
    np.save(file, np.random.default_rng(1).random((SIDE,) * 3, np.float32))
    volume = library.asarray(np.load(file))
    print(f"Importing, after NumPy: {import_ms(folders):.0f} ms")
    print(f"A call on 64^2: {1000 * clock(2000, texelscope.filter, volume[0, :64, :64].copy(), STEPS[0]):.0f} us")
    theirs = clock(runs if on_gpu else 1, lambda: ndimage.gaussian_filter(volume, 2, mode="nearest"))
    print(f"The Gaussian of {'CuPy' if on_gpu else 'SciPy'}: {theirs:.2f} ms")
    for step in STEPS:
        ours, program = (
            clock(runs, texelscope.filter, volume, step),
            median(timer(file, min(runs, 20) + 1, "chain", step)[1:]),
        )
        print(f"`{step}`: {ours:.2f} ms, in the program {program:.2f} ms, {ours / program:.2f}x")
    file.unlink()
