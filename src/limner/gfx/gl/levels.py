"""Keeps `texelFetch` and `textureSize` to the levels that a texture has, which a GLSL 330 shader cannot ask."""

from __future__ import annotations

from collections.abc import Sequence

from limner.shader.ir import Instruction, LookupMode, Module, Op, Storage, Variable, instructions
from limner.shader.passes.samplers import LookupRewriter
from limner.shader.program import SamplerSlot
from limner.shader.types import BOOL, INT, Array


def names_levels(module: Module) -> bool:
    return any(_names_a_level(each) for function in module.functions for each in instructions(function.body))


def within_levels(module: Module, samplers: Sequence[SamplerSlot]) -> tuple[Module, Variable]:
    """Also gives the new uniform, which is to hold the last level of each sampler's texture."""
    last_levels = Variable("lastLevels", Array(INT, len(samplers)), Storage.UNIFORM)
    for unit, slot in enumerate(samplers):
        module = _Limiter(module, slot.name, last_levels, unit).run()
    module.variables.append(last_levels)
    return module, last_levels


def _names_a_level(instruction: Instruction) -> bool:
    if instruction.op is not Op.TEXTURE or instruction.attr.mode not in (LookupMode.FETCH, LookupMode.SIZE):
        return False
    level = instruction.operands[-1]
    return level.op is not Op.CONST or any(level.attr)


class _Limiter(LookupRewriter):
    def __init__(self, module: Module, name: str, last_levels: Variable, unit: int) -> None:
        super().__init__(module, [name])
        self._last = last_levels, unit

    def _texture(self, old: Instruction, operands: tuple[Instruction, ...]) -> Instruction:
        """It selects the level. A branch around the lookup would double the code for each sampler."""
        named, level = self._flags[old.operands[0]][0], operands[-1]
        if named and _names_a_level(old):
            limited = self.builtin("clamp", INT, level, self.const(INT, 0), self.load(*self._last))
            if old.attr.mode is LookupMode.FETCH:  # The writer makes a fetch at a negative level zero.
                limited = self.select(self.binary(Op.EQ, limited, level), level, self.const(INT, -1))
            level = self.select(self.const(BOOL, True) if isinstance(named, bool) else self.load(named), limited, level)
        return self.copy(old, (*operands[:-1], level))
