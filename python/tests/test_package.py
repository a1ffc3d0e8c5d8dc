"""What is installed, and the values that it passes between processes."""

import importlib.metadata
import multiprocessing
import pickle
from functools import partial
from pathlib import Path

import pytest
from support import PATIENCE_SECONDS, command

import nqueens


def test_the_version_is_the_commands() -> None:
    assert nqueens.__version__ == importlib.metadata.version("nqueens-count")
    assert nqueens.__version__ == command("--version").stdout.split()[1]


def test_the_licences_are_installed() -> None:
    files = importlib.metadata.files("nqueens-count")
    installed = {file.name: file.read_text() for file in files if "licenses" in file.parts}
    originals = Path(__file__).parents[2].glob("LICENSE-*")
    assert len(installed) == 2 and installed == {file.name: file.read_text() for file in originals}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_values_pickle_and_compare(protocol: int) -> None:
    values = [
        *(nqueens.estimate(20, samples=10_000, seed=seed) for seed in (1, 2)),
        nqueens.estimate(3, samples=10),
        *map(nqueens.draw, [(), (0, 0), (1, 3, 0, 2), (2, 0, 3, 1)]),
    ]
    copies = pickle.loads(pickle.dumps(values, protocol))
    assert [values.index(copy) for copy in copies] == list(range(len(values)))
    assert list(map(repr, copies)) == list(map(repr, values))
    assert len({*values, *copies}) == len(values)


def test_a_pool_returns_estimates() -> None:
    estimate = partial(nqueens.estimate, samples=10_000, seed=1)
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        estimates = pool.map_async(estimate, [12, 20]).get(PATIENCE_SECONDS)
    assert estimates == [estimate(12), estimate(20)]


def test_a_warning_names_the_callers_line() -> None:
    with pytest.warns(RuntimeWarning, match="draw more") as caught:
        nqueens.estimate(12, samples=50, seed=1)
    assert [warning.filename for warning in caught] == [__file__]
