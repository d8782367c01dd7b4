"""Where Cg's declarations differ from GLSL's: semantics, braces, attributes, methods and namespaces."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.cg import namespaces
from limner.shader.front.cg.parse_expressions import CgExpressionParser
from limner.shader.front.cg.types import TYPES, unsupported
from limner.shader.front.cursor import undeclared
from limner.shader.front.dialect import ASSIGNMENTS, STATEMENT_WORDS
from limner.shader.front.lexer import NAME, Token
from limner.shader.front.limits import MAX_INHERITED, MAX_NESTING
from limner.shader.front.rules import Rules
from limner.shader.front.syntax import Statement

_UNSUPPORTED_WORDS = {"interface": "interfaces", "template": "templates"}
_UNSUPPORTED_WORDS |= dict.fromkeys(("technique", "technique10", "technique11"), "Direct3D effect techniques")
_STARTS_STATEMENT = ASSIGNMENTS | {"."}  # As its second token.
_MAX_NAMESPACE_NESTING = 8


class _Body:
    """Parsed once, for both stages."""

    def __init__(self, parse: Callable[[], syntax.Compound]) -> None:
        self._parse = parse
        self._parsed: syntax.Compound | None = None

    def __call__(self) -> syntax.Compound:
        self._parsed = self._parsed or self._parse()
        return self._parsed


class CgParser(CgExpressionParser):
    def __init__(self, tokens: list[Token], rules: Rules) -> None:
        super().__init__(tokens, rules)
        self._structs: dict[str, syntax.TypeName] = {}
        self._inherited = 0
        self._namespaces: dict[tuple[str, ...], set[str]] = {}  # The names in each so far.
        self._path: tuple[str, ...] = ()

    def externals(self) -> Iterator[syntax.External]:
        while not self.at_end:
            yield from self._top_level()

    def _top_level(self) -> Sequence[syntax.External]:
        word, start = self.token, self.index
        if self.accept(";"):
            return ()
        if word.text in ("cbuffer", "tbuffer", "namespace"):
            self.advance()
            name = self.expect_name()
            self._semantic()
            return self._namespace(name.text) if word.text == "namespace" else self._group_of_externals()
        if word.text in _UNSUPPORTED_WORDS:
            raise unsupported(_UNSUPPORTED_WORDS[word.text], word, word.position)
        if word.text == "}" or word.text in STATEMENT_WORDS or self.peek().text in _STARTS_STATEMENT:
            raise self.unexpected("a declaration", "statements go in functions: is there a '}' too many above?")
        try:
            node = self._external()
        except ShaderError as error:
            raise self.misspelt(start, error) from None
        if not isinstance(node, syntax.Declaration) or not node.type.statics:
            return [node]
        names = {each.text for each in namespaces.declared_names(node.type.statics)}
        namespaces.qualify(self.tokens, range(start, self.index), node.type.token.text, names)
        self._seek(start)
        node = self._external()
        assert isinstance(node, syntax.Declaration)
        statics = node.type.statics
        heads = [each._replace(body=None) for each in statics if isinstance(each, syntax.FunctionDeclaration)]
        return [node, *heads, *statics]  # A member may call one that comes after it.

    def _group_of_externals(self) -> list[syntax.External]:
        opening, nodes = self.expect("{"), list[syntax.External]()
        self.descend(MAX_NESTING // _MAX_NAMESPACE_NESTING)
        while self._continues(opening):
            nodes += self._top_level()
        self.depth -= MAX_NESTING // _MAX_NAMESPACE_NESTING
        return nodes

    def _namespace(self, name: str) -> list[syntax.External]:
        """Read once to learn its names, and again with those qualified."""
        start, outer = self.index, self._path
        self._path = (*outer, name)
        nodes = self._group_of_externals()
        names = self._namespaces.setdefault(self._path, set())
        names.update(each.text.partition(namespaces.SEPARATOR)[0] for each in namespaces.declared_names(nodes))
        names.discard(name)
        namespaces.qualify(self.tokens, range(start, self.index), name, names, namespaces.member_names(nodes))
        self.tokens[start - 2] = self.tokens[start - 2]._replace(text="cbuffer")  # From now on it only groups.
        self._path = outer
        self._seek(start)
        return self._group_of_externals()

    def _external(self) -> syntax.Declaration | syntax.FunctionDeclaration:
        self._attributes()
        qualifiers, token = self._qualifiers(), self.token
        if token.kind == NAME and token.text not in TYPES and self.peek().text == "(":
            raise undeclared(token, f"{token} is not a macro, and a function needs a result type before its name", None)
        type = self._type()
        if self.peek().text == "(" and self.token.kind == NAME and type.members is None:
            return self._function(qualifiers, type)
        return self._declaration(qualifiers, type)

    def _attributes(self) -> syntax.Expression | None:
        """The n of any `[unroll(n)]`. The others are hints that change no result."""
        most = None
        while self.token.text == "[":
            if (self.peek().text.lower(), self.peek(2).text) == ("unroll", "(") and self.peek(3).text != ")":
                self._seek(self.index + 2)
                most = self.assignment()
                self.expect("]")
            else:
                self._skip("[", "]")
        return most

    def _struct(self) -> syntax.TypeName:
        name = self.advance()._replace(text="struct")
        base = syntax.TypeName(name)
        if self.token.text != "{":
            name = self.expect_name()
            self._own_types.add(name.text)
            if self.accept(":"):
                if self.token.text not in self._structs:
                    raise self.unexpected("the name of a struct")
                base = self._structs[self.advance().text]
            elif self.token.kind == NAME:
                return syntax.TypeName(name)
        opening = self.expect("{")
        self.descend(2)
        members, methods, statics = list(base.members or ()), [], []
        while self._continues(opening):
            if self.accept(";"):
                continue
            node = self._external()
            if any(word.text == "static" for word in node.qualifiers.words):
                statics.append(node)
            elif isinstance(node, syntax.Declaration):
                members.append(node)
            else:
                methods.append(node)
        self.depth -= 2
        self._inherited += len(base.members or ()) + len(base.methods)
        if self._inherited > MAX_INHERITED:
            raise ShaderError(f"with {name}, structs inherit more than {MAX_INHERITED:,} members", name.position)
        own = {each.name.text for each in methods}
        methods += [each for each in base.methods if each.name.text not in own]
        self._structs[name.text] = syntax.TypeName(name, None, members, methods, statics)
        return self._structs[name.text]

    def _declaration(self, qualifiers: syntax.Qualifiers, type: syntax.TypeName) -> syntax.Declaration:
        declaration = super()._declaration(qualifiers, type)
        if any(word.text == "typedef" for word in qualifiers.words):
            self._own_types.update(each.name.text for each in declaration.declarators)
        return declaration

    def _declarator(self) -> syntax.Declarator:
        name, size, semantic = self.expect_name(), self.size(), self._semantic()
        if self.token.text == "<":  # Annotations are for editors.
            self._skip("<", ">")
        if self.token.text == "=" and self.peek().text == "sampler_state":
            self.advance()
            self.advance()
        if self.token.text == "{" and self.peek(2).text == "=":  # Unity ignores a sampler's state block.
            self._skip("{", "}")
        if not self.accept("="):
            return syntax.Declarator(name, size, None, semantic)
        return syntax.Declarator(name, size, self._braces() if self.token.text == "{" else self.assignment(), semantic)

    def _semantic(self) -> Token | None:
        semantic = None
        while self.accept(":"):
            word = self.expect_name()
            if self.token.text == "(" and word.text.lower() in ("register", "packoffset"):
                self._skip("(", ")")
            else:
                semantic = word
        return semantic

    def _braces(self) -> syntax.Braces:
        braces = syntax.Braces(self.advance(), [])
        self.descend(2)
        while self._continues(braces.token):
            braces.items.extend(self._braces().items if self.token.text == "{" else [self.assignment()])
            if self.token.text != "}":
                self.expect(",")
        self.depth -= 2
        return braces

    def _parameter(self) -> syntax.Declaration:
        qualifiers, type = self._qualifiers(), self._type()
        if self.token.kind == NAME:
            return syntax.Declaration(qualifiers, type, [self._declarator()])
        return syntax.Declaration(qualifiers, type, [syntax.Declarator(type.token._replace(text=""))])

    def _skip_body(self) -> Callable[[], syntax.Compound]:
        return _Body(super()._skip_body())

    def _statement(self) -> Statement:
        most, statement = self._attributes(), super()._statement()
        return statement._replace(most=most) if isinstance(statement, syntax.Repeat) else statement

    def _type(self) -> syntax.TypeName:
        if self.token.text == "struct" or (self.token.text == "class" and self.peek(2).text in ("{", ":")):
            return self._struct()
        return super()._type()
