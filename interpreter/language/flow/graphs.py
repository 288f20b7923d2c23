"""Searches that answer for all the nodes of a graph at once, so that a long chain of rules is followed only once."""

from collections.abc import Callable, Hashable, Iterable, Iterator

Edges = Callable[[Hashable], Iterable[Hashable]]


def spread(found: set[Hashable], starts: Iterable[Hashable], edges: Edges) -> list[Hashable]:
    """Adds to `found` all that these lead to, without going again through what it has. Gives those that are new."""
    new = [each for each in dict.fromkeys(starts) if each not in found]
    found.update(new)
    for node in new:
        for other in edges(node):
            if other not in found:
                found.add(other)
                new.append(other)
    return new


class Marks:
    """For each node, the union of its own bits and those of all that it leads to. By Tarjan's search for cycles."""

    def __init__(self, edges: Edges, own: Callable[[Hashable], int]) -> None:
        self._edges, self._own = edges, own
        self._marks: dict[Hashable, int] = {}

    def of(self, root: Hashable) -> int:
        if root not in self._marks:
            self._search(root)
        return self._marks[root]

    def _search(self, root: Hashable) -> None:
        marks = self._marks
        unsettled = {root: 0}  # each with its place among them
        path: list[tuple[Hashable, Iterator[Hashable]]] = [(root, iter(self._edges(root)))]
        earliest, bits = [0], [self._own(root)]  # for each node on the path
        while path:
            node, others = path[-1]
            for other in others:
                if other in marks:
                    bits[-1] |= marks[other]
                elif other in unsettled:
                    earliest[-1] = min(earliest[-1], unsettled[other])
                else:
                    earliest.append(unsettled.setdefault(other, len(unsettled)))
                    path.append((other, iter(self._edges(other))))
                    bits.append(self._own(other))
                    break
            else:
                path.pop()
                reached, found = earliest.pop(), bits.pop()
                if reached == unsettled[node]:
                    while len(unsettled) > reached:
                        marks[unsettled.popitem()[0]] = found
                if path:
                    earliest[-1] = min(earliest[-1], reached)
                    bits[-1] |= found
