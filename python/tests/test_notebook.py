"""The progress bar, as a widget in a real Jupyter kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from support import PATIENCE_SECONDS


def test_the_bar_is_as_long_as_the_count(tmp_path: Path) -> None:
    source = "import nqueens; nqueens.count(16, checkpoint='f', progress=True)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    NotebookClient(notebook, timeout=PATIENCE_SECONDS).execute(cwd=tmp_path)
    (saved,) = notebook.metadata.widgets.values()
    widgets = saved["state"].values()
    (bar,) = [it["state"] for it in widgets if it["model_name"] == "FloatProgressModel"]
    units = (tmp_path / "f").read_text().count("\nunit ")
    assert units > 1 and (bar["value"], bar["max"], bar["bar_style"]) == (units, units, "success")
    # tqdm shrinks a bar that has no total to a stub.
    assert saved["state"][bar["layout"].removeprefix("IPY_MODEL_")]["state"]["width"] is None
