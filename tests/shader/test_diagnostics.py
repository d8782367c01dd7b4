"""Errors and warnings: that they are raised, where they point and what they say."""

import pytest

from limner.errors import ShaderError, UsageError
from limner.shader.front import compile_shader
from tests.shader.contract import verify
from tests.shader.marked import unmark

# Wrong in either mode. The last item is part of the message or of the fix.
ERRORS = [
    ("300", "uniform vec4 color; @ vec4 c = «colour»;", "did you mean 'color'?"),
    ("300", "@ float x = «smothstep»(0.0, 1.0, 0.5);", "did you mean 'smoothstep'?"),
    ("300", "float shade() { return 1.0; } @ «shaed»();", "did you mean 'shade'?"),
    ("300", "@ «flaot» x;", "did you mean 'float'?"),
    ("300", "struct Light { int n; }; @ «light» x;", "did you mean 'Light'?"),
    ("300", "struct S { int count; } s; @ s.«cuont»;", "did you mean 'count'?"),
    ("300", "#define RADIUS 2.0\n@ float r = «RADUIS»;", "did you mean 'RADIUS'?"),
    ("300", "@ vec4 p = «gl_FragCord»;", "did you mean 'gl_FragCoord'?"),
    ("300", "@ int n; «retrun» n;", "did you mean 'return'?"),
    ("300", "«unifrom» vec4 tint;", "did you mean 'uniform'?"),
    ("300", "«unifrom» Block { vec4 tint; };", "did you mean 'uniform'?"),
    ("300", "«precison» highp int;", "did you mean 'precision'?"),
    ("300", "@ «cosnt» int n = 1;", "did you mean 'const'?"),
    ("300", "@ «whiel» (true) { }", "did you mean 'while'?"),
    ("300", "@ «fro» (int i = 0; i < 2; i++) { }", "did you mean 'for'?"),
    ("300", "@ if (true) { } «esle» { }", "did you mean 'else'?"),
    ("300", "#«defien» A", "did you mean 'define'?"),
    ("300", "layout(«locaton» = 0) out vec4 c;", "did you mean 'location'?"),
    ("300", "void «mian»() {} // main", "did you mean 'main'?"),
    ("300", "@ float x = «lerp»(0.0, 1.0, 0.5);", "'mix'"),
    ("300", "@ «float3» x;", "'vec3'"),
    ("300", "#define TWICE(x) (x * too)\n@ float y = «TWICE»(1.0);", "in macro 'TWICE', defined at test.glsl:3:9"),
    ("300", "#define TWICE(x) (x * 2.0)\n@ float y = TWICE(«nothing»);", "undeclared name 'nothing'"),
    ("300", "/* 中文\n */ \\\n\t«oops» x;", "undeclared type"),
    ("300", "@ int a = 1«»\nint b;", "expected ';' after '1'"),
    ("300", "@ int a = (1 + 2«;»", "expected ')'"),
    ("300", "@ int a = 1«；»", "type the ASCII ';'"),
    ("300", "@ int a = «1.0.0»;", "not a number"),
    ("300", "@ int a = «4294967296»;", "32 bits"),
    ("300", "«/*» never", "never ends"),
    ("300", "void f() { if (true) { }\nvoid «main»() { }", "'}' missing"),
    ("300", "void main() «{» if (true) { }", "has no '}'"),
    ("300", "void main() { } «}»", "too many"),
    ("300", "void main() { if (true) discard; } int n; «n» = 1; }", "too many"),
    ("300", "struct S { int n; }«»\nS s;", "expected ';' after the struct"),
    ("300", "@ float a[2] = «{»1.0, 2.0};", "constructor"),
    ("300", "@ float x = («float») 1;", "write float(...)"),
    ("300", "@ int «if»;", "keyword"),
    ("300", "@ vec3 «v» = vec4(1);", "pick components, as with .xyz"),
    ("300", "@ vec4 v; v «=» vec3(1);", "vec4(value, 0)"),
    ("300", "@ int «n» = 1.5;", "convert it with int(...)"),
    ("300", "@ vec2(1) «+» vec3(1);", "cannot be applied to vec2 and vec3"),
    ("300", "@ mat2x3(1) «*» vec3(1);", "cannot be applied"),
    ("300", "@ mat2(1) «+» vec2(1);", "cannot be applied"),
    ("300", "@ 1.0 «%» 2.0;", "use mod()"),
    ("300", "@ vec2(1) «<» vec2(2);", "use lessThan()"),
    ("300", "@ 1 «<<» ivec2(1);", "cannot be applied"),
    ("300", "@ true «+» true;", "cannot be applied"),
    ("300", "@ «!»bvec2(true);", "use not()"),
    ("300", "@ 1 «&&» true;", "must be bool"),
    ("300", "@ bool b; b«++»;", "cannot be applied"),
    ("300", "@ float x; x «*=» vec2(1);", "must be float, not vec2"),
    ("300", "@ true «?» 1.0 : vec2(1);", "each result"),
    ("300", "@ if («1») { }", "must be bool"),
    ("300", "@ vec2 v; v.«z»;", "no swizzle"),
    ("300", "@ vec4 v; v.«xg»;", "no swizzle"),
    ("300", "@ vec4 v; v.«xx» = vec2(1);", "repeats"),
    ("300", "@ vec4 v; v.xx.«x» = 1.0;", "repeats"),
    ("300", "@ vec4 v; v.xx«[»0] = 1.0;", "repeats"),
    ("300", "struct { int n; } s; @ int «n» = s;", "not an unnamed struct"),
    ("bare", "#version «³»³³", "not a version"),
    ("100", "#if 1 «?» 1 : 0\n#endif", "expected an operator"),
    ("300", "@ vec4 v; v[«4»];", "use 0 to 3"),
    ("300", "@ int a[2]; a[«1.0»];", "int(...)"),
    ("300", "@ float x; x«[»0];", "cannot be indexed"),
    ("300", "@ vec3 v; v.«length»();", "length(value)"),
    ("300", "@ «vec4»(1, 2, 3);", "needs 4 components, but is given 3"),
    ("300", "@ vec2(1, 2, «3»);", "too many"),
    ("300", "@ mat3(«mat2»(1), 1);", "no other argument"),
    ("300", "@ «int»[2](1);", "2 values, not 1"),
    ("300", "struct S { bool b; }; @ S(«1»);", "member 'b'"),
    ("300", "@ «dot»(vec2(1), vec3(1));", "dot(vec2, vec2)"),
    ("300", "uniform float u; @ «u» = 1.0;", "it is a uniform"),
    ("300", "@ gl_FragCoord.«x» = 1.0;", "it is an input"),
    ("300", "const int N = 1; @ «N» = 2;", "constant"),
    ("300", "void f(out int n) { } @ f(«1»);", "constant"),
    ("300", "@ int n; int «n»;", "already declared"),
    ("300", "in vec2 uv; in vec3 «uv»;", "already declared"),
    ("300", "@ int n = 2; int a[«n»];", "must be a constant"),
    ("300", "int a[«0»];", "from 1"),
    ("300", "@ «void» x;", "void"),
    ("300", "const int «n»;", "needs a value"),
    ("300", "sampler2D «s»;", "must be a uniform"),
    ("300", "uniform sampler2D a, b; @ a «==» b;", "sampler"),
    ("300", "uniform sampler2D s; uniform ivec2 o; @ «textureOffset»(s, vec2(0), o);", "must be constant"),
    ("300", "uniform sampler2D s; @ «textureOffset»(s, vec2(0), ivec2(8));", "-8 to 7"),
    ("300", "void a(); void b() { «a»(); } void a() { b(); } @ a();", "a calls b calls a"),
    ("300", "void f(«Surface» s) { } @ f();", "undeclared type"),
    ("300", "void f() { } void «f»() { } @ f();", "already defined"),
    ("300", "void f(); @ «f»();", "has no body"),
    ("300", "void main() { «f»(); } void f() { }", "before it is declared"),
    ("300", "int f() { «return»; } @ f();", "must return int"),
    ("300", "@ switch (1) { default: «continue»; }", "inside a loop"),
    ("300", "@ switch (1) { case 1: case «1»: break; }", "repeats"),
    ("300", "out mat2 «m»;", "cannot be mat2"),
    ("300", "in bool «b»;", "cannot be bool"),
    ("300", "layout(location = 7) out vec4 «c»[2];", "does not fit"),
    ("300", "layout(location=0) out vec4 a; layout(location=0) out vec4 «b»; @ a = b = vec4(1);", "both at"),
    ("300", "uniform B { sampler2D «s»; };", "cannot hold a sampler"),
    ("300v", "in vec2 «corners»[2];", "cannot be vec2[2]"),
    ("300v", "@ «discard»;", "only for fragment"),
    ("300v", "@ «dFdx»(1.0);", "only for fragment"),
    ("300v", "@ «gl_FragCoord»;", "only for fragment"),
    ("300v", "uniform sampler2D s; @ «texture»(s, vec2(0), 1.0);", "only for fragment"),
    ("100", "@ gl_FragColor = «gl_FragData»[0];", "both"),
    ("100", "#if 1 «/» 0\n#endif", "division by zero"),
    ("100", "#«if» 1\n", "no '#endif'"),
    ("100", "#«error» stop  here", "#error stop here"),
    ("100", "#define F(a, b) a\n@ «F»(1);", "takes 2 arguments, not 1"),
]

