"""Writes matplotlib's colour maps to a file: on each line a name, then 256 RGBA colours in hex."""

import sys
from pathlib import Path

import matplotlib
import numpy as np


def line_for(name: str) -> str:
    colours = matplotlib.colormaps[name]((np.arange(256) + 0.5) / 256)
    return f"{name} {np.rint(colours * 255).astype(np.uint8).tobytes().hex()}\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(map(line_for, matplotlib.colormaps)), encoding="ascii")
