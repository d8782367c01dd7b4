"""Which nodes overlap. A node's shape is the boxes, turned with it, of what it and its active descendants draw."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from limner.errors import UsageError
from limner.math import Floats, boxes
from limner.math.boxes import Boxes, Indices
from limner.scene.component import ComponentTable
from limner.scene.flat.element import Element
from limner.scene.group import NodeGroup
from limner.scene.mesh_renderer import MeshRenderer, MeshTable
from limner.scene.node import Node
from limner.scene.solids import KINDS, local_corners, world_boxes
from limner.scene.store import NodeStore

_FEW_NODES = 16  # In a subtree. Up to here, plain Python rejects a distant pair sooner than NumPy is set up.
_MARGIN = 1 + 1e-9


class _Shapes(NamedTuple):
    member: Indices  # Of the group.
    row: Indices  # The node that draws it: that member, or a descendant.
    boxes: Boxes


def overlaps(
    nodes: NodeGroup | Iterable[Node] | Node, others: NodeGroup | Iterable[Node] | Node | None = None
) -> list[tuple[Node, Node]]:
    """Each pair of one of `nodes` and one of `others` that overlap, or with no `others`, each pair among `nodes`.

    The pairs are in the order of their first nodes, and then of their second. Inactive nodes overlap nothing.
    """
    first = _group(nodes)
    second = first if others is None else _group(others)
    if not (first and second):
        return []
    if first._store() is not second._store():
        raise UsageError("nodes of two scenes cannot overlap")
    a = _shapes(first)
    b = a if second is first else _shapes(second)
    i, j = boxes.overlapping(a.boxes, b.boxes)
    wanted = a.row[i] != b.row[j]
    if others is None:
        wanted &= a.member[i] < b.member[j]
    left, right = np.divmod(np.unique(a.member[i[wanted]] * len(second) + b.member[j[wanted]]), len(second))
    pairs = ((first[m], second[n]) for m, n in zip(left.tolist(), right.tolist(), strict=True))
    return [pair for pair in pairs if pair[0] is not pair[1]]


def overlap(a: Node, b: Node) -> bool:
    """Games ask this of many pairs, most of them far apart."""
    if b is None:
        raise UsageError("a node is needed here, not None")
    if isinstance(b, Node) and a._store is b._live()._store:
        a._store.update()
        near_a, near_b = _surroundings(a), _surroundings(b)
        if any(near_a[k] > near_b[k + 3] or near_b[k] > near_a[k + 3] for k in range(3)):
            return False
    return bool(overlaps(a, b))


def _group(nodes: NodeGroup | Iterable[Node] | Node) -> NodeGroup:
    return nodes if isinstance(nodes, NodeGroup) else NodeGroup([nodes] if isinstance(nodes, Node) else nodes)


def _shapes(group: NodeGroup) -> _Shapes:
    store = group._store()
    rows = np.arange(store.count)[group._rows]
    parents = np.flatnonzero(store.has_children[rows]).tolist()
    below = [(member, node._row) for member in parents for node in group[member].walk() if node is not group[member]]
    members, rows = np.hstack([[np.arange(len(rows)), rows], np.array(below, np.intp).reshape(-1, 2).T])
    order = np.argsort(rows, kind="stable")
    members, rows = members[order], rows[order]
    wanted = np.zeros(store.count, bool)
    wanted[rows] = store.shown()[rows]
    parts: list[tuple[Floats, ...]] = []
    for kind in KINDS:
        table = store.table(kind)
        slots = np.flatnonzero(wanted[table.node[: table.count]] & table.enabled[: table.count])
        if len(slots) or (kind is KINDS[-1] and not parts):
            which, shapes = world_boxes(store, table, slots, _corners(store, table, slots))
            drawn = table.node[slots[which]]
            box, places = boxes.spans(rows.searchsorted(drawn), rows.searchsorted(drawn, "right"))
            parts.append((members[places], rows[places], *shapes.take(box)))
    member, row, *arrays = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    return _Shapes(member, row, Boxes(*arrays))


def _corners(store: NodeStore, table: ComponentTable, slots: Indices) -> Floats:
    corners = local_corners(store, table, slots)
    if isinstance(table, MeshTable):  # What a billboard or a trail draws is not where its mesh's vertices are.
        for index, component in enumerate(map(table.components.__getitem__, slots.tolist())):
            if type(component) is not MeshRenderer:
                corners[:, index] = np.ravel(component._local_bounds())
    return corners


def _surroundings(top: Node) -> list[float]:
    """The low and high corners of an upright box that surely holds the node's shape."""
    low, high = [math.inf] * 3, [-math.inf] * 3
    for count, node in enumerate(top.walk()):
        if count == _FEW_NODES or len(node._children) > _FEW_NODES:
            return [-math.inf] * 3 + [math.inf] * 3
        for component in node._components:
            if is_flat := isinstance(component, Element):
                if (box := component._box()) is None:
                    continue
                x0, x1, y0, y1, z0, z1 = *box, 0.0, 0.0
            elif (bounds := component._local_bounds()).is_empty:
                continue
            else:
                (x0, y0, z0), (x1, y1, z1) = bounds
            for k, (x, y, z, origin) in enumerate(node._store.world[..., component._space()].tolist()):
                centre = (x * (x0 + x1) + y * (y0 + y1) + z * (z0 + z1)) / 2 + origin
                reach = (abs(x * (x1 - x0)) + abs(y * (y1 - y0)) + abs(z * (z1 - z0))) / 2
                reach = math.inf if is_flat and k == 2 else reach * _MARGIN + _MARGIN - 1
                low[k], high[k] = min(low[k], centre - reach), max(high[k], centre + reach)
    return low + high
