"""A thread that watches a worker, and stops it when it passes a limit."""

import contextlib
import os
import signal
import threading
import time
from pathlib import Path

import psutil

from ..files import MB
from .limits import Fault, Limits

TICK = 0.05  # seconds between one look and the next
GRACE = 1.0  # seconds for an interrupted cell to end, before its process is killed


class Watchdog(threading.Thread):
    """Its clock is processor time plus time seen asleep, so a busy machine uses none of it up."""

    def __init__(self, process: psutil.Process, scratch: Path, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.process, self.scratch, self.limits = process, scratch, limits
        self.fault: Fault | None = None  # why it killed the process, if it did
        self.clock = 0.0
        self._asleep = 0.0
        self._deadline: float | None = None  # None while the worker waits for us
        self._interrupt_first = False
        self._lock = threading.Lock()
        self._finished = threading.Event()
        self._memory_at_start = process.memory_info().rss
        self.start()

    def allow(self, seconds: float | None, interrupt_first: bool = False) -> None:
        """Give the worker this long from now. None stops the clock."""
        with self._lock:
            self._deadline = None if seconds is None else self.clock + seconds + TICK
            self._interrupt_first = interrupt_first and not psutil.WINDOWS

    def finish(self) -> None:
        """Kill the process, and wait for this thread to end."""
        self._finished.set()
        self.join()

    def run(self) -> None:
        with contextlib.suppress(psutil.Error):
            last_look = time.monotonic()
            while not self.fault and not self._finished.wait(TICK):
                self._advance_clock(time.monotonic() - last_look)
                last_look = time.monotonic()
                self.fault = self._out_of_time() or self._excess()
        with contextlib.suppress(psutil.Error):
            children = [] if self.limits.confined else self.process.children(recursive=True)
            for process in [self.process, *children]:
                process.kill()

    def _advance_clock(self, elapsed: float) -> None:
        if psutil.WINDOWS:  # which never reports a process as asleep
            self.clock += elapsed / 2
            return
        is_awake = self.process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if not is_awake and self._deadline is not None:
            self._asleep += TICK
        times = self.process.cpu_times()
        self.clock = times.user + times.system + self._asleep

    def _out_of_time(self) -> Fault | None:
        with self._lock:
            if self.clock > self.limits.process_seconds:
                return Fault.SLOW
            if self._deadline is None or self.clock <= self._deadline:
                return None
            if not self._interrupt_first:
                return Fault.HUNG
            self.process.send_signal(signal.SIGINT)
            self._deadline, self._interrupt_first = self.clock + GRACE, False
            return None

    def _excess(self) -> Fault | None:
        if self.process.memory_info().rss - self._memory_at_start > self.limits.memory_mb * MB:
            return Fault.MEMORY
        if self.process.num_threads() > self.limits.threads:
            return Fault.THREADS
        return Fault.DISK if self.disk_is_full() else None

    def disk_is_full(self) -> bool:
        """Whether the scratch folder is past its limits, or hides what is in it."""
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
    """A file's size, and how many names it has."""
    try:
        info = os.stat(path, follow_symlinks=follow)
    except OSError:
        return 0, 1
    return info.st_size, info.st_nlink
