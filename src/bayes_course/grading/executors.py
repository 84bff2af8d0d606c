"""Who does the marking: threads here, or a Dask cluster, behind one `Executor`."""

import contextlib
import copy
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ..course import CourseError

PATIENCE = 10  # seconds to wait for a scheduler, and then for its first worker


@dataclass(frozen=True)
class Pool:
    executor: Executor
    size: int
    share: Callable[[Any], Any]  # makes a large argument cheap to pass many times


@contextlib.contextmanager
def local(workers: int | None) -> Iterator[Pool]:
    """Threads are enough: they spend their time waiting for students' processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    size = workers or (cores or 1) + 1
    executor = ThreadPoolExecutor(size)
    try:
        yield Pool(executor, size, lambda value: value)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError as error:
        advice = 'In the course\'s folder, run: pip install ".[dask]"'
        raise CourseError(f"--scheduler needs Dask. {advice}") from error
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address} ({error}).") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise CourseError(f"The Dask scheduler at {address} has no workers.") from error
        # A task, unlike scattered data, can be run again if the worker that holds it dies.
        yield Pool(
            client.get_executor(pure=False),
            sum(client.nthreads().values()),
            lambda value: client.submit(copy.copy, value, pure=False),
        )
