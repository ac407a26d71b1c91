"""Narrowing a fault down by what is right: some elements, some of the results, or some of the cases."""

from collections.abc import Iterator

import numpy as np

from foldwise_check.explaining.relations import PART, SUBJECT
from foldwise_check.keys import Key
from foldwise_check.matching import (
    agreeing,
    as_floats,
    differing_facts,
    has_fractions,
    nearest_right_run,
    same,
)
from foldwise_check.readers import RESULT, Reading
from foldwise_check.verdict import Explanation, explanation

NOT_AN_ITEM = explanation(
    (
        "",
        "the expected result is one of the values in `{name}`, and yours is none of them.",
        "Look for a step that makes a new value where one should be picked. A quantile or a median, for example, may lie between two values.",
    ),
    (
        "",
        "期待される結果は `{name}` の値の 1 つですが、あなたの結果はそのどれでもありません。",
        "値を選ぶべきところで、新しい値を作っていないか確認してください。たとえば分位点や中央値は、2 つの値の間になることがあります。",
    ),
)
OTHER_ITEM = explanation(
    (
        "",
        "counting from the smallest value in `{name}`, yours is number {rank} and the expected one is number {wanted}.",
        "Check how you work out which one to pick, any rounding on the way, and that positions count from 0.",
    ),
    (
        "",
        "`{name}` の小さいほうから数えて、あなたの結果は {rank} 番目、期待される値は {wanted} 番目です。",
        "何番目を選ぶかの計算と途中の丸め方、位置を 0 から数えているかを確認してください。",
    ),
)
UNTRUE = explanation(
    (
        "A requirement is not met",
        "this should be true, and is not: “{fact}”.",
        "Run your function on the input below, and test that statement yourself.",
    ),
    (
        "満たされていない条件",
        "「{fact}」という条件が満たされていません。",
        "下の入力で関数を実行し、この条件を自分で確かめてください。",
    ),
)
TRUE = explanation(
    ("A requirement is not met", "this should not happen, and does: “{fact}”.", UNTRUE.advice.en),
    ("満たされていない条件", "「{fact}」という、あってはならない状態になっています。", UNTRUE.advice.ja),
)
SHAPE = explanation(
    (
        "A result of the wrong shape",
        "{it} has shape {shape}, where {wanted} is expected.",
        "Compare these sizes with those of the input below, to see what you return one value for, and what the task does.",
    ),
    (
        "結果の形の誤り",
        "{it}の形は {shape} ですが、期待される形は {wanted} です。",
        "下の入力のサイズと見比べて、自分は何ごとに値を返しているか、課題は何ごとの値を求めているかを確認してください。",
    ),
)
NAN = explanation(
    (
        "NaN",
        "{it} holds NaN (not a number).",
        "Look for a mean of nothing, 0 / 0, a root or logarithm of a negative number, or pandas rows with no partner.",
    ),
    (
        "NaN の発生",
        "{it}に NaN（非数）が含まれています。",
        "空の配列の平均、0 / 0、負の数の平方根や対数、pandas で対応する行がない場合を疑ってください。",
    ),
)
INFINITE = explanation(
    (
        "An infinite result",
        "{it} is infinite, where a finite number is expected.",
        "Look for a division by 0, or the logarithm of a number so small that it has become 0. Staying on the log scale avoids the second.",
    ),
    (
        "結果が無限大",
        "有限の値が期待されていますが、{it}が無限大になっています。",
        "0 での割り算や、小さすぎて 0 になった数の対数がないか確認してください。後者は、対数の尺度のまま計算すれば避けられます。",
    ),
)
ONLY_FIRST = explanation(
    (
        "Only the first value is right",
        "only the first value in {it} is right.",
        "The first round of your calculation works, so look for something that it leaves behind, or that should change in the next and does not.",
    ),
    (
        "最初の値だけが正しい",
        "{it}のうち、最初の値だけが合っています。",
        "1 回目の計算は正しいので、次の回に持ち越されているものや、更新すべきなのに変わっていないものを探してください。",
    ),
)
ONLY_LAST = explanation(
    (
        "Only the last value is right",
        "only the last value in {it} is right.",
        "Look for something that each round overwrites, or a line that runs after the loop and belongs inside it.",
    ),
    (
        "最後の値だけが正しい",
        "{it}のうち、最後の値だけが合っています。",
        "毎回上書きされているものや、ループの中にあるべきなのに外にある行を探してください。",
    ),
)
SOME = explanation(
    (
        "",
        "{right} of the {count} values in {it} are right; the wrong ones are at {where}.",
        "Ask what sets those places apart on the input below, and follow one of them through your code.",
    ),
    (
        "",
        "{it}の {count} 個の値のうち {right} 個は合っており、違うのは {where} です。",
        "下の入力でそれらの位置に共通する点を考え、その 1 つについてコードの計算をたどってください。",
    ),
)
REORDERED_HERE = explanation(
    (
        "",
        "on the input below, {it} has the right values in another order.",
        "Check what decides their order in your code, such as their size, their count or their first appearance, and which order the task asks for.",
    ),
    (
        "",
        "下の入力では、{it}の値は合っていますが、並び順が違います。",
        "大きさ、個数、出現順など、コードで何が順序を決めているかを確かめ、課題文の指定と見比べてください。",
    ),
)
ZEROS = explanation(
    (
        "",
        "{it} is right, except that it is exactly 0 at {where}.",
        "If it starts as zeros, check that your loop reaches those places and stores a value there.",
    ),
    (
        "",
        "{it}は、{where} がちょうど 0 になっている点だけが違います。",
        "0 で初期化しているなら、ループがその位置まで回り、値を代入しているか確認してください。",
    ),
)
ALL_ALIKE = explanation(
    (
        "One value throughout",
        "all the values in {it} are the same, and should not be.",
        "Look for a sum or a mean that takes in too much, a step that does not depend on the row or the round, or values that are never stored.",
    ),
    (
        "すべて同じ値",
        "{it}の値がすべて同じになっています。",
        "合計や平均の範囲が広すぎないか、行や回によらない計算になっていないか、値を保存できているかを確認してください。",
    ),
)
ONE_PART = explanation(
    (
        "",
        "your “{right}” is right, but {it} is not.",
        "Look at the code that makes that part, and compare it with what the task asks for.",
    ),
    (
        "",
        "「{right}」は合っていますが、{it}が違います。",
        "違っている部分を作っているコードを、課題文の指定と見比べてください。",
    ),
)
MOST_PLACES = 6


