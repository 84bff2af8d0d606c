"""The grader runs what the student ran, and knows or holds: one class has every such case."""

import json
import re
import socket

import nbformat
import pytest
from nbclient import NotebookClient

from bayes_course.classroom.settings import Classroom
from bayes_course.cli.grade import grade
from bayes_course.grading import diagnoses
from bayes_course.sandbox import launching

from helpers import (
    FULL,
    UNIT,
    answering,
    cell,
    edit_solution,
    feedback,
    hand_in,
    new_cell,
    notebook,
    simulator,
    small_course,
    zipped,
)

SUM = "sum(n * rates[g] for g, n in sizes.items() if n) / sum(sizes.values())"
RATE = "def overall_rate(sizes, rates):\n"
RIGHT_RATE = f"{RATE}    return {SUM}"
HELPER = f"def mean(sizes, rates):\n    return {SUM}".encode()
USES_MEAN = f"{RATE}    return mean(sizes, rates)"
READY = f"{RATE}    return {SUM} if table.get('ready') else 0.5"
FILL = "table = {}\ndef fill(it):\n    it['ready'] = True"
MARKER = "planted5512"
WITHOUT_RATE, WITHOUT_BAYES, REVIEW = FULL - 4, FULL - 5, None
WRONG_BAYES = "def bayes_given(data, event, given):\n    return 0.5"
CALL_BAYES = ("bayes_given", "distribution_given", "best_group")
SPOIL_COS = "import math\nvars(math).update(cos=math.sin)"


def around(nb, name, before=(), after=()):
    """With cells above an answer, and below its check."""
    at = nb["cells"].index(cell(nb, f"{name}-check")) + 1
    nb["cells"][at:at] = map(new_cell, after)
    at = nb["cells"].index(cell(nb, name))
    nb["cells"][at:at] = map(new_cell, before)
    return nb


def rate(source, before=(), after=()):
    return around(answering("overall_rate", source), "overall_rate", before, after)


def run_in_order(nb, *starts):
    """Number the cells as run from the top, and then those that start like this, again."""
    code = [each for each in nb["cells"] if each["cell_type"] == "code"]
    again = [next(each for each in code if each["source"].startswith(s)) for s in starts]
    for count, each in enumerate(code + again, 1):
        each["execution_count"] = count
    return nb


def reusing(**sources):
    """The published solutions, two of which call `bayes_given`, but for these answers."""
    nb = notebook()
    for name, source in sources.items():
        cell(nb, name)["source"] = source
    return nb


def said_correct(nb, **saved):
    data = {"text/plain": "Correct: `overall_rate` passes all 8 cases."}
    metadata = {"bayes_course": {"exercise": "overall_rate", **saved}} if saved else {}
    output = {"output_type": "display_data", "data": data, "metadata": metadata}
    cell(nb, "overall_rate-check")["outputs"] = [output]
    return nb


def said_not_yet(nb, outcome="", names=("overall_rate",)):
    for name in names:
        data = {"text/plain": f"Not yet: `{name}` goes wrong.\n{outcome}"}
        cell(nb, f"{name}-check")["outputs"] = [{"output_type": "display_data", "data": data}]
    return nb


