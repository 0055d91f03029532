"""The compiled module on a GPU's arrays. Each function whose name starts with case_ is one test."""

import concurrent.futures
import itertools
import os
import warnings

import cupy
import numpy as np
import texelscope as ts
import torch
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

random = np.random.default_rng(1)
volume = random.random((19, 30, 44), np.float32)
blurred = ndimage.gaussian_filter(volume, 2, mode="nearest")

STEPS = [
    "gaussian:sigma=2",
    "gaussian:sigma=1x3x0.5,border=mirror",
    "gaussian:sigma=20",
    "box:size=3,border=wrap",
    "dilate:size=5",
    "erode:size=3,border=constant,fill=7",
    "open:size=3x5x1",
    "tophat:size=3,shape=ball",
    "median:size=3",
    "median:size=2x3x2",
    "median:size=7",
    "sobel",
    "laplace",
    "unsharp",
    "bilateral:sigma=1",
    "abs",
    "clamp:low=20,high=70",
    "calc:expr=v*2+x-c",
    "calc:expr=v-v[0]",
    "channel:index=0",
    "argmax",
    "bin:size=2",
    "rotate:z=30",
    "rotate:z=10,interpolation=cubic",
    "rotate:z=50,interpolation=nearest",
    "resample:spacing=0.7",
    "project:axis=x,mode=mean",
    "project:axis=y",
    "threshold:method=otsu",
    "threshold:low=60+label",
    "threshold:low=30+distance",
    "threshold:low=30+fillholes",
    "label",
    "distance",
    "project:axis=x,as=top+calc:expr=input-top",
    "magnitude",
    "compress:format=bc7",
    "compress:format=bc1",
]


def layouts_of(array):
    """An array on the GPU: dense, with an odd start and gaps, and with its axes stored in reverse."""
    dense = cupy.asarray(array)
    loose = cupy.zeros([length + 3 for length in array.shape], array.dtype)[tuple(slice(1, -2) for _ in array.shape)]
    loose[...] = dense
    return [dense, loose, cupy.ascontiguousarray(dense[::-1].T).T[::-1]]


