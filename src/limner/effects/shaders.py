"""The source of a pass's two stages, and the variants that macros make of it."""

from __future__ import annotations

import contextlib
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from limner.effects.inputs import Supplied, engine_uniform, usual_attribute
from limner.errors import Position, ShaderError, Source
from limner.resources import BaseTexture, RenderTexture
from limner.shader.ir import Builtin, Module, Storage
from limner.shader.matching import interface, unsupplied
from limner.shader.program import Program, SamplerSlot, Uniform
from limner.shader.reflection import leaves
from limner.shader.types import Dimension

if TYPE_CHECKING:
    from limner.effects.properties import Value
    from limner.gfx.descriptors import SamplerInfo
    from limner.shader.front import Survey

Macro = str | int | float | bool
Macros = Mapping[str, Macro]

BUILTIN_CHUNK = "<chunk "  # How the name of such a source starts.
ENGINE_MACROS = ("CC_", "LM_")  # How the names start that the engine sets, and a material does not.
_MAX_OPTIONS_TRIED = 12
_log = logging.getLogger("limner.effects")


def token(value: Macro) -> str:
    """1, 1.0 and True are one key to Python, but 1.0 is another token."""
    return str(int(value) if isinstance(value, bool) else value)


class Option(NamedTuple):
    """A macro that a material may set. Its values are GLSL tokens."""

    name: str
    values: Sequence[str] = ("0", "1")
    default: str = "0"
    position: Position | None = None
    editor: str | None = None  # The text of its `editor(...)` tag.


class Alias(NamedTuple):
    """A sampler that reads another's texture, or its own in another way."""

    texture: str
    sampler: SamplerInfo | str  # A name stands for the way in which that texture is sampled.


class Variant:
    """Both stages under one set of macros."""

    def __init__(self, shaders: Shaders, macros: Macros, vertex: Module, fragment: Module) -> None:
        from limner.shader.link import link

        self.vertex, self.fragment, self.macros = vertex, fragment, macros
        self.program = link(vertex, fragment)
        _check_stages(vertex, fragment, self.program)
        self.top_first = shaders.top_first
        self._flips_targets = shaders.flips_targets(macros)
        self.needs_every_attribute = shaders.needs_every_attribute
        self.supplied = shaders.supplied(self.program)
        self.attributes = shaders.attributes(self.program)
        self.aliases = shaders.aliases(fragment)

    def is_upside_down(self, sampler: str, texture: BaseTexture) -> bool:
        """Whether the texture's rows are in the other order than the shader expects."""
        if texture.dimension is not Dimension.D2 or texture.height == 1:
            return False
        if self._flips_targets and isinstance(texture, RenderTexture):
            return False
        return texture.top_first != (self.top_first or sampler.startswith("lm_"))  # Our chunks count from the top.

    @cached_property
    def declared(self) -> dict[str, Uniform | SamplerSlot]:
        """Every uniform of either stage, used or not."""
        variables = (*self.vertex.variables, *self.fragment.variables)
        return {part.name: part for each in variables if each.storage is Storage.UNIFORM for part in leaves(each, 0)}


def _check_stages(vertex: Module, fragment: Module, program: Program) -> None:
    """Linking lets these pass, but they would give a wrong picture and no word of why."""
    if program.vertex.builtin(Builtin.POSITION) is None:
        raise ShaderError("the vertex shader never writes gl_Position", vertex.entry.position)
    sent = [each.name for each in interface(vertex, Storage.OUTPUT)]
    read = {each.position for each in program.fragment.variables}
    for each in interface(fragment, Storage.INPUT):
        place = each.position
        if each.name not in sent and place and place in read and not place.source.name.startswith(BUILTIN_CHUNK):
            raise unsupplied(each, sent)


