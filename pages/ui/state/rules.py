"""The three ways to choose m."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import eigencore as ec
from pages.ui.state import choices

DEFAULT_M = 25


@dataclass(frozen=True)
class Rule:
    """Turns the number that the visitor sets into m."""

    name: str  # also the choice that holds its number
    title: str
    meaning: str
    label: str
    default: float
    count: Callable[[ec.Model, float], int]
    stops: Sequence[float] = ()  # for the slider, in order of growing m; a count has its own
    ticks: Sequence[float] = ()

    def value(self, model: ec.Model) -> float:
        """The number that the visitor has set."""
        if self is COUNT:
            return choices.integer(self.name, DEFAULT_M, 0, model.rank)
        return choices.number(self.name, self.default, 0, 1)


COUNT = Rule(
    "m", "A count", "m is the number of eigenfaces kept.", "m", DEFAULT_M, lambda _, m: int(m)
)
ABOVE = Rule(
    "above",
    "Each above p",
    "Keep each one that alone explains more than p.",
    "p",
    0.01,
    ec.Model.count_above,
    [1, *(digit / 10**power for power in range(1, 6) for digit in range(9, 0, -1)), 0],
    [1, 0.1, 0.01, 0.001, 0.0001, 0],
)
REACH = Rule(
    "reach",
    "Together reach p",
    "Keep just enough to explain p together.",
    "p",
    0.9,
    ec.Model.count_to_reach,
    [*(percent / 100 for percent in range(100)), 0.995, 0.998, 0.999, 1],
    [0, 0.25, 0.5, 0.8, 0.9, 1],
)
RULES = {rule.name: rule for rule in (COUNT, ABOVE, REACH)}


def current() -> Rule:
    """The rule that the visitor has chosen."""
    return RULES[choices.option("rule", list(RULES))]
