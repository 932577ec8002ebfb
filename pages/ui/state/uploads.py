"""Read uploaded files in the background, so that no click or page change can interrupt it."""

import logging
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

import eigencore as ec
from eigencore.checking import MAX_ANSWER_MB
from eigencore.images import Shape
from eigencore.io import NotImages
from pages.ui.state import choices, datasets, visitor, work
from pages.ui.state.answers import Answers
from pages.ui.state.cores import HALF_THE_CORES
from pages.ui.state.datasets import Sent
from pages.ui.state.jobs import Job, Progress
from pages.ui.state.kinds import reset
from pages.ui.state.photo import Photo
from pages.ui.state.store import models

MOST_MEGABYTES = {
    "dataset": st.get_option("server.maxUploadSize"),
    "answers": 4 * MAX_ANSWER_MB,  # for a class; one student's are held to the checker's limit
    "photo": 60,
}
REFUSED = "refused files"

type Show = Callable[[], None]  # makes the choices that put a finished upload on screen

_readers = ThreadPoolExecutor(16, "upload")
# A class sends its photos all at once. Taking turns leaves other visitors their share of the cores.
_photo_readers = ThreadPoolExecutor(HALF_THE_CORES, "photo")


@dataclass(frozen=True)
class Refusal:
    """Why something was not done, and the way out if the page can offer one."""

    message: str
    resolution: Shape | None = None  # a size at which the files would fit
    needs_shape: bool = False  # they would be read if their size were given
    id: str = field(default_factory=secrets.token_hex)  # tells this tab's files from another's


def start(owner: str, kind: str, files: Sequence[Sent], **options: Any) -> str:
    """Begin to read a dataset, a photo or answers. Returns the id for `choices.UPLOAD`."""

    def take(progress: Progress) -> Show | Refusal:
        try:
            if kind == "dataset":
                return _take_dataset(owner, files, progress, **options)
            if kind == "photo":
                return partial(_show_photo, work.keep(owner, Photo.of(files[0].open())))
            return partial(_show_answers, work.keep(owner, Answers.of(files)))
        except ec.DataError as error:
            return Refusal(str(error))
        except Exception:
            logging.exception("An upload could not be read")
            return Refusal("Those files could not be read. The app's terminal has the details.")

    return work.keep(owner, Job(take, _photo_readers if kind == "photo" else _readers))


def photo_turn() -> Future[None]:
    """Comes true when the next photo to be started has come to the head of the queue."""
    return _photo_readers.submit(lambda: None)


def read_again(**options: Shape) -> None:
    """Give the dataset that this tab was refused another try."""
    if files := _refused_files():
        choices.UPLOAD.set(start(visitor.key(), "dataset", files, **options))
    else:
        refuse(Refusal("The app no longer has those files. Upload them again."))


def refuse(refusal: Refusal) -> None:
    """Show this until the visitor's next choice."""
    st.session_state.refusal = refusal


def dismiss() -> None:
    if _refused_files():
        models.pop((REFUSED, visitor.key()))
    st.session_state.pop("refusal", None)


def _refused_files() -> Sequence[Sent] | None:
    """Only a visitor's last refused files are kept, and those may be from another tab."""
    shown = st.session_state.get("refusal")
    kept = models.get((REFUSED, visitor.key())) or {}
    return kept.get(shown.id) if shown else None


def _take_dataset(
    owner: str, files: Sequence[Sent], progress: Progress, **options: Any
) -> Show | Refusal:
    models.pop((REFUSED, owner))
    try:
        dataset = datasets.from_files(files, progress, **options)
    except ec.DataError as error:
        needs_shape = isinstance(error, NotImages) or "shape" in options
        refusal = Refusal(str(error), getattr(error, "resolution", None), needs_shape)
        if refusal.resolution or needs_shape:
            # Here they cannot push out anybody's work.
            models.put((REFUSED, owner), {refusal.id: files})
        return refusal
    datasets.keep(owner, dataset)
    return partial(datasets.switch_to, dataset.id)


def _show_photo(photo_id: str) -> None:
    work.show(choices.OWN_PHOTO, photo_id)
    reset(choices.POSING, *choices.FRAME)


def _show_answers(answers_id: str) -> None:
    work.show(choices.ANSWERS, answers_id)
    reset(choices.IS_CLASS, choices.STUDENT)
