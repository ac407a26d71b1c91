"""A warm process. It loads libraries, then either forks a worker per request or becomes one worker."""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any

from . import randomness, stand_in
from .figures import use_quick_pictures
from .shell import Shell
from .warm_up import preload, use_huge_pages
from .worker import Worker, set_limits


def main(modules: list[str]) -> None:
    lift_soft_limits()
    gc.set_threshold(20_000)  # most notebooks end before a collection would free anything
    shell = Shell.start()
    use_quick_pictures(lambda figure, draw: shell.picture(figure, draw))
    sys.excepthook = lambda *error: traceback.print_exception(*error, file=sys.__stderr__)
    preload(shell, modules)
    if not (line := sys.stdin.readline()):  # the grader has gone
        return
    settings = json.loads(Path(json.loads(line)).read_bytes())
    stand_in.install(settings["exercises"])
    if settings["control"] is None:
        requests, replies = os.dup(0), os.dup(1)
        worker = Worker(shell, settings)
        set_limits(settings["limits"])
        worker.serve(requests, replies)
    else:
        fork_on_request(shell, settings)


def lift_soft_limits() -> None:
    """A `ulimit` that the grader's shell happens to have is not one of the assignment's limits."""
    if sys.platform != "win32":
        import resource

        for name in ("AS", "DATA", "FSIZE", "CPU", "NPROC", "NOFILE", "STACK"):
            soft, hard = resource.getrlimit(kind := getattr(resource, f"RLIMIT_{name}"))
            enough = {"NOFILE": 1024, "STACK": 2**23}.get(name, sys.maxsize)
            if 0 <= soft < enough:
                with contextlib.suppress(ValueError, OSError):
                    resource.setrlimit(kind, (enough if hard < 0 else min(enough, hard), hard))


def fork_on_request(shell: Shell, settings: dict[str, Any]) -> None:
    from . import confine

    control = socket.socket(fileno=settings["control"])
    workers: set[int] = set()
    try:
        confine.adopt_orphans()
        method = settings["confinement"]
        cage = confine.Cage(method, settings["folder"], settings["paths"]) if method else None
        worker = Worker(shell, settings)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if settings["opening"]:
            control.send(json.dumps(worker.run_opening(settings["opening"])).encode())
        state = randomness.state()
        while True:
            message, pipes, _, _ = socket.recv_fds(control, 2**16, 2)
            if not message:
                break
            request = json.loads(message)
            if "end" in request:
                end(request["end"])
                workers.discard(request["end"])
                control.send(b"null")
                continue
            if "poll" in request:
                control.send(json.dumps(exit_code(request["poll"])).encode())
                continue
            preload(shell, request["preload"])
            use_huge_pages()
            gc.freeze()  # or the first collection in each worker would copy every page
            if (pid := os.fork()) == 0:
                try:
                    control.close()
                    randomness.restore(state)
                    os.setpgid(0, 0)
                    worker.move_to(request["scratch"], request["work"])
                    set_limits(settings["limits"])
                    if cage and not cage.enter(request["scratch"]):
                        worker.ask_for_signals()
                    worker.serve(*pipes)
                except BaseException:
                    traceback.print_exc(file=sys.__stderr__)
                finally:
                    os._exit(1)
            workers.add(pid)
            for pipe in pipes:
                os.close(pipe)
            control.send(json.dumps(pid).encode())
    finally:
        # The grader has finished, or was killed.
        for pid in workers:
            end(pid)
        shutil.rmtree(settings["folder"], ignore_errors=True)


def exit_code(worker: int) -> int | None:
    ended = os.waitid(os.P_PID, worker, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    return ended and (ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status)


def end(worker: int) -> None:
    """Kill a worker's process group and wait until all of it has gone."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(worker, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        os.waitpid(worker, 0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-worker, 0)


if __name__ == "__main__":
    modules, sys.argv[1:] = sys.argv[1:], []
    main(modules)
    os._exit(0)
