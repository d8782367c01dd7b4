"""Constructors of scalars, vectors, matrices, structs and arrays."""

from __future__ import annotations

from collections.abc import Sequence

from limner.errors import Position, ShaderError
from limner.shader.front.context import Context
from limner.shader.front.dialect import numeric
from limner.shader.front.emitter import Emitter, Value
from limner.shader.front.fold import Constant
from limner.shader.ir import Op
from limner.shader.types import FLOAT, VOID, Array, Base, Numeric, Sampler, Struct, Type, holds, part_count

_ZERO, _ONE = Constant(FLOAT, (0.0,)), Constant(FLOAT, (1.0,))


def construct(
    context: Context, type: Type, position: Position, values: Sequence[Value], places: Sequence[Position]
) -> Value:
    """`places` has the position of each argument."""
    context.emit.position = position
    if type == VOID or holds(type, Sampler):
        raise ShaderError(f"{type} has no constructor", position)
    if isinstance(type, Numeric):
        return _numeric(context, type, position, values, places)
    if len(values) != part_count(type):
        raise ShaderError(f"{type} is made of {part_count(type)} values, not {len(values)}", position)
    if isinstance(type, Array):
        parts = [(type.element, f"an element of {type}")] * type.length
    else:
        assert isinstance(type, Struct)
        if holds(type, Array):
            context.rules.needs_300("the constructor of a struct that holds an array", position)
        parts = [(member.type, f"member '{member.name}' of {type}") for member in type.members]
    operands = [context.coerce(value, kind, place, what) for value, place, (kind, what) in zip(values, places, parts)]
    return context.emit.apply(Op.CONSTRUCT, type, operands)


def _numeric(
    context: Context, type: Numeric, position: Position, values: Sequence[Value], places: Sequence[Position]
) -> Value:
    emit = context.emit
    parts: list[Value] = []
    missing = type.size
    for value, place in zip(values, places):
        given = value.type
        if not isinstance(given, Numeric):
            raise ShaderError(f"{type} cannot be made from {given}", place)
        if len(values) == 1 and given.rows == 1:
            return _from_scalar(emit, type, emit.cast(value, type.base))
        if given.columns > 1 and type.columns > 1:
            if len(values) > 1:
                raise ShaderError("a matrix that is made from a matrix takes no other argument", place)
            return _from_matrix(emit, type, value, given)
        if not missing:
            raise ShaderError(f"too many arguments: {type} has its {type.size} components before this one", place)
        for column in range(given.columns):
            if missing:
                vector = emit.part_of(value, column) if given.columns > 1 else value
                taken = min(given.rows, missing)
                parts.append(emit.cast(emit.pick(vector, range(taken)), type.base))
                missing -= taken
    if missing:
        raise ShaderError(f"{type} needs {type.size} components, but is given {type.size - missing}", position)
    return parts[0] if parts[0].type == type else emit.apply(Op.CONSTRUCT, type, parts)


def _from_scalar(emit: Emitter, type: Numeric, value: Value) -> Value:
    if type.columns == 1:
        return value if type.rows == 1 else emit.apply(Op.CONSTRUCT, type, (value,))
    cells = [value if row == column else _ZERO for column in range(type.columns) for row in range(type.rows)]
    return emit.apply(Op.CONSTRUCT, type, cells)


def _from_matrix(emit: Emitter, type: Numeric, matrix: Value, given: Numeric) -> Value:
    """What the two share is copied, and the rest comes from the identity."""
    if given == type:
        return matrix
    parts: list[Value] = []
    for column in range(type.columns):
        copied = min(type.rows, given.rows) if column < given.columns else 0
        if copied:
            parts.append(emit.pick(emit.part_of(matrix, column), range(copied)))
        parts += [_ONE if row == column else _ZERO for row in range(copied, type.rows)]
    return emit.apply(Op.CONSTRUCT, type, parts)


def one(base: Base) -> Constant:
    return _ONE if base is Base.FLOAT else Constant(numeric(base), (1,))
