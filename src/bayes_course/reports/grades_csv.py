"""classroom/grades.csv: a row for each student and unit."""

import csv
import io

from ..classroom.totals import Total, format_points

COLUMNS = (
    *("student", "name", "assignment", "auto_score", "auto_max", "score", "max_score", "status"),
    *("note", "pending", "late_penalty", "submitted"),
)


def as_csv(totals: list[Total]) -> str:
    """The text of grades.csv. Each column is the attribute of `Total` with the same name."""
    text = io.StringIO()
    text.write(",".join(COLUMNS) + "\n")
    # Quoted, so that a spreadsheet that splits at semicolons can't start a cell inside a name.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for total in totals:
        writer.writerow(_cell(getattr(total, column)) for column in COLUMNS)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return format_points(value)
    # A spreadsheet would run text that starts with one of these as a formula.
    if value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value
    return value
