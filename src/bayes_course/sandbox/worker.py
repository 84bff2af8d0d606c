"""The process that runs a student's code. It is sent programs and inputs, and never an answer."""

import contextlib
import importlib
import json
import os
import re
import sys
import warnings
from typing import IO, Any

from ..checking.calling import Printed, call_all
from ..checking.defining import define


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    def reply(message: Any) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    sys.stdout = sys.stderr = Printed()
    warnings.simplefilter("ignore")
    reply(os.getpid())
    for line in requests:
        name, program, questions = json.loads(line)
        function, failures = define(name, program, starting=reply)
        # Loading a library is slow, and is not the answer's time, even inside the function.
        for module in re.findall(r"^[ \t]+(?:from|import) ([\w.]+)", "\n".join(program), re.M):
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        reply(len(program))
        reply([call_all(function, questions), failures])


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    serve(*pipes)
