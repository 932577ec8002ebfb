"""Mount a browser component."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

WEB = Path(__file__).parent.with_name("web")
SHARE_THE_PAGE_S_STYLES = ("page", "chart")  # Plotly puts its styles in the page's head


def mount(name: str, script: str = "", style: str = "", **arguments: Any) -> Any:
    """Without `script` and `style`, they are the files of this name in web/."""
    # Registering is per server and repeating it is free, so tests may start many servers.
    component = st.components.v2.component(
        name,
        js=(script or source(f"{name}.js")) + source("component.js"),
        css=style or source(f"{name}.css"),
        isolate_styles=name not in SHARE_THE_PAGE_S_STYLES,
    )
    return component(**arguments)


@cache
def source(*names: str) -> str:
    """These files in web/, end to end."""
    return "".join((WEB / name).read_text("utf-8") for name in names)
