"""Sort the files of a whole class by student, as course sites name them."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from eigencore.checking.kinds import named_kinds
from eigencore.checking.reading import NO_ANSWERS
from eigencore.io.gathering.files import File
from eigencore.io.naming import natural_key

# Each of these splits the name of a file or a folder into the student and their own file's name.
COURSE_SITES = {
    "Moodle": r"(?P<student>.+_\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "Blackboard": r".+?_(?P<student>[^_]+)_attempt_[\d-]+(_(?P<file>.+)|\.txt)",
    "Brightspace": r"(?P<student>\d+-\d+ - .+?) - \w+ \d+, [\d ]+([AP]M)?( - (?P<file>.+))?",
    "Canvas": r"(?P<student>[^_]+(?:_late|_LATE)?_\d+)_\d+_(?P<file>.+)",
}
SITE_FILES = r"index\.html?|.*\.ya?ml"  # which a site puts beside the submissions


def by_student(files: list[File]) -> dict[str, list[File]]:
    """Each student's files, from a file, a folder or a zip for each student."""
    students: dict[str, list[File]] = defaultdict(list)
    for file in _without_outer_folders(files):
        if not re.fullmatch(SITE_FILES, file.name):
            student, name = _split(file.name)
            students[student] += [replace(file, name=name)] if name else []
    return {student: students[student] for student in sorted(students, key=natural_key)}


def are_many_students(files: list[File]) -> bool:
    """Whether these files are a class's, rather than one student's answers."""
    students = by_student([file for file in files if not NO_ANSWERS.search(file.name)])
    return len(students) > 1 and sum(map(_is_only_an_answer, students)) < len(students) / 2


def _without_outer_folders(files: list[File]) -> list[File]:
    """The files named from inside the one folder that holds the class, if there is one."""
    while len({file.name.partition("/")[0] for file in files}) == 1:
        inner = [replace(file, name=file.name.partition("/")[2]) for file in files]
        stems = [PurePosixPath(file.name.partition("/")[0]).stem for file in inner]
        is_one_student = sum(_is_only_an_answer(stem) for stem in stems) > len(stems) / 2
        if is_one_student or not all(stems):
            break
        files = inner
    return files


def _split(path: str) -> tuple[str, str]:
    """The student, and the file's name without them; no name for a site's own receipt."""
    first, _, rest = path.partition("/")
    for pattern in COURSE_SITES.values():
        if match := re.fullmatch(pattern, first):
            return match["student"], rest or match["file"] or ""
    if rest:
        return first, rest
    file = PurePosixPath(first)
    student, _, answer = file.stem.rpartition("_")
    if student and _is_only_an_answer(answer):  # as in ada_eigenvalues.npy
        return student, answer + file.suffix
    return file.stem, f"answer{file.suffix}"  # so that Valerie's array is not taken for values


def _is_only_an_answer(word: str) -> bool:
    """Whether a word names an answer, and is unlikely to be a person's name."""
    is_plain = re.match(
        r"eig|cov$|covariance|proj|recon|weights|lambda|mean$|[suvx]$", word.lower()
    )
    return bool(is_plain and named_kinds(word))
