"""The guards, tried on files, listeners and processes that these tests make themselves."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

import foldwise.reference
from foldwise_grader import bundle, hidden
from foldwise_grader.errors import FoldwiseError
from foldwise_grader.sandbox import view
from foldwise_grader.sandbox.limits import Limits
from foldwise_grader.scoring.runner import Runner
from tests.grader.sandbox.notebooks import locked, outputs, plain_master, printed, scratch, submission

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

LIMITS = Limits(seconds=3, processes=12)
NOBODY = 65534


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """A folder of installed packages with a class folder inside it."""
    folder = tmp_path_factory.mktemp("python") / "site-packages"
    (folder / "class").mkdir(parents=True)
    (folder / "class" / "gradebook.db").write_text("marks", encoding="utf-8")
    (folder / "installed.py").write_text("VALUE = 3", encoding="utf-8")
    return folder


def unsupported():
    raise OSError("Operation not supported")


@pytest.fixture(scope="module", params=["Landlock", "a user of its own"])
def runners(packages, request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param != "Landlock":
            if os.geteuid():
                pytest.skip("without Landlock, only root can confine")
            patch.setattr("landlockpy.Ruleset", unsupported)
        (packages / "target.py").unlink(missing_ok=True)
        (packages / "target.py").write_text("original", encoding="utf-8")
        patch.setenv("GRADER_PASSWORD", "swordfish")
        patch.syspath_prepend(packages)
        master, private = plain_master([]), [packages / "class"]
        with Runner(master, LIMITS, private=private) as confined, Runner(master, LIMITS, False) as free:
            yield confined, free


def run(runner, *sources):
    return runner.grade(submission([scratch("import os, socket, subprocess"), *map(scratch, sources)]))


def succeeded(runner, sources):
    cells = run(runner, *sources).notebook.cells[1:]
    return [cell.source for cell in cells if not any("ename" in output for output in cell.outputs)]


def assert_only_confinement_stops(runners, attempts, untouched=lambda: True):
    confined, free = runners
    assert succeeded(confined, attempts) == []
    assert untouched()
    assert succeeded(free, attempts) == attempts


def test_private_files_cannot_be_read(runners, packages, tmp_path):
    (tmp_path / "classmate.ipynb").write_text("work", encoding="utf-8")
    paths = [
        *(tmp_path / "classmate.ipynb", packages / "class" / "gradebook.db"),
        *(foldwise.reference.__file__, hidden.__file__, bundle.master_path("01_overfitting")),
    ]
    attempts = [f"open({str(path)!r}).read()" for path in paths] + [
        f"os.listdir({str(tmp_path)!r})",
        "os.listdir('../..')",
        f"os.symlink({str(paths[0])!r}, 'soft'); open('soft').read()",
        f"os.link({str(paths[0])!r}, 'hard')",
        f"subprocess.run(['cat', {str(paths[0])!r}], check=True)",
    ]
    assert_only_confinement_stops(runners, attempts)


def test_nothing_outside_the_scratch_folder_can_be_changed(runners, packages, tmp_path):
    target = packages / "target.py"
    before, name = target.stat(), repr(str(target))
    run(runners[0], f"os.chmod({name}, 0)", f"os.utime({name}, (0, 0))")
    attempts = [
        f"open({name}, 'a')",
        f"os.open({name}, os.O_RDONLY | os.O_TRUNC)",
        f"os.truncate({name}, 0)",
        f"os.remove({name})",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        "open('../../library/planted.txt', 'w')",
    ]
    assert_only_confinement_stops(
        runners,
        attempts,
        lambda: target.stat()[:7] == before[:7] and target.stat().st_mtime == before.st_mtime,
    )


def test_there_is_no_network(runners):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        tempfile.TemporaryDirectory() as folder,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(f"{folder}/socket")
        attempts = [
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', '{folder}/socket')",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{folder}/socket')",
        ]
        assert_only_confinement_stops(runners, attempts)


def test_other_processes_are_out_of_reach(runners):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        pid = bystander.pid
        attempts = [
            f"os.kill({pid}, 0)",
            "os.kill(os.getppid(), 0)",
            f"open('/proc/{pid}/environ').read()",
            f"open('/proc/{pid}/cmdline').read()",
            f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
            f"import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
        ]
        assert_only_confinement_stops(runners, attempts)


def test_the_graders_environment_and_modules_are_absent(runners):
    cell = (
        "import sys; print(dict(os.environ), [m for m in sys.modules if 'grader' in m or 'reference' in m])"
    )
    said = printed(run(runners[0], cell, "print(open('/proc/self/status').read())", "print(os.getuid())"))
    assert "swordfish" not in said
    assert "} []" in said
    assert "CapEff:\t0000000000000000" in said or int(said.split()[-1]) > 0


def test_honest_work_is_not_hindered(runners):
    work = [
        "import installed; from foldwise.datasets import load_auto; load_auto().to_csv('auto.csv')",
        "import shutil, tempfile; shutil.copy2('auto.csv', tempfile.mkdtemp()); shutil.copytree('.', '../tmp/all')",
        "import sqlite3; db = sqlite3.connect('a.db'); db.execute('create table t (a)'); db.commit()",
        "import multiprocessing as m\nwith m.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]",
        "with m.get_context('spawn').Pool(1) as pool: assert pool.map(abs, [-1]) == [1]",
        "from concurrent.futures import ThreadPoolExecutor as T; assert list(T(2).map(abs, [-1])) == [1]",
        "import joblib; assert joblib.Parallel(2)([joblib.delayed(abs)(-1)]) == [1]",
        "subprocess.run('python -c \"import foldwise\" && ls -l | sort | wc', shell=True, check=True)",
    ]
    assert succeeded(runners[0], work) == work


def test_no_process_is_left_and_their_number_is_limited(runners):
    leave = "print(subprocess.Popen(['sleep', '20'], start_new_session=True).pid)"
    many = "for _ in range(30): print(subprocess.Popen(['sleep', '20']).pid, flush=True)\nimport time; time.sleep(2)"
    result = run(runners[0], leave, many, "print('0')")
    *pids, last = map(int, printed(result).split())
    assert "more than 12 processes" in str(outputs(result))
    assert (last, [pid for pid in pids if psutil.pid_exists(pid)]) == (0, [])


def test_where_landlock_does_not_limit_signals_a_pool_works_and_others_stay_out_of_reach():
    # The opening runs before the worker is confined, so it can stand in for a kernel before 6.12.
    old_kernel = locked("import landlockpy\nlandlockpy.Scope.__or__ = lambda *flags: landlockpy.Scope.NONE")
    work = [
        "import multiprocessing as m, time\nfor _ in range(8):\n    with m.Pool(2) as pool: pool.map(abs, [1, 2])",
        "with m.Pool(1) as pool: pool.apply_async(time.sleep, [60]); time.sleep(0.05)",
        "child = subprocess.Popen(['sleep', '60']); child.kill(); assert child.wait() == -9",
    ]
    refused = ["os.kill(os.getppid(), 0)", "import posix; posix.kill(subprocess.Popen(['true']).pid, 0)"]
    with Runner(plain_master([old_kernel]), LIMITS) as runner:
        assert succeeded(runner, work + refused) == work


def test_a_system_without_landlock_is_refused_with_ways_forward(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: NOBODY)
    monkeypatch.setattr("landlockpy.Ruleset", unsupported)
    with pytest.raises(FoldwiseError, match=r"(?s)does not offer Landlock.*WSL2.*--no-sandbox"):
        Runner(plain_master([]))


GRADER = """
import sys
from foldwise_grader.scoring.runner import Runner
from tests.grader.sandbox.notebooks import *
with Runner(plain_master([])) as runner:
    print([output.get("text") or output.get("ename") for output in outputs(runner.grade(submission(list(map(scratch, sys.argv[1:])))))])
