"""Macro definitions and their expansion."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from limner.errors import Position, ShaderError, Source
from limner.shader.front.lexer import NAME, NUMBER, Piece, Token, after, spell, tokenize
from limner.shader.front.limits import MAX_EXPANDED_TOKENS, MAX_MACRO_NESTING
from limner.shader.front.rules import Rules

_MACRO_END = 0  # The kind of the token that marks where a macro's text ends and the macro may expand again.
LINE, FILE = "__LINE__", "__FILE__"
REST = "..."  # As a last parameter, it takes all the arguments that are left. Only Cg's preprocessor makes one.


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None unless it is called like a function.
    body: Sequence[Token]
    position: Position | None = None  # None if the language or the caller defines it.

    def same_as(self, other: Macro) -> bool:
        return self.parameters == other.parameters and spell(self.body) == spell(other.body)


class Expansion(NamedTuple):
    macro: Macro
    last_line: int


def plain_macro(name: str, text: str) -> Macro:
    runs = tokenize(Piece(Source(f"<definition of {name}>", text)))
    return Macro(name, None, [token for run in runs for token in run.tokens])


def read_macro(name: Token, rest: Sequence[Token]) -> Macro:
    """A definition, from the tokens that follow its name."""
    parameters: list[str] | None = None
    if rest and rest[0].text == "(" and not rest[0].spaced:
        close = next((index for index, token in enumerate(rest) if token.text == ")"), None)
        if close is None:
            raise ShaderError(f"the parameters of macro {name} have no closing ')'", rest[0].position)
        parameters = []
        for index in range(1, close + 1 if close > 1 else 1, 2):
            parameter = rest[index]
            if parameter.kind != NAME:
                raise ShaderError(f"expected the name of a parameter, found {parameter}", parameter.position)
            if rest[index + 1].text not in (",", ")"):
                raise ShaderError(f"expected ',' or ')', found {rest[index + 1]}", rest[index + 1].position)
            if parameter.text in parameters:
                raise ShaderError(f"macro {name} has two parameters named {parameter}", parameter.position)
            parameters.append(parameter.text)
        rest = rest[close + 1 :]
    for token in (*rest[:1], *rest[-1:]):
        if token.text == "##":
            raise ShaderError("'##' needs a token on each side", token.position)
    return Macro(name.text, None if parameters is None else tuple(parameters), rest, name.position)


class Expander:
    """Expands macros as C does. A macro's own tokens take the position of its use; arguments keep theirs."""

    def __init__(self, rules: Rules) -> None:
        self.macros = {name: Macro(name, None, ()) for name in (LINE, FILE)}
        self.expansions: dict[Position, Expansion] = {}  # The outermost one at each place in the text.
        self.line_offset = 0
        self.file_number = 0
        self._rules = rules
        self._active: set[str] = set()
        self._has_conditions = False
        self._work = 0

    def expand(self, tokens: Sequence[Token], has_conditions: bool) -> list[Token]:
        """Only in conditions is `defined` an operator, whose operand does not expand."""
        self._has_conditions = has_conditions
        return self._expand(tokens, 0)

    def _expand(self, tokens: Sequence[Token], depth: int) -> list[Token]:
        macros, active = self.macros, self._active
        output: list[Token] = []
        pending = list(reversed(tokens))
        while pending:
            token = pending.pop()
            if token.text not in macros or token.spent:
                if token.kind != _MACRO_END:
                    output.append(token)
            elif token.kind == _MACRO_END:
                active.discard(token.text)
            elif token.text in active or (self._has_conditions and follows_defined(output, len(output))):
                output.append(token._replace(spent=True))
            elif token.text in (LINE, FILE):
                output.append(Token(NUMBER, str(self._whereabouts(token)), token.position, token.spaced))
            elif not self._replace(token, pending, depth):
                output.append(token)
        return output

    def origin(self, position: Position | None) -> str:
        """An error inside a macro points to the macro's use. These words, added to it, say where its text is."""
        if position is None or position not in self.expansions:
            return ""
        macro = self.expansions[position].macro
        return f" (in macro '{macro.name}'{f', defined at {macro.position}' if macro.position else ''})"

    def _whereabouts(self, token: Token) -> int:
        if token.text == FILE:
            return self.file_number
        expansion = self.expansions.get(token.position)
        return (expansion.last_line if expansion else token.position.line) + self.line_offset

    def _replace(self, name: Token, pending: list[Token], depth: int) -> bool:
        """Put a macro's text on top of `pending`, unless it is a function-like macro that is not being called."""
        macro = self.macros[name.text]
        arguments: dict[str, list[Token]] = {}
        last = name
        if macro.parameters is not None:
            while pending and pending[-1].kind == _MACRO_END:
                self._active.discard(pending.pop().text)
            if not pending or pending[-1].text != "(":
                return False
            if depth >= MAX_MACRO_NESTING:
                raise ShaderError(f"macro calls are nested more than {MAX_MACRO_NESTING} deep", name.position)
            arguments, last = self._read_arguments(name, macro.parameters, pending)
        self.expansions.setdefault(name.position, Expansion(macro, last.position.line))
        text = self._substitute(macro, name.position, arguments, depth)
        self._active.add(name.text)
        pending.append(Token(_MACRO_END, name.text, name.position))
        pending.extend(reversed(text))
        return True

    def _read_arguments(
        self, name: Token, parameters: tuple[str, ...], pending: list[Token]
    ) -> tuple[dict[str, list[Token]], Token]:
        """The arguments by parameter, and the closing bracket."""
        token = pending.pop()
        arguments: list[list[Token]] = [[]]
        level = 0
        while pending:
            token = pending.pop()
            if token.kind == _MACRO_END:
                self._active.discard(token.text)
            elif token.text == "," and not level and parameters[len(arguments) - 1 :] != (REST,):
                arguments.append([])
            elif token.text == ")" and not level:
                break
            else:
                level += (token.text == "(") - (token.text == ")")
                arguments[-1].append(token._replace(spent=True) if token.text in self._active else token)
        else:
            raise ShaderError(f"the call of macro {name} has no closing ')'", name.position)
        self._charge(sum(map(len, arguments)), name.position)
        if parameters[len(arguments) :] == (REST,):
            arguments.append([])
        given = 0 if arguments == [[]] and not parameters else len(arguments)
        if given != len(parameters):
            raise ShaderError(
                f"macro {name} takes {len(parameters)} argument{'s' * (len(parameters) != 1)}, not {given}",
                name.position,
                f"call it as {name.text}({', '.join(parameters)})",
            )
        return dict(zip(parameters, arguments)), token

    def _substitute(self, macro: Macro, site: Position, arguments: dict[str, list[Token]], depth: int) -> list[Token]:
        body = macro.body
        self._charge(len(body) + 1, site)
        expanded: dict[str, list[Token]] = {}
        text: list[Token] = []
        operand_start = 0  # Where the left side of a '##' would start in `text`. An empty argument adds nothing.
        for index, token in enumerate(body):
            if token.text == "##":
                self._rules.tolerate("preprocessor", "GLSL ES has no '##' operator", site)
                continue
            pasted = index > 0 and body[index - 1].text == "##"
            if token.text not in arguments:
                tokens = [Token(token.kind, token.text, site, token.spaced)]
            else:
                if pasted or (index + 1 < len(body) and body[index + 1].text == "##"):
                    tokens = arguments[token.text]
                elif token.text in expanded:
                    tokens = expanded[token.text]
                else:
                    tokens = expanded[token.text] = self._expand(arguments[token.text], depth + 1)
                self._charge(len(tokens), site)
            if not pasted:
                operand_start = len(text)
            elif tokens and len(text) > operand_start:
                tokens = [*self._paste(text.pop(), tokens[0], site), *tokens[1:]]
            text += tokens
        return text

    def _paste(self, left: Token, right: Token, site: Position) -> list[Token]:
        self._charge(len(left.text) + len(right.text), site)
        joined = plain_macro("##", left.text + right.text).body
        if len(joined) != 1:
            if self._rules.has_c_preprocessor:  # HLSL's compiler leaves them side by side, and `a.##b` relies on it.
                return [left, right]
            raise ShaderError(f"joining {left} and {right} with '##' does not give one token", site)
        return [Token(joined[0].kind, joined[0].text, site, left.spaced)]

    def _charge(self, tokens: int, site: Position) -> None:
        self._work += tokens
        if self._work > MAX_EXPANDED_TOKENS:
            raise ShaderError(
                f"macros expand to more than {MAX_EXPANDED_TOKENS:,} tokens", site, "use functions or loops instead"
            )


def macro_name(directive: Token, rest: Sequence[Token]) -> Token:
    """The name that must come next after `directive`."""
    if not rest or rest[0].kind != NAME:
        raise ShaderError(f"{directive} needs the name of a macro", rest[0].position if rest else after(directive))
    return rest[0]


def follows_defined(tokens: Sequence[Token], index: int) -> bool:
    """Whether the token at `index` is the operand of `defined`."""
    index -= index > 0 and tokens[index - 1].text == "("
    return index > 0 and tokens[index - 1].text == "defined"
