"""Reads the qualifiers of a declaration, and checks which may go where."""

from __future__ import annotations

from limner.errors import ShaderError, did_you_mean
from limner.shader.front import syntax
from limner.shader.front.dialect import ES300_QUALIFIERS, QUALIFIERS, Slot
from limner.shader.front.expressions import Expressions
from limner.shader.front.lexer import NUMBER, Token
from limner.shader.types import Base, Numeric, Precision, Sampler, Type, element_of

MATRIX_ORDERS = ("row_major", "column_major")
BLOCK_LAYOUTS = ("std140", "shared", "packed", *MATRIX_ORDERS)
_VULKAN_LAYOUTS = ("set", "binding")  # Cocos writes these. Everything is bound by name, so they change nothing.
_NUMBERED_LAYOUTS = ("location", *_VULKAN_LAYOUTS)


class Qualifiers:
    def __init__(self, expressions: Expressions, written: syntax.Qualifiers, where: str, *allowed: Slot) -> None:
        """`where` completes "not allowed on ...". Only qualifiers in the `allowed` slots may be there."""
        self._context = expressions.context
        rules = self._context.rules
        self.words: dict[Slot, Token] = {}
        for word in written.words:
            slot = QUALIFIERS[word.text]
            if slot not in allowed:
                raise ShaderError(f"{word} is not allowed on {where}", word.position)
            if slot in self.words and slot is not Slot.LAYOUT:
                raise ShaderError(f"{word} cannot go with {self.words[slot]}", word.position)
            if self.words and slot <= (last := max(self.words)):
                rules.tolerate("qualifier", f"{word} must come before {self.words[last]}", word.position)
            if word.text in ES300_QUALIFIERS:
                rules.needs_300(str(word), word.position, respelt=word.text == "layout")
            self.words[slot] = word

        self.layout: list[Token] = []
        self.location: int | None = None
        for name, number in written.layout:
            if name.text not in BLOCK_LAYOUTS + _NUMBERED_LAYOUTS:
                fix = did_you_mean(name.text, BLOCK_LAYOUTS + _NUMBERED_LAYOUTS)
                raise ShaderError(f"there is no layout qualifier {name}", name.position, fix)
            if (number is None) == (name.text in _NUMBERED_LAYOUTS):
                raise ShaderError(f"{name} {'needs a' if number is None else 'takes no'} number", name.position)
            if name.text in _VULKAN_LAYOUTS:
                rules.tolerate("layout", f"GLSL ES 3.00 has no layout qualifier {name}", name.position)
                continue
            if number is not None and self.location is not None:
                rules.tolerate("layout", "the location is given twice", name.position, "remove the first")
            self.layout.append(name)
            if number is not None:
                self._locate(expressions, number)

    def _locate(self, expressions: Expressions, number: syntax.Expression) -> None:
        self.location, token = expressions.constant_integer(number, "a location"), syntax.token_of(number)
        if token.kind != NUMBER and self.location >= 0:
            fix = f"write {self.location}"
            self._context.rules.tolerate("layout", "a location must be a plain number", token.position, fix)

    def text(self, slot: Slot) -> str | None:
        return self.words[slot].text if slot in self.words else None

    def forbid(self, where: str, *slots: Slot) -> None:
        """For qualifiers that would change nothing there."""
        for word in (self.words[slot] for slot in slots if slot in self.words):
            self._context.rules.tolerate("qualifier", f"{word} is not allowed on {where}", word.position, "remove it")

    def limit_layout(self, where: str, *allowed: str) -> None:
        for name in self.layout:
            if name.text not in allowed:
                self._context.rules.tolerate("layout", f"{name} is not allowed on {where}", name.position)
            elif name.text in ("shared", "packed"):
                self._context.rules.tolerate("layout", f"WebGL has no {name} layout", name.position, "use std140")

    def row_major(self, default: bool) -> bool:
        orders = [name.text for name in self.layout if name.text in MATRIX_ORDERS]
        return orders[-1] == "row_major" if orders else default

    def precision(self, type: Type, name: Token) -> Precision | None:
        """The precision of something of that type, written or by default. `name` is the type's token."""
        context, key = self._context, precision_key(type)
        word = self.words.get(Slot.PRECISION)
        if key is None:
            self.forbid(str(type), Slot.PRECISION)
            return None
        if word:
            return Precision(word.text)
        if key not in context.scopes.precisions:
            context.rules.tolerate_once(
                "precision", f"there is no default precision for {key}", name.position, f"add 'precision highp {key};'"
            )
        return context.scopes.precisions.get(key, Precision.HIGH)


def precision_key(type: Type) -> str | None:
    """The type whose `precision` statement covers this one, if it has a precision."""
    type = element_of(type)
    if isinstance(type, Numeric) and type.base is not Base.BOOL:
        return "float" if type.base is Base.FLOAT else "int"
    return str(type) if isinstance(type, Sampler) else None
