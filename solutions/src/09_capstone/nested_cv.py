from typing import Any

import numpy as np

import subject_cases
from common.fold_cases import regression_data, shuffled_folds
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers.nested import SAME_INNER_FOLDS, WHOLE_FOLDS, WINNERS, errors_and_winners
from foldwise_check.spy import Spy
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Answer, Exercise
from nesting import Nested, Result, both_averages, choose_once


def _untied_data(rng: np.random.Generator, n: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """No row is equally far from two others, so neighbours do not depend on the order of the rows."""
    while True:
        X, y = regression_data(rng, n, columns)
        distances = np.sum((X[:, None] - X) ** 2, axis=2)
        if np.diff(np.sort(distances)).min() > 1e-9:
            return X, y


def cases(rng: np.random.Generator) -> list[Case]:
    one, two, three = (Spy("NearestNeighbours", k) for k in (1, 2, 3))
    made = []
    # The responses are ordinary, then whole numbers, tiny and huge.
    contests: list[tuple[int, int, int, dict[Any, Spy], Answer]] = [
        (9, 1, 3, {3: three, 1: one}, lambda y: y),
        (10, 2, 4, {"near": one, "line": Spy(), "wide": two}, lambda y: np.rint(10 * y).astype(int)),
        (9, 1, 4, {0: two, 1: one}, lambda y: (y / 1000).round(4)),
        (7, 2, 3, {"near": one, "wide": two}, lambda y: np.rint(1e5 * y)),
    ]
    for n, columns, n_folds, learners, in_units in contests:
        # A slip in the inner loop shows only in the winners, so the contest must be close: no learner always wins.
        while True:
            (X, y), folds = _untied_data(rng, n, columns), shuffled_folds(rng, n, n_folds)
            _, winners = reference.nested_cv(
                {key: spy.learner() for key, spy in learners.items()}, X, y, folds
            )
            if len(set(winners)) > 1:
                break
        made.append(Case(learners=learners, X=X, y=in_units(y), folds=folds))
    return made


exercise = Exercise(
    answer=reference.nested_cv,
    label="9C",
    title=Text("nested cross-validation", "入れ子の交差検証法"),
    points=3,
    cases=cases,
    reader=errors_and_winners,
    variants=[Nested(pooled=True)],
    hints=(
        Text(
            "In each round, act as if the outer fold did not exist until you have a fitted winner.",
            "各回では、選んだ候補の学習が終わるまで、外側のフォールドは存在しないものとして扱います。",
        ),
        Text(
            "Three loops: outer folds, candidates, inner folds. After the two inner loops, take the lowest mean, refit that candidate, and predict the outer fold.",
            "ループは、外側のフォールド、候補、内側のフォールドの 3 重です。内側の 2 つが終わったら、平均が最小の候補を学習し直し、外側のフォールドを予測します。",
        ),
        Text(
            "An inner fit leaves out two folds, the outer and the inner. Keep using row numbers of the full `X`: if you cut `X` down first, the numbers in `folds` no longer point to the right rows.",
            "内側の学習では、外側と内側の 2 つのフォールドを除きます。行番号は最後まで元の `X` のものを使ってください。先に `X` を切り詰めると、`folds` の番号が正しい行を指さなくなります。",
        ),
    ),
    why=Text(
        "The outer fold is in `left_out` for every fit of its round, and is scored only after the winner is fixed. So its errors judge the choosing as well as the fitting.",
        "外側のフォールドは、その回のすべての学習で `left_out` に含まれ、候補が決まったあとで初めて評価されます。そのため、その誤差は学習だけでなく選択まで含めた評価になります。",
    ),
)


@exercise.mistake(
    18,
    name=Text("Winner's tuning score as its error", "選択に使った誤差を報告"),
    seen=Text(
        "the errors that you return are the ones that chose the winner.",
        "候補の選択に使った誤差を、そのまま返しています。",
    ),
    advice=Text(
        "The lowest of several scores includes the winner's luck. Choose afresh in each round without the outer fold, and return the errors on that fold.",
        "複数のスコアの最小値には、たまたま低く出た分が含まれています。各回で外側のフォールドを使わずに選び直し、そのフォールドでの誤差を返してください。",
    ),
    also=[lambda *arguments: choose_once(*arguments, pooled=True), *both_averages(report="inner scores")],
)
def tuning_score(*arguments: Any) -> Result:
    return choose_once(*arguments, pooled=False)


@exercise.mistake(
    17,
    name=Text("Chosen on the outer fold", "外側のフォールドで選択"),
    seen=Text(
        "each round's winner is the candidate that does best on the outer fold.",
        "各回で、外側のフォールドでの誤差が最小の候補を選んでいます。",
    ),
    advice=Text(
        "That fold is the round's test set, and cannot judge a choice that it made. Choose by cross-validation on the other folds.",
        "外側のフォールドはその回のテストデータなので、選択に使うと評価には使えません。残りのフォールドで交差検証して選んでください。",
    ),
    by=[WINNERS, WHOLE_FOLDS],
)
def chosen_on_outer(*arguments: Any) -> Result:
    return Nested(trials=lambda rest, outer, others: [(rest, outer)])(*arguments)


@exercise.mistake(
    13,
    name=Text("Chosen by training error", "訓練誤差で選択"),
    seen=Text(
        "the candidates are compared on rows that they were fitted to.",
        "候補を、学習に使った行で比べています。",
    ),
    advice=Text(
        "One nearest neighbour always wins that contest. Leave each inner fold out of the fit that is scored on it.",
        "それでは、近傍数 1 の最近傍法が必ず選ばれます。内側のフォールドで評価するときは、そのフォールドを学習から除いてください。",
    ),
)
def chosen_by_training_error(*arguments: Any) -> Result:
    return Nested(trials=lambda rest, outer, others: [(rest, rest)])(*arguments)


def _with_outer(rest: Any, outer: Any, others: Any) -> Any:
    return [(np.setdiff1d(np.r_[rest, outer], inner), inner) for inner in others]


@exercise.mistake(
    22,
    name=Text("Outer fold in the inner fits", "内側の学習に外側のフォールドが混入"),
    seen=Text(
        "the inner fits include the outer fold's rows.",
        "内側の学習に、外側のフォールドの行が含まれています。",
    ),
    advice=Text(
        "The test rows then influence which candidate wins. Leave both the outer and the inner fold out of each inner fit.",
        "これでは、どの候補が選ばれるかにテストデータが影響します。内側の学習では、外側と内側の両方のフォールドを除いてください。",
    ),
    also=[Nested(trials=_with_outer, pooled=True)],
)
def outer_in_inner_fits(*arguments: Any) -> Result:
    return Nested(trials=_with_outer)(*arguments)


@exercise.mistake(
    45,
    name=Text("Inner folds ignore the given folds", "内側のフォールドを独自に作成"),
    seen=Text("some fits receive only part of a fold.", "フォールドの一部の行だけを使った学習があります。"),
    advice=Text(
        "The given folds keep each subject's rows together. Cutting across them lets near copies choose the winner. "
        "Use the remaining members of `folds` as the inner folds, with row numbers of the full `X`.",
        "渡されたフォールドは、同じ個体の行をまとめたものです。それを切り離すと、そっくりな行が選択を左右します。`folds` の残りをそのまま内側のフォールドとし、元の `X` の行番号で指定してください。",
    ),
    by=[WHOLE_FOLDS, SAME_INNER_FOLDS],
)
def own_inner_folds(*arguments: Any) -> Result:
    return Nested(trials=lambda rest, outer, others: [(rest[1:], rest[:1])])(*arguments)


@exercise.mistake(
    24,
    name=Text("New inner folds for each candidate", "候補ごとに異なる内側のフォールド"),
    seen=Text(
        "the candidates are fitted on different inner folds, which are not the given ones.",
        "候補ごとに異なる内側のフォールドを、独自に作っています。",
    ),
    advice=Text(
        "One may win by drawing easier folds, and subjects are split as well. Give every candidate the remaining members of `folds`.",
        "これでは易しいフォールドを引いた候補が選ばれかねず、個体の行も切り離されます。どの候補にも `folds` の残りを使ってください。",
    ),
    by=[WHOLE_FOLDS, SAME_INNER_FOLDS],
)
def new_folds_each(*arguments: Any) -> Result:
    rng = np.random.default_rng(0)
    return Nested(trials=lambda rest, outer, others: [np.array_split(rng.permutation(rest), 2)])(*arguments)


@exercise.mistake(
    25,
    name=Text("Only the last inner fold counts", "最後の内側のフォールドだけで選択"),
    seen=Text(
        "the winner is chosen on the last inner fold alone.",
        "最後の内側のフォールドだけで候補を選んでいます。",
    ),
    advice=Text(
        "Each fold's score probably overwrites the one before. Collect them all, and compare their means.",
        "各フォールドのスコアが、前のスコアを上書きしているようです。すべて集めて、平均で比べてください。",
    ),
)
def last_inner_fold(*arguments: Any) -> Result:
    return Nested(trials=lambda rest, outer, others: [(np.setdiff1d(rest, others[-1]), others[-1])])(
        *arguments
    )


@exercise.mistake(
    19,
    name=Text("The worst candidate chosen", "最悪の候補を選択"),
    seen=Text("the candidate with the highest inner error wins.", "内側の誤差が最大の候補を選んでいます。"),
    advice=Text(
        "Lower is better for an error. If your scores come from scikit-learn, remember their minus sign.",
        "誤差は小さいほどよい値です。scikit-learn のスコアを使っているなら、負の符号に注意してください。",
    ),
    also=[Nested(pick=np.argmax, pooled=True)],
)
def worst_chosen(*arguments: Any) -> Result:
    return Nested(pick=np.argmax)(*arguments)


@exercise.mistake(
    19,
    name=Text("Position instead of key", "キーではなく位置"),
    seen=Text(
        "the winners are given by position, not by key.", "選んだ候補を、キーではなく位置で返しています。"
    ),
    advice=Text(
        "A position is easily mistaken for a setting. Look up the key that stands there in `learners`.",
        "位置は設定値と取り違えやすい値です。`learners` でその位置にあるキーを返してください。",
    ),
    also=[Nested(report="positions", pooled=True)],
)
def position_for_key(*arguments: Any) -> Result:
    return Nested(report="positions")(*arguments)


@exercise.mistake(
    14,
    name=Text("Winner refitted to all the rows", "全データで学習し直して評価"),
    seen=Text(
        "the winner is refitted to all the rows, including the outer fold.",
        "選んだ候補を、外側のフォールドも含むすべての行で学習し直しています。",
    ),
    advice=Text(
        "The choice was clean, but the score is now a training error. Refit to everything except the outer fold.",
        "選択は正しくできていますが、これでは評価が訓練誤差になります。外側のフォールドを除いて学習し直してください。",
    ),
    also=[Nested(refit="all rows", pooled=True)],
)
def refitted_to_all(*arguments: Any) -> Result:
    return Nested(refit="all rows")(*arguments)


@exercise.mistake(
    None,
    name=Text("Winner not refitted", "選んだ候補を学習し直していない"),
    seen=Text(
        "the outer fold is predicted by the winner's last inner fit.",
        "内側で最後に学習したモデルのまま、外側のフォールドを予測しています。",
    ),
    advice=Text(
        "That fit lacks one of the training folds, so it is weaker than it need be. Refit the winner to all the rows outside the outer fold.",
        "そのモデルは訓練データのフォールドを 1 つ使っていないので、そのぶん不利です。外側のフォールドを除くすべての行で学習し直してください。",
    ),
    also=[Nested(refit="never", pooled=True)],
)
def not_refitted(*arguments: Any) -> Result:
    return Nested(refit="never")(*arguments)


@exercise.mistake(None, **subject_cases.ONE_PER_FOLD, also=[Nested(report="fold means", pooled=True)])
def one_per_fold(*arguments: Any) -> Result:
    return Nested(report="fold means")(*arguments)
