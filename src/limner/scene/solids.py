"""The boxes around what nodes draw, as arrays, for overlap tests and picking."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from limner.math import Floats
from limner.math.boxes import Boxes, Indices
from limner.resources import Mesh
from limner.scene.component import ComponentTable
from limner.scene.flat.element import FlatTable
from limner.scene.memo import numbered
from limner.scene.mesh_renderer import OWN_BOUNDS, DressingTable, MeshRenderer, MeshTable
from limner.scene.store import NodeStore

KINDS = (MeshTable, FlatTable)


def triangles_of(mesh: Mesh) -> NDArray[np.integer]:
    return np.arange(mesh.vertex_count).reshape(-1, 3) if mesh.indices is None else mesh.indices


def drawn_positions(renderer: MeshRenderer) -> Floats:
    """(3, N): its mesh's vertices in its `_space`, in their pose if it has one."""
    posed = getattr(renderer, "posed_positions", None)
    return np.asarray(renderer.mesh.attributes["positions"] if posed is None else posed).T


def local_corners(store: NodeStore, table: ComponentTable, slots: Indices) -> Floats:
    """(6, N): the low and the high corner of each component's box. They are not finite if it has none."""
    if isinstance(table, MeshTable):
        index, meshes = numbered(table.mesh[slots])
        boxes = [(*mesh.bounds.min, *mesh.bounds.max) if mesh else (np.nan,) * 6 for mesh in meshes]
        return _posed(store, table, slots, np.reshape(boxes, (-1, 6))[index].T)
    assert isinstance(table, FlatTable)
    table.measure(slots)
    corners = np.zeros((6, len(slots)))
    corners[[0, 3, 1, 4]] = np.where(table.wraps[slots], np.nan, table.box[:, slots])
    return corners


def _posed(store: NodeStore, table: MeshTable, slots: Indices, corners: Floats) -> Floats:
    """`corners`, with those of skinned and morphed meshes replaced by their poses'."""
    for other in store.tables:
        if isinstance(other, DressingTable):
            store.update()
            other.prepare(store)
    if OWN_BOUNDS not in table.own:
        return corners
    index, dresses = numbered(table.dress[slots])
    centres, sizes = np.split(table.own[OWN_BOUNDS][:, slots].astype(np.float64), 2)
    posed = np.array([dress.bounded for dress in dresses], bool)[index]
    return np.where(posed, np.vstack([centres - sizes / 2, centres + sizes / 2]), corners)


def world_boxes(store: NodeStore, table: ComponentTable, slots: Indices, corners: Floats) -> tuple[Indices, Boxes]:
    """Which of those components have a box, as indices of `slots`, and the boxes. 2D ones lie where z is 0."""
    store.update()
    world = store.world[..., table.spaces(slots) if isinstance(table, MeshTable) else table.node[slots]]
    if isinstance(table, FlatTable):
        world[2], world[:, 2] = 0.0, 0.0
    which = np.flatnonzero(np.isfinite(corners).all(axis=0) & np.isfinite(world).all(axis=(0, 1)))
    return which, Boxes.placed(corners[:3, which], corners[3:, which], world[..., which])
