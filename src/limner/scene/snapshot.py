"""A scene's 3D as the arrays that a renderer reads: its enabled components on active nodes.

Every array is read-only, and is the same object as in the last snapshot unless something that it depends on has
changed. A renderer can therefore cache by identity, and a still scene costs a few comparisons.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limner.effects import Material
from limner.math import sealed
from limner.resources import Mesh
from limner.scene.camera import Camera, CameraTable
from limner.scene.component import ComponentTable
from limner.scene.dress import Dress
from limner.scene.light import Light, LightTable
from limner.scene.memo import Memo, numbered
from limner.scene.mesh_renderer import DressingTable, MeshTable
from limner.scene.store import NodeStore
from limner.scene.table import Rows, compact, gather


class MeshLayout(NamedTuple):
    """What each item is drawn with, in the order of node ids."""

    ids: NDArray[np.uint32]
    mesh: NDArray[np.int32]  # Indexes `meshes`.
    meshes: tuple[Mesh, ...]
    material: NDArray[np.int32]
    materials: tuple[Material, ...]
    dress: NDArray[np.int32]
    dresses: tuple[Dress, ...]
    casts: NDArray[np.bool_]  # Shadows.


class MeshItems(NamedTuple):
    layout: MeshLayout
    world: NDArray[np.float32]  # (3, 4, N)
    layers: NDArray[np.uint32] | None  # 1 shifted left by each one's layer. None if all are on layer 0.
    own: Mapping[str, NDArray[np.float32]]  # Each one's own numbers, by name, shaped (numbers, N).


class Snapshot(NamedTuple):
    cameras: list[Camera]
    lights: list[Light]
    meshes: MeshItems


class _Selection(NamedTuple):
    """The meshes that are shown."""

    slots: NDArray[np.intp]
    rows: Rows  # Of their nodes.
    placing: Rows  # Of the matrices that they are drawn with.


class Extractor:
    """Takes one scene's snapshots, and remembers each part with the versions that it was made from."""

    def __init__(self, store: NodeStore) -> None:
        self._store, self._memo = store, Memo()

    def extract(self) -> Snapshot:
        store = self._store
        store.update()
        for table in store.tables:
            if isinstance(table, DressingTable):
                table.prepare(store)
        meshes = store.table(MeshTable)
        if meshes.outdated:
            meshes.build(store.shown())
        return Snapshot(self._listed(CameraTable), self._listed(LightTable), self._meshes(meshes))

    def _listed(self, kind: type[ComponentTable]) -> list[Any]:
        table = self._store.table(kind)
        slots = self._memo(
            kind.__name__, (self._store.tree_version, table.version), lambda: self._by_id(table).tolist()
        )
        return [table.components[slot] for slot in slots]

    def _meshes(self, table: MeshTable) -> MeshItems:
        store, memo = self._store, self._memo
        slots, rows, placing = memo("selection", (store.tree_version, table.version), lambda: self._select(table))
        # Much that changes the tree, such as anything in 2D, leaves the same meshes shown.
        structure = table.version, memo("slots", (store.tree_version, table.version), slots.tobytes)

        def layout() -> MeshLayout:
            ids = sealed(store.id[rows].copy())
            meshes, materials, dresses = (numbered(each[slots]) for each in (table.mesh, table.material, table.dress))
            return MeshLayout(ids, *meshes, *materials, *dresses, sealed(table.casts[slots]))

        def own() -> dict[str, NDArray[np.float32]]:
            return {name: sealed(column.take(slots, axis=1)) for name, column in table.own.items()}

        def world() -> NDArray[np.float32]:
            with np.errstate(over="ignore", invalid="ignore"):  # Devices drop what float32 cannot hold.
                return sealed(gather(store.world, placing).astype(np.float32, order="C"))

        last_move = memo("last move", (structure, store.updates), lambda: int(store.placed[placing].max(initial=0)))
        layers = None
        if store.layer_version:
            versions = structure, store.tree_version, store.layer_version
            layers = memo("layers", versions, lambda: sealed(store.layer_bits()[rows].copy()))
        numbers = memo("own", (structure, table.own_version), own)
        return MeshItems(
            memo("layout", structure, layout), memo("world", (structure, last_move), world), layers, numbers
        )

    def _select(self, table: MeshTable) -> _Selection:
        slots = self._by_id(table)
        slots = slots[table.has_mesh[slots]]
        return _Selection(slots, compact(table.node[slots]), compact(table.spaces(slots)))

    def _by_id(self, table: ComponentTable) -> NDArray[np.intp]:
        slots = table.live_slots(self._store)
        ids = self._store.id[table.node[slots]]
        return slots[np.lexsort((table.seniority[slots], ids))] if (ids[1:] <= ids[:-1]).any() else slots
