"""Run Foldwise from this folder, in an environment of its own that is set up on first use.

python run.py learn      or any other foldwise command
python run.py test       the test suite; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)


def install(extras: str) -> None:
    """Install the project, unless this very version of its requirements is installed already."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text(encoding="ascii") == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.run(pip, cwd=ROOT).returncode:
        sys.exit("The set-up failed; pip's message is above. Run the same command again to retry.")
    stamp.write_text(wanted, encoding="ascii")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Foldwise needs Python 3.11 or later, but this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    command = [str(PROGRAMS / "foldwise"), *arguments]
    if testing:
        command = [str(PROGRAMS / "python"), "-m", "pytest", "--numprocesses=2", *arguments[1:]]
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program, which decides when to stop
    return subprocess.run(command, cwd=ROOT if testing else None).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
