"""`limner check`. Each faulty line is marked with `// <code>`, so that the place is tested with the code."""

import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from limner.cli import main
from limner.errors import AssetError, UsageError
from limner.tools.check import CODES, check

UUID = "11111111-2222-3333-4444-555555555555"
IMAGE = {"__uuid__": "aaaaaaaa-2222-3333-4444-555555555555@6c48a"}
UNLIT = "a3cd009f-0ab0-420d-9278-b9fdab939bbc"


def effect(top="", body="", properties="", vertex="", precision="highp"):
    return f"""CCEffect %{{
  techniques:
  - passes:
    - vert: vs:vert
      frag: fs:frag
      properties:
        {properties}
}}%
CCProgram vs %{{
  precision highp float;
  in vec3 a_position;
  out vec2 uv;
  {vertex}
  vec4 vert() {{ uv = a_position.xy; return vec4(a_position, 1); }}
}}%
CCProgram fs %{{
  precision {precision} float;
  #include <cc-global>
  in vec2 uv;
  {top}
  vec4 frag() {{
    vec4 o = vec4(uv, 0, 1);
    {body}
    return o;
  }}
}}%
"""


@pytest.fixture
def project(tmp_path):
    assets = tmp_path / "assets"
    assets.mkdir()

    def write(text, uuid=UUID, technique=0, **materials):
        (assets / "a.effect").write_text(text)
        (assets / "a.effect.meta").write_text(json.dumps({"uuid": UUID}))
        for name, (defines, props) in materials.items():
            fields = {
                "_effectAsset": {"__uuid__": uuid},
                "_techIdx": technique,
                "_defines": [defines],
                "_props": [props],
            }
            (assets / f"{name}.mtl").write_text(json.dumps({"__type__": "cc.Material", **fields}, indent=2))
        return tmp_path

    return write


def codes(report):
    return [each.code for each in report.findings]


def marked(text):
    return [
        (number, match[1])
        for number, line in enumerate(text.split("\n"), 1)
        if (match := re.search(r"<(\S+)>$", line)) and "//" in line
    ]


FAULTS = [
    effect(),
    effect("uniform vec4 tint; // <loose-uniform>", "o *= tint;", "tint: { value: [1, 1, 1, 1] }"),
    effect("uniform B { vec3 a; }; // <block-layout>"),
    effect("uniform B { float a; vec2 b; }; // <block-layout>"),
    effect("uniform B { float a[4]; }; // <block-layout>"),
    effect("uniform B { mat4 m; vec4 v[2]; vec2 b; float a; };"),
    effect("#include <light> // <unknown-include>"),
    effect(body="o *= PI; // <missing-include>"),
    effect(body="ALPHA_TEST(o); // <missing-include>"),
    effect(body="o.x *= 2; // <implicit-conversion>"),
    effect("in vec2 uv; // <redeclared>"),
    effect("in float depth; // <stage-mismatch>", "float unused = depth;"),
    effect("in float unread;"),
    effect("float unused() { return nothing; }\nlayout(set = 2, binding = 12) uniform sampler2D cc_spriteTexture;"),
    effect(body="o.x = round(o.x); // <webgl1-feature>"),
    effect(body="o.x = float(int(o.x) % 2); // <webgl1-feature>"),
    effect(body="#if __VERSION__ >= 300\no.x = round(o.x);\n#endif"),
    effect(body="o.x = fwidth(o.x); // <webgl1-extension>"),
    effect("#pragma extension([GL_OES_standard_derivatives, __VERSION__ < 300])", "o.x = fwidth(o.x);"),
    effect(body="for (float i = 0.0; i < uv.x; i++) o.x++; // <webgl1-loop>"),
    effect(body="while (o.x < 3.0) o.x++; // <webgl1-loop>"),
    effect(body="for (int i = 1; i < 9; i *= 2) o.x++; // <webgl1-loop>"),
    effect(body="for (int i = 0; i < 9; i++) { i++; } // <webgl1-loop>"),
    effect("const int N = 2;", "for (int i = -N; i < N; i += 1) { if (o.x > 2.0) break; o[i + N] += 1.0; }"),
    effect(body="o.x = o[int(uv.x)]; // <webgl1-index>"),
    effect("".join(f"uniform sampler2D s{n};" for n in range(9)) + " // <webgl1-limit>"),
    effect(body="float t = cc_time.x * 2.0; // <precision-time>\no.x = sin(t);", precision="mediump"),
    effect(body="float t = fract(cc_time.x), dt = cc_time.y; o.x = t + dt;", precision="mediump"),
    effect(body="o.x = fract(sin(uv.x) * 43758.5); // <precision-range>", precision="mediump"),
    effect(body="o.x = uv.x + 1e-6; // <precision-range>", precision="mediump"),
    effect(body="float t = cc_time.x; o.x = fract(sin(t) * 43758.5) + 1e-6;"),
    effect("uniform B { vec4 a; }; // <precision-mismatch>", vertex="uniform B { vec4 a; };", precision="mediump"),
    effect(properties="tint: { value: 1 } // <property-without-uniform>"),
    effect("#if A && B\nuniform K { float k; };\n#endif", properties="k: { value: 1 }"),
    effect("uniform B { vec4 a; };", properties="a: { value: [1, 2] } // <property-type>"),
    effect("uniform B { vec4 a; }; // <uniform-without-property>", "o *= a;"),
    effect(body="#if FANCY\no = nothing; // <broken-variant>\n#endif"),
    effect("#pragma define-meta N range([1, 5])", "#if N == 4\no = nothing; // <broken-variant>\n#endif"),
    effect("#if ON\nconst float k = 1.0;\n#endif", "o *= k; // <broken-variant>"),
    effect(body="#if A\no.y = 0.0;\n#endif\no = nothing; // <compile-error>"),
    effect(body="#if A\no.y = 0.0;\n#endif\no.x = 1; // <implicit-conversion>"),
]


