"""One tile of one round: loaded or cleared, drawn in the order of its runs, and stored."""

from __future__ import annotations

from collections.abc import Iterator

from limner.gfx.cpu.kernels.blocks import plane
from limner.gfx.cpu.kernels.occlusion import forget_farthest
from limner.gfx.cpu.kernels.records import GROUPS, LANES, RUN, RUN_WORDS, TILE, TILE_BLOCKS
from limner.gfx.cpu.kernels.visibility import defer, shade_fragments
from limner.jit.calls import call, return_if
from limner.jit.control import Var, loop, once, steps, when
from limner.jit.dtypes import I32
from limner.jit.memory import Pointer, Record, transpose4
from limner.jit.values import Operand, Value, maximum, minimum, select


def draw_tile(worker: Record, workers: Record, tile: Value, last_round: Value) -> None:
    frame = worker.frame
    started, runs = frame.started[tile] != 0, _merge_runs(worker, workers, tile)
    with once() as skip:
        worker.x, worker.y = tile % frame.tiles_across * TILE, tile // frame.tiles_across * TILE
        with when(runs == 0):
            skip.leave_if(~last_round)
            with when(frame.resolve.is_null()):
                skip.leave_if(started)
                _clear_in_place(worker, frame)
                skip.leave()
        worker.group_count, worker.pending_count = 1, 0  # Group 0 is never used, so that number 0 can mean none.
        forget_farthest(worker)
        for number in steps(0, frame.plane_count):
            _load(worker, frame, frame.planes[number], started)
        for number in steps(0, runs):
            return_if(frame.field("stop").acquire() != 0)
            later = runs - 1 - number
            _prefetch_polygons(frame, worker.runs[maximum(later - 2, 0)])
            _prefetch_vertices(frame, worker.runs[maximum(later - 1, 0)], 0)
            _draw_run(worker, frame, worker.runs[later])
        call(frame.shade_visible, worker)
        with when(last_round & ~frame.resolve.is_null()):
            call(frame.resolve, worker)
        for number in steps(0, frame.plane_count):
            target = frame.planes[number]
            with when((last_round & (target.stores != 0)) | (~last_round & (target.output_only == 0))):
                for rows, blocks in _strips(worker, frame, target):
                    _transpose(blocks, rows)
        frame.started[tile] = 1


def _clear_in_place(worker: Record, frame: Record) -> None:
    """All that a tile needs if nothing is drawn in it."""
    for number in steps(0, frame.plane_count):
        target = frame.planes[number]
        with when((target.clears != 0) & (target.stores != 0)):
            for rows, _ in _strips(worker, frame, target):
                for row in rows:
                    row.store(target.clear.spread(LANES))


def _strips(worker: Record, frame: Record, target: Record) -> Iterator[tuple[list[Pointer], list[Pointer]]]:
    """Each 16×4 pixels of a tile, as four rows in the texture and as four blocks. Textures are padded to allow it."""
    pitch, blocks = target.pitch, plane(worker, target.slot)
    corner, width = target.memory + worker.y * pitch + worker.x, minimum(frame.width - worker.x, TILE)
    for y in steps(0, minimum(frame.height - worker.y, TILE), 4):
        for x in steps(0, width, 16):
            first_row, first_block = corner + y * pitch + x, blocks + (y * TILE + x * 4)
            yield [first_row + pitch * n for n in range(4)], [first_block + LANES * n for n in range(4)]


def _transpose(sources: list[Pointer], targets: list[Pointer]) -> None:
    for target, value in zip(targets, transpose4([source.load(LANES) for source in sources], group=4)):
        target.store(value)


def _load(worker: Record, frame: Record, target: Record, started: Value) -> None:
    with when(target.output_only == 0), when((target.clears != 0) & ~started) as branch:
        blocks, word = plane(worker, target.slot), target.clear.spread(LANES)
        for block in steps(0, TILE_BLOCKS, 4):
            for offset in range(4):
                blocks[(block + offset) * LANES] = word
        branch.otherwise()
        for rows, strip in _strips(worker, frame, target):
            _transpose(rows, strip)


def _run_at(frame: Record, place: Value) -> Record:
    return Record((frame.arena + place).address, RUN)


def _merge_runs(worker: Record, workers: Record, tile: Value) -> Value:
    """Empty each thread's bin into `worker.runs`, latest job first, as each bin has them already."""
    frame, heads, lists, count = worker.frame, worker.heads, Var(0), Var(0)
    for thread in steps(0, frame.threads):
        bins = workers[thread].bins
        with when(bins[tile] != 0):
            heads[lists.value], bins[tile] = bins[tile], 0
            lists.value += 1
    with loop() as merging:
        merging.leave_if(lists.value == 0)
        latest = Var(0)
        for other in steps(1, lists.value):
            is_later = _run_at(frame, heads[other]).job > _run_at(frame, heads[latest.value]).job
            latest.value = select(is_later, other, latest.value)
        place = worker.runs[count.value] = heads[latest.value]
        older = _run_at(frame, place).older
        heads[latest.value] = select(older == 0, heads[lists.value - 1], older)
        lists.value -= (older == 0).to(I32)
        count.value += 1
    return count.value


def _prefetch_polygons(frame: Record, place: Value) -> None:
    """Another core may have made a run, and its memory is slow to come from that one's cache."""
    for entry in steps(0, minimum(_run_at(frame, place).count, LANES)):
        (frame.arena + frame.arena[place + RUN_WORDS + entry]).prefetch()


def _prefetch_vertices(frame: Record, place: Value, first: Operand) -> None:
    for entry in steps(first, minimum(_run_at(frame, place).count, first + LANES)):
        corners = frame.arena + frame.arena[place + RUN_WORDS + entry]
        for corner in range(3):
            (frame.arena + corners[corner]).prefetch()


def _draw_run(worker: Record, frame: Record, place: Value) -> None:
    run = _run_at(frame, place)
    draw = frame.draws[run.draw]
    deferred = draw.state.deferred != 0
    with when(draw.state.may_deepen != 0):
        forget_farthest(worker)
    for at in steps(0, run.count, LANES):
        with when((worker.pending_count != 0) & (~deferred | (worker.group_count > GROUPS))):
            call(frame.shade_visible, worker)
        count = minimum(run.count - at, LANES)
        _prefetch_vertices(frame, place, at + LANES)
        call(frame.set_up, worker, draw, place + RUN_WORDS + at, count)
        call(frame.find_candidates, worker, draw, count)
        call(draw.state.cover, worker, draw)
        with when(deferred) as branch:
            defer(worker, draw)
            branch.otherwise()
            shade_fragments(worker, draw)
