"""What goes wrong on our side is never a student's result, and a mend leads to a regrade."""

import contextlib
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import bayes_course
from bayes_course.course import CourseError
from bayes_course.grading import answer_key, scoring

from helpers import FULL, UNIT, answering, grade, grades, hand_in, mark_by_hand, notebook, run

SUM = "sum(n * rates[g] for g, n in sizes.items() if n) / sum(sizes.values())"


def needing(line):
    return answering(
        "overall_rate", f"def overall_rate(sizes, rates):\n    {line}\n    return {SUM}"
    )


@pytest.mark.parametrize("limit", ["-v 1200000", "-d 900000", "-f 20000", "-t 100"])
def test_a_low_ulimit_is_named_and_nothing_is_kept_from_that_run(root, limit):
    work = hand_in(root.parent / "in", {"ada/w.ipynb": needing("bytearray(600 * 2**20).clear()")})
    command = [
        "bash",
        "-c",
        f'ulimit {limit}; exec "$@"',
        "-",
        sys.executable,
        "-m",
        "bayes_course",
    ]
    done = subprocess.run([*command, "grade", work], cwd=root, capture_output=True, text=True)
    assert done.returncode == 1 and f"ulimit {limit[:2]}" in done.stderr
    assert "Graded 1; 0 unchanged" in run(root, "grade").stdout
    assert grades(root)["ada"]["status"] == "graded"


def kill_sleepers(times, done):
    """As the system does when memory runs out. These workers are this test's own."""
    while times and not done.wait(0.02):
        for process in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error, OSError):
                if (Path(process.cwd()) / "asleep").exists():
                    (Path(process.cwd()) / "asleep").unlink()
                    process.kill()
                    times -= 1


@pytest.mark.parametrize("times", [1, 2])
def test_a_worker_that_is_killed_from_outside_is_not_a_crash(root, times):
    nap = "os.path.exists('up') or (open('up', 'w'), open('asleep', 'w'), time.sleep(1))"
    work = hand_in(root.parent / "in", {"ada/w.ipynb": needing(f"import os, time; {nap}")})
    done = threading.Event()
    killer = threading.Thread(target=kill_sleepers, args=[times, done])
    killer.start()
    try:
        if times == 2:
            with pytest.raises(CourseError, match="Something killed"):
                grade(root, work)
        row = grade(root, work)["ada"]
    finally:
        done.set()
        killer.join()
    assert (row["auto_score"], row["status"]) == (str(FULL), "graded")


def test_a_failure_of_our_own_is_held_and_tried_again(root, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(scoring, "repair", lambda *_: 1 / 0)
        row = grade(root, hand_in(root.parent / "in", {"ada/w.ipynb": notebook()}))["ada"]
    assert (row["status"], row["auto_score"]) == ("review", "")
    assert grade(root)["ada"]["auto_score"] == str(FULL)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("open('../../data/extra.csv').close()", "data/extra.csv"),
        ("import helpers", f"classroom/submitted/ada/{UNIT}/helpers.py"),
    ],
)
def test_supplying_what_an_answer_lacked_leads_to_a_regrade(root, capsys, line, path):
    work = hand_in(root.parent / "in", {"ada/w.ipynb": needing(line)})
    assert grade(root, work)["ada"]["status"] == "review"
    mark_by_hand(root, "ada", 3)
    hand_in(root, {path: b"x = 1"})
    assert grade(root)["ada"]["score"] == "23"
    assert "review -> 23" in capsys.readouterr().out
    assert grade(root, work)["ada"]["score"] == "23"


def test_only_code_that_decides_marks_leads_to_a_regrade(tmp_path, monkeypatch):
    package = shutil.copytree(bayes_course.__path__[0], tmp_path / "package")
    monkeypatch.setattr(answer_key, "__file__", str(package / "grading/answer_key.py"))

    def after_adding(text, module):
        with (package / module).open("a") as file:
            file.write(text)
        return answer_key.engine.__wrapped__()

    before = after_adding("", "course.py")
    assert after_adding("x = 1\n", "reports/feedback.py") == before
    assert after_adding("\n# A comment.\n", "checking/judging.py") == before
    assert after_adding("x = 1\n", "checking/diagnosis/diagnosing.py") != before


def test_installing_a_library_leads_to_a_regrade(root, tmp_path, monkeypatch, capsys):
    grade(root, hand_in(root.parent / "in", {"ada/w.ipynb": notebook()}))
    (tmp_path / "site-packages/seaborn-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    capsys.readouterr()
    grade(root)
    assert "Graded 1; 0 unchanged" in capsys.readouterr().out