@pytest.mark.parametrize("text", FAULTS, ids=lambda text: "+".join(code for _, code in marked(text)) or "clean")
def test_each_fault_is_found_once_at_its_line(project, text):
    report = check(project(text))
    assert [(each.line, each.code) for each in report.findings] == marked(text)
    assert report.ok == ("compile-error" not in text)
    assert all(each.fix for each in report.warnings if each.code != "broken-variant")


def test_a_variant_that_a_material_uses_must_compile(project):
    root = project(effect(body="#if A && B\no = nothing;\n#endif"), both=({"A": True, "B": True}, {}))
    for path in (root, root / "assets/a.effect", root / "assets/both.mtl"):
        (error,) = check(path).findings
        assert (error.severity, error.variant) == ("error", "A=1, B=1, as in both.mtl")


def test_a_material_sets_what_its_effect_lacks(project):
    text = effect("uniform B { vec4 tint; };\n#pragma define-meta N range([1, 3])", "#if USE_FOG\no *= tint;\n#endif")
    report = check(project(text, m=({"USE_FOGG": True, "N": 7, "USE_INSTANCING": True}, {"tint": 1, "tnit": 1})))
    assert [(each.code, each.fix) for each in report.findings] == [
        ("unknown-macro", "did you mean 'USE_FOG'?"),
        ("macro-value", "use 1, 2, 3"),
        ("unknown-property", "did you mean 'tint'?"),
    ]
    assert '"tnit"' in report.findings[-1].quote


@pytest.mark.parametrize(("sampler", "props"), [("map", {"map": IMAGE}), ("cc_spriteTexture", {})])
def test_a_texture_with_its_macro_off(project, sampler, props):
    text = effect(f"uniform sampler2D {sampler};", f"#if USE_TEXTURE\no = texture({sampler}, uv);\n#endif")
    report = check(project(text, off=({}, props), on=({"USE_TEXTURE": True}, props)))
    assert [(each.code, each.file[-7:]) for each in report.findings] == [("texture-off", "off.mtl")]


def test_a_texture_with_its_macro_off_in_a_built_in_effect(project):
    assert codes(check(project(effect(), UNLIT, m=({}, {"mainTexture": IMAGE})))) == ["texture-off"]


def test_bad_files_are_findings_and_the_rest_is_checked(project):
    root = project(effect(), technique=3, m=({}, {}))
    (root / "assets/cut.mtl").write_text('{"__type__": ')
    (root / "assets/empty.effect").write_text("")
    (root / "assets/lost.mtl").write_text('{"__type__": "cc.Material", "_effectAsset": {"__uuid__": "x"}}')
    (root / "assets/wavefront.mtl").write_text("newmtl wood\n")
    report = check(root, root / "missing.effect")
    assert codes(report) == ["bad-file", "bad-file", "missing-effect", "unknown-technique", "bad-file"]


@pytest.mark.parametrize(("version", "expected"), [("", ["webgl1-loop"]), ("#version 300 es\n", [])])
def test_plain_glsl_is_held_to_its_own_version(tmp_path, version, expected):
    out = "out vec4 o;" if version else "\n#define o gl_FragColor\n"
    body = "void main() { for (float i = 0.0; i < gl_FragCoord.x; i++) o = vec4(i); }"
    (tmp_path / "a.frag").write_text(f"{version}precision highp float; {out} {body}")
    assert codes(check(tmp_path)) == expected


