"""Cg's implicit conversions, casts, constructors and brace lists."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from limner.shader.front.cg.types import SAMPLER_STATE, Shape, shape_of, type_of
from limner.shader.front.dialect import numeric
from limner.shader.front.emitter import Emitter, Value
from limner.shader.front.fold import Constant
from limner.shader.ir import Instruction, Op
from limner.shader.types import Array, Base, Numeric, Sampler, Struct, Type, components, holds, part_count

# What each change counts for in the choice of an overload. Any number of lesser ones is better than one greater.
_PROMOTION, _CONVERSION, RESHAPING, _TRUNCATION = 1, 1 << 6, 1 << 12, 1 << 18
_RANKS = list(Base)


def shape(value: Value) -> Shape:
    found = shape_of(value.type)
    assert found is not None
    return found


def cost(source: Type, target: Type) -> int | None:
    """How bad the implicit conversion is, or None if there is none."""
    if source == target:
        return 0
    given, wanted = shape_of(source), shape_of(target)
    if given is None or wanted is None:
        return RESHAPING if given is wanted and _are_alike(source, target) else None
    rise = _RANKS.index(wanted.base) - _RANKS.index(given.base)
    total = _CONVERSION if rise < 0 else _PROMOTION * rise
    if given[1:] == wanted[1:]:
        return total
    if given.size == 1 or (given.size == wanted.size and given.is_matrix != wanted.is_matrix):
        return total + RESHAPING
    if given.is_matrix == wanted.is_matrix:
        fits = given.rows >= wanted.rows and given.columns >= wanted.columns
    else:
        fits = wanted.size == 1 or (given.size > wanted.size and 1 in (given if given.is_matrix else wanted)[1:3])
    return total + _TRUNCATION if fits else None


def _are_alike(source: Type, target: Type) -> bool:
    """Structs or arrays with the same components pass for each other."""
    if source.size != target.size or not source.size or SAMPLER_STATE in (source, target) or holds(source, Sampler):
        return False
    return components(source) == components(target)


def common_base(shapes: Sequence[Shape], least: Base = Base.BOOL) -> Base:
    return max(least, *[each.base for each in shapes], key=_RANKS.index)


def common_shape(shapes: Sequence[Shape], base: Base) -> Shape | None:
    """What operands of these shapes are all brought to: scalars spread, and the rest are cut to the smallest."""
    wide = [each for each in shapes if each.size > 1]
    if not wide:
        return Shape(base)
    if any(each.is_matrix != wide[0].is_matrix for each in wide):
        return wide[0]._replace(base=base) if all(each.size == wide[0].size for each in wide) else None
    return Shape(base, min(each.rows for each in wide), min(each.columns for each in wide), wide[0].is_matrix)


def rebase(emit: Emitter, value: Value, base: Base) -> Value:
    """A scalar or vector in another base."""
    if base is Base.FLOAT and isinstance(value, Instruction) and value.op is Op.CONVERT:
        (inner,) = value.operands
        # `sign` gives an int, which is nearly always wanted as a float again.
        if inner.attr == "sign" and shape(inner).base is Base.FLOAT and shape(value).base is Base.INT:
            return inner
    return emit.cast(value, base)


def convert(emit: Emitter, value: Value, target: Type) -> Value:
    """For a target that has a `cost`, or that a cast allows."""
    if value.type == target:
        return value
    given, wanted = shape_of(value.type), shape_of(target)
    if given is not None and given.size == 1:
        return _spread(emit, value, target)
    if given is None or wanted is None or given.is_matrix != wanted.is_matrix or given.rows < wanted.rows:
        return gather(emit, target, [value])
    if not given.is_matrix:
        return rebase(emit, emit.pick(value, range(wanted.rows)), wanted.base)
    if given.columns < wanted.columns:
        return gather(emit, target, [value])
    column = numeric(wanted.base, wanted.rows)
    return joined(emit, target, [convert(emit, emit.part_of(value, at), column) for at in range(wanted.columns)])


def padded(emit: Emitter, value: Value, target: Numeric, filler: Sequence[float] = (0.0, 0.0, 0.0, 0.0)) -> Value:
    """A scalar or vector at another length, with what it lacks taken from the same place in `filler`."""
    return gather(emit, target, [value, Constant(numeric(Base.FLOAT, 4), (*filler[value.type.size :], *filler)[:4])])


def joined(emit: Emitter, type: Type, parts: Sequence[Value]) -> Value:
    return parts[0] if parts[0].type == type else emit.apply(Op.CONSTRUCT, type, parts)


def _part_types(whole: Array | Struct) -> list[Type]:
    return [whole.element] * whole.length if isinstance(whole, Array) else [member.type for member in whole.members]


def _spread(emit: Emitter, scalar: Value, target: Type) -> Value:
    if isinstance(target, Numeric):
        value = rebase(emit, scalar, target.base)
        return joined(emit, target, [value] * (target.size if target.columns > 1 else 1))
    assert isinstance(target, Array | Struct)
    emit.spend(target.size)
    kinds = components(target)
    each = {base: emit.cast(scalar, base) for base in dict.fromkeys(kinds) if isinstance(base, Base)}
    if isinstance(scalar, Constant):
        numbers = {base: value.values[0] for base, value in each.items() if isinstance(value, Constant)}
        return Constant(target, tuple([numbers[kind] for kind in kinds if isinstance(kind, Base)]))
    return joined(emit, target, [_spread(emit, scalar, part) for part in _part_types(target)])


def cell(emit: Emitter, column: Value, row: int) -> Value:
    return emit.pick(column, (row,))


def rows_of(emit: Emitter, matrix: Value) -> list[Value]:
    base, rows, count, _ = shape(matrix)
    columns = [emit.part_of(matrix, index) for index in range(count)]
    return [joined(emit, numeric(base, count), [cell(emit, each, row) for each in columns]) for row in range(rows)]


def gather(emit: Emitter, target: Type, values: Sequence[Value]) -> Value:
    """Fill a type with the components of the values, in order, and matrices row by row. Any left over are dropped."""
    pending = list(reversed(values))

    def vector() -> Value:
        while (found := shape_of(pending[-1].type)) is None or found.is_matrix:
            whole = pending.pop()
            if found is None:
                pending.extend([emit.part_of(whole, at) for at in range(part_count(whole.type))][::-1])
            else:
                columns = [emit.part_of(whole, at) for at in range(found.columns)]
                pending.extend([cell(emit, each, row) for row in range(found.rows) for each in columns][::-1])
        return pending.pop()

    def take(count: int, base: Base) -> Value:
        """Up to `count` components."""
        value = vector()
        if value.type.size > count:
            pending.append(emit.pick(value, range(count, value.type.size)))
            value = emit.pick(value, range(count))
        return rebase(emit, value, base)

    def build(type: Type) -> Value:
        if pending[-1].type == type:
            return pending.pop()
        wanted = shape_of(type)
        if wanted is None:
            assert isinstance(type, Array | Struct)
            return joined(emit, type, [build(part) for part in _part_types(type)])
        if wanted.is_matrix:
            return from_cells(emit, wanted, [take(1, wanted.base) for _ in range(wanted.size)])
        parts, missing = [], wanted.size
        while missing:
            parts.append(take(missing, wanted.base))
            missing -= parts[-1].type.size
        return joined(emit, type, parts)

    return build(target)


def from_cells(emit: Emitter, matrix: Shape, cells: Sequence[Value]) -> Value:
    """`cells` go row by row."""
    column = numeric(matrix.base, matrix.rows)
    columns = [joined(emit, column, cells[at :: matrix.columns]) for at in range(matrix.columns)]
    return joined(emit, type_of(matrix), columns)


def by_component(
    emit: Emitter, common: Shape, values: Sequence[Value], operation: Callable[..., Value], spread: bool = True
) -> Value:
    """Bring values to one shape, and apply to them an operation on scalars and vectors. Matrices go by column.

    Without `spread`, scalars stay scalars.
    """
    type = type_of(common)
    values = [
        convert(emit, value, type) if spread or value.type.size > 1 else rebase(emit, value, common.base)
        for value in values
    ]
    if not common.is_matrix or common.size == 1:
        return operation(*values)
    columns = [
        operation(*[emit.part_of(value, at) if value.type.size > 1 else value for value in values])
        for at in range(common.columns)
    ]
    return joined(emit, type_of(common._replace(base=shape(columns[0]).base)), columns)
