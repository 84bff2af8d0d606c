"""A whole term on Canvas: each unit graded, marked and exported. Then the commands that recur.

python benchmarks/term.py --students 300
"""

import contextlib
import sqlite3
import tempfile
import zipfile
from pathlib import Path

import click
from grading import timed

from bayes_course import course
from bayes_course.publishing import release
from bayes_course.publishing.units import Unit
from bayes_course.simulation.students import Simulator


def download(unit: Unit, students: int, folder: Path) -> Path:
    simulator, path = Simulator(unit), folder / f"{unit.name}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(simulator.students(students), 1):
            name = f"student{number}_{number}_{unit.name[:2]}{number:05}_{unit.path.name}"
            archive.write(simulator.write(student, folder / "notebooks"), name)
    return path


def sheet(units: list[str], students: int, path: Path) -> Path:
    columns = [f"{unit} ({number})" for number, unit in enumerate(units, 1)]
    rows = [
        ["Student", "ID", "Section", *columns],
        ["Points Possible", "", "", *["10"] * len(units)],
    ]
    rows += [[f"Student {n}", str(n), "A", *[""] * len(units)] for n in range(1, students + 1)]
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


def mark_everything(root: Path) -> None:
    with contextlib.closing(sqlite3.connect(root / "classroom/gradebook.db")) as database, database:
        database.execute("UPDATE grade SET manual_score = 1 WHERE needs_manual_grade")


def play(students: int, folder: Path) -> None:
    def report(label: str, *arguments: object) -> None:
        seconds, memory = timed(root, "bayes_course", *arguments)
        print(f"{label}: {seconds:.1f} s, {memory:.0f} MB", flush=True)

    release.copy(course.root(), root := folder / "course")
    units = course.units(root / "solutions")[1:]
    grades = sheet(units, students, folder / "sheet.csv")
    for name in units:
        path = download(Unit(root / "solutions", name), students, folder)
        report(f"grade {name}", "grade", path, "--roster", grades)
        mark_everything(root)
        report(f"export {name}, newly marked", "export", grades, "--unit", name)
    report("grade, with nothing new", "grade")
    report("grade the last download again", "grade", path, "--roster", grades)
    report("export again", "export", grades, "--unit", units[-1])
    report("attempts", "attempts", "1")


@click.command(help=__doc__)
@click.option("--students", default=300)
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder to leave it all in.")
def main(students: int, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        play(students, keep or Path(folder))


if __name__ == "__main__":
    main()
