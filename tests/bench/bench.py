"""Times Texelscope beside its peer: CuPy for the CUDA back end, and SciPy for the CPU."""

import argparse
import json
import os
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from commands import time_commands
from embedded import time_module
from fields import time_fields, time_wind_text
from filters import time_filters
from graph import time_graph
from large import time_large
from live import time_link
from loading import time_loading
from meshes import time_meshes
from objects import time_objects
from painting import time_painting
from sweep import time_sweep
from volumes import time_volumes
from writing import time_nifti_writing

SIDE = 512


@dataclass
class Bench:
    programs: Path
    backend: str
    folder: Path
    chart: Path | None
    volume: str
    cases: int
    seed: int
    worst: int

    def all_times(self, file: Path, runs: int, *operation: str) -> list[float]:
        command = [str(self.programs / "texelscope_bench"), self.backend, str(file), str(runs), *operation]
        return list(json.loads(subprocess.check_output(command)))

    def times(self, file: Path, runs: int, *operation: str) -> list[float]:
        """The milliseconds of each run of an operation, after two runs to warm up."""
        return self.all_times(file, runs + 2, *operation)[2:]

    def engine(self, file: Path, runs: int, *operation: str) -> float:
        return median(self.times(file, runs, *operation))

    def filters(self) -> None:
        time_filters(self.all_times, self.backend, self.folder, self.chart)

    def sweep(self) -> None:
        time_sweep(self.all_times, self.backend, self.folder, self.cases, self.seed, self.worst)

    def commands(self) -> None:
        time_commands(self.programs / "texelscope", self.backend, self.folder)

    def graph(self) -> None:
        time_graph(self.all_times, self.backend, self.folder)

    def objects(self) -> None:
        time_objects(self.all_times, self.programs / "texelscope", self.backend, self.folder)

    def meshes(self) -> None:
        time_meshes(self.all_times, self.programs / "texelscope", self.folder)

    def encoders(self) -> None:
        # Only the textures' benchmarks need Intel's encoder.
        from textures import time_encoders

        time_encoders(self.all_times, self.programs / "texelscope", self.backend, self.folder)

    def browser(self) -> None:
        from textures import time_browser

        time_browser(self.all_times, self.programs / "texelscope", self.folder)

    def slices(self) -> None:
        path = self.folder / "large.npy"
        volume = np.lib.format.open_memmap(path, "w+", np.float32, (2 * SIDE,) * 3)
        volume[:] = np.random.default_rng(2).random(volume.shape[1:], np.float32)
        volume.flush()
        for axis in "zyx":
            print(f"1920x1080 linear slice of 1024^3 across {axis}: {self.engine(path, 200, 'slice', axis):.2f} ms")
        path.unlink()

    def volumes(self) -> None:
        time_volumes(self.all_times, self.programs / "texelscope", self.backend, self.folder, self.volume)

    def fields(self) -> None:
        time_fields(self.times, self.backend, self.folder)

    def text(self) -> None:
        time_wind_text(self.times, self.programs / "texelscope", self.folder)

    def window(self, *arguments: str) -> tuple[dict[str, float], int]:
        """The report of one launch, and its peak resident bytes."""
        picture = str(self.folder / "window.png")
        command = [str(self.programs / "texelscope"), "--screenshot", picture, "--force", "--json"]
        with subprocess.Popen([*command, "--backend", self.backend, *arguments], stdout=subprocess.PIPE) as child:
            assert child.stdout
            report = json.loads(child.stdout.read())
            return report, os.wait4(child.pid, 0)[2].ru_maxrss * 1024

    def launch(self) -> None:
        path = self.folder / "scan.raw"
        random = np.random.default_rng(3)
        # A child's peak memory starts from its parent's, so this never holds the whole volume.
        with path.open("wb") as file:
            for _ in range(SIDE):
                file.write(random.integers(0, 4096, (SIDE, SIDE), np.uint16).tobytes())
        runs = [self.window(str(path), "--raw", f"uint16:{SIDE}x{SIDE}x{SIDE}") for _ in range(8)][1:]
        times = sorted(report["first_slice_ms"] for report, _ in runs)
        idle = median(self.window()[1] for _ in range(3))
        share = (median(peak for _, peak in runs) - idle) / path.stat().st_size
        print(f"launch to first slice: {median(times):.0f} ms ({times[0]:.0f} to {times[-1]:.0f})", end=", ")
        print(f"by {runs[0][0]['display']}; host memory {share:.2f}x the data beyond {idle / 2**20:.0f} MiB idle")

    def blocks(self) -> None:
        """An 8192^2 BC7 texture with mips, of random blocks in all eight modes. Pillow is the peer."""
        from PIL import Image

        path = self.folder / "blocks.dds"
        random = np.random.default_rng(4)
        blocks = random.integers(0, 256, (sum(max(2048 >> level, 1) ** 2 for level in range(14)), 16), np.uint8)
        blocks[:, 0] = (blocks[:, 0] | 1) << random.integers(0, 8, len(blocks), np.uint8)
        header = struct.pack("<7I44x2I4s20x2I12x5I", 124, 0, 8192, 8192, 0, 0, 14, 32, 4, b"DX10", 0, 0, 98, 3, 0, 1, 0)
        path.write_bytes(b"DDS " + header + blocks.tobytes())
        times = sorted([self.window(str(path))[0]["first_slice_ms"] for _ in range(6)][1:])
        start = time.perf_counter()
        Image.open(path).load()
        peer = (time.perf_counter() - start) * 1000
        print(f"launch to an 8192^2 BC7 texture: {median(times):.0f} ms ({times[0]:.0f} to {times[-1]:.0f})", end="; ")
        print(f"Pillow decodes its first level in {peer:.0f} ms")

    def browse(self) -> None:
        path = self.folder / "picture.npy"
        np.save(path, np.random.default_rng(5).integers(0, 2**32, (16384, 16384, 1), np.uint32).view(np.uint8))
        for name in ("nearest", "linear", "cubic"):
            times = self.times(path, 200 if self.backend == "cuda" else 20, "browse", name)
            print(f"1920x1080 {name} pan and zoom of 16384^2 RGBA: {median(times):.2f} ms", end=", ")
            print(f"95th percentile {np.percentile(times, 95):.2f}, slowest {max(times):.2f}")
        path.unlink()

    def items(self) -> None:
        """The window with an HDF5 file of many datasets, at one and at ten times the size."""
        import h5py

        actions = ["open", "move", "show another", "save workspace", "open workspace", "close all", "undo"]
        for count in (2_000, 20_000):
            path = self.folder / "many.h5"
            with h5py.File(path, "w") as file:
                for index in range(count):
                    file[f"run{index // 100}/u{index}"] = np.full((16, 16), index, np.float32)
            launch = median(self.window(str(path))[0]["first_slice_ms"] for _ in range(3))
            times = np.median([self.all_times(path, 1, "items") for _ in range(3)], axis=0).reshape(-1, 2)
            print(f"{count} datasets: launch to first slice {launch:.0f} ms")
            for action, (total, stall) in zip(actions, times, strict=True):
                print(f"  {action}: {total:.0f} ms, longest stall {stall:.0f} ms")

    def large(self) -> None:
        time_large(self.programs, self.backend, self.folder, self.window)

    def link(self) -> None:
        if self.backend == "cuda":
            time_link(self.programs, self.folder)

    def module(self) -> None:
        time_module(self.all_times, self.programs, self.backend, self.folder)

    def loading(self) -> None:
        time_loading(self.programs, self.backend, self.folder)

    def painting(self) -> None:
        time_painting(self.all_times, self.backend, self.folder)

    def flip(self) -> None:
        from renders import time_flip

        time_flip(self.all_times, self.programs / "texelscope", self.backend, self.folder)

    def movies(self) -> None:
        from renders import time_movies

        time_movies(self.all_times, self.backend)

    def remote(self) -> None:
        # Only this benchmark needs tensorstore.
        from remote import time_remote

        time_remote(self.programs, self.folder, self.window)

    def sparse(self) -> None:
        path = self.folder / "sphere.vdb"
        making = f"import pyopenvdb as vdb; vdb.write({str(path)!r}, [vdb.createLevelSetSphere(2045.0)])"
        subprocess.run(["/usr/bin/python3", "-c", making], check=True)
        start = time.perf_counter()
        report, peak = self.window(str(path), "--host-memory", "1G")
        print(
            f"a level set of 4096^3 in {path.stat().st_size >> 20} MiB: first slice {report['first_slice_ms']:.0f} ms",
            end=", ",
        )
        print(f"every view and statistic final {time.perf_counter() - start:.1f} s, peak memory {peak >> 20} MiB")

    def nifti(self) -> None:
        time_nifti_writing(self.programs / "texelscope", self.folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of texelscope and texelscope_bench")
    parser.add_argument("backend", choices=["cpu", "cuda"])
    names = ["launch", "large", "blocks", "filters", "slices", "browse", "volumes", "fields", "text", "link", "loading"]
    names += ["nifti", "items", "graph", "sweep", "commands", "objects", "meshes", "painting", "encoders", "browser"]
    names += ["flip", "movies", "module", "remote", "sparse"]
    parser.add_argument("--only", choices=names, action="append")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the filters' ratios in")
    parser.add_argument("--volume", default="demo:phantom", help="the volume to resample for the 3D view")
    parser.add_argument("--cases", type=int, default=156, help="how many cases the sweep draws")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the sweep's draws")
    parser.add_argument("--worst", type=int, default=10, help="how many of the sweep's worst cases to print")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sweep = options.cases, options.seed, options.worst
        bench = Bench(options.programs, options.backend, Path(folder), options.chart, options.volume, *sweep)
        for name in options.only or names:
            getattr(bench, name)()


if __name__ == "__main__":
    main()
