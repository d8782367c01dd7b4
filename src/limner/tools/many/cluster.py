"""Runs a job for each of many indices: here, on a Dask cluster that it starts, or on one that is running."""

from __future__ import annotations

import contextlib
import itertools
import logging
import pickle
import tempfile
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from limner.cores import thread_count
from limner.errors import AssetError, LimnerError, LimnerWarning, UsageError, extra
from limner.resources.files import PathLike
from limner.tools.many.baggage import Baggage

# A batch is long enough to hide the scheduler's millisecond or so a task, and small enough to bound memory.
_BATCH_SECONDS, _BATCH_BYTES = 0.2, 16 << 20
_BATCHES_A_WORKER = 3


class Job(Protocol):
    def opened(self, root: Path | None) -> contextlib.AbstractContextManager[Callable[[int], Any]]:
        """Once on each worker. `root` is the folder under which the caller's files now are, if they had to be sent."""


def spread(
    job: Job,
    indices: Sequence[int],
    jobs: int | None = None,
    scheduler: Any = None,
    assets: Callable[[], Iterable[PathLike]] = tuple,
) -> Generator[tuple[int, Any], None, None]:
    """Each index with its result, in order. `scheduler` is an address or a `Client`, whose workers get the `assets`."""
    if jobs is not None and (scheduler is not None or not (isinstance(jobs, int) and jobs >= 1)):
        raise UsageError("give either jobs, a whole number from 1, or a scheduler")
    if not indices:
        return
    if scheduler is None and (jobs or 1) == 1:
        with job.opened(None) as make:
            yield from ((index, make(index)) for index in indices)
        return
    distributed = extra("distributed", "dask")
    from limner.tools.many.worker import Posting

    try:
        posting = Posting(
            job, Baggage.of(() if scheduler is None else assets()), jobs and max(1, thread_count() // jobs)
        )
    except (TypeError, pickle.PicklingError) as error:
        fix = "make scenes, renderers and open files inside the function that builds the scene"
        raise UsageError(f"the job cannot be sent to a worker: {error}", fix=fix) from None
    with _local(distributed, min(jobs, len(indices))) if jobs else _connected(distributed, scheduler) as client:
        name = f"limner-{uuid.uuid4().hex}"
        try:
            with _talking():
                client.register_plugin(posting, name=name)
            yield from zip(indices, _results(client, name, indices))
        finally:
            # The scheduler keeps a plugin that a worker refused, and would give it to every worker that joins. This
            # raises whatever a worker or the connection does, none of which is the reason why the run ended.
            with contextlib.suppress(Exception):
                client.unregister_worker_plugin(name)


@contextlib.contextmanager
def _talking() -> Iterator[None]:
    """Around Dask's own calls. A job's exceptions come back as data, and so are never taken for these."""
    from distributed.client import ClosedClientError, FutureCancelledError
    from distributed.scheduler import KilledWorker

    try:
        yield
    except ImportError as error:
        fix = "install Limner with its dask extra on the scheduler and the workers"
        raise LimnerError(f"the cluster cannot take the job: {error}", fix=fix) from None
    except KilledWorker:
        raise LimnerError("workers keep dying on the same frames", fix="see their logs; memory may be short") from None
    except (FutureCancelledError, ClosedClientError, OSError) as error:
        fix = "once it is back, run again with resume to keep the files that were written"
        raise LimnerError(f"the cluster stopped working on the job: {error}".partition("\n")[0], fix=fix) from None


def _results(client: Any, name: str, indices: Sequence[int]) -> Iterator[Any]:
    """Only a few batches for each worker are under way. The scheduler runs again any whose worker dies."""
    from limner.tools.many.worker import run_batch

    left, numbers, running, size, said = iter(indices), itertools.count(), deque[Any](), 1, set[str]()
    if not (workers := _workers(client)):
        warnings.warn("the scheduler has no workers yet; waiting for some", LimnerWarning, stacklevel=2)
    try:
        while True:
            while len(running) < _BATCHES_A_WORKER * max(workers, 1) and (some := list(itertools.islice(left, size))):
                number = next(numbers)
                with _talking():
                    running.append(client.submit(run_batch, name, some, key=(name, number), priority=-number))
            if not running:
                return
            with _talking():
                results, seconds, notes, error = running.popleft().result()
            for note in (each for each in notes if each not in said):
                said.add(note)
                warnings.warn(note, LimnerWarning, stacklevel=2)
            if error is not None:
                raise pickle.loads(error)
            workers = _workers(client)
            share = min(_BATCH_SECONDS / max(seconds, 1e-6), _BATCH_BYTES / sum(map(len, results)))
            size = max(1, min(int(len(results) * share), 4 * size, len(indices) // (4 * max(workers, 1))))
            yield from map(pickle.loads, results)
    finally:
        for future in running:
            future.release()


def _workers(client: Any) -> int:
    with _talking():
        return len(client.nthreads())


@contextlib.contextmanager
def _local(distributed: Any, workers: int) -> Iterator[Any]:
    """Its workers are threads, each with its job's process. Whoever can talk to it can run code, so it has a key."""
    extra("cryptography", "dask")
    import dask
    from distributed.utils import silence_logging_cmgr

    no_pages: dict[str, Any] = {"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}
    try:
        scratch = tempfile.TemporaryDirectory(prefix="limner-", ignore_cleanup_errors=True)
    except OSError as error:
        fix = "make room on the disk, or set TMPDIR"
        raise AssetError(f"the workers' folder cannot be written: {error.strerror}", fix=fix) from None
    with (
        scratch as folder,
        dask.config.set(no_pages | {"distributed.worker.profile.enabled": False, "temporary-directory": folder}),
        silence_logging_cmgr(logging.CRITICAL),  # The cluster's own silence ends before its event loop does.
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=False,
            host="127.0.0.1",
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextlib.contextmanager
def _connected(distributed: Any, scheduler: Any) -> Iterator[Any]:
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    try:
        client = distributed.Client(scheduler, set_as_default=False, timeout=10)
    except (OSError, ValueError, TypeError) as error:
        fix = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        raise LimnerError(f"cannot reach a Dask scheduler at {scheduler!r}: {error}", fix=fix) from None
    with client:
        yield client
