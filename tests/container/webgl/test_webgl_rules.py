"""Errors, strict shaders, object lifetimes and limits."""

import pytest

from limner.container.webgl import programs
from limner.errors import DeviceError, ShaderError

READY = 'paint("texture2D(map, uv) * tint", "uniform sampler2D map; uniform vec4 tint;"); const corners = feed();'
T = "gl.TEXTURE_2D"


@pytest.mark.parametrize(
    ("error", "script"),
    [
        ("INVALID_ENUM", "gl.enable(gl.TEXTURE_2D)"),
        ("INVALID_ENUM", "gl.blendEquation(0x8007)"),
        ("INVALID_ENUM", f"texture(); gl.texImage2D({T}, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.FLOAT, null)"),
        ("INVALID_VALUE", "gl.drawArrays(gl.TRIANGLES, -1, 3)"),
        ("INVALID_VALUE", "gl.bufferSubData(gl.ARRAY_BUFFER, 45, new Float32Array(1))"),
        ("INVALID_VALUE", 'gl.uniform1i(at("map"), 32)'),
        ("INVALID_VALUE", 'gl.uniform4fv(at("tint"), [1, 2, 3])'),
        ("INVALID_VALUE", "texture(); solid(1, 3, [0, 0, 0, 0])"),
        ("INVALID_OPERATION", "gl.drawArrays(gl.TRIANGLES, 2, 3000000)"),
        (
            "INVALID_OPERATION",
            "buffer(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(0, 1)); gl.drawElements(4, 3, gl.UNSIGNED_BYTE, 0)",
        ),
        ("INVALID_OPERATION", "gl.enableVertexAttribArray(5); gl.drawArrays(gl.TRIANGLES, 0, 3)"),
        ("INVALID_OPERATION", "gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, corners)"),
        ("INVALID_OPERATION", 'gl.uniform3f(at("tint"), 0, 0, 0)'),
        (
            "INVALID_OPERATION",
            'const old = at("tint"); gl.linkProgram(gl.getParameter(gl.CURRENT_PROGRAM)); '
            "gl.uniform4f(old, 0, 0, 0, 0)",
        ),
        ("INVALID_OPERATION", "const map = texture(); solid(0, 1, [0, 0, 0, 0]); framebuffer(map); fill()"),
        (
            "INVALID_OPERATION",
            f"texture(); gl.texImage2D({T}, 0, gl.RGB, 1, 2, 0, gl.RGB, gl.UNSIGNED_BYTE, new Uint8Array(6))",
        ),
        ("INVALID_OPERATION", "start(1); gl.bindBuffer(gl.ARRAY_BUFFER, corners)"),
        ("INVALID_OPERATION", "gl.deleteBuffer(corners); gl.bindBuffer(gl.ARRAY_BUFFER, corners)"),
        ("INVALID_OPERATION", "start(2); gl.beginTransformFeedback(gl.POINTS)"),
        ("INVALID_FRAMEBUFFER_OPERATION", "framebuffer(texture()); gl.clear(gl.COLOR_BUFFER_BIT)"),
        ("OUT_OF_MEMORY", "gl.bufferData(gl.ARRAY_BUFFER, 2 ** 40, gl.STATIC_DRAW)"),
        (
            "OUT_OF_MEMORY",
            "start(2); texture(gl.TEXTURE_3D); gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RGBA32F, 2048, 2048, 64)",
        ),
        ("OUT_OF_MEMORY", "gl.disableVertexAttribArray(0); gl.drawArrays(gl.POINTS, 0, 2 ** 31 - 1)"),
    ],
)
def test_errors(rules, error, script):
    assert rules(f"{READY} {script}; return error()") == error


@pytest.mark.parametrize(
    "call",
    [
        "gl.bindTexture(gl.TEXTURE_2D, gl.createBuffer())",
        "gl.viewport(0, 0, 1)",
        "gl.compileShader(null)",
        "new WebGLBuffer()",
    ],
)
def test_wrong_arguments_throw(rules, call):
    assert rules(f"try {{ {call} }} catch (thrown) {{ return thrown.name }}") == "TypeError"


