"""Normals and tangents for meshes that come without them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.math import Floats
from limner.math.matrices import cross, dot, normalize
from limner.resources.tangents import Tangents

Arrays = dict[str, NDArray[Any]]

# A face that leans more than 25 degrees from a vertex's mean normal meets its neighbours there in a crease.
_CREASE_COSINE = 0.906


def face_normals(positions: Floats, triangles: NDArray[Any]) -> Floats:
    """Shaped (3, T), each as long as twice its triangle's area, and zero where that is not finite."""
    planar: Floats = np.ascontiguousarray(positions.T, np.float64)
    a, b, c = (planar.take(triangles[:, corner], axis=1) for corner in range(3))
    with np.errstate(invalid="ignore", over="ignore"):
        normals = cross(b - a, c - a)
        normals[:, ~np.isfinite(dot(normals, normals))] = 0
    return normals


def vertex_sums(values: Floats, triangles: NDArray[Any], count: int) -> Floats:
    """For each of `count` vertices, the sum of its triangles' `values`, which are shaped (3, T)."""
    corners = triangles.astype(np.intp).ravel()
    return np.array([np.bincount(corners, np.repeat(row, 3), count) for row in values], np.float64)


def complete(arrays: Arrays, has_faces: bool, normals: bool, tangents: bool) -> Arrays:
    """A mesh's arrays with normals, tangents or both added. Lines and points get those of a floor."""
    count = len(arrays["positions"])
    if not has_faces:
        return {"normals": np.tile((0, 1, 0), (count, 1)), "tangents": np.tile((1, 0, 0), (count, 1))} | arrays
    arrays = dict(arrays)
    if "indices" not in arrays:
        arrays["indices"] = np.arange(count).reshape(-1, 3)
    if normals:
        arrays = _with_normals(arrays)
    if tangents:
        uvs = arrays.get("uvs", np.zeros((len(arrays["positions"]), 2)))
        arrays = with_tangents(arrays, Tangents(arrays["positions"], arrays["normals"], uvs, arrays["indices"]))
    return arrays


def _with_normals(arrays: Arrays) -> Arrays:
    """Smooth where the surface is. At a vertex on a crease, each triangle gets a copy with its own normal."""
    triangles, count = arrays["indices"], len(arrays["positions"])
    weighted = face_normals(arrays["positions"], triangles)
    smooth, flat = normalize(vertex_sums(weighted, triangles, count)), normalize(weighted)
    creased, has_area = np.zeros(count, bool), flat.any(axis=0)
    for corner in triangles.T:
        creased[corner[has_area & (dot(smooth.take(corner, axis=1), flat) < _CREASE_COSINE)]] = True
    copied = np.flatnonzero(creased[triangles])
    kept = np.flatnonzero(~creased)
    indices = (np.cumsum(~creased) - 1)[triangles].ravel()
    indices[copied] = len(kept) + np.arange(len(copied))
    vertices = np.concatenate([kept, triangles.ravel()[copied]])
    result = {name: array.take(vertices, axis=0) for name, array in arrays.items() if name != "indices"}
    return result | {"indices": indices.reshape(-1, 3), "normals": np.hstack([smooth[:, kept], flat[:, copied // 3]]).T}


def with_tangents(arrays: Arrays, tangents: Tangents) -> Arrays:
    result = {name: array.take(tangents.sources, axis=0) for name, array in arrays.items() if name != "indices"}
    return result | {"indices": tangents.triangles, "tangents": tangents.values}
