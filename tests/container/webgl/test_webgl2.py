"""What WebGL 2 adds, on both devices."""

import numpy as np
import pytest

BLOCK = """struct Light { vec2 at; bool on; };
  layout(std140) uniform Scene { float a; vec3 b; float c; layout(row_major) mat2x3 m; Light lights[2]; float list[2];
      };"""


def test_blocks_are_laid_out_by_std140(webgl):
    script = f"""
      const program = paint("color = vec4(b.y + c, m[1][2], lights[1].on ? lights[1].at.y : 0.0, list[1]) / 255.0",
        `{BLOCK}`, "out vec4 color;");
      const names = ["a", "b", "c", "m", "lights[0].at", "lights[1].on", "list[0]"];
      const offsets = gl.getActiveUniforms(program, gl.getUniformIndices(program, names), gl.UNIFORM_OFFSET);
      const words = buffer(gl.UNIFORM_BUFFER, Float32Array.from({{ length: 64 }}, (_, n) => n));
      gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, "Scene"), 3);
      gl.bindBufferBase(gl.UNIFORM_BUFFER, 3, words); fill();
      gl.bindBufferRange(gl.UNIFORM_BUFFER, 3, words, 16, 144); fill(4, 8);
      gl.bufferSubData(gl.UNIFORM_BUFFER, 16 + 128, Float32Array.of(99)); fill(6, 8);
      return [offsets, gl.getActiveUniformBlockParameter(program, 0, gl.UNIFORM_BLOCK_DATA_SIZE), pixel(0), pixel(4),
        pixel(6)];"""
    offsets, size, *pixels = webgl(script, 2)
    assert (offsets, size) == ([0, 16, 28, 32, 80, 104, 112], 144)
    # Each word holds its own number. Row 2 of the matrix starts at word 16.
    assert pixels == [[5 + 7, 17, 25, 32], [9 + 11, 21, 29, 36], [9 + 11, 21, 29, 99]]


@pytest.mark.parametrize("name", ["", "named", "named[1]"])
def test_a_block_needs_no_padding_at_its_end_and_is_referenced_only_if_read(rules, name):
    member = f"{name.replace('1', '0')}.x".lstrip(".")
    script = f"""const program = paint("color = vec4({member})",
        "uniform Read {{ float x; }} {name}; uniform Unread {{ float y; }};", "out vec4 color;");
      gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer(gl.UNIFORM_BUFFER, Float32Array.of(0.2))); fill();
      return [pixel()[0], ...["Read", "Unread"].map((block) => gl.getActiveUniformBlockParameter(program,
        gl.getUniformBlockIndex(program, block), gl.UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER))]"""
    assert rules(script, 2) == [51, True, False]


def test_a_stage_has_only_as_many_blocks_as_are_reported(rules):
    script = """const most = gl.getParameter(gl.MAX_FRAGMENT_UNIFORM_BLOCKS);
      return [most - 1, most].map((count) => gl.getProgramInfoLog(paint("color = vec4(x)",
        `uniform One { float x; }; uniform Many { float y; } many[${count}];`, "out vec4 color;")))"""
    fitting, passing = rules(script, 2)
    assert not fitting
    assert "12 uniform blocks" in passing


def test_only_an_array_of_outputs_is_found_with_an_index(rules):
    script = """const program = paint("one = many[0] = vec4(1)", "",
        "layout(location = 1) out vec4 one; layout(location = 2) out vec4 many[1];");
      return ["one", "one[0]", "many", "many[0]", "many[1]"].map((name) => gl.getFragDataLocation(program, name))"""
    assert rules(script, 2) == [1, -1, 2, 2, -1]


def test_state_is_converted_and_reset_as_it_is_set(rules):
    script = """texture(); gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, -0.3);
      gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, null, 256, 16);
      return [gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL),
        ...[gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE].map((name) => gl.getIndexedParameter(name, 0))]"""
    assert rules(script, 2) == [0, 0, 0]


