"""The user's functions in Cg: their heads, read when first called, and their bodies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from limner.errors import ShaderError
from limner.shader.front import access, syntax
from limner.shader.front.calls import TRYING
from limner.shader.front.cg.declarations import CgDeclarations, words_of
from limner.shader.front.cg.namespaces import SEPARATOR
from limner.shader.front.cg.preprocessor import is_library
from limner.shader.front.cg.statements import CgStatements
from limner.shader.front.cg.types import SAMPLER_STATE, TEXTURE_OBJECTS, spell
from limner.shader.front.emitter import Place
from limner.shader.front.fold import Constant
from limner.shader.front.scopes import Definition, Overload, Parameter
from limner.shader.ir import Function, Storage, Variable
from limner.shader.types import VOID, Struct, Type

Bound = tuple[tuple[int, Place | Constant], ...]  # Parameters, by number, that stand for a global.
_Item = TypeVar("_Item")
_MAX_COPIES = 256


def without(items: Sequence[_Item], bound: Bound) -> list[_Item]:
    """The parameters or arguments that are not bound."""
    places = dict(bound)
    return [each for at, each in enumerate(items) if at not in places]


def direction_of(parameter: syntax.Declaration) -> str:
    words = words_of(parameter)
    return "inout" if "inout" in words or words >= {"in", "out"} else "out" if "out" in words else "in"


class CgOverload(Overload):
    """A method's first parameter is `this`."""

    def __init__(self, node: syntax.FunctionDeclaration, result: Type, parameters: list[Parameter], order: int) -> None:
        super().__init__(Function(node.name.text, result, [], [], node.name.position), parameters, order)
        self.node = node
        self.is_method = len(parameters) > len(node.parameters)
        self.defaults = [*[None] * self.is_method, *(each.declarators[0].initializer for each in node.parameters)]
        if node.body:
            self.definition = Definition(node.name, parameters, node.body, order, {})
        self.bound: list[tuple[Parameter, Place | Constant]] = []
        self.original = self
        self._copies: dict[Bound, CgOverload] = {}

    @property
    def spelling(self) -> list[str]:
        return [each.type.token.text for each in self.node.parameters]

    def objects(self) -> list[int]:
        """The parameters that are texture objects or sampler states."""
        names = ["this"] * self.is_method + self.spelling
        return [at for at, type in enumerate(self.types) if type == SAMPLER_STATE or names[at] in TEXTURE_OBJECTS]

    def given(self, bound: Bound) -> CgOverload:
        """A copy without those parameters. A lookup has to know which texture goes with which state."""
        if bound and bound not in self._copies:
            if len(self._copies) == _MAX_COPIES:
                message = f"{self.node.name} is called with more than {_MAX_COPIES} sets of textures and states"
                raise ShaderError(message, self.node.name.position)
            kept = without(self.parameters, bound)
            copy = self._copies[bound] = CgOverload(self.node, self.function.result, kept, self.order)
            copy.is_method, copy.original = self.is_method, self
            copy.definition = self.definition and self.definition._replace(parameters=kept)
            copy.bound = [(self.parameters[at], meaning) for at, meaning in bound]
        return self._copies[bound] if bound else self


class Family(NamedTuple):
    """The functions of one name."""

    overloads: list[CgOverload]
    faults: list[ShaderError]  # Of heads that could not be read. They matter if no other overload fits.


