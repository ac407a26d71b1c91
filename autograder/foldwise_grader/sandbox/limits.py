"""What one submission may use, and what a student is told when it uses more."""

import math
import sys
from dataclasses import asdict, dataclass
from enum import Enum

from foldwise_check.text import Text
from foldwise_grader.errors import FoldwiseError

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # for one cell or check; time spent waiting for a free processor is not counted
    total_seconds: float = 600  # for one run of the whole notebook
    memory_mb: int = 2048  # beyond what the loaded libraries take
    output_characters: int = 50_000  # of text, kept from one cell
    file_mb: int = 256  # for one file, and for all that the notebook writes
    processes: int = 64  # with threads, at one time

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not (isinstance(value, int | float) and 0 < value < math.inf):
                raise FoldwiseError(f"The limit {name} must be a number above 0, but is {value!r}.")


def low_ulimit(limits: Limits) -> str:
    """The option of `ulimit` that leaves a worker less than these limits promise, if there is one."""
    if sys.platform == "win32":
        return ""
    import resource

    memory = (limits.memory_mb + 2048) * MB  # the libraries take address space too
    needs = {
        "-v": (resource.RLIMIT_AS, memory),
        "-d": (resource.RLIMIT_DATA, memory),
        "-f": (resource.RLIMIT_FSIZE, limits.file_mb * MB),
        "-t": (resource.RLIMIT_CPU, limits.total_seconds),
        "-n": (resource.RLIMIT_NOFILE, 1024),
        "-u": (resource.RLIMIT_NPROC, 8 * limits.processes),  # it counts all of the user's
        "-s": (resource.RLIMIT_STACK, 2**23),
    }
    # A worker lifts each soft limit to the hard one.
    low = (option for option, (kind, need) in needs.items() if 0 <= resource.getrlimit(kind)[1] < need)
    return next((f"ulimit {option}" for option in low), "")


class Stop(Enum):
    """Why a step was ended from outside."""

    TIME = Text("It ran for more than {seconds:g} seconds.", "実行時間が {seconds:g} 秒を超えました。")
    TOTAL_TIME = Text(
        "The notebook as a whole ran for more than {total_seconds:g} seconds.",
        "ノートブック全体の実行時間が {total_seconds:g} 秒を超えました。",
    )
    MEMORY = Text(
        "It needed more than {memory_mb:g} MB of memory.", "メモリの使用量が {memory_mb:g} MB を超えました。"
    )
    FILES = Text(
        "It wrote more than {file_mb:g} MB of files.", "書き込んだファイルが {file_mb:g} MB を超えました。"
    )
    PROCESSES = Text(
        "It started more than {processes:g} processes or threads.",
        "起動したプロセスとスレッドが {processes:g} 個を超えました。",
    )
    DIED = Text(
        "Python itself crashed or was shut down.", "Python 自体が異常終了したか、終了させられました。"
    )
    OVERSIZED = Text("Its result was too large to read.", "結果が大きすぎて読み取れませんでした。")

    def explain(self, limits: Limits) -> Text:
        return self.value.fill(**asdict(limits))
