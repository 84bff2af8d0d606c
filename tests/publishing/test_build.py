import json
import shutil

import pytest

from bayes_course import course
from bayes_course.checking.cases import seconds_allowed
from bayes_course.course import CourseError
from bayes_course.publishing import build, links, release
from bayes_course.publishing.units import Unit
from bayes_course.studying import own_copies

from helpers import (
    OTHER_UNIT,
    UNIT,
    as_bytes,
    cell,
    configure,
    edit_solution,
    hand_in,
    new_cell,
    notebook,
    run,
)

MINE = f"exercises/{UNIT}/{UNIT}.ipynb"


def reword(root):
    edit_solution(root, lambda nb: nb["cells"][0].update(source="# Reworded"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("    ### BEGIN", "    return 0.5\n    ### BEGIN", "constant answer|loses no marks"),
        ("    matching = ", "    import os\n    matching = os.urandom(1)[0] + ", "full marks"),
        ("    matching = ", "    matching = 1 / 0 + ", "ZeroDivisionError"),
        ("    ### BEGIN SOLUTION\n", "", "must hold its solution"),
    ],
)
def test_a_faulty_solution_is_named(root, old, new, words):
    def change(nb):
        cell(nb, "overall_rate")["source"] = cell(nb, "overall_rate")["source"].replace(old, new)

    edit_solution(root, change)
    with pytest.raises(CourseError, match=f"overall_rate: .*({words}|stub earns)"):
        build.generate(Unit(root / "solutions", UNIT))


def test_a_stub_that_earns_marks_is_named(root):
    def change(nb):
        source = cell(nb, "overall_rate")["source"].replace("    ### BEGIN SOLUTION\n", "")
        source = source.replace("    ### END", "    ### BEGIN SOLUTION\n    ### END")
        cell(nb, "overall_rate")["source"] = source

    edit_solution(root, change)
    assert "overall_rate: the stub earns marks" in run(root, "build", "01", check=False).stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("solution.overall_rate(sizes, rates)", "'extra' loses no marks"),
        ("sum(rates.values()) / len(rates)", "'extra' is diagnosed as 'unweighted average'"),
    ],
)
def test_a_known_mistake_must_lose_marks_under_its_own_name(root, body, words):
    with (root / "solutions" / UNIT / "cases.py").open("a") as file:
        file.write(
            f"\n@overall_rate.mistake('extra', 'Advice.')\ndef _(sizes, rates): return {body}"
        )
    with pytest.raises(CourseError, match=f"overall_rate: the known mistake {words}"):
        build.generate(Unit(root / "solutions", UNIT))


def test_build_updates_an_untouched_notebook_and_keeps_a_worked_one(root):
    reword(root)
    run(root, "build", "01")
    assert "Reworded" in (root / MINE).read_text("utf-8")
    hand_in(root, {MINE: notebook()})
    assert "somebody has worked in it" in run(root, "build", "01").stdout
    assert (root / MINE).read_bytes() == as_bytes(notebook())


def test_releasing_again_adds_units_and_keeps_the_students_work(root):
    edition, lesson = root.parent / "édition 1", f"lessons/{UNIT}.ipynb"
    release.release(root, edition, ("01",))
    own_copies.bring_up_to_date(edition)
    assert course.units(edition / "exercises") == [UNIT]
    annotated = json.loads((edition / lesson).read_bytes())
    annotated["cells"][0]["source"] = "My notes"
    hand_in(edition, {MINE: notebook(), lesson: annotated, "data/cats.csv": b"mine"})
    reword(root)
    hand_in(root, {"data/weather.csv": b"newer"})

    release.release(root, edition, ("03",))
    release.release(root, edition, ())
    own_copies.bring_up_to_date(edition)
    assert course.units(edition / "exercises") == [UNIT, OTHER_UNIT]
    assert (edition / MINE).read_bytes() == as_bytes(notebook())
    assert (edition / lesson).read_bytes() == as_bytes(annotated)
    assert (edition / "data/cats.csv").read_bytes() == b"mine"
    assert (edition / "data/weather.csv").read_bytes() == b"newer"


def test_a_release_never_goes_beside_solutions(root):
    with pytest.raises(CourseError, match="another folder"):
        release.release(root, root, ())


def test_a_copy_is_blank_and_overwrites_no_work(root):
    hand_in(root, {MINE: notebook(name="instructor")})
    release.copy(root, copy := root.parent / "copy")
    assert (copy / MINE).read_bytes() == course.blank(root / MINE).read_bytes()
    hand_in(copy, {MINE: notebook()})
    shutil.rmtree(copy / "data")
    release.copy(root, copy)
    assert (copy / MINE).read_bytes() == as_bytes(notebook()) and (copy / "data/cats.csv").exists()


def test_links():
    start = "urlpath=lab%2Ftree%2Flessons%2F00-start-here.ipynb"
    binder = links.binder("https://github.com/a/b.git", "main")
    assert binder == f"https://mybinder.org/v2/gh/a/b/main?{start}"
    assert "/gl/a%2Fg%2Fb/v%2F1?" in links.binder("https://gitlab.com/a/g/b", "v/1")
    pull = links.nbgitpuller("https://example.org/a/b", "main", "https://hub.example.org/")
    assert pull.startswith("https://hub.example.org/hub/user-redirect/git-pull?repo=https%3A")
    assert pull.endswith("urlpath=lab%2Ftree%2Fb%2Flessons%2F00-start-here.ipynb")
    with pytest.raises(CourseError):
        links.binder("https://token@github.com/a/b", "main")


@pytest.mark.parametrize(
    ("source", "label", "words"),
    [
        ("assert overall_rate({1: 1}, {1: 1}) == 1", {"grade": True}, "write them as cases"),
        ("### BEGIN HIDDEN TESTS\nassert 1\n### END HIDDEN TESTS", {}, "write them as cases"),
        ("# Draw it.", {"task": True}, "task cells"),
    ],
)
def test_nbgraders_own_marked_cells_are_refused(root, source, label, words):
    plain = {"grade": False, "solution": False, "locked": True, "schema_version": 3}
    added = new_cell(source) | {"id": "mine"}
    if label:
        added["metadata"]["nbgrader"] = plain | label | {"grade_id": "mine", "points": 2}
    edit_solution(root, lambda nb: nb["cells"].append(added))
    with pytest.raises(CourseError, match=words):
        build.generate(Unit(root / "solutions", UNIT))


def test_an_assert_beside_a_check_is_refused(root):
    asserting = "check(overall_rate)\nassert overall_rate({1: 1}, {1: 1}) == 1"
    edit_solution(root, lambda nb: cell(nb, "overall_rate-check").update(source=asserting))
    with pytest.raises(CourseError, match="write them as cases"):
        build.generate(Unit(root / "solutions", UNIT))


def test_the_class_time_limit_reaches_check(root, monkeypatch):
    configure(root, "c.Limits.seconds = 12")
    run(root, "release", root.parent / "edition", "01")
    assert seconds_allowed("overall_rate") == 5
    monkeypatch.chdir(root.parent / "edition/exercises" / UNIT)
    assert seconds_allowed("overall_rate") == 12
