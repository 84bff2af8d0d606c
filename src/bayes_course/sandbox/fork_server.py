"""The fork server: it imports the libraries once, then forks a confined worker on request.

It is a fresh Python, and never reads a notebook, a case or a solution. Each worker gets what it
needs through its own pipe.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from . import shared_memory, warming
from .ipython_shell import Shell
from .limits import WAYS_OUT, Limits
from .worker import Worker
from .workplace import NOTEBOOK_FOLDER

if TYPE_CHECKING:
    from .confinement import Confinement

EXIT_POLL = 0.05  # seconds


class ForkServer:
    def __init__(self, control: socket.socket, home: Path, secrets: list[str]) -> None:
        self._control, self._home = control, home
        self._confinement: Confinement | None = None
        self._refusal = ""
        try:
            from . import confinement  # which fails without libseccomp

            self._confinement = confinement.Confinement(home / "data", list(map(Path, secrets)))
        except Exception as error:
            self._refusal = WAYS_OUT.format(error)
        self.shell = Shell.start()
        self._exit_pipes: dict[int, int] = {}  # by the id of each living worker

    def serve(self) -> None:
        """Fork a worker for each request, and report each worker's exit, until the grader ends."""
        self._memory = psutil.Process().memory_info().data
        while True:
            self._control.settimeout(EXIT_POLL if self._exit_pipes else None)
            with contextlib.suppress(TimeoutError):
                request, pipes, _, _ = socket.recv_fds(self._control, 8192, 3)
                if not request:  # perhaps the grader had no chance to tidy up
                    return self._tidy()
                self._fork(request, *pipes)
            self._report_exits()

    def _fork(self, request: bytes, requests: int, replies: int, exit_pipe: int) -> None:
        if (pid := os.fork()) == 0:
            try:
                for pipe in [exit_pipe, *self._exit_pipes.values()]:
                    os.close(pipe)
                self._control.close()
                self._become_worker(request, requests, replies)
            finally:
                os._exit(0)
        os.close(requests)
        os.close(replies)
        self._exit_pipes[pid] = exit_pipe

    def _report_exits(self) -> None:
        while self._exit_pipes and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pipe = self._exit_pipes.pop(ended[0])
            with contextlib.suppress(BrokenPipeError):
                os.write(pipe, b"%d" % os.waitstatus_to_exitcode(ended[1]))
            os.close(pipe)

    def _become_worker(self, request: bytes, requests: int, replies: int) -> None:
        scratch, limits = json.loads(request)
        here = Path(scratch, NOTEBOOK_FOLDER)
        os.chdir(here)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(here)
        os.dup2(1, 2)
        sys.dont_write_bytecode = True
        if self._confinement:
            try:
                self._confinement.enter(Path(scratch), Limits(**limits), self._memory)
            except Exception as error:
                self._refusal = WAYS_OUT.format(error)
            else:
                return Worker(
                    self.shell, os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
                ).serve()
        os.write(replies, self._refusal.replace("\n", " ").encode() + b"\n")

    def _tidy(self) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
        shutil.rmtree(self._home, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


def main(descriptor: int, home: str, libraries: list[str], secrets: list[str]) -> None:
    gc.disable()
    server = ForkServer(socket.socket(fileno=descriptor), Path(home), secrets)
    warming.warm_up(server.shell, libraries)
    shared_memory.share_memory()
    gc.set_threshold(50_000)  # a worker rarely lives long enough to need one
    gc.enable()
    server.serve()


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
