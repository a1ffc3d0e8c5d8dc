"""Counts the solutions of the N-Queens problem. Rows and columns count from 0."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, SupportsIndex, cast

from . import _arguments, _native
from ._arguments import Squares as _Squares
from ._jobs import run as _run
from ._native import Drawing, Estimate
from ._progress import listener_for as _listener_for

__all__ = [
    "Drawing",
    "Estimate",
    "count",
    "draw",
    "estimate",
    "find",
    "is_solution",
    "solutions",
]
__version__: str = _native.VERSION


def count(
    n: SupportsIndex,
    *,
    queens: _Squares = (),
    blocked: _Squares = (),
    unique: bool = False,
    threads: SupportsIndex | None = None,
    method: Literal["auto", "rows", "checkerboard"] = "auto",
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[float], object] | bool | None = None,
    gpu: bool | Iterable[SupportsIndex] = False,
) -> int:
    """Counts the solutions on an n × n board, for n up to 32.

    `queens` and `blocked` are squares, as (row, column) from 0. With `unique`, solutions that
    differ by a rotation or a reflection count once. `checkpoint` names a file or a folder to save
    to and to resume from, as in the command. `progress` is a callable that takes the share
    done, or True for a tqdm bar. `gpu` is True for the strongest GPU, or a list of OpenCL devices'
    numbers. A count that contradicts a published one raises RuntimeError.
    """
    board, listener = _arguments.board(queens, blocked), _listener_for(progress)
    path = None if checkpoint is None else os.fspath(checkpoint)
    job = _native.count(n, *board, unique, threads, method, path, _arguments.devices(gpu))
    return cast(int, _run(job, listener))


def solutions(
    n: SupportsIndex, *, queens: _Squares = (), blocked: _Squares = (), unique: bool = False
) -> Iterator[tuple[int, ...]]:
    """A lazy iterator of the solutions, in lexicographic order, for n up to 32.

    Each is a tuple with the queen's column in each row, from 0. With `unique`, it gives only the
    least of each class under rotation and reflection.
    """
    return _native.solutions(n, *_arguments.board(queens, blocked), unique)


def find(
    n: SupportsIndex, *, queens: _Squares = (), blocked: _Squares = ()
) -> tuple[int, ...] | None:
    """One solution, or None. An open board may have n up to 10,000,000, and any other up to 32."""
    return _native.find(n, *_arguments.board(queens, blocked))


def is_solution(placement: Iterable[SupportsIndex]) -> bool:
    """Whether queens in these columns, one in each row, are on the board and at peace."""
    return _native.is_solution(_arguments.integers(placement))


def estimate(
    n: SupportsIndex,
    *,
    queens: _Squares = (),
    blocked: _Squares = (),
    samples: SupportsIndex | None = None,
    seconds: float | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
) -> Estimate:
    """Estimates the count by random sampling.

    An open board may have n up to 1,000, and any other up to 32. Give `samples` or `seconds`; the
    default takes a few seconds. The same `seed` and `samples` give the same answer, on any number
    of threads.
    """
    job = _native.estimate(n, *_arguments.board(queens, blocked), samples, seconds, seed, threads)
    return cast(Estimate, _run(job, _listener_for(None)))


def draw(placement: Iterable[SupportsIndex]) -> Drawing:
    """A picture of queens in these columns, one in each row, for a notebook to show."""
    return Drawing(_arguments.integers(placement))
