"""What the instructor has still to decide or should know, apart from the reviews."""

from collections.abc import Iterator
from dataclasses import dataclass

from .attempts import Attempt
from .current import Current
from .students import Student
from .term import Term
from .which_attempt import Submission


@dataclass(frozen=True)
class Notice:
    heading: str
    lines: list[str]


def questions(current: Current, term: Term) -> list[Notice]:
    """These are repeated until they are answered."""
    classroom, plan = current.classroom, current.classroom.plan
    notices = [
        Notice(
            "Whose work is this? Answer with `bayes-course identify ATTEMPT STUDENT`, or with "
            "`identify ATTEMPT --new` for a student who is on no sheet:",
            list(_unmatched(current)),
        ),
        Notice(
            "Who is in these groups? Give a --roster that has a Group column, or answer with "
            "`bayes-course identify ATTEMPT STUDENT STUDENT ...`:",
            list(_groups(current)),
        ),
        Notice(
            "The LMS hides who sent this work. Mark it as usual. Once the LMS shows the names, "
            "grade a fresh download with its sheet, and the marks will follow:",
            list(_anonymous(term)),
        ),
        Notice(
            "These notebooks lack a question, and their edition was not handed out from here. If "
            "you did give it out, add it to c.Assignments.editions:",
            list(_unknown_editions(term)),
        ),
        Notice(
            "Extensions that match no one student:",
            list(_strangers(current, classroom.deadlines.extensions)),
        ),
        Notice("Excused, but no one student:", list(_strangers(current, plan.excused))),
        Notice("Changed since their export, so export them again:", list(_stale(current, term))),
        Notice("term.csv has no percentages until c.Assignments.weights has:", term.unweighted),
    ]
    return [notice for notice in notices if notice.lines]


def not_counted(current: Current, only: frozenset[str] | None = None) -> list[Notice]:
    """Work that doesn't count, and drafts. `only` limits it to the attempts with these ids."""
    held, others, drafts = [], [], []
    for submission in current.submissions:
        student, counted = submission.student, submission.counted
        theirs = [a for a in submission.attempts if only is None or a.id in only]
        held += [_about(current, student, a) for a in submission.held if a in theirs]
        if only is None:
            continue
        arrived = {attempt.work: attempt for attempt in theirs if not attempt.is_stray}
        for attempt in arrived.values():
            if reason := _why_passed_over(current, submission, attempt, only):
                others.append(f"{_about(current, student, attempt)}; {reason}")
        if counted in theirs and any("is a draft" in note for note in submission.notes):
            drafts.append(f"{student.display_name}, {submission.unit}")
    use = "`bayes-course attempts STUDENT --use ATTEMPT` makes one count:"
    notices = [
        Notice(f"Held, as it is work for another assignment. {use}", held),
        Notice(f"In this download, but not counted. {use}", others),
        Notice("Graded, though only a draft in the LMS:", drafts),
    ]
    return [notice for notice in notices if notice.lines]


def _why_passed_over(
    current: Current, submission: Submission, attempt: Attempt, download: frozenset[str]
) -> str:
    """Nothing, if it counts, or if it lost only to another in the same download."""
    original = submission.original
    if attempt.work in submission.withdrawn:
        return "it is withdrawn"
    if (
        not original
        or original.id in download
        or original.work == attempt.work
        or submission.problem
    ):
        return ""
    reason = "you chose" if submission.is_chosen else "the latest with work in it is"
    return f"{reason} {current.ledger.history.numbers[original.id]}"


def _about(current: Current, student: Student, attempt: Attempt) -> str:
    number = current.ledger.history.numbers[attempt.id]
    return f"{student.display_name}, {attempt.unit}: attempt {number}"


def _unmatched(current: Current) -> Iterator[str]:
    last = {s.student: s.counted for s in current.counted if s.counted}
    for student, attempt in last.items():
        if student.candidates:
            names = " or ".join(map(_in_full, student.candidates))
            yield f"{_about(current, student, attempt)}, may be {names}"
        elif current.roll.is_off_the_roster(student) and student.senders:
            yield f"{_about(current, student, attempt)}, is on no roster"


def _in_full(student: Student) -> str:
    ids = [person.ids[0] for person in student.rows if person.ids]
    return f"“{student.label}”" + (f" ({ids[-1]})" if ids and ids[-1] != student.label else "")


def _groups(current: Current) -> Iterator[str]:
    history, plan = current.ledger.history, current.classroom.plan
    seen = set()
    for unit in sorted(history.units & set(plan.units)):
        for attempt in current.roll.groups_without_members(unit):
            if (name := f"{attempt.sender.name}, {plan.of(unit).name}") not in seen:
                seen.add(name)
                number = history.numbers[attempt.id]
                yield f"{name}: attempt {number}, sent by {attempt.sender.student}"


def _anonymous(term: Term) -> Iterator[str]:
    for name, grades in term.grades.items():
        if count := sum(s.is_anonymous and bool(g.handed_in) for s, g in grades.items()):
            yield f"{name}: {count} students"


def _unknown_editions(term: Term) -> Iterator[str]:
    for total in term.totals:
        if edition := total.result.unknown_edition:
            yield f'{total.display_name}: {{"{total.unit}": ["{edition}"]}}'


def _stale(current: Current, term: Term) -> Iterator[str]:
    for assignment in term.assignments:
        if last := term.exports.get(assignment.units):
            then = {current.roll.at(anchor): score for anchor, score in last.scores.items()}
            grades = term.grades[assignment.name]
            now = {
                student: grade.exported_score(last.code_only) for student, grade in grades.items()
            }
            if changed := [
                s.display_name for s, score in then.items() if s and now.get(s) != score
            ]:
                yield f"{assignment.name}: {len(changed)} of its grades, such as {changed[0]}'s"


def _strangers(
    current: Current, by_assignment: dict[str, dict[str, str]] | dict[str, list[str]]
) -> Iterator[str]:
    for assignment, names in by_assignment.items():
        yield from (f"{name}, {assignment}" for name in names if len(current.roll.find(name)) != 1)
