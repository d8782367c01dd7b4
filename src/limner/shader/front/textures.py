"""The texture functions: their signatures, and the one instruction that they all become."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from limner.errors import ShaderError
from limner.shader.front.builtin_functions import Signature
from limner.shader.front.context import Context
from limner.shader.front.dialect import ES300, SAMPLERS, TEXTURE_LOD, TYPES, numeric
from limner.shader.front.emitter import Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.limits import MAX_TEXEL_OFFSET, MIN_TEXEL_OFFSET
from limner.shader.front.rules import Rules
from limner.shader.ir import Lookup, LookupMode, Op, Stage
from limner.shader.types import FLOAT, INT, Base, Dimension, Numeric, Sampler, Type


class _Form(NamedTuple):
    mode: LookupMode
    projects: bool = False
    offsets: bool = False


_LEVELS = {"": LookupMode.IMPLICIT, "Lod": LookupMode.LOD, "Grad": LookupMode.GRAD}
_FORMS = {
    **{
        f"texture{projection}{level}{offset}": _Form(mode, bool(projection), bool(offset))
        for projection in ("", "Proj")
        for level, mode in _LEVELS.items()
        for offset in ("", "Offset")
    },
    "texelFetch": _Form(LookupMode.FETCH),
    "texelFetchOffset": _Form(LookupMode.FETCH, offsets=True),
    "textureSize": _Form(LookupMode.SIZE),
}
# Each name of 1.00, with its name in 3.00 and the one sampler that it takes.
_LEGACY = {
    f"texture{shape}{projection}{level}": (f"texture{projection}{level.removesuffix('EXT')}", TYPES[f"sampler{shape}"])
    for shape, projection in (("2D", ""), ("2D", "Proj"), ("Cube", ""))
    for level in ("", "Lod", "LodEXT", "GradEXT")
}
TEXTURE_NAMES = frozenset(_FORMS) | frozenset(_LEGACY)


def _exists(form: _Form, sampler: Sampler) -> bool:
    dimension, mode = sampler.dimension, form.mode
    if dimension is Dimension.CUBE and (form.projects or form.offsets or mode is LookupMode.FETCH):
        return False
    if dimension is Dimension.ARRAY and form.projects:
        return False
    if sampler.shadow and mode is LookupMode.FETCH:
        return False
    if sampler.shadow and dimension is not Dimension.D2:
        return mode is not LookupMode.LOD and not (form.offsets and mode is LookupMode.IMPLICIT)
    return True


def _parameter_lists(form: _Form, sampler: Sampler) -> list[tuple[Type, ...]]:
    """What follows the sampler."""
    if form.mode is LookupMode.SIZE:
        return [(INT,)]
    axes, length = sampler.axes, sampler.coordinates
    base = Base.INT if form.mode is LookupMode.FETCH else Base.FLOAT
    gradient = numeric(Base.FLOAT, axes)
    level = {LookupMode.LOD: (FLOAT,), LookupMode.GRAD: (gradient, gradient), LookupMode.FETCH: (INT,)}
    rest = (*level.get(form.mode, ()), *[numeric(Base.INT, axes)] * form.offsets)
    lengths = sorted({length + 1, 4}) if form.projects else [length]
    lists: list[tuple[Type, ...]] = [(numeric(base, each), *rest) for each in lengths]
    if form.mode is LookupMode.IMPLICIT and not (sampler.shadow and sampler.dimension is Dimension.ARRAY):
        lists += [(*parameters, FLOAT) for parameters in lists]
    return lists


@cache
def texture_signatures(name: str) -> dict[tuple[Type, ...], Signature]:
    modern, only = _LEGACY.get(name, (name, None))
    form = _FORMS[modern]
    signatures: dict[tuple[Type, ...], Signature] = {}
    for sampler in SAMPLERS:
        if only in (None, sampler) and _exists(form, sampler):
            result = sampler.extent if form.mode is LookupMode.SIZE else sampler.texel
            for parameters in _parameter_lists(form, sampler):
                signatures[sampler, *parameters] = Signature(result, only is None)
    return signatures


def offered_lookups(rules: Rules, name: str) -> list[tuple[Type, ...]]:
    """The forms of a texture function that this version has, and in 1.00 this stage."""
    forms = list(texture_signatures(name))
    if name in _FORMS or rules.version >= ES300:
        return forms if name in _FORMS and rules.version >= ES300 else []
    if _legacy_stage(name) not in (None, rules.stage) or (name.endswith("EXT") and TEXTURE_LOD not in rules.extensions):
        return []
    lacks_bias = _FORMS[_LEGACY[name][0]].mode is LookupMode.IMPLICIT and rules.stage is Stage.VERTEX
    return [form for form in forms if not (lacks_bias and form[-1] == FLOAT)]


def _legacy_stage(name: str) -> Stage | None:
    """The only stage that has this function of 1.00."""
    return Stage.VERTEX if name.endswith("Lod") else Stage.FRAGMENT if name.endswith("LodEXT") else None


def look_up(context: Context, name: Token, result: Type, arguments: Sequence[Value]) -> Value:
    """Emit a call whose arguments match one of the signatures."""
    rules, emit = context.rules, context.emit
    form = _FORMS.get(name.text) or _legacy_form(context, name)
    sampler, coordinate, *rest = arguments
    assert isinstance(sampler.type, Sampler) and isinstance(coordinate.type, Numeric)

    mode, offset = form.mode, None
    if form.offsets:
        offset = texel_offset(name, rest.pop(0 if mode is LookupMode.IMPLICIT else -1))
    if form.projects:
        divisor = emit.part_of(coordinate, coordinate.type.rows - 1)
        coordinate = emit.combine(Op.DIV, emit.pick(coordinate, range(sampler.type.coordinates)), divisor)
    if mode is LookupMode.IMPLICIT and rest:
        rules.needs_stage(f"{name} with a bias", name.position, Stage.FRAGMENT)
        mode = LookupMode.BIAS
    elif mode is LookupMode.IMPLICIT and rules.stage is Stage.VERTEX:
        mode, rest = LookupMode.LOD, [Constant(FLOAT, (0.0,))]
    operands = [emit.use(value) for value in (sampler, coordinate, *rest)]
    return emit.emit(Op.TEXTURE, result, operands, Lookup(mode, offset))


def _legacy_form(context: Context, name: Token) -> _Form:
    rules = context.rules
    modern = _LEGACY[name.text][0]
    is_extension = name.text.endswith("EXT")
    rules.needs_100(str(name), name.position, f"'{modern}'", TEXTURE_LOD if is_extension else None)
    if (stage := _legacy_stage(name.text)) not in (None, rules.stage):
        fix = "leave out 'EXT'" if is_extension else f"use '{name.text}EXT'"
        rules.tolerate("version", f"{name} is only for {stage} shaders", name.position, fix)
    return _FORMS[modern]


def texel_offset(name: Token, value: Value) -> tuple[int, ...]:
    if not isinstance(value, Constant):
        raise ShaderError(f"the offset of {name} must be constant", name.position, "add it to the coordinate instead")
    if not all(MIN_TEXEL_OFFSET <= each <= MAX_TEXEL_OFFSET for each in value.values):
        raise ShaderError(f"the offset of {name} must be from {MIN_TEXEL_OFFSET} to {MAX_TEXEL_OFFSET}", name.position)
    return tuple(map(int, value.values))
