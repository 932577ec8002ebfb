"""The examples in the docs run as they stand, and `make` says what it needs."""

import re
import shutil
import subprocess

import numpy as np
import pytest

import eigencore as ec
from eigencore.lesson import bases
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_a_page_s_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plotly.io.show", lambda *_, **__: None)
    # A stand-in for the reader's own file.
    np.save("YaleB_32x32.npy", ec.sample().resized((32, 32)).images.mT.reshape(400, -1))
    names = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert len(names) > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


def test_the_lecture_s_figures_are_those_of_the_built_in_faces():
    lecture, faces = (ROOT / "docs" / "lecture.md").read_text("utf-8"), ec.sample()
    model = ec.fit(faces)
    overtaken_at = bases.contest(faces, model, held_out=True).overtaken_at
    assert f"cosines win from m = {overtaken_at}: {model.n_faces} faces" in lecture
    assert f"a list of {model.mean.size:,} numbers" in lecture
    assert f"face=9&m={model.rank})" in lecture and faces.is_test[9] and not faces.is_test[0]


def test_the_wrong_python_is_named_and_leaves_nothing_behind(tmp_path):
    for name in ("Makefile", "requirements.txt", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    make = ["make", "run", "PYTHON=false"]  # fails the version check, as another version would
    done = subprocess.run(make, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "needs Python 3.14" in done.stdout
    assert not (tmp_path / ".venv").exists()
