# %% [markdown] lang="en"
r"""
# 9 · Capstone: audit an analysis

**You receive a report with an excellent, cross-validated score. Would you approve it?**

You will review an analysis that looks careful, find what is wrong with it, and repair it one step at a time. Then you will write the
report that should have been written, and use the same method on a file of your own.

You need lessons 1 to 4, and about 90 minutes; lesson 8 helps. For help, run `check.hint("9A")`, with the exercise's label.
"""

# %% [markdown] lang="ja" translates="1b0615b5"
r"""
# 9 · 総合演習：分析を点検する

**交差検証法で非常によい結果が出たという報告書が届きました。承認してよいでしょうか。**

このレッスンでは、一見ていねいな分析を点検し、問題を自分で見つけて、一つずつ直していきます。そのうえで本来あるべき報告を書き、同じ方法を手元のファイルにも適用します。

レッスン 1〜4 を前提とします。レッスン 8 も役に立ちます。所要時間の目安は 90 分です。`check.hint("9A")` のように演習の番号を指定すると、ヒントが表示されます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.clinic import make_clinic
from foldwise.datasets import DATA
from foldwise.learners import NearestNeighbours
from foldwise.plots import use_course_style
from foldwise.tables import as_problem, read_table
from foldwise_check import Checker

use_course_style()
check = Checker("09_capstone")

# %% [markdown] lang="en"
r"""
## The report

A clinic wants to know, **before a new patient's first dose**, how far a drug will lower their blood pressure. Its study
has 180 rows, one for each visit. At a visit, a nurse draws blood and measures 200 markers, gives the dose, records the `fall` in
pressure (in mmHg) four hours later, and sends the patient home with a `top_up` dose.

**These data are simulated.** No real patient is involved, and so at the end we can look up the truth.
"""

# %% [markdown] lang="ja" translates="2b6c3208"
r"""
## 報告書

あるクリニックが、薬で血圧がどれだけ下がるかを、**新しい患者に初めて投与する前に**予測したいと考えています。データは 180 行で、1 行が 1 回の来院です。来院のたびに、看護師が採血して 200 種類のマーカーを測り、薬を投与し、4 時間後に血圧の低下量 `fall`（mmHg）を記録し、追加の薬 `top_up` を渡して帰宅してもらいます。

**このデータはシミュレーションで作ったものです。** 実在の患者とは関係がなく、最後に真の誤差と比べられます。
"""

# %%
clinic = make_clinic()
clinic.iloc[:6, [0, 1, 2, 3, 4, -2, -1]]

# %% [markdown] lang="en"
r"""
Here is the analyst's code. It standardises the columns, keeps the `n_keep` that correlate most strongly with the outcome,
and predicts from the `k` nearest neighbours. Twelve settings compete on the same five folds.
"""

# %% [markdown] lang="ja" translates="cf33a5b3"
r"""
分析者のコードは次のとおりです。各列を標準化し、目的変数との相関が強い `n_keep` 列を残し、`k` 個の近傍から予測します。12 通りの設定を、同じ 5 つのフォールドで比べています。
"""


# %%
settings = [(n_keep, k) for n_keep in (2, 5, 20) for k in (1, 3, 10, 30)]


def analyst_predictions(learner, X, y, folds, n_keep):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    strength = np.abs((y - y.mean()) @ Z)  # proportional to each column's |correlation| with y
    Z = Z[:, np.argsort(-strength)[:n_keep]]
    predictions = np.empty(len(y))
    for held_out in folds:
        train = np.delete(np.arange(len(y)), held_out)
        learner.fit(Z[train], y[train])
        predictions[held_out] = learner.predict(Z[held_out])
    return predictions


def tune(predict, X, y, folds):
    """The held-out predictions of the best setting, and their MSE."""
    runs = [predict(NearestNeighbours(k), X, y, folds, n_keep) for n_keep, k in settings]
    mses = [np.mean((y - run) ** 2) for run in runs]
    return runs[np.argmin(mses)], min(mses)


# %%
columns, y = clinic.drop(columns=["patient", "fall"]), clinic["fall"].to_numpy()
row_folds = np.array_split(np.arange(180), 5)  # the rows are already in random order
score = {}
predicted, score["as reported"] = tune(analyst_predictions, columns.to_numpy(), y, row_folds)

fig, ax = plt.subplots(figsize=(4.6, 4))
ax.axline((20, 20), slope=1, color="0.7", linewidth=1)
ax.scatter(predicted, y, alpha=0.6, s=16)
ax.set(xlabel="predicted fall (mmHg)", ylabel="actual fall (mmHg)")
ax.set_title(f"Held-out predictions: MSE {score['as reported']:.1f}")
plt.show()

# %% role="claims"
assert clinic.shape == (180, 203) and round(score["as reported"], 1) == 3.7
assert round(score["as reported"] ** 0.5) == 2

# %% [markdown] lang="en"
r"""
> **Conclusion.** Under five-fold cross-validation, our model has an MSE of 3.7. It predicts a new patient's response to
> within about 2 mmHg, and is ready for use.

## Your audit

Every dot is a held-out prediction, yet the analysis has **five** flaws. Take ten minutes to list them before you read on.
Add cells to explore: sort the table, count things, see which columns were kept.

If your list stays short, imagine the model in use. Who is the patient? What is known about them? And what would the nurse do without a model?

## The first repair

When a score surprises you, ask what the model relies on. These are the columns most correlated with the outcome.
"""

# %% [markdown] lang="ja" translates="32dd1c0a"
r"""
> **結論：** 5 分割交差検証法による本モデルの MSE は 3.7 である。新しい患者の反応を 2 mmHg 程度の誤差で予測でき、実用に供しうる。

## 点検する

図の点はすべて検証データでの予測です。それでも、この分析には問題が **5 つ**あります。先へ進む前に、10 分かけて書き出してください。セルを追加して、表を並べ替える、件数を数える、どの列が残ったかを見る、などを試してみましょう。

