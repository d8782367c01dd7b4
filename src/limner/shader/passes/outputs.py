"""Makes any pair of stages write depth, node ids and normals in place of their colours, or beside them.

The shader still runs, so its discards and its vertices count. Each output's alpha is 1 for a fragment that counts and
0 for one that is too faint, and the renderer blends by it. A discard would not do: a faint fragment may still have to
write the depth and stencil buffers, as it does in the picture.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from limner.shader.builder import Builder
from limner.shader.ir import Builtin, Instruction, Module, Op, Storage, Variable
from limner.shader.matching import interface
from limner.shader.passes.flow import accessed
from limner.shader.passes.prune import prune
from limner.shader.passes.rewrite import Rewriter, around_entry
from limner.shader.types import BOOL, FLOAT, MAT3, VEC2, VEC3, VEC4, Array, Type

NODE_ID = "lm_nodeId"  # A vec2 uniform or attribute: the id's low and high 16 bits.
DEPTH_TERMS = "lm_depthTerms"  # A vec4 uniform: the lower right 2x2 of the projection, row by row.
NORMAL = "lm_objectNormal"  # A vec3 attribute.
POSED_NORMAL = "lm_posedNormal"  # A vec3 global, in which a shader that skins or morphs leaves its normal.
NORMAL_MATRIX = "lm_worldNormalMatrix"  # A mat3 uniform.

LEAST_ALPHA = 0.5


class Outputs(NamedTuple):
    """The location of each output that is wanted, and how to come by it."""

    depth: int | None = None
    ids: int | None = None
    normals: int | None = None
    blended: bool = False
    projected: bool = False  # Clip w is the distance along the view axis, if the camera has perspective.
    id_by_vertex: bool = False
    keeps_color: bool = False  # At location 0.


def write_outputs(vertex: Module, fragment: Module, wanted: Outputs) -> tuple[Module, Module]:
    vertex = Rewriter(vertex).run()
    posed = next((each for each in accessed(vertex) if each.name == POSED_NORMAL), None)
    used = accessed(fragment)
    color = color_output(fragment)
    hidden = hidden_outputs(fragment)
    fragment = Rewriter(fragment, hidden).run()

    with around_entry(vertex) as (v, vertex_main), around_entry(fragment) as (b, main):
        v.call(vertex_main)
        b.call(main)
        values = {}
        if wanted.depth is not None:
            depth = _depth(b, fragment, wanted.projected, used)
            values[wanted.depth] = b.construct(VEC3, depth)
        if wanted.ids is not None:
            if wanted.id_by_vertex:
                id = pass_on(v.load(declare(vertex, NODE_ID, VEC2, Storage.INPUT)), v, vertex, b, fragment, flat=True)
            else:
                id = b.load(declare(fragment, NODE_ID, VEC2, Storage.UNIFORM))
            values[wanted.ids] = b.construct(VEC3, id, b.const(FLOAT, 0.0))
        if wanted.normals is not None:
            matrix = v.load(declare(vertex, NORMAL_MATRIX, MAT3, Storage.UNIFORM))
            normal = v.binary(Op.MATMUL, matrix, v.load(posed or declare(vertex, NORMAL, VEC3, Storage.INPUT)))
            values[wanted.normals] = _facing(b, fragment, pass_on(normal, v, vertex, b, fragment, flat=False))

        counts = b.const(BOOL, True)
        if wanted.blended and color:
            counts = b.binary(Op.GE, b.load(hidden[color[0]], *color[1], 3), b.const(FLOAT, LEAST_ALPHA))
        for location, value in values.items():
            output = Variable(f"lm_output{location}", VEC4, Storage.OUTPUT, location=location)
            fragment.variables.append(output)
            b.store(output, b.select(counts, b.construct(VEC4, value, b.const(FLOAT, 1.0)), b.const(VEC4, 0.0)))
        if wanted.keeps_color and color:
            fragment.variables.append(Variable("lm_output0", VEC4, Storage.OUTPUT, location=0))
            b.store(fragment.variables[-1], b.load(hidden[color[0]], *color[1]))
    return vertex, fragment


def only_depth(fragment: Module, blended: bool) -> Module:
    """A copy that gives no colour, and keeps only what decides its discards. Faint fragments join those."""
    color, hidden = color_output(fragment), hidden_outputs(fragment)
    fragment = Rewriter(fragment, hidden).run()
    if blended and color:
        with around_entry(fragment) as (b, main):
            b.call(main)
            with b.when(b.binary(Op.LT, b.load(hidden[color[0]], *color[1], 3), b.const(FLOAT, LEAST_ALPHA))):
                b.jump(Op.DISCARD)
    return prune(fragment, idle_loops=False)


def premultiply(fragment: Module) -> Module:
    """A copy whose colour is multiplied by its alpha, as blend modes expect."""
    color = color_output(fragment)
    if color is None:
        return fragment
    fragment, (variable, steps) = Rewriter(fragment).run(), color
    with around_entry(fragment) as (b, main):
        b.call(main)
        straight = b.builtin("clamp", VEC4, b.load(variable, *steps), b.const(VEC4, 0.0), b.const(VEC4, 1.0))
        alpha = b.extract(straight, 3)
        b.store(variable, b.construct(VEC4, b.binary(Op.MUL, b.swizzle(straight, 0, 1, 2), alpha), alpha), *steps)
    return fragment


def hidden_outputs(fragment: Module) -> dict[Variable, Variable]:
    return {each: Variable(each.name, each.type, Storage.GLOBAL) for each in interface(fragment, Storage.OUTPUT)}


def declare(module: Module, name: str, type: Type, storage: Storage) -> Variable:
    module.variables.append(Variable(name, type, storage))
    return module.variables[-1]


def builtin_input(module: Module, builtin: Builtin, type: Type) -> Variable:
    found = module.builtin(builtin)
    if found is None:
        found = Variable(builtin, type, Storage.INPUT, builtin=builtin)
        module.variables.append(found)
    return found


def pass_on(value: Instruction, v: Builder, vertex: Module, b: Builder, fragment: Module, flat: bool) -> Instruction:
    """A value of the vertex stage, as the fragment stage gets it."""
    output = Variable(f"lm_passed{len(vertex.variables)}", value.type, Storage.OUTPUT, flat=flat)
    vertex.variables.append(output)
    fragment.variables.append(replace(output, storage=Storage.INPUT))
    v.store(output, value)
    return b.load(fragment.variables[-1])


def color_output(fragment: Module) -> tuple[Variable, tuple[int, ...]] | None:
    """The output for the first target and the path to its colour, if that has an alpha."""
    used = accessed(fragment)
    colors = [each for each in interface(fragment, Storage.OUTPUT) if each in used]
    if not colors:
        return None
    color = min(colors, key=lambda each: (each.location != 0, each.location is not None))
    steps, type = ((0,), color.type.element) if isinstance(color.type, Array) else ((), color.type)
    return (color, steps) if type == VEC4 else None


def _depth(b: Builder, fragment: Module, projected: bool, used: set[Variable]) -> Instruction:
    """Undoes the projection. 1 / gl_FragCoord.w is used where it holds the answer, as it is far more precise than z."""
    coordinate = b.load(builtin_input(fragment, Builtin.FRAG_COORD, VEC4))
    written = next((each for each in used if each.builtin is Builtin.FRAG_DEPTH), None)
    window = b.extract(coordinate, 2) if written is None else b.load(written)
    terms = b.load(declare(fragment, DEPTH_TERMS, VEC4, Storage.UNIFORM))
    zz, zw, wz, ww = (b.extract(terms, index) for index in range(4))
    one = b.const(FLOAT, 1.0)
    z = b.binary(Op.SUB, b.binary(Op.ADD, window, window), one)
    depth = b.binary(
        Op.DIV, b.binary(Op.SUB, b.binary(Op.MUL, z, ww), zw), b.binary(Op.SUB, b.binary(Op.MUL, z, wz), zz)
    )
    if written is not None or not projected:
        return depth
    has_perspective = b.binary(Op.NE, wz, b.const(FLOAT, 0.0))
    return b.select(has_perspective, b.binary(Op.DIV, one, b.extract(coordinate, 3)), depth)


def _facing(b: Builder, fragment: Module, normal: Instruction) -> Instruction:
    """Of unit length, and on the side that is seen. One with no direction is zero."""
    length = b.builtin("length", FLOAT, normal)
    front = b.load(builtin_input(fragment, Builtin.FRONT_FACING, BOOL))
    unit = b.binary(Op.DIV, normal, b.select(front, length, b.unary(Op.NEG, length)))
    return b.select(b.binary(Op.GT, length, b.const(FLOAT, 0.0)), unit, b.const(VEC3, 0.0))
