"""A course whose units have one exercise (4 points) and one written question (3)."""

import csv
import json
import shutil
import zipfile
from datetime import datetime
from itertools import count

import nbformat
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayes_course.cli.main import main
from bayes_course.publishing import steps
from bayes_course.publishing.units import Unit

from helpers import ROOT, as_bytes, cell, mark_by_hand

UNITS = [f"{n:02}-topic{letter}" for n, letter in enumerate("abcdefgh", 1)]
A, B, C = UNITS[:3]
CODE = {"right": "2 * x", "half": "abs(2 * x)", "wrong": "x"}
POINTS = {"right": 4, "half": 2, "wrong": 0}
CASES = """
from bayes_course.checking.authoring import Exercise

exercise = Exercise("NAME", section="Doubling", hints=["Twice."])

@exercise.cases("positive numbers", points=2)
def _(rng):
    return dict(x=1 + rng.random())

@exercise.cases("negative numbers", points=2)
def _(rng):
    return dict(x=-1 - rng.random())

@exercise.mistake("losing the sign", "Keep it.")
def _(x):
    return abs(2 * x)
"""


def function(unit):
    return f"double_{unit[:2]}"


def solution(unit):
    name = function(unit)
    body = "    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    label = {"grade": True, "solution": True, "locked": False, "schema_version": 3}
    essay = {"nbgrader": label | {"grade_id": "essay", "points": 3}}
    cells = [
        new_code_cell("from bayes_course import check", id="set-up"),
        new_markdown_cell("Give twice the number.", id="task"),
        new_code_cell(f'def {name}(x):\n    """Twice x."""\n{body}', id=name),
        new_code_cell(f"check({name})", id=f"{name}-check"),
        new_markdown_cell("Say why it works for any number.", id="question"),
        new_markdown_cell(
            "=== BEGIN SOLUTION ===\nSo.\n=== END SOLUTION ===", id="essay", metadata=essay
        ),
    ]
    return nbformat.writes(new_notebook(cells=cells))


class TinyCourse:
    def __init__(self, root):
        self.root, self.classroom, self._numbers = root, root / "classroom", count()
        for name in ("lessons", "exercises", "data", "classroom"):
            (root / name).mkdir(parents=True)
        for path in ROOT.iterdir():
            if path.is_file():
                shutil.copy(path, root)
        for unit in UNITS:
            (folder := root / "solutions" / unit).mkdir(parents=True)
            (folder / f"{unit}.ipynb").write_text(solution(unit))
            (folder / "cases.py").write_text(CASES.replace("NAME", function(unit)))

    def configure(self, *lines):
        with (self.classroom / "config.py").open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)

    def edit(self, unit, old, new, file=None):
        path = self.root / "solutions" / unit / (file or f"{unit}.ipynb")
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def blank(self, unit=A):
        return json.loads(
            json.dumps(steps.run(steps.HANDOUT, Unit(self.root / "solutions", unit))[0])
        )

    def work(self, unit=A, code="right", prose="", comment="", handout=None):
        """`code` is one of CODE, or an expression. With no `prose`, the total needs no marking."""
        nb = json.loads(json.dumps(handout)) if handout else self.blank(unit)
        stub = cell(nb, function(unit))
        top = stub["source"].partition("    # YOUR")[0]
        stub["source"] = f"{top}    return {CODE.get(code, code)}  # {comment}"
        if prose:
            cell(nb, "essay")["source"] = prose
        return nb

    def zip(self, contents, date=None):
        """Each content may be a pair, with its own date."""
        path = self.root.parent / f"download-{next(self._numbers)}.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in contents.items():
                content, when = content if isinstance(content, tuple) else (content, date)
                when = datetime.fromisoformat(str(when or "2027-02-01 09:00"))
                archive.writestr(zipfile.ZipInfo(name, when.timetuple()[:6]), as_bytes(content))
        return path

    def sheet(self, *lines):
        path = self.root.parent / f"sheet-{next(self._numbers)}.csv"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    def attempt(self, *arguments):
        """Whether the command worked, and what it printed."""
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        return result.exit_code == 0, result.output

    def run(self, *arguments):
        worked, output = self.attempt(*arguments)
        assert worked, output
        return output

    def refused(self, *arguments):
        worked, output = self.attempt(*arguments)
        assert not worked, output
        return output

    def grade(self, contents, *options, date=None):
        return self.run("grade", self.zip(contents, date), *options)

    def mark(self, student, score, comment=None, unit=A, code=False):
        question = f"{function(unit)}-check" if code else "essay"
        mark_by_hand(self.root, student, score, comment, question, unit)

    def table(self, name):
        with (self.classroom / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def rows(self, unit=A):
        return {r["student"]: r for r in self.table("grades.csv") if r["assignment"] == unit}

    def scores(self, unit=A):
        """By student: the score, or else the status."""
        return {who: row["score"] or row["status"] for who, row in self.rows(unit).items()}

    def term(self):
        return {row["student"]: row for row in self.table("term.csv")}

    def feedback(self, student, assignment=A):
        path = self.classroom / "feedback" / student / assignment / f"{assignment}.html"
        return path.read_text("utf-8")

    def filled(self, sheet, assignment=A):
        return self.classroom / "export" / assignment / f"{sheet.stem}-filled{sheet.suffix}"