@pytest.mark.parametrize(
    ("body", "words", "in_webgl_2"),
    [
        ("float x = 1;", "int", False),
        ("dFdx(u[0]);", "extension", False),
        ("while (u[0] > 0.0) {}", "must be a 'for'", True),
        ("for (float x = 0.0; x < u[0]; x++) {}", "must be constants", True),
        ("for (int i = 0; i < 2; i++) i++;", "cannot change its counter", True),
        ("gl_FragColor.x = u[int(u[0])];", "an index", True),
    ],
)
def test_shaders_are_refused_as_in_a_browser(rules, body, words, in_webgl_2):
    script = f"""const made = shader(gl.FRAGMENT_SHADER, `precision highp float; uniform float u[2];
      #define SHADER_NAME water
      void main() {{ {body} }}`);
      return [gl.getShaderParameter(made, gl.COMPILE_STATUS), gl.getShaderInfoLog(made)]"""
    compiled, log = rules(script)
    assert not compiled
    assert log.startswith("ERROR: 0:3: water-")
    assert words in log.splitlines()[0]
    assert rules(script, 2)[0] == in_webgl_2


@pytest.mark.parametrize(("last", "fits"), [(14, True), (15, False)])
def test_varyings_must_fit_as_appendix_a_packs_them(rules, last, fits):
    # Of 30 rows, the first four arrays leave 14 in each column. The area and the lengths allow 15.
    names = ["a[16]", "b[16]", "c[16]", "d[16]", f"e[{last}]"]
    head = f"precision highp float; varying float {', '.join(names)}; void main()"
    script = f"""const made = link("{head} {{ gl_Position = vec4(0); }}",
        "{head} {{ gl_FragColor = vec4(a[0], b[0], c[0], d[0] + e[0]); }}");
      return [gl.getProgramParameter(made, gl.LINK_STATUS), gl.getProgramInfoLog(made).includes("do not fit")]"""
    assert rules(script) == [fits, not fits]


def test_counted_loops_and_their_indices_compile(rules):
    script = """paint("sum()", `uniform vec4 u[8]; const int N = 4; vec4 sum() { vec4 s = vec4(0);
        for (int i = N - 1; i >= 0; i -= 1) { if (s.x > 9.0) break; for (float f = 0.0; f < 2.0;
        ++f) s += u[i > 1 ? i : 2 * i + int(f)]; }
        return s; }`);
      gl.uniform4f(at("u[3]"), 0.2, 0, 0, 0); fill(); return pixel()[0]"""
    assert rules(script) == 3 * 51  # Twice with i = 3, and once with i = 1.


def test_a_shader_extension_needs_get_extension(rules):
    compiles = """gl.getShaderParameter(shader(gl.FRAGMENT_SHADER, `#extension GL_EXT_frag_depth : require
      void main() { gl_FragDepthEXT = 0.5; }`), gl.COMPILE_STATUS)"""
    assert rules(f'return [{compiles}, gl.getExtension("ext_FRAG_depth") && {compiles}]') == [False, True]


def test_what_the_text_uses_is_active_even_if_it_changes_nothing(rules):
    script = """const program = link(`attribute vec4 position, spare; struct S { vec2 a[2]; bool b; }; uniform S s[2];
        uniform float never; varying vec4 unread; void main() { unread = spare * s[1].a[0].x; gl_Position = position;
        }`, "void main() {}");
      gl.uniform2fv(at("s[1].a"), [1, 2, 3, 4]);
      const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
      return [Array.from({ length: count }, (_, n) => gl.getActiveUniform(program, n).name),
        gl.getAttribLocation(program, "spare"), [...gl.getUniform(program, at("s[1].a[1]"))]]"""
    assert rules(script) == [["s[0].a[0]", "s[0].b", "s[1].a[0]", "s[1].b"], 1, [3, 4]]


def test_a_deleted_object_lasts_while_it_is_attached(rules):
    script = """const map = texture(); solid(0, 1, [1, 2, 3, 4]); const holder = framebuffer(map);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.deleteTexture(map); gl.bindFramebuffer(gl.FRAMEBUFFER, holder);
      const program = paint("vec4(1)"); gl.deleteProgram(program); const inUse = gl.isProgram(program);
      gl.useProgram(null);
      return [gl.isTexture(map), pixel(), inUse, gl.isProgram(program)]"""
    assert rules(script) == [False, [1, 2, 3, 4], True, False]


