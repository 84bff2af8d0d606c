"""Which units make up each assignment, and what each weighs in the term."""

from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .. import course
from ..course import CourseError
from .safe_names import is_safe

UNKNOWN = "unknown"  # stands for the unit of a file that doesn't show which it is for


@dataclass(frozen=True)
class Assignments:
    """The settings under `c.Assignments` in grader_config.py."""

    units: dict[str, list[str]] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    excused: dict[str, list[str]] = field(default_factory=dict)  # students
    editions: dict[str, list[str]] = field(default_factory=dict)  # by unit; given by other means


@dataclass(frozen=True)
class Assignment:
    """Units with one deadline, one column in the LMS, one grade and one feedback file."""

    name: str
    units: tuple[str, ...]


class Plan:
    """The term's assignments. A unit that is not declared in one is an assignment by itself."""

    def __init__(self, solutions: Path, settings: Assignments) -> None:
        self._solutions, self._settings = solutions, settings
        self.units = course.units(solutions)
        self._of_unit = {unit: Assignment(unit, (unit,)) for unit in [*self.units, UNKNOWN]}
        for name, units in settings.units.items():
            self._declare(str(name), _as_list(units, f"c.Assignments.units[{name!r}]"))
        self.weights = {self.named(name).name: w for name, w in settings.weights.items()}
        if not all(isinstance(w, int | float) and w >= 0 for w in self.weights.values()):
            raise CourseError('c.Assignments.weights are numbers, as in {"week-1": 2}.')
        self.excused = {
            self.named(name).name: _as_list(students, f"c.Assignments.excused[{name!r}]")
            for name, students in settings.excused.items()
        }
        self.editions = {
            self.unit_named(unit): _as_list(editions, f"c.Assignments.editions[{unit!r}]")
            for unit, editions in settings.editions.items()
        }

    def _declare(self, name: str, wanted: list[str]) -> None:
        if not wanted:
            raise CourseError(f"The assignment {name!r} has no units.")
        units = tuple(course.choose(self._solutions, wanted))
        numbered = name.rjust(2, "0") + "-"
        namesakes = {unit for unit in self._of_unit if unit == name or unit.startswith(numbered)}
        if not is_safe(name) or not namesakes <= set(units):
            advice = "Use letters, digits, spaces and hyphens, and not the name of another unit."
            raise CourseError(f"An assignment can't be called {name!r}. {advice}")
        for unit in units:
            if (other := self._of_unit[unit].name) != unit:
                raise CourseError(f"{unit} is in two assignments, {other} and {name}.")
            self._of_unit[unit] = Assignment(name, units)

    @cached_property
    def assignments(self) -> list[Assignment]:
        """In teaching order."""
        return list(dict.fromkeys(self._of_unit[unit] for unit in self.units))

    def of(self, unit: str) -> Assignment:
        return self._of_unit[unit]

    def having(self, units: Set[str]) -> list[Assignment]:
        """The assignments that have any of these units, in teaching order."""
        return [each for each in self.assignments if not units.isdisjoint(each.units)]

    def unit_named(self, name: str) -> str:
        """A unit's full name, from that or its number."""
        return course.choose(self._solutions, [str(name)])[0]

    def named(self, name: str) -> Assignment:
        """The assignment of this name, or the one that the unit of this name or number is in."""
        declared = {each.name.casefold(): each for each in self.assignments}
        if found := declared.get(str(name).casefold()):
            return found
        try:
            return self.of(self.unit_named(name))
        except CourseError as error:
            if not self._settings.units:
                raise
            names = ", ".join(assignment.name for assignment in self.assignments)
            raise CourseError(f"There is no assignment {name!r}. There are: {names}.") from error

    def together(self, units: tuple[str, ...]) -> Assignment:
        """Some units as one assignment, declared or not."""
        assignment = self.of(units[0])
        return assignment if assignment.units == units else Assignment("+".join(units), units)

    def chosen(self, assignment: str, units: tuple[str, ...]) -> Assignment | None:
        """What the options --assignment and --unit ask for, if anything."""
        if assignment and units:
            raise CourseError("Give --assignment or --unit, not both.")
        if units:
            return self.together(tuple(course.choose(self._solutions, units)))
        return self.named(assignment) if assignment else None


def _as_list(value: object, setting: str) -> list[str]:
    if not isinstance(value, list | tuple):
        raise CourseError(f"{setting} must be a list, in square brackets. See grader_config.py.")
    return [str(item) for item in value]
