"""Which language a shader is held to, and what happens when it strays."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from limner.errors import Position, ShaderError
from limner.shader.front.dialect import ES300, EXTENSIONS, MAX_NAME_LENGTH
from limner.shader.ir import Stage


class ShaderWarning(NamedTuple):
    """Something that runs here, but that a browser would refuse."""

    code: str
    message: str
    position: Position
    fix: str | None = None


class Rules:
    """Strict and lenient mode make the same checks. They differ only in what `tolerate` does."""

    language = "GLSL"
    has_c_preprocessor = False

    def __init__(self, stage: Stage, version: int, strict: bool, translated: bool = False) -> None:
        self.stage = stage
        self.version = version
        self.strict = strict
        self.translated = translated  # A tool will write this 3.00 text as 1.00 too.
        self.versioned: set[tuple[str, int]] = set()  # If so, the files' lines under a test of `__VERSION__`.
        self.offered: Collection[str] = EXTENSIONS
        self.extensions: set[str] = set()  # Those that the text has enabled.
        self.watched: set[str] = set()  # Those of them that it has set to `warn`.
        self.webgl2 = False
        self.all_invariant = False
        self.warnings: dict[ShaderWarning, None] = {}  # An ordered set: a macro may repeat a fault at one position.
        self._reported: set[str] = set()

    def check_length(self, code: str, text: str, position: Position) -> None:
        """WebGL's limit on a token."""
        if len(text) > (longest := MAX_NAME_LENGTH[ES300 if self.webgl2 else self.version]):
            self.tolerate(code, f"this is longer than {longest} characters", position)

    def warn(self, code: str, message: str, position: Position, fix: str | None = None) -> None:
        self.warnings[ShaderWarning(code, message, position, fix)] = None

    def tolerate(self, code: str, message: str, position: Position, fix: str | None = None) -> None:
        """Report a fault whose meaning is plain. If this returns, the caller carries on with that meaning."""
        if self.strict:
            raise ShaderError(message, position, fix)
        self.warn(code, message, position, fix)

    def tolerate_once(self, code: str, message: str, position: Position, fix: str | None = None) -> None:
        """For a fault that shows in many places and is fixed in one."""
        if message not in self._reported:
            self._reported.add(message)
            self.tolerate(code, message, position, fix)

    def needs_300(self, what: str, position: Position, extension: str | None = None, *, respelt: bool = False) -> None:
        """Note a use of something that came with 3.00, or before that with an extension.

        It is `respelt` if 1.00 has it under other words, which a translator knows.
        """
        if self.translated and not respelt and extension not in self.extensions:
            if extension:
                fix = f"add '#pragma extension([{extension}, __VERSION__ < 300])'"
                self.warn("webgl1-extension", f"{what} needs an extension in WebGL 1", position, fix)
            else:
                fix = "do without it, or put it under '#if __VERSION__ >= 300' with another way in '#else'"
                self.warn("webgl1-feature", f"{what} is not in WebGL 1", position, fix)
        if self.version >= ES300:
            return
        if extension:
            self.needs_extension(what, position, extension)
        else:
            self.tolerate("version", f"{what} needs GLSL ES 3.00", position, "start the shader with '#version 300 es'")

    def needs_100(self, what: str, position: Position, instead: str, extension: str | None = None) -> None:
        """Note a use of something that 3.00 dropped."""
        if self.version >= ES300:
            self.tolerate("version", f"{what} is not in GLSL ES 3.00", position, f"use {instead}")
        elif extension:
            self.needs_extension(what, position, extension)

    def needs_extension(self, what: str, position: Position, extension: str) -> None:
        if extension not in self.extensions:
            self.tolerate("extension", f"{what} needs an extension", position, f"add '#extension {extension} : enable'")
        elif extension in self.watched:
            self.warn("extension", f"{what} uses {extension}, which is set to 'warn'", position)

    def needs_stage(self, what: str, position: Position, stage: Stage) -> None:
        if self.stage is not stage:
            raise ShaderError(f"{what} is only for {stage} shaders", position)
