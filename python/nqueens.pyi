"""Counts the solutions of the N-Queens problem. Rows and columns count from 0."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from typing import Literal, SupportsIndex, TypeAlias, final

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

_Squares: TypeAlias = Iterable[Iterable[SupportsIndex]]

@final
class Estimate:
    @property
    def log10(self) -> float | None: ...
    @property
    def log10_low(self) -> float | None: ...
    @property
    def log10_high(self) -> float | None: ...

@final
class Drawing:
    def _repr_svg_(self) -> str: ...

def count(
    n: SupportsIndex,
    *,
    queens: _Squares = ...,
    blocked: _Squares = ...,
    unique: bool = False,
    threads: SupportsIndex | None = None,
    method: Literal["auto", "rows", "checkerboard"] = "auto",
    checkpoint: str | PathLike[str] | None = None,
    progress: Callable[[float], object] | bool | None = None,
) -> int: ...
def solutions(
    n: SupportsIndex, *, queens: _Squares = ..., blocked: _Squares = ..., unique: bool = False
) -> Iterator[tuple[int, ...]]: ...
def find(
    n: SupportsIndex, *, queens: _Squares = ..., blocked: _Squares = ...
) -> tuple[int, ...] | None: ...
def is_solution(placement: Iterable[SupportsIndex]) -> bool: ...
def estimate(
    n: SupportsIndex,
    *,
    queens: _Squares = ...,
    blocked: _Squares = ...,
    samples: SupportsIndex | None = None,
    seconds: float | None = None,
    seed: SupportsIndex | None = None,
) -> Estimate: ...
def draw(placement: Iterable[SupportsIndex]) -> Drawing: ...
