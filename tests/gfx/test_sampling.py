"""Texture lookups, against the specification's arithmetic."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from limner.gfx.descriptors import Compare, Filter, SamplerInfo, Wrap
from limner.gfx.formats import Format
from limner.shader.types import Dimension
from tests.gfx.helpers import NEAREST, VERTEX_COLOR, evaluate, look_up, shader

CLAMPED = SamplerInfo(wrap=(Wrap.CLAMP,) * 3)
TRILINEAR = SamplerInfo(mip_filter=Filter.LINEAR)


def wrapped(index, size, wrap):
    if wrap is Wrap.MIRROR:
        return np.minimum(index % (2 * size), 2 * size - 1 - index % (2 * size))
    return index % size if wrap is Wrap.REPEAT else np.clip(index, 0, size - 1)


def filtered(texels, point, filter, wraps):
    """`texels` has its axes in the order z, y, x, and `point` in the order x, y, z."""
    for coordinate, wrap in reversed(list(zip(point, wraps))):
        size = len(texels)
        if filter is Filter.NEAREST:
            texels = texels[wrapped(int(np.floor(coordinate * size)), size, wrap)]
        else:
            low, weight = divmod(coordinate * size - 0.5, 1)
            pair = texels[wrapped(np.array([int(low), int(low) + 1]), size, wrap)]
            texels = pair[0] * (1 - weight) + pair[1] * weight
    return texels


def numbered_levels(studio, size=16, **more):
    """Every texel holds the number of its level."""
    layers = (more["layers"],) if "layers" in more else ()
    return studio.texture(*(np.full((*layers, size >> n, size >> n, 4), n) for n in range(size.bit_length())), **more)


@pytest.mark.parametrize("filter", Filter)
@pytest.mark.parametrize("wraps", [tuple(np.roll(np.array(Wrap, object), n)) for n in range(3)], ids="-".join)
@pytest.mark.parametrize(
    ("shape", "format"), [((5, 3), Format.RGBA8), ((4, 8), Format.RGBA32F), ((3, 4, 2), Format.RGBA16F)]
)
def test_filters_and_wraps(studio, filter, wraps, shape, format):
    random = np.random.default_rng(0)
    scale = 255 if format is Format.RGBA8 else 1
    texels = (random.random((*shape, 4)) * scale).astype(format.dtype)
    solid = len(shape) == 3
    texture = studio.texture(texels, format=format, dimension=Dimension.D3 if solid else Dimension.D2)
    points = random.uniform(-2.5, 2.5, (64, len(shape)))
    sampler = SamplerInfo(min_filter=filter, mag_filter=filter, wrap=wraps)
    kind, lookup = ("sampler3D", "texture(s, p.xyz)") if solid else ("sampler2D", "texture(s, p.xy)")
    expected = [filtered(texels.astype(float) / scale, point, filter, wraps) for point in points]
    # 8-bit texels are filtered with 8-bit weights, and rounded along each axis.
    tolerance = 2.5 / 255 if format is Format.RGBA8 else 1e-5
    assert_allclose(look_up(studio, kind, lookup, points, texture, sampler), expected, atol=tolerance)


@pytest.mark.parametrize(
    "format", [format for format in Format if not format.stencil and format is not Format.SRGB8_ALPHA8]
)
def test_each_format_samples_with_its_missing_channels_filled(studio, format):
    stored = np.array([3, 2, 1, 5][: format.channels], float) / (4 if format.is_depth else 1)
    expected = np.array([0.0, 0, 0, 1])
    expected[: format.channels] = stored / (255 if format.dtype == np.uint8 else 1)
    kind = {"int": "isampler2D", "uint": "usampler2D", "float": "sampler2D"}[format.base]
    got = look_up(studio, kind, "texture(s, p.xy)", [(0.5, 0.5)], studio.texture([[stored]], format=format), NEAREST)
    assert_allclose(got[0], expected, atol=2e-5)


def test_srgb_is_decoded_before_it_is_filtered(studio):
    texture = studio.texture([[(0, 5, 128, 128), (255, 5, 128, 128)]], format=Format.SRGB8_ALPHA8)
    got = look_up(studio, "sampler2D", "texture(s, p.xy)", [(0.5, 0.5)], texture, CLAMPED)[0]
    assert_allclose(got, [0.5, 5 / 255 / 12.92, ((128 / 255 + 0.055) / 1.055) ** 2.4, 128 / 255], atol=2e-3)


@pytest.mark.parametrize(
    ("sampler", "expected"),
    [
        (TRILINEAR, [0, 0.25, 1.75, 3, 4]),
        (SamplerInfo(mip_filter=Filter.NEAREST), [0, 0, 2, 3, 4]),
        (SamplerInfo(), [0] * 5),
        (replace(TRILINEAR, min_lod=0.5, max_lod=2), [0.5, 0.5, 1.75, 2, 2]),
    ],
)
def test_an_explicit_level_is_clamped_and_filtered(studio, sampler, expected):
    points = [(0.3, 0.3, lod) for lod in (-1, 0.25, 1.75, 3, 9)]
    got = look_up(studio, "sampler2D", "textureLod(s, p.xy, p.z)", points, numbered_levels(studio), sampler)
    assert_allclose(got[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("lookup", "level"),
    [
        ("texture(s, uv * vec2(2.0, 0.5))", 2),
        ("texture(s, uv * vec2(0.5, 2.0), -1.0)", 1),
        ("textureProj(s, vec3(uv, 0.25))", 3),
        ("textureGrad(s, uv, vec2(0.3, 0.4), vec2(0.0, 0.01))", 3),
        ("texture(s, uv * 1.5)", np.log2(3)),
    ],
)
def test_the_level_follows_the_longer_derivative(studio, lookup, level):
    frame = studio.frame(8, 8)
    frame.draw(fragment=shader(lookup, "uniform sampler2D s;"), textures=[(numbered_levels(studio), TRILINEAR)])
    # OpenGL lets the length of a derivative and its logarithm be estimated.
    assert_allclose(frame.color(), level, atol=0.1 if "Grad" not in lookup else 0.35)


def test_magnified_and_minified_lookups_have_their_own_filters(studio):
    texture, sampler = studio.texture([[[0] * 4, [1] * 4]]), replace(CLAMPED, mag_filter=Filter.NEAREST)
    got = look_up(
        studio, "sampler2D", "textureLod(s, p.xy, p.z)", [(0.375, 0.5, -1), (0.375, 0.5, 1)], texture, sampler
    )
    assert got[:, 0].tolist() == [0, 0.25]


def test_an_array_rounds_and_clamps_its_layer(studio):
    texture = studio.texture(np.arange(3).reshape(3, 1, 1, 1), format=Format.R32F, dimension=Dimension.ARRAY)
    points = [(0.5, 0.5, layer) for layer in (-3, 0.4, 0.6, 1.6, 50)]
    assert look_up(studio, "sampler2DArray", "texture(s, p.xyz)", points, texture, CLAMPED)[:, 0].tolist() == [
        0,
        0,
        1,
        2,
        2,
    ]


def cube_directions(size):
    """The direction of each texel's centre, from the table in section 3.8.10 of OpenGL ES 3.0."""
    s, t = np.meshgrid(*[(np.arange(size) + 0.5) / size * 2 - 1] * 2)
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    return np.moveaxis(faces, 1, -1)


