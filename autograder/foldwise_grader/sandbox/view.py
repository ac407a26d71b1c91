"""What student code can see: its library, the paths that it may read, and its environment."""

import os
import shutil
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import platformdirs

import foldwise
import foldwise_check
import foldwise_grader
from foldwise_grader import bundle
from foldwise_grader.bundle import student_files
from foldwise_grader.files import files_in

Files = Mapping[str, Path | bytes]  # by the path that the notebook knows each by

INSIDE = "foldwise_inside"

INSTALLATION = (
    "bin",
    "lib",
    "lib64",
    "libexec",
    "pyvenv.cfg",
    "share/fonts",
    "share/zoneinfo",
    "share/locale",
)
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/dev/zero", "/dev/random", "/dev/urandom"),
    *(
        "/etc/ld.so.cache",
        "/etc/localtime",
        "/etc/fonts",
        "/etc/mime.types",
        "/etc/os-release",
        "/etc/debian_version",
        "/etc/lsb-release",
        "/etc/redhat-release",
    ),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max"),
    *("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def write_library(folder: Path) -> None:
    """Copy the handout's packages and the worker's code, so that nothing beside them is on the path."""
    inside = [(path, Path(INSIDE, path.name)) for path in Path(__file__).with_name("inside").glob("*.py")]
    checker = Path(foldwise_check.__path__[0])
    keys = [
        (path, path.relative_to(checker.parent)) for path in checker.glob("frozen/*.json")
    ]  # visible cases
    copy_files({str(relative): path for path, relative in [*student_files(), *keys, *inside]}, folder)


def copy_files(files: Files, folder: Path, overwrite: bool = False) -> None:
    """In their order, so a file that is named like an earlier one's folder gives way. Scripts can be run."""
    folder.mkdir(parents=True, exist_ok=True)
    for relative, content in files.items():
        target = folder / relative
        inside = Path(os.path.normpath(target)).is_relative_to(os.path.normpath(folder))
        if not inside or (target.exists() and not overwrite):
            continue
        with suppress(NotADirectoryError, FileExistsError, IsADirectoryError):
            target.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                target.write_bytes(content)
                continue
            shutil.copyfile(content, target)
            with target.open("rb") as file:  # an LMS keeps no permissions, so a script is known by its start
                if content.stat().st_mode & stat.S_IXUSR or file.read(2) == b"#!":
                    target.chmod(0o755)


def versions(folder: Path) -> dict[str, tuple[int, int]]:
    """Each file's size and time. Links are left out, since one could lead to any file of the grader's."""
    found = {name: path.lstat() for name, path in files_in(folder).items()}
    return {name: (s.st_size, s.st_mtime_ns) for name, s in found.items() if stat.S_ISREG(s.st_mode)}


def package_folders() -> list[Path]:
    """Where the grader's own Python finds installed packages."""
    entries = [Path(entry) for entry in sys.path if Path(entry).is_absolute() and Path(entry) != Path.cwd()]
    folders = [
        entry
        for entry in entries
        if os.access(entry, os.R_OK) and (entry.name.endswith("-packages") or any(entry.glob("*.dist-info")))
    ]
    # A folder inside site-packages holds one package's own old copies of others, as setuptools' does.
    outer = {folder for folder in folders if folder.name.endswith("-packages")}
    return [folder for folder in folders if outer.isdisjoint(folder.parents)]


def readable_roots() -> list[Path]:
    """Python, and the system's programs and libraries."""
    roots = [prefix / part for prefix in _prefixes() for part in INSTALLATION]
    return [root for root in (*roots, *map(Path, SYSTEM), *package_folders()) if os.access(root, os.R_OK)]


def hidden_paths(private: Iterable[Path]) -> set[Path]:
    """What stays unreadable even inside one of the roots."""
    # Another Python on this system may have Foldwise installed too.
    copies = [path for prefix in _prefixes() for path in prefix.glob("lib*/python*/*-packages/foldwise*")]
    own = [Path(foldwise.__path__[0]), Path(foldwise_grader.__path__[0]), bundle.ROOT]
    return {path.resolve() for path in (*private, *own, *copies)}


def readable_paths(hidden: set[Path]) -> list[Path]:
    return sorted({path for root in readable_roots() for path in _without(root.resolve(), hidden)})


def _prefixes() -> set[Path]:
    return {Path(prefix) for prefix in (sys.prefix, sys.base_prefix, "/usr", "/usr/local")}


def _without(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock only grants whole trees, so go round a hidden folder by granting its siblings."""
    if root in hidden:
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():  # what it points to is readable or not in its own right
            yield from _without(child, hidden)


def listable_paths() -> list[Path]:
    """Folders whose names `import` must be able to list, even if something in them is hidden."""
    return [
        path for path in (*package_folders(), Path(sysconfig.get_path("stdlib"))) if os.access(path, os.R_OK)
    ]


def font_cache() -> Path:
    """Matplotlib's list of fonts takes seconds to make, so it is kept between runs."""
    folder = platformdirs.user_cache_path("foldwise") / "matplotlib"
    with suppress(OSError):  # matplotlib then uses a temporary one
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def module_name(relative: str) -> str:
    """What a file, or the folder that it is in, would be imported as."""
    return Path(relative).parts[0].partition(".")[0]


def environment(library: Path, temporary: Path, configured: dict[str, str]) -> dict[str, str]:
    """Built from nothing, so that only the variables that the course has configured reach a student."""
    search = [sysconfig.get_path("scripts"), str(Path(sys.executable).parent)]
    elsewhere = [folder for folder in package_folders() if str(folder) not in site.getsitepackages()]
    variables = {
        "PYTHONPATH": os.pathsep.join(map(str, [library, *elsewhere])),
        "PYTHONHASHSEED": "0",  # the same order of a set, and so the same mark, in every run
        "PYTHONUTF8": "1",
        "LANG": "C.UTF-8",
        "USER": "student",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(font_cache()),
        "IPYTHONDIR": str(temporary / "ipython"),
        "NBGRADER_EXECUTION": "autograde",
        "JOBLIB_MULTIPROCESSING": "0",
        # Freed memory is kept for the next array, since a new page costs a forked process a fault.
        **dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**24)),
        "PIP_NO_INDEX": "1",  # so that `%pip install` answers at once
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        **dict.fromkeys(ONE_THREAD, "1"),
        **dict.fromkeys(("HOME", "TMPDIR"), str(temporary)),
    }
    # Python cannot start without these where they are set.
    needed = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT")
    variables |= {name: os.environ[name] for name in needed if name in os.environ}
    if sys.platform == "win32":
        variables |= {"PATH": os.pathsep.join([*search, os.environ["PATH"]]), "USERPROFILE": str(temporary)}
    else:
        shell = shutil.which("bash", path=os.defpath) or "/bin/sh"
        variables |= {"PATH": os.pathsep.join([*search, "/usr/local/bin", os.defpath]), "SHELL": shell}
    both = {"PATH", "PYTHONPATH"} & configured.keys()
    return variables | configured | {name: variables[name] + os.pathsep + configured[name] for name in both}