なかなか見つからなければ、このモデルを実際に使う場面を想像してください。患者はどんな人でしょうか。その人について、何がわかっているでしょうか。モデルがなければ、看護師はどう予測するでしょうか。

## 修正 1

結果がよすぎるときは、モデルがどの変数に頼っているかを調べます。目的変数との相関が強い列を見てみましょう。
"""

# %%
correlations = columns.corrwith(clinic["fall"]).sort_values(key=abs, ascending=False)
display(correlations.head(4).round(3).to_frame("correlation with fall").T)

X = columns.drop(columns="top_up").to_numpy()
_, score["without top_up"] = tune(analyst_predictions, X, y, row_folds)
print(f"MSE without top_up: {score['without top_up']:.1f}")

# %% role="claims"
assert correlations.index[0] == "top_up" and correlations.iloc[0] < -0.99
assert round(score["without top_up"], 1) == 39.9

# %% [markdown] lang="en"
r"""
The nurse sets `top_up` *after* reading the pressure: the smaller the fall, the larger the dose. So the column reveals the answer, and it will be blank
when a prediction is needed. This is **target leakage**. Without it, the MSE is 39.9, ten times the claim.
"""

# %% [markdown] lang="ja" translates="4b62e611"
r"""
`top_up` は、血圧を測ったあとで看護師が決める量で、低下量が小さいほど多くなります。つまりこの列は正解の情報を含んでおり、予測が必要な時点ではまだ空欄です。これを**目的変数の漏れ**（ターゲットリーク）と呼びます。この列を除くと MSE は 39.9 で、報告の 10 倍になります。
"""

# %% [markdown] lang="en" role="question"
r"""
Which of these would have exposed that leak?

- [ ] A test set, split off from this table at the start
  > Those rows have `top_up` too, so the model would do just as well on them.
- [ ] Leave-one-out in place of five folds
  > No way of splitting the *rows* removes a leak that is in a *column*.
- [x] Asking the nurse when each value is written down
  > Target leakage is found by learning how the data were made.
"""

# %% [markdown] lang="ja" translates="9866304a"
r"""
この漏れを発見できたのは、次のどの方法でしょうか。

- [ ] 最初にこの表からテストデータを取り分けておく
  > テストデータにも `top_up` があるので、そこでも同じようによい結果が出ます。
- [ ] 5 分割の代わりに一つ抜き交差検証法を使う
  > 列に含まれる漏れは、行をどう分割しても取り除けません。
- [x] それぞれの値をいつ記録するのか、看護師に尋ねる
  > 目的変数の漏れは、データがどう作られたかを調べて見つけるものです。
"""

# %% [markdown] lang="en"
r"""
## The second repair

A nearest-neighbour model looks up similar rows. Whose are they? For each row, we find the closest other row by its 200 markers.
"""

# %% [markdown] lang="ja" translates="fbf7e725"
r"""
## 修正 2

最近傍法は、似た行を探して予測します。では、似た行とは誰の行でしょうか。各行について、200 種類のマーカーが最も近い別の行を探します。
"""

# %%
patients = clinic["patient"].to_numpy()
closest = [np.argsort(((X - row) ** 2).sum(axis=1))[1] for row in X]
print(f"{len(set(patients))} patients in {len(patients)} rows")
print(f"Rows whose closest row is the same patient: {np.mean(patients[closest] == patients):.0%}")

# %% role="claims"
assert (patients[closest] == patients).all() and clinic["patient"].value_counts().tolist() == [3] * 60

# %% [markdown] lang="en"
r"""
There are only 60 patients, with three visits each, and the markers work like a fingerprint. The model can recognise a held-out
patient and repeat what happened at their other visits. A new patient has no other visits. To imitate that, hold out whole
patients, or in general whole **subjects**: the people, schools or machines that the rows belong to.
"""

# %% [markdown] lang="ja" translates="3907302b"
r"""
患者は 60 人だけで、それぞれが 3 回来院しています。しかも、マーカーの値から個人を特定できます。モデルは、検証データの患者が誰かを見分け、その人の別の来院時の結果を予測値にできてしまいます。しかし、新しい患者には別の来院の記録がありません。その状況を再現するには、患者を丸ごと検証データに回します。一般には、人、学校、機械など、同じ対象について複数の行があるとき、その対象を**個体**（subject）と呼び、個体単位で分割します。
"""

# %% [markdown] lang="en"
r"""
Write `folds_by_subject(subjects, n_folds, rng)`. The array `subjects` holds each row's label, a whole number from 0 up. Labels need not be
consecutive, and a subject may have any number of rows, anywhere in the table.

Return a list of `n_folds` folds, each a list or array of **row numbers**. Every row must be in exactly one fold, all of a subject's
rows in the same fold, and no fold empty, even with as few as `n_folds` subjects. Use the NumPy generator `rng`, and no other randomness, to
decide which subjects go together.
"""

# %% [markdown] lang="ja" translates="38853acd"
r"""
`folds_by_subject(subjects, n_folds, rng)` を書いてください。配列 `subjects` には、各行の個体を表す 0 以上の整数のラベルが入っています。ラベルは連番とは限らず、個体ごとの行の数も、表の中での位置もさまざまです。

