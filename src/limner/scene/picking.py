"""Which meshes a ray meets."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from limner.errors import UsageError
from limner.gfx.descriptors import Cull, Primitive
from limner.math import Floats, Vec3, matrices, numbers, rays
from limner.scene.mesh_renderer import MeshRenderer, MeshTable
from limner.scene.solids import drawn_positions, local_corners, triangles_of, world_boxes
from limner.scene.store import NodeStore, layer_mask

if TYPE_CHECKING:
    from limner.scene.node import Node


class Hit(NamedTuple):
    """Where a ray first meets one mesh, in world space. `normal` is the triangle's, on the ray's side."""

    node: Node
    distance: float
    point: Vec3
    normal: Vec3
    triangle: int


def hits(store: NodeStore, ray: Any, layers: int | Iterable[int] | None, back_faces: bool) -> Iterator[Hit]:
    """Nearest first. A mesh's triangles are looked at only if the ray meets its box before the next hit."""
    origin, direction = numbers(ray, "a ray, which is an origin and a direction,", (2, 3))
    if not direction.any():
        raise UsageError("a ray's direction cannot be zero")
    direction = matrices.normalize(direction / abs(direction).max())
    table = store.table(MeshTable)
    slots = table.live_slots(store)
    slots = slots[store.layer_bits()[table.node[slots]] & np.uint32(layer_mask(layers)) != 0]
    which, boxes = world_boxes(store, table, slots, local_corners(store, table, slots))
    with np.errstate(over="ignore"):
        entries = rays.box_entries(origin, direction, *boxes.extents())
    met = np.flatnonzero(entries < math.inf)
    met = met[np.argsort(entries[met], kind="stable")]
    found: list[tuple[float, int, int, Hit]] = []
    for entry, slot in zip(entries[met].tolist(), slots[which[met]].tolist(), strict=True):
        while found and found[0][0] < entry:
            yield heapq.heappop(found)[-1]
        renderer = table.components[slot]
        if isinstance(renderer, MeshRenderer) and (hit := _nearest(renderer, origin, direction, back_faces)):
            heapq.heappush(found, (hit.distance, hit.node.id, slot, hit))
    yield from (each[-1] for each in sorted(found))


def _nearest(renderer: MeshRenderer, origin: Floats, direction: Floats, back_faces: bool) -> Hit | None:
    node, mesh, material = renderer._placed(), renderer.mesh, renderer.material
    if mesh.primitive is not Primitive.TRIANGLES:
        return None
    world, points = node._world(renderer._space()), drawn_positions(renderer)
    triangles = triangles_of(mesh)
    with np.errstate(invalid="ignore"):  # A triangle with a vertex that is not finite is not drawn, and not met.
        view = rays.looking_along(origin, direction)
        crossed, distances, is_front = rays.triangle_crossings(view, world, points, triangles)
    is_front ^= matrices.determinant(world) < 0
    culls = {material.cull or each.state.raster.cull for each in material._passes()}
    if not back_faces and len(culls) == 1 and Cull.NONE not in culls:
        distances[is_front != (Cull.BACK in culls)] = math.inf
    if (distance := float(distances.min(initial=math.inf))) == math.inf:
        return None
    triangle = int(crossed[distances.argmin()])
    a, b, c = matrices.transform_points(world, points[:, triangles[triangle]]).T
    normal = matrices.normalize(matrices.cross(b - a, c - a))
    normal = -normal if matrices.dot(normal, direction) > 0 else normal
    return Hit(node, distance, Vec3(*origin + distance * direction), Vec3(*normal + 0.0), triangle)
