"""`ZClip False`. The devices always clip at the near and far planes, so the fragment stage works out depth instead."""

from __future__ import annotations

from dataclasses import replace

from limner.shader.builder import Builder
from limner.shader.ir import Builtin, Instruction, Module, Op, Storage, Variable
from limner.shader.passes.rewrite import Rewriter, around_entry
from limner.shader.types import FLOAT, VEC2

CLAMPED = "LM_DEPTH_CLAMPED"  # The macro of such a pass.
OFFSET = "lm_depthOffset"  # The uniform for its `Offset`, which a device does not add to a depth that is written.

_CARRIER = "lm_clipDepth"
_STEP = 2.0**-24  # Of the depth buffer.


def with_clamped_depth(vertex: Module, fragment: Module) -> tuple[Module, Module]:
    return _flattened(vertex), _writing_depth(fragment)


def _flattened(vertex: Module) -> Module:
    """A copy that puts every vertex midway between the planes, and passes its true z and w on."""
    position = vertex.builtin(Builtin.POSITION)
    if position is None:
        return vertex
    copy, carrier = Rewriter(vertex).run(), Variable(_CARRIER, VEC2, Storage.OUTPUT)
    copy.variables.append(carrier)
    with around_entry(copy) as (b, main):
        b.call(main)
        b.store(carrier, b.swizzle(b.load(position), 2, 3))
        b.store(position, b.const(FLOAT, 0.0), 2)
    return copy


def _writing_depth(fragment: Module) -> Module:
    """A copy that sees the clamped depth as its pixel's, and writes that unless it writes one of its own."""
    pixel, written = fragment.builtin(Builtin.FRAG_COORD), fragment.builtin(Builtin.FRAG_DEPTH)
    seen = {pixel: replace(pixel, name="lm_pixel", storage=Storage.GLOBAL, builtin=None)} if pixel else {}
    carrier, offset = Variable(_CARRIER, VEC2, Storage.INPUT), Variable(OFFSET, VEC2, Storage.UNIFORM)
    result = written or Variable(Builtin.FRAG_DEPTH, FLOAT, Storage.OUTPUT, builtin=Builtin.FRAG_DEPTH)
    copy = Rewriter(fragment, seen).run()
    copy.variables += [carrier, offset, *seen, *([] if written else [result])]
    with around_entry(copy) as (b, main):
        depth = _depth(b, carrier, offset)
        b.store(result, depth)
        for real, stand_in in seen.items():
            b.store(stand_in, b.load(real))
            b.store(stand_in, depth, 2)
        b.call(main)
    return copy


def _depth(b: Builder, carrier: Variable, offset: Variable) -> Instruction:
    half = b.const(FLOAT, 0.5)
    depth = b.binary(Op.DIV, b.load(carrier, 0), b.load(carrier, 1))
    depth = b.binary(Op.ADD, b.binary(Op.MUL, depth, half), half)
    slopes = (b.builtin("abs", FLOAT, b.builtin(name, FLOAT, depth)) for name in ("dFdx", "dFdy"))
    scales = b.construct(VEC2, b.builtin("max", FLOAT, *slopes), b.const(FLOAT, _STEP))
    depth = b.binary(Op.ADD, depth, b.builtin("dot", FLOAT, scales, b.load(offset)))
    return b.builtin("clamp", FLOAT, depth, b.const(FLOAT, 0.0), b.const(FLOAT, 1.0))
