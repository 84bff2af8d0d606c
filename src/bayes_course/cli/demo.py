"""What `bayes-course demo` does: make up a class, and grade it."""

import shutil
from pathlib import Path

from .. import files
from ..classroom.settings import Classroom
from ..course import CourseError
from ..publishing.units import Unit
from ..sandbox.launching import can_confine
from ..sandbox.limits import Limits
from ..simulation.students import Simulator
from .grade import grade
from .printing import say


def demo(root: Path, folder: Path, unit: str, size: int) -> Path:
    """Grade a made-up class in `folder`, and return the path of its report."""
    if not (root / "solutions").is_dir():
        raise CourseError("The demo needs solutions/, which the class edition doesn't have.")
    marker = folder / "made-by-demo"
    if folder.exists() and any(folder.iterdir()) and not marker.exists():
        raise CourseError(f"{folder} is in the way. Run the demo from another folder.")
    shutil.rmtree(folder, ignore_errors=True)
    files.write(marker, "`bayes-course demo` replaces this folder each time it runs.\n")
    # The simulated code is the course's own, so it may run unconfined where it has to.
    classroom = Classroom(root, folder / "classroom", Limits(confined=can_confine()))
    simulator = Simulator(Unit(classroom.solutions, classroom.plan.unit_named(unit)))
    students = simulator.students(size)
    paths = [simulator.write(student, folder / "submissions") for student in students]
    if size >= 10:  # enough to spare two, to show how the report treats them
        paths[-1].write_bytes(paths[-1].read_bytes()[:2000])  # an upload that was cut short
        shutil.rmtree(paths[-2].parent)  # a student who handed nothing in
    files.write(folder / "roster.csv", "\n".join(["Name", *(student.name for student in students)]))
    say(f"Made up {size} students for {simulator.unit.name}, in {folder}.")
    grade(classroom, folder / "submissions", folder / "roster.csv")
    return classroom.folder / "report.html"
