"""What the two splitting exercises share: their seeds, and the mistakes that any split can show."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from common.fold_cases import unlike_seeds
from foldwise_check.cases import Seed
from foldwise_check.readers.holdout import FOREIGN, LOST, RANDOM, REPEATABLE, REPEATED, SHARED
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Answer, Exercise

PARTITION = [FOREIGN, SHARED, REPEATED, LOST]

Sets = list[np.ndarray]  # row numbers, the training set first


def seeds(rng: np.random.Generator, calls: int) -> dict[str, Any]:
    """A case's generator, and its further calls: the same seed once more, then new ones."""
    first, second = unlike_seeds(rng)
    others = [Seed(int(value)) for value in rng.choice(10_000, calls - 3, replace=False)]
    return {"rng": first, "again": [{"rng": seed} for seed in (first, second, *others)]}


def add_common_mistakes(
    exercise: Exercise,
    spoiled: Callable[[Callable[[Sets], Sets]], Answer],
    calls: int,
    losing_rows: Sequence[Answer] = (),
) -> None:
    """`spoiled(change)` is an answer that makes right sets of row numbers, and then changes them.

    `losing_rows` are further forms of the mistake that leaves rows out.
    """
    right = spoiled(lambda sets: sets)

    @exercise.mistake(
        10,
        name=Text("Overlapping sets", "組どうしの重なり"),
        seen=Text("some rows are in more than one set.", "複数の組に入っている行があります。"),
        advice=Text(
            "A row that served one purpose is no longer new data for another, so its error tends to flatter "
            "the model. Shuffle once, and let each set start exactly where the one before it ends.",
            "一度使った行は、もう新しいデータとはいえず、その誤差はモデルを実際よりよく見せがちです。"
            "シャッフルは 1 回だけにして、前の組が終わったちょうどその位置から次の組を始めてください。",
        ),
        by=[FOREIGN, SHARED, REPEATED],
    )
    def sets_overlap(*arguments: Any) -> Any:
        return spoiled(lambda sets: [np.append(sets[0], sets[-1][0]), *sets[1:]])(*arguments)

    @exercise.mistake(
        10,
        name=Text("Rows left out", "行の取りこぼし"),
        seen=Text("some rows are in none of the sets.", "どの組にも入っていない行があります。"),
        advice=Text(
            "They help neither to fit nor to judge. Rounding every size down loses rows, and so does a slice "
            "that starts one place late. Give the training set all the rows that are not held out.",
            "その行は学習にも評価にも使われません。すべての大きさを切り捨てたり、スライスの開始位置が 1 つずれたりすると、"
            "行が抜け落ちます。取り分けなかった行は、すべて訓練データにしてください。",
        ),
        by=PARTITION,
        also=losing_rows,
    )
    def rows_lost(*arguments: Any) -> Any:
        return spoiled(lambda sets: [sets[0][1:], *sets[1:]])(*arguments)

    @exercise.mistake(
        10,
        name=Text("Drawing with replacement", "復元抽出"),
        seen=Text("the same row appears twice in one set.", "1 つの組に同じ行が 2 回入っています。"),
        advice=Text(
            "That row then counts double. `rng.integers` can repeat a number, and so can `rng.choice` unless "
            "told not to. Draw without replacement.",
            "その行だけが 2 回分として数えられてしまいます。`rng.integers` は同じ数を繰り返すことがあり、"
            "`rng.choice` も既定では同様です。非復元抽出にしてください。",
        ),
        by=[REPEATED],
    )
    def rows_repeated(*arguments: Any) -> Any:
        return spoiled(lambda sets: [np.append(sets[0], sets[0][0]), *sets[1:]])(*arguments)

    @exercise.mistake(
        23,
        name=Text("The split is not random", "分割がランダムでない"),
        seen=Text(
            "a set holds the same rows whatever generator is passed in.",
            "どの乱数生成器を渡しても、同じ行が入る組があります。",
        ),
        advice=Text(
            "Data are often sorted, so fixed rows need not be typical, and repeating the split would show "
            "nothing new. Let `rng` decide the order before you cut, and set no seed of your own.",
            "データは何かの順に並んでいることが多く、決まった行が全体を代表するとは限りません。分割を繰り返す意味もなくなります。"
            "切り分ける前に `rng` で順序を決め、関数の中ではシードを固定しないでください。",
        ),
    )
    def never_varies(*arguments: Any) -> Any:
        return right(*arguments[:-1], np.random.default_rng(0))

    # Stands in for an unseeded generator. It comes round with each case, so that builds are reproducible.
    unrelated = cycle(range(calls))

    @exercise.mistake(
        23,
        name=Text("The generator is ignored", "乱数生成器を使っていない"),
        seen=Text("the same seed gives different splits.", "同じシードなのに、分割が毎回変わります。"),
        advice=Text(
            "Nobody could reproduce your result, or compare a second model on the same rows. Take all the "
            "randomness from the argument `rng`.",
            "これでは結果を再現できず、別のモデルを同じ行で比べることもできません。乱数はすべて引数の `rng` から得てください。",
        ),
        by=[*PARTITION, REPEATABLE, RANDOM],
    )
    def not_repeatable(*arguments: Any) -> Any:
        return right(*arguments[:-1], np.random.default_rng(next(unrelated)))
