"""The warm process: it imports the libraries once, then forks a confined copy on request.

It is a fresh Python, and never reads a notebook, a case or a solution: each fork gets those that
it needs through its own pipe.
"""

import gc
import importlib
import io
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

from .limits import WAYS_OUT, Limits
from .worker import serve


def main(control: socket.socket, home: Path, libraries: list[str], secrets: list[str]) -> None:
    try:
        from .confinement import Confinement

        confinement, refusal = Confinement(home / "data", list(map(Path, secrets))), ""
    except Exception as error:
        refusal = WAYS_OUT.format(error)
    gc.disable()
    for library in libraries:
        importlib.import_module(library)
    _rehearse(libraries)
    gc.freeze()  # or each fork's first collection would copy all of this memory
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        request, pipes, _, _ = socket.recv_fds(control, 8192, 2)
        if not request:  # the grader has ended, perhaps without a chance to tidy up
            return _tidy(home)
        if os.fork() == 0:
            try:
                control.close()
                _become_student(json.loads(request), pipes, refusal or confinement)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)


def _become_student(request: dict[str, Any], pipes: list[int], confinement: Any) -> None:
    here = Path(request["here"])
    os.chdir(here)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(here)
    os.dup2(1, 2)
    sys.dont_write_bytecode = True
    if not isinstance(confinement, str):
        try:
            confinement.enter(here.parents[1], Limits(**request["limits"]))
        except Exception as error:
            confinement = WAYS_OUT.format(error)
        else:
            return serve(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"))
    os.write(pipes[1], confinement.replace("\n", " ").encode() + b"\n")


def _rehearse(libraries: list[str]) -> None:
    """Much of these libraries is only imported, or cached, on first use."""
    import pandas as pd

    table = pd.read_csv(io.StringIO("a,b,c\nx,u,1\ny,v,2"))
    str(pd.crosstab(table["a"], table["b"], normalize="index", margins=True))
    table.groupby("a")["c"].agg(["mean", "size"])
    table.query("c > 1").value_counts()
    if "pomegranate.distributions" in libraries:
        import torch

        with warnings.catch_warnings(action="ignore"):
            (torch.masked.MaskedTensor(torch.ones(2), torch.tensor([True, False])) * 2).sum()
    if "matplotlib.pyplot" in libraries:
        import matplotlib.pyplot as plt

        figure, axes = plt.subplots()
        axes.plot([0, 1], label="line")
        axes.legend()
        figure.savefig(io.BytesIO())
        plt.close(figure)


def _tidy(home: Path) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    shutil.rmtree(home, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    descriptor, folder, *settings = json.loads(sys.argv[1])
    main(socket.socket(fileno=descriptor), Path(folder), *settings)
