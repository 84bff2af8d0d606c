"""The IPython shell in which a worker runs cells: like a kernel's, but with nobody watching."""

import os
import re
import site
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    """Nothing is formatted or drawn, and the first error of a cell is kept instead of shown."""

    error: BaseException | None = None

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        # Awaiting would need an event loop, and that a socket.
        shell = cls.instance(config=config, autoawait=False)
        assert shell.display_formatter
        shell.display_formatter.active_types = []
        shell.display_formatter.ipython_display_formatter.enabled = False
        # As in a kernel, the notebook's folder comes after Python's own library.
        libraries = [at for at, entry in enumerate(sys.path) if entry in site.getsitepackages()]
        sys.path.insert(min(libraries, default=len(sys.path)), "")
        return shell

    def run(self, source: str) -> BaseException | None:
        """Run a cell, and return its error, if it had one."""
        self.error = None
        result = self.run_cell(source)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # as a notebook does once it has shown them
        return result.error_in_exec or result.error_before_exec or self.error

    def forget(self) -> None:
        """Drop every variable. IPython's own `reset` takes far longer."""
        self.user_ns.clear()
        self.user_ns.update(__name__="__main__", __builtins__=sys.modules["builtins"])
        self.init_user_ns()
        self.compile.reset_compiler_flags()

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        self.error = self.error or sys.exception()

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str, *args: Any, **kwargs: Any) -> None:
        """`!command` and `%pip` do nothing. As in a kernel, the rest of the cell still runs."""
        self.error = self.error or PermissionError("The grader runs no shell commands.")

    getoutput = system

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[Any, str]:
        return None, os.environ["MPLBACKEND"]

    def ask_exit(self) -> None:
        raise SystemExit

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)


def _once(magic: str, options: str) -> str:
    """`%timeit` would otherwise repeat its code for several seconds."""
    return (
        f"-n 1 -r 1 {options}" if magic == "timeit" and not re.match(r"\s*-", options) else options
    )
