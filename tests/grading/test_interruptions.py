"""Killed, out of disk, run twice or spread over a cluster: the marks come out the same."""

import contextlib
import random
import shutil
import socket
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from bayes_course.classroom.opening import opened
from bayes_course.classroom.settings import Classroom
from bayes_course.course import CourseError
from bayes_course.grading import executors

from helpers import UNIT, answering, grade, grades, hand_in, run, simulator, small_course

STUDENTS = 40
COMMAND = [sys.executable, "-m", "bayes_course", "grade"]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """A class, and its grades from an undisturbed run with one worker."""
    folder = tmp_path_factory.mktemp("reference")
    for student in simulator().students(STUDENTS):
        simulator().write(student, folder / "in")
    root = small_course(folder / "course")
    hand_in(root, {"classroom/seed": b"12345"})
    return folder / "in", grade(root, folder / "in", workers=1)


@pytest.fixture
def seeded(root):
    return hand_in(root, {"classroom/seed": b"12345"})


def assert_whole(root, expected):
    assert grades(root) == expected
    with contextlib.closing(sqlite3.connect(root / "classroom/gradebook.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        total = sum(float(row["auto_score"]) for row in expected.values())
        assert db.execute("SELECT count(*), sum(auto_score) FROM grade").fetchone() == (
            6 * STUDENTS,
            total,
        )
    assert len(list(root.glob("classroom/feedback/*/*/*.html"))) == STUDENTS
    assert len(list(root.glob("classroom/autograded/*/*/*.ipynb"))) == STUDENTS


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("It never happened.")


def test_the_number_of_workers_and_the_order_change_nothing(seeded, reference):
    work, expected = reference
    shutil.copytree(
        work, seeded.parent / "late", ignore=lambda *a: sorted(a[1])[:20] * (len(a[1]) > 1)
    )
    grade(seeded, seeded.parent / "late", workers=5)
    grade(seeded, work, workers=5)
    assert_whole(seeded, expected)


def test_being_killed_loses_nothing(seeded, reference):
    work, expected = reference
    rng = random.Random(1)
    for stage in ("files", "submitted", "gradebook.*", "cases", "autograded", "feedback"):
        with subprocess.Popen([*COMMAND, work], cwd=seeded, stdout=subprocess.DEVNULL) as grader:
            until(lambda stage=stage: any(seeded.glob(f"classroom/{stage}")))
            time.sleep(rng.random() * 0.02)
            children = psutil.Process(grader.pid).children(recursive=True)
            grader.kill()
        until(lambda children=children: not any(map(is_alive, children)))
    run(seeded, "grade", work)
    assert_whole(seeded, expected)


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_full_disk_is_reported_and_loses_nothing(seeded, reference):
    """A small file system, mounted over classroom/ where only these commands can see it."""
    work, expected = reference
    if subprocess.run(["unshare", "-Urm", "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces")
    script = """
        mount -t tmpfs -o size=300k tmpfs classroom && printf 12345 > classroom/seed || exit 2
        for size in 700k 1100k 1500k 50m; do
            "$@" && echo "finished too early"
            mount -o remount,size=$size classroom
        done
        "$@" && cp -r classroom saved
    """
    command = ["unshare", "-Urm", "sh", "-c", script, "-", *COMMAND, work]
    done = subprocess.run(command, cwd=seeded, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "too early" not in done.stdout and "Traceback" not in done.stderr
    assert done.stderr.count("run the command again") == 4
    shutil.copytree(seeded / "saved", seeded / "classroom", dirs_exist_ok=True)
    assert_whole(seeded, expected)


def test_a_second_run_is_refused_while_the_first_is_at_work(root, reference):
    with opened(Classroom.load(root)):
        assert "Another grading run" in run(root, "grade", reference[0], check=False).stderr


def test_a_missing_path_is_named(root):
    done = run(root, "grade", "nowhere", check=False)
    assert (done.returncode, done.stderr) == (1, "Error: There is no file or folder nowhere.\n")
    assert not (root / "classroom").exists()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_a_dask_cluster_gives_the_same_marks_though_a_worker_dies(seeded, reference, tmp_path):
    work, expected = reference
    address = f"tcp://127.0.0.1:{free_port()}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    lines = [["scheduler", *local, "--port", address.rpartition(":")[2]]]
    lines += [["worker", address, *local, "--nthreads", "1", "--no-nanny"]] * 2
    (elsewhere := tmp_path / "elsewhere").mkdir()
    log = (tmp_path / "dask.log").open("w")
    cluster = [subprocess.Popen(["dask", *line], cwd=elsewhere, stderr=log) for line in lines]
    try:
        until(lambda: (tmp_path / "dask.log").read_text().count("Registered to") == 2)
        with subprocess.Popen([*COMMAND, work, "--scheduler", address], cwd=seeded) as grader:
            workers = [psutil.Process(worker.pid) for worker in cluster[1:]]
            busy = until(lambda: [w for w in workers if len(w.children(recursive=True)) > 1])
            busy[0].kill()
        assert grader.returncode == 0
        assert_whole(seeded, expected)

        peek = f"def overall_rate(*a): open({str(seeded / 'classroom/seed')!r})"
        hand_in(tmp_path / "more", {"peek/w.ipynb": answering("overall_rate", peek)})
        run(seeded, "grade", tmp_path / "more", "--scheduler", address)
        assert "PermissionError" in grades(seeded)["peek"]["note"]
        assert grades(seeded)["peek"]["assignment"] == UNIT
    finally:
        for process in cluster:
            process.kill()
            process.wait()
        log.close()


def test_a_scheduler_that_is_not_there_is_named(root, reference, monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_TIMEOUT", 1)
    with pytest.raises(CourseError, match="No Dask scheduler answers at tcp://127.0.0.1"):
        grade(root, reference[0], scheduler=f"tcp://127.0.0.1:{free_port()}")
