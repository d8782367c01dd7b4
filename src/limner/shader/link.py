"""Joins a vertex and a fragment stage into a program."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from limner.errors import ShaderError
from limner.shader import matching
from limner.shader.front.limits import MAX_DRAW_BUFFERS, MAX_VERTEX_ATTRIBUTES
from limner.shader.ir import Module, Stage, Storage, Variable
from limner.shader.matching import interface
from limner.shader.passes.flow import accessed
from limner.shader.passes.guard import guard
from limner.shader.passes.prune import prune
from limner.shader.program import Program, SamplerSlot, Uniform, Varying
from limner.shader.reflection import leaves, public_name
from limner.shader.types import Array, Numeric, Struct, Type, vectors

MAX_ATTRIBUTES = MAX_VERTEX_ATTRIBUTES  # A matrix takes one a column.
MAX_VARYING_COMPONENTS = 124
MAX_OUTPUTS = MAX_DRAW_BUFFERS
MAX_SAMPLERS = 32  # In each stage.
MAX_UNIFORM_VECTORS = 4096  # In each stage. An array takes at least one an element.


def link(vertex: Module, fragment: Module, *, strict: bool = False) -> Program:
    """Match the stages' interfaces, drop what is unused, and guard the rest. The given modules stay as they are.

    `strict` holds every declaration to GLSL ES's rules. Without it, only what is used has to agree, and only in type: a
    fragment input that the vertex stage lacks reads as zero.
    """
    return _link(vertex, fragment, strict, [])


def relink(like: Program | Sequence[Variable], vertex: Module, fragment: Module) -> Program:
    """Link changed stages so that another program's uniform data and textures still fit. New ones come after them.

    In place of that program, its uniform variables may be given, in their order.
    """
    return _link(vertex, fragment, False, list(like.offsets if isinstance(like, Program) else like))


def _link(vertex: Module, fragment: Module, strict: bool, first_uniforms: list[Variable]) -> Program:
    sources = vertex, fragment
    if (vertex.stage, fragment.stage) != (Stage.VERTEX, Stage.FRAGMENT):
        raise ShaderError("a program takes a vertex shader and a fragment shader, in that order")
    sent = {variable.name: variable for variable in interface(vertex, Storage.OUTPUT)}
    if strict:
        matching.check_declarations(vertex, fragment)

    changes = _located_outputs(fragment, strict)
    for variable in interface(fragment, Storage.INPUT):
        source = sent.get(variable.name)
        changes[variable] = replace(variable, invariant=source.invariant) if source else _private(variable)
    fragment = prune(fragment, changes)

    changes = {variable: _private(variable) for variable in sent.values()}
    varyings = []
    for variable in interface(fragment, Storage.INPUT):
        source = sent[variable.name]
        matching.check_types("varying", source, variable)
        changes[source] = replace(source, flat=variable.flat, centroid=variable.centroid)
        varyings.append(Varying(changes[source], variable))
    vertex = prune(vertex, changes)
    vertex.variables += [output for output, _ in varyings if output not in vertex.variables]

    _check_limits(vertex, fragment)
    offsets, parts, words = _lay_out_uniforms(
        [*first_uniforms, *interface(vertex, Storage.UNIFORM), *interface(fragment, Storage.UNIFORM)]
    )
    return Program(
        vertex=guard(vertex),
        fragment=guard(fragment),
        attributes=tuple(interface(vertex, Storage.INPUT)),
        varyings=tuple(varyings),
        outputs=tuple(interface(fragment, Storage.OUTPUT)),
        uniforms={part.name: part for part in parts if isinstance(part, Uniform)},
        samplers=tuple(part for part in parts if isinstance(part, SamplerSlot)),
        offsets=offsets,
        uniform_words=words,
        sources=sources,
    )


def _private(variable: Variable) -> Variable:
    return Variable(variable.name, variable.type, Storage.GLOBAL, variable.position, variable.precision)


def _located_outputs(fragment: Module, strict: bool) -> dict[Variable, Variable]:
    """Outputs without a location, each with a copy that has the first free one."""
    outputs = interface(fragment, Storage.OUTPUT)
    if not strict and len(outputs) > 1:
        used = accessed(fragment)
        outputs = [variable for variable in outputs if variable in used]
    taken: dict[int, Variable] = {}
    located = {}
    for variable in sorted(outputs, key=lambda variable: variable.location is None):
        count = vectors(variable.type)
        first = variable.location
        if first is None:
            first = next(i for i in range(MAX_OUTPUTS + 1) if not any(i <= other < i + count for other in taken))
            located[variable] = replace(variable, location=first)
        if first + count > MAX_OUTPUTS:
            message = f"output '{variable.name}' reaches location {first + count - 1}"
            raise ShaderError(message, variable.position, f"locations run from 0 to {MAX_OUTPUTS - 1}")
        for location in range(first, first + count):
            other = taken.setdefault(location, variable)
            if other is not variable:
                message = f"outputs '{other.name}' and '{variable.name}' are both at location {location}"
                raise ShaderError(message, variable.position or other.position, "give each a location of its own")
    return located


def _lay_out_uniforms(variables: list[Variable]) -> tuple[dict[Variable, int], list[Uniform | SamplerSlot], int]:
    """Each variable's offset, the named parts, and the words in all. Uniforms of one name share their data."""
    offsets: dict[Variable, int] = {}
    parts: list[Uniform | SamplerSlot] = []
    by_name: dict[str, Variable] = {}
    words = 0
    for variable in variables:
        first = by_name.setdefault(public_name(variable), variable)
        if first in offsets:
            matching.check_types("uniform", first, variable)
            offsets[variable] = offsets[first]
        else:
            offsets[variable] = words
            parts += leaves(variable, words)
            words += variable.type.size
    return offsets, parts, words


def _check_limits(vertex: Module, fragment: Module) -> None:
    attributes, varyings = interface(vertex, Storage.INPUT), interface(fragment, Storage.INPUT)
    _check_total("attribute slots", MAX_ATTRIBUTES, ((each, vectors(each.type)) for each in attributes))
    _check_total("components of varyings", MAX_VARYING_COMPONENTS, ((each, each.type.size) for each in varyings))
    for module in (vertex, fragment):
        uniforms = interface(module, Storage.UNIFORM)
        _check_total("vectors of uniforms", MAX_UNIFORM_VECTORS, ((each, vectors(each.type)) for each in uniforms))
        _check_total("samplers", MAX_SAMPLERS, ((each, _samplers(each.type)) for each in uniforms))


def _samplers(whole: Type) -> int:
    if isinstance(whole, Array):
        return whole.length * _samplers(whole.element)
    if isinstance(whole, Struct):
        return sum(_samplers(member.type) for member in whole.members)
    return int(not isinstance(whole, Numeric))


def _check_total(what: str, limit: int, amounts: Iterable[tuple[Variable, int]]) -> None:
    total = 0
    for variable, amount in amounts:
        total += amount
        if total > limit:
            message = f"with '{variable.name}' the shader uses {total:,} {what}, and the limit is {limit:,}"
            raise ShaderError(message, variable.position, "use fewer, or make arrays shorter")
