"""Components: what a node holds."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from limner.errors import LimnerWarning, UsageError
from limner.math import Bounds
from limner.scene import lifecycle, spelling
from limner.scene.callbacks import Calls
from limner.scene.owner import Owner
from limner.scene.table import Table

if TYPE_CHECKING:
    from limner.scene.node import Node
    from limner.scene.scene import Scene
    from limner.scene.store import NodeStore

_Component = TypeVar("_Component", bound="Component")
_Value = TypeVar("_Value")

_CALLBACK_NAMES = ("on_load", "on_enable", "start", "update", "late_update", "on_disable", "on_destroy")
_COCOS_SPELLINGS = {name[0] + name.title().replace("_", "")[1:]: name for name in _CALLBACK_NAMES if "_" in name}
_HOOK_NAMES = ("_toggled", "_animate")


class _Shortcut(Generic[_Value]):
    """A property that gives way to an attribute of the same name, since users' components have names of their own."""

    def __init__(self, getter: Callable[[Any], _Value]) -> None:
        self._getter, self.__doc__ = getter, getter.__doc__

    def __get__(self, component: Component | None, _: type) -> _Value:
        if component is None:
            raise AttributeError(self._getter.__name__)  # Or a dataclass would take this for a field's default.
        return self._getter(component)


class Component(Owner):
    """Subclass it, and define the callbacks that you need. A subclass's `__init__` need not call this one's.

    Each phase runs components by `execution_order`, lowest first.
    """

    execution_order = 0

    _CALLBACKS: ClassVar[frozenset[str]] = frozenset()  # Those that the class defines. No other is ever called.
    _SETTABLE: ClassVar[set[str]]  # The names that `spelling` has let through.
    _node: Node | None = None
    _former: Node | None = None  # The node that it was on when it was destroyed.
    _life = lifecycle.NO_LIFE
    _enabled = True
    _resting = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _check_names(cls)
        cls._SETTABLE = set()
        if spelling.is_engine(cls.__module__) and cls.__setattr__ is object.__setattr__:
            cls.__setattr__ = spelling.set_known  # type: ignore[method-assign, assignment]
        methods = {name: getattr(cls, name) for name in _CALLBACK_NAMES + _HOOK_NAMES}
        cls._CALLBACKS = frozenset(
            name for name, method in methods.items() if callable(method) and method is not getattr(Component, name)
        )

    def on_load(self) -> None:
        """Called once, when its node is first active in a scene, even if it is disabled."""

    def on_enable(self) -> None:
        """Called whenever it comes to be enabled on an active node."""

    def start(self) -> None:
        """Called once, at the beginning of the first tick on which it is enabled."""

    def update(self, dt: float) -> None:
        """Called on each tick, with the seconds since the last."""

    def late_update(self, dt: float) -> None:
        """Called on each tick, after every `update`, timer, tween and animation."""

    def on_disable(self) -> None:
        """Called whenever it stops being enabled on an active node, which includes being destroyed."""

    def on_destroy(self) -> None:
        """Called at the end of the tick in which it is destroyed, if it was ever loaded. Its node can still be read."""

    @property
    def node(self) -> Node | None:
        """None until it is added to one."""
        return self._node or self._former

    @_Shortcut
    def scene(self) -> Scene:
        """That of its node."""
        return (self._former or self._placed()).scene

    @property
    def enabled(self) -> bool:
        """A disabled component is neither updated nor drawn."""
        return self._enabled

    @enabled.setter
    def enabled(self, value: bool) -> None:
        self._enabled = bool(value)
        self._changed()
        if self._node is not None:
            self._node._sync_actions()
        if self._life:
            with Calls() as calls:
                lifecycle.toggle(self, calls)

    def get_component(self, kind: type[_Component]) -> _Component | None:
        """The first of that class on the same node, if any."""
        return (self._former or self._placed()).get_component(kind)

    def destroy(self) -> None:
        """Take it off its node for good. Destroying it again does nothing."""
        if self._node is not None and not self._node._doomed and not (self._life and self._life.leaving):
            self._node._scene._graveyard.destroy_component(self, at_once=False)

    def _toggled(self, running: bool) -> None:
        """For the engine's components, which leave `on_enable` and `on_disable` to users' subclasses."""

    def _animate(self, dt: float) -> None:
        """Their `update`, which runs after the tweens while `_animating` is set."""

    @property
    def _doomed(self) -> bool:
        return self._former is not None or (self._node is not None and self._node._doomed)

    @property
    def _animating(self) -> bool:
        return not self._resting

    @_animating.setter
    def _animating(self, value: bool) -> None:
        self._resting = not value
        if self._life and self._life.running:
            animations = self._life.scheduler.animations
            animations.join(self) if value else animations.leave(self)

    def _as_owner(self) -> tuple[Node, Component]:
        return self._placed(), self

    def _attach(self, node: Node) -> None:
        self._node = node
        if self._former is not None:
            self._former = None

    def _detach(self) -> None:
        self._node = None

    def _changed(self) -> None:
        """Called when something changes that decides whether, or with what, it is drawn."""

    def _local_bounds(self) -> Bounds:
        return Bounds()

    def _space(self) -> int:
        """The row of the matrix that places what it draws, and its `_local_bounds`."""
        return self._placed()._row

    def _copy(self) -> Self:
        """A shallow copy on no node. Cloning then copies its containers and arrays, and shares the rest."""
        twin = copy.copy(self)
        for name in ("_node", "_former", "_life"):
            vars(twin).pop(name, None)
        return twin

    def _placed(self) -> Node:
        if self._node is None:
            if self._former is not None:
                raise UsageError(f"this {type(self).__name__} has been destroyed")
            fix = "pass it to scene.add(...) first; in a component, use on_load rather than __init__"
            raise UsageError(f"this {type(self).__name__} is on no node", fix=fix)
        return self._node


