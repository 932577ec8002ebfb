import os
from pathlib import Path

import pytest

import eigencore as ec

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared" / "data"


def unavailable(reason):
    """Skip on a developer's machine; in CI, where everything must run, fail."""
    (pytest.fail if os.environ.get("EIGENCORE_TEST_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def reference():
    """The folder of real datasets, which may not be redistributed."""
    if not REFERENCE.is_dir():
        unavailable("the reference datasets are not in ../shared/data")
    return REFERENCE


@pytest.fixture(scope="session")
def small():
    """The built-in faces at 28x23."""
    return ec.sample().resized((28, 23))
