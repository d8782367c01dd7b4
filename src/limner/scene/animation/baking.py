"""Records a model's clips, frame by frame, for a crowd to play."""

from __future__ import annotations

import copy
import math

import numpy as np

from limner.errors import UsageError
from limner.math import Floats, matrices
from limner.math.arrays import number
from limner.resources import Mesh
from limner.scene.animation.animator import Animator
from limner.scene.animation.crowds import BakedAnimator, BakedMeshRenderer, Film, Run
from limner.scene.animation.poses import Poses
from limner.scene.animation.skinned import SkinnedMeshRenderer
from limner.scene.mesh_renderer import MeshRenderer
from limner.scene.prefab import Prefab
from limner.scene.scene import Scene
from limner.scene.solids import triangles_of

MAX_TEXELS = 1 << 24  # The most that a float32 can count.


def bake_animation(model: Prefab, fps: float = 30.0) -> Prefab:
    """A model of one node, with a `BakedAnimator` that plays the same clips from a texture.

    Skins, morphs and moving nodes are all recorded. However many instances there are, each part is one draw.
    """
    fps = number(fps, "fps", above=0)
    if not isinstance(model, Prefab):
        raise UsageError(f"bake_animation takes a Prefab, not {model!r}", fix="use load(path) or Prefab(node)")
    scene = Scene._blank()
    actor = scene.add(model)
    animator = actor.get_component_in_children(Animator)
    sources = [
        each for node in actor.walk(active_only=True) for each in node.get_components(MeshRenderer) if each.enabled
    ]
    if animator is None or not animator.clips or not sources:
        raise UsageError(f"{model!r} has no animation to bake", fix="it needs a mesh, and an Animator with a clip")
    parts = [_Part(each) for each in sources]
    runs, frames = {}, 0
    for name, clip in animator.clips.items():
        runs[name] = Run(frames, max(1, math.ceil(min(clip.duration * fps, MAX_TEXELS) - 1e-3)), clip.duration)
        frames += runs[name].steps + 1
    starts = np.cumsum([0, *(part.size for part in parts)]).tolist()
    if frames * starts[-1] > MAX_TEXELS:
        raise UsageError(f"{frames:,} frames of this model take more than {MAX_TEXELS:,} texels", fix="lower fps")
    meshes = [part.skinned_mesh() for part in parts]
    texels, boxes = np.zeros((frames, starts[-1], 4)), np.zeros((frames, len(parts), 6))
    for name, run in runs.items():
        for step in range(run.steps + 1):
            animator.play(name, loop=False, start=run.duration * step / run.steps)
            poses, boxes[run.first + step] = zip(*(part.record() for part in parts), strict=True)
            texels[run.first + step] = np.concatenate(poses)
    film, node = Film(runs, texels, boxes), scene.add(name=actor.name)
    for index, (source, mesh, part) in enumerate(zip(sources, meshes, parts, strict=True)):
        renderer = BakedMeshRenderer(mesh, source.material, film, index, starts[index], max(part.joint_count, 1))
        renderer.cast_shadows, renderer.receive_shadows = source.cast_shadows, source.receive_shadows
        node.add_component(renderer)
    node.add_component(BakedAnimator(film))
    return Prefab(node)


class _Part:
    """One mesh of the model. A mesh without a skin gets a single joint, which follows its node."""

    def __init__(self, source: MeshRenderer) -> None:
        self._node, self._mesh = source._placed(), source.mesh
        skin = source.skin if isinstance(source, SkinnedMeshRenderer) else None
        self._poses = Poses([self._node.add_component(SkinnedMeshRenderer(source.mesh, source.material, skin))])
        self._is_mirrored = matrices.determinant(self._node._world(source._space())) < 0
        self.joint_count = len(skin.joints) if skin else 0
        self.size = self._poses.size + 3 * (not skin)

    def record(self) -> tuple[Floats, Floats]:
        """Its texels and its box, in the scene's space."""
        texels, [box], [space] = self._poses.compute(self._node._store)
        world, end = self._node._world(int(space)), 3 * self.joint_count
        palette = texels[:end].reshape(-1, 3, 4).transpose(1, 2, 0) if end else np.eye(3, 4)[..., None]
        rows = matrices.multiply(world, palette).transpose(2, 0, 1).reshape(-1, 4)
        size = matrices.transform_directions(abs(world), box[3:])
        return np.concatenate([rows, texels[end:]]), np.concatenate([matrices.transform_points(world, box[:3]), size])

    def skinned_mesh(self) -> Mesh:
        """The mesh with joints. A mirroring node turned its faces round, so here its indices must."""
        mesh, count = self._mesh, self._mesh.vertex_count
        changes: dict[str, Floats | None] = {}
        if not self.joint_count:
            changes = {"a_joints": np.zeros((count, 4)), "a_weights": np.tile((1, 0, 0, 0), (count, 1))}
            changes |= {"a_joints2": None, "a_weights2": None}
        if mesh.primitive == "triangles" and self._is_mirrored:
            changes["indices"] = triangles_of(mesh)[:, ::-1]
            if "tangents" in mesh:
                changes["tangents"] = mesh.tangents * (1, 1, 1, -1)
        if changes:
            mesh = copy.copy(mesh)
            mesh.update(**changes)
        return mesh
