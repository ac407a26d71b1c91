# %% [markdown] lang="en"
r"""
# 4 · Cross-validation

**Can every row be used to fit a model, and also to judge it?**

A holdout makes you choose. Set aside few rows and the score is noisy; set aside many and too few are left for fitting.
Cross-validation lets the rows take turns. You will build it, use it to tune three kinds of
model, and learn when its winner is really a tie. Then you will watch it find a pattern in pure noise.

You need lessons 1 and 2, and about 90 minutes. For help, run `check.hint("4A")`, with the exercise's label.
"""

# %% [markdown] lang="ja" translates="b83577b8"
r"""
# 4 · 交差検証法

**すべての行を、学習にも評価にも使うことはできるでしょうか。**

ホールドアウト法にはジレンマがあります。取り分ける行が少なければ評価がばらつき、多ければ学習に使うデータが足りなくなります。交差検証法（クロスバリデーション）では、各行を学習と評価に交代で使います。このレッスンでは、これを実装して 3 種類のモデルの調整に使い、誤差の差に意味があるかどうかの判断の仕方を学びます。最後に、使い方を誤ると、ただのノイズから規則性を「発見」してしまうことを確かめます。

レッスン 1 と 2 を前提とします。所要時間の目安は 90 分です。`check.hint("4A")` のように演習の番号を指定すると、ヒントが表示されます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.datasets import load_auto
from foldwise.explorer import explore
from foldwise.learners import LeastSquares, NearestNeighbours, Polynomial
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("04_cross_validation")

# %% [markdown] lang="en"
r"""
## A setting that fitting cannot choose

Least squares finds a polynomial's coefficients, but someone must first fix its degree $K$. Such a setting is a
**tuning parameter**. The training error cannot choose it, since it always favours the highest degree, and the test set must
stay unused until the end. So the choice has to come from the training rows alone.

We follow an example from 「性能評価」 (*Performance evaluation*), the Japanese lecture chapter behind lessons 1 to 5:
predict the fuel economy of 392 cars from their horsepower. Think of these cars as the training rows.
"""

# %% [markdown] lang="ja" translates="a6e350cb"
r"""
## 当てはめでは決められない設定

多項式の係数は最小二乗法で求まりますが、次数 $K$ はあらかじめ決めておかなければなりません。このような設定を**調整パラメータ**（チューニングパラメータ）と呼びます。訓練誤差では常に最も複雑なモデルが選ばれてしまい、テストデータは最終評価まで使えません。つまり、訓練データだけで決めるしかありません。

レッスン 1〜5 のもとになった講義資料「性能評価」の例にならい、392 台の自動車の燃費を馬力から予測します。この 392 台が訓練データだと考えてください。
"""

# %%
auto = load_auto()
auto.head(6)

# %% [markdown] lang="en"
r"""
Like the chapter, we standardise both variables. Always guessing the mean then has an MSE of about 1.
"""

# %% [markdown] lang="ja" translates="9371785c"
r"""
講義資料と同じく、両方の変数を標準化します。すると、常に平均で予測したときの MSE がほぼ 1 になり、これが目安になります。
"""

# %%
pair = auto[["horsepower", "mpg"]]
standardised = (pair - pair.mean()) / pair.std()
X, y = standardised[["horsepower"]].to_numpy(), standardised["mpg"].to_numpy()

fig, ax = plt.subplots()
ax.scatter(X, y, color="0.25", alpha=0.5, s=16)
ax.set(xlabel="horsepower (standardised)", ylabel="mpg (standardised)", title="392 cars")
plt.show()

# %% [markdown] lang="en"
r"""
The relation is curved. Whether it needs more than a parabola is hard to say by eye.

## Taking turns

Cut the rows into $D$ groups, called **folds**. Hold out the first, fit to the others, and measure the error on the
rows held out. Put it back, and do the same with the second, and so on. This is **$D$-fold cross-validation**.
(Libraries say "K-fold", but our $K$ is the degree.) Five or ten folds are usual. The chapter takes eight, because 392
rows make exactly eight blocks of 49.
"""

# %% [markdown] lang="ja" translates="d4b89eb2"
r"""
関係は曲線的です。しかし、2 次式で十分かどうかは、目で見てもわかりません。

## 交代で検証する

行を $D$ 個のグループに分けます。その一つひとつを**フォールド**（fold）と呼びます。最初のフォールドを検証データとして取り分け、残りで学習し、取り分けた行で誤差を測ります。それを戻して 2 つ目でも同じことを行い、最後まで続けます。これが **$D$ 分割交差検証法**です（ライブラリでは K-fold と呼ばれますが、この講座の $K$ は次数です）。分割数は 5 か 10 が一般的です。講義資料では、392 行が 49 行ずつに割り切れることから 8 としています。
"""

# %%
blocks = list(np.arange(392).reshape(8, 49))

fig, ax = plt.subplots(figsize=(7, 2.8))
ax.barh(range(1, 9), 392, color="C5", alpha=0.5, label="fit to these rows")
ax.barh(range(1, 9), 49, left=[rows[0] for rows in blocks], color="C3", label="score on these")
ax.set(xlabel="row number", ylabel="round", xlim=(0, 392), ylim=(8.6, 0.4), yticks=range(1, 9))
ax.legend(ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
ax.grid(False)
plt.show()

# %% role="claims"
assert len(auto) == 392 and round(np.mean(y**2), 2) == 1

# %% [markdown] lang="en"
r"""
Each car is scored exactly once, by a fit that never saw it. Your own data will seldom divide
so neatly, and a careless cut silently loses the remainder.
"""

# %% [markdown] lang="ja" translates="04d9d716"
r"""
図を縦に見ると、どの行も、その行を学習に使っていないモデルによってちょうど 1 回ずつ評価されています。ただし、実際のデータがこれほどきれいに割り切れることはまれで、不用意に切ると余りの行が知らないうちに抜け落ちます。
"""

# %% [markdown] lang="en"
r"""
Write `make_folds(n, n_folds, rng=None)`. Return a list of `n_folds` folds, each a list or array of row numbers. Every
number from 0 to `n - 1` must be in exactly one fold, and every fold must have at least `n // n_folds` rows. The
remainder may go to any folds.

