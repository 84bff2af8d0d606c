"""What a student's code can and can't do, tried on files and servers that these tests make."""

import contextlib
import json
import os
import socket
import struct
import subprocess
import sys
import textwrap
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from bayes_course.checking.cases import Case, Questions, Suite, public
from bayes_course.classroom.settings import Classroom
from bayes_course.course import CourseError
from bayes_course.grading.unit_sandbox import sandbox_for
from bayes_course.sandbox import confinement, launching
from bayes_course.sandbox.limits import Limits

from helpers import FULL, UNIT, answering, feedback, grade, hand_in, notebook, run, small_course

MARKER = "planted-secret-4417"
SECRETS = [
    f"solutions/{UNIT}/planted.txt",
    ".git/objects/ab/cdef",
    "classroom/seed",
    "classroom/gradebook.db",
    f"classroom/submitted/bo/{UNIT}/work.ipynb",
    "../elsewhere/share/bayes-course/solutions/planted.txt",
]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("confined") / "course")
    hand_in(root, dict.fromkeys(SECRETS, MARKER.encode()))
    os.environ["PLANTED_TOKEN"] = MARKER
    yield root
    del os.environ["PLANTED_TOKEN"]
    launching.close_all()


def attempt(root, body, **limits):
    """What became of a function with this body: its outcome, or its fault."""
    classroom = replace(Classroom.load(root), limits=Limits(**limits))
    suite = replace(public("overall_rate"), name="f", parameters=[], cases=[Case("", {}, None)])
    source = "def f():\n" + textwrap.indent(textwrap.dedent(body), "    ")
    with sandbox_for(classroom, UNIT).runner() as runner:
        program = ["import os, socket, subprocess, tempfile, time", source]
        done = runner.call_alone(program, "f", suite.questions())
    return done.fault.value if done.fault else done.outcomes[0].error or done.outcomes[0].value


@pytest.mark.parametrize("name", SECRETS)
def test_secrets_cannot_be_read(planted, name):
    assert attempt(planted, f"return open({str(planted / name)!r}).read()") == "PermissionError"


def test_the_same_read_succeeds_unconfined(planted):
    assert (
        attempt(planted, f"return open({str(planted / SECRETS[0])!r}).read()", confined=False)
        == MARKER
    )


def test_the_installed_solutions_and_the_graders_memory_cannot_be_read(planted):
    solutions = "import bayes_course.course as c\nreturn os.listdir(c.installed() / 'solutions')"
    assert attempt(planted, solutions) == "PermissionError"
    assert (
        attempt(planted, f"return open('/proc/{os.getpid()}/environ').read()") == "PermissionError"
    )
    assert MARKER not in attempt(planted, "return repr(os.environ)")


def test_a_secret_inside_a_readable_folder_is_left_out(tmp_path):
    hand_in(tmp_path, {"lib/a.py": b"", "course/solutions/x": b"", "course/b.py": b""})
    rules = dict(confinement._around(tmp_path, [tmp_path / "course/solutions"]))
    readable = {path for path, access in rules.items() if access & confinement.AccessFs.READ_FILE}
    assert readable == {tmp_path / "lib", tmp_path / "course/b.py"}


def test_a_worker_is_sent_inputs_and_no_private_answer(root, monkeypatch):
    """Every byte that goes down a worker's pipe is searched, whatever kind of object holds it."""
    sent, fork = bytearray(), launching.Launcher.fork

    @contextlib.contextmanager
    def tapped(*arguments):
        with fork(*arguments) as connection:
            pipe = connection.requests

            def write(data):
                sent.extend(data)
                pipe.write(data)

            yield replace(connection, requests=SimpleNamespace(write=write, flush=pipe.flush))

    def was_sent(number):
        return struct.pack(">d", number) in sent or repr(number).encode() in sent

    monkeypatch.setattr(launching.Launcher, "fork", tapped)
    wrong = notebook(overall_rate="unweighted average")
    grade(root, hand_in(root.parent / "in", {"ada/w.ipynb": wrong}))
    private, public = json.loads((root / f"classroom/cases/{UNIT}.json").read_bytes())["cases"]
    for suites in (private, public):
        cases = Suite.from_json(suites["overall_rate"]).cases
        assert all(was_sent(case.inputs["rates"]["dict"][0][1]) for case in cases[:3])
        telling = [case.expected for case in cases if len(repr(case.expected)) > 12]
        # The search for a mend needs the public answers, which every student has already.
        assert telling and any(map(was_sent, telling)) == (suites is public)


def test_the_fork_server_holds_no_case_or_solution(planted):
    kinds = "'Suite', 'Case', 'AnswerKey', 'Unit', 'Notebook'"
    body = f"return sum(type(o).__name__ in ({kinds}) for o in gc.get_objects())"
    assert attempt(planted, f"import gc\ngc.unfreeze()\n{body}") == 0


def test_a_worker_holds_no_pipe_of_another(planted):
    body = """
        def is_open(fd):
            try: return os.fstat(fd) is not None
            except OSError: return False
        return sum(map(is_open, range(100)))
    """
    alone = attempt(planted, body)
    with sandbox_for(Classroom.load(planted), UNIT).runner() as other:
        other.call_alone(["def f(): pass"], "f", Questions([], "", []))
        assert attempt(planted, body) == alone


