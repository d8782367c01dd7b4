"""The kernel that copies a picture out, a band of rows on each thread."""

from __future__ import annotations

from limner.jit.calls import call
from limner.jit.compiler import kernel
from limner.jit.control import steps
from limner.jit.dtypes import I32, U8
from limner.jit.memory import Record, layout, pointer_to
from limner.jit.values import Value
from limner.jit.workers import part

_BYTES = pointer_to(U8)
COPY = layout(move=_BYTES, source=_BYTES, target=_BYTES, pitch="i8", size="i8", rows="i4", bands="i4")


@kernel(COPY, I32)
def copy_rows(task: Record, band: Value) -> None:
    """`move` is the C library's `memmove`. The source's rows are `pitch` bytes apart, and each has `size`."""
    for row in steps(*part(task.rows, band, task.bands)):
        wide = row.to(task.size.dtype)
        call(task.move, task.target + wide * task.size, task.source + wide * task.pitch, task.size)
