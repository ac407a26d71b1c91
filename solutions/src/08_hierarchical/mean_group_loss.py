import numpy as np

from common.tied_groups import tied_groups
from foldwise import reference
from foldwise_check.cases import Case
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between
from group_cases import mixed_groups


def cases(rng: np.random.Generator) -> list[Case]:
    made = []
    # Unequal groups with unequal losses separate the weightings. A log loss may be negative.
    for sizes, labels, lowest in [([1, 3], [1, 2], 1), ([2, between(rng, 4, 6), 1, 3], [3, 7, 8, 12], -6)]:
        codes = mixed_groups(rng, sizes)
        losses = lowest + 2 * codes + rng.exponential(1, len(codes))
        made.append(Case(losses=losses.round(1), groups=np.array(labels)[codes]))
    # Labels from 0 up, as the task says.
    losses, codes = tied_groups(rng)
    return [
        *made,
        Case(losses=losses, groups=np.array([2025, 0, 2024, 40])[codes]),
        Case(losses=rng.uniform(1, 9, 3).round(1), groups=np.full(3, between(rng, 2, 9))),
    ]


exercise = Exercise(
    answer=reference.mean_group_loss,
    label="8B",
    title=Text("one vote for each group", "グループを等しく数える"),
    points=1,
    cases=cases,
    hints=(
        Text("There are two averages, one inside the other.", "平均を 2 段階でとります。"),
        Text(
            "Find the mean loss within each group. Then take the mean of those means.",
            "まずグループごとに損失の平均を求め、次にそれらの平均をとります。",
        ),
        Text(
            "`np.unique` lists the labels, which may have gaps, and comparing `groups` with one label gives a mask for its rows. "
            "`groupby` in pandas does both.",
            "ラベルは連番とは限りません。`np.unique` でその一覧が得られ、`groups` をラベルと比較すると、その行を選ぶマスクになります。pandas の `groupby` でも同じことができます。",
        ),
    ),
    why=Text(
        "The inner mean estimates the loss on one newcomer to that group. The outer mean gives each group one "
        "newcomer, and keeps the result per observation.",
        "内側の平均は、そのグループに加わる 1 人の損失の推定値です。外側の平均によって、各グループに 1 人ずつ加わる場合の、1 観測あたりの損失になります。",
    ),
)


def _means(losses: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.array([losses[groups == label].mean() for label in np.unique(groups)])


@exercise.mistake(
    46,
    name=Text("Sum over groups instead of mean", "グループについて平均ではなく合計"),
    seen=Text(
        "the groups' means are added up, not averaged.", "グループごとの平均を、平均せずに合計しています。"
    ),
    advice=Text(
        "You got {received} where {expected} was expected. That is the loss on one newcomer to every group at "
        "once, so it grows with the number of groups. Put it on the scale of one observation.",
        "期待される値は {expected} ですが、結果は {received} でした。これは全グループに 1 人ずつ加わったときの損失の合計で、グループ数とともに増えます。1 観測あたりに直してください。",
    ),
)
def sum_over_groups(losses: np.ndarray, groups: np.ndarray) -> float:
    return _means(losses, groups).sum()


@exercise.mistake(
    46,
    name=Text("Rows weighted equally, not groups", "グループではなく行を等しく数えている"),
    seen=Text("this is the plain mean over rows.", "すべての行の単純な平均を返しています。"),
    advice=Text(
        "That suits newcomers who join large groups more often. Here each group gets one, so a group's size "
        "must not matter. Average within the groups first.",
        "これは、大きなグループほど新しいメンバーが加わりやすい場合の値です。ここでは各グループに 1 人ずつなので、大きさで重みが変わってはいけません。先にグループ内で平均してください。",
    ),
)
def mean_over_rows(losses: np.ndarray, groups: np.ndarray) -> float:
    return losses.mean()


@exercise.mistake(
    46,
    name=Text("Sum within each group", "グループ内で合計"),
    seen=Text(
        "the losses within a group are added up, not averaged.",
        "グループ内の損失を、平均せずに合計しています。",
    ),
    advice=Text(
        "A group's total is the loss on all its members, so large groups count for more and look worse. Find "
        "the loss on one member of each group.",
        "グループの合計はメンバー全員分の損失なので、大きなグループほど重く、悪く見えます。各グループの 1 人あたりの損失を求めてください。",
    ),
    also=[lambda losses, groups: losses.sum()],
)
def sum_within_groups(losses: np.ndarray, groups: np.ndarray) -> float:
    return losses.sum() / len(np.unique(groups))


@exercise.mistake(
    46,
    name=Text("Wrong count of groups", "グループ数の数え違い"),
    seen=Text(
        "the sum of the groups' means is divided by something other than the number of groups.",
        "グループごとの平均の合計を、グループ数とは違う数で割っています。",
    ),
    advice=Text(
        "`groups` has one entry for each row, and its labels may have gaps. Count the distinct labels.",
        "`groups` の要素は行ごとに 1 つあり、ラベルは連番とは限りません。異なるラベルの個数を数えてください。",
    ),
    also=[lambda losses, groups: _means(losses, groups).sum() / groups.max()],
)
def wrong_count(losses: np.ndarray, groups: np.ndarray) -> float:
    return _means(losses, groups).sum() / len(groups)