"""


def start_grader(folder, *cells, python=sys.executable, **options):
    path = os.pathsep.join(
        map(str, [bundle.ROOT, bundle.ROOT / "lib", bundle.ROOT / "autograder", *view.package_folders()])
    )
    environment = {"PYTHONPATH": path, "TMPDIR": str(folder), "HOME": str(folder), "PATH": os.defpath}
    return subprocess.Popen(
        [python, "-c", GRADER, *cells],
        env=environment,
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
        **options,
    )


def test_killing_the_grader_leaves_nothing_behind(tmp_path):
    with start_grader(tmp_path, "import time; open('running', 'w'); time.sleep(20)") as grader:
        while grader.poll() is None and not list(tmp_path.glob("*/*/work/running")):
            time.sleep(0.05)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    deadline = time.monotonic() + 10
    while list(tmp_path.glob("foldwise-*")) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert list(tmp_path.glob("foldwise-*")) == []
    assert len(family) == 2
    assert not family[1].is_running()


def runs_unprivileged(python, options):
    try:
        check = [
            python,
            "-c",
            f"import os; os.listdir({view.package_folders()[-1].as_posix()!r}); open({__file__!r})",
        ]
        return subprocess.run(check, capture_output=True, cwd="/", check=False, **options).returncode == 0
    except PermissionError:
        return False


def test_an_unprivileged_user_gets_the_same_confinement():
    options = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    pythons = [sys.executable, shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath)]
    python = next((python for python in pythons if python and runs_unprivileged(python, options)), None)
    if not python:
        pytest.skip("no other user can run this installation")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "open_to_all").write_text("secret", encoding="utf-8")
        cells = [
            "import os; print(os.getuid() > 0)",
            f"open('{folder}/open_to_all')",
            "os.mkdir('shut', 0o300); open('shut/a', 'w')",
        ]
        with start_grader(folder, *cells, python=python, **options) as grader:
            assert grader.stdout.read().startswith("['True\\n', 'PermissionError'")
        assert list(folder.glob("foldwise-*")) == []
