"""The app's entry point: `streamlit run app.py`. The `eigencore` command runs this too."""

import sys

import streamlit as st

from eigencore import DataError, cli
from pages.ui import ahead, frame, server
from pages.ui.state import datasets

arguments = cli.parser().parse_intermixed_args()
if arguments.paths:
    try:
        dataset = datasets.from_files(arguments.paths, resolution=arguments.resolution)
    except DataError as error:
        sys.exit(f"eigencore: {error}")
    datasets.show_everyone(dataset)
    ahead.fit_at_once(dataset.faces)

app = st.App(
    frame.main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan
)
