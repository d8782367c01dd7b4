import copy
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from limner import Mesh, UsageError

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]

SOLIDS = {
    "box": (lambda: Mesh.box((1, 2, 3)), (1, 2, 3), 6),
    "sphere": (lambda: Mesh.sphere(2), (4, 4, 4), 4 / 3 * math.pi * 8),
    "cylinder": (lambda: Mesh.cylinder(1, 3), (2, 3, 2), 3 * math.pi),
    "cone": (lambda: Mesh.cone(1, 3), (2, 3, 2), math.pi),
    "capsule": (lambda: Mesh.capsule(1, 5), (2, 5, 2), (3 + 4 / 3) * math.pi),
    "torus": (lambda: Mesh.torus(2, 0.5), (5, 1, 5), math.pi**2),
}


def face_normals(mesh):
    a, b, c = mesh.positions[mesh.indices.T]
    normals = np.cross(b - a, c - a)
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


@pytest.mark.parametrize("name", SOLIDS)
def test_a_solid_is_closed_faces_outward_and_has_its_size(name):
    make, size, volume = SOLIDS[name]
    mesh = make()
    assert_allclose(mesh.bounds, [np.divide(size, -2), np.divide(size, 2)])
    # The facets of a 32-sided tube enclose 0.6% less than the circle.
    assert np.linalg.det(mesh.positions[mesh.indices]).sum() / 6 == pytest.approx(volume, rel=0.01)
    welded = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)[1][mesh.indices]
    edges = [(t[k], t[k - 1]) for t in welded.tolist() for k in range(3)]
    assert sorted(edges) == sorted((b, a) for a, b in edges)
    assert (mesh.normals[mesh.indices] * face_normals(mesh)[:, None]).sum(axis=2).min() > 0.99
    assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("name", [*SOLIDS, "quad", "plane"])
def test_no_primitive_mirrors_its_texture(name):
    mesh = getattr(Mesh, name)()
    a, b, c = mesh.uvs[mesh.indices.T]
    # v runs down, so a counter-clockwise triangle has a negative area in UV.
    assert (np.linalg.det(np.stack([b - a, c - a], axis=1)) < 0).all()
    assert (mesh.uvs.min(), mesh.uvs.max()) == (0, 1)


@pytest.mark.parametrize(
    ("mesh", "top_left", "normal"),
    [(Mesh.quad((2, 4)), (-1, 2, 0), (0, 0, 1)), (Mesh.plane((2, 4), segments=3), (-1, 0, -2), (0, 1, 0))],
)
def test_sheets(mesh, top_left, normal):
    assert mesh.positions[~mesh.uvs.any(axis=1)].tolist() == [list(top_left)]
    assert (face_normals(mesh) == normal).all()


def test_a_mesh_keeps_a_copy_that_cannot_be_written():
    given = np.array(TRIANGLE, np.float32)
    mesh = Mesh(given)
    given[0] = 9
    with pytest.raises(ValueError, match="read-only"):
        mesh.positions[0] = 5
    mesh.positions += (0, 0, 1)
    assert mesh.bounds == ((0, 0, 1), (1, 1, 1))


def test_only_what_is_assigned_gets_a_new_version():
    mesh = Mesh.quad()
    before, version = dict(mesh.versions), mesh.version
    mesh.uvs *= 2
    assert mesh.version > version
    assert [name for name in before if mesh.versions[name] != before[name]] == ["uvs"]


def test_attributes_are_filled_up_and_may_have_any_name():
    mesh = Mesh([(0, 0), (1, 0), (0, 1)], colors=np.full((3, 3), 51, np.uint8), a_heat=[1, 2, 3])
    mesh["a_wind"] = np.ones((3, 2))
    assert mesh.positions.tolist() == [list(p) for p in TRIANGLE]
    assert_allclose(mesh.colors, [(0.2, 0.2, 0.2, 1)] * 3)
    assert mesh["a_heat"].tolist() == [[1], [2], [3]]
    assert set(copy.deepcopy(mesh).attributes) == {"positions", "colors", "a_heat", "a_wind"}
    assert mesh.normals is None


def test_the_vertex_count_changes_only_as_a_whole():
    mesh = Mesh.quad()
    with pytest.raises(UsageError, match=r"mesh\.update"):
        mesh.positions = TRIANGLE
    assert mesh.vertex_count == 4
    with pytest.raises(UsageError, match="index 3"):
        mesh.update(positions=TRIANGLE, normals=None, uvs=None)
    mesh.update(positions=TRIANGLE, indices=None, normals=None, uvs=None)
    assert mesh.element_count == 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Mesh(TRIANGLE, [0, 1, 3]), "index 3"),
        (lambda: Mesh(TRIANGLE, [0, 1, -1]), "from 0"),
        (lambda: Mesh(TRIANGLE, [0, 1, 1.5]), "whole"),
        (lambda: Mesh(TRIANGLE, [[0, 1, 2, 0]] * 3), "3 to a primitive"),
        (lambda: Mesh(TRIANGLE[:2]), "whole triangles"),
        (lambda: Mesh(TRIANGLE, uvs=[(0, 0)]), "1 rows of uvs"),
        (lambda: Mesh(TRIANGLE, colors=[(255, 0, 0)] * 3), "divide by 255"),
        (lambda: Mesh(np.zeros((3, 5))), "shape"),
        (lambda: Mesh("bunny.obj"), "numbers"),
        (lambda: Mesh.sphere(-1), "radius"),
        (lambda: Mesh.sphere(segments=10**9), "at most"),
        (lambda: Mesh.capsule(1, 1), "both caps"),
    ],
)
def test_bad_meshes(make, message):
    with pytest.raises(UsageError, match=message):
        make()


