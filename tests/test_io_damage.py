"""No damaged file ends the process: every outcome is a result or a DataError."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import h5py
import numpy as np
import pandas as pd
import psutil
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

import eigencore as ec
from eigencore.io import _isolation, export, load, read_arrays
from eigencore.io._isolation import isolated
from tests.test_io_support import npy, npz, table, tarred, upload, written, zipped


def test_a_mat_file_that_crashes_scipy_is_refused(small):
    file = written("x.mat", lambda file: savemat(file, {"fea": small.vectors[:10]}))
    damaged = bytearray(file.getvalue())
    damaged[176] = 0  # the type of the values
    for reader in (load, read_arrays):
        with pytest.raises(ec.DataError, match=r"x.mat is cut off or damaged"):
            reader(upload("x.mat", damaged))
    assert_array_equal(load(file).vectors, small.vectors[:10])


@pytest.mark.parametrize(
    "code", ["import os; os.abort()", "while True: pass", "kept = b'x' * 2**29; while True: pass"]
)
def test_a_child_that_crashes_hangs_or_swells_is_ended(monkeypatch, code):
    monkeypatch.setattr(_isolation, "BASE_SECONDS", 1000 if "kept" in code else 0.3)
    monkeypatch.setattr(_isolation, "BASE_MB", 400)
    pid = isolated(os.getpid, 0)
    with pytest.raises(ChildProcessError):
        isolated(partial(exec, code.replace("; while", "\nwhile")), 0)
    assert not psutil.pid_exists(pid)


def test_the_child_is_used_again_unless_it_has_ended():
    pid = isolated(os.getpid, 0)
    assert isolated(os.getpid, 0) == pid != os.getpid()
    psutil.Process(pid).kill()
    psutil.Process(pid).wait()
    assert isolated(os.getpid, 0) != pid


def test_a_script_is_not_run_again_and_leaves_no_child(small, tmp_path):
    savemat(tmp_path / "x.mat", {"fea": small.vectors})
    (tmp_path / "script.py").write_text("import eigencore as ec\nprint(len(ec.load('x.mat')))")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    command = [sys.executable, "-W", "always::ResourceWarning", "script.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("400\n", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["script.py", "x.mat"]


def hdf5(x, y):
    with h5py.File(buffer := io.BytesIO(), "w") as file:
        file["x"], file["y"] = x, y
    return upload("faces.h5", buffer.getvalue())


BUILDERS = {
    "npy": lambda x, y: npy(x),
    "npz": lambda x, y: npz(x=x, y=y),
    "export": lambda x, y: upload("a.npz", export.dataset_npz(ec.Faces.of(x.reshape(6, 14, 12)))),
    "csv": lambda x, y: upload("a.csv", table(np.column_stack([x, y]))),
    "printed": lambda x, y: upload("a.txt", str(x.tolist())),
    "zip": lambda x, y: zipped([npy(x, "a/x.npy"), npy(y, "a/y.npy")]),
    "tar": lambda x, y: tarred([npy(x, "x.npy")]),
    "mat": lambda x, y: written("a.mat", lambda file: savemat(file, {"x": x, "y": y})),
    "hdf5": hdf5,
    "parquet": lambda x, y: upload("a.parquet", pd.DataFrame(x).add_prefix("p").to_parquet()),
    "xlsx": lambda x, y: written("a.xlsx", pd.DataFrame(x).to_excel),
}


@pytest.mark.parametrize("kind", BUILDERS)
def test_seeded_damage_gives_faces_or_a_refusal(small, kind):
    faces = small[::70].resized((14, 12))
    file, rng = BUILDERS[kind](faces.vectors, faces.labels), np.random.default_rng(0)
    assert_array_equal(load(file).images, faces.images)
    for _ in range(3 if kind in ("mat", "hdf5", "parquet", "xlsx") else 40):
        damaged = bytearray(file.getvalue())
        damaged[int(len(damaged) * rng.random() ** 3)] = rng.integers(256)  # mostly in headers
        with suppress(ec.DataError):
            assert np.isfinite(load(upload(file.name, damaged)).images).all()


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(lambda number: isolated(partial(abs, -number), 0), range(30))
    assert list(answers) == list(range(30))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_leaves_its_parents_child_alone():
    code = (
        "import os, sys; from eigencore.io._isolation import isolated\n"
        "pid = isolated(os.getpid, 0)\n"
        "if not os.fork(): sys.exit(isolated(os.getpid, 0) == pid)\n"
        "assert os.wait()[1] == 0 and isolated(os.getpid, 0) == pid"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
