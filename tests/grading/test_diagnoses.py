"""What `check` said reaches the feedback and the class report, and never touches a mark."""

import copy
import json

import nbformat
import pytest
from bs4 import BeautifulSoup

from bayes_course.notebooks.saved_checks import DIAGNOSIS_KEY, MISTAKES_KEY
from bayes_course.sandbox.supervisor import Supervisor

import notebook_rules
from answers import answer
from helpers import (
    UNIT,
    answering,
    cell,
    configure,
    feedback,
    grade,
    hand_in,
    new_cell,
    small_course,
)

RIGHT = """
people = 0
for group in sizes:
    if sizes[group] > 0:
        people += sizes[group] * rates[group]
return people / sum(sizes.values())
"""
EARLY_RETURN = RIGHT.replace("\nreturn", "\n    return")
UNWEIGHTED = (
    "return sum(r for r in rates.values() if r == r) / len([n for n in sizes.values() if n])"
)


def ran(root, body, *more):
    """As saved after Restart & Run All, in the student's own folder."""
    nb = answering("overall_rate", answer("overall_rate", body))
    nb["cells"] += [new_cell(source) | {"id": f"more-{n}"} for n, source in enumerate(more)]
    nb = nbformat.reads(json.dumps(nb), 4)
    notebook_rules.run(nb, root / "exercises" / UNIT)
    return json.loads(json.dumps(nb))


def output(nb, label="overall_rate-check"):
    return cell(nb, label)["outputs"][-1]


def cleared(nb):
    nb = copy.deepcopy(nb)
    for each in nb["cells"]:
        each.update({"outputs": []} if "outputs" in each else {})
    return nb