`n_folds` 個のフォールドからなるリストを返します。各フォールドは**行番号**のリストまたは配列です。どの行もちょうど 1 つのフォールドに入り、同じ個体の行はすべて同じフォールドに入るようにします。個体の数が `n_folds` しかない場合も含め、空のフォールドがあってはいけません。どの個体を同じフォールドにするかは、NumPy の乱数生成器 `rng` だけを使って決めてください。
"""

# %% role="exercise"
from foldwise.reference import folds_by_subject

# %% [markdown] lang="en"
r"""
We follow the visits of the first 15 patients into the analyst's folds, and into yours.
"""

# %% [markdown] lang="ja" translates="61785649"
r"""
最初の 15 人の来院記録がどのフォールドに入るかを、分析者の分割と自作の分割で比べます。
"""

# %%
if yours := check.ready("folds_by_subject"):
    cuts = {
        "The analyst's folds": row_folds,
        "Your folds": yours.folds_by_subject(patients, 5, np.random.default_rng(0)),
    }
    fig, axes = plt.subplots(1, 2, figsize=(9, 2.8), layout="tight", sharey=True)
    for ax, name in zip(axes, cuts, strict=True):
        for number, rows in enumerate(cuts[name], start=1):
            who, visits = np.unique(patients[rows], return_counts=True)
            ax.scatter(who, [number] * len(who), s=45 * visits, color="C0")
        ax.set(title=name, xlabel="patient number", xlim=(0.4, 15.6), xticks=range(1, 16))
    axes[0].set(ylabel="fold", ylim=(5.6, 0.4), yticks=range(1, 6))
    plt.show()

# %% [markdown] lang="en"
r"""
A larger dot stands for more visits, and on the right each patient is one dot. From here on we use one fixed set of such folds, so that your numbers match the text.
"""

# %% [markdown] lang="ja" translates="c9c49c6b"
r"""
点の大きさは来院の回数を表し、右の図では、どの患者も 1 つの点にまとまっています。ここからは、数値が本文と一致するように、患者単位の分割を 1 つに固定します。
"""

# %%
fold_of_row = (patients - 1) % 5  # the patients were numbered at random
folds = [np.flatnonzero(fold_of_row == d) for d in range(5)]
_, score["whole patients held out"] = tune(analyst_predictions, X, y, folds)
print(f"MSE with whole patients held out: {score['whole patients held out']:.1f}")

# %% role="claims"
assert round(score["whole patients held out"], 1) == 76.5

# %% [markdown] lang="en"
r"""
The error nearly doubles, to 76.5. Splitting by row would suit a question about a *returning* patient. The clinic asked
about a new one.

## The third repair

Look at the first three lines of `analyst_predictions`. They run before the loop, so the columns are scaled, and then picked from
200, with the help of the very patients who are about to be held out. You met this leak in lesson 4.
"""

# %% [markdown] lang="ja" translates="528da3c2"
r"""
誤差は 2 倍近い 76.5 になりました。行単位の分割が適しているのは、再来院した患者について予測する場合です。クリニックが知りたいのは、新しい患者についてでした。

## 修正 3

`analyst_predictions` の最初の 3 行を見てください。ループの前にあるので、標準化にも、200 列からの変数選択にも、これから検証に回す患者が使われています。レッスン 4 で見た情報の漏れです。
"""

# %% [markdown] lang="en"
r"""
Copy the body of `analyst_predictions` into `repaired_predictions(learner, X, y, folds, n_keep)`, and repair it. The array `X` has shape `(n, p)`, `y` has
shape `(n,)`, and `folds` is a list of arrays of row numbers, with every row in exactly one.

In each round, standardise the columns and keep the `n_keep` with the largest absolute correlation with `y`, learning **both** steps from that
round's training rows alone. Return the $n$ held-out predictions, in the order of the rows. The standard deviation may use either divisor,
and you may assume that every column varies.
"""

# %% [markdown] lang="ja" translates="a2f2e9be"
r"""
`analyst_predictions` の中身を `repaired_predictions(learner, X, y, folds, n_keep)` に写して、直してください。配列 `X` の形は `(n, p)`、`y` の形は `(n,)` で、`folds` は行番号の配列のリストです。どの行も、ちょうど 1 つのフォールドに入っています。

各回で、列を標準化し、`y` との相関係数の絶対値が大きい `n_keep` 列を残します。**どちらの手順も**、その回の訓練データだけから学びます。検証データとして予測した $n$ 個の値を、行の順に返してください。標準偏差の分母はどちらでもかまいません。値が一定の列はないものとします。
"""

# %% role="exercise"
from foldwise.reference import repaired_predictions

# %% [markdown] lang="en"
r"""
In scikit-learn, a pipeline does the same job, and `GridSearchCV` tries the twelve settings. `LeaveOneGroupOut` holds out each of our
folds in turn.
"""

# %% [markdown] lang="ja" translates="898c5c11"
r"""
scikit-learn では、パイプラインが同じ役割を果たし、`GridSearchCV` が 12 通りの設定を試します。`LeaveOneGroupOut` は、固定したフォールドを順に検証データにします。
"""

# %%
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def recipe(n_keep, k):
    return make_pipeline(SelectKBest(f_regression, k=n_keep), StandardScaler(), NearestNeighbours(k))


grid = {"selectkbest__k": [2, 5, 20], "nearestneighbours__k": [1, 3, 10, 30]}
search = GridSearchCV(recipe(2, 1), grid, cv=LeaveOneGroupOut(), scoring="neg_mean_squared_error")
search.fit(X, y, groups=fold_of_row)
score["selection inside the folds"] = -search.best_score_

if yours := check.ready("repaired_predictions"):
    _, by_hand = tune(yours.repaired_predictions, X, y, folds)
    print(f"Yours: {by_hand:.1f}   scikit-learn: {-search.best_score_:.1f}")

# %% role="claims"
assert np.isclose(by_hand, -search.best_score_)
assert round(-search.best_score_, 1) == 86.7 and len(settings) == 12

# %% [markdown] lang="en"
r"""
## The fourth repair

Now each of the twelve scores is fair. But 86.7 is the *lowest* of the twelve, and the lowest of several scores tends to be too low.
Lesson 2 used a separate test set, but 60 patients are too few for that.

So let the test set take turns as well. Treat "try twelve settings, and refit the best" as one learner, and cross-validate
*that*. This is **nested cross-validation**. Here is the first of its five rounds:

| | fold 1 | fold 2 | fold 3 | fold 4 | fold 5 |
| --- | --- | --- | --- | --- | --- |
| inner, for each setting | *unused* | **score** | fit | fit | fit |
| | *unused* | fit | **score** | fit | fit |
| | *unused* | fit | fit | **score** | fit |
| | *unused* | fit | fit | fit | **score** |
| outer, for the winner | **test** | fit | fit | fit | fit |

