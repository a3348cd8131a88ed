"""How far long work has come. The library only tells a listener, who may draw it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Done = Callable[[float], None]  # Takes how much of the total is done.
Listener = Callable[[str, float], AbstractContextManager[Done]]


@contextmanager
def _unheard(_what: str, _total: float) -> Iterator[Done]:
    yield lambda _: None


listener: ContextVar[Listener] = ContextVar("listener", default=_unheard)


def task(what: str, total: float) -> AbstractContextManager[Done]:
    return listener.get()(what, total)


def each(what: str, items: Sequence[T]) -> Iterator[T]:
    with task(what, len(items)) as done:
        for count, item in enumerate(items, 1):
            yield item
            done(count)
