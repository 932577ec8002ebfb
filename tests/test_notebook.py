"""The starter notebook runs in Jupyter, and shows what it promises."""

import nbformat
from nbclient import NotebookClient

from tests.conftest import ROOT


def test_the_starter_notebook_shows_pictures_the_slider_and_the_slip():
    notebook = nbformat.read(ROOT / "notebooks" / "starter.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    *pictures, slider, verdicts = (
        output.data for cell in notebook.cells for output in cell.get("outputs", [])
    )
    assert len(pictures) == 4 and all("image/png" in picture for picture in pictures)
    assert slider["text/html"].startswith("<iframe")
    assert "<table>" in verdicts["text/html"]
    assert "Ascending order" in verdicts["text/plain"]
    assert "project_image – correct" in verdicts["text/plain"]
