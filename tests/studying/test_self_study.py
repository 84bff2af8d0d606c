import os
import shutil

import bayes_course
from bayes_course import course
from bayes_course.studying import solutions

from helpers import UNIT, answering, as_bytes, hand_in, notebook, run

MINE = f"exercises/{UNIT}/{UNIT}.ipynb"


def test_progress_reads_saved_work_in_any_locale(root):
    work = answering("any_given", "def any_given(*é):\n    import os; os._exit(1)")
    hand_in(root, {MINE: work})
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "COLUMNS": "100"}
    shown = run(root, "progress", env=os.environ | ascii_only).stdout
    assert "4/5 ###.#" in shown and "any_given (not yet)" in shown and "4 of 10" in shown


def test_starting_over_keeps_each_attempt(root):
    attempts = [notebook(name="first"), notebook(name="second")]
    for attempt in attempts:
        hand_in(root, {MINE: attempt})
        bayes_course.start_over(1)
    bayes_course.start_over("01")
    assert (root / MINE).read_bytes() == course.blank(root / MINE).read_bytes()
    kept = [path.read_bytes() for path in sorted(root.glob(f"exercises/{UNIT}/attempts/*"))]
    assert kept == [as_bytes(attempt) for attempt in attempts]


def test_saved_work_comes_back_and_displaces_nothing(root):
    hand_in(root, {MINE: notebook(name="yesterday")})
    bayes_course.save_work()
    shutil.copy(course.blank(root / MINE), root / MINE)
    bayes_course.save_work()  # by mistake, on a fresh machine
    hand_in(root, {MINE: notebook(name="today")})
    bayes_course.restore_work()
    assert b"yesterday" in (root / MINE).read_bytes()
    assert b"today" in next(root.glob(f"exercises/{UNIT}/attempts/*")).read_bytes()


def test_a_solution_is_shown_only_where_there_are_solutions(root, monkeypatch, capsys):
    monkeypatch.setattr(solutions, "Markdown", str)
    bayes_course.solution("overall_rate")
    shown = capsys.readouterr().out
    assert "def overall_rate" in shown and "Why it works" in shown
    assert "SOLUTION" not in shown and "columnist" not in shown
    bayes_course.solution("01")
    assert "Rubric" in capsys.readouterr().out
    shutil.rmtree(root / "solutions")
    bayes_course.solution("overall_rate")
    assert "has no solutions" in capsys.readouterr().out
