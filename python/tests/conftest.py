from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """The command saves its automatic checkpoints there."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
