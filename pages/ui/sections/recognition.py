"""Recognition: one face step by step, the scores, the Fisherfaces and the closer looks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import eigencore as ec
from eigencore.figures import recognition as charts
from eigencore.figures import variance
from eigencore.figures.style import rounded
from eigencore.recognition import Curve, Recognition
from pages.ui import text
from pages.ui.state import choices, results
from pages.ui.state.fits import Fit, first_of, is_staged, model_of
from pages.ui.state.idle import Task
from pages.ui.state.store import models, small_results
from pages.ui.state.view import OWN_HOLDOUT, View, has_repeats
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.gallery import (
    Tile,
    eigenface_tiles,
    face_thumbnail,
    face_tile,
    gallery,
    numbered_tiles,
)
from pages.ui.widgets.meters import Colour, Meter, Reading, meters, pack

STRIP = 14
PLACES = ("Nearest training face", "Second nearest", "Third nearest", "Fourth nearest")
USUAL = {"method": "eigenfaces", "skip": 0, "distance": "euclidean", "whiten": False}
PARTIAL_FITS = (200, 400, 800)  # numbers of components, for a large dataset
NO_WEIGHTS = "At m = 0 there is nothing to compare."


class ScoredView(View):
    """The visitor's view, with some labelled faces held out if none is already."""

    @property
    def faces(self) -> ec.Faces:
        return _scored(super().faces)

    @property
    def model(self) -> ec.Model:
        return _fit_for(self.faces, self.m_needs + choices.SKIP.get()).model


def first_visit(faces: ec.Faces) -> list[Task]:
    """The slow parts of the page at its default settings."""
    usual: list[dict[str, Any]] = [USUAL, {"method": "fisherfaces"}]
    parts = (results.accuracy_curve, _prepare)
    return [partial(_ahead, faces, part, settings) for settings in usual for part in parts]


def first_clicks(faces: ec.Faces) -> list[Task]:
    """The slowest parts of what one click on that page may ask for."""
    curves = [partial(_ahead, faces, results.accuracy_curve, one) for one in _one_click_from(USUAL)]
    return [*curves, partial(_ahead, faces, results.unknowns, {"m": choices.M.default} | USUAL)]


def next_clicks(view: View, settings: dict[str, Any]) -> list[Task]:
    """The results after one more change to these settings, for the visitor's own face and m."""
    fit, face, m = view.fit, view.face, view.m
    if is_staged(fit.faces):  # they would take seconds from the next click
        return []
    changed = _one_click_from(settings)
    return [
        *(partial(_prepare, fit, face, m, **one) for one in changed),
        partial(results.unknowns, fit, m=m, **settings),
        *(partial(results.accuracy_curve, fit, **one) for one in changed),
    ]


def obstacle(faces: ec.Faces) -> str | None:
    """Why these faces cannot be recognised even with a split of the page's own, if so."""
    if not len(faces.people):
        return "Recognition needs to know who is who, and these faces have no labels."
    if len(faces.people) < 2:
        return "Recognition needs the faces of at least two people, and the labels name only one."
    if not _can_be_scored(faces) or not has_repeats(faces):
        return (
            "Recognition needs two or more faces of the same person: one to learn from and one to "
            "test with. Here nobody has more than one labelled face."
        )
    return None


def choose_query(view: View) -> int:
    """Draw a strip of the held-out faces, and return the one to name."""
    faces, held_out = view.faces, np.flatnonzero(view.faces.is_test)
    query = _held_out_like(faces, view.face)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Held-out faces**", width="content")
        strip = st.container(width="stretch")
        own_page = int(np.searchsorted(held_out, query)) // STRIP + 1
        shown = held_out[controls.pager(choices.HELD_OUT_PAGE, len(held_out), STRIP, own_page)]
    with strip:
        tiles = [face_tile(faces, face, pixels=3000) for face in shown]
        gallery("Held-out faces", tiles, len(tiles), choices.FACE, query, style="strip")
    note = st.empty()  # always there, or the charts below would be built again when it comes
    if query != view.face and choices.FACE.text:
        note.caption(
            f"You chose face {view.face}, but here it is a training face, which would only find "
            f"itself. So the steps below use face {query}, which is held out."
        )
    return query


def walk_through(view: View, query: int, settings: dict[str, Any]) -> None:
    """The three steps that name one face. All of them follow the drag of m."""
    faces, search = view.faces, results.search(view.fit, query, **settings)
    face, weights, distances, match = st.columns([3, 6, 4, 3], gap="medium")
    with face:
        st.markdown("**Who is this?**")
        asked = Reading(
            f"Face {query}", "The program is not told who this is.", None, "grey", query
        )
        meters("query", pack([Meter("", [asked])], {query: _portrait(faces, query)}), 0, "portrait")
    with weights:
        count = len(search.weights)
        most = f" (at most {count:,})" if count < view.model.rank else ""
        st.markdown(f"**1. Describe it by m weights**{most}")
        title = "Fisherface" if settings["method"] == "fisherfaces" else "Eigenface"
        if settings.get("skip"):
            title += f" after no. {settings['skip']}"
        plot(variance.weights(search.weights, view.m, title, height=251), "Weights of this face")
    with distances:
        st.markdown(
            "**2. Measure the distances**",
            help="The distance between two faces says how different their weights are. A bar is "
            "blue where the training face really shows the same person.",
        )
        meters("distances", _ranking(view.fit, query, **settings), view.m, "rows")
    with match:
        st.markdown("**3. Take the nearest name**")
        meters("match", _answers(view.fit, query, **settings), view.m, "portrait")


