"""Programs that check themselves, in both stages and on both devices.

A `.glsl` file under cases/ defines `run()`, which makes CHECKs. Its inputs come from the uniforms `zero`, `one`, `yes`
and `no`, so that nothing is folded. The `.test` files there are in dEQP's format.
"""

from pathlib import Path

import pytest

from limner.errors import Source
from limner.shader.front import compile_shader
from limner.shader.ir import Stage
from limner.shader.link import link
from tests.shader import deqp
from tests.shader.contract import verify
from tests.shader.deqp_format import pairs, read_cases
from tests.shader.drawing import draw_quads

CASES = Path(__file__).parent / "cases"
PROGRAMS = sorted(CASES.glob("*.glsl"))

VERSION = "#version 300 es\nprecision highp float;\nprecision highp int;\n"
PRELUDE = """
uniform int zero, one;
uniform bool yes, no;
int checks_made, failed_line;
#define CHECK(holds) checks_made++; if (!(holds)) failed_line = __LINE__
#define RESULT vec4(checks_made, failed_line, 0, 1)
"""
MAINS = {
    Stage.VERTEX: (
        "in vec4 corner; flat out vec4 result; void main() { run(); result = RESULT; gl_Position = corner; }",
        "flat in vec4 result; out vec4 color; void main() { color = result; }",
    ),
    Stage.FRAGMENT: (
        "in vec4 corner; void main() { gl_Position = corner; }",
        "out vec4 color; void main() { run(); color = RESULT; }",
    ),
}


def run_checks(device, source, stage=Stage.FRAGMENT, strict=True):
    modules = [
        verify(compile_shader([VERSION, *[PRELUDE, source] * (each is stage), main], each, strict=strict))
        for each, main in zip(Stage, MAINS[stage])
    ]
    uniforms = {"zero": 0, "one": 1, "yes": True, "no": False}
    made, failed = draw_quads(device, link(*modules), "corner", [({}, uniforms)])[0, 0, 0, :2]
    assert not failed, f"{source.name}:{failed:.0f}: {source.text.splitlines()[int(failed) - 1].strip()}"
    assert made == source.text.count("CHECK(")


@pytest.mark.parametrize("stage", Stage)
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(device, path, stage):
    run_checks(device, Source(path.name, path.read_text(encoding="utf-8")), stage)


@pytest.mark.parametrize("pair", deqp.read_pairs(CASES), ids=lambda pair: pair.name)
def test_deqp_case(device, pair):
    assert deqp.fault(pair, device) is None


def test_a_false_check_is_reported(device):
    with pytest.raises(AssertionError, match=r"wrong:3: CHECK\(one == 2\)"):
        run_checks(device, Source("wrong", "void run() {\nCHECK(yes);\nCHECK(one == 2);\n}"))


def test_the_deqp_runner_reports_wrong_values_and_wrong_verdicts(device):
    source = 'both ""\n${DECLARATIONS} void main() { ${SETUP} b = a; ${OUTPUT} }""'
    text = f"""case values values {{ input int a = [ 1 | 2 ]; output int b = [ 1 | 3 ]; }} {source} end
               case builds expect compile_fail values {{ input int a = 1; output int b = 1; }} {source} end"""
    faults = [deqp.fault(pair, device) for case in read_cases(text) for pair in pairs(case)]
    assert faults == ["wrong values in draws [1]"] * 2 + ["expected compile_fail, but it builds"] * 2


def test_long_chains_pick_the_first_arm_that_holds(device):
    """At this length the chains are laid out flat. Every test from the 17th on holds."""
    arms = range(40)
    branches = " else ".join(f"if (at_most(n, {i})) picked = {i};" for i in arms)
    choices = "".join(f"at_most(n, {i}) ? {i} : " for i in arms)
    text = f"""
        int tests;
        bool at_most(int n, int limit) {{ tests++; return n <= limit; }}
        int branch(int n) {{ int picked; tests = 0; {branches} else picked = -1; return picked; }}
        int choose(int n) {{ tests = 0; return {choices} -1; }}
        void run() {{
            CHECK(branch(16 * one) == 16 && tests == 17);
            CHECK(branch(99 * one) == -1 && tests == 40);
            CHECK(choose(16 * one) == 16 && tests == 17);
            CHECK(choose(99 * one) == -1 && tests == 40);
        }}"""
    run_checks(device, Source("chains", text))


def test_lenient_code_has_its_plain_meaning(device):
    text = """
        uniform float preset = 2.5;
        float scaled = float(one) * preset;
        float inverse(float x) { return 1 / x; }
        float sqrt(float x) { return sqrt(abs(x)); }
        void maybe(out int n) { if (no) n = 1; }
        void run() {
            CHECK(scaled == 2.5);
            CHECK(one / 2 + 0.5 == 0.5 && 3 * vec2(one, 2) == vec2(3, 6));
            CHECK(pow(2, 3 * one) > 7.99 && max(one, 1.5) == 1.5 && (yes ? 1 : 0.5) == 1.0);
            CHECK(inverse(4) == 0.25 && sqrt(-4.0 * one) == 2.0 && inverse(mat2(2)) == mat2(0.5));
            CHECK(scaled.xx == vec2(2.5));
            const int twice = 2 * one;
            int sample = twice, step = int(step(0.0, 1.0));
            maybe(sample);
            CHECK(sample == 2 && step(2.0, step) == 0.0);
            yes ? maybe(step) : maybe(sample);
        }"""
    run_checks(device, Source("lenient", text), strict=False)


def test_a_folded_zero_keeps_its_sign(device):
    text = "void run() { CHECK(floatBitsToUint(vec2(ceil(0.0), floor(-0.0))) == uvec2(0u, 0x80000000u)); }"
    run_checks(device, Source("zeros", text))


def test_both_parts_of_modf_have_the_sign_of_its_operand(device):
    """0.7 times 10 rounds to 7, and is a little less if it is not rounded."""
    text = """
        bool same(vec3 a, vec3 b) { return floatBitsToUint(a) == floatBitsToUint(b); }
        void run() {
            const vec3 x = vec3(-2, 2, -0.5), parts = vec3(-0.0, 0, -0.5), wholes = vec3(-2, 2, -0.0);
            vec3 whole, unit = vec3(one);
            CHECK(same(modf(x, whole), parts) && same(whole, wholes));
            CHECK(same(modf(x * unit, whole), parts) && same(whole, wholes));
            vec3 tenths = 0.7 * unit;
            CHECK(same(modf(tenths * (9.0 + unit), whole), vec3(0)) && whole == vec3(7));
        }"""
    run_checks(device, Source("modf", text))