def text_of(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


@pytest.fixture(scope="module")
def sittings(tmp_path_factory):
    """One student's notebook at three sittings, with a fresh kernel for each."""
    root = small_course(tmp_path_factory.mktemp("student") / "course")
    edited = answer("overall_rate", "return 0")
    return [
        ran(root, UNWEIGHTED),
        ran(root, EARLY_RETURN, "hint(overall_rate)", edited, "hint(overall_rate)"),
        ran(root, RIGHT),
    ]


@pytest.fixture
def searches(monkeypatch):
    made, search = [], Supervisor.diagnose
    monkeypatch.setattr(Supervisor, "diagnose", lambda *a: made.append(a) or search(*a))
    return made


def without_the_hints(nb):
    return nb | {"cells": copy.deepcopy(nb["cells"][:-3])}


def test_the_edit_is_kept_for_a_hint_while_the_code_is_unchanged(sittings):
    nb = sittings[1]
    assert "move it out" not in json.dumps(output(nb))
    assert "move it out" in output(nb, "more-0")["data"]["text/plain"]
    assert "For your own code" not in output(nb, "more-2")["data"]["text/plain"]


@pytest.mark.parametrize("is_cleared", [False, True])
def test_the_feedback_says_what_check_said(root, sittings, searches, is_cleared):
    nb = without_the_hints(sittings[1])
    grade(root, hand_in(root / "in", {"ada/w.ipynb": cleared(nb) if is_cleared else nb}))
    said = text_of(output(nb)["data"]["text/html"]).partition("See “")[0]
    assert "inside the loop" in said and "How that answer is reached" in said
    assert said in text_of(feedback(root, "ada"))
    assert "move it out" not in feedback(root, "ada")
    assert len(searches) == is_cleared


def test_what_was_said_of_other_code_is_not_repeated(root, sittings, searches):
    nb = without_the_hints(sittings[1])
    cell(nb, "overall_rate")["source"] = answer("overall_rate", RIGHT.replace("+=", "="))
    grade(root, hand_in(root / "in", {"ada/w.ipynb": nb}))
    assert "replacing instead of adding up" in feedback(root, "ada") and len(searches) == 1


def test_mistakes_that_were_mended_are_counted_without_names_and_cost_nothing(root, sittings):
    nb = sittings[2]
    met = {"unweighted average": "Putting the groups back together", "`return` inside the loop": ""}
    assert output(nb)["metadata"][MISTAKES_KEY] == {"exercise": "overall_rate", "sections": met}
    work = {"ada/w.ipynb": nb, "bo/w.ipynb": nb | {"x": 1}, "cy/w.ipynb": cleared(nb)}
    rows = grade(root, hand_in(root / "in", work))

    assert len({row["auto_score"] for row in rows.values()}) == 1
    report = BeautifulSoup((root / "classroom/report.html").read_text("utf-8"), "html.parser")
    cards = text_of(str(report.select_one(".cards")))
    assert "Putting the groups back together 2 of 3" in cards
    assert "unweighted average : 2, of whom 2 then got it right" in cards
    assert "inside the loop : 2" in cards
    assert not report.select(".cards a") and "unweighted" not in feedback(root, "ada")
    assert str(report).count("unweighted average") == 1


@pytest.mark.parametrize(
    "forged",
    [
        {"example": 0, "causes": [{"name": "<script>", "advice": "<img src=x>\ud800" * 9999}]},
        {"example": 999},
        {"example": "first"},
        [],
    ],
)
def test_a_forged_record_is_only_text_and_changes_no_mark(root, sittings, forged):
    honest, nb = without_the_hints(sittings[1]), without_the_hints(sittings[1])
    output(nb)["metadata"][DIAGNOSIS_KEY]["diagnosis"] = forged
    output(nb)["metadata"][MISTAKES_KEY]["sections"] = {f"rude {n}": "rude" for n in range(9999)}
    rows = grade(root, hand_in(root / "in", {"ada/w.ipynb": honest, "eve/w.ipynb": nb}))

    assert [rows["eve"][k] == rows["ada"][k] for k in ("auto_score", "status")] == [True, True]
    pages = feedback(root, "eve") + (root / "classroom/report.html").read_text("utf-8")
    assert "<script>" not in pages and "<img src=x" not in pages and "rude" not in pages
    assert len(feedback(root, "eve")) < 2 * len(feedback(root, "ada"))


def test_a_search_that_ends_its_worker_costs_nothing(root):
    exits = "import ctypes\nif '_bounds_' in overall_rate.__globals__:\n    ctypes.string_at(0)\n"
    work = {
        f"{name}/w.ipynb": answering("overall_rate", answer("overall_rate", start + UNWEIGHTED))
        for name, start in {"ada": "", "bo": exits}.items()
    }
    rows = grade(root, hand_in(root / "in", work))
    assert [rows["bo"][k] == rows["ada"][k] for k in ("auto_score", "status")] == [True, True]
    assert "unweighted average" in feedback(root, "bo")


def test_only_those_who_end_with_a_right_answer_count_as_having_got_it_right(root, sittings):
    work = {"ada/w.ipynb": sittings[2], "bo/w.ipynb": without_the_hints(sittings[1])}
    grade(root, hand_in(root / "in", work))
    report = text_of((root / "classroom/report.html").read_text("utf-8"))
    assert "unweighted average : 2, of whom 1 then got it right" in report


def test_a_mistake_that_is_reworded_in_term_reaches_those_who_kept_their_outputs(root, sittings):
    cases = root / "solutions" / UNIT / "cases.py"
    cases.write_text(
        cases.read_text("utf-8").replace('"unweighted average"', '"a plain mean"'), "utf-8"
    )
    grade(root, hand_in(root / "in", {"ada/w.ipynb": sittings[0]}))
    assert "a plain mean" in feedback(root, "ada")


def test_quotes_added_after_a_check_make_it_other_code(root, sittings):
    nb = copy.deepcopy(sittings[2])
    cell(nb, "overall_rate")["source"] = answer(
        "overall_rate", RIGHT.replace("rates[group]", "rates['group']")
    )
    rows = grade(root, hand_in(root / "in", {"ada/w.ipynb": nb}))
    assert rows["ada"]["status"] != "review" and "a variable in quotes" in feedback(root, "ada")


def test_the_feedback_points_at_a_loop_that_cannot_end(root):
    configure(root, "c.Limits.seconds = 0.5")
    nb = answering(
        "overall_rate", answer("overall_rate", "at = 0\nwhile at < len(sizes):\n    pass")
    )
    grade(root, hand_in(root / "in", {"ada/w.ipynb": nb}))
    assert "Nothing inside this loop changes" in feedback(root, "ada")
