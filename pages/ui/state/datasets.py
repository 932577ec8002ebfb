"""Which datasets a visitor may see: the common ones, and their own uploads."""

import re
import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore import cli
from eigencore.io import Contents, Reading
from pages.ui.state.store import uploads

BUILT_IN = "orl"
COOKIE = "eigencore_visitor"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Faces as first read, and what it takes to read them another way."""

    id: str  # what the URL calls it; worthless without the visitor's key
    name: str
    faces: ec.Faces
    contents: Contents | None = None
    reading: Reading | None = None
    files: tuple[str, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()  # what `load` needed besides the files
    digest: str = field(default_factory=secrets.token_hex)  # for caches: this very reading

    @property
    def nbytes(self) -> int:
        images, variables = self.faces.images, self.contents.variables if self.contents else ()
        others = (v.values for v in variables if not np.may_share_memory(v.values, images))
        return images.nbytes + sum(values.nbytes for values in others)


def from_files(
    contents: Contents, reading: Reading, files: list[str], **options: object
) -> Dataset:
    """Name it by its digest, so that a bookmark works again once the same files are back."""
    given = tuple((name, value) for name, value in options.items() if value)
    faces = reading.faces
    return Dataset(faces.digest[:10], contents.name, faces, contents, reading, tuple(files), given)


@st.cache_resource(show_spinner=False)
def common() -> dict[str, Dataset]:
    """What every visitor sees. The first is the default."""
    found = [
        from_files(contents, reading, [path.name for path in paths], resolution=contents.resolution)
        for paths, contents, reading in cli.opened
    ]
    found.append(Dataset(BUILT_IN, "Built-in faces (ORL)", ec.sample()))
    return {dataset.id: dataset for dataset in found}


def available() -> dict[str, str]:
    """The ids and names of all that this visitor may open."""
    with uploads.lock:
        keys = [key for key in uploads.items if isinstance(key, tuple) and key[0] == visitor()]
        own = [uploads.items[key] for key in keys]
    return {dataset.id: dataset.name for dataset in [*common().values(), *own]}


def find(dataset_id: str) -> Dataset | None:
    """One of this visitor's uploads, or a common dataset."""
    with uploads.lock:
        return uploads.items.get((visitor(), dataset_id)) or common().get(dataset_id)


def keep(dataset: Dataset) -> None:
    """Hold an upload for this visitor alone."""
    with uploads.lock:
        uploads.items[visitor(), dataset.id] = dataset


def forget(dataset_id: str) -> None:
    """Drop one of this visitor's uploads."""
    with uploads.lock:
        uploads.items.pop((visitor(), dataset_id), None)


def visitor() -> str:
    """An unguessable key for this browser."""
    if "visitor" not in st.session_state:
        cookie = str(st.context.cookies.get(COOKIE))
        is_ours = re.fullmatch("[0-9a-f]{64}", cookie)
        st.session_state.visitor = cookie if is_ours else secrets.token_hex(32)
    return st.session_state.visitor


def save_key_in_browser() -> None:
    """A session cookie, so that a reload or a second tab finds the uploads again."""
    if st.context.cookies.get(COOKIE) != visitor():
        script = f"document.cookie = '{COOKIE}={visitor()}; path=/; SameSite=Strict'"
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
