"""Text to tokens that know their place in the user's file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from limner.errors import Position, ShaderError, Source
from limner.shader.front.limits import MAX_SOURCE_LENGTH

# A token's kind is the number of the group that matched it.
NAME, NUMBER, _NEWLINE, _COMMENT, _OPEN_COMMENT, SYMBOL, OTHER, END = range(1, 9)

_TOKENS = r"""(?:
      ([A-Za-z_]\w*)
    | (0[xX]\w*|\.?\d(?:[eE][+-]|[\w.])*)
    | (\n)
    | (//[^\n]*|/\*(?s:.*?)\*/|\Z)
    | (/\*)
    | (<<=?|>>=?|\+\+|--|&&|\|\||\^\^|\#\#|[-+*/%<>=!&|^]=?|[()\[\]{}.,;:?~\#])
    | ("[^"\n]*"|.)
)"""
_BLANKS = r"[ \t\r\f\v]*"
# Text copied from web pages and word processors has these too.
_LENIENT_BLANKS = r"(?:[ \t\r\f\v\x00\xa0\u2000-\u200b\u3000\ufeff]+|\\(?=[ \t]+\r?\n))*"
# In GBK, Big5 and Shift JIS, a character's second byte may be that of a backslash, which continues no line. The bytes
# before it were read as escapes, or by chance as UTF-8.
_SECOND_BYTE = re.compile(r"(\\x[89a-f][0-9a-f][^\x00-\x7f]*)\\(?=\r?\n)")
_LINE_END = re.compile(r"\\\r?\n|\n")


class Piece(NamedTuple):
    """A stretch of a source, between two offsets into its text. Its tokens keep the whole source's lines."""

    source: Source
    start: int = 0
    end: int | None = None

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]


Text = Piece | Source | str


class Token(NamedTuple):
    kind: int
    text: str
    position: Position
    spaced: bool = False  # Blanks or a comment come before it.
    spent: bool = False  # It names a macro that was being expanded when it was met, and so never expands.

    def __str__(self) -> str:
        return "the end of the text" if self.kind == END else f"'{self.text}'"


class Run(NamedTuple):
    """One directive, from its '#' on, or all the tokens between two directives.

    A `#line` has a last token of kind END, since a comment or a backslash may put its end on a later line.
    """

    tokens: Sequence[Token]
    is_directive: bool


def as_piece(text: Text) -> Piece:
    if isinstance(text, str):
        text = Source("<shader>", re.sub(r"\r\n?|\n\r", "\n", text.removeprefix("\ufeff")))
    return text if isinstance(text, Piece) else Piece(text)


def as_pieces(source: Text | Iterable[Text]) -> list[Piece]:
    return [as_piece(text) for text in ([source] if isinstance(source, Text) else source)]


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as text, with one space for any gap between two."""
    return "".join(" " * token.spaced + token.text for token in tokens).lstrip()


def after(token: Token) -> Position:
    """The place just past a token, where something missing belongs."""
    source, line, column, length = token.position
    return Position(source, line, column + length)


def check_length(length: int, source: Source) -> None:
    if length > MAX_SOURCE_LENGTH:
        raise ShaderError(
            f"the shader is longer than {MAX_SOURCE_LENGTH:,} characters",
            Position(source, 1),
            "keep large tables in textures",
        )


@lru_cache(maxsize=128)
def tokenize(piece: Piece, strict: bool = False) -> Sequence[Run]:
    """Cached, since both stages and every variant of an effect read the same pieces."""
    source = piece.source
    text, line_starts = _join_continued_lines(piece, strict)
    line = source.text.count("\n", 0, piece.start) + 1
    starts = iter(line_starts)
    line_start, next_start = next(starts), next(starts)

    runs: list[Run] = []
    tokens: list[Token] = []
    in_directive, line_is_empty, previous_end = False, True, -1
    for match in re.finditer((_BLANKS if strict else _LENIENT_BLANKS) + _TOKENS, text + "\n", re.VERBOSE | re.ASCII):
        kind = match.lastindex or OTHER
        if kind == _COMMENT:
            continue
        start, end = match.span(kind)
        while start >= next_start:
            line, line_start, next_start = line + 1, next_start, next(starts)
        if kind == _NEWLINE:
            if in_directive:
                if len(tokens) > 1 and tokens[1].text == "line":
                    tokens.append(Token(END, "", Position(source, line)))
                runs.append(Run(tokens, True))
                tokens, in_directive = [], False
            line_is_empty = True
            continue
        word = text[start:end]
        position = Position(source, line, start - line_start + 1, end - start)
        if kind == _OPEN_COMMENT:
            raise ShaderError("this comment never ends", position, "close it with '*/'")
        if line_is_empty and word == "#":
            if tokens:
                runs.append(Run(tokens, False))
            tokens, in_directive = [], True
        tokens.append(Token(kind, word, position, start != previous_end))
        line_is_empty, previous_end = False, end
    if tokens:
        runs.append(Run(tokens, False))
    return runs


def _join_continued_lines(piece: Piece, strict: bool) -> tuple[str, list[int]]:
    """The text with each backslash and line feed pair gone, and the offsets in it at which the file's lines start."""
    check_length(len(piece.text), piece.source)
    text = piece.text if strict else _SECOND_BYTE.sub(r"\1 ", piece.text)
    starts = [piece.source.text.rfind("\n", 0, piece.start) + 1 - piece.start]
    removed = 0
    for match in _LINE_END.finditer(text):
        if match[0] != "\n":
            removed += len(match[0])
        starts.append(match.end() - removed)
    starts.append(len(text) + 1)
    return (re.sub(r"\\\r?\n", "", text) if removed else text), starts
