"""Times the live link beside the copy to the host that it replaces."""

import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

SIDE = 512


def milliseconds(work: Callable[[], object], runs: int, pause: float = 0) -> list[float]:
    times = []
    for _ in range(runs + 2):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(pause)
    return sorted(times[2:])


def stop_window() -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["TEXELSCOPE_SOCKET"])
        os.kill(
            struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0], signal.SIGKILL
        )


def time_link(programs: Path, folder: Path) -> None:
    import torch

    package = str(programs / "../share/texelscope/python")
    sys.path.insert(0, package)
    import texelscope

    os.environ.update(TEXELSCOPE_PROGRAM=str(programs / "texelscope"), TEXELSCOPE_SOCKET=str(folder / "link"))
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder), PYTHONPATH=package)
    line = torch.linspace(-1, 1, SIDE, device="cuda")
    volume = torch.cos(9 * line[:, None, None] * line[:, None]) * torch.exp(-4 * line**2)
    torch.cuda.empty_cache()
    free = torch.cuda.mem_get_info()[0]

    def taken() -> str:
        time.sleep(2)
        return f"{(free - torch.cuda.mem_get_info()[0]) / 2**20:.0f} MiB"

    texelscope.show(volume[:8, :8, :8], strict=True)
    print(f"GPU memory of a window that shows 8^3: {taken()}")
    for name, tensor in ("dense", volume), ("transposed", volume.permute(2, 1, 0)):
        for pause in (0.05, 0):
            times = milliseconds(lambda tensor=tensor: texelscope.show(tensor, strict=True), 100, pause)
            print(f"show of 512^3, {name}, {pause * 1000:.0f} ms apart: {median(times):.2f} ms", end=", ")
            print(f"95th percentile {times[94]:.2f}, slowest {times[-1]:.2f}")
    print(f"GPU memory of that window with 512 MiB of data: {taken()}")
    print(f"tensor.cpu(): {median(milliseconds(volume.cpu, 5)):.0f} ms")
    pinned = torch.empty(volume.shape, pin_memory=True)
    print(f"a copy into pinned memory: {median(milliseconds(lambda: pinned.copy_(volume), 10)):.1f} ms")
    stop_window()

    command = [
        str(programs / "texelscope_bench"),
        "cuda",
        "demo:phantom",
        "50",
        "follow",
        sys.executable,
        "-c",
        PRODUCER,
    ]
    times = sorted(json.loads(subprocess.check_output(command)))
    print(f"from a showing to its slices on the screen: {median(times):.1f} ms, slowest {times[-1]:.1f}")


# The program prints the clock before it shows each array.
PRODUCER = """
import time, texelscope, torch
volume = torch.zeros(512, 512, 512, device="cuda")
texelscope.show(volume, strict=True)
time.sleep(2)
while True:
    volume += 1
    torch.cuda.synchronize()
    print(time.monotonic(), flush=True)
    texelscope.show(volume, strict=True)
    time.sleep(0.1)
"""
