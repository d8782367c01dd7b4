"""What expressions evaluate to, and a builder that folds whatever is constant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from limner.errors import Position, ShaderError
from limner.shader.builder import Builder, Step, binary_type, split_path
from limner.shader.front.dialect import numeric
from limner.shader.front.fold import Constant, fold
from limner.shader.front.limits import MAX_OPERATIONS
from limner.shader.ir import Access, Block, If, Instruction, Op, Storage, Variable
from limner.shader.types import BOOL, Base, Numeric, Type, part

Value = Constant | Instruction

_TRUE, _FALSE = Constant(BOOL, (True,)), Constant(BOOL, (False,))
_CHEAP_INSTRUCTIONS = 16  # Up to here, working out a value that is not needed costs less than branching round it.
_NEVER_CHEAP = frozenset({Op.DECLARE, Op.STORE, Op.CALL, Op.TEXTURE})
_DEAR_BUILTINS = frozenset({"pow", "tan", "asin", "acos", "atan", "asinh", "acosh", "atanh", "inverse"})
_NESTED_ARMS = 12  # The region depth beyond which a chain of alternatives is laid out flat.


class Place(NamedTuple):
    """A part of a variable that has not been read yet, and so may still be written."""

    type: Type
    variable: Variable
    steps: tuple[Step, ...] = ()
    swizzle: tuple[int, ...] | None = None
    lock: str | None = None  # Why it cannot be written, as in "it is a uniform".
    cells: tuple[tuple[Step, ...], ...] = ()  # For a vector that is scattered in a matrix, further steps to each part.


class Arm(NamedTuple):
    """One alternative of a chain: the code of its test, the result of that, and the code that it guards."""

    test: Block
    condition: Value
    body: Block


class Emitter(Builder):
    """A constant becomes an instruction only at the point where one uses it."""

    def __init__(self) -> None:
        super().__init__()
        self.variables: list[Variable] = []  # The module's.
        self.effects = 0  # Counts stores and calls, to tell whether any came between two points.
        self.depth = 0  # Of the region being built.
        self._operations = 0
        # By identity, since hashing a table is slow. Each entry holds its constant, so that the id is not reused.
        self._tables: dict[int, tuple[Constant, Variable]] = {}
        self._listed: set[Variable] = set()

    def use(self, value: Value) -> Instruction:
        return self.emit(Op.CONST, value.type, (), value.values) if isinstance(value, Constant) else value

    def spend(self, count: int, on: str | None = None, position: Position | None = None) -> None:
        """Count operations. So does other work that could grow faster than the text, which `on` names."""
        self._operations += count
        if self._operations > MAX_OPERATIONS:
            message = f"the shader has more than {MAX_OPERATIONS:,} operations{f', counting {on}' if on else ''}"
            raise ShaderError(message, position or self.position)

    def apply(self, op: Op, type: Type, operands: Sequence[Value], attr: Any = None) -> Value:
        """An operation with no side effect: a constant if its operands all are."""
        self.spend(type.size)
        constants = [operand for operand in operands if isinstance(operand, Constant)]
        if len(constants) == len(operands):
            return Constant(type, fold(op, type, constants, attr))
        return self.emit(op, type, [self.use(operand) for operand in operands], attr)

    def combine(self, op: Op, left: Value, right: Value) -> Value:
        return self.apply(op, binary_type(op, left.type, right.type), (left, right))

    def negate(self, condition: Value) -> Value:
        return self.apply(Op.NOT, BOOL, (condition,))

    def cast(self, value: Value, base: Base) -> Value:
        type = value.type
        assert isinstance(type, Numeric)
        return value if type.base is base else self.apply(Op.CONVERT, numeric(base, type.rows), (value,))

    def part_of(self, whole: Value, index: int) -> Value:
        return self.apply(Op.EXTRACT, part(whole.type, index)[0], (whole,), index)

    def pick(self, vector: Value, components: Sequence[int]) -> Value:
        type = vector.type
        assert isinstance(type, Numeric)
        if list(components) == list(range(type.rows)):
            return vector
        if len(components) == 1:
            return self.part_of(vector, components[0])
        return self.apply(Op.SWIZZLE, numeric(type.base, len(components)), (vector,), tuple(components))

    def read(self, source: Value | Place) -> Value:
        if not isinstance(source, Place):
            return source
        if source.swizzle:
            return self.pick(self.load(source.variable, *source.steps), source.swizzle)
        if source.cells:
            return self.construct(source.type, *[self.load(source.variable, *source.steps, *at) for at in source.cells])
        path, indices = split_path(source.steps)
        return self.emit(Op.LOAD, source.type, indices, Access(source.variable, path))

    def write(self, place: Place, value: Value) -> None:
        self.effects += 1
        if not place.cells:
            self.store(place.variable, self.use(value), *place.steps, swizzle=place.swizzle)
        for index, cell in enumerate(place.cells):
            self.store(place.variable, self.use(self.part_of(value, index)), *place.steps, *cell)

    def temporary(self, type: Type, value: Value | None = None) -> Place:
        return Place(type, self.local(type, "", None if value is None else self.use(value)))

    def addressable(self, value: Value) -> Place:
        """A place that holds the value, for a computed index to pick from."""
        if isinstance(value, Instruction):
            return self.temporary(value.type, value)._replace(lock="it is the result of an expression")
        table = self.table(value)
        if table not in self._listed:
            self._listed.add(table)
            self.variables.append(table)
        return Place(value.type, table, lock="it is constant")

    def table(self, value: Constant, name: str = "") -> Variable:
        """The variable that will hold a constant if a computed index ever needs one."""
        if id(value) not in self._tables:
            table = Variable(name, value.type, Storage.CONSTANT, self.position, value=value.values)
            self._tables[id(value)] = value, table
        return self._tables[id(value)][1]

    def leave(self, op: Op, *value: Instruction) -> None:
        """Jump. A jump ends its block, so what follows is still checked, but goes nowhere."""
        self.jump(op, *value)
        self.block = []

    def leave_unless(self, condition: Value) -> None:
        with self.when(self.use(self.negate(condition))):
            self.jump(Op.BREAK)

    def nesting_of(self, arms: int) -> int:
        """How many regions deep `alternatives` puts the last of so many arms."""
        return arms if arms == 1 or self.depth + arms <= _NESTED_ARMS else 0

    def alternatives(self, arms: Sequence[Arm], otherwise: Block) -> None:
        """Run the body of the first arm whose test holds. A long chain is flat, since back ends recurse on regions."""
        outer = self.block
        if self.nesting_of(len(arms)):
            for arm in arms:
                self.block = self._branch(arm).otherwise
            self.block += otherwise
        else:
            pending = self.temporary(BOOL, _TRUE)
            for arm in arms:
                with self.when(self.use(self.read(pending))):
                    with self.into([]) as settle:
                        self.write(pending, _FALSE)
                    self._branch(arm._replace(body=settle + arm.body))
            if otherwise:
                self.block.append(If(self.use(self.read(pending)), otherwise, [], self.position))
        self.block = outer

    def _branch(self, arm: Arm) -> If:
        self.block += arm.test
        condition = self.use(arm.condition)
        node = If(condition, arm.body, [], condition.position)
        self.block.append(node)
        return node


def is_cheap(block: Block) -> bool:
    """Whether to run a block even when its result is not needed. No instruction can fault, so only cost counts."""
    count = 0
    for node in block:
        if not isinstance(node, Instruction) or node.op in _NEVER_CHEAP:
            return False
        if node.op is Op.BUILTIN and node.attr in _DEAR_BUILTINS:
            return False
        count += node.op is not Op.CONST and node.op is not Op.LOAD
    return count <= _CHEAP_INSTRUCTIONS
