"""Reads iterables to their end, since Python code must not run beneath Rust (see src/job.rs)."""

import operator
from collections.abc import Iterable
from itertools import islice
from typing import SupportsIndex, TypeAlias

from ._native import MAX_PLACEMENT_SIZE

Squares: TypeAlias = Iterable[Iterable[SupportsIndex]]


def integers(values: Iterable[SupportsIndex], longest: int = MAX_PLACEMENT_SIZE) -> tuple[int, ...]:
    """Takes one more than `longest`, so that an endless iterable is refused as too long."""
    return tuple(map(operator.index, islice(values, longest + 1)))


def board(queens: Squares, blocked: Squares) -> tuple[Squares, Squares]:
    return _squares("queens", queens), _squares("blocked", blocked)


def _squares(name: str, squares: Squares) -> Squares:
    try:
        return [integers(square, longest=2) for square in islice(squares, MAX_PLACEMENT_SIZE)]
    except TypeError as error:
        raise TypeError(f"{name} must be a list of (row, column): {error}") from error


def devices(gpu: bool | Iterable[SupportsIndex]) -> bool | tuple[int, ...]:
    if isinstance(gpu, bool):
        return gpu
    try:
        return integers(gpu)
    except TypeError as error:
        raise TypeError("gpu must be True, False, or a list of device numbers like [0]") from error
