"""Uploads, read-back, clears, blits, mipmaps, and the life of a device."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from limner.errors import DeviceError
from limner.gfx import open_device
from limner.gfx.commands import Blit, Clear, Destroy, DrawList, MakeMipmaps, Read
from limner.gfx.descriptors import ColorTarget, Filter, PassInfo, Rect
from limner.gfx.formats import Format
from limner.shader.types import Dimension
from tests.gfx.helpers import NEAREST, Studio, shader

LAYERED = [Dimension.D3, Dimension.ARRAY, Dimension.CUBE]


def noise(format, *shape):
    random, shape = np.random.default_rng(0), (*shape, format.channels)
    if format.dtype.kind == "f":
        return random.random(shape).astype(format.dtype)
    return random.integers(np.iinfo(format.dtype).min, np.iinfo(format.dtype).max, shape, format.dtype, endpoint=True)


@pytest.mark.parametrize("format", Format)
def test_a_texture_starts_as_zeros(studio, format):
    surface = studio.blank(7, 3, format, levels=2)
    for level in (0, 1):
        assert not studio.read(surface._replace(level=level))[..., : format.channels].any()


@pytest.mark.parametrize("format", [format for format in Format if not format.stencil])
def test_read_gives_back_an_upload_of_odd_width(studio, format):
    pixels = noise(format, 3, 7)
    got = studio.read(studio.texture(pixels, format=format))
    assert got.dtype == format.dtype
    assert_allclose(got[..., : format.channels], pixels, rtol=0, atol=2.0**-format.bits * 2 * format.is_depth)


def test_parts_of_a_texture_are_written_and_read(studio):
    surface, pixels = studio.blank(100, 80), noise(Format.RGBA8, 9, 70)
    studio.commands.update_texture(surface, pixels, x=21, y=60)
    expected = np.zeros((80, 100, 4), np.uint8)
    expected[60:69, 21:91] = pixels
    assert_array_equal(studio.read(surface), expected)
    assert_array_equal(studio.read(surface, Rect(19, 58, 50, 5), flip=True), expected[58:63, 19:69][::-1])


def test_a_read_is_not_changed_by_later_commands(studio):
    surface = studio.blank(2, 2)
    before, after = studio.run(Read(surface), Clear(surface, Rect(0, 0, 2, 2), (1, 1, 1, 1)), Read(surface))
    assert (before.max(), after.min()) == (0, 255)


@pytest.mark.parametrize("dimension", LAYERED)
def test_one_layer_of_one_level_is_written_and_drawn_to(studio, dimension):
    texture = studio.blank(4, 4, Format.R8, dimension=dimension, layers=6, levels=2)
    studio.commands.update_texture(texture._replace(level=1, layer=1), np.full((2, 2, 2, 1), 9, np.uint8))
    frame = studio.frame(2, 2).draw(paint=(0.2, 0, 0, 0))
    studio.run(frame.draws.finish(PassInfo((ColorTarget(texture._replace(level=1, layer=2)),))))
    got = [studio.read(texture._replace(level=level, layer=layer)).mean() for level in (0, 1) for layer in range(3)]
    assert got == [0, 0, 0, 0, 9, 51]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        (Format.RGBA8, [0, 51, 255, 255]),
        (Format.SRGB8_ALPHA8, [0, 124, 255, 255]),
        (Format.RGBA16F, np.float16([-2, 0.2, 3, 1]).tolist()),
        (Format.RGBA32I, [-2, 0, 3, 1]),
    ],
)
def test_clears_convert_as_a_shaders_output_would(studio, format, expected):
    by_pass, by_command, color = studio.blank(2, 2, format), studio.blank(2, 2, format), (-2, 0.2, 3, 1)
    studio.run(DrawList().finish(PassInfo((ColorTarget(by_pass, color),))), Clear(by_command, Rect(0, 0, 2, 2), color))
    assert studio.read(by_pass)[1, 1].tolist() == studio.read(by_command)[1, 1].tolist() == expected


def test_a_clear_heeds_its_rectangle_and_mask(studio):
    color, depth, rect = studio.blank(4, 3), studio.blank(4, 3, Format.DEPTH24_STENCIL8), Rect(1, 1, 2, 1)
    studio.run(Clear(color, rect, (1, 1, 1, 1), color_mask=(False, True, False, True)))
    studio.run(Clear(depth, rect, depth=1.0), Clear(depth, Rect(0, 0, 4, 3), stencil=3))
    inside = np.zeros((3, 4, 1))
    inside[1, 1:3] = 1
    assert_array_equal(studio.read(color), inside * [0, 255, 0, 255])
    assert_array_equal(studio.read(depth), inside)


@pytest.mark.parametrize("format", [Format.RGBA8, Format.SRGB8_ALPHA8, Format.RG16F, Format.R32UI, Format.DEPTH32F])
def test_a_blit_moves_and_flips(studio, format):
    pixels = noise(format, 6, 6)
    source, target = studio.texture(pixels, format=format), studio.blank(5, 5, format)
    studio.run(Blit(source, Rect(1, 2, 3, 2), target, Rect(4, 5, -3, -2)))
    expected = np.zeros_like(pixels[:5, :5])
    expected[3:5, 1:4] = pixels[2:4, 1:4][::-1, ::-1]
    assert_array_equal(studio.read(target), expected)


@pytest.mark.parametrize(("filter", "expected"), [(Filter.NEAREST, [0, 0, 1, 1]), (Filter.LINEAR, [0, 0.25, 0.75, 1])])
def test_a_blit_scales_and_converts(studio, filter, expected):
    source, target = studio.texture([[[0], [255]]], format=Format.R8), studio.blank(4, 1, Format.RGBA32F)
    studio.run(Blit(source, Rect(0, 0, 2, 1), target, Rect(0, 0, 4, 1), filter))
    assert_allclose(studio.read(target)[0], [(red, 0, 0, 1) for red in expected], atol=1 / 255)


def test_a_blit_that_only_converts_does_not_filter(studio):
    pixels = np.resize([0, 60000], (1, 1001, 1))
    source, target = studio.texture(pixels, format=Format.R32F), studio.blank(1001, 1, Format.R16F)
    studio.run(Blit(source, Rect(0, 0, 1001, 1), target, Rect(0, 0, 1001, 1), Filter.LINEAR))
    assert_array_equal(studio.read(target), pixels)


@pytest.mark.parametrize("format", [Format.DEPTH24, Format.DEPTH32F])
def test_uploaded_depth_is_clamped(studio, format):
    assert studio.read(studio.texture([[[-1], [2]]], format=format)).ravel().tolist() == [0, 1]


def test_a_blit_resolves_part_of_a_multisampled_texture_to_another_place(studio):
    frame = studio.frame(4, 4, samples=4).draw(fragment=shader("gl_FragCoord")).flush()
    target = studio.blank(2, 2, Format.RGBA32F)
    studio.run(Blit(frame.target, Rect(2, 1, 2, 2), target, Rect(0, 2, 2, -2)))
    assert studio.read(target)[..., :2].tolist() == [[[2.5, 2.5], [3.5, 2.5]], [[2.5, 1.5], [3.5, 1.5]]]


@pytest.mark.parametrize("dimension", Dimension)
@pytest.mark.parametrize("format", [Format.RGBA8, Format.R32F])
def test_mipmaps_are_means(studio, dimension, format):
    solid, layers = dimension is Dimension.D3, {Dimension.D2: 1, Dimension.CUBE: 6}.get(dimension, 4)
    expected = noise(format, layers, 8, 8)
    texture = studio.texture(expected, format=format, dimension=dimension, levels=3)
    studio.run(MakeMipmaps(texture.texture))
    for level in (1, 2):
        side = 8 >> level
        expected = expected.reshape(-1, 1 + solid, side, 2, side, 2, format.channels).mean((1, 3, 5))
        got = [studio.read(texture._replace(level=level, layer=layer)) for layer in range(len(expected))]
        # 8-bit texels are rounded along each axis, at each level.
        assert_allclose(got, expected, atol=1.5 * level if format is Format.RGBA8 else 1e-6)


def test_srgb_mipmaps_are_means_of_light(studio):
    texture = studio.texture([[[0] * 4, [255] * 4]], format=Format.SRGB8_ALPHA8, levels=2)
    studio.run(MakeMipmaps(texture.texture))
    assert_allclose(studio.read(texture._replace(level=1))[0, 0], [187.5, 187.5, 187.5, 127.5], atol=1)


@pytest.mark.parametrize("format", [Format.RGBA8, Format.RGBA32F])
def test_a_draw_sees_the_texture_as_it_is_at_that_point_of_the_list(studio, format):
    texture, frame = studio.blank(1, 1, format), studio.frame(2, 1)
    for x in (0, 1):
        studio.run(Clear(texture, Rect(0, 0, 1, 1), (1 - x, x, 0, 0)))
        fragment = shader("texture(s, uv)", "uniform sampler2D s;")
        frame.draw(fragment=fragment, textures=[(texture, NEAREST)], scissor=Rect(x, 0, 1, 1)).flush()
    assert frame.color()[0, :, :2].tolist() == [[1, 0], [0, 1]]


def test_commands_after_a_failed_one_stay_on_the_list(studio):
    surface = studio.blank(1, 1)
    with pytest.raises(DeviceError):
        studio.run(Clear(surface, Rect(0, 0, 1, 1), (1, 1, 1, 1)), Destroy(1 << 30), Read(surface))
    assert studio.run()[0].tolist() == [[[255] * 4]]


def test_two_devices_live_side_by_side_and_move_between_threads(studio):
    ours = studio.frame(1, 1).draw(paint=(1, 0, 0, 0))
    with closing(open_device(studio.device.name)) as other, ThreadPoolExecutor(1) as pool:
        theirs = Studio(other).frame(1, 1).draw(paint=(2, 0, 0, 0))
        assert pool.submit(theirs.color).result()[0, 0, 0] == 2
        assert ours.color()[0, 0, 0] == 1
        assert other.describe()
        other.close()
    assert ours.draw(paint=(3, 0, 0, 0)).color()[0, 0, 0] == 3
