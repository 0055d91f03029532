"""Writes matplotlib's colour maps as C++ initialisers: a name, then 256 colours as 0xAARRGGBB."""

import sys
from pathlib import Path

import matplotlib
import numpy as np


def line_for(name: str) -> str:
    colours = matplotlib.colormaps[name]((np.arange(256) + 0.5) / 256)
    words = np.rint(colours * 255).astype(np.int64) @ (1 << 16, 1 << 8, 1, 1 << 24)
    return f'{{"{name}", {{{",".join(map(hex, words))}}}}},\n'


if __name__ == "__main__":
    Path(sys.argv[1]).parent.mkdir(exist_ok=True)
    Path(sys.argv[1]).write_text("".join(map(line_for, matplotlib.colormaps)), encoding="ascii")