def test_derived_normals_are_flat_on_a_cube_of_eight_vertices():
    box = Mesh.box()
    corners, welded = np.unique(box.positions, axis=0, return_inverse=True)
    mesh = Mesh(corners, welded[box.indices], colors=corners + 0.5).providing(normals=True)
    assert_allclose(mesh.normals[mesh.indices], box.normals[box.indices])
    assert_allclose(mesh.colors[:, :3], mesh.positions + 0.5)


def test_derived_normals_are_smooth_on_a_sphere_and_follow_the_mesh():
    sphere = Mesh.sphere(1)
    mesh = Mesh(sphere.positions, sphere.indices)
    twin = mesh.providing(normals=True)
    assert twin.vertex_count == sphere.vertex_count
    assert_allclose(twin.normals[twin.indices], twin.positions[twin.indices], atol=0.06)  # Half a facet, at the seam.
    mesh.positions *= 2
    assert mesh.providing(normals=True) is twin
    assert twin.bounds.max == (2, 2, 2)
    assert sphere.providing(normals=True) is sphere


def test_derived_tangents_follow_u_and_flip_with_a_mirrored_texture():
    mesh = Mesh.quad()
    assert mesh.providing(tangents=True).tangents.tolist() == [[1, 0, 0, 1]] * 4
    mesh.uvs *= (-1, 1)
    assert mesh.providing(tangents=True).tangents.tolist() == [[-1, 0, 0, -1]] * 4


def test_the_two_sides_of_a_mirror_seam_keep_their_own_tangents():
    mesh = Mesh.plane(2, (2, 1))
    mesh.uvs = np.column_stack([abs(mesh.positions[:, 0]), mesh.uvs[:, 1]])
    derived = mesh.providing(tangents=True)
    assert (derived.positions[derived.indices] == mesh.positions[mesh.indices]).all()
    sides = np.sign(derived.positions[derived.indices][..., 0].sum(axis=1))
    assert (derived.tangents[derived.indices] == sides[:, None, None] * (1, 0, 0, 1)).all()


def flat_tangents(points, uvs, triangles):
    """At each triangle's corners, for a mesh that faces +z."""
    mesh = Mesh(points, triangles, [(0, 0, 1)] * len(points), uvs).providing(tangents=True)
    assert (mesh.positions[mesh.indices] == Mesh(points, triangles).positions[np.array(triangles)]).all()
    return mesh.tangents[mesh.indices]


def towards(x, y):
    return np.array([x, y, 0, np.hypot(x, y)]) / np.hypot(x, y)


# Round the origin, u rises along x over a large right angle, and along (1, -1) over a small one of 45 degrees.
FAN = np.array([(0, 0, 0), (9, 0, 0), (0, 1, 0), (-1, 1, 0)])
FAN_UVS = np.array([(0, 0), (9, 0), (0, -1), (-1, 0)])


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 1, 2, 0, 2, 3]], ids=["shared", "apart"])
def test_tangents_are_weighted_by_angle_over_equal_vertices(order):
    triangles = [[0, 1, 2], [0, 2, 3] if len(order) == 4 else [3, 4, 5]]
    expected = towards(90 + 45 * 0.5**0.5, -45 * 0.5**0.5)
    assert_allclose(flat_tangents(FAN[order], FAN_UVS[order], triangles)[:, 0], [expected] * 2, atol=1e-6)


def test_tangents_and_angles_are_measured_across_the_normal():
    raised = FAN + np.outer((0, 5, 2, -3), (0, 0, 1))
    triangles = [[0, 1, 2], [0, 2, 3]]
    assert_allclose(flat_tangents(raised, FAN_UVS, triangles), flat_tangents(FAN, FAN_UVS, triangles), atol=1e-6)


def test_a_closed_fan_has_one_tangent():
    points = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    uvs = [(0, 0), (1, 0), (0, -1), (-1, 1), (0, 1)]  # On the left, u rises along (1, -1).
    tangents = flat_tangents(points, uvs, [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]])
    assert_allclose(tangents[:, 0], [towards(1 + 0.5**0.5, -(0.5**0.5))] * 4, atol=1e-6)


def test_triangles_that_meet_only_at_a_point_keep_their_own_tangents():
    points, uvs = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)], [(0, 0), (1, 0), (0, -1), (0, -1), (-1, 0)]
    assert_allclose(flat_tangents(points, uvs, [[0, 1, 2], [0, 3, 4]])[:, 0], [towards(1, 0), towards(0, 1)])


@pytest.mark.parametrize("third", [[0, 2, 3], [0, 2, 2]], ids=["in the image", "in space"])
def test_a_triangle_without_area_takes_its_neighbours_tangents(third):
    uvs = [(0, 0), (0, 1), (1, 0), (2, 0)]
    assert_allclose(flat_tangents(FAN, uvs, [[0, 1, 2], third])[1, :2], [towards(0, 1)] * 2)


@pytest.mark.parametrize("positions", [[], [(0, 0, 0)] * 3, [(np.nan, 0, 0), (np.inf, 0, 0), (0, 1, 0), *TRIANGLE]])
def test_degenerate_meshes_derive_finite_values(positions):
    mesh = Mesh(positions).providing(tangents=True)
    assert np.isfinite(mesh.normals).all()
    assert np.isfinite(mesh.tangents).all()
