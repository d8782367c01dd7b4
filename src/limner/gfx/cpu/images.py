"""A texture's memory: planes of 32-bit words that tiles store to and shaders sample, both in place."""

from __future__ import annotations

import ctypes
import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.gfx.cpu.kernels.copying import COPY, copy_rows
from limner.gfx.cpu.kernels.pixels import is_packed, plane_count, spare_bits
from limner.gfx.cpu.kernels.records import LANES, TEXTURE
from limner.gfx.cpu.kernels.windows import SPARE_ROWS
from limner.gfx.descriptors import Color, Filter, Rect, SamplerInfo, Surface, TextureInfo, Wrap
from limner.gfx.formats import Encoding, Format
from limner.jit import workers
from limner.jit.memory import address_of, allocate
from limner.math import srgb
from limner.shader.types import Dimension

Words = NDArray[np.uint32]
_BYTES_A_THREAD = 1 << 20  # Less is copied sooner than a thread wakes.
_MEMMOVE = ctypes.cast(ctypes.memmove, ctypes.c_void_p).value


def _padded(size: int, step: int) -> int:
    return size + -size % step


def to_words(pixels: NDArray[Any], format: Format) -> Words:
    """Pixels, with their channels last, as an array with its planes first."""
    if not is_packed(format):
        pixels = pixels.astype(np.float32) if format.dtype.itemsize == 2 else pixels
    elif format.channels < 4:
        padded = np.full((*pixels.shape[:-1], 1), spare_bits(format), np.uint32).view(np.uint8)
        for channel in range(format.channels):
            padded[..., channel] = pixels[..., channel]
        pixels = padded
    return pixels.view(np.uint32).transpose(-1, *range(pixels.ndim - 1))


