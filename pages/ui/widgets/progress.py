"""A bar that follows a job."""

from concurrent.futures import wait
from typing import TypeVar

import streamlit as st

from pages.ui import text
from pages.ui.state.jobs import Job

T = TypeVar("T")


def wait_for(job: Job[T]) -> T:
    """The job's result, with a progress bar until there is one."""
    bar = st.empty()
    while wait([job.outcome], timeout=0.1).not_done:
        done, doing = job.progress
        bar.progress(done, text.plain(doing))
    bar.empty()
    return job.result()
