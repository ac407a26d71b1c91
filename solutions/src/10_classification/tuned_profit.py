from typing import Any

import numpy as np

from class_cases import outcomes_and_probabilities
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.readers import SECOND, two_values
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between


def _profits(y: np.ndarray, p: np.ndarray, thresholds: np.ndarray, gain: float) -> np.ndarray:
    return (p > thresholds[:, None]) @ (gain * y - 1)


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    for n, count in [(6, 3), (between(rng, 10, 14), 4), (between(rng, 16, 22), 5)]:
        while True:
            y_tune, p_tune = outcomes_and_probabilities(rng, n)
            y_test, p_test = outcomes_and_probabilities(rng, n + between(rng, 1, 3))
            thresholds = rng.choice(np.arange(1, 9), count, replace=False) / 10
            gain = between(rng, 2, 5) + 0.5
            tuning, test = (
                _profits(y_tune, p_tune, thresholds, gain),
                _profits(y_test, p_test, thresholds, gain),
            )
            # One threshold is best, and the test rows would choose another.
            if np.sum(tuning == tuning.max()) == 1 and test[tuning.argmax()] < test.max():
                break
        made.append(
            Case(y_tune=y_tune, p_tune=p_tune, y_test=y_test, p_test=p_test, thresholds=thresholds, gain=gain)
        )
    return made + _edge_cases(rng)


def _edge_cases(rng: np.random.Generator) -> list[Case]:
    made = []
    for candidates, gain, winner, sign in [
        ([0.1, 0.55, 0.3], 1.5, 1, -1),  # every threshold loses more than one letter's cost
        ([0.0, 0.65, 0.25], between(rng, 6, 9), 0, 1),  # it is best to write to everybody
        ([0.4, 0.15, 1.0], 1.25, 2, 0),  # it is best to write to nobody
    ]:
        thresholds = np.array(candidates)
        while True:
            y_tune, p_tune = outcomes_and_probabilities(rng, between(rng, 8, 10))
            y_test, p_test = outcomes_and_probabilities(rng, between(rng, 6, 7))
            tuning = _profits(y_tune, p_tune, thresholds, gain)
            test = _profits(y_test, p_test, thresholds, gain)
            alone = np.sum(tuning >= tuning[winner]) == 1
            clear = not -1 <= tuning[winner] < 0
            if alone and clear and np.sign(tuning[winner]) == np.sign(test[winner]) == sign:
                break
        made.append(
            Case(y_tune=y_tune, p_tune=p_tune, y_test=y_test, p_test=p_test, thresholds=thresholds, gain=gain)
        )
    return made


exercise = Exercise(
    answer=reference.tuned_profit,
    label="10E",
    title=Text("choosing a threshold", "閾値の選択"),
    points=2,
    cases=cases,
    reader=two_values,
    hints=(
        Text(
            "A threshold is a tuning parameter. One set of rows chooses it, and another scores it.",
            "閾値は調整パラメータです。選ぶための行と、評価するための行を分けます。",
        ),
        Text(
            "Write the profit of one threshold on one set of rows. Apply it to every threshold on the tuning rows, and then once on the test rows.",
            "1 つの閾値での利益を求める処理を書きます。それを調整用の行ですべての閾値に適用し、最後にテスト用の行で 1 回だけ使います。",
        ),
        Text(
            "Every letter costs 1, including those sent to buyers. The profit is `gain` times the buyers reached, less the letters sent.",
            "購入者に送った分も含め、1 通ごとに費用 1 がかかります。利益は、届いた購入者数の `gain` 倍から、発送数を引いた値です。",
        ),
    ),
    why=Text(
        "The test rows are used once, after the threshold is fixed, so their profit is not flattered by the search.",
        "テスト用の行は閾値を決めたあとに 1 回だけ使うので、その利益には探索による楽観的な偏りが入りません。",
    ),
)


def _chosen_by(merit: np.ndarray, y: np.ndarray, p: np.ndarray, thresholds: np.ndarray, gain: float) -> Any:
    return thresholds[merit.argmax()], _profits(y, p, thresholds, gain)[merit.argmax()]


@exercise.mistake(
    17,
    name=Text("Threshold tuned on the test rows", "テスト用の行で閾値を選択"),
    seen=Text(
        "the threshold is the one that does best on the test rows.",
        "テスト用の行で利益が最大になる閾値を選んでいます。",
    ),
    advice=Text(
        "Its profit then includes whatever suited those rows by chance, and new customers will bring less. Choose on the tuning rows alone.",
        "その利益には、たまたまその行に合っていた分が含まれるので、新しい顧客での利益を過大に見積もります。閾値は調整用の行だけで選んでください。",
    ),
    by=[SECOND],
)
def tuned_on_test(y_tune: np.ndarray, p_tune: np.ndarray, *test: Any) -> Any:
    return _chosen_by(_profits(*test), *test)


@exercise.mistake(
    18,
    name=Text("Tuning profit reported", "調整用の行での利益を報告"),
    seen=Text("the profit is that of the tuning rows.", "調整用の行での利益を返しています。"),
    advice=Text(
        "The best of several tries is optimistic on the rows that chose it. Apply the chosen threshold to the test rows.",
        "いくつも試した中の最大値は、選ぶのに使った行では楽観的になります。選んだ閾値をテスト用の行に適用してください。",
    ),
)
def tuning_profit(y: np.ndarray, p: np.ndarray, y_test: np.ndarray, p_test: np.ndarray, *terms: Any) -> Any:
    return _chosen_by(_profits(y, p, *terms), y, p, *terms)


@exercise.mistake(
    49,
    name=Text("Threshold chosen for accuracy", "正解率で閾値を選択"),
    seen=Text(
        "the threshold is the one with the highest accuracy.", "正解率が最大になる閾値を選んでいます。"
    ),
    advice=Text(
        "Accuracy treats a wasted letter and a missed buyer as equally bad, and here they are not. Compare the thresholds by their profit.",
        "正解率は、無駄な 1 通と購入者の見逃しを同じ重さで数えますが、ここでは重さが違います。利益で比べてください。",
    ),
)
def tuned_for_accuracy(
    y: np.ndarray, p: np.ndarray, y_test: np.ndarray, p_test: np.ndarray, thresholds: np.ndarray, gain: float
) -> Any:
    return _chosen_by(np.mean((p > thresholds[:, None]) == y, axis=1), y_test, p_test, thresholds, gain)
