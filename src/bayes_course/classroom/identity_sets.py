"""Join names for the same person into clusters, without ever joining two people."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

Slots = dict[str, set[str]]


class Clusters:
    """Disjoint sets of nodes.

    A slot is something of which one person has one value, such as their row of a certain sheet, or
    their number in a certain assignment. Clusters with different values in a slot are two people.
    """

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}
        self._slots: dict[str, Slots] = {}

    def __contains__(self, node: str) -> bool:
        return node in self._parent

    def add(self, node: str, slots: Mapping[str, str]) -> None:
        if node not in self._parent:
            self._parent[node], self._slots[node] = node, defaultdict(set)
        for slot, value in slots.items():
            self.slots(node)[slot].add(value)

    def root(self, node: str) -> str:
        """The node that stands for its cluster."""
        while (parent := self._parent[node]) != node:
            self._parent[node], node = self._parent[parent], parent
        return node

    def slots(self, node: str) -> Slots:
        return self._slots[self.root(node)]

    def may_be_one(self, nodes: Iterable[str]) -> bool:
        seen: Slots = {}
        for root in {self.root(node) for node in nodes}:
            for slot, values in self._slots[root].items():
                if seen.setdefault(slot, values).isdisjoint(values):
                    return False
        return True

    def join(self, nodes: Iterable[str]) -> bool:
        """Make one cluster of them all. If any two are different people, do nothing and say so."""
        first, *others = sorted({self.root(node) for node in nodes})
        if others and not self.may_be_one([first, *others]):
            return False
        for other in others:
            self._parent[other] = first
            for slot, values in self._slots.pop(other).items():
                self._slots[first][slot] |= values
        return True
