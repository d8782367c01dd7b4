"""What names mean in Cg, and the state that its checker shares."""

from __future__ import annotations

import bisect
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from limner.errors import Position, ShaderError, did_you_mean
from limner.shader.front import syntax
from limner.shader.front.cg import conversions
from limner.shader.front.cg.preprocessor import is_library
from limner.shader.front.cg.types import TYPES, UNSUPPORTED_TYPES, Shape, shape_of, spell, unsupported
from limner.shader.front.context import Context
from limner.shader.front.cursor import undeclared
from limner.shader.front.dialect import FOREIGN_NAMES
from limner.shader.front.emitter import Place, Value
from limner.shader.front.lexer import Token
from limner.shader.front.rules import Rules
from limner.shader.front.scopes import Alias, Deferred, Meaning, Overload, Scopes, Symbol, already_declared
from limner.shader.ir import Block, Variable
from limner.shader.types import Struct, Type

_FROM_GLSL = {theirs: ours for ours, theirs in reversed(FOREIGN_NAMES.items())} | {"texture2D": "tex2D"}


class SamplerUse(NamedTuple):
    """A sampler slot that reads a texture object through a `SamplerState`."""

    texture: str
    state: str


class Samplers:
    """The devices keep filter and wrap with the slot, so each pair of texture and state gets one. Stages share this."""

    def __init__(self) -> None:
        self.slots: dict[SamplerUse, str] = {}

    def slot(self, texture: str, state: str) -> str:
        use = SamplerUse(texture, "" if state in (f"sampler{texture}", f"sampler_{texture}") else state)
        if use not in self.slots:
            self.slots[use] = f"{texture}__{state}" if texture in self.slots.values() else texture
        return self.slots[use]

    def borrowed(self) -> dict[str, SamplerUse]:
        """The slots that are not simply a texture with its own state."""
        uses = {slot: use for use, slot in self.slots.items() if use.state or slot != use.texture}
        return {slot: use._replace(state=use.state or f"sampler{use.texture}") for slot, use in uses.items()}


class CgScopes(Scopes):
    """A global may be declared again, over the library's. Code sees the last that came before it."""

    def __init__(self, rules: Rules, chunks: Scopes) -> None:
        super().__init__(rules)
        self.history: dict[str, list[Symbol]] = {}
        self._chunks = chunks

    def find(self, name: str) -> Meaning | None:
        for scope in self._stack[:0:-1]:
            if name in scope:
                return _settled(scope[name].meaning)
        if symbol := self.latest(name):
            return _settled(symbol.meaning)
        chunk = self._chunks.globals.get(name)
        return chunk.meaning if chunk else None

    def latest(self, name: str) -> Symbol | None:
        """The last global of that name up to the horizon."""
        symbols = self.history.get(name, ())
        count = bisect.bisect_right(symbols, self.horizon, key=lambda each: each.order)
        return symbols[count - 1] if count else None

    def visible(self) -> list[str]:
        return [*self.history, *(name for scope in self._stack for name in scope)]

    def declare(self, name: Token, meaning: Meaning) -> None:
        scope, symbol = self._stack[-1], Symbol(meaning, name.position, self.next_order())
        if self.at_top:
            self.history.setdefault(name.text, []).append(symbol)
        elif name.text in scope and not any(isinstance(each, Deferred) for each in (meaning, scope[name.text].meaning)):
            raise already_declared(name, scope[name.text].position)
        else:
            scope[name.text] = symbol

    def clash(self, name: Token) -> Symbol | None:
        """The user's own earlier global of that name, if the user wrote this one too."""
        earlier = self.history.get(name.text, [])[-1:]
        is_own = earlier and not is_library(earlier[0].position.source) and not is_library(name.position.source)
        return earlier[0] if is_own else None

    @contextmanager
    def at_file_level(self, horizon: int = sys.maxsize) -> Iterator[None]:
        """Leave the function that is being checked, for a while."""
        outer = self._stack, self.horizon
        self._stack, self.horizon = [self.globals], horizon
        try:
            yield
        finally:
            self._stack, self.horizon = outer


