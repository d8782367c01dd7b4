"""The commands that move pixels: uploads, copies and reads. A place is a texture's number, a level and a layer."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from limner.container.pictures import Pixels
from limner.container.webgl import pixels
from limner.container.webgl.color_spaces import FROM_P3, TO_P3, converted
from limner.container.webgl.pixels import Array
from limner.container.webgl.resources import Resources
from limner.container.webgl.words import channel_mask
from limner.gfx.commands import Blit, Clear, CommandList, DrawList, MakeMipmaps, Read
from limner.gfx.descriptors import DepthTarget, Filter, PassInfo, Rect, Surface
from limner.gfx.formats import Format

if TYPE_CHECKING:
    from limner.container.host import Host

Place = Sequence[int]
_MOST_STENCIL_RUNS = 65_536


class Transfers:
    def __init__(self, host: Host, commands: CommandList, resources: Resources) -> None:
        self._host, self._commands, self._resources = host, commands, resources

    def upload(self, data: memoryview, place: Place, box: Sequence[int], how: dict[str, Any]) -> None:
        """From an array. A box is x, y, width, height and layers."""
        format = self._resources.texture(place[0]).format
        values = pixels.unpack(data, box[:1:-1], how["strides"], how["layout"], how["type"], format.is_integer)
        if how["premultiply"] and how["layout"] in ("rgba", "la") and not format.is_integer:
            values = pixels.premultiplied(values)
        values = pixels.limited(values, how["most"])
        values = values[:, ::-1] if how["flip"] else values
        self._write(place, box, values[..., :1] if format.stencil else values, how["layout"])
        if format.stencil:
            self._write_stencil(place, box, values[..., 1].astype(np.uint8))

    def upload_picture(self, source: int | memoryview, place: Place, box: Sequence[int], how: dict[str, Any]) -> None:
        """From a picture's number, or from the bytes of an ImageData. Layers lie one under another."""
        if isinstance(source, int):
            picture = self._host.pictures[source].pixels()
        else:
            picture = Pixels(np.frombuffer(source, np.uint8).reshape(-1, how["width"], 4), False)
        wanted = picture.premultiplied if how["premultiply"] is None else how["premultiply"]
        if how["p3"]:
            picture = Pixels(converted(picture.straight(), TO_P3), False)
        rgba = picture.multiplied() if wanted else picture.straight()
        rgba = rgba[::-1] if how["flip"] else rgba
        (left, top, step), (width, height, layers) = how["skip"], box[2:]
        slices = [rgba[top + layer * step :][:height, left : left + width] for layer in range(layers)]
        values = pixels.chosen(np.stack(slices) if layers > 1 else slices[0][None], how["layout"])
        self._write(place, box, pixels.coarsened(values, how["type"]), how["layout"])

    def upload_compressed(self, data: memoryview, place: Place, box: Sequence[int], codec: str) -> None:
        from limner.container.webgl.compressed import decoded

        self._write(place, box, decoded(data, codec, *box[2:]), "rgba")

    def blank(self, place: Place, layers: int, opaque: bool) -> None:
        """What WebGL says an image holds before it is given data."""
        info = self._resources.texture(place[0])
        for layer in range(place[2], place[2] + min(layers, info.layers)):
            surface = self._resources.surface((*place[:2], layer))
            if info.format.is_depth:  # A pass's clear is the quickest, and engines remake shadow maps often.
                self._commands.add(DrawList().finish(PassInfo(depth=DepthTarget(surface, 1.0, 0))))
            else:
                self._commands.add(Clear(surface, Rect(0, 0, *info.extent(place[1])[:2]), (0, 0, 0, int(opaque))))

    def clear(self, place: Place, rect: Sequence[int], color: Any, depth: Any, stencil: Any, mask: int) -> None:
        values = color and tuple(color), depth, stencil, channel_mask(mask), mask
        self._commands.add(Clear(self._resources.surface(place), Rect(*rect), *values))

    def mipmaps(self, number: int) -> None:
        self._commands.add(MakeMipmaps(self._resources.handle(number)))

    def blit(
        self, source: Place, source_rect: Sequence[int], target: Place, rect: Sequence[int], linear: bool, *parts: bool
    ) -> None:
        """`parts` may say whether depth and whether stencil is copied."""
        given, wanted = (self._resources.texture(place[0]).format for place in (source, target))
        area, upright = Rect(*source_rect), Rect(*rect).upright()
        if (given.is_integer or given.is_depth) and (given is not wanted or area[2:] != upright[2:]):
            rows, columns = ((np.arange(abs(n)) + 0.5) * m // abs(n) for m, n in zip(area[:1:-1], rect[:1:-1]))
            picked = self._rgba(source, area)[rows.astype(int)][:, columns.astype(int)]
            self._write(target, upright, picked[None, :: np.sign(rect[3]), :: np.sign(rect[2])], "rgba")
            return
        surface, filter = self._resources.surface, Filter.LINEAR if linear else Filter.NEAREST
        self._commands.add(Blit(surface(source), area, surface(target), Rect(*rect), filter, *parts))

    def copy(
        self, source: Place, rect: Sequence[int], target: Place, corner: Sequence[int], layout: str, most: float | None
    ) -> None:
        """To a format whose channels are not stored as they are named, or whose values run from 0 to `most`."""
        values = pixels.chosen(self._rgba(source, Rect(*rect))[None], layout)
        self._write(target, corner, pixels.limited(values, most), layout)

    def read(self, source: Place, rect: Sequence[int], layout: str, type: int) -> bytes:
        integer = self._resources.texture(source[0]).format.is_integer
        return pixels.pack(pixels.chosen(self._rgba(source, Rect(*rect)), layout), type, integer).tobytes()

    def _rgba(self, source: Place, rect: Rect) -> Array:
        self._commands.add(Read(self._resources.surface(source), rect))
        (values,) = self._host.device.submit(self._commands)
        integer = self._resources.texture(source[0]).format.is_integer
        return pixels.widened(values, "rgba"[: values.shape[-1]], 4, integer)

    def _write_stencil(self, place: Place, corner: Sequence[int], stencil: Array) -> None:
        """A device takes no stencil values but by clearing, so each run along a row is a clear."""
        if np.count_nonzero(np.diff(stencil)) + stencil[..., 0].size > _MOST_STENCIL_RUNS and stencil.any():
            self._host.warn(f"WebGL: stencil data of more than {_MOST_STENCIL_RUNS:,} runs was uploaded as zeros")
            stencil = np.zeros_like(stencil)
        for layer, plane in enumerate(stencil, place[2]):
            surface = self._resources.surface((*place[:2], layer))
            height = len(plane) if (plane == plane[0]).all() else 1
            for y, row in enumerate(plane[::height], corner[1]):
                edges = [0, *(np.flatnonzero(np.diff(row)) + 1).tolist(), len(row)]
                for start, end in itertools.pairwise(edges):
                    rect = Rect(corner[0] + start, y, end - start, height)
                    self._commands.add(Clear(surface, rect, stencil=int(row[start])))

    def _write(self, place: Place, corner: Sequence[int], values: Array, layout: str) -> None:
        values = pixels.stored(values, layout, self._resources.texture(place[0]).format)
        self._commands.update_texture(self._resources.surface(place), values, *corner[:2])


class DrawingBuffer:
    """A canvas's picture, which stays on the device until someone wants its pixels."""

    def __init__(self, host: Host, surface: Surface, format: Format, premultiplied: bool, p3: bool) -> None:
        self._host, self._surface, self._p3 = host, surface, p3
        self._premultiplied = premultiplied or format is Format.RGB8
        self._is_plain = self._premultiplied and not p3 and format in (Format.RGB8, Format.RGBA8)

    def pixels(self) -> Pixels:
        commands = self._host.device.commands()
        commands.add(Read(self._surface, flip=True))
        (rgba,) = self._host.device.submit(commands)
        picture = Pixels(pixels.stored(rgba, "rgba", Format.RGBA8), self._premultiplied)
        if self._p3:
            picture = Pixels(converted(picture.straight(), FROM_P3), False)
        picture.rgba.flags.writeable = False
        return picture

    def surface(self) -> Surface | None:
        return self._surface if self._is_plain else None
