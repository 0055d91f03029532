"""Times the 3D view. On a GPU the peer is a plain ray marcher in CuPy, which skips nothing."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import numpy as np

WIDTH, HEIGHT = 1920, 1080
FRAMES = 72

# The camera is that of texelscope_bench: 20 degrees above, 2.25 diagonals away, and the longest side fills the height.
PLAIN_MARCHER = """
extern "C" __global__ void march(cudaTextureObject_t volume, int side, const float* extent, float yaw, float* out) {
    const int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    const float pitch = 0.349f, distance = 2.25f * norm3df(extent[0], extent[1], extent[2]);
    const float pixel = fmaxf(extent[0], fmaxf(extent[1], extent[2])) / (gridDim.y * 8);
    const float back[3] = {sinf(yaw) * cosf(pitch), -cosf(yaw) * cosf(pitch), sinf(pitch)};
    const float right[3] = {cosf(yaw), sinf(yaw), 0};
    const float down[3] = {sinf(yaw) * sinf(pitch), -cosf(yaw) * sinf(pitch), -cosf(pitch)};
    float from[3], along[3], enter = 0, leave = 1e30f, best = -1e30f;
    for (int i = 0; i < 3; ++i) {
        const float aside = right[i] * (x - 4.f * gridDim.x) + down[i] * (y - 4.f * gridDim.y);
        from[i] = (back[i] * distance / extent[i] + 0.5f) * side;
        along[i] = (aside * pixel - back[i] * distance) / extent[i];
    }
    const float length = norm3df(along[0], along[1], along[2]);
    for (int i = 0; i < 3; ++i) {
        along[i] /= length;
        const float one = -from[i] / along[i], other = (side - from[i]) / along[i];
        enter = fmaxf(enter, fminf(one, other));
        leave = fminf(leave, fmaxf(one, other));
    }
    for (float t = enter; t < leave; t += 0.5f)
        best = fmaxf(best, tex3D<float>(volume, from[0] + t * along[0], from[1] + t * along[1],
                                        from[2] + t * along[2]));
    out[y * gridDim.x * 8 + x] = best;
}
"""


def time_plain_marcher(values: np.ndarray, extent: list[float]) -> float:
    import cupy as cp
    from cupy.cuda import runtime, texture

    array = texture.CUDAarray(
        texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat), *values.shape
    )
    array.copy_from(values)
    volume = texture.TextureObject(
        texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array),
        texture.TextureDescriptor(
            (runtime.cudaAddressModeClamp,) * 3, runtime.cudaFilterModeLinear, runtime.cudaReadModeElementType
        ),
    )
    kernel = cp.RawKernel(PLAIN_MARCHER, "march")
    sides, out = cp.asarray(extent, cp.float32), cp.empty((HEIGHT, WIDTH), cp.float32)
    start, stop = cp.cuda.Event(), cp.cuda.Event()
    times = []
    for yaw in np.linspace(0, 2 * np.pi, FRAMES, dtype=np.float32):
        start.record()
        kernel((WIDTH // 8, HEIGHT // 8), (8, 8), (volume, np.int32(len(values)), sides, yaw, out))
        stop.record()
        stop.synchronize()
        times.append(cp.cuda.get_elapsed_time(start, stop))
    return float(median(times[2:]))


def scattered_labels(side: int, count: int = 10_000) -> np.ndarray:
    """Balls all over a cube, which fill about 8% of it. Each lies in a cell of its own, so none is lost."""
    random = np.random.default_rng(7)
    cells = int(np.ceil(np.cbrt(count)))
    cell = side // cells
    labels = np.zeros((side,) * 3, np.uint32)
    texels = np.indices((cell,) * 3).transpose(1, 2, 3, 0) + 0.5
    for label, place in enumerate(random.permutation(cells**3)[:count], 1):
        radius = cell * random.uniform(0.2, 0.35)
        inside = np.linalg.norm(texels - random.uniform(radius, cell - radius, 3), axis=-1) < radius
        z, y, x = np.array(np.unravel_index(place, (cells,) * 3)) * side // cells
        labels[z : z + cell, y : y + cell, x : x + cell][inside] = label
    return labels


def time_volumes(all_times: Callable[..., list[float]], program: Path, backend: str, folder: Path, source: str) -> None:
    side = 512 if backend == "cuda" else 256
    scan, noise, values = folder / "scan.nrrd", folder / "noise.npy", folder / "values.npy"

    def times(path: Path, runs: int, *operation: str) -> list[float]:
        """Two runs warm up."""
        return all_times(path, runs + 2, *operation)[2:]

    def run(*arguments: object) -> bytes:
        return subprocess.run(
            [str(program), *map(str, arguments), "--backend", backend], capture_output=True, check=True
        ).stdout

    run("filter", source, scan, f"resample:size={side}x{side}x{side}")
    np.save(noise, np.random.default_rng(6).random((side,) * 3, np.float32))
    labels = folder / "labels.npy"
    np.save(labels, scattered_labels(side))
    for name, path in (Path(source).name, scan), ("uniform noise", noise):
        print(f"{name}, {side}^3 float32:")
        for case in "composite", "composite haze", "iso", "mip", "minip", "mean":
            if backend == "cuda":
                frames = times(path, FRAMES, "volume", *case.split())
                print(f"  {case} at {WIDTH}x{HEIGHT}: {median(frames):.2f} ms, slowest {max(frames):.2f}")
            elif " " not in case:
                print(
                    f"  {case}, orbiting in the window: {1000 / mean(times(path, FRAMES, 'orbit', case)):.1f} frames/s"
                )
        if backend == "cuda":
            frames = times(path, FRAMES, "labelled", str(labels))
            print(f"  composite with 10,000 labels: {median(frames):.2f} ms, slowest {max(frames):.2f}")
            run("convert", path, values, "--force")
            extent = [side * step for step in json.loads(run("info", path, "--json"))["spacing"]]
            launches = np.reshape(all_times(path, FRAMES, "rays"), (FRAMES, -1))
            print(f"  mip, the kernel alone: {np.median(launches.sum(1)):.2f} ms")
            print(f"  plain marcher, mip: {time_plain_marcher(np.load(values), extent):.2f} ms")
        else:
            frames = times(path, FRAMES, "orbit", "composite", str(labels))
            print(f"  composite with 10,000 labels, orbiting in the window: {1000 / mean(frames):.1f} frames/s")
