from functools import partial
from itertools import cycle

import numpy as np

from common.fold_cases import NOT_SHUFFLED, SEED_IGNORED, Rows, shuffled_folds, unlike_seeds
from foldwise import reference
from foldwise_check.cases import Case, Seed
from foldwise_check.readers.folds import NO_REPEATS, ROWS_EXIST
from foldwise_check.readers.nested import ALL_ROWS, TOGETHER, subject_partition
from foldwise_check.text import Text
from foldwise_grader.exercises.declaration import Exercise, between
from subject_cases import subject_labels

CALLS_PER_ROUND = 12
Generator = np.random.Generator


def cases(rng: Generator) -> list[Case]:
    made = []
    # Subject 0 has most of the rows, and batches of a size that is rounded up leave folds empty.
    lopsided = rng.permutation(np.r_[np.zeros(18, dtype=int), 1000 + np.arange(between(rng, 12, 13))])
    for subjects, n_folds in [
        (subject_labels(rng, 5), 5),
        (subject_labels(rng, between(rng, 13, 14)), 3),
        (subject_labels(rng, between(rng, 17, 19)), 4),
        (lopsided, 9),
    ]:
        seed, other = unlike_seeds(rng)
        again = [{"rng": seed}, {"rng": other}, {"rng": Seed(between(rng, 0, 9999))}]
        made.append(Case(subjects=subjects, n_folds=n_folds, rng=seed, again=again))
    return made


exercise = Exercise(
    answer=reference.folds_by_subject,
    label="9A",
    title=Text("folds of whole subjects", "個体単位のフォールド"),
    points=2,
    cases=cases,
    reader=subject_partition,
    hints=(
        Text(
            "Deal out the subjects, not the rows. Each row then follows its subject.",
            "配るのは行ではなく個体です。行は、その個体についていきます。",
        ),
        Text(
            "List the distinct labels, shuffle them, and cut them into `n_folds` batches. Turn each batch into row numbers.",
            "重複のないラベルの一覧をシャッフルし、`n_folds` 組に切り分けます。各組を行番号に直します。",
        ),
        Text(
            "`np.isin` marks the rows whose label is in a batch, and `np.flatnonzero` turns marks into row numbers.",
            "`np.isin` でラベルがその組に含まれる行に印を付け、`np.flatnonzero` で印を行番号に変えられます。",
        ),
    ),
    why=Text(
        "Every label is in exactly one batch, so every row is in exactly one fold, along with all its subject's other rows.",
        "どのラベルもちょうど 1 つの組に入るので、どの行も、同じ個体のほかの行と一緒に、ちょうど 1 つのフォールドに入ります。",
    ),
)

# Stands in for an unseeded generator: different at each call of a round, yet the same in every build.
_unseeded = cycle(range(CALLS_PER_ROUND))


