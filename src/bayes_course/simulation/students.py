"""Made-up students, whose notebooks hold the solutions, the known mistakes, or nothing."""

import copy
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..checking.authoring import source_of
from ..notebooks.reading import without_markers
from ..notebooks.slicing import Code
from ..publishing import steps
from ..publishing.units import Unit

RIGHT, BLANK = "right", "blank"
_FIRST = [
    "Ada",
    "Bo",
    "Chidi",
    "Dara",
    "Emil",
    "Fen",
    "Gita",
    "Hugo",
    "Inès",
    "Jun",
    "Kai",
    "Lale",
    "Mateo",
    "Noor",
    "Olu",
    "Pia",
]
_LAST = [
    "Alder",
    "Birch",
    "Cedar",
    "Elm",
    "Fir",
    "Hazel",
    "Larch",
    "Maple",
    "Oak",
    "Pine",
    "Rowan",
    "Willow",
]


@dataclass(frozen=True)
class Student:
    name: str
    plan: dict[str, str]  # for each exercise: RIGHT, BLANK, or the name of a known mistake
    writes: bool = True


class Simulator:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.blank = json.loads(json.dumps(steps.run(steps.HANDOUT, unit)[0]))
        self._code: dict[tuple[str, str], str] = {}

    def students(self, count: int, seed: int = 0) -> list[Student]:
        """One who is right, one who is blank, and others who mostly make the early mistakes."""
        rng, exercises = random.Random(seed), self.unit.exercises
        names = [f"{first} {last}" for first in _FIRST for last in _LAST]
        rng.shuffle(names)
        students = []
        for n in range(count):
            skill = rng.betavariate(4, 1.6)
            plan = {}
            for name, exercise in exercises.items():
                slips = [mistake.name for mistake in exercise.mistakes]
                weights = [1 / (rank + 1) ** 2 for rank in range(len(slips))]
                wrong = rng.choices([*slips, BLANK], [*weights, 0.3])[0]
                plan[name] = (
                    (RIGHT, BLANK)[n] if n < 2 else RIGHT if rng.random() < skill else wrong
                )
            suffix = f" {n // len(names) + 1}" * (n >= len(names))
            students.append(Student(names[n % len(names)] + suffix, plan, n != 1))
        return students

    def notebook(self, student: Student) -> dict[str, Any]:
        nb = copy.deepcopy(self.blank)
        for cell in nb["cells"]:
            label = cell["metadata"].get("nbgrader", {})
            if not label.get("solution"):
                continue
            if cell["cell_type"] == "markdown" and student.writes:
                cell["source"] = f"This is the made-up answer of {student.name}."
            elif (plan := student.plan.get(label["grade_id"], BLANK)) != BLANK:
                everything_right = set(student.plan.values()) == {RIGHT}
                cell["source"] = self.code(label["grade_id"], plan, not everything_right)
                cell["source"] += f"\n# by {student.name}"
        return nb

    def write(self, student: Student, folder: Path) -> Path:
        path = folder / student.name / f"{self.unit.name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.notebook(student)), encoding="utf-8")
        return path

    def code(self, name: str, plan: str, alone: bool = True) -> str:
        """An answer. If `alone`, it leans on none of the student's other answers."""
        if plan == RIGHT and not alone:
            return self._solution(name)
        if (name, plan) not in self._code:
            self._code[name, plan] = self._standalone(name, plan)
        return self._code[name, plan]

    def _solution(self, name: str) -> str:
        definition = self.unit.code.answer(name).definition
        assert definition
        return without_markers(definition.source).rstrip()

    def _standalone(self, name: str, plan: str) -> str:
        """Private copies of the solutions and of cases.py's helpers go in front of the answer."""
        exercises = self.unit.exercises
        names = re.compile(rf"(?:solution\.)?\b({'|'.join(exercises)})(?=\()")
        copies = [names.sub(r"my_\1", self._solution(each)) for each in exercises]
        helpers = self.unit.cases_path.read_text(encoding="utf-8")
        if plan == RIGHT:
            answer, helpers = self._solution(name), ""
        else:
            (mistake,) = (m for m in exercises[name].mistakes if m.name == plan)
            answer = source_of(mistake.function, name)
        # cases.py's own names get a suffix, so that they can't clash with the notebook's.
        found = Code([helpers]).statements
        own = {n for s in found for n in s.defines | s.assigns} - {"_", *exercises}
        rename = re.compile(rf"(?<![\w.\"'])({'|'.join(own) or '$^'})\b(?![\"'])")
        helpers, answer = (rename.sub(r"\1_", names.sub(r"my_\1", t)) for t in (helpers, answer))
        answer = answer.replace(f"def my_{name}(", f"def {name}(", 1)
        return "\n\n".join(Code([helpers, *copies, answer]).answer(name).program)
