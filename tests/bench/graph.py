"""Times an expression and fused point steps, and measures the memory of a long chain of steps."""

from pathlib import Path
from statistics import median

import numpy as np
from filters import SIDE, Timer, on_cpu, on_gpu

EXPRESSION = "calc:expr=0.5*v*v+0.4*sqrt(v)"
POINT_STEPS = ["scale:gain=2,offset=-1", "abs", "clamp:high=0.5"]


def time_peer(backend: str, volume: np.ndarray) -> tuple[str, float]:
    if backend == "cpu":
        return "NumPy", median(on_cpu(lambda: 0.5 * volume * volume + 0.4 * np.sqrt(volume)) for _ in range(3))
    import cupy

    v = cupy.asarray(volume)
    return "CuPy", on_gpu(lambda: 0.5 * v * v + 0.4 * cupy.sqrt(v))


def time_graph(timer: Timer, backend: str, folder: Path) -> None:
    volume = np.random.default_rng(1).random((SIDE,) * 3, np.float32)
    file = folder / "noise.npy"
    np.save(file, volume)

    def chain(*steps: str) -> float:
        """The first run warms up."""
        return median(timer(file, 11 if backend == "cuda" else 4, "chain", *steps)[1:])

    ours, one, three = chain(EXPRESSION), chain(POINT_STEPS[0]), chain(*POINT_STEPS)
    short, long = (timer(file, 1, "peak", *["gaussian:sigma=1"] * count)[0] / 2**20 for count in (3, 30))
    peer, theirs = time_peer(backend, volume)
    print(f"`{EXPRESSION}`: {ours:.2f} ms, {peer} {theirs:.2f} ms, {theirs / ours:.1f}x")
    print(f"One point step: {one:.2f} ms; three adjacent ones: {three:.2f} ms, {three / one:.2f}x")
    print(f"Peak memory of 3 steps: {short:.0f} MiB; of 30: {long:.0f} MiB, {long / short:.2f}x")
    file.unlink()
