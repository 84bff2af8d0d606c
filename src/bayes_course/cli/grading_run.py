"""Bring the marks, the gradebook and every page up to date with what the classroom has recorded."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..classroom import folders
from ..classroom.changes import Changes
from ..classroom.current import Current, settle
from ..classroom.opening import opened
from ..classroom.settings import Classroom
from ..classroom.term import Term
from ..classroom.totals import Total
from ..grading import executors
from ..sandbox import launching
from .printing import say_list

# nbgrader is slow to import, so the modules that need it are imported only where they are used.
if TYPE_CHECKING:
    from ..grading.pipeline import Grader


@contextlib.contextmanager
def workers(count: int | None, scheduler: str | None = None) -> Iterator[executors.Pool]:
    """A pool to grade on. Any sandboxes that were started are closed with it."""
    with executors.cluster(scheduler) if scheduler else executors.local(count) as pool:
        try:
            yield pool
        finally:
            launching.close_all()


@contextlib.contextmanager
def grader_for(current: Current) -> Iterator["Grader"]:
    from ..grading.gradebook import Gradebook
    from ..grading.pipeline import Grader

    with Gradebook(current.classroom) as gradebook:
        yield Grader(current, gradebook)


def enter_totals(grader: "Grader") -> list[Total]:
    """Work out the totals, and bring formgrader up to date."""
    from ..marking import formgrader_view

    return grader.enter_totals(before_commit=partial(formgrader_view.write_all, grader.current))


def write_reports(current: Current, term: Term) -> None:
    from ..reports import writing

    writing.write_all(current, term)


def write_everything(grader: "Grader") -> Term:
    term = Term(grader.current, enter_totals(grader))
    write_reports(grader.current, term)
    return term


def report_changes(current: Current, term: Term) -> None:
    """They are remembered only once they are printed, so that no crash can hide one."""
    changes = Changes(current, term)
    finished = [change.line for change in changes.found if change.was_only_pending]
    moved = [change.line for change in changes.found if not change.was_only_pending]
    say_list("Totals that your marks have completed:", finished, most=None)
    say_list("Totals that moved:", moved, most=None)
    changes.remember()


def update_quietly(
    classroom: Classroom, wait: float, overwritten: tuple[str, str] | None = None
) -> Current:
    """For nbgrader's commands and buttons. The next `grade` or `export` tells of what has moved.

    `overwritten` is a student's key and a unit whose marks nbgrader has just written over.
    """
    with opened(classroom, wait) as ledger, workers(None) as pool:
        folders.record_changes(classroom, ledger)
        current = settle(classroom, ledger)
        with grader_for(current) as grader:
            if overwritten:
                grader.gradebook.show_again(overwritten)
            grader.grade(grader.out_of_date(try_again=False), pool)
            write_everything(grader)
    return current