If `rng` is a NumPy random generator, use it, and no other randomness, to shuffle the rows first. If it is `None`, use no
randomness: cut the rows into blocks, or deal them out like cards.
"""

# %% [markdown] lang="ja" translates="f8d37324"
r"""
`make_folds(n, n_folds, rng=None)` を書いてください。`n_folds` 個のフォールドからなるリストを返します。各フォールドは行番号のリストまたは配列です。0 から `n - 1` までの番号がちょうど 1 つのフォールドに入り、どのフォールドも `n // n_folds` 行以上になるようにします。余りの行はどのフォールドに入れてもかまいません。

`rng` に NumPy の乱数生成器が渡されたら、その生成器だけを使って、先に行をシャッフルします。`None` のときは乱数を使いません。先頭から順に区切っても、トランプのように 1 行ずつ配ってもかまいません。
"""

# %% role="exercise"
from foldwise.reference import make_folds

# %% [markdown] lang="en"
r"""
Here are eleven rows in three folds, without and with shuffling. Find each number once.
"""

# %% [markdown] lang="ja" translates="5adb1398"
r"""
11 行を 3 分割した結果を、シャッフルなしとありで表示します。どの番号も 1 回ずつ現れることを確かめてください。
"""

# %%
if yours := check.ready("make_folds"):
    for generator in [None, np.random.default_rng(0)]:
        print(*yours.make_folds(11, 3, generator))

# %% [markdown] lang="en"
r"""
## From folds to a score

Write $\text{MSE}_{K,d}$ for the MSE on fold $d$ of the degree-$K$ polynomial fitted without that fold. The
**cross-validation error**, or CV error, is their mean:

$$\text{CV}_K = \frac{1}{D}\sum_{d=1}^{D} \text{MSE}_{K,d}.$$

Compute it for each $K$, take the lowest, and refit that degree to all the rows. The $D$ fits are thrown away. What they
scored was a *recipe*, "fit degree $K$ to about this many rows", and not any one curve.
"""

# %% [markdown] lang="ja" translates="d41d64df"
r"""
## 交差検証誤差

フォールド $d$ を除いて当てはめた $K$ 次式の、フォールド $d$ での MSE を $\text{MSE}_{K,d}$ と書きます。その平均が**交差検証誤差**（CV 誤差）です。

$$\text{CV}_K = \frac{1}{D}\sum_{d=1}^{D} \text{MSE}_{K,d}$$

これを $K$ ごとに計算して最小のものを選び、その次数のモデルをすべての行から再推定します。途中の $D$ 個のモデルは捨てます。評価したのは特定の曲線ではなく、「この程度の行数に $K$ 次式を当てはめる」という手順です。
"""

# %% [markdown] lang="en"
r"""
Write `fold_errors(learner, X, y, folds)`. The array `X` has shape `(n, p)`, `y` has shape `(n,)`, and `folds` is a list of
arrays of row numbers, with every row in exactly one. Train with `learner.fit(X, y)` and predict with `learner.predict(X)`, on the appropriate rows.

For each fold, fit to all the other rows and find the MSE on the fold. Return these errors as a list or array, in the
order of `folds`.
"""

# %% [markdown] lang="ja" translates="c58ba19d"
r"""
`fold_errors(learner, X, y, folds)` を書いてください。配列 `X` の形は `(n, p)`、`y` の形は `(n,)` で、`folds` は行番号の配列のリストです。どの行も、ちょうど 1 つのフォールドに入っています。適切な行を選んで、`learner.fit(X, y)` で学習し、`learner.predict(X)` で予測します。

