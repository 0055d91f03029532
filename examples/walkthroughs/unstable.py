"""Diffusion with a time step that is too long in one patch, so that it turns to NaN there."""

import numpy as np
import texelscope

y, x = np.mgrid[:128, :192]
heat = np.exp(-((x - 60) ** 2 + (y - 64) ** 2) / 900).astype(np.float32)
rate = np.where((abs(x - 130) < 12) & (abs(y - 50) < 12), 0.9, 0.2).astype(np.float32)

for _ in range(80):
    with np.errstate(all="ignore"):
        around = sum(np.roll(heat, shift, axis) for axis in (0, 1) for shift in (1, -1))
        heat += rate * (around - 4 * heat)
    texelscope.show(heat, "heat")
