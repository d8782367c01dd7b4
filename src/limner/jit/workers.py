"""Threads that run one kernel together. They are started when first needed, and again in a forked child.

A helper never leaves native code, so handing it work involves neither the GIL nor, while it is still spinning after the
last task, the operating system.
"""

from __future__ import annotations

import ctypes
import os
import threading

import numpy as np

from limner.cores import MAX_THREADS
from limner.jit.calls import call, pause
from limner.jit.compiler import Kernel, kernel
from limner.jit.control import loop, once, steps, when
from limner.jit.dtypes import I32, U8
from limner.jit.memory import Record, address_of, allocate, layout, pointer_to
from limner.jit.values import Operand, Value

_SPINS = 10_000  # About 0.2 ms: longer than the gap between a frame's passes.

_ADDRESS = pointer_to(U8)
# A semaphore for one waiter, which sleeps on `lock` when the count is negative. The locks are the interpreter's.
_SIGNAL = layout(count=("i4", 16), lock=_ADDRESS, acquire=_ADDRESS, release=_ADDRESS)
_HELPER = layout(offered=("i4", 16), task=_ADDRESS, argument=_ADDRESS, start=_SIGNAL, done=_SIGNAL)


def run(task: Kernel, argument: int, shares: int) -> None:
    """Call a kernel with `argument` and each number below `shares`, side by side, and return when all have.

    None may wait for another: the caller runs the first, and then any that no helper has taken.
    """
    if shares == 1:
        return task.call(argument, 0)
    try:
        crew = _idle.pop()
    except IndexError:
        crew = _Crew()
    try:
        crew.run(task, argument, shares)
    finally:
        _idle.append(crew)


def part(count: Value, share: Value, shares: Value, first: Operand = 0) -> tuple[Value, Value]:
    """In a kernel: the start and end of a share's even part of `count` things that are numbered from `first`."""
    return first + count * share // shares, first + count * (share + 1) // shares


class _Crew:
    """The helpers of one caller at a time."""

    def __init__(self) -> None:
        self._helpers, self._size = allocate(_HELPER, MAX_THREADS), 1  # The first is the caller.
        self._address, self._lead, self._serve = address_of(self._helpers), _lead(), _serve()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))  # Its threads may still spin while the interpreter exits.

    def run(self, task: Kernel, argument: int, shares: int) -> None:
        while self._size < shares:
            helper = self._helpers[self._size]
            _initialise(helper["start"])
            _initialise(helper["done"])
            arguments = self._address, self._size
            self._size += 1
            threading.Thread(target=self._serve.call, args=arguments, name="limner-worker", daemon=True).start()
        self._lead.call(self._address, task.address, argument, shares)


def _initialise(signal: np.void) -> None:
    api = ctypes.pythonapi
    lock = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", api))()
    api.PyThread_acquire_lock(ctypes.c_void_p(lock), 1)
    signal["lock"] = lock
    for name in ("acquire", "release"):
        signal[name] = ctypes.cast(api[f"PyThread_{name}_lock"], ctypes.c_void_p).value or 0


@kernel(_HELPER, _HELPER, _HELPER, I32)
def _lead(helpers: Record, task: Record, argument: Record, shares: Value) -> None:
    """Only the addresses of `task` and `argument` are used."""
    for share in steps(1, shares):
        helper = helpers[share]
        helper.task, helper.argument = task, argument
        helper.offered.atomic("xchg", 1)
        _post(helper.start)
    call(helpers[1].task, argument, 0)
    for share in steps(1, shares):
        _take(helpers[share], share)
    for share in steps(1, shares):
        _wait(helpers[share].done)


@kernel(_HELPER, I32)
def _serve(helpers: Record, share: Value) -> None:
    with loop():
        _wait(helpers[share].start)
        _take(helpers[share], share)


def _take(helper: Record, share: Value) -> None:
    with when(helper.offered.atomic("xchg", 0) != 0):
        call(helper.task, helper.argument, share)
        _post(helper.done)


def _post(signal: Record) -> None:
    with when(signal.count.atomic("add", 1) < 0):
        call(signal.release, signal.lock)


def _wait(signal: Record) -> None:
    with once() as spinning:
        for _ in steps(0, _SPINS):
            spinning.leave_if(signal.count.acquire() > 0)
            pause()
    with when(signal.count.atomic("add", -1) <= 0):
        call(signal.acquire, signal.lock, 1)


_idle: list[_Crew] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
