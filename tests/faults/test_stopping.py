import os
import signal
from pathlib import Path

import psutil
import pytest
from PIL import Image

from tests.faults.processes import LIMNER, contents, finished, python, started, wait

LONG = *LIMNER, "render", "noise.frag", "--size=16", "--frames=900000"


@pytest.fixture(autouse=True)
def ctrl_c_is_heeded():
    """A suite that runs in the background would hand its deafness down."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(("number", "name"), [(signal.SIGINT, "a.gif"), (signal.SIGTERM, "a.mp4"), (1, "a.gif")])
def test_a_stopped_movie_leaves_the_old_one_and_nothing_else(number, name):
    Path("out", name).write_text("old")
    with started(*LONG, "-o", f"out/{name}") as process:
        wait(process, lambda: len(list(Path("out").iterdir())) > 1)
        process.send_signal(number)
        os.killpg(process.pid, number)  # As `timeout` does.
        status, out, errors = finished(process)
    assert status in (128 + number, -number)  # The second signal may come after the cleaning.
    assert (out, errors, contents()) == ("", "", {f"out/{name}": b"old"})


def test_workers_end_with_the_command_and_leave_only_whole_frames(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with started(*LONG, "-o", "out/%d.png", "--jobs=2", env=os.environ | {"TMPDIR": str(scratch)}) as process:
        wait(process, Path("out/3.png").exists)
        workers = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert finished(process) == (130, "", "")
    assert workers and not any(worker.is_running() for worker in workers)
    assert not list(scratch.iterdir())
    assert set(contents()) == {f"out/{index}.png" for index in range(len(contents()))}
    for name in contents():
        with Image.open(name) as image:
            image.verify()


def test_dask_is_silent_until_its_loop_has_stopped():
    """A send that an interrupt cut short may be logged in the last moment of the cluster."""
    script = """
import logging
from distributed.deploy.cluster import Cluster
from limner.cli import main
close = Cluster._close
async def late(self):
    print("closing")
    logging.getLogger("distributed.batched").info("Batched Comm Closed")
    await close(self)
Cluster._close = late
main("render noise.frag --size=16 --frames=2 -o out/%d.png --jobs=2".split())
"""
    status, out, errors = python("-c", script)
    assert (status, "closing" in out, errors) == (0, True, "")


def test_a_worker_that_is_still_importing_ignores_ctrl_c():
    Path("pickle.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\nraise SystemExit(7)")
    script = "import sys; from limner.tools.parallel import Process; sys.path.insert(0, '.')\n"
    _, out, errors = python("-P", "-c", script + "print(Process(1).call(abs, 1))")
    assert (out, errors) == ("the process that worked on it ended with status 7\n", "")


@pytest.mark.parametrize(
    "script",
    [
        "class Doomed:\n def __del__(self): stop()\nDoomed()\nwhile True: time.sleep(0.01)",
        "try: stop()\nexcept KeyboardInterrupt: raise SystemExit(3)",
    ],
    ids=["in a finaliser", "turned into another exit"],
)
def test_an_interrupt_is_not_lost(script):
    Path("a.py").write_text(f"import signal, time\ndef stop(): signal.raise_signal(signal.SIGINT)\n{script}")
    status, _, errors = python(*LIMNER, "render", "a.py", "-o", "out/a.png")
    assert status == 130 and "Traceback" not in errors


def test_an_interrupt_while_the_engine_is_imported():
    Path("numpy.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    assert python(*LIMNER, "render", "noise.frag", "-o", "out/a.png") == (130, "", "")


def test_nohup_is_obeyed():
    Path("a.py").write_text("import signal, limner\nsignal.raise_signal(signal.SIGHUP)\nscene = limner.Scene()")
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert python(*LIMNER, "render", "a.py", "-o", "out/a.png", "--size=2")[0] == 0
    finally:
        signal.signal(signal.SIGHUP, before)
