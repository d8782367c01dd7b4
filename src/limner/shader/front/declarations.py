"""Types, structs, default precisions, and the variables that are a shader's own: locals, globals and constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.dialect import ES300, STATEMENT_WORDS, Slot
from limner.shader.front.emitter import Place, Value
from limner.shader.front.expressions import Expressions
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.limits import MAX_COMPONENTS, MAX_STRICT_STRUCT_NESTING, MAX_STRUCT_NESTING
from limner.shader.front.qualifiers import MATRIX_ORDERS, Qualifiers, precision_key
from limner.shader.front.scopes import already_declared
from limner.shader.ir import Block, Instruction, Op, Storage, Variable, instructions
from limner.shader.types import VOID, Array, Member, Precision, Sampler, Struct, Type, element_of, holds


class Declarations:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.context = expressions.context

    def base_type(self, name: syntax.TypeName) -> Type:
        """The type that is named or defined, without any brackets that follow it."""
        context, token = self.context, name.token
        if name.size:
            context.rules.needs_300("an array type before the name", name.size.token.position)
        if name.members is not None:
            members = [member for _, member in self.members(name.members)]
            struct = self.struct("" if token.text == "struct" else token.text, token, members)
            earlier = context.scopes.find(struct.name)
            if context.scopes.at_top and isinstance(earlier, Struct) and earlier.members == struct.members:
                context.rules.tolerate("redeclared", f"struct {token} is already defined", token.position, "remove it")
                return earlier
            if struct.name:
                context.scopes.declare(token, struct)
            return struct
        type = context.find_type(token)
        if type is not None:
            return type
        if context.scopes.find(token.text) is not None:
            raise ShaderError(f"{token} is not a type", token.position, "is a ';' or an operator missing after it?")
        raise context.unknown(token, "type", [*context.type_names(), *sorted(STATEMENT_WORDS), "uniform", "varying"])

    def full_type(
        self, base: Type, name: syntax.TypeName, declarator: syntax.Declarator, value: Value | None = None
    ) -> Type:
        """With the brackets after the type or after the name. Empty ones take the length of `value`."""
        if base == VOID:
            raise ShaderError("only a function's result can be void", name.token.position)
        implied = value.type.length if value is not None and isinstance(value.type, Array) else None
        for size in (name.size, declarator.size):
            base = self.expressions.array(base, size, implied) if size else base
        return base

    def members(
        self, declarations: Sequence[syntax.Declaration], row_major: bool | None = None
    ) -> Iterator[tuple[Token, Member]]:
        """Of a struct or, if `row_major` gives its default, of a uniform block."""
        slots = [Slot.PRECISION] if row_major is None else [Slot.PRECISION, Slot.LAYOUT, Slot.STORAGE]
        seen: dict[str, Token] = {}
        for written, name, declarators in declarations:
            qualifiers = Qualifiers(self.expressions, written, "a member", *slots)
            qualifiers.limit_layout("a member", *MATRIX_ORDERS)
            if qualifiers.text(Slot.STORAGE) not in (None, "uniform"):
                raise ShaderError("a member of a block is a uniform", qualifiers.words[Slot.STORAGE].position)
            if name.members is not None:
                fix = "define it beforehand"
                self.context.rules.tolerate("syntax", "a member cannot define a struct", name.token.position, fix)
            base = self.base_type(name)
            if not declarators:
                raise ShaderError("this member has no name", name.token.position)
            for declarator in declarators:
                token = declarator.name
                if token.text in seen:
                    raise already_declared(token, seen[token.text].position)
                if declarator.initializer is not None:
                    raise ShaderError(f"member {token} cannot have an initial value", token.position)
                seen[token.text] = token
                self.context.scopes.check_name(token)
                type, precision = self.full_type(base, name, declarator), qualifiers.precision(base, name.token)
                yield token, Member(token.text, type, precision, qualifiers.row_major(bool(row_major)))

    def struct(self, name: str, token: Token, members: Sequence[Member]) -> Struct:
        struct, depths = Struct(name, tuple(members)), self.context.struct_depths
        inner = [element_of(member.type) for member in members]
        depths[struct] = 1 + max(depths.get(type, 0) for type in inner)
        if depths[struct] > (most := MAX_STRICT_STRUCT_NESTING if self.context.rules.strict else MAX_STRUCT_NESTING):
            raise ShaderError(f"structs are nested more than {most} deep", token.position)
        if struct.size > MAX_COMPONENTS:
            raise ShaderError(f"{token} holds more than {MAX_COMPONENTS:,} numbers", token.position)
        return struct

    def default_precision(self, node: syntax.DefaultPrecision) -> None:
        scopes, type = self.context.scopes, self.base_type(node.type)
        if precision_key(type) != str(type) or node.type.size:
            raise ShaderError("a default precision is for float, int or a sampler type", node.type.token.position)
        scopes.precisions = scopes.precisions | {str(type): Precision(node.precision.text)}

    def variables(self, node: syntax.Declaration) -> list[Place | Constant]:
        """Declare locals, or at the top level globals."""
        where = "a variable that is no input or output" if self.context.scopes.at_top else "a local variable"
        qualifiers = Qualifiers(self.expressions, node.qualifiers, where, Slot.CONST, Slot.PRECISION)
        base = self.base_type(node.type)
        if not node.declarators:
            with self.nameless(node) as declarator:
                qualifiers.precision(self.full_type(base, node.type, declarator), node.type.token)
        return [self._variable(qualifiers, base, node.type, declarator) for declarator in node.declarators]

    @contextmanager
    def nameless(self, node: syntax.Declaration) -> Iterator[syntax.Declarator]:
        """A stand-in to check a declaration that names nothing by. The rules are the same, but no fault does harm."""
        try:
            yield syntax.Declarator(node.type.token)
        except ShaderError as error:
            position = error.position or node.type.token.position
            self.context.rules.tolerate("qualifier", error.message, position, error.fix)

    def initialized(
        self, base: Type, name: syntax.TypeName, declarator: syntax.Declarator
    ) -> tuple[Type, Value | None]:
        """A declarator's type and initial value."""
        if declarator.initializer is None:
            return self.full_type(base, name, declarator), None
        value, token = self.expressions.value(declarator.initializer), declarator.name
        type = self.full_type(base, name, declarator, value)
        self.context.check_whole(type, token.position, "initialised")
        return type, self.context.coerce(value, type, token.position, f"the initial value of {token}")

    def _variable(
        self, qualifiers: Qualifiers, base: Type, name: syntax.TypeName, declarator: syntax.Declarator
    ) -> Place | Constant:
        context, emit, token = self.context, self.context.emit, declarator.name
        start, is_const = len(emit.block), Slot.CONST in qualifiers.words
        type, value = self.initialized(base, name, declarator)
        precision = qualifiers.precision(base, name.token)
        emit.position = token.position
        if holds(type, Sampler):
            raise ShaderError("a sampler must be a uniform or a parameter", token.position)
        if is_const and value is None:
            raise ShaderError(f"the constant {token} needs a value", token.position)
        if is_const and isinstance(value, Constant):
            emit.table(value, token.text)
            context.scopes.declare(token, value)
            return value

        at_top = context.scopes.at_top
        if isinstance(value, Instruction) and (is_const or (at_top and not self._is_settled(emit.block[start:]))):
            fix = "remove 'const'" if is_const and not at_top else "assign it at the start of main()"
            context.rules.tolerate("initializer", f"the initial value of {token} is not constant", token.position, fix)
        variable = Variable(token.text, type, Storage.GLOBAL if at_top else Storage.LOCAL, token.position, precision)
        place = Place(type, variable, lock="it is constant" if is_const else None)
        context.scopes.declare(token, place)
        if at_top:
            emit.variables.append(variable)
        else:
            emit.emit(Op.DECLARE, VOID, (), variable)
        if value is not None:
            emit.write(place, value)
        return place

    def _is_settled(self, initializer: Block) -> bool:
        """For the sake of old pages, browsers let a global of 1.00 start from uniforms and other globals."""
        return self.context.rules.version < ES300 and not any(map(_unsettles, instructions(initializer)))


def _unsettles(instruction: Instruction) -> bool:
    if instruction.op is Op.STORE:
        return instruction.attr.variable.storage is not Storage.LOCAL  # The locals here are the compiler's own.
    if instruction.op is Op.LOAD:
        return instruction.attr.variable.storage in (Storage.INPUT, Storage.OUTPUT)
    return instruction.op in (Op.CALL, Op.TEXTURE)
