"""What happens to marks when answers, solutions, editions and deadlines change."""

import json
import shutil

import pytest

from bayes_course.classroom.deadlines import Deadlines
from bayes_course.course import CourseError

import edits
from helpers import (
    QUESTION,
    UNIT,
    as_bytes,
    cell,
    configure,
    edit_solution,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    new_cell,
    notebook,
    run,
)

NEW_EXERCISE = """
double = Exercise("double", section="Recap", hints=["Add."])

@double.cases("numbers", points=2)
def _(rng):
    return dict(x=rng.random())
"""


def hand(root, nb, student="ada"):
    return grade(root, hand_in(root.parent / "in", {f"{student}/w.ipynb": nb}))[student]


def test_a_manual_mark_stays_with_the_answer_that_it_was_for(root):
    first, second, third = notebook(), notebook(overall_rate="blank"), notebook()
    cell(third, QUESTION)["source"] = "On second thoughts, no."
    hand(root, first)
    mark_by_hand(root, "ada", 2, "Say why.")
    assert hand(root, second)["score"] == "18"
    assert "Say why." in feedback(root, "ada")

    row = hand(root, third)
    assert (row["score"], row["pending"]) == ("", "1") and "Changed since" in row["note"]
    assert "Say why." not in feedback(root, "ada")
    assert hand(root, first)["score"] == "22"
    kept = {path.read_bytes() for path in root.glob("classroom/files/*")}
    assert kept == {as_bytes(nb) for nb in (first, second, third)}


def test_only_what_is_new_is_graded_again(root, capsys):
    hand(root, notebook())
    hand(root, notebook(name="Bo"), "bo")
    assert "Graded 1; 1 unchanged" in capsys.readouterr().out
    shutil.rmtree(root / "classroom/submitted/ada")
    assert list(grade(root)) == ["bo"]


def test_a_person_can_settle_a_review(root):
    grade(root, hand_in(root.parent / "in", {"ada/w.ipynb": b"{"}), unit="01")
    for name in notebook()["cells"]:
        if (label := name["metadata"].get("nbgrader", {})).get("grade"):
            assert grade(root)["ada"]["status"] == "review"
            mark_by_hand(root, "ada", 1, question=label["grade_id"])
    assert [grade(root)["ada"][column] for column in ("status", "score")] == ["graded", "6"]


def test_a_file_of_no_known_unit_is_reviewed_until_it_is_replaced(root):
    assert [hand(root, b"?")[column] for column in ("assignment", "status")] == ["", "review"]
    assert hand(root, notebook())["status"] == "graded"


def test_nobody_loses_marks_for_an_exercise_that_they_were_not_given(root):
    stripped = notebook()
    edits.lose_metadata(stripped, None)
    hand(root, notebook())
    hand(root, stripped, "bo")
    mark_by_hand(root, "ada", 3)

    solution = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    added = [new_cell(solution) | {"id": "double"}, new_cell("check(double)") | {"id": "c"}]
    edit_solution(root, lambda nb: nb["cells"].extend(added))
    with (root / "solutions" / UNIT / "cases.py").open("a") as file:
        file.write(NEW_EXERCISE)
    run(root, "build", "01")
    newer = json.loads((root / "exercises" / UNIT / f"{UNIT}.ipynb").read_bytes())
    newer["cells"] = newer["cells"][:-2]  # deleting the question doesn't make it go away
    hand(root, newer, "cy")

    rows = grade(root)
    assert [(rows[who]["auto_score"], rows[who]["auto_max"]) for who in ("ada", "bo", "cy")] == [
        ("20", "20"),
        ("20", "20"),
        ("0", "22"),
    ]
    assert (rows["ada"]["score"], rows["ada"]["max_score"]) == ("23", "23")