def test_a_cube_is_oriented_as_specified(studio):
    texture = studio.texture(np.arange(24).reshape(6, 2, 2, 1), format=Format.R32F, dimension=Dimension.CUBE)
    got = look_up(studio, "samplerCube", "texture(s, p.xyz)", cube_directions(2).reshape(-1, 3) * 7, texture, NEAREST)
    assert_array_equal(got[:, 0], np.arange(24))


def test_a_cube_filters_across_every_edge_and_corner(studio):
    directions = cube_directions(4)
    texture = studio.texture(np.concatenate([directions, directions[..., :1]], -1), dimension=Dimension.CUBE)
    signs = [(a, b) for a in (-1, 1) for b in (-1, 1)]
    edges = np.array([np.roll([a, b * 0.9999, 0.25], n) for n in range(3) for a, b in signs])
    corners = np.array([(a, b * 0.9999, c * 0.9999) for a, b in signs for c in (-1, 1)])
    got = look_up(studio, "samplerCube", "texture(s, p.xyz)", [*edges, *corners], texture, SamplerInfo())[:, :3]
    # The texels that meet at an edge lie at (1, 3/4) and (3/4, 1); three meet at a corner.
    assert_allclose(got[:12], np.where(abs(edges) > 0.5, np.sign(edges) * 0.875, 0.25), atol=1e-3)
    assert_allclose(got[12:], np.sign(corners) * 2.5 / 3, atol=0.05)


