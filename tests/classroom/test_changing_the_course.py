"""Rewording, new points, new exercises and upstream updates, in the middle of a term."""

import json
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from helpers import cell, hand_in
from tiny_course import CASES, A


def release(tiny):
    tiny.run("release", tiny.root.parent / "edition", "01")


def add_exercise(tiny):
    path = tiny.root / "solutions" / A / f"{A}.ipynb"
    nb = nbformat.read(path, 4)
    source = "def extra(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    nb.cells += [new_code_cell(source, id="extra"), new_code_cell("check(extra)", id="c")]
    nbformat.write(nb, path)
    with path.with_name("cases.py").open("a") as file:
        file.write(CASES.replace("NAME", "extra").replace("exercise", "extra"))


def maxima(tiny):
    return {who: row["max_score"] for who, row in tiny.rows().items()}


@pytest.mark.parametrize("recorded", [True, False])
def test_rewording_is_nobodys_answer(tiny, recorded):
    if recorded:
        release(tiny)
    old = tiny.work()
    tiny.edit(A, "Say why it works for any number.", "Now explain the reason.")
    tiny.grade({"ada/w.ipynb": old})
    assert (tiny.scores(), tiny.rows()["ada"]["note"]) == ({"ada": "4"}, "")


def test_rewording_reopens_no_review(tiny):
    lost = tiny.work()
    lost["cells"] = [*lost["cells"][:4], {"cell_type": "markdown", "source": "It is linear."}]
    lost["cells"].insert(0, lost["cells"].pop())
    tiny.grade({"ada/w.ipynb": lost})
    assert tiny.scores() == {"ada": "review"}
    tiny.mark("ada", 2)
    tiny.run("grade")
    tiny.edit(A, "Give twice the number.", "Double it.")
    assert "->" not in tiny.grade(
        {"ada/again.ipynb": lost | {"nbformat_minor": 4}}, date="2027-03-01"
    )
    assert tiny.scores() == {"ada": "6"}


def test_only_an_edition_that_this_class_was_given_excuses_an_exercise(tiny):
    public = tiny.work()
    tiny.run("build", "01")
    add_exercise(tiny)
    release(tiny)
    output = tiny.grade({"honest/w.ipynb": tiny.work(), "sly/w.ipynb": public})
    assert maxima(tiny) == {"honest": "11", "sly": "11"}
    setting = output.partition("  sly: ")[2].splitlines()[0]
    tiny.configure(f"c.Assignments.editions = {setting}")
    assert "4 of 11 -> 4 of 7" in tiny.run("grade")


@pytest.mark.parametrize(("released", "students"), [(True, 1), (False, 3)])
def test_an_edition_that_was_released_or_that_most_hand_in_was_given(tiny, released, students):
    old = tiny.work()
    if released:
        release(tiny)
    add_exercise(tiny)
    tiny.grade({f"s{n}/w.ipynb": old for n in range(students)} | {"new/w.ipynb": tiny.work()})
    assert list(maxima(tiny).values()) == ["11", *["7"] * students]


def triple(tiny, reworded):
    tiny.edit(A, "return 2 * x", "return 3 * x")
    tiny.edit(A, "abs(2 * x)", "abs(3 * x)", "cases.py")
    if reworded:
        tiny.edit(A, "twice the", "three times the")


def test_an_answer_is_graded_by_what_it_was_asked(tiny):
    release(tiny)
    work = {"old/w.ipynb": tiny.work(), "half/w.ipynb": tiny.work(A, "half")}
    triple(tiny, reworded=True)
    tiny.grade(work | {"new/w.ipynb": tiny.work(A, "3 * x"), "wrong/w.ipynb": tiny.work()})
    assert tiny.scores() == {"old": "4", "half": "2", "new": "4", "wrong": "0"}
    assert "graded as it was handed out" in tiny.feedback("old")


def test_mending_a_solution_regrades_everybody(tiny):
    tiny.grade({"ada/w.ipynb": tiny.work()})
    triple(tiny, reworded=False)
    assert "4 -> 0 (regraded double_01)" in tiny.run("grade")


def test_an_unrecorded_wording_is_never_marked_wrong_in_silence(tiny):
    checked, unchecked = tiny.work(), tiny.work()
    said = {"data": {"text/plain": "Correct: `double_01` passes all 8 cases."}}
    said["metadata"] = {"bayes_course": {"exercise": "double_01", "cases": "others"}}
    cell(checked, "double_01-check")["outputs"] = [said]
    triple(tiny, reworded=True)
    tiny.grade({"checked/w.ipynb": checked, "unchecked/w.ipynb": unchecked})
    assert tiny.scores()["checked"] == "review"
    assert "earlier wording" in tiny.rows()["unchecked"]["note"]


def test_a_question_is_dropped_by_giving_it_no_points(tiny):
    work = {"ada/w.ipynb": tiny.work(A, "open('x')", "So."), "bo/w.ipynb": tiny.work(prose="So.")}
    tiny.grade(work)
    for student in ("ada", "bo"):
        tiny.mark(student, 3)
    tiny.mark("bo", 4, code=True)
    tiny.edit(A, "points=2", "points=0", "cases.py")
    tiny.run("build", "01")
    tiny.run("grade")
    assert (tiny.scores(), maxima(tiny)) == ({"ada": "3", "bo": "3"}, {"ada": "3", "bo": "3"})
    assert "not counted" in tiny.feedback("bo")
    tiny.edit(A, "points=0", "points=2", "cases.py")
    tiny.edit(A, '"points": 3', '"points": 0')
    tiny.run("grade")
    assert tiny.scores() == {"ada": "review", "bo": "4"}


@pytest.mark.parametrize("has_attributes", [True, False])
def test_an_upstream_fix_merges_into_a_changed_unit(tiny, has_attributes):
    """Without .gitattributes, as in a copy of version 1.0, `build` mends the conflicts."""

    def git(*arguments, check=True):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.run(["git", *who, *arguments], capture_output=True, check=check)

    def commit():
        tiny.run("build", "01")
        git("add", "-A")
        git("commit", "-m", "Change")

    if not has_attributes:
        (tiny.root / ".gitattributes").unlink()
    git("init", "-b", "ours")
    commit()
    git("checkout", "-b", "upstream")
    tiny.edit(A, "Give twice", "Return twice")
    commit()
    git("checkout", "ours")
    add_exercise(tiny)
    commit()
    assert (git("merge", "upstream", check=False).returncode == 0) == has_attributes
    assert "Kept" not in tiny.run("build", "01")
    folder = tiny.root / "exercises" / A
    assert json.loads((folder / f"{A}.ipynb").read_bytes())["metadata"] == tiny.blank()["metadata"]
    assert not [path for path in folder.rglob("*.*") if b"<<<<" in path.read_bytes()]

    hand_in(folder, {f"{A}.ipynb": tiny.work()})
    tiny.edit(A, "Return twice", "Work out twice")
    assert "Kept" in tiny.run("build", "01")


def test_a_missing_student_is_not_charged_for_an_exercise_that_nobody_was_given(tiny):
    tiny.grade({"ada/w.ipynb": tiny.work()}, "--roster", tiny.sheet("ID", "ada", "bo"))
    add_exercise(tiny)
    tiny.run("grade")
    assert maxima(tiny) == {"ada": "7", "bo": "7"}
