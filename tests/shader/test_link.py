"""Matching two stages, dropping what is unused, and reflection."""

import numpy as np
import pytest

from limner.errors import ShaderError, UsageError
from limner.shader.front import compile_shader
from limner.shader.ir import Op, Stage, instructions
from limner.shader.link import link
from limner.shader.reflection import pack_uniforms
from limner.shader.writer import write_glsl

HEADER = "#version 300 es\nprecision highp float; precision highp int;\n"


def stages(vertex, fragment, strict=False):
    """Each is the declarations, a `|`, and the body of `main`. They are on line 3."""
    texts = ("{}{} void main() {{ {} }}".format(HEADER, *text.split("|", 1)) for text in (vertex, fragment))
    return [compile_shader(text, stage, strict=strict) for text, stage in zip(texts, Stage)]


def linked(vertex, fragment, strict=False):
    return link(*stages(vertex, fragment, strict), strict=strict)


def names(variables):
    return [variable.name for variable in variables]


ONLY_STRICT = [
    ("out float color;|", "in float colour; out vec4 o;| o.x = colour;", "did you mean 'color'"),
    ("|", "in float v; float uncalled() { return v; }|", "reads 'v', which the vertex shader does not declare"),
    ("|", "in float v; out vec4 o;| return; o.x = v;", "reads 'v', which the vertex shader does not declare"),
    ("out vec2 v;|", "in vec3 v;|", "'v' is vec3 here, but vec2"),
    ("flat out float v;|", "in float v; out vec4 o;| o.x = v;", "smooth here, but flat"),
    ("uniform highp float u;|", "uniform mediump float u;|", "mediump float here, but highp float"),
    ("uniform B { vec4 u; };|", "uniform vec4 u;|", "in no block here, but in block 'B'"),
    ("uniform B { vec4 u; };|", "uniform B { vec4 u, w; };|", "{ u, w } here"),
    ("layout(row_major) uniform B { mat2 u; };|", "uniform B { mat2 u; };|", "row_major"),
]
ALWAYS = [
    ("out vec2 v;|", "in vec3 v; out vec3 o;| o = v;", "'v' is vec3 here, but vec2"),
    ("uniform int u;| gl_Position.x = float(u);", "uniform float u; out float o;| o = u;", "float here, but .*int"),
    ("|", "in vec4 v[32]; out vec4 o; uniform vec4 u[5000];| o = u[4999];", "5,000 vectors of uniforms"),
    ("out vec4 v[32];|", "in vec4 v[32]; out vec4 o;| o = v[0];", "128 components of varyings"),
]


@pytest.mark.parametrize(("vertex", "fragment", "words"), ONLY_STRICT)
def test_what_only_strict_linking_refuses(vertex, fragment, words):
    linked(vertex, fragment)
    with pytest.raises(ShaderError, match=words) as caught:
        linked(vertex, fragment, strict=True)
    assert caught.value.position.line == 3


@pytest.mark.parametrize(("vertex", "fragment", "words"), ALWAYS)
def test_what_no_linking_accepts(vertex, fragment, words):
    with pytest.raises(ShaderError, match=words) as caught:
        linked(vertex, fragment)
    assert caught.value.position.line == 3


def test_only_what_reaches_an_output_is_kept():
    vertex = """in vec4 a, b, c; uniform float used, unread, dead; out vec4 kept, dropped; float g;
    vec4 twice(vec4 v) { return v * 2.0; } void note() { g = dead; }
    | kept = a * used; dropped = twice(b) * unread; note(); if (false) gl_Position = c;"""
    fragment = "in vec4 kept, dropped, missing; out vec4 o, idle;| vec4 t = dropped; o = kept + missing;"
    program = linked(vertex, fragment)
    assert names(program.attributes) == ["a"]
    assert list(program.uniforms) == ["used"]
    assert [names(pair) for pair in program.varyings] == [["kept", "kept"]]
    assert [(output.name, output.location) for output in program.outputs] == [("o", 0)]
    assert names(program.vertex.functions) == ["main"]


def test_effects_deep_in_calls_are_kept():
    fragment = """uniform float a, b, c; out vec4 o; float g;
    float set() { g = a; return 0.0; } void outer() { set(); } void fill(out float x) { x = b; }
    void cut() { if (c > 0.0) discard; } | outer(); fill(o.y); cut(); o.x = g;"""
    assert sorted(linked("|", fragment).uniforms) == ["a", "b", "c"]


def test_nothing_follows_the_jump_of_a_constant_branch():
    program = linked("|", "uniform vec4 u; out vec4 o;| o.x = 1.0; if (true) return; o = u;")
    assert not program.uniforms
    assert list(instructions(program.fragment.entry.body))[-1].op is Op.RETURN


def test_the_given_modules_stay_as_they_are():
    modules = stages("out float v, w;| v = w = 1.0;", "in float v; out vec4 o;| while (o.x < v) o[int(v)]++;")
    before = [write_glsl(module) for module in modules]
    link(*modules)
    assert [write_glsl(module) for module in modules] == before


@pytest.fixture(scope="module")
def program():
    shared = "struct L { vec3 color; sampler2D map; bool on; }; uniform L lights[2];"
    return linked(
        f"uniform mat2x3 m; {shared}| gl_Position.xyz = m[0] + lights[0].color;",
        f"{shared} uniform B {{ int n[3]; }} b; out vec4 o;| o = texture(lights[1].map, vec2(b.n[1]));",
    )


def test_uniforms_are_named_as_in_webgl_and_shared_between_stages(program):
    assert [(name, uniform.offset, uniform.length) for name, uniform in program.uniforms.items()] == [
        ("m", 0, None),
        ("lights[0].color", 6, None),
        ("lights[0].on", 10, None),
        ("lights[1].color", 11, None),
        ("lights[1].on", 15, None),
        ("B.n", 16, 3),
    ]
    assert [(slot.name, slot.offset) for slot in program.samplers] == [("lights[0].map", 9), ("lights[1].map", 14)]
    assert program.uniform_words == 19


def test_values_are_packed_by_type(program):
    words = pack_uniforms(program, {"m": [[1, 4], [2, 5], [3, 6]], "lights[1].on": 0.5, "B.n": (-1, 2), "other": 1})
    assert words[:6].view(np.float32).tolist() == [1, 2, 3, 4, 5, 6]
    assert words[15:].view(np.int32).tolist() == [1, -1, 2, 0]


@pytest.mark.parametrize("values", [{"m": (1, 2)}, {"B.n": range(4)}, {"lights[0].on": "yes"}, {"B.n": ()}])
def test_a_value_of_the_wrong_shape_is_refused(program, values):
    with pytest.raises(UsageError, match="cannot be set to"):
        pack_uniforms(program, values)


def test_a_member_that_is_never_read_keeps_no_input_alive_unless_its_struct_is_an_output():
    top = "in vec4 a, b, c; struct S { vec4 x, y; }; struct T { vec4 x, y; }; out T sent;"
    body = "S s; s.x = a; s.y = b; gl_Position = s.x; T t; t.y = c; sent = t;"
    fragment = "struct T { vec4 x, y; }; in T sent; out vec4 color; | color = sent.y;"
    assert names(linked(f"{top} | {body}", fragment).attributes) == ["a", "c"]
