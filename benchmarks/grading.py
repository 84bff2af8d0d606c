"""`bayes-course grade` against unmodified nbgrader, on the same made-up submissions.

python benchmarks/grading.py 01 09 --students 200 --sample 12
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import nbformat
import psutil
from nbgrader.api import Grade, Gradebook

from bayes_course import course
from bayes_course.publishing import release, steps
from bayes_course.publishing.units import Unit
from bayes_course.simulation.students import RIGHT, Simulator

CORES = len(os.sched_getaffinity(0))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # as on a user's machine
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

# Stock's test cell calls the answer on our cases and compares as we do. Its value is the points.
STOCK_TEST = """from bayes_course.checking import calling, cases, judging
suite = cases.Suite.from_json({suite!r})
judging.judge(suite, calling.call_all({name}, suite.questions())).points * 1.0"""


def timed(folder: Path, *command: object, weigh: bool = True) -> tuple[float, float]:
    """Seconds, and the most memory (MB, shared pages counted once) that its processes held.

    Weighing the memory takes some processor time from them, so a race is run without it.
    """
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", *map(str, command)]
    with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as waiter:
        process = subprocess.Popen(line, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        ended = waiter.submit(lambda: (process.wait(), time.perf_counter()))
        while weigh and not ended.done():
            with contextlib.suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            with contextlib.suppress(TimeoutError):
                ended.result(timeout=1)
        if ended.result()[0]:
            log.seek(0)
            sys.exit(log.read().decode())
    return ended.result()[1] - start, peak / 2**20


def stock(folder: Path, unit: Unit, suites: dict[str, str], notebooks: list[Path]) -> Path:
    """A course with nbgrader's default settings, ready to grade."""
    nb, _ = steps.run([steps.DropInstructorCells, steps.LabelExercises], unit)
    for cell in nb.cells:
        label = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        if (name := label.removesuffix(steps.CHECK)) != label:
            cell.source = STOCK_TEST.format(name=name, suite=suites[name])
    (source := folder / "source" / unit.name).mkdir(parents=True)
    nbformat.write(nb, source / unit.path.name)
    timed(folder, "nbgrader", "generate_assignment", unit.name)
    for path in notebooks:
        shutil.copytree(path.parent, folder / "submitted" / path.parent.name / unit.name)
    return folder


def stock_seconds(folder: Path, unit: Unit) -> float:
    commands = ("autograde", "generate_feedback")
    return sum(timed(folder, "nbgrader", each, unit.name, weigh=False)[0] for each in commands)


def marks(folder: Path, course_id: str) -> dict[tuple[str, str], float]:
    """The automatic marks for code in a gradebook, by student and exercise."""
    with Gradebook(f"sqlite:///{folder}/gradebook.db", course_id) as book:
        return {
            (grade.student.id, grade.name.removesuffix(steps.CHECK)): grade.auto_score
            for grade in book.db.query(Grade)
            if grade.name.endswith(steps.CHECK)
        }


def compare(name: str, students: int, sample: int, cleared: bool, folder: Path) -> None:
    unit = Unit(course.root() / "solutions", name)
    simulator = Simulator(unit)
    made_up = simulator.students(students)
    notebooks = [simulator.write(student, folder / "class") for student in made_up]
    for path in notebooks if cleared else ():
        nb = json.loads(path.read_bytes())
        nb["cells"] = [c | {"outputs": []} if "outputs" in c else c for c in nb["cells"]]
        path.write_text(json.dumps(nb), encoding="utf-8")
    shutil.copytree(notebooks[0].parent, folder / "one" / notebooks[0].parent.name)
    for copy in ("first", "ours"):
        release.copy(course.root(), folder / copy)
    single, _ = timed(folder / "first", "bayes_course", "grade", folder / "one")
    ours, memory = timed(
        folder / "ours", "bayes_course", "grade", folder / "class", weigh=not sample
    )
    again, _ = timed(folder / "ours", "bayes_course", "grade", folder / "class")
    row = f"{name}: {students} in {ours:.1f} s; again {again:.1f} s; one {single:.1f} s"
    if not sample:
        return print(f"{row}; {memory:.0f} MB", flush=True)

    classroom = folder / "ours" / "classroom"
    suites = json.loads((classroom / "cases" / f"{name}.json").read_bytes())["cases"][0]
    serial = stock_seconds(stock(folder / "stock", unit, suites, notebooks[:sample]), unit)
    one = stock_seconds(stock(folder / "stock-one", unit, suites, notebooks[:1]), unit)
    parts = [
        stock(folder / f"stock-{core}", unit, suites, notebooks[core:sample:CORES])
        for core in range(CORES)
    ]
    with ThreadPoolExecutor(CORES) as cores:
        split = max(cores.map(lambda part: stock_seconds(part, unit), parts))

    our_marks, their_marks = marks(classroom, "bayes"), marks(folder / "stock", "default_course")
    differing = [key for key, points in their_marks.items() if points != our_marks[key]]
    # Stock also takes points from a right answer that calls a wrong one.
    plans = {student.name: student.plan for student in made_up}
    spared = sum(
        plans[student][exercise] == RIGHT
        and our_marks[student, exercise] == unit.exercises[exercise].points
        for student, exercise in differing
    )
    agreement = f"of {len(their_marks)} marks, {len(differing)} differ ({spared} are right answers)"

    # Stock's start-up is counted once, not once for every `sample` submissions.
    each = (serial - one) / (sample - 1)
    start_up = one - each
    whole, shared = start_up + each * students, start_up + (split - start_up) * students / sample
    print(
        f"{row} | stock: one {one:.1f} s, each {each:.2f} s, "
        f"all {whole:.0f} s ({whole / ours:.1f}x), "
        f"on {CORES} cores {shared:.0f} s ({shared / ours:.1f}x); {agreement}",
        flush=True,
    )


@click.command(help=__doc__)
@click.argument("units", nargs=-1)
@click.option("--students", default=200)
@click.option("--sample", default=12, help="How many of them stock grades; 0 leaves stock out.")
@click.option("--cleared", is_flag=True, help="Hand in notebooks without their outputs.")
def main(units: tuple[str, ...], students: int, sample: int, cleared: bool) -> None:
    for name in course.choose(course.root() / "solutions", units):
        with tempfile.TemporaryDirectory() as folder:
            compare(name, students, sample, cleared, Path(folder))


if __name__ == "__main__":
    main()
