"""The library's first calls, which import what they need, may come from two threads at once."""

import subprocess
import sys

# One needs scipy.linalg, and the other scipy.ndimage.
FIRST_CALLS = """
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from eigencore import solvers, warping

with ThreadPoolExecutor(2) as threads:
    solved = threads.submit(solvers.scipy_eigenpairs, np.diag([1.0, 2.0]), 1)
    warped = threads.submit(warping.warp, np.eye(4), np.zeros((4, 4, 2)))
print(solved.result()[0][0], round(warped.result().sum()))
"""


def test_two_threads_may_be_the_first_to_need_scipy():
    printed = subprocess.check_output([sys.executable, "-c", FIRST_CALLS], text=True)
    assert printed.split() == ["2.0", "4"]
