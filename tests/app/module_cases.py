"""The compiled module on NumPy's arrays. Each function whose name starts with case_ is one test."""

import concurrent.futures
import contextlib
import io
import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import tracemalloc
import warnings
from pathlib import Path

import nibabel
import numpy as np
import PIL.Image
import skimage.measure
import skimage.metrics
import texelscope as ts
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

random = np.random.default_rng(1)
volume = random.random((19, 30, 41), np.float32)


def command(*words):
    ended = subprocess.run(
        [os.environ["TEXELSCOPE_PROGRAM"], *words, "--json", "--backend", "cpu"], capture_output=True
    )
    assert ended.returncode < 2, ended.stderr
    return json.loads(ended.stdout)


def refusal(kind, call, *arguments, **named):
    try:
        call(*arguments, **named)
    except kind as error:
        assert isinstance(error, ts.TexelscopeError)
        return str(error)
    raise AssertionError(f"{call.__name__} took {arguments}")


def blurred(array, sigma=2):
    return ndimage.gaussian_filter(array, sigma, mode="nearest")


def case_steps_equal_scipy_at_any_strides():
    views = [
        volume,
        volume.T,
        volume[::-1, 3:, ::2],
        volume[:, 4],
        np.broadcast_to(volume[0], (6, 30, 41)),
        volume[1, 2],
    ]
    unaligned = np.frombuffer(b"x" + volume.tobytes(), np.float32, offset=1).reshape(volume.shape)
    for view in [*views, volume.astype(">f4"), unaligned]:
        before = view.copy()
        assert_allclose(ts.filter(view, "gaussian:sigma=2"), blurred(before.astype("f4")), atol=1e-6)
        assert_array_equal(view, before)
    for kind in ["uint8", "int8", "uint16", "int16", "int32", "uint32", "int64", "float64"]:
        own = (volume * 100).astype(kind)[:, ::-1]
        result = ts.filter(own, "median:size=3")
        assert result.dtype == own.dtype
        assert_array_equal(result, ndimage.median_filter(own, 3, mode="nearest"))


def case_tuples_go_in_the_arrays_order_and_steps_x_first():
    assert_allclose(ts.filter(volume, "gaussian:sigma=3x1x0.5"), blurred(volume, (0.5, 1, 3)), atol=1e-6)
    assert_allclose(
        ts.filter(volume, "gaussian:sigma=2um", spacing=(4, 2, 1), unit="um"), blurred(volume, (0.5, 1, 2)), atol=1e-6
    )
    mask = volume > 0.1
    for axes in "zyx", "xyz":
        assert_allclose(
            ts.filter(mask, "distance", axes=axes, spacing=(3, 2, 1)),
            ndimage.distance_transform_edt(mask, (3, 2, 1)),
            atol=1e-5,
        )
    batch = random.random((2, 3, 20, 21), np.float32)
    assert_allclose(ts.filter(batch, "gaussian:sigma=2", axes="nchw"), blurred(batch, (0, 0, 2, 2)), atol=1e-6)
    assert_array_equal(ts.filter(batch, "channel:index=1", axes="nchw"), batch[:, 1])
    assert_allclose(
        ts.filter(batch, "project:axis=t,mode=mean,as=usual", "calc:expr=input-usual"), batch - batch.mean(0), atol=1e-6
    )


def case_other_inputs_go_by_name_and_broadcast():
    assert_allclose(
        ts.filter(volume, "calc:expr=(v-dark)*gain", dark=volume[0], gain=3.0), (volume - volume[0]) * 3, atol=1e-6
    )
    picture = random.random((20, 30, 3), np.float32)
    mask, means = picture[..., 0] > 0.5, picture.mean((0, 1))
    assert_allclose(
        ts.filter(picture, "calc:expr=where(mask,v-means,0)", mask=mask, means=means),
        np.where(mask[..., None], picture - means, 0),
        atol=1e-6,
    )