@pytest.mark.parametrize(
    ("kind", "lookup", "more"),
    [
        ("sampler2DShadow", "texture(s, vec3(p.x, 0.5, p.y))", {}),
        ("sampler2DArrayShadow", "texture(s, vec4(p.x, 0.5, 1, p.y))", {"dimension": Dimension.ARRAY, "layers": 6}),
        (
            "samplerCubeShadow",
            "texture(s, vec4(p.x * 2.0 - 1.0, 0, 1, p.y))",
            {"dimension": Dimension.CUBE, "layers": 6},
        ),
    ],
)
def test_shadow_lookups_compare_and_then_filter(studio, kind, lookup, more):
    depths = np.broadcast_to([[0.25], [0.75]], (more.get("layers", 1), 2, 2, 1))
    texture, sampler = studio.texture(depths, format=Format.DEPTH24, **more), replace(CLAMPED, compare=Compare.LESS)
    points = [(0.375, 0.1), (0.375, 0.5), (0.625, 0.5), (0.375, 0.9)]
    assert_allclose(look_up(studio, kind, lookup, points, texture, sampler)[:, 0], [1, 0.25, 0.75, 0], atol=1e-5)


def test_fetches_offsets_and_sizes(studio):
    texels = np.arange(32).reshape(4, 8, 1)
    texture = studio.texture(texels, texels[:2, :4] + 100, format=Format.R32F)
    lookup = """vec4(texelFetch(s, ivec2(p.xy), 1).r, texelFetchOffset(s, ivec2(p.xy), 0, ivec2(2, -1)).r,
        textureOffset(s, (p.xy + 0.5) / vec2(8, 4), ivec2(-4, 1)).r, textureSize(s, 1).x * 10 + textureSize(s, 0).y)"""
    sampler = replace(NEAREST, mip_filter=Filter.NEAREST)
    assert look_up(studio, "sampler2D", lookup, [(3, 1)], texture, sampler)[0].tolist() == [111, 5, 23, 44]


@pytest.mark.parametrize("mag_filter", Filter)
def test_a_fetch_reaches_every_level_whatever_the_sampler(studio, mag_filter):
    lookup = "texelFetch(s, ivec2(0), int(p.x)).r, textureLod(s, p.yz, p.x).r, 0, 0"
    sampler = replace(NEAREST, mag_filter=mag_filter)
    got = look_up(studio, "sampler2D", lookup, [(2,), (4,)], numbered_levels(studio), sampler)
    assert got[:, :2].tolist() == [[2, 0], [4, 0]]


def test_levels_past_the_last_fetch_zero_and_have_the_last_ones_size(studio):
    fragment = """uniform sampler2D one, two; out vec4 result;
    vec2 at(sampler2D s) { return vec2(texelFetch(s, ivec2(0), int(p.x)).r, textureSize(s, int(p.x)).x); }
    void main() { result = vec4(at(one), at(two)); }"""
    textures = studio.texture(np.full((8, 8, 1), 5), format=Format.R32F), studio.blank(8, 8, Format.R32F, levels=2)
    studio.commands.update_texture(textures[1]._replace(level=1), np.full((4, 4, 1), 7, np.float32))
    got = evaluate(studio, fragment, [(-1,), (0,), (1,), (2,)], textures=[(each, NEAREST) for each in textures])
    assert got.tolist() == [[0, 8, 0, 8], [5, 8, 0, 8], [0, 8, 7, 4], [0, 8, 0, 4]]


