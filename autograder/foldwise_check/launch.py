"""Opening a folder of lessons in JupyterLab."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def open_lab(folder: Path, options: Sequence[str] = ()) -> int:
    """Run JupyterLab until the learner stops it, and return its exit status."""
    # In a container the only user is often root. The server still asks for its token.
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", *options]
    with subprocess.Popen(command, cwd=folder) as lab:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab got the same Ctrl-C, and asks whether to stop


def main() -> None:
    """The handout's command: its notebooks lie beside the environment that `run.py` made."""
    notebooks = Path(sys.prefix).parent / "notebooks"
    sys.exit(open_lab(notebooks if notebooks.is_dir() else Path.cwd(), sys.argv[1:]))