def case_out_takes_the_result_even_over_the_input():
    for out in (
        np.empty_like(volume),
        np.empty((41, 30, 38), "f4").T[::2],
        np.empty(volume.size + 1, "f4")[1:].reshape(volume.shape),
    ):
        assert ts.filter(volume, "gaussian:sigma=2", out=out) is out
        assert_allclose(out, blurred(volume), atol=1e-6)
    own = volume.copy()
    ts.filter(own, "gaussian:sigma=2", out=own)
    assert_allclose(own, blurred(volume), atol=1e-6)
    assert "float32 of the shape (19, 30, 41)" in refusal(
        ValueError, ts.filter, volume, "abs", out=np.empty(volume.shape)
    )
    assert not np.shares_memory(ts.filter(volume), volume)


def peak_bytes():
    with Path("/proc/self/status").open() as status:
        return next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))


def case_a_dense_array_is_read_in_place_and_nothing_piles_up():
    large, out = np.ones((256, 512, 512), np.float32), np.ones((256, 512, 512), np.float32)
    ts.filter(volume, "gaussian")
    before = peak_bytes()
    ts.filter(large, "gaussian", out=out)
    references = sys.getrefcount(volume)
    tracemalloc.start()
    for _ in range(3000):
        ts.filter(volume[0], "scale:gain=2", "box:size=3")
    assert tracemalloc.get_traced_memory()[0] < 1 << 20
    assert peak_bytes() - before < large.nbytes / 8
    assert sys.getrefcount(volume) == references


def case_errors_are_typed_and_have_the_programs_messages():
    assert "gaussian" in refusal(ts.ArgumentError, ts.filter, volume, "gausian")
    assert "dark" in refusal(ValueError, ts.filter, volume, "calc:expr=v-dark")
    assert "missing.nrrd" in refusal(OSError, ts.read, "missing.nrrd")
    assert "3 letters" in refusal(ValueError, ts.filter, volume, "abs", axes="yx")
    assert "positive" in refusal(ValueError, ts.filter, volume, "abs", spacing=(1, 0, 1))
    assert "finite" in refusal(ValueError, ts.filter, volume, "abs", spacing=(1, np.nan, 1))
    assert "no image" in refusal(ValueError, ts.filter, volume[:0], "abs")
    assert "real" in refusal(TypeError, ts.filter, volume * 1j, "abs")
    assert "numbers" in refusal(TypeError, ts.filter, np.array(["a"]), "abs")
    assert "by name" in refusal(ValueError, ts.filter, volume, volume)
    assert "colormap" in refusal(ValueError, ts.render, volume, colourmap="magma")
    assert "memory" in refusal(MemoryError, ts.filter, np.broadcast_to(volume[0, 0, 0], (16000,) * 3), "abs")


def case_threads_call_at_once_and_python_goes_on_meanwhile():
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda gain: ts.filter(volume * gain, "gaussian:sigma=2"), range(60)))
    for gain, result in enumerate(results):
        assert_allclose(result, gain * results[1], rtol=1e-5)
    worker = threading.Thread(target=ts.filter, args=(np.tile(volume, (6, 4, 4)), "median:size=7"))
    worker.start()
    turns = 0
    while worker.is_alive():
        turns += 1
        time.sleep(0.001)
    assert turns > 10


def case_ctrl_c_interrupts():
    # The whole filter would take many minutes, and so longer than the test may.
    large = np.tile(volume, (20, 16, 12))
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        ts.filter(large, *["bilateral:sigma=4"] * 20)
    except KeyboardInterrupt:
        assert_array_equal(ts.filter(volume, "abs"), volume)
    else:
        raise AssertionError("the call went on")


def in_worker(gain):
    return ts.filter(ts.Image(np.tile(volume, (4, 4, 4)) * gain, "zyx", (2, 1, 1)), "gaussian:sigma=2")


