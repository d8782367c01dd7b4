"""Pictures between sRGB and Display P3, which has the same curve and white, and wider primaries."""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from limner.math import srgb

Matrix = tuple[tuple[float, float, float], ...]

# On linear light, row by row.
TO_P3: Matrix = (0.822462, 0.177538, 0.0), (0.033194, 0.966806, 0.0), (0.017083, 0.072397, 0.910520)
FROM_P3: Matrix = (1.224940, -0.224940, 0.0), (-0.042057, 1.042057, 0.0), (-0.019638, -0.078636, 1.098274)
_STEPS = 65535


@functools.cache
def _curves() -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """The light of each byte, and the byte of each step of light."""
    light, encoded = srgb.decode(np.arange(256) / 255), srgb.encode(np.arange(_STEPS + 1) / _STEPS)
    return light.astype(np.float32), np.rint(255 * encoded).astype(np.uint8)


def converted(rgba: NDArray[np.uint8], matrix: Matrix) -> NDArray[np.uint8]:
    """Alpha is straight. Colours that the other space lacks are clipped."""
    decode, encode = _curves()
    result, light = rgba.copy(), [decode[rgba[..., channel]] for channel in range(3)]
    for channel, (r, g, b) in enumerate(matrix):
        mixed = r * light[0] + g * light[1] + b * light[2]
        result[..., channel] = encode[np.rint(mixed.clip(0, 1) * _STEPS).astype(np.intp)]
    return result
