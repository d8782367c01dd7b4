"""The gl device on a driver that does only what OpenGL 3.3 and EGL promise. Mesa, which does more, stands behind it."""

from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from limner.errors import DeviceError
from limner.gfx import open_device
from limner.gfx.commands import Blit, Clear, MakeMipmaps
from limner.gfx.descriptors import BlendFactor, BlendState, Filter, Rect, SamplerInfo
from limner.gfx.formats import Format
from limner.shader.types import Dimension
from tests.gfx.helpers import NEAREST, Studio, look_up, shader

SRGB = Format.SRGB8_ALPHA8
HALF = 187.5  # Half of full light: 255 (1.055 × 0.5^(1 / 2.4) - 0.055).


@pytest.fixture
def context(gl):
    from limner.gfx.gl import context

    return context


@pytest.fixture
def studio(context, monkeypatch):
    gl = context.gl

    def intercept(name, replacement):
        real = getattr(gl, name)
        monkeypatch.setattr(gl, name, lambda *arguments: replacement(real, *arguments))

    def without_srgb(real, *arguments):
        was_on = gl.glIsEnabled(gl.GL_FRAMEBUFFER_SRGB)
        gl.glDisable(gl.GL_FRAMEBUFFER_SRGB)
        real(*arguments)
        (gl.glEnable if was_on else gl.glDisable)(gl.GL_FRAMEBUFFER_SRGB)

    def has_three_channels(target):
        if not gl.glGetIntegerv(gl.GL_DRAW_BUFFER0):
            return False
        sizes = gl.GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE, gl.GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE
        blue, alpha = (gl.glGetFramebufferAttachmentParameteriv(target, gl.GL_COLOR_ATTACHMENT0, n) for n in sizes)
        return blue and not alpha

    def status(real, target):
        return gl.GL_FRAMEBUFFER_UNSUPPORTED if has_three_channels(target) else real(target)

    def draw(real, *arguments):
        assert gl.glCheckFramebufferStatus(gl.GL_DRAW_FRAMEBUFFER) == gl.GL_FRAMEBUFFER_COMPLETE
        real(*arguments)

    def bind_sampler(real, unit, sampler):
        assert unit < 16
        real(unit, sampler)

    def stop_at_discard(real, name, text):
        """A pixel that has stopped may hold anything. This spoils its global `x`, if it has one."""
        real(name, text.replace("discard;", "x = -99.0; discard;") if "\nfloat x;" in text else text)

    intercept("glShaderSource", stop_at_discard)
    intercept("glGetString", lambda real, name: b"minimal" if name == gl.GL_RENDERER else real(name))
    intercept("glClearBufferfv", without_srgb)
    intercept("glBlitFramebuffer", without_srgb)
    intercept("glCheckFramebufferStatus", status)
    intercept("glDrawArraysInstanced", draw)
    intercept("glBindSampler", bind_sampler)
    monkeypatch.delattr(gl, "glGenerateMipmap")  # It may filter sRGB as it is stored.
    monkeypatch.delattr(gl, "glTexImage2DMultisample")  # It may allow one sample.
    with closing(open_device("gl")) as device:
        yield Studio(device)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("format", [Format.RGB8, Format.RGB16F])
def test_three_channels_are_drawn_to_and_have_an_alpha_of_one(studio, format, samples):
    frame = studio.frame(2, 2, format, clear=(0, 0, 0, 0), samples=samples).draw(paint=(0.2, 0, 0, 0))
    frame.draw(paint=(0, 1, 0, 0), blend=BlendState(src=BlendFactor.DST_ALPHA, dst=BlendFactor.ONE)).flush()
    got = look_up(studio, "sampler2D", "texture(s, p.xy)", [(0, 0)], frame.resolve or frame.target, NEAREST)
    assert_allclose(got, [(0.2, 1, 0, 1)], atol=1e-3)  # Half floats have 11 bits.


def test_a_blit_to_three_channels_drops_alpha(studio):
    source, target = studio.texture([[(1, 2, 3, 4)]], format=Format.RGBA8), studio.blank(2, 1, Format.RGB8)
    studio.run(Blit(source, Rect(0, 0, 1, 1), target, Rect(2, 0, -1, 1)))
    assert studio.read(target).tolist() == [[[0, 0, 0, 255], [1, 2, 3, 255]]]


def test_a_clear_encodes_srgb(studio):
    target = studio.blank(1, 1, SRGB)
    studio.run(Clear(target, Rect(0, 0, 1, 1), (0.5, 0.002, 7, 0.2)))
    assert_allclose(studio.read(target)[0, 0], [HALF, 255 * 12.92 * 0.002, 255, 51], atol=0.6)


