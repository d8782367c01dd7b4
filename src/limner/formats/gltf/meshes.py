"""Primitives, as meshes of triangles, lines or points."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from limner.errors import UsageError
from limner.formats.gltf.buffers import Buffers
from limner.formats.gltf.document import Entry
from limner.formats.gltf.draco import DRACO, decompress
from limner.formats.gltf.materials import Shading, encoded, normal_map_uvs, uv_sets
from limner.gfx.descriptors import Primitive
from limner.math import Floats, matrices
from limner.resources import Mesh
from limner.resources.morphs import MAX_TEXELS, MorphTargets
from limner.resources.surfaces import Arrays, face_normals, with_tangents
from limner.resources.tangents import Tangents

Indices = NDArray[Any]

_KEPT_INFLUENCES = 8
_MORPHED = {"POSITION": "positions", "NORMAL": "normals", "TANGENT": "tangents"}


def _whole(corners: int) -> Callable[[Indices], Indices]:
    return lambda order: order[: len(order) // corners * corners]


def _strip(order: Indices) -> Indices:
    first = np.arange(len(order) - 2)
    odd = first % 2  # Every other triangle is turned round, so that all face one way.
    return order[np.stack([first, first + 1 + odd, first + 2 - odd], axis=1)]


def _fan(order: Indices) -> Indices:
    second = np.arange(1, len(order) - 1)
    return order[np.stack([second, second + 1, np.zeros_like(second)], axis=1)]


_MODES: dict[int, tuple[str, Callable[[Indices], Indices]]] = {
    0: ("points", _whole(1)),
    1: ("lines", _whole(2)),
    2: ("lines", lambda order: np.stack([order, np.roll(order, -1)], axis=1)),
    3: ("lines", lambda order: np.stack([order[:-1], order[1:]], axis=1)),
    4: ("triangles", _whole(3)),
    5: ("triangles", _strip),
    6: ("triangles", _fan),
}


class _Attributes:
    """A primitive's vertex data, whether it is in accessors or compressed."""

    def __init__(self, primitive: Entry, buffers: Buffers) -> None:
        self.listed, self._buffers = primitive.child("attributes"), buffers
        draco = primitive.extension(DRACO)
        is_packed = draco and not _has_plain_data(primitive)
        self._decoded, self.faces = decompress(draco, buffers.view(draco)) if is_packed else ({}, None)
        self.positions = buffers.floats(self.listed, "POSITION", 3, decoded=self._decoded.get("POSITION"))
        self._count = len(self.positions)
        self._kept: Indices | slice = slice(None)

    def narrow(self, order: Indices) -> Indices:
        """Keep only the vertices that `order` names, and give their new numbers."""
        self._kept, numbers = np.unique(order, return_inverse=True)
        self.positions = self.positions[self._kept]
        return numbers

    def read(self, name: str, *widths: int, target: Entry | None = None) -> Floats:
        holder = self.listed if target is None else target
        values = self._buffers.floats(holder, name, *widths, decoded=None if target else self._decoded.get(name))
        if len(values) != self._count:
            raise holder.error(name, f"it has {len(values)} elements, but POSITION has {self._count}")
        return values[self._kept]


def _has_plain_data(primitive: Entry) -> bool:
    """Beside the compressed, for those who have no decoder."""
    positions = primitive.child("attributes").follow("POSITION", "accessors")
    return "bufferView" in positions and DRACO not in primitive.document.items("extensionsRequired")


def material_of(primitive: Entry) -> Entry:
    return primitive.follow("material", "materials") if "material" in primitive else primitive.document.default_material


def shading_of(primitive: Entry, mesh: Mesh) -> Shading:
    """Only points and lines can lack normals, and the specification leaves those unlit."""
    bends = "a_joints" in mesh or mesh.morph_targets is not None
    return Shading(
        lit="normals" in mesh,
        faceted=bends and "NORMAL" not in primitive.child("attributes"),
        bumpy=mesh.primitive is Primitive.TRIANGLES or "tangents" in mesh,
        colored="colors" in mesh,
    )


@np.errstate(over="ignore", invalid="ignore")  # Devices drop what is not finite.
def read_mesh(primitive: Entry, buffers: Buffers) -> Mesh:
    given, material = _Attributes(primitive, buffers), material_of(primitive)
    kind, join = primitive.choice("mode", _MODES, 4)
    indices = join(_order(primitive, buffers, given)) if given.faces is None else given.faces
    kind = kind if given.faces is None else "triangles"
    arrays, morphs = _arrays(given, uv_sets(material)), _morphs(primitive, given)
    if kind == "triangles" and "normals" not in arrays:
        arrays, morphs = _flat_shaded(arrays, morphs, indices.ravel())
    elif "indices" in primitive or indices.shape != (len(given.positions),) or given.faces is not None:
        arrays["indices"] = indices
    uvs = normal_map_uvs(material, arrays) if kind == "triangles" and "tangents" not in arrays else None
    if uvs is not None and (morphs or uvs is not arrays.get("uvs")):  # Else the mesh derives them when they are needed.
        arrays, morphs = _with_tangents(arrays, morphs, uvs)
    try:
        mesh = Mesh(primitive=kind, **arrays)
        if morphs and mesh.vertex_count:
            mesh.morph_targets = MorphTargets(**morphs)
    except UsageError as error:
        raise primitive.error("", error.message) from None
    return mesh


