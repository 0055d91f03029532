"""Times the NIfTI writer at one and ten times as many channels, to show that its time grows with the bytes alone."""

import subprocess
from functools import partial
from pathlib import Path

import numpy as np
from loading import milliseconds

SIDE = 64


def time_nifti_writing(program: Path, folder: Path) -> None:
    for extension in ("nii", "nii.gz"):
        times = []
        for channels in (32, 320):
            source = folder / "channels.npy"
            np.save(source, np.random.default_rng(7).integers(0, 4096, (SIDE, SIDE, SIDE, channels), np.uint16))
            command = [program, "convert", source, folder / f"channels.{extension}", "--axes", "zyxc", "--force"]
            times.append(milliseconds(partial(subprocess.check_output, command)))
            print(f"{SIDE}^3 uint16 of {channels} channels to .{extension}: {times[-1]:.0f} ms")
        print(f"ten times the channels take {times[1] / times[0]:.1f}x the time")
