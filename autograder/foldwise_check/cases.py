"""Cases: the arguments of a call, stored as JSON and rebuilt afresh for each call."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from foldwise_check.spy import Log, Spy, WatchedLearner


@dataclass(frozen=True)
class Seed:
    """In a case, stands for a NumPy random generator."""

    value: int

    def __repr__(self) -> str:
        return f"np.random.default_rng({self.value})"


class Case:
    """Arguments in the function's own order.

    `again` lists further calls, each with some arguments replaced, for properties such as
    "the same seed gives the same folds". `notes` is for the reader and the messages only.
    """

    def __init__(
        self,
        *,
        again: list[dict[str, Any]] | None = None,
        notes: dict[str, Any] | None = None,
        **arguments: Any,
    ) -> None:
        self.arguments = arguments
        self.again = again or []
        self.notes = notes or {}

    def __getitem__(self, name: str) -> Any:
        return (self.arguments | self.notes)[name]

    def to_json(self) -> dict[str, Any]:
        calls = [self.arguments, *(self.arguments | changes for changes in self.again)]
        return {"calls": [_encode(call) for call in calls], "notes": _encode(self.notes)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Case":
        first, *again = (decode(call) for call in data["calls"])
        return cls(again=again, notes=decode(data["notes"]), **first)


def _encode(value: Any) -> Any:
    match value:
        case np.ndarray():
            return {"array": value.tolist(), "dtype": value.dtype.str}
        case np.generic():
            return value.item()
        case pd.Series():
            return {"series": value.tolist(), "index": value.index.tolist(), "name": value.name}
        case pd.DataFrame():
            return {"frame": value.to_dict("list"), "index": value.index.tolist()}
        case Seed():
            return {"seed": int(value.value)}
        case Spy():
            return {"spy": value.kind, "setting": _encode(value.setting)}
        case dict():
            return {"dict": [[_encode(key), _encode(item)] for key, item in value.items()]}
        case tuple():
            return {"tuple": [_encode(item) for item in value]}
        case list():
            return [_encode(item) for item in value]
        case None | bool() | int() | float() | str():
            return value
    raise TypeError(f"A case cannot hold a {type(value).__name__}.")


def decode(data: Any, log: Log | None = None) -> Any:
    """Rebuild a value. Given a log, seeds and spies come alive as generators and learners."""
    match data:
        case {"array": values, "dtype": dtype}:
            return np.array(values, dtype=dtype)
        case {"series": values, "index": index, "name": name}:
            return pd.Series(values, index=index, name=name)
        case {"frame": columns, "index": index}:
            return pd.DataFrame(columns, index=index)
        case {"seed": seed}:
            return np.random.default_rng(seed) if log else Seed(seed)
        case {"spy": kind, "setting": setting}:
            return WatchedLearner(Spy(kind, setting), log) if log else Spy(kind, setting)
        case {"dict": pairs}:
            return {decode(key): decode(item, log) for key, item in pairs}
        case {"tuple": items}:
            return tuple(decode(item, log) for item in items)
        case list():
            return [decode(item, log) for item in data]
    return data
