"""The shader IR: flat, typed instructions inside structured `If` and `Loop` regions.

An instruction is its own result. It may be used only later in the block that holds it, or in regions nested there;
whatever must leave a region goes through a variable. Operands are other instructions, never trees to recurse over.
There is no recursion among functions, and no implicit conversion.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, NamedTuple

from limner.errors import Position
from limner.shader.types import Precision, Type

Scalar = bool | int | float  # Floats hold float32 values; ints are within their 32-bit range.


class Stage(StrEnum):
    VERTEX = auto()
    FRAGMENT = auto()


class Storage(StrEnum):
    LOCAL = auto()  # Comes to life at its DECLARE.
    PARAMETER = auto()  # An `in` parameter: the function's own copy.
    REFERENCE = auto()  # An `out` or `inout` parameter: the caller's REF.
    GLOBAL = auto()  # Starts as zero. Initialisers are stores at the start of the entry function.
    CONSTANT = auto()  # A read-only table, in `value`. Other constants are CONST instructions.
    UNIFORM = auto()
    INPUT = auto()
    OUTPUT = auto()  # Starts as zero.


class Builtin(StrEnum):
    """The INPUT and OUTPUT variables that the pipeline supplies or consumes.

    `gl_FragColor` and `gl_FragData` are ordinary outputs at location 0. `gl_DepthRange` is built from DEPTH_RANGE.
    """

    POSITION = "gl_Position"
    POINT_SIZE = "gl_PointSize"
    VERTEX_ID = "gl_VertexID"
    INSTANCE_ID = "gl_InstanceID"
    FRAG_COORD = "gl_FragCoord"
    FRONT_FACING = "gl_FrontFacing"
    POINT_COORD = "gl_PointCoord"
    FRAG_DEPTH = "gl_FragDepth"
    DEPTH_RANGE = "gl_DepthRange"  # An INPUT vec2 in either stage: near, far.


@dataclass(eq=False, slots=True)
class Variable:
    name: str  # As the user wrote it; not unique. Empty for a temporary.
    type: Type
    storage: Storage
    position: Position | None = None
    precision: Precision | None = None
    builtin: Builtin | None = None
    location: int | None = None  # An array of fragment outputs takes one location an element.
    flat: bool = False
    centroid: bool = False
    invariant: bool = False
    # The uniform block that holds it. A block with an instance name is one variable, of a struct named as the block.
    block: str | None = None
    row_major: bool = False
    value: tuple[Scalar, ...] | None = None  # A CONSTANT's components, or the initial value that a UNIFORM declares.


class Access(NamedTuple):
    """A part of a variable."""

    variable: Variable
    # Each step picks a member, element, column or component. None takes the next index operand, an int or uint scalar.
    path: tuple[int | None, ...] = ()
    # STORE only: the components of the vector at `path` that the value goes to.
    swizzle: tuple[int, ...] | None = None


class LookupMode(StrEnum):
    """How a TEXTURE instruction picks its level, with the operands that follow the sampler."""

    IMPLICIT = auto()  # coordinate. Fragment stage only: a vertex shader gets LOD with level 0.
    BIAS = auto()  # coordinate, bias
    LOD = auto()  # coordinate, level
    GRAD = auto()  # coordinate, d/dx, d/dy
    FETCH = auto()  # integer coordinate, integer level
    SIZE = auto()  # integer level


class Lookup(NamedTuple):
    """The coordinate is that of GLSL's `texture`, layer and reference included. A projection is already divided out."""

    mode: LookupMode
    offset: tuple[int, ...] | None = None