def case_forked_workers_compute_after_their_parent_has():
    first = in_worker(1)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for gain, image in enumerate(pool.map_async(in_worker, range(6)).get(100)):
            assert_allclose(image, gain * first.array, rtol=1e-5)
            assert image.spacing == (2, 1, 1)


def case_files_keep_their_values_and_geometry():
    affine = np.array([[0, -2, 0, 10], [1.5, 0, 0, -20], [0, 0, 3, 30], [0, 0, 0, 1]])
    stored = nibabel.Nifti1Image((volume.T * 1000).astype("i2"), affine)
    stored.header.set_slope_inter(0.5, -7)
    stored.header.set_xyzt_units("mm")
    nibabel.save(stored, "scan.nii")
    scan = ts.read("scan.nii")
    assert (scan.axes, scan.spacing, scan.unit) == ("zyx", (3, 2, 1.5), "mm")
    assert_array_equal(scan, nibabel.load("scan.nii").get_fdata().T)
    index = np.array([4, 5, 6])
    right_anterior_superior = (affine @ [*index[::-1], 1])[:3]
    assert_allclose(
        (scan.origin + scan.direction @ (index * scan.spacing))[::-1], right_anterior_superior * (-1, -1, 1)
    )

    part = ts.read("scan.nii", region=np.s_[4:9, 5:, 6:-1])
    assert_array_equal(part, scan[4:9, 5:, 6:-1])
    assert_allclose(part.origin, scan.origin + scan.direction @ (index * scan.spacing))
    assert_array_equal(ts.read("scan.nii", region="6:40,5:,4:9"), part)

    ts.write("smooth.nii.gz", ts.filter(pickle.loads(pickle.dumps(scan)), "gaussian:sigma=3mm"))
    assert_allclose(nibabel.load("smooth.nii.gz").affine, affine)
    assert_allclose(nibabel.load("smooth.nii.gz").get_fdata().T, blurred(scan.array, (1, 1.5, 2)), atol=1e-3)
    assert "exists" in refusal(ts.FileError, ts.write, "scan.nii", scan)
    ts.write("scan.nii", scan.with_array(scan.array + 1), force=True)
    assert_array_equal(nibabel.load("scan.nii").get_fdata().T, scan.array + 1)

    np.save("series.npy", volume.reshape(19, 5, 6, 41))
    assert_array_equal(ts.read("series.npy", axes="ztyx"), volume.reshape(19, 5, 6, 41))
    assert_array_equal(ts.read("series.npy", frame=0), volume[0].reshape(5, 6, 41))
    picture = random.integers(0, 255, (20, 30, 3), np.uint8)
    ts.write(os.fsdecode(b"\xe9.png"), picture.transpose(2, 0, 1), axes="chw")
    assert_array_equal(PIL.Image.open(b"\xe9.png"), picture)
    Path(os.fsdecode(b"\xe9.png")).unlink()  # Qt could not clear the folder of such a name.
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ts.write("plain.npy", scan)
    assert [each.category for each in caught] == [ts.TexelscopeWarning]


def case_measures_equal_scikit_images():
    labels = ndimage.label(blurred(volume, 1) > 0.55)[0]
    table = ts.measure(labels, volume, spacing=(3, 2, 1))
    theirs = skimage.measure.regionprops_table(labels, volume, ["label", "area", "centroid", "intensity_mean"])
    assert_array_equal(table["label"], theirs["label"])
    assert_array_equal(table["count"], theirs["area"])
    assert_allclose(table["volume"], 6 * theirs["area"])
    assert_allclose(table["position z"], 3 * theirs["centroid-0"])
    assert_allclose(table["mean"], theirs["intensity_mean"], rtol=1e-6)
    assert ts.measure(labels > 0)["count"].tolist() == [np.count_nonzero(labels)]
    assert {len(column) for column in ts.measure(labels * 0, volume).values()} == {0}
    assert ts.measure(np.stack([labels > 0] * 2))["frame"].tolist() == [0, 1]
    assert sum(name.endswith("mean") for name in ts.measure(labels[3], np.dstack([volume[3]] * 3))) == 3


