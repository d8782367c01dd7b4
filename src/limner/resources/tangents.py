"""MikkTSpace's tangents, which are those that normal maps are baked against.

Vertices of equal position, normal and UV count as one. Round each, the triangles that edges join, and that mirror the
image alike, make a fan. A fan's tangent is the mean of their directions along u, weighted by their angles there. Both
are measured in the plane across the vertex's normal.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.math import Floats, trig
from limner.math.matrices import cross, dot, length, normalize
from limner.resources.welding import distinct_rows

_Indices = NDArray[np.intp]

_BLOCK = 2048  # Triangles whose arrays fit in the cache.
_NEXT, _PREVIOUS = [1, 2, 0], [2, 0, 1]


class Tangents:
    """Those of one mesh. A vertex is copied for each further fan that it is in, as on a mirror seam.

    `sources` gives the old number of each vertex, and `triangles` has the new ones. `values` is shaped (vertices, 4):
    its last column turns `cross(normal, tangent)` towards the top of the image, as in glTF.
    """

    def __init__(self, positions: Floats, normals: Floats, uvs: Floats, triangles: NDArray[Any]) -> None:
        rows = _finite(np.hstack([positions, normals, uvs]))
        self._vertices, self._corners = np.ascontiguousarray(rows.T), triangles.astype(np.intp)
        welded = distinct_rows(rows)[1][self._corners]
        self._terms, sides, has_area = _terms(self._vertices, self._corners)
        self._fans, fan_sides = _fans(welded, sides, has_area, len(rows))
        self._sums = _summed(self._terms, self._fans, len(fan_sides) + 1)  # The last stays empty.
        fans = _borrowing(self._fans, welded, length(self._sums) > 0)
        self.sources, self._fan_of, self.triangles = _parted(self._corners, fans, len(rows), len(fan_sides) + 1)
        # UVs count down from the image's top, so they turn the other way.
        handedness = np.where(np.append(fan_sides, 0)[self._fan_of] > 0, -1.0, 1.0)
        self.values: Floats = np.vstack([self._directions(self._vertices, self._sums), handedness]).T

    def offsets(self, positions: Floats, normals: Floats) -> Floats:
        """How far a morph target with those offsets, given for the old vertices, moves each tangent."""
        moves = _finite(np.hstack([positions, normals])).T
        touched = np.flatnonzero(np.take(moves.any(axis=0), self._corners).any(axis=1))
        vertices = np.vstack([self._vertices[:6] + moves.astype(np.float64), self._vertices[6:]])
        changes = _terms(vertices, self._corners[touched])[0] - self._terms[:, touched]
        sums = self._sums + _summed(changes, self._fans[touched], self._sums.shape[1])
        return self._directions(vertices, sums).T - self.values[:, :3]

    def _directions(self, vertices: Floats, sums: Floats) -> Floats:
        tangents = sums.take(self._fan_of, axis=1)
        # Where the UVs give no direction, any across the normal will do.
        lost = np.flatnonzero(~tangents.any(axis=0))
        normals = normalize(vertices[3:6, self.sources[lost]].astype(np.float64))
        tangents[:, lost] = _across(normals, np.where(abs(normals[0]) < 0.9, [[1], [0], [0]], [[0], [0], [1]]))
        return normalize(tangents)


def _finite(values: Floats) -> Floats:
    """As float32, with 0 for what is not finite and for -0."""
    with np.errstate(over="ignore"):
        values = values.astype(np.float32, copy=False)
    return np.where(np.isfinite(values) & (values != 0), values, np.float32(0))


def _across(normals: Floats, vectors: Floats) -> Floats:
    return np.asarray(vectors - normals * dot(normals, vectors))


def _terms(vertices: Floats, triangles: _Indices) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """What each corner adds to its fan, shaped (3, T, 3); how each triangle's UVs turn; and if its corners differ."""
    terms, sides, apart = np.empty((3, len(triangles), 3)), np.empty(len(triangles)), np.empty(len(triangles), bool)
    for start in range(0, len(triangles), _BLOCK):
        block = slice(start, start + _BLOCK)
        points, normals, (u, v) = np.split(vertices.take(triangles[block].T, axis=1).astype(np.float64), [3, 6])
        leaving, normals = points[:, _NEXT] - points, normalize(normals)
        back, (u1, u2), (v1, v2) = -leaving[:, _PREVIOUS], u[1:] - u[0], v[1:] - v[0]
        apart[block] = leaving.any(axis=0).all(axis=0)
        sides[block] = side = np.sign(u1 * v2 - u2 * v1) * apart[block]
        along_u = (leaving[:, 0] * v2 - back[:, 0] * v1) * side
        leaving, back = _across(normals, leaving), _across(normals, back)
        angles = trig.atan2(length(cross(leaving, back)), dot(leaving, back))
        terms[:, block] = (normalize(_across(normals, along_u[:, None])) * angles).swapaxes(1, 2)
    return terms, sides, apart


