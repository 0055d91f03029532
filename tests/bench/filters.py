"""Times the filter steps beside CuPy or SciPy, and prints Markdown tables."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

SIDE = 512
ROTATE = "rotate:x=10,y=20,z=30,interpolation=cubic"
ON_CPU = ["gaussian:sigma=1", "gaussian:sigma=2", "gaussian:sigma=4", "box:size=5", "dilate:size=5", "median:size=3"]
ON_GPU = [*ON_CPU, "median:size=5", "laplace", "sobel", ROTATE]
OTHERS = ["median:size=7", "open:size=5", "unsharp", "bilateral:range=0.2", "rotate:x=10,y=20,z=30", "bin", "log"]

# Given a file, a number of runs and an operation's words, it returns the milliseconds of each run.
Timer = Callable[..., list[float]]

TEXTURE_COPY = """extern "C" __global__ void copy(cudaTextureObject_t in, cudaSurfaceObject_t out) {
    const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z * 8;
    float values[8];
    for (int i = 0; i < 8; ++i) values[i] = tex3D<float>(in, x, y, z + i);
    for (int i = 0; i < 8; ++i) surf3Dwrite(values[i], out, 4 * x, y, z + i);
}"""


def peer_of(step: str, ndimage: Any, source: Any, target: Any) -> Callable[[], object]:
    from scipy.spatial.transform import Rotation

    same = {"output": target, "mode": "nearest"}
    if step == ROTATE:
        matrix = Rotation.from_euler("xyz", (10, 20, 30), degrees=True).as_matrix().T[::-1, ::-1]
        offset = list((SIDE - 1) / 2 * (1 - matrix.sum(1)))
        on_device = source[0, :3, :3].astype("f8")
        on_device.set(matrix.copy())
        return lambda: ndimage.affine_transform(source, on_device, offset, order=3, **same)
    if step == "sobel":
        return lambda: ndimage.generic_gradient_magnitude(source, ndimage.sobel, **same)
    name, _, amount = step.partition(":")
    functions = {"gaussian": "gaussian_filter", "box": "uniform_filter", "dilate": "grey_dilation"}
    function = getattr(ndimage, (functions | {"median": "median_filter"}).get(name, name))
    key, _, number = amount.partition("=")
    arguments = {key: int(number)} if amount else {}
    return lambda: function(source, **arguments, **same)


def on_gpu(work: Callable[[], object], runs: int = 10) -> float:
    from cupyx.profiler import benchmark

    return float(np.median(benchmark(work, n_repeat=runs, n_warmup=2).gpu_times)) * 1000


def on_cpu(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def texture_copy() -> float:
    import cupy
    from cupy.cuda import runtime, texture

    kind = texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
    arrays = [texture.CUDAarray(kind, SIDE, SIDE, SIDE, runtime.cudaArraySurfaceLoadStore) for _ in range(2)]
    arrays[0].copy_from(cupy.random.random((SIDE,) * 3, cupy.float32))
    source, target = (texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array) for array in arrays)
    sampling = texture.TextureDescriptor((runtime.cudaAddressModeClamp,) * 3)
    objects = texture.TextureObject(source, sampling), texture.SurfaceObject(target)
    kernel = cupy.RawKernel(TEXTURE_COPY, "copy")
    return on_gpu(lambda: kernel((SIDE // 32, SIDE // 8, SIDE // 8), (32, 8), objects))


def medians(timer: Timer, file: Path, steps: list[str], runs: int = 7) -> list[float]:
    """Each step's first run warms up."""
    return [median(times[1:]) for times in np.reshape(timer(file, runs, "filter", *steps), (len(steps), runs))]


def write_chart(path: Path, rows: list[tuple[str, float]]) -> None:
    scale = 400 / max(ratio for _, ratio in rows)
    bars = [
        f'<g transform="translate(150,{34 + 24 * row})"><text x="-8" y="13" text-anchor="end">{step}</text>'
        f'<rect width="{ratio * scale:.0f}" height="17" rx="2" fill="#3d7fd9"/>'
        f'<text x="{ratio * scale + 6:.0f}" y="13">{ratio:.1f}</text></g>\n'
        for row, (step, ratio) in enumerate(rows)
    ]
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="620" height="{44 + 24 * len(rows)}" font-size="13" '
        'font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>\n'
        f'<text x="150" y="22" font-weight="bold">Times as fast as CuPy</text>\n{"".join(bars)}</svg>\n'
    )


