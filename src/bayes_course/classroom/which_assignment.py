"""Tell which assignment a download is for, or ask."""

from collections import Counter
from dataclasses import dataclass

from ..course import CourseError
from ..lms.people import Sender
from ..lms.systems import WITHOUT_LMS
from .assignments import Assignment, Plan
from .history import History
from .inspecting_files import Candidate

_NEARLY_ALL = 0.75  # of the students who handed in a notebook
_FEW = 2  # students, who could all have sent the wrong week's notebook


@dataclass(frozen=True)
class Scope:
    """What a download is for."""

    units: tuple[str, ...] = ()  # whose notebooks count
    expected: tuple[str, ...] = ()  # of those, the ones that everybody was to hand in


def scope_of(
    by_student: list[list[Candidate]], stated: Assignment | None, plan: Plan, history: History
) -> Scope:
    """`by_student` holds each student's files, and `stated` is what the instructor said."""
    held = [{plan.of(unit) for unit in _units_worked_in(files)} for files in by_student]
    counts = Counter(assignment for assignments in held for assignment in assignments)
    students = sum(map(bool, held))
    present = [assignment for assignment in plan.assignments if assignment in counts]
    if stated:
        if students > _FEW and not any(set(each.units) & set(stated.units) for each in present):
            raise CourseError(f"This download has no work for {stated.name}, but {_list(counts)}.")
        return Scope(stated.units, stated.units)
    common = [each for each in present if counts[each] >= _NEARLY_ALL * students]
    senders = {file.sender for files in by_student for file in files}
    if all(sender.system in WITHOUT_LMS for sender in senders):
        scope = _of_a_folder(by_student, present, common, history)
    else:
        found = _of_an_lms_download(senders, present, common, plan, history)
        scope = Scope(found.units, found.units) if found else None
    if scope or not present:
        return scope or Scope()
    raise CourseError(
        f"Say which assignment this download is for. It has {_list(counts)}. Add --assignment "
        "NAME, or --unit for each of its units. Nothing was taken in."
    )


def _list(counts: Counter[Assignment]) -> str:
    return " and ".join(f"{each.name} from {count}" for each, count in counts.most_common())


def _units_worked_in(files: list[Candidate]) -> set[str]:
    """The units of the gradable notebooks that have work in them, or of all if none has."""
    gradable = [file for file in files if not file.problem]
    return {file.unit for file in [f for f in gradable if f.worked_in] or gradable}


def _is_new(assignment: Assignment, history: History) -> bool:
    return history.units.isdisjoint(assignment.units)


def _of_an_lms_download(
    senders: set[Sender],
    present: list[Assignment],
    common: list[Assignment],
    plan: Plan,
    history: History,
) -> Assignment | None:
    """The one that nearly all have work for. Whole courses bring earlier ones along."""
    new = [assignment for assignment in common if _is_new(assignment, history)]
    if new and new == common[-1:]:
        return new[0]
    traces = set(filter(None, map(_trace, senders)))
    seen: dict[Assignment, set[object]] = {}  # the traces of each assignment's earlier downloads
    for attempt in history.attempts.values():
        if attempt.units[0] in plan.units and (trace := _trace(attempt.sender)):
            seen.setdefault(plan.of(attempt.units[0]), set()).add(trace)
    known = [assignment for assignment, theirs in seen.items() if theirs & traces]
    if len(common) != 1:
        is_clear = len(known) == 1 and (known[0] in present or not present)
        return known[0] if is_clear else None
    has_another_title = common[0] in seen and any(sender.box for sender in senders)
    is_another = common[0] not in known and (known or has_another_title)
    return None if is_another else common[0]


def _trace(sender: Sender) -> object:
    """What this sender would have in common with another download of the same assignment."""
    if sender.box or sender.system in WITHOUT_LMS:
        return sender.box
    if sender.lasting_id and not (sender.file_number or sender.time):
        return None
    return sender.system, sender.lms_id, sender.file_number, sender.time


def _of_a_folder(
    by_student: list[list[Candidate]],
    present: list[Assignment],
    common: list[Assignment],
    history: History,
) -> Scope | None:
    """A folder may grow week by week. It opens new assignments, and changes only its latest."""
    notebooks = [file for files in by_student for file in files if not file.problem]
    if notebooks and all(f.sender.time and f.upload.parts[1] == f.unit for f in notebooks):
        return Scope(tuple(sorted({file.unit for file in notebooks})))  # as nbgrader collected it
    new = [assignment for assignment in present if _is_new(assignment, history)]
    if not (new or common):
        return None
    chosen = dict.fromkeys([*common[-1:], *new])
    units = tuple(sorted(unit for assignment in chosen for unit in assignment.units))
    is_one = len(chosen) == 1 or len(common) == 1
    return Scope(units, (common or new)[-1].units if is_one else ())
