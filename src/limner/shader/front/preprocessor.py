"""Directives: conditionals, definitions, includes, versions and extensions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from limner.errors import Position, ShaderError, Source, did_you_mean
from limner.shader.front import inner_directives
from limner.shader.front.conditions import Condition
from limner.shader.front.dialect import DESKTOP_VERSIONS, ES100, ES300, EXTENSIONS, MULTI_DRAW
from limner.shader.front.lexer import NAME, Piece, Run, Token, after, as_piece, check_length, spell, tokenize
from limner.shader.front.limits import MAX_INCLUDE_DEPTH
from limner.shader.front.macros import Expander, macro_name, plain_macro, read_macro
from limner.shader.front.rules import Rules
from limner.shader.ir import Stage

Include = Callable[[str, Position], Piece | Source | None]
Defines = Mapping[str, str | int | float | bool]
_Directive = Callable[[Token, Sequence[Token]], None]  # Takes its name and the rest.

_CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "else", "endif")
_BEHAVIOURS = ("require", "enable", "warn", "disable")


@dataclass(slots=True)
class _Conditional:
    opening: Token
    live: bool  # The current branch is compiled.
    settled: bool  # No later branch can be.
    has_else: bool = False


def include_name(directive: Token, rest: Sequence[Token]) -> tuple[str, Position]:
    """The name in an #include line, and its place."""
    text = spell(rest).removesuffix(";").rstrip()
    if len(text) < 3 or text[0] + text[-1] not in ("<>", '""'):
        raise ShaderError(
            "expected <name> or \"name\" after '#include'", rest[0].position if rest else after(directive)
        )
    start = rest[0].position
    return text[1:-1].strip(), start._replace(column=start.column + 1, length=len(text) - 2)


def is_macro_pragma(rest: Sequence[Token]) -> bool:
    """Cocos writes macros as `#pragma define N body`, and used to declare options as `#pragma define N range(...)`."""
    words = [token.text for token in rest[:4]]
    is_option = words[2:] in (["range", "("], ["options", "("])
    return len(rest) > 1 and words[0] == "define" and rest[1].kind == NAME and not is_option


def _inner_directive(name: Token, rest: Sequence[Token]) -> None:
    if name.text != "pragma":
        raise ShaderError(f"a macro cannot hold '#{name.text}'", name.position, "move it out of the macro")