class Op(StrEnum):
    """Each with its operands, then its `attr`."""

    CONST = auto()  # (); a tuple of flat components, of any type
    DECLARE = auto()  # (); a LOCAL Variable, which becomes zero
    LOAD = auto()  # indices; Access
    STORE = auto()  # value, then indices; Access
    REF = auto()  # (); a whole LOCAL Variable, for a REFERENCE parameter. No two operands of a call share one.

    # The operands' components, joined, are exactly the result's. One scalar alone fills a vector.
    CONSTRUCT = auto()
    CONVERT = auto()  # x: the same shape in another base
    SWIZZLE = auto()  # a vector; a tuple of component numbers
    EXTRACT = auto()  # x; the number of a member, element, column or component

    # By component, on operands of one base. A scalar may stand beside a vector or a matrix.
    NEG = auto()
    NOT = auto()  # Logical on bools, bitwise on integers, as are AND, OR and XOR. Both operands are evaluated.
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()  # Integers round toward zero. x / 0 is x, and so is INT_MIN / -1.
    REM = auto()  # Integers only: x - x / y * y, but x % 0 is 0.
    AND = auto()
    OR = auto()
    XOR = auto()
    SHL = auto()  # The count may be of the other integer base. Only its low five bits matter.
    SHR = auto()
    LT = auto()  # Comparisons take scalars or vectors, and give as many bools.
    LE = auto()
    GT = auto()
    GE = auto()
    EQ = auto()
    NE = auto()
    SELECT = auto()  # condition, if true, if false. The condition is a bool, or a bool for each component.
    MATMUL = auto()  # matrix × matrix, matrix × vector or vector × matrix

    # Operands as in GLSL ES 3.00; the function's name there. Never a texture function, `modf`, `not`,
    # `matrixCompMult`, `lessThan` and its kin, or `mix` by bools: other instructions say those.
    BUILTIN = auto()
    TEXTURE = auto()  # a sampler, then what the mode lists; Lookup
    CALL = auto()  # one operand a parameter; Function

    # Jumps. Each is the last node of its block.
    RETURN = auto()  # the value, if there is one
    BREAK = auto()
    CONTINUE = auto()
    DISCARD = auto()

    TRAP = auto()  # (); reports that the loop at this position used up the fuel. A BREAK follows it.
    # A bool, then any values; a number. If the bool is true, a shader that is being traced logs the number and values.
    NOTE = auto()


@dataclass(eq=False, slots=True)
class Instruction:
    op: Op
    type: Type
    operands: tuple[Instruction, ...] = field(default=(), repr=False)
    attr: Any = None
    position: Position | None = None


@dataclass(eq=False, slots=True)
class If:
    condition: Instruction
    then: Block
    otherwise: Block = field(default_factory=list)
    position: Position | None = None


@dataclass(eq=False, slots=True)
class Loop:
    """Runs `start` once, then `body` and `step` until a BREAK. CONTINUE goes on with `step`.

    The test of a `for` or `while` is an `If` that breaks, at the top of `body`; that of a `do` ends `step`. A `switch`
    is a loop whose body ends in BREAK. Variables declared in `start` end with the loop. The three blocks share
    variables, not instructions.
    """

    start: Block
    body: Block
    step: Block
    position: Position | None = None
    # Set by `guard` where provable: `step` runs at most this often, because a test on a counter then breaks.
    bound: int | None = None


Node = Instruction | If | Loop
Block = list[Node]


@dataclass(eq=False, slots=True)
class Function:
    name: str
    result: Type
    parameters: list[Variable]
    body: Block = field(repr=False)  # Running off its end returns zero.
    position: Position | None = None


@dataclass(eq=False, slots=True)
class Module:
    """One stage. `functions` has callees before their callers, and ends with the entry function."""

    stage: Stage
    version: int  # 100 or 300
    variables: list[Variable]  # All but locals and parameters, in the order of their declarations.
    functions: list[Function]
    # The inputs and outputs that the text's functions name, even in code that is left out. Only as compiled.
    mentioned: set[Variable] = field(default_factory=set)

    @property
    def entry(self) -> Function:
        return self.functions[-1]

    def builtin(self, which: Builtin) -> Variable | None:
        return next((each for each in self.variables if each.builtin is which), None)


def regions(node: Node) -> tuple[Block, ...]:
    """The blocks directly inside a node."""
    if isinstance(node, Instruction):
        return ()
    return (node.then, node.otherwise) if isinstance(node, If) else (node.start, node.body, node.step)


def walk(block: Block) -> Iterator[Node]:
    """Every node of a block and of its regions, in source order."""
    stack = [iter(block)]
    while stack:
        for node in stack[-1]:
            yield node
            if not isinstance(node, Instruction):
                stack.extend(iter(inner) for inner in reversed(regions(node)))
                break
        else:
            stack.pop()


def instructions(block: Block) -> Iterator[Instruction]:
    """Every instruction of a block and of its regions, in source order."""
    return (node for node in walk(block) if isinstance(node, Instruction))
