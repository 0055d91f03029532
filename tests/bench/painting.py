"""Times strokes of the brush on a large image of labels, beside uploading the whole image."""

from pathlib import Path
from statistics import median

import numpy as np
from filters import Timer, on_gpu


def time_painting(timer: Timer, backend: str, folder: Path) -> None:
    side = 1024 if backend == "cuda" else 256
    # Boxes of 24³ texels with 8 between them, each with a label of its own.
    cells = side // 32
    box = np.pad(np.ones((24,) * 3, np.uint16), 4)
    labels = np.kron(np.arange(1, cells**3 + 1, dtype=np.uint16).reshape((cells,) * 3), box)
    path = folder / "labels.npy"
    np.save(path, labels)
    for width, shape in [(20, "flat"), (20, "round"), (100, "flat"), (100, "round")]:
        times = timer(path, 120, "strokes", str(width), shape)
        print(f"A {shape} brush of {width} texels on {side}^3 labels: {median(times):.1f} ms", end=", ")
        print(f"95th percentile {np.percentile(times, 95):.1f}, slowest {max(times):.1f}")
    print(f"The display alone takes {median(timer(path, 60, 'swap')):.1f} ms")
    path.unlink()
    if backend == "cuda":
        import cupy

        print(f"CuPy uploads the whole image in {on_gpu(lambda: cupy.asarray(labels), 3):.0f} ms")