def _check_names(kind: type[Component]) -> None:
    """Catch the definitions that would otherwise do nothing, silently."""
    own = vars(kind)
    for name in ("enabled", "node"):
        if name in own and not hasattr(own[name], "__get__"):
            fix = "set self.enabled in __init__" if name == "enabled" else "call yours something else"
            raise UsageError(
                f"{kind.__name__}.{name} hides the property of that name that every component has", fix=fix
            )
    for name, meant in _COCOS_SPELLINGS.items():
        if name in own and meant not in own:
            warnings.warn(f"{kind.__name__}.{name} is never called; name it {meant}", LimnerWarning, stacklevel=3)


class ComponentTable(Table):
    """The components of one kind in one scene. A row is called a slot, to tell it from the row of the node."""

    COLUMNS: ClassVar[dict[str, Any]] = {
        "node": np.intp(0),
        "enabled": False,
        "seniority": np.int64(0),
    }
    node: NDArray[np.intp]
    enabled: NDArray[np.bool_]
    seniority: NDArray[np.int64]  # Orders the components of one node.

    def __init__(self) -> None:
        super().__init__()
        self.version = 0
        # Not a column: components lead back to the scene, and the cycle collector cannot see into an array.
        self.components: dict[int, Component] = {}

    def live_slots(self, store: NodeStore) -> NDArray[np.intp]:
        """Those of the enabled components on active nodes."""
        slots = np.flatnonzero(self.enabled[: self.count])
        return slots[store.shown()[self.node[slots]]] if len(slots) and not store.active.all() else slots

    def tick(self, scene: Scene, dt: float) -> None:
        """Work on all the components at once, after the animations of each tick."""


_Table = TypeVar("_Table", bound=ComponentTable)


class Tabled(Component, Generic[_Table]):
    """A component that the renderer reads. While it is on a node, it writes its values through to a table."""

    _TABLE: type[_Table]
    _table: _Table | None = None
    _slot = 0

    def _attach(self, node: Node) -> None:
        super()._attach(node)
        table = self._table = node._store.table(self._TABLE)
        slot = self._slot = table.allocate()
        table.components[slot], table.node[slot], table.seniority[slot] = self, node._row, table.version
        self._changed()

    def _detach(self) -> None:
        super()._detach()
        if self._table is not None:
            self._table.release(self._slot)
            del self._table.components[self._slot]
            self._table.version += 1
            self._table = None

    def _changed(self) -> None:
        if self._table is not None:
            self._table.version += 1
            self._table.enabled[self._slot] = self._enabled
            self._write(self._table, self._slot)

    def _write(self, table: _Table, slot: int) -> None:
        """Fill in the columns that a subclass's table adds."""

    def _copy(self) -> Self:
        twin = super()._copy()
        twin._table = None
        return twin
