"""The kinds of choice.

Reading one checks its text against what the dataset allows, and changes nothing. So neither an
edited link nor a smaller dataset can break a page.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

from pages.ui.state import address


@dataclass(frozen=True, eq=False)
class Choice[T]:
    """Any text, under its name in the address."""

    name: str

    @property
    def text(self) -> str | None:
        """As the address has it; None at the default."""
        return address.current().get(self.name)

    def set(self, value: T | None) -> None:
        """None goes back to the default."""
        address.change({self.name: value})


@dataclass(frozen=True, eq=False)
class Number[N: (int, float)](Choice[N]):
    """A number within bounds, whole if its default is."""

    default: N
    low: N
    high: float = inf

    def get(self, high: float = inf, default: N | None = None) -> N:
        """`high` and `default` are for what depends on the dataset."""
        value: float = self.default if default is None else default
        with suppress(ValueError):
            if isfinite(given := float(self.text or "")):
                value = given
        return type(self.default)(min(max(value, self.low), self.high, high))


@dataclass(frozen=True, eq=False)
class Among[T](Choice[T]):
    """One of some values that depend on the dataset, the first by default."""

    def get(self, values: Iterable[T]) -> T:
        values, text = list(values), self.text
        return next((value for value in values if address.as_text(value) == text), values[0])


@dataclass(frozen=True, eq=False)
class Option[T](Among[T]):
    """One of some fixed values, the first by default."""

    titles: Mapping[T, str]

    def get(self, values: Iterable[T] | None = None) -> T:
        return super().get(self.titles if values is None else values)


class Switch(Choice[bool]):
    """Off by default."""

    def get(self) -> bool:
        return self.text == "True"


class Numbers(Choice[Iterable[int]]):
    """Whole numbers from zero up."""

    def get(self, below: float = inf, default: Iterable[int] = ()) -> tuple[int, ...]:
        parts = map(str, default) if self.text is None else self.text.split("_")
        numbers = (int(part) for part in parts if part.isdecimal() and len(part) < 10)
        return tuple(number for number in numbers if number < below)


def reset(*choices: Choice[Any]) -> None:
    """Send these back to their defaults."""
    address.change(dict.fromkeys(choice.name for choice in choices))
