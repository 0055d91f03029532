"""Times data that is larger than its budget, beside Dask doing the same with SciPy. It needs 30 GiB of disk."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

MIB = 2**20
Window = Callable[..., tuple[dict[str, float], int]]

PEER = """
import sys, dask.array as da, numpy as np, scipy.ndimage
source = np.load(sys.argv[1], mmap_mode="r")
target = np.lib.format.open_memmap(sys.argv[2], "w+", np.float32, source.shape)
blocks = da.from_array(source, chunks=(64, 512, 512), name=False)
da.store(blocks.map_overlap(scipy.ndimage.gaussian_filter, 8, sigma=2, mode="nearest", dtype="f4"), target, lock=False)
target.flush()
"""


def write_volume(path: Path, side: int, depth: int) -> Path:
    """Every byte is on the disk, and no two planes are alike. A child's peak memory starts from this one's."""
    plane = np.random.default_rng(7).random((side, side), np.float32)
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (depth, side, side)}
        np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call]
        for z in range(depth):
            file.write((plane + np.float32(np.sin(z / 50))).data)
        os.fsync(file.fileno())
    return path


def drop_from_cache(path: Path) -> None:
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measured(*command: object) -> tuple[float, int]:
    """The seconds and the peak resident bytes of a command."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def time_first_sight(programs: Path, backend: str, folder: Path, window: Window) -> None:
    path = write_volume(folder / "huge.npy", 2048, 1024)
    drop_from_cache(path)
    report, peak = window(str(path), "--raw", "float32:2048x2048x1024", "--raw-offset", "128", "--host-memory", "1G")
    print(f"16 GiB raw, not cached, under 1 GiB: first slice {report['first_slice_ms']:.0f} ms", end=", ")
    print(f"peak {peak / MIB:.0f} MiB until every view is final")
    command = [str(programs / "texelscope_bench"), backend, str(path), "1", "stalls", "1G", "gaussian"]
    print("longest stall: loading {:.0f} ms, filtering {:.0f} ms".format(*json.loads(subprocess.check_output(command))))
    path.unlink()


def time_scaling(programs: Path, backend: str, folder: Path) -> None:
    out = folder / "out.npy"
    for depth in (256, 2560):
        path = write_volume(folder / "in.npy", 1024, depth)
        budgets = ["--host-memory", "1G", "--gpu-memory", "512M"]
        seconds, peak = measured(
            programs / "texelscope", "filter", path, out, "gaussian", "--backend", backend, *budgets
        )
        print(f"Gaussian of {depth // 256} GiB, file to file: {seconds:.1f} s, peak {peak / MIB:.0f} MiB")
        out.unlink()
        copied = measured("dd", f"if={path}", f"of={out}", "bs=16M", "conv=fsync", "status=none")[0]
        print(f"a plain copy of it: {copied:.1f} s")
        out.unlink()
        if backend == "cpu" and depth == 256:
            print(f"the same by Dask and SciPy: {measured(sys.executable, '-c', PEER, path, out)[0]:.1f} s")
            out.unlink()
        path.unlink()


def time_large(programs: Path, backend: str, folder: Path, window: Window) -> None:
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    window("demo:phantom")  # The driver keeps its compiled shaders there too.
    time_first_sight(programs, backend, folder, window)
    time_scaling(programs, backend, folder)
