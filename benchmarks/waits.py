"""Times all else that people wait for: commands, lessons, widgets and `check`.

python benchmarks/waits.py
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from grading import timed
from nbclient import NotebookClient

from bayes_course import course
from bayes_course.publishing import release
from bayes_course.publishing.units import Unit
from bayes_course.simulation.students import Simulator
from bayes_course.studying import panels, progress

# Moves every control of every widget through up to five settings; prints the slowest median.
WIDGETS = """
import json, resource, statistics, time
from ipywidgets import VBox
from ipywidgets.widgets.widget import _instances

def redraws(row):
    control = getattr(row, "children", [row])[0]
    if hasattr(control, "options"):
        values = list(control._options_values)
        values = values[:: max(1, len(values) // 4)]
    elif isinstance(control.value, bool):
        values = [True, False, True]
    else:
        values = [control.value + ending for ending in (" free", " see you", " not")]
    for value in values:
        if value != control.value:
            start = time.perf_counter()
            control.value = value
            yield time.perf_counter() - start

boxes = [widget for widget in list(_instances.values()) if isinstance(widget, VBox)]
slowest = [max(statistics.median(redraws(c)) for c in box.children[:-1]) for box in boxes]
peak = [line for line in open("/proc/self/status") if line.startswith("VmHWM")][0].split()[1]
print(json.dumps([int(peak) / 1024, slowest]))
"""


def execute(path: Path, last: str = "") -> tuple[nbformat.NotebookNode, list[float]]:
    """The notebook, run; and when each cell finished, in seconds from the kernel's start."""
    nb, ends, start = nbformat.read(path, as_version=4), [], time.perf_counter()
    nb.cells = [cell for cell in nb.cells if cell.cell_type == "code"]
    nb.cells += [nbformat.v4.new_code_cell(last)] * bool(last)
    NotebookClient(
        nb,
        resources={"metadata": {"path": path.parent}},
        on_cell_executed=lambda **_: ends.append(time.perf_counter() - start),
    ).execute(stderr=subprocess.DEVNULL)
    return nb, ends


def notebooks(root: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for unit in course.units(root / "solutions"):
        nb, ends = execute(root / "lessons" / f"{unit}.ipynb", WIDGETS)
        memory, widgets = json.loads(nb.cells[-1].outputs[-1].text)
        row = f"{unit}: lesson {ends[-2]:.1f} s, {memory:.0f} MB; "
        row += f"widgets {[round(seconds, 2) for seconds in widgets]}"
        nb, ends = execute(course.notebook(root / "solutions", unit))
        checks = [
            (ends[at] - ends[at - 1], cell.source)
            for at, cell in enumerate(nb.cells)
            if cell.source.startswith("check(")
        ]
        print(f"{row}; slowest {max(checks)[1]} {max(checks)[0]:.2f} s", flush=True)
        nbformat.write(nb, course.notebook(root / "exercises", unit))
    start = time.perf_counter()
    panels.standing(root, root / "lessons", progress.survey_of_saved_checks(root))
    print(f"the start page's progress, all done and checked: {time.perf_counter() - start:.2f} s")


def commands(root: Path) -> None:
    def report(label: str, *arguments: object) -> None:
        print(f"{label}: {timed(root, 'bayes_course', *arguments)[0]:.2f} s", flush=True)

    report("--help", "--help")
    report("progress, nothing done", "progress")
    report("build, one unit", "build", "01")
    report("build", "build")
    report("release", "release", root.parent / "edition")
    simulator = Simulator(Unit(root / "solutions", course.choose(root / "solutions", ["01"])[0]))
    students = simulator.students(300)
    for student in students:
        simulator.write(student, root.parent / "class")
    (root / "sheet.csv").write_text("\n".join(["Name", *(p.name for p in students)]), "utf-8")
    report("grade, 300", "grade", root.parent / "class")
    report("export, 300", "export", "sheet.csv", "--code-only")
    for unit in course.units(root / "solutions"):
        solved = course.notebook(root / "solutions", unit).read_bytes()
        course.notebook(root / "exercises", unit).write_bytes(solved)
    report("progress, all done", "progress")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        release.copy(course.root(), copy := Path(temporary, "course"))
        commands(copy)
        notebooks(copy)
