"""Vertex formats, index ranges, instancing and buffer commands."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from limner.gfx.commands import CopyBuffer
from limner.gfx.descriptors import Attribute, BufferInfo, GeometryInfo, Primitive
from tests.gfx.helpers import VERTEX_COLOR


def row(inputs, color, place="gl_VertexID"):
    """A vertex shader that puts a point on pixel number `place` of a row of 8."""
    position = f"vec4((float({place}) + 0.5) / 4.0 - 1.0, 0, 0, 1)"
    return f"{inputs} out vec4 color; void main() {{ gl_Position = {position}; color = vec4({color}); }}"


TINT = row("in vec4 tint;", "tint")


def points(studio, vertex, geometry, count, **more):
    handle = studio.create(geometry) if isinstance(geometry, GeometryInfo) else geometry
    frame = studio.frame(8, 1)
    frame.draw(fragment=VERTEX_COLOR, vertex=vertex, geometry=handle, count=count, primitive=Primitive.POINTS, **more)
    return frame.color()[0]


def fed(buffer, components=4, name="tint", **more):
    return GeometryInfo(attributes=(Attribute(name=name, buffer=buffer, components=components, **more),))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16", "int32", "uint32"])
@pytest.mark.parametrize("normalized", [False, True])
def test_integers_feed_float_inputs(studio, dtype, normalized):
    limits = np.iinfo(dtype)
    data = np.array([limits.min, 0, 100, limits.max], dtype)
    got = points(studio, TINT, fed(studio.buffer(data), dtype=dtype, normalized=normalized), 1)[0]
    assert_allclose(got, np.maximum(data / limits.max, -1) if normalized else data, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("components", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_missing_components_are_zero_but_the_fourth(studio, components, dtype):
    data = np.arange(2, 2 + 8 * components, dtype=dtype).reshape(8, -1)
    expected = np.tile(np.float32([0, 0, 0, 1]), (8, 1))
    expected[:, :components] = data
    assert_array_equal(points(studio, TINT, fed(studio.buffer(data), components, dtype=dtype), 8), expected)


@pytest.mark.parametrize(("kind", "dtype", "value"), [("ivec4", "int16", -300), ("uvec4", "uint32", 2**24 + 1)])
def test_integer_inputs_stay_whole(studio, kind, dtype, value):
    vertex = row(f"in {kind} tint;", f"tint - {kind}({value}, 0, 0, 0)")
    got = points(studio, vertex, fed(studio.buffer(np.array([value, 7], dtype)), 2, dtype=dtype), 1)
    assert got[0].tolist() == [0, 7, 0, 1]


def test_interleaved_attributes(studio):
    data = np.arange(8 * 5, dtype=np.float32).reshape(8, 5)
    buffer = studio.buffer(data)
    attributes = (
        Attribute(name="a", buffer=buffer, components=1, offset=4, stride=20),
        Attribute(name="b", buffer=buffer, components=3, offset=8, stride=20),
        Attribute(name="unused", buffer=buffer, components=4, offset=400),
    )
    got = points(studio, row("in float a; in vec3 b;", "a, b"), GeometryInfo(attributes=attributes), 8)
    assert_array_equal(got, data[:, 1:])


def test_an_input_without_an_attribute_is_constant(studio):
    constant = GeometryInfo(constants=(("tint", (1.0, 2.0, 3.0, 4.0)),))
    assert points(studio, TINT, constant, 1)[0].tolist() == [1, 2, 3, 4]
    assert points(studio, TINT, GeometryInfo(), 1)[0].tolist() == [0, 0, 0, 1]
    assert points(studio, row("in ivec4 tint;", "tint"), constant, 1)[0].tolist() == [1, 2, 3, 4]


def test_an_unsigned_constant_has_all_32_bits(studio):
    constant = GeometryInfo(constants=(("tint", (4e9, 0.0, 0.0, 1.0)),))
    assert points(studio, row("in uvec4 tint;", "tint"), constant, 1)[0, 0] == 4e9


def test_a_matrix_input_takes_an_attribute_a_column(studio):
    buffer = studio.buffer(np.float32([1, 2, 3, 4]))
    columns = tuple(Attribute(name="m", buffer=buffer, components=2, offset=8 * n, column=n) for n in (1, 0))
    got = points(studio, row("in mat2 m;", "m[1], m[0]"), GeometryInfo(attributes=columns), 1)
    assert got[0].tolist() == [3, 4, 1, 2]


@pytest.mark.parametrize("divisor", [1, 3])
def test_instanced_attributes_step_by_their_divisor(studio, divisor):
    vertex = row("in vec4 tint;", "tint.x, gl_InstanceID, gl_VertexID, 1", place="gl_InstanceID")
    data = np.arange(10, 10 - -8 // divisor, dtype=np.float32)
    got = points(studio, vertex, fed(studio.buffer(data), 1, divisor=divisor), 1, first=2, instances=8)
    assert got.tolist() == [[10 + n // divisor, n, 2, 1] for n in range(8)]


def test_first_counts_vertices_or_else_indices(studio):
    tint = np.arange(1, 9).reshape(8, 1)
    plain = points(studio, TINT, studio.geometry(tint=tint), 3, first=2)
    assert plain[:, 0].tolist() == [0, 0, 3, 4, 5, 0, 0, 0]
    indexed = points(studio, TINT, studio.geometry(np.uint16([0, 7, 1, 5, 999]), tint=tint), 3, first=1)
    assert indexed[:, 0].tolist() == [0, 2, 0, 0, 0, 6, 0, 8]


def test_buffers_start_as_zeros_and_follow_updates_and_copies(studio):
    buffer = studio.create(BufferInfo(32))
    geometry = studio.create(fed(buffer, 1))
    assert not points(studio, TINT, geometry, 8)[:, 0].any()
    studio.commands.update_buffer(buffer, np.float32([1, 2]), offset=4)
    assert points(studio, TINT, geometry, 8)[:, 0].tolist() == [0, 1, 2, 0, 0, 0, 0, 0]
    studio.run(CopyBuffer(buffer, 4, buffer, 24, 8), CopyBuffer(studio.buffer(np.float32([8, 9])), 4, buffer, 0, 4))
    assert points(studio, TINT, geometry, 8)[:, 0].tolist() == [9, 1, 2, 0, 0, 0, 1, 2]


def test_an_upload_is_a_snapshot(studio):
    data = np.float32([5])
    buffer = studio.buffer(data)
    data[0] = 6
    assert points(studio, TINT, fed(buffer, 1), 1)[0, 0] == 5
