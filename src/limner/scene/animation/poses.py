"""Poses as the runs of texels that <limner/deform> reads, and the boxes around the meshes that take them."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limner.errors import UsageError
from limner.math import Floats, matrices
from limner.resources import Mesh
from limner.scene.animation.deformers import Morph, Skin
from limner.scene.node import Node
from limner.scene.store import ABOVE_ROOT, NodeStore

if TYPE_CHECKING:
    from limner.scene.animation.skinned import SkinnedMeshRenderer

# A matrix whose volume is a smaller share than this of its longest side's cube cannot be undone in float32.
_FLAT = 1e-6
_SETS = (("a_joints", "a_weights"), ("a_joints2", "a_weights2"))


def influences(mesh: Mesh) -> tuple[NDArray[np.intp], Floats]:
    """Each vertex's joints and their weights, shaped (vertices, 4 or 8)."""
    sets = [[mesh.attributes.get(name) for name in names] for names in _SETS[: 1 + ("a_joints2" in mesh)]]
    if any(array is None or array.shape[1] != 4 for pair in sets for array in pair):
        raise UsageError("a skinned mesh needs the attributes a_joints and a_weights, each shaped (N, 4)")
    joints, weights = (np.hstack(arrays) for arrays in zip(*sets, strict=True))
    return np.nan_to_num(joints).clip(-1, 1 << 24).astype(np.intp), weights


def deformed(mesh: Mesh, texels: Floats, joint_count: int) -> Floats:
    """The positions that the vertex shader gives a mesh in one pose, shaped (3, N)."""
    points = mesh.attributes["positions"].T.astype(np.float64)
    with np.errstate(invalid="ignore", over="ignore"):
        if targets := mesh.morph_targets:
            weights = texels[3 * joint_count :].ravel()[: len(targets)]
            for target in np.flatnonzero(weights):
                points += weights[target] * targets.offsets[:, target, 0, :3].T
        if not joint_count:
            return points
        palette = np.ascontiguousarray(texels[: 3 * joint_count].reshape(-1, 3, 4).transpose(1, 2, 0))
        total = np.zeros_like(points)
        for joints, shares in zip(*(each.T for each in influences(mesh)), strict=True):
            total += matrices.transform_points(palette.take(joints, axis=2), points) * shares
    return total


