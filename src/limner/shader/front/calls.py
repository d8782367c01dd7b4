"""Picks the function that a call means, and emits the call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from limner.errors import Position, ShaderError
from limner.shader.front.builtin_functions import (
    DERIVATIVE_NAMES,
    FUNCTION_NAMES,
    OPERATORS,
    Signature,
    function_signatures,
)
from limner.shader.front.context import Context, widens
from limner.shader.front.dialect import DERIVATIVES, ES300, TYPES
from limner.shader.front.emitter import Emitter, Place, Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.rules import Rules
from limner.shader.front.scopes import Overload
from limner.shader.front.textures import TEXTURE_NAMES, look_up, offered_lookups, texture_signatures
from limner.shader.ir import Instruction, Op, Stage, Storage
from limner.shader.types import UINT, Base, Numeric, Struct, Type

Types = tuple[Type, ...]

TRYING = "each overload that is tried"
_FORMS_SHOWN = 4


class Argument(NamedTuple):
    source: Value | Place
    value: Value
    position: Position


def builtin_signatures(name: str) -> dict[Types, Signature]:
    if name in FUNCTION_NAMES:
        return function_signatures(name)
    return texture_signatures(name) if name in TEXTURE_NAMES else {}


def offered_forms(rules: Rules, name: str) -> list[Types]:
    """The forms of a built-in function that this version and stage have. The rest are the shader's to define."""
    if name in TEXTURE_NAMES:
        return offered_lookups(rules, name)
    if name not in FUNCTION_NAMES or (name in DERIVATIVE_NAMES and rules.stage is Stage.VERTEX):
        return []
    has_all = rules.version >= ES300 or (name in DERIVATIVE_NAMES and DERIVATIVES in rules.extensions)
    return [types for types, signature in function_signatures(name).items() if has_all or not signature.is_300]


def writable(target: Value | Place, position: Position, action: str) -> Place:
    """`action` completes "cannot ...", as "assign to" does."""
    if not isinstance(target, Place):
        what = "a constant" if isinstance(target, Constant) else "the result of an expression"
        raise ShaderError(f"cannot {action} {what}", position)
    if target.lock:
        name = f"'{target.variable.name}'" if target.variable.name else "this"
        raise ShaderError(f"cannot {action} {name}: {target.lock}", position, "copy it to a local variable first")
    parts = target.swizzle or target.cells
    if len(set(parts)) < len(parts):
        raise ShaderError(f"cannot {action} a swizzle that repeats a component", position)
    return target


def check_callable(context: Context, name: Token) -> None:
    if name.text in context.broken:
        raise context.broken[name.text]
    scopes = context.scopes
    meaning = scopes.find(name.text)
    exists = name.text in FUNCTION_NAMES or name.text in TEXTURE_NAMES or scopes.overloads(name.text)
    if meaning is None and not exists:
        known = [*scopes.names(list, Struct), *FUNCTION_NAMES, *TEXTURE_NAMES, *TYPES]
        raise context.unknown(name, "function", sorted(known))
    if meaning is not None and not isinstance(meaning, list):
        if not exists:
            raise ShaderError(f"{name} is not a function", name.position)
        message = f"the variable {name} hides the function of that name"
        context.rules.tolerate("hidden-function", message, name.position, "rename the variable")


def call(context: Context, name: Token, arguments: Sequence[Argument], undisturbed: bool) -> Value:
    """`undisturbed` says that no argument had a side effect."""
    context.emit.position = name.position
    given = tuple([argument.value.type for argument in arguments])
    builtins = builtin_signatures(name.text)
    # The user's version of a built-in function may well be a wrapper round it.
    overloads = {
        overload.types: overload
        for overload in context.scopes.overloads(name.text)
        if overload is not context.caller or overload.types not in builtins
    }
    context.emit.spend(len(overloads), TRYING)
    types = given
    if given not in overloads and given not in builtins:
        types = _nearest(context, name, given, dict.fromkeys([*overloads, *builtins]))
        arguments = [
            argument._replace(value=context.coerce(argument.value, type, argument.position, f"this argument of {name}"))
            for argument, type in zip(arguments, types)
        ]
    if types in overloads:
        return call_user(context, name, overloads[types], arguments, undisturbed)
    return _call_builtin(context, name, builtins[types], arguments)


