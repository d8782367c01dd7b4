"""Compiles an effect's variants, and checks each distinct stage once."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from limner.effects.effect import Effect, Pass
from limner.effects.shaders import Macros, Shaders, Variant
from limner.effects.shadertoy import Shadertoy
from limner.effects.unity.reader import UnityShader
from limner.errors import LimnerError, Position, ShaderError
from limner.shader import matching
from limner.shader.front import ShaderWarning
from limner.shader.front.audit import Audit
from limner.shader.ir import Module, Storage
from limner.tools.check import cocos
from limner.tools.check.findings import Finding, is_in_file
from limner.tools.check.precision import check_precision, check_shared_precision
from limner.tools.check.webgl1 import check_webgl1

Tokens = dict[str, str]

_CG_CODES = "uncalled-error", "ignored-initializer", "unlinked-semantic"
MAX_VALUES = 16  # Of one macro. Of a longer range, as many are tried, spread from end to end.


def chosen(each: Pass, macros: Macros) -> Tokens:
    """The macros that make a difference to a pass, as tokens: those that it reads, unless they are at their default."""
    options, names = each.shaders.choices, each.shaders.survey.names
    tokens = {name: str(int(value) if isinstance(value, bool) else value) for name, value in macros.items()}
    return {
        name: token
        for name, token in tokens.items()
        if name in names and not (name in options and token == options[name].default)
    }


def switched(each: Pass) -> Iterator[Tokens]:
    """Each other value of each macro, alone."""
    for name, option in each.choices.items():
        last, count = len(option.values) - 1, min(len(option.values), MAX_VALUES)
        values = [option.values[last * step // max(count - 1, 1)] for step in range(count)]
        yield from ({name: value} for value in values if value != option.default)


def spelt(each: Pass, tokens: Tokens) -> str | None:
    return ", ".join(f"{name}={token}" for name, token in tokens.items() if name not in each.macros) or None


class Compiler:
    """`findings` grows by the warnings of each variant that it is asked for."""

    def __init__(self, effect: Effect) -> None:
        self.findings: list[Finding] = []
        self._generation, self._is_toy = effect.generation, isinstance(effect, Shadertoy)
        self._is_for_web = not isinstance(effect, UnityShader)
        self._audit = Audit(translated=effect.generation is not None)
        self._results: dict[tuple[Shaders, frozenset[tuple[str, str]]], Variant | LimnerError] = {}
        self._linked: dict[tuple[Module, Module], Variant] = {}
        self._checked: set[Module] = set()

    @property
    def count(self) -> int:
        return len(self._results)

    def variants(self, shaders: Shaders) -> list[Variant]:
        """Those that have compiled."""
        found = [each for (owner, _), each in self._results.items() if owner is shaders and isinstance(each, Variant)]
        return list(dict.fromkeys(found))

    def variant(self, each: Pass, macros: Macros) -> Variant | LimnerError:
        tokens = chosen(each, {**macros, **each.macros})
        key = each.shaders, frozenset(tokens.items())
        if key not in self._results:
            found: list[Finding] = []
            try:
                self._results[key] = self._compile(each.shaders, tokens, found)
            except LimnerError as error:
                self._results[key] = error
            kept = [one for one in found if not (one.code.startswith("webgl1") and self._is_only_300(one))]
            self.findings += [replace(one, variant=spelt(each, tokens)) for one in kept]
        return self._results[key]

    def _is_only_300(self, finding: Finding) -> bool:
        return (finding.file, finding.line) in self._audit.only_300

    def _compile(self, shaders: Shaders, tokens: Tokens, found: list[Finding]) -> Variant:
        self._audit.warnings.clear()
        if not self._is_for_web:
            with self._audit.listening():
                variant = Variant(shaders, tokens, *shaders.compile(tokens))
            own = [each for each in self._audit.warnings if each.code in _CG_CODES and is_in_file(each.position)]
            found += [Finding.at(each.position, each.code, each.message, each.fix) for each in own]
            return variant
        stages: tuple[Module, ...] = ()
        try:
            with self._audit.listening():
                stages = vertex, fragment = shaders.compile(tokens)
        finally:
            found += self._language(self._audit.warnings, stages)
        for module in stages:
            if module not in self._checked:
                self._checked.add(module)
                found += self._stage(module)
        if (vertex, fragment) not in self._linked:
            self._linked[vertex, fragment] = Variant(shaders, tokens, vertex, fragment)
            found += [*check_shared_precision(vertex, fragment), *_check_varyings(vertex, fragment)]
        return self._linked[vertex, fragment]

    def _language(self, warnings: Collection[ShaderWarning], stages: Iterable[Module]) -> Iterator[Finding]:
        # A forgotten include is put first, and so above the author's default precision.
        is_mended = any(each.code == "missing-include" for each in warnings)
        for warning in warnings:
            if self._generation and cocos.is_accepted(warning, self._generation):
                continue
            code, message, position, fix = warning
            if code == "precision" and self._is_toy:
                continue  # The site sets it.
            if code == "missing-include":
                if not self._generation:
                    continue  # Shadertoy and three.js declare these names for their users.
                fix = re.sub(r"include '<chunk (?:2x/)?(.*)>'", r"add '#include <\1>'", fix or "")
            if is_in_file(position):
                yield Finding.at(position, code, message, fix)
            elif code == "precision" and not is_mended and (own := _first_own_place(stages)):
                yield Finding.at(own, code, message, f"{fix} before the first #include")

    def _stage(self, module: Module) -> Iterator[Finding]:
        yield from check_precision(module)
        if module in self._audit.for_webgl1:
            yield from check_webgl1(module)
        if self._generation:
            yield from cocos.check_uniforms(module)


def _first_own_place(stages: Iterable[Module]) -> Position | None:
    """In the fragment stage, which alone has no default precision for floats."""
    places: list[Position | None] = []
    for module in list(stages)[-1:]:
        places += [each.position for each in module.variables] + [each.position for each in module.functions]
    return next(filter(is_in_file, places), None)


def _check_varyings(vertex: Module, fragment: Module) -> Iterator[Finding]:
    """Linking here minds only those that are read, and a browser all that are declared."""
    sent = {each.name: each for each in matching.interface(vertex, Storage.OUTPUT)}
    for each in matching.interface(fragment, Storage.INPUT):
        if each.position and is_in_file(each.position):
            try:
                matching.check_supplied(each, sent, fragment)
                if each.name in sent:
                    matching.check_types("varying", sent[each.name], each)
            except ShaderError as error:
                yield Finding.at(each.position, "stage-mismatch", error.message, error.fix)
