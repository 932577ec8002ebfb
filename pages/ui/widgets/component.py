"""Mount a browser component from the script and style sheet of that name in web/."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


def mount(name: str, *, isolated: bool = True, **arguments: Any) -> None:
    # Registering is per server and repeating it is free, so tests may start many servers.
    st.components.v2.component(name, isolate_styles=isolated, **_sources(name))(**arguments)


@cache
def _sources(name: str) -> dict[str, Any]:
    folder = Path(__file__).parent.with_name("web")
    return {kind: (folder / f"{name}.{kind}").read_text("utf-8") for kind in ("js", "css")}
