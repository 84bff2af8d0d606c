"""Start workers: as confined forks of the fork server, or as plain processes on any system."""

import atexit
import contextlib
import json
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path

from .. import course
from ..course import CourseError
from ..files import content_digest, digest
from .limits import WAYS_OUT, Limits, MachineTrouble
from .runner import CellHistory, Runner
from .supervisor import Connection
from .workplace import NOTEBOOK_FOLDER, Workplace

PRIVATE_FOLDERS = ("solutions", "classroom", "demo", "exercises", ".git", "build", "dist")
# Importing pomegranate would otherwise spend seconds compiling code that no unit calls.
NO_COMPILING = {"NUMBA_DISABLE_JIT": "1"}


@dataclass(frozen=True)
class Sandbox:
    """The settings for running one unit's answers. They can be sent to another machine."""

    libraries: list[str]  # to import once, for all workers
    limits: Limits
    secrets: list[str]  # folders that must not be readable, even if they are among the libraries
    data: dict[str, bytes] = field(repr=False)  # the files of data/

    @cached_property
    def data_digest(self) -> str:
        return digest({name: content_digest(content) for name, content in self.data.items()})

    def runner(
        self, attachments: Mapping[str, bytes] | None = None, history: CellHistory | None = None
    ) -> Runner:
        """A runner for one notebook, with the files that were handed in beside it."""
        launcher = self.launcher()
        launch = partial(launcher.fork, self.limits) if self.limits.confined else plain_process
        workplace = Workplace(launcher.home / "data", attachments or {}, launcher.home)
        return Runner(launch, workplace, self.limits, history)

    def launcher(self) -> "Launcher":
        """This machine's launcher. If it has to be started, this doesn't wait for it."""
        key = (*self.libraries, self.limits.confined, *self.secrets, self.data_digest)
        with _starting:
            if key not in _launchers or _launchers[key].has_ended:
                _launchers[key] = Launcher(self)
            return _launchers[key]


class Launcher:
    """A temporary copy of the data and, if workers are confined, a fork server."""

    def __init__(self, sandbox: Sandbox) -> None:
        if sandbox.limits.confined and sys.platform != "linux":
            raise CourseError(WAYS_OUT.format("this is not Linux"))
        self.home = Path(tempfile.mkdtemp(prefix="bayes-course-")).resolve()
        atexit.register(self.close)
        self._server: subprocess.Popen[bytes] | None = None
        for name, content in sandbox.data.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_bytes(content)
        if sandbox.limits.confined:
            self._start_server(sandbox)

    def _start_server(self, sandbox: Sandbox) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        secrets = sandbox.secrets + [str(course.installed() / name) for name in PRIVATE_FOLDERS]
        settings = json.dumps([theirs.fileno(), str(self.home), sandbox.libraries, secrets])
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.fork_server", settings],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd=self.home,
                env=environment() | {"HOME": str(self.home)},
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    @property
    def has_ended(self) -> bool:
        return self._server is not None and self._server.poll() is not None

    @contextlib.contextmanager
    def fork(self, limits: Limits, scratch: Path) -> Iterator[Connection]:
        """A confined worker. The server writes its exit code to a third pipe."""
        request = json.dumps([str(scratch), asdict(limits)]).encode()
        with contextlib.suppress(BrokenPipeError), contextlib.ExitStack() as ours:
            with contextlib.ExitStack() as theirs:
                pipes, far_ends = [], []
                for mode in ("wb", "rb", "rb"):
                    read_end, write_end = os.pipe()
                    near, far = (write_end, read_end) if mode == "wb" else (read_end, write_end)
                    pipes.append(ours.enter_context(open(near, mode)))
                    theirs.callback(os.close, far)
                    far_ends.append(far)
                try:
                    socket.send_fds(self._control, [request], far_ends)
                except OSError as error:
                    raise MachineTrouble(f"The fork server has ended ({error}).") from error
            requests, replies, exit_code = pipes
            # A confined process can't send these signals, even to itself.
            outside = [b"", *(b"%d" % -number for number in (signal.SIGKILL, signal.SIGTERM))]
            yield Connection(requests, replies, lambda: exit_code.read() in outside)

    def close(self) -> None:
        if self._server:
            self._control.close()
            with contextlib.suppress(ProcessLookupError):
                if not self.has_ended:
                    os.killpg(self._server.pid, signal.SIGKILL)
            self._server.wait()
        shutil.rmtree(self.home, ignore_errors=True)


_launchers: dict[tuple[object, ...], Launcher] = {}
_starting = threading.Lock()


def can_confine() -> bool:
    """Whether this machine has Landlock and libseccomp."""
    try:
        from . import confinement

        confinement.get_abi_version()
    except Exception:  # each library has its own errors for being unsupported
        return False
    return True


def close_all() -> None:
    """End every fork server that this process has started."""
    with _starting:
        while _launchers:
            _launchers.popitem()[1].close()


@contextlib.contextmanager
def plain_process(scratch: Path) -> Iterator[Connection]:
    """An unconfined worker, in a fresh Python."""
    here = scratch / NOTEBOOK_FOLDER
    home = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(here))
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=here,
        env=environment() | home,
    )
    assert process.stdin and process.stdout
    with contextlib.suppress(BrokenPipeError), process:
        yield Connection(process.stdin, process.stdout, lambda: process.wait() == -9)  # SIGKILL


def environment() -> dict[str, str]:
    """A worker's environment variables. None of the user's own are among them."""
    import matplotlib

    threads = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "VECLIB_MAXIMUM")
    needed = {"SYSTEMROOT", "OPENBLAS_CORETYPE"} | ({"PATH"} if os.name == "nt" else set())
    return {
        **{f"{library}_NUM_THREADS": "1" for library in threads},
        **{name: os.environ[name] for name in needed & os.environ.keys()},
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # or it would list the fonts afresh
        **NO_COMPILING,
        "PYTHONHASHSEED": "0",  # sets have the same order every time
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
    }
