"""Cameras and lights that show a subject well."""

from __future__ import annotations

import itertools

import numpy as np

from limner.errors import AssetError
from limner.math import Floats, Vec3, matrices, rotations, trig
from limner.scene import Camera, DirectionalLight, MeshRenderer, Node, Scene
from limner.scene.solids import drawn_positions

FRONT = Vec3(0, 0, 1)
THREE_QUARTERS = Vec3(0.6, 0.45, 1)
FILL = 0.86  # The share of the picture that a subject spans.

# Together they light a face that looks at the key to exactly its own colour.
AMBIENT, _KEY_INTENSITY = 0.16, 0.84
KEY_UPPER_LEFT = Vec3(-0.5, 0.7, 0.75)  # In view space. A box seen from three quarters gets three distinct shades.

_FOV = 30
_MOST_VERTICES = 1 << 21  # Past either of these, a subject is framed by its box, which is quicker and less tight.
_MOST_MESHES = 1000


def renderers(subject: Node) -> list[tuple[Node, MeshRenderer]]:
    nodes = subject.walk(active_only=True)
    return [(node, each) for node in nodes for each in node.components if isinstance(each, MeshRenderer)]


def add_camera(
    subject: Node, size: tuple[int, int], side: Vec3 = THREE_QUARTERS, fill: float = FILL, outline: Floats | None = None
) -> Node:
    """A camera that looks at `subject` from one side, so near that it spans `fill` of the picture's width or height."""
    to_world = rotations.looking(-np.array(side))
    x, y, z = matrices.transform_points(to_world.T, outline_of(subject) if outline is None else outline)
    slope = fill * float(trig.tan(_FOV / 2 * trig.RADIANS_PER_DEGREE))
    nearest = max(_apex(x, z, slope * size[0] / size[1]), _apex(y, z, slope))
    reach = float(max(np.ptp(x), np.ptp(y), np.ptp(z))) or 1.0
    gap = max(nearest - z.max(), reach / 10)
    depth = z.max() + gap - z
    # The depth range leaves room for a vertex shader that moves the surface.
    node = subject.scene.add(Camera(_FOV, near=gap / 10, far=gap + 10 * reach), name="camera")
    node.position = matrices.transform_points(to_world, np.array([_middle(x, depth), _middle(y, depth), z.max() + gap]))
    node.quaternion = rotations.matrix_to_quaternion(to_world)
    return node


def add_key_light(scene: Scene, viewer: Node, side: Vec3) -> Node:
    """A light that shines from one side of a node's view."""
    return scene.add(DirectionalLight(intensity=_KEY_INTENSITY), name="light", look_at=-viewer.quaternion.rotate(side))


def outline_of(subject: Node, times: int = 1) -> Floats:
    """Points in world space, shaped (3, N), whose hull holds the subject, which is to be measured so many times."""
    bounds, parts = subject.bounds, renderers(subject)
    if bounds.is_empty:
        raise AssetError("there is nothing to look at: the model has no finite vertex")
    if len(parts) > _MOST_MESHES or times * sum(each.mesh.vertex_count for _, each in parts) > _MOST_VERTICES:
        return np.array(list(itertools.product(*zip(*bounds)))).T
    with np.errstate(invalid="ignore"):
        points = np.hstack(
            [matrices.transform_points(node._world(each._space()), drawn_positions(each)) for node, each in parts]
        )
    return points[:, np.isfinite(points).all(axis=0)]


def _apex(sideways: Floats, z: Floats, slope: float) -> float:
    """The z at the tip of the wedge that opens down -z at that slope and touches the points on both sides."""
    return float((sideways + z * slope).max() - (sideways - z * slope).min()) / (2 * slope)


def _middle(sideways: Floats, depth: Floats) -> float:
    """Where an eye sees as wide an angle of the points on one side as on the other."""
    eye = float(sideways.max() + sideways.min()) / 2
    for _ in range(4):  # Each round balances the two points that are outermost, which soon stay the same.
        slopes = (sideways - eye) / depth
        a, b = slopes.argmin(), slopes.argmax()
        eye = float((sideways[a] * depth[b] + sideways[b] * depth[a]) / (depth[a] + depth[b]))
    return eye
