"""What can be reached by following links, in a graph of any sort."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], links: Callable[[T], Iterable[T]]) -> set[T]:
    """Return `starts`, and all that some chain of links leads to from them."""
    found = set(starts)
    frontier = list(found)
    while frontier:
        new = set(links(frontier.pop())) - found
        found |= new
        frontier.extend(new)
    return found
