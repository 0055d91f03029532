"""Times the steps on masks and labels, and measuring, beside the fastest peers."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from filters import Timer, on_cpu, on_gpu

# The share of the texels at which noise first joins across the volume, with six neighbours.
PERCOLATION = 0.3116
STEPS = ["label", "label:connectivity=3", "distance", "fillholes", "split"]
PROPERTIES = ["label", "area", "centroid", "bbox", "intensity_min", "intensity_max", "intensity_mean", "intensity_std"]

Peers = dict[str, Callable[[], object]]


def masks_of(values: np.ndarray, noise: np.ndarray) -> dict[str, np.ndarray]:
    # A distance needs some background.
    solid = np.pad(np.ones(np.subtract(values.shape, 2), bool), 1)
    return {"Blobs": values > values.mean() + 1.3 * values.std(), "Noise": noise < PERCOLATION, "One object": solid}


def gpu_peers(step: str, mask: Any, values: Any) -> Peers:
    import cupy
    from cucim.core.operations.morphology import distance_transform_edt
    from cucim.skimage import measure
    from cupyx.scipy import ndimage

    if step.startswith("label"):
        connectivity = 3 if ":" in step else 1
        structure = ndimage.generate_binary_structure(3, connectivity)
        return {
            "CuPy": lambda: ndimage.label(mask, structure),
            "cuCIM": lambda: measure.label(mask, connectivity=connectivity),
        }
    if step == "distance":
        return {
            "CuPy": lambda: ndimage.distance_transform_edt(mask, float64_distances=False),
            "cuCIM": lambda: distance_transform_edt(mask, float64_distances=False),
        }
    if step == "fillholes":
        return {"CuPy": lambda: ndimage.binary_fill_holes(mask)}
    if step == "measure":
        labels = ndimage.label(mask)[0].astype(cupy.uint32)
        return {"cuCIM": lambda: measure.regionprops_table(labels, values, PROPERTIES)}
    return {}


def cpu_peers(step: str, mask: np.ndarray, folder: Path) -> Peers:
    import cc3d
    import edt
    from skimage.segmentation import watershed

    if step.startswith("label"):
        connectivity = 26 if ":" in step else 6
        return {"cc3d": lambda: cc3d.connected_components(mask, connectivity=connectivity, out_dtype=np.uint32)}
    if step == "distance":
        return {"edt": lambda: edt.edt(mask, parallel=0)}
    if step == "watershed":
        depths, seeds = np.load(folder / "depths.npy"), np.load(folder / "seeds.npy").astype("i4")
        return {"scikit-image": lambda: watershed(depths, seeds, mask=mask)}
    return {}


def our_time(timer: Timer, program: Path, backend: str, folder: Path, step: str) -> float:
    def prepare(name: str, *steps: str) -> Path:
        out = folder / f"{name}.npy"
        command = [str(program), "filter", str(folder / "mask.npy"), str(out), *steps, "--backend", backend, "--force"]
        subprocess.run(command, check=True, capture_output=True)
        return out

    if step == "measure":
        times = timer(prepare("labels", "label"), 7, "measure", str(folder / "values.npy"))
    elif step == "watershed":
        seeds = prepare("seeds", "distance", "maxima", "label:connectivity=3")
        times = timer(prepare("depths", "distance", "scale:gain=-1"), 7, "flood", str(seeds), str(folder / "mask.npy"))
    else:
        times = timer(folder / "mask.npy", 7, "filter", step)
    return median(times[2:])


def peer_times(backend: str, step: str, mask: np.ndarray, values: np.ndarray, folder: Path) -> dict[str, float]:
    if backend == "cuda":
        import cupy

        return {
            name: on_gpu(work, 3) for name, work in gpu_peers(step, cupy.asarray(mask), cupy.asarray(values)).items()
        }
    runs = 1 if step == "watershed" else 5
    return {name: median(on_cpu(work) for _ in range(runs)) for name, work in cpu_peers(step, mask, folder).items()}


def time_objects(timer: Timer, program: Path, backend: str, folder: Path) -> None:
    noise = np.random.default_rng(19).random((512 if backend == "cuda" else 256,) * 3, np.float32)
    np.save(folder / "noise.npy", noise)
    smoothing = [str(folder / "noise.npy"), str(folder / "values.npy"), "gaussian:sigma=3,border=mirror"]
    subprocess.run([str(program), "filter", *smoothing], check=True, capture_output=True)
    values = np.load(folder / "values.npy")

    print("| Mask | Step | Texelscope | Peer | Ratio |\n|---|---|--:|--:|--:|")
    for name, mask in masks_of(values, noise).items():
        np.save(folder / "mask.npy", mask)
        for step in [*STEPS, "measure", *["watershed"] * (backend == "cpu" and name == "Blobs")]:
            ours = our_time(timer, program, backend, folder, step)
            times = peer_times(backend, step, mask, values, folder)
            peer = min(times, key=times.__getitem__, default=None)
            race = f"{peer}, {times[peer]:.1f} ms | {times[peer] / ours:.1f}" if peer else " | "
            print(f"| {name} | `{step}` | {ours:.2f} ms | {race} |", flush=True)

    if backend != "cuda":
        return
    level, reach = float(values.mean() + 1.3 * values.std()), float(values.std() / 4)
    times = timer(folder / "noise.npy", 120, "drag", str(level), str(reach))[4:]
    print(f"Dragging the level gives {1000 * len(times) / sum(times):.1f} new slices with a new table a second.")
