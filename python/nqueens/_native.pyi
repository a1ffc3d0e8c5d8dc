from collections.abc import Iterable, Iterator
from typing import SupportsIndex, TypeAlias, final

from typing_extensions import Self

__all__ = [
    "MAX_PLACEMENT_SIZE",
    "VERSION",
    "Drawing",
    "Estimate",
    "Job",
    "count",
    "estimate",
    "find",
    "is_solution",
    "solutions",
]

_Squares: TypeAlias = Iterable[Iterable[SupportsIndex]]

MAX_PLACEMENT_SIZE: int
VERSION: str

@final
class Estimate:
    def __new__(
        cls, log10: float | None, log10_low: float | None, log10_high: float | None
    ) -> Self: ...
    @property
    def log10(self) -> float | None: ...
    @property
    def log10_low(self) -> float | None: ...
    @property
    def log10_high(self) -> float | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Drawing:
    def __new__(cls, placement: Iterable[SupportsIndex]) -> Self: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Job:
    def __iter__(self) -> Self: ...
    def __next__(self) -> tuple[int, int] | str | None: ...
    def stop(self) -> None: ...
    def answer(self) -> int | Estimate: ...

def count(
    n: SupportsIndex,
    queens: _Squares,
    blocked: _Squares,
    unique: bool,
    threads: SupportsIndex | None,
    method: str,
    checkpoint: str | None,
    gpu: bool | tuple[int, ...],
) -> Job: ...
def solutions(
    n: SupportsIndex, queens: _Squares, blocked: _Squares, unique: bool
) -> Iterator[tuple[int, ...]]: ...
def find(n: SupportsIndex, queens: _Squares, blocked: _Squares) -> tuple[int, ...] | None: ...
def is_solution(placement: Iterable[SupportsIndex]) -> bool: ...
def estimate(
    n: SupportsIndex,
    queens: _Squares,
    blocked: _Squares,
    samples: SupportsIndex | None,
    seconds: float | None,
    seed: SupportsIndex | None,
    threads: SupportsIndex | None,
) -> Job: ...
