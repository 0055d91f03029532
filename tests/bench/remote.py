"""Times stores on a loopback server that delays each request by 50 ms, beside tensorstore."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import tensorstore

SERVER = Path(__file__).parent.parent / "support/store_server.py"


def write_stores(program: Path, folder: Path) -> dict[str, str]:
    """Returns tensorstore's driver for the path of each array."""
    volume = np.random.default_rng(6).integers(0, 1000, (256, 1024, 512), np.uint16)
    np.save(folder / "volume.npy", volume)
    subprocess.run([program, "convert", folder / "volume.npy", folder / "pyramid.zarr"], check=True)
    packed = ["bytes", {"name": "zstd"}]
    shards = {"name": "sharding_indexed", "configuration": {"chunk_shape": [32, 64, 64], "codecs": packed}}
    for name, chunk, codecs in ("chunks.zarr", [32, 64, 64], packed), ("shards.zarr", [128, 256, 256], [shards]):
        grid = {"name": "regular", "configuration": {"chunk_shape": chunk}}
        spec = {
            "driver": "zarr3",
            "kvstore": f"file://{folder / name}",
            "metadata": {"chunk_grid": grid, "codecs": codecs},
        }
        tensorstore.open(spec, create=True, dtype=tensorstore.uint16, shape=volume.shape).result().write(
            volume
        ).result()
    time.sleep(2)  # What has only just been written is not cached.
    return {"pyramid.zarr/0": "zarr", "chunks.zarr": "zarr3", "shards.zarr": "zarr3"}


def time_remote(programs: Path, folder: Path, window: Callable[..., Any]) -> None:
    sys.path += [str(programs.parent / name) for name in ("share/texelscope/python", "python")]
    import texelscope

    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")

    def without_cache(work: Callable[[], Any]) -> tuple[float, Any]:
        time.sleep(1)  # The last run may still be writing to its cache.
        shutil.rmtree(folder / "cache/texelscope", ignore_errors=True)
        start = time.perf_counter()
        result = work()
        return time.perf_counter() - start, result

    drivers = write_stores(programs / "texelscope", folder)
    with subprocess.Popen(
        [sys.executable, SERVER], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdin and server.stdout
        url = f"http://127.0.0.1:{server.stdout.readline().strip()}"
        print('{"delay": 0.05}', file=server.stdin, flush=True)
        firsts = [without_cache(lambda: window(f"{url}/pyramid.zarr"))[1][0]["first_slice_ms"] for _ in range(5)]
        print(f"launch to the first slice of a remote pyramid: {median(firsts):.0f} ms, slowest {max(firsts):.0f}")
        for path, driver in drivers.items():
            spec = {"driver": driver, "kvstore": f"{url}/{path}/"}
            readers = [
                lambda path=path: texelscope.read(f"{url}/{path}").array,
                lambda spec=spec: tensorstore.open(spec).result().read().result(),
            ]
            assert np.array_equal(*(read().ravel() for read in readers))
            ours, theirs = np.median([[without_cache(read)[0] for read in readers] for _ in range(5)], axis=0)
            print(f"all 256 MiB of {path}: {ours:.2f} s, tensorstore {theirs:.2f} s")