def from_words(words: Words, format: Format, threads: int = 1) -> NDArray[Any]:
    """A new array of pixels. For more than one thread, `words` is (planes, rows, columns), with contiguous rows."""
    if not is_packed(format):
        held = np.float32 if format.dtype.itemsize == 2 else format.dtype
        pixels = np.empty((*words.shape[1:], len(words)), format.dtype)
        for channel, plane in enumerate(words.view(held)):  # NumPy is slow to interleave in one step.
            pixels[..., channel] = plane
        return pixels
    pixels = np.empty((*words.shape[1:], 4), np.uint8)
    if (bands := min(threads, pixels.size // _BYTES_A_THREAD)) > 1:
        fields = address_of(words), address_of(pixels), words.strides[1], pixels.strides[0], len(pixels), bands
        task = np.array([(_MEMMOVE, *fields)], COPY)
        workers.run(copy_rows(), address_of(task), bands)
    else:
        pixels.view(np.uint32)[..., 0] = words[0]
    return pixels if format.channels > 2 else pixels[..., : format.channels].copy()


@functools.lru_cache(maxsize=256)
def color_words(color: Color, format: Format) -> list[int]:
    """The word that each plane holds for a colour, given as a shader would give it."""
    channels = [float(channel) for channel in color[: format.channels]]
    if is_packed(format):
        channels = [min(max(0.0, channel), 1.0) for channel in channels]
        if format.encoding is Encoding.SRGB:
            channels[:3] = srgb.encode(channels[:3]).tolist()
        channels = [round(255 * channel) for channel in channels]
    with np.errstate(over="ignore"):
        return to_words(np.array(channels).astype(format.dtype), format).tolist()  # type: ignore[no-any-return]


class Image:
    """Each layer of each level has an apron of one texel, and is padded to whole strips of 16×4 pixels.

    The samples of a channel are consecutive planes. Stencil comes after depth.
    """

    def __init__(self, info: TextureInfo) -> None:
        self.info = info
        self._record = np.zeros((), TEXTURE)
        # All levels have one pitch, so that a sample's two rows share an index whatever level each lane is at.
        pitch = self._pitch = _padded(info.width + 2, LANES)
        self._places = []
        words = LANES  # The first words stay zero: they are what a fetch outside the texture reads.
        shelf, used = 0, pitch
        for level in range(info.levels):
            width, height, layers = info.extent(level)
            if used + _padded(width + 2, LANES) > pitch:  # Otherwise it goes beside the level before.
                shelf, used, slab = words, 0, pitch * (_padded(height, 4) + 2)
                words += slab * layers
            self._places.append((shelf + pitch + used, slab))
            used += _padded(width + 2, LANES)
            fields = "width", "height", "layers", "origin", "slab"
            for name, value in zip(fields, (width, height, layers, *self._places[-1])):
                self._record[name][level] = value
        words += SPARE_ROWS * pitch
        self.plane_count = (plane_count(info.format) + info.format.stencil) * info.samples
        self.memory: Words = allocate(np.uint32, self.plane_count * words).reshape(self.plane_count, words)
        self._address = address_of(self.memory)
        self._record["plane"], self._record["pitch"], self._record["last_level"] = words, pitch, info.levels - 1
        if spare_bits(info.format):
            self.memory[:, LANES:] = spare_bits(info.format)
        self._aprons: dict[tuple[bool, ...], Apron] = {}

    def bordered(self, level: int, memory: Words | None = None) -> Words:
        """A level with its apron, shaped (planes, layers, rows, columns)."""
        (origin, slab), pitch, (width, height, layers) = self._places[level], self._pitch, self.info.extent(level)
        shape = self.plane_count, layers, height + 2, width + 2
        strides = self.memory.strides[0], 4 * slab, 4 * pitch, 4
        memory = self.memory if memory is None else memory
        return np.ndarray(shape, np.uint32, memory, 4 * (origin - pitch - 1), strides)

    def texels(self, level: int) -> Words:
        return self.bordered(level)[..., 1:-1, 1:-1]

    def area(self, surface: Surface, rect: Rect | None = None) -> Words:
        """Part of a layer, shaped (planes, rows, columns)."""
        layer = self.texels(surface.level)[:, surface.layer]
        return layer if rect is None else layer[:, rect.y : rect.y + rect.height, rect.x : rect.x + rect.width]

    def plane_address(self, surface: Surface, plane: int) -> tuple[int, int]:
        """The address of a layer's first texel, and its pitch in words."""
        origin, slab = self._places[surface.level]
        return self._address + plane * self.memory.strides[0] + 4 * (origin + slab * surface.layer), self._pitch

    def changed(self) -> None:
        for apron in self._aprons.values():
            apron.stale = True

    def sampled(self, sampler: SamplerInfo) -> tuple[NDArray[np.void], Apron | None]:
        """The record that a shader samples through, and the apron that must be fresh when it does."""
        apron = None
        if Filter.LINEAR in (sampler.min_filter, sampler.mag_filter):
            repeats = () if self.info.dimension is Dimension.CUBE else tuple(w is Wrap.REPEAT for w in sampler.wrap[:2])
            if repeats not in self._aprons:
                # One texture is seldom wrapped in two ways. When it is, the second way gets a copy.
                self._aprons[repeats] = Apron(np.empty_like(self.memory) if self._aprons else self.memory, repeats)
            apron = self._aprons[repeats]
        record = self._record.copy()
        record["memory"] = address_of(self.memory if apron is None else apron.memory)
        record["min_lod"], record["max_lod"] = sampler.min_lod, sampler.max_lod
        return record, apron

    def refresh(self, apron: Apron) -> None:
        if apron.memory is not self.memory:
            apron.memory[...] = self.memory
        for level in range(self.info.levels):
            words = self.bordered(level, apron.memory)
            if not apron.repeats:
                ring, neighbours = _cube_seams(words.shape[-1] - 2)
                for faces in words:
                    faces[ring] = faces[neighbours]
                if not self.info.format.is_integer:
                    _fill_corners(words, is_packed(self.info.format))
            for lines, repeats in zip((words, words.swapaxes(-1, -2)), apron.repeats):
                lines[..., 0], lines[..., -1] = (lines[..., -2], lines[..., 1])[:: 1 if repeats else -1]
        apron.stale = False


class Apron:
    def __init__(self, memory: Words, repeats: tuple[bool, ...]) -> None:
        self.memory = memory
        self.repeats = repeats  # Across and up; empty for a cube.
        self.stale = True


def _fill_corners(words: Words, packed: bool) -> None:
    """Only three texels meet at a cube's corner. The fourth is their mean, so that all three faces agree there."""
    ends, inner = np.array([0, -1]), np.array([1, -2])
    places = (inner, inner), (inner, ends), (ends, inner)
    texels = np.stack([words[..., y[:, None], x] for y, x in places]).copy().view(np.uint8 if packed else np.float32)
    with np.errstate(invalid="ignore"):
        a, b, c = texels.astype(np.float64)
        mean = (a + b + c + packed) / 3
    words[..., ends[:, None], ends] = mean.astype(texels.dtype).view(np.uint32)


# For each face of a cube: the directions of s, of t and of its centre.
_FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ]
)


@functools.lru_cache(maxsize=32)
def _cube_seams(size: int) -> tuple[tuple[NDArray[np.intp], ...], tuple[NDArray[np.intp], ...]]:
    """The (face, row, column) of each apron texel, and of the texel over the edge that it copies."""
    along, ends = np.arange(size + 2), np.array([0, size + 1])
    rim = np.concatenate([np.meshgrid(along, ends), np.meshgrid(ends, along, indexing="ij")], axis=1)
    column, row = (np.tile(axis.ravel(), 6) for axis in rim)
    face = np.repeat(np.arange(6), len(column) // 6)
    # In half texels from the cube's centre, an apron texel is at size + 1, just beyond the face that it then lies over.
    local = np.stack([2 * column - size - 1, 2 * row - size - 1, np.full_like(row, size)], axis=1)
    point = (local[:, :, None] * _FACES[face]).sum(axis=1)
    seen = (point[:, None, None, :] * _FACES).sum(axis=3)
    other = seen[:, :, 2].argmax(axis=1)
    s, t = np.clip((seen[np.arange(len(other)), other, :2].T + size) // 2, 0, size - 1) + 1
    return (face, row, column), (other, t, s)
