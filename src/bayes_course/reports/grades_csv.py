"""classroom/grades.csv: a row for each student and unit."""

import csv
import io

from ..classroom.totals import Total, format_points

COLUMNS = (
    *("student", "name", "assignment", "auto_score", "auto_max", "score", "max_score", "status"),
    *("note", "pending", "late_penalty", "submitted"),
)


def as_csv(totals: list[Total]) -> str:
    def cell(value: str | float | None) -> str:
        if not isinstance(value, str):
            return format_points(value)
        # A spreadsheet would run text that starts with one of these as a formula.
        return "'" + value if value.lstrip().startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons can't start a cell inside a name.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    text.write(",".join(COLUMNS) + "\n")
    writer.writerows([cell(getattr(s, column)) for column in COLUMNS] for s in totals)
    return text.getvalue()