def _settled(meaning: Meaning) -> Meaning:
    return meaning.meaning if isinstance(meaning, Deferred) else meaning


class CgContext(Context):
    """It shares one emitter with the context of the GLSL chunks."""

    scopes: CgScopes

    def __init__(self, rules: Rules, macros: Collection[str], chunks: Context, samplers: Samplers) -> None:
        super().__init__(rules, macros)
        self.scopes, self.emit, self.builtins = CgScopes(rules, chunks.scopes), chunks.emit, chunks.builtins
        self.chunks = chunks
        self.samplers = samplers
        self.states: list[str] = []  # The name of each `SamplerState`, by its number.
        self.texels: dict[Variable, Type] = {}  # What `Texture2D<T>` gives.
        self.uniforms: dict[str, Variable] = {}
        self.fields: dict[Struct, list[tuple[syntax.Declaration, syntax.Declarator]]] = {}  # One for each member.
        self.this: Place | None = None  # In a method.
        self.initializers: list[tuple[int, Block]] = []  # The code of each global's, with the global's order.
        self.initial_calls: dict[Overload, Position] = {}

    @contextmanager
    def elsewhere(self, horizon: int, block: Block, calls: dict[Overload, Position]) -> Iterator[None]:
        """Lower a global or another function, in the middle of whatever needs it."""
        emit = self.emit
        outer = self.caller, self.calls, self.this, emit.position, emit.depth, emit.effects
        self.caller, self.calls, self.this, emit.depth = None, calls, None, 0
        try:
            with self.scopes.at_file_level(horizon), emit.into(block):
                yield
        finally:
            self.caller, self.calls, self.this, emit.position, emit.depth, emit.effects = outer

    def spell(self, type: Type) -> str:
        return spell(type)

    def find_type(self, name: Token) -> Type | None:
        if name.text in TYPES:
            return TYPES[name.text]
        meaning = self.scopes.find(name.text)
        if meaning is not None and not isinstance(meaning, Struct | Alias):
            with self.scopes.at_file_level(self.scopes.horizon):  # A local may have the name of its type.
                meaning = self.scopes.find(name.text)
        if meaning is None and name.text in UNSUPPORTED_TYPES:
            raise unsupported(UNSUPPORTED_TYPES[name.text], name, name.position)
        return meaning.type if isinstance(meaning, Alias) else meaning if isinstance(meaning, Struct) else None

    def type_names(self) -> list[str]:
        return [*TYPES, *self.scopes.visible()]

    def unknown(self, name: Token, what: str, known: Iterable[str]) -> ShaderError:
        later = self.scopes.history.get(name.text)
        if later and later[0].order > self.scopes.horizon:
            fix = f"move the declaration at {later[0].position} up"
            return undeclared(name, f"{name} is used before it is declared", fix)
        if name.text in _FROM_GLSL:
            return undeclared(name, f"undeclared {what} {name}", f"did you mean '{_FROM_GLSL[name.text]}'?")
        public = [each for each in (*known, *self._macros) if not each.lower().startswith("lm_")]
        return undeclared(name, f"undeclared {what} {name}", did_you_mean(name.text, public))

    def coerce(self, value: Value, target: Type, position: Position, what: str) -> Value:
        if conversions.cost(value.type, target) is None:
            given, wanted, fix = shape_of(value.type), shape_of(target), None
            if given and wanted and not given.is_matrix and not wanted.is_matrix:
                fix = f"add what is missing, as in {spell(target)}(value{', 0' * (wanted.rows - given.rows)})"
            raise ShaderError(f"{what} must be {spell(target)}, not {spell(value.type)}", position, fix)
        return conversions.convert(self.emit, value, target)

    def shapes(self, token: Token, values: Iterable[Value]) -> list[Shape]:
        """Those of an operator's or intrinsic's operands, which must be numbers, vectors or matrices."""
        shapes = []
        for value in values:
            shape = shape_of(value.type)
            if shape is None:
                raise ShaderError(f"{token} cannot be applied to {spell(value.type)}", token.position)
            shapes.append(shape)
        return shapes
