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
from ..course import CourseError
from ..files import digest
from .limits import WAYS_OUT, Limits
from .supervisor import Pipes, Runner, environment, plain_process

PRIVATE_FOLDERS = ("solutions", "classroom", "demo", "exercises", ".git", "build", "dist")


@dataclass(frozen=True)
class Sandbox:
    """All that a machine needs to run a unit's answers. It can be sent to another machine."""

    libraries: list[str]
    limits: Limits
    secrets: list[str]
    data: dict[str, bytes] = field(repr=False)

    def runner(self) -> Runner:
        launcher = self.launcher()
        launch = partial(launcher.fork, self.limits) if self.limits.confined else plain_process
        return Runner(launch, launcher.home / "data", self.limits, launcher.home)

    def launcher(self) -> "Launcher":
        """Starts the warm process if need be, and doesn't wait for it."""
        sizes = {name: hash(content) for name, content in self.data.items()}
        key = digest(self.libraries, self.limits.confined, self.secrets, sizes)
        with _starting:
            if key not in _launchers or _launchers[key].ended:
                _launchers[key] = Launcher(self)
            return _launchers[key]


class Launcher:
    def __init__(self, sandbox: Sandbox) -> None:
        if sandbox.limits.confined and sys.platform != "linux":
            raise CourseError(WAYS_OUT.format("this is not Linux"))
        self.home = Path(tempfile.mkdtemp(prefix="bayes-course-")).resolve()
        atexit.register(self.close)
        self._process: subprocess.Popen[bytes] | None = None
        for name, content in sandbox.data.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_bytes(content)
        if sandbox.limits.confined:
            self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            secrets = sandbox.secrets + [str(course.installed() / name) for name in PRIVATE_FOLDERS]
            settings = [theirs.fileno(), str(self.home), sandbox.libraries, secrets]
            with theirs:
                self._process = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-m",
                        f"{__package__}.fork_server",
                        json.dumps(settings),
                    ],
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


_launchers: dict[str, Launcher] = {}
_starting = threading.Lock()


def close_all() -> None:
    with _starting:
        while _launchers:
            _launchers.popitem()[1].close()
