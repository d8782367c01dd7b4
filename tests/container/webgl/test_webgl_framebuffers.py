"""Blits, narrow formats, sample coverage and the drawing buffer's formats, as OpenGL ES 3.0 and WebGL define them."""

import numpy as np
import pytest

TOOLS = """gl.getExtension("EXT_color_buffer_float");
  const image = (format) => {
    const made = texture(); gl.texStorage2D(gl.TEXTURE_2D, 1, gl[format], 8, 8); return made;
  };
  const attach = (point, made) => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl[point], gl.TEXTURE_2D, made, 0);
  const blit = (from, to, bits, ...rects) => {
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from); gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to);
    gl.blitFramebuffer(...(rects.length ? rects : [0, 0, 8, 8, 0, 0, 8, 8]), gl[bits + "_BUFFER_BIT"], gl.NEAREST);
    gl.bindFramebuffer(gl.FRAMEBUFFER, to);
  };
  const sampled = (made) => {
    framebuffer(image("RGBA32F")); gl.bindTexture(gl.TEXTURE_2D, made); gl.disable(gl.BLEND);
    paint("texture2D(map, uv)", "uniform sampler2D map;"); fill();
    return pixel(0, 0, Float32Array, gl.RGBA, gl.FLOAT).slice(0, 3);
  };
  const shown = () => {
    const context = document.createElement("canvas").getContext("2d"); context.drawImage(gl.canvas, 0, 0);
    return [...context.getImageData(0, 0, 1, 1).data];
  };"""


@pytest.mark.parametrize("rects", [(0, 0, 2, 4, 0, 0, 8, 8), (0, 0, 8, 8, 7, 5, 0, 0), (-1, 5, 3, 10, 1, 0, 10, 7)])
def test_a_blit_scales_stencil(webgl, rects):
    script = f"""{TOOLS} const source = framebuffer(); attach("DEPTH_STENCIL_ATTACHMENT", image("DEPTH24_STENCIL8"));
      gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 8, 8, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8,
        Uint32Array.from({{ length: 64 }}, (_, n) => n + 1));
      gl.enable(gl.SCISSOR_TEST); gl.scissor(0, 1, 8, 8); blit(source, null, "STENCIL", ...{list(rects)});
      gl.disable(gl.SCISSOR_TEST); gl.enable(gl.DEPTH_TEST); gl.enable(gl.STENCIL_TEST);
      paint("vec4(value / 255.0)", "uniform float value;");
      for (let n = 1; n <= 64; n++) {{ gl.stencilFunc(gl.EQUAL, n, 255); gl.uniform1f(at("value"), n); fill(); }}
      const all = new Uint8Array(256); gl.readPixels(0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, all);
      return [...all].filter((_, n) => n % 4 === 0)"""
    expected = np.zeros((8, 8))
    low, high, to_low, to_high = np.reshape(rects, (4, 2))
    for y, x in np.ndindex(8, 8):
        share = (np.array([x, y]) + 0.5 - to_low) / (to_high - to_low)
        texel = np.floor(low + share * (high - low))
        if y >= 1 and ((share >= 0) & (share < 1) & (texel >= 0) & (texel < 8)).all():
            expected[y, x] = 1 + texel @ (1, 8)
    np.testing.assert_array_equal(np.reshape(webgl(script, 2, stencil=True), (8, 8)), expected)


@pytest.mark.parametrize("filter", ["NEAREST", "LINEAR"])
@pytest.mark.parametrize(("start", "end"), [(-3, 4), (11, 5), (-2, 11)])
def test_the_edge_of_the_source_does_not_move_a_scaled_blit(webgl, filter, start, end):
    script = f"""const source = texture(), bytes = Uint8Array.from({{ length: 32 }}, (_, n) => 30 + 30 * (n >> 2));
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 8, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      framebuffer(source); gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
      gl.blitFramebuffer({start}, 0, {end}, 2, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.{filter});
      gl.bindFramebuffer(gl.FRAMEBUFFER, null); return [row(), pixel(4, 4)]"""
    at = start + (np.arange(8) + 0.5) * (end - start) / 8  # Each pixel's centre, in the source.
    texel = np.clip(at - 0.5, 0, 7) if filter == "LINEAR" else np.floor(at)
    bottom, above = webgl(script, 2)
    known = (at < max(start, end) - 0.5) & (at > min(start, end) + 0.5)  # Past these, a filter may clamp or not.
    np.testing.assert_allclose(np.array(bottom)[known], ((30 + 30 * texel) * (at >= 0) * (at < 8))[known], atol=1)
    assert above == [0] * 4