def test_a_blit_decodes_and_encodes_srgb(studio):
    light = studio.texture([[(0, 0, 0, 0), (0.5, 0.5, 0.5, 0.2), (1, 1, 1, 1)]])
    encoded, decoded = studio.blank(2, 1, SRGB), studio.blank(2, 1, Format.RGBA32F)
    studio.run(Blit(light, Rect(1, 0, 2, 1), encoded, Rect(2, 0, -2, 1)))
    studio.run(Blit(encoded, Rect(0, 0, 2, 1), decoded, Rect(0, 0, 2, 1), Filter.LINEAR))
    assert_allclose(studio.read(encoded)[0], [(255, 255, 255, 255), (HALF, HALF, HALF, 51)], atol=0.6)
    assert_allclose(studio.read(decoded)[0], [(1, 1, 1, 1), (0.5, 0.5, 0.5, 0.2)], atol=0.006)  # A byte's step.


def test_the_srgb_mipmaps_of_each_layer_are_means_of_light(studio):
    layers = np.repeat([[[[0], [255]]], [[[255], [255]]]], 4, axis=3)
    texture = studio.texture(layers, format=SRGB, dimension=Dimension.ARRAY, levels=2)
    studio.run(MakeMipmaps(texture.texture))
    got = [studio.read(texture._replace(level=1, layer=layer))[0, 0] for layer in (0, 1)]
    assert_allclose(got, [(HALF, HALF, HALF, 127.5), (255, 255, 255, 255)], atol=1)


@pytest.mark.parametrize(
    "cut",
    [
        "if (x < 1.0) discard;",
        "switch (int(x)) { case 1: break; default: discard; }",
        "for (float y = x; y < 1.0; y *= 0.5) if (y < 0.1) discard;",
        "if (x < 1.0) discard; for (float y = x; y < 1.0; y *= 0.5) result += y;",
    ],
)
def test_a_discarded_pixel_still_gives_its_neighbour_a_derivative(studio, cut):
    fragment = f"""float x; out vec4 result; void cut() {{ {cut} }}
    void main() {{ x = gl_FragCoord.x; cut(); result += vec4(dFdx(x)); }}"""
    assert studio.frame(2, 1, clear=(7, 7, 7, 7)).draw(fragment=fragment).color()[0, :, 0].tolist() == [7, 1]


def test_a_fetch_past_level_0_is_given_the_mip_filter_that_it_needs(studio, context, monkeypatch):
    gl, settings, real = context.gl, {}, context.gl.glSamplerParameteri
    monkeypatch.setattr(gl, "glSamplerParameteri", lambda *given: (settings.update([given[1:]]), real(*given)))
    texture, sampler = studio.blank(2, 2, levels=2), SamplerInfo(mag_filter=Filter.NEAREST)
    look_up(studio, "sampler2D", "texelFetch(s, ivec2(p.xy), 1)", [(0, 0)], texture, sampler)
    assert settings[gl.GL_TEXTURE_MIN_FILTER] == gl.GL_LINEAR_MIPMAP_NEAREST


def test_sixteen_samplers_fit_sixteen_units(studio):
    textures = [(studio.texture(np.full((1, 1, 4), 2**n)), NEAREST) for n in range(16)]
    fragment = shader(" + ".join(f"texture(s[{n}], uv)" for n in range(16)), "uniform sampler2D s[16];")
    assert_array_equal(studio.frame(1, 1).draw(fragment=fragment, textures=textures).color(), 2**16 - 1)


def test_a_second_error_flag_is_not_blamed_on_the_next_list(studio, context, monkeypatch):
    flags = [context.gl.GL_INVALID_VALUE, context.gl.GL_OUT_OF_MEMORY]
    monkeypatch.setattr(context.gl, "glGetError", lambda: flags.pop() if flags else 0)
    with pytest.raises(DeviceError, match="out of memory"):
        studio.run()
    assert studio.run() == []


def test_an_extension_that_egl_does_not_list_is_not_called(context, monkeypatch):
    monkeypatch.setattr(context.egl, "eglQueryString", lambda display, name: None)
    monkeypatch.setattr(context.egl, "eglGetDisplay", lambda native: "the default")
    assert list(context._displays()) == ["the default"]


def test_a_display_whose_contexts_need_a_surface_is_passed_over(context, monkeypatch):
    real, displays, refusals = context.egl.eglMakeCurrent, list(context._displays()), [False]
    monkeypatch.setattr(context, "_displays", lambda: displays * 2)
    monkeypatch.setattr(context.egl, "eglMakeCurrent", lambda *given: refusals.pop() if refusals else real(*given))
    with closing(open_device("gl")) as device:
        assert Studio(device).frame(1, 1).draw(paint=(1, 2, 3, 4)).color().tolist() == [[[1, 2, 3, 4]]]
