"""The grammar of statements and declarations. The parser knows no types: two names in a row start a declaration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import copy

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.cursor import undeclared
from limner.shader.front.dialect import (
    ASSIGNMENTS,
    ES300,
    ES300_QUALIFIERS,
    KEYWORDS,
    QUALIFIERS,
    STATEMENT_WORDS,
    TYPES,
    Slot,
)
from limner.shader.front.lexer import NAME, Token, after
from limner.shader.front.parse_expressions import ExpressionParser
from limner.shader.front.syntax import Statement


class Parser(ExpressionParser):
    def externals(self) -> Iterator[syntax.External]:
        """The top level, one declaration at a time, so that errors come in the order of the text."""
        while not self.at_end:
            if self.token.text == ";":
                self.rules.tolerate("syntax", "this ';' ends nothing", self.advance().position, "remove it")
            elif self.token.text == "precision":
                yield self._default_precision()
            elif self.token.text in ("}", *STATEMENT_WORDS) or self.peek().text in (".", *ASSIGNMENTS):
                raise self.unexpected("a declaration", "statements go in functions: is there a '}' too many above?")
            else:
                start = self.index
                try:
                    node = self._external()
                except ShaderError as error:
                    raise self.misspelt(start, error) from None
                yield node

    def _external(self) -> syntax.External:
        qualifiers = self._qualifiers()
        token, following = self.token, self.peek().text
        if qualifiers.words:
            if self.accept(";"):
                return syntax.Requalification(qualifiers, [])
            if token.kind == NAME and token.text not in KEYWORDS:
                if following == "{":
                    return self._uniform_block(qualifiers)
                if following in (",", ";") and [word.text for word in qualifiers.words] == ["invariant"]:
                    names = [self.advance()]
                    while self.accept(","):
                        names.append(self.expect_name())
                    self.expect(";")
                    return syntax.Requalification(qualifiers, names)
        if token.kind == NAME and token.text not in TYPES and following == "(":
            raise undeclared(token, f"{token} is not a macro, and a function needs a result type before its name", None)
        type = self._type()
        if self.peek().text == "(" and self.token.kind == NAME and not self._at_qualifier():
            return self._function(qualifiers, type)
        return self._declaration(qualifiers, type)

    def _qualifiers(self) -> syntax.Qualifiers:
        qualifiers = syntax.Qualifiers([], [])
        while self._at_qualifier():
            word = self.advance()
            qualifiers.words.append(word)
            if word.text == "layout":
                self.expect("(")
                while True:
                    if self.token.kind != NAME:
                        raise self.unexpected("a layout qualifier")
                    qualifiers.layout.append((self.advance(), self._layout_value() if self.accept("=") else None))
                    if not self.accept(","):
                        break
                self.expect(")")
        return qualifiers

    def _layout_value(self) -> syntax.Expression:
        """A number in brackets must not pass for a plain one."""
        first, value = self.token, self.assignment()
        return syntax.Chain(first, value, []) if first.text == "(" else value

    def _at_qualifier(self) -> bool:
        """The qualifiers that 3.00 added are ordinary names in 1.00, so what follows decides."""
        text = self.token.text
        if text not in ES300_QUALIFIERS:
            return text in QUALIFIERS
        if text != "layout":
            is_variable = self.rules.version < ES300 and self.peek(2).kind != NAME and self.peek().text not in TYPES
            return self.peek().kind == NAME and not is_variable
        return self.peek().text == "(" and self.peek(self.closing(self.index, "(", ")") - self.index + 1).kind == NAME

    def _type(self) -> syntax.TypeName:
        if self.token.kind != NAME:
            raise self.unexpected("a type")
        name = self.advance()
        if name.text != "struct":
            return syntax.TypeName(name, self.size())
        if self.token.text != "{":
            name = self.expect_name()
        members = self._members()
        return syntax.TypeName(name, self.size(), members)

    def _members(self) -> list[syntax.Declaration]:
        opening = self.expect("{")
        self.descend(2)
        members = []
        while not self.accept("}"):
            qualifiers, type = self._qualifiers(), self._type()
            if self.token.text == ",":
                self.rules.tolerate("syntax", "a member needs a name before this", self.token.position)
            members.append(self._declaration(qualifiers, type))
        self.depth -= 2
        if not members:
            raise ShaderError("a struct or a block needs at least one member", opening.position)
        return members

    def _declaration(self, qualifiers: syntax.Qualifiers, type: syntax.TypeName) -> syntax.Declaration:
        declaration = syntax.Declaration(qualifiers, type, [])
        if type.members is not None and self._starts_anew():
            raise ShaderError("expected ';' after the struct", after(self.tokens[self.index - 1]))
        if self.token.text not in (";", ","):
            declaration.declarators.append(self._declarator())
        elif self.token.text == "," and type.size and type.size.length is None:
            self.rules.tolerate("qualifier", "an array with no name needs a length", self.token.position, "remove ','")
        while self.accept(","):
            declaration.declarators.append(self._declarator())
        if self.token.text == "(":
            raise ShaderError(
                "a function cannot be declared here", self.tokens[self.index - 1].position, "is a '}' missing above?"
            )
        self.expect(";")
        return declaration

    def _declarator(self) -> syntax.Declarator:
        return syntax.Declarator(self.expect_name(), self.size(), self.assignment() if self.accept("=") else None)

    def _default_precision(self) -> syntax.DefaultPrecision:
        self.advance()
        if QUALIFIERS.get(self.token.text) is not Slot.PRECISION:
            raise self.unexpected("lowp, mediump or highp")
        statement = syntax.DefaultPrecision(self.advance(), self._type())
        self.expect(";")
        return statement

    def _uniform_block(self, qualifiers: syntax.Qualifiers) -> syntax.UniformBlock:
        name = self.advance()
        members = self._members()
        if self._starts_anew():
            position = after(self.tokens[self.index - 1])
            self.rules.tolerate("syntax", f"block {name} has no closing ';'", position, "add one after the '}'")
            return syntax.UniformBlock(qualifiers, name, members, None)
        instance = None if self.token.text == ";" else syntax.Declarator(self.expect_name(), self.size())
        self.expect(";")
        return syntax.UniformBlock(qualifiers, name, members, instance)

    def _starts_anew(self) -> bool:
        """After the '}' of a struct or block, whether the next declaration comes in place of a name or a ';'."""
        if self.token.kind != NAME:
            return self.at_end
        return self.token.text in self.keywords or self.peek().kind == NAME or self._at_qualifier()

    def _function(self, qualifiers: syntax.Qualifiers, result: syntax.TypeName) -> syntax.FunctionDeclaration:
        name = self.expect_name()
        self.advance()
        parameters = []
        if self.token.text == "void" and self.peek().text == ")":
            self.advance()
        elif self.token.text != ")":
            parameters.append(self._parameter())
            while self.accept(","):
                parameters.append(self._parameter())
        self.expect(")")
        semantic = self._semantic()
        body = None if self.accept(";") else self._skip_body()
        return syntax.FunctionDeclaration(qualifiers, result, name, parameters, body, semantic)

    def _semantic(self) -> Token | None:
        return None

    def _parameter(self) -> syntax.Declaration:
        qualifiers, type = self._qualifiers(), self._type()
        if self.token.kind == NAME:
            return syntax.Declaration(qualifiers, type, [syntax.Declarator(self.expect_name(), self.size())])
        # With no name, the brackets are where 1.00 has them too.
        declarator = syntax.Declarator(type.token._replace(text=""), type.size)
        return syntax.Declaration(qualifiers, type._replace(size=None), [declarator])

    def _skip_body(self) -> Callable[[], syntax.Compound]:
        if self.token.text != "{":
            self.expect("{")
        start = copy(self)

        def parse() -> syntax.Compound:
            return copy(start)._compound()

        self.index = self.closing(self.index, "{", "}")
        self.token = self.tokens[self.index]
        if self.at_end:
            parse()  # As a rule it fails, and nearer to where the brace is missing.
            raise ShaderError("this '{' has no '}'", start.token.position)
        self.advance()
        return parse

    def _compound(self) -> syntax.Compound:
        opening = self.expect("{")
        statements = []
        while self._continues(opening):
            statements.append(self._statement())
        return syntax.Compound(statements)

    def _continues(self, opening: Token) -> bool:
        if self.at_end:
            raise ShaderError("this '{' has no '}'", opening.position)
        return not self.accept("}")

    def _statement(self) -> Statement:
        text = self.token.text
        control = _CONTROL.get(text)
        if control and (text == "{" or text in self.keywords):
            levels = 1 if text == "{" else 2
            self.descend(levels)
            statement = control(self)
            self.depth -= levels
            return statement
        if text == "else":
            raise ShaderError("this 'else' has no 'if'", self.token.position)
        if text == "default" or (text == "case" and self.rules.version >= ES300):
            raise ShaderError(f"{self.token} must be directly inside a 'switch'", self.token.position)
        start = self.index
        try:
            return self._simple_statement()
        except ShaderError as error:
            raise self.misspelt(start, error) from None

    def _simple_statement(self) -> Statement:
        if self.accept(";"):
            return syntax.Compound([])
        if self._at_declaration():
            return self._declaration(self._qualifiers(), self._type())
        expression = self.expression()
        self.expect(";")
        return expression

    def _at_declaration(self) -> bool:
        if self.token.kind != NAME:
            return False
        following = self.tokens[self.index + 1]
        if following.text == "[":
            following = self.peek(self.closing(self.index + 1, "[", "]") - self.index + 1)
        if following.kind == NAME or self.token.text == "struct" or self._at_qualifier():
            return True
        return self.token.text in TYPES and following.text in (";", ",")

    def _bracketed(self) -> syntax.Expression:
        self.expect("(")
        expression = self.expression()
        self.expect(")")
        return expression

    def _if(self) -> Statement:
        keyword, arms = self.token, []
        while self.accept("if"):
            arms.append((self._bracketed(), self._statement()))
            if not self.accept("else"):
                return syntax.Branch(keyword, arms, None)
        return syntax.Branch(keyword, arms, self._statement())

    def _condition(self) -> syntax.Expression | syntax.Declaration:
        if not self._at_declaration():
            return self.expression()
        qualifiers, type, name = self._qualifiers(), self._type(), self.expect_name()
        self.expect("=")
        return syntax.Declaration(qualifiers, type, [syntax.Declarator(name, None, self.assignment())])

    def _for(self) -> Statement:
        keyword = self.advance()
        self.expect("(")
        start = self._default_precision() if self.token.text == "precision" else self._simple_statement()
        condition = None if self.token.text == ";" else self._condition()
        self.expect(";")
        step = None if self.token.text == ")" else self.expression()
        self.expect(")")
        return syntax.Repeat(keyword, start, condition, step, self._statement())

    def _while(self) -> Statement:
        keyword = self.advance()
        self.expect("(")
        condition = self._condition()
        self.expect(")")
        return syntax.Repeat(keyword, None, condition, None, self._statement())

    def _do(self) -> Statement:
        keyword, body = self.advance(), self._statement()
        self.expect("while")
        condition = self._bracketed()
        self.expect(";")
        return syntax.Repeat(keyword, None, condition, None, body)

    def _switch(self) -> Statement:
        switch = syntax.Switch(self.advance(), self._bracketed(), [])
        cases = switch.cases
        opening = self.expect("{")
        while self._continues(opening):
            if self.token.text in ("case", "default"):
                if not cases or cases[-1].statements:
                    cases.append(syntax.Case([], []))
                label = self.advance()
                cases[-1].labels.append((label, self.expression() if label.text == "case" else None))
                self.expect(":")
            elif cases:
                cases[-1].statements.append(self._statement())
            else:
                raise self.unexpected("'case' or 'default'")
        return switch

    def _jump(self) -> Statement:
        keyword = self.advance()
        value = self.expression() if keyword.text == "return" and self.token.text not in (";", "}") else None
        self.expect(";")
        return syntax.Jump(keyword, value)


_CONTROL: dict[str, Callable[[Parser], Statement]] = {
    "{": Parser._compound,
    "if": Parser._if,
    "for": Parser._for,
    "while": Parser._while,
    "do": Parser._do,
    "switch": Parser._switch,
    "precision": Parser._default_precision,
    **dict.fromkeys(("return", "break", "continue", "discard"), Parser._jump),
}
