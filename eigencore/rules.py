"""The three ways to choose m: as a number, or by a share of the variance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eigencore.pca import Model


@dataclass(frozen=True)
class Rule:
    """Turns the number that a person sets into m."""

    name: str
    title: str
    meaning: str
    symbol: str  # of the number that is set
    count: Callable[[Model, float], int]
    stops: Sequence[float] = ()  # for a slider, in order of growing m; a count has its own
    ticks: Sequence[float] = ()


COUNT = Rule("m", "By number", "m is the number of eigenfaces kept.", "m", lambda _, m: int(m))
ABOVE = Rule(
    "above",
    "By each one's share",
    "Keep every eigenface whose own share of the variance is more than p.",
    "p",
    Model.count_above,
    [1, *(digit / 10**power for power in range(1, 6) for digit in range(9, 0, -1)), 0],
    [1, 0.1, 0.01, 0.001, 0.0001, 0],
)
REACH = Rule(
    "reach",
    "By total share",
    "Keep the fewest eigenfaces whose shares of the variance add up to p.",
    "p",
    Model.count_to_reach,
    [*(percent / 100 for percent in range(100)), 0.995, 0.998, 0.999, 1],
    [0, 0.25, 0.5, 0.8, 0.9, 1],
)
RULES = {rule.name: rule for rule in (COUNT, ABOVE, REACH)}


def last_component(model: Model) -> int:
    """The highest number that a field should take. A partial model's faces may have this many."""
    return min(model.n_faces - 1, model.mean.size) if model.is_partial else model.rank
