"""Filtering and measuring data that is too large for one machine, on a Dask cluster."""

from __future__ import annotations

import os
import shutil
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from texelscope._program import run_command

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["Report", "filter", "measure"]


@dataclass(frozen=True)
class Report:
    """The blocks that this call wrote, by back end, and those that an interrupted one had written."""

    written: dict[str, int]
    resumed: int


def filter(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    steps: str | Sequence[str],
    client: Client,
    *,
    inputs: Mapping[str, str | os.PathLike[str]] | None = None,
    channels: str | int | Sequence[str | int] | None = None,
    block: tuple[int, int, int] = (1024, 1024, 256),
    options: Sequence[str] = (),
    overwrite: bool = False,
) -> Report:
    """Applies filter steps to `source`, and writes the OME-Zarr store that `texelscope filter` would.

    Each block is one `texelscope` process, on whatever GPU its worker sees. This process and the workers need the
    program, and the same paths. The store grows in `<target>.partial`, and takes its name once it is whole. After an
    interruption, the same call goes on from the blocks that are there.

    `inputs` names further images for the steps, as `--with` does: each value is a path, or `"FILE#DATASET"`. `channels`
    picks channels of `source` by name or index, as `--channels` does.

    `block` is x, y and z, and grows to whole chunks. `options` go to every process, as in `["--gpu-memory", "8G"]`.
    """
    source, target = _resolved(source), Path(target).resolve()
    if target.exists() and not (overwrite and _is_store(target)):
        raise FileExistsError(f"{target} exists. Only a Zarr store is replaced, and only with overwrite=True.")
    return _run(source, target, steps, client, block, [*_input_options(inputs or {}, channels), *options], overwrite)


def measure(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    steps: str | Sequence[str],
    client: Client,
    *,
    values: str | os.PathLike[str] | None = None,
    inputs: Mapping[str, str | os.PathLike[str]] | None = None,
    channels: str | int | Sequence[str | int] | None = None,
    block: tuple[int, int, int] = (1024, 1024, 256),
    options: Sequence[str] = (),
    overwrite: bool = False,
) -> Report:
    """Measures the objects of `source` after any steps, and writes the CSV file that `texelscope measure` would.

    `values` is the image whose values are measured, as `--values` takes it. All else is as for `filter`.
    """
    source, target = _resolved(source), Path(target).resolve()
    if target.exists() and not overwrite:
        raise FileExistsError(f"{target} exists. It is only replaced with overwrite=True.")
    own = ["--measure", *([] if values is None else [f"--values={_absolute(values)}"])]
    options = [*own, *_input_options(inputs or {}, channels), *options]
    return _run(source, target, steps, client, block, options, overwrite)


def _run(
    source: str,
    target: Path,
    steps: str | Sequence[str],
    client: Client,
    block: tuple[int, int, int],
    options: Sequence[str],
    overwrite: bool,
) -> Report:
    work = target.with_name(target.name + ".partial")
    stack = [steps] if isinstance(steps, str) else list(steps)
    arguments = ["--block", "x".join(map(str, block)), *options, "--", source, str(work / "store"), *stack]
    placing = ["--target", str(target), *["--force"] * overwrite]

    written: Counter[str] = Counter()
    resumed = first = 0
    for count in _plan(work, [*placing, *arguments]):
        left = [index for index in range(first, first + count) if not _receipt(work, index).exists()]
        # Dask gives the blocks of a worker that dies to another. A process that was killed is tried again too.
        futures = client.map(_write_block, left, work=work, arguments=arguments, pure=False, retries=2)
        try:
            written.update(client.gather(futures))
        finally:
            client.cancel(futures)
        resumed += count - len(left)
        first += count

    run_command("blocks", ["--finish", *placing, *arguments])
    shutil.rmtree(work)
    return Report(dict(written), resumed)


def _input_options(
    inputs: Mapping[str, str | os.PathLike[str]], channels: str | int | Sequence[str | int] | None
) -> list[str]:
    options = [f"--with={name}={_absolute(place)}" for name, place in inputs.items()]
    if channels is not None:
        picked = [channels] if isinstance(channels, (str, int)) else channels
        options += ["--channels", ",".join(map(str, picked))]
    return options


def _is_url(place: str | os.PathLike[str]) -> bool:
    return os.fspath(place).lower().startswith(("http://", "https://", "s3://"))


def _resolved(place: str | os.PathLike[str]) -> str:
    return os.fspath(place) if _is_url(place) else str(Path(place).resolve())


def _absolute(place: str | os.PathLike[str]) -> str:
    """Workers have other working folders. The text is not normalised, since a dataset's name may hold slashes."""
    return os.fspath(place) if Path(place).is_absolute() or _is_url(place) else f"{Path.cwd()}/{os.fspath(place)}"


def _is_store(folder: Path) -> bool:
    return any((folder / name).exists() for name in (".zgroup", ".zarray", "zarr.json"))


def _receipt(work: Path, index: int) -> Path:
    return work / "written" / str(index)


def _plan(work: Path, arguments: Sequence[str]) -> list[int]:
    """The number of blocks in each stage. What another job has left is thrown away."""
    plan = run_command("blocks", ["--plan", *arguments])
    # The job's name changes with the options, with any file that is read, and with the text of a kernel.
    started = work / plan["job"]
    if not started.exists() or not (work / "store").exists():
        if work.exists() and not (work / "written").is_dir():
            raise FileExistsError(f"{work} is in the way, and is not from an interrupted run.")
        shutil.rmtree(work, ignore_errors=True)
        (work / "written").mkdir(parents=True)
        try:
            plan = run_command("blocks", arguments)
        except BaseException:
            shutil.rmtree(work)
            raise
        for warning in plan["warnings"]:
            warnings.warn(warning, stacklevel=4)
        started.touch()
    counts: list[int] = plan["blocks"]
    return counts


def _write_block(index: int, work: Path, arguments: Sequence[str]) -> str:
    backend: str = run_command("blocks", ["--write", str(index), *arguments])["backend"]
    _receipt(work, index).touch()
    return backend
