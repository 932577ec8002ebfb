"""The `eigencore check` command: mark a class from a terminal."""

import argparse
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from eigencore.checking.classroom import mark_class
from eigencore.checking.datasets import as_faces
from eigencore.checking.marks import Marks
from eigencore.errors import DataError
from eigencore.pca import fit


def main(argv: list[str]) -> int:
    """Run the command on the words after `eigencore check`, and return its exit status."""
    options = _parser().parse_args(argv)
    try:
        marks = _mark(options)
    except (DataError, ValueError, OSError) as error:
        print(f"eigencore check: {error}", file=sys.stderr)
        return 1
    if options.out is None:
        sys.stdout.write(marks.marks_csv().decode("utf-8-sig"))
    else:
        print(f"Wrote marks.csv, tally.csv and feedback/ to {options.out}.")
        print(_summary(marks))
    return 0


def _mark(options: argparse.Namespace) -> Marks:
    faces = as_faces(options.data).grey() if options.grey else as_faces(options.data)
    model = fit(faces)
    with threadpool_limits(1):  # on a busy machine, small products wait for each other's threads
        return mark_class(
            options.submissions,
            faces,
            m=options.m,
            share=options.share,
            face=options.face,
            strict=options.strict,
            model=model,
            out=options.out,
            progress=_show_progress,
        )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="eigencore check",
        description="Mark the arrays that a class handed in. No submitted file is ever run.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("data", type=Path, help="the dataset that the class worked on")
    add(
        "submissions", type=Path, help="a folder or zip with a file, folder or zip for each student"
    )
    add("--m", type=int, help="the number of components that the task asked for")
    add("--share", type=float, help="the share of the variance that each component must exceed")
    add("--face", type=int, help="the face to project, counted from 0")
    add("--strict", action="store_true", help="count conventions, such as dividing by n, as wrong")
    add("--grey", action="store_true", help="the class worked on these colour faces in grey")
    add("--out", type=Path, help="the folder for the results; without it, the marks are printed")
    return parser


def _show_progress(fraction: float, text: str) -> None:
    print(f"\r{text}", end="\n" if fraction == 1 else "", file=sys.stderr, flush=True)


def _summary(marks: Marks) -> str:
    lines = [f"{row['students']:>5}  {row['slip']} ({row['status']})" for row in marks.tally]
    lines.insert(0, "Students with each slip:" if lines else "No slip was named.")
    if noted := sum(bool(row["notes"]) for row in marks.table):
        lines.append(f"Students with work that could not be checked (see the notes): {noted}")
    return "\n".join(lines)