The inner loop chooses, and the outer loop judges. Our inner folds are simply the outer folds that remain, so they too keep
patients whole.
"""

# %% [markdown] lang="ja" translates="ce39a6bb"
r"""
## 修正 4

これで、12 通りの設定のそれぞれは正しく評価されました。しかし 86.7 は 12 個の値の最小値であり、最小値は小さめに偏ります。レッスン 2 ではテストデータを別に取り分けましたが、60 人ではその余裕がほとんどありません。

そこで、テストデータも交代で取り分けます。「12 通りの設定を試し、最良のものを再学習する」という手順全体を 1 つの学習器とみなし、それを交差検証するのです。これを**入れ子の交差検証法**（nested CV）と呼びます。全 5 回のうち、1 回目は次のようになります。

| フォールド | 1 | 2 | 3 | 4 | 5 |
| --- | --- | --- | --- | --- | --- |
| 内側（設定ごと） | 使わない | **検証** | 学習 | 学習 | 学習 |
| | 使わない | 学習 | **検証** | 学習 | 学習 |
| | 使わない | 学習 | 学習 | **検証** | 学習 |
| | 使わない | 学習 | 学習 | 学習 | **検証** |
| 外側（選んだ設定） | **テスト** | 学習 | 学習 | 学習 | 学習 |

内側のループで選び、外側のループで評価します。ここでは外側のフォールドの残りをそのまま内側のフォールドにするので、内側でも同じ患者の行は分かれません。
"""

# %% [markdown] lang="en"
r"""
Write `nested_cv(learners, X, y, folds)`. Here `learners` is a dict from keys to learners, and the rest is as in Exercise 9B, with at
least three folds. For each outer fold:

1. Cross-validate every learner on the **other members of `folds`**, with the outer fold left out altogether. You may average the inner folds' MSEs, or all their squared errors.
2. Refit the learner with the lowest error to all the rows outside the outer fold, and predict the outer fold.

Return the pair `(errors, winners)`: the $n$ **squared** errors from step 2 in the order of the rows, and a list with the winning **key** for each fold.
"""

# %% [markdown] lang="ja" translates="5f931c22"
r"""
`nested_cv(learners, X, y, folds)` を書いてください。`learners` は学習器を値とする辞書です。ほかの引数は演習 9B と同じで、フォールドは 3 つ以上あります。外側のフォールドごとに、次を行います。

1. 外側のフォールドを完全に除き、**`folds` の残りのフォールド**ですべての学習器を交差検証します。内側のフォールドごとの MSE を平均しても、二乗誤差をまとめて平均してもかまいません。
2. 誤差が最小の学習器を、外側のフォールドを除くすべての行で再学習し、外側のフォールドを予測します。

`(errors, winners)` の組を返してください。`errors` は手順 2 の $n$ 個の**二乗**誤差を行の順に並べたもの、`winners` はフォールドごとに選ばれた学習器の**キー**のリストです。
"""

# %% role="exercise"
from foldwise.reference import nested_cv

# %% [markdown] lang="en"
r"""
In scikit-learn, nesting means passing the whole search to another cross-validation. Each version makes 245 fits, so allow a few seconds.
"""

# %% [markdown] lang="ja" translates="d7cfbdc0"
r"""
scikit-learn では、探索全体をさらに交差検証すると入れ子になります。自作の関数も scikit-learn も 245 回学習するので、数秒かかります。
"""

# %%
inner = {"groups": fold_of_row}  # passed on to the search
nested = cross_val_predict(search, X, y, cv=LeaveOneGroupOut(), groups=fold_of_row, params=inner)
errors = (y - nested) ** 2
score["nested cross-validation"] = errors.mean()

if yours := check.ready("nested_cv"):
    candidates = {f"{n_keep} markers, k = {k}": recipe(n_keep, k) for n_keep, k in settings}
    your_errors, winners = yours.nested_cv(candidates, X, y, folds)
    print("Winners:", *winners, sep="\n  ")
    print(f"Yours: {your_errors.mean():.1f}   scikit-learn: {errors.mean():.1f}")

# %% role="claims"
assert np.allclose(errors, your_errors) and round(errors.mean(), 1) == 97.2
assert len(set(winners)) > 1 and 5 * (12 * 4 + 1) == 245

# %% [markdown] lang="en" role="question"
r"""
The MSE is 97.2, and the five rounds did not all choose the same setting. Which model should the clinic use?

- [ ] The one from the round with the lowest outer error
  > That round may just have had easy patients, and choosing by the outer error spoils it as a test.
- [ ] None, since the rounds disagree
  > Settings that predict almost equally well often swap places. The 97.2 already includes the cost of that.
- [x] The winner of one search on all the rows
  > Nested cross-validation scores the procedure. You then run that procedure once, on all the data.
"""

# %% [markdown] lang="ja" translates="a6426143"
r"""
MSE は 97.2 で、選ばれた設定は回によって違います。クリニックが実際に使うべきモデルはどれでしょうか。

- [ ] 外側の誤差が最も小さかった回のモデル
  > その回は、予測しやすい患者が多かっただけかもしれません。また、外側の誤差を見て選ぶと、それはもうテストになりません。
- [ ] 回によって結果が違うので、どれも使えない
  > 性能の近い設定の順位が入れ替わるのは、よくあることです。その影響は、すでに 97.2 に含まれています。
- [x] すべての行で探索を 1 回行って選んだモデル
  > 入れ子の交差検証法が評価するのは手順です。評価が済んだら、その手順を全データで 1 回実行します。
"""

# %% [markdown] lang="en"
r"""
## The fifth repair

Is 97.2 good? The report never said what to compare it with. Without a model, the nurse would expect the average fall.
"""

# %% [markdown] lang="ja" translates="b16bd9e4"
r"""
## 修正 5

