"""Made-up students, whose notebooks hold the solutions, the known mistakes, or nothing."""

import copy
import json
import random
import re
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from ..checking.authoring import source_of
from ..checking.cases import Suite
from ..checking.diagnosis.attempts import Attempt
from ..checking.diagnosis.diagnosing import from_results
from ..notebooks.reading import without_markers
from ..notebooks.saved_checks import (
    DIAGNOSIS_KEY,
    MISTAKES_KEY,
    MistakesMet,
    SavedCheck,
    SavedDiagnosis,
    fingerprints,
)
from ..notebooks.slicing import Code
from ..publishing import steps
from ..publishing.units import Unit
from . import habits
from .habits import Json

RIGHT, BLANK = "right", "blank"
_FIRST_NAMES = "Ada Bo Chidi Dara Emil Fen Gita Hugo Inès Jun Kai Lale Mateo Noor Olu Pia"
_LAST_NAMES = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow"


@dataclass(frozen=True)
class Student:
    name: str
    plan: dict[str, str]  # for each exercise: RIGHT, BLANK, or the name of a known mistake
    writes: bool = True  # an answer to the written question


class Simulator:
    """Makes students for one unit, and their notebooks."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.blank = json.loads(json.dumps(steps.run(steps.HANDOUT, unit)[0]))
        self._code: dict[tuple[str, str], str] = {}

    def students(self, count: int, seed: int = 0) -> list[Student]:
        """One who is right, one who is blank, and others who mostly make the early mistakes."""
        rng = random.Random(seed)
        names = [
            f"{first} {last}" for first in _FIRST_NAMES.split() for last in _LAST_NAMES.split()
        ]
        rng.shuffle(names)
        students = []
        for number in range(count):
            repeat, place = divmod(number, len(names))
            name = f"{names[place]} {repeat + 1}" if repeat else names[place]
            plan = self._plan(rng)
            if number < 2:
                plan = dict.fromkeys(plan, (RIGHT, BLANK)[number])
            students.append(Student(name, plan, writes=number != 1))
        return students

    def _plan(self, rng: random.Random) -> dict[str, str]:
        skill, plan = rng.betavariate(4, 1.6), {}
        for name, exercise in self.unit.exercises.items():
            mistakes = [mistake.name for mistake in exercise.mistakes]
            weights = [1 / (rank + 1) ** 2 for rank in range(len(mistakes))]
            wrong = rng.choices([*mistakes, BLANK], [*weights, 0.3])[0]
            plan[name] = RIGHT if rng.random() < skill else wrong
        return plan

    def notebook(self, student: Student, alone: bool = True) -> Json:
        """The handout with its answers filled in. If `alone`, no answer calls another."""
        alone = alone and set(student.plan.values()) != {RIGHT}
        notebook = copy.deepcopy(self.blank)
        for cell in notebook["cells"]:
            label = cell["metadata"].get("nbgrader", {})
            if not label.get("solution"):
                continue
            if cell["cell_type"] == "markdown" and student.writes:
                cell["source"] = f"This is the made-up answer of {student.name}."
            elif (plan := student.plan.get(label["grade_id"], BLANK)) != BLANK:
                cell["source"] = f"{self.code(label['grade_id'], plan, alone)}\n# by {student.name}"
        return notebook

    def write(self, student: Student, folder: Path) -> Path:
        """Hand in a notebook as it would really be saved, with scratch work and outputs."""
        notebook, rng = self.notebook(student, alone=False), random.Random(student.name)
        habits.add_scratch_work(notebook, rng)
        habits.add_outputs(notebook, self._passing(student), rng, self.saved_checks(student))
        path = folder / student.name / f"{self.unit.name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")
        return path

    def saved_checks(self, student: Student) -> dict[str, Json]:
        """The metadata that `check` would have left, by exercise."""
        rng = random.Random(student.name)
        return {name: self._saved(name, plan, rng) for name, plan in student.plan.items()}

    def _saved(self, name: str, plan: str, rng: random.Random) -> Json:
        """They have met a mistake or two on the way."""
        suite = self._public[name]
        known = enumerate(suite.mistakes, 1)
        met = {
            m.name: m.section for rank, m in known if rng.random() < 0.3 / rank or m.name == plan
        }
        if plan == BLANK:
            return {}
        if plan == RIGHT:
            return {MISTAKES_KEY: asdict(MistakesMet(name, met))}
        (outcomes,) = (mistake.outcomes for mistake in suite.mistakes if mistake.name == plan)
        check = SavedCheck(name, suite.fingerprint, dict(fingerprints(self.code(name, plan))))
        found = asdict(from_results(suite, outcomes))
        return {
            MISTAKES_KEY: asdict(MistakesMet(name, met)),
            DIAGNOSIS_KEY: asdict(SavedDiagnosis(check, Attempt(suite, outcomes).digest, found)),
        }

    @cached_property
    def _public(self) -> dict[str, Suite]:
        handout = Code(steps.code_of(steps.run(steps.HANDOUT, self.unit)[0]))
        return {n: self.unit.case_maker(n, handout).public_suite() for n in self.unit.exercises}

    def _passing(self, student: Student) -> set[str]:
        """The exercises that are right, and that call none that is wrong."""
        faulty = {name for name, plan in student.plan.items() if plan != RIGHT}
        return {n for n in student.plan if self.unit.code.slice(n).functions.isdisjoint(faulty)}

    def code(self, name: str, plan: str, alone: bool = True) -> str:
        """An answer. If `alone`, it leans on none of the student's other answers."""
        if plan == RIGHT and not alone:
            return self._solution(name)
        if (name, plan) not in self._code:
            self._code[name, plan] = self._standalone(name, plan)
        return self._code[name, plan]

    def _solution(self, name: str) -> str:
        definition = self.unit.code.slice(name).definition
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
        return "\n\n".join(Code([helpers, *copies, answer]).slice(name).program)