def skin_spaces(store: NodeStore, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where skins on those nodes are posed: each one's own space, or if that is flat, the nearest above that is not."""
    while True:
        world = store.world.take(rows, axis=2)[:, :3]
        size = np.maximum(abs(world).max(axis=(0, 1)), _FLAT)
        with np.errstate(invalid="ignore", over="ignore"):
            is_solid = abs(matrices.determinant(world)) > _FLAT * size * size * size
        if is_solid.all():
            return rows
        rows = np.where(is_solid, rows, store.parent[rows])


class Reach(NamedTuple):
    """What bounds a mesh in any pose: a box for the vertices of each joint, and how far each target moves any."""

    joints: NDArray[np.intp]  # Those that move a vertex. Without a skin, the one box has joint 0.
    centres: Floats  # (3, joints)
    halves: Floats
    morphs: Floats  # (3, targets)


_reaches: weakref.WeakKeyDictionary[Mesh, dict[tuple[int, bool], Reach]] = weakref.WeakKeyDictionary()


def reach_of(mesh: Mesh, skin: Skin | None) -> Reach:
    key = mesh.version, skin is not None
    if key not in _reaches.get(mesh, ()):
        _reaches[mesh] = {key: _measure(mesh, skin is not None)}
    reach = _reaches[mesh][key]
    if skin is not None and (wrong := reach.joints[(reach.joints < 0) | (reach.joints >= len(skin.joints))]).size:
        raise UsageError(f"a vertex uses joint {wrong[-1]}, but the skin has {len(skin.joints)}", fix="count from 0")
    return reach


def _measure(mesh: Mesh, skinned: bool) -> Reach:
    points = np.nan_to_num(mesh.attributes["positions"], posinf=0, neginf=0).astype(np.float64)
    owners = np.zeros(len(points), np.intp)
    if skinned:
        joints, weights = influences(mesh)
        owners, points = joints[weights != 0], points[np.nonzero(weights)[0]]
    if not len(owners):
        owners, points = np.zeros(1, np.intp), np.zeros((1, 3))
    order = np.argsort(owners, kind="stable")
    used, starts = np.unique(owners[order], return_index=True)
    low, high = (extreme.reduceat(points[order], starts).T for extreme in (np.minimum, np.maximum))
    morphs = np.zeros((0, 3))
    if targets := mesh.morph_targets:
        morphs = abs(np.nan_to_num(targets.offsets[:, :, 0, :3], posinf=0, neginf=0)).max(axis=0)
    return Reach(used, (low + high) / 2, (high - low) / 2, morphs.T)


class Poses:
    """Lays out the poses of many renderers once. They are then computed as arrays, as often as nodes move.

    Renderers on one node with one skin, as the primitives of a glTF mesh are, share a pose.
    """

    def __init__(self, renderers: Sequence[SkinnedMeshRenderer]) -> None:
        keys = [(each._placed(), each.skin) for each in renderers]
        reaches = [reach_of(each.mesh, each.skin) for each in renderers]
        weight_counts = dict.fromkeys(keys, 0)
        for key, reach in zip(keys, reaches, strict=True):
            weight_counts[key] = max(weight_counts[key], reach.morphs.shape[1])
        numbers = {key: number for number, key in enumerate(weight_counts)}
        which = np.array([numbers[key] for key in keys])
        joint_counts = np.array([len(skin.joints) if skin else 0 for _, skin in numbers])
        sizes = 3 * joint_counts + (np.array(list(weight_counts.values())) + 3) // 4
        starts, first_joints = np.cumsum(sizes) - sizes, np.cumsum(joint_counts) - joint_counts
        self.size, self.starts, self.joint_counts = int(sizes.sum()), starts[which], joint_counts[which]
        self._nodes = np.array([node._row for node, _ in keys], np.intp)
        self._lay_out_joints([(node, skin) for node, skin in numbers if skin])
        self._joint_texels = (starts - 3 * first_joints).repeat(joint_counts) + 3 * np.arange(joint_counts.sum())
        first_weights = 4 * (starts + 3 * joint_counts)
        self._morphs = [
            (morph, first, count)
            for ((node, _), count), first in zip(weight_counts.items(), first_weights.tolist(), strict=True)
            if count and (morph := node.get_component(Morph)) and morph.enabled
        ]
        # A mesh with no skin takes the identity, which comes after the last joint.
        first_joints = np.where(joint_counts > 0, first_joints, joint_counts.sum())[which]
        self._box_counts = np.array([len(each.joints) for each in reaches])
        self._box_joints = np.concatenate([each.joints for each in reaches]) + first_joints.repeat(self._box_counts)
        self._centres, self._halves, self._morph_reach = (np.hstack(each) for each in list(zip(*reaches))[1:])
        morph_counts = [each.morphs.shape[1] for each in reaches]
        self._morph_owners = np.arange(len(renderers)).repeat(morph_counts)
        self._morph_weights = np.concatenate([np.arange(count) for count in morph_counts])
        self._morph_weights += first_weights[which][self._morph_owners]

    def _lay_out_joints(self, skinned: list[tuple[Node, Skin]]) -> None:
        pairs = [(node, joint) for node, skin in skinned for joint in skin.joints]
        # A joint that is destroyed, or in another scene, leaves its vertices as they were bound.
        self._lost = np.array([joint.destroyed or joint._scene is not node._scene for node, joint in pairs], bool)
        self._rows = np.array([ABOVE_ROOT if lost else pair[1]._row for pair, lost in zip(pairs, self._lost)], np.intp)
        self._owners, self._owner_of = np.unique(
            np.array([node._row for node, _ in pairs], np.intp), return_inverse=True
        )
        bind = np.concatenate([np.zeros((0, 4, 4)), *(skin.inverse_bind_matrices for _, skin in skinned)])
        self._bind = np.ascontiguousarray(bind[:, :3].transpose(1, 2, 0))

    def moved(self, store: NodeStore) -> int:
        """A number that changes when any of the nodes has moved."""
        return int(max(store.placed[self._rows].max(initial=0), store.placed[self._owners].max(initial=0)))

    def compute(self, store: NodeStore) -> tuple[Floats, Floats, NDArray[np.intp]]:
        """The texels, shaped (size, 4); each renderer's box, as a centre and a size; and the row of its space."""
        store.update()
        owners, spaces = skin_spaces(store, self._owners), self._nodes
        if owners is not self._owners:
            spaces = np.where(self.joint_counts > 0, skin_spaces(store, spaces), spaces)
        texels = np.zeros((self.size, 4))
        weights = texels.reshape(-1)
        for morph, first, count in self._morphs:
            weights[first : first + min(count, len(morph._weights))] = morph._weights[:count]
        with np.errstate(invalid="ignore", over="ignore"):
            # The mesh's own matrix is undone here, so only the joints place it, and shaders need no special case.
            to_mesh = matrices.inverse_affine(store.world.take(owners, axis=2)).take(self._owner_of, axis=2)
            palette = matrices.multiply(to_mesh, matrices.multiply(store.world.take(self._rows, axis=2), self._bind))
            palette[..., self._lost] = np.eye(3, 4)[..., None]
            for row in range(3):
                texels[self._joint_texels + row] = palette[row].T
            return texels, self._boxes(np.dstack([palette, np.eye(3, 4)]), weights), spaces

    def _boxes(self, palette: Floats, weights: Floats) -> Floats:
        """A vertex is a blend of points in its joints' boxes, so the box around those holds it."""
        count, halves = len(self._box_counts), self._halves
        if len(self._morph_owners):
            reaches = self._morph_reach * abs(weights[self._morph_weights])
            grown = np.array([np.bincount(self._morph_owners, each, count) for each in reaches])
            halves = halves + grown.repeat(self._box_counts, axis=1)
        placing = palette.take(self._box_joints, axis=2)
        centres = matrices.transform_points(placing, self._centres)
        halves = matrices.transform_directions(abs(placing), halves)
        starts = np.cumsum(self._box_counts) - self._box_counts
        low, high = np.minimum.reduceat(centres - halves, starts, 1), np.maximum.reduceat(centres + halves, starts, 1)
        return np.vstack([(low + high) / 2, high - low]).T