97.2 はよい値なのでしょうか。報告書には、比較の基準がありませんでした。モデルがなければ、看護師は平均的な低下量を見込むはずです。
"""

# %% [markdown] lang="en"
r"""
Write `baseline_errors(y, folds)`, with arguments as before. Predict each fold by the mean of `y` on all the other rows. Return the $n$
squared errors, in the order of the rows.
"""

# %% [markdown] lang="ja" translates="9a3fed83"
r"""
`baseline_errors(y, folds)` を書いてください。引数はこれまでと同じです。各フォールドを、残りのすべての行での `y` の平均で予測します。$n$ 個の二乗誤差を、行の順に返してください。
"""

# %% role="exercise"
from foldwise.reference import baseline_errors

# %% [markdown] lang="en"
r"""
Before we compare the two, we need a standard error. We have 180 errors, but a patient who is hard to predict is hard at all three
visits. So the sample size that counts is 60, the number of patients.
"""

# %% [markdown] lang="ja" translates="5248172e"
r"""
両者を比べる前に、標準誤差を用意します。誤差は 180 個ありますが、予測しにくい患者は 3 回とも予測しにくいものです。実質的な標本サイズは、患者の数の 60 です。
"""

# %% [markdown] lang="en"
r"""
Write `subject_mean_and_se(values, subjects)`. The two arrays have one entry for each row, and `subjects` is as in Exercise 9A. Average each
subject's values, which gives $G$ numbers. Return the pair `(mean, se)`: the mean of those $G$ numbers, and its standard error. In the standard
deviation you may divide by $G - 1$ or by $G$.
"""

# %% [markdown] lang="ja" translates="537e2cf6"
r"""
`subject_mean_and_se(values, subjects)` を書いてください。2 つの配列は 1 行につき 1 つの値を持ち、`subjects` は演習 9A と同じです。個体ごとに値を平均すると、$G$ 個の数値が得られます。その $G$ 個の平均と、その標準誤差を、`(mean, se)` の組で返してください。標準偏差の分母は $G - 1$ でも $G$ でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import subject_mean_and_se

# %% [markdown] lang="en"
r"""
This table is the honest report. The gain is paired, as in lesson 4: we subtract row by row, and summarise afterwards.
"""

# %% [markdown] lang="ja" translates="654cbb74"
r"""
次の表が、本来あるべき報告です。改善量はレッスン 4 と同じく対応を考慮し、行ごとに引き算をしてから要約します。
"""


# %%
def report(yours, errors, baseline, subjects):
    table = pd.DataFrame(columns=["estimate", "SE"], dtype=float)
    table.loc["model MSE"] = yours.subject_mean_and_se(errors, subjects)
    table.loc["baseline MSE"] = yours.subject_mean_and_se(baseline, subjects)
    table.loc["gain"] = yours.subject_mean_and_se(baseline - errors, subjects)
    return table


if yours := check.ready("baseline_errors", "subject_mean_and_se"):
    honest = report(yours, errors, yours.baseline_errors(y, folds), patients)
    display(honest.round(1))

# %% role="claims"
assert honest["estimate"].round().tolist() == [97, 140, 43]
assert honest.loc[["model MSE", "gain"], "SE"].round().tolist() == [18, 18]
assert (honest["estimate"][:2] ** 0.5).round().tolist() == [10, 12] and round(pd.Series(errors).sem()) == 12
assert 2 < honest.loc["gain", "estimate"] / honest.loc["gain", "SE"] < 2.5

# %% [markdown] lang="en"
r"""
The model's MSE is 97, with a standard error of 18; counting rows as independent would have given 12. The baseline scores 140. So a typical miss is about 10 mmHg in place of 12, and
nothing like 2. The gain of 43 is a little over two standard errors: encouraging, but its size is very uncertain.

## The truth

A real analysis ends there. Our simulator can supply 5,000 new patients, on whom we try the final model and the baseline.
"""

# %% [markdown] lang="ja" translates="ea0afe27"
r"""
モデルの MSE は 97、標準誤差は 18 です（行を独立とみなすと 12 になってしまいます）。ベースラインは 140 です。典型的な予測のずれでいえば 12 mmHg が 10 mmHg になる程度で、2 mmHg には遠く及びません。改善量の 43 は標準誤差の 2 倍強で、有望ではありますが、その大きさはかなり不確かです。

## 真の誤差と比べる

実際の分析はここで終わりです。しかし今回は、シミュレーションで新しい患者を 5,000 人用意できます。最終モデルとベースラインを、この患者たちで評価しましょう。
"""

# %%
new = make_clinic(5000, visits=1, rng=1)
X_new = new.drop(columns=["patient", "fall", "top_up"]).to_numpy()
truth = np.mean((new["fall"] - search.predict(X_new)) ** 2)
true_baseline = np.mean((new["fall"] - y.mean()) ** 2)