def _batches(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return np.array_split(rng.permutation(np.unique(subjects)), n_folds)


def _rows(subjects: Rows, batches: list[Rows]) -> list[Rows]:
    return [np.flatnonzero(np.isin(subjects, batch)) for batch in batches]


@exercise.mistake(
    45,
    name=Text("A subject split across folds", "個体が複数のフォールドに分散"),
    seen=Text(
        "rows of one subject land in different folds.", "同じ個体の行が、別々のフォールドに入っています。"
    ),
    advice=Text(
        "A held-out row then has near copies among the training rows, and the score says little about new subjects. Assign the distinct labels to folds, and let the rows follow.",
        "これでは、検証する行とそっくりな行が訓練データに残り、新しい個体での性能がわかりません。重複のないラベルをフォールドに割り当て、行はそれに従わせてください。",
    ),
    by=[TOGETHER, NO_REPEATS, ALL_ROWS],
)
def subjects_split(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return shuffled_folds(rng, len(subjects), n_folds)


@exercise.mistake(
    None,
    name=Text("Labels instead of row numbers", "行番号ではなくラベル"),
    seen=Text(
        "the folds hold numbers that are not row numbers.", "フォールドに、行番号ではない数が入っています。"
    ),
    advice=Text(
        "A fold is used to index `X` and `y`, so a subject's label will not do. Look up the positions of each subject's rows.",
        "フォールドは `X` や `y` の添字に使うので、個体のラベルでは代用できません。各個体の行がどの位置にあるかを調べてください。",
    ),
    by=[ROWS_EXIST, ALL_ROWS],
)
def labels_returned(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return _batches(subjects, n_folds, rng)


@exercise.mistake(
    21,
    name=Text("Rows in several folds", "同じ行が複数のフォールドに重複"),
    seen=Text("some rows appear more than once.", "2 回以上現れる行があります。"),
    advice=Text(
        "Those rows would be scored repeatedly. Make sure that each label is dealt out only once, however many rows it has.",
        "これでは、同じ行が何度も評価されます。行数に関係なく、各ラベルを 1 回だけ配ってください。",
    ),
    by=[NO_REPEATS, TOGETHER, ALL_ROWS],
)
def labels_repeated(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return _rows(subjects, np.array_split(rng.permutation(subjects), n_folds))


@exercise.mistake(
    20,
    name=Text("Remainder subjects dropped", "余りの個体の脱落"),
    seen=Text(
        "some rows are in no fold when {n_folds} does not divide the number of subjects.",
        "個体の数が {n_folds} で割り切れないとき、どのフォールドにも入らない行があります。",
    ),
    advice=Text(
        "Those subjects are never scored. Let some folds take an extra subject.",
        "その個体は一度も評価されません。一部のフォールドに、個体を多めに入れてください。",
    ),
)
def remainder_dropped(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    size = len(np.unique(subjects)) // n_folds
    return _rows(subjects, [batch[:size] for batch in _batches(subjects, n_folds, rng)])


@exercise.mistake(
    23,
    name=NOT_SHUFFLED["name"],
    seen=NOT_SHUFFLED["seen"],
    advice=Text(
        "Subjects are often numbered by date or by site, so their order is not neutral. Shuffle the distinct labels with the `rng` that you are given, and cut them afterwards.",
        "個体の番号は登録日や施設の順であることが多く、中立ではありません。渡された `rng` で重複のないラベルをシャッフルしてから切り分けてください。",
    ),
)
def never_shuffled(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return _rows(subjects, np.array_split(np.unique(subjects), n_folds))


@exercise.mistake(23, **SEED_IGNORED)
def seed_ignored(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return _rows(subjects, _batches(subjects, n_folds, np.random.default_rng(next(_unseeded))))


def _with_empty_fold(subjects: Rows, n_folds: int, rng: Generator, when: tuple[int, ...]) -> list[Rows]:
    empty = [np.array([])] if n_folds in when else []
    return _rows(subjects, _batches(subjects, n_folds - len(empty), rng) + empty)


@exercise.mistake(
    21,
    name=Text("An empty fold", "空のフォールド"),
    seen=Text("a fold can come out empty.", "空のフォールドができることがあります。"),
    advice=Text(
        "An empty fold has no error to average. Check that you share out the distinct labels, each once, and not one label for each row; "
        "that subjects do not draw their folds independently; and that the batches are not too large.",
        "空のフォールドでは誤差を計算できません。行ごとのラベルではなく重複を除いたラベルを 1 回ずつ振り分けているか、個体ごとにフォールドを独立に抽選していないか、1 組の人数が多すぎないかを確認してください。",
    ),
    # Independent draws leave a fold empty in the first and last cases, and now and then in the others.
    also=[partial(_with_empty_fold, when=when) for when in [(9,), (5, 3, 9), (5, 4, 9), (5, 3, 4, 9)]],
)
def empty_fold(subjects: Rows, n_folds: int, rng: Generator) -> list[Rows]:
    return _with_empty_fold(subjects, n_folds, rng, when=(5, 9))