def _nearest(context: Context, name: Token, given: Types, forms: Iterable[Types]) -> Types:
    """The form that needs the fewest implicit conversions. Of equals, the user's come first, and then floats."""

    def differences(form: Types) -> int:
        return sum(a != b for a, b in zip(given, form))

    forms = sorted(forms, key=lambda form: (abs(len(form) - len(given)), differences(form)))
    for form in forms:
        if len(form) == len(given) and all(a == b or widens(a, b) for a, b in zip(given, form)):
            return form
    symbol = context.scopes.globals.get(name.text)
    if symbol and isinstance(symbol.meaning, list):
        for later in symbol.meaning:
            if later.types == given:
                fix = f"move the declaration at {later.function.position} up"
                raise ShaderError(
                    f"{name.text}{context.describe(given)} is used before it is declared", name.position, fix
                )
    raise no_fit(context, name, given, forms)


def no_fit(context: Context, name: Token, given: Types, forms: Sequence[Types]) -> ShaderError:
    shown = ", ".join(name.text + context.describe(form) for form in forms[:_FORMS_SHOWN])
    fix = f"there is {shown}{' and more' * (len(forms) > _FORMS_SHOWN)}"
    return ShaderError(f"{name} cannot be called with {context.describe(given)}", name.position, fix)


def _output(name: Token, argument: Argument) -> Place:
    place = writable(argument.source, argument.position, f"let {name} write to")
    if place.type != argument.value.type:
        raise ShaderError(f"{name} writes {argument.value.type} here, not {place.type}", argument.position)
    return place


def call_user(
    context: Context, name: Token, overload: Overload, arguments: Sequence[Argument], undisturbed: bool
) -> Value:
    emit = context.emit
    context.calls.setdefault(overload, name.position)
    outputs = {
        index: _output(name, argument)
        for index, (parameter, argument) in enumerate(zip(overload.parameters, arguments))
        if parameter.direction != "in"
    }
    written = [place.variable for place in outputs.values()]
    operands: list[Instruction] = []
    copies: list[tuple[Place, Place]] = []
    for index, argument in enumerate(arguments):
        place = outputs.get(index)
        if place is None:
            operands.append(emit.use(argument.value))
            continue
        # GLSL copies in and out. A whole local that nothing else touches can stand in for the copy.
        whole = place.variable.storage is Storage.LOCAL and not (place.steps or place.swizzle or place.cells)
        if not (whole and undisturbed and written.count(place.variable) == 1):
            copy = emit.temporary(place.type, argument.value)
            copies.append((place, copy))
            place = copy
        operands.append(emit.emit(Op.REF, place.type, (), place.variable))
    result = emit.call(overload.function, *operands)
    emit.effects += 1
    for place, copy in copies:
        emit.write(place, emit.read(copy))
    return result


def _call_builtin(context: Context, name: Token, signature: Signature, arguments: Sequence[Argument]) -> Value:
    rules, emit, result = context.rules, context.emit, signature.result
    values = [argument.value for argument in arguments]
    is_derivative = name.text in DERIVATIVE_NAMES
    if is_derivative:
        rules.needs_stage(str(name), name.position, Stage.FRAGMENT)
    if signature.is_300 and (rules.version < ES300 or rules.translated):
        what = name.text + context.describe(value.type for value in values)
        respelt = name.text in ("texture", "textureProj") or (name.text, rules.stage) == ("textureLod", Stage.VERTEX)
        rules.needs_300(what, name.position, DERIVATIVES if is_derivative else None, respelt=respelt)

    if name.text in TEXTURE_NAMES:
        return look_up(context, name, result, values)
    if name.text in OPERATORS:
        return emit.apply(OPERATORS[name.text], result, values)
    if name.text == "mix" and isinstance(values[2].type, Numeric) and values[2].type.base is Base.BOOL:
        return emit.apply(Op.SELECT, result, values[::-1])
    if name.text == "modf":
        emit.write(_output(name, arguments[1]), emit.apply(Op.BUILTIN, result, values[:1], "trunc"))
        return emit.use(fraction(emit, values[0]))
    return emit.apply(Op.BUILTIN, result, values, name.text)


def fraction(emit: Emitter, x: Value) -> Value:
    """`modf`'s. `x - trunc(x)` would lose the sign of a zero, and could be fused with a product that gives `x`."""

    def builtin(name: str, operand: Value) -> Value:
        return emit.apply(Op.BUILTIN, function_signatures(name)[operand.type,].result, (operand,), name)

    size = builtin("floatBitsToUint", emit.combine(Op.SUB, builtin("abs", x), builtin("abs", builtin("trunc", x))))
    sign = emit.combine(Op.AND, builtin("floatBitsToUint", x), Constant(UINT, (1 << 31,)))
    return builtin("uintBitsToFloat", emit.combine(Op.OR, size, sign))