# An error in strict mode, and otherwise one warning with this code.
TOLERATED = [
    ("bare", "@ «vec4» a, b; vec2 c;", "precision"),
    ("300", "uniform «sampler3D» volume;", "precision"),
    ("bare", "#version «330» core", "version"),
    ("bare", "int n;\n#«version» 100", "version"),
    ("100", "«in» vec2 uv;", "version"),
    ("100", "uniform sampler2D s; @ «texture»(s, vec2(0));", "version"),
    ("100", "uniform sampler2D s; @ «texture2DLod»(s, vec2(0), 0.0);", "version"),
    ("100", "@ «round»(0.5);", "version"),
    ("100", "@ «abs»(1);", "version"),
    ("100", "@ 5 «%» 2;", "version"),
    ("100", "@ «1.0f»;", "version"),
    ("100", "@ «uint» n;", "version"),
    ("100", "@ int a[2], b[2]; a «=» b;", "version"),
    ("100", "@ «switch» (1) { case 1: break; }", "version"),
    ("300", "«varying» vec2 uv;", "version"),
    ("300v", "«attribute» vec2 uv;", "version"),
    ("300", "@ «gl_FragColor» = vec4(1);", "version"),
    ("300", "uniform sampler2D s; @ «texture2D»(s, vec2(0));", "version"),
    ("100", "@ «fwidth»(1.0);", "extension"),
    ("100", "@ «gl_FragDepthEXT» = 1.0;", "extension"),
    ("100", "uniform sampler2D s; @ «texture2DLodEXT»(s, vec2(0), 0.0);", "extension"),
    ("bare", "#extension «GL_ARB_made_up» : require", "extension"),
    ("300", "void f(sampler2D texture) { «texture»(texture, vec2(0)); }", "hidden-function"),
    ("300", "in vec2 uv; in vec2 «uv»;", "redeclared"),
    ("300", "uniform B { vec4 a; }; uniform vec4 «a»;", "redeclared"),
    ("300", "uniform B { vec4 a; }; uniform «B» { vec4 b; };", "redeclared"),
    ("300", "struct S { int n; }; struct «S» { int n; };", "redeclared"),
    ("300v", "out vec4 «gl_Position»;", "redeclared"),
    ("300", "void f(int n) { int «n»; } @ f(1);", "redeclared"),
    ("300", "@ for (int i = 0; i < 1; i++) { int «i»; }", "redeclared"),
    ("300", "layout(«binding» = 1) uniform sampler2D s;", "layout"),
    ("300", "layout(«set» = 2, std140) uniform B { vec4 a; };", "layout"),
    ("300", "layout(«packed») uniform B { vec4 a; };", "layout"),
    ("300", "layout(«location» = 0) in vec2 uv;", "layout"),
    ("300", "layout(location = 0) out vec4 a; out vec4 «b»;", "layout"),
    ("300", "@ float «x» = 1;", "implicit-conversion"),
    ("300", "@ vec2(1) «*» 2;", "implicit-conversion"),
    ("300", "@ 1u «+» 2;", "implicit-conversion"),
    ("300", "@ pow(2.0, «2»);", "implicit-conversion"),
    ("300", "uniform float t; float «x» = t;", "initializer"),
    ("100", "varying float t; float «x» = t;", "initializer"),
    ("300", "float f() { return 1.0; } const float «x» = f();", "initializer"),
    ("300", "@ const int «n» = (1, 2);", "initializer"),
    ("300", "uniform float «t» = 1.0;", "initializer"),
    ("300", "#if «UNSET»\n#endif", "undefined-macro"),
    ("300", "#define A 1\n#define «A» 2", "redefined-macro"),
    ("300", "#if 1\n#endif «A»", "preprocessor"),
    ("300", "#define JOIN(a, b) a##b\nint «JOIN»(x, y);", "preprocessor"),
    ("300", "mat2 «inverse»(mat2 m) { return m; }", "redefined-builtin"),
    ("100", "float «sin»(float x) { return x; }", "redefined-builtin"),
    ("300", "@ float «sample»;", "reserved-name"),
    ("100", "@ float «webgl_a»;", "reserved-name"),
    ("100", "void f(int n) { int «n»; } @ f(1);", "redeclared"),
    ("100", "struct S { float«,» a; };", "syntax"),
    ("100", f"#define LONG «{'x' * 257}»", "preprocessor"),
    ("300", "void f() { «missing»(); }", "uncalled-error"),
    ("300", "void f(«Surface» s) { }", "uncalled-error"),
    ("300", "void f() { 1 + «;» }", "uncalled-error"),
    ("300", "uniform B { vec4 a; }«»\nuniform float b;", "syntax"),
    ("300", "void f() { }«;»", "syntax"),
    ("300", "@ switch (1) { «default»: }", "syntax"),
    ("300", "in int «n»;", "qualifier"),
    ("300", "in «flat» int n;", "qualifier"),
    ("300", "«highp» struct S { int n; };", "qualifier"),
    ("300", "const int N = 1; layout(location = «N») out vec4 a;", "layout"),
    ("300", "uniform B { vec4 a; } b; @ «b»;", "operand"),
    ("300", "uniform B { vec4 a; } b[2]; @ b[0].a; «b»[1];", "operand"),
    ("100", "float a; float «b» = (a = 1.0);", "initializer"),
    ("300", "«highp» bool b;", "qualifier"),
    ("300", "@ float x; x.«xx»;", "scalar-swizzle"),
    ("300", "uniform sampler2D s[2]; uniform int i; @ texture(s[«i»], vec2(0));", "dynamic-index"),
    ("300", "void f() { } @ true «?» f() : f();", "operand"),
    ("300", "float «f»() { } @ f();", "missing-return"),
    ("300", "void f(float «sample»);", "reserved-name"),
    ("100v", "float «texture2DLod»(sampler2D s, vec2 p, float lod) { return lod; }", "redefined-builtin"),
    ("300", "«invariant» layout(location = 0) out vec4 c;", "qualifier"),
    ("100", "int n;\n#«extension» GL_EXT_frag_depth : disable", "extension"),
    ("300", "in «bool»;", "qualifier"),
    ("300", "«invariant» in float;", "qualifier"),
    ("300", "uniform float[«0»];", "qualifier"),
    ("300", "layout(«location» = 0) in float;", "layout"),
    ("100v", "attribute «int»;", "version"),
    ("300", "@ «void»;", "qualifier"),
    ("bare", "«float»;", "precision"),
    ("300", "layout(location = 0, «location» = 1) out vec4 c;", "layout"),
    ("300", "layout(location = «(»1)) out vec4 c;", "layout"),
    ("100", "struct «S» { int n; } f() { return S(1); }", "version"),
    ("100", "struct S { int a[2]; }; @ int a[2]; «S»(a);", "version"),
    ("100", "@ int a[2]; a«,» 1;", "operand"),
    ("100", "int a[1«,» 2];", "syntax"),
    ("100", f"float x = «1.{'0' * 255}»;", "syntax"),
    ("300", "#define JOIN(a, b) a##b\nint «JOIN»(x, );", "preprocessor"),
    ("300", "#if 1 «<<» 32\n#endif", "preprocessor"),
]

