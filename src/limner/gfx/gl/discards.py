"""Lets a discarded pixel run on, as on the cpu device. GLSL leaves its neighbours' later derivatives undefined."""

from __future__ import annotations

from typing import NamedTuple

from limner.shader.builder import Builder
from limner.shader.ir import Function, Instruction, Loop, Module, Op, Storage, Variable, instructions, walk
from limner.shader.passes.flow import takes_derivatives
from limner.shader.passes.rewrite import Rewriter, around_entry
from limner.shader.types import BOOL


class _Does(NamedTuple):
    discards: bool = False
    derives: bool = False
    derives_after_discard: bool = False


def discarding_last(module: Module) -> Module:
    """The same module if no derivative comes after a `discard`."""
    known: dict[Function, _Does] = {}
    for function in module.functions:
        so_far = _Does()
        for each in instructions(function.body):
            does = known[each.attr] if each.op is Op.CALL else _Does(each.op is Op.DISCARD, takes_derivatives(each))
            late = so_far.derives_after_discard or does.derives_after_discard or (so_far.discards and does.derives)
            so_far = _Does(so_far.discards or does.discards, so_far.derives or does.derives, late)
        known[function] = so_far
    return _Postponer(module).run() if known[module.entry].derives_after_discard else module


class _Postponer(Rewriter):
    """A discarded pixel still leaves the loop that it is in, and those that only fuel would end."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.discarded = Variable("discarded", BOOL, Storage.GLOBAL)
        self.variables.append(self.discarded)
        loops = (node for function in module.functions for node in walk(function.body) if isinstance(node, Loop))
        self.in_loops = {each for loop in loops for each in instructions(loop.body + loop.step)}

    def run(self) -> Module:
        copy = super().run()
        with around_entry(copy) as (b, main):
            b.call(main)
            with b.when(b.load(self.discarded)):
                b.jump(Op.DISCARD)
        return copy

    def instruction(self, old: Instruction, operands: tuple[Instruction, ...]) -> Instruction | None:
        if old.op is not Op.DISCARD:
            return self.copy(old, operands)
        self.store(self.discarded, self.const(BOOL, True))
        return self.jump(Op.BREAK) if old in self.in_loops else None

    def loop(self, old: Loop) -> Loop:
        new, b = super().loop(old), Builder()
        if old.bound is None:
            with b.when(b.load(self.discarded)):
                b.jump(Op.BREAK)
            new.body[:0] = b.block
        return new