def _summed(terms: Floats, fans: _Indices, count: int) -> Floats:
    return np.array([np.bincount(fans.ravel(), each.ravel(), count) for each in terms], np.float64)


def _fans(welded: _Indices, sides: Floats, has_area: NDArray[np.bool_], count: int) -> tuple[_Indices, Floats]:
    """The fan of each corner, and the side of each fan. The first `count` are those that go right round a vertex."""
    # Round such a vertex, each neighbour comes once before it and once after, so their scrambled numbers cancel.
    scrambled = np.arange(count, dtype=np.uint64) * 2654435761 & 0xFFFFFFFF
    marks = (scrambled * scrambled >> 32).astype(np.float64)[welded]
    unmatched, turns, corners = (
        np.bincount(welded.ravel(), each, count)
        for each in ((marks[:, _NEXT] - marks[:, _PREVIOUS]).ravel(), sides.repeat(3), None)
    )
    is_open = ((unmatched != 0) | (abs(turns) != corners))[welded]
    near, fans = np.flatnonzero(is_open.any(axis=1)), welded.copy()
    walked, sides = _walked(welded[near], sides[near], has_area[near])
    fans[near] = np.where(is_open[near], count + walked, welded[near])
    return fans, np.append(turns, sides.repeat(3))


def _walked(welded: _Indices, sides: Floats, has_area: NDArray[np.bool_]) -> tuple[_Indices, Floats]:
    """For each corner, the number of one corner of its fan; and the sides, with the neighbours' for those with none."""
    start, end = welded.ravel(), welded[:, _NEXT].ravel()
    # An edge is numbered by the corner that it leaves. In this order it is next to the one that runs the other way.
    keys = 2 * (np.minimum(start, end) * (start.max(initial=0) + 1) + np.maximum(start, end)) + (start > end)
    keys[~has_area.repeat(3)] = -1
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    pairs = np.flatnonzero((keys[:-1] ^ keys[1:]) == 1)
    one, other = order[pairs], order[pairs + 1]
    a, b = one // 3, other // 3
    votes = np.bincount(a, sides[b], len(sides)) + np.bincount(b, sides[a], len(sides))
    sides = np.where(sides != 0, sides, np.where(votes > 0, 1.0, -1.0))
    alike = sides[a] == sides[b]
    one, other = one[alike], other[alike]
    corners = np.arange(len(start))
    ends, beside = corners.reshape(-1, 3)[:, _NEXT].ravel(), corners.copy()
    beside[one], beside[other] = ends[other], ends[one]
    # Each corner takes the least number on its way round, which for an open fan is made that of its last.
    least, ahead = corners - len(corners) * (beside == corners), beside
    while ((seen := least[ahead]) < least).any():
        least, ahead = np.minimum(least, seen), ahead[ahead]
    return np.where(least < 0, least + len(corners), least).reshape(-1, 3), sides


def _borrowing(fans: _Indices, welded: _Indices, has_tangent: NDArray[np.bool_]) -> _Indices:
    """A corner whose fan has no tangent joins one at its vertex that has, or else the empty fan."""
    if (good := has_tangent[fans]).all():
        return fans
    lent = np.full(welded.max() + 1, len(has_tangent) - 1)
    np.minimum.at(lent, welded[good], fans[good])
    return np.where(good, fans, lent[welded])


def _parted(triangles: _Indices, fans: _Indices, count: int, fan_count: int) -> tuple[_Indices, _Indices, _Indices]:
    """The old vertex and the fan of each new vertex, and the triangles of those."""
    first = np.full(count, fan_count - 1)
    np.minimum.at(first, triangles.ravel(), fans.ravel())
    further = first[triangles] != fans
    copies, numbers = np.unique(triangles[further] * fan_count + fans[further], return_inverse=True)
    triangles = triangles.copy()
    triangles[further] = count + numbers
    return np.append(np.arange(count), copies // fan_count), np.append(first, copies % fan_count), triangles
