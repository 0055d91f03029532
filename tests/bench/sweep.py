"""Races every step against its fastest peer on many shapes, checks each case against SciPy, and prints the worst."""

import math
import multiprocessing
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from filters import Timer, on_cpu, on_gpu
from sweep_cases import NAMED, NEIGHBOURHOODS, OTHERS, TYPES, Case, drawn_cases
from sweep_peers import Peer

SCALARS = {"cuda": 2**27, "cpu": 2**23}
# A case passes at this many times the peer's speed. On a GPU it also passes within this many device copies.
LEAST_RATIO = {"cuda": 2, "cpu": 5}
MOST_COPIES = 1.6
RUNS = 5


@dataclass
class Result:
    case: Case
    ours: float
    peer: str
    theirs: float
    # The time of a device copy of the bytes that the step reads and writes. 0 on the CPU.
    copy: float

    def margin(self, least_ratio: float) -> float:
        """How many times slower the step could be and still pass."""
        if self.case.target:
            return self.theirs / self.ours / self.case.target
        return max(self.theirs / least_ratio, self.copy * MOST_COPIES) / self.ours

    def row(self) -> str:
        copies = f"{self.ours / self.copy:.1f}" if self.copy else ""
        times = f"{self.ours:.2f} ms | {self.peer}, {self.theirs:.2f} ms | {self.theirs / self.ours:.1f}"
        return f"| {self.case.data()} | `{self.case.step}` | {times} | {copies} |"


def values_of(folder: Path, case: Case) -> np.ndarray:
    return np.memmap(folder / f"{case.type}.raw", case.type, "r", shape=case.shape)


def write_inputs(folder: Path, scalars: int) -> None:
    """One file of noise for each type, whose start every shape reads. The values are from 1 to 255, or to 65535."""
    noise = np.random.default_rng(1).random(scalars, np.float32)
    for name, top in zip(TYPES, (255, 65535, 255), strict=True):
        (1 + noise * top).astype(name).tofile(folder / f"{name}.raw")


def run_cases(timer: Timer, folder: Path, cases: list[Case], outputs: list[Path] | None = None) -> list[float]:
    lines = []
    for index, case in enumerate(cases):
        depth, height, width, channels = case.shape
        words = [str(folder / f"{case.type}.raw"), f"{case.type}:{width}x{height}x{depth}x{channels}", case.step]
        lines.append("\t".join(words + ([str(outputs[index])] if outputs else [])))
    (folder / "cases.txt").write_text("\n".join(lines))
    return timer(folder / "cases.txt", RUNS, "sweep")


def gpu_peers(case: Case, array: Any) -> dict[str, Callable[[], Any]]:
    import cupy
    from cucim.skimage._vendored import ndimage as cucim
    from cupyx.scipy import ndimage

    libraries = {"CuPy": ndimage} | ({"cuCIM": cucim} if case.arguments()[0] in NEIGHBOURHOODS else {})
    return {name: Peer(case, cupy, library, array) for name, library in libraries.items()}


def mismatch(case: Case, folder: Path, output: Path, backend: str) -> str:
    """Says how a small result differs from SciPy's on float64. On a GPU, this also has the peers compiled."""
    from scipy import ndimage

    values = np.array(values_of(folder, case))
    if backend == "cuda":
        import cupy

        for peer in gpu_peers(case, cupy.asarray(values)).values():
            peer()
    expected, found = Peer(case, np, ndimage, values, "float64")(), np.load(output)
    if expected.size != found.size:
        return f"{case}: the shape is {found.shape} for {expected.shape}"
    error = np.abs(found.ravel().astype("f8") - expected.ravel()).max()
    allowed = 1e-5 * max(np.ptp(expected), np.ptp(values)) if expected.dtype == "f8" else 0
    return "" if error <= allowed else f"{case}: off by {error}"


