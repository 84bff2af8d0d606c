"""The students of the term: what each is called, what they handed in, and what is left to ask."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property

from ..course import CourseError
from ..lms.people import Person, Sender, share_a_word, words
from ..lms.systems import System
from .attempts import Attempt
from .entries import Named, Purpose, Roster
from .history import History
from .safe_names import is_safe, key_for
from .who_is_who import Matching, row_node


@dataclass(eq=False)
class Student:
    anchor: str  # one of their nodes, by which entries refer to them
    label: str = ""  # the `student` column of grades.csv
    key: str = ""  # their folder, and their id in nbgrader's gradebook
    attempts: list[Attempt] = field(default_factory=list)  # their group's too
    own: list[Attempt] = field(default_factory=list)  # those that name them as the sender
    listings: list[tuple[Roster, Person]] = field(default_factory=list)  # on sheets, oldest first
    declared_name: str | None = None  # if the instructor has said that they are on no roster
    candidates: list["Student"] = field(default_factory=list)  # if they may be one of these

    @cached_property
    def rows(self) -> list[Person]:
        return [person for _, person in self.listings]

    @cached_property
    def senders(self) -> list[Sender]:
        return [attempt.sender for attempt in self.own if not attempt.sender.is_anonymous]

    @cached_property
    def name(self) -> str:
        """As the last sheet or the latest file has it."""
        by_date = sorted(self.own, key=lambda attempt: attempt.modified)
        names = [attempt.sender.name for attempt in by_date]
        names += [self.declared_name or "", *(person.name for person in self.rows)]
        return next(filter(None, reversed(names)), "")

    @property
    def display_name(self) -> str:
        """Their name, with whatever else it takes to find them in the `student` column."""
        if self.name in self.label:
            return self.label
        return self.name if words(self.name) == words(self.label) else f"{self.name} ({self.label})"

    @property
    def is_anonymous(self) -> bool:
        has_details = any(person.name or person.ids for person in self.rows)
        return not (self.senders or has_details or self.declared_name)

    @property
    def is_identified(self) -> bool:
        """Whether they are surely a student of their own, and not another under a second name."""
        return not (self.candidates or self.is_anonymous)

    @property
    def is_only_a_file_name(self) -> bool:
        has_other_sign = self.rows or self.declared_name
        return not has_other_sign and all(s.system == System.FILE for s in self.senders)

    @cached_property
    def aliases(self) -> set[str]:
        """Every name and id of theirs, casefolded."""
        known: list[Sender | Person] = [*self.senders, *self.rows]
        found = {who.name for who in known} | {f"{who.name} {who.lms_id}" for who in known}
        found.update((s.student for s in self.senders), *(p.ids for p in self.rows))
        return {alias.strip().casefold() for alias in found} - {""}


class Roll:
    """Everybody who is on a sheet or has handed something in."""

    def __init__(self, history: History) -> None:
        self._history, self._matching = history, Matching(history)
        self._by_root: dict[str, Student] = {}
        self._gather()
        self.students = list(self._by_root.values())
        self.new_names: list[Named] = []  # to be recorded, so that they last
        self._name_everybody()

    def _gather(self) -> None:
        matching = self._matching

        def student(node: str) -> Student:
            root = matching.clusters.root(node)
            if root not in self._by_root:
                self._by_root[root] = Student(node)
            return self._by_root[root]

        for roster in self._history.rosters:
            for person in roster.people:
                listed = student(row_node(roster, person))
                listed.listings.append((roster, person))
        for node, name in matching.declared.items():
            student(node).declared_name = name
        for attempt in self._history.attempts.values():
            if matching.is_its_senders(attempt):
                student(attempt.handles[0]).own.append(attempt)
            for root in matching.owners(attempt):
                student(root).attempts.append(attempt)
        for node, candidates in matching.candidates.items():
            if (doubtful := self.at(node)) and doubtful.declared_name is None:
                doubtful.candidates = list(filter(None, map(self.at, candidates)))

    def at(self, node: str) -> Student | None:
        """The student that an anchor, a handle or a row now belongs to."""
        clusters = self._matching.clusters
        return self._by_root.get(clusters.root(node)) if node in clusters else None

    def in_row(self, roster: Roster, person: Person) -> Student:
        return self._by_root[self._matching.clusters.root(row_node(roster, person))]

    def _name_everybody(self) -> None:
        """Whoever was named before keeps their name."""
        labels, keys = set(), set()
        for named in self._history.all(Named):
            student = self.at(named.handle)
            is_free = named.label not in labels and named.key.casefold() not in keys
            if not student or student.label or not is_free:
                continue
            if not self._is_a_wrong_name(named.handle, student):
                student.label, student.key = named.label, named.key
                labels.add(named.label)
                keys.add(named.key.casefold())
        unnamed = [student for student in self.students if not student.label]
        uses = Counter(self._usual_label(s) for s in self.students if s.is_identified)
        for student in sorted(
            unnamed, key=lambda each: (not each.attempts, not each.is_identified)
        ):
            label = self._usual_label(student)
            if uses[label] > 1 or label in labels or student.candidates:
                label = _numbered(label, student, labels)
            student.label, student.key = label, key_for(label, keys)
            labels.add(label)
            keys.add(student.key.casefold())
            if student.attempts and not student.is_anonymous:
                self.new_names.append(Named(self._handle_to_name(student), label, student.key))
        for student in self.students:
            _use_exchange_name(student, keys)

    def _is_a_wrong_name(self, handle: str, student: Student) -> bool:
        return handle in self._matching.decided and student.declared_name is None

    def _rightly_named(self, student: Student) -> list[Attempt]:
        named = [attempt for attempt in student.own if not attempt.sender.is_anonymous]
        return [a for a in named if not self._is_a_wrong_name(a.handles[0], student)]

    def _handle_to_name(self, student: Student) -> str:
        attempts = self._rightly_named(student)
        return attempts[0].handles[0] if attempts else student.anchor

    def _usual_label(self, student: Student) -> str:
        if student.declared_name:
            return student.declared_name
        if attempts := self._rightly_named(student):
            return attempts[0].sender.student
        for person in student.rows:
            is_known_by_name = person.system in (System.MOODLE, System.BRIGHTSPACE)
            ids = [person.lasting_id, person.name if is_known_by_name else "", *person.ids]
            if label := next(filter(None, [*ids, person.name]), ""):
                return label
        if student.own:
            return student.own[0].sender.student
        return f"Participant {next((person.lms_id for person in student.rows), '')}"

    def find(self, text: str) -> list[Student]:
        """Those whose label this is, or failing that, whose name, id or address."""
        if exact := self._by_label.get(text):
            return [exact]
        found = self._by_alias.get(text.strip().casefold()) or self._by_name.get(words(text), [])
        return [student for student in found if student.is_identified] or found

    def one(self, text: str) -> Student:
        found = self.find(text)
        if len(found) > 1:
            labels = "; ".join(student.label for student in found)
            raise CourseError(f"{text!r} could be any of: {labels}. Say which.")
        if not found:
            like = get_close_matches(text.casefold(), self._by_alias, n=3)
            hint = f" Did you mean {' or '.join(like)}?" if like else ""
            raise CourseError(f"No student is called {text!r}.{hint} See classroom/term.csv.")
        return found[0]

    @cached_property
    def _by_label(self) -> dict[str, Student]:
        return {student.label: student for student in self.students}

    @cached_property
    def _by_alias(self) -> dict[str, list[Student]]:
        found = defaultdict(list)
        for student in self.students:
            for alias in student.aliases:
                found[alias].append(student)
        return found

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], list[Student]]:
        found = defaultdict(list)
        for student in self.students:
            found[words(student.name)].append(student)
        return found

    def enrolled(self, unit: str) -> list[Student]:
        """Those who are to hand in a unit."""
        found: dict[Student, None] = {}
        for roster in self._history.class_lists(unit):
            for person in roster.people:
                student = self.in_row(roster, person)
                # A namesake on another week's worksheet stands for those whom they may be.
                is_another_weeks = student.candidates and unit not in roster.units
                found |= dict.fromkeys(student.candidates if is_another_weeks else [student])
        return list(found)

    def is_off_the_roster(self, student: Student) -> bool:
        """Whether there is a roster, and nothing has tied this student to it or excused that."""
        return self._has_a_roster and not student.rows and student.declared_name is None

    @cached_property
    def _has_a_roster(self) -> bool:
        return any(roster.purpose != Purpose.EXPORT for roster in self._history.rosters)

    def groups_without_members(self, unit: str) -> list[Attempt]:
        """Canvas gives a group's work under the group's name, with the id of just one member."""
        attempts = list({a.sender.student: a for a in self._attempts_by_unit[unit]}.values())
        settled = [attempt for attempt in attempts if not self._matching.is_its_senders(attempt)]
        unsettled = [attempt for attempt in attempts if self._is_under_another_name(attempt)]
        is_group_work = 2 * (len(settled) + len(unsettled)) >= len(attempts)
        return unsettled if is_group_work else []

    def _is_under_another_name(self, attempt: Attempt) -> bool:
        sender, handle = attempt.sender, attempt.handles[0]
        is_settled = not self._matching.is_its_senders(attempt) or handle in self._matching.decided
        if is_settled or not (sender.name and sender.lasting_id and (student := self.at(handle))):
            return False
        names = {person.name for person in student.rows if person.name}
        return bool(names) and not any(share_a_word(sender.name, name) for name in names)

    @cached_property
    def _attempts_by_unit(self) -> dict[str, list[Attempt]]:
        found = defaultdict(list)
        for attempt in self._history.attempts.values():
            if not attempt.is_stray:
                found[attempt.unit].append(attempt)
        return found


def _numbered(label: str, student: Student, taken: set[str]) -> str:
    """A namesake's label ends in the LMS's number for them, or else one of ours."""
    known: list[Sender | Person] = [*student.senders, *student.rows]
    numbers = [who.lms_id for who in known if who.lms_id]
    numbers += [person.ids[0] for person in student.rows if person.ids]
    numbers += map(str, range(2, len(taken) + 3))
    return next(f"{label} {number}" for number in numbers if f"{label} {number}" not in taken)


def _use_exchange_name(student: Student, keys: set[str]) -> None:
    """nbgrader collects into, and gives feedback from, the folder named by their username."""
    for attempt in student.own:
        username = attempt.sender.student
        if attempt.exchange_files and is_safe(username) and username.casefold() not in keys:
            student.key = username
            keys.add(username.casefold())
            return
