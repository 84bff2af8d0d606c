"""grades.csv, with a row for each student and unit, and term.csv, with one for each student."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..classroom.term import Standing, Term
from ..classroom.totals import Total, format_points

COLUMNS = (
    *("student", "name", "assignment", "auto_score", "auto_max", "score", "max_score", "status"),
    *("note", "pending", "late_penalty", "submitted", "part_of"),
)

Row = Sequence[str | float | None]


def grades_csv(totals: list[Total]) -> str:
    """Each column is the attribute of `Total` with the same name."""
    return _as_csv(COLUMNS, ([getattr(total, column) for column in COLUMNS] for total in totals))


def term_csv(term: Term) -> str:
    names = [assignment.name for assignment in term.assignments]
    headings = ["student", "name", *names, "term_score", "term_max", "term_percent", "note"]
    return _as_csv(headings, (_term_row(standing, names) for standing in term.standings))


def _term_row(standing: Standing, assignments: list[str]) -> Row:
    states = [(name, standing.state(name)) for name in assignments]
    return [
        *(standing.student.label, standing.student.name),
        *(standing.scores.get(name) for name in assignments),
        *(standing.score, standing.max_score, standing.percent),
        " ".join(f"{name}: {state}." for name, state in states if state),
    ]


def _as_csv(headings: Sequence[str], rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(headings)
    # Quoted, so that a spreadsheet that splits at semicolons can't start a cell inside a name.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return format_points(value)
    # A spreadsheet would run text that starts with one of these as a formula.
    if value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value
