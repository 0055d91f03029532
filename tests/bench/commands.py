"""Times whole commands, from the start of the process to its end, on each back end and with `auto`."""

import json
import subprocess
import time
from pathlib import Path
from statistics import median

import numpy as np

SIDE = 512


def seconds_of(command: list[str]) -> tuple[float, str]:
    """The median of three runs after one to warm up, and the back end that the command reports."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        done = subprocess.run([*command, "--json"], capture_output=True, check=False)
        times.append(time.perf_counter() - start)
        if done.returncode > 1:
            raise SystemExit(done.stderr.decode())
    return median(times[1:]), json.loads(done.stdout)["backend"]


def time_commands(program: Path, backend: str, folder: Path) -> None:
    random = np.random.default_rng(9)
    volume = random.random((SIDE,) * 3, np.float32)
    np.save(folder / "picture.npy", volume[0])
    np.save(folder / "volume.npy", volume)
    np.save(folder / "other.npy", volume[::-1])
    np.save(folder / "small.npy", volume[:256, :256, :256])
    commands = [
        "stats picture.npy",
        "stats volume.npy",
        "diff volume.npy other.npy",
        "filter volume.npy out.npy gaussian --force",
        "filter small.npy out.npy median:size=5 --force",
        "filter small.npy out.npy bilateral:sigma=1,range=0.2 --force",
        "filter small.npy out.npy median:size=7 --force",
        "render demo:phantom out.png --view 3d --force",
        "render small.npy out.png --view 3d --force",
    ]
    choices = ["cpu", "cuda", "auto"] if backend == "cuda" else ["cpu"]
    print(f"| Command | {' | '.join(choices)} |\n|---{'|--:' * len(choices)}|")
    for command in commands:
        words = [str(folder / word) if word.endswith((".npy", ".png")) else word for word in command.split()]
        cells = []
        for choice in choices:
            seconds, taken = seconds_of([str(program), *words, "--backend", choice])
            cells.append(f"{seconds:.2f} s" + (f", {taken}" if choice == "auto" else ""))
        print(f"| `{command.removesuffix(' --force')}` | {' | '.join(cells)} |", flush=True)
