"""Proves that a vertex shader only carries its mesh from object space to clip space, so that culling by bounds is safe.

It runs the shader on symbols. Each component of a value is a constant, a component of the vertex in some space, an
element of a matrix between two spaces, the negative of one, or unknown. Whatever a branch or a loop may write is
unknown.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from limner.shader.ir import Block, Builtin, Function, Instruction, Module, Op, Storage, Variable, instructions
from limner.shader.passes.flow import written_by
from limner.shader.types import MAT4, Type, part_at

_MAX_STEPS = 20_000  # Calls are followed each time, and may nest.
_MAX_COMPONENTS = 256  # Larger values are unknown as a whole.


class Space(IntEnum):
    OBJECT = 0
    WORLD = 1
    VIEW = 2
    CLIP = 3


_Value = list[object]  # One that is empty is wholly unknown.


@dataclass(frozen=True, slots=True)
class _Negative:
    """Unity's shaders mirror a vertex and its matrices, and the signs cancel."""

    of: object


class _Unsure(Exception):
    pass


def keeps_vertices(module: Module, position: str, matrices: Mapping[str, tuple[Space, Space]]) -> bool:
    """`position` names the attribute. `matrices` has the uniforms that go from one space to another."""
    run = _Run()
    for variable in module.variables:
        if variable.storage is Storage.INPUT and variable.name == position:
            run.memory[variable] = _point(Space.OBJECT)[: variable.type.size]
        elif variable.storage is Storage.UNIFORM and variable.name in matrices and variable.type == MAT4:
            run.memory[variable] = _matrix(*matrices[variable.name])
    try:
        run.call(module.entry, [])
    except (_Unsure, RecursionError):
        return False
    output = module.builtin(Builtin.POSITION)
    return output is not None and run.memory.get(output) == _point(Space.CLIP)


def _point(space: Space) -> _Value:
    return [(space, 0), (space, 1), (space, 2), (space, 3) if space is Space.CLIP else 1.0]


def _matrix(source: Space, target: Space) -> _Value:
    return [(source, target, index) for index in range(16)]


def _negated(symbol: object) -> object:
    if isinstance(symbol, _Negative):
        return symbol.of
    return -symbol if isinstance(symbol, float) else symbol and _Negative(symbol)


def _scaled(symbol: object, factor: object) -> object:
    return symbol if factor == 1.0 else _negated(symbol) if factor == -1.0 else None


def _signed_product(left: _Value, right: _Value) -> _Value:
    """Where all the terms of each sum have one sign."""
    plain = [[symbol.of if isinstance(symbol, _Negative) else symbol for symbol in each] for each in (left, right)]
    product = _product(*plain)
    for at, symbol in enumerate(product):
        column, row = divmod(at, 4)
        terms = [(left[4 * k + row], right[4 * column + k]) for k in range(4)]
        signs = {isinstance(a, _Negative) != isinstance(b, _Negative) for a, b in terms}
        if len(signs) > 1:
            return []
        product[at] = _negated(symbol) if signs.pop() else symbol
    return product


def _product(left: _Value, right: _Value) -> _Value:
    if not (left and isinstance(left[0], tuple) and len(left[0]) == 3 and left == _matrix(*left[0][:2])):
        return []
    source, target, _ = left[0]
    if right == _point(source):
        return _point(target)
    return next((_matrix(first, target) for first in Space if right == _matrix(first, source)), [])


def _whole(value: _Value, type: Type) -> _Value:
    return value or [None] * type.size


class _Run:
    def __init__(self) -> None:
        self.memory: dict[Variable, _Value] = {}
        self._steps = 0
        self._writes: dict[Function, set[Variable]] = {}

    def call(self, function: Function, arguments: list[_Value]) -> _Value:
        self.memory.update(zip(function.parameters, arguments))
        values: dict[Instruction, _Value] = {}
        for node in function.body:
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise _Unsure
            if not isinstance(node, Instruction):
                may_return = any(each.op is Op.RETURN for each in instructions([node]))
                self._forget(self._written(function.body if may_return else [node]))
                if may_return:
                    break
            elif node.op is Op.RETURN:
                return values[node.operands[0]] if node.operands else []
            else:
                values[node] = self._evaluate(node, [values[each] for each in node.operands])
        return []

    def _forget(self, variables: set[Variable]) -> None:
        for variable in variables:
            self.memory.pop(variable, None)

    def _written(self, block: Block) -> set[Variable]:
        found = {variable for each in instructions(block) if (variable := written_by(each))}
        for function in {each.attr for each in instructions(block) if each.op is Op.CALL}:
            if function not in self._writes:
                self._writes[function] = self._written(function.body)
            found |= self._writes[function]
        return found

    def _evaluate(self, node: Instruction, operands: list[_Value]) -> _Value:
        if node.op is Op.CALL:
            return self._call(node, operands)
        if node.op is Op.STORE or node.op is Op.DECLARE:
            self._store(node, operands)
        elif node.type.size <= _MAX_COMPONENTS:
            return self._value(node, operands)
        return []

    def _value(self, node: Instruction, operands: list[_Value]) -> _Value:
        match node.op:
            case Op.CONST:
                return list(node.attr)
            case Op.LOAD if None not in node.attr.path:
                return self.memory.get(node.attr.variable, [])[_span(node.attr.variable.type, node.attr.path)]
            case Op.EXTRACT:
                return operands[0][_span(node.operands[0].type, (node.attr,))]
            case Op.SWIZZLE if operands[0]:
                return [operands[0][component] for component in node.attr]
            case Op.CONSTRUCT:
                joined = [each for value, given in zip(operands, node.operands) for each in _whole(value, given.type)]
                return joined * node.type.size if len(joined) == 1 else joined
            case Op.MATMUL:
                return _signed_product(*operands)
            case Op.NEG:
                return list(map(_negated, operands[0]))
            case Op.MUL if len(operands[0]) == len(operands[1]):
                return list(map(_scaled, *operands))
        return []

    def _call(self, node: Instruction, operands: list[_Value]) -> _Value:
        given = [each.attr if each.op is Op.REF else None for each in node.operands]
        result = self.call(node.attr, [self.memory.get(ref, []) if ref else op for ref, op in zip(given, operands)])
        for parameter, variable in zip(node.attr.parameters, given):
            if variable is not None:
                self.memory[variable] = self.memory.get(parameter, [])
        return result

    def _store(self, node: Instruction, operands: list[_Value]) -> None:
        variable = written_by(node)
        assert variable is not None
        if node.op is Op.DECLARE or None in node.attr.path or variable.type.size > _MAX_COMPONENTS:
            self._forget({variable})
            return
        whole, span = list(_whole(self.memory.get(variable, []), variable.type)), _span(variable.type, node.attr.path)
        for place, each in zip(node.attr.swizzle or range(len(whole)), _whole(operands[0], node.operands[0].type)):
            whole[span.start + place] = each
        self.memory[variable] = whole


def _span(type: Type, path: tuple[int, ...]) -> slice:
    type, start = part_at(type, path)
    return slice(start, start + type.size)
