"""A hand mark outlives anything but a real change to its answer, and every page agrees with it."""

import pytest
from nbgrader.api import Gradebook

from helpers import cell, new_cell
from tiny_course import A, function


def hand(tiny, nb, number):
    return tiny.grade({f"ada_1_{number}_w.ipynb": nb})


def gradebook(tiny):
    return Gradebook(f"sqlite:///{tiny.classroom}/gradebook.db", "bayes")


def test_a_mark_on_code_stays_until_the_code_changes_and_then_that_is_said(tiny):
    hand(tiny, tiny.work(A, "half"), 1)
    tiny.mark("1", 3.5, code=True)
    assert "2 -> 3.5 (your mark for double_01)" in tiny.run("grade")
    tidied = tiny.work(A, "abs( (2*x) )", comment="Tidied.")
    cell(tidied, function(A))["source"] = cell(tidied, function(A))["source"].replace("Twice", "2")
    tidied["cells"].append(new_cell("print(1)"))
    assert "->" not in hand(tiny, tidied, 2)
    output = hand(tiny, tiny.work(A, "wrong"), 3)
    assert "3.5 -> 0 (attempt 3 now counts" in output and "set aside, as the answer" in output
    assert "0 -> 3.5" in hand(tiny, tiny.work(A, "half", comment="Back."), 4)
    assert "double_01 by hand: 3.5 of 4" in tiny.run("attempts", "1")


def test_a_correction_to_a_helper_that_is_run_out_of_order_is_a_real_change(tiny):
    def with_helper(body):
        nb = tiny.work(A, "helper(x)")
        nb["cells"].append(new_cell(f"def helper(x):\n    return {body}"))
        return nb

    hand(tiny, with_helper("abs(2 * x)"), 1)
    tiny.mark("1", 3, code=True)
    hand(tiny, with_helper("2 * x"), 2)
    assert tiny.scores() == {"1": "4"}


def test_a_cleared_mark_stays_cleared(tiny):
    hand(tiny, tiny.work(prose="So."), 1)
    for score, expected in ((2, "6"), (None, "graded"), (None, "graded")):
        tiny.mark("1", score)
        tiny.run("grade")
        assert tiny.scores() == {"1": expected}


@pytest.mark.parametrize("score", [30, -1])
def test_a_score_out_of_range_is_held(tiny, score):
    hand(tiny, tiny.work(prose="So."), 1)
    tiny.mark("1", score)
    assert f"essay was given {score}, but is out of 3" in tiny.run("grade")
    sheet = tiny.sheet("ID", "1")
    assert "Filled in 0" in tiny.run("export", sheet)


@pytest.mark.parametrize(
    ("points", "option", "expected"), [(2, [], "5.33"), (6, [], "8"), (6, ["--keep"], "6")]
)
def test_marks_wait_for_a_decision_when_the_points_change(tiny, points, option, expected):
    hand(tiny, tiny.work(prose="So."), 1)
    tiny.mark("1", 2, "Nearly.")
    tiny.edit(A, '"points": 3', f'"points": {points}')
    assert "was given 2 of 3, but is now worth" in tiny.run("grade")
    tiny.mark("1", None, "Very nearly.")  # formgrader shows no score, and only the comment changes
    tiny.run("grade")
    assert tiny.scores() == {"1": "review"}
    tiny.run("rescale", *option)
    assert tiny.scores() == {"1": expected} and "Very nearly." in tiny.feedback("1")


def test_an_overruled_mark_is_the_one_that_every_page_shows(tiny):
    hand(tiny, tiny.work(A, "half"), 1)
    assert "losing the sign" in (tiny.classroom / "report.html").read_text()
    tiny.mark("1", 4, "**Fair** enough.\n\n- one <b>", code=True)
    tiny.run("grade")
    page, report = tiny.feedback("1"), (tiny.classroom / "report.html").read_text()
    assert "4 of 4" in page and "Points lost" not in page and "Not yet" not in page
    assert "<strong>Fair</strong>" in page and "<li>one &lt;b&gt;</li>" in page
    assert "losing the sign" not in report and "<b>100%</b>median" in report


def test_a_settled_review_is_counted_and_stays_settled(tiny):
    hand(tiny, tiny.work(A, "open('gone.txt')"), 1)
    tiny.mark("1", 3, code=True)
    assert "review -> 3 of 7" in tiny.run("grade")
    assert "<b>75%</b>median" in (tiny.classroom / "report.html").read_text()
    assert "does not allow" not in tiny.feedback("1")
    (tiny.classroom / "seed").write_text("5")
    output = tiny.run("grade")
    assert "Graded 1" in output and "->" not in output and "In all: 1 graded." in output


def test_a_due_date_set_in_formgrader_counts(tiny):
    tiny.grade({"HW_ada_attempt_2027-02-02-10-00-00_w.ipynb": tiny.work()})
    with gradebook(tiny) as book:
        book.update_or_create_assignment(A, duedate="2027-02-01 17:00 UTC")
    assert "4 -> 3.6 (1 day late" in tiny.run("grade")
    tiny.configure('c.Deadlines.due = {"01": "2027-02-03 17:00"}')
    assert "two deadlines" in tiny.refused("grade")


def test_a_name_corrected_in_formgrader_is_left_alone(tiny):
    roster = tiny.sheet("ID,Name", '1,"de la Cruz, Ana Maria"')
    tiny.grade({"delacruz_1_1_w.ipynb": tiny.work()}, "--roster", roster)
    with gradebook(tiny) as book:
        student = book.find_student("1")
        assert (student.first_name, student.last_name) == ("Ana Maria", "de la Cruz")
        book.update_or_create_student("1", first_name="Anita")
    tiny.grade({"delacruz_1_2_w.ipynb": tiny.work(A, "half")}, "--roster", roster)
    with gradebook(tiny) as book:
        assert book.find_student("1").first_name == "Anita"
