"""The grammar of expressions."""

from __future__ import annotations

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.cursor import Cursor
from limner.shader.front.dialect import ASSIGNMENTS, ES100_TYPES, PRECEDENCE, PREFIXES, STATEMENT_WORDS
from limner.shader.front.lexer import NAME, NUMBER, Token
from limner.shader.front.syntax import Expression

_SUFFIXES = frozenset((".", "[", "++", "--"))


class ExpressionParser(Cursor):
    def expression(self) -> Expression:
        return self._sequence(self.assignment())

    def _sequence(self, first: Expression) -> Expression:
        if self.token.text != ",":
            return first
        comma = syntax.Comma(self.token, [first])
        while self.accept(","):
            comma.operands.append(self.assignment())
        return comma

    def assignment(self) -> Expression:
        self.descend(2)
        node = self._binary(1)
        if self.token.text == "?":
            node = self._choice(node)
        elif self.token.text in ASSIGNMENTS:
            node = syntax.Assignment(self.advance(), node, self.assignment())
        self.depth -= 2
        return node

    def size(self) -> syntax.Size | None:
        """Array brackets, if they come next."""
        if self.token.text != "[":
            return None
        bracket, length = self.advance(), None if self.token.text == "]" else self.assignment()
        if length is not None and self.token.text == ",":
            self.rules.tolerate("syntax", "an array has one length", self.token.position)
            length = self._sequence(length)
        self.expect("]")
        if self.token.text == "[":
            raise ShaderError("GLSL ES has no arrays of arrays", self.token.position, "use one longer array")
        return syntax.Size(bracket, length)

    def _choice(self, condition: Expression) -> Expression:
        mark, arms = self.token, []
        while self.accept("?"):
            arms.append((condition, self.expression()))
            self.expect(":")
            condition = self._binary(1)
        if self.token.text in ASSIGNMENTS:
            condition = syntax.Assignment(self.advance(), condition, self.assignment())
        return syntax.Choice(mark, arms, condition)

    def _binary(self, level: int) -> Expression:
        first = self._operand()
        if PRECEDENCE.get(self.token.text, 0) < level:
            return first
        self.descend(1)
        rest = []
        while (found := PRECEDENCE.get(self.token.text, 0)) >= level:
            rest.append((self.advance(), self._binary(found + 1)))
        self.depth -= 1
        return syntax.Chain(rest[-1][0], first, rest)

    def _operand(self) -> Expression:
        token, depth = self.token, self.depth
        node: Expression
        if token.kind == NAME and token.text not in STATEMENT_WORDS:
            self.advance()
            node = self._call(token, None) if self.token.text == "(" else token
        elif token.kind == NUMBER:
            node = self._number()
        elif token.text in PREFIXES:
            self.descend(1)
            node = syntax.Prefix(self.advance(), self._operand())
        elif self.accept("("):
            node = self._group()
        else:
            raise self._no_operand()
        while self.token.text in _SUFFIXES:
            self.descend(1)
            node = self._suffix(node)
        self.depth = depth
        return node

    def _number(self) -> Expression:
        return self.advance()

    def _group(self) -> Expression:
        """What follows a '('."""
        node = self.expression()
        self.expect(")")
        if isinstance(node, Token) and node.text in ES100_TYPES:
            raise ShaderError("GLSL has no casts", node.position, f"write {node.text}(...)")
        return node

    def _no_operand(self) -> ShaderError:
        fix = "write a constructor, such as float[](1.0, 2.0)" if self.token.text == "{" else None
        return self.unexpected("an expression", fix)

    def _method(self, name: Token, whole: Expression) -> Expression:
        self.advance()
        self.accept("void")
        self.expect(")")
        return syntax.Method(name, whole)

    def _suffix(self, node: Expression) -> Expression:
        token = self.advance()
        if token.text == ".":
            if self.token.kind != NAME:
                raise self.unexpected("a member or a swizzle")
            name = self.advance()
            return self._method(name, node) if self.token.text == "(" else syntax.Field(name, node)
        if token.text != "[":
            return syntax.Postfix(token, node)
        index = None if self.token.text == "]" else self.expression()
        close = self.expect("]")
        if self.token.text == "(" and isinstance(node, Token):
            return self._call(node, syntax.Size(token, index))
        if index is None:
            raise ShaderError("expected an index", close.position)
        return syntax.Subscript(token, node, index)

    def _call(self, name: Token, size: syntax.Size | None) -> syntax.Call:
        self.advance()
        call = syntax.Call(name, [], size)
        if self.token.text == "void" and self.peek().text == ")":
            self.advance()
        elif self.token.text != ")":
            call.arguments.append(self.assignment())
            while self.accept(","):
                call.arguments.append(self.assignment())
        self.expect(")")
        return call
