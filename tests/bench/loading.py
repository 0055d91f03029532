"""Times a full load of each volume format beside its usual Python readers, with a warm cache."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

SIDE = 512


def scan() -> np.ndarray:
    """Smooth, with noise in the low bits, so that it compresses about as a CT does."""
    wave = np.sin(np.arange(SIDE, dtype=np.float32) / 40)
    random = np.random.default_rng(6)
    volume = np.empty((SIDE,) * 3, np.uint16)
    for z in range(SIDE):
        volume[z] = 1500 + 1000 * wave[z] * np.outer(wave, wave) + random.normal(0, 12, (SIDE, SIDE))
    return volume


def write_files(folder: Path) -> None:
    import nibabel
    import SimpleITK
    import tifffile
    import zarr

    volume = scan()
    nibabel.Nifti1Image(volume.T, np.eye(4)).to_filename(folder / "scan.nii.gz")
    tifffile.imwrite(folder / "plain.tif", volume)
    tifffile.imwrite(folder / "deflate.tif", volume, compression="zlib")
    zarr.open(str(folder / "scan.zarr"), mode="w", shape=volume.shape, chunks=(64, 128, 128), dtype="u2")[:] = volume
    (folder / "dicom").mkdir()
    writer = SimpleITK.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for z, plane in enumerate(volume):
        image = SimpleITK.GetImageFromArray(plane)
        tags = {"0008|0060": "CT", "0020|000d": "1.2", "0020|000e": "1.2.3", "0020|0032": f"0\\0\\{z}"}
        for tag, value in (tags | {"0020|0037": "1\\0\\0\\0\\1\\0", "0008|0018": f"1.2.3.{z}"}).items():
            image.SetMetaData(tag, value)
        writer.SetFileName(str(folder / "dicom" / f"{z}.dcm"))
        writer.Execute(image)


def peers_of(path: Path) -> dict[str, Callable[[], object]]:
    import nibabel
    import SimpleITK
    import tifffile
    import zarr

    def plain_read() -> None:
        out = memoryview(np.empty(2 * SIDE**3 + 2**24, np.uint8))
        for file in sorted(path.iterdir()) if path.is_dir() else [path]:
            with file.open("rb", buffering=0) as stream:
                out = out[stream.readinto(out) :]

    name = str(path)
    by_itk = {"SimpleITK": lambda: SimpleITK.ReadImage(name)}
    by_tifffile = {"tifffile": lambda: tifffile.imread(name)}
    return {
        "scan.nii.gz": by_itk | {"nibabel": lambda: np.asarray(nibabel.load(name).dataobj)},
        "plain.tif": by_itk | by_tifffile | {"plain read": plain_read},
        "deflate.tif": by_itk | by_tifffile,
        "dicom": {
            "SimpleITK": lambda: SimpleITK.ReadImage(SimpleITK.ImageSeriesReader.GetGDCMSeriesFileNames(name)),
            "plain read": plain_read,
        },
        "scan.zarr": {"zarr": lambda: zarr.open(name, mode="r")[:]},
    }[path.name]


def milliseconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
    return median(times)


def time_loading(programs: Path, backend: str, folder: Path) -> None:
    write_files(folder)
    for name in ("scan.nii.gz", "plain.tif", "deflate.tif", "dicom", "scan.zarr"):
        command = [str(programs / "texelscope_bench"), backend, str(folder / name), "6", "load"]
        ours = median(json.loads(subprocess.check_output(command))[1:])
        peers = {peer: milliseconds(work) for peer, work in peers_of(folder / name).items()}
        print(f"{name}: {ours:.0f} ms;", ", ".join(f"{peer} {ms:.0f} ({ms / ours:.1f}x)" for peer, ms in peers.items()))

    np.save(folder / "small.npy", np.zeros((8, 8), np.uint8))
    small = [folder / "small.npy", folder / "dicom" / "0.dcm"]
    for extension in ("nii.gz", "tif", "nc", "zarr"):
        small.append(folder / f"small.{extension}")
        subprocess.check_output([programs / "texelscope", "convert", small[0], small[-1]])
    for path in small:
        took = milliseconds(lambda path=path: subprocess.check_output([programs / "texelscope", "info", path]), 21)
        print(f"info {path.name}: {took:.0f} ms")