def _order(primitive: Entry, buffers: Buffers, given: _Attributes) -> Indices:
    count = len(given.positions)
    if "indices" not in primitive:
        return np.arange(count)
    accessor = primitive.follow("indices", "accessors")
    order = buffers.stored(accessor)
    if order.shape[1] != 1 or order.dtype.kind != "u":
        raise primitive.error("indices", f"{accessor.place} does not hold unsigned SCALARs")
    if order.size and order.max() >= count:
        at = int((order >= count).argmax())
        cause = f"element {at} of {accessor.place} is index {order[at, 0]}, but there are {count} vertices"
        raise primitive.error("indices", cause)
    # Hundreds of primitives may share a whole model's vertices, and each would hold and draw them all.
    return given.narrow(order[:, 0]) if len(order) < count else order[:, 0]


def _arrays(given: _Attributes, sets: tuple[int, int]) -> Arrays:
    wanted: dict[str, tuple[Any, ...]] = {
        "normals": ("NORMAL", 3),
        "tangents": ("TANGENT", 4),
        "uvs": (f"TEXCOORD_{sets[0]}", 2),
        "uvs2": (f"TEXCOORD_{sets[1]}", 2),
        "colors": ("COLOR_0", 3, 4),
    }
    for name in given.listed.fields:
        if name.startswith("_") and name in given.listed:
            if given.listed.follow(name, "accessors").text("type").startswith("MAT"):
                given.listed.warn(name, "an attribute of matrices is left out")
            else:
                wanted[name] = name, 1, 2, 3, 4
    arrays = {name: given.read(*source) for name, source in wanted.items() if source[0] in given.listed}
    if "colors" in arrays:
        colors = np.nan_to_num(arrays["colors"])
        arrays["colors"] = np.hstack([encoded(colors[:, :3]), colors[:, 3:]])
    return {"positions": given.positions} | arrays | _influences(given)


def _influences(given: _Attributes) -> Arrays:
    """The heaviest joints of each vertex, with weights that add up to 1, as quantised ones may not."""
    joint_sets: list[Floats] = []
    weight_sets: list[Floats] = []
    while f"JOINTS_{(number := len(joint_sets))}" in given.listed:
        joint_sets.append(given.read(f"JOINTS_{number}", 4))
        weight_sets.append(given.read(f"WEIGHTS_{number}", 4))
    if not joint_sets:
        return {}
    joints, weights = np.hstack(joint_sets), np.clip(np.nan_to_num(np.hstack(weight_sets)), 0, 1e9)
    if weights.shape[1] > _KEPT_INFLUENCES:
        heaviest = np.argsort(-weights, axis=1, kind="stable")[:, :_KEPT_INFLUENCES]
        joints, weights = np.take_along_axis(joints, heaviest, 1), np.take_along_axis(weights, heaviest, 1)
    weights[~weights.any(axis=1), 0] = 1
    weights /= functools.reduce(np.add, weights.T)[:, None]
    joints[weights == 0] = 0
    arrays = {"a_joints": joints[:, :4], "a_weights": weights[:, :4]}
    return arrays | ({"a_joints2": joints[:, 4:], "a_weights2": weights[:, 4:]} if weights[:, 4:].any() else {})


def _morphs(primitive: Entry, given: _Attributes) -> Arrays:
    """Offsets shaped (targets, vertices, 3)."""
    targets = primitive.children("targets")
    if len(targets) * len(given.positions) > MAX_TEXELS:
        raise primitive.error("targets", f"they may hold {MAX_TEXELS:,} offsets at most")
    if ignored := sorted({key for target in targets for key in target.fields} - _MORPHED.keys()):
        primitive.warn("targets", f"they morph the shape, but not {', '.join(ignored)}")
    still = np.zeros_like(given.positions)
    return {
        name: np.stack([given.read(key, 3, target=target) if key in target else still for target in targets])
        for key, name in _MORPHED.items()
        if targets and key in given.listed and (key == "POSITION" or any(key in target for target in targets))
    }


def _flat_shaded(arrays: Arrays, morphs: Arrays, corners: Indices) -> tuple[Arrays, Arrays]:
    """Each triangle with vertices of its own and its face's normal, as the specification asks where there are none."""
    arrays = {name: values.take(corners, axis=0) for name, values in arrays.items() if name != "tangents"}
    triangles = np.arange(len(corners)).reshape(-1, 3)

    def normals(positions: Floats) -> Floats:
        return matrices.normalize(face_normals(positions, triangles)).T.repeat(3, axis=0)

    arrays["normals"] = normals(arrays["positions"])
    if morphs:
        offsets = morphs["positions"].take(corners, axis=1)
        turned = [normals(arrays["positions"] + each) - arrays["normals"] for each in offsets]
        morphs = {"positions": offsets, "normals": np.stack(turned)}
    return arrays, morphs


def _with_tangents(arrays: Arrays, morphs: Arrays, uvs: Floats) -> tuple[Arrays, Arrays]:
    """The morph targets get theirs too, if they still fit in a texture. They follow the vertices that are copied."""
    triangles = arrays.get("indices", np.arange(len(uvs))).reshape(-1, 3)
    tangents = Tangents(arrays["positions"], arrays["normals"], uvs, triangles)
    morphed = {name: offsets[:, tangents.sources] for name, offsets in morphs.items()}
    if morphs and morphed["positions"].size <= MAX_TEXELS:  # Three numbers an offset, and then three texels a vertex.
        normals = morphs.get("normals", np.zeros_like(morphs["positions"]))
        morphed["tangents"] = np.array(list(map(tangents.offsets, morphs["positions"], normals)), np.float32)
    return with_tangents(arrays, tangents), morphed