class Shaders(ABC):
    """Each language has a subclass. Nothing is compiled until a variant is asked for."""

    top_first = True  # Whether UV (0, 0) is an image's top left.
    needs_every_attribute = False  # Whether an input that the mesh lacks, and that has no usual name, is an error.
    keeps_camera = False  # Whether it still sees the camera as a sky or as post-processing, and places itself.
    shares_alpha = False  # Whether it may read back the alpha that was drawn into an opaque picture.
    blank_dimensions: tuple[Dimension, ...] = Dimension.D2, Dimension.CUBE  # Of samplers that may be left unset.

    def __init__(self) -> None:
        self._variants: dict[frozenset[tuple[str, str]], Variant] = {}

    def blank(self, sampler: str) -> str:
        """The name of the texture for a sampler that is no property, and that nothing has set."""
        return "white"

    def variant(self, macros: Macros) -> Variant:
        tokens = {name: token(value) for name, value in macros.items()}
        key = frozenset(tokens.items())
        if key not in self._variants:
            try:
                stages = self.compile(tokens)
            except ShaderError as error:
                raise self._explained(error, tokens) from None
            self._variants[key] = Variant(self, tokens, *stages)
            defines = " ".join(f"{name}={value}" for name, value in sorted(tokens.items()))
            _log.info("compiled a variant of %s: %s", self._file(stages), defines or "no macros")
        return self._variants[key]

    @staticmethod
    def _file(stages: tuple[Module, Module]) -> str:
        """The user's file, rather than a chunk or the text that is generated around it."""
        names = [f.position.source.name for stage in stages[::-1] for f in stage.functions[::-1] if f.position]
        return next((name for name in names if not name.startswith("<")), names[0])

    def _explained(self, error: ShaderError, macros: Macros) -> ShaderError:
        """A name is often undeclared because the option that declares it is off. If so, say which."""
        if error.message.startswith("undeclared"):
            off = [name for name in self.survey.tested if name in self.options and macros.get(name, "0") == "0"]
            for name in [name for name in off if not name.startswith(ENGINE_MACROS)][:_MAX_OPTIONS_TRIED]:
                with contextlib.suppress(ShaderError):
                    self.compile({**macros, name: "1"})
                    return ShaderError(error.message, error.position, f"it compiles with the macro {name} defined as 1")
        return error

    @cached_property
    def options(self) -> frozenset[str]:
        """The macros that the text asks about and leaves to others to define."""
        found = self.survey
        return frozenset((found.tested.keys() | found.checked.keys()) - found.defined.keys())

    @cached_property
    def choices(self) -> dict[str, Option]:
        """The options that are a material's to set, in the order of the text."""
        places = self.survey.checked | self.survey.tested
        own = [name for name in places if name in self.options and not name.startswith((*ENGINE_MACROS, "GL_", "__"))]
        return {name: Option(name, position=places[name]) for name in own}

    @cached_property
    def survey(self) -> Survey:
        return self.look_over()

    @abstractmethod
    def included(self) -> Iterable[Source]:
        """The other files that have been read for it so far."""

    @abstractmethod
    def look_over(self) -> Survey:
        """The directives of both stages."""

    @abstractmethod
    def compile(self, macros: Macros) -> tuple[Module, Module]:
        """The vertex and the fragment stage."""

    def flips_targets(self, macros: Macros) -> bool:
        """Whether the text turns render targets over by itself, and so wants them bottom row first."""
        return macros.get("SAMPLE_FROM_RT", "0") != "0"

    def keyed(self, defines: Macros, values: Mapping[str, Value]) -> Macros:
        """A material's defines, with the macros that its values imply."""
        return defines

    def combinations(self, choices: Mapping[str, Option]) -> int:
        """How many variants those macros make."""
        return math.prod(len(option.values) for option in choices.values())

    def aliases(self, fragment: Module) -> Mapping[str, Alias]:
        """By the sampler's name, for the variant that `compile` gave this stage of."""
        return {}

    def supplied(self, program: Program) -> dict[str, Supplied]:
        """The uniforms that the renderer fills, unless a material sets them."""
        return {name: meaning for name in program.uniforms if (meaning := engine_uniform(name))}

    def attributes(self, program: Program) -> dict[str, str | None]:
        """For each vertex input, the standard attribute that feeds it where a mesh has none of the input's own name."""
        return {variable.name: usual_attribute(variable.name) for variable in program.attributes}
