"""Tell one browser from another, by an unguessable key in a cookie."""

import re
import secrets
from collections.abc import Mapping

import streamlit as st

COOKIE = "eigencore_visitor"


def key() -> str:
    """This session's visitor. Without cookies, each session is a visitor of its own."""
    return st.session_state.setdefault("visitor", key_in(st.context.cookies) or new_key())


def key_in(cookies: Mapping[str, str]) -> str | None:
    """The key among these cookies, if it is one of ours."""
    found = re.fullmatch("[0-9a-f]{64}", str(cookies.get(COOKIE)))
    return found[0] if found else None


def new_key() -> str:
    return secrets.token_hex(32)