def case_every_step_gives_what_the_cpu_does_at_any_strides():
    warnings.simplefilter("ignore")
    shapes = [("zyx", (9, 37, 140)), ("zyx", (6, 20, 43)), ("yx", (70, 132)), ("x", (300,))]
    shapes += [("yxc", (35, 68, channels)) for channels in (2, 3, 4, 6)] + [("zyxc", (5, 12, 21, 3))]
    faults, compared = [], 0
    for (axes, shape), kind in itertools.product(shapes, ["uint8", "int16", "float16", "float32", "float64", "int64"]):
        array = (random.random(shape) * 100 - (20 if kind == "int16" else 0)).astype(kind)
        views = layouts_of(array)
        for step in STEPS:
            steps = step.split("+") if not step.startswith("calc") else [step]
            try:
                expected = ts.filter(array, *steps, axes=axes, kind="quantity")
            except ts.ArgumentError:
                continue
            for layout, view in enumerate(views):
                out = layouts_of(np.full_like(expected, 77))[layout]
                ts.filter(view, *steps, axes=axes, kind="quantity", out=out)
                # Nearest texels and rounded means may fall either way at a tie.
                wrong = ~np.isclose(out.get().astype("f8"), expected.astype("f8"), 1e-3, 1e-2)
                if wrong.mean() > (0.01 if step.startswith(("rotate", "bin", "resample")) else 0):
                    faults.append((step, shape, kind, layout, round(wrong.mean(), 3)))
                if layout == 1 and np.count_nonzero(out.base.get()) != np.count_nonzero(out.get()):
                    faults.append((step, shape, kind, "wrote beside out"))
                compared += 1
    assert compared > 4000
    assert not faults, (len(faults), faults[:: len(faults) // 25 + 1])


def case_each_library_gets_its_own_kind_back():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    for array in (
        torch.tensor(volume, device="cuda", requires_grad=True),
        cupy.asarray(volume),
        jax.numpy.asarray(volume),
        torch.tensor(volume),
        jax.device_put(volume, jax.devices("cpu")[0]),
    ):
        result = ts.filter(array, "gaussian:sigma=2")
        assert (type(result), result.device) == (type(array), array.device)
        assert_allclose(ts._arrays.on_host(result)[0], blurred, atol=1e-6)
        labels = ts.filter(result, "threshold:low=0.51", "label")
        assert_array_equal(ts._arrays.on_host(labels)[0], ndimage.label(ts._arrays.on_host(result)[0] >= 0.51)[0])
        assert_allclose(
            ts.measure(labels, array)["mean"],
            ndimage.mean(volume, ts._arrays.on_host(labels)[0], ts.measure(labels)["label"]),
            rtol=1e-6,
        )
        assert_allclose(ts.diff(result, array)["rmse"], np.sqrt(np.mean((blurred - volume) ** 2)), rtol=1e-5)
        assert_array_equal(ts.render(array, range=(0, 1)), ts.render(volume, range=(0, 1)))
        assert (
            np.abs(
                ts.render(result, view="3d", size=(99, 99)).array
                - ts.render(blurred, view="3d", size=(99, 99)).array.astype(int)
            ).mean()
            < 2
        )
        ts.write("back.npy", array, force=True)
        assert_array_equal(np.load("back.npy"), volume)
    assert ts.filter(jax.numpy.arange(9), "calc:type=float64,expr=v").dtype == np.float32


def case_tensors_have_their_channels_first():
    batch = torch.rand(2, 3, 20, 24, device="cuda")
    expected = ndimage.gaussian_filter(batch.cpu(), (0, 0, 2, 2), mode="nearest")
    for own in batch, batch.contiguous(memory_format=torch.channels_last):
        assert_allclose(ts.filter(own, "gaussian:sigma=2").cpu(), expected, atol=1e-6)
    assert_allclose(ts.filter(batch[1], "gaussian:sigma=2").cpu(), expected[1], atol=1e-6)
    assert_allclose(ts.filter(batch.bfloat16(), "gaussian:sigma=2").cpu(), expected, atol=1e-2)
    assert_array_equal(
        ts.filter(batch, "calc:expr=v*mask", mask=np.eye(20, 24, dtype=bool)).cpu(), batch.cpu() * np.eye(20, 24)
    )
    ts.filter(batch, "gaussian:sigma=2", out=batch)
    assert_allclose(batch.cpu(), expected, atol=1e-6)


def case_work_is_ordered_on_the_callers_stream_and_stays_on_the_gpu():
    source = torch.tensor(volume, device="cuda")
    # CUDA waits for the GPU when it first loads a kernel.
    (ts.filter(source, "gaussian:sigma=2", "abs", "box:size=1") * 2).add_(source).zero_()
    with torch.cuda.stream(torch.cuda.Stream()) as _:
        late = torch.zeros_like(source)
        torch.cuda._sleep(1_000_000_000)
        late += source
        result = ts.filter(late, "gaussian:sigma=2", "abs", "box:size=1") * 2
        late.zero_()
        assert not torch.cuda.current_stream().query()
        assert_allclose(result.cpu(), 2 * blurred, atol=2e-6)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        ts.filter(source, "gaussian:sigma=2")
        torch.cuda.synchronize()
    on_gpu = [event.name for event in profile.events() if event.device_type == torch.autograd.DeviceType.CUDA]
    assert len(on_gpu) == 1, on_gpu


def case_threads_call_at_once_and_scratch_is_given_back():
    def work(gain):
        with cupy.cuda.Stream(non_blocking=True):
            return ts.filter(cupy.asarray(volume) * gain, "gaussian:sigma=2", "abs", "dilate:size=1").get()

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        for gain, result in enumerate(pool.map(work, range(100))):
            assert_allclose(result, gain * blurred, rtol=1e-5)
    large = torch.ones(512, 512, 512, device="cuda")
    ts.filter(large, "box", "box", "box")
    torch.cuda.synchronize()
    held = cupy.cuda.runtime.memGetInfo()[0]
    ts.free_memory()
    assert cupy.cuda.runtime.memGetInfo()[0] - held >= 2 * large.nbytes


class Blurring(torch.utils.data.Dataset):
    def __len__(self):
        return 8

    def __getitem__(self, index):
        return ts.filter(torch.tensor(volume) * index, "gaussian:sigma=2")


def case_a_data_loaders_workers_compute_beside_h5py():
    import h5py

    ts.filter(torch.tensor(volume, device="cuda"), "gaussian")
    with h5py.File("theirs.h5", "w") as file:
        file["volume"] = volume
    assert_array_equal(ts.read("theirs.h5"), volume)
    for index, result in enumerate(torch.utils.data.DataLoader(Blurring(), None, num_workers=2, timeout=60)):
        assert_allclose(result, index * blurred, rtol=1e-5)
