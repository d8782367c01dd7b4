"""Splits a camera's sorted draws into stages, and binds the pipeline's textures to the draws that read them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from limner.effects.binding import Binding
from limner.effects.effect import Queue
from limner.effects.material import Context, Material
from limner.effects.screen import DEPTH, GRAB, PREPASSES, SCREEN
from limner.gfx.commands import DRAW
from limner.gfx.descriptors import BindingsInfo, Filter, Handle, SamplerInfo, Wrap
from limner.rendering.batches import Batch, BatchTable
from limner.rendering.draws import Draws
from limner.rendering.looks import Family
from limner.rendering.runs import Indices, run_starts
from limner.rendering.stats import Stats
from limner.rendering.store import Resource, Store
from limner.rendering.targets import Needs
from limner.shader.types import Dimension

_SMOOTH = SamplerInfo(wrap=(Wrap.CLAMP,) * 3)
_SHARP = SamplerInfo(min_filter=Filter.NEAREST, mag_filter=Filter.NEAREST, wrap=(Wrap.CLAMP,) * 3)
_PLAIN, _LINEAR = -1, -2
_FED = PREPASSES | {SCREEN}


class Stage(StrEnum):
    OPAQUE = auto()
    TRANSPARENT = auto()  # What is blended, and what reads the picture behind it.


def open_samplers(binding: Binding) -> list[str]:
    """The 2D samplers to which the material has given no texture, so that the pipeline may."""
    slots = zip(binding.variant.program.samplers, binding.textures)
    return [slot.name for slot, bound in slots if not bound.assigned and slot.type.dimension is Dimension.D2]


def stage_of(material: Material) -> Stage:
    """That of its first pass."""
    return Stage.TRANSPARENT if any(map(is_late, material.bind(Context())[:1])) else Stage.OPAQUE


def _reads_screen(binding: Binding) -> bool:
    return not {SCREEN, DEPTH}.isdisjoint(open_samplers(binding))


def _run_key(family: Family) -> int:
    """Neighbours of one key are a run."""
    source = family.binding.source
    return family.number if source.grabs or _reads_screen(family.binding) else _LINEAR if source.linear else _PLAIN


def is_plain(family: Family) -> bool:
    """Whether it is drawn in the opaque stage, straight into the picture, and needs nothing of the pipeline's."""
    binding = family.binding
    return _run_key(family) == _PLAIN and not is_late(binding) and PREPASSES.isdisjoint(open_samplers(binding))


def is_late(binding: Binding) -> bool:
    return binding.queue >= Queue.TRANSPARENT or _reads_screen(binding)


def _sampled(texture: Resource) -> tuple[Handle, SamplerInfo]:
    """How shaders see a picture or a buffer."""
    return texture.handle, _SHARP if texture.info.format.is_depth else _SMOOTH


def reads_screen(table: BatchTable) -> bool:
    """Whether any of its programs could, which is quicker to find than its `Stages`."""
    if any(slot.name in _FED for group in table.groups for slot in group.shading.program.samplers):
        return True
    return any(batch.family.binding.source.grabs or batch.family.binding.source.linear for batch in table.batches)


def needs_of(table: BatchTable) -> Needs:
    return Needs.STENCIL if table.tests_stencil else Needs.DEPTH if table.tests_depth else Needs.SAMPLES


class Run(NamedTuple):
    """Neighbouring draws. If they read the picture, they are of one family, and see it as it was before them all."""

    rows: NDArray[np.void]
    batch: Indices
    reads: Collection[str]
    grabs: Collection[str] = ()
    linear: bool = False


class Stages:
    """One table's draws by stage. Nothing is worked out again until the draws are arranged anew."""

    def __init__(self, table: BatchTable) -> None:
        self.table, self.needs = table, needs_of(table)
        families = {batch.family: None for batch in table.batches}
        facts = {each: (is_late(each.binding), _run_key(each)) for each in families}
        late, self._readers = np.array([facts[batch.family] for batch in table.batches], np.intp).reshape(-1, 2).T
        self._late, self._reads = late.astype(bool), bool((self._readers != _PLAIN).any())
        self._lone = np.array([GRAB in batch.family.binding.source.grabs for batch in table.batches], bool)
        self.samplers = {name for each in families for name in open_samplers(each.binding)}
        self.present = {Stage.TRANSPARENT if late else Stage.OPAQUE for late, _ in facts.values()}
        self._rows: NDArray[np.void] | None = None
        self._runs: dict[Stage | None, list[Run]] = {}

    def runs(self, draws: Draws, stage: Stage | None) -> list[Run]:
        """None is every stage."""
        if draws.rows is not self._rows:
            self._rows, self._runs = draws.rows, {}
        if stage not in self._runs:
            self._runs[stage] = list(self._split(draws, stage))
        return self._runs[stage]

    def bound(
        self, run: Run, inputs: Mapping[str, Resource], store: Store, keep: Callable[..., Handle]
    ) -> NDArray[np.void]:
        """The run's rows, with `inputs` in the samplers of their names."""
        rows = run.rows.copy()
        for index in np.unique(run.batch).tolist():
            given = {name: inputs[name] for name in self._open(index) if name in inputs}
            if given and self.table.batches[index].bindings():  # Drawing ids may need no sampler.
                rows["bindings"][run.batch == index] = keep(rebound(self.table.batches[index], given, store))
        return rows

    def stats(self, draws: Draws, stages: list[Stage | None]) -> Stats:
        """Of the draws that were sent, when those stages were drawn."""
        if stages == [None] or (len(set(stages)) == len(stages) and self.present.issubset(stages)):
            return draws.stats
        runs = [run for stage in stages for run in self.runs(draws, stage)]
        return Stats.total([self.table.draws(run.rows, [], run.batch, run.rows["instances"]).stats for run in runs])

    def _open(self, batch: int) -> list[str]:
        return open_samplers(self.table.batches[batch].family.binding)

    def _split(self, draws: Draws, stage: Stage | None) -> Iterator[Run]:
        rows, batch = draws.rows, draws.stats._stages[0].batch
        if stage is not None and self.present != {stage}:
            chosen = (self._late[batch] == (stage is Stage.TRANSPARENT)).nonzero()[0]
            # As plain integers, since NumPy is slow to gather records.
            words = rows.view(np.int32).reshape(-1, DRAW.itemsize // 4)
            rows, batch = words.take(chosen, axis=0).reshape(-1).view(DRAW), batch[chosen]
        if len(rows) and not self._reads:
            yield Run(rows, batch, ())
        elif len(rows):
            keys = np.where(self._lone[batch], _LINEAR - 1 - np.arange(len(batch)), self._readers[batch])
            for start, length in zip(*(each.tolist() for each in run_starts(keys))):
                reads = {SCREEN, DEPTH}.intersection(self._open(batch[start]))
                source, span = self.table.batches[batch[start]].family.binding.source, slice(start, start + length)
                yield Run(rows[span], batch[span], reads, source.grabs, source.linear)


def rebound(batch: Batch, given: Mapping[str, Resource], store: Store) -> BindingsInfo:
    """The batch's textures, but for those that are given."""
    slots = zip(batch.group.shading.program.samplers, store.described(batch.bindings()).textures)
    return BindingsInfo(tuple(_sampled(given[slot.name]) if slot.name in given else own for slot, own in slots))
