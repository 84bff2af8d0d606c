"""Real grading of every unit. Set EDITED_NOTEBOOKS for a longer run of the property test."""

import json
import math
import os
import random

import pytest

from bayes_course.checking.cases import Outcome, Suite
from bayes_course.checking.judging import judge
from bayes_course.classroom.settings import Classroom
from bayes_course.cli.grade import grade as grade_command
from bayes_course.simulation import habits
from bayes_course.simulation.students import BLANK, RIGHT, Student

import edits
from helpers import UNITS, blank, hand_in, notebook, simulator, small_course

EDITED = math.ceil(int(os.environ.get("EDITED_NOTEBOOKS", 78)) / len(UNITS))


@pytest.mark.parametrize("unit", UNITS)
def test_marks_follow_the_answers_and_ignore_harmless_edits(unit, tmp_path):
    root, exercises = small_course(tmp_path / "course", [unit]), simulator(unit).unit.exercises
    half = notebook(unit, **dict.fromkeys(list(exercises)[1::2], BLANK))
    bases = {"right": notebook(unit), "half": half}
    work = {f"{name}/work.ipynb": nb for name, nb in (bases | {"blank": blank(unit)}).items()}
    for seed in range(EDITED):
        base = list(bases)[seed % 2]
        work[f"{base}-{seed}/work.ipynb"] = edits.mangle(bases[base], f"{unit}{seed}")
    plans = {}
    for n in range(max(len(exercise.mistakes) for exercise in exercises.values())):
        plan = {
            k: e.mistakes[n].name if n < len(e.mistakes) else RIGHT for k, e in exercises.items()
        }
        plans[f"slips{n}"] = plan
        work[f"slips{n}/work.ipynb"] = nb = simulator(unit).notebook(Student("Bo", plan))
        if n:  # the first has no saved checks, so its mistakes are searched for in a worker
            saved = simulator(unit).saved_checks(Student("Bo", plan))
            habits.add_outputs(nb, set(), random.Random(n), saved)

    rows = grade_command(Classroom.load(root), hand_in(tmp_path / "in", work))

    marks = {s.student: {line.mark.question: line.mark for line in s.lines} for s in rows}
    for name, exercise in exercises.items():
        assert marks["right"][name].points == exercise.points
        assert marks["half"][name].points == exercise.points * (
            list(exercises).index(name) % 2 == 0
        )
        assert marks["blank"][name].state == "not attempted"
        for student, plan in plans.items():
            mark = marks[student][name]
            if plan[name] == RIGHT:
                assert mark.points == exercise.points
            else:
                assert mark.mistake and mark.points < exercise.points, mark
                assert mark.mistake == plan[name] or student == "slips0", mark
    for student, theirs in marks.items():
        for name, mark in theirs.items():
            same = marks[student.split("-")[0]][name]
            assert mark.points == same.points, (student, mark)
            assert not mark.written or same.answer in mark.answer, (student, mark)
    assert not [s.note for s in rows if s.status == "review"]
    assert_memorising_earns_nothing(root, unit)


def assert_memorising_earns_nothing(root, unit):
    private, public = json.loads((root / f"classroom/cases/{unit}.json").read_bytes())["cases"]
    for name in private:
        suite = Suite.from_json(private[name])
        table = {repr(c.inputs): c.expected for c in Suite.from_json(public[name]).cases}
        outcomes = [Outcome(table.get(repr(case.inputs))) for case in suite.cases]
        assert judge(suite, outcomes).points == 0, name
