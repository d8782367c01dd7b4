"""The front end's entry point."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from limner.errors import UsageError
from limner.shader.front.dialect import ES100, ES300, EXTENSIONS
from limner.shader.front.lexer import Text, as_piece, as_pieces
from limner.shader.front.remembering import remembered
from limner.shader.front.rules import ShaderWarning
from limner.shader.ir import Module, Stage

if TYPE_CHECKING:
    from limner.shader.front.attempts import Supply
    from limner.shader.front.preprocessor import Defines, Include


def compile_shader(
    source: Text | Iterable[Text],
    stage: Stage,
    *,
    defines: Defines | None = None,
    include: Include | None = None,
    supply: Supply | None = None,
    warn: Callable[[ShaderWarning], None] | None = None,
    version: int = ES100,
    strict: bool = False,
    extensions: Collection[str] = EXTENSIONS,
    webgl2: bool = False,
) -> Module:
    """Compile one stage from a text, or from several in a row. A fault raises `ShaderError`.

    `defines` are macros that the text cannot redefine or undefine. `include` is given the name in an #include and its
    position, and returns the text, or None if there is none; each text is read once. `supply` is given a name that
    nothing declares, and may return the include that was forgotten. `version` is that of a text with no #version.
    `extensions` are those that the text may enable. In `webgl2`, 1.00 may have names as long as 3.00's.

    If `strict`, whatever a browser refuses is an error. If not, code whose meaning is plain compiles, and `warn` is
    told of each such fault. Functions that are never called are checked only if one of the two is set.
    """
    if version not in (ES100, ES300):
        raise UsageError(f"there is no GLSL ES {version!r}", fix="use 100 or 300")
    pieces = as_pieces(source) or [as_piece("")]
    settings = Stage(stage), dict(defines or {}), version, strict, sorted(extensions), webgl2

    def make(include: Include | None, supply: Supply | None) -> Module:
        from limner.shader.front.attempts import compile_stage  # A stage that is on disk needs none of the parser.

        return compile_stage(list(pieces), *settings, include, supply, warn)

    return make(include, supply) if warn or strict else remembered(make, pieces, settings, include, supply)
