"""Sort the files of a whole class by student, as course sites name them."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from eigencore.checking.kinds import named_kinds
from eigencore.checking.reading import NO_ANSWERS
from eigencore.io.gathering.files import File
from eigencore.io.naming import natural_key, words

# Each of these splits the name of a file or a folder into the student and their own file's name.
COURSE_SITES = {
    "Moodle": r"(?P<student>.+_\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "Blackboard": r".+?_(?P<student>[^_]+)_attempt_[\d-]+(_(?P<file>.+)|\.txt)",
    "Brightspace": r"(?P<student>\d+-\d+ - .+?) - \w+ \d+, [\d ]+([AP]M)?( - (?P<file>.+))?",
    "Canvas": r"(?P<student>[^_]+(?:_late|_LATE)?_\d+)_\d+_(?P<file>.+)",
}
SITE_FILES = r"index\.html?|.*\.ya?ml"  # which a site puts beside the submissions
ANSWER_WORDS = (
    r"(eig|eigen)?(val(ue)?|vec(tor)?|face)?s?|cov(ariance)?|matrix|lambda|weights?|components?"
    r"|proj(ection|ected)?s?|recon(struction|structed)?s?|mean|mu|average|cent(red|ered)"
    r"|images?|data(set)?|top|sorted|prop|perc"
)

type Split = tuple[str, str]  # the student, and their own name for the file


def by_student(files: list[File]) -> dict[str, list[File]]:
    """Each student's files, from a file, a folder or a zip for each student."""
    students: dict[str, list[File]] = defaultdict(list)
    files = [f for f in _without_outer_folders(files) if not re.fullmatch(SITE_FILES, f.name)]
    plain = {file.name: _split_at_answer(file.name) for file in files if "/" not in file.name}
    known = {split[0] for split in plain.values() if split}
    for file in files:
        student, name = (
            _split_by_site(file.name)
            or plain.get(file.name)
            or _split_after(known, file.name)
            # Not under its own name, so that Valerie's array is not taken for values.
            or (_stem(file.name), f"answer{PurePosixPath(file.name).suffix}")
        )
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
        stems = [_stem(file.name.partition("/")[0]) for file in inner]
        is_one_student = sum(_is_only_an_answer(stem) for stem in stems) > len(stems) / 2
        if is_one_student or not all(stems):
            break
        files = inner
    return files


def _split_by_site(path: str) -> Split | None:
    """By a course site's naming, or else by the folder. A site's own receipt gets no name."""
    first, _, rest = path.partition("/")
    for pattern in COURSE_SITES.values():
        if match := re.fullmatch(pattern, first):
            return match["student"], rest or match["file"] or ""
    return (first, rest) if rest else None


def _split_at_answer(name: str) -> Split | None:
    """For a name such as ada_eigen_values.npy, which ends in nothing but an answer's words."""
    for student, rest in _splits(name):
        is_last = "_" not in _stem(rest)
        if _is_only_an_answer(_stem(rest)) and (
            is_last or _has_only(f"{ANSWER_WORDS}|[lsuvx]", rest)
        ):
            return student, rest
    return None


def _split_after(students: set[str], name: str) -> Split | None:
    """For a less plain name, such as ada_projection_5.npy or ada_hw3.py, where ada is known."""
    for student, rest in reversed(_splits(name)):
        is_answer = _has_only(rf"{ANSWER_WORDS}|[a-z]|\d+", rest) and named_kinds(_stem(rest))
        if student in students and (is_answer or NO_ANSWERS.search(rest)):
            return student, rest
    return None


def _has_only(pattern: str, name: str) -> bool:
    return all(re.fullmatch(pattern, word) for word in words(_stem(name)).split())


def _splits(name: str) -> list[Split]:
    """At each underscore, from the left."""
    return [(name[: cut.start()], name[cut.end() :]) for cut in re.finditer(r"(?<=.)_", name)]


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _is_only_an_answer(word: str) -> bool:
    """Whether a word names an answer, and is unlikely to be a person's name."""
    is_plain = re.match(
        r"eig|cov$|covariance|proj|recon|weights|lambda|mean$|[suvx]$", word.lower()
    )
    return bool(is_plain and named_kinds(word))
