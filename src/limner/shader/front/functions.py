"""Declares the user's functions, and lowers their bodies."""

from __future__ import annotations

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.calls import offered_forms
from limner.shader.front.declarations import Declarations
from limner.shader.front.dialect import ES300, Slot
from limner.shader.front.emitter import Place
from limner.shader.front.lexer import Token
from limner.shader.front.limits import MAX_OVERLOADS
from limner.shader.front.qualifiers import Qualifiers
from limner.shader.front.scopes import Definition, Overload, Parameter
from limner.shader.front.statements import Statements
from limner.shader.ir import Function, Storage, Variable
from limner.shader.types import VOID, Precision, Sampler, Type, holds


class Functions:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.context = declarations.context
        self.all: list[Overload] = []

    def declare(self, node: syntax.FunctionDeclaration) -> None:
        scopes, name = self.context.scopes, node.name
        result, precision = self._result(node)
        parameters = [self._parameter(parameter) for parameter in node.parameters]
        if name.text == "main" and (parameters or result != VOID):
            raise ShaderError("'main' must be declared as 'void main()'", name.position)
        overload = Overload(Function(name.text, result, [], [], name.position), parameters, 0)
        overload.precisions = [precision, *(each.precision for each in parameters)]
        self._check_builtin(name, overload.types)
        for parameter in parameters if node.body is None else ():
            scopes.check_name(parameter.name)

        siblings = scopes.find(name.text)
        if not isinstance(siblings, list):
            scopes.declare(name, siblings := [])
        earlier = next((sibling for sibling in siblings if sibling.types == overload.types), None)
        if earlier:
            self._check_agreement(node, earlier, overload)
            overload = earlier
        elif len(siblings) == MAX_OVERLOADS:
            raise ShaderError(f"{name} has more than {MAX_OVERLOADS:,} overloads", name.position, "rename some")
        else:
            overload.order = scopes.next_order()
            siblings.append(overload)
            self.all.append(overload)
        if node.body is None:
            overload.has_prototype = True
        else:
            overload.function.position = name.position
            overload.definition = Definition(name, parameters, node.body, scopes.order, scopes.precisions)

    def _result(self, node: syntax.FunctionDeclaration) -> tuple[Type, Precision | None]:
        expressions, name = self.declarations.expressions, node.result
        qualifiers = Qualifiers(expressions, node.qualifiers, "a function's result", Slot.CONST, Slot.PRECISION)
        qualifiers.forbid("a function's result", Slot.CONST)
        result = self.declarations.base_type(name)
        precision = qualifiers.precision(result, name.token)
        if name.members is not None:
            self.context.rules.needs_300("a struct defined in a function's result", name.token.position, respelt=True)
        result = expressions.array(result, name.size) if name.size else result
        self.context.check_whole(result, name.token.position, "returned")
        return result, precision

    def _parameter(self, node: syntax.Declaration) -> Parameter:
        declarations, declarator = self.declarations, node.declarators[0]
        qualifiers = Qualifiers(
            declarations.expressions, node.qualifiers, "a parameter", Slot.CONST, Slot.STORAGE, Slot.PRECISION
        )
        if node.type.members is not None:
            raise ShaderError("a parameter cannot define a struct", node.type.token.position, "define it beforehand")
        type = declarations.full_type(declarations.base_type(node.type), node.type, declarator)
        direction, is_const = qualifiers.text(Slot.STORAGE) or "in", Slot.CONST in qualifiers.words
        if direction != "in":
            word = qualifiers.words[Slot.STORAGE]
            if direction not in ("out", "inout"):
                raise ShaderError(f"{word} is not allowed on a parameter", word.position)
            if is_const or holds(type, Sampler):
                raise ShaderError(f"a {'constant' if is_const else 'sampler'} cannot be {word}", word.position)
        return Parameter(declarator.name, type, direction, is_const, qualifiers.precision(type, node.type.token))

    def _check_builtin(self, name: Token, types: tuple[Type, ...]) -> None:
        """1.00 lets a shader overload a built-in function, and 3.00 does not. Neither lets it replace one."""
        rules = self.context.rules
        forms = offered_forms(rules, name.text)
        if forms and (rules.version >= ES300 or types in forms):
            rules.tolerate("redefined-builtin", f"{name} is a built-in function", name.position, "choose another name")

    def _check_agreement(self, node: syntax.FunctionDeclaration, earlier: Overload, new: Overload) -> None:
        rules, position = self.context.rules, node.name.position
        what, where = node.name.text + self.context.describe(new.types), earlier.function.position
        if earlier.definition and node.body:
            raise ShaderError(f"{what} is already defined, at {where}", position, "remove or rename one of the two")
        if earlier.function.result != new.function.result:
            raise ShaderError(f"{what} was declared to return {earlier.function.result}, at {where}", position)
        if rules.version >= ES300 and earlier.precisions != new.precisions:  # Browsers let it pass.
            rules.warn("qualifier", f"{what} was declared with other precisions, at {where}", position)
        for old, parameter in zip(earlier.parameters, new.parameters):
            message = f"this parameter has other qualifiers in the declaration at {where}"
            if old.direction != parameter.direction:
                raise ShaderError(message, parameter.name.position)
            if old.is_const != parameter.is_const:
                rules.tolerate("qualifier", message, parameter.name.position)
        if earlier.has_prototype and not node.body and rules.version < ES300:
            rules.tolerate("redeclared", f"{what} is already declared, at {where}", position, "remove one of the two")

    def lower(self, overload: Overload) -> None:
        """Fill in the function's parameters and body, and its list of calls."""
        context, function, definition = self.context, overload.function, overload.definition
        assert definition is not None
        scopes, emit = context.scopes, context.emit
        context.caller, context.calls = overload, overload.calls
        scopes.horizon, scopes.precisions = definition.horizon, definition.precisions
        emit.depth = 0
        statements = Statements(self.declarations, function)
        with scopes.nested(), emit.into(function.body):
            for name, type, direction, is_const, precision in definition.parameters:
                storage = Storage.PARAMETER if direction == "in" else Storage.REFERENCE
                variable = Variable(name.text, type, storage, name.position, precision)
                function.parameters.append(variable)
                if name.text:
                    scopes.declare(name, Place(type, variable, lock="it is constant" if is_const else None))
            # The parameters and the body are one scope.
            with scopes.nested(joined=True):
                statements.run(definition.body().statements)
        if function.result != VOID and not statements.returns_value:
            name = definition.name
            context.rules.tolerate("missing-return", f"{name} never returns a value", name.position, "add a 'return'")
