"""Write every file that follows from the totals: feedback, the two tables and the class report."""

from functools import partial

from .. import files
from ..classroom import folders, notices
from ..classroom.attachments import EXCHANGE_FILES
from ..classroom.attempts import FileStore
from ..classroom.current import Current
from ..classroom.derived_files import Page, write_pages
from ..classroom.term import Grade, Term
from ..classroom.which_attempt import Submission
from . import class_report, csv_files, feedback
from .templating import feedback_path, templates_digest


def write_all(current: Current, term: Term) -> None:
    folder = current.classroom.folder
    write_pages(current.ledger, folder / "feedback", _feedback_pages(current, term))
    files.write(folder / "grades.csv", csv_files.grades_csv(term.totals))
    files.write(folder / "term.csv", csv_files.term_csv(term))
    open_matters = notices.questions(current, term) + notices.not_counted(current)
    files.write(folder / "report.html", class_report.render(term, open_matters))


def _feedback_pages(current: Current, term: Term) -> dict[str, Page]:
    collected = {s.unit for s in current.submissions if folders.exchange_files(s)}
    pages = {}
    for grade in (grade for of in term.grades.values() for grade in of.values() if grade.handed_in):
        page, key = _page(grade), grade.student.key
        pages[feedback_path(key, grade.assignment.name)] = page
        for total in grade.handed_in:
            if total.submission and total.unit in collected:
                pages[feedback_path(key, total.unit)] = page
                for name, beside in _exchange_pages(current, total.submission).items():
                    pages[f"feedback/{key}/{total.unit}/{name}"] = beside
    return {path.removeprefix("feedback/"): page for path, page in pages.items()}


def _page(grade: Grade) -> Page:
    parts = [templates_digest(), *grade.assignment.units, *(t.fingerprint for t in grade.totals)]
    return Page(files.digest(parts), partial(feedback.as_page, grade))


def _exchange_pages(current: Current, submission: Submission) -> dict[str, Page]:
    """nbgrader's exchange needs these beside every page, or it gives nobody their feedback.

    A student who didn't use the exchange gets a secret that nobody knows.
    """
    store, digests = FileStore(current.classroom.folder), folders.exchange_files(submission)
    secret = files.digest(current.classroom.seed(), submission.student.key, submission.unit)
    made_up = dict(zip(EXCHANGE_FILES, (submission.time, secret), strict=True))
    pages = {name: Page(text, partial(str, text)) for name, text in made_up.items()}
    return pages | {name: Page(d, partial(store.get, d)) for name, d in digests.items()}
