"""Macros, conditionals, includes, and shaders made of several pieces."""

import pytest

from limner.errors import ShaderError, Source
from limner.shader.front import Piece, compile_shader, survey
from limner.shader.front.lexer import as_piece
from limner.shader.front.preprocessor import Preprocessor
from limner.shader.front.rules import Rules
from limner.shader.ir import Op, Stage, instructions

MAIN = "void main() {}"


def expand(text, defines=None, include=None):
    preprocessor = Preprocessor(Rules(Stage.FRAGMENT, 100, strict=False), defines or {}, include)
    preprocessor.read(as_piece(text))
    return " ".join(token.text for token in preprocessor.tokens)


def library(**texts):
    sources = {name: Source(name, text) for name, text in texts.items()}
    return lambda name, position=None: sources.get(name)


def failure(*arguments, **options):
    with pytest.raises(ShaderError) as caught:
        compile_shader(*arguments, Stage.FRAGMENT, **options)
    return caught.value


# The expansions are those that the C standard's rules give.
EXPANSIONS = [
    ("#define A B\n#define B A\nA B", "A B"),
    ("#define F(x) x + F(x)\nF(F(1))", "1 + F ( 1 ) + F ( 1 + F ( 1 ) )"),
    ("#define F(x) [x]\n#define G F\nG(1) F + F\n(2)", "[ 1 ] F + [ 2 ]"),
    ("#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 * G"),
    ("#define F (x)\nF(1)", "( x ) ( 1 )"),
    ("#define F(a, b) b a\nF((1, 2), ) F(,)", "( 1 , 2 )"),
    ("#define F() 1\n#define CALL(f) f()\nCALL(F)", "1"),
    ("#define N -1\n-N", "- - 1"),
    ("#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"),
    (
        "#define N 2\n#define J(a, b) a ## b\n#define K(a, b) J(a, b)\nJ(vec, N) K(vec, N) J(, x) J(x, )",
        "vecN vec2 x x",
    ),
    ("#define F(a, b) a b\nF(1,\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"),
    ("#define LONG 1 \\\n 2\nLO\\\nNG __LINE__", "1 2 4"),
    ("a // b \\\n c\nd/* e\n */f /*/ g */ __LINE__", "a d f 4"),
    ("#define A 1 /* two\nlines */ 2\nA", "1 2"),
    ("#line 40 3\n__LINE__ __FILE__\n__LINE__", "40 3 41"),
    ("#line 40 /*\n*/\n__LINE__\n#line 7 \\\n\n__LINE__\n#line 1", "40 7"),
    ("a\\\n\rb\n\r__LINE__\r\n\r__LINE__", "ab 3 5"),
    ("#define A 1\ndefined(A) defined A", "defined ( 1 ) defined 1"),
    ("#if -1 > 0u && ~0u / 2 == 0x7FFFFFFF && 0x80000000u >> 31 == 1 && -2 >> 1u < 0\nyes\n#endif", "yes"),
    ("#if (0u < 1u) - 2 < 0 && !0u - 2 < 0 && -1u > 0\nyes\n#endif", "yes"),
    ("__VERSION__ GL_ES GL_OES_standard_derivatives", "100 1 1"),
    ("#version 330\n__VERSION__ GL_ES", "330 GL_ES"),
    ("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1 / 0\nd\n#else\ne\n#endif", "c"),
    ("#define A\n#if defined A && defined(A) && !defined B && !B\nyes\n#endif", "yes"),
    ("#if -7 / 2 == -3 && 1 + 2 * 3 == 7 && 1 << 4 > 15 && (6 & 3 | 8 ^ 1) == 11 && ~0 < 0\nyes\n#endif", "yes"),
    ("#define ON true\n#if ON && !false\nyes\n#endif", "yes"),
    ("#pragma define HALF(x) \\\n x / 2\n#pragma define N 4\nHALF(N)", "4 / 2"),
    (
        "#pragma define F(x, on) \\\n x; \\\n #if on && !A \\\n a \\\n #else \\\n b \\\n #endif \\\n #pragma // c\n"
        "#define A 0\nF(1, 1); F(2, 0);\n#undef A\n#define A 1\nF(3, 1);;",
        "1 ; a 2 ; b 3 ; b ;",
    ),
    ("#define A 5\n#pragma define F \\\n #ifdef A \\\n A \\\n #endif \\\n #ifndef A \\\n b \\\n #endif\nF F", "5 5"),
    ("#pragma define N range([0, 3])\n#pragma define-meta M options([a, b])\nN M", "N M"),
    ("\ufeff#define A\t1\r\n#if A\r\na\xa0b\u3000c \\ \r\n#endif\r\n", "a b c"),
]


@pytest.mark.parametrize(("text", "expected"), EXPANSIONS)
def test_expansion(text, expected):
    assert expand(text) == expected


def test_the_callers_macros_win():
    text = "#define A 1\n#undef B\n#pragma define C 1\nA B C D"
    assert expand(text, {"A": 7, "B": True, "C": "v_uv.x", "D": -0.5}) == "7 1 v_uv . x - 0.5"


