from itertools import cycle

import numpy as np

from common.fold_cases import NOT_SHUFFLED, SEED_IGNORED, Rows, unlike_seeds
from foldwise import reference
from foldwise_check.cases import Case, Seed
from foldwise_check.readers.folds import FOLD_COUNT, NEVER_HELD_OUT, NO_REPEATS, ROWS_EXIST, partition
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between

Rng = np.random.Generator | None
CALLS_PER_CASE = 5


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    # Long enough that two shuffles do not agree by chance. Remainders of 2, 1 and 0.
    sizes = [(n_folds * between(rng, 6, 9) + left, n_folds) for n_folds, left in [(3, 2), (5, 1), (4, 0)]]
    # Then one row a fold, two folds, and a remainder that exceeds both a fold and half the number of folds.
    sizes += [(between(rng, 6, 8),) * 2, (between(rng, 24, 27), 2), (between(rng, 31, 34), 12)]
    for n, n_folds in sizes:
        seed, other_seed = unlike_seeds(rng)
        again: list[dict[str, Seed | None]] = [{}, {"rng": other_seed}, {"rng": None}, {"rng": None}]
        made.append(Case(n=n, n_folds=n_folds, rng=seed, again=again))
    return made


exercise = Exercise(
    answer=reference.make_folds,
    label="4A",
    title=Text("making folds", "フォールドを作る"),
    points=2,
    cases=cases,
    reader=partition,
    hints=(
        Text(
            "Work with row numbers, not with data. Put them in one line, then cut the line into pieces.",
            "データではなく行番号を扱います。行番号を一列に並べてから、切り分けます。",
        ),
        Text(
            "Start from 0 to n - 1, shuffle them only if there is a generator, and cut. Test with 10 rows and 3 folds: where does the tenth row go?",
            "0 から n - 1 までを用意し、乱数生成器があるときだけシャッフルして切り分けます。10 行を 3 分割して試してください。10 行目はどこに入りますか。",
        ),
        Text(
            "`rng.permutation` shuffles. `np.array_split`, unlike `np.split`, copes with a remainder.",
            "シャッフルには `rng.permutation` が使えます。`np.array_split` は `np.split` と違い、割り切れない場合にも使えます。",
        ),
    ),
    why=Text(
        "Cutting one list of row numbers puts every row in exactly one fold, whatever its order. The remainder goes to the first folds, one row each.",
        "行番号の列を 1 本だけ作って切り分けるので、並び順によらず、どの行もちょうど 1 つのフォールドに入ります。余りの行は先頭のフォールドから 1 行ずつ配られます。",
    ),
)

COVERAGE = [FOLD_COUNT, ROWS_EXIST, NO_REPEATS, NEVER_HELD_OUT]
# Stands in for an unseeded generator: different at each call of a case, yet the same in every build.
_unseeded = cycle(range(CALLS_PER_CASE))


def _rows(n: int, rng: Rng) -> Rows:
    return np.arange(n) if rng is None else rng.permutation(n)


def _blocks(rows: Rows, size: int, count: int) -> list[Rows]:
    return [rows[d * size : (d + 1) * size] for d in range(count)]


