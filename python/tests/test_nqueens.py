import itertools
import multiprocessing
import random
import runpy
import signal
import sys
import threading
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import command

import nqueens


def at_peace(columns):
    pairs = itertools.combinations(enumerate(columns), 2)
    return all(abs(one - other) not in (0, below - row) for (row, one), (below, other) in pairs)


def test_the_sequence():
    assert [nqueens.count(n) for n in range(9)] == [1, 1, 0, 0, 2, 10, 4, 40, 92]
    assert nqueens.count(8, unique=True) == len(list(nqueens.solutions(8, unique=True))) == 12
    for method in ["rows", "checkerboard"]:
        assert nqueens.count(np.int64(12), method=method, threads=3) == 14200


def test_random_boards_equal_plain_enumeration():
    draw = random.Random(1)
    for _ in range(60):
        n = draw.randint(4, 7)
        squares = list(itertools.product(range(n), repeat=2))
        queens, blocked = draw.sample(squares, draw.randint(0, 1)), draw.sample(squares, 3)
        expected = [
            columns
            for columns in itertools.permutations(range(n))
            if at_peace(columns)
            and all(columns[row] == column for row, column in queens)
            and all(columns[row] != column for row, column in blocked)
        ]
        board = {"queens": queens, "blocked": np.array(blocked)}
        assert list(nqueens.solutions(n, **board)) == expected
        assert nqueens.count(n, **board) == len(expected)
        assert nqueens.find(n, **board) in (expected or [None])


def test_placements():
    for columns in itertools.product(range(-1, 5), repeat=4):
        assert nqueens.is_solution(columns) == (columns in [(1, 3, 0, 2), (2, 0, 3, 1)])
    assert nqueens.is_solution(np.array(nqueens.find(1000), dtype=np.uint16))
    assert not nqueens.is_solution([10**30])
    assert at_peace(next(nqueens.solutions(20)))
    drawing = nqueens.draw((1, 3, 0, 2))
    assert ElementTree.fromstring(drawing._repr_svg_()).tag.endswith("svg")
    assert str(drawing).splitlines()[0] == ". Q . ."


def test_an_estimate():
    estimate = nqueens.estimate(20, samples=10_000, seed=1)
    assert estimate.log10_low < np.log10(39_029_188_884) < estimate.log10_high
    assert str(estimate).startswith("3.") and "e10 (95% interval" in str(estimate)
    assert str(nqueens.estimate(1, samples=1000)).startswith("1.000 (")
    assert nqueens.estimate(4, queens=[(0, 0)], seconds=0.01).log10 is None


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: nqueens.count(33), ValueError, "use 0 to 32"),
        (lambda: nqueens.count(-1), ValueError, "negative"),
        (lambda: nqueens.count(8.0), TypeError, "integer"),
        (lambda: nqueens.count(8, threads=0), ValueError, "threads"),
        (lambda: nqueens.count(8, method="fast"), ValueError, "no method"),
        (lambda: nqueens.count(8, queens=[(8, 0)]), ValueError, "count from 0"),
        (lambda: nqueens.count(8, queens=[(1, 2, 3)]), ValueError, "row, column"),
        (lambda: nqueens.count(8, queens=(1, 2)), TypeError, "queens"),
        (lambda: nqueens.count(8, queens=[(0, 1)], unique=True), ValueError, "symmetry"),
        (lambda: nqueens.count(8, progress=1), TypeError, "callable"),
        (lambda: nqueens.count(8, checkpoint="absent/f"), FileNotFoundError, "absent/f"),
        (lambda: nqueens.count(8, checkpoint=__file__), OSError, "not a checkpoint"),
        (lambda: nqueens.find(10**12), ValueError, "too large"),
        (lambda: nqueens.estimate(8, seconds=float("nan")), ValueError, "above zero"),
        (lambda: nqueens.is_solution([0.5]), TypeError, "integer"),
        (lambda: nqueens.draw([1, 2]), ValueError, "off the"),
        (lambda: nqueens.draw(range(2001)), ValueError, "up to n = 2000"),
        (lambda: nqueens.find(8, blocked=[itertools.count()]), ValueError, "row, column"),
    ],
)
def test_bad_input(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_progress(capsys):
    shares = []
    nqueens.count(16, progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    nqueens.count(16, progress=True)
    assert "100%" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        nqueens.count(28, progress=lambda _: 1 / 0)


@pytest.fixture
def ctrl_c_is_heard():
    """A shell's background job starts with SIGINT ignored, and Python then sets no handler."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c_is_heard")
def test_ctrl_c_from_another_thread_saves_for_the_command_and_back(tmp_path):
    file, begun = tmp_path / "q19.ckpt", threading.Event()
    # The other thread runs only if the count has let go of the GIL.
    threading.Thread(target=lambda: begun.wait() and signal.raise_signal(signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        nqueens.count(19, threads=1, checkpoint=file, progress=lambda done: done and begun.set())
    stopped = command(19, "--checkpoint", file, "--time-limit", "1ns")
    assert stopped.returncode == 3 and "resumed" in stopped.stderr
    shares = []
    assert nqueens.count(19, checkpoint=file, progress=shares.append) == 4968057848
    assert shares[0] > 0
    assert command("merge", file).stdout == "4968057848\n"


def test_a_count_that_contradicts_the_published_one_raises(tmp_path):
    file = tmp_path / "f"
    nqueens.count(1, checkpoint=file)
    header = file.read_text().splitlines()[0]
    job, record = header[header.index("n=") : header.index(" shard=")], "unit 0 9 000000000001 0"
    file.write_text(f"{header}\n{record} {zlib.crc32(f'{job} {record}'.encode()):08x}\n")
    with pytest.raises(RuntimeError, match="MISMATCH"):
        nqueens.count(1, checkpoint=file)


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_a_pool_after_the_parent_has_counted(start):
    nqueens.count(16)
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map_async(nqueens.count, [8, 16]).get(timeout=120) == [92, 14772512]


def test_the_example(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["heat_map.py", "8", str(tmp_path / "map.png")])
    shares = runpy.run_path(str(Path(__file__).parents[1] / "examples/heat_map.py"))["shares"]
    assert [round(share * 0.92) for share in shares[0]] == [4, 8, 16, 18, 18, 16, 8, 4]
    assert (tmp_path / "map.png").stat().st_size > 1000
