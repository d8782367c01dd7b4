"""Checks expressions and lowers them, left to right."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limner.errors import ShaderError, did_you_mean
from limner.shader.front import access, calls, operators, syntax
from limner.shader.front.builtin_functions import FUNCTION_NAMES
from limner.shader.front.builtin_variables import VARIABLE_NAMES, builtin_variable
from limner.shader.front.constructors import construct, one
from limner.shader.front.context import Context, widens
from limner.shader.front.dialect import ES300, TYPES
from limner.shader.front.emitter import Arm, Place, Value, is_cheap
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import NUMBER, Token
from limner.shader.front.limits import MAX_ARRAY_LENGTH, MAX_COMPONENTS
from limner.shader.front.literals import number
from limner.shader.front.syntax import Expression, token_of
from limner.shader.ir import Block, Op
from limner.shader.types import BOOL, INT, UINT, VOID, Array, Numeric, Sampler, Type, holds

Coded = list[tuple[Block, Value]]  # Values, each with its code.

BOOLEANS = {"true": Constant(BOOL, (True,)), "false": Constant(BOOL, (False,))}


class Expressions:
    """A result is a `Constant` exactly when GLSL calls the expression constant."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.emit = context.emit
        self._opened: Expression | None = None  # What a member is being picked from, less any subscript.
        self._handlers: dict[type, Callable[[Any], Value | Place]] = {
            Token: self._atom,
            syntax.Chain: self._chain,
            syntax.Prefix: self._prefix,
            syntax.Postfix: self._step,
            syntax.Assignment: self._assignment,
            syntax.Choice: self._choice,
            syntax.Comma: self._comma,
            syntax.Subscript: self._subscript,
            syntax.Field: self._field,
            syntax.Method: self._method,
            syntax.Call: self._call,
        }

    def evaluate(self, node: Expression) -> Value | Place:
        return self._handlers[type(node)](node)

    def value(self, node: Expression) -> Value:
        return self.emit.read(self._handlers[type(node)](node))

    def condition(self, node: Expression) -> Value:
        return self._boolean(self.value(node), token_of(node), "a condition")

    def constant_integer(self, node: Expression, what: str) -> int:
        value, position = self.value(node), token_of(node).position
        if value.type != INT and value.type != UINT:
            raise ShaderError(f"{what} must be an integer, not {value.type}", position)
        if not isinstance(value, Constant):
            raise ShaderError(f"{what} must be a constant", position, "use a literal, a 'const' or a macro")
        return int(value.values[0])

    def array(self, element: Type, size: syntax.Size, implied: int | None = None) -> Array:
        """The array type that brackets make. If they are empty, its length is `implied`."""
        position = (size.token if size.length is None else token_of(size.length)).position
        length = implied if size.length is None else self.constant_integer(size.length, "the length of an array")
        if length is None:
            raise ShaderError("this array needs a length", position, "write one, or initialise it with an array")
        if element == VOID or isinstance(element, Array):
            raise ShaderError(f"GLSL ES has no arrays of {element}", size.token.position)
        if not 1 <= length <= MAX_ARRAY_LENGTH:
            raise ShaderError(f"an array's length must be from 1 to {MAX_ARRAY_LENGTH:,}, not {length}", position)
        if length * element.size > MAX_COMPONENTS:
            raise ShaderError(f"this array holds more than {MAX_COMPONENTS:,} numbers", position)
        return Array(element, length)

    def _boolean(self, value: Value, token: Token, what: str) -> Value:
        if value.type != BOOL:
            raise ShaderError(f"{what} must be bool, not {value.type}", token.position, "compare it with something")
        return value

    def _atom(self, token: Token) -> Value | Place:
        context = self.context
        self.emit.position = token.position
        if token.kind == NUMBER:
            constant = number(token)
            context.rules.check_length("syntax", token.text, token.position)
            if token.text[-1] in "uUfF" and constant.type != INT:
                context.rules.needs_300(f"the suffix of {token}", token.position)
            return constant
        meaning = context.scopes.find(token.text)
        if isinstance(meaning, Place) and token is not self._opened and access.is_block(meaning):
            fix = f"use its members, as in {token.text}.name"
            context.rules.tolerate("operand", f"the block {token} is not a value", token.position, fix)
        if isinstance(meaning, Place | Constant):
            return context.mention(token, meaning)
        if token.text in BOOLEANS:
            return BOOLEANS[token.text]
        if token.text in VARIABLE_NAMES:
            return context.mention(token, builtin_variable(context, token))
        if meaning is not None or token.text in TYPES:
            raise ShaderError(f"{token} is not a variable", token.position)
        known = [*context.scopes.names(Place, Constant), *sorted(VARIABLE_NAMES), *BOOLEANS]
        raise context.unknown(token, "name", [*known, "break", "continue", "discard", "return"])

    def _chain(self, node: syntax.Chain) -> Value:
        left = self.value(node.first)
        for token, operand in node.rest:
            if token.text in ("&&", "||"):
                left = self._short_circuit(token, left, operand)
            else:
                left = self._binary(token, token.text, left, self.value(operand))
        return left

    def _binary(self, token: Token, symbol: str, left: Value, right: Value) -> Value:
        return operators.binary(self.context, token, symbol, left, right)

    def _short_circuit(self, token: Token, left: Value, operand: Expression) -> Value:
        emit, what = self.emit, f"each side of {token}"
        self._boolean(left, token, what)
        emit.depth += 1
        with emit.into([]) as block:
            right = self._boolean(self.value(operand), token, what)
        emit.depth -= 1
        return self._logical(token, left, block, right)

    def _logical(self, token: Token, left: Value, block: Block, right: Value) -> Value:
        """`block` is the code of `right`, which need not run if `left` decides."""
        emit = self.emit
        emit.position = token.position
        if is_cheap(block):
            emit.block += block
            return emit.combine(Op.AND if token.text == "&&" else Op.OR, left, right)
        result = emit.temporary(BOOL, left)
        with emit.when(emit.use(left if token.text == "&&" else emit.negate(left))):
            emit.block += block
            emit.write(result, right)
        return emit.read(result)

    def _prefix(self, node: syntax.Prefix) -> Value:
        if node.token.text in ("++", "--"):
            return self._step(node)
        return operators.unary(self.context, node.token, self.value(node.operand))

    def _step(self, node: syntax.Prefix | syntax.Postfix) -> Value:
        emit, token = self.emit, node.token
        place = calls.writable(self.evaluate(node.operand), token.position, f"apply {token} to")
        emit.position = token.position
        old = emit.read(place)
        base = operators.check_operand(self.context, token, old, operators.NUMBERS).base
        new = emit.combine(Op.ADD if token.text == "++" else Op.SUB, old, one(base))
        emit.write(place, new)
        return new if isinstance(node, syntax.Prefix) else old

    def _assignment(self, node: syntax.Assignment) -> Value:
        context, emit, token = self.context, self.emit, node.token
        place = calls.writable(self.evaluate(node.target), token_of(node.target).position, "assign to")
        value = self.value(node.value)
        emit.position = token.position
        if token.text != "=":
            value = self._binary(token, token.text[:-1], emit.read(place), value)
        context.check_whole(place.type, token.position, "assigned")
        result = emit.use(context.coerce(value, place.type, token.position, "the assigned value"))
        emit.write(place, result)
        return result

    def _arms(self, node: syntax.Choice, test: Callable[[Expression], Value]) -> tuple[Coded, Coded]:
        """The tests and the results, each lowered into a block of its own."""
        emit = self.emit
        tests: Coded = []
        results: Coded = []
        nesting = emit.nesting_of(len(node.arms)) or 2
        emit.depth += nesting
        for condition, result in [*node.arms, (None, node.otherwise)]:
            if condition is not None:
                with emit.into([]) as block:
                    tests.append((block, test(condition)))
            with emit.into([]) as block:
                results.append((block, self.value(result)))
        emit.depth -= nesting
        emit.position = node.token.position
        return tests, results

    def _choice(self, node: syntax.Choice) -> Value:
        context, emit, position = self.context, self.emit, node.token.position
        tests, results = self._arms(node, self.condition)
        type = results[0][1].type
        for _, value in results:
            type = value.type if widens(type, value.type) else type
        self._check_operand(type, node.token)
        for index, (block, value) in enumerate(results):
            with emit.into(block):
                results[index] = block, context.coerce(value, type, position, "each result of '?:'")
        return self._select(type, tests, results)

    def _select(self, type: Type, tests: Coded, results: Coded) -> Value:
        """The result that goes with the first test that holds, or else the last. Each comes with its code."""
        emit = self.emit
        if all(isinstance(value, Constant) for _, value in tests + results):
            chosen = [isinstance(test, Constant) and test.values[0] for _, test in tests]
            return results[[*chosen, True].index(True)][1]
        if isinstance(type, Numeric) and all(is_cheap(block) for block, _ in tests[1:] + results):
            emit.block += [node for block, _ in tests + results for node in block]
            value = results[-1][1]
            for (_, test), (_, result) in reversed(list(zip(tests, results))):
                value = emit.select(emit.use(test), emit.use(result), emit.use(value))
            return value
        place = None if type == VOID else emit.temporary(type)
        for block, value in results if place else ():
            with emit.into(block):
                assert place is not None
                emit.write(place, value)
        emit.alternatives([Arm(*test, body) for test, (body, _) in zip(tests, results)], results[-1][0])
        return emit.read(place) if place else Constant(VOID, ())

    def _check_operand(self, type: Type, token: Token) -> None:
        if holds(type, Sampler):
            raise ShaderError(f"{token} cannot be applied to samplers", token.position)
        # 3.00 makes these optional, and WebGL leaves them out. 1.00 has no operator for arrays but '[]'.
        if holds(type, Array) or (type == VOID and self.context.rules.version >= ES300):
            self.context.rules.tolerate("operand", f"WebGL does not apply {token} to {type}", token.position)

    def _comma(self, node: syntax.Comma) -> Value:
        values = []
        for operand in node.operands:
            values.append(self.value(operand))
            self._check_operand(values[-1].type, node.token)
        is_constant = self.context.rules.version < ES300 and all(isinstance(value, Constant) for value in values)
        return values[-1] if is_constant or values[-1].type == VOID else self.emit.use(values[-1])

    def _subscript(self, node: syntax.Subscript) -> Value | Place:
        whole, index = self.evaluate(node.whole), self.value(node.subscript)
        return access.subscript(self.context, whole, index, node.token, token_of(node.subscript).position)

    def _open(self, whole: Expression) -> Value | Place:
        self._opened = whole.whole if isinstance(whole, syntax.Subscript) else whole
        return self.evaluate(whole)

    def _field(self, node: syntax.Field) -> Value | Place:
        return access.field(self.context, self._open(node.whole), node.token)

    def _method(self, node: syntax.Method) -> Value:
        type, name = self._open(node.whole).type, node.token
        if name.text != "length" or not isinstance(type, Array):
            fix = f"write {name.text}(value)" if name.text in FUNCTION_NAMES else did_you_mean(name.text, ["length"])
            raise ShaderError(f"{type} has no method {name}", name.position, fix)
        self.context.rules.needs_300("'.length()'", name.position)
        return Constant(INT, (type.length,))

    def _call(self, node: syntax.Call) -> Value:
        context, emit, name = self.context, self.emit, node.token
        type = context.find_type(name)
        if type is None and node.size:
            raise context.unknown(name, "type", context.type_names())
        if type is None:
            calls.check_callable(context, name)
        effects = emit.effects
        arguments = []
        for argument in node.arguments:
            source = self.evaluate(argument)
            arguments.append(calls.Argument(source, emit.read(source), token_of(argument).position))
        if type is None:
            return calls.call(context, name, arguments, undisturbed=effects == emit.effects)
        if node.size:
            context.rules.needs_300("an array constructor", name.position)
            type = self.array(type, node.size, len(arguments))
        values, places = [each.value for each in arguments], [each.position for each in arguments]
        return construct(context, type, name.position, values, places)
