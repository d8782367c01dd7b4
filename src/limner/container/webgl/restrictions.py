"""The limits that WebGL puts on shaders beyond those of the language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from limner.container.webgl.appendix import check_appendix
from limner.container.webgl.reflection import active, instances
from limner.errors import ShaderError
from limner.shader.front.limits import MAX_UNIFORM_VECTORS, MAX_VARYING_VECTORS
from limner.shader.ir import Module, Storage, Variable
from limner.shader.matching import interface
from limner.shader.types import Array, Numeric, Sampler, Struct, Type, components

MAX_SAMPLERS = 16
MAX_BLOCKS = 12


def check_stage(module: Module, webgl: int) -> None:
    if module.version == 300 and webgl == 1:
        fix = "ask the canvas for a 'webgl2' context"
        raise ShaderError("GLSL ES 3.00 needs WebGL 2", module.entry.position, fix)
    if webgl == 1:
        check_appendix(module)


def check_program(vertex: Module, fragment: Module) -> None:
    _check_packing("varyings", active(fragment, Storage.INPUT), MAX_VARYING_VECTORS)
    for module in (vertex, fragment):
        loose = [variable for variable in active(module, Storage.UNIFORM) if variable.block is None]
        _check_packing("uniforms", loose, MAX_UNIFORM_VECTORS)
        samplers = [each for each in loose for part in components(each.type) if isinstance(part, Sampler)]
        if len(samplers) > MAX_SAMPLERS:
            raise ShaderError(f"a stage can use {MAX_SAMPLERS} samplers at most", samplers[MAX_SAMPLERS].position)
        _check_blocks(module)


def _check_blocks(module: Module) -> None:
    """One that is declared counts, whether it is read or not."""
    counts = {}
    for variable in interface(module, Storage.UNIFORM):
        if variable.block:
            counts[variable.block] = array.length if (array := instances(variable)) else 1
            if sum(counts.values()) > MAX_BLOCKS:
                message = f"a stage can have {MAX_BLOCKS} uniform blocks at most"
                raise ShaderError(message, variable.position, "join some of them")


def _rectangles(whole: Type, count: int = 1) -> Iterator[tuple[int, int]]:
    """The columns and rows that each part takes in a grid of four columns."""
    if isinstance(whole, Numeric):
        yield (4 if whole.columns == whole.rows == 2 else whole.rows), whole.columns * count
    elif isinstance(whole, Array):
        yield from _rectangles(whole.element, whole.length)
    elif isinstance(whole, Struct):
        yield from [each for member in whole.members for each in _rectangles(member.type)] * count


def _check_packing(what: str, variables: Iterable[Variable], rows: int) -> None:
    """By appendix A of GLSL ES 1.00: widest and then longest first, each where it leaves the least room."""
    parts = [(*shape, variable) for variable in variables for shape in _rectangles(variable.type)]
    free = [rows] * 4  # Of each column.
    for width, height, variable in sorted(parts, key=lambda part: part[:2], reverse=True):
        starts = [x for x in range(0, 5 - width, width) if min(free[x : x + width]) >= height]
        if not starts:
            message = f"with '{variable.name}' the {what} do not fit in {rows} vectors"
            raise ShaderError(message, variable.position, "use fewer, or make arrays shorter")
        start = min(starts, key=free.__getitem__)
        free[start : start + width] = [each - height for each in free[start : start + width]]