def scores(outcomes: dict[str, Recognition], curves: dict[str, Curve], m: int) -> None:
    """Each method's share of right names. During a drag they are read off its curve."""

    def score(correct: int, tested: int, colour: Colour, note: str = "") -> Reading:
        share = correct / tested
        return Reading(f"{share:.1%}", f"{correct:,} of {tested:,}{note}", round(share, 3), colour)

    shown = []
    colours: list[Colour] = ["blue", "orange"]  # as on the chart
    for colour, (name, outcome) in zip(colours, outcomes.items(), strict=True):
        curve, count = curves[name], len(outcome.test)
        note = "" if curve.tested == count else " sampled"
        readings = [Reading("–", "no weights", 0)]
        rights = curve.correct.tolist()
        by_count = {right: score(right, curve.tested, colour, note) for right in set(rights)}
        readings += [by_count[right] for right in rights]
        shown.append(Meter(name, readings, score(outcome.correct, count, colour) if m else None))
    meters("scores", pack(shown), m, "scores")


def both_kinds_of_face(view: View) -> None:
    """The first eigenfaces beside the first Fisherfaces, and what tells them apart."""
    fisherfaces = results.recognizer(view.fit).fisherfaces
    left, right = st.columns(2, gap="large")
    with left:
        tiles = eigenface_tiles(view.fit, range(1, min(5, view.model.rank) + 1))
        gallery("The first eigenfaces", tiles, 5)
        st.markdown(
            "**Eigenfaces** are the patterns in which the faces differ most, for any reason. PCA "
            "never sees the names, so a change of lighting counts as much as a change of person."
        )
    with right:
        gallery("The first Fisherfaces", _fisherface_tiles(view.fit), 5)
        st.markdown(
            "**Fisherfaces** use the names. They are the patterns in which different people differ "
            "most, compared with how much each person's own photos differ. There is at most one "
            f"fewer than there are people: here, {len(fisherfaces):,}. They are found on small "
            "grey copies of the faces. They look rough because they only have to tell people "
            "apart, and never to rebuild a face."
        )


def mistakes(view: View, outcome: Recognition) -> None:
    """Each wrongly named face beside its match."""
    faces, wrong = view.faces, outcome.mistakes
    if not len(wrong):
        st.markdown("Every held-out face with a label got the right name.")
        return
    st.markdown(
        f"The name was wrong for **{len(wrong):,}** of the {len(outcome.test):,} faces. Each pair "
        "shows a held-out face, and then the training face that was nearest to it. Click a pair to "
        "follow it through the three steps at the top of the page."
    )
    tiles = []
    for i in wrong[controls.pager(choices.MISTAKES_PAGE, len(wrong), 15)]:
        face, match = int(outcome.test[i]), int(outcome.nearest[i])
        taken_for = face_tile(faces, match, f"→ {text.who(faces, match)}")
        tiles += [face_tile(faces, face, text.who(faces, face)), replace(taken_for, value=face)]
    gallery("Mistakes", tiles, 10, choices.FACE, view.face, style="pairs")


def confusion(outcome: Recognition) -> None:
    st.markdown(
        "A **confusion matrix** counts who was taken for whom. Each row is a person, and each "
        "column is a name that was given. Right answers are blue, and mistakes are orange."
    )
    figure = charts.confusion(outcome.confusion())
    plot(figure, "Confusion matrix", least_width=figure.layout.height)


def unknown_people(view: View, settings: dict[str, Any]) -> None:
    """The two kinds of error that come with refusing to name distant faces."""
    unknowns = results.unknowns(view.fit, m=view.m, **settings)
    st.markdown(
        "A stranger also has a nearest face. So we set a **threshold**, and answer “unknown” when "
        "even the nearest training face is further away than that. To try it, the fit is repeated "
        f"without {len(unknowns.strangers):,} of the people, who then play the strangers."
    )
    chart, side = st.columns([5, 2], gap="large")
    with side:
        percent = controls.slider(
            "Threshold (at 100% the two errors are about equally common)",
            choices.THRESHOLD,
            format="%d%%",
        )
        threshold = unknowns.equal_error_threshold * percent / 100
        st.metric("Strangers who are given a name", f"{unknowns.false_accept(threshold):.1%}")
        st.metric("Known people who are called unknown", f"{unknowns.false_reject(threshold):.1%}")
        st.caption("Books call these errors false accepts and false rejects.")
    with chart:
        plot(charts.error_rates(unknowns, threshold), "Error rates")