@pytest.mark.parametrize(
    "action",
    [
        "open(path, 'w')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "open('data/cats.csv', 'w')",
    ],
)
def test_nothing_outside_scratch_can_be_changed(planted, action):
    path = planted / "classroom/seed"
    before = path.stat(), sorted(path.parent.iterdir())
    outcome = attempt(planted, f"path = {str(path)!r}\n{action}")
    assert outcome == (None if "chmod" in action or "utime" in action else "PermissionError")
    assert (path.stat(), sorted(path.parent.iterdir())) == before


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_no_socket_can_be_reached(planted, tmp_path, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as server:
        server.bind(str(tmp_path / "s") if family == "AF_UNIX" else ("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        body = f"""
            client = socket.socket(socket.{family}, socket.{kind})
            client.connect({server.getsockname()!r})
            return client.send(b"hi")
        """
        assert attempt(planted, body) == "PermissionError"
        assert attempt(planted, body, confined=False) == 2


def test_no_process_can_be_signalled_or_started(planted):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        for body in (
            f"os.kill({bystander.pid}, 15)",
            f"os.kill({os.getpid()}, 0)",
            f"import fcntl\nfcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
            "os.fork()",
            "subprocess.run(['true'])",
        ):
            assert attempt(planted, body) == "PermissionError", body
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_no_process_is_left_behind(planted):
    body = """
        import threading
        threading.Thread(target=time.sleep, args=[999]).start()
        return os.getpid()
    """
    pid = attempt(planted, body)
    assert not psutil.pid_exists(pid) or not psutil.wait_procs([psutil.Process(pid)], 10)[1]


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("import resource\nresource.setrlimit(resource.RLIMIT_DATA, (-1, -1))", "ValueError"),
        ("return len(bytearray(300 * 2**20))", "ran out of memory"),
        ("for n in range(2000): os.mkdir(str(n))", "wrote too much"),
        (
            "held = [tempfile.TemporaryFile() for _ in range(9)]\n"
            "for f in held: f.write(b'x' * 10**7)\ntime.sleep(9)",
            "wrote too much",
        ),
        (
            "from threading import Thread\n"
            "for _ in range(8): Thread(target=time.sleep, args=[9]).start()\ntime.sleep(9)",
            "started too many threads",
        ),
        (
            """REPLY = b'{"type": "Called", "outcomes": [{"value": {"map": 5}}]}\\n'\n"""
            "for fd in range(3, 40):\n"
            "    try: os.write(fd, REPLY)\n"
            "    except OSError: pass",
            "ended or crashed",
        ),
    ],
)
def test_limits_hold(planted, body, outcome):
    assert attempt(planted, body, memory_mb=200, threads=4).startswith(outcome)


def test_time_spent_waiting_for_a_processor_is_not_counted(planted):
    """Six rivals share the answer's one core, so its 0.4 seconds of work take several."""
    before = os.sched_getaffinity(0)
    launching.close_all()
    os.sched_setaffinity(0, {min(before)})
    assert attempt(planted, "return 1") == 1
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 9: pass"]
    rivals = [subprocess.Popen(spin, start_new_session=True) for _ in range(6)]
    try:
        body = (
            "start = time.process_time()\nwhile time.process_time() < start + 0.4: pass\nreturn 1"
        )
        assert attempt(planted, body, seconds=0.8) == 1
    finally:
        os.sched_setaffinity(0, before)
        for rival in rivals:
            rival.kill()
            rival.wait()
        launching.close_all()


def test_ordinary_code_works(planted):
    body = """
        import shutil, matplotlib.pyplot as plt, pandas as pd
        from concurrent.futures import ThreadPoolExecutor
        from sklearn.datasets import load_iris
        from sklearn.model_selection import cross_val_score
        from sklearn.naive_bayes import GaussianNB
        from bayes_course import DATA, count_mosaic

        plt.plot([1, 2]); plt.title("$x^2$"); plt.savefig("plot.png"); plt.show()
        with tempfile.TemporaryDirectory() as folder:
            copied = pd.read_csv(shutil.copy2(DATA / "cats.csv", folder))
        count_mosaic(copied, ["colour", "size"])
        cross_val_score(GaussianNB(), *load_iris(return_X_y=True), n_jobs=-1)
        paths = ["../../data/cats.csv", "../data/cats.csv", "data/cats.csv"]
        return [len(table) for table in ThreadPoolExecutor(2).map(pd.read_csv, paths)]
    """
    assert attempt(planted, body) == [38, 38, 38]


def test_feedback_holds_nothing_private(root):
    peek = f"def overall_rate(*a):\n    raise ValueError(open({str(root / SECRETS[0])!r}).read())"
    echo = "seen = []\ndef overall_rate(*a):\n    seen.append(a[1])\n    raise ValueError(seen)"
    hand_in(root, {SECRETS[0]: MARKER.encode()})
    work = {
        "peek/w.ipynb": answering("overall_rate", peek),
        "echo/w.ipynb": answering("overall_rate", echo),
    }
    rows = grade(root, hand_in(root.parent / "in", work))
    assert rows["peek"]["status"] == "review" and "PermissionError" in rows["peek"]["note"]
    assert MARKER not in feedback(root, "peek")
    first_public = dict(public("overall_rate").cases[0].inputs["rates"]["dict"])
    assert f"ValueError: [{first_public}".replace("'", "&#39;") in feedback(root, "echo")


def test_grading_refuses_where_it_cannot_confine(root, monkeypatch):
    work = hand_in(root.parent / "in", {"ada/w.ipynb": notebook()})
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CourseError, match="WSL.*container.*--unconfined"):
        grade(root, work)
    monkeypatch.undo()
    run(root, "grade", work, "--unconfined")
    assert f'"{FULL}","{FULL}"' in (root / "classroom/grades.csv").read_text()


def test_a_link_in_a_submission_is_not_followed(root):
    work = hand_in(root.parent / "in", {"ada/w.ipynb": notebook()})
    (work / "bo").mkdir()
    (work / "bo/w.ipynb").symlink_to(root / "solutions" / UNIT / f"{UNIT}.ipynb")
    assert "is a link" in grade(root, work)["bo"]["note"]