# Right in either mode, though they look as if they might not be.
VALID = [
    ("100", "float round(float x) { return x; } int sin(int n) { return n; } @ round(sin(1.0)); sin(1);"),
    ("100", "struct smooth { int n; }; struct T { smooth smooth; };"),
    ("100", "invariant gl_FragColor; invariant gl_FragData; @ gl_FragColor = vec4(1);"),
    ("100", "float layout(float smooth) { return smooth; } @ float uint, centroid, case; case = layout(uint);"),
    ("100", "uniform sampler2D texture; @ gl_FragColor = texture2D(texture, vec2(0));"),
    ("100", "uniform float t; float root = t > 0.0 ? pow(t, 0.5) : 0.0; bool big = t > 0.0 && tan(t) > 1.0;"),
    ("100", "@ gl_DepthRangeParameters range = gl_DepthRange; range.far++;"),
    ("300", "@ for (precision highp int; false;) { }"),
    ("300", "uniform B { int n; } b[2]; @ int a[b.length()]; a[b[0].n] = b[1].n;"),
    ("100", "uniform float t; float twice = 2.0 * t; const int n = (1, 2);"),
    ("100", "#extension GL_EXT_draw_buffers : require\n@ gl_FragData[gl_MaxDrawBuffers - 1] = vec4(1);"),
    (
        "100",
        "#extension GL_EXT_shader_texture_lod : enable\nuniform samplerCube s; @ textureCubeLodEXT(s, vec3(1), 0.0);",
    ),
    ("100v", "uniform sampler2D s; @ gl_Position = texture2DProjLod(s, vec3(1), 0.0);"),
    ("bare", "@ precision lowp float; float x; { precision highp float; } float y;"),
    ("bare", "@ gl_FragColor = vec4(1.0);"),
    ("300", "vec4 texture2D(sampler2D s, vec2 uv) { return texture(s, uv); } float packed;"),
    ("300", "int; struct S { int n; }; void f(void); void f(); @ float; ;"),
    ("300", "struct M { sampler2D map; }; uniform M m; vec4 f(M m) { return texture(m.map, vec2(0)); } @ f(m);"),
    ("300", "#if 0\n#nonsense 'unbalanced \" $\n#else\n#\n#pragma anything\n#endif"),
    ("300", "#if defined A && A > 1 / 0\n#endif"),
    ("100", "void f(lowp float); void f(highp float x) { }"),
    ("100", "void f(float[2]); void f(float a[2]) { }"),
    ("100", "void f() { } @ true ? f() : f();"),
    ("100", "float sin; int n;\n#extension GL_EXT_frag_depth : enable"),
    ("100", "vec4 texture2DLod(sampler2D s, vec2 p, float lod) { return texture2D(s, p, lod); }"),
    ("100", "vec4 texture2DLodEXT(sampler2D s, vec2 p, float lod) { return texture2D(s, p, lod); }"),
    ("100v", "vec4 texture2D(sampler2D s, vec2 p, float bias) { return texture2DLod(s, p, bias); }"),
    ("300v", "float dFdx(float x) { return 0.0; } float fwidth;"),
    ("300v", "out float v; void f() { float v = 1.0; } invariant v; @ v = 1.0;"),
    ("300", "flat in int; uniform struct S { int n; }; const int;"),
    ("300", "struct S { int n; }; @ S; S[2]; S, a, b[2], c = S(1); a = b[1] = c; S S = a; S;"),
    ("300", "@ int a[2]; int b[a.length(void)];"),
    ("bare", "#/*\n*/version 100"),
]


