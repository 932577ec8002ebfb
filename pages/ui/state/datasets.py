"""Which datasets a visitor may see: the common ones, and their own uploads."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore.io import Contents, Reading, interpret, read
from pages.ui.state import address, choices, visitor
from pages.ui.state.jobs import Progress
from pages.ui.state.store import uploads, weigh

BUILT_IN = "orl"


@dataclass(frozen=True)
class Sent:
    """An uploaded file."""

    name: str  # with its folders
    content: bytes

    def open(self) -> BytesIO:
        file = BytesIO(self.content)
        file.name = self.name
        return file


@dataclass(frozen=True, eq=False)
class Dataset:
    """Faces as first read, and what it takes to read them another way."""

    id: str  # what the address calls it; worthless without the visitor's key
    name: str
    faces: ec.Faces
    contents: Contents | None = None
    reading: Reading | None = None
    file_names: tuple[str, ...] = ()
    photos: Sequence[Sent | Path] = ()  # the files themselves, if they can be aligned another way
    options: dict[str, Any] = field(default_factory=dict)  # what `load` needed besides the files
    digest: str = field(default_factory=secrets.token_hex)  # for caches: this very reading

    @property
    def nbytes(self) -> int:
        images, variables = self.faces.images, self.contents.variables if self.contents else ()
        others = [v.values for v in variables if not np.may_share_memory(v.values, images)]
        return weigh([images, *others, *self.photos])


_common: dict[str, Dataset] = {}


def from_files(
    files: Sequence[Sent | Path], progress: Progress | None = None, **options: Any
) -> Dataset:
    """Read a dataset. Its id is its digest, so a bookmark works again once the files are back."""
    options = {name: value for name, value in options.items() if value is not None}
    contents = read(
        [file.open() if isinstance(file, Sent) else file for file in files],
        resolution=options.get("resolution"),
        progress=progress,
        colour=True,
        align=options.get("align"),
    )
    reading = interpret(contents, shape=options.get("shape"))
    return Dataset(
        reading.faces.digest[:10],
        contents.name,
        reading.faces,
        contents,
        reading,
        tuple(file.name for file in files),
        () if contents.aligned is None else files,
        options,
    )


def show_everyone(dataset: Dataset) -> None:
    """Add a dataset that every visitor sees. The first is the default."""
    _common[dataset.id] = dataset


def common() -> dict[str, Dataset]:
    """What every visitor sees."""
    if BUILT_IN not in _common:
        show_everyone(Dataset(BUILT_IN, "Built-in faces (ORL)", ec.sample()))
    return _common


def available(owner: str) -> dict[str, str]:
    """The ids and names of all that a visitor may open."""
    with uploads.lock:
        keys = [key for key in uploads.items if isinstance(key, tuple) and key[0] == owner]
        own = [uploads.items[key] for key in keys]
    return {dataset.id: dataset.name for dataset in [*common().values(), *own]}


def chosen_id() -> str:
    return choices.DATA.text or next(iter(common()))


def chosen() -> Dataset | None:
    """The dataset that the address names, if this visitor has it."""
    return uploads.get((visitor.key(), chosen_id())) or common().get(chosen_id())


def switch_to(dataset_id: str) -> None:
    """Open a dataset as this tab last had it, and drop the choices that were about another one."""
    if dataset_id != chosen_id():
        _set_aside()[chosen_id()] = {c.name: c.text for c in choices.KEPT_FOR_A_DATASET}
        kept = {choice.name for choice in choices.CARRIED_OVER}
        dropped = dict.fromkeys(address.current().keys() - kept)
        address.change(dropped | _set_aside().pop(dataset_id, {}))
    choices.DATA.set(dataset_id)


def keep(owner: str, dataset: Dataset) -> None:
    """Hold an upload for one visitor, under a name that none of their other datasets has."""
    with uploads.lock:
        taken = {name for other, name in available(owner).items() if other != dataset.id}
        names = (f"{dataset.name} ({n})" if n > 1 else dataset.name for n in count(1))
        name = next(name for name in names if name not in taken)
        uploads.put((owner, dataset.id), replace(dataset, name=name))


def forget_chosen() -> None:
    """Drop the upload in view, and open the default dataset."""
    uploads.pop((visitor.key(), forgotten := chosen_id()))
    switch_to(next(iter(common())))
    _set_aside().pop(forgotten, None)


def _set_aside() -> dict[str, dict[str, str | None]]:
    """By dataset: how its faces were read and cleaned when the visitor left it."""
    return st.session_state.setdefault("set_aside", {})
