"""Times the isosurfaces of three volumes of 512^3 beside scikit-image's marching cubes."""

import subprocess
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from filters import SIDE, Timer, on_cpu


def time_meshes(timer: Timer, program: Path, folder: Path) -> None:
    from skimage.measure import marching_cubes

    def filtered(source: object, name: str, *steps: str) -> Path:
        command = [str(program), "filter", str(source), str(folder / name), *steps, "--type", "float32", "--force"]
        subprocess.run(command, check=True, capture_output=True)
        return folder / name

    squares = np.square(np.arange(SIDE, dtype="f4") - SIDE / 2 + 0.3)
    np.save(folder / "sphere.npy", 200 - np.sqrt(squares[:, None, None] + squares[:, None] + squares))
    np.save(folder / "noise.npy", np.random.default_rng(19).random((SIDE,) * 3, np.float32))
    blobs = filtered(folder / "noise.npy", "blobs.npy", "gaussian:sigma=3,border=mirror")
    values = np.load(blobs)
    cases = {
        "Sphere": (folder / "sphere.npy", 0.0),
        "Bones of the phantom": (filtered("demo:phantom", "phantom.npy", f"resample:size={SIDE}x{SIDE}x{SIDE}"), 300.0),
        "Blobs": (blobs, float(values.mean() + 1.3 * values.std())),
    }

    print("| Volume | Triangles | In the back end's memory | On the host | scikit-image | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (path, level) in cases.items():
        made, copied, triangles = np.median(np.reshape(timer(path, 9, "mesh", str(level)), (-1, 3))[2:], axis=0)
        peer = median(on_cpu(partial(marching_cubes, np.load(path).squeeze(), level)) for _ in range(3))
        times = f"{made:.1f} ms | {copied:.1f} ms | {peer:.0f} ms | {peer / copied:.1f}"
        print(f"| {name} | {triangles / 1e6:.1f} million | {times} |", flush=True)
