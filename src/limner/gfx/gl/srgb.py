"""Blits and mipmaps of sRGB textures, as draws. OpenGL 3.3 converts sRGB only in lookups and in a draw's output."""

from __future__ import annotations

from typing import Any

import numpy as np

from limner.gfx.commands import DrawList
from limner.gfx.covering import covering_program
from limner.gfx.descriptors import (
    BindingsInfo,
    Filter,
    GeometryInfo,
    Handle,
    PassInfo,
    PipelineInfo,
    Rect,
    SamplerInfo,
    TextureInfo,
    Wrap,
)
from limner.gfx.gl.drawing import Drawer
from limner.gfx.gl.state import State
from limner.gfx.gl.textures import Layer, Texture, Textures
from limner.gfx.gl.watchdog import Watchdog
from limner.shader.reflection import pack_uniforms

_PIPELINE, _GEOMETRY, _BINDINGS, _TEXTURE = range(1, 5)
_FRAGMENT = """#version 300 es
uniform vec4 mapping; uniform sampler2D source; out vec4 color;
void main() { color = textureLod(source, gl_FragCoord.xy * mapping.xy + mapping.zw, 0.0); }
"""


class Converter:
    def __init__(self, state: State, textures: Textures, watchdog: Watchdog) -> None:
        self._textures = textures
        self._resources: dict[Handle, Any] = {_GEOMETRY: GeometryInfo()}
        self._drawer = Drawer(state, watchdog, self._resources)

    def blit(self, source: Layer, window: Rect, target: Layer, rect: Rect, filter: Filter) -> None:
        """It samples a copy, since the source may be of any dimension, and of the target's own texture."""
        whole, program = source.whole, covering_program(_FRAGMENT)
        copy = self._textures.create(TextureInfo(width=whole.width, height=whole.height, format=source.format))
        self._textures.blit(source, whole, Layer(copy), whole, Filter.NEAREST)
        sampler = SamplerInfo(min_filter=filter, mag_filter=filter, wrap=(Wrap.CLAMP, Wrap.CLAMP, Wrap.CLAMP))
        bindings = BindingsInfo(((_TEXTURE, sampler),))
        self._resources |= {_PIPELINE: PipelineInfo(program=program), _BINDINGS: bindings, _TEXTURE: copy}
        scale = np.divide(window[2:], whole[2:]) / rect[2:]
        start = np.divide(window[:2], whole[2:]) - scale * rect[:2]
        draws, uniforms = DrawList(), pack_uniforms(program, {"mapping": (*scale, *start)})
        draws.draw(_PIPELINE, _GEOMETRY, 3, rect.upright(), uniforms=uniforms, bindings=_BINDINGS)
        self._textures.bind([target])
        self._drawer.draw(draws.finish(PassInfo()), [target.texture.is_padded])
        self._textures.delete(copy)

    def make_mipmaps(self, texture: Texture) -> None:
        """Of each layer alone."""
        for level in range(1, texture.info.levels):
            for layer in range(texture.info.layers):
                source, target = Layer(texture, level - 1, layer), Layer(texture, level, layer)
                self.blit(source, source.whole, target, target.whole, Filter.LINEAR)
