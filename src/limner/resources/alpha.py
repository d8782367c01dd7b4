"""Arithmetic on RGBA pixels and their alpha."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.math.arrays import sealed


def is_opaque(rgba: NDArray[np.uint8]) -> bool:
    if rgba.strides[-1] == 1:  # Whole pixels compare several times faster than every fourth byte.
        return bool(rgba.view("<u4").min(initial=0xFF000000) >= 0xFF000000)
    return bool(rgba[..., 3].min(initial=255) == 255)


def scaled(pixels: NDArray[np.uint8], by: NDArray[np.uint8] | np.uint8) -> NDArray[np.uint8]:
    """The product of bytes that stand for 0 to 1, rounded."""
    return ((pixels.astype(np.uint16) * by + 127) // 255).astype(np.uint8)


def premultiplied(rgba: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy of bytes or floats."""
    result, colors, alpha = np.array(rgba), rgba[..., :3], rgba[..., 3:]
    result[..., :3] = scaled(colors, alpha) if rgba.dtype == np.uint8 else colors * alpha
    return sealed(result)