def test_validating_overwrites_the_log(rules):
    script = """const program = paint("texture2D(a, uv) + textureCube(b, uv.xyx)",
        "uniform sampler2D a; uniform samplerCube b;");
      return [0, 1].map((unit) => { gl.uniform1i(at("b"), unit); gl.validateProgram(program);
        return gl.getProgramInfoLog(program); })"""
    assert rules(script, 2) == ["samplers of different types use one texture unit", ""]


def test_compressed_storage_starts_as_blocks_of_zeros(rules):
    script = """const s3tc = gl.getExtension("WEBGL_compressed_texture_s3tc");
      paint("texture2D(map, uv)", "uniform sampler2D map;");
      return [s3tc.COMPRESSED_RGB_S3TC_DXT1_EXT, s3tc.COMPRESSED_RGBA_S3TC_DXT5_EXT].map((format) => {
        texture(); gl.texStorage2D(gl.TEXTURE_2D, 1, format, 4, 4); fill(); return pixel(); })"""
    assert rules(script, 2) == [[0, 0, 0, 255], [0, 0, 0, 0]]


def test_draw_buffers_may_leave_gaps(webgl):
    script = """
      const targets = [gl.RGBA8, gl.RGBA8, gl.RG16I].map((format) => { const made = texture();
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, 8, 8); return made; });
      framebuffer(...targets); gl.drawBuffers([gl.NONE, gl.COLOR_ATTACHMENT1, gl.COLOR_ATTACHMENT2]);
      paint("colors[0] = vec4(1); colors[1] = vec4(0.2); pair = ivec2(-5, 300)", "",
        "layout(location = 0) out vec4 colors[2]; layout(location = 2) out ivec2 pair;");
      fill(0, 4); gl.enable(gl.SCISSOR_TEST); gl.scissor(0, 0, 1, 1); gl.clearBufferiv(gl.COLOR, 2, [7, 8, 9, 9]);
      const first = pixel(); gl.readBuffer(gl.COLOR_ATTACHMENT1); const second = pixel();
      gl.readBuffer(gl.COLOR_ATTACHMENT2);
      return [first, second, ...[0, 1].map((x) => pixel(x, 0, Int32Array, gl.RGBA_INTEGER, gl.INT))];"""
    assert webgl(script, 2) == [[0] * 4, [51] * 4, [7, 8, 0, 1], [-5, 300, 0, 1]]


def test_a_blit_resolves_then_flips_and_scales(webgl):
    script = """
      framebuffer(); const samples = gl.createRenderbuffer(); gl.bindRenderbuffer(gl.RENDERBUFFER, samples);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, 2, gl.RGBA8, 8, 8);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, samples);
      const source = gl.getParameter(gl.FRAMEBUFFER_BINDING); paint("vec4(0.8)"); fill(0, 1.5);
      const mean = texture(); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 8, 8); const resolved = framebuffer(mean);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
      gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.bindFramebuffer(gl.READ_FRAMEBUFFER, resolved);
      gl.blitFramebuffer(-1, 0, 3, 8, 8, 0, 0, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); return row();"""
    assert webgl(script, 2) == [0, 0, 102, 102, 204, 204, 0, 0]


@pytest.mark.parametrize(("target", "sampler", "z"), [("3D", "3D", 0.75), ("2D_ARRAY", "2DArray", 1.0)])
def test_layers_come_from_a_part_of_a_pixel_buffer(webgl, target, sampler, z):
    script = f"""
      texture(gl.TEXTURE_{target}); buffer(gl.PIXEL_UNPACK_BUFFER, Uint8Array.from({{ length: 64 }}, (_, n) => n));
      for (const [name, value] of Object.entries({{ ROW_LENGTH: 4, IMAGE_HEIGHT: 3, SKIP_PIXELS: 1, SKIP_ROWS: 2,
        SKIP_IMAGES: 1 }}))
        gl.pixelStorei(gl["UNPACK_" + name], value);
      gl.texImage3D(gl.TEXTURE_{target}, 0, gl.R8, 2, 1, 2, 0, gl.RED, gl.UNSIGNED_BYTE, 10);
      paint("color = texture(map, vec3(uv, {z}))", "uniform lowp sampler{sampler} map;", "out vec4 color;"); fill();
      return row();"""
    first = 10 + 2 * 12 + 2 * 4 + 1
    assert webgl(script, 2) == [first] * 4 + [first + 1] * 4


