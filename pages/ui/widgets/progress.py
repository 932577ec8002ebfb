"""The bar that follows a job."""

import streamlit as st

from pages.ui.state.jobs import Job


def wait_for[T](job: Job[T]) -> T:
    """The job's result, with a progress bar until there is one."""
    job.bar.follow(job.outcome, st.empty())
    return job.result()
