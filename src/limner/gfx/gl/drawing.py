"""A pass's draws, and the programs, vertex arrays and samplers that they need, each made on first use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from limner.gfx.commands import RenderPass, draw_rows
from limner.gfx.descriptors import Filter, Handle, PipelineInfo, SamplerInfo
from limner.gfx.gl import enums
from limner.gfx.gl.context import gl
from limner.gfx.gl.geometry import VertexArray
from limner.gfx.gl.programs import Linked
from limner.gfx.gl.state import State
from limner.gfx.gl.watchdog import Watchdog
from limner.shader.program import Program


class Drawer:
    def __init__(self, state: State, watchdog: Watchdog, resources: Mapping[Handle, Any]) -> None:
        self._state, self._watchdog, self._resources = state, watchdog, resources
        self._programs: dict[Program, Linked] = {}
        self._pipelines: Counter[Program] = Counter()  # A program lives while a pipeline has it.
        self._samplers: dict[tuple[SamplerInfo, bool, bool], int] = {}
        self._vertex_arrays: dict[Handle, dict[Program, VertexArray]] = {}

    def add_pipeline(self, info: PipelineInfo) -> None:
        self._pipelines[info.program] += 1

    def remove_pipeline(self, info: PipelineInfo) -> None:
        program = info.program
        self._pipelines[program] -= 1
        if not self._pipelines[program]:
            del self._pipelines[program]
            if linked := self._programs.pop(program, None):
                gl.glDeleteProgram(linked.name)
                self._delete([arrays.pop(program) for arrays in self._vertex_arrays.values() if program in arrays])

    def remove_geometry(self, handle: Handle) -> None:
        self._delete(list(self._vertex_arrays.pop(handle, {}).values()))

    def _delete(self, arrays: list[VertexArray]) -> None:
        for array in arrays:
            gl.glDeleteVertexArrays(1, [array.name])
        self._state.forget()

    def draw(self, command: RenderPass, padded: Sequence[bool]) -> None:
        """Into the framebuffer that is bound. A draw sets only what differs from the draw before."""
        state, data, watched = self._state, command.uniforms.tobytes(), False
        last_pipeline, last_geometry, last_bindings, last_places, last_array = 0, 0, 0, None, None
        try:
            for pipeline, geometry, bindings, offset, first, count, instances, *places, _ in draw_rows(command):
                if pipeline != last_pipeline:
                    info: PipelineInfo = self._resources[pipeline]
                    program, mode = info.program, enums.PRIMITIVES[info.primitive]
                    linked = self._linked(program)
                    linked.use()
                    watched |= linked.watched
                    state.pipeline(info, padded)
                if pipeline != last_pipeline or geometry != last_geometry:
                    array = self._vertex_array(geometry, program)
                    if array is not last_array:
                        array.bind()
                if bindings and (bindings != last_bindings or linked.level_locations):
                    self._bind_textures(bindings, linked)
                if places != last_places:
                    self._place(*places)
                linked.upload(data[4 * offset : 4 * (offset + program.uniform_words)])
                array.draw(mode, first, count, instances)
                last_pipeline, last_geometry, last_bindings = pipeline, geometry, bindings
                last_places, last_array = places, array
        finally:
            if watched:
                self._watchdog.check()

    def _linked(self, program: Program) -> Linked:
        if program not in self._programs:
            self._programs[program] = Linked(self._state, self._watchdog, program)
        return self._programs[program]

    def _vertex_array(self, geometry: Handle, program: Program) -> VertexArray:
        arrays = self._vertex_arrays.setdefault(geometry, {})
        if program not in arrays:
            arrays[program] = VertexArray(self._state, program, self._resources[geometry], self._resources)
        return arrays[program]

    def _place(self, x: int, y: int, width: int, height: int, *scissor: int) -> None:
        """Drivers differ on whether a wide point may reach past the viewport, so the scissor holds it in."""
        left, bottom = max(x, scissor[0]), max(y, scissor[1])
        right, top = min(x + width, scissor[0] + scissor[2]), min(y + height, scissor[1] + scissor[3])
        self._state.set(gl.glViewport, x, y, width, height)
        self._state.set(gl.glScissor, left, bottom, max(0, right - left), max(0, top - bottom))

    def _bind_textures(self, bindings: Handle, linked: Linked) -> None:
        bound = self._resources[bindings].textures
        for unit, (handle, info) in enumerate(bound):
            texture = self._resources[handle]
            self._state.bind_texture(unit, texture.target, texture.name)
            if (key := (info, texture.info.levels > 1, bool(linked.level_locations))) not in self._samplers:
                self._samplers[key] = _new_sampler(*key)
            self._state.set(gl.glBindSampler, unit, self._samplers[key], indexed=True)
        for location in linked.level_locations:
            gl.glUniform1iv(location, len(bound), [self._resources[handle].info.levels - 1 for handle, _ in bound])


def _new_sampler(info: SamplerInfo, has_levels: bool, names_levels: bool) -> int:
    if has_levels and info.mip_filter is None and (names_levels or info.min_filter is info.mag_filter):
        # The same, said so that `texelFetch` is defined at every level, and Mesa keeps to level 0 of integers. With two
        # filters it is the same only nearly: a driver may go on magnifying up to level 0.5.
        lowest, highest = (min(lod, 0.25) for lod in (info.min_lod, info.max_lod))
        info = replace(info, mip_filter=Filter.NEAREST, min_lod=lowest, max_lod=highest)
    name = int(gl.glGenSamplers(1))
    settings = {
        gl.GL_TEXTURE_MIN_FILTER: enums.min_filter(info.min_filter, info.mip_filter),
        gl.GL_TEXTURE_MAG_FILTER: enums.FILTERS[info.mag_filter],
        **{getattr(gl, f"GL_TEXTURE_WRAP_{axis}"): enums.WRAPS[wrap] for axis, wrap in zip("STR", info.wrap)},
    }
    if info.compare is not None:
        settings[gl.GL_TEXTURE_COMPARE_MODE] = gl.GL_COMPARE_REF_TO_TEXTURE
        settings[gl.GL_TEXTURE_COMPARE_FUNC] = enums.COMPARES[info.compare]
    for setting, value in settings.items():
        gl.glSamplerParameteri(name, setting, value)
    gl.glSamplerParameterf(name, gl.GL_TEXTURE_MIN_LOD, info.min_lod)
    gl.glSamplerParameterf(name, gl.GL_TEXTURE_MAX_LOD, info.max_lod)
    return name