@pytest.mark.parametrize(("ends", "antialias"), [("own, null", False), ("null, own", False), ("null, own", True)])
def test_a_canvas_without_stencil_trades_depth_with_depth24_stencil8(webgl, ends, antialias):
    script = f"""{TOOLS} const own = framebuffer(image("RGBA8")), [from, to] = [{ends}];
      attach("DEPTH_STENCIL_ATTACHMENT", image("DEPTH24_STENCIL8")); gl.clearBufferiv(gl.STENCIL, 0, [5]);
      gl.bindFramebuffer(gl.FRAMEBUFFER, from); gl.enable(gl.DEPTH_TEST); paint("vec4(1)"); fill(0, 3, -0.5);
      blit(from, to, "DEPTH"); gl.enable(gl.STENCIL_TEST); gl.stencilFunc(gl.EQUAL, 5, 255); fill(); return row()"""
    assert webgl(script, 2, antialias=antialias) == [0] * 3 + [255] * 5


@pytest.mark.parametrize(
    ("format", "steps", "expected"),
    [
        ("RGB10_A2", [("FUNC_ADD", 0.75)], 1),
        ("RGB10_A2", [("FUNC_ADD", 0.75), ("FUNC_REVERSE_SUBTRACT", 0.25)], 0.75),
        ("RGB10_A2", [("FUNC_REVERSE_SUBTRACT", 1), ("FUNC_ADD", 0.25)], 0.25),
        ("R11F_G11F_B10F", [("FUNC_ADD", -2)], 0),
        ("R11F_G11F_B10F", [("FUNC_ADD", -0.25), ("FUNC_ADD", 2)], 2.25),
        ("R11F_G11F_B10F", [("FUNC_REVERSE_SUBTRACT", 1), ("FUNC_ADD", 0.25)], 0.25),
    ],
)
def test_blending_stays_within_a_narrow_format_and_leaves_its_neighbour_alone(webgl, format, steps, expected):
    script = f"""{TOOLS} const [wide, narrow] = ["RGBA16F", "{format}"].map(image); framebuffer(wide, narrow);
      gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1]);
      gl.clearColor(0.5, 0.5, 0.5, 1); gl.clear(gl.COLOR_BUFFER_BIT); gl.enable(gl.BLEND); gl.blendFunc(gl.ONE, gl.ONE);
      paint("colors[0] = colors[1] = vec4(value)", "uniform float value;", "out vec4 colors[2];");
      for (const [op, value] of {[list(step) for step in steps]}) {{
        gl.blendEquation(gl[op]); gl.uniform1f(at("value"), value); fill();
      }}
      return [wide, narrow].map(sampled)"""
    unlimited = 0.5 + sum(value if op == "FUNC_ADD" else -value for op, value in steps)
    assert webgl(script, 2) == [[unlimited] * 3, [expected] * 3]


@pytest.mark.parametrize(
    ("format", "move", "expected"),
    [
        ("RGB10_A2", 'blit(source, framebuffer(narrow), "COLOR")', [1, 0, 0.5]),
        ("R11F_G11F_B10F", 'blit(source, framebuffer(narrow), "COLOR")', [2, 0, 0.5]),
        ("R11F_G11F_B10F", "gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 8, 8)", [2, 0, 0.5]),
    ],
)
def test_a_copy_stays_within_a_narrow_format(webgl, format, move, expected):
    script = f"""{TOOLS} const source = framebuffer(image("RGBA16F")), narrow = image("{format}");
      gl.clearBufferfv(gl.COLOR, 0, [2, -1, 0.5, 1]); {move}; return sampled(narrow)"""
    assert webgl(script, 2) == expected


def test_integers_are_clamped_to_the_type_that_they_are_read_as(webgl):
    script = f"""{TOOLS} framebuffer(image("RGBA8I")); gl.clearBufferiv(gl.COLOR, 0, [300, -300, -5, 127]);
      return pixel(0, 0, Int8Array, gl.RGBA_INTEGER, gl.BYTE)"""
    assert webgl(script, 2) == [127, -128, -5, 127]


@pytest.mark.parametrize("value", [0, 0.25, 0.5, 0.75, 1])
def test_sample_coverage_is_proportional_and_inverts(webgl, value):
    script = f"""gl.enable(gl.SAMPLE_COVERAGE); gl.enable(gl.BLEND); gl.blendFunc(gl.ONE, gl.ONE);
      gl.sampleCoverage({value}, false); paint("vec4(1, 0, 0, 0)"); fill();
      gl.sampleCoverage({value}, true); paint("vec4(0, 1, 0, 0)"); fill();
      const all = new Uint8Array(256); gl.readPixels(0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, all); return [...all]"""
    red, green = np.reshape(webgl(script, antialias=True), (64, 4)).T[:2] / 255
    assert red.mean() == pytest.approx(value, abs=0.01)
    np.testing.assert_allclose(red + green, 1, atol=0.01)
    assert webgl(script) == [255, 255, 0, 0] * 64  # With one sample it has no effect.