def place(position):
    return position.line, position.column, position.length


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(("kind", "snippet", "words"), ERRORS)
def test_error(kind, snippet, words, strict):
    source, stage, marked = unmark(snippet, kind)
    with pytest.raises(ShaderError) as caught:
        compile_shader(source, stage, strict=strict)
    error = caught.value
    assert words in f"{error.message}; {error.fix}"
    assert place(error.position) == marked


@pytest.mark.parametrize(("kind", "snippet", "code"), TOLERATED)
def test_tolerated(kind, snippet, code):
    source, stage, marked = unmark(snippet, kind)
    warnings = []
    verify(compile_shader(source, stage, warn=warnings.append))
    assert [(warning.code, place(warning.position)) for warning in warnings] == [(code, marked)]
    with pytest.raises(ShaderError) as caught:
        compile_shader(source, stage, strict=True)
    assert place(caught.value.position) == marked


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(("kind", "snippet"), VALID)
def test_valid(kind, snippet, strict):
    source, stage, _ = unmark(snippet, kind)
    warnings = []
    verify(compile_shader(source, stage, strict=strict, warn=warnings.append))
    assert warnings == []


LET_PASS = [
    ("100", "@ float «a__b»;", "reserved-name"),
    ("300", "void f(lowp float); void «f»(highp float x) { }", "qualifier"),
    ("300", "float f(); highp float «f»() { return 1.0; }", "qualifier"),
    ("300", "uniform float «step»;", "redefined-builtin"),
    ("300", "struct «texture» { int n; };", "redefined-builtin"),
    ("300v", "out float v; void f() { v = 1.0; } invariant «v»;", "qualifier"),
    ("100", "void main() { gl_FragColor = vec4(1); } invariant «gl_FragColor»;", "qualifier"),
]


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(("kind", "snippet", "code"), LET_PASS)
def test_what_browsers_let_pass_is_only_a_warning(kind, snippet, code, strict):
    source, stage, marked = unmark(snippet, kind)
    warnings = []
    compile_shader(source, stage, strict=strict, warn=warnings.append)
    assert [(warning.code, place(warning.position)) for warning in warnings] == [(code, marked)]