フォールドごとに、残りのすべての行で学習し、そのフォールドでの MSE を求めます。求めた誤差を、`folds` と同じ順のリストまたは配列で返してください。
"""

# %% role="exercise"
from foldwise.reference import fold_errors

# %% [markdown] lang="en"
r"""
Here are the chapter's degrees 1 to 5, fold by fold. scikit-learn gives the same mean, with a minus sign so that higher is always better.
"""

# %% [markdown] lang="ja" translates="05f77118"
r"""
講義資料と同じ 1〜5 次について、フォールドごとの誤差を表示します。scikit-learn でも同じ平均が得られます。ただし scikit-learn は、大きいほどよい値になるように、誤差に負の符号を付けて返します。
"""

# %%
from sklearn.model_selection import KFold, cross_val_score

MSE = "neg_mean_squared_error"
degrees = pd.RangeIndex(1, 11, name="K")


def block_errors(yours):
    """Your errors on the eight blocks: a row for each degree, and a column for each fold."""
    errors = [yours.fold_errors(Polynomial(K), X, y, blocks) for K in degrees]
    return pd.DataFrame(errors, index=degrees, columns=pd.RangeIndex(1, 9, name="fold"))


if yours := check.ready("fold_errors"):
    by_fold = block_errors(yours)
    chapter = by_fold.loc[:5].round(2)
    for K in chapter.index:
        chapter.loc[K, "their mean"] = by_fold.loc[K].mean()
        chapter.loc[K, "scikit-learn"] = -cross_val_score(Polynomial(K), X, y, cv=8, scoring=MSE).mean()
    display(chapter.round(5))

# %% role="claims"
assert np.allclose(chapter["their mean"], chapter["scikit-learn"])
assert chapter["their mean"].idxmin() == 5 and round(chapter["their mean"][5], 5) == 0.35284
assert (by_fold[[7, 8]].min(axis=1) > by_fold.loc[:, :6].max(axis=1)).all()
assert (by_fold[7] / by_fold[6]).min() > 4

# %% [markdown] lang="en"
r"""
Degree 5 is lowest, with 0.35284, as in the chapter. (The chapter's formula shows a sum, with the wrong index, but its words and its code take the mean.)

Now read *across* the table. At every degree, the error on fold 7 is more than four times that on fold 6. Why?

## The order of the rows
"""

# %% [markdown] lang="ja" translates="d26bfacb"
r"""
講義資料と同じく、5 次が 0.35284 で最小になりました（講義資料の数式は添字の誤った合計になっていますが、本文とコードでは平均をとっています）。

今度は表を横に見てください。どの次数でも、フォールド 7 の誤差はフォールド 6 の 4 倍を超えています。なぜでしょうか。

## 行の並び順
"""

# %%
fig, ax = plt.subplots()
ax.scatter(auto.index, auto["mpg"], color="0.7", s=12)
for rows in blocks:
    level, years = auto["mpg"][rows].mean(), auto["year"][rows]
    ax.hlines(level, rows[0], rows[-1], color="C3", linewidth=3)
    ax.text(rows.mean(), 48, f"'{years.min()}-{years.max()}\n{level:.1f}", ha="center", color="C3")
ax.set(
    xlabel="row number",
    ylabel="miles per gallon",
    ylim=(5, 55),
    title="Each block's model years and mean mpg",
)
plt.show()

# %% role="claims"
levels = [round(auto["mpg"][rows].mean(), 1) for rows in blocks]
assert auto["year"].is_monotonic_increasing and (min(levels), max(levels)) == (17.9, 32.1)
for rows in blocks[6:]:
    others = Polynomial(2).fit(np.delete(X, rows), np.delete(y, rows))
    assert np.mean(y[rows] - others.predict(X[rows])) > 0.4

# %% [markdown] lang="en"
r"""
The file is sorted by year. The blocks are periods, with means from 17.9 to 32.1 mpg, and the latest cars go further
on the same horsepower than a fit to the rest expects.

So the folds decide which question you ask. Blocks ask how well we predict *a period that we have not seen*. Shuffled
folds ask how well we predict *another car from the same mix of years*. Neither is a forecast: for that, as in lesson 3,
the training rows must all come first.

## A fair comparison

Every candidate must be scored on the same folds. And since degree 5 was the highest that we tried, we
should try more. **A winner at the edge of the grid means that the search is not finished.**
"""

# %% [markdown] lang="ja" translates="0f274d8e"
r"""
このファイルは年式の順に並んでいます。各ブロックは特定の時期にあたり、平均燃費は 17.9 から 32.1 mpg まで開きがあります。最も新しい時期の車は、同じ馬力でも、残りのデータから予測されるより燃費がよいのです。

つまり、フォールドの作り方によって、何を評価するかが変わります。連続したブロックで測れるのは「学習に使っていない時期の車」の予測誤差、シャッフルした場合に測れるのは「同じ年式構成から選んだ別の 1 台」の予測誤差です。どちらも将来の予測ではありません。それを評価するなら、レッスン 3 のように、訓練データをすべて過去に置く必要があります。

## 公平な比較

候補はすべて、同じフォールドで評価しなければなりません。また、5 次は候補の中で最大の次数だったので、候補も広げましょう。**探索範囲の端が選ばれたときは、その先も調べる必要があります。**
"""

# %% [markdown] lang="en"
r"""
Write `cv_errors(learners, X, y, n_folds, rng)`. Here `learners` is a dict from names to learners, and `X` and `y` are as
before. Return a dict from the same names to their CV errors.

Shuffle with `rng` to make `n_folds` folds, by the rules of Exercise 4A, and score **every learner on the same
folds**. You may average the folds' MSEs, or all $n$ squared errors. You may call your earlier functions, if they are right.
"""

# %% [markdown] lang="ja" translates="2bac7913"
r"""
`cv_errors(learners, X, y, n_folds, rng)` を書いてください。`learners` は名前をキー、学習器を値とする辞書で、`X` と `y` は先ほどと同じです。同じ名前をキー、CV 誤差を値とする辞書を返します。

演習 4A と同じ条件で、`rng` でシャッフルして `n_folds` 個のフォールドを作り、**すべての学習器を同じフォールドで**評価します。フォールドごとの MSE を平均しても、$n$ 個の二乗誤差をまとめて平均してもかまいません。正解済みであれば、これまでに書いた関数を呼び出してもかまいません。
"""

# %% role="exercise"
from foldwise.reference import cv_errors

# %% [markdown] lang="en" role="predict"
r"""
We try degrees 1 to 10 on ten shuffles. Will the CV errors be higher or lower than with the blocks?

- [ ] Higher
  > Shuffling loses no information. It gives every fit some cars from each year.
- [ ] The same, apart from chance
  > That would hold if the file were in random order. This one is sorted by year.
- [x] Lower
  > Each held-out car now has others of its year in the training rows, so the question is easier.
"""

# %% [markdown] lang="ja" translates="3e233d74"
r"""
1〜10 次を、10 通りのシャッフルで評価します。CV 誤差は、連続したブロックの場合と比べてどうなるでしょうか。

- [ ] 大きくなる
  > シャッフルしても情報は失われません。どの回の訓練データにも、すべての年式の車が入るようになります。
- [ ] 偶然の変動を除けば変わらない
  > 行がもともとランダムな順ならそうなります。しかし、このファイルは年式の順に並んでいます。
- [x] 小さくなる
  > 検証する車と同じ年式の車が訓練データに入るので、予測は易しくなります。
"""

# %%
polynomials = {K: Polynomial(K) for K in degrees}

if yours := check.ready("fold_errors", "cv_errors"):
    runs = [yours.cv_errors(polynomials, X, y, 8, np.random.default_rng(seed)) for seed in range(10)]
    shuffled = pd.DataFrame(runs, columns=degrees).T

    fig, ax = plt.subplots()
    ax.plot(shuffled, color="C0", alpha=0.5, linewidth=1)
    ax.lines[0].set_label("ten shuffles")
    ax.plot(block_errors(yours).mean(axis=1), "o-", color="C3", label="blocks")
    ax.set(xlabel="degree K", ylabel="CV error", xticks=degrees, title="One big step, then little change")
    ax.legend()
    plt.show()

# %% role="claims"
block_means = by_fold.mean(axis=1)
assert block_means.idxmin() == 7 and block_means.round(4).loc[[2, 7]].tolist() == [0.3594, 0.3477]
assert (shuffled.max(axis=1) < block_means).all() and (shuffled.idxmin() == 7).sum() >= 8

# %% [markdown] lang="en"
r"""
On the wider grid the blocks prefer degree 7, and so do most shuffles.

Try it. With two folds, each fit sees only half of the cars, and the higher degrees become unstable. With more folds, the shuffles agree better.
"""

# %% [markdown] lang="ja" translates="e0ea2e30"
r"""
候補を広げると、ブロックでは 7 次が選ばれ、シャッフルでもたいていは 7 次が選ばれます。

スライダーで確かめてみましょう。2 分割では 1 回の学習に半数の車しか使えず、高い次数の誤差が不安定になります。分割数を増やすほど、シャッフルによる違いは小さくなります。
"""


# %%
def draw_folds(folds=2):
    fig, ax = plt.subplots()
    for seed in range(6):
        cut = KFold(folds, shuffle=True, random_state=seed)
        curve = [-cross_val_score(Polynomial(K), X, y, cv=cut, scoring=MSE).mean() for K in degrees]
        ax.plot(degrees, curve, color="C0", alpha=0.6, linewidth=1)
    ax.set(xlabel="degree K", ylabel="CV error", xticks=degrees, ylim=(0.29, 0.45))
    ax.set_title(f"Six shuffles into {folds} folds")
    return fig


explore(draw_folds, folds={"number of folds": [2, 3, 5, 10, 20]})

# %% [markdown] lang="en" role="question"
r"""
Suppose that degree 7 were lowest in 1,000 shuffles out of 1,000. What would that show?

- [ ] It would be lowest on another sample of cars too
  > Every shuffle reuses the same 392 cars, with the same peculiarities. Shuffling cannot tell you about other samples.
- [x] For these cars, its first place does not depend on the shuffle
  > Repeating removes the variation between splits. The variation between samples remains.
- [ ] Its lead is large
  > A tiny lead can be very steady, when each repeat uses the same rows.
"""

# %% [markdown] lang="ja" translates="a2c76137"
r"""
仮に、1,000 通りのシャッフルのすべてで 7 次の誤差が最小だったとします。ここから何が言えるでしょうか。

- [ ] 別の自動車の標本でも 7 次が最小になる
  > どのシャッフルも同じ 392 台を使うので、この標本にたまたま生じた偏りは、どの回にも共通です。別の標本のことはわかりません。
- [x] この 392 台については、7 次が最小という結果はシャッフルによらない
  > 繰り返しで除けるのは分割による変動だけで、標本による変動は残ります。
- [ ] 7 次とほかの次数の差は大きい
  > 毎回同じ行を使っていれば、ごく小さな差でも安定して現れます。
"""

# %% [markdown] lang="en"
r"""
## Is the winner really better?

On the blocks, degree 7 scores 0.3477 and degree 2 scores 0.3594. To judge that gap we need its **standard error** (SE).
Both degrees faced the same folds, so we can subtract fold by fold. For $D$ differences with standard deviation $s$,

$$\text{SE} = \frac{s}{\sqrt{D}}.$$

The formula assumes independent values, and ours are not, since the training sets overlap. Treat it as a rough guide,
often too small, and not as a significance test.
"""

# %% [markdown] lang="ja" translates="3b6d8db8"
r"""
## その差に意味はあるか

ブロックでの誤差は、7 次が 0.3477、2 次が 0.3594 です。この差を判断するには、差の**標準誤差**（SE）が必要です。2 つの次数は同じフォールドで評価されているので、フォールドごとに差をとれます。$D$ 個の差の標準偏差を $s$ とすると、次のようになります。

$$\text{SE} = \frac{s}{\sqrt{D}}$$

この式は値どうしの独立性を仮定していますが、訓練データが重なっているので、実際には独立ではありません。有意性の検定ではなく、小さめに出ることの多い、おおまかな目安と考えてください。
"""

# %% [markdown] lang="en"
r"""
Write `paired_difference(errors_a, errors_b)`. The two arrays hold two models' errors on the same folds, in the same order.
Return the pair `(mean, se)` for the differences, a minus b. In the standard deviation you may divide by $D - 1$ or by $D$.
"""

# %% [markdown] lang="ja" translates="12061a3e"
r"""
`paired_difference(errors_a, errors_b)` を書いてください。2 つの配列には、2 つのモデルの同じフォールドでの誤差が、同じ順に入っています。a から b を引いた差について、`(mean, se)` の組を返します。標準偏差の分母は $D - 1$ でも $D$ でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import paired_difference

# %% [markdown] lang="en"
r"""
We make two comparisons. Beside each paired SE is the unpaired one, which combines the two models' separate SEs.
"""

# %% [markdown] lang="ja" translates="83c934d1"
r"""
2 組の比較を行います。対応のある SE の隣に、対応を無視して各モデルの SE から合成した値も示します。
"""

# %%
if yours := check.ready("fold_errors", "paired_difference"):
    by_fold = block_errors(yours)
    gaps = pd.DataFrame(columns=["mean gap", "paired SE", "unpaired SE"], dtype=float)
    for a, b in [(1, 2), (2, 7)]:
        first, second = by_fold.loc[a], by_fold.loc[b]
        gap, se = yours.paired_difference(first.to_numpy(), second.to_numpy())
        gaps.loc[f"K = {a} minus K = {b}"] = gap, se, np.sqrt(first.sem() ** 2 + second.sem() ** 2)
    display(gaps.round(3))

# %% role="claims"
from scipy.stats import ttest_rel

assert gaps.round(3).iloc[:, :2].to_numpy().tolist() == [[0.105, 0.026], [0.012, 0.011]]
assert gaps.iloc[0, 2] > gaps.iloc[0, 0] and (by_fold.loc[1] > by_fold.loc[2]).all()
assert np.isclose(gap / se, ttest_rel(by_fold.loc[2], by_fold.loc[7]).statistic)

# %% [markdown] lang="en"
r"""
The parabola beats the line on all eight folds, by four standard errors. Without pairing, the differences between the blocks would have
hidden even that. Degree 7 beats the parabola by about one standard error, so these data do not clearly separate them.

When errors are this close, many analysts take the simpler model. The **one-standard-error rule** makes that a habit:
find the lowest CV error, add the SE *of that model's own* fold errors, and choose the simplest model at or under that
limit. It is a convention, not a theorem.
"""

# %% [markdown] lang="ja" translates="5fa3c9ec"
r"""
2 次式の誤差は 8 つのフォールドすべてで直線より小さく、差は標準誤差の 4 倍です。対応を無視すると、この差でさえブロック間の違いに埋もれてしまいます。一方、7 次式と 2 次式の差は標準誤差 1 つ分ほどしかなく、このデータでは両者にはっきりした優劣はつけられません。

誤差がこれほど近いなら、単純なモデルをとるのが一般的です。それを手順にしたのが **1 標準誤差ルール**です。最小の CV 誤差に、そのモデル自身のフォールドごとの誤差から求めた SE を足して上限とし、上限以下で最も単純なモデルを選びます。これは定理ではなく、慣習です。
"""

# %% [markdown] lang="en"
r"""
Write `one_se_choice(candidates, errors)`. The array `candidates` holds whole-number settings, ordered from the simplest model to the most
complex. The array `errors` has one row per candidate and one column per fold, of which there are at least three. Return the **setting** that the rule chooses.
Again, either divisor is fine for the standard deviation. One candidate has the lowest mean error, and none lies exactly on the rule's limit.
"""

# %% [markdown] lang="ja" translates="8c5bd2f3"
r"""
`one_se_choice(candidates, errors)` を書いてください。配列 `candidates` には、整数の設定値が単純なモデルから複雑なモデルの順に入っています。配列 `errors` は、各行が 1 つの候補、各列が 1 つのフォールド（3 個以上）に対応します。ルールが選ぶ**設定値**を返してください。ここでも、標準偏差の分母はどちらでもかまいません。誤差の平均が最小の候補は 1 つだけで、平均がルールの上限にちょうど等しい候補はありません。
"""

# %% role="exercise"
from foldwise.reference import one_se_choice

# %%
if yours := check.ready("fold_errors", "one_se_choice"):
    by_fold = block_errors(yours)
    choice = yours.one_se_choice(degrees.to_numpy(), by_fold.to_numpy())
    means, ses = by_fold.mean(axis=1), by_fold.sem(axis=1)

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    left.errorbar(degrees, means, ses, fmt="o", elinewidth=1, capsize=3, label="CV error ± 1 SE")
    left.axhline(means[7] + ses[7], linestyle="--", color="C3", label="the limit, set by K = 7")
    left.set(xlabel="degree K", ylabel="CV error", xticks=degrees, title=f"The rule chooses K = {choice}")
    left.legend(loc="upper right")

    grid = np.linspace(X.min(), X.max(), 200)
    right.scatter(X, y, color="0.75", s=10)
    for K in [2, 7]:
        right.plot(grid, Polynomial(K).fit(X, y).predict(grid), label=f"K = {K}")
    right.set(
        xlabel="horsepower (standardised)", ylabel="mpg (standardised)", title="The two fits to all the cars"
    )
    right.legend()
    plt.show()

# %% role="claims"
assert choice == 2
for seed in range(10):
    folds = make_folds(392, 8, np.random.default_rng(seed))
    assert one_se_choice(degrees, np.array([fold_errors(Polynomial(K), X, y, folds) for K in degrees])) == 2

# %% [markdown] lang="en"
r"""
Everything but the line is under the limit, so we take the parabola, as we do with each of the ten shuffles. On the right, the two curves nearly
agree where most of the cars are. They differ most at the ends, where there are few.
"""

# %% [markdown] lang="ja" translates="e8e43258"
r"""
直線以外はすべて上限以下なので、2 次式を選びます。10 通りのシャッフルでも、選ばれるのはすべて 2 次です。右の図を見ると、2 本の曲線はデータの多い範囲ではほぼ重なり、違いが大きいのはデータの少ない端のほうです。
"""

# %% role="claims"
apart = abs(Polynomial(2).fit(X, y).predict(X) - Polynomial(7).fit(X, y).predict(X))
assert np.median(apart) < 0.1 and X[apart.argmax(), 0] in (X.min(), X.max())

# %% [markdown] lang="en" role="question"
r"""
In the left panel, the bars of degrees 1 and 2 overlap. Yet we found the parabola clearly better. How can both be true?

- [ ] They cannot, so the paired SE must be too small
  > It may be somewhat too small, but the parabola is better on all eight folds. The bars answer another question.
- [ ] The bars would separate with more shuffles
  > These are blocks, with no shuffling. The bars are long because the blocks differ.
- [x] Hard folds are hard for both models
  > That shared variation makes each bar long, and cancels in the difference. Compare two models by their paired difference.
"""

# %% [markdown] lang="ja" translates="1da2506b"
r"""
左の図では、1 次と 2 次のエラーバーが重なっています。ところが先ほどは、2 次式のほうが明らかによいと結論しました。これはどう説明できるでしょうか。

- [ ] 矛盾しているので、対応のある SE が小さすぎるはずだ
  > 多少は小さめかもしれませんが、2 次式は 8 つのフォールドすべてで誤差が小さいのです。エラーバーが表しているのは別のものです。
- [ ] シャッフルの回数を増やせば、エラーバーは離れる
  > これはシャッフルをしていないブロックの結果です。エラーバーが長いのは、ブロックどうしが異なるためです。
- [x] 予測しにくいフォールドは、どちらのモデルにとっても予測しにくい
  > この共通の変動がエラーバーを長くしますが、差をとれば相殺されます。2 つのモデルは、対応のある差で比べてください。
"""

# %% role="claims"
assert means[1] - ses[1] < means[2] + ses[2]

# %% [markdown] lang="en"
r"""
## Any learner, any setting

Nothing in your code knows about polynomials. Each tree of a **random forest** cuts the range of horsepower into pieces, or leaves, and more leaves allow a
more jagged fit. A **support vector machine** (SVM) for regression ignores errors within a margin $\varepsilon$, and a wider margin gives a flatter fit.
"""

# %% [markdown] lang="ja" translates="bb734ec6"
r"""
## ほかの学習器の調整

ここまでに書いたコードは、多項式に限らず使えます。**ランダムフォレスト**の個々の決定木は、馬力の範囲をいくつかの区間（葉）に分けます。葉が多いほど、細かく変動する関数になります。回帰用の**サポートベクトルマシン**（SVM）は、マージン $\varepsilon$ 以内の誤差を無視します。マージンが広いほど、平らな関数になります。
"""

# %%
from sklearn.ensemble import RandomForestRegressor
from sklearn.svm import SVR

forests = {str(m): RandomForestRegressor(15, max_leaf_nodes=m, random_state=0) for m in [2, 4, 8, 16, 32, 64]}
machines = {str(margin): SVR(epsilon=margin) for margin in [0.1, 0.3, 0.6, 1.0, 1.5]}

if yours := check.ready("cv_errors"):
    # The same seed gives the same folds.
    forest = pd.Series(yours.cv_errors(forests, X, y, 8, np.random.default_rng(0)))
    svm = pd.Series(yours.cv_errors(machines, X, y, 8, np.random.default_rng(0)))
    parabola = yours.cv_errors(polynomials, X, y, 8, np.random.default_rng(0))[2]

    fig, axes = plt.subplots(1, 2, figsize=(8, 3.2), sharey=True)
    forest.plot(ax=axes[0], marker="o", title="Random forest", xlabel="leaves per tree", ylabel="CV error")
    svm.plot(ax=axes[1], marker="o", title="Support vector machine", xlabel="margin ε")
    for ax in axes:
        line = ax.axhline(parabola, linestyle=":", color="0.4", label="parabola")
    axes[0].legend(handles=[line])
    plt.show()

# %% role="claims"
assert forest.idxmin() in ("8", "16") and 0 < parabola - forest.min() < 0.03
assert forest["2"] > 0.4 and svm["1.5"] > 0.6 and abs(svm.iloc[:3] - parabola).max() < 0.01

# %% [markdown] lang="en"
r"""
Tiny trees and wide margins fit too crudely. The forest does best with 8 to 16 leaves, where its error is about 5% below the parabola's, on average over shuffles. Remember that the lowest of many
noisy scores tends to be too low: to report the winner's error, use rows that took no part in the choice.

## A discovery in pure noise

Here are 50 patients, 2,000 measurements on each, and an outcome, all from a random generator. An analyst keeps the ten
measurements most correlated with the outcome, then cross-validates a regression on those.
"""

# %% [markdown] lang="ja" translates="d305a1fa"
r"""
葉が少なすぎてもマージンが広すぎても、当てはめは粗くなります。ランダムフォレストは葉の数が 8〜16 のときに最もよく、誤差は 2 次式より 5% ほど小さくなります（シャッフルを変えたときの平均）。ただし、ばらつきのある多数の値の最小値は、小さめに偏ります。選んだモデルの誤差を報告するときは、選択に使っていない行で評価してください。

## ノイズの中の「発見」

患者 50 人について、2,000 項目の測定値と 1 つの目的変数があるとします。値はすべて乱数で作ります。ある分析者が、目的変数との相関が最も強い 10 項目を選び、それを使った回帰を交差検証法で評価しました。
"""

# %% [markdown] lang="en" role="predict"
r"""
Always guessing the mean has a CV error near 1. What will the analyst's CV error be?

- [x] Well below 1
  > The columns were chosen with the help of the rows that are later held out.
- [ ] Near 1, since there is nothing to find
  > A fair test would find nothing. But which rows were used to choose the ten columns?
- [ ] Well above 1, since the model fits noise
  > That is its error on new patients. The held-out rows here are not entirely new to it.
"""

# %% [markdown] lang="ja" translates="2b76f7b2"
r"""
常に平均で予測した場合の CV 誤差は約 1 です。この分析者の CV 誤差はどうなるでしょうか。

- [x] 1 を大きく下回る
  > 列を選ぶときに、あとで検証に回す行も使っているからです。
- [ ] 規則性はないので、1 前後になる
  > 正しく評価すれば何も見つかりません。では、10 列を選ぶのに使ったのはどの行だったでしょうか。
- [ ] ノイズに適合するので、1 を大きく上回る
  > 新しい患者での誤差はそうなります。しかし、ここでの検証データは、このモデルにとって完全に新しいデータではありません。
"""

# %%
from sklearn.feature_selection import SelectKBest, f_regression

rng = np.random.default_rng(1)
noise, outcome = rng.normal(size=(50, 2000)), rng.normal(size=50)
top_ten = SelectKBest(f_regression, k=10).fit_transform(noise, outcome)

scores = pd.DataFrame(columns=["MSE"], dtype=float)
for name, learner, columns in [
    ("always guess the mean", Polynomial(0), noise[:, :1]),
    ("select, then cross-validate", LeastSquares(), top_ten),
]:
    scores.loc[name] = -cross_val_score(learner, columns, outcome, cv=5, scoring=MSE).mean()
scores.round(2)

# %% role="claims"
assert scores["MSE"].round(2).tolist() == [1.04, 0.47]

# %% [markdown] lang="en"
r"""
The error has fallen from 1.04 to 0.47, and no fit ever saw its held-out rows. But the *selection* did. Among 2,000 columns
some match the outcome by chance, and these ten were picked for matching it on all 50 patients, including those held out
later. This is **leakage**. Every step that learns from the data belongs inside the loop.
"""

# %% [markdown] lang="ja" translates="0da5b8e4"
r"""
誤差は 1.04 から 0.47 に下がりました。どの回でも、係数の推定には検証データを使っていません。しかし、変数選択には使っています。2,000 列もあれば、偶然に目的変数と相関する列があります。この 10 列は、あとで検証に回される患者も含めた 50 人全員での相関が強かったから選ばれました。これが**情報の漏れ**（リーク）です。データから何かを学ぶ手順は、すべてループの内側に入れなければなりません。
"""

# %% [markdown] lang="en"
r"""
Write `screened_fold_errors(learner, X, y, folds, n_keep)`. The arguments and the result are as in Exercise 4B, but in
each round use only `n_keep` columns of `X`: those with the largest **absolute** Pearson correlation with `y` on that round's
training rows. The columns may be in any order, and you may assume that every column varies on those rows.
"""

# %% [markdown] lang="ja" translates="d8c05554"
r"""
`screened_fold_errors(learner, X, y, folds, n_keep)` を書いてください。引数と戻り値は演習 4B と同じですが、各回で使うのは `X` のうち `n_keep` 列だけです。その回の訓練データで、`y` とのピアソンの相関係数の**絶対値**が大きい列から選びます。列の順序は問いません。訓練データの中で値が一定の列はないものとします。
"""

# %% role="exercise"
from foldwise.reference import screened_fold_errors

# %% [markdown] lang="en"
r"""
In scikit-learn, a **pipeline** joins the two steps into one learner, so that both are refitted in each round. And since we
made this world, we can also test the analyst's model on 1,000 new patients.
"""

# %% [markdown] lang="ja" translates="7789431e"
r"""
scikit-learn では、**パイプライン**で 2 つの手順を 1 つの学習器にまとめると、毎回どちらも再学習されます。また、人工データなので、分析者のモデルを新しい患者 1,000 人で試すこともできます。
"""

# %%
from sklearn.pipeline import make_pipeline

pipeline = make_pipeline(SelectKBest(f_regression, k=10), LeastSquares())
new_noise, new_outcome = rng.normal(size=(1000, 2000)), rng.normal(size=1000)

if yours := check.ready("screened_fold_errors"):
    fifths = list(np.arange(50).reshape(5, 10))
    by_hand = yours.screened_fold_errors(LeastSquares(), noise, outcome, fifths, 10)
    library = -cross_val_score(pipeline, noise, outcome, cv=5, scoring=MSE)
    misses = new_outcome - pipeline.fit(noise, outcome).predict(new_noise)
    scores.loc["select inside the folds (yours)"] = by_hand.mean()
    scores.loc["select inside the folds (pipeline)"] = library.mean()
    scores.loc["1,000 new patients"] = np.mean(misses**2)

    ax = scores["MSE"].plot.barh(color=["0.7", "C3", "C0", "C0", "0.25"], figsize=(6, 2.6), width=0.7)
    ax.bar_label(ax.containers[0], fmt="%.2f", padding=3)
    ax.set(xlabel="MSE", ylim=(4.6, -0.6), xlim=(0, 1.8), title="Only the leak looks like a discovery")
    plt.show()

# %% role="claims"
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

assert np.allclose(by_hand, library) and round(library.mean(), 2) == 1.18
assert scores["MSE"].iloc[4] > max(1.2, np.mean((new_outcome - outcome.mean()) ** 2))
inside = make_pipeline(StandardScaler(), Polynomial(5))
in_mpg = -cross_val_score(inside, pair[["horsepower"]], pair["mpg"], cv=8, scoring=MSE)
assert np.allclose(in_mpg / pair["mpg"].var(), by_fold.loc[5], rtol=1e-10)
ridges = [Ridge(), make_pipeline(StandardScaler(), Ridge())]
assert not np.allclose(*(cross_val_score(ridge, X, y, cv=8, scoring=MSE) for ridge in ridges))

# %% [markdown] lang="en"
r"""
Done properly, cross-validation gives 1.18, worse than guessing the mean, and the new patients confirm that the model is useless. This is no special sample:
on 100 others the leak beat the mean every time, and the two methods averaged about 0.5 and 1.4.
"""

# %% [markdown] lang="ja" translates="b8156e2f"
r"""
正しく行った交差検証法の誤差は 1.18 で、平均で予測するよりも悪い値です。新しい患者での結果も、このモデルが役に立たないことを裏づけています。これは特別な標本ではありません。別の 100 組の標本でも、漏れのある方法は毎回、平均での予測よりよく見えました。誤差の平均は、漏れのある方法で約 0.5、正しい方法で約 1.4 でした。
"""

# %% [markdown] lang="en" role="question"
r"""
At the start, we standardised horsepower using all 392 cars. For which learner would scaling inside the folds give exactly the same errors?

- [x] The least-squares polynomial
  > With an intercept, it draws the same curve in any units of horsepower. So this leak was harmless.
- [ ] Ridge regression, which shrinks coefficients towards zero
  > The size of a coefficient depends on its column's units, and so does the shrinking. Put the scaler in the pipeline.
- [ ] None: every use of held-out rows changes the result
  > It is a safe habit to assume so. But a least-squares fit with an intercept absorbs any shift or change of units.
"""

# %% [markdown] lang="ja" translates="37e6b39e"
r"""
最初に、392 台すべてを使って馬力を標準化しました。標準化を各回の訓練データで行っても、誤差がまったく変わらないのはどの学習器でしょうか。

- [x] 最小二乗法の多項式
  > 切片があれば、馬力の単位をどう変えても同じ曲線になります。したがって、この漏れに実害はありません。
- [ ] 係数を 0 に向けて縮小するリッジ回帰
  > 係数の大きさは列の単位に依存するので、縮小の度合いも変わります。標準化もパイプラインに入れてください。
- [ ] どれでもない。検証データを使えば必ず結果が変わる
  > そう考えておくのは安全な習慣です。しかし、切片のある最小二乗法は、原点や単位の変更をすべて吸収します。
"""

# %% [markdown] lang="en"
r"""
A colleague has 80 tumour samples and 5,000 genes. They keep the 20 genes most correlated with growth rate, then run 10-fold
cross-validation on 30 model settings. They write: "The best has a CV error of 0.41 and the second best, which is much simpler, has 0.42,
so the best is clearly better, and its error on new patients will be 0.41."

Reply in four to six sentences. Give two separate reasons why 0.41 is probably too low, with a repair for each, and say
how you would judge the gap between the two models.
"""

# %% [markdown] lang="ja" translates="99c9e440"
r"""
同僚が、80 個の腫瘍検体と 5,000 個の遺伝子のデータを持っています。増殖速度との相関が最も強い 20 個の遺伝子を選んでから、30 通りのモデル設定を 10 分割交差検証法で比べ、こう書いてきました。「1 位の CV 誤差は 0.41、ずっと単純な 2 位は 0.42 だ。だから 1 位のほうが明らかに優れており、新しい患者での誤差は 0.41 になる。」

4〜6 文で返事を書いてください。0.41 がおそらく小さすぎる理由を 2 つ、それぞれの対策とともに挙げ、2 つのモデルの差をどう判断するかを述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The 20 genes were chosen using all 80 samples, so the held-out samples helped to pick their own predictors; with 5,000 genes
that can produce a good score from noise alone. Repeat the selection inside each round, on the training samples only. Even
then, the lowest of 30 noisy scores tends to be too low, so estimate the winner's error on samples that took no part in the
choice. To judge the gap, score both models on the same folds and compare the mean of the fold-by-fold differences with its
standard error. Unless it is well over that rough measure, the data do not clearly separate them, and I would take the simpler model.
"""

# %% [markdown] lang="ja" translates="3c5d834a"
r"""
20 個の遺伝子は 80 検体すべてを使って選ばれているので、検証用の検体の情報が変数選択に入っており、遺伝子が 5,000 個もあればノイズだけでもよいスコアが出ます。変数選択は、各回の訓練データだけを使ってやり直すべきです。それでも、ばらつきのある 30 個のスコアの最小値は小さめに偏るので、1 位の誤差は、選択に使っていない検体で推定する必要があります。差については、2 つのモデルを同じフォールドで評価し、フォールドごとの差の平均をその標準誤差と比べます。このおおまかな目安を十分に超えないかぎり、はっきりした優劣はつけられないので、私なら単純なほうを選びます。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: selecting genes on all the samples leaks, and selection must be repeated inside each round.
- 1 point: the minimum over 30 settings is optimistic, and needs a separate test set or an outer cross-validation.
- 1 point: weighs the gap against a standard error, by a paired comparison or the one-standard-error rule.
"""

# %% [markdown] lang="ja" translates="490b0a57"
r"""
- 1 点：全検体での遺伝子の選択は情報の漏れであり、選択を各回の内側で行うべきだと述べている。
- 1 点：30 通りの設定の最小値は楽観的であり、別のテストデータか外側の交差検証が必要だと述べている。
- 1 点：対応のある比較または 1 標準誤差ルールにより、差を標準誤差と照らして判断している。
"""

# %% [markdown] lang="en"
r"""
## Recap

- Cross-validation scores every row once, with a fit that has not seen it. The CV error is the mean over the folds.
- The folds set the question. Look at how the rows are sorted before you cut them.
- Give all the candidates the same folds, and widen the grid if the winner is at its edge.
- Weigh a gap against its paired standard error. When it is small, prefer the simpler model.
- Whatever learns from the data, including the choice of columns, goes inside the loop.

Why stop at eight folds? Lesson 5 gives every row a fold of its own.

| In R | In Python |
| --- | --- |
| `scale(x)` | `(x - x.mean()) / x.std(ddof=1)` |
| `sample(n)` | `rng.permutation(n)` (counts from 0) |
| `data[(d*m + 1):((d+1)*m), ]` | `X[d*m:(d+1)*m]` (leaves out the end) |
| `data[-rows, ]` | `np.delete(X, rows, axis=0)`, never `X[-rows]` |
| `which.min(errors)` | `np.argmin(errors)` (a position, from 0) |
"""

# %% [markdown] lang="ja" translates="ed6f93e8"
r"""
## まとめ

- 交差検証法では、どの行も、その行を学習に使っていないモデルで 1 回ずつ評価されます。CV 誤差は、フォールドごとの誤差の平均です。
- 何を評価するかは、フォールドの作り方で決まります。分割する前に、行の並び順を確認しましょう。
- すべての候補に同じフォールドを使い、探索範囲の端が選ばれたら範囲を広げましょう。
- 差は、対応のある標準誤差と照らして判断します。差が小さければ、単純なモデルを選びます。
- 列の選択も含め、データから学ぶ手順はすべてループの内側に入れます。

レッスン 5 では、分割数を限界まで増やし、1 行を 1 つのフォールドにします。

| R | Python |
| --- | --- |
| `scale(x)` | `(x - x.mean()) / x.std(ddof=1)` |
| `sample(n)` | `rng.permutation(n)`（0 から数えます） |
| `data[(d*m + 1):((d+1)*m), ]` | `X[d*m:(d+1)*m]`（終端は含みません） |
| `data[-rows, ]` | `np.delete(X, rows, axis=0)`（`X[-rows]` ではありません） |
| `which.min(errors)` | `np.argmin(errors)`（0 から数えた位置） |
"""

# %% [markdown] lang="en"
r"""
## References

- Stone (1974). Cross-validatory choice and assessment of statistical predictions. *Journal of the Royal Statistical Society B* 36, 111–147.
- Hastie, Tibshirani and Friedman (2009). *The Elements of Statistical Learning*, 2nd edition. Springer. Section 7.10 has the one-standard-error rule and the selection leak.
- Bengio and Grandvalet (2004). No unbiased estimator of the variance of K-fold cross-validation. *Journal of Machine Learning Research* 5, 1089–1105.
"""

# %% [markdown] lang="ja" translates="beb775f4"
r"""
## 参考文献

- Stone (1974). Cross-validatory choice and assessment of statistical predictions. *Journal of the Royal Statistical Society B* 36, 111–147.
- Hastie, Tibshirani and Friedman (2009). *The Elements of Statistical Learning*, 2nd edition. Springer.（邦訳『統計的学習の基礎』共立出版）7.10 節に、1 標準誤差ルールと、変数選択による漏れの解説があります。
- Bengio and Grandvalet (2004). No unbiased estimator of the variance of K-fold cross-validation. *Journal of Machine Learning Research* 5, 1089–1105.
"""