ax = pd.Series(score).plot.barh(color="C5", width=0.65, figsize=(7, 3.3))
ax.bar_label(ax.containers[0], fmt="%.0f", label_type="center")
ax.axvline(truth, color="C2", label=f"final model on new patients: {truth:.0f}")
ax.axvline(true_baseline, color="0.4", linestyle=":", label=f"baseline on them: {true_baseline:.0f}")
ax.set(xlabel="MSE", ylim=(4.6, -0.6))
ax.legend(ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
plt.show()

# %% role="claims"
from foldwise.clinic import PATIENT_SD, VISIT_SD

assert (round(truth), round(true_baseline), round(1 - truth / true_baseline, 2)) == (100, 119, 0.16)
assert round(honest.loc["gain", "estimate"] / honest.loc["baseline MSE", "estimate"], 1) == 0.3
assert max(list(score.values())[:2]) < PATIENT_SD**2 + VISIT_SD**2 == 65

# %% [markdown] lang="en"
r"""
The noise in this simulation has variance 65, so no model can expect errors as low as the first two scores. We estimated 97, and the truth is 100. But we also
overestimated the baseline's error: it is 119, not 140. The true gain is 16%, where we estimated 30%.

## Was this clinic typical?

We chose a sample in which every repair shows clearly. So we repeated the analysis on 150 simulated clinics, and stored the results. We also gave each clinic a
second search, among 197 straight lines, one for each marker that has no effect at all.
"""

# %% [markdown] lang="ja" translates="cfd48772"
r"""
このシミュレーションではノイズの分散が 65 なので、最初の 2 つの値は、新しい患者ではどんなモデルにも期待できない小ささでした。入れ子の推定値 97 に対して、真の誤差は 100 です。ただし、ベースラインの誤差は過大に推定しており、実際は 140 ではなく 119 です。改善率の推定値は 30% でしたが、真の値は 16% です。

## ほかのクリニックでも同じか

この標本は、どの修正の効果もはっきり見えるように選んだものです。そこで、シミュレーションで作った 150 のクリニックで同じ分析を繰り返し、結果を保存しておきました。各クリニックでは、もう 1 つの探索も行っています。効果がまったくない 197 個のマーカーを 1 つずつ使った、197 本の回帰直線から選ぶ探索です。
"""

# %% [markdown] lang="en" role="predict"
r"""
Without nesting, we would report the winner's own cross-validation score. In which search is that much too optimistic, on average?

- [ ] In both
  > Choosing always adds some optimism. But with a few similar settings and a real signal, it is small.
- [x] Only among the 197 useless lines
  > The optimism grows with the number of different candidates that chance could favour.
- [ ] In neither, since each score is cross-validated
  > Each score is fair, but the lowest of 197 is not. Recall the search in lesson 2.
"""

# %% [markdown] lang="ja" translates="841c6ac7"
r"""
入れ子にしなければ、選ばれた候補の CV 誤差をそのまま報告することになります。この値が平均的に大きく楽観的になるのは、どちらの探索でしょうか。

- [ ] 両方
  > 選択による偏りは常にあります。しかし、本物のシグナルがあり、候補が少数の似た設定であれば、偏りはわずかです。
- [x] 役に立たない 197 本の直線から選ぶ探索だけ
  > 偶然によい値が出る候補が多いほど、偏りは大きくなります。
- [ ] どの値も交差検証しているので、どちらでもない
  > 個々の値に偏りはなくても、197 個の最小値には偏りがあります。レッスン 2 の実験を思い出してください。
"""

# %%
from foldwise.clinic import load_repeats

repeats = load_repeats()
titles = {"lesson": "Our 12 settings", "useless": "197 useless lines"}
methods = {"tuning_score": "not nested", "nested_score": "nested"}

fig, axes = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True, layout="constrained")
for ax, name in zip(axes, titles, strict=True):
    clinics = repeats[repeats["search"] == name]
    for method, label in methods.items():
        miss = clinics[method] - clinics["true_error"]
        summary = f"{label}: mean {miss.mean():+.0f}, mean size {miss.abs().mean():.0f}"
        ax.hist(miss, bins=np.arange(-100, 131, 10), alpha=0.6, label=summary)
    ax.vlines(0, 0, 40, color="0.2", linewidth=1)
    ax.set(title=titles[name], xlabel="estimate minus true error", ylim=(0, 50))
    ax.legend(loc="upper left")
axes[0].set_ylabel("number of clinics")
plt.show()

# %% role="claims"
from foldwise.clinic import LESSON_CLINIC, N_MARKERS, TRUE_EFFECTS

usual, useless = (repeats[repeats["search"] == name].set_index("clinic") for name in titles)
assert len(usual) == len(useless) == 150 and N_MARKERS - len(TRUE_EFFECTS) == 197
stored = usual.loc[LESSON_CLINIC, ["tuning_score", "nested_score", "true_error", "true_baseline"]]
assert np.allclose(stored.astype(float), [-search.best_score_, errors.mean(), truth, true_baseline], atol=0.1)
misses = [table[list(methods)].sub(table["true_error"], axis=0) for table in (usual, useless)]
assert [miss.mean().round().tolist() for miss in misses] == [[-1, 5], [-26, 4]]
assert misses[0].abs().mean().round().tolist() == [16, 18]
assert useless["tuning_score"].mean() < useless["true_baseline"].mean() < useless["true_error"].mean()
assert round(np.mean(misses[0]["nested_score"].abs() < 2 * usual["nested_se"]), 2) == 0.83
assert abs(usual["nested_score"].corr(usual["true_error"])) < 0.2

# %% [markdown] lang="en"
r"""
With our twelve settings, nesting did not help: the nested score missed by 18 on average, and the other by 16. Cross-validation fits to 48 patients, while the final model has 60,
which makes both scores pessimistic. In the score without nesting, that happened to cancel the optimism of choosing.

Among the useless lines, the score without nesting was 26 too low on average, enough to make a harmful model look better than the baseline. **Nesting matters when there are many
candidates and little signal.** You seldom know your signal in advance, so it is the safe choice, though it does not make the estimate precise.

With our settings, the range of ± 2 SE held the final model's true error in 83% of the clinics, not 95%, and the estimates hardly correlated with those errors. They describe
the procedure, and not the one model that you fitted. Lesson 12 looks into this.
"""

# %% [markdown] lang="ja" translates="f4aae24e"
r"""
本文の 12 通りの設定では、入れ子にしても推定はよくなりませんでした。真の誤差とのずれの大きさは、平均して入れ子ありで 18、入れ子なしで 16 です。最終モデルは 60 人で学習しますが、交差検証では 48 人で学習するため、どちらの値にも悲観的な偏りが加わります。入れ子なしの値では、これが選択による楽観的な偏りとたまたま相殺していました。

一方、役に立たない直線から選ぶ場合、入れ子なしの値は平均で 26 も小さすぎ、ベースラインより悪いモデルがよいモデルに見えてしまいます。**入れ子が重要になるのは、候補が多く、シグナルが弱い場合です。** シグナルの強さは事前にはわからないことが多いので、入れ子にしておくのが安全です。ただし、それで推定の精度が上がるわけではありません。

本文の設定で、推定値 ± 2 SE の区間が最終モデルの真の誤差を含んだのは、95% ではなく 83% のクリニックでした。また、推定値と真の誤差にはほとんど相関がありません。評価しているのは手順であって、手元の 1 つのモデルではないのです。この点はレッスン 12 で詳しく調べます。
"""