def test_webgl_2_allows_long_names_in_either_version():
    source, stage, _ = unmark(f"@ float {'x' * 1024};", "100")
    verify(compile_shader(source, stage, strict=True, webgl2=True))
    with pytest.raises(ShaderError, match="longer than 256"):
        compile_shader(source, stage, strict=True)


@pytest.mark.parametrize(("later", "count"), [("", 1), ("#extension GL_EXT_frag_depth : enable", 0)])
def test_an_extension_that_is_set_to_warn_works_and_warns(later, count):
    source, stage, marked = unmark(f"#extension all : warn\n{later}\n@ «gl_FragDepthEXT» = 1.0;", "bare")
    warnings = []
    compile_shader(source, stage, strict=True, warn=warnings.append)
    assert [(warning.code, place(warning.position)) for warning in warnings] == [("extension", marked)] * count


def test_an_error_reads_as_file_line_caret_and_fix():
    source, stage, _ = unmark("uniform vec4 color;\nvoid main() { gl_FragColor = colour; }", "100")
    with pytest.raises(ShaderError) as caught:
        compile_shader(source, stage)
    assert str(caught.value).splitlines() == [
        "test.glsl:3:30: undeclared name 'colour'",
        " 3 | void main() { gl_FragColor = colour; }",
        "   |                              ^^^^^^",
        "did you mean 'color'?",
    ]


def test_a_version_that_does_not_exist_is_refused():
    with pytest.raises(UsageError, match="use 100 or 300"):
        compile_shader("void main() {}", "vertex", version=330)
