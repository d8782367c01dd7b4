"""Checks the statements of one function, and lowers them to regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.declarations import Declarations
from limner.shader.front.dialect import KEYWORDS
from limner.shader.front.emitter import Arm, Place, Value
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import NAME, Token
from limner.shader.front.limits import MAX_LOOP_NESTING
from limner.shader.front.syntax import Statement, token_of
from limner.shader.ir import Block, Function, Instruction, Loop, Op, Stage
from limner.shader.passes.flow import ends_in_jump
from limner.shader.types import BOOL, INT, UINT, VOID, Struct


class _Switch:
    """The IR's switch is a loop, so a `continue` must set a flag and break out, and is taken up again outside."""

    def __init__(self) -> None:
        self.continued: Place | None = None
        self.before: Block = []  # Declares the flag.


class Statements:
    def __init__(self, declarations: Declarations, function: Function) -> None:
        self.declarations = declarations
        self.expressions = declarations.expressions
        self.context = declarations.context
        self.emit = self.context.emit
        self.function = function
        self.returns_value = False
        self._enclosing: list[_Switch | None] = []  # None is a loop.
        self._handlers: dict[type, Callable[[Any], object]] = {
            syntax.Declaration: declarations.variables,
            syntax.DefaultPrecision: declarations.default_precision,
            syntax.Compound: self._scoped,
            syntax.Branch: self._branch,
            syntax.Repeat: self._repeat,
            syntax.Switch: self._switch,
            syntax.Jump: self._jump,
        }

    def run(self, statements: Iterable[Statement]) -> None:
        """In the current scope."""
        for statement in statements:
            self._handlers.get(type(statement), self._expression)(statement)

    def _expression(self, node: syntax.Expression) -> None:
        """The parser knows no types, so it takes `S;`, `S[2];` and `S, a;` for expressions even if `S` is a struct."""
        first, *rest = node.operands if isinstance(node, syntax.Comma) else [node]
        head = _as_declarator(first)
        if head and head.initializer is None and isinstance(self.context.scopes.find(head.name.text), Struct):
            declarators = [declarator for each in rest if (declarator := _as_declarator(each))]
            if len(declarators) == len(rest):
                type = syntax.TypeName(head.name, head.size)
                self.declarations.variables(syntax.Declaration(syntax.Qualifiers([], []), type, declarators))
                return
        self.expressions.evaluate(node)

    def _scoped(self, statement: Statement) -> None:
        with self.context.scopes.nested():
            self.run(_contents(statement))

    def _branch(self, node: syntax.Branch) -> None:
        emit, arms = self.emit, []
        nesting = emit.nesting_of(len(node.arms)) or 2
        emit.depth += nesting
        for condition, statement in node.arms:
            with emit.into([]) as test:
                value = self.expressions.condition(condition)
            with emit.into([]) as body:
                self._scoped(statement)
            arms.append(Arm(test, value, body))
        with emit.into([]) as otherwise:
            if node.otherwise is not None:
                self._scoped(node.otherwise)
        emit.depth -= nesting
        emit.position = node.token.position
        emit.alternatives(arms, otherwise)

    def _enter(self, switch: _Switch | None, keyword: Token) -> None:
        if len(self._enclosing) == MAX_LOOP_NESTING:
            raise ShaderError(f"loops and switches are nested more than {MAX_LOOP_NESTING} deep", keyword.position)
        self._enclosing.append(switch)

    def _repeat(self, node: syntax.Repeat) -> None:
        emit, scopes = self.emit, self.context.scopes
        loop = Loop([], [], [], node.token.position)
        emit.block.append(loop)
        emit.depth += 1
        with scopes.nested():
            with emit.into(loop.start):
                self.run([] if node.start is None else [node.start])
            if node.token.text != "do":
                with emit.into(loop.body):
                    self._test(node)
                loop.start += take_declarations(loop.body)  # `step` may use a variable that the test declares.
            if node.step is not None:
                with emit.into(loop.step):
                    self.expressions.evaluate(node.step)
            self._enter(None, node.token)
            with emit.into(loop.body), scopes.nested(joined=True):
                self.run(_contents(node.body))
            self._enclosing.pop()
        if node.token.text == "do":
            with emit.into(loop.step):
                self._test(node)
        emit.depth -= 1

    def _test(self, node: syntax.Repeat) -> None:
        condition = node.condition
        if isinstance(condition, syntax.Declaration):
            self.declarations.variables(condition)
            condition = condition.declarators[0].name
        if condition is not None:
            self.emit.leave_unless(self.expressions.condition(condition))

    def _switch(self, node: syntax.Switch) -> None:
        context, emit, position = self.context, self.emit, node.token.position
        context.rules.needs_300("'switch'", position)
        selector = emit.use(self._selector(node.selector))
        if node.cases and not node.cases[-1].statements:
            label = node.cases[-1].labels[-1][0]
            context.rules.tolerate("syntax", "the last label has no statement", label.position, "add 'break;'")

        switch = _Switch()
        self._enter(switch, node.token)
        emit.depth += 2
        labels: list[list[Constant | None]] = []
        bodies: list[Block] = []
        unreached: dict[int, Block] = {}
        seen: dict[Constant | None, Token] = {}
        with context.scopes.nested():
            for case in node.cases:
                labels.append([self._label(label, value, selector, seen) for label, value in case.labels])
                with emit.into([]) as body:
                    for statement in case.statements:
                        self.run([statement])
                        if emit.block is not body:
                            unreached[id(emit.block)] = emit.block
                bodies.append(body)
        for block in unreached.values():  # Even what is declared after a jump is there for later cases.
            bodies[0][:0] = take_declarations(block)
        emit.depth -= 2
        self._enclosing.pop()

        emit.position = position
        loop = Loop([], [], [], position)
        emit.block += [*switch.before, loop]
        with emit.into(loop.body):
            self._dispatch(selector, labels, bodies)
        if switch.continued:
            with emit.when(emit.use(emit.read(switch.continued))):
                self._continue()

    def _selector(self, node: syntax.Expression) -> Value:
        selector = self.expressions.value(node)
        if selector.type != INT and selector.type != UINT:
            raise ShaderError(f"'switch' takes int or uint, not {selector.type}", token_of(node).position)
        return selector

    def _label(
        self, label: Token, node: syntax.Expression | None, selector: Value, seen: dict[Constant | None, Token]
    ) -> Constant | None:
        constant = None
        if node is not None:
            label = token_of(node)
            value = self.context.coerce(self.expressions.value(node), selector.type, label.position, "a 'case'")
            if not isinstance(value, Constant):
                raise ShaderError("a 'case' must be a constant", label.position)
            constant = value
        if constant in seen:
            raise ShaderError(f"this label repeats the one at {seen[constant].position}", label.position)
        seen[constant] = label
        return constant

    def _dispatch(self, selector: Value, labels: list[list[Constant | None]], bodies: list[Block]) -> None:
        """One `If` a case, side by side. A case runs if it matches, or if the one before ran and did not break."""
        emit = self.emit

        def either(conditions: Iterable[Value]) -> Value:
            result = None
            for condition in conditions:
                result = condition if result is None else emit.combine(Op.OR, result, condition)
            return Constant(BOOL, (False,)) if result is None else result

        matches = {label: emit.combine(Op.EQ, selector, label) for group in labels for label in group if label}
        falling: list[Value] = []
        for group, body in zip(labels, bodies):
            emit.block += take_declarations(body)  # Later cases see them too.
            tests = [matches[label] if label else emit.negate(either(matches.values())) for label in group]
            runs = emit.use(either(falling + tests))
            with emit.when(runs):
                emit.block += body
            falling = [] if ends_in_jump(body) else [runs]
        emit.jump(Op.BREAK)

    def _jump(self, node: syntax.Jump) -> None:
        emit, token = self.emit, node.token
        emit.position = token.position
        if token.text == "return":
            self._return(node)
        elif token.text == "discard":
            self.context.rules.needs_stage("'discard'", token.position, Stage.FRAGMENT)
            emit.leave(Op.DISCARD)
        elif not any(token.text == "break" or each is None for each in self._enclosing):
            raise ShaderError(f"{token} must be inside a loop", token.position)
        elif token.text == "break":
            emit.leave(Op.BREAK)
        else:
            self._continue()

    def _continue(self) -> None:
        emit, inner = self.emit, self._enclosing[-1]
        if inner is None:
            emit.leave(Op.CONTINUE)
            return
        if inner.continued is None:
            with emit.into(inner.before):
                inner.continued = emit.temporary(BOOL)
        emit.write(inner.continued, Constant(BOOL, (True,)))
        emit.leave(Op.BREAK)

    def _return(self, node: syntax.Jump) -> None:
        emit, position, function = self.emit, node.token.position, self.function
        if node.value is None:
            if function.result != VOID:
                raise ShaderError(f"'{function.name}' must return {self.context.spell(function.result)}", position)
            emit.leave(Op.RETURN)
            return
        if function.result == VOID:
            raise ShaderError(f"'{function.name}' is void, so it cannot return a value", position)
        value = self.expressions.value(node.value)
        emit.position = position
        value = self.context.coerce(value, function.result, position, f"the result of '{function.name}'")
        emit.leave(Op.RETURN, emit.use(value))
        self.returns_value = True


def _as_declarator(node: syntax.Expression) -> syntax.Declarator | None:
    size = value = None
    if isinstance(node, syntax.Assignment) and node.token.text == "=":
        value = node.value
        node = node.target
    if isinstance(node, syntax.Subscript):
        size = syntax.Size(node.token, node.subscript)
        node = node.whole
    is_name = isinstance(node, Token) and node.kind == NAME and node.text not in KEYWORDS
    return syntax.Declarator(token_of(node), size, value) if is_name else None


def _contents(statement: Statement) -> list[Statement]:
    return statement.statements if isinstance(statement, syntax.Compound) else [statement]


def take_declarations(block: Block) -> Block:
    """Remove from a block the declarations of the variables that have names, and return them."""
    taken: Block = [
        node for node in block if isinstance(node, Instruction) and node.op is Op.DECLARE and node.attr.name
    ]
    moved = set(taken)
    block[:] = [node for node in block if node not in moved]
    return taken
