"""Inputs, outputs, uniforms and uniform blocks: what a stage shares with the world."""

from __future__ import annotations

from limner.errors import ShaderError
from limner.shader.front import syntax
from limner.shader.front.builtin_variables import FRAG_COLOR, FRAG_DATA, VARIABLE_NAMES, builtin_variable
from limner.shader.front.declarations import Declarations
from limner.shader.front.dialect import ES300, Slot
from limner.shader.front.emitter import Place
from limner.shader.front.fold import Constant
from limner.shader.front.lexer import Token
from limner.shader.front.limits import MAX_DRAW_BUFFERS, MAX_VERTEX_ATTRIBUTES
from limner.shader.front.qualifiers import BLOCK_LAYOUTS, Qualifiers
from limner.shader.front.scopes import BlockName
from limner.shader.ir import Builtin, Stage, Storage, Variable
from limner.shader.types import Base, Numeric, Sampler, Struct, Type, element_of, holds, nested_types, vectors

_STORAGES = {"uniform": Storage.UNIFORM, "attribute": Storage.INPUT, "in": Storage.INPUT, "out": Storage.OUTPUT}
_LOCKS = {Storage.UNIFORM: "it is a uniform", Storage.INPUT: "it is an input"}
_SLOTS = [slot for slot in Slot if slot is not Slot.CONST]
_INTERPOLATION = (Slot.INTERPOLATION, Slot.CENTROID)


