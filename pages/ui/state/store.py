"""Everything that the server remembers between clicks, bounded in bytes."""

import os
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from functools import partial, wraps
from inspect import unwrap
from math import inf
from threading import Condition
from typing import Any

import streamlit as st
from cachetools import TTLCache, cached

from pages.ui.state.waiting import with_bar

BUDGET = int(os.environ.get("EIGENCORE_MEMORY_MB", "3100")) * 2**20
# How long work outlasts its tab. Streamlit keeps the tab's session for just as long.
GRACE_SECONDS = st.get_option("server.disconnectedSessionTTL")


class Store:
    """Drops what was least recently used. An item larger than the budget is held alone."""

    def __init__(self, budget: int, most_items: int, seconds: float = inf) -> None:
        def size(item: object) -> int:
            return min(max(weigh(item), budget // most_items), budget)

        self.lock = Condition()
        self.items: TTLCache[Any, Any] = TTLCache(budget, seconds, getsizeof=size)

    def get(self, key: Hashable) -> Any:
        with self.lock:
            return self.items.get(key)

    def put(self, key: Hashable, item: object) -> None:
        with self.lock:
            self.items[key] = item

    def pop(self, key: Hashable) -> Any:
        with self.lock:
            return self.items.pop(key, None)

    def has(self, remembered: Callable[..., object], *args: Any) -> bool:
        """Whether this call of a remembered function would find its result waiting."""
        return self.get(_key(unwrap(remembered), *args)) is not None

    def drop_expired(self) -> None:
        with self.lock:
            self.items.expire()

    def remember[**P, T](self, waiting: str = "") -> Callable[[Callable[P, T]], Callable[P, T]]:
        """Cache a function, with a progress bar if `waiting` is given.

        Visitors who ask for the same thing at once share one computation. Arguments count by
        their `digest` if they have one, since Streamlit's own caches only sample large arrays.
        """

        def decorate(compute: Callable[P, T]) -> Callable[P, T]:
            key = partial(_key, compute)
            shared = cached(self.items, key=key, condition=self.lock)(compute)

            @wraps(compute)
            def recall(*args: P.args, **kwargs: P.kwargs) -> T:
                if not waiting or self.get(key(*args, **kwargs)) is not None:
                    return shared(*args, **kwargs)
                return with_bar(waiting, partial(shared, *args, **kwargs))

            return recall

        return decorate


def _key(compute: object, /, *args: Any, **kwargs: Any) -> Hashable:
    values = (*args, *kwargs.values())
    return compute, *kwargs, *(getattr(value, "digest", value) for value in values)


def weigh(item: object) -> int:
    """Roughly how many bytes an item holds on to."""
    if hasattr(item, "nbytes"):
        return int(item.nbytes)
    if isinstance(item, bytes | str):
        return len(item)
    if is_dataclass(item):
        return sum(weigh(getattr(item, field.name)) for field in fields(item))
    if isinstance(item, dict):
        return weigh(list(item.values()))
    return sum(map(weigh, item)) if isinstance(item, list | tuple) else 32


# Separate stores, so that what can be computed again never pushes out what a visitor sent.
uploads = Store(BUDGET * 18 // 62, most_items=200)
held = Store(BUDGET * 6 // 62, most_items=2000, seconds=GRACE_SECONDS)
downloads = Store(BUDGET // 62, most_items=200, seconds=GRACE_SECONDS)
models = Store(BUDGET * 33 // 62, most_items=100)
small_results = Store(BUDGET * 4 // 62, most_items=5000)