@pytest.mark.parametrize(
    ("internal", "type", "word", "expected"),
    [
        # Exponents are biased by 15: 0.5 is 14, and 0.75 adds the first digit.
        ("R11F_G11F_B10F", "10F_11F_11F", 14 << 6 | (14 << 6 | 32) << 11 | 15 << 5 << 22, [0.5, 0.75, 1]),
        ("RGB9_E5", "5_9_9_9", 256 | 384 << 9 | 128 << 18 | 15 << 27, [0.5, 0.75, 0.25]),
    ],
)
def test_packed_floats(webgl, internal, type, word, expected):
    script = f"""texture(); gl.texImage2D(gl.TEXTURE_2D, 0, gl.{internal}, 1, 1, 0, gl.RGB,
        gl.UNSIGNED_INT_{type}_REV, Uint32Array.of({word}));
      paint("texture2D(map, uv) * 200.0 / 255.0", "uniform sampler2D map;"); fill(); return pixel()"""
    assert webgl(script, 2) == [200 * value for value in (*expected, 1)]


def test_a_level_is_drawn_from_the_one_before_it(webgl):
    script = """
      const map = texture(), T = gl.TEXTURE_2D; gl.texStorage2D(T, 3, gl.RGBA8, 4, 4); framebuffer(map);
      gl.clearColor(0.8, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
      paint("texture2D(map, uv) * 0.5", "uniform sampler2D map;");
      for (const level of [1, 2]) {
        gl.texParameteri(T, gl.TEXTURE_BASE_LEVEL, level - 1);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, T, map, level); fill();
      }
      gl.texParameteri(T, gl.TEXTURE_BASE_LEVEL, 0); gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      const sampler = gl.createSampler(); gl.bindSampler(0, sampler);
      paint("color = textureLod(map, uv, floor(uv.x * 8.0))", "uniform sampler2D map;", "out vec4 color;"); fill();
      return row();"""
    assert webgl(script, 2)[:3] == [204, 102, 51]


def test_a_shadow_sampler_compares(webgl):
    script = """texture(); gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, 1, 1, 0, gl.DEPTH_COMPONENT,
        gl.FLOAT, Float32Array.of(0.25));
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
      paint("color = vec4(texture(map, uv.xyx))", "uniform lowp sampler2DShadow map;", "out vec4 color;"); fill();
      return row();"""
    assert webgl(script, 2) == [255, 255] + [0] * 6


def test_packed_and_integer_attributes(webgl):
    script = """
      link(`#version 300 es
        in vec4 position; layout(location = 1) in vec4 bits; layout(location = 2) in ivec4 whole; out vec4 c;
        void main() { c = vec4(bits.xy * vec2(1, -1), whole.x - 2000000000, bits.w * 9.0) / 255.0;
        gl_Position = position; }`,
        "#version 300 es\\nin highp vec4 c; out highp vec4 color; void main() { color = c; }");
      buffer(gl.ARRAY_BUFFER, new Int32Array(4).fill(100 | (-3 & 1023) << 10 | 1 << 30));
      gl.enableVertexAttribArray(1); gl.vertexAttribPointer(1, 4, gl.INT_2_10_10_10_REV, false, 0, 0);
      gl.vertexAttribI4i(2, 2000000007, 0, 0, 0); fill(); return pixel();"""
    assert webgl(script, 2) == [100, 3, 7, 9]


