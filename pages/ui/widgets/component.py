"""Mount a browser component from the script and style sheet of that name."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

WEB = Path(__file__).parent.with_name("web")
SHARE_THE_PAGE_S_STYLES = ("page", "chart")  # Plotly puts its styles in the page's head


def mount(name: str, folder: Path = WEB, **arguments: Any) -> Any:
    # Registering is per server and repeating it is free, so tests may start many servers.
    isolated = name not in SHARE_THE_PAGE_S_STYLES
    component = st.components.v2.component(name, isolate_styles=isolated, **_sources(folder, name))
    return component(**arguments)


@cache
def _sources(folder: Path, name: str) -> dict[str, Any]:
    return {kind: (folder / f"{name}.{kind}").read_text("utf-8") for kind in ("js", "css")}