def time_on_cpu(timer: Timer, file: Path, volume: np.ndarray) -> None:
    from scipy import ndimage

    print("| Step | Texelscope | SciPy | Ratio |\n|---|--:|--:|--:|")
    for step, ours in zip(ON_CPU, medians(timer, file, ON_CPU, 4), strict=True):
        theirs = on_cpu(peer_of(step, ndimage, volume, np.empty_like(volume)))
        print(f"| `{step}` | {ours:.0f} ms | {theirs:.0f} ms | {theirs / ours:.1f} |", flush=True)


def time_on_gpu(timer: Timer, file: Path, volume: np.ndarray, chart: Path | None) -> None:
    import cupy
    import torch
    from cupyx.scipy import ndimage

    source, target = cupy.asarray(volume), cupy.empty(volume.shape, volume.dtype)
    copy = on_gpu(lambda: target.data.copy_from_device_async(source.data, source.nbytes))
    print(f"A device copy takes {copy:.2f} ms, and one from texture to surface {texture_copy():.2f} ms.\n")
    print("| Step | Texelscope | CuPy | Ratio | Device copies |\n|---|--:|--:|--:|--:|")
    rows = []
    for step, ours in zip(ON_GPU, medians(timer, file, ON_GPU), strict=True):
        theirs = on_gpu(peer_of(step, ndimage, source, target), 5)
        rows.append(("rotate, cubic" if step == ROTATE else step, theirs / ours))
        print(f"| `{step}` | {ours:.2f} ms | {theirs:.2f} ms | {theirs / ours:.1f} | {ours / copy:.1f} |", flush=True)
    if chart:
        write_chart(chart, rows)

    tensor = torch.as_tensor(source, device="cuda")
    theirs = on_gpu(lambda: (torch.aminmax(tensor), torch.std_mean(tensor), torch.histc(tensor, 256, 0, 1)))
    ours = median(timer(file, 22, "statistics")[2:])
    print(f"\nStatistics with a histogram: {ours:.2f} ms, PyTorch {theirs:.2f} ms, {theirs / ours:.1f}x\n")
    print(*(f"`{s}` {ms:.2f} ms" for s, ms in zip(OTHERS, medians(timer, file, OTHERS, 3), strict=True)), sep="; ")


def time_variants(timer: Timer, file: Path, volume: np.ndarray) -> None:
    """Each time for a texel, over that of float32 with a clamped border."""
    borders = [f"{s}{',' if ':' in s else ':'}border={b}" for b in ("wrap", "mirror", "border") for s in ON_GPU]
    base, *columns = np.reshape(medians(timer, file, ON_GPU + borders), (4, -1))
    for other in (volume * 255).astype("u1"), (volume * 65535).astype("u2"), volume[:499, :501, :500]:
        np.save(file, other)
        columns.append(np.array(medians(timer, file, ON_GPU)) * volume.size / other.size)
    print("\n| Step | wrap | mirror | border | `uint8` | `uint16` | Odd sizes |\n|---" + "|--:" * 6 + "|")
    for step, ratios in zip(ON_GPU, (np.array(columns) / base).T, strict=True):
        print(f"| `{step}` |", " | ".join(f"{ratio:.2f}" for ratio in ratios), "|")


def time_filters(timer: Timer, backend: str, folder: Path, chart: Path | None) -> None:
    volume = np.random.default_rng(1).random((SIDE,) * 3, np.float32)
    file = folder / "noise.npy"
    np.save(file, volume)
    if backend == "cpu":
        time_on_cpu(timer, file, volume)
    else:
        time_on_gpu(timer, file, volume, chart)
        time_variants(timer, file, volume)
