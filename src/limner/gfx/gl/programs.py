"""A program as the driver has it, and its uniforms."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace

from limner.errors import ShaderError
from limner.gfx.descriptors import MAX_POINT_SIZE
from limner.gfx.gl.context import direct, gl
from limner.gfx.gl.discards import discarding_last
from limner.gfx.gl.geometry import attribute_locations
from limner.gfx.gl.levels import names_levels, within_levels
from limner.gfx.gl.state import State
from limner.gfx.gl.watchdog import Watchdog
from limner.shader.ir import Builtin, Module, Storage, Variable
from limner.shader.passes.rewrite import Rewriter, around_entry
from limner.shader.program import Program
from limner.shader.types import FLOAT, VEC4, Array, Base, Numeric, Sampler, Struct, Type, part, part_count
from limner.shader.writer import member_name, write_glsl

_SUFFIXES = {Base.FLOAT: "fv", Base.UINT: "uiv"}


class Linked:
    def __init__(self, state: State, watchdog: Watchdog, program: Program) -> None:
        stages, tables, fragment = [], {}, _widened(program)
        if b"llvmpipe" not in gl.glGetString(gl.GL_RENDERER):  # Its discarded pixels run on, and at less cost.
            fragment = discarding_last(fragment)
        for module in (_complete(program.vertex), fragment):
            if names_levels(module):
                module, table = within_levels(module, program.samplers)
                tables[table] = f"{module.stage}Levels"
            stages.append(watchdog.watch(module))
        self.watched = any(stage.prelude for stage in stages)
        self._state = state
        self._sizes_points = program.vertex.builtin(Builtin.POINT_SIZE) is not None
        self.name: int = gl.glCreateProgram()
        shared = {variable: f"varying{number}" for number, pair in enumerate(program.varyings) for variable in pair}
        for variable, location in attribute_locations(program):
            shared[variable] = f"attribute{location}"
            gl.glBindAttribLocation(self.name, location, shared[variable])
        # Each stage has uniforms of its own, so that their structs need not be spelt alike.
        uniforms = [
            {v: f"{module.stage}Uniform{n}" for n, v in enumerate(module.variables) if v in program.offsets}
            for module, _ in stages
        ]
        for kind, (module, prelude), own in zip((gl.GL_VERTEX_SHADER, gl.GL_FRAGMENT_SHADER), stages, uniforms):
            self._attach(kind, module, write_glsl(module, shared | own | tables, prelude))
        gl.glLinkProgram(self.name)
        if not gl.glGetProgramiv(self.name, gl.GL_LINK_STATUS):
            raise self._refusal(program.fragment, gl.glGetProgramInfoLog(self.name))
        state.set(gl.glUseProgram, self.name)
        self._units = {slot.offset: unit for unit, slot in enumerate(program.samplers)}
        self.level_locations = [gl.glGetUniformLocation(self.name, name) for name in tables.values()]
        self._uploads: list[tuple[slice, Callable[[bytes], None]]] = []  # Each with its bytes of the data.
        self._data = b""
        for variable, name in (pair for own in uniforms for pair in own.items()):
            self._find(name, variable.type, program.offsets[variable])

    def use(self) -> None:
        self._state.set(gl.glUseProgram, self.name)
        self._state.enable(gl.GL_PROGRAM_POINT_SIZE, self._sizes_points)

    def upload(self, data: bytes) -> None:
        """Set the uniforms that differ from the last draw's. The program must be in use."""
        old, self._data = self._data, data
        if data != old:
            for span, call in self._uploads:
                if (value := data[span]) != old[span]:
                    call(value)

    def _attach(self, kind: int, module: Module, text: str) -> None:
        shader = gl.glCreateShader(kind)
        gl.glShaderSource(shader, text)
        gl.glCompileShader(shader)
        gl.glAttachShader(self.name, shader)
        gl.glDeleteShader(shader)  # It lasts as long as the program does.
        if not gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS):
            raise self._refusal(module, gl.glGetShaderInfoLog(shader))

    def _refusal(self, module: Module, log: bytes | str) -> ShaderError:
        gl.glDeleteProgram(self.name)
        text = log.decode(errors="replace") if isinstance(log, bytes) else log
        return ShaderError(
            f"the OpenGL driver refuses this shader: {text.strip()}", module.entry.position, "use the cpu device"
        )

    def _find(self, name: str, whole: Type, offset: int) -> None:
        element, count = (whole.element, whole.length) if isinstance(whole, Array) else (whole, 1)
        if isinstance(whole, Sampler):
            gl.glUniform1i(gl.glGetUniformLocation(self.name, name), self._units[offset])
        elif not isinstance(element, Numeric):
            for index in range(part_count(whole)):
                inner, start = part(whole, index)
                step = f".{member_name(whole, index)}" if isinstance(whole, Struct) else f"[{index}]"
                self._find(name + step, inner, offset + start)
        elif (location := gl.glGetUniformLocation(self.name, name)) >= 0:
            matrix = element.columns > 1
            shape = str(element).replace("mat", "Matrix") if matrix else element.rows
            arguments = (location, count, False) if matrix else (location, count)
            call = direct(f"glUniform{shape}{_SUFFIXES.get(element.base, 'iv')}", len(arguments), len(arguments))
            self._uploads.append((slice(4 * offset, 4 * (offset + whole.size)), functools.partial(call, *arguments)))


def _complete(vertex: Module) -> Module:
    """OpenGL leaves a position that is never written undefined, and lets each driver choose the largest point."""
    builtins = {variable.builtin: variable for variable in vertex.variables}
    if Builtin.POSITION not in builtins:
        unwritten = Variable("", VEC4, Storage.OUTPUT, builtin=Builtin.POSITION)
        vertex = replace(vertex, variables=[*vertex.variables, unwritten])
    if size := builtins.get(Builtin.POINT_SIZE):
        vertex = Rewriter(vertex).run()
        with around_entry(vertex) as (b, main):
            b.call(main)
            limits = b.const(FLOAT, 1.0), b.const(FLOAT, float(MAX_POINT_SIZE))
            b.store(size, b.builtin("clamp", FLOAT, b.load(size), *limits))
    return vertex


def _widened(program: Program) -> Module:
    """The fragment stage with four channels in each output, since OpenGL leaves those that it lacks undefined."""
    given = program.targets()
    if all(type.rows == 4 for type in given.values()):
        return program.fragment
    private = {output: Variable(output.name, output.type, Storage.GLOBAL) for output in program.outputs}
    fragment = Rewriter(program.fragment, private).run()
    with around_entry(fragment) as (b, main):
        b.call(main)
        for output, variable in private.items():
            steps = [(n,) for n in range(output.type.length)] if isinstance(output.type, Array) else [()]
            for location, step in enumerate(steps, output.location or 0):
                base = given[location].base
                rest = [b.convert(b.const(FLOAT, float(n == 3)), base) for n in range(given[location].rows, 4)]
                wide = Variable(output.name, Numeric(base, 4), Storage.OUTPUT, location=location)
                fragment.variables.append(wide)
                b.store(wide, b.construct(wide.type, b.load(variable, *step), *rest))
    return fragment