def test_moving_the_deadline_runs_no_code(root, capsys):
    configure(root, 'c.Deadlines.timezone = "America/New_York"')
    configure(root, 'c.Deadlines.due = {"01": "2027-03-01 17:00"}')
    work = {
        f"ada/{UNIT}/w.ipynb": notebook(),
        f"ada/{UNIT}/timestamp.txt": b"2027-03-02 22:30:00 UTC",
    }
    rows = grade(root, hand_in(root.parent / "in", work | {"bo/w.ipynb": notebook()}))
    assert rows["bo"]["status"] == "review" and "a person must decide" in rows["bo"]["note"]
    mark_by_hand(root, "ada", 3)
    assert grade(root)["ada"]["score"] == "18.4"  # 24.5 hours is two days
    capsys.readouterr()
    configure(root, 'c.Deadlines.extensions = {"01": {"ada": "2027-03-02 18:00", "bo": "waived"}}')
    rows = grade(root)
    assert (rows["ada"]["score"], rows["bo"]["status"]) == ("23", "graded")
    assert "Graded 0;" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "time", "flagged", "percent"),
    [
        ({}, "2027-03-27T12:00:00", None, 0),
        ({}, "2027-03-27T12:00:30", None, 0),
        ({}, "2027-03-27T12:01:00", None, 10),
        ({"due": {"u": "2027-03-27 12:00:10"}}, "2027-03-27T12:00:30", None, 10),
        ({"due": {"u": "2027-10-30 23:59"}}, "2027-10-31T23:30:00", None, 10),  # 24.5 hours
        ({"due": {"u": "2027-10-30 23:59"}}, "2027-11-01T00:00:00", None, 20),
        ({"grace_minutes": 5}, "2027-03-27T12:05:00", None, 0),
        ({}, "2027-03-28T12:30:00", None, 10),  # the clocks went forward: 23.5 hours
        ({}, "2027-03-27T13:00:00+02:00", None, 0),
        ({}, "2028-01-01T00:00:00", None, 100),
        ({}, "", False, 0),
        ({}, "", True, None),
        ({"flat_percent": 25}, "", True, 25),
        ({"flat_percent": 25, "extensions": {"u": {"ada": "2027-04-01 12:00"}}}, "", True, None),
        ({"due": {}}, "", None, 0),
    ],
)
def test_lateness(settings, time, flagged, percent):
    usual = {"timezone": "Europe/London", "due": {"u": "2027-03-27 12:00"}}
    deadlines = Deadlines(**usual | settings)
    extension = deadlines.extensions.get("u", {}).get("ada", "")
    assert deadlines.lateness("u", extension, time, flagged).percent == percent


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('c.Deadlines.due = {"01": "01/02/2027 12:00"}', "ambiguous"),
        ('c.Deadlines.due = {"01": "2027-02-01"}', "incomplete"),
        ('c.Deadlines.due = {"99": "2027-02-01 12:00"}', "no unit '99'"),
        (
            'c.Deadlines.due = {"01": "2027-02-01 12:00"}; c.Deadlines.timezone = "Mars"',
            "time zone",
        ),
        ("c.Limits.secs = 3", "no c.Limits.secs"),
        ("c.Deadline.due = {}", "should have c.Deadlines"),
        ("c.Deadlines.percent_per_day = '10%'", "percent_per_day can't be '10%'"),
        ("c.Deadlines.extensions = {'ada': '2027-02-01 12:00'}", "by assignment and student"),
        ("c.Assignments.units = {'w': '01'}", "must be a list"),
        ("c.Assignments.units = {'w': ['01'], 'x': ['1', '3']}", "in two assignments"),
        ("c.Assignments.units = {'03': ['01']}", "can't be called"),
        ("c.Assignments.units = {'../w': ['01']}", "can't be called"),
        ("c.Assignments.weights = {'01': 'heavy'}", "are numbers"),
        ("c.Assignment.units = {}", "should have c.Assignments"),
        (
            "c.Assignments.units = {'w': ['01', '03']}\n"
            "c.Deadlines.due = {'01': '2027-02-01 12:00', '03': '2027-02-02 12:00'}",
            "two times",
        ),
        ("c.Limits.seconds = (", "SyntaxError"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(root, line, words):
    configure(root, line)
    with pytest.raises(CourseError, match=words):
        grade(root)


def test_a_rosters_time_does_not_excuse_a_later_resubmission(root, capsys):
    configure(root, 'c.Deadlines.due = {"01": "2027-03-01 17:00"}')
    configure(root, 'c.Deadlines.extensions = {"01": {"adda": "waived"}}')
    sheet = (
        hand_in(root.parent, {"times.csv": b"id,submitted\nada,2027-03-01 16:00\n"}) / "times.csv"
    )
    hand(root, notebook())
    assert grade(root, roster=sheet)["ada"]["status"] == "graded"
    assert hand(root, notebook(name="later"))["status"] == "review"
    assert "match no one student:\n  adda" in capsys.readouterr().out


def test_a_roster_tells_namesakes_apart_and_must_be_this_assignments(root):
    work = hand_in(root.parent / "in.zip", {"Wei Li_1_assignsubmission_file/w.ipynb": notebook()})
    text = "Identifier,Full name,Grade\nParticipant {},Wei Li,\nParticipant 2,Wei Li,\n"
    hand_in(root, {"ours.csv": text.format(1).encode(), "other.csv": text.format(7).encode()})
    assert list(grade(root, work, roster=root / "ours.csv")) == ["Wei Li 1", "Wei Li 2"]
    with pytest.raises(CourseError, match="doesn't match the students"):
        grade(root, work, roster=root / "other.csv")
    assert list(grade(root, work)) == ["Wei Li 1", "Wei Li 2"]


FIXED_CASES = """
@overall_rate.cases("one group alone", points=1, count=1)
def _(rng):
    return dict(sizes={"all": 3}, rates={"all": 0.25})

@overall_rate.cases("one of two inputs", points=1, count=4)
def _(rng):
    return dict(sizes={"all": int(rng.integers(1, 3))}, rates={"all": 0.5})
"""
# On the public seed these cases are sound. On any other, the solution divides by zero.
UNLUCKY_CASES = """
@overall_rate.cases("bad luck", points=2, count=1)
def _(rng):
    is_public = rng.bit_generator.seed_seq.entropy[0] == 0
    return dict(sizes={"all": int(is_public)}, rates={"all": rng.random()})
"""


@pytest.mark.parametrize("cases", [FIXED_CASES, UNLUCKY_CASES], ids=["fixed", "unlucky"])
def test_cases_that_build_has_proved_can_always_be_graded(root, cases):
    with (root / "solutions" / UNIT / "cases.py").open("a") as file:
        file.write(cases)
    run(root, "build", "01")
    row = hand(root, notebook())
    assert (row["auto_score"], row["auto_max"]) == ("22", "22")
    assert float(hand(root, notebook(overall_rate="unweighted average"))["auto_score"]) < 22
