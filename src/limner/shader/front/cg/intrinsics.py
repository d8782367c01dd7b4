"""HLSL's intrinsic functions, texture lookups aside."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from limner.errors import ShaderError
from limner.shader.front.calls import fraction
from limner.shader.front.cg import operators
from limner.shader.front.cg.conversions import convert, joined, rows_of
from limner.shader.front.cg.site import NOTHING, Site
from limner.shader.front.cg.terms import Term
from limner.shader.front.cg.types import Shape, spell, type_of
from limner.shader.front.dialect import numeric
from limner.shader.front.emitter import Value
from limner.shader.front.fold import Constant
from limner.shader.ir import Op, Stage
from limner.shader.types import BOOL, FLOAT, UINT, VEC2, VEC3, VEC4, Base, Numeric

_PRODUCTS = (1, 2, 3, 4, 5, 6, 7, 8, 16)  # Exponents that HLSL's compiler multiplies out.


def _same(name: str) -> Callable[..., Term]:
    return lambda x, *others: x.call(name, *others)


def _test(name: str, x: Term) -> Term:
    return x.call(name, result=numeric(Base.BOOL, x.type.rows))


def _pow(x: Term, y: Term) -> Term:
    """Shaders rely on a small whole power of a negative number, which the general form makes NaN."""
    exponents = set(y.value.values) if isinstance(y.value, Constant) else set()
    if len(exponents) != 1 or (exponent := exponents.pop()) not in _PRODUCTS:
        return x.call("pow", y)
    result = x
    for bit in bin(int(exponent))[3:]:
        result = result * result * x if bit == "1" else result * result
    return result


def _sign(x: Term) -> Term:
    return ((x > 0) if x.type.base is Base.UINT else x.call("sign")).to(Base.INT)


def _count_bits(x: Term) -> Term:
    x = x.to(Base.UINT)
    x = x - (x >> 1 & 0x55555555)
    x = (x & 0x33333333) + (x >> 2 & 0x33333333)
    return (x + (x >> 4) & 0x0F0F0F0F) * 0x01010101 >> 24


def _reverse_bits(x: Term) -> Term:
    x = x.to(Base.UINT)
    for shift, mask in ((1, 0x55555555), (2, 0x33333333), (4, 0x0F0F0F0F), (8, 0x00FF00FF), (16, 0x0000FFFF)):
        x = x >> shift & mask | (x & mask) << shift
    return x


def _highest_bit(x: Term) -> Term:
    """Of a negative int, the highest 0."""
    bits = (x < 0).choose(~x, x) if x.type.base is Base.INT else x
    for shift in (1, 2, 4, 8, 16):
        bits = bits | bits >> shift
    return _count_bits(bits).to(x.type.base) - 1


def _exponent(x: Term) -> Term:
    return x.equals(0).choose(0, ((x.view(Base.INT) >> 23 & 0xFF) - 126).to(Base.FLOAT))


def _mantissa(x: Term) -> Term:
    return x.equals(0).choose(0, (x.view(Base.UINT) & 0x807FFFFF | 0x3F000000).view(Base.FLOAT))


_UNCHANGED = "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 sqrt floor ceil trunc degrees radians"
_DERIVATIVES = {f"dd{axis}{grain}": f"dFd{axis}" for axis in "xy" for grain in ("", "_coarse", "_fine")}
_DERIVATIVES["fwidth"] = "fwidth"
# By the least and the greatest base that they work in, and by their number of arguments.
_BY_COMPONENT: dict[tuple[Base, Base, int], dict[str, Callable[..., Term]]] = {
    (Base.FLOAT, Base.FLOAT, 1): {
        **{name: _same(name) for name in _UNCHANGED.split()},
        **{name: _same(theirs) for name, theirs in _DERIVATIVES.items()},
        "frac": _same("fract"),
        "rsqrt": _same("inversesqrt"),
        "round": _same("roundEven"),
        "saturate": lambda x: x.call("clamp", 0, 1),
        "rcp": lambda x: 1 / x,
        "log10": lambda x: x.call("log2") * math.log10(2),
        "isnan": partial(_test, "isnan"),
        "isinf": partial(_test, "isinf"),
        "isfinite": lambda x: ~(_test("isnan", x) | _test("isinf", x)),
        "f32tof16": lambda x: x.each(lambda each: each.join(0).call("packHalf2x16", result=UINT)),
    },
    (Base.FLOAT, Base.FLOAT, 2): {
        "atan2": _same("atan"),
        "step": _same("step"),
        "pow": _pow,
        "fmod": operators.fmod,
        "ldexp": lambda x, exponent: x * exponent.call("exp2"),
    },
    (Base.FLOAT, Base.FLOAT, 3): {"lerp": _same("mix"), "smoothstep": _same("smoothstep")},
    (Base.INT, Base.FLOAT, 1): {
        "abs": lambda x: x if x.type.base is Base.UINT else x.call("abs"),
        "sign": _sign,
        **{f"as{base}": partial(Term.view, base=base) for base in (Base.FLOAT, Base.INT, Base.UINT)},
        "f16tof32": lambda x: x.to(Base.UINT).each(lambda each: each.call("unpackHalf2x16", result=VEC2)[0]),
    },
    (Base.INT, Base.FLOAT, 2): {"min": _same("min"), "max": _same("max")},
    (Base.INT, Base.FLOAT, 3): {
        # GLSL leaves `clamp` open when the bounds cross, where HLSL gives the upper one.
        "clamp": lambda x, low, high: x.call("max", low).call("min", high),
        "mad": lambda a, b, c: a * b + c,
        "fma": lambda a, b, c: a * b + c,
    },
    (Base.INT, Base.UINT, 1): {
        "countbits": _count_bits,
        "reversebits": _reverse_bits,
        "firstbithigh": _highest_bit,
        "firstbitlow": lambda x: _highest_bit((x & 0 - x).to(Base.UINT)).to(x.type.base),
    },
}


def _by_component(least: Base, most: Base, formula: Callable[..., Term], site: Site) -> Value:
    if site.name.text in _DERIVATIVES:
        site.context.rules.needs_stage(str(site.name), site.name.position, Stage.FRAGMENT)
    return site.apply(formula, least, most)


def _geometric(site: Site) -> Value:
    first, *rest = site.vectors(len(site.arguments))
    return first.call(site.name.text, *rest, result=FLOAT if site.name.text in ("length", "distance") else None).value


def _refract(site: Site) -> Value:
    incident, normal = site.vectors(2)
    return incident.call("refract", normal, site.term(2, FLOAT)).value


def _reduce(site: Site, name: str, flags: Value) -> Value:
    """`any` or `all` of a scalar, vector or matrix of bools."""
    emit, (shape,) = site.context.emit, site.context.shapes(site.name, [flags])
    if shape.is_matrix:
        columns = [_reduce(site, name, emit.part_of(flags, index)) for index in range(shape.columns)]
        flags = joined(emit, numeric(Base.BOOL, shape.columns), columns)
    return flags if flags.type == BOOL else emit.apply(Op.BUILTIN, BOOL, (flags,), name)


def _any_or_all(site: Site) -> Value:
    return _reduce(site, site.name.text, site.apply(lambda x: x, Base.BOOL, Base.BOOL))


def _clip(site: Site) -> Value:
    emit = site.context.emit
    site.context.rules.needs_stage(str(site.name), site.name.position, Stage.FRAGMENT)
    with emit.when(emit.use(_reduce(site, "any", site.apply(lambda x: x < 0, Base.INT)))):
        emit.jump(Op.DISCARD)
    return NOTHING


def _transpose(site: Site) -> Value:
    emit, (value,), (shape,) = site.context.emit, site.values, site.context.shapes(site.name, site.values)
    if not shape.is_matrix:
        return value
    type = type_of(Shape(shape.base, shape.columns, shape.rows, True))
    if isinstance(type, Numeric):
        return emit.apply(Op.BUILTIN, type, (value,), "transpose")
    return joined(emit, type, rows_of(emit, value))


def _of_square(site: Site) -> Value:
    emit, name, (shape,) = site.context.emit, site.name, site.context.shapes(site.name, site.values)
    if shape.rows != shape.columns or shape.size == 1:
        raise ShaderError(f"{name} takes a square matrix, not {spell(site.values[0].type)}", name.position)
    matrix = convert(emit, site.values[0], numeric(Base.FLOAT, shape.rows, shape.rows))
    return emit.apply(Op.BUILTIN, matrix.type if name.text == "inverse" else FLOAT, (matrix,), name.text)


def _sincos(site: Site) -> Value:
    for index, name in ((1, "sin"), (2, "cos")):
        site.give(index, site.apply(_same(name), Base.FLOAT, count=1))
    return NOTHING


def _split(given: Callable[[Term], Term], returned: Callable[[Term], Term], site: Site) -> Value:
    site.give(1, site.apply(given, Base.FLOAT, count=1))
    return site.apply(returned, Base.FLOAT, count=1)


def _lit(site: Site) -> Value:
    diffuse, half, power = (site.term(index, FLOAT) for index in range(3))
    specular = ((diffuse < 0) | (half < 0)).choose(0, half.call("pow", power))
    return diffuse.like(1).join(diffuse.call("max", 0), specular, 1).value


def _dst(site: Site) -> Value:
    a, b = site.term(0, VEC4), site.term(1, VEC4)
    return a.like(1).join(a[1] * b[1], a[2], b[3]).value


INTRINSICS: dict[str, tuple[int, Callable[[Site], Value]]] = {
    **{
        name: (count, partial(_by_component, least, most, formula))
        for (least, most, count), formulas in _BY_COMPONENT.items()
        for name, formula in formulas.items()
    },
    **dict.fromkeys(("length", "normalize"), (1, _geometric)),
    **dict.fromkeys(("distance", "reflect"), (2, _geometric)),
    "faceforward": (3, _geometric),
    "refract": (3, _refract),
    "dot": (2, lambda site: operators.dot(*site.vectors(2, Base.INT)).value),
    "cross": (2, lambda site: site.term(0, VEC3).call("cross", site.term(1, VEC3)).value),
    "mul": (2, lambda site: operators.mul(site.context, site.name, *site.values)),
    "transpose": (1, _transpose),
    "determinant": (1, _of_square),
    "inverse": (1, _of_square),
    "any": (1, _any_or_all),
    "all": (1, _any_or_all),
    "clip": (1, _clip),
    "sincos": (3, _sincos),
    "modf": (2, partial(_split, _same("trunc"), lambda x: Term(x.emit, fraction(x.emit, x.value)))),
    "frexp": (2, partial(_split, _exponent, _mantissa)),
    "lit": (3, _lit),
    "dst": (2, _dst),
    "D3DCOLORtoUBYTE4": (1, lambda site: (site.term(0, VEC4)[2, 1, 0, 3] * 255.001953).to(Base.INT).value),
}

UNSUPPORTED_INTRINSICS = {
    name: feature
    for feature, names in {
        "texture shaders": "noise",
        "doubles": "asdouble",
        "shader model 5's video instructions": "msad4",
        "debug output": "abort errorf printf",
        "read-write buffers": """InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore
            InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor""",
        "compute shaders": " ".join(
            f"{scope}MemoryBarrier{sync}" for scope in ("All", "Device", "Group") for sync in ("", "WithGroupSync")
        ),
        "shading by sample": """EvaluateAttributeAtSample EvaluateAttributeAtCentroid EvaluateAttributeSnapped
            GetRenderTargetSampleCount GetRenderTargetSamplePosition""",
        "rectangle textures": "texRECT texRECTproj",
        "ray tracing": "TraceRay",
    }.items()
    for name in names.split()
}