def test_pixels_are_read_through_a_buffer_and_a_fence(webgl):
    script = """gl.clearColor(0.2, 0.4, 0.6, 0.8); gl.clear(gl.COLOR_BUFFER_BIT); buffer(gl.PIXEL_PACK_BUFFER, 8);
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 4);
      globalThis.fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
      return gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED"""
    assert webgl(script, 2)
    webgl.container.step()
    script = """const bytes = new Uint8Array(8); gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, bytes);
      return [gl.clientWaitSync(fence, 0, 0) === gl.ALREADY_SIGNALED, ...bytes]"""
    assert webgl.more(script) == [True, 0, 0, 0, 0, 51, 102, 153, 204]


@pytest.mark.parametrize(("bits", "expected"), [("DEPTH", [0, 0, 0]), ("STENCIL", [0, 255, 255])])
def test_a_blit_takes_only_the_part_of_depth_and_stencil_that_it_names(webgl, bits, expected):
    script = f"""texture();
      const words = Uint32Array.from({{ length: 64 }}, (_, n) => (n % 8 > 1 ? 0xffffff00 : 0) + (n % 8 > 0 ? 5 : 0));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH24_STENCIL8, 8, 8, 0, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8, words);
      framebuffer();
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.TEXTURE_2D,
        gl.getParameter(gl.TEXTURE_BINDING_2D), 0);
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.{bits}_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.enable(gl.DEPTH_TEST); gl.enable(gl.STENCIL_TEST);
      gl.stencilFunc(gl.EQUAL, 5, 255); paint("vec4(1)"); fill(); const matched = row();
      gl.stencilFunc(gl.ALWAYS, 0, 0); gl.depthFunc(gl.LEQUAL); paint("vec4(0.2)"); fill(); return [matched, row()]"""
    # The source's depth is 0, 0, 1 and its stencil 0, 5, 5. The canvas starts with 1 and 0.
    matched, in_front = webgl(script, 2, stencil=True)
    assert matched[:3] == expected
    assert in_front[:3] == ([0, 0, 51] if bits == "DEPTH" else [51] * 3)


def test_a_packed_attribute_may_be_instanced_refilled_and_read_beside_the_vertex_number(webgl):
    script = """
      link(`#version 300 es
        in vec4 position; layout(location = 1) in vec4 bits; flat out float sum;
        void main() { sum = float(gl_VertexID) + bits.x; gl_Position = position; }`,
        "#version 300 es\\nflat in highp float sum; out highp vec4 color; void main() { color = vec4(sum / 255.0); }");
      feed(Float32Array.from([0, 2, 4, 6].flatMap((x) => [...strip(x, x + 2)])));
      buffer(gl.ARRAY_BUFFER, new Uint32Array(40).fill(100)); gl.enableVertexAttribArray(1);
      gl.vertexAttribPointer(1, 4, gl.UNSIGNED_INT_2_10_10_10_REV, false, 8, 12);
      gl.drawArrays(gl.TRIANGLE_STRIP, 4, 4);
      gl.bufferSubData(gl.ARRAY_BUFFER, 12, Uint32Array.of(200)); gl.vertexAttribDivisor(1, 1);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 8, 4, 1);
      gl.disableVertexAttribArray(1); gl.drawArrays(gl.TRIANGLE_STRIP, 12, 4);
      return row()"""
    # A flat value is that of a triangle's last vertex, which for the bottom row is the strip's third.
    assert webgl(script, 2) == [0, 0, 106, 106, 210, 210, 14, 14]


