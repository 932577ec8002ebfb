"""Streamlit loads the script of each kind of element when it first draws one, which is slow.

So in a visitor's first pauses, preparing.js asks for one hidden element of each kind.
"""

import streamlit as st

from pages.ui.widgets.chart import SCRIPT
from pages.ui.widgets.component import mount


@st.fragment
def rehearse() -> None:
    """Call this within a hidden container."""
    asked = mount("chart", SCRIPT, key="plotly", on_part_change=lambda: None).get("part")
    if asked == "controls":
        for widget in (st.selectbox, st.multiselect):
            widget("Hidden", [1])
        st.toggle("Hidden")
        st.slider("Hidden")
        st.pagination(2)
        st.metric("Hidden", 1)
        st.html("<i></i>")
        st.markdown("$x$")
        st.latex("x")
    elif asked == "printouts":
        st.table({"Hidden": [1]})
        st.code("x")
