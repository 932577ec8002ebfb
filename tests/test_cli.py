import subprocess
import sys
import tomllib

import pytest

from eigencore import cli
from tests.conftest import ROOT


@pytest.fixture
def command(monkeypatch):
    """Runs the command up to where Streamlit would start, and returns what that would get."""
    monkeypatch.setattr(cli.runpy, "run_module", lambda *_, **__: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["eigencore", *words])
        cli.main()
        return sys.argv[2:]

    return run


def test_paths_and_options_mix(command):
    passed = command("a.npy", "--server.port", "8600", "--resolution", "14x14", "b.txt", "--a.b=c")
    ours = ["a.npy", "--resolution", "14x14", "b.txt"]
    assert passed == [str(ROOT / "app.py"), "--server.port=8600", "--a.b=c", "--", *ours]


def test_only_sharing_leaves_localhost(command):
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    assert config["server"]["address"] == "localhost"
    assert config["browser"]["gatherUsageStats"] is False
    assert command()[1:] == ["--"]
    assert command("--share")[1] == "--server.address=0.0.0.0"


def test_a_bad_path_is_named_without_a_traceback():
    words = [sys.executable, "-m", "eigencore", "nowhere.npy", "--server.headless=true"]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and "nowhere.npy" in done.stderr
    assert "Traceback" not in done.stderr
