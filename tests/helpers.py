"""A small course to grade in, and notebooks to hand in to it."""

import csv
import functools
import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from bayes_course import course
from bayes_course.classroom.settings import Classroom
from bayes_course.cli.grade import grade as grade_command
from bayes_course.publishing.units import Unit
from bayes_course.simulation.students import BLANK, RIGHT, Simulator, Student

ROOT = Path(__file__).resolve().parents[1]
UNITS = course.units(ROOT / "solutions")
UNIT, OTHER_UNIT = UNITS[1], UNITS[3]
FULL, WRITTEN = 20, 3  # the points in UNIT, for code and for prose
QUESTION = "columnist"


def small_course(folder, units=(UNIT, OTHER_UNIT), config=""):
    for name in ["data", "lessons", "docs", *(f"solutions/{unit}" for unit in units)]:
        shutil.copytree(ROOT / name, folder / name)
    for unit in units:
        shutil.copytree(
            ROOT / "exercises" / unit / "checks", folder / "exercises" / unit / "checks"
        )
        path = course.notebook(folder / "exercises", unit)
        shutil.copy(course.blank(path), path)
    for path in ROOT.iterdir():
        if path.is_file():
            shutil.copy(path, folder)
    configure(folder, config)
    return folder


def configure(root, lines):
    with (root / "grader_config.py").open("a", encoding="utf-8") as file:
        file.write(f"\n{lines}\n")


@functools.cache
def simulator(unit=UNIT):
    return Simulator(Unit(ROOT / "solutions", unit))


def notebook(unit=UNIT, name="Ada", **plan):
    """A notebook in which all is right, except what `plan` says."""
    right = dict.fromkeys(simulator(unit).unit.exercises, RIGHT)
    return simulator(unit).notebook(Student(name, right | plan))


def blank(unit=UNIT):
    return simulator(unit).notebook(Student("", {}, writes=False))


def cell(nb, label):
    return next(c for c in nb["cells"] if c.get("id") == label)


def new_cell(source, kind="code"):
    extra = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **extra}


def answering(name, source):
    """A right notebook but for one answer, on which no other depends."""
    nb = notebook(**{name: BLANK})
    cell(nb, name)["source"] = source
    return nb


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(contents, date=None):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name, date.timetuple()[:6]) if date else name
            archive.writestr(entry, as_bytes(content))
    return packed.getvalue()


def hand_in(target, contents):
    """Write files, given by their paths, as a folder or (by its name) a zip."""
    if target.suffix == ".zip":
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents.items():
                archive.writestr(name, as_bytes(content))
    else:
        for name, content in contents.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(as_bytes(content))
    return target


def grade(root, path=None, unit=None, **options):
    grade_command(Classroom.load(root), path, units=(unit,) if unit else (), **options)
    return grades(root)


def grades(root):
    """The rows of grades.csv, by student; or by student and unit where one has several."""
    with (root / "classroom" / "grades.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    by_student = {row["student"]: row for row in rows}
    if len(by_student) == len(rows):
        return by_student
    return {(row["student"], row["assignment"]): row for row in rows}


def feedback(root, student, unit=UNIT):
    return (root / "classroom/feedback" / student / unit / f"{unit}.html").read_text("utf-8")


def mark_by_hand(root, student, score, comment=None, question=QUESTION, unit=UNIT):
    """Through nbgrader's own API, as formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root}/classroom/gradebook.db", "bayes") as book:
        found = book.find_grade(question, unit, unit, student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            name = question.removesuffix("-check")
            book.find_comment(name, unit, unit, student).manual_comment = comment
        book.db.commit()


def run(root, *arguments, module="bayes_course", check=True, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", **options)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def edit_solution(root, change, unit=UNIT):
    path = course.notebook(root / "solutions", unit)
    nb = json.loads(path.read_bytes())
    for each in nb["cells"]:
        each["source"] = "".join(each["source"])
    change(nb)
    path.write_text(json.dumps(nb), encoding="utf-8")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True)
