"""What names mean at each point of a shader."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from limner.errors import Position, ShaderError
from limner.shader.front import syntax
from limner.shader.front.dialect import RESERVED, RESERVED_PREFIXES
from limner.shader.front.emitter import Place
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.rules import Rules
from limner.shader.ir import Function, Stage
from limner.shader.types import Precision, Struct, Type

Precisions = dict[str, Precision]  # By the type's name in a `precision` statement. Replaced, never changed.


class Parameter(NamedTuple):
    name: Token
    type: Type
    direction: str  # in, out or inout
    is_const: bool
    precision: Precision | None


class Definition(NamedTuple):
    """A function's body, with what it takes to check it after the rest of the shader has been read."""

    name: Token
    parameters: list[Parameter]
    body: Callable[[], syntax.Compound]
    horizon: int
    precisions: Precisions


class Overload:
    """One of the user's functions."""

    def __init__(self, function: Function, parameters: list[Parameter], order: int) -> None:
        self.function = function
        self.parameters = parameters
        self.types = tuple([parameter.type for parameter in parameters])
        self.order = order
        self.precisions: list[Precision | None] = []  # The result's, then the parameters'.
        self.has_prototype = False
        self.definition: Definition | None = None
        self.calls: dict[Overload, Position] = {}  # Each function that it calls, and where it first does.


class BlockName:
    """A uniform block's name is taken, but means nothing inside the shader."""


class Alias(NamedTuple):
    """Cg's `typedef`."""

    type: Type


class Deferred:
    """In Cg, a meaning that is worked out when it is first asked for."""

    def __init__(self, work: Callable[[], Meaning]) -> None:
        self._work = work

    @cached_property
    def meaning(self) -> Meaning:
        return self._work()


Meaning = Place | Constant | Struct | BlockName | list[Overload] | Alias | Deferred


class Symbol(NamedTuple):
    meaning: Meaning
    position: Position
    order: int


class Scopes:
    def __init__(self, rules: Rules) -> None:
        self.globals: dict[str, Symbol] = {}
        # Bodies are checked last. Each sees only the globals whose order is within its horizon.
        self.horizon = sys.maxsize
        self.order = 0
        is_vertex = rules.stage is Stage.VERTEX
        self.precisions: Precisions = {"sampler2D": Precision.LOW, "samplerCube": Precision.LOW}
        self.precisions |= {"int": Precision.HIGH, "float": Precision.HIGH} if is_vertex else {"int": Precision.MEDIUM}
        self._rules = rules
        self._stack = [self.globals]
        self._taken: dict[str, Symbol] = {}

    @property
    def at_top(self) -> bool:
        return len(self._stack) == 1

    @contextmanager
    def nested(self, joined: bool = False) -> Iterator[None]:
        """A `joined` scope is by the rules one with the scope round it, so it should not reuse that one's names."""
        precisions, taken = self.precisions, self._taken
        self._taken = self._stack[-1] if joined else {}
        self._stack.append({})
        try:
            yield
        finally:
            self._stack.pop()
            self.precisions, self._taken = precisions, taken

    def find(self, name: str) -> Meaning | None:
        for scope in reversed(self._stack):
            if name in scope:
                symbol = scope[name]
                return symbol.meaning if scope is not self.globals or symbol.order <= self.horizon else None
        return None

    def overloads(self, name: str) -> list[Overload]:
        """The user's functions of that name so far, even if a variable hides them."""
        symbol = self.globals.get(name)
        if symbol is None or not isinstance(symbol.meaning, list):
            return []
        return [overload for overload in symbol.meaning if overload.order <= self.horizon]

    def names(self, *kinds: type) -> list[str]:
        """The visible names whose meanings are of those kinds."""
        return [name for scope in self._stack for name in scope if isinstance(self.find(name), kinds)]

    def declare(self, name: Token, meaning: Meaning) -> None:
        scope = self._stack[-1]
        if name.text in scope:
            raise already_declared(name, scope[name.text].position)
        if name.text in self._taken:
            error = already_declared(name, self._taken[name.text].position)
            self._rules.tolerate("redeclared", error.message, name.position, error.fix)
        self.check_name(name)
        scope[name.text] = Symbol(meaning, name.position, self.next_order())

    def next_order(self) -> int:
        self.order += 1
        return self.order

    def check_name(self, name: Token) -> None:
        rules, text = self._rules, name.text
        rules.check_length("reserved-name", text, name.position)
        if text in RESERVED[rules.version]:
            rules.tolerate("reserved-name", f"{name} is a reserved word", name.position, "choose another name")
        elif text.startswith(RESERVED_PREFIXES):
            fix = "do not start a name with 'gl_' or 'webgl_'"
            rules.tolerate("reserved-name", f"the name {name} is reserved", name.position, fix)
        elif "__" in text:
            # WebGL's conformance suite has long refused these, and its newest tests accept them.
            rules.warn("reserved-name", f"the name {name} is reserved", name.position, "avoid '__'")


def already_declared(name: Token, earlier: Position | None) -> ShaderError:
    return ShaderError(f"{name} is already declared, at {earlier}", name.position, "rename one of the two")
