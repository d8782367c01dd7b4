"""Compiles and links a page's shaders. All is keyed by text, so a shader object needs nothing on this side."""

from __future__ import annotations

import functools
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from limner import cache, shader
from limner.container.webgl import restrictions
from limner.container.webgl.reflection import Record, reflect
from limner.errors import ShaderError, Source
from limner.gfx.covering import covering_program
from limner.shader.builder import Builder
from limner.shader.front import compile_shader
from limner.shader.ir import Builtin, Module, Op, Stage, Storage, Variable
from limner.shader.link import MAX_OUTPUTS, link
from limner.shader.passes.outputs import builtin_input
from limner.shader.passes.rewrite import Rewriter, around_entry
from limner.shader.program import Program
from limner.shader.types import INT, VEC4, Array, Base

ALL_OUTPUTS = (1 << MAX_OUTPUTS) - 1
_MAKERS = Path(shader.__file__).parent, Path(__file__).parent

_PAINTER = Source(
    "clear.frag",
    f"""#version 300 es
uniform highp vec4 color;
out highp vec4 colors[{MAX_OUTPUTS}];
void main() {{ {"".join(f"colors[{index}] = " for index in range(MAX_OUTPUTS))}color; }}""",
)

_Result = TypeVar("_Result")


class Text(NamedTuple):
    """A shader as the page compiled it."""

    source: str
    stage: str
    webgl: int
    extensions: str  # Those that the page had turned on, split by blanks.


def source_name(text: Text) -> str:
    """By `SHADER_NAME`, which engines define for debuggers, and by a hash that is the same in every run."""
    named = re.search(r"#define[ \t]+SHADER_NAME[ \t]+([\w.-]{1,64})", text.source, re.ASCII)
    digest = zlib.crc32(text.source.encode(errors="replace"))
    return f"{named[1] if named else 'shader'}-{digest:08x}.{text.stage[:4]}"


def compile_log(text: Text) -> str:
    """The info log, which is empty if all is well."""

    def make() -> str:
        try:
            _compiled(text)
        except ShaderError as error:
            return _log(error)
        return ""

    return _remembered(make, text)


@functools.lru_cache(maxsize=64)
def linked(vertex: Text, fragment: Text) -> tuple[Program, Record] | str:
    """The program and its reflection, or else the info log."""

    def make() -> tuple[Program, Record] | str:
        try:
            modules = _compiled(vertex), _compiled(fragment)
            restrictions.check_program(*modules)
            program = link(*modules, strict=True)
        except ShaderError as error:
            return _log(error)
        return program, reflect(program, *modules)

    return _remembered(make, vertex, fragment)


def painter() -> Program:
    """Gives every draw buffer the colour in its four uniform words, for a clear that is made a draw."""
    return covering_program(_PAINTER)


def _remembered(make: Callable[[], _Result], *texts: Text) -> _Result:
    """On disk, since compiling an engine's shaders would be most of a page's start."""
    if sum(len(text.source) for text in texts) < cache.WORTH_KEEPING:
        return make()
    return cache.remembered("webgl", texts, _MAKERS, make)


@functools.lru_cache(maxsize=64)
def _compiled(text: Text) -> Module:
    source = Source(source_name(text), re.sub(r"\r\n?", "\n", text.source))
    extensions = text.extensions.split()
    module = compile_shader(source, Stage(text.stage), strict=True, extensions=extensions, webgl2=text.webgl == 2)
    restrictions.check_stage(module, text.webgl)
    return module


def _log(error: ShaderError) -> str:
    """Engines look for the browsers' `ERROR: 0:line:` to quote the text."""
    return f"ERROR: 0:{error.position.line if error.position else 0}: {error}\n"


@functools.lru_cache(maxsize=64)
def with_outputs(program: Program, masks: int) -> Program:
    """`masks` has a byte each for the locations that are kept, that stop at 0, and that stop at 1, then one for the
    pixels of each 2x2 that are dropped.

    A pass's targets have no gaps, so those that are kept close up. The limits are for formats stored in wider ones.
    """
    if masks == ALL_OUTPUTS:
        return program
    kept, floored, capped, dropped = masks.to_bytes(4, "little")
    hidden = {each: Variable(each.name, each.type, Storage.GLOBAL, each.position) for each in program.outputs}
    fragment, outputs = Rewriter(program.fragment, hidden).run(), []
    with around_entry(fragment) as (builder, main):
        builder.call(main)
        if dropped:
            _drop(builder, fragment, dropped)
        for old, held in hidden.items():
            steps = [(index,) for index in range(old.type.length)] if isinstance(old.type, Array) else [()]
            for location, step in enumerate(steps, old.location or 0):
                if kept >> location & 1:
                    value = builder.load(held, *step)
                    for mask, function, limit in ((floored, "max", 0.0), (capped, "min", 1.0)):
                        if mask >> location & 1:
                            value = builder.builtin(function, value.type, value, builder.const(value.type, limit))
                    outputs.append(replace(old, type=value.type, location=(kept % (1 << location)).bit_count()))
                    builder.store(outputs[-1], value)
    fragment.variables += outputs
    return replace(program, fragment=fragment, outputs=tuple(outputs))


def _drop(b: Builder, fragment: Module, pixels: int) -> None:
    """Discards by a bit for each pixel of a 2x2, row by row."""
    at, one = b.convert(b.load(builtin_input(fragment, Builtin.FRAG_COORD, VEC4)), Base.INT), b.const(INT, 1)
    x, y = (b.binary(Op.AND, b.extract(at, axis), one) for axis in range(2))
    bits = b.binary(Op.SHR, b.const(INT, pixels), b.binary(Op.ADD, x, b.binary(Op.ADD, y, y)))
    with b.when(b.binary(Op.EQ, b.binary(Op.AND, bits, one), one)):
        b.jump(Op.DISCARD)