@pytest.mark.parametrize("filter", ["NEAREST", "LINEAR"])
@pytest.mark.parametrize(("start", "end", "scissor"), [(0, 8, 3), (-6, 10, 0), (10, -6, 0), (-3, 9, 1)])
def test_cutting_a_scaled_blit_does_not_move_it(webgl, filter, start, end, scissor):
    script = f"""const source = texture(), bytes = Uint8Array.of(40, 0, 0, 0, 200, 0, 0, 0);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 2, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      framebuffer(source); gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.enable(gl.SCISSOR_TEST); gl.scissor({scissor}, 0, 8, 8);
      gl.blitFramebuffer(0, 0, 2, 1, {start}, 0, {end}, 8, gl.COLOR_BUFFER_BIT, gl.{filter});
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); return row()"""
    at = 2 * (np.arange(8) + 0.5 - start) / (end - start)  # Each pixel's centre, in the source.
    expected = np.interp(at, [0.5, 1.5], [40, 200]) if filter == "LINEAR" else np.where(at < 1, 40, 200)
    np.testing.assert_allclose(webgl(script, 2), expected * (np.arange(8) >= scissor), atol=1)


DEPTH_TARGET = """const depth = texture(); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.FORMAT, 8, 8);
  const color = texture(); solid(0, 8, [0, 0, 0, 0]); const target = framebuffer(color);
  gl.bindTexture(gl.TEXTURE_2D, depth); gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.POINT, gl.TEXTURE_2D, depth, 0);
  gl.enable(gl.DEPTH_TEST); paint("vec4(1)");"""


def test_a_blit_from_a_canvas_that_was_shown_finds_its_depth_cleared(webgl):
    webgl("gl.clearDepth(0); gl.clear(gl.DEPTH_BUFFER_BIT)", 2)
    webgl.container.step()
    script = DEPTH_TARGET.replace("FORMAT", "DEPTH_COMPONENT24").replace("POINT", "DEPTH_ATTACHMENT")
    script += """gl.clear(gl.DEPTH_BUFFER_BIT); gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
      gl.blitFramebuffer(0, 0, 4, 8, 0, 0, 4, 8, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, target); fill(); return row()"""
    assert webgl.more(script) == [255] * 4 + [0] * 4


def test_float_depth_with_stencil_comes_from_a_pixel_buffer(webgl):
    script = DEPTH_TARGET.replace("FORMAT", "DEPTH32F_STENCIL8").replace("POINT", "DEPTH_STENCIL_ATTACHMENT")
    script += """const floats = Float32Array.of(0.25, 0, 0.75, 0, 0.75, 0, 9, 0, -9, 0);
      for (const n of [0, 1, 3, 4]) new Uint32Array(floats.buffer)[2 * n + 1] = 0xabcdef05;
      buffer(gl.PIXEL_UNPACK_BUFFER, floats);
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 5, 1, gl.DEPTH_STENCIL, gl.FLOAT_32_UNSIGNED_INT_24_8_REV, 0);
      gl.enable(gl.STENCIL_TEST); gl.stencilFunc(gl.EQUAL, 5, 255); fill(); return row()"""
    assert webgl(script, 2) == [0, 255, 0, 255, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "ends", "expected"),
    [
        ("RED_RGTC1", [255, 0], [1, 0]),
        ("SIGNED_RED_RGTC1", [-127, 0], [-1, 0]),
        ("RED_GREEN_RGTC2", [51, 204], [0.2, 0.8]),
        ("SIGNED_RED_GREEN_RGTC2", [127, -64], [1, -64 / 127]),
    ],
)
def test_rgtc_gives_red_and_green(webgl, name, ends, expected):
    """A block whose indices are all 0 has its first end throughout."""
    data = [byte for end in ends[: int(name[-1])] for byte in (end % 256, *[0] * 7)]
    script = f"""const format = gl.getExtension("EXT_texture_compression_rgtc").COMPRESSED_{name}_EXT; texture();
      gl.compressedTexImage2D(gl.TEXTURE_2D, 0, format, 4, 4, 0, Uint8Array.from({data}));
      paint("texture2D(map, uv) * 0.5 + 0.5", "uniform sampler2D map;"); fill(); return pixel()"""
    np.testing.assert_allclose(webgl(script, 2), np.array([*expected, 0, 1]) * 127.5 + 127.5, atol=1)


