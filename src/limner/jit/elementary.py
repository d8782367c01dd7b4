"""Elementary functions on float32, as our own polynomials, so that every machine gives the same bits.

The coefficients are minimax fits. Each function is within a few units in the last place of its result's scale.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from limner.jit.dtypes import F32, I32, U32, DType
from limner.jit.emitter import current
from limner.jit.values import Value, clamp, fma, llvm_type, maximum, minimum, pure, select, sqrt

_ROUND = 1.5 * 2**23  # Adding it rounds a small float to an integer, which is then in the low bits.
_F16 = DType("half", "f", 16)
_SIGN = -(2**31)
_PI_HIGH, _PI_LOW = 3.1415927410125732, -8.742277657347586e-08
_SIN = (-0.16666657, 0.008333016, -0.00019806548, 2.5999034e-06)
_EXP2 = (1.0, 0.693147, 0.24022242, 0.055507336, 0.009671513, 0.0013264727)
_LOG2 = (1.4426948, -0.7213548, 0.48093647, -0.36017302, 0.28676483, -0.24922906, 0.23643911, -0.14772193)
_ATAN = (-0.3333166, 0.19962704, -0.13976581, 0.09794234, -0.057773575, 0.023040125, -0.0043554027)


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """The coefficients start with the constant term."""
    total = fma(x, coefficients[-1], coefficients[-2])
    for coefficient in coefficients[-3::-1]:
        total = fma(total, x, coefficient)
    return total


def _odd(x: Value, coefficients: Sequence[float]) -> Value:
    square = x * x
    return fma(polynomial(square, coefficients), square * x, x)


def times_sign(x: Value, of: Value) -> Value:
    return (x.view(I32) ^ (of.view(I32) & _SIGN)).view(F32)


def _wave(x: Value, half_turns: Value, parity: Value) -> Value:
    rest = fma(half_turns, -_PI_LOW, fma(half_turns, -_PI_HIGH, x))
    # Past 2^22 half turns the reduction fails, and only the clamp keeps the result a possible one.
    return clamp(_odd((rest.view(I32) ^ (parity.view(I32) << 31)).view(F32), _SIN), -1.0, 1.0)


def sin(x: Value) -> Value:
    rounded = fma(x, 1 / math.pi, _ROUND)
    return _wave(x, rounded - _ROUND, rounded)


def cos(x: Value) -> Value:
    rounded = fma(x, 1 / math.pi, 0.5) + _ROUND
    return _wave(x, rounded - _ROUND - 0.5, rounded)


def exp2(x: Value) -> Value:
    """NaN gives 0. A denormal result is only within 2^-127."""
    x = clamp(x, -127.0, 128.0)
    rounded = x + (_ROUND + 1)
    half = polynomial(x - (rounded - (_ROUND + 1)), [each / 2 for each in _EXP2])
    # Added to the exponent, since the factor 2^128 is not a float, though the results just under it are.
    return (half.view(I32) + (rounded.view(I32) << 23)).view(F32)


def _log2_of_positive(x: Value) -> Value:
    offset = x.view(I32) - 0x3F3504F3  # The bits of √½, which leaves a mantissa from there to √2.
    near_one = ((offset & 0x7FFFFF) + 0x3F3504F3).view(F32) - 1.0
    return fma(polynomial(near_one, _LOG2), near_one, (offset >> 23).to(F32))


def log2(x: Value) -> Value:
    return select(x > 0, select(x < math.inf, _log2_of_positive(x), x), select(x == 0, -math.inf, math.nan))


def exp(x: Value) -> Value:
    return exp2(x * math.log2(math.e))


def log(x: Value) -> Value:
    return log2(x) * math.log(2)


def power(x: Value, y: Value | float) -> Value:
    """Where x is not positive, a result that GLSL leaves open is that of x = 0."""
    return exp2(select(x > 0, _log2_of_positive(x), -(2.0**100)) * y)


def atan2(y: Value, x: Value) -> Value:
    """atan2(0, 0) is 0."""
    low, high = minimum(abs(x), abs(y)), maximum(abs(x), abs(y))
    angle = _odd(select(low == 0, 0.0, low / high), _ATAN)
    angle = select(abs(y) > abs(x), math.pi / 2 - angle, angle)
    return times_sign(select(x < 0, math.pi - angle, angle), y)


def _other_leg(x: Value) -> Value:
    return sqrt(maximum((1.0 - x) * (1.0 + x), 0.0))


def _within_one(x: Value, angle: Value) -> Value:
    """NaN beyond ±1, as on GPUs. The few steps by which a dot product of unit vectors may pass 1 count as 1."""
    return select(abs(x) <= 1 + 2.0**-20, angle, math.nan)


def asin(x: Value) -> Value:
    return _within_one(x, atan2(x, _other_leg(x)))


def acos(x: Value) -> Value:
    return _within_one(x, atan2(_other_leg(x), x))


def to_half(x: Value) -> Value:
    """The 16 bits of the nearest half-precision float, in a uint32."""
    size = abs(x)
    bits = size.view(U32)
    normal = (bits + 0xC8000FFF + ((bits >> 13) & 1)) >> 13  # Moves the exponent, and rounds ties to even.
    small = (size + 0.5).view(U32) - 0x3F000000
    half = select(size < 2.0**-14, small, select(size < 65520.0, normal, 0x7C00))
    return select(x != x, 0x7E00, half | ((x.view(U32) >> 16) & 0x8000))


def round_to_half(x: Value) -> Value:
    if current().target.isa == "baseline":
        return from_half(to_half(x))
    half = pure(f"fptrunc {x} to {llvm_type(_F16, x.lanes)}", _F16, x.lanes, x)
    return pure(f"fpext {half} to {x.llvm}", F32, x.lanes, half)


def from_half(half: Value) -> Value:
    """The float that the low 16 bits stand for."""
    bits = (half & 0x7FFF) << 13
    size = select(bits < 0x0F800000, (bits.view(F32) * 2.0**112).view(U32), bits | 0x7F800000)
    return (size | ((half & 0x8000) << 16)).view(F32)