def test_a_fetch_outside_the_texture_is_zero(studio):
    points = [(-1, 0, 0), (2, 0, 0), (0, 2e9, 0), (0, 0, 1), (0, 0, -1), (0, 0, 2e9)]
    texture = studio.texture(np.ones((2, 2, 4)))
    assert not look_up(studio, "sampler2D", "texelFetch(s, ivec2(p.xy), int(p.z))", points, texture, NEAREST).any()


@pytest.mark.parametrize("dimension", Dimension)
def test_wild_coordinates_read_no_other_memory(studio, dimension):
    shape = (6, 3, 3) if dimension is not Dimension.D2 else (3, 3)
    texture = studio.texture(np.full((*shape, 4), 51), format=Format.RGBA8, dimension=dimension)
    points = [np.roll([wild, 0.3, 0.7], n) for wild in (np.nan, np.inf, -np.inf, 3e38, -5e9) for n in range(3)]
    lookup = f"texture(s, p.{'xy' if dimension is Dimension.D2 else 'xyz'})"
    got = look_up(studio, f"sampler{dimension}", lookup, points, texture, TRILINEAR)
    assert not np.any(got > 0.2001)  # The weights are anyone's guess, but every texel is 0.2.


def test_a_vertex_shader_samples_level_zero(studio):
    vertex = """in vec4 position; uniform sampler2D s; out vec4 color;
    void main() { gl_Position = position;
        color = vec4(texture(s, position.xy).r, textureLod(s, position.xy, 2.0).rgb); }"""
    frame = studio.frame(2, 2).draw(
        fragment=VERTEX_COLOR, vertex=vertex, textures=[(numbered_levels(studio), TRILINEAR)]
    )
    assert_allclose(frame.color()[1, 1], [0, 2, 2, 2], atol=1e-5)


def test_a_computed_index_picks_a_sampler_and_is_clamped(studio):
    fragment = """struct Layer { float gain; sampler2D map; }; uniform Layer layers[3]; out vec4 result;
    vec4 read(Layer layer) { return texture(layer.map, vec2(0.5)) * layer.gain; }
    void main() { int i = int(gl_FragCoord.x) - 1;
        result = vec4(read(layers[i]).r, texture(layers[i].map, vec2(0.5)).rgb); }"""
    textures = [(studio.texture(np.full((1, 1, 4), n)), NEAREST) for n in (1, 2, 3)]
    gains = {f"layers[{n}].gain": 10**n for n in range(3)}
    got = studio.frame(5, 1).draw(fragment=fragment, textures=textures, uniforms=gains).color()[0]
    assert got[:, :2].tolist() == [[1, 1], [1, 1], [20, 2], [300, 3], [300, 3]]


def test_what_was_drawn_can_be_sampled_the_same_way_up(studio):
    first = studio.frame(4, 4, depth=Format.DEPTH24_STENCIL8).draw(fragment=shader("vec4(uv, 0, 1)")).flush()
    fragment = shader("vec4(texture(a, uv).xy - uv, texture(b, uv).r, 0)", "uniform sampler2D a, b;")
    got = studio.frame(4, 4).draw(fragment=fragment, textures=[(first.target, NEAREST), (first.depth_target, NEAREST)])
    assert_allclose(got.color(), np.broadcast_to([0, 0, 0.5, 0], (4, 4, 4)), atol=1e-6)


@pytest.mark.parametrize(("lookup", "expected"), [("textureLod(s, p.xy, 1.0)", 5), ("texelFetch(s, ivec2(0), 1)", 7)])
def test_with_no_mip_filter_only_a_fetch_reaches_past_level_0(studio, lookup, expected):
    texture = studio.texture(np.full((2, 2, 1), 5), np.full((1, 1, 1), 7), format=Format.R32I)
    assert look_up(studio, "isampler2D", lookup, np.zeros((1, 4)), texture, NEAREST)[0, 0] == expected
