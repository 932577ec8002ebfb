"""A class's verdicts as a table of marks and a tally of slips."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from io import BytesIO
from operator import itemgetter
from typing import get_args

from eigencore.checking.feedback import feedback_page
from eigencore.checking.finding import NOT_RECOGNISED
from eigencore.checking.kinds import named_kinds
from eigencore.checking.verdict import Kind, Verdict, Verdicts
from eigencore.io.export import as_spreadsheet_text, csv_file

MISSING = "missing"
COMMON = 0.25  # an answer is expected of everyone once this share of the other students gave it
REPEATED = (
    "Several files here hold an array of the same name. If they are from different students, move "
    "each student's folder to the top level."
)
TALLY_COLUMNS = ["slip", "status", "students"]


@dataclass(eq=False, repr=False)
class Marks:
    """What `mark_class` found."""

    verdicts: dict[str, Verdicts]  # by student
    required: tuple[Kind, ...] = ()  # what the task calls for, whatever the class handed in

    def __repr__(self) -> str:
        return f"<Marks: {len(self.verdicts)} students; {', '.join(self.questions)}>"

    @cached_property
    def questions(self) -> list[str]:
        """The table's columns of answers, in the order of the assignment."""
        columns = {column for answers in self._answers.values() for column in answers}
        columns |= self._required_columns
        kinds = get_args(Kind)
        return sorted(columns, key=lambda column: (kinds.index(column.split(":")[0]), column))

    @cached_property
    def table(self) -> list[dict[str, str | int]]:
        """A row for each student: the status of each question, how many are right, and notes."""
        given = Counter(column for answers in self._answers.values() for column in answers)
        enough = COMMON * (sum(map(bool, self._answers.values())) - 1)
        expected = {q for q in self.questions if q in self._required_columns or given[q] >= enough}
        rows = []
        for student, answers in self._answers.items():
            row: dict[str, str | int] = {"student": student}
            for question in self.questions:
                row[question] = _cell(answers.get(question, []), question in expected)
            row["right"] = sum(
                _is_right(verdicts)
                for question, verdicts in answers.items()
                if question in expected
            )
            row["notes"] = _notes(self.verdicts[student])
            rows.append(row)
        return rows

    @cached_property
    def tally(self) -> list[dict[str, str | int]]:
        """How many students made each slip or chose each convention, the commonest first."""
        students: dict[str, set[str]] = defaultdict(set)
        conventions = set()
        for student, verdicts in self.verdicts.items():
            for verdict in verdicts:
                for slip in verdict.slips:
                    students[slip].add(student)
                conventions |= set(verdict.conventions)
        return [
            {"slip": slip, "status": "convention" if slip in conventions else "slip", "students": n}
            for slip, n in Counter({slip: len(who) for slip, who in students.items()}).most_common()
        ]

    def marks_csv(self) -> bytes:
        """`table` for a spreadsheet, in which names stay text."""
        header = ["student", *self.questions, "right", "notes"]
        return csv_file(header, ([*map(as_spreadsheet_text, row.values())] for row in self.table))

    def tally_csv(self) -> bytes:
        """`tally` for a spreadsheet."""
        return csv_file(TALLY_COLUMNS, ([*row.values()] for row in self.tally))

    def feedback_html(self, student: str) -> bytes:
        """One student's page of feedback."""
        return feedback_page(student, self.verdicts[student])

    def all_zip(self) -> bytes:
        """marks.csv, tally.csv and every page of feedback, in one zip."""
        with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("marks.csv", self.marks_csv())
            archive.writestr("tally.csv", self.tally_csv())
            for student, path in feedback_paths(self.verdicts).items():
                archive.writestr(path, self.feedback_html(student))
        return file.getvalue()

    @cached_property
    def _required_columns(self) -> set[str]:
        return {kind for kind in self.required if kind not in self._shared_names}

    @cached_property
    def _shared_names(self) -> dict[Kind | None, set[str]]:
        """For each kind that the class answered twice or more, the names that most of them used."""
        names: dict[Kind | None, Counter[str]] = defaultdict(Counter)
        for verdicts in self.verdicts.values():
            for verdict in verdicts:
                names[_kind(verdict)][verdict.name] += 1
        shared = {
            kind: {name for name, count in counts.items() if count > len(self.verdicts) / 2}
            for kind, counts in names.items()
        }
        return {kind: common for kind, common in shared.items() if len(common) > 1}

    @cached_property
    def _answers(self) -> dict[str, dict[str, list[Verdict]]]:
        """Each student's verdicts by column."""
        answers: dict[str, dict[str, list[Verdict]]] = {student: {} for student in self.verdicts}
        for student, verdicts in self.verdicts.items():
            for kind in filter(None, dict.fromkeys(map(_kind, verdicts))):
                own = [verdict for verdict in verdicts if _kind(verdict) == kind]
                shared = _paired([v.name for v in own], self._shared_names.get(kind, set()))
                for verdict in own:
                    column = f"{kind}: {shared[verdict.name]}" if verdict.name in shared else kind
                    answers[student].setdefault(column, []).append(verdict)
        return answers


def feedback_paths(students: Iterable[str]) -> dict[str, str]:
    """A path for each student's page that is safe, and their own on any file system."""
    paths, taken = {}, set()
    for student in students:
        stem = re.sub(r"[^\w-]+", "_", student)[:60]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        paths[student] = f"feedback/{stem}.html"
    return paths


def _kind(verdict: Verdict) -> Kind | None:
    """What the array is, or else what its name says that it should have been."""
    return verdict.kind or next(iter(named_kinds(verdict.name)), None)


def _paired(own: list[str], shared: set[str]) -> dict[str, str]:
    """Each of a student's own names with the most alike of those that the class used.

    >>> _paired(["proj50", "projection_2-1"], {"projection_2", "projection_50"})
    {'projection_2-1': 'projection_2', 'proj50': 'projection_50'}
    """
    pairs = {name: name for name in own if name in shared}
    nearest = [
        max(((_likeness(name, usual), name, usual) for usual in sorted(shared)), key=itemgetter(0))
        for name in own
        if shared and name not in shared
    ]
    for _, name, usual in sorted(nearest, key=itemgetter(0), reverse=True):
        if usual not in pairs.values():  # or it is a second copy, which answers nothing more
            pairs[name] = usual
    return pairs


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def _notes(verdicts: Verdicts) -> str:
    notes = [verdict.message for verdict in verdicts if verdict.kind is None]
    names = {verdict.name for verdict in verdicts}
    # The second array of a name is called after its file too, as in "U in bo/work.npz".
    if any(name.partition(" in ")[0] in names - {name} and "/" in name for name in names):
        notes.append(REPEATED)
    return " ".join(notes)


def _is_right(verdicts: list[Verdict]) -> bool:
    """An array that was only guessed to answer this question cannot spoil a right answer."""
    meant = [verdict for verdict in verdicts if verdict.headline != NOT_RECOGNISED]
    return all(verdict.status in ("correct", "convention") for verdict in meant or verdicts)


def _cell(verdicts: list[Verdict], is_expected: bool) -> str:
    if not verdicts:
        return MISSING if is_expected else ""
    if len({verdict.summary for verdict in verdicts}) == 1:
        return verdicts[0].summary
    return " | ".join(f"{verdict.summary} ({verdict.name})" for verdict in verdicts)