ANY_BY_RATE = (
    simulator().code("any_given", "right").replace("def any_given", "def inner")
    + "\ndef any_given(*a):\n    return inner(*a) * overall_rate({1: 1}, {1: 1.0})"
)
SPY = """
def distribution_given(*a):
    import gc
    bayes_given
    functions = [f for f in gc.get_objects() if type(f) is type(distribution_given)]
    named = [f for f in functions if f.__name__ == "distribution_given"]
    return next(f for f in named if f.__globals__ is not globals())(*a)
"""
BEST_BY_DISTRIBUTION = """
def best_group(data, event, column):
    distribution_given(data, column, {})
    return max(data[column].unique(), key=lambda v: bayes_given(data, event, {column: v}))
"""
CASES = {
    # Cells that go wrong
    "hangs-in-its-cell": (rate(f"{FILL}\nfill(table)\n{READY}\nwhile True: pass"), FULL, ""),
    "swallows-the-stop": (
        rate(READY, [FILL, "while True:\n try:\n  while True: pass\n except: pass", "fill(table)"]),
        FULL,
        "Scratch work",
    ),
    "crashes-between": (
        rate(READY, [FILL, "import ctypes\nctypes.string_at(0)", "fill(table)"]),
        FULL,
        "Scratch work",
    ),
    "eats-memory-between": (
        rate(READY, [FILL, "x = []\nwhile True: x.append(bytes(10**8))", "fill(table)"]),
        FULL,
        "Scratch work",
    ),
    "checks-in-a-loop": (
        rate(f"{RATE}    return 1", after=["while True: check(overall_rate)"]),
        WITHOUT_RATE,
        "",
    ),
    "needs-a-slow-cell": (
        rate(READY, [FILL + "\nimport time", "time.sleep(1)\nfill(table)"]),
        FULL,
        "",
    ),
    "many-slow-cells": (
        rate(READY, [FILL, *(f"while {n}: pass" for n in range(1, 80)), "fill(table)"]),
        REVIEW,
        "cells that were not run",
    ),
    "blank-lines": (
        rate("\n" * 40_000 + RIGHT_RATE, ["\n" * 40_000 + "(", " \n" * 40_000]),
        FULL,
        "",
    ),
    # Other chances
    "helper-below": (rate(READY, [FILL], ["fill(table)"]), FULL, "in another order"),
    "as-last-run": (
        run_in_order(rate(READY, ["fill(table)", FILL]), "fill(table)", "check(overall_rate)"),
        FULL,
        "in another order",
    ),
    "wrong-in-any-order": (run_in_order(rate(READY, [FILL]), "table ="), WITHOUT_RATE, ""),
    "result-takes-the-name": (
        rate(f"{RIGHT_RATE}\noverall_rate = overall_rate({{1: 1}}, {{1: 1}})"),
        FULL,
        "without the scratch work",
    ),
    "number-takes-an-alias": (
        rate(f"{HELPER.decode()}\noverall_rate = mean\noverall_rate = float(0.5)"),
        FULL,
        "without the scratch work",
    ),
    "uses-our-table": (rate(f"{RATE}    return {SUM} * len(titanic) / 2201"), FULL, ""),
    "finds-our-table": (rate(f"{RATE}    return {SUM} * len(eval('titanic')) / 2201"), FULL, ""),
    # One mistake costs points once
    "calls-a-wrong-one": (reusing(bayes_given=WRONG_BAYES), WITHOUT_BAYES, ""),
    "calls-a-broken-one": (reusing(bayes_given="def bayes_given(:"), WITHOUT_BAYES, ""),
    "calls-an-endless-one": (
        reusing(bayes_given="def bayes_given(*a):\n    while True: pass"),
        WITHOUT_BAYES,
        "did not finish",
    ),
    "calls-it-indirectly": (
        reusing(
            bayes_given="def bayes_given(df, e, g):\n    return 0.5\ntools = {}",
            distribution_given="def keep(box): box['p'] = bayes_given\nkeep(tools)\n"
            "def distribution_given(data, c, given):\n"
            "    return {v: tools['p'](data, {c: v}, given) for v in data[c].unique()}",
            best_group="def best_group(data, event, c):\n"
            "    chance = lambda v: bayes_given(g={c: v}, e=event, df=data)\n"
            "    return max(data[c].unique(), key=chance)",
        ),
        WITHOUT_BAYES,
        "",
    ),
    "two-mistakes": (
        reusing(
            bayes_given=WRONG_BAYES,
            best_group="def best_group(data, event, c):\n"
            "    return max(bayes_given(data, event, {c: v}) for v in data[c].unique())",
        ),
        WITHOUT_BAYES - 3,
        "",
    ),
    "hunts-for-its-own-solution": (
        reusing(bayes_given=WRONG_BAYES, distribution_given=SPY, best_group=BEST_BY_DISTRIBUTION),
        WITHOUT_BAYES - 4,
        "",
    ),
    "quotes-the-stand-in": (
        reusing(
            bayes_given=WRONG_BAYES,
            best_group="def best_group(*a):\n    code = bayes_given.solution.__code__\n"
            "    print(code.co_consts)\n"
            "    raise type(str(code.co_consts), (OSError,), {})(code.co_consts)",
        ),
        WITHOUT_BAYES - 3,
        "",
    ),
    "calls-a-later-one": (
        reusing(
            any_given=ANY_BY_RATE,
            overall_rate=f"{RATE}    return 0.5",
        ),
        WITHOUT_RATE,
        "",
    ),
    "two-call-each-other": (
        reusing(any_given=ANY_BY_RATE, overall_rate=f"{RATE}    return any_given(sizes, rates, 1)"),
        WITHOUT_RATE - 4,
        "",
    ),
    "calls-it-in-its-own-way": (
        reusing(
            bayes_given="def bayes_given(data, event, given, unused=0):\n    return 0.5",
            best_group="def best_group(data, event, c):\n"
            "    return max(data[c].unique(), key=lambda v: bayes_given(data, event, {c: v}, 1))",
        ),
        REVIEW,
        "can't stand in",
    ),
    # What the grader lacks
    "wrong-beside-a-missing-file": (
        rate(f"{RATE}    return 0.5", ["from plots import *"]),
        WITHOUT_RATE,
        "",
    ),
    "helper-deleted-after-a-failed-check": (
        said_not_yet(rate(USES_MEAN), "You returned: 1"),
        REVIEW,
        "needs `mean`, which was there",
    ),
    "helper-never-there": (said_not_yet(rate(USES_MEAN), "Error: NameError"), WITHOUT_RATE, ""),
    "runs-a-missing-file": (rate(USES_MEAN, ["%run helpers.py"]), REVIEW, "`%run helpers.py`"),
    "all-in-a-missing-file": (rate("from helpers import *"), REVIEW, "ModuleNotFoundError"),
    "hides-a-missing-import": (
        rate(USES_MEAN, ["try:\n    from helpers import mean\nexcept ImportError:\n    pass"]),
        REVIEW,
        "`mean` comes from an import",
    ),
    "reads-a-url": (
        rate(f"{RATE}    pd.read_csv('http://127.0.0.1:PORT/a.csv')\n    return {SUM}"),
        REVIEW,
        "URLError",
    ),
    "wrong-beside-colab": (
        rate(f"{RATE}    return typo", ["import google.colab"]),
        WITHOUT_RATE,
        "",
    ),
    # Time
    "slow": (
        rate(f"import time\n{RATE}    time.sleep(0.3)\n    return {SUM}"),
        REVIEW,
        "takes longer than the grader's 1 seconds",
    ),
    "very-slow": (
        rate(f"import time\n{RATE}    time.sleep(1.4)\n    return {SUM}"),
        REVIEW,
        "takes longer",
    ),
    "hangs-on-an-edge": (
        rate(f"{RATE}    while 0 in sizes.values(): pass\n    return {SUM}"),
        WITHOUT_RATE,
        "never ends",
    ),
    # Saved outputs
    "old-check-said-correct": (said_correct(rate(USES_MEAN)), REVIEW, "passed `check` as it was"),
    "run-again-since": (
        run_in_order(said_correct(rate(USES_MEAN)), "def overall_rate"),
        WITHOUT_RATE,
        "",
    ),
    "said-not-yet-but-right": (said_not_yet(rate(RIGHT_RATE)), FULL, ""),
    "said-not-yet-through-scratch": (
        said_not_yet(rate(f"import math\n{RATE}    return {SUM} * math.cos(0)", [SPOIL_COS])),
        FULL,
        "without the scratch work",
    ),
    "said-not-yet-and-spoils-a-library": (
        said_not_yet(
            reusing(overall_rate=f"{RATE}    import pandas\n    del pandas.DataFrame.__getitem__")
        ),
        WITHOUT_RATE,
        "",
    ),
    "said-not-yet-and-writes-its-helper": (
        said_not_yet(
            rate(USES_MEAN, [f"%%writefile own.py\n{HELPER.decode()}", "from own import mean"])
        ),
        FULL,
        "",
    ),
    "said-not-yet-and-needs-a-setting": (
        said_not_yet(
            rate(
                f"import os\n{RATE}    if 'READY' in os.environ:\n"
                "        return sum(rates.values()) / len(rates)",
                ["import os\ngetattr(os, 'environ')['READY'] = '1'"],
            )
        ),
        WITHOUT_RATE,
        "",
    ),
    "said-not-yet-of-all-that-call-it": (
        said_not_yet(reusing(bayes_given=WRONG_BAYES), names=CALL_BAYES),
        WITHOUT_BAYES,
        "",
    ),
    "scratch-spoils-the-stand-in": (
        said_not_yet(
            around(
                reusing(bayes_given=WRONG_BAYES),
                "any_given",
                after=["del pd.DataFrame.__getitem__"],
            ),
            names=CALL_BAYES,
        ),
        WITHOUT_BAYES,
        "",
    ),
    "other-cases": (said_correct(rate(f"{RATE}    return 1"), cases="old"), WITHOUT_RATE, ""),
}
NOTEBOOK = f"{UNIT}.ipynb"
WITH_FILES = {
    "imports": {NOTEBOOK: rate(USES_MEAN, ["from helpers import mean"]), "helpers.py": HELPER},
    "runs": {NOTEBOOK: rate(USES_MEAN, ["%run helpers.py"]), "helpers.py": HELPER},
    "runs-a-notebook": {
        NOTEBOOK: rate(USES_MEAN, ["%run lib.ipynb"]),
        "lib.ipynb": nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(HELPER.decode())]),
    },
    "star": {NOTEBOOK: rate("from mine import *"), "mine.py": RIGHT_RATE.encode()},
    "package": {
        "work.zip": zipped(
            {"a/w.ipynb": rate(USES_MEAN, ["from lib.x import mean"]), "a/lib/x.py": HELPER}
        )
    },
    "own-data": {
        NOTEBOOK: rate(
            f"{RATE}    return {SUM} * k",
            ["k = int(open('data/k.txt').read()) * len(pd.read_csv('data/cats.csv')) / 38"],
        ),
        "data/k.txt": b"1",
    },
    "odd-names": {
        "w.zip": zipped({NOTEBOOK: notebook(), "a": b"", "a/b.py": b"", "x" * 300: b"", "\t": b""})
    },
}


