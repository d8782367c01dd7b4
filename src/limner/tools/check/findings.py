"""What a check finds, and the codes that name each kind."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from limner.errors import LimnerError, Position

Severity = Literal["error", "warning"]

COMPILE_ERROR, BAD_FILE = "compile-error", "bad-file"

CODES = {
    # Variants.
    "broken-variant": "a combination of macros that no material uses does not compile",
    "unchecked": "a pass needs a part of Cocos that Limner does not have",
    "ignored-state": "a Unity pass asks for Conservative True, or a later target's blend or mask, which Limner lacks",
    "fallback": "a Unity SubShader needs what Limner does not have, so a later one or the FallBack is drawn",
    # What Cocos refuses.
    "loose-uniform": "a uniform that is not a sampler is outside any block",
    "block-layout": "a uniform block holds a vec3, a small array or padding, or has an instance name",
    "unknown-include": "an included chunk is not one of Cocos's",
    "missing-include": "a name is used without the include that declares it",
    "unknown-key": "a key of the CCEffect block means nothing where it is",
    "bad-value": "a value of the CCEffect block, or of a Unity tag, is not one that its key takes",
    "unsupported": "a render state has no effect in WebGL",
    # What any browser refuses.
    "version": "a word or a directive belongs to another version of GLSL",
    "extension": "an extension is used but not enabled, or does not exist",
    "implicit-conversion": "an int stands where a float is needed",
    "redeclared": "a name is declared twice",
    "redefined-builtin": "a function or a global has the name of a built-in function",
    "redefined-macro": "a macro is defined twice, differently",
    "undefined-macro": "#if reads a macro that is not defined",
    "hidden-function": "a variable hides a function that is called",
    "reserved-name": "a name is reserved",
    "missing-return": "a function never returns its value",
    "scalar-swizzle": "a scalar is swizzled",
    "dynamic-index": "an array of samplers, blocks or outputs has an index that is not constant",
    "initializer": "a global's initial value is not constant, or a uniform has one",
    "qualifier": "a qualifier is out of place",
    "layout": "a layout qualifier is out of place or missing",
    "operand": "an operator is applied to an array or to void",
    "preprocessor": "a directive is not as GLSL ES has it",
    "syntax": "a semicolon or a statement is missing or left over",
    "uncalled-error": "a function that is never called has an error",
    "stage-mismatch": "the two stages declare a varying differently, or only the fragment stage does",
    # What Unity accepts and the author hardly meant.
    "ignored-initializer": "a Cg uniform has an initial value, and reads 0 until it is set",
    "unlinked-semantic": "the vertex stage does not give a fragment input, which reads 0",
    # What WebGL 1 refuses.
    "webgl1-feature": "a function, type or operator came with GLSL ES 3.00",
    "webgl1-extension": "a derivative is used without its extension",
    "webgl1-loop": "a loop does not count from a constant to a constant",
    "webgl1-index": "an index is not made of constants and loop counters",
    "webgl1-limit": "there are more varyings or samplers than every device has",
    # Precision.
    "precision": "there is no default precision",
    "precision-mismatch": "a uniform has another precision in each stage",
    "precision-time": "the clock is kept in less than highp",
    "precision-position": "a vertex's position is kept in less than highp",
    "precision-range": "a constant is too large or too small for mediump arithmetic",
    # Properties and materials.
    "property-without-uniform": "a property sets no uniform",
    "property-type": "a property's value or target does not fit its uniform",
    "uniform-without-property": "no property lists a uniform, and no material sets it",
    "unknown-property": "a material sets a property that its effect lacks",
    "unknown-macro": "a material sets a macro that its effect lacks",
    "unknown-technique": "a material picks a technique that its effect lacks",
    "macro-value": "a material gives a macro a value that is not among its options",
    "texture-off": "a texture is not sampled, because its macro is off",
    "missing-texture": "a Unity material names a texture that is not in the project",
    "missing-effect": "a material's effect is not in the project",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """An error or a warning at a place in a file. Lines and columns count from 1."""

    severity: Severity
    code: str
    message: str
    file: str
    line: int = 1
    column: int = 1
    length: int = 1
    fix: str | None = None
    variant: str | None = None  # The macros under which it was first seen, unless the defaults show it.
    quote: str = ""  # The line, with carets under the place.

    @staticmethod
    def at(position: Position, code: str, message: str, fix: str | None = None) -> Finding:
        """It is a warning if `code` is in `CODES`, and else an error."""
        source, line, column, length = position
        severity: Severity = "warning" if code in CODES else "error"
        return Finding(severity, code, message, source.name, line, column, length, fix, None, position.quote())

    @staticmethod
    def of(error: LimnerError, code: str, path: Path) -> Finding:
        """It is placed in `path` if the error names no place in a file, as for a line of a built-in chunk."""
        place = error.position
        if place and is_in_file(place):
            return Finding.at(place, code, error.message, error.fix)
        message = f"{error.message} (at {place})" if place else error.message.removeprefix(f"{path}: ")
        return Finding("warning" if code in CODES else "error", code, message, str(path), fix=error.fix)

    @property
    def cause(self) -> str:
        """The message, with the variant that shows it."""
        return f"{self.message} (with {self.variant})" if self.variant else self.message

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.cause} [{self.code}]"
        return "\n".join(filter(None, (head, self.quote, self.fix)))


@dataclass(frozen=True, slots=True)
class Report:
    """The findings of a check, and how many effects, materials and variants it looked at."""

    findings: tuple[Finding, ...]  # By file and place.
    effects: int
    materials: int
    variants: int
    strict: bool = False

    @property
    def errors(self) -> list[Finding]:
        """The findings that always fail the check."""
        return [each for each in self.findings if each.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        """The findings that fail it only if it is `strict`."""
        return [each for each in self.findings if each.severity == "warning"]

    @property
    def ok(self) -> bool:
        """Whether the check passes."""
        return not (self.findings if self.strict else self.errors)


def is_in_file(position: Position | None) -> bool:
    """False for the text that Limner supplies, whose names are in angle brackets."""
    return position is not None and not position.source.name.startswith("<")


def distinct(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The first of each, by file and place. An error stands for the warnings that say the same."""
    kept: dict[object, Finding] = {}
    for each in sorted(findings, key=lambda each: each.severity):
        kept.setdefault((each.file, each.line, each.column, each.message), each)
    return tuple(sorted(kept.values(), key=lambda each: (each.file, each.line, each.column, each.code)))
