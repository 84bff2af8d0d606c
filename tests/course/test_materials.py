"""What every unit must have, and that exercises/ is what solutions/ makes."""

import json
import os
import re
from urllib.parse import unquote

import pytest

from bayes_course import course
from bayes_course.notebooks import reading
from bayes_course.publishing import steps
from bayes_course.studying.your_turn import TABLE
from bayes_course.teaching.quizzes import entries

from helpers import ROOT, UNITS, simulator

# A learner's copy has their runs and answers in it. What is committed may not.
COMMITTED = bool(os.environ.get("CI"))


def lesson(unit):
    return reading.read((ROOT / "lessons" / f"{unit}.ipynb").read_bytes())


def quizzes(unit):
    return {key: entry for key, entry in entries(unit[:2]).items() if key != TABLE}


@pytest.mark.parametrize("name", UNITS)
def test_the_exercises_are_fresh_and_hold_no_solution(name):
    unit, path = simulator(name).unit, course.notebook(ROOT / "exercises", name)
    stale = "Run `bayes-course build`."
    assert (path.parent / "checks/source.txt").read_text().strip() == unit.fingerprint, stale
    blank = course.blank(path).read_bytes()
    assert reading.read(blank) == reading.read(json.dumps(simulator(name).blank).encode()), stale
    if COMMITTED or not reading.is_worked_in(path.read_bytes()):
        assert reading.read(path.read_bytes()) == reading.read(blank), stale

    given = "\n".join(cell.source for cell in reading.read(blank).cells)
    checks = "\n".join(file.read_text("utf-8") for file in path.parent.glob("checks/*"))
    for cell in unit.notebook.cells:
        hidden = re.findall(r"BEGIN SOLUTION.*?\n(.*?)\n[^\n]*END SOLUTION", cell.source, re.S)
        for text in hidden + [cell.source] * ("instructor" in cell.labels):
            assert text not in given and json.dumps(text)[1:-1] not in checks


@pytest.mark.parametrize("name", UNITS)
def test_each_exercise_has_its_mistakes_hints_and_sections(name):
    text = "\n".join(cell.source for cell in lesson(name).cells)
    headings = re.findall(r"^## (.*)$", text, re.M)
    for exercise in simulator(name).unit.exercises.values():
        assert 1 <= len(exercise.hints) <= 3
        assert len({m.name for m in exercise.mistakes}) == len(exercise.mistakes) >= 3
        assert len({m.advice for m in exercise.mistakes}) == len(exercise.mistakes)
        assert {exercise.section, *(m.section for m in exercise.mistakes)} <= set(headings)


@pytest.mark.parametrize("name", UNITS[1:])
def test_each_unit_has_all_its_parts(name):
    unit, code = simulator(name).unit, "\n".join(lesson(name).code())
    assert len(unit.exercises) >= 4 and any(n.startswith("bayes_given") for n in unit.exercises)
    written = steps.questions(steps.run(steps.HANDOUT, unit)[0]).keys() - unit.exercises.keys()
    assert sum("rubric" in cell.labels for cell in unit.notebook.cells) == len(written) > 0
    assert "explore(" in code and len(quizzes(name)) >= 5
    assert sorted(re.findall(r'quiz\("\d\d/([\w-]+)"\)', code)) == sorted(quizzes(name))
    for quiz in quizzes(name).values():
        options = [quiz["right"], *quiz["wrong"]]
        assert len({answer for answer, _ in options}) == len({why for _, why in options}) > 2
        assert all(len(why) > 20 for _, why in options)


@pytest.mark.skipif(not COMMITTED, reason="only committed notebooks must be clean")
def test_no_notebook_is_committed_with_outputs():
    for path in [*ROOT.glob("lessons/*.ipynb"), *ROOT.glob("[es]*/*/*.ipynb")]:
        cells = json.loads(path.read_bytes())["cells"]
        assert not any(cell.get("outputs") for cell in cells), path
        assert len({cell["id"] for cell in cells}) == len(cells), path


def test_every_link_resolves():
    texts = {p: p.read_text("utf-8") for g in ("*.md", "d*/*.md") for p in ROOT.glob(g)}
    for unit in UNITS:
        path = course.notebook(ROOT / "exercises", unit)
        read = {path: reading.read(course.blank(path).read_bytes())}
        read[ROOT / "lessons" / path.name] = lesson(unit)
        for at, nb in read.items():
            texts[at] = "\n".join(cell.source for cell in nb.cells if cell.kind == "markdown")
    links = [(p, link) for p, t in texts.items() for link in re.findall(r"\]\(([^)#\s]+)[)#]", t)]
    local = [(path, link) for path, link in links if "://" not in link and "." in link]
    assert len(local) > 50
    assert [(p.name, link) for p, link in local if not (p.parent / unquote(link)).exists()] == []
