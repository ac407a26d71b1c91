"""Linux's locks on a forked worker: Landlock or a user of its own for files, and seccomp for system calls.

Run as a program, it confines itself and checks the result.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import sys
import tempfile
import termios
from contextlib import suppress
from pathlib import Path
from typing import Any

from .semaphores import use_unnamed_semaphores

PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2
PR_SET_NO_NEW_PRIVS = 38
PR_SET_CHILD_SUBREAPER = 36
CAPABILITY_VERSION_3 = 0x20080522
CLONE_NAMESPACES_OR_PARENT = 0x7E028000

# Any call that is not listed fails, so one that a later kernel adds is closed too.
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync flock sendfile copy_file_range splice fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat mknod mknodat
    rename renameat renameat2 link linkat symlink symlinkat
    mmap munmap mremap mprotect madvise msync brk membarrier mbind get_mempolicy
    fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    kill tgkill restart_syscall pause alarm setitimer getitimer timer_create timer_settime timer_delete
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd2 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrusage getpriority getcpu sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min uname sysinfo getrandom
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
"""
# These report success and do nothing. Landlock does not guard a file's mode or times, yet copying a file
# sets them; and a process that left the group would outlive the worker.
IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat setsid setpgid"
# Programs take these errors in their stride.
REFUSED = {"socket": errno.EACCES} | dict.fromkeys(
    ("getxattr", "lgetxattr", "fgetxattr", "listxattr", "llistxattr", "flistxattr"), errno.ENOTSUP
)
IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX")
FCNTLS = (
    "F_DUPFD",
    "F_DUPFD_CLOEXEC",
    "F_GETFD",
    "F_SETFD",
    "F_GETFL",
    "F_SETFL",
    "F_GETLK",
    "F_SETLK",
    "F_SETLKW",
)
USERS = range(20_000, 60_000)  # a container may map no more than 65,536 ids
OWN_PROC_FILES = ("maps", "stat", "statm", "status")

libc = ctypes.CDLL(None, use_errno=True)


def adopt_orphans() -> None:
    """Inherit the children of a killed worker, in order to wait for them."""
    libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


class Cage:
    """With the method "user", `folder` is a jail that holds only what may be read."""

    def __init__(self, method: str, folder: str, paths: dict[str, list[str]]) -> None:
        self.method, self.folder = method, folder
        # Compiling the filter takes longer than a fork, so it is done once.
        with tempfile.TemporaryFile() as file:
            _system_calls().export_bpf(file)
            file.seek(0)
            self.filter = file.read()
        if method == "landlock":
            # Going round the hidden folders takes hundreds of rules, so all workers share those. Each adds
            # a layer of a few coarse rules, which keeps it out of the others' folders.
            self.shared = _ruleset(_rules([*paths["readable"], "/proc"], paths["listable"]), folder)
            own = [f"/proc/self/{name}" for name in OWN_PROC_FILES]
            self.coarse = _rules([*paths["roots"], *own], paths["listable"])

    def enter(self, scratch: str) -> bool:
        """Confine this process, which has one thread, and all that it starts. There is no way back.

        Returns whether it can still signal its own children.
        """
        import pyseccomp as seccomp

        libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if self.method == "landlock":
            self._restrict_paths(scratch)
        else:
            self._become_own_user(scratch)
        # Landlock limits signals from Linux 6.12, and some kernels only claim to. So try one.
        may_signal = self.method == "landlock" and not _can_signal(os.getppid())
        if not may_signal:
            only_itself, other = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.Arg(0, seccomp.NE, os.getpid())
            for call in ("kill", "tgkill"):
                only_itself.add_rule(seccomp.ERRNO(errno.EPERM), call, other)
            only_itself.load()
        code = ctypes.create_string_buffer(self.filter)
        program = struct.pack("HP", len(self.filter) // 8, ctypes.addressof(code))
        if libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0):
            raise OSError(ctypes.get_errno(), "the seccomp filter was refused")
        use_unnamed_semaphores()
        return may_signal

    def _restrict_paths(self, scratch: str) -> None:
        layers = self.shared, _ruleset(self.coarse, scratch, scoped=True)
        _drop_capabilities()
        for layer in layers:
            with layer:
                layer.restrict()

    def _become_own_user(self, scratch: str) -> None:
        user, work = USERS[os.getpid() % len(USERS)], Path.cwd()
        for folder, _, names in os.walk(scratch):
            for name in ["", *names]:
                os.lchown(Path(folder, name), user, user)
        os.chroot(self.folder)
        os.chdir(Path("/", work.relative_to(self.folder)))
        os.environ["LD_ORIGIN_PATH"] = str(
            Path(sys.executable).resolve().parent
        )  # in place of /proc/self/exe
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
        _drop_capabilities()