@pytest.mark.parametrize(
    ("error", "script"),
    [
        ("INVALID_OPERATION", 'blit(null, framebuffer(image("RGBA8")), "COLOR", 0, 0, 8, 8, 0, 0, 4, 4)'),
        ("INVALID_OPERATION", "gl.readBuffer(gl.NONE); gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE)"),
        ("INVALID_OPERATION", "framebuffer(); gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.COLOR_ATTACHMENT0 + 31])"),
        (
            "INVALID_OPERATION",
            'framebuffer(image("RGBA16F")); image("RGB9_E5"); gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1)',
        ),
        (
            "INVALID_OPERATION",
            """const both = image("DEPTH24_STENCIL8"); framebuffer(); attach("DEPTH_ATTACHMENT", both);
            gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.STENCIL_ATTACHMENT, gl.TEXTURE_2D, both, 1);
            gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT,
              gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)""",
        ),
        ("INVALID_ENUM", "gl.drawingBufferStorage(gl.RGBA32F, 1, 1)"),
        ("INVALID_ENUM", "start(2); gl.drawingBufferStorage(gl.RGBA16F, 1, 1)"),
        ("INVALID_VALUE", "gl.drawingBufferStorage(gl.RGBA8, 1, gl.getParameter(gl.MAX_RENDERBUFFER_SIZE) + 1)"),
        ("INVALID_OPERATION", "start(1, { alpha: false }); gl.drawingBufferStorage(gl.RGBA8, 1, 1)"),
    ],
)
def test_errors(rules, error, script):
    assert rules(f"{TOOLS} {script}; return error()", 2, antialias=True) == error


def test_the_stencil_reference_is_reported_within_the_buffer_s_range(rules):
    script = """gl.stencilFuncSeparate(gl.FRONT, gl.LESS, 300, 1); gl.stencilFuncSeparate(gl.BACK, gl.LESS, -3, 1);
      return [gl.getParameter(gl.STENCIL_REF), gl.getParameter(gl.STENCIL_BACK_REF)]"""
    assert rules(script, stencil=True) == [255, 0]


# The colours in the next three tests are Chromium's, which may round another way.


@pytest.mark.parametrize(("format", "expected"), [("SRGB8_ALPHA8", [231, 170, 124]), ("RGBA16F", [204, 102, 51])])
@pytest.mark.parametrize("antialias", [False, True])
def test_the_drawing_buffer_takes_another_format_and_size(webgl, format, expected, antialias):
    script = f"""{TOOLS} gl.drawingBufferStorage(gl.{format}, 4, 2); paint("vec4(0.8, 0.4, 0.2, 1)"); fill();
      return [gl.drawingBufferFormat === gl.{format}, gl.drawingBufferWidth, gl.canvas.width, shown()]"""
    *facts, color = webgl(script, 2, antialias=antialias)
    assert facts == [True, 4, 8]
    np.testing.assert_allclose(color, [*expected, 255], atol=1)
    np.testing.assert_allclose(webgl.container.step().color, np.tile([*expected, 255], (2, 4, 1)), atol=1)


def test_a_drawing_buffer_in_display_p3_is_shown_in_srgb(webgl):
    script = f"""{TOOLS} gl.clearColor(0.8, 0.4, 0.2, 1); gl.clear(gl.COLOR_BUFFER_BIT);
      gl.drawingBufferColorSpace = "srgb"; gl.drawingBufferColorSpace = "none such"; const kept = pixel();
      gl.drawingBufferColorSpace = "display-p3"; const lost = pixel(); gl.clear(gl.COLOR_BUFFER_BIT);
      return [kept, lost, pixel(), shown()]"""
    expected = [[204, 102, 51, 255], [0] * 4, [204, 102, 51, 255], [219, 94, 32, 255]]
    np.testing.assert_allclose(webgl(script), expected, atol=1)


@pytest.mark.parametrize(("conversion", "red"), [("BROWSER_DEFAULT_WEBGL", [234, 51, 35]), ("NONE", [255, 0, 0])])
def test_pictures_are_unpacked_to_display_p3(rules, conversion, red):
    script = f"""const first = gl.unpackColorSpace, map = texture(); gl.unpackColorSpace = "display-p3";
      gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.{conversion});
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE,
        new ImageData(Uint8ClampedArray.of(255, 0, 0, 255), 1));
      framebuffer(map); return [first, pixel()]"""
    assert rules(script) == ["srgb", [*red, 255]]
