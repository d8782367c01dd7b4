"""GLSL ES's rules for declarations that two stages share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from limner.errors import ShaderError, did_you_mean
from limner.shader.ir import Builtin, Module, Storage, Variable
from limner.shader.reflection import public_name
from limner.shader.types import Array, Member, Struct, Type

_SAME = "declare it the same way in both shaders"
_INVARIANT_SOURCES = {Builtin.FRAG_COORD: Builtin.POSITION, Builtin.POINT_COORD: Builtin.POINT_SIZE}


def interface(module: Module, storage: Storage) -> list[Variable]:
    """A stage's inputs, outputs or uniforms, without the built-in ones."""
    return [variable for variable in module.variables if variable.storage is storage and variable.builtin is None]


def check_types(kind: str, first: Variable, second: Variable, *, qualifiers: bool = False) -> None:
    """`first` is the vertex stage's declaration. `qualifiers` compares precision and matrix layout as well."""
    ours, theirs = spelling(first.type, qualifiers), spelling(second.type, qualifiers)
    if qualifiers:
        ours, theirs = _qualified(first, ours), _qualified(second, theirs)
    if ours != theirs:
        raise _mismatch(f"{kind} '{public_name(second)}'", first, second, ours, theirs)


def check_declarations(vertex: Module, fragment: Module) -> None:
    """Hold everything that both stages declare, used or not, to the specification."""
    if vertex.version != fragment.version:
        raise ShaderError(
            f"the vertex shader is of version {vertex.version}, and the fragment shader of version {fragment.version}",
            fragment.entry.position,
            "start both with the same #version",
        )
    _check_varyings(vertex, fragment)
    _check_uniforms(vertex, fragment)
    _check_attributes(vertex)


def unsupplied(varying: Variable, sent: Collection[str]) -> ShaderError:
    message = f"the fragment shader reads '{varying.name}', which the vertex shader does not declare"
    return ShaderError(message, varying.position, did_you_mean(varying.name, sent) or "declare and write it there")


def check_supplied(varying: Variable, sent: Collection[str], fragment: Module) -> None:
    """The vertex stage must declare an input that the fragment stage names, even in code that never runs."""
    if varying in fragment.mentioned and varying.name not in sent:
        raise unsupplied(varying, sent)


def _check_varyings(vertex: Module, fragment: Module) -> None:
    sent = {variable.name: variable for variable in interface(vertex, Storage.OUTPUT)}
    for second in interface(fragment, Storage.INPUT):
        check_supplied(second, sent, fragment)
        if (first := sent.get(second.name)) is None:
            continue
        check_types("varying", first, second)
        what = f"varying '{second.name}'"
        if first.flat != second.flat:
            raise _mismatch(what, first, second, *("flat" if each.flat else "smooth" for each in (first, second)))
        if vertex.version == 100 and first.invariant != second.invariant:
            spellings = ("invariant" if each.invariant else "not invariant" for each in (first, second))
            raise _mismatch(what, first, second, *spellings)
    invariant = {variable.builtin for variable in vertex.variables if variable.invariant}
    for variable in fragment.variables:
        source = _INVARIANT_SOURCES.get(variable.builtin) if variable.builtin else None
        if variable.invariant and source and source not in invariant:
            message = f"{variable.builtin} is invariant, but {source} is not"
            raise ShaderError(message, variable.position, f"add 'invariant {source};' to the vertex shader")


def _check_uniforms(vertex: Module, fragment: Module) -> None:
    declared = {public_name(variable): variable for variable in interface(vertex, Storage.UNIFORM)}
    for second in interface(fragment, Storage.UNIFORM):
        if (first := declared.get(public_name(second))) is None:
            continue
        if first.block != second.block:
            places = (f"in block '{each.block}'" if each.block else "in no block" for each in (first, second))
            raise _mismatch(f"uniform '{second.name}'", first, second, *places)
        check_types("uniform", first, second, qualifiers=True)
    ours, theirs = _blocks(vertex), _blocks(fragment)
    for name in theirs:
        if name in ours:
            members = [f"{{ {', '.join(map(public_name, block))} }}" for block in (ours[name], theirs[name])]
            if members[0] != members[1]:
                raise _mismatch(f"block '{name}'", ours[name][0], theirs[name][0], *members)


def _check_attributes(vertex: Module) -> None:
    taken: dict[int, Variable] = {}
    for variable in interface(vertex, Storage.INPUT):
        if variable.location is not None:
            for column in range(getattr(variable.type, "columns", 1)):
                other = taken.setdefault(variable.location + column, variable)
                if other is not variable:
                    message = f"attributes '{other.name}' and '{variable.name}' share a location"
                    raise ShaderError(message, variable.position, "give each a location of its own")


def _blocks(module: Module) -> dict[str, list[Variable]]:
    blocks = defaultdict(list)
    for variable in interface(module, Storage.UNIFORM):
        if variable.block:
            blocks[variable.block].append(variable)
    return blocks


def spelling(whole: Type, qualifiers: bool = False) -> str:
    """Types of two stages match if they are spelt alike."""
    if isinstance(whole, Array):
        return f"{spelling(whole.element, qualifiers)}[{whole.length}]"
    if not isinstance(whole, Struct):
        return str(whole)
    members = []
    for member in whole.members:
        text = spelling(member.type, qualifiers)
        members.append(f"{_qualified(member, text) if qualifiers else text} {member.name};")
    return f"struct {whole.name} {{ {' '.join(members)} }}"


def _qualified(declaration: Variable | Member, type: str) -> str:
    return " ".join(filter(None, ("row_major" * declaration.row_major, declaration.precision, type)))


def _mismatch(what: str, first: Variable, second: Variable, *spellings: str) -> ShaderError:
    ours, theirs = spellings
    place = f" ({first.position})" if first.position else ""
    return ShaderError(f"{what} is {theirs} here, but {ours} in the vertex shader{place}", second.position, _SAME)
