import pytest

from limner.errors import ShaderError
from limner.shader.front import compile_shader, emitter
from limner.shader.front.limits import MAX_OVERLOADS
from limner.shader.ir import Stage
from tests.shader.cg.running import CORNERS, build


def test_one_overload_too_many_is_refused_at_its_line():
    lines = [f"float f(float a[{length}]) {{ return a[0]; }}" for length in range(1, MAX_OVERLOADS + 2)]
    with pytest.raises(ShaderError, match="overloads") as caught:
        compile_shader("\n".join([*lines, "void main() { float a[1]; f(a); }"]), Stage.FRAGMENT)
    assert caught.value.position.line == MAX_OVERLOADS + 1


def many(line, count):
    return "\n".join(line.replace("@", str(number)).replace("$", str(number + 1)) for number in range(count))


OVERLOADS = "struct S@ { float a; }; float f(S@ s) { return s.a; }"
COSTLY = {
    "overloads": (many(OVERLOADS, 300), "f((S0)0);", "each overload"),
    "calls of overloads": (many(OVERLOADS, 100), many("f((S0)0);", 200), "each overload"),
    "defaults": (f"void f({many('float a@ = 1,', 200)} int b = 0) {{}}", many("f();", 200), "20,000 operations"),
    "casts": ("struct S { float a[1000]; };", many("(S)@;", 30), "20,000 operations"),
    "methods": (
        f"struct S {{ {many('float a@; void m@() {}', 200)} }};",
        f"S s; {many('s.m@();', 200)}",
        "each method",
    ),
    "conditions": (
        "float f0() { return 1; }" + many("float f$() { return f@(); }", 200),
        many("p.x > 0 ? f200() : 1;", 200),
        "a condition",
    ),
    "inheritance": ("struct S0 { float a; };" + many("struct S$ : S@ { float a$; };", 400), "", "inherit more than"),
}


@pytest.mark.parametrize("name", COSTLY)
def test_work_that_grows_with_the_square_of_the_text_is_limited(name, monkeypatch):
    monkeypatch.setattr(emitter, "MAX_OPERATIONS", 20_000)
    top, body, words = COSTLY[name]
    with pytest.raises(ShaderError, match=words) as caught:
        build(f"{CORNERS}{top} float4 frag(float4 p : SV_Position) : SV_Target {{ {body} return 0; }}", warn=print)
    assert caught.value.position.line > 1
