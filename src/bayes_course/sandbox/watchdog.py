"""Ends a student's process when it passes a limit."""

import contextlib
import os
import threading
import time
from pathlib import Path

import psutil

from ..files import MB
from .limits import Limits

TICK = 0.05
OUT_OF_MEMORY = "ran out of memory: look for a list that never stops growing"
TOO_MANY_FILES = "wrote too much to disk"


class Watchdog(threading.Thread):
    """Time is processor time plus time seen asleep, so a busy machine uses none of it up."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.process, self.scratch, self.limits = psutil.Process(pid), scratch, limits
        self.reason = ""
        self._finished = threading.Event()
        self._memory = self.process.memory_info().rss
        self.allow(limits.seconds)
        self.start()

    def allow(self, seconds: float) -> None:
        self._asleep = 0.0
        with contextlib.suppress(psutil.Error):
            self._deadline = sum(self.process.cpu_times()[:2]) + seconds
        # Windows never reports a process as asleep.
        self._last_resort = time.monotonic() + (4 * seconds if psutil.WINDOWS else 3600)

    def run(self) -> None:
        with contextlib.suppress(psutil.Error):
            while not self.reason and not self._finished.wait(TICK):
                self.reason = self._excess()
        self._kill()

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def _kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            others = [] if self.limits.confined else self.process.children(recursive=True)
            for process in [self.process, *others]:
                process.kill()

    def _excess(self) -> str:
        process, limits = self.process, self.limits
        if process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
            self._asleep += TICK
        spent = sum(process.cpu_times()[:2]) + self._asleep
        if spent > self._deadline or time.monotonic() > self._last_resort:
            return f"did not finish in {limits.seconds:g} seconds: look for a loop that never ends"
        if process.memory_info().rss - self._memory > limits.memory_mb * MB:
            return OUT_OF_MEMORY
        if process.num_threads() > limits.threads:
            return "started too many threads"
        return TOO_MANY_FILES if self.disk_is_full() else ""

    def disk_is_full(self) -> bool:
        unreadable: list[OSError] = []
        count = size = 0
        for folder, folders, files in os.walk(self.scratch, onerror=unreadable.append):
            count += len(folders) + len(files)
            if count > self.limits.files:
                return True
            size += sum(_stat(os.path.join(folder, name), False)[0] for name in files)
        if psutil.LINUX:  # a temporary file has no name, but takes space
            with contextlib.suppress(OSError):
                held = [_stat(e.path, True) for e in os.scandir(f"/proc/{self.process.pid}/fd")]
                size += sum(length for length, names in held if not names)
        hidden = any(not isinstance(error, FileNotFoundError) for error in unreadable)
        return hidden or size >= self.limits.disk_mb * MB


def _stat(path: str, follow: bool) -> tuple[int, int]:
    try:
        info = os.stat(path, follow_symlinks=follow)
    except OSError:
        return 0, 1
    return info.st_size, info.st_nlink