def describe(key: Key, readings: list[Reading]) -> Iterator[Explanation]:
    """All that can be said, the most telling first."""
    number, run = nearest_right_run(key, readings)
    wrong = differing_facts(key, readings[number], run[number])
    fact, expected = wrong[0], run[number].facts
    it = SUBJECT if fact == RESULT else PART.fill(fact=fact)
    if isinstance(expected[fact], bool | np.bool_):
        yield (UNTRUE if expected[fact] else TRUE).fill(fact=fact)
        return
    a, b = as_floats(readings[number].facts.get(fact)), as_floats(expected[fact])
    matches = [
        agreeing(reading.facts.get(fact), wanted.facts.get(fact), key.tolerance)
        for reading, wanted in zip(readings, run, strict=False)
    ]
    if found := (has_fractions(b) and _of_one_end(matches)) or _of_elements(a, b, key.tolerance):
        yield found.fill(it=it)
    if fact == RESULT and a is not None and b is not None and a.ndim == b.ndim == 0 and has_fractions(b):
        for name, value in key.decoded_cases[number].arguments.items():
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and b in value:
                ranks = {"rank": np.sum(value < a) + 1, "wanted": np.sum(value < b) + 1}
                yield (OTHER_ITEM if a in value else NOT_AN_ITEM).fill(name=name, **ranks)

    differing = [
        differing_facts(key, reading, wanted) for reading, wanted in zip(readings, run, strict=False)
    ]
    for other in expected:
        if has_fractions(expected[other]) and not any(other in some for some in differing):
            yield ONE_PART.fill(right=other, it=it)
            break


def _of_one_end(matches: list[np.ndarray | None]) -> Explanation | None:
    """On a single case, one value may be right by chance."""
    if any(close is None or close.ndim != 1 for close in matches):
        return None
    long = [close for close in matches if close is not None and close.size > 2]
    for end, words in (0, ONLY_FIRST), (-1, ONLY_LAST):
        if long and all(close[end] and close.sum() == 1 for close in long):
            return words
    return None


def _of_elements(a: np.ndarray | None, b: np.ndarray | None, tolerance: float) -> Explanation | None:
    if a is None or b is None:
        return None
    close = agreeing(a, b, tolerance)
    if close is None:
        return SHAPE.fill(shape=a.shape, wanted=b.shape, it="{it}")
    if np.isnan(a[~close]).any():
        return NAN
    if np.isinf(a[~close]).any():
        return INFINITE
    if a.size > 1 and np.ptp(a) <= tolerance * np.abs(a).max() < np.ptp(b):
        return ALL_ALIKE
    if has_fractions(b) and same(np.sort(a, axis=None), np.sort(b, axis=None), tolerance):
        return REORDERED_HERE
    if not has_fractions(b[close]):
        return None
    places = [str(place) for place in np.argwhere(~close).tolist()]
    where = ", ".join(places[:MOST_PLACES]) + (", …" if places[MOST_PLACES:] else "")
    return (SOME if a[~close].any() else ZEROS).fill(
        right=close.sum(), count=close.size, where=where, it="{it}"
    )