@exercise.mistake(
    20,
    name=Text("Remainder rows dropped", "余りの行の脱落"),
    seen=Text(
        "{missed} of the {n} rows are never held out.",
        "{n} 行のうち {missed} 行が、一度も検証に使われません。",
    ),
    advice=Text(
        "That is the remainder of {n} / {n_folds}, and those rows are never scored. Let the folds differ in size.",
        "これは {n} を {n_folds} で割った余りで、その行は評価から漏れてしまいます。フォールドの大きさが異なってもよいことにしてください。",
    ),
    by=COVERAGE,
)
def remainder_dropped(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return _blocks(_rows(n, rng), n // n_folds, n_folds)


@exercise.mistake(
    21,
    name=Text("A row lost at each boundary", "境界ごとに 1 行脱落"),
    seen=Text(
        "{missed} of the {n} rows are in no fold.",
        "{n} 行のうち {missed} 行がどのフォールドにも入っていません。",
    ),
    advice=Text(
        "One row goes missing for each fold. R counts from 1 and includes both ends of a range; Python counts from 0 and leaves out the end. Start each fold exactly where the last one stopped.",
        "フォールド 1 つにつき 1 行が抜けています。R は 1 から数えて範囲の両端を含みますが、Python は 0 から数えて終端を含みません。前のフォールドの終端から次のフォールドを始めてください。",
    ),
    by=COVERAGE,
    also=[lambda n, n_folds, rng: [fold[1:] for fold in remainder_dropped(n, n_folds, rng)]],
)
def gaps_between_folds(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return [fold[1:] for fold in np.array_split(_rows(n, rng), n_folds)]


@exercise.mistake(
    21,
    name=Text("Row numbers out of range", "範囲外の行番号"),
    seen=Text(
        "a fold holds a row number that does not exist.", "存在しない行番号がフォールドに含まれています。"
    ),
    advice=Text(
        "Python numbers {n} rows from 0, so the last is one less than {n}. Check the first and last numbers that you produce.",
        "Python では行を 0 から数えるので、{n} 行の最後の番号は {n} より 1 小さくなります。最初と最後の番号を確認してください。",
    ),
    by=[ROWS_EXIST],
)
def counted_from_one(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return np.array_split(_rows(n, rng) + 1, n_folds)


@exercise.mistake(
    21,
    name=Text("Rows held out more than once", "同じ行を複数回検証に使用"),
    seen=Text("some rows are held out more than once.", "2 回以上検証に使われる行があります。"),
    advice=Text(
        "Those rows count double. This happens when the folds are drawn separately or with replacement, or when their ends overlap. Order the rows once, and cut that one list.",
        "その行だけが重く数えられてしまいます。フォールドを別々に抽出した場合、復元抽出した場合、範囲の端が重なった場合に起こります。行を一度だけ並べ、その列を切り分けてください。",
    ),
    by=[ROWS_EXIST, NO_REPEATS],
)
def folds_overlap(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return [_rows(n, rng)[: n // n_folds] for _ in range(n_folds)]


@exercise.mistake(
    21,
    name=Text("A fold skipped", "フォールドが 1 つ足りない"),
    seen=Text(
        "you return {count} folds where {n_folds} were asked for.",
        "{n_folds} 個のフォールドが必要ですが、{count} 個しかありません。",
    ),
    advice=Text(
        "There is always one too few. A Python range stops before its end: count how often your loop runs.",
        "常に 1 つ足りません。Python の range は終端の手前で止まります。ループが何回まわるか数えてください。",
    ),
    by=[FOLD_COUNT, ROWS_EXIST, NO_REPEATS],
)
def fold_skipped(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return np.array_split(_rows(n, rng), n_folds)[1:]


@exercise.mistake(
    20,
    name=Text("Remainder made into an extra fold", "余りが余分なフォールドになる"),
    seen=Text(
        "you return {count} folds where {n_folds} were asked for.",
        "{n_folds} 個のフォールドが必要ですが、{count} 個あります。",
    ),
    advice=Text(
        "The extra one appears whenever the division leaves a remainder. A tiny fold gives a very noisy error, so add those rows to the other folds.",
        "割り切れないときにだけ 1 つ増えています。極端に小さいフォールドの誤差は大きくばらつくので、余りの行はほかのフォールドに加えてください。",
    ),
    by=COVERAGE,
)
def extra_fold(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return np.split(_rows(n, rng), range(n // n_folds, n, n // n_folds))


@exercise.mistake(
    None,
    name=Text("One fold too small", "小さすぎるフォールド"),
    seen=Text(
        "with {n} rows and {n_folds} folds, one fold has only {smallest} rows.",
        "{n} 行を {n_folds} 分割したとき、{smallest} 行しかないフォールドができます。",
    ),
    advice=Text(
        "Rounding the size up starves the last fold, and for some sizes empties it. Round down, and share out the rows that are left.",
        "大きさを切り上げると最後のフォールドが小さくなり、場合によっては空になります。切り捨てたうえで、残った行を配ってください。",
    ),
)
def size_rounded_up(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return _blocks(_rows(n, rng), -(-n // n_folds), n_folds)


@exercise.mistake(23, **NOT_SHUFFLED)
def never_shuffled(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return np.array_split(np.arange(n), n_folds)


def _unseeded_folds(n: int, n_folds: int, shuffle: bool) -> list[Rows]:
    fresh = np.random.default_rng(next(_unseeded))
    return np.array_split(_rows(n, fresh if shuffle else None), n_folds)


@exercise.mistake(
    23,
    **SEED_IGNORED,
    also=[lambda n, n_folds, rng: _unseeded_folds(n, n_folds, True)],
)
def seed_ignored(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    return _unseeded_folds(n, n_folds, rng is not None)


@exercise.mistake(
    23,
    name=Text("Shuffling without a generator", "rng がなくてもシャッフル"),
    seen=Text(
        "with `rng=None`, the folds change from call to call.",
        "`rng=None` のとき、呼び出すたびにフォールドが変わります。",
    ),
    advice=Text(
        "Sometimes the order of the rows matters, and the caller must be able to keep it. Shuffle only when you are given a generator.",
        "行の順序に意味がある場合もあるので、順序を保つ方法が必要です。乱数生成器が渡されたときだけシャッフルしてください。",
    ),
)
def always_shuffled(n: int, n_folds: int, rng: Rng) -> list[Rows]:
    fresh = np.random.default_rng(next(_unseeded))
    return np.array_split(_rows(n, rng or fresh), n_folds)
