"""The threads that a count takes, and those that call the package."""

import re
import sysconfig
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import pytest
from support import PATIENCE_SECONDS, python

import nqueens


@pytest.mark.parametrize(
    ("rayon", "slurm", "threads", "taken"),
    [("", "3", None, 3), ("0", " 1 ", None, 1), ("5", "3", None, 5), ("many", "3", 4, 4)],
)
def test_the_default_threads_are_the_commands(
    rayon: str,
    slurm: str,
    threads: int | None,
    taken: int,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setenv("RAYON_NUM_THREADS", rayon)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", slurm)
    assert nqueens.count(14, threads=threads, checkpoint=tmp_path / "f") == 365596
    assert re.findall(r"threads=(\d+)", (tmp_path / "f").read_text()) == [str(taken)]


def test_a_bad_default_is_named(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("RAYON_NUM_THREADS", raising=False)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "many")
    for function in [nqueens.count, nqueens.estimate]:
        with pytest.raises(ValueError, match="SLURM_CPUS_PER_TASK is 'many'"):
            function(8)


def test_an_estimate_is_the_same_on_any_threads() -> None:
    one, three = (nqueens.estimate(20, samples=10_000, seed=1, threads=it) for it in (1, 3))
    assert one == three
    with pytest.raises(ValueError, match="0 threads"):
        nqueens.estimate(20, threads=0)


def test_progress_stops_a_count_from_its_own_thread() -> None:
    callers = []

    def stop(_share: float) -> None:
        callers.append(threading.current_thread())
        raise CancelledError

    with ThreadPoolExecutor(1) as pool:
        error = pool.submit(nqueens.count, 24, progress=stop).exception(PATIENCE_SECONDS)
        assert isinstance(error, CancelledError)
        assert callers == [pool.submit(threading.current_thread).result()]


@pytest.mark.skipif(bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="there is no GIL")
def test_solutions_do_not_give_a_busy_thread_a_turn_each() -> None:
    taken, lengths_seen, finished = [], set(), threading.Event()

    def keep_busy() -> None:
        while not finished.is_set():
            lengths_seen.add(len(taken))

    threading.Thread(target=keep_busy, daemon=True).start()
    try:
        # Each of these takes long enough for an idle CPU to wake the other thread.
        taken.extend(islice(nqueens.solutions(20), 1000))
    finally:
        finished.set()
    assert taken == sorted(set(taken)) and all(map(nqueens.is_solution, taken))
    assert len(lengths_seen) < len(taken) / 4


def test_threads_can_share_an_iterator() -> None:
    shared = nqueens.solutions(11)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(list, [shared] * 4))
    assert sorted(solution for part in parts for solution in part) == list(nqueens.solutions(11))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is always a GIL")
def test_the_import_leaves_the_gil_off() -> None:
    ran = python("import sys, nqueens; print(sys._is_gil_enabled())")
    assert (ran.stdout, ran.stderr) == ("False\n", "")