# %% [markdown] lang="en" role="question"
r"""
The clinic asks about "97, with a standard error of 18". What does that standard error express?

- [ ] That most patients' squared errors will be between 61 and 133
  > That is a rough range for the *mean* squared error. Single patients vary far more.
- [x] That another 60 patients of this clinic would have given a different estimate
  > That is the only uncertainty that it measures, and it tends to understate it.
- [ ] That the model may do somewhat worse in another hospital
  > It may, but the standard error does not measure that. You would need data from several hospitals, and to hold out whole ones.
"""

# %% [markdown] lang="ja" translates="babb9245"
r"""
クリニックから、「97（標準誤差 18）」の標準誤差は何を表すのかと尋ねられました。正しいのはどれでしょうか。

- [ ] 大半の患者の二乗誤差が 61〜133 に収まること
  > これは二乗誤差の平均についての、おおまかな範囲です。個々の患者の値は、はるかに大きくばらつきます。
- [x] このクリニックの別の 60 人で調べれば、推定値が変わること
  > 標準誤差が表すのはこの不確かさだけで、しかも小さめに出る傾向があります。
- [ ] 別の病院では、性能がいくらか落ちるかもしれないこと
  > その可能性はありますが、この標準誤差には含まれません。調べるには、複数の病院のデータを集め、病院単位で取り分ける必要があります。
"""

# %% [markdown] lang="en"
r"""
Replace the analyst's conclusion. In five to seven sentences, tell the clinic's director how the model was evaluated, how well it predicts, and how
far that figure can be trusted. The director has seen the 3.7, and will want to know why it has changed. Use only what a real analysis would know.
"""

# %% [markdown] lang="ja" translates="621e5004"
r"""
分析者の結論を書き直してください。モデルをどう評価したか、どの程度予測できるか、その数値をどこまで信頼できるかを、院長に向けて 5〜7 文で説明します。院長は 3.7 という値をすでに見ているので、なぜ変わったのかも知りたいはずです。実際の分析でわかることだけを使ってください。
"""

# %% [markdown] lang="en" role="answer" points=4
r"""
The earlier MSE of 3.7 relied on the top-up dose, which is set after the outcome is known, and on other visits by the patients being predicted. We
removed that column, held out whole patients, and repeated the choice of markers and settings without them, by nested cross-validation. For a new
patient we estimate an MSE of 97 (standard error 18), a typical miss of about 10 mmHg. Always predicting the average scores 140, or about 12 mmHg, so
the gain is 43 (standard error 18): promising, but modest and uncertain. These standard errors rest on 60 patients and are probably too small, and they
say nothing about other clinics. Before the model guides any dose, we should freeze it and test it on newly recruited patients.
"""

# %% [markdown] lang="ja" translates="50f017f2"
r"""
以前の MSE 3.7 は、結果がわかったあとで決まる追加の投与量と、予測する患者自身の別の来院記録に頼った値でした。そこでこの列を除き、患者を丸ごと取り分け、マーカーと設定の選択もその患者を使わずにやり直す、入れ子の交差検証法で評価しました。新しい患者での MSE は 97（標準誤差 18）と推定され、典型的な予測のずれは約 10 mmHg です。常に平均を答えた場合は 140（約 12 mmHg）なので、改善量は 43（標準誤差 18）であり、有望ですが大きくはなく、不確かです。この標準誤差は 60 人に基づくもので、おそらく小さめであり、ほかのクリニックについては何もいえません。投与の判断に使う前に、モデルを固定し、新たに集めた患者で検証すべきです。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: explains the 3.7 by at least two of the flaws.
- 1 point: says that whole patients were held out, and that selection and tuning were done without them.
- 1 point: gives the nested estimate with its uncertainty, beside the baseline.
- 1 point: states a true limit of the estimate, and does not present the interval as a 95% guarantee.
"""

# %% [markdown] lang="ja" translates="341a1ec6"
r"""
- 1 点：3.7 という値が出た理由として、問題を 2 つ以上挙げている。
- 1 点：患者を丸ごと取り分け、変数選択と調整をその患者を使わずに行ったと述べている。
- 1 点：入れ子の推定値を、その不確かさとともに、ベースラインと並べて示している。
- 1 点：推定の限界を正しく述べ、区間を 95% の保証として扱っていない。
"""

# %% [markdown] lang="en"
r"""
## Your own data

Now edit the next cell to point at a CSV file with a number, or a yes or no, to predict. Until you do, it uses lesson 4's cars, keeping those of one name together.
This part is not marked. Three questions come first, and no code can answer them:

1. Which columns will be unknown when the prediction is due? Put them in `ignore`, along with serial numbers and dates.
2. Do several rows belong to one subject? Name that column in `subject`, or else use `None`.
3. Are you predicting the future? Then these shuffled folds are wrong: use lesson 3's rolling origin.

`read_table` reads CSV files as Excel saves them, of up to 20 MB. Clear any private output before you share this notebook.
"""

# %% [markdown] lang="ja" translates="0beb321d"
r"""
## 手元のデータで試す

次のセルを書き換えて、予測したい数値（または「はい・いいえ」のような 2 値）を含む CSV ファイルを指定してください。書き換えるまでは、レッスン 4 の自動車のデータを、同じ車名の行をまとめて使います。この部分は採点されません。まず、コードでは答えられない 3 つの問いを考えます。

1. 予測する時点でわからない列はどれでしょうか。通し番号や日付とともに、`ignore` に入れます。
2. 同じ個体の行が複数あるでしょうか。あればその列を `subject` に指定し、なければ `None` にします。
3. 予測したいのは将来でしょうか。そうなら、シャッフルした分割は不適切です。レッスン 3 のローリング・オリジン法を使ってください。

`read_table` は、Excel で保存した CSV（20 MB まで）をそのまま読み込めます。ノートブックを共有する前に、公開できない出力は消してください。
"""

