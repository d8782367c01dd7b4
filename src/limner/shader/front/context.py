"""The state that every part of the checker shares."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from limner.errors import Position, ShaderError, did_you_mean
from limner.shader.front.cursor import undeclared
from limner.shader.front.dialect import DEPTH_RANGE, ES100_TYPES, FOREIGN_NAMES, RESERVED, TYPES, numeric
from limner.shader.front.emitter import Emitter, Place, Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.rules import Rules
from limner.shader.front.scopes import Overload, Scopes
from limner.shader.ir import Storage, Variable
from limner.shader.types import Array, Base, Numeric, Sampler, Struct, Type, holds

_WIDENING = {(Base.INT, Base.FLOAT), (Base.UINT, Base.FLOAT), (Base.INT, Base.UINT)}


def widens(source: Type, target: Type) -> bool:
    """Whether desktop GLSL, and so lenient mode, converts the one to the other unasked."""
    return (
        isinstance(source, Numeric)
        and isinstance(target, Numeric)
        and (source.base, target.base) in _WIDENING
        and (source.rows, source.columns) == (target.rows, target.columns)
    )


class Context:
    def __init__(self, rules: Rules, macros: Collection[str]) -> None:
        self.rules = rules
        self.scopes = Scopes(rules)
        self.emit = Emitter()
        self.builtins: dict[str, Place] = {}  # The built-in variables met so far.
        self.struct_depths: dict[Type, int] = {}
        self.caller: Overload | None = None  # None in a global's initialiser.
        self.calls: dict[Overload, Position] = {}  # The caller's.
        self.broken: dict[str, ShaderError] = {}  # Functions with a faulty head, which matters once they are called.
        self.mentioned: set[Variable] = set()
        self.invariants: dict[str, tuple[int, Position]] = {}  # Each name's first `invariant name;`, with its order.
        self._macros = macros

    def find_type(self, name: Token) -> Type | None:
        meaning = self.scopes.find(name.text)
        if meaning is not None:
            return meaning if isinstance(meaning, Struct) else None
        if name.text in TYPES and name.text not in ES100_TYPES:
            self.rules.needs_300(f"the type {name}", name.position)
        return DEPTH_RANGE if name.text == DEPTH_RANGE.name else TYPES.get(name.text)

    def mention(self, name: Token, meaning: Value | Place) -> Value | Place:
        """Note what the specifications call a static use, and return the meaning."""
        if self.caller and isinstance(meaning, Place) and meaning.variable.storage in (Storage.INPUT, Storage.OUTPUT):
            self.mentioned.add(meaning.variable)
            order, position = self.invariants.get(name.text, (0, name.position))
            if order > self.scopes.horizon:
                message = f"{name} is used before it is made invariant"
                self.rules.warn("qualifier", message, position, "move this above the functions")
        return meaning

    def spell(self, type: Type) -> str:
        """The type's name, for a message."""
        return str(type)

    def describe(self, types: Iterable[Type]) -> str:
        """A list of parameters, for a message."""
        return f"({', '.join(map(self.spell, types))})"

    def type_names(self) -> list[str]:
        return [*TYPES, *self.scopes.names(Struct)]

    def unknown(self, name: Token, what: str, known: Iterable[str]) -> ShaderError:
        later = self.scopes.globals.get(name.text)
        if later and later.order > self.scopes.horizon:
            fix = f"move the declaration at {later.position} up"
            return undeclared(name, f"{name} is used before it is declared", fix)
        if name.text in FOREIGN_NAMES:
            return undeclared(name, f"undeclared {what} {name}", f"did you mean '{FOREIGN_NAMES[name.text]}'?")
        if name.text in RESERVED[self.rules.version]:
            return undeclared(name, f"{name} is a reserved word, not a {what}", None)
        return undeclared(name, f"undeclared {what} {name}", did_you_mean(name.text, [*known, *self._macros]))

    def coerce(self, value: Value, target: Type, position: Position, what: str) -> Value:
        """The value as `target`. `what` completes "... must be vec3, not vec4"."""
        if value.type == target:
            return value
        message = f"{what} must be {target}, not {value.type}"
        if not widens(value.type, target):
            raise ShaderError(message, position, _conversion_hint(value.type, target))
        assert isinstance(target, Numeric)
        return self.widen(value, target.base, position, message)

    def widen(self, value: Value, base: Base, position: Position, message: str) -> Value:
        assert isinstance(value.type, Numeric)
        if isinstance(value, Constant) and value.type.size == 1:
            fix = f"write {value.values[0]}{'.0' if base is Base.FLOAT else 'u'}"
        else:
            fix = f"convert it with {numeric(base, value.type.rows)}(...)"
        self.rules.tolerate("implicit-conversion", message, position, fix)
        return self.emit.cast(value, base)

    def check_whole(self, type: Type, position: Position, action: str) -> None:
        """Check that values of a type can be assigned, compared and so on as a whole."""
        if holds(type, Sampler):
            raise ShaderError(f"a sampler cannot be {action}", position)
        if holds(type, Array):
            self.rules.needs_300(f"an array that is {action}", position)


def _conversion_hint(source: Type, target: Type) -> str | None:
    if not isinstance(source, Numeric) or not isinstance(target, Numeric):
        return None
    if source.columns == target.columns == 1:
        if source.rows > target.rows and source.base is target.base:
            return f"pick components, as with .{'xyzw'[: target.rows]}"
        if 1 < source.rows < target.rows:
            return f"add what is missing, as in {target}(value{', 0' * (target.rows - source.rows)})"
    return f"convert it with {target}(...)"