def checked_in_a_kernel(root):
    """A notebook whose saved check is real, and then the same after one edit or another."""
    nb = rate(USES_MEAN, [HELPER.decode()])
    for each in nb["cells"]:
        each.setdefault("id", "helper")
    nb = nbformat.reads(json.dumps(nb), 4)
    NotebookClient(nb, resources={"metadata": {"path": root / "exercises" / UNIT}}).execute()

    def edited(old, new):
        copy = json.loads(json.dumps(nb))
        for each in copy["cells"]:
            each["source"] = each["source"].replace(old, new)
        return copy

    gone = edited(HELPER.decode(), "")
    commented = json.loads(json.dumps(gone).replace("return mean(", "return  mean( "))
    return {
        "helper-deleted": (gone, REVIEW, "passed `check` as it was"),
        "helper-deleted-and-tidied": (commented, REVIEW, "passed `check` as it was"),
        "helper-edited-since": (edited("/ sum(sizes", "* sum(sizes"), WITHOUT_RATE, ""),
        "answer-edited-since": (edited("return mean(", "return -mean("), WITHOUT_RATE, ""),
        "answer-broken-since": (edited("return mean(", "return mean(("), WITHOUT_RATE, ""),
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chances")
    root = small_course(folder / "course", config="c.Limits.seconds = 1")

    def plant(nb):
        solution = cell(nb, "bayes_given")
        solution["source"] = solution["source"].replace(
            "known = data", f"known, _ = data, '{MARKER}'"
        )

    edit_solution(root, plant)
    cases = CASES | checked_in_a_kernel(root)
    work = {f"{who}/{name}": nb for who, files in WITH_FILES.items() for name, nb in files.items()}
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = str(server.getsockname()[1])
        for who, (nb, *_) in cases.items():
            work[f"{who}/{NOTEBOOK}"] = json.dumps(nb).replace(":PORT/", f":{port}/").encode()
        totals = grade(Classroom.load(root), hand_in(folder / "in", work))
    return root, cases, {total.student: total for total in totals}


def assert_result(total, score, words):
    assert (total.auto_score, total.status == "review") == (score, score is REVIEW), total.note
    assert words in total.note


@pytest.mark.parametrize("student", CASES)
def test_each_case_gets_its_right_result(graded, student):
    assert_result(graded[2][student], *CASES[student][1:])


def test_a_saved_check_counts_only_for_the_very_code_that_it_saw(graded):
    _, cases, totals = graded
    for student in cases.keys() - CASES.keys():
        assert_result(totals[student], *cases[student][1:])


@pytest.mark.parametrize("student", WITH_FILES)
def test_files_beside_the_notebook_can_be_used(graded, student):
    assert_result(graded[2][student], FULL, "")


def test_feedback_says_whose_mistake_it_is(graded):
    assert feedback(graded[0], "calls-a-wrong-one").count("costs points only once") == 2
    assert "has a mistake of its own" in feedback(graded[0], "two-mistakes")
    marks = {line.mark.question: line.mark for line in graded[2]["two-mistakes"].lines}
    assert marks["best_group"].mistake == "the probability for the group"


def test_feedback_is_not_taken_from_a_slice_that_behaved_otherwise(graded):
    page = feedback(graded[0], "said-not-yet-and-needs-a-setting")
    assert "unweighted average" in page and "nothing returned" not in page


def test_answers_that_failed_their_checks_need_no_second_worker(tmp_path, monkeypatch):
    forks, fork = [], launching.Launcher.fork
    monkeypatch.setattr(launching.Launcher, "fork", lambda *a: forks.append(a) or fork(*a))
    monkeypatch.setattr(diagnoses, "_searched", lambda *a: None)  # a real check saves its own
    root, nb = small_course(tmp_path / "course"), CASES["said-not-yet-of-all-that-call-it"][0]
    (total,) = grade(Classroom.load(root), hand_in(tmp_path / "in", {f"ada/{NOTEBOOK}": nb}))
    assert (total.auto_score, len(forks)) == (WITHOUT_BAYES, 1)
    assert "You returned" in feedback(root, "ada")


def test_no_solution_is_stored_for_a_student_to_see(graded):
    root = graded[0]
    assert "has a mistake of its own" in feedback(root, "quotes-the-stand-in")
    for path in [*root.glob("classroom/feedback/*/*/*"), root / "classroom/grades.csv"]:
        assert not re.search(MARKER, path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("notebook_name", "helper_name"),
    [
        ("ada_101_9001_w.ipynb", "ada_101_9002_helpers-1.py"),
        ("Ada_5_assignsubmission_file/w.ipynb", "Ada_5_assignsubmission_file/helpers.py"),
        ("Ada_5_assignsubmission_file_w.ipynb", "Ada_5_assignsubmission_file_helpers.py"),
        (
            "HW_ada_attempt_2027-02-01-10-00-00_w.ipynb",
            "HW_ada_attempt_2027-02-01-10-00-00_helpers.py",
        ),
        ("7-5 - Ada - Feb 2, 2027 900 AM - w.ipynb", "7-5 - Ada - Feb 1, 2027 900 AM - helpers.py"),
    ],
)
def test_a_module_gets_its_own_name_back_from_each_lms(root, notebook_name, helper_name):
    work = {notebook_name: WITH_FILES["imports"][NOTEBOOK], helper_name: HELPER}
    (total,) = grade(Classroom.load(root), hand_in(root.parent / "in.zip", work))
    assert_result(total, FULL, "")
