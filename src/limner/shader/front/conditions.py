"""The integer expressions of #if, #elif and #line."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from limner.errors import ShaderError, did_you_mean
from limner.shader.front.dialect import PRECEDENCE
from limner.shader.front.fold import divide_integers, remainder, to_int32
from limner.shader.front.lexer import END, NAME, NUMBER, Token, after
from limner.shader.front.limits import MAX_NESTING
from limner.shader.front.literals import cg_number, number
from limner.shader.front.macros import Expander, macro_name
from limner.shader.front.rules import Rules
from limner.shader.types import FLOAT, UINT

_UNARY: dict[str, Callable[[int], int]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "||": lambda a, b: bool(a or b),
    "&&": lambda a, b: bool(a and b),
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide_integers,
    "%": remainder,
}


_ARITHMETIC = frozenset("~|^&+-*/%") | {"<<", ">>"}  # The other operators give 0 or 1.


class _Unsigned(int):
    """As in C, it makes the other operand unsigned too, but for a shift's count."""


def _wrapped(value: int, is_unsigned: bool) -> int:
    return _Unsigned(value & 0xFFFFFFFF) if is_unsigned else to_int32(value)


class Condition:
    """Reads expressions from the tokens that follow a directive's name."""

    def __init__(self, directive: Token, tokens: Sequence[Token], expander: Expander, rules: Rules) -> None:
        self._macros = expander.macros
        self._rules = rules
        self._written = {token.position for token in tokens if token.text == "defined"}
        self._tokens = [*expander.expand(tokens, True), Token(END, "", after(tokens[-1] if tokens else directive))]
        self._index = 0

    @property
    def rest(self) -> Sequence[Token]:
        return self._tokens[self._index : -1]

    def value(self, level: int = 1, live: bool = True, depth: int = 0) -> int:
        """`live` is false on the side of && or || that does not count, where only syntax can be wrong."""
        left = self._operand(live, depth)
        while (token := self._tokens[self._index]).text in _BINARY and PRECEDENCE[token.text] >= level:
            self._index += 1
            decided = (token.text == "&&" and not left) or (token.text == "||" and bool(left))
            right = self.value(PRECEDENCE[token.text] + 1, live and not decided, depth + 1)
            if live and not right and token.text in "/%":
                raise ShaderError("division by zero in a directive", token.position)
            is_shift = token.text in ("<<", ">>")
            if live and is_shift and not 0 <= right < 32:
                self._rules.tolerate("preprocessor", "a shift must be by 0 to 31 bits", token.position)
            is_unsigned = isinstance(left, _Unsigned) or (isinstance(right, _Unsigned) and not is_shift)
            result = _BINARY[token.text](_wrapped(left, is_unsigned), _wrapped(right, is_unsigned))
            left = _wrapped(result, is_unsigned and token.text in _ARITHMETIC)
        if level == 1 and token.text == "?" and self._rules.has_c_preprocessor:
            self._index += 1
            if_true = self.value(1, live and bool(left), depth + 1)
            self._expect(":")
            if_false = self.value(1, live and not left, depth + 1)
            return if_true if left else if_false
        return left

    def _operand(self, live: bool, depth: int) -> int:
        token = self._tokens[self._index]
        self._index += 1
        if depth > MAX_NESTING:
            raise ShaderError("this expression is nested too deeply", token.position)
        if token.text in _UNARY:
            value = self._operand(live, depth + 1)
            return _wrapped(_UNARY[token.text](value), isinstance(value, _Unsigned) and token.text in _ARITHMETIC)
        if token.text == "(":
            value = self.value(1, live, depth + 2)
            self._expect(")")
            return value
        if token.text == "defined":
            return self._defined(token)
        if token.kind == NUMBER:
            constant = cg_number(token) if self._rules.has_c_preprocessor else number(token)
            if constant.type == FLOAT:
                raise ShaderError(f"a directive works with integers, not {token}", token.position)
            return _wrapped(int(constant.values[0]), constant.type == UINT)
        if token.kind != NAME:
            found = "the end of the line" if token.kind == END else token
            raise ShaderError(f"expected an integer, found {found}", token.position)
        if live and not self._rules.has_c_preprocessor:
            fix = did_you_mean(token.text, self._macros) or f"define it, or test 'defined({token.text})'"
            self._rules.tolerate("undefined-macro", f"{token} is not a defined macro", token.position, fix)
        return int(token.text == "true")

    def _defined(self, keyword: Token) -> int:
        if keyword.position not in self._written:
            self._rules.tolerate("preprocessor", "'defined' may not come out of a macro", keyword.position)
        bracketed = self._tokens[self._index].text == "("
        self._index += bracketed
        name = macro_name(keyword, self._tokens[self._index : self._index + 1])
        self._index += 1
        if bracketed:
            self._expect(")")
        return int(name.text in self._macros)

    def _expect(self, text: str) -> None:
        token = self._tokens[self._index]
        if token.text != text:
            raise ShaderError(f"expected '{text}'", token.position)
        self._index += 1
