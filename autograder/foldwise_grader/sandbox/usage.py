"""Measuring what a worker and the processes that it started are using."""

import contextlib
import os
import sys
import time
from pathlib import Path

import psutil

from foldwise_grader.sandbox.limits import MB, Limits, Stop


class Usage:
    """Counts from the moment at which it is made."""

    def __init__(self, members: list[psutil.Process], scratch: Path, limits: Limits) -> None:
        self.scratch, self.limits, self.members = scratch, limits, len(members)
        self.most_memory = max(member.memory_info().rss for member in members) + limits.memory_mb * MB
        self.most_disk = _disk_use(scratch, sys.maxsize) + limits.file_mb * MB

    def excess(self, members: list[psutil.Process]) -> Stop | None:
        tasks = memory = 0
        for member in members:
            with contextlib.suppress(psutil.Error):
                tasks += member.num_threads()
                memory += member.memory_info().rss
        if tasks > self.limits.processes:
            return Stop.PROCESSES
        if memory > self.most_memory and _memory_without_double_counting(members) > self.most_memory:
            return Stop.MEMORY
        return Stop.FILES if _disk_use(self.scratch, self.most_disk) >= self.most_disk else None


class Clock:
    """Time spent computing or asleep, so that a busy machine costs no student a mark."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.last = time.monotonic()
        self.used: dict[int, float] = {}

    def read(self, family: list[psutil.Process]) -> float:
        elapsed, self.last = time.monotonic() - self.last, time.monotonic()
        elapsed = min(elapsed, 1)  # any longer, and the machine was suspended
        computed, waiting = 0.0, False
        for member in family:
            with contextlib.suppress(psutil.Error, OSError):
                used = sum(member.cpu_times()[:2])
                computed += used - self.used.get(member.pid, used)
                self.used[member.pid] = used
                waiting |= _waits_for_machine(member.pid)
        # The floor keeps the clock moving when short-lived processes do the work unseen.
        self.seconds += (
            min(max(computed, elapsed / 20), elapsed) if waiting or computed > elapsed / 20 else elapsed
        )
        return self.seconds


def _waits_for_machine(pid: int) -> bool:
    """Whether any of its threads wants a processor or the disk. Only Linux says."""
    for path in Path(f"/proc/{pid}/task").glob("*/stat"):
        with contextlib.suppress(OSError):
            if path.read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                return True
    return False


def _memory_without_double_counting(family: list[psutil.Process]) -> int:
    total = 0
    for member in family:
        with contextlib.suppress(psutil.Error):
            total += member.memory_full_info().pss if sys.platform == "linux" else member.memory_info().rss
    return total


def _disk_use(folder: Path, enough: int) -> int:
    """Bytes under a folder, counted no further than `enough`. An empty file still takes a share."""
    total, waiting = 0, [str(folder)]
    while waiting and total < enough:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, 2**14)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # it has just been removed
        except OSError:
            if sys.platform != "win32":  # where a file being removed cannot be read either
                return enough  # a folder that cannot be measured could hold anything
    return total
