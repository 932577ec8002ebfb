"""How course sites name the files and folders in a class's download."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from dateutil import parser

COURSE_SITES = {
    "Moodle": r"(?P<student>.+_\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "Blackboard": r"(?P<titled>.+?_.+?)_attempt_(?P<time>[\d-]+)(_(?P<file>.+)|\.txt)",
    "Brightspace": (
        r"(?P<student>\d+-\d+ - .+?) - (?P<time>[\w,. ]{5,20} \d{4} \d\d?[_: ]?\d\d(\s?[AP]M)?)"
        r"( - (?P<file>.+))?"
    ),
    "Canvas": r"(?P<student>[^_]+(_late|_LATE)?_\d+)_\d+_(?P<file>.+)",
}
SITE_FILES = r"index\.html?|.*\.ya?ml"  # which a site puts beside the submissions


class HandedIn(NamedTuple):
    """Whose a file or a folder is."""

    student: str
    file: str  # the student's own name for it; empty for a folder, or for a site's receipt
    time: datetime = datetime.min  # where a site keeps every attempt


def named_by_site(names: Iterable[str]) -> dict[str, HandedIn]:
    """What each of these names says, if a course site made it.

    >>> names = [f"HW_3_{who}_attempt_2026-10-01-09-30-00_U.npy" for who in ("al_li", "bo_li")]
    >>> [handed.student for handed in named_by_site(names).values()]
    ['al_li', 'bo_li']
    """
    found = {name: parts for name in names if (parts := _parts(name))}
    users = _without_titles({parts["titled"] for parts in found.values() if "titled" in parts})
    return {
        name: HandedIn(
            parts.get("student") or users[parts["titled"]],
            parts["file"],
            _time(parts.get("time", "")),
        )
        for name, parts in found.items()
    }


def _without_titles(names: set[str]) -> dict[str, str]:
    """The user name in each of Blackboard's title_user, where both may hold underscores.

    The title is the longest start that much of the class shares, or else all but the last part.
    """
    starts = {name: [name[: cut.end()] for cut in re.finditer("_", name)][::-1] for name in names}
    counts = Counter(start for own in starts.values() for start in own)
    titles = {start for start, count in counts.items() if count > max(1, len(names) / 3)}
    return {
        name: name.removeprefix(next((start for start in own if start in titles), own[0]))
        for name, own in starts.items()
    }


def _parts(name: str) -> dict[str, str]:
    matches = (re.fullmatch(pattern, name) for pattern in COURSE_SITES.values())
    return next((match.groupdict("") for match in matches if match), {})


def _time(text: str) -> datetime:
    """A file's name can hold no colon, so the clock is written as 09-30-00, 930 AM or 9_30 AM.

    >>> _time("Oct 1, 2026 930 PM") == _time("2026-10-01-21-30-00")
    True
    """
    text = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", text)
    text = re.sub(r" (\d\d?)[_ ]?(\d\d)\s?([AP]M)?$", r" \1:\2 \3", text)
    try:
        return parser.parse(text, ignoretz=True)
    except ValueError, OverflowError:  # no time at all, or a month in another language
        return datetime.min
