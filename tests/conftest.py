import os
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import eigencore as ec
from tests.browser import CHROMIUM, chromium, new_visitor, serve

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


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        unavailable("no chromium on the PATH, and CHROMIUM is not set")
    expect.set_options(timeout=60_000)
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def url():
    with serve() as server:
        yield server.url


@pytest.fixture
def page(browser):
    """A new visitor's tab, which must meet no error in Python or in the browser."""
    page, errors = new_visitor(browser), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors and not page.get_by_test_id("stException").count()
    page.context.close()


@pytest.fixture
def class_file(small, tmp_path):
    np.savez(tmp_path / "class.npz", faces=small.images[:60], labels=small.labels[:60])
    return tmp_path / "class.npz"
