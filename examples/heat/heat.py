"""Heat spreads from a ball and a bar, and Texelscope shows it as it does. Usage: heat.py [STEPS]"""

import sys

import texelscope

try:
    import cupy as xp
except ImportError:
    import numpy as xp

SIDE = 128

z, y, x = xp.ogrid[:SIDE, :SIDE, :SIDE]
temperature = xp.full((SIDE, SIDE, SIDE), 20, xp.float32)
temperature[(x - 48) ** 2 + (y - 64) ** 2 + (z - 64) ** 2 < 24**2] = 100
temperature[52:76, 24:104, 88:100] = 100

for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 2000):
    around = sum(xp.roll(temperature, shift, axis) for axis in (2, 1, 0) for shift in (1, -1))
    temperature = temperature / 4 + around / 8
    texelscope.show(temperature, "temperature")