def _rules(readable: list[str], listable: list[str]) -> list[tuple[str, Any]]:
    from landlockpy import AccessFS

    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    rules = [(path, read | AccessFS.READ_DIR if Path(path).is_dir() else read) for path in readable]
    rules += [(path, AccessFS.READ_DIR) for path in listable]
    return [*rules, (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)]


def _ruleset(rules: list[tuple[str, Any]], writable: str, scoped: bool = False) -> Any:
    from landlockpy import AccessFS, Ruleset, Scope

    ruleset = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET if scoped else Scope.NONE)
    for path, access in rules:
        with suppress(FileNotFoundError, PermissionError):
            ruleset.allow_path(path, access)
    ruleset.allow_path(writable, ruleset.handled_fs & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK))
    return ruleset


def _can_signal(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except PermissionError:
        return False
    return True


def _drop_capabilities() -> None:
    """Make root an ordinary user."""
    if libc.capset((ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "capset failed")


def _system_calls() -> Any:
    try:
        import pyseccomp as seccomp
    except (ImportError, OSError, RuntimeError) as error:
        sys.exit(f"the system library libseccomp cannot be loaded ({error})")

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def allow(call: str, argument: int, value: int, mask: int = 0xFFFFFFFF) -> None:
        calls.add_rule(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    actions = dict.fromkeys(ALLOWED.split(), seccomp.ALLOW) | dict.fromkeys(IGNORED.split(), seccomp.ERRNO(0))
    actions |= {call: seccomp.ERRNO(number) for call, number in REFUSED.items()}
    for call, action in actions.items():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) != -1:  # an older libseccomp lacks a few
            calls.add_rule(action, call)
    for name in IOCTLS:
        allow("ioctl", 1, getattr(termios, name))
    for name in FCNTLS:
        allow("fcntl", 1, getattr(fcntl, name))
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, flags, 0, mask=os.O_TRUNC)
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(call, flags, mode, mask=os.O_ACCMODE)
    allow("clone", 0, 0, mask=CLONE_NAMESPACES_OR_PARENT)
    allow("prlimit64", 0, 0)  # its own limits only
    # A connected pair, which asyncio needs, reaches nobody else. A datagram pair could.
    calls.add_rule(
        seccomp.ALLOW,
        "socketpair",
        seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX),
        seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM),
    )
    return calls


def _trial(method: str, folder: Path) -> None:
    """Fails unless a confined process can use its own folder, and cannot read this file."""
    (scratch := folder / "scratch").mkdir()
    os.chdir(scratch)
    if method == "user":
        os.mknod("null", Path(os.devnull).stat().st_mode, Path(os.devnull).stat().st_rdev)
        Path("null").read_bytes()  # the jail needs working devices
    Cage(method, str(folder), {"readable": [], "roots": [], "listable": []}).enter(str(scratch))
    Path("mine").write_bytes(b"")
    try:
        Path(__file__).read_bytes()
    except OSError:
        return
    sys.exit("a confined process could still read the grader's files")


if __name__ == "__main__":
    _trial(sys.argv[1], Path(sys.argv[2]).resolve())
