"""Nodes: the tree, and the components on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from limner.errors import UsageError
from limner.math import Bounds
from limner.math.arrays import number
from limner.scene import lifecycle
from limner.scene.callbacks import Calls
from limner.scene.cloning import copy_under
from limner.scene.component import Component
from limner.scene.owner import Owner
from limner.scene.prefab import Prefab
from limner.scene.store import ABOVE_ROOT, PARENTS_LAYER, NodeStore, checked_layer
from limner.scene.transform import Transform

if TYPE_CHECKING:
    from limner.scene.actions import Action
    from limner.scene.scene import Scene

_Component = TypeVar("_Component", bound=Component)

_NO_COMPONENT = (
    (Transform, "set its parent"),
    ((str, PathLike), "load the file first: add(limner.load(path))"),
    (object, "wrap it in a MeshRenderer or a Sprite"),
)
_CHILDLESS: dict[Node, None] = {}  # Leaves share it, since each container brings the next full collection nearer.


class Node(Transform, Owner):
    """Made by `add`, on a scene or on another node."""

    __slots__ = (
        "__weakref__",
        "_actions",
        "_awake",
        "_children",
        "_doomed",
        "_held",
        "_id",
        "_parent",
        "_scene",
        "name",
    )

    _scene: Scene

    def __init__(self, *_: Any, **__: Any) -> None:
        raise UsageError("a node is made by its parent", fix="use scene.add(...) or node.add(...)")

    def _create(self, store: NodeStore, parent: Node | None, name: str) -> None:
        self._store, self._parent, self.name = store, parent, name
        self._row, self._id = store.create(ABOVE_ROOT if parent is None else parent._row)
        self._children = _CHILDLESS  # An ordered set.
        self._held: Component | tuple[Component, ...] = ()  # A lone one needs no container either.
        self._actions: dict[Action, None] | None = None  # Its own timers and tweens, and its components'.
        self._awake: bool | None = None  # See `lifecycle`.
        self._doomed: bool = parent is not None and parent._doomed

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<{'destroyed ' if self.destroyed else ''}{type(self).__name__} {self._id}{name}>"

    @property
    def id(self) -> int:
        """Counted from 1 in each scene, and never reused. The scene's own is 0."""
        return self._id

    @property
    def scene(self) -> Scene:
        """The root of its tree."""
        return self._live()._scene

    @property
    def destroyed(self) -> bool:
        """True from the call of `destroy` on. Only this, `id`, `name` and `destroy` may be used afterwards."""
        return self._doomed

    @property
    def active(self) -> bool:
        """Nothing on an inactive node, or below it, is drawn or updated."""
        return bool(self._store.active[self._row])

    @active.setter
    def active(self, value: bool) -> None:
        if bool(value) != self.active:
            self._store.active[self._row] = bool(value)
            self._store.tree_version += 1
            self._refresh()

    @property
    def active_in_hierarchy(self) -> bool:
        """It and all its ancestors are active."""
        return not self._live()._doomed and all(node.active for node in self._lineage())

    @property
    def layer(self) -> int:
        """From 0 to 31: cameras choose what to see by it. It is the parent's until it is set, and after None."""
        layers = (self._store.layer.item(node._row) for node in self._lineage())
        return next((layer for layer in layers if layer != PARENTS_LAYER), 0)

    @layer.setter
    def layer(self, value: int | None) -> None:
        self._store.layer[self._row] = PARENTS_LAYER if value is None else checked_layer(value)
        self._store.layer_version += 1

    @property
    def opacity(self) -> float:
        """From 0 to 1. It multiplies the alpha of everything 2D on this node and below it."""
        return float(self._store.opacity[self._row])

    @opacity.setter
    def opacity(self, value: float) -> None:
        if (opacity := number(value, "opacity")) >= 2:  # A fade that runs a little past either end stops there.
            raise UsageError(f"opacity runs from 0 to 1, but this is {opacity:g}", fix="divide by 255")
        self._store.opacity[self._row] = min(max(opacity, 0.0), 1.0)
        self._store.opacity_version += 1

    @property
    def parent(self) -> Node | None:
        """Assigning one makes this node its last child. The local transform is kept."""
        return self._live()._parent

    @parent.setter
    def parent(self, parent: Node) -> None:
        store = self._live()._store
        if not isinstance(parent, Node):
            raise UsageError(f"a parent is a node or a scene, not {parent!r}", fix="destroy() takes a node away")
        if parent._live()._store is not store:
            raise UsageError("a node cannot move to another scene", fix="add a copy there: other.add(Prefab(node))")
        if self._doomed or parent._doomed:
            raise UsageError(f"{self!r} cannot go under {parent!r}")
        subtree = list(self.walk())
        if parent in subtree:
            raise UsageError(f"{self!r} cannot go under itself or one of its descendants")
        del self._parent_for("given a parent")._children[self]
        self._parent = parent
        parent._append(self)
        old_depth = store.depth[self._row]
        store.link(self._row, parent._row)
        store.depth[[node._row for node in subtree[1:]]] += store.depth[self._row] - old_depth
        if not self._scene._graveyard.needed.keys().isdisjoint(subtree):
            store.measure_depths()  # Destroyed nodes that keep their rows hang from it too.
        store.tree_version += 1
        if self._awake is not None:
            lifecycle.watch(parent)
            self._refresh()

    @property
    def sibling_index(self) -> int:
        """Its place among its parent's children, which is the order of 2D drawing. -1 puts it last, so on top."""
        return self._siblings().index(self)

    @sibling_index.setter
    def sibling_index(self, index: int) -> None:
        siblings = self._siblings()
        if not hasattr(index, "__index__"):
            raise UsageError(f"a sibling index is a whole number, not {index!r}")
        place = max(index + len(siblings), 0) if index < 0 else index
        siblings.remove(self)
        siblings.insert(place, self)
        self._parent_for("reordered")._children = dict.fromkeys(siblings)
        self._store.reorder([node._row for node in siblings])

    @property
    def children(self) -> tuple[Node, ...]:
        """In their order, which is that of 2D drawing."""
        return tuple(self._live()._children)

    @property
    def components(self) -> tuple[Component, ...]:
        """In the order in which they were added."""
        return self._live()._components

    @property
    def _components(self) -> tuple[Component, ...]:
        return self._held if isinstance(self._held, tuple) else (self._held,)

    @property
    def bounds(self) -> Bounds:
        """The box in world space around the meshes and sprites of this node and of its active descendants."""
        boxes = [
            (component._space(), *box.min, *box.max)
            for node in self.walk(active_only=True)
            for component in node._components
            if component.enabled and not (box := component._local_bounds()).is_empty
        ]
        if not boxes:
            return Bounds()
        columns = np.array(boxes).T
        self._store.update()
        return Bounds.of_boxes(columns[1:4], columns[4:], self._store.world[..., columns[0].astype(np.intp)])

    def overlaps(self, other: Node) -> bool:
        """Whether the boxes around what the two nodes and their descendants draw overlap, in 2D or 3D."""
        from limner.scene.overlap import overlap

        return overlap(self._live(), other)

    def overlapping(self, others: Iterable[Node]) -> list[Node]:
        """Those of `others` that it overlaps, all tested at once."""
        from limner.scene.overlap import overlaps

        if others is None:
            raise UsageError("nodes are needed here, not None")
        return [other for _, other in overlaps(self, others)]

    def add(
        self,
        *things: Component | type[Component] | Prefab,
        name: str | None = None,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
        look_at: ArrayLike | Node | None = None,
        active: bool | None = None,
        layer: int | None = None,
        opacity: float | None = None,
    ) -> Node:
        """Make a child that holds the given components. With a prefab among them, it is an instance of that.

        The child is complete, and in its place, before any component's `on_load`.
        """
        if rotation is not None and look_at is not None:
            raise UsageError("rotation and look_at both say how the node turns", fix="give one of them")
        prefabs = [thing for thing in things if isinstance(thing, Prefab)]
        if len(prefabs) > 1:
            raise UsageError("a node can be an instance of one prefab only", fix="add each by itself")
        child, components = copy_under(prefabs[0].root, self) if prefabs else (self._new_child(""), [])
        try:
            if name is not None:
                child.name = str(name)
            if position is not None:
                child.position = position
            if rotation is not None:
                child.rotation = rotation
            if scale is not None:
                child.scale = scale
            if look_at is not None:
                child.look_at(look_at)
            if active is not None:
                child.active = active
            if layer is not None:
                child.layer = layer
            if opacity is not None:
                child.opacity = opacity
            own = [child._hold(thing) for thing in things if not isinstance(thing, Prefab)]
        except BaseException:
            child.destroy()
            raise
        inherited = sum(component._node is child for component in components)
        lifecycle.adopt(components[:inherited] + own + components[inherited:])
        return child

    def add_component(self, component: _Component | type[_Component]) -> _Component:
        """Add a component, or a new one of the given class, and return it."""
        held = self._hold(component)
        lifecycle.adopt([held])
        return held

    def remove_component(self, component: Component) -> None:
        """Take it off, with `on_disable` and `on_destroy` at once. Added again anywhere, it begins a new life."""
        if getattr(component, "node", None) is not self:
            raise UsageError(f"{component!r} is not on {self!r}")
        if any(other is component for other in self._components) and not self._doomed:
            self._scene._graveyard.destroy_component(component, at_once=True)
            component._former = None

    def get_component(self, kind: type[_Component]) -> _Component | None:
        """The first that is of that class, if any."""
        return next(iter(self.get_components(kind)), None)

    def get_components(self, kind: type[_Component]) -> list[_Component]:
        """All that are of that class."""
        if not isinstance(kind, type | tuple):
            raise UsageError(f"a component is looked up by its class, not by {kind!r}")
        return [component for component in self._live()._components if isinstance(component, kind)]

    def get_component_in_children(self, kind: type[_Component]) -> _Component | None:
        """The first of that class on this node or below it, in tree order, if any."""
        return next((component for node in self.walk() for component in node.get_components(kind)), None)

    def get_components_in_children(self, kind: type[_Component]) -> list[_Component]:
        """All of that class on this node and below it, in tree order."""
        return [component for node in self.walk() for component in node.get_components(kind)]

    def find(self, path: str) -> Node | None:
        """The first descendant at a path of names, such as "arm/hand", if there is one."""
        found = [self._live()]
        for name in path.strip("/").split("/"):
            found = [child for node in found for child in node._children if child.name == name]
        return found[0] if found else None

    def walk(self, *, active_only: bool = False) -> Iterator[Node]:
        """This node and its descendants, in tree order."""
        pending = [self._live()]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(child for child in reversed(node._children) if not active_only or child.active)

    def clone(self) -> Node:
        """A copy of this node and its descendants, as its last sibling. Meshes, materials and textures are shared."""
        twin, components = copy_under(self, self._parent_for("cloned"))
        lifecycle.adopt(components)
        return twin

    def destroy(self) -> None:
        """Remove this node and its descendants for good. Destroying it again does nothing.

        Their components get `on_disable` now, and `on_destroy` at the end of the tick.
        """
        if not self._doomed:
            self._scene._graveyard.destroy_node(self)

    def _hold(self, component: _Component | type[_Component]) -> _Component:
        """Attach a component, with no callback yet."""
        self._live()
        if isinstance(component, type) and issubclass(component, Component):
            component = component()
        if not isinstance(component, Component):
            fix = next(fix for kind, fix in _NO_COMPONENT if isinstance(component, kind))
            raise UsageError(f"a node holds components, and this is a {type(component).__name__}", fix=fix)
        if component._node is not None or component._life:
            raise UsageError(f"this {type(component).__name__} is on {component.node!r} already", fix="make another")
        if component._CALLBACKS:
            number(component.execution_order, "execution_order")
        self._held = (*self._components, component) if self._components else component
        component._attach(self)
        return component

    def _refresh(self) -> None:
        if self._awake is not None:
            with Calls() as calls:
                lifecycle.refresh(self, calls)

    def _as_owner(self) -> tuple[Node, None]:
        return self, None

    def _sync_actions(self) -> None:
        for action in self._actions or ():
            action._sync()

    def _cancel_actions(self, component: Component | None = None) -> None:
        """All of them, or one component's."""
        for action in list(self._actions or ()):
            if component is None or action._component is component:
                action.cancel()

    def _lineage(self) -> Iterator[Node]:
        node: Node | None = self._live()
        while node is not None:
            yield node
            node = node._parent

    def _siblings(self) -> list[Node]:
        siblings = list(self._parent_for("reordered")._children)
        if self._doomed:
            raise UsageError(f"{self!r} has no siblings")
        return siblings

    def _live(self) -> Node:
        self._store.count  # noqa: B018 - raises if the node has been destroyed.
        return self

    def _parent_for(self, action: str) -> Node:
        if (parent := self.parent) is None:
            raise UsageError(f"a scene cannot be {action}, only the nodes in it")
        return parent

    def _new_child(self, name: str) -> Node:
        child = Node.__new__(Node)
        child._create(self._store, self, name)
        child._scene = self._scene
        self._append(child)
        return child

    def _append(self, child: Node) -> None:
        if self._children is _CHILDLESS:
            self._children = {}
        self._children[child] = None
