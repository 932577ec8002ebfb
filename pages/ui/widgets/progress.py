"""The bar that follows a job."""

from typing import TypeVar

import streamlit as st

from pages.ui.state.jobs import Job

T = TypeVar("T")


def wait_for(job: Job[T]) -> T:
    """The job's result, with a progress bar until there is one."""
    job.bar.follow(job.outcome, st.empty())
    return job.result()
