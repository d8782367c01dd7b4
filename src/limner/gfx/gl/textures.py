"""Textures, and the framebuffers through which they are cleared, copied and read."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limner.gfx.descriptors import Color, Filter, Rect, TextureInfo
from limner.gfx.formats import Encoding, Format
from limner.gfx.gl import enums
from limner.gfx.gl.context import gl, take_error
from limner.gfx.gl.state import State
from limner.math import srgb
from limner.shader.types import Base, Dimension

ALL_CHANNELS = (True, True, True, True)
_PADDED = {Format.RGB8: Format.RGBA8, Format.RGB16F: Format.RGBA16F}  # A driver need not draw to three channels.


class Texture(NamedTuple):
    """One of 4 samples is a renderbuffer, since a driver's textures need not have more than one."""

    name: int
    target: int
    info: TextureInfo
    is_padded: bool  # The driver holds a fourth channel, which is kept at 1.


class Layer(NamedTuple):
    texture: Texture
    level: int = 0
    layer: int = 0

    @property
    def format(self) -> Format:
        return self.texture.info.format

    @property
    def whole(self) -> Rect:
        return Rect(0, 0, *self.texture.info.extent(self.level)[:2])


class Textures:
    def __init__(self, state: State) -> None:
        self._state = state
        self._framebuffers: dict[tuple[Layer, ...], int] = {}
        self._padded: set[Format] = set()
        self._padded = {format for format in _PADDED for samples in (1, 4) if not self._can_draw(format, samples)}

    def _can_draw(self, format: Format, samples: int) -> bool:
        with suppress(gl.GLError):
            texture = self.create(TextureInfo(width=1, height=1, format=format, samples=samples))
            self.bind([Layer(texture)])
            status = gl.glCheckFramebufferStatus(gl.GL_DRAW_FRAMEBUFFER)
            self.delete(texture)
            return not take_error() and status == gl.GL_FRAMEBUFFER_COMPLETE
        return False

    def create(self, info: TextureInfo) -> Texture:
        format, is_padded = info.format, info.format in self._padded
        internal = enums.transfer(_PADDED[format] if is_padded else format).internal
        if info.samples > 1:
            texture = Texture(int(gl.glGenRenderbuffers(1)), gl.GL_RENDERBUFFER, info, is_padded)
            gl.glBindRenderbuffer(texture.target, texture.name)
            gl.glRenderbufferStorageMultisample(texture.target, info.samples, internal, info.width, info.height)
        else:
            texture = Texture(int(gl.glGenTextures(1)), enums.TARGETS[info.dimension], info, is_padded)
            self._allocate(texture, internal)
        if info.samples > 1 or format.stencil:  # No upload can reach these.
            values = (None, 0.0, 0) if format.is_depth else ((0.0, 0.0, 0.0, 0.0),)
            for layer in (Layer(texture, level, n) for level in range(info.levels) for n in range(info.layers)):
                self.bind([layer])
                self.clear(0, format, layer.whole, *values)
        return texture

    def _allocate(self, texture: Texture, internal: int) -> None:
        name, target, info, _ = texture
        format = info.format
        _, layout, kind = enums.transfer(format)
        self._state.edit_texture(target, name)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAX_LEVEL, info.levels - 1)
        zeros = np.zeros(info.width * info.height * info.layers * format.channels * format.dtype.itemsize, np.uint8)
        for level in range(info.levels):
            width, height, layers = info.extent(level)
            if info.dimension in (Dimension.D3, Dimension.ARRAY):
                gl.glTexImage3D(target, level, internal, width, height, layers, 0, layout, kind, _pointer(zeros))
                continue
            for face in (_face(Layer(texture, level, layer)) for layer in range(layers)):
                gl.glTexImage2D(face, level, internal, width, height, 0, layout, kind, _pointer(zeros))

    def delete(self, texture: Texture) -> None:
        for key in [key for key in self._framebuffers if any(layer.texture is texture for layer in key)]:
            gl.glDeleteFramebuffers(1, [self._framebuffers.pop(key)])
        (gl.glDeleteRenderbuffers if texture.info.samples > 1 else gl.glDeleteTextures)(1, [texture.name])
        self._state.forget()

    def update(self, first: Layer, x: int, y: int, pixels: NDArray[Any]) -> None:
        texture, level, layer = first
        (layers, height, width, _), transfer = pixels.shape, enums.transfer(texture.info.format)[1:]
        pixels = np.ascontiguousarray(pixels)
        self._state.edit_texture(texture.target, texture.name)
        if texture.info.dimension in (Dimension.D3, Dimension.ARRAY):
            gl.glTexSubImage3D(texture.target, level, x, y, layer, width, height, layers, *transfer, _pointer(pixels))
            return
        for number, face in enumerate(pixels, layer):
            gl.glTexSubImage2D(
                _face(first._replace(layer=number)), level, x, y, width, height, *transfer, _pointer(face)
            )

    def bind(self, layers: Sequence[Layer], target: int = gl.GL_DRAW_FRAMEBUFFER) -> None:
        """Colour targets, then the depth target. sRGB is encoded as it is drawn, and is read as it is stored."""
        self._state.set(gl.glBindFramebuffer, target, self._framebuffer(tuple(layers)), indexed=True)
        self._state.enable(gl.GL_FRAMEBUFFER_SRGB, target == gl.GL_DRAW_FRAMEBUFFER)

    def _framebuffer(self, layers: tuple[Layer, ...]) -> int:
        """Making one moves both bindings."""
        if layers in self._framebuffers:
            return self._framebuffers[layers]
        name = self._framebuffers[layers] = int(gl.glGenFramebuffers(1))
        colors = []
        for target in (gl.GL_DRAW_FRAMEBUFFER, gl.GL_READ_FRAMEBUFFER):
            self._state.set(gl.glBindFramebuffer, target, name, indexed=True)
        for number, layer in enumerate(layers):
            info, point = layer.texture.info, gl.GL_COLOR_ATTACHMENT0 + number
            if info.format.is_depth:
                point = gl.GL_DEPTH_STENCIL_ATTACHMENT if info.format.stencil else gl.GL_DEPTH_ATTACHMENT
            else:
                colors.append(point)
            if info.samples > 1:
                gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, point, gl.GL_RENDERBUFFER, layer.texture.name)
            elif info.dimension in (Dimension.D3, Dimension.ARRAY):
                gl.glFramebufferTextureLayer(gl.GL_FRAMEBUFFER, point, layer.texture.name, layer.level, layer.layer)
            else:
                gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, point, _face(layer), layer.texture.name, layer.level)
        colors = colors or [gl.GL_NONE]
        gl.glDrawBuffers(len(colors), colors)
        gl.glReadBuffer(colors[0])
        return name

    def clear(
        self,
        target: int,
        format: Format,
        rect: Rect,
        color: Color | None,
        depth: float | None = None,
        stencil: int | None = None,
        color_mask: Sequence[bool] = ALL_CHANNELS,
        stencil_mask: int = 0xFF,
    ) -> None:
        """One target of the framebuffer that is bound."""
        if color is None and depth is None and stencil is None:
            return
        self._state.set(gl.glScissor, *rect)
        self._state.write_masks([color_mask] * (target + 1), True, (stencil_mask, stencil_mask))
        if color is not None:
            call, dtype = {Base.INT: (gl.glClearBufferiv, "i4"), Base.UINT: (gl.glClearBufferuiv, "u4")}.get(
                format.base, (gl.glClearBufferfv, "f4")
            )
            values = np.array((*color[:3], color[3] if format.channels == 4 else 1), np.float64)
            if format.encoding is Encoding.SRGB:  # Whether a clear encodes depends on the version of OpenGL.
                values[:3] = srgb.encode(values[:3].clip(0, 1))
            self._state.enable(gl.GL_FRAMEBUFFER_SRGB, format.encoding is not Encoding.SRGB)
            call(gl.GL_COLOR, target, values.astype(dtype))
            self._state.enable(gl.GL_FRAMEBUFFER_SRGB, True)
        if depth is not None:
            gl.glClearBufferfv(gl.GL_DEPTH, 0, np.clip([depth], 0, 1).astype("f4"))
        if stencil is not None and format.stencil:
            gl.glClearBufferiv(gl.GL_STENCIL, 0, np.array([stencil & 0xFF], "i4"))

    def blit(
        self,
        source: Layer,
        source_rect: Rect,
        target: Layer,
        target_rect: Rect,
        filter: Filter,
        depth: bool = True,
        stencil: bool = True,
    ) -> None:
        """It converts no sRGB, but that a driver may resolve in linear light."""
        info = source.texture.info
        if info.samples > 1 and source_rect != target_rect:
            mean = Layer(self.create(replace(info, samples=1)))
            self.blit(source, source_rect, mean, source_rect, filter)
            self.blit(mean, source_rect, target, target_rect, filter, depth, stencil)
            self.delete(mean.texture)
            return
        names = self._framebuffer((source,)), self._framebuffer((target,))
        for point, name in zip((gl.GL_READ_FRAMEBUFFER, gl.GL_DRAW_FRAMEBUFFER), names):
            self._state.set(gl.glBindFramebuffer, point, name, indexed=True)
        self._state.set(gl.glScissor, *target.whole)
        self._state.write_masks([ALL_CHANNELS], True, (0xFF, 0xFF))
        corners = (
            value for x, y, width, height in (source_rect, target_rect) for value in (x, y, x + width, y + height)
        )
        parts = (
            gl.GL_DEPTH_BUFFER_BIT * depth | gl.GL_STENCIL_BUFFER_BIT * stencil
            if info.format.is_depth
            else gl.GL_COLOR_BUFFER_BIT
        )
        self._state.enable(gl.GL_FRAMEBUFFER_SRGB, info.samples > 1)
        gl.glBlitFramebuffer(*corners, parts, enums.FILTERS[filter])
        if target.texture.is_padded and info.format.channels == 4:
            self.clear(0, target.format, target_rect.upright(), (0, 0, 0, 1), color_mask=(False, False, False, True))

    def read(self, source: Layer, rect: Rect) -> NDArray[Any]:
        format = Format.RGBA8 if source.format is Format.RGB8 else source.format
        pixels = np.empty((rect.height, rect.width, format.channels), format.dtype)
        self.bind([source], gl.GL_READ_FRAMEBUFFER)
        gl.glReadPixels(*rect, *enums.transfer(format)[1:], _pointer(pixels))
        return pixels


def _face(layer: Layer) -> int:
    cube = layer.texture.info.dimension is Dimension.CUBE
    return int(gl.GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer.layer if cube else layer.texture.target)


def _pointer(array: NDArray[Any]) -> Any:
    """PyOpenGL would convert an array to the type that it expects, and does not know them all."""
    return array.ctypes.data_as(ctypes.c_void_p)
