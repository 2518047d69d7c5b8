"""Runs kernels on several cores. They release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_T = TypeVar("_T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_pool = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="bnengine")


def in_parallel(tasks: Sequence[Callable[[], _T]]) -> list[_T]:
    """The tasks' results, in order. The caller takes any task not yet started, so calls may nest."""
    if len(tasks) < 2 or CORES < 2:
        return [task() for task in tasks]
    futures = [_pool.submit(task) for task in tasks[:0:-1]][::-1]  # the pool works from the far end
    try:
        results = [tasks[0]()]
        for task, future in zip(tasks[1:], futures, strict=True):
            results.append(task() if future.cancel() else future.result())
        return results
    finally:
        for future in futures:
            if not future.cancel():
                future.exception()  # waits, so that nothing is still writing when we return