class Preprocessor:
    """Turns the pieces of a stage into one list of tokens."""

    def __init__(self, rules: Rules, defines: Defines, include: Include | None) -> None:
        self.tokens: list[Token] = []
        self.expander = Expander(rules)
        self._rules = rules
        self._include = include
        self._macros = self.expander.macros
        self._fixed = set(defines)
        # Text waits here until the macros change, so that the arguments of a call may span conditionals.
        self._waiting: list[Token] = []
        self._seen: set[Piece] = set()
        self._versioned: list[Token] = []  # The openings of conditionals that test `__VERSION__`.
        self._has_inner_directives = False
        self._length = 0
        self._depth = 0
        self._first: Sequence[Token] = ()  # The first two tokens of the piece being read.
        self._directives: dict[str, _Directive] = {
            "define": self._define,
            "undef": self._undefine,
            "include": self._read_include,
            "version": self._version,
            "extension": self._extension,
            "pragma": self._pragma,
            "line": self._line,
            "error": self._error,
        }
        for name, value in defines.items():
            self._macros[name] = plain_macro(name, str(int(value) if isinstance(value, bool) else value))
        self._predefine(rules.version, is_es=True)

    def read(self, piece: Piece) -> None:
        """Add a piece's tokens, unless it was read before."""
        if piece in self._seen:
            return
        self._seen.add(piece)
        self._length += len(piece.text)
        check_length(self._length, piece.source)
        runs = tokenize(piece, self._rules.strict)
        self._first = runs[0].tokens[:2] if runs else ()
        self._read_runs(runs, self._note_text, self._directive)
        self._flush()

    def _read_runs(self, runs: Iterable[Run], text: Callable[[Sequence[Token]], None], directive: _Directive) -> None:
        """Settle the conditionals, and hand on the live text and the other live directives."""
        open_conditionals: list[_Conditional] = []
        for tokens, is_directive in runs:
            live = not open_conditionals or open_conditionals[-1].live
            if not is_directive:
                if live:
                    text(tokens)
                    if self._versioned and any(each.opening in self._versioned for each in open_conditionals):
                        self._rules.versioned.update((each.position.source.name, each.position.line) for each in tokens)
            elif len(tokens) == 1:
                continue
            elif tokens[1].text in _CONDITIONALS:
                self._conditional(open_conditionals, tokens[1], tokens[2:], live)
                if self._rules.translated and any(each.text == "__VERSION__" for each in tokens):
                    self._versioned += [each.opening for each in open_conditionals[-1:]]
            elif live:
                directive(tokens[1], tokens[2:])
        if open_conditionals:
            opening = open_conditionals[-1].opening
            raise ShaderError(f"this '#{opening.text}' has no '#endif'", opening.position)

    def _note_text(self, tokens: Sequence[Token]) -> None:
        self._waiting += tokens

    def _flush(self) -> None:
        if not self._waiting:
            return
        expanded, self._waiting = self.expander.expand(self._waiting, self._has_inner_directives), []
        if self._has_inner_directives:
            self._read_runs(inner_directives.runs_of(expanded), self.tokens.extend, _inner_directive)
        else:
            self.tokens += expanded

    def _predefine(self, version: int, is_es: bool) -> None:
        flags = {"GL_ES": is_es, "GL_FRAGMENT_PRECISION_HIGH": True}
        rules = self._rules
        flags |= {name: version == ES100 or name == MULTI_DRAW or not rules.strict for name in rules.offered}
        for name in flags.keys() - self._fixed:
            if flags[name]:
                self._macros[name] = plain_macro(name, "1")
            else:
                self._macros.pop(name, None)
        self._macros["__VERSION__"] = plain_macro("__VERSION__", str(version))

    def _directive(self, name: Token, rest: Sequence[Token]) -> None:
        handler = self._directives.get(name.text)
        if handler is None:
            fix = did_you_mean(name.text, [*self._directives, *_CONDITIONALS])
            raise ShaderError(f"there is no directive '#{name.text}'", name.position, fix)
        self._flush()
        handler(name, rest)

    def _ends(self, name: Token, rest: Sequence[Token]) -> None:
        if rest:
            self._rules.tolerate("preprocessor", f"unexpected {rest[0]} at the end of '#{name.text}'", rest[0].position)

    def _conditional(self, stack: list[_Conditional], name: Token, rest: Sequence[Token], live: bool) -> None:
        if name.text.startswith("if"):
            taken = live and self._test(name, rest)
            stack.append(_Conditional(name, taken, taken or not live))
            return
        if not stack:
            raise ShaderError(f"this '#{name.text}' has no '#if'", name.position)
        current = stack[-1]
        if name.text != "elif" and (len(stack) == 1 or stack[-2].live):
            self._ends(name, rest)
        if name.text == "endif":
            stack.pop()
            return
        if current.has_else:
            raise ShaderError(f"'#{name.text}' cannot follow '#else'", name.position)
        current.has_else = name.text == "else"
        current.live = not current.settled and (current.has_else or self._test(name, rest))
        current.settled |= current.live

    def _test(self, name: Token, rest: Sequence[Token]) -> bool:
        if name.text.endswith("def"):
            macro = macro_name(name, rest)
            self._ends(name, rest[1:])
            return (macro.text in self._macros) == (name.text == "ifdef")
        condition = Condition(name, rest, self.expander, self._rules)
        value = condition.value()
        if condition.rest:
            raise ShaderError(f"expected an operator, found {condition.rest[0]}", condition.rest[0].position)
        return bool(value)

    def _may_change(self, macro: Token) -> bool:
        if macro.text in self._fixed:
            return False
        if macro.text == "defined":
            raise ShaderError("'defined' cannot be the name of a macro", macro.position)
        predefined = macro.text in self._macros and self._macros[macro.text].position is None
        if predefined or macro.text.startswith("GL_"):
            self._rules.tolerate("reserved-name", f"the macro name {macro} is reserved", macro.position)
        return not predefined

    def _define(self, name: Token, rest: Sequence[Token]) -> None:
        target = macro_name(name, rest)
        macro = read_macro(target, rest[1:])
        longest = max(rest, key=lambda token: len(token.text))
        self._rules.check_length("preprocessor", longest.text, longest.position)
        if not self._may_change(target):
            return
        earlier = self._macros.get(macro.name)
        if earlier and not earlier.same_as(macro):
            message = f"macro {target} was defined differently at {earlier.position}"
            self._rules.tolerate("redefined-macro", message, target.position, f"put '#undef {macro.name}' before it")
        self._macros[macro.name] = macro

    def _undefine(self, name: Token, rest: Sequence[Token]) -> None:
        macro = macro_name(name, rest)
        self._ends(name, rest[1:])
        if self._may_change(macro):
            self._macros.pop(macro.text, None)

    def _read_include(self, name: Token, rest: Sequence[Token]) -> None:
        path, position = include_name(name, rest)
        if self._include is None:
            raise ShaderError("this kind of shader cannot use '#include'", name.position, f"paste '{path}' in")
        found = self._include(path, position)
        if found is None:
            raise ShaderError(f"cannot find the include '{path}'", position)
        if self._depth >= MAX_INCLUDE_DEPTH:
            raise ShaderError(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep", position)
        expander = self.expander
        numbering = expander.line_offset, expander.file_number
        expander.line_offset = 0
        self._depth += 1
        self.read(as_piece(found))
        self._depth -= 1
        expander.line_offset, expander.file_number = numbering

    def _version(self, name: Token, rest: Sequence[Token]) -> None:
        rules, text = self._rules, spell(rest)
        position = rest[0].position if rest else after(name)
        written, _, profile = text.partition(" ")
        number = int(written) if written.isascii() and written.isdigit() and len(written) == 3 else 0
        is_es = profile == "es" or number in (ES100, ES300)
        known = number in (ES100, ES300, 310, 320) if is_es else number in DESKTOP_VERSIONS
        if text not in ("100", "300 es"):
            message, fix = f"'#version {text}' is not a version of WebGL's GLSL", "use '#version 300 es' or 100"
            if not known or profile not in ("", "es", "core", "compatibility"):
                raise ShaderError(message, position, fix)
            rules.tolerate("version", message, position, fix)
        if name not in self._first:
            rules.tolerate("version", "'#version' must come before everything else", name.position)
        elif rules.strict and number == ES300 and rest[-1].position.line > 1:
            raise ShaderError("'#version 300 es' must be on the first line", name.position)
        rules.version = min(number, ES300) if is_es else DESKTOP_VERSIONS[number]
        self._predefine(number, is_es)

    def _extension(self, name: Token, rest: Sequence[Token]) -> None:
        rules = self._rules
        if len(rest) != 3 or rest[0].kind != NAME or rest[1].text != ":" or rest[2].text not in _BEHAVIOURS:
            raise ShaderError("expected '#extension name : require, enable, warn or disable'", name.position)
        extension, behaviour = rest[0], rest[2].text
        known = {each for each in rules.offered if rules.version < ES300 or each == MULTI_DRAW}
        # WebGL lets 1.00 turn one on anywhere.
        if self.tokens and (rules.version >= ES300 or behaviour == "disable"):
            rules.tolerate("extension", "this '#extension' must come before any code", name.position)
        if extension.text == "all":
            if behaviour in ("require", "enable"):
                raise ShaderError("'all' can only be set to 'warn' or 'disable'", rest[2].position)
        elif extension.text not in known:
            report = rules.tolerate if behaviour == "require" else rules.warn
            message = f"this version of GLSL has no extension {extension}"
            report("extension", message, extension.position, did_you_mean(extension.text, EXTENSIONS))
        names = {each for each in rules.offered if extension.text in (each, "all")}
        rules.extensions = rules.extensions - names if behaviour == "disable" else rules.extensions | names
        rules.watched = rules.watched | names if behaviour == "warn" else rules.watched - names

    def _pragma(self, name: Token, rest: Sequence[Token]) -> None:
        rules = self._rules
        if is_macro_pragma(rest) and not rules.strict:
            definition = inner_directives.marked(rest[1:])
            self._has_inner_directives |= len(definition) > len(rest[1:])
            self._define(rest[0], definition)
        elif [token.text for token in rest] == ["STDGL", "invariant", "(", "all", ")"]:
            if rules.stage is Stage.FRAGMENT and rules.version >= ES300:
                rules.tolerate("qualifier", "'invariant(all)' is only for vertex shaders", rest[1].position)
            rules.all_invariant = True
        elif rules.translated and rest and rest[0].text == "extension":
            rules.extensions.update(token.text for token in rest if token.text in EXTENSIONS)

    def _line(self, name: Token, rest: Sequence[Token]) -> None:
        """Changes only `__LINE__` and `__FILE__`: errors go on naming the line that an editor shows."""
        numbers = Condition(name, rest[:-1], self.expander, self._rules)
        line = numbers.value()
        if numbers.rest:
            self.expander.file_number = numbers.value()
        self._ends(name, numbers.rest)
        self.expander.line_offset = line - (rest[-1].position.line + 1)

    def _error(self, name: Token, rest: Sequence[Token]) -> None:
        raise ShaderError(f"#error {spell(rest)}".rstrip(), name.position)
