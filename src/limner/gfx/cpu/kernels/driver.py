"""What every thread runs in one round of a pass: first jobs, then tiles, each handed out by a counter."""

from __future__ import annotations

from limner.gfx.cpu.kernels.assembly import list_primitives
from limner.gfx.cpu.kernels.binning import cull, sort_into_tiles
from limner.gfx.cpu.kernels.records import NEEDS_CLIP, UNIT_W, WORKER
from limner.gfx.cpu.kernels.tiles import draw_tile
from limner.gfx.cpu.kernels.vertices import choose_vertices
from limner.jit.calls import call, return_if
from limner.jit.compiler import kernel
from limner.jit.control import Var, loop, steps, when
from limner.jit.dtypes import I32
from limner.jit.memory import Record
from limner.jit.values import Value, minimum
from limner.jit.workers import part


@kernel(WORKER, I32)
def run_jobs(workers: Record, thread: Value) -> None:
    worker = workers[thread]
    frame = worker.frame
    worker.arena_top = arena_start = thread * frame.arena_share + 16
    first = frame.first_tile
    worker.next_tile[0], worker.end_tile = part(frame.tile_count - first, thread, frame.threads, first)
    draw_number = Var(0)
    with loop():
        return_if(frame.field("stop").acquire() != 0)
        job = frame.next_job.atomic("add", 1)
        return_if(job >= frame.round_limit)
        with loop() as search:
            search.leave_if(frame.draws[draw_number.value + 1].first_job > job)
            draw_number.value += 1
        _run_job(worker, frame.draws[draw_number.value], draw_number.value, job)
        with when(worker.arena_top - arena_start > frame.arena_budget):
            frame.field("round_end").atomic("min", frame.next_job.atomic("xchg", frame.round_limit))


@kernel(WORKER, I32)
def draw_tiles(workers: Record, thread: Value) -> None:
    """A thread draws its own band first, which the last pass left in its cache, and then helps with the others."""
    worker = workers[thread]
    frame = worker.frame
    last_round = frame.round_end == frame.jobs
    for other in steps(thread, thread + frame.threads):
        owner = workers[other % frame.threads]
        with loop() as tiles:
            return_if(frame.field("stop").acquire() != 0)
            tiles.leave_if(owner.next_tile.acquire() >= owner.end_tile)
            tile = owner.next_tile.atomic("add", 1)
            tiles.leave_if(tile >= owner.end_tile)
            draw_tile(worker, workers, tile, last_round)


def _run_job(worker: Record, draw: Record, draw_number: Value, job: Value) -> None:
    """A job is a slice of one instance's primitives, or all the primitives of several instances."""
    state = draw.state
    primitives, slice_size, instances_each = draw.primitives, draw.job_primitives, draw.job_instances
    nth, slices = job - draw.first_job, (primitives + slice_size - 1) // slice_size
    first_primitive, first_instance = nth % slices * slice_size, nth // slices * instances_each
    count = minimum(primitives - first_primitive, slice_size)
    instances = minimum(draw.instances - first_instance, instances_each)
    worker.first_instance, worker.instance_count = draw.first_instance + first_instance, instances

    choose_vertices(worker, draw, draw.first + first_primitive * state.corners, count * state.corners)
    worker.vertex_base = base = worker.arena_top
    worker.arena_top = base + worker.vertex_count * instances * state.stride
    call(state.shade_vertices, worker, draw)

    list_primitives(worker, state, count)
    survivors = Var(0)
    with when((state.corners == 3) & (worker.summary & (NEEDS_CLIP | UNIT_W) == 0)) as branch:
        survivors.value = cull(worker, draw, worker.primitives, count * instances, 3)
        branch.otherwise()
        call(state.assemble, worker, draw, count * instances)
        survivors.value = cull(worker, draw, worker.polygons, worker.polygon_count, 4)
    with when(survivors.value != 0) as branch:
        sort_into_tiles(worker, job, draw_number, survivors.value)
        branch.otherwise()
        worker.arena_top = base
