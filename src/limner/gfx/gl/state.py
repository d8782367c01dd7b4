"""The context's state, committed only where it differs from what is there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limner.gfx.descriptors import Cull, PipelineInfo
from limner.gfx.gl import enums
from limner.gfx.gl.context import gl


class State:
    def __init__(self) -> None:
        self._current: dict[object, tuple[Any, ...]] = {}
        self._spare_unit = int(gl.glGetIntegerv(gl.GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)) - 1

    def set(self, call: Callable[..., None], *arguments: Any, indexed: bool = False) -> None:
        """If `indexed`, the first argument says which of several states the call sets."""
        key = (id(call), arguments[0]) if indexed else id(call)
        if self._current.get(key) != arguments:
            self._current[key] = arguments
            call(*arguments)

    def enable(self, feature: int, on: bool) -> None:
        self.set(_switch, feature, on, indexed=True)

    def bind_texture(self, unit: int, target: int, texture: int) -> None:
        self.set(gl.glActiveTexture, gl.GL_TEXTURE0 + unit)
        if self._current.get((unit, target)) != (texture,):
            self._current[unit, target] = (texture,)
            gl.glBindTexture(target, texture)

    def edit_texture(self, target: int, texture: int) -> None:
        """Bind it where no draw looks."""
        self.bind_texture(self._spare_unit, target, texture)

    def forget(self) -> None:
        """After a deletion, as GL gives the same names out again."""
        self._current.clear()

    def write_masks(self, colors: Sequence[Sequence[bool]], depth: bool, stencil: tuple[int, int]) -> None:
        for target, mask in enumerate(colors):
            self.set(gl.glColorMaski, target, *mask, indexed=True)
        self.set(gl.glDepthMask, depth)
        for face, bits in zip((gl.GL_FRONT, gl.GL_BACK), stencil):
            self.set(gl.glStencilMaskSeparate, face, bits & 0xFF, indexed=True)

    def pipeline(self, info: PipelineInfo, padded: Sequence[bool]) -> None:
        """`padded` says of each colour target whether its alpha must stay 1."""
        raster, depth, stencil, blend = info.raster, info.depth, info.stencil, info.blend
        self.enable(gl.GL_CULL_FACE, raster.cull is not Cull.NONE)
        if raster.cull is not Cull.NONE:
            self.set(gl.glCullFace, enums.CULLS[raster.cull])
        self.set(gl.glFrontFace, gl.GL_CCW if raster.front_ccw else gl.GL_CW)
        self.enable(gl.GL_POLYGON_OFFSET_FILL, bool(raster.offset_factor or raster.offset_units))
        self.set(gl.glPolygonOffset, raster.offset_factor, raster.offset_units)
        self.enable(gl.GL_DEPTH_TEST, depth.test)
        self.set(gl.glDepthFunc, enums.COMPARES[depth.compare])
        self.set(gl.glDepthRange, *depth.range)
        self.enable(gl.GL_STENCIL_TEST, stencil is not None)
        for side, face in zip((gl.GL_FRONT, gl.GL_BACK), (stencil.front, stencil.back) if stencil else ()):
            test = enums.COMPARES[face.compare], face.reference, face.read_mask & 0xFF
            self.set(gl.glStencilFuncSeparate, side, *test, indexed=True)
            operations = (enums.STENCIL_OPS[op] for op in (face.fail, face.depth_fail, face.passed))
            self.set(gl.glStencilOpSeparate, side, *operations, indexed=True)
        self.enable(gl.GL_BLEND, blend is not None)
        if blend is not None:
            factors = blend.src, blend.dst, blend.src_alpha, blend.dst_alpha
            self.set(gl.glBlendFuncSeparate, *(enums.BLEND_FACTORS[factor] for factor in factors))
            self.set(gl.glBlendEquationSeparate, enums.BLEND_OPS[blend.op], enums.BLEND_OPS[blend.op_alpha])
            self.set(gl.glBlendColor, *blend.constant)
        given = info.program.targets()
        self.enable(gl.GL_SAMPLE_ALPHA_TO_COVERAGE, info.alpha_to_coverage and 0 in given)
        choices = info.color_mask, (*info.color_mask[:3], False)
        masks = [choices[keeps] if target in given else (False,) * 4 for target, keeps in enumerate(padded)]
        self.write_masks(masks, depth.write, (stencil.front.write_mask, stencil.back.write_mask) if stencil else (0, 0))


def _switch(feature: int, on: bool) -> None:
    (gl.glEnable if on else gl.glDisable)(feature)