def check_cases(timer: Timer, backend: str, folder: Path, cases: list[Case]) -> None:
    small = [case.small() for case in cases]
    outputs = [folder / f"result-{index}.npy" for index in range(len(small))]
    run_cases(timer, folder, small, outputs)
    with multiprocessing.get_context("spawn").Pool() as pool:
        work = [(case, folder, output, backend) for case, output in zip(small, outputs, strict=True)]
        wrong = [text for text in pool.starmap(mismatch, work, 1) if text]
    print(
        f"{len(small) - len(wrong)} of {len(small)} cases equal SciPy on a small image.", *wrong, sep="\n", flush=True
    )
    if wrong:
        raise SystemExit(1)


@cache
def copy_time(size: int) -> float:
    import cupy

    source, target = cupy.empty(size, "u1"), cupy.empty(size, "u1")
    return on_gpu(lambda: target.data.copy_from_device_async(source.data, size))


@cache
def on_device(folder: Path, kind: str) -> Any:
    import cupy

    return cupy.asarray(np.fromfile(folder / f"{kind}.raw", kind))


def race_on_gpu(case: Case, folder: Path) -> tuple[str, float, float]:
    from cupyx.profiler import benchmark

    def time(work: Callable[[], Any], runs: int) -> float:
        return float(np.median(benchmark(work, n_repeat=runs, n_warmup=0, name=case.step).gpu_times)) * 1000

    array = on_device(folder, case.type)[: math.prod(case.shape)]
    times = {}
    for name, peer in gpu_peers(case, array).items():
        moved = array.nbytes + peer().nbytes
        first = time(peer, 1)
        times[name] = first if first > 20 else time(peer, RUNS)
    fastest = min(times, key=times.__getitem__)
    return fastest, times[fastest], copy_time(moved // 2)


def race_on_cpu(case: Case, folder: Path) -> tuple[str, float, float]:
    from scipy import ndimage

    return "SciPy", on_cpu(Peer(case, np, ndimage, np.array(values_of(folder, case)))), 0


def print_table(title: str, results: list[Result]) -> None:
    print(f"\n{title}\n\n| Data | Step | Texelscope | Peer | Ratio | Device copies |\n|---|---|--:|--:|--:|--:|")
    print(*(result.row() for result in results), sep="\n")


def print_results(results: list[Result], least_ratio: float, shown: int) -> None:
    results = sorted(results, key=lambda result: result.margin(least_ratio))
    drawn = [result for result in results if not result.case.target]
    if named := sorted((result for result in results if result.case.target), key=lambda one: NAMED.index(one.case)):
        missed = [f"`{one.case.step}` needs {one.case.target}" for one in named if one.margin(least_ratio) < 1]
        print_table(f"The named cases. Missed: {', '.join(missed) or 'none'}.", named)
    print_table("The worst of the drawn cases:", drawn[:shown])
    ratios = sorted(result.theirs / result.ours for result in drawn)
    broken = sum(result.margin(least_ratio) < 1 for result in drawn)
    print(f"\n{broken} of {len(drawn)} break the rule.", end=" ")
    print(f"Times the peer's speed: worst {ratios[0]:.1f}, median {median(ratios):.1f}, best {ratios[-1]:.0f}.")


def time_sweep(timer: Timer, backend: str, folder: Path, count: int, seed: int, shown: int) -> None:
    """SciPy has only the steps that read neighbours, so the CPU is raced on those."""
    is_gpu = backend == "cuda"
    names = NEIGHBOURHOODS * 2 + OTHERS if is_gpu else NEIGHBOURHOODS
    cases = (NAMED if is_gpu else []) + drawn_cases(names, count, seed, SCALARS[backend])
    write_inputs(folder, SCALARS[backend])
    check_cases(timer, backend, folder, cases)
    # Each case's first run warms up.
    times = np.median(np.reshape(run_cases(timer, folder, cases), (-1, RUNS))[:, 1:], 1)
    race = race_on_gpu if is_gpu else race_on_cpu
    results = [Result(case, ours, *race(case, folder)) for case, ours in zip(cases, times, strict=True)]
    print_results(results, LEAST_RATIO[backend], shown)