def test_a_shadertoy_is_one_effect_with_its_buffers(tmp_path):
    (tmp_path / "Image.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) * iTime; }")
    (tmp_path / "BufferA.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c = nothing; }")
    report = check(tmp_path)
    assert report.effects == 1 and [each.file for each in report.findings] == [str(tmp_path / "BufferA.glsl")]


def test_options_from_the_call_and_from_the_file(project):
    root = project(effect("uniform float a;", "o.x = round(o.x);"))
    assert check(root).ok and not check(root, strict=True).ok
    assert codes(check(root, ignore=["loose-uniform"])) == ["webgl1-feature"]
    with pytest.raises(UsageError, match="did you mean 'loose-uniform'"):
        check(root, ignore=["lose-uniform"])
    (root / "limner.toml").write_text('[check]\nstrict = true\nignore = ["webgl1-feature"]')
    assert codes(check(root)) == ["loose-uniform"] and not check(root).ok and check(root, strict=False).ok
    (root / "limner.toml").write_text('[check]\nexclude = ["assets"]')
    assert check(root).effects == 0
    (root / "limner.toml").write_text('[check]\nignore = ["compile-error"]')
    with pytest.raises(AssetError, match=r"limner.toml:2"):
        check(root)


def test_the_command_in_each_format(project, monkeypatch):
    text = effect(body="o.x = float(int(o.x) % 2); // <webgl1-feature>")
    monkeypatch.chdir(project(text))
    ((line, code),) = marked(text)

    def run(*arguments):
        result = CliRunner().invoke(main, ["check", "assets", *arguments])
        return result.exit_code, result.stdout

    status, output = run()
    assert status == 0 and f"a.effect:{line}:26: warning:" in output and output.endswith("0 errors, 1 warning\n")
    status, output = run("--strict", "--format", "json")
    assert status == 1 and [(each["line"], each["code"]) for each in json.loads(output)["findings"]] == [(line, code)]
    annotation = f"::warning file=assets/a.effect,line={line},col=26,endColumn=27,title={code}::the operator '%25'"
    assert run("--format", "github")[1].startswith(annotation)
    assert run("--strict", "--ignore", f"version,{code}")[0] == 0
    assert run("--ignore", "nothing")[0] == 2


def test_a_project_is_checked_in_workers_and_without_the_jit(project):
    root = project(effect(), m=({}, {}))
    for number in range(4):
        (root / f"assets/{number}.effect").write_text(effect(body="o = nothing;"))
    script = (
        "import sys; from limner.tools.check import check; check(sys.argv[1] + '/assets/m.mtl');"
        "print(len(check(sys.argv[1]).errors), [m for m in sys.modules if m.startswith(('llvmlite', 'limner.jit'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, root], text=True) == "4 []\n"


def test_the_manual_lists_every_code(request):
    manual = (request.config.rootpath / "docs/check.md").read_text()
    assert [code for code in CODES if f"`{code}`" not in manual] == []


@pytest.mark.parametrize("path", ["assets", "assets/a.effect", "assets/m.mtl"])
def test_a_fault_in_a_chunk_is_annotated_at_its_relative_path(project, monkeypatch, path):
    root = project(effect(top="#include <lib/bad>"), m=({}, {}))
    (root / "assets/chunks/lib").mkdir(parents=True)
    (root / "assets/chunks/lib/bad.chunk").write_text("\nfloat x = ;\n")
    monkeypatch.chdir(root)
    output = CliRunner().invoke(main, ["check", path, "--format", "github"]).stdout
    assert output.startswith("::error file=assets/chunks/lib/bad.chunk,line=2,col=11,")


@pytest.mark.parametrize(
    ("chunk", "code"),
    [("post-process/pipeline", "unchecked"), ("legacy/skinning", "unchecked"), ("legacy/lightning", "compile-error")],
)
def test_a_chunk_that_only_cocos_has_is_no_error_but_a_misspelt_one_is(project, chunk, code):
    assert codes(check(project(effect(f"#include <{chunk}>", "o = Theirs(o);")))) == [code]


def test_properties_taken_from_a_built_in_effect_are_not_the_author_s_fault(tmp_path):
    path = tmp_path / "own.effect"
    path.write_text(effect().replace("      properties:", "      propertiesOf: unlit"))
    assert check(path).findings == ()
