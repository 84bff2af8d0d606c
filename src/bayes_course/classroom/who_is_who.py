"""Work out which senders and which rows of which sheets are the same student.

The surest evidence is used first: the LMS's own ids, then other ids and e-mail addresses, the
instructor's word, usernames, and last a name that nobody else has. None of it depends on the order
in which downloads and sheets arrived.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from ..lms.people import Person, Sender, letters, share_a_word, words
from ..lms.systems import WITHOUT_LMS, System
from .attempts import Attempt, handles_of
from .entries import Identified, Roster
from .history import History
from .identity_sets import Clusters


def row_node(roster: Roster, person: Person) -> str:
    return f"row/{roster.digest}/{person.row}"


class Matching:
    """Its nodes are senders' handles, and sheets' rows."""

    def __init__(self, history: History) -> None:
        self._history = history
        self.clusters = Clusters()
        self.people: dict[str, Person] = {}  # by row, oldest sheet first
        self.declared: dict[str, str] = {}  # the name of each node that is said to be a new student
        self.decided: set[str] = set()  # the handles whose owner the instructor has named
        self.candidates: dict[str, list[str]] = {}  # for each cluster that could be any of several
        self._owners: dict[str, list[str]] = {}  # of attempts that are not simply their sender's
        self._senders: dict[str, set[Sender]] = defaultdict(set)  # by first handle

        self._find_groups()
        self._add_senders()
        numbered_rows = self._add_rows()
        self._join_by(self._row_ids())
        # These come after the lasting ids, so that another week's worksheet can split nobody.
        for nodes in sorted(numbered_rows, key=lambda nodes: nodes[1] not in self._senders):
            self.clusters.join(nodes)
        self._apply_decisions()
        self._join_revealed()
        self._join_by(self._sender_ids())
        self._join_by_name()

    def owners(self, attempt: Attempt) -> list[str]:
        """The clusters whose attempt it is: one, or the members of a group."""
        nodes = self._owners.get(attempt.id, attempt.handles[:1])
        return list(dict.fromkeys(self.clusters.root(n) for n in nodes if n in self.clusters))

    def is_its_senders(self, attempt: Attempt) -> bool:
        return attempt.id not in self._owners

    def _find_groups(self) -> None:
        """Work is a group's if it is named for one that a sheet of the same assignment lists."""
        groups: dict[tuple[str, str], list[str]] = {}  # members, by unit and name
        for roster in self._history.rosters:
            members = defaultdict(list)
            for person in roster.people:
                for group in person.groups:
                    members[letters(group)].append(row_node(roster, person))
            for unit in roster.units or [""]:
                groups |= {(unit, name): nodes for name, nodes in members.items() if name}
        for attempt in self._history.attempts.values() if groups else []:
            name = letters(attempt.sender.name or attempt.sender.student)
            if nodes := groups.get((attempt.units[0], name)) or groups.get(("", name)):
                self._owners[attempt.id] = nodes

    def _add_senders(self) -> None:
        for attempt in self._history.attempts.values():
            if self.is_its_senders(attempt):
                sender = attempt.sender
                self._senders[attempt.handles[0]].add(sender)
                self._add_handles(sender, attempt.units)
        for download in self._history.downloads:
            for attempt in download.attempts:
                if attempt.sender.system == System.FOLDER and attempt.handles[0] in self._senders:
                    slot = f"folder in {download.digest}"
                    self.clusters.add(attempt.handles[0], {slot: attempt.sender.student})

    def _add_handles(self, who: Sender | Person, units: tuple[str, ...]) -> list[str]:
        slots = {f"{who.system} in {unit}": who.lms_id for unit in units if who.lms_id}
        if who.lms_id and who.lasting_id == who.lms_id:
            slots[who.system] = who.lms_id
        if isinstance(who, Sender) and who.is_anonymous and who.file_number:
            slots = {}  # an alias, which their real id will replace
        handles = handles_of(who, units)
        for handle in handles:
            self.clusters.add(handle, slots)
        if handles:
            self.clusters.join(handles)
        return handles

    def _add_rows(self) -> list[list[str]]:
        """Returns each row that has a number for one assignment only, with its handles."""
        numbered_rows = []
        for roster in self._history.rosters:
            first_rows: dict[object, int] = {}
            for person in roster.people:
                node = row_node(roster, person)
                self.people[node] = person
                # A row that repeats another, ids and all, is the same student.
                repeated = (person.name, person.ids, person.lms_id) if person.ids else person.row
                row = first_rows.setdefault(repeated, person.row)
                self.clusters.add(node, {f"sheet {roster.digest}": str(row)})
                handles = self._add_handles(person, roster.units)
                if person.lasting_id:
                    self.clusters.join([node, *handles])
                elif handles and not self._is_a_coincidence(person, handles):
                    numbered_rows.append([node, *handles])
        return numbered_rows

    def _is_a_coincidence(self, person: Person, handles: list[str]) -> bool:
        """A number that holds for one assignment may be a group's, or another worksheet's."""
        names = [s.name for handle in handles for s in self._senders.get(handle, ()) if s.name]
        if not (person.name and names):
            return False
        return not any(share_a_word(person.name, name) for name in names)

    def _join_by(self, labelled: Iterator[tuple[Hashable, str]]) -> None:
        """Join the nodes that share a label, unless it turns out to belong to several people."""
        nodes = defaultdict(list)
        for label, node in labelled:
            nodes[label].append(node)
        for label in sorted(nodes, key=str):
            self.clusters.join(nodes[label])

    def _row_ids(self) -> Iterator[tuple[str, str]]:
        for node, person in self.people.items():
            yield from ((_plain_id(value), node) for value in person.ids)

    def _sender_ids(self) -> Iterator[tuple[str, str]]:
        """A folder, a file or a username may be any id of a student's, or start their address."""
        labels = {}
        for handle, senders in self._senders.items():
            for sender in senders:
                is_an_id = sender.system in WITHOUT_LMS or sender.student == sender.lasting_id
                if is_an_id and handle not in self.decided:
                    labels[handle] = _plain_id(sender.student)
        yield from ((label, handle) for handle, label in labels.items())
        wanted = set(labels.values())
        for label, node in self._row_ids():
            yield from ((each, node) for each in {label, label.split("@")[0]} & wanted)

    def _join_revealed(self) -> None:
        """An anonymous file keeps its number when the download is made again with names."""
        by_number = defaultdict(set)
        for handle, senders in self._senders.items():
            for sender in senders:
                by_number[sender.file_number].add((sender.is_anonymous, handle))
        for number, handles in by_number.items():
            if number and len(dict(handles)) == 2:
                self.clusters.join(handle for _, handle in handles)

    def _apply_decisions(self) -> None:
        """The instructor's last word on each subject counts."""
        attempts, last = self._history.attempts, {}
        for decision in self._history.all(Identified):
            if attempt := attempts.get(decision.attempt):
                last[_subject(attempt)] = attempt, decision
        # New students come first, since another decision may name one.
        owners = [d.students or (self._declare(attempt, d.name),) for attempt, d in last.values()]
        for (attempt, _), nodes in zip(last.values(), owners, strict=True):
            if known := [node for node in nodes if node in self.clusters]:
                self._give(attempt, known)

    def _declare(self, attempt: Attempt, name: str) -> str:
        """The node of a student who is on no sheet: one of that `name`, or else the sender."""
        node = f"new/{name}" if name else attempt.handles[0]
        self.clusters.add(node, {} if name else {"new": node})
        self.declared[node] = name
        return node

    def _give(self, attempt: Attempt, owners: list[str]) -> None:
        """Make its sender that student for good or, if they can't be, hand over only this work."""
        handle = attempt.handles[0]
        may_be_the_sender = len(owners) == 1 and attempt.sender.system != System.FILE
        if may_be_the_sender and handle in self.clusters and self.clusters.join([handle, *owners]):
            self.decided.add(handle)
            return
        for other in self._history.attempts.values():
            if other.handles[0] == handle and _subject(other) == _subject(attempt):
                self._owners[other.id] = owners

    def _join_by_name(self) -> None:
        by_name = defaultdict(set)
        for node, person in self.people.items():
            by_name[words(person.name)].add(node)
        for handle, senders in self._senders.items():
            for sender in senders if handle not in self.decided else ():
                is_named = sender.system in WITHOUT_LMS
                by_name[words(sender.student if is_named else sender.name)].add(handle)
        for node, declared in self.declared.items():
            by_name[words(declared)].add(node)
        by_name.pop((), None)
        # With only a name in common, two addresses are two people.
        for node, person in self.people.items():
            for address in (value for value in person.ids if "@" in value):
                self.clusters.add(node, {f"address at {address.split('@')[1]}": _plain_id(address)})
        namesakes = [name for name in sorted(by_name) if not self.clusters.join(by_name[name])]
        with_ids = {self.clusters.root(node) for node, p in self.people.items() if p.ids}
        for name in namesakes:
            self._sort_out(sorted({self.clusters.root(n) for n in by_name[name]}), with_ids)

    def _sort_out(self, namesakes: list[str], with_ids: set[str]) -> None:
        """Some clusters of one name are surely different people. Each other may be one of those."""
        clusters = self.clusters
        certain = [root for root in namesakes if root in with_ids] or self._most_distinct(namesakes)
        doubtful = [root for root in namesakes if root not in certain]

        def candidates(node: str) -> list[str]:
            return [other for other in certain if clusters.may_be_one([node, other])]

        for node in doubtful:
            if len(only := candidates(node)) == 1:
                rivals = [other for other in doubtful if candidates(other) == only]
                clusters.join([*only, *rivals])
        for node in doubtful:
            if not any(clusters.root(node) == clusters.root(other) for other in certain):
                self.candidates[node] = candidates(node)

    def _most_distinct(self, roots: list[str]) -> list[str]:
        """The most that are known to be different people, as they stand side by side somewhere."""
        with_slot = defaultdict(list)
        for root in roots:
            for slot in self.clusters.slots(root):
                with_slot[slot].append(root)
        distinct = [
            with_slot[slot]
            for slot in sorted(with_slot)
            if not self.clusters.may_be_one(with_slot[slot])
        ]
        return max(distinct, key=len, default=roots)


def _subject(attempt: Attempt) -> tuple[object, ...]:
    """What the instructor's word on an attempt is about. A loose file's name could be anybody's."""
    is_loose = attempt.sender.system == System.FILE
    return attempt.handles[0], attempt.work if is_loose else attempt.units


def _plain_id(value: str) -> str:
    """Spreadsheets drop the zeros at the start of a number."""
    return value.casefold().lstrip("0") if value.isdigit() else value.casefold()