@pytest.mark.parametrize(
    ("error", "script"),
    [
        ("INVALID_OPERATION", 'paint("color = vec4(1)", "uniform Unread { float x; };", "out vec4 color;"); fill()'),
        (
            "INVALID_ENUM",
            """texture(); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH32F_STENCIL8, 1, 1);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.DEPTH_STENCIL, gl.FLOAT_32_UNSIGNED_INT_24_8_REV,
              new Uint32Array(2))""",
        ),
        (
            "INVALID_OPERATION",
            """texture();
            gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT,
              new ImageData(1, 1))""",
        ),
        (
            "INVALID_OPERATION",
            """paint("vec4(1)");
            buffer(gl.ELEMENT_ARRAY_BUFFER, Uint32Array.of(gl.getParameter(gl.MAX_ELEMENT_INDEX) + 1));
            gl.drawElements(gl.POINTS, 1, gl.UNSIGNED_INT, 0)""",
        ),
        (
            "INVALID_OPERATION",
            """const rgtc = gl.getExtension("EXT_texture_compression_rgtc"); texture();
            gl.texStorage2D(gl.TEXTURE_2D, 1, rgtc.COMPRESSED_RED_RGTC1_EXT, 4, 4);
            gl.compressedTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 4, 4, rgtc.COMPRESSED_RED_GREEN_RGTC2_EXT,
              new Uint8Array(8))""",
        ),
        ("INVALID_ENUM", "gl.getInternalformatParameter(gl.RENDERBUFFER, gl.DEPTH_STENCIL, gl.SAMPLES)"),
    ],
)
def test_errors(rules, error, script):
    assert rules(f"{script}; return error()", 2) == error


SHOW = """gl.bindFramebuffer(gl.FRAMEBUFFER, null); gl.disable(gl.SCISSOR_TEST); gl.bindTexture(gl.TEXTURE_2D, image);
  paint("texture2D(map, uv) * 0.2 + 0.4", "uniform sampler2D map;"); fill(); return pixel().slice(0, 3)"""
CLEAR = "gl.clearBufferfv(gl.COLOR, 0, [2, -1, 1, 1]);"


@pytest.mark.parametrize(("format", "kept"), [("RGB10_A2", [1, 0, 1]), ("R11F_G11F_B10F", [2, 0, 1])])
@pytest.mark.parametrize(
    "write",
    ['paint("vec4(2, -1, 1, 1)"); fill();', CLEAR, f"gl.enable(gl.SCISSOR_TEST); gl.scissor(0, 0, 4, 4); {CLEAR}"],
)
def test_a_target_holds_only_what_its_format_can(webgl, format, kept, write):
    script = f"""gl.getExtension("EXT_color_buffer_float"); const image = texture();
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.{format}, 8, 8); framebuffer(image); {write} {SHOW}"""
    assert webgl(script, 2) == [102 + 51 * value for value in kept]


def test_a_shared_exponent_makes_nan_zero(webgl):
    script = f"""const image = texture();
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB9_E5, 1, 1, 0, gl.RGB, gl.FLOAT, Float32Array.of(NaN, 1, 1)); {SHOW}"""
    assert webgl(script, 2) == [102, 153, 153]


@pytest.mark.parametrize(
    ("format", "base", "kept"),
    [
        ("RGB9_E5", "RGB", [2, 0, 1]),
        ("R11F_G11F_B10F", "RGB", [2, 0, 1]),
        ("DEPTH_COMPONENT32F", "DEPTH_COMPONENT", [1, 0, 0]),
    ],
)
def test_an_upload_holds_only_what_its_format_can(webgl, format, base, kept):
    script = f"""const image = texture();
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.{format}, 1, 1, 0, gl.{base}, gl.FLOAT, Float32Array.of(2, -1, 1)); {SHOW}"""
    assert webgl(script, 2) == [102 + 51 * value for value in kept]
