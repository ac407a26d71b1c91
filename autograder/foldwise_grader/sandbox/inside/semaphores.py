"""Letting `multiprocessing` work without /dev/shm, which all of a machine's users share."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import multiprocessing.synchronize
from typing import Any

libc = ctypes.CDLL(None)
_in_use: list[mmap.mmap] = []


def use_unnamed_semaphores() -> None:
    """A semaphore in memory that forks inherit does all that one in a file does for them."""
    module: Any = _multiprocessing
    named = module.SemLock

    def unnamed(kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        _in_use.append(memory := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        libc.sem_init(ctypes.c_void_p(address), 1, value)
        return named._rebuild(address, kind, maxvalue, None)

    vars(unnamed).update(SEM_VALUE_MAX=named.SEM_VALUE_MAX)
    module.SemLock = unnamed
    arena: Any = multiprocessing.heap.Arena
    arena._dir_candidates = []
    # So every way of starting a process forks. The others could not inherit a semaphore, or need sockets.
    contexts, fork = vars(multiprocessing.context), multiprocessing.get_context("fork")
    contexts["_concrete_contexts"].update(spawn=fork, forkserver=fork)
    contexts["_default_context"]._default_context = fork
