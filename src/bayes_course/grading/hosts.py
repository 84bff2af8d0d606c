"""Where this machine runs students' code: warm processes that last as long as the grader."""

import atexit
import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from .. import course
from ..checking import notebooks
from ..checking.limits import WAYS_OUT, Limits
from ..checking.supervisor import Pipes, Runner, environment, plain_process
from ..course import CourseError
from ..files import digest
from .classroom import Classroom

# A word in a unit's code, and what is then worth importing beforehand.
_LIBRARIES = {
    "matplotlib": ["matplotlib.pyplot"],
    "statsmodels": ["matplotlib.pyplot", "statsmodels.graphics.mosaicplot"],
    "scipy": ["scipy.special", "scipy.stats"],
    "sklearn": [
        *("sklearn.datasets", "sklearn.feature_extraction.text", "sklearn.metrics"),
        *("sklearn.model_selection", "sklearn.naive_bayes", "sklearn.pipeline"),
    ],
    "pomegranate": [
        *("pomegranate.bayes_classifier", "pomegranate.bayesian_network"),
        "pomegranate.distributions",
    ],
}
_SECRETS = ("solutions", "classroom", "demo", "exercises", ".git", "build", "dist")


@dataclass(frozen=True)
class Workshop:
    """All that a machine needs to run a unit's answers. It can be sent to another machine."""

    libraries: list[str]
    limits: Limits
    secrets: list[str]
    data: dict[str, bytes] = field(repr=False)

    @classmethod
    def of(cls, classroom: Classroom, unit: str) -> "Workshop":
        root, solution = classroom.root, course.notebook(classroom.solutions, unit)
        code = "\n".join(notebooks.read(solution.read_bytes()).code())
        libraries = {name for word, names in _LIBRARIES.items() if word in code for name in names}
        paths = (path for path in (root / "data").rglob("*") if path.is_file())
        data = {p.relative_to(root).as_posix(): p.read_bytes() for p in paths if p.suffix != ".pyc"}
        hidden = [
            str(path.resolve()) for path in [classroom.folder, *(root / name for name in _SECRETS)]
        ]
        return cls(sorted(libraries), classroom.limits, hidden, data)

    def runner(self) -> Runner:
        host = self.host()
        launch = partial(host.fork, self.limits) if self.limits.confined else plain_process
        return Runner(launch, host.home / "data", self.limits, host.home)

    def host(self) -> "Host":
        """Starts the warm process if need be, and doesn't wait for it."""
        sizes = {name: hash(content) for name, content in self.data.items()}
        key = digest(self.libraries, self.limits.confined, self.secrets, sizes)
        with _starting:
            if key not in _hosts or _hosts[key].ended:
                _hosts[key] = Host(self)
            return _hosts[key]


class Host:
    def __init__(self, workshop: Workshop) -> None:
        if workshop.limits.confined and sys.platform != "linux":
            raise CourseError(WAYS_OUT.format("this is not Linux"))
        self.home = Path(tempfile.mkdtemp(prefix="bayes-course-")).resolve()
        atexit.register(self.close)
        self._process: subprocess.Popen[bytes] | None = None
        for name, content in workshop.data.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_bytes(content)
        if workshop.limits.confined:
            self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            secrets = workshop.secrets + [str(course.installed() / name) for name in _SECRETS]
            settings = [theirs.fileno(), str(self.home), workshop.libraries, secrets]
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", f"{__package__}.warm", json.dumps(settings)],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    cwd=self.home,
                    env=environment() | {"HOME": str(self.home)},
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )

    @property
    def ended(self) -> bool:
        return self._process is not None and self._process.poll() is not None

    @contextlib.contextmanager
    def fork(self, limits: Limits, here: Path) -> Iterator[Pipes]:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        request = json.dumps({"here": str(here), "limits": asdict(limits)}).encode()
        writer, reader = open(requests, "wb"), open(replies, "rb")  # noqa: SIM115
        try:
            try:
                socket.send_fds(self._control, [request], [their_requests, their_replies])
            finally:
                os.close(their_requests)
                os.close(their_replies)
            yield writer, reader
        finally:
            reader.close()
            with contextlib.suppress(BrokenPipeError):
                writer.close()

    def close(self) -> None:
        if self._process:
            self._control.close()
            with contextlib.suppress(ProcessLookupError):
                if not self.ended:
                    os.killpg(self._process.pid, 9)
            self._process.wait()
        shutil.rmtree(self.home, ignore_errors=True)


_hosts: dict[str, Host] = {}
_starting = threading.Lock()


def close_all() -> None:
    with _starting:
        while _hosts:
            _hosts.popitem()[1].close()