class Interface:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.context = declarations.context
        self.rules = self.context.rules
        self._row_major = False

    def variables(self, node: syntax.Declaration) -> None:
        """A top-level declaration with a storage qualifier."""
        qualifiers = Qualifiers(self.declarations.expressions, node.qualifiers, "an input, output or uniform", *_SLOTS)
        storage = self._storage(qualifiers.words[Slot.STORAGE])
        base = self.declarations.base_type(node.type)
        if not node.declarators:
            with self.declarations.nameless(node) as declarator:
                self._variable(qualifiers, storage, base, node.type, declarator)
        for declarator in node.declarators:
            self._declare(declarator.name, self._variable(qualifiers, storage, base, node.type, declarator))

    def _variable(
        self,
        qualifiers: Qualifiers,
        storage: Storage,
        base: Type,
        written: syntax.TypeName,
        declarator: syntax.Declarator,
    ) -> Variable:
        name = declarator.name
        type, value = self.declarations.initialized(base, written, declarator)
        variable = Variable(name.text, type, storage, name.position, qualifiers.precision(base, written.token))
        if value is not None:
            if storage is not Storage.UNIFORM or not isinstance(value, Constant):
                raise ShaderError(f"{name} cannot have this initial value", name.position, "assign it in main()")
            self.rules.tolerate("initializer", "a uniform cannot have an initial value in GLSL ES", name.position)
            variable.value = value.values
        if storage is Storage.UNIFORM:
            qualifiers.forbid("a uniform", Slot.INVARIANT, *_INTERPOLATION)
            qualifiers.limit_layout("a uniform outside a block")
        elif (storage is Storage.INPUT) == (self.rules.stage is Stage.VERTEX):
            self._end_point(variable, qualifiers, name)
        else:
            self._varying(variable, qualifiers, name)
        return variable

    def _storage(self, word: Token) -> Storage:
        rules, is_vertex = self.rules, self.rules.stage is Stage.VERTEX
        if word.text == "inout":
            raise ShaderError("'inout' is only for parameters", word.position)
        if word.text == "attribute":
            rules.needs_stage("'attribute'", word.position, Stage.VERTEX)
        if word.text in ("attribute", "varying"):
            is_output = is_vertex and word.text == "varying"
            rules.needs_100(str(word), word.position, "'out'" if is_output else "'in'")
            return Storage.OUTPUT if is_output else Storage.INPUT
        if word.text != "uniform":
            rules.needs_300(f"{word} on a global variable", word.position, respelt=True)
        return _STORAGES[word.text]

    def _end_point(self, variable: Variable, qualifiers: Qualifiers, name: Token) -> None:
        """A vertex input or a fragment output."""
        is_input = variable.storage is Storage.INPUT
        where = "a vertex input" if is_input else "a fragment output"
        type = variable.type if is_input else element_of(variable.type)
        if not isinstance(type, Numeric) or type.base is Base.BOOL or (type.columns > 1 and not is_input):
            raise ShaderError(f"{where} cannot be {variable.type}", name.position)
        if type.base is not Base.FLOAT:
            self.rules.needs_300(f"{where} of integers", name.position)
        qualifiers.forbid(where, *_INTERPOLATION, *[Slot.INVARIANT] * is_input)
        if qualifiers.location is not None and not is_input:
            qualifiers.forbid("an output with a layout", Slot.INVARIANT)
        qualifiers.limit_layout(where, "location")
        variable.location = qualifiers.location
        available = MAX_VERTEX_ATTRIBUTES if is_input else MAX_DRAW_BUFFERS
        if not 0 <= (variable.location or 0) <= available - vectors(variable.type):
            raise ShaderError(f"{name} does not fit in locations 0 to {available - 1}", name.position)

    def _varying(self, variable: Variable, qualifiers: Qualifiers, name: Token) -> None:
        type = variable.type
        whole, *inner = nested_types(type)
        leaves = inner or [whole]
        if not all(isinstance(leaf, Numeric) and leaf.base is not Base.BOOL for leaf in leaves):
            fix = "use numbers, vectors and matrices, or one array or struct of them"
            raise ShaderError(f"a varying cannot be {type}", name.position, fix)
        has_integers = any(isinstance(leaf, Numeric) and leaf.base is not Base.FLOAT for leaf in leaves)
        if has_integers or isinstance(type, Struct):
            self.rules.needs_300("a varying that holds integers or a struct", name.position)
        variable.flat = qualifiers.text(Slot.INTERPOLATION) == "flat"
        if has_integers and not variable.flat:
            self.rules.tolerate("qualifier", "integers cannot be interpolated", name.position, "declare it 'flat'")
            variable.flat = True
        variable.centroid = Slot.CENTROID in qualifiers.words
        qualifiers.limit_layout("a varying")
        if Slot.INVARIANT in qualifiers.words:
            self._make_invariant(variable, qualifiers.words[Slot.INVARIANT])

    def _make_invariant(self, variable: Variable, token: Token) -> None:
        may_be_input = self.rules.stage is Stage.FRAGMENT and self.rules.version < ES300
        allowed = (Storage.OUTPUT, Storage.INPUT) if may_be_input else (Storage.OUTPUT,)
        if variable.storage in allowed and variable.builtin is not Builtin.FRONT_FACING:
            variable.invariant = True
        else:
            self.rules.tolerate("qualifier", f"'{variable.name}' cannot be invariant", token.position)

    def _declare(self, name: Token, variable: Variable) -> None:
        context = self.context
        earlier = builtin_variable(context, name) if name.text in VARIABLE_NAMES else context.scopes.find(name.text)
        if isinstance(earlier, Place) and (earlier.variable.storage, earlier.type) == (variable.storage, variable.type):
            where = "built in" if name.text in VARIABLE_NAMES else f"already declared, at {earlier.variable.position}"
            self.rules.tolerate("redeclared", f"{name} is {where}", name.position, "remove this declaration")
            earlier.variable.value = variable.value or earlier.variable.value
            return
        context.scopes.declare(name, Place(variable.type, variable, lock=_LOCKS.get(variable.storage)))
        context.emit.variables.append(variable)

    def block(self, node: syntax.UniformBlock) -> None:
        declarations, scopes, name = self.declarations, self.context.scopes, node.name
        row_major = self._block_layout(node.qualifiers)
        self.rules.needs_300("a uniform block", name.position, respelt=True)
        members = list(declarations.members(node.members, row_major))
        for token, member in members:
            if holds(member.type, Sampler):
                raise ShaderError("a uniform block cannot hold a sampler", token.position, "declare it on its own")
        if isinstance(scopes.find(name.text), BlockName) and node.instance is None:
            self.rules.tolerate("redeclared", f"block {name} is already declared", name.position, "remove or rename it")
        else:
            scopes.declare(name, BlockName())

        if node.instance is None:
            for token, member in members:
                variable = Variable(token.text, member.type, Storage.UNIFORM, token.position, member.precision)
                variable.block, variable.row_major = name.text, member.row_major
                self._declare(token, variable)
            return
        token, size = node.instance.name, node.instance.size
        struct = declarations.struct(name.text, name, [member for _, member in members])
        type = declarations.expressions.array(struct, size) if size else struct
        self._declare(token, Variable(token.text, type, Storage.UNIFORM, token.position, block=name.text))

    def _block_layout(self, written: syntax.Qualifiers) -> bool:
        """Check the qualifiers of a block, and say whether its matrices are row major."""
        qualifiers = Qualifiers(self.declarations.expressions, written, "a block", Slot.LAYOUT, Slot.STORAGE)
        if qualifiers.text(Slot.STORAGE) != "uniform":
            raise ShaderError("only uniforms can be in a block", written.words[-1].position)
        qualifiers.limit_layout("a block", *BLOCK_LAYOUTS)
        return qualifiers.row_major(self._row_major)

    def requalify(self, node: syntax.Requalification) -> None:
        if not node.names:
            if not node.qualifiers.layout:
                raise ShaderError("expected a type and a name after this", node.qualifiers.words[-1].position)
            self._row_major = self._block_layout(node.qualifiers)
        for name in node.names:
            self.context.invariants.setdefault(name.text, (self.context.scopes.next_order(), name.position))
            if name.text in (FRAG_COLOR, FRAG_DATA) and self.rules.version < ES300:
                self.rules.needs_stage(str(name), name.position, Stage.FRAGMENT)
                continue  # It changes nothing, and is no use of that output.
            place = self.declarations.expressions.evaluate(name)
            if not isinstance(place, Place):
                raise ShaderError(f"{name} cannot be invariant", name.position)
            self._make_invariant(place.variable, name)
