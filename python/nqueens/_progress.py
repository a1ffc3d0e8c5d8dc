"""Those who are told how many units of a count are done."""

from collections.abc import Callable
from typing import Any


class Listener:
    """Ignores what it is told."""

    def tell(self, done: int, total: int) -> None:
        pass

    def close(self) -> None:
        pass


class _Callback(Listener):
    def __init__(self, take_share: Callable[[float], object]) -> None:
        self._take_share = take_share

    def tell(self, done: int, total: int) -> None:
        self._take_share(done / total if total else 1.0)


class _Bar(Listener):
    def __init__(self) -> None:
        from tqdm.auto import tqdm  # type: ignore[import-untyped, unused-ignore]

        self._new_bar = tqdm
        self._bar: Any = None

    def tell(self, done: int, total: int) -> None:
        if self._bar is None:
            # A notebook's widget takes its length when it is made, so the bar waits for the total.
            self._bar = self._new_bar(total=total, initial=done, unit=" units")
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def listener_for(progress: Callable[[float], object] | bool | None) -> Listener:
    if callable(progress):
        return _Callback(progress)
    if progress is None or progress is False:
        return Listener()
    if progress is True:
        return _Bar()
    raise TypeError("progress must be a callable, or True")
