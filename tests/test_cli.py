import sys
import tomllib

import numpy as np
import pytest

from eigencore import cli
from tests.conftest import ROOT


@pytest.fixture
def command(monkeypatch):
    """Runs the command up to where Streamlit would start, and returns what that would get."""
    monkeypatch.setattr(cli, "opened", [])
    monkeypatch.setattr(cli.runpy, "run_module", lambda *_, **__: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["eigencore", *map(str, words)])
        cli.main()
        return sys.argv[2:]

    return run


def test_paths_and_options_mix(command, small, tmp_path):
    faces, labels = tmp_path / "faces.npy", tmp_path / "labels.txt"
    np.save(faces, small.images)
    np.savetxt(labels, small.labels, "%d")
    passed = command(faces, "--server.port", 8600, "--resolution", "14x14", labels, "--a.b=c")
    assert passed == [str(ROOT / "app.py"), "--server.port=8600", "--a.b=c"]
    ((_, _, reading),) = cli.opened
    assert (reading.faces.shape[0], len(reading.faces.people)) == (14, 40)


def test_only_sharing_leaves_localhost(command):
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "localhost"
    assert config["browser"]["gatherUsageStats"] is False
    assert command()[1:] == []
    assert command("--share")[1:] == ["--server.address=0.0.0.0"]


def test_a_bad_path_is_named_without_a_traceback(command, capsys):
    with pytest.raises(SystemExit, match="1"):
        command("nowhere.npy")
    assert "nowhere.npy" in capsys.readouterr().err
