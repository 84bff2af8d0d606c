"""Pools of workers to grade on: threads on this machine, or a Dask cluster."""

import contextlib
import copy
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ..course import CourseError

CONNECT_TIMEOUT = 10  # seconds to wait for a scheduler, and then for its first worker


@dataclass(frozen=True)
class Pool:
    """Workers that run tasks, wherever they are."""

    executor: Executor
    size: int  # how many tasks run at once
    share: Callable[[Any], Any]  # makes a large argument cheap to pass many times


@contextlib.contextmanager
def local(workers: int | None) -> Iterator[Pool]:
    """A pool of threads, which are enough: they spend their time waiting for other processes."""
    size = workers or _usable_cores() + 1
    executor = ThreadPoolExecutor(size)
    try:
        yield Pool(executor, size, share=lambda value: value)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def cluster(address: str) -> Iterator[Pool]:
    """The workers of the Dask scheduler at `address`."""
    try:
        from distributed import Client
    except ImportError as error:
        advice = 'In the course\'s folder, run: pip install ".[dask]"'
        raise CourseError(f"--scheduler needs Dask. {advice}") from error
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address} ({error}).") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_TIMEOUT)
        except TimeoutError as error:
            raise CourseError(f"The Dask scheduler at {address} has no workers.") from error
        yield Pool(
            executor=client.get_executor(pure=False),
            size=sum(client.nthreads().values()),
            # A task, unlike scattered data, can be run again if the worker that holds it dies.
            share=lambda value: client.submit(copy.copy, value, pure=False),
        )