def test_deleting_and_losing_free_what_was_derived(alone):
    alone.container.evaluate("0")  # The latest script's text counts too.
    reserved = alone.container._host.memory.reserved
    alone(f"{READY} texture(); solid(0, 1, [0, 0, 0, 0]); fill(); pixel()")
    (backend,) = alone.container._host.service("webgl").backends.values()
    before = list(backend.resources)
    alone.more("""for (let n = 0; n < 20; n++) {
      const [map, corners] = [texture(), feed()]; solid(0, 4, [0, 0, 0, 0]); gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
      gl.deleteTexture(map); gl.deleteBuffer(corners); } gl.finish()""")
    assert list(backend.resources) == before
    alone.container.evaluate('gl.getExtension("WEBGL_lose_context").loseContext()')
    alone.container.evaluate("0")
    assert list(backend.resources) == []
    assert alone.container._host.memory.reserved == reserved


def test_collected_objects_free_their_memory(alone):
    # 4 GB in all, which is past the limit unless textures that nothing refers to are freed.
    alone("")
    for _ in range(64):
        alone.more(f"texture(); gl.texImage2D({T}, 0, gl.RGBA, 4096, 4096, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)")
        alone.container.step()
    assert alone.container._host.memory.reserved < 1 << 31


def test_an_endless_shader_stops_the_run_at_its_line(alone):
    script = (
        """paint("color = vec4(0); \\n while (uv.x > 0.0) color.x++", "", "out vec4 color;"); fill(0, 1); pixel()"""
    )
    with pytest.raises(ShaderError, match=r"shader-\w+\.frag:3:2"):
        alone(script, 2)


def test_contexts_past_sixteen_lose_the_one_that_drew_longest_ago(alone):
    script = """const all = Array.from({ length: 16 }, () => (start(1), gl.clear(gl.COLOR_BUFFER_BIT), pixel(), gl));
      all[0].clear(gl.COLOR_BUFFER_BIT); start(1); return all.flatMap((each, n) => (each.isContextLost() ? [n] : []))"""
    assert alone(script) == [1]


def test_a_worker_has_resources_of_its_own(alone):
    worker = """const gl = new OffscreenCanvas(2, 2).getContext("webgl"), bytes = new Uint8Array(4);
      gl.clearColor(0, 0.4, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes); postMessage([...bytes]);"""
    script = f"""paint("vec4(0.2)"); fill(); pixel();
      new Worker(URL.createObjectURL(new Blob([`{worker}`]))).onmessage = (event) => (globalThis.got = event.data);"""
    alone(script, preserveDrawingBuffer=True)
    alone.container.run(until="globalThis.got")
    assert alone.more("return [got, pixel()]") == [[0, 102, 0, 255], [51] * 4]


def test_commands_that_a_script_has_garbled_give_a_clear_error(alone):
    with pytest.raises(DeviceError, match="malformed"):
        alone("Object.prototype.toJSON = function () { return this.levels ? 7 : this; }; pixel()")


def test_a_long_program_is_read_back_from_disk(alone, tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path))
    script = """const padding = "/*" + "-".repeat(2000) + "*/";
      link(padding + "attribute vec4 position; void main() { gl_Position = position; }",
        padding + "struct S { lowp vec4 tint; }; uniform S s; void main() { gl_FragColor = s.tint; }");
      gl.uniform4f(at("s.tint"), 0.2, 0.4, 0.6, 0.8); fill(); return pixel()"""
    assert alone(script) == [51, 102, 153, 204]
    programs.linked.cache_clear()
    monkeypatch.delattr(programs, "_compiled")
    assert alone(script) == [51, 102, 153, 204]


def test_a_page_may_replace_array_from(alone):
    alone.container.evaluate("var corners = strip(); Array.from = (like) => [].slice.call(like)")
    script = """paint("vec4(0.2)"); feed(corners); gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
      return [pixel(), gl.getAttachedShaders(gl.getParameter(gl.CURRENT_PROGRAM)).length]"""
    assert alone(script) == [[51] * 4, 2]