# %%
table = read_table(DATA / "auto.csv", text=["origin"])  # or, say, read_table("sales.csv")
own = as_problem(table, target="mpg", subject="name", ignore=[])
print(own.summary)

# %% [markdown] lang="en"
r"""
Check that summary against what you expected. (`origin` is a code for a region, so we asked for it as text.) Filling gaps and encoding text both learn from the data, so they go inside each candidate's pipeline.
The candidates are nearest neighbours and ridge regression, which shrinks the least-squares coefficients towards zero. Add any others before you look at the result.
"""

# %% [markdown] lang="ja" translates="a2f0a77d"
r"""
表示された概要が想定どおりか確認してください（`origin` は地域を表す符号なので、文字列として読み込みました）。欠測値の補完も文字列の数値化もデータから学ぶ手順なので、各候補のパイプラインの中に入れます。候補は、最近傍法とリッジ回帰（係数を 0 に向けて縮小する最小二乗法）です。ほかの候補を加えるなら、結果を見る前にしてください。
"""

# %%
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import OneHotEncoder


def prepared(model):
    """A pipeline that fills gaps, scales numbers and encodes text, then fits the model."""
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    text = OneHotEncoder(handle_unknown="ignore", max_categories=20, sparse_output=False)
    return make_pipeline(make_column_transformer((numbers, ~own.is_text), (text, own.is_text)), model)


if yours := check.ready("folds_by_subject", "nested_cv", "baseline_errors", "subject_mean_and_se"):
    pipelines = {
        "light ridge": prepared(Ridge(1)),
        "heavy ridge": prepared(Ridge(100)),
        "5 neighbours": prepared(KNeighborsRegressor(5)),
    }
    own_folds = yours.folds_by_subject(own.subjects, 5, np.random.default_rng(0))
    own_errors, own_winners = yours.nested_cv(pipelines, own.X, own.y, own_folds)
    own_report = report(yours, own_errors, yours.baseline_errors(own.y, own_folds), own.subjects)
    print("Winners:", *own_winners, sep="\n  ")
    display(own_report)

# %% role="claims"
assert own_report.loc["gain", "estimate"] > 5 * own_report.loc["gain", "SE"]

# %% [markdown] lang="en"
r"""
For the cars, the gain is many standard errors above zero. If yours is not, that is a finding too. If your error is almost zero, look for a leak.

## Recap

Five questions audit a score, whether someone else's or your own.

1. Will every predictor be known when the prediction is due?
2. Are the held-out rows as new as the real cases will be?
3. Is every step that learns from the data inside the loop?
4. Did the rows that gave the score also choose the winner?
5. Does it beat a baseline, and by how many standard errors?

| In R | In Python |
| --- | --- |
| `read.csv("f.csv", fileEncoding = "CP932")` | `read_table("f.csv")` |
| `which(id %in% batch)` | `np.flatnonzero(np.isin(ids, batch))` |
| `rsample::group_vfold_cv(d, id, v = 5)` | `GroupKFold(5, shuffle=True).split(X, groups=ids)` |
| `rsample::nested_cv(d, outside, inside)` (makes the splits) | `cross_val_predict(GridSearchCV(...), X, y)` (also fits) |
| `tapply(errors, id, mean)` | `pd.Series(errors).groupby(ids).mean()` |
"""

# %% [markdown] lang="ja" translates="77d4e0a9"
r"""
自動車のデータでは、改善量は標準誤差の何倍もあります。手元のデータでそうならなかったとしても、それも一つの結果です。逆に誤差がほぼ 0 だったら、情報の漏れを疑ってください。

## まとめ

ほかの人の評価も自分の評価も、次の 5 つの問いで点検できます。

1. どの説明変数も、予測する時点でわかっているでしょうか。
2. 検証データは、実際に予測する対象と同じくらい「新しい」でしょうか。
3. データから学ぶ手順は、すべてループの内側にあるでしょうか。
4. 誤差の評価に使った行を、候補の選択にも使っていないでしょうか。
5. ベースラインより誤差が小さいでしょうか。その差は標準誤差の何倍でしょうか。

| R | Python |
| --- | --- |
| `read.csv("f.csv", fileEncoding = "CP932")` | `read_table("f.csv")` |
| `which(id %in% batch)` | `np.flatnonzero(np.isin(ids, batch))` |
| `rsample::group_vfold_cv(d, id, v = 5)` | `GroupKFold(5, shuffle=True).split(X, groups=ids)` |
| `rsample::nested_cv(d, outside, inside)`（分割の作成のみ） | `cross_val_predict(GridSearchCV(...), X, y)`（学習も実行） |
| `tapply(errors, id, mean)` | `pd.Series(errors).groupby(ids).mean()` |
"""

# %% [markdown] lang="en"
r"""
## References

- Kaufman, Rosset, Perlich and Stitelman (2012). Leakage in data mining: formulation, detection, and avoidance. *ACM Transactions on Knowledge Discovery from Data* 6(4).
- Varma and Simon (2006). Bias in error estimation when using cross-validation for model selection. *BMC Bioinformatics* 7, 91.
- Wainer and Cawley (2021). Nested cross-validation when selecting classifiers is overzealous for most practical applications. *Expert Systems with Applications* 182, 115222.
"""

# %% [markdown] lang="ja" translates="2576d5ff"
r"""
## 参考文献

- Kaufman, Rosset, Perlich and Stitelman (2012). Leakage in data mining: formulation, detection, and avoidance. *ACM Transactions on Knowledge Discovery from Data* 6(4).
- Varma and Simon (2006). Bias in error estimation when using cross-validation for model selection. *BMC Bioinformatics* 7, 91.
- Wainer and Cawley (2021). Nested cross-validation when selecting classifiers is overzealous for most practical applications. *Expert Systems with Applications* 182, 115222.
"""
