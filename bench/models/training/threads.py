"""Sharing work between threads in a few large pieces.

torch splits every operation between its threads, which then wait for each other. If another
process holds a core, each wait can last a whole time slice. Whole pieces need only one wait.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

import torch

Piece = TypeVar("Piece")
Result = TypeVar("Result")

_withheld: ContextVar[int] = ContextVar("withheld", default=1)


@contextmanager
def one_thread() -> Iterator[int]:
    """Keep torch's operations on the calling thread, and yield how many threads they had.

    Inside another `one_thread` it costs nothing, and yields what that one did.
    """
    threads = torch.get_num_threads()
    if threads == 1:
        yield _withheld.get()
        return
    torch.set_num_threads(1)
    token = _withheld.set(threads)
    try:
        yield threads
    finally:
        _withheld.reset(token)
        torch.set_num_threads(threads)


def map_on_threads(
    function: Callable[[Piece], Result], pieces: Sequence[Piece], threads: int
) -> list[Result]:
    """`function` of each piece, in order. Call it inside `one_thread`, which restores torch."""
    if min(threads, len(pieces)) == 1:
        return [function(piece) for piece in pieces]
    return list(_pool(threads, os.getpid()).map(function, pieces))


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Kept, as oneDNN caches its kernels by thread. A forked process needs a pool of its own."""
    return ThreadPoolExecutor(threads, initializer=_use_one_thread)


def _use_one_thread() -> None:
    torch.get_num_threads()  # a thread's first call overwrites its setting with the process's
    torch.set_num_threads(1)