def test_each_include_is_read_once_and_only_where_it_is_live():
    include = library(a="#include <b>\nA", b='#include "a"\nB', c="C")
    text = "#if 0\n#include <c>\n#include <absent>\n#endif\n#include <a>\n#include <b>\n#include <c>"
    assert expand(text, include=include) == "B A C"


def test_the_resolver_is_told_the_name_and_its_place():
    asked = []
    source = Source("user", "\n  #include <../chunks/水-fog>")
    error = failure(source, include=lambda *arguments: asked.append(arguments))
    assert asked == [("../chunks/水-fog", (source, 2, 13, 15))]
    assert error.position == asked[0][1]


def test_an_error_in_an_include_names_that_file():
    assert str(failure("#include <a>", include=library(a="\nint n = m;")).position) == "a:2:9"


def test_a_piece_keeps_the_lines_and_columns_of_its_file():
    text = "CCEffect %{ not: GLSL }%\nCCProgram fs %{ int n = 1;\n  void main() { n++; }\n}%"
    source = Source("a.effect", text)
    piece = Piece(source, text.index(" int"), text.rindex("}%"))
    module = compile_shader(["uniform int prelude;\n\n", piece], Stage.FRAGMENT)
    assert module.variables[1].position == (source, 2, 21, 1)
    assert [each.position for each in instructions(module.entry.body) if each.op is Op.ADD] == [(source, 3, 18, 2)]


def test_the_version_of_a_later_piece_is_honoured():
    warnings = []
    compile_shader(["uniform int n;", "#version 300 es\nuint u;", MAIN], Stage.FRAGMENT, warn=warnings.append)
    assert warnings == []


def test_a_forgotten_include_is_supplied():
    include = library(
        math="#define PI 3.0\nfloat half_turn() { return PI; }", entry="#define ENTRY() void main() { f(); }"
    )
    chunks = {"PI": "math", "half_turn": "math", "ENTRY": "entry"}
    text = "float f() { return PI + half_turn(); }\n#include <math>\nENTRY()"
    warnings = []
    module = compile_shader(
        text, Stage.VERTEX, include=include, supply=lambda name: include(chunks[name]), warn=warnings.append
    )
    assert [function.name for function in module.functions] == ["half_turn", "f", "main"]
    assert [(each.code, each.position.line) for each in warnings] == [("missing-include", 3), ("missing-include", 1)]


def test_a_supplied_include_that_does_not_help_leaves_the_error():
    assert failure("int n = m;", supply=library(m="int other;")).message == "undeclared name 'm'"


def test_a_survey_sees_every_branch():
    text = """
        #pragma define-meta LAYERS range([4, 5]) // how many
        #pragma define SQUARE(x) x * x
        #if USE_FOG && defined(FAST) || __VERSION__ > GL_ES
          #include <fog>
          #include <absent>
        #elif LAYERS > 4
          hidden;
        #endif"""
    found = survey(text, library(fog="#ifndef FOG\n#define FOG\n#if DENSE\n#endif\n#endif"))
    assert list(found.tested) == ["USE_FOG", "DENSE", "LAYERS"]
    assert list(found.checked) == ["FAST", "FOG"]
    assert list(found.defined) == ["SQUARE", "FOG"]
    assert [(each.text, each.position.line) for each in found.pragmas] == [("define-meta LAYERS range([4, 5])", 2)]
    assert "hidden" in found.names


def test_only_the_offered_extensions_exist():
    def compiled(text, *offered):
        return compile_shader(text, Stage.VERTEX, strict=True, extensions=offered)

    draws = "#extension GL_ANGLE_multi_draw : require\nvoid main() { gl_Position = vec4(gl_DrawID); }"
    for version in ("", "#version 300 es\n"):
        assert "gl_DrawID" in [each.name for each in compiled(version + draws, "GL_ANGLE_multi_draw").variables]
        with pytest.raises(ShaderError, match="no extension"):
            compiled(version + draws, "GL_EXT_frag_depth")
    buffers = "#ifdef GL_EXT_draw_buffers\n#define N 8\n#else\n#define N 1\n#endif\n"
    for offered in ((), ("GL_EXT_draw_buffers",)):
        module = compiled(buffers + "uniform float a[N], b[gl_MaxDrawBuffers]; void main() {}", *offered)
        assert [each.type.length for each in module.variables] == [8 if offered else 1] * 2


def test_a_survey_sees_into_macros_and_shared_pragmas():
    text = '#pragma define F(on) \\\n #if on && FOG \\\n #endif\n#include_with_pragmas "a"'
    found = survey(text, library(a="#pragma multi_compile A B"))
    assert (list(found.tested), [each.text for each in found.pragmas]) == (["FOG"], ["multi_compile A B"])


def test_the_version_of_300_cannot_be_continued():
    assert "first line" in failure(f"#version 300 \\\nes\n{MAIN}", strict=True).message


def test_in_strict_mode_any_last_backslash_continues_a_comment():
    module = compile_shader(f"// \\x81\\\n#error\n{MAIN}", Stage.FRAGMENT, strict=True)
    assert module.entry.name == "main"
