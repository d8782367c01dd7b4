"""Picks the function that a call in Cg means, and emits the call."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.calls import TRYING, Argument, call_user, no_fit, writable
from limner.shader.front.cg import conversions
from limner.shader.front.cg.effects import Effects, effects_of
from limner.shader.front.cg.functions import CgFunctions, CgOverload, without
from limner.shader.front.cg.intrinsics import INTRINSICS, UNSUPPORTED_INTRINSICS
from limner.shader.front.cg.site import Site
from limner.shader.front.cg.textures import LOOKUPS
from limner.shader.front.cg.types import TYPES, spell, unsupported
from limner.shader.front.emitter import Emitter, Place, Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.reach import Reach
from limner.shader.front.scopes import Overload
from limner.shader.ir import Block, Function, Op, Storage, instructions

_MAX_LOWERING_DEPTH = 3  # Each function that is lowered in the middle of another takes Python's stack.


class Calls:
    def __init__(self, functions: CgFunctions, lower_chunk: Callable[[Overload], None]) -> None:
        self.functions = functions
        self.context = functions.context
        self.reach = Reach(self.context, self._lower)
        self._lower_chunk = lower_chunk
        self._lowering: list[Overload] = []
        self._overloads: dict[Function, Overload] = {}  # Those that have been called.
        self._effects: dict[Overload, Effects] = {}  # Of a function's own code, without that of its callees.

    def _lower(self, overload: Overload) -> None:
        self._lowering.append(overload)
        try:
            if isinstance(overload, CgOverload):
                self.functions.lower(overload)
            else:
                with self.context.elsewhere(0, [], {}):
                    self._lower_chunk(overload)
        finally:
            self._lowering.pop()

    def _visible(self, name: str) -> list[Overload]:
        """In the order of their declarations."""
        context = self.context
        chunk = context.chunks.scopes.globals.get(name)
        theirs = chunk.meaning if chunk and isinstance(chunk.meaning, list) else []
        own = self.functions.family(name).overloads if name in self.functions.nodes else []
        return [*theirs, *(each for each in own if each.order <= context.scopes.horizon)]

    def _is_own_method(self, name: Token) -> bool:
        this = self.context.this
        return this is not None and bool(self.functions.family(name.text, this.type).overloads)

    def check(self, name: Token) -> None:
        text, nodes = name.text, self.functions.nodes
        if text in INTRINSICS or text in LOOKUPS or self._visible(text) or self._is_own_method(name):
            return
        if text in nodes:
            fix = f"move the declaration at {nodes[text][0][1].name.position} up"
            late = ShaderError(f"{name} is used before it is declared", name.position, fix)
            raise next(iter(self.functions.family(text).faults), late)
        if text in UNSUPPORTED_INTRINSICS:
            raise unsupported(UNSUPPORTED_INTRINSICS[text], name, name.position)
        if self.context.scopes.find(text) is not None:
            raise ShaderError(f"{name} is not a function", name.position)
        raise self.context.unknown(name, "function", [*nodes, *INTRINSICS, *LOOKUPS, *TYPES])

    def call(self, name: Token, arguments: list[Argument], undisturbed: bool, *, on_first: bool = False) -> Value:
        context, emit = self.context, self.context.emit
        emit.position = name.position
        if not on_first and context.this and self._is_own_method(name):
            on_first, arguments = True, [Argument(context.this, emit.read(context.this), name.position), *arguments]
        if on_first:
            return self._method(name, arguments, undisturbed)
        is_intrinsic = name.text in INTRINSICS or name.text in LOOKUPS
        overloads = self._visible(name.text)
        # A function that replaces another may well be a wrapper round it.
        others = [each for each in overloads if each is not context.caller]
        if is_intrinsic or (context.caller and any(each.types == context.caller.types for each in others)):
            overloads = others
        cost, best = _best(emit, overloads, arguments)
        site = Site(context, name, arguments)
        if name.text in LOOKUPS and (best is None or cost >= conversions.RESHAPING):
            return LOOKUPS[name.text](site)
        if name.text in INTRINSICS:
            count, run = INTRINSICS[name.text]
            if best is None or (cost >= conversions.RESHAPING and count == len(arguments)):
                site.needs(count)
                return run(site)
        if best is None:
            raise next(iter(self.functions.family(name.text).faults), self._no_fit(name, overloads, arguments))
        return self._call(name, best, arguments, undisturbed)

    def _no_fit(self, name: Token, overloads: Sequence[Overload], arguments: Sequence[Argument]) -> ShaderError:
        hidden = any(isinstance(each, CgOverload) and each.is_method for each in overloads)
        given = tuple([each.value.type for each in arguments[hidden:]])
        return no_fit(self.context, name, given, [each.types[hidden:] for each in overloads])

    def _method(self, name: Token, arguments: list[Argument], undisturbed: bool) -> Value:
        source, value, position = arguments[0]
        overloads, faults = self.functions.family(name.text, value.type)
        if not overloads:
            raise next(iter(faults), ShaderError(f"{spell(value.type)} has no method {name}", name.position))
        if not isinstance(source, Place) or source.lock or source.variable.storage is Storage.UNIFORM:
            arguments[0] = Argument(self.context.emit.temporary(value.type, value), value, position)
        best = _best(self.context.emit, overloads, arguments)[1]
        if best is None:
            raise self._no_fit(name, overloads, arguments)
        return self._call(name, best, arguments, undisturbed)

    def _call(self, name: Token, overload: Overload, arguments: list[Argument], undisturbed: bool) -> Value:
        context, emit = self.context, self.context.emit
        if isinstance(overload, CgOverload):
            arguments = [
                *arguments,
                *(self._default(overload, at) for at in range(len(arguments), len(overload.types))),
            ]
            bound = tuple([(at, each) for at in overload.objects() if (each := _global(arguments[at].source))])
            arguments = without(arguments, bound)
            overload = overload.given(bound)
        emit.position = name.position
        passed, outputs = [], []
        for parameter, (source, value, position) in zip(overload.parameters, arguments):
            type = parameter.type
            if value.type != type and parameter.direction != "in":
                copy = emit.temporary(type)
                outputs.append((writable(source, position, f"let {name} write to"), copy, position))
                if parameter.direction == "inout":
                    emit.write(copy, conversions.convert(emit, value, type))
                source, value = copy, emit.read(copy)
            passed.append(Argument(source, context.coerce(value, type, position, f"this argument of {name}"), position))
        self._overloads[overload.function] = overload
        result = call_user(context, name, overload, passed, undisturbed)
        for place, copy, position in outputs:
            emit.write(place, context.coerce(emit.read(copy), place.type, position, f"what {name} writes"))
        return result

    def _default(self, overload: CgOverload, index: int) -> Argument:
        node, expressions = overload.defaults[index], self.functions.declarations.expressions
        assert node is not None
        token = syntax.token_of(node)
        with self.context.scopes.at_file_level(overload.order - 1):
            if isinstance(node, syntax.Braces):
                value = expressions.filled(overload.types[index], list(map(expressions.value, node.items)), token)
            else:
                value = expressions.value(node)
        return Argument(value, value, token.position)

    def effects(self, block: Block) -> Effects:
        """Those of some code and of all that it calls. What cannot be told yet counts as writing."""
        called = [self._overloads[each.attr] for each in instructions(block) if each.op is Op.CALL]
        found, seen = effects_of(block), set(called)
        while called and Effects.WRITES not in found:
            self.context.emit.spend(1, "each function that a condition's operands reach")
            overload = called.pop()
            is_too_deep = overload not in self.reach.lowered and len(self._lowering) >= _MAX_LOWERING_DEPTH
            if overload.definition is None or overload in self._lowering or is_too_deep:
                return Effects.WRITES
            callees = [callee for callee, _ in self.reach.calls(overload) if callee not in seen]
            if overload not in self._effects:
                self._effects[overload] = effects_of(overload.function.body, overload.function.parameters)
            found |= self._effects[overload]
            seen.update(callees)
            called += callees
        return found


def _global(source: Value | Place) -> Place | Constant | None:
    is_whole = isinstance(source, Place) and source.variable.storage is Storage.UNIFORM and not source.steps
    return source if isinstance(source, Constant) or (is_whole and isinstance(source, Place)) else None


def _best(emit: Emitter, overloads: Sequence[Overload], arguments: Sequence[Argument]) -> tuple[int, Overload | None]:
    """The overload that needs the mildest conversions, with their cost. Of equals, the latest."""
    best: tuple[int, Overload | None] = 0, None
    for overload in overloads:
        emit.spend(1 + len(overload.types), f"{TRYING}, and its parameters")
        missing = len(overload.types) - len(arguments)
        if missing < 0 or (missing and not (isinstance(overload, CgOverload) and all(overload.defaults[-missing:]))):
            continue
        costs: list[int | None] = []
        for parameter, argument in zip(overload.parameters, arguments):
            given = argument.value.type
            costs += [conversions.cost(given, parameter.type)] * (parameter.direction != "out")
            costs += [conversions.cost(parameter.type, given)] * (parameter.direction != "in")
        if None not in costs and (best[1] is None or sum(filter(None, costs)) <= best[0]):
            best = sum(filter(None, costs)), overload
    return best
