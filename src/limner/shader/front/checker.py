"""From the tokens of a stage to its module."""

from __future__ import annotations

from collections.abc import Collection

from limner.errors import Position, ShaderError, did_you_mean
from limner.shader.front import syntax
from limner.shader.front.calls import offered_forms
from limner.shader.front.context import Context
from limner.shader.front.declarations import Declarations
from limner.shader.front.dialect import ES300, QUALIFIERS, Slot
from limner.shader.front.expressions import Expressions
from limner.shader.front.functions import Functions
from limner.shader.front.interface import Interface
from limner.shader.front.lexer import Token
from limner.shader.front.outputs import settle_outputs
from limner.shader.front.parser import Parser
from limner.shader.front.reach import Reach
from limner.shader.front.rules import Rules
from limner.shader.ir import Module


class Checker:
    """Reads the top level first, and then the bodies that `main` reaches."""

    def __init__(self, rules: Rules, macros: Collection[str]) -> None:
        self.rules = rules
        self.context = Context(rules, macros)
        self.declarations = Declarations(Expressions(self.context))
        self.interface = Interface(self.declarations)
        self.functions = Functions(self.declarations)
        self._reach = Reach(self.context, self.functions.lower)

    def module(self, tokens: list[Token]) -> Module:
        context, rules = self.context, self.rules
        for node in Parser(tokens, rules).externals():
            self.external(node)
        self._check_globals()
        # Initialisers have left their code in the emitter's first block, and their calls in the context.
        initializers, calls = context.emit.block, context.calls

        main = next(iter(context.scopes.overloads("main")), None)
        if main is None or main.definition is None:
            raise self._no_main(tokens[-1].position)
        main.calls.update(calls)
        self._reach.follow(main)
        main.function.body[:0] = initializers
        functions = [overload.function for overload in self._reach.finished]
        module = Module(rules.stage, rules.version if rules.strict else ES300, list(context.emit.variables), functions)
        module.mentioned = context.mentioned  # `check_uncalled` adds to it.
        settle_outputs(module, rules)
        return module

    def check_uncalled(self) -> None:
        """Errors in functions that never run stop only a strict compile."""
        for overload in self.functions.all:
            if overload.definition is None or overload in self._reach.lowered:
                continue
            try:
                self.functions.lower(overload)
            except ShaderError as error:
                self._excuse(error, overload.function.name)
        if self.rules.strict:
            self._reach.lowered.update(self.functions.all)
            for overload in self.functions.all:
                self._reach.follow(overload, must_be_defined=False)

    def _check_globals(self) -> None:
        """In 3.00 the built-in functions share the global scope. Browsers let a clash pass, and engines rely on it."""
        rules = self.rules
        for name, symbol in self.context.scopes.globals.items() if rules.version >= ES300 else ():
            if not isinstance(symbol.meaning, list) and offered_forms(rules, name):
                rules.warn("redefined-builtin", f"'{name}' is a built-in function", symbol.position, "rename it")

    def _excuse(self, error: ShaderError, function: str) -> None:
        if self.rules.strict or function == "main" or error.position is None:
            raise error
        message = f"{error.message}, in '{function}', which is never called"
        self.rules.warn("uncalled-error", message, error.position, error.fix)

    def _no_main(self, end: Position) -> ShaderError:
        message = f"the {self.rules.stage} shader has no 'void main()'"
        for overload in self.functions.all:
            if not overload.types and (fix := did_you_mean(overload.function.name, ["main"])):
                return ShaderError(message, overload.function.position, fix)
        return ShaderError(message, end)

    def external(self, node: syntax.External) -> None:
        match node:
            case syntax.FunctionDeclaration():
                try:
                    self.functions.declare(node)
                except ShaderError as error:
                    self._excuse(error, node.name.text)
                    self.context.broken.setdefault(node.name.text, error)
            case syntax.DefaultPrecision():
                self.declarations.default_precision(node)
            case syntax.UniformBlock():
                self.interface.block(node)
            case syntax.Requalification():
                self.interface.requalify(node)
            case _ if any(QUALIFIERS[word.text] is Slot.STORAGE for word in node.qualifiers.words):
                self.interface.variables(node)
            case _:
                self.declarations.variables(node)
