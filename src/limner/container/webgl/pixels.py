"""Pixels between WebGL's formats and types and those that a device stores.

A layout names a format's channels: `rgba`, `rgb`, `rg`, `r`, `l` for luminance, `a` or `la`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.container.webgl.words import DTYPES
from limner.gfx.formats import Format

Array = NDArray[Any]

# The word, then each channel's shift and width.
_PACKED = {
    0x8033: ("u2", (12, 8, 4, 0), (4, 4, 4, 4)),
    0x8034: ("u2", (11, 6, 1, 0), (5, 5, 5, 1)),
    0x8363: ("u2", (11, 5, 0), (5, 6, 5)),
    0x8368: ("u4", (0, 10, 20, 30), (10, 10, 10, 2)),
    0x84FA: ("u4", (8, 0), (24, 8)),
    0x8C3B: ("u4", (0, 11, 22), (11, 11, 10)),
    0x8C3E: ("u4", (0, 9, 18, 27), (9, 9, 9, 5)),
}
_SMALL_FLOATS, _SHARED_EXPONENT, _DEPTH_AND_STENCIL = 0x8C3B, 0x8C3E, 0x84FA
_UNSIGNED_INT, _FLOAT_DEPTH_AND_STENCIL = 0x1405, 0x8DAD


def unpack(data: Any, shape: Sequence[int], strides: Sequence[int], layout: str, type: int, integer: bool) -> Array:
    """A page's bytes as (layers, rows, columns, channels). `strides` are those of a layer and a row."""
    if type == _FLOAT_DEPTH_AND_STENCIL:
        words = unpack(data, shape, strides, "rg", _UNSIGNED_INT, True)
        return np.stack([words[..., 0].view(np.float32), (words[..., 1] & 255).astype(np.float32)], axis=-1)
    dtype = np.dtype(_PACKED[type][0] if type in _PACKED else DTYPES[type])
    count = 1 if type in _PACKED else len(layout)
    values: Array = np.ndarray((*shape, count), dtype, data, 0, (*strides, count * dtype.itemsize, dtype.itemsize))
    if type not in _PACKED:
        return values
    shifts, widths = (np.array(each, np.uint32) for each in _PACKED[type][1:])
    largest = (1 << widths) - 1
    fields: Array = values >> shifts & largest
    if type == _DEPTH_AND_STENCIL:
        largest[1] = 1  # Stencil values stay whole.
    if type == _SMALL_FLOATS:  # Half floats with no sign and fewer digits.
        return (fields << 15 - widths).astype(np.uint16).view(np.float16)
    if type == _SHARED_EXPONENT:
        return np.ldexp(fields[..., :3].astype(np.float32), fields[..., 3:].astype(np.int32) - 24)
    return fields if integer else (fields / largest).astype(np.float32)


def pack(values: Array, type: int, integer: bool) -> Array:
    """What was read from a device, as `readPixels` gives it."""
    if type not in _PACKED:
        return _converted(values, np.dtype(DTYPES[type]), integer)
    dtype, shifts, widths = _PACKED[type]
    largest = (1 << np.array(widths)) - 1
    fields = np.rint((values if integer else _fractions(values) * largest).clip(0, largest)).astype(np.uint32)
    words: Array = (fields << np.array(shifts, np.uint32)).sum(axis=-1).astype(dtype)
    return words


def chosen(rgba: Array, layout: str) -> Array:
    """The channels that a format takes from a picture. Luminance is red."""
    return rgba if layout == "rgba" else rgba[..., ["rgba".index(letter) for letter in layout.replace("l", "r")]]


def coarsened(values: Array, type: int) -> Array:
    """A picture's bytes with only the high bits that a 16-bit type keeps."""
    if type not in _PACKED or _PACKED[type][0] != "u2":
        return values
    widths = np.array(_PACKED[type][2], np.uint8)
    coarse: Array = (values >> 8 - widths) / ((1 << widths) - 1).astype(np.float32)
    return coarse


def limited(values: Array, most: float | None) -> Array:
    """From 0 to `most`, if that is given. NaN becomes 0."""
    return values if most is None else np.fmin(np.fmax(values, 0), most)


def premultiplied(values: Array) -> Array:
    fractions = _fractions(values).astype(np.float32)
    with np.errstate(all="ignore"):
        fractions[..., :-1] *= fractions[..., -1:]
    return fractions


def widened(values: Array, layout: str, channels: int, integer: bool) -> Array:
    """The first `channels` of red, green, blue and alpha. A colour that is missing is 0, and alpha is 1."""
    if layout == "rgba"[:channels]:
        return values
    rgba = np.zeros((*values.shape[:-1], 4), values.dtype)
    rgba[..., 3] = 1 if integer or values.dtype.kind == "f" else np.iinfo(values.dtype).max
    for index, letter in enumerate(layout):
        for channel in letter.replace("l", "rgb"):
            rgba[..., "rgba".index(channel)] = values[..., index]
    return rgba[..., :channels]


def stored(values: Array, layout: str, format: Format) -> Array:
    """The same pixels as a texture of that format takes them."""
    return _converted(widened(values, layout, format.channels, format.is_integer), format.dtype, format.is_integer)


def _fractions(values: Array) -> Array:
    if values.dtype.kind == "f":
        return values
    fractions: Array = np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1)
    return fractions


def _converted(values: Array, dtype: np.dtype[Any], integer: bool) -> Array:
    if values.dtype == dtype:
        return values
    with np.errstate(all="ignore"):
        if not integer:
            values = _fractions(values)
            values = values if dtype.kind == "f" else np.rint(values.clip(0, 1) * np.iinfo(dtype).max)
        elif not np.can_cast(values.dtype, dtype):
            values = values.astype(np.int64).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
        return values.astype(dtype)