class CgFunctions:
    def __init__(self, declarations: CgDeclarations) -> None:
        self.declarations = declarations
        self.context = declarations.context
        self.nodes: dict[str, list[tuple[int, syntax.FunctionDeclaration]]] = {}  # Each with its order.
        self._families: dict[tuple[Type | None, str], Family] = {}

    def register(self, node: syntax.FunctionDeclaration) -> None:
        self.nodes.setdefault(node.name.text, []).append((self.context.scopes.next_order(), node))

    def family(self, name: str, owner: Type | None = None) -> Family:
        """Functions, or the methods of `owner`."""
        if (owner, name) not in self._families:
            nodes: Sequence[tuple[int, syntax.FunctionDeclaration]] = () if owner else self.nodes.get(name, ())
            if owner in self.declarations.methods:
                order, struct = self.declarations.methods[owner]
                self.context.emit.spend(
                    len(struct.methods) // 16, "each method that is searched", struct.token.position
                )
                nodes = [(order, node) for node in struct.methods if node.name.text == name]
                nodes = [*nodes, *self.nodes.get(f"{owner}{SEPARATOR}{name}", ())] if nodes else ()
            family = Family([], [])
            for order, node in nodes:
                self.context.emit.spend(len(family.overloads), TRYING, node.name.position)
                try:
                    with self.context.elsewhere(order, [], {}):
                        overload = self._head(node, order, owner)
                except ShaderError as error:
                    family.faults.append(error)
                else:
                    _add(family.overloads, overload)
            self._families[owner, name] = family
        return self._families[owner, name]

    def _head(self, node: syntax.FunctionDeclaration, order: int, owner: Type | None) -> CgOverload:
        declarations = self.declarations
        result = declarations.expressions.sized(declarations.base_type(node.result), node.result.size)
        self.context.check_whole(result, node.result.token.position, "returned")
        parameters = [Parameter(node.name._replace(text="this"), owner, "inout", False, None)] if owner else []
        for each in node.parameters:
            words, declarator = words_of(each), each.declarators[0]
            type = declarations.type_of(declarations.base_type(each.type), each.type, declarator)
            direction = direction_of(each)
            if direction != "in":
                self.context.check_whole(type, declarator.name.position, f"'{direction}'")
            parameters.append(Parameter(declarator.name, type, direction, "const" in words, None))
        return CgOverload(node, result, parameters, order)

    def lower(self, overload: CgOverload) -> None:
        context, function, definition = self.context, overload.function, overload.definition
        assert definition is not None
        scopes = context.scopes
        with context.elsewhere(definition.horizon, function.body, overload.calls), scopes.nested():
            context.caller = overload.original
            places = []
            for name, type, direction, is_const, _ in definition.parameters:
                storage = Storage.PARAMETER if direction == "in" else Storage.REFERENCE
                function.parameters.append(Variable(name.text, type, storage, name.position))
                places.append(Place(type, function.parameters[-1], lock="it is constant" if is_const else None))
            if overload.is_method:
                context.this = places[0]
                assert isinstance(context.this.type, Struct)
                context.emit.spend(len(context.this.type.members), "what each method sees", function.position)
                for _, declarator in context.fields[context.this.type]:
                    member = access.field(context, context.this, declarator.name)
                    assert isinstance(member, Place)
                    scopes.declare(declarator.name, member)
            with scopes.nested():
                for parameter, meaning in [*zip(definition.parameters, places), *overload.bound]:
                    if parameter.name.text:
                        scopes.declare(parameter.name, meaning)
                with scopes.nested():
                    statements = CgStatements(self.declarations, function)
                    statements.run(definition.body().statements)
        if function.result != VOID and not statements.returns_value:
            raise ShaderError(f"{definition.name} never returns a value", definition.name.position, "add a 'return'")


def _add(overloads: list[CgOverload], new: CgOverload) -> None:
    """`half` is `float` here, so two overloads may have the same types. The one with more `float`s stays."""
    earlier = next((each for each in reversed(overloads) if each.types == new.types), None)
    name = new.node.name
    if earlier is None:
        overloads.append(new)
    elif earlier.definition is None or new.definition is None:
        earlier.defaults = [old or given for old, given in zip(earlier.defaults, new.defaults)]
        if new.definition:
            earlier.definition, earlier.node, earlier.function = new.definition, new.node, new.function
            earlier.parameters = new.parameters
    elif is_library(earlier.node.name.position.source) != is_library(name.position.source):
        overloads.append(new)
    elif earlier.spelling == new.spelling:
        head = f"{name.text}({', '.join(map(spell, new.types))})"
        message = f"{head} is already defined, at {earlier.function.position}"
        raise ShaderError(message, name.position, "remove or rename one of the two")
    elif "".join(new.spelling).count("float") > "".join(earlier.spelling).count("float"):
        overloads.append(new)
