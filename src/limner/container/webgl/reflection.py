"""What JavaScript needs to know of a program to answer queries and to fill its uniform words by itself.

As in a browser, a variable is active if the text uses it, even where linking then finds that it changes nothing. Such
a uniform gets words beyond those that a draw sends.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from limner.container.webgl.words import input_columns
from limner.shader.ir import Builtin, Module, Storage, Variable
from limner.shader.matching import interface
from limner.shader.passes.flow import accessed
from limner.shader.program import Program
from limner.shader.reflection import public_name
from limner.shader.types import FLOAT, Array, Base, Numeric, Sampler, Struct, Type, components, element_of, vectors

Record = dict[str, Any]
_COUNTERS = Builtin.VERTEX_ID, Builtin.INSTANCE_ID
_DEPTH_RANGE = "near", "far", "diff"


def active(module: Module, storage: Storage) -> list[Variable]:
    used = accessed(module)
    return [variable for variable in interface(module, storage) if variable in used]


def instances(variable: Variable) -> Array | None:
    """Its type, if it is an array of uniform blocks."""
    whole = variable.type
    named = public_name(variable) == variable.block
    return whole if named and isinstance(whole, Array) and isinstance(whole.element, Struct) else None


def reflect(program: Program, vertex: Module, fragment: Module) -> Record:
    """`vertex` and `fragment` are the stages as they were compiled."""
    offsets = {public_name(variable): offset for variable, offset in program.offsets.items()}
    uniforms: list[Record] = []
    words = program.uniform_words
    for name, variable in {v.name: v for m in (vertex, fragment) for v in active(m, Storage.UNIFORM)}.items():
        if variable.block is None:
            uniforms += _parts(name, variable.type, offsets.get(name, words))
            words += 0 if name in offsets else variable.type.size
    if any(each.builtin is Builtin.DEPTH_RANGE for each in (*vertex.variables, *fragment.variables)):
        uniforms += [{"name": f"gl_DepthRange.{end}", "length": None, **_described(FLOAT)} for end in _DEPTH_RANGE]
    blocks = _blocks(vertex, fragment, offsets, uniforms)
    return {
        "sent": program.uniform_words,
        "words": words,
        "uniforms": uniforms,
        "blocks": blocks,
        "samplers": [{"offset": slot.offset, **_described(slot.type)} for slot in program.samplers],
        "attributes": [_placed(variable) for variable in active(vertex, Storage.INPUT)],
        "inputs": input_columns(program),
        "outputs": [_placed(variable) for variable in interface(fragment, Storage.OUTPUT)],
        "counters": [each.builtin for each in vertex.variables if each.builtin in _COUNTERS],
        "declared": [_placed(each) for each in interface(vertex, Storage.INPUT) if vertex.version == 300],
        "numbersVertices": any(variable.builtin is Builtin.VERTEX_ID for variable in program.vertex.variables),
    }


def _described(type: Type) -> Record:
    if isinstance(type, Sampler):
        return {"base": type.base, "dimension": type.dimension, "shadow": type.shadow}
    assert isinstance(type, Numeric)
    return {"base": type.base, "rows": type.rows, "columns": type.columns}


def _placed(variable: Variable) -> Record:
    return {
        "name": variable.name,
        "location": variable.location,
        "slots": vectors(variable.type),
        "isArray": isinstance(variable.type, Array),
        **_described(element_of(variable.type)),
    }


def _leaf(name: str, whole: Type) -> Record | None:
    """WebGL names each array of plain values once, and takes structs apart."""
    element, length = (whole.element, whole.length) if isinstance(whole, Array) else (whole, None)
    return None if isinstance(element, Struct) else {"name": name, "length": length, **_described(element)}


def _children(name: str, whole: Type, row_major: bool = False) -> list[tuple[str, Type, bool]]:
    if isinstance(whole, Array):
        return [(f"{name}[{index}]", whole.element, row_major) for index in range(whole.length)]
    assert isinstance(whole, Struct)
    return [(f"{name}.{member.name}", member.type, row_major or member.row_major) for member in whole.members]


def _parts(name: str, whole: Type, offset: int) -> Iterator[Record]:
    if leaf := _leaf(name, whole):
        yield leaf | {"offset": offset}
        return
    for inner, type, _ in _children(name, whole):
        yield from _parts(inner, type, offset)
        offset += type.size


class _Std140:
    """Lays out a block's members, in words."""

    def __init__(self) -> None:
        self.members: list[Record] = []
        self.end = 0

    def add(self, name: str, whole: Type, row_major: bool, is_block: bool = False) -> list[int]:
        """Gives the word in the buffer of each of the value's flat components. No padding follows a whole block."""
        leaf = _leaf(name, whole)
        if leaf is None:
            self.end += -self.end % 4
            places = [place for child in _children(name, whole, row_major) for place in self.add(*child)]
            self.end += 0 if is_block else -self.end % 4
            return places
        rows, columns, matrix = leaf["rows"], leaf["columns"], leaf["columns"] > 1
        row_major, padded = row_major and matrix, matrix or leaf["length"] is not None
        stride = 4 * (rows if row_major else columns)
        start = self.end + -self.end % (4 if padded or rows == 3 else rows)
        self.end = start + (stride * (leaf["length"] or 1) if padded else rows)
        strides = {"arrayStride": 4 * stride * (leaf["length"] is not None), "matrixStride": 16 * matrix}
        self.members.append(leaf | strides | {"byte": 4 * start, "rowMajor": row_major})
        across, down = (1, 4) if row_major else (4, 1)
        one = [start + column * across + row * down for column in range(columns) for row in range(rows)]
        return [place + stride * index for index in range(leaf["length"] or 1) for place in one]


def _blocks(vertex: Module, fragment: Module, offsets: dict[str, int], uniforms: list[Record]) -> list[Record]:
    """Every block that is declared is active, with all its members, which are added to `uniforms`."""
    declared: dict[str, dict[str, Variable]] = {}
    for variable in (*interface(vertex, Storage.UNIFORM), *interface(fragment, Storage.UNIFORM)):
        if variable.block:
            declared.setdefault(variable.block, {})[public_name(variable)] = variable
    blocks: list[Record] = []
    used = [{each.block for each in active(module, Storage.UNIFORM)} for module in (vertex, fragment)]
    for block, variables in declared.items():
        array = instances(variables[block]) if block in variables else None
        layout, types = _Std140(), {name: array.element if array else each.type for name, each in variables.items()}
        places = {
            name: layout.add(name, types[name], each.row_major, name == block) for name, each in variables.items()
        }
        members = list(range(len(uniforms), len(uniforms) + len(layout.members)))
        uniforms += [member | {"block": len(blocks)} for member in layout.members]
        stages = [block in each for each in used]
        for index in range(array.length if array else 1):
            record = {"name": f"{block}[{index}]" if array else block, "end": 4 * layout.end, "stages": stages}
            runs: list[list[int]] = []
            bools: list[int] = []
            for name in (name for name in variables if name in offsets):
                start = offsets[name] + index * types[name].size
                _extend(runs, places[name], start)
                bools += [at for at, base in enumerate(components(types[name]), start) if base is Base.BOOL]
            blocks.append(record | {"members": members, "runs": runs, "bools": bools})
    return blocks


def _extend(runs: list[list[int]], places: list[int], start: int) -> None:
    """A run is a word of the buffer, the uniform word that it goes to, and how many follow suit."""
    for word, place in enumerate(places, start):
        if runs and place - runs[-1][0] == word - runs[-1][1] == runs[-1][2]:
            runs[-1][2] += 1
        else:
            runs.append([place, word, 1])
