"""A mesh with fewer triangles.

The library decides which vertices merge, on positions alone. Each cluster then moves to one of its own members, so no
attribute is ever averaged, and seams in UVs and creases in normals stay sharp and closed.
"""

from __future__ import annotations

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.errors import UsageError, extra
from limner.math import Floats
from limner.math.matrices import dot
from limner.resources.mesh import Mesh
from limner.resources.welding import distinct_rows

_Indices = NDArray[np.signedinteger[Any]]

_DIRECTIONS = "normals", "tangents"
_GRID = 1 << 20  # Positions are one if they agree to this share of the mesh's size.
_library_lock = threading.Lock()  # It keeps its mesh in globals.


def simplified(mesh: Mesh, ratio: float) -> Mesh:
    """With about `ratio` times the triangles, not counting the one that each edge of an open border needs."""
    if not np.isfinite(mesh.attributes["positions"]).all():
        raise UsageError("a mesh whose positions are not all finite cannot be simplified")
    mesh = mesh.providing()  # Normals derived afterwards would show every facet.
    faces = (np.arange(mesh.vertex_count) if mesh.indices is None else mesh.indices).astype(np.intp).reshape(-1, 3)
    # The library's thresholds are absolute, so it gets a mesh of size 1.
    scaled = (mesh.attributes["positions"].astype(np.float64) - mesh.bounds.center) / (max(mesh.bounds.size) or 1)
    first, point = distinct_rows(np.rint(scaled * _GRID).astype(np.int32))
    points, faces = scaled[first], faces[_has_area(point[faces])]
    ends = np.sort([point[faces].ravel(), np.roll(point[faces], 1, axis=1).ravel()], axis=0)
    border = np.count_nonzero(np.unique(ends[0] * len(points) + ends[1], return_counts=True)[1] == 1)
    triangles = round(border + ratio * (len(faces) - border))
    if len(faces) <= triangles:
        return mesh
    cluster, ideal = _clusters(points, point[faces], triangles)

    # Vertices that differ in direction alone are one, as far as the other attributes go.
    surface = [
        array.view(np.int32) for name, array in mesh.attributes.items() if name not in ("positions", *_DIRECTIONS)
    ]
    example, alike = distinct_rows(np.hstack([point[:, None].astype(np.int32), *surface]))
    # A cluster that touches a seam moves onto it, where both sides have their attributes.
    home = _best(cluster, _distances(points, ideal[cluster]), -np.bincount(point[example]))[point]
    away = _distances(points[point], points[home])
    kept = faces[_has_area(home[faces])]
    source = example[_stand_ins(alike[faces], home[example], away[example])][alike[kept]].ravel()
    facing = _stand_ins(faces, home, away)[kept].ravel()

    corner, indices = distinct_rows(np.stack([source, facing], axis=1))
    rows = dict.fromkeys(_DIRECTIONS, facing[corner]) | {"positions": first[home[source[corner]]]}
    arrays: dict[str, Any] = {name: array[rows.get(name, source[corner])] for name, array in mesh.attributes.items()}
    return Mesh(indices=indices, **arrays)


def _clusters(points: Floats, faces: _Indices, triangles: int) -> tuple[_Indices, Floats]:
    """The point that each one merges into, and for those that are left, the place that best keeps the shape."""
    simplify = extra("fast_simplification", "lod").simplify
    with _library_lock:
        # With their borders kept, terrain tiles and the parts of a model meet whatever the level of each.
        moved, _, collapses = simplify(
            points, faces, target_count=triangles, return_collapses=True, preserve_border=True
        )
    cluster = np.arange(len(points))
    if len(collapses):
        cluster[collapses[:, 1]] = collapses[:, 0]
    cluster = _roots(cluster)
    merged, ideal = cluster[faces], points.copy()
    left = np.unique(merged[_has_area(merged)])
    if len(left) == len(moved):  # It gives the points that are left in their old order.
        ideal[left] = moved
    return cluster, ideal


def _stand_ins(faces: _Indices, cluster: _Indices, away: Floats) -> _Indices:
    """For each vertex, the one least `away` that edges join it to without leaving its cluster, or crossing a seam."""
    inner = np.stack([faces.ravel(), np.roll(faces, 1, axis=1).ravel()])
    edges = inner = inner[:, cluster[inner[0]] == cluster[inner[1]]]
    part = np.arange(len(cluster))
    while edges.size:
        np.minimum.at(part, edges.max(axis=0), edges.min(axis=0))
        part = _roots(part)
        edges = part[edges]
        edges = edges[:, edges[0] != edges[1]]
    # Several tie at a pole, or where a seam ends. Each then takes the vertices that are the fewest edges from it.
    chosen = np.where(away == away[_best(part, away)], np.arange(len(cluster)), -1)
    edges = np.hstack([inner, inner[::-1]])
    while (edges := edges[:, chosen[edges[0]] < 0]).size:
        np.maximum.at(chosen, edges[0], chosen[edges[1]])
    return chosen


def _best(group: _Indices, *keys: NDArray[Any]) -> _Indices:
    """For each element, the member of its group that sorts first. The last key counts most."""
    order = np.lexsort((*keys, group))
    best: _Indices = order[np.searchsorted(group[order], group)]
    return best


def _roots(parent: _Indices) -> _Indices:
    while ((above := parent[parent]) != parent).any():
        parent = above
    return parent


def _has_area(faces: _Indices) -> NDArray[np.bool_]:
    different: NDArray[np.bool_] = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    return different


def _distances(a: Floats, b: Floats) -> Floats:
    """Squared."""
    return dot((a - b).T, (a - b).T)
