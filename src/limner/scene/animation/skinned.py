"""The components that draw a mesh in a pose."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, Self

import numpy as np

from limner.effects import Material
from limner.errors import UsageError
from limner.math import Bounds, Floats, Frozen, frozen
from limner.resources import Mesh, Texture
from limner.resources.changes import Changes
from limner.resources.morphs import table_rows, table_texture
from limner.scene.animation.deformers import MorphTable, Skin
from limner.scene.animation.poses import Poses, deformed, reach_of, skin_spaces
from limner.scene.mesh_renderer import OWN_BOUNDS, DressingTable, MeshRenderer, MeshTable
from limner.scene.node import Node
from limner.scene.store import NodeStore

POSE = "lm_ownPose"


class PosedMeshRenderer(MeshRenderer):
    """Its vertex shader reads a pose from a texture. Bounds and picking follow the same pose."""

    _pose_key: Hashable = None

    @property
    def posed_positions(self) -> Frozen:
        """Where the mesh's vertices are now, in its node's space, shaped (N, 3)."""
        return frozen(self._positions().T)

    def _pose(self) -> tuple[Floats, int]:
        """Its run of texels, and the number of joints in that."""
        raise NotImplementedError

    def _positions(self) -> Floats:
        return deformed(self._mesh, *self._pose())

    def _local_bounds(self) -> Bounds:
        return Bounds.of_points(self._positions())

    def _read_poses(self, poses: Texture, skinned: bool, baked: bool = False) -> None:
        macros: dict[str, Any] = {"LM_SKINNED": skinned * (1 + ("a_joints2" in self._mesh)), "LM_BAKED_POSES": baked}
        textures = {"lm_poses": poses}
        if targets := self._mesh.morph_targets:
            macros |= {"LM_MORPHED": len(targets), "LM_MORPH_PARTS": targets.offsets.shape[2]}
            textures["lm_morphs"] = targets.texture
        if self._pose_key != (key := (*macros.values(), *textures.values())):
            self._pose_key = key
            self._wear(
                "pose", macros={name: int(on) for name, on in macros.items() if on}, textures=textures, bounded=True
            )


class PoseTable(DressingTable):
    """One texture holds the poses of a whole scene, so that renderers of one mesh share a draw in any poses."""

    def __init__(self) -> None:
        super().__init__()
        self.renderers: dict[SkinnedMeshRenderer, None] = {}
        self._texture = table_texture(np.zeros((0, 4)))
        self._changes = Changes()
        self._meshes: set[int] = set()
        self._laid_out: Hashable = None
        self._posed: Hashable = None

    def prepare(self, store: NodeStore) -> None:
        if not self.renderers:
            return
        meshes, morphs = store.table(MeshTable), store.table(MorphTable)
        others = morphs.version, store.tree_version, store.removals
        if self._changes.among(self._meshes) or (self.version, others) != self._laid_out:
            self._lay_out(meshes)
            self._laid_out, self._posed = (self.version, others), None
        if self._posed != (posed := (self._poses.moved(store), morphs.edits)):
            texels, boxes, spaces = self._poses.compute(store)
            self._texture.pixels, self._posed = table_rows(texels), posed
            meshes.set_own(OWN_BOUNDS, self._slots, boxes)
            if (meshes.space[self._slots] != spaces).any():
                meshes.space[self._slots] = spaces
                meshes.version += 1

    def _lay_out(self, meshes: MeshTable) -> None:
        renderers = list(self.renderers)
        poses = self._poses = Poses(renderers)
        self._slots = np.array([each._slot for each in renderers])
        self._meshes = {id(each.mesh) for each in renderers}
        for each in renderers:
            each._read_poses(self._texture, each.skin is not None)
        unused = np.zeros(len(renderers))
        meshes.set_own(POSE, self._slots, np.stack([poses.starts, unused, unused, 3 * poses.joint_counts], axis=1))


class SkinnedMeshRenderer(PosedMeshRenderer):
    """Draws a mesh bent by the joints of a `skin`, after blending its morph targets by the `Morph` on its node.

    Either may be left out. With a skin, the joints alone place the mesh, and its own node's transform does not.
    """

    _poses: PoseTable | None = None

    def __init__(self, mesh: Mesh, material: Material | None = None, skin: Skin | None = None, **options: Any) -> None:
        super().__init__(mesh, material, **options)
        self.skin = skin

    @property
    def skin(self) -> Skin | None:
        """The joints that bend the mesh, or None."""
        return self._skin

    @skin.setter
    def skin(self, value: Skin | None) -> None:
        if value is not None and not isinstance(value, Skin):
            raise UsageError(f"a Skin is needed here, not {value!r}", fix="make one with Skin(joints)")
        reach_of(self._mesh, value)  # It refuses a skin that the mesh does not fit.
        self._skin = value
        self._changed()

    def _pose(self) -> tuple[Floats, int]:
        poses = Poses([self])
        return poses.compute(self._placed()._store)[0], int(poses.joint_counts[0])

    def _space(self) -> int:
        node = self._placed()
        node._store.update()
        return node._row if self._skin is None else skin_spaces(node._store, np.array([node._row])).item()

    def _attach(self, node: Node) -> None:
        self._poses = node._store.table(PoseTable)
        self._poses.renderers[self] = None
        super()._attach(node)

    def _detach(self) -> None:
        if self._poses is not None:
            self._changed()
            del self._poses.renderers[self]
            self._poses = None
        super()._detach()

    def _changed(self) -> None:
        super()._changed()
        if self._poses is not None:
            self._poses.version += 1

    def _copy(self) -> Self:
        twin = super()._copy()
        twin._poses = None
        return twin
