"""Questions about a list of entries. Students, submissions and totals are all derived from it."""

from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from .attempts import Attempt
from .entries import Download, Entry, Forgotten, Purpose, Roster

E = TypeVar("E", bound=Entry)


class History:
    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries

    def plus(self, *entries: Entry) -> "History":
        return History([*self._entries, *entries])

    def all(self, kind: type[E]) -> list[E]:
        """The entries of one kind, oldest first."""
        return [entry for entry in self._entries if isinstance(entry, kind)]

    def every_input(self) -> list[Download | Roster]:
        return [entry for entry in self._entries if isinstance(entry, Download | Roster)]

    @cached_property
    def inputs(self) -> list[Download | Roster]:
        """The downloads and sheets that stand, oldest first."""
        found: list[Download | Roster] = []
        for entry in self._entries:
            if isinstance(entry, Forgotten):
                found = [e for e in found if (e.digest, e.units) != (entry.digest, entry.units)]
            elif isinstance(entry, Download):
                found = [*(e for e in found if e.digest != entry.digest), entry]
            elif isinstance(entry, Roster):
                found.append(entry)
        return found

    @cached_property
    def downloads(self) -> list[Download]:
        return [entry for entry in self.inputs if isinstance(entry, Download)]

    @cached_property
    def attempts(self) -> dict[str, Attempt]:
        """By id. One that is in several downloads has the earliest of its dates."""
        found: dict[str, Attempt] = {}
        for download in self.downloads:
            for attempt in download.attempts:
                if (first := found.setdefault(attempt.id, attempt)) is not attempt:
                    modified = min(first.modified, attempt.modified)
                    downloaded = min(first.downloaded, attempt.downloaded)
                    found[attempt.id] = replace(first, modified=modified, downloaded=downloaded)
        return found

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number by which the instructor knows each attempt. It never changes."""
        ids = dict.fromkeys(a.id for download in self.all(Download) for a in download.attempts)
        return {id_: number for number, id_ in enumerate(ids, 1)}

    @cached_property
    def units(self) -> set[str]:
        """Those that some download was for."""
        return {unit for download in self.downloads for unit in download.units}

    @cached_property
    def rosters(self) -> list[Roster]:
        return [entry for entry in self.inputs if isinstance(entry, Roster)]

    def class_lists(self, unit: str) -> list[Roster]:
        """The rosters that say who is to hand in a unit: its own, or else the last one given."""
        given = [roster for roster in self.rosters if roster.purpose != Purpose.EXPORT]
        own: list[Roster] = []
        for roster in given:
            if unit in roster.units:
                own = [roster] if roster.purpose == Purpose.ALONE else [*own, roster]
        named = [roster for roster in given if any(p.name or p.ids for p in roster.people)]
        return own or named[-1:]