def case_differences_equal_the_commands():
    good = random.integers(0, 255, (40, 50, 3), np.uint8)
    bad = good // 8 * 8
    for name, picture in ("good", good), ("bad", bad):
        PIL.Image.fromarray(picture).save(f"{name}.png")
    theirs = command("diff", "bad.png", "good.png", "--flip")
    for ours in ts.diff(bad, good, flip=True), ts.diff("bad.png", "good.png", flip=True):
        assert all(ours[key] == theirs[key] for key in ("psnr", "ssim", "flip", "differing", "max_at"))
        assert_allclose(ours["psnr"], skimage.metrics.peak_signal_noise_ratio(good, bad))
    assert (ts.diff(bad, good, max_rmse=5)["passed"], ts.diff(bad, good, max_rmse=1)["passed"]) == (True, False)
    assert ts.diff(volume, volume)["psnr"] == np.inf
    assert_array_equal(ts.diff(bad, good, error_map=True)["error_map"], good - bad)
    assert_array_equal(ts.diff("bad.png", "good.png", error_map=True)["error_map"], good - bad)

    np.savez("one.npz", main=volume, small=np.zeros((3, 5)))
    np.savez("two.npz", main=volume, small=np.eye(3, 5))
    both = ts.diff("one.npz", "two.npz")
    assert (both["passed"], both["differing"], both["max_at"]["dataset"]) == (False, 3, "small")
    assert ts.diff("one.npz", "two.npz", dataset="main")["passed"]
    assert ts.diff("one.npz", "two.npz", dataset="small", region="3:5,0:3")["passed"]


def case_pictures_equal_the_commands():
    ball = ts.filter(volume, "gaussian:sigma=2")
    np.save("ball.npy", ball)
    np.save("mask.npy", (ball > 0.51).astype("u1"))
    for options, words in [
        ({}, ""),
        (
            {"view": "x", "mode": "mip", "range": (0.4, 0.6), "colormap": "magma"},
            "--view x --mode mip --range 0.4:0.6 --colormap magma",
        ),
        ({"view": "3d", "size": (200, 150), "orbit": (10, 40)}, "--view 3d --size 200x150 --orbit 10,40"),
        ({"size": (164, 200), "index": 3}, "--size 164x200 --index 3"),
        ({"overlay": ball > 0.51}, "--overlay mask.npy"),
    ]:
        command("render", "ball.npy", "theirs.png", "--force", *words.split())
        picture = ts.render(ball, **options)
        assert_array_equal(picture, PIL.Image.open("theirs.png"), words)
        assert_array_equal(PIL.Image.open(io.BytesIO(picture._repr_png_())), picture)
    planar = random.integers(0, 255, (3, 20, 30), np.uint8)
    assert_array_equal(ts.render(planar), planar.transpose(1, 2, 0))
    ids = np.arange(12).reshape(3, 4) + 2**60
    assert len(np.unique(ts.render(ids).array.reshape(-1, 3), axis=0)) == 12


def case_without_the_module_the_calls_say_what_to_install():
    script = "import texelscope\ntry: texelscope.filter([1.0], 'abs')\nexcept ImportError as error: print(error)"
    client = {"PYTHONPATH": str(Path(ts.__file__).parent.parent)}
    assert "pip install texelscope_engine" in subprocess.check_output(
        [sys.executable, "-c", script], env=client, text=True
    )


def case_the_manuals_examples_run():
    os.chdir(tempfile.mkdtemp(dir="."))
    page = Path(os.environ["TEXELSCOPE_PROGRAM"]).parent.parent / "share/doc/texelscope/docs/python.md"
    with contextlib.redirect_stdout(None):
        exec("".join(re.findall("```python\n(.*?)```", page.read_text(), re.DOTALL)), {})
    assert PIL.Image.open("head.png").size == (400, 300)
    assert nibabel.load("smooth.nii.gz").shape[::-1] == ts.read("demo:phantom").shape
