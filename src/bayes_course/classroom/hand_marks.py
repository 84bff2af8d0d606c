"""Which of the marks that people have given count for the answers as they now stand.

A hand mark stays with the answer that it was given for. It is set aside when that answer changes,
and it comes back if the answer does.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from .attempts import Attempt
from .entries import HandMark, Marked
from .history import History
from .results import Result
from .which_attempt import Submission

# In nbgrader's gradebook, so that it changes in the same transaction as the marks beside it.
SHOWN_TABLE = """CREATE TABLE IF NOT EXISTS bayes_course_shown (
    student TEXT, unit TEXT, json TEXT NOT NULL, PRIMARY KEY (student, unit))"""


@dataclass(frozen=True)
class ShownQuestion:
    answer: str  # a digest
    out_of: float
    mark: HandMark = HandMark()
    marked: Marked | None = None  # the entry behind `mark`, which may not show all of it


@dataclass(frozen=True)
class Shown:
    """What we last put in the gradebook for a student and a unit. The rest, a person entered."""

    sources: tuple[str, ...]  # of the attempt
    version: str
    questions: dict[str, ShownQuestion]
    name: str = ""
    fingerprint: str = ""  # of the total


def newly_entered(
    student: str, unit: str, shown: Shown, entered: Mapping[str, HandMark]
) -> list[Marked]:
    """An entry for each mark in the gradebook that is not as we left it."""
    found = []
    for question, was in shown.questions.items():
        mark = entered.get(question, HandMark())
        if mark == was.mark:
            continue
        out_of = was.out_of
        if was.marked and (mark.score, mark.extra) == (was.mark.score, was.mark.extra):
            mark, out_of = replace(was.marked.mark, comment=mark.comment), was.marked.out_of
        found.append(
            Marked(student, unit, question, shown.sources, shown.version, was.answer, out_of, mark)
        )
    return found


class HandMarks:
    def __init__(self, history: History) -> None:
        self._entries = history.all(Marked)
        self._places = defaultdict(list)  # in `_entries`, by unit and source
        for place, entry in enumerate(self._entries):
            for source in entry.sources:
                self._places[entry.unit, source].append(place)

    def given_to(self, submission: Submission) -> list[Marked]:
        """Every mark on any of its attempts, oldest first.

        A group's zip may hold one member's earlier units, whose marks are that member's alone.
        """
        own = [a for a in submission.attempts if not a.is_stray or a is submission.counted]
        sources = {source for attempt in own for source in attempt.sources}
        places = {p for source in sources for p in self._places.get((submission.unit, source), [])}
        return [self._entries[place] for place in sorted(places)]

    def attempts_marked(self, submission: Submission) -> list[Attempt]:
        """They are graded afresh too, so that all answers are compared by today's reading."""
        versions = {entry.version for entry in self.given_to(submission)}
        return [a for a in submission.attempts if a.version in versions and not a.problem]

    def counting(
        self, submission: Submission, result: Result, earlier: Mapping[str, Result]
    ) -> tuple[dict[str, list[Marked]], set[str]]:
        """The marks that count for each question, and the questions whose mark is set aside.

        `earlier` has the results of `attempts_marked`, by version. A student's own mark counts
        alone. Without one, each teammate's does, so there may be several.
        """
        assert submission.counted
        answers = {mark.question: mark.digest for mark in result.marks}
        by_student: dict[str, dict[str, Marked]] = defaultdict(dict)  # by question
        others = {}
        for entry in (entry for entry in self.given_to(submission) if entry.question in answers):
            then = earlier.get(entry.version, Result()).marks
            digests = {entry.answer, *(m.digest for m in then if m.question == entry.question)}
            if entry.version == submission.counted.version or answers[entry.question] in digests:
                by_student[entry.question][entry.student] = entry
            else:
                others[entry.question] = entry
        own = submission.student.key
        counting = {
            question: [given[own]]
            if own in given
            else [e for e in given.values() if e.mark != HandMark()]
            for question, given in by_student.items()
        }
        set_aside = {question for question, entry in others.items() if entry.mark != HandMark()}
        return counting, set_aside - counting.keys()
