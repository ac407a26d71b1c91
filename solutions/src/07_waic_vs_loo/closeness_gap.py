import numpy as np

from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers import FIRST, SECOND, two_values
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Answer, Exercise, between


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    # The estimates mostly miss together, on both sides of the target. Each is the closer in some case.
    for count, level, stretch in [(3, 5, 1.5), (between(rng, 5, 7), -5, 0.6), (between(rng, 8, 11), 0, 1.3)]:
        target = level + rng.uniform(-1, 1, count)
        miss = rng.uniform(0.5, 2, count) * rng.permutation(np.resize([1, -1], count))
        second = target + stretch * miss + rng.uniform(-0.1, 0.2, count)
        # On one data set they fall on opposite sides, and on another the usual loser is the closer.
        second[0] = 2 * target[0] - second[0]
        second[1] = target[1] + miss[1] / stretch
        made.append(Case(first=(target + miss).round(2), second=second.round(2), target=target.round(2)))
    # A draw, an exact hit, a target of 0 and a repeated data set.
    first, second, target = rng.choice(np.arange(-300, 300), (3, 5), replace=False) / 100
    second[0], first[1], target[2] = first[0], target[1], 0
    rows = [0, 1, 2, 3, 4, 3]
    made.append(Case(first=first[rows], second=second[rows], target=target[rows]))
    # Only two data sets, with tiny misses, and the same estimate is the closer on both.
    target = rng.uniform(1, 3, 2).round(5)
    first, second = (target + rng.uniform(1, 2, (2, 2)) * [[1e-4, 1e-4], [1e-3, 3e-3]]).round(5)
    return [*made, Case(first=first, second=second, target=target)]


exercise = Exercise(
    answer=reference.closeness_gap,
    label="7C",
    title=Text("which comes closer?", "どちらが近いか"),
    points=2,
    cases=cases,
    reader=two_values,
    hints=(
        Text(
            "Each data set is one comparison. Reduce it to one number before you average anything.",
            "データセット 1 つが 1 回の比較です。平均をとる前に、各回の結果を 1 つの数値にまとめます。",
        ),
        Text(
            "On each data set, find both distances from the target, and subtract the second from the first. Then summarise that one sample.",
            "データセットごとに目標からの距離を両方求め、1 つ目から 2 つ目を引きます。あとは、その 1 つの標本を要約します。",
        ),
        Text(
            "Take absolute values before the subtraction, and not after it. The standard error is the standard deviation of the differences over the square root of their number.",
            "絶対値をとるのは、距離どうしの引き算の前です。標準誤差は、差の標準偏差を個数の平方根で割ったものです。",
        ),
    ),
    why=Text(
        "An unusual data set misleads both criteria alike. Subtracting within each data set removes that shared variation, so a small gap can be measured precisely.",
        "偏ったデータセットでは、両方の規準が同じ向きにずれます。データセットごとに差をとればこの共通の偶然の影響が消え、小さな差でも精度よく測れます。",
    ),
)


def _se(values: np.ndarray, ddof: int) -> float:
    return values.std(ddof=ddof) / np.sqrt(len(values))


def _with_spread(*spreads: Answer) -> list[Answer]:
    """Each spread is a function of the two arrays of signed errors, and of ddof."""
    return [
        lambda a, b, t, spread=spread, ddof=ddof: (
            np.mean(abs(a - t) - abs(b - t)),
            spread(a - t, b - t, ddof),
        )
        for spread in spreads
        for ddof in (1, 0)
    ]


def _with_gap(*gaps: Answer) -> list[Answer]:
    """Only the first value identifies these, so the second is left out."""
    return [lambda a, b, t, gap=gap: (gap(a - t, b - t), 0) for gap in gaps]


exercise.variant(_with_spread(lambda a, b, ddof: _se(abs(a) - abs(b), ddof))[1])