def _fit_for(faces: ec.Faces, needed: float) -> Fit:
    """Projecting every face takes longer than the fit, so use no more components than needed."""
    enough = [count for count in PARTIAL_FITS if needed <= count and is_staged(faces)]
    return Fit(faces, first_of(faces, enough[0]) if enough else model_of(faces))


def _ahead(faces: ec.Faces, result: Callable[..., object], settings: dict[str, Any]) -> None:
    if not obstacle(faces := _scored(faces)):
        result(_fit_for(faces, 0), **settings)


def _prepare(
    fit: Fit, face: int = choices.FACE.default, m: int = choices.M.default, **settings: Any
) -> None:
    """Work out the scores and the steps."""
    query = _held_out_like(fit.faces, face)
    results.recognition(fit, m=m, **settings)
    _ranking(fit, query, **settings)
    _answers(fit, query, **settings)


def _one_click_from(settings: dict[str, Any]) -> list[dict[str, Any]]:
    (other,) = choices.DISTANCE.titles.keys() - {settings["distance"]}
    changes = {"whiten": not settings["whiten"], "distance": other, "skip": settings["skip"] + 1}
    return [settings | {name: value} for name, value in changes.items()]


def _scored(faces: ec.Faces) -> ec.Faces:
    return faces if faces.labels is None or _can_be_scored(faces) else _split_again(faces)


@small_results.remember()
def _can_be_scored(faces: ec.Faces) -> bool:
    return faces.labels is not None and (faces.labels[faces.is_test].astype(str) != "").any().item()


@models.remember()
def _split_again(faces: ec.Faces) -> ec.Faces:
    """Faces of unknown people stay on their own side of the split."""
    has_label = np.asarray(faces.labels).astype(str) != ""
    return faces.with_test(
        faces.is_test | has_label & faces.with_holdout(OWN_HOLDOUT / 100).is_test
    )


def _held_out_like(faces: ec.Faces, face: int) -> int:
    """This face if it is held out, or else one that is: of the same person, where there is one."""
    assert faces.labels is not None
    if faces.is_test[face]:
        return face
    held_out = np.flatnonzero(faces.is_test)
    same_person = held_out[faces.labels[held_out] == faces.labels[face]]
    return int((same_person if len(same_person) else held_out)[0])


@small_results.remember()
def _fisherface_tiles(fit: Fit) -> list[Tile]:
    return numbered_tiles(results.recognizer(fit).fisherfaces[:5], "Fisherface")


@small_results.remember()
def _ranking(fit: Fit, query: int, **settings: Any) -> str:
    """A row for each nearest face and for the furthest, in blue if it shows the same person."""
    faces, search = fit.faces, results.search(fit, query, **settings)
    assert faces.labels is not None
    names, shown = results.names(faces), []
    furthest = search.distances[:, -1:]
    bars = (search.distances / np.where(furthest, furthest, 1)).round(3)
    colours = np.where(faces.labels[search.faces] == faces.labels[query], "blue", "grey")
    titles = [*PLACES[: search.faces.shape[1] - 1], f"Furthest of all {search.compared:,}"]
    for place, title in enumerate(titles):
        columns = (search.faces, search.distances, bars, colours)
        rows = zip(*(column[:, place].tolist() for column in columns), strict=True)
        readings = [
            Reading(rounded(distance), names[face], bar, colour, face)
            for face, distance, bar, colour in rows
        ]
        shown.append(Meter(title, [Reading("–", "", 0), *readings]))
    ranked = np.unique(search.faces).tolist()
    return pack(shown, {face: face_thumbnail(faces, face, 2000) for face in ranked})


@small_results.remember()
def _answers(fit: Fit, query: int, **settings: Any) -> str:
    """The nearest face at every m, and whether its name is right."""
    faces, nearest = fit.faces, results.search(fit, query, **settings).faces[:, 0].tolist()
    verdicts = {face: _verdict(faces, query, face) for face in set(nearest)}
    readings = [Reading("No answer", NO_WEIGHTS, None, "grey"), *map(verdicts.__getitem__, nearest)]
    return pack([Meter("", readings)], {face: _portrait(faces, face) for face in verdicts})


def _verdict(faces: ec.Faces, query: int, match: int) -> Reading:
    truth, answer = results.names(faces)[[query, match]].tolist()
    if not truth:
        return Reading(
            answer, f"Face {query} has no label to check this with.", None, "grey", match
        )
    if truth == answer:
        return Reading(answer, f"That is right. The match is face {match}.", None, "blue", match)
    return Reading(answer, f"That is wrong: face {query} shows {truth}.", None, "orange", match)


def _portrait(faces: ec.Faces, face: int) -> str:
    return face_thumbnail(faces, face, 12_000)
