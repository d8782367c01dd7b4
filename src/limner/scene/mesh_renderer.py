"""The component that draws a mesh."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from limner.effects import Material
from limner.effects.shaders import Macro
from limner.errors import UsageError
from limner.math import Bounds
from limner.resources import BaseTexture, Mesh
from limner.scene.component import ComponentTable, Tabled
from limner.scene.dress import BARE, Dress, together
from limner.scene.store import ABOVE_ROOT, NodeStore

OWN_BOUNDS = "bounds"  # Among an object's own numbers: the centre and size of its box, before its matrix.

_OWN_NODE = -1
_UNSHADOWED = {"LM_UNSHADOWED": 1}


class DressingTable(ComponentTable):
    """Of components that give meshes their own numbers or textures."""

    def prepare(self, store: NodeStore) -> None:
        """Called before each frame, once world matrices are up to date."""


class MeshTable(ComponentTable):
    COLUMNS: ClassVar = ComponentTable.COLUMNS | {
        "mesh": None,
        "material": None,
        "dress": BARE,
        "has_mesh": False,
        "space": np.intp(_OWN_NODE),
        "casts": False,
    }
    mesh: NDArray[np.object_]
    material: NDArray[np.object_]
    dress: NDArray[np.object_]
    casts: NDArray[np.bool_]
    has_mesh: NDArray[np.bool_]
    space: NDArray[np.intp]  # The row whose matrix places it.

    def __init__(self) -> None:
        super().__init__()
        self.outdated: set[int] = set()  # The slots of dynamic meshes that are to be built again.
        self.own: dict[str, NDArray[np.float32]] = {}  # By the name of their uniform, shaped (numbers, slots).
        self.own_version = 0

    def set_own(self, name: str, slots: ArrayLike, values: ArrayLike) -> None:
        """Give each of N objects its own value of a uniform `lm_own...`. `values` is shaped (N, numbers)."""
        rows = np.asarray(values)
        if name not in self.own:
            self.own[name] = np.zeros((rows.shape[1], self._capacity), np.float32)
        self.own[name][:, np.asarray(slots, np.intp)] = rows.T
        self.own_version += 1

    def spaces(self, slots: NDArray[np.intp]) -> NDArray[np.intp]:
        """The rows of the matrices that place those meshes."""
        spaces = self.space[slots]
        return np.where(spaces == _OWN_NODE, self.node[slots], spaces)

    def build(self, shown: NDArray[np.bool_]) -> None:
        """Bring the dynamic meshes up to date. `shown` is by node, and those that are hidden wait."""
        for slot in sorted(self.outdated):
            if self.enabled[slot] and shown[self.node[slot]]:
                component = self.components[slot]
                assert isinstance(component, DynamicMesh)
                mesh, material = component._build() or (None, None)
                self.outdated.discard(slot)
                if mesh is not self.mesh[slot] or material is not self.material[slot]:
                    self.mesh[slot], self.material[slot], self.has_mesh[slot] = mesh, material, mesh is not None
                    self.version += 1
                if (space := ABOVE_ROOT if component._in_world else _OWN_NODE) != self.space[slot]:
                    self.space[slot] = space
                    self.version += 1

    def release(self, row: int) -> None:
        super().release(row)
        self.outdated.discard(row)
        for column in self.own.values():
            column[:, row] = 0

    def _grow(self, capacity: int) -> None:
        if self._capacity:
            self.own = {name: np.pad(old, ((0, 0), (0, capacity - self._capacity))) for name, old in self.own.items()}
        super()._grow(capacity)


class MeshRenderer(Tabled[MeshTable]):
    """Draws a mesh at its node. The default material is white `lambert`."""

    _TABLE = MeshTable
    _casts = True
    _dress = BARE
    # These two are replaced and never changed, since most renderers share the empty ones.
    _worn: Mapping[str, Dress] = {}
    _own: Mapping[str, ArrayLike] = {}
    _on_leaving: Callable[[MeshRenderer], None] | None = None  # Takes off what only its place in this scene gave it.

    def __init__(
        self, mesh: Mesh, material: Material | None = None, cast_shadows: bool = True, receive_shadows: bool = True
    ) -> None:
        self.mesh = mesh
        self.material = Material("lambert") if material is None else material
        if not (cast_shadows and receive_shadows):
            self.cast_shadows, self.receive_shadows = cast_shadows, receive_shadows

    @property
    def mesh(self) -> Mesh:
        """Renderers that share a mesh share a draw."""
        return self._mesh

    @mesh.setter
    def mesh(self, value: Mesh) -> None:
        if not isinstance(value, Mesh):
            fix = "use Mesh(positions, ...) or Mesh.box(); a loaded model goes straight to scene.add"
            raise UsageError(f"a MeshRenderer draws a Mesh, not a {type(value).__name__}", fix=fix)
        self._mesh = value
        self._changed()

    @property
    def material(self) -> Material:
        """It is shared, not copied: a change to it shows wherever it is in use."""
        return self._material

    @material.setter
    def material(self, value: Material) -> None:
        self._material = checked_material(value)
        self._changed()

    @property
    def cast_shadows(self) -> bool:
        """Whether it is drawn into shadow maps."""
        return self._casts

    @cast_shadows.setter
    def cast_shadows(self, value: bool) -> None:
        self._casts = bool(value)
        self._changed()

    @property
    def receive_shadows(self) -> bool:
        """Whether shadows darken it."""
        return "shadows" not in self._worn

    @receive_shadows.setter
    def receive_shadows(self, value: bool) -> None:
        self._wear("shadows", None if value else _UNSHADOWED)

    def _wear(
        self,
        key: str,
        macros: Mapping[str, Macro] | None = None,
        textures: Mapping[str, BaseTexture] | None = None,
        *,
        bounded: bool = False,
    ) -> None:
        """Add to whatever material it has, in place of what was added under that key before."""
        part = Dress(tuple((macros or {}).items()), tuple((textures or {}).items()), bounded)
        self._worn = {name: each for name, each in sorted({**self._worn, key: part}.items()) if each != BARE}
        self._dress = together(self._worn.values())
        self._changed()

    def _set_own(self, name: str, value: ArrayLike) -> None:
        """As `MeshTable.set_own`, but the value follows it to clones and to other scenes."""
        self._own = {**self._own, name: np.ravel(value)}
        if self._table is not None:
            self._table.set_own(name, [self._slot], [np.ravel(value)])

    def _write(self, table: MeshTable, slot: int) -> None:
        if not table.has_mesh[slot]:
            for name, value in self._own.items():
                table.set_own(name, [slot], [np.ravel(value)])
        table.mesh[slot], table.material[slot], table.has_mesh[slot] = self._mesh, self._material, True
        table.dress[slot], table.casts[slot] = self._dress, self._casts

    def _detach(self) -> None:
        super()._detach()
        if self._on_leaving:
            self._on_leaving(self)

    def _copy(self) -> Self:
        twin = super()._copy()
        if twin._on_leaving:
            twin._on_leaving(twin)
        return twin

    def _local_bounds(self) -> Bounds:
        return self._mesh.bounds


class DynamicMesh(Tabled[MeshTable]):
    """The base of 3D components that make their own mesh, such as particles and trails."""

    _TABLE = MeshTable
    _in_world = False  # Whether the mesh is in world space, and not in the node's.

    def _build(self) -> tuple[Mesh, Material] | None:
        """Called before a frame that follows `_redraw`. Updating one mesh costs less than making a new one."""
        raise NotImplementedError

    def _redraw(self) -> None:
        if self._table is not None:
            self._table.outdated.add(self._slot)

    def _write(self, table: MeshTable, slot: int) -> None:
        self._redraw()


def checked_material(value: Any) -> Material:
    if not isinstance(value, Material):
        raise UsageError(f"a Material is needed here, not {value!r}", fix="make one with Material(effect, ...)")
    return value