exercise.add_mistake(
    "sd_for_se",
    28,
    _with_spread(lambda a, b, ddof: np.std(abs(a) - abs(b), ddof=ddof)),
    name=Text("SD instead of SE", "標準誤差ではなく標準偏差"),
    seen=Text(
        "the second value is the standard deviation of the differences.",
        "2 つ目の値が、差の標準偏差になっています。",
    ),
    advice=Text(
        "That would stay the same size however many data sets you simulated. We want the precision of their mean, so take their number into account.",
        "それでは、データセットをいくら増やしても小さくなりません。知りたいのは平均の精度なので、データセットの数を考慮してください。",
    ),
    by=[SECOND],
)
exercise.add_mistake(
    "unpaired",
    28,
    _with_spread(
        lambda a, b, ddof: np.hypot(_se(abs(a), ddof), _se(abs(b), ddof)),
        lambda a, b, ddof: _se(abs(a), ddof) + _se(abs(b), ddof),
        lambda a, b, ddof: _se(abs(a), ddof) - _se(abs(b), ddof),
    ),
    name=Text("Unpaired standard error", "対応を無視した標準誤差"),
    seen=Text(
        "the standard error is built from each estimate's own spread.",
        "標準誤差を、2 つの推定値それぞれのばらつきから計算しています。",
    ),
    advice=Text(
        "Both estimates come from the same data sets, and miss together. Subtract the distances within each data set, and measure the spread of what is left.",
        "2 つの推定値は同じデータセットから計算され、そろって外れます。データセットごとに距離の差をとり、その差のばらつきを測ってください。",
    ),
    by=[SECOND],
)
exercise.add_mistake(
    "root_missing",
    28,
    _with_spread(
        lambda a, b, ddof: _se(abs(a) - abs(b), ddof) / np.sqrt(len(a)),
        lambda a, b, ddof: _se(abs(a) - abs(b), ddof) ** 2,
        lambda a, b, ddof: _se(abs(a) - abs(b), ddof) ** 2 * np.sqrt(len(a)),
    ),
    name=Text("Wrong power in the standard error", "標準誤差の累乗の誤り"),
    seen=Text(
        "the standard error has the spread, or the number of values, to the wrong power.",
        "標準誤差の式で、ばらつきか値の個数の次数が合っていません。",
    ),
    advice=Text(
        "Four times as many data sets should halve it, and it has the units of the losses. Check both the top and the bottom of your fraction.",
        "標準誤差は損失と同じ単位をもち、データセットを 4 倍にすると半分になるはずです。分子と分母の両方を確認してください。",
    ),
    by=[SECOND],
)
exercise.add_mistake(
    "errors_cancel",
    None,
    _with_gap(lambda a, b: np.mean(a - b), lambda a, b: abs(a.mean()) - abs(b.mean())),
    name=Text("Bias instead of distance", "距離ではなくバイアス"),
    seen=Text(
        "misses above and below the target cancel each other.",
        "目標より上への外れと下への外れが、打ち消し合っています。",
    ),
    advice=Text(
        "That compares biases, and an estimate can be right on average yet far off every time. Take each miss's absolute value before you average.",
        "これはバイアスの比較です。平均的には正しくても、毎回大きく外れる推定値はありえます。平均する前に、一つ一つの外れの絶対値をとってください。",
    ),
    by=[FIRST],
)
exercise.add_mistake(
    "squared",
    None,
    _with_gap(lambda a, b: np.mean(a**2 - b**2), lambda a, b: np.mean(a**2) ** 0.5 - np.mean(b**2) ** 0.5),
    name=Text("Squared distances", "距離の二乗"),
    seen=Text("the misses are squared.", "目標からの外れを二乗しています。"),
    advice=Text(
        "That is a fair comparison too, but it gives large misses more say, and the claim under test is about absolute errors. Use absolute values.",
        "それも一つの比べ方ですが、大きな外れの影響が強くなります。検証したい主張は絶対誤差についてのものなので、絶対値を使ってください。",
    ),
    by=[FIRST],
)
