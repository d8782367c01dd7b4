"""Cg's structs, typedefs, locals, statics and uniforms."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.cg import conversions
from limner.shader.front.cg.context import CgContext
from limner.shader.front.cg.expressions import CgExpressions
from limner.shader.front.cg.preprocessor import is_library
from limner.shader.front.cg.types import SAMPLER_STATE, UnsupportedError, shape_of, spell, unsupported
from limner.shader.front.declarations import Declarations
from limner.shader.front.emitter import Place, Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.scopes import Alias, Deferred, Meaning, already_declared
from limner.shader.ir import Block, Op, Storage, Variable
from limner.shader.types import BOOL, VOID, Base, Member, Numeric, Sampler, Struct, Type, holds


def words_of(node: syntax.Declaration | syntax.FunctionDeclaration) -> set[str]:
    return {word.text for word in node.qualifiers.words}


class CgDeclarations(Declarations):
    context: CgContext
    expressions: CgExpressions

    def __init__(self, expressions: CgExpressions) -> None:
        super().__init__(expressions)
        self.methods: dict[Type, tuple[int, syntax.TypeName]] = {}  # With the horizon of their bodies.
        self._unchecked: list[Deferred] = []

    def base_type(self, name: syntax.TypeName) -> Type:
        if name.members is not None:
            struct = self._define(name, self.context.scopes.horizon)
            if name.token.text != "struct" and not self.context.scopes.at_top:
                self.context.scopes.declare(name.token, struct)
            return struct
        type = self.expressions.named_type(name.token)
        if isinstance(type, Sampler) and name.argument:
            texel = shape_of(self.expressions.named_type(name.argument))
            if texel is None or texel.is_matrix or texel.base is Base.BOOL:
                raise ShaderError(f"a texture cannot hold {name.argument}", name.argument.position)
            type = Sampler(type.dimension, texel.base)
        return type

    def type_of(
        self, base: Type, name: syntax.TypeName, declarator: syntax.Declarator, size: int | None = None
    ) -> Type:
        if base == VOID:
            raise ShaderError("only a function's result can be void", name.token.position)
        if name.token.text == "sampler" and declarator.name.text.startswith("sampler"):
            return SAMPLER_STATE  # Direct3D 10 gave the old word this second meaning.
        return self.expressions.sized(self.expressions.sized(base, name.size, size), declarator.size, size)

    def _define(self, name: syntax.TypeName, horizon: int) -> Struct:
        members: dict[str, Member] = {}
        fields = []
        for node in name.members or ():
            base = self.base_type(node.type)
            self.context.emit.spend(len(node.declarators), "each member of a struct", name.token.position)
            for declarator in node.declarators:
                token = declarator.name
                if token.text in members:
                    raise ShaderError(f"struct {name.token} has two members named {token}", token.position)
                members[token.text] = Member(token.text, self.type_of(base, node.type, declarator))
                fields.append((node, declarator))
        # HLSL has empty structs, and GLSL has not.
        listed = list(members.values()) or [Member("empty", BOOL)]
        struct = self.struct("" if name.token.text == "struct" else name.token.text, name.token, listed)
        self.context.fields[struct] = fields
        self.methods[struct] = horizon + 1, name
        return struct

    def variables(self, node: syntax.Declaration) -> list[Place | Constant]:
        """Declare locals."""
        base, declared = self.base_type(node.type), []
        for declarator in node.declarators:
            meaning = self._own(node, base, declarator, at_top=False)
            self.context.scopes.declare(declarator.name, meaning)
            declared += [] if isinstance(meaning, Alias) else [meaning]
        return declared

    def _start(self, node: syntax.Declaration, base: Type, declarator: syntax.Declarator) -> tuple[Type, Value | None]:
        initializer, token = declarator.initializer, declarator.name
        if initializer is None:
            return self.type_of(base, node.type, declarator), None
        is_list = isinstance(initializer, syntax.Braces)
        items = initializer.items if isinstance(initializer, syntax.Braces) else [initializer]
        values = [self.expressions.value(item) for item in items]
        type = self.type_of(base, node.type, declarator, sum(value.type.size for value in values))
        if is_list:
            return type, self.expressions.filled(type, values, token)
        self.context.emit.position = token.position
        return type, self.context.coerce(values[0], type, token.position, f"the initial value of {token}")

    def _own(
        self, node: syntax.Declaration, base: Type, declarator: syntax.Declarator, at_top: bool
    ) -> Place | Constant | Alias:
        """A local, a static or a typedef."""
        context, emit, token, words = self.context, self.context.emit, declarator.name, words_of(node)
        if "typedef" in words:
            return Alias(self.type_of(base, node.type, declarator))
        if holds(base, Sampler) or base == SAMPLER_STATE:
            return self._another_name(base, declarator)
        type, value = self._start(node, base, declarator)
        emit.position = token.position
        if "const" in words and isinstance(value, Constant):
            emit.table(value, token.text)
            return value
        # A static local keeps its value from call to call.
        lasts = not at_top and "static" in words and (value is None or isinstance(value, Constant))
        variable = Variable(token.text, type, Storage.GLOBAL if at_top or lasts else Storage.LOCAL, token.position)
        place, block = Place(type, variable, lock="it is constant" if "const" in words else None), emit.block
        if variable.storage is Storage.LOCAL:
            emit.emit(Op.DECLARE, VOID, (), variable)
        else:
            emit.variables.append(variable)
        if lasts:
            context.initializers.append((0, block := []))
        if value is not None:
            with emit.into(block):
                emit.write(place, value)
        return place

    def _another_name(self, base: Type, declarator: syntax.Declarator) -> Place | Constant:
        initializer, token = declarator.initializer, declarator.name
        if initializer is not None and not isinstance(initializer, syntax.Braces):
            meaning = self.expressions.evaluate(initializer)
            if isinstance(meaning, Place | Constant) and meaning.type == base:
                return meaning
        fix = "declare it outside any function, or start it from one that is"
        raise ShaderError(f"{token} holds a sampler, so it must be a uniform or a parameter", token.position, fix)

    def register(self, node: syntax.Declaration) -> None:
        """Give meanings to the names of a top-level declaration, to be worked out when they are first needed."""
        scopes, name = self.context.scopes, node.type
        horizon = scopes.order

        @cache
        def base() -> Type:
            with self.context.elsewhere(horizon, [], {}):
                return self.base_type(name)

        if name.members is not None and name.token.text != "struct":
            if earlier := scopes.clash(name.token):
                raise already_declared(name.token, earlier.position)
            self._defer(name.token, lambda: Alias(base()))
        words = words_of(node)
        for declarator in node.declarators:
            earlier = scopes.clash(declarator.name)
            if earlier and "static" in words:
                raise already_declared(declarator.name, earlier.position)
            self._defer(declarator.name, partial(self._global, node, base, declarator, scopes.order))

    def _defer(self, name: Token, work: Callable[[], Meaning]) -> None:
        deferred = Deferred(work)
        self.context.scopes.declare(name, deferred)
        if not is_library(name.position.source):
            self._unchecked.append(deferred)

    def check_globals(self) -> None:
        """The user's own are checked even if unused. What is unsupported matters only to code that uses it."""
        for deferred in self._unchecked:
            with suppress(UnsupportedError):
                _ = deferred.meaning

    def _global(
        self, node: syntax.Declaration, base: Callable[[], Type], declarator: syntax.Declarator, horizon: int
    ) -> Meaning:
        context, token, words = self.context, declarator.name, words_of(node)
        if "groupshared" in words:
            raise unsupported("compute shaders", "'groupshared'", token.position)
        block: Block = []
        with context.elsewhere(horizon, block, context.initial_calls):
            if words & {"static", "typedef"}:
                meaning: Meaning = self._own(node, base(), declarator, at_top=True)
            else:
                meaning = self._uniform(node, base(), declarator)
        context.initializers.append((horizon, block))
        return meaning

    def _uniform(self, node: syntax.Declaration, base: Type, declarator: syntax.Declarator) -> Place | Constant:
        context, token = self.context, declarator.name
        with context.emit.into([]):
            type, value = self._start(node, base, declarator)
        if value is not None:
            message, fix = f"{token} is a uniform, so Unity ignores its initial value", "declare it 'static'"
            context.rules.warn("ignored-initializer", message, token.position, fix)
        earlier = context.scopes.find(token.text)
        if isinstance(earlier, Place | Constant) and earlier.type == type:
            return earlier
        if isinstance(earlier, Place | Constant):
            return self._retyped(token, earlier, type)
        place = self.uniform(token, type)
        if node.type.argument and isinstance(place, Place):
            context.texels[place.variable] = self.expressions.named_type(node.type.argument)
        return place

    def uniform(self, token: Token, type: Type) -> Place | Constant:
        context = self.context
        if type == SAMPLER_STATE:
            context.states.append(token.text)
            return Constant(SAMPLER_STATE, (len(context.states) - 1,))
        variable = context.uniforms.get(token.text)
        if variable is None:
            variable = context.uniforms[token.text] = Variable(token.text, type, Storage.UNIFORM, token.position)
            context.emit.variables.append(variable)
        elif variable.type != type:
            raise already_declared(token, variable.position)
        return Place(type, variable, lock="it holds a sampler" if holds(type, Sampler) else None)

    def _retyped(self, token: Token, earlier: Place | Constant, type: Type) -> Place:
        """The library's variable, which the user has declared again with more or fewer components."""
        emit, source = self.context.emit, earlier.type
        where = symbol.position if (symbol := self.context.scopes.latest(token.text)) else None
        if (where and not is_library(where.source)) or not shape_of(source) or not shape_of(type):
            message = f"{token} is already declared as {spell(source)}{f', at {where}' * bool(where)}"
            raise ShaderError(message, token.position, "remove one of the two")
        emit.position = token.position
        value = emit.read(earlier)
        if isinstance(type, Numeric) and type.columns == 1:
            value = conversions.padded(emit, value, type)
        place = Place(type, Variable(token.text, type, Storage.GLOBAL, token.position))
        emit.variables.append(place.variable)
        emit.write(place, self.context.coerce(value, type, token.position, f"the built-in {token}"))
        return place
