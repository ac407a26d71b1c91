# %% [markdown] lang="en"
r"""
# 13 · Prediction intervals

**Does 90% mean 90%?**

A city's bicycle scheme must decide how many bicycles to have ready. "About 300 hires" is less useful than "between 210 and 390, nine times out of ten". In this lesson you will turn any model's
predictions into such intervals, with a guarantee that needs no normal distribution. Then you will see two ways in which a 90% interval can fail just when it is needed.

You need lessons 2 to 4. Allow about 90 minutes. If you are stuck, run `check.hint("13A")` in a new cell, with the
exercise's label.
"""

# %% [markdown] lang="ja" translates="337cbc6f"
r"""
# 13 · 予測区間

**90% 区間には、本当に 90% が入るのでしょうか。**

ある都市のシェアサイクル事業者は、自転車を何台用意するかを決めなければなりません。「貸出は約 300 件」という予測より、「10 回中 9 回は 210 件から 390 件の間」という予測のほうが役に立ちます。このレッスンでは、どんなモデルの予測からでも、正規分布を仮定せずに保証付きの区間を作る方法を学びます。そのうえで、90% 区間が肝心な場面で大きく外れる状況を 2 つ見ます。

レッスン 2〜4 を前提とします。所要時間の目安は 90 分です。行き詰まったら、新しいセルで `check.hint("13A")` のように演習の番号を指定してください。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.datasets import load_bikeshare
from foldwise.explorer import explore
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("13_prediction_intervals")

# %% [markdown] lang="en"
r"""
## Hires by the hour

Each row is one hour of 2011 in Washington, DC, and `bikers` is the number of hires. The columns `casual` and `registered` count the hires by occasional users and by members. Temperature (`temp`) and humidity (`hum`)
run from 0 to 1, and we add `wet`, which is 1 in rain or snow.
"""

# %% [markdown] lang="ja" translates="b1184601"
r"""
## 1 時間ごとの貸出件数

各行は 2011 年のワシントン D.C. での 1 時間に対応し、`bikers` がその間の貸出件数です。`casual` は一時利用者の、`registered` は会員の貸出件数です。気温 `temp` と湿度 `hum` は 0〜1 の値に変換されています。さらに、雨か雪なら 1 となる列 `wet` を加えます。
"""

# %%
bikes = load_bikeshare()
bikes["wet"] = np.where(bikes["weathersit"].str.contains("rain"), 1, 0)
y, hours = bikes["bikers"].to_numpy(), bikes["hr"].to_numpy()
bikes[["day", "hr", "workingday", "temp", "hum", "wet", "casual", "registered", "bikers"]].head()

# %% [markdown] lang="en" role="question"
r"""
An analyst regresses `bikers` on all the other columns. On held-out rows, the predictions are exact. What has happened?

- [ ] The model has overfitted
  > Overfitting gives small errors on the training rows and larger ones on held-out rows. These rows were held out.
- [x] Two columns add up to the outcome
  > `bikers` is `casual` plus `registered`, and neither is known until the hour is over. No split can detect this leak, so we leave both out.
- [ ] Hires are very easy to predict
  > People are never exactly predictable. When an error is zero, look for the outcome among the predictors.
"""

# %% [markdown] lang="ja" translates="b26bc87e"
r"""
ある分析者が、`bikers` をほかのすべての列に回帰したところ、学習に使っていない行でも予測が完全に的中しました。何が起きたのでしょうか。

- [ ] モデルが過剰適合した
  > 過剰適合では、訓練データでの誤差は小さく、それ以外の行での誤差は大きくなります。今回は、学習に使っていない行での結果です。
- [x] 2 つの列の和が目的変数になっている
  > `bikers` は `casual` と `registered` の和で、どちらもその 1 時間が終わるまでわかりません。この情報の漏れはどう分割しても検出できないので、2 列とも除きます。
- [ ] 貸出件数は非常に予測しやすい
  > 人の行動を完全に予測することはできません。誤差が 0 になったら、説明変数に正解が紛れ込んでいないかを疑いましょう。
"""

# %% [markdown] lang="en"
r"""
Our regression gives each hour of the day its own level, its own effect of a working day and its own slope for temperature. It also uses humidity and rain. We divide the rows at random into three sets: 3,000 to
train on, 1,999 **calibration rows** to measure the model's misses, and the rest as a test.
"""

# %% [markdown] lang="ja" translates="75950d22"
r"""
回帰モデルでは、切片、平日の効果、気温の傾きを時刻ごとに推定し、湿度と降水の有無も説明変数に加えます。行は無作為に 3 つに分けます。3,000 行は訓練データ、1,999 行はモデルの誤差を測るための**較正データ**（キャリブレーションデータ）、残りはテストデータです。
"""

# %%
import statsmodels.formula.api as smf

FORMULA = "bikers ~ C(hr) * (workingday + temp) + hum + wet"
train, calibration, test = np.split(np.random.default_rng(0).permutation(len(y)), [3000, 4999])
regression = smf.ols(FORMULA, bikes.iloc[train]).fit()
predictions = regression.predict(bikes).to_numpy()
residuals = y - predictions

fig, ax = plt.subplots()
ax.scatter(predictions[calibration], residuals[calibration], s=8, alpha=0.4)
ax.axhline(0, color="0.25", linewidth=1)
ax.set(xlabel="predicted hires", ylabel="residual", title="The calibration rows")
plt.show()

# %% role="claims"
assert (bikes["casual"] + bikes["registered"] == y).all()
assert predictions[calibration].min() < 0
busy = predictions > np.median(predictions)
assert residuals[busy].std() > 1.5 * residuals[~busy].std()

# %% [markdown] lang="en"
r"""
A **prediction interval** is a range for one new outcome. Its **coverage** is the share of new outcomes that fall inside. The textbook interval for a regression assumes normal noise with one variance for all rows, and
these residuals spread out as the prediction grows. Some predictions are even negative. Can a model this rough still give a valid interval?

## An interval from ranks

Call the size of a miss, $|y - \hat y|$, its **score**. We have $n$ calibration scores, and a new row will bring one more. Suppose that the $n + 1$ rows are **exchangeable**: every order of them is equally likely, as it
is after a random split. Then the new score is equally likely to be the smallest, the second smallest, and so on.
"""

# %% [markdown] lang="ja" translates="8bae26e7"
r"""
**予測区間**は、新しい 1 つの観測値が入る範囲を示します。新しい観測値が区間に入る割合が**被覆率**です。回帰分析の通常の予測区間は、誤差項が等分散の正規分布に従うと仮定しています。しかし、この残差は予測値が大きいほど広がっています。予測値が負になる行さえあります。このように粗いモデルからでも、妥当な区間を作れるでしょうか。

## 順位から区間を作る

予測の外れの大きさ $|y - \hat y|$ を**スコア**と呼びます。較正データのスコアが $n$ 個あり、新しい行からもう 1 個得られます。この $n + 1$ 行が**交換可能**である、つまりどの並び順も同じ確率で起こるとします。無作為に分割したデータは、この条件を満たします。すると、新しいスコアが最小になる確率も、2 番目になる確率も、どの順位になる確率も等しくなります。
"""

# %% [markdown] lang="en" role="question"
r"""
You have 9 calibration scores, and there are no ties. What is the chance that a new score is below the largest of them?

- [ ] 100%
  > The new row could be the worst of all ten. It is as likely to be as any other row.
- [x] 90%
  > Of its ten possible ranks, only the last is above all nine.
- [ ] 8/9, or about 89%
  > That counts only the nine old scores. With the new one there are ten possible ranks.
- [ ] It depends on the distribution of the scores
  > Ranks do not. Whatever the distribution, each of the ten rows is equally likely to have the largest score.
"""

# %% [markdown] lang="ja" translates="5adfa28e"
r"""
較正データのスコアが 9 個あり、同じ値はないとします。新しいスコアがその最大値を下回る確率はいくらでしょうか。

- [ ] 100%
  > 新しい行のスコアが、10 個の中で最大になることもあります。その確率は、ほかのどの行とも同じです。
- [x] 90%
  > ありうる 10 通りの順位のうち、9 個すべてを上回るのは最後の 1 通りだけです。
- [ ] 8/9（約 89%）
  > それは元の 9 個だけで数えた値です。新しいスコアを加えると、順位は 10 通りあります。
- [ ] スコアの分布による
  > 順位は分布に依存しません。どんな分布でも、10 行のどれが最大になる確率も同じです。
"""

# %% [markdown] lang="en"
r"""
In general, the new score is at most the $k$-th smallest calibration score with probability $k / (n + 1)$, or more if there are ties. For a coverage of at least $c$, take

$$k = \lceil (n + 1)\,c \rceil,$$

where the brackets mean rounding up. That score, $q$, is the **conformal quantile**, and $\hat y \pm q$ is the **split conformal** interval. If $k$ is more than $n$, there are too few scores to promise so much, and $q$ is infinite.
"""

# %% [markdown] lang="ja" translates="5f42a78c"
r"""
一般に、新しいスコアが、較正データの小さいほうから $k$ 番目のスコア以下になる確率は $k / (n + 1)$ です（同じ値がありうる場合はそれ以上）。被覆率を $c$ 以上にするには、次のようにとります。

$$k = \lceil (n + 1)\,c \rceil$$

ここで $\lceil\ \rceil$ は切り上げを表します。この $k$ 番目のスコア $q$ を**共形分位点**と呼び、$\hat y \pm q$ を区間とする方法を**分割共形予測**（スプリット・コンフォーマル予測）といいます。$k$ が $n$ を超える場合は、その被覆率を保証するにはスコアが足りないので、$q$ は無限大とします。
"""

# %% [markdown] lang="en"
r"""
Write `conformal_quantile(scores, coverage)`. The array `scores` is in no particular order, and `coverage` is a fraction such as 0.9. Return the $k$-th smallest score, or `np.inf` if $k$ is more than their number.
"""

# %% [markdown] lang="ja" translates="be297025"
r"""
`conformal_quantile(scores, coverage)` を書いてください。配列 `scores` の並び順は任意で、`coverage` は 0.9 などの割合です。小さいほうから $k$ 番目のスコアを返します。$k$ がスコアの個数を超える場合は `np.inf` を返してください。
"""

# %% role="exercise"
from foldwise.reference import conformal_quantile

# %% [markdown] lang="en"
r"""
We try your interval on the test rows, beside the textbook interval from statsmodels.
"""

# %% [markdown] lang="ja" translates="25bbde93"
r"""
この区間をテストデータで試し、statsmodels による通常の予測区間と比べます。
"""


# %%
def coverage_and_width(lower, upper):
    """The coverage of intervals for the test rows, and their mean width."""
    return np.mean((lower <= y[test]) & (y[test] <= upper)), np.mean(upper - lower)


textbook = regression.get_prediction(bikes.iloc[test]).conf_int(obs=True, alpha=0.1)

if yours := check.ready("conformal_quantile"):
    q = yours.conformal_quantile(abs(residuals[calibration]), 0.9)
    results = pd.DataFrame(columns=["coverage", "mean width"], dtype=float)
    results.loc["split conformal"] = coverage_and_width(predictions[test] - q, predictions[test] + q)
    results.loc["textbook (statsmodels)"] = coverage_and_width(textbook[:, 0], textbook[:, 1])
    display(results.round(3))

# %% role="claims"
assert (
    abs(results["coverage"] - 0.9).max() < 0.015
    and round(q) == 91
    and q == np.sort(abs(residuals[calibration]))[1799]
)

# %% [markdown] lang="en"
r"""
The interval is the prediction $\pm$ 91 hires, and it covers about 90%. Here the textbook interval does as well, although nothing guaranteed that.

The guarantee is an average over calibration sets, and you have only one. For independent rows, its own coverage follows a beta distribution. Move the slider: with 19 calibration rows, a 90% interval may really be an 80% one.
"""

# %% [markdown] lang="ja" translates="c72de89f"
r"""
区間は「予測値 $\pm$ 91 件」で、被覆率は約 90% です。ここでは通常の予測区間も同程度の成績ですが、そちらには保証がありません。

共形予測の保証は、較正データを取り直したときの平均についてのものです。実際に使う較正データは 1 組だけで、各行が独立なら、そのときの被覆率はベータ分布に従います。スライダーを動かしてみてください。較正データが 19 行しかないと、90% 区間の実際の被覆率が 80% になることもあります。
"""

# %%
from scipy.stats import beta

RANKS = {19: 18, 49: 45, 199: 180, 499: 450, 1999: 1800}  # k for a coverage of 90%, at each n


def draw_spread(n=19):
    spread = beta(RANKS[n], n + 1 - RANKS[n])
    grid = np.linspace(0.6, 1, 400)
    fig, ax = plt.subplots(figsize=(7, 2.8))
    ax.fill_between(grid, spread.pdf(grid), alpha=0.6)
    ax.axvline(0.9, linestyle="--", color="0.25", linewidth=1)
    ax.set(xlabel="coverage with one calibration set", ylabel="probability density")
    ax.set_title(f"n = {n}: {spread.cdf(0.85):.0%} of calibration sets cover less than 85%")
    return fig


explore(draw_spread, n={"calibration rows": list(RANKS)})

# %% role="claims"
assert all(conformal_quantile(np.arange(1, n + 1), 0.9) == k for n, k in RANKS.items())
assert beta(18, 2).cdf(0.8) > 0.05

# %% [markdown] lang="en"
r"""
## Any learner

The argument never used the regression. It only needs the model to treat calibration rows and new rows alike, which means that it was fitted to neither. From here on we pass the rank $k$ directly: for our 1,999 rows and 90%, it is 1,800.
"""

# %% [markdown] lang="ja" translates="cfb83e7e"
r"""
## どんな学習器にも使える

ここまでの議論に、回帰モデルの性質は使っていません。必要なのは、モデルにとって較正データと新しい行が同等であること、つまり、どちらも学習に使っていないことだけです。以下では順位 $k$ を直接指定します。較正データが 1,999 行で被覆率が 90% なら、$k$ は 1,800 です。
"""

# %% [markdown] lang="en"
r"""
Write `conformal_interval(learner, X, y, train, calibration, X_new, rank)`. The arrays `train` and `calibration` hold row numbers of `X` and `y`. Call `learner.fit` once, on the training rows. The half-width is the `rank`-th smallest score
of the calibration rows, where rank 1 is the smallest.

Return the pair `(lower, upper)`, each with one limit for every row of `X_new`.
"""

# %% [markdown] lang="ja" translates="98b1f074"
r"""
`conformal_interval(learner, X, y, train, calibration, X_new, rank)` を書いてください。配列 `train` と `calibration` には、`X` と `y` の行番号が入っています。`learner.fit` は、訓練用の行で 1 回だけ呼びます。区間の半幅は、較正用の行のスコアのうち、小さいほうから `rank` 番目の値です（最小値が 1 番目）。

`X_new` の各行の下限と上限を、`(lower, upper)` の組で返してください。
"""

# %% role="exercise"
from foldwise.reference import conformal_interval

# %% [markdown] lang="en" role="predict"
r"""
We give your function a random forest. Then, to save rows, we calibrate it on its own *training* rows. What will that second interval cover?

- [x] Far less than 90%
  > A forest nearly reproduces its training rows, so the interval is much too narrow.
- [ ] About 90%, since the guarantee holds for any learner
  > For any learner that has not seen the calibration rows. Training scores and new scores are not exchangeable.
- [ ] More than 90%, since the forest knows those rows well
  > It does know them well, so their scores are small. Small scores make a narrow interval.
"""

# %% [markdown] lang="ja" translates="8904ebbe"
r"""
この関数にランダムフォレストを渡します。次に、データを節約しようとして、*訓練データ*そのもので較正してみます。2 つ目の区間の被覆率はどうなるでしょうか。

- [x] 90% を大きく下回る
  > ランダムフォレストは訓練データをほぼ再現するので、区間が狭くなりすぎます。
- [ ] 保証はどんな学習器でも成り立つので、約 90%
  > 成り立つのは、較正データを学習に使っていない場合です。訓練データのスコアと新しいスコアは、交換可能ではありません。
- [ ] よく学習した行で較正するので、90% を上回る
  > よく学習した行ではスコアが小さくなり、区間は狭くなります。
"""

# %%
from sklearn.ensemble import RandomForestRegressor

X = bikes[["hr", "workingday", "temp", "hum", "wet"]].to_numpy()
forest = RandomForestRegressor(20, random_state=0)

if yours := check.ready("conformal_interval"):
    forests = pd.DataFrame(columns=["coverage", "mean width"], dtype=float)
    limits = yours.conformal_interval(forest, X, y, train, calibration, X[test], 1800)
    forests.loc["calibrated on other rows"] = coverage_and_width(*limits)

    by_forest = forest.fit(X[train], y[train]).predict(X)
    too_small = np.quantile(abs(y - by_forest)[train], 0.9)
    limits = by_forest[test] - too_small, by_forest[test] + too_small
    forests.loc["calibrated on training rows (wrong)"] = coverage_and_width(*limits)
    display(forests.round(3))

# %% role="claims"
(honest, honest_width), (reused, reused_width) = forests.to_numpy()
assert abs(honest - 0.9) < 0.015 and 0.62 < reused < 0.7 and honest_width < 0.9 * 2 * q

# %% [markdown] lang="en"
r"""
Calibrated properly, the forest also covers about 90%, with narrower intervals than the regression. A better model gives narrower intervals, not higher coverage, so always report both. Calibrated on its training rows, it covers only
about two thirds.

## Ninety percent of what?

The guarantee is **marginal**: it is about a row picked at random from all the hours of the year. But the scheme's manager cares about the evening rush, and so wants **conditional** coverage: 90% among the rows at 5 pm.
"""

# %% [markdown] lang="ja" translates="b92ce4a1"
r"""
正しく較正すれば、ランダムフォレストでも被覆率は約 90% で、区間は回帰モデルより狭くなります。モデルがよくなると、被覆率が上がるのではなく区間が狭くなるので、必ず両方を報告しましょう。訓練データで較正した場合の被覆率は、3 分の 2 程度しかありません。

## 何に対する 90% か

保証されているのは**周辺被覆率**、つまり 1 年のすべての時間から無作為に選んだ 1 行についての被覆率です。しかし、運営者が気にしているのは夕方のラッシュです。必要なのは、17 時台の行に限ったときの被覆率、すなわち**条件付き被覆率**です。
"""

# %% [markdown] lang="en"
r"""
Write `coverage_by_group(y, lower, upper, groups)`. The four arrays have one value for each row, and `groups` holds labels, which are whole numbers from 0 up. An outcome that equals a limit is covered.

Return each group's coverage as a list or array, from the smallest label to the largest.
"""

# %% [markdown] lang="ja" translates="27c30855"
r"""
`coverage_by_group(y, lower, upper, groups)` を書いてください。4 つの配列には行ごとの値が入っており、`groups` は 0 以上の整数のラベルです。上限または下限に等しい値は、区間に入っているとみなします。

グループごとの被覆率を、ラベルの小さい順に、リストまたは配列で返してください。
"""

# %% role="exercise"
from foldwise.reference import coverage_by_group

# %% [markdown] lang="en" role="predict"
r"""
The regression's interval covers 90% of all the test rows. What does it cover at 5 pm?

- [ ] About 90%, by the guarantee
  > The guarantee is for the average over all hours. Some hours can be far below it, if others are above.
- [x] About 60%
  > One width has to serve both 4 am and 5 pm.
- [ ] Nearly 100%, since rush hours are regular
  > Their timing is regular, but their size varies by hundreds of hires. The interval is no wider then than at night.
"""

# %% [markdown] lang="ja" translates="809d67ad"
r"""
回帰モデルの区間は、テストデータ全体では 90% を含んでいます。17 時台に限ると、被覆率はどうなるでしょうか。

- [ ] 保証があるので約 90%
  > 保証されるのは、すべての時刻を通した平均です。90% を上回る時刻があれば、大きく下回る時刻があってもかまわないのです。
- [x] 約 60%
  > 午前 4 時にも午後 5 時にも、同じ幅の区間を使っています。
- [ ] ラッシュは規則的なので、ほぼ 100%
  > 起こる時刻は規則的ですが、件数は数百件の幅で変動します。それでも区間の幅は深夜と同じです。
"""

# %%
if yours := check.ready("conformal_quantile", "coverage_by_group"):
    q = yours.conformal_quantile(abs(residuals[calibration]), 0.9)
    by_hour = yours.coverage_by_group(y[test], predictions[test] - q, predictions[test] + q, hours[test])

    fig, ax = plt.subplots(figsize=(7, 3.2))
    ax.bar(range(24), 100 * by_hour, color=np.where(np.arange(24) == 17, "C3", "C0"))
    ax.axhline(90, linestyle="--", color="0.25", linewidth=1)
    ax.set(xlabel="hour of the day", ylabel="coverage (%)", xticks=range(0, 24, 2))
    ax.set_title(f"At 5 pm, the 90% interval covers {by_hour[17]:.0%}")
    plt.show()

# %% role="claims"
assert round(by_hour[17], 1) == 0.6 and by_hour[2:6].min() > 0.98 and y[hours == 4].mean() < 10
assert round(len(test) / 24, -1) == 150 and round(100 * np.sqrt(0.09 / 150), 1) == 2.4

# %% [markdown] lang="en"
r"""
At 4 am there are only a few hires, and $\pm$ 91 hardly ever misses. That pays for the evening, when the interval misses four times in ten. Each bar rests on about 150 rows, so chance alone moves it by two or three points, not thirty.

## Wide where it is hard

Give each row a **scale** $s$, a guess at how large its miss will be, and use the score $|y - \hat y| / s$. The conformal quantile $q$ is then a multiple of the scale, and the interval is $\hat y \pm q\,s$. The guarantee still holds, provided that the scales,
like the model, were learned without the calibration rows.
"""

# %% [markdown] lang="ja" translates="03cf9b1b"
r"""
午前 4 時の貸出は数件なので、$\pm$ 91 件の区間はまず外れません。夕方には 10 回に 4 回外れますが、すべての時刻で平均すると 90% になってしまうのです。各棒は約 150 行から計算しているので、偶然による変動は 2〜3 ポイント程度で、30 ポイントもの差は説明できません。

## 難しいところでは広く

各行に、予測がどの程度外れそうかを表す**尺度** $s$ を与え、スコアを $|y - \hat y| / s$ とします。すると共形分位点 $q$ は尺度に掛ける倍率になり、区間は $\hat y \pm q\,s$ となります。モデルと同じく尺度も較正データを使わずに求めておけば、保証はそのまま成り立ちます。
"""

# %% [markdown] lang="en"
r"""
Write `scaled_interval(residuals, scales, new_predictions, new_scales, rank)`. The first two arrays belong to the calibration rows, and the residuals may have either sign. The next two belong to the new rows. All the scales are positive.

Take $q$ to be the `rank`-th smallest scaled score, and return the pair `(lower, upper)` for the new rows.
"""

# %% [markdown] lang="ja" translates="4ea50cd0"
r"""
`scaled_interval(residuals, scales, new_predictions, new_scales, rank)` を書いてください。最初の 2 つの配列は較正データの残差（符号付き）と尺度、次の 2 つは新しい行の予測値と尺度です。尺度はすべて正です。

尺度で割ったスコアのうち、小さいほうから `rank` 番目の値を $q$ として、新しい行の下限と上限を `(lower, upper)` の組で返してください。
"""

# %% role="exercise"
from foldwise.reference import scaled_interval

# %% [markdown] lang="en"
r"""
As the scale, we take the mean size of the training residuals at the same hour of the day. Then we check the coverage by hour, and also by something that the scale knows nothing about: rain.
"""

# %% [markdown] lang="ja" translates="216a9b65"
r"""
尺度には、同じ時刻の訓練データの残差の絶対値の平均を使います。被覆率は時刻別に確かめ、さらに、尺度では考慮していない降水の有無別にも確かめます。
"""

# %%
typical_miss = np.array([abs(residuals[train][hours[train] == hour]).mean() for hour in range(24)])
scales = typical_miss[hours]

if yours := check.ready("coverage_by_group", "scaled_interval"):
    low, high = yours.scaled_interval(
        residuals[calibration], scales[calibration], predictions[test], scales[test], 1800
    )
    scaled_by_hour = yours.coverage_by_group(y[test], low, high, hours[test])
    dry, wet = yours.coverage_by_group(y[test], low, high, bikes["wet"].to_numpy()[test])

    fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.2), layout="constrained")
    left.bar(range(24), pd.Series(high - low).groupby(hours[test]).mean(), color="C5")
    left.set(xlabel="hour of the day", ylabel="width (hires)", title="The width now varies")
    right.bar(range(24), 100 * scaled_by_hour)
    right.axhline(90, linestyle="--", color="0.25", linewidth=1)
    right.set(
        xlabel="hour of the day", ylabel="coverage (%)", ylim=(0, 105), title="The coverage is more even"
    )
    plt.show()

    overall, width = coverage_and_width(low, high)
    print(f"Coverage {overall:.0%}, mean width {width:.0f}. Dry hours {dry:.0%}, wet hours {wet:.0%}")

# %% role="claims"
assert scaled_by_hour.min() > 0.84 and abs(overall - 0.9) < 0.015 and width < 2 * q
assert dry > 0.9 and 0.6 < wet < 0.72

# %% [markdown] lang="en"
r"""
Every hour is now near 90%, and the intervals are narrower on average. But in wet hours they cover only about two thirds. We repaired the grouping that we looked at, and no other.

You can get a guarantee for a few groups chosen in advance, by calibrating each one separately. No method can give useful intervals with a guarantee for every possible group, unless it assumes more about the data. So decide which
groups matter, and check them.

## When the future is different

Our random split put every season in every set. A real forecaster has only the past. Suppose that the scheme builds its intervals at the end of February, dividing the winter's rows at random into training and calibration rows.
"""

# %% [markdown] lang="ja" translates="c03ce87f"
r"""
どの時刻の被覆率も 90% に近くなり、区間の平均的な幅も狭くなりました。しかし、雨や雪の時間帯では、被覆率は 3 分の 2 程度です。改善したのは、尺度で考慮した分け方についてだけなのです。

あらかじめ決めた少数のグループについてなら、グループごとに較正することで保証が得られます。しかし、データに追加の仮定を置かないかぎり、あらゆるグループで保証が成り立つ実用的な区間は作れません。どのグループが重要かを決めて、そこでの被覆率を確かめましょう。

## 将来が過去と異なるとき

無作為な分割では、どのデータにもすべての季節が含まれていました。しかし、実際の予測に使えるのは過去のデータだけです。2 月末の時点で区間を作るとしましょう。それまでの冬のデータを、訓練データと較正データに無作為に分けます。
"""

# %% [markdown] lang="en" role="predict"
r"""
What will that 90% interval cover in June, July and August?

- [ ] About 90%, since the model includes temperature
  > It learned that slope from cold days, and its width from winter's small misses. Summer rows are not exchangeable with those.
- [ ] About 80%
  > The damage is not limited to a few points. Summer has about three times as many hires, and much larger misses.
- [x] Less than half
  > The guarantee needs exchangeable rows, and it says nothing without them.
"""

# %% [markdown] lang="ja" translates="9ba7a8d7"
r"""
この 90% 区間の、6〜8 月の被覆率はどうなるでしょうか。

- [ ] モデルに気温が入っているので約 90%
  > 気温の傾きは寒い日のデータから、区間の幅は冬の小さな誤差から決めたものです。夏の行は、それらと交換可能ではありません。
- [ ] 約 80%
  > 低下はその程度では済みません。夏の貸出件数は約 3 倍で、誤差もずっと大きくなります。
- [x] 半分未満
  > 保証には交換可能性が必要で、それが崩れれば何も保証されません。
"""

# %%
winter = np.random.default_rng(1).permutation(np.flatnonzero(bikes["day"] <= 59))
winter_model = smf.ols(FORMULA, bikes.iloc[winter[499:]]).fit()
winter_scores = abs(y - winter_model.predict(bikes).to_numpy())

later = bikes.iloc[len(winter) :]
later_scores = winter_scores[len(winter) :]
weeks = (later["day"].to_numpy() - 1) // 7 + 1
summer = later["day"].between(152, 243).to_numpy()
outside = ~later["temp"].between(bikes["temp"][winter].min(), bikes["temp"][winter].max())

if yours := check.ready("conformal_quantile"):
    winter_q = yours.conformal_quantile(winter_scores[winter[:499]], 0.9)
    inside = later_scores <= winter_q

    fig, ax = plt.subplots()
    ax.plot(100 * pd.Series(inside).groupby(weeks).mean(), "o-", color="C3", label="coverage")
    ax.plot(
        100 * outside.groupby(weeks).mean(),
        color="0.5",
        label="hours with a temperature never seen in winter",
    )
    ax.axhline(90, linestyle="--", color="0.25", linewidth=1)
    ax.set(xlabel="week of the year", ylabel="share of hours (%)")
    ax.set_title(f"From June to August, the 90% interval covers {inside[summer].mean():.0%}")
    ax.legend(ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.16))
    plt.show()

# %% role="claims"
assert 0.25 < inside[summer].mean() < 0.45 and 2.7 < later["bikers"][summer].mean() / y[winter].mean() < 3.3
assert (
    outside[summer].mean() > 0.6 and outside[weeks >= 42].mean() < 0.02 and inside[weeks >= 42].mean() < 0.55
)
assert (later["bikers"] - winter_model.predict(later))[weeks >= 42].mean() > 0.7 * y[winter].mean()
assert inside[weeks <= 13].mean() < 0.85

# %% [markdown] lang="en"
r"""
A change in the data's distribution is called **shift**, and the figure shows two ways to detect it. The grey line watches the *inputs*, and needs no outcomes: by summer, most hours are warmer than any that the model has seen. The red line watches
the *misses*, as the outcomes arrive.

Look at the autumn, from week 42. The temperatures are familiar again, but the coverage does not return, because there are far more hires than at the same temperatures early in the year. Watching the temperature could not have shown that.

## Keeping up

If the recent past is the best guide, calibrate on it. In **rolling recalibration**, each hour's width comes from the scores of the hours just before it, much like lesson 3's rolling origin.
"""

# %% [markdown] lang="ja" translates="2daaac8e"
r"""
データの分布が変化することを**分布シフト**といいます。図には、その検出方法が 2 つ示されています。灰色の線は*説明変数*を監視するもので、目的変数の観測を待つ必要がありません。夏には、大半の時間で、学習時に経験のない高い気温になっています。赤い線は、目的変数が観測されるたびに*予測の外れ*を監視するものです。

第 42 週以降の秋に注目してください。気温は学習時の範囲に戻っているのに、被覆率は回復していません。同じ気温でも、貸出件数が年初よりずっと多くなっているためです。これは、気温を監視するだけではわかりません。

## 変化に追従する

直近の過去が最も参考になるのなら、それを較正に使えばよいはずです。**移動窓による再較正**では、各時点の区間の幅を、その直前の一定期間のスコアから決めます。レッスン 3 のローリング・オリジン法と似た考え方です。
"""

# %% [markdown] lang="en"
r"""
Write `rolling_half_widths(scores, window, rank)`. The array `scores` is in time order. For each row `t` from `window` to the last, the half-width is the `rank`-th smallest of the `window` scores just before row `t`.

Return these `len(scores) - window` half-widths as a list or array.
"""

# %% [markdown] lang="ja" translates="553ec111"
r"""
`rolling_half_widths(scores, window, rank)` を書いてください。配列 `scores` は時間順に並んでいます。行番号 `t` が `window` から最後までの各行について、その直前の `window` 個のスコアのうち、小さいほうから `rank` 番目の値を区間の半幅とします。

この `len(scores) - window` 個の半幅を、リストまたは配列で返してください。
"""

# %% role="exercise"
from foldwise.reference import rolling_half_widths

# %% [markdown] lang="en"
r"""
We keep the winter model, and use a window of 199 hours, or about eight days.
"""

# %% [markdown] lang="ja" translates="25319e5a"
r"""
モデルは冬に学習したもののままで、窓の長さは 199 時間（約 8 日）とします。
"""

# %%
if yours := check.ready("rolling_half_widths"):
    half_widths = yours.rolling_half_widths(later_scores, 199, 180)
    kept = later_scores[199:] <= half_widths

    fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(7, 4.4), layout="constrained")
    top.plot(100 * pd.Series(kept).groupby(weeks[199:]).mean(), "o-")
    top.axhline(90, linestyle="--", color="0.25", linewidth=1)
    top.set(ylabel="coverage (%)", ylim=(0, 105), title=f"Rolling recalibration covers {kept.mean():.0%}")
    bottom.plot(pd.Series(2 * half_widths).groupby(weeks[199:]).mean(), "o-", color="C1")
    bottom.set(xlabel="week of the year", ylabel="width (hires)", ylim=(0, None))
    plt.show()

# %% role="claims"
assert 0.885 < kept.mean() < 0.905 and 2 * half_widths[summer[199:]].mean() > 5 * 2 * winter_q
assert kept[later["hr"].to_numpy()[199:] == 17].mean() < 0.65

# %% [markdown] lang="en"
r"""
The coverage is back near 90%. But look at the cost: in summer the intervals are over five times as wide as in winter. Recalibration makes an old model admit its errors, and only refitting can make them smaller.

Nor is this a guarantee. Rows in time order are not exchangeable, and after a sudden change the window needs time to catch up. With one width for all hours, 5 pm is badly covered again, too. In practice you would refit, scale and
recalibrate together, and keep counting the misses.
"""

# %% [markdown] lang="ja" translates="e5f972d0"
r"""
被覆率は 90% 近くに戻りました。ただし、夏の区間の幅は冬の 5 倍を超えています。再較正でできるのは、古くなったモデルの誤差を区間に正しく反映させることまでです。誤差そのものを小さくするには、再学習が必要です。

また、この方法に保証はありません。時間順に並んだ行は交換可能ではなく、急な変化のあとは、窓が追いつくまでに時間がかかります。すべての時刻に同じ幅を使っているので、17 時台の被覆率も低いままです。実務では、再学習、尺度による調整、再較正を組み合わせたうえで、外れた割合を監視し続けます。
"""

# %% [markdown] lang="en"
r"""
A hospital predicts the length of each stay. A colleague built split conformal intervals from a random split of last year's adult patients, and they covered 90% of the test rows. The colleague makes three claims:

1. "Although the errors are far from normal, about 90% of similar patients will be covered."
2. "So 90% of intensive-care patients will be covered."
3. "We can use the same intervals at the children's hospital, since the method makes no assumptions."

In four to six sentences, say which claims hold and why. For each one that does not, say what you would do.
"""

# %% [markdown] lang="ja" translates="d1d40cf5"
r"""
ある病院で、患者の在院日数を予測しています。同僚が、昨年の成人患者のデータを無作為に分割して分割共形予測の区間を作ったところ、テストデータでの被覆率は 90% でした。同僚は次の 3 点を主張しています。

1. 「誤差は正規分布からかけ離れているが、同様の患者の約 90% は区間に入る。」
2. 「したがって、集中治療室の患者も 90% が区間に入る。」
3. 「この方法には仮定がないので、同じ区間を小児病院でも使える。」

どの主張が成り立つかを、理由とともに 4〜6 文で述べてください。成り立たない主張については、どうすべきかも書いてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The first claim holds: the guarantee comes from ranks, so it needs new patients to be exchangeable with the calibration patients, and no particular distribution. The second does not follow, because the 90% is an average over all patients, and
intensive-care stays are probably among the hardest to predict. I would measure the coverage in that group, and scale the scores or calibrate the group separately. The third is wrong, since exchangeability is an assumption, and children are not
exchangeable with adults. I would calibrate, and preferably refit, on the children's hospital's own patients, and then keep track of the coverage.
"""

# %% [markdown] lang="ja" translates="47bc3560"
r"""
1 つ目は成り立ちます。保証は順位に基づくので、新しい患者が較正データの患者と交換可能であればよく、特定の分布を仮定する必要はありません。2 つ目は導けません。90% は全患者についての平均であり、集中治療室の患者の在院日数は特に予測が難しいと考えられるので、そのグループでの被覆率を確かめ、スコアを尺度で調整するか、別に較正すべきです。3 つ目は誤りで、交換可能性という仮定があり、小児は成人と交換可能ではありません。小児病院の患者のデータで較正し直し、できれば再学習もしたうえで、被覆率を監視します。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: accepts the first claim, because the guarantee needs exchangeability and not normal errors.
- 1 point: rejects the second as marginal coverage read as conditional, and proposes checking, scaling or calibrating by group.
- 1 point: rejects the third because the new patients are not exchangeable with the old, and proposes calibrating on them.
"""

# %% [markdown] lang="ja" translates="6e92d727"
r"""
- 1 点：保証に必要なのは交換可能性であって正規性ではないとして、1 つ目を認めている。
- 1 点：2 つ目は周辺被覆率と条件付き被覆率の混同だと指摘し、グループ別の確認、尺度による調整、またはグループ別の較正を提案している。
- 1 点：3 つ目は交換可能性が成り立たないと指摘し、新しい対象のデータでの較正を提案している。
"""

# %% [markdown] lang="en"
r"""
## Recap

- Split conformal prediction turns any model's held-out misses into an interval. Never calibrate on training rows.
- Judge intervals by their coverage and their width.
- The guarantee is marginal. Check the groups that matter, and scale the scores to even them out.
- The guarantee needs exchangeable rows. Over time, watch both the inputs and the misses, and recalibrate and refit.

| In R | In Python |
| --- | --- |
| `lm(y ~ factor(hr) * temp)` | `smf.ols("y ~ C(hr) * temp", data).fit()` |
| `predict(fit, new, interval = "prediction", level = 0.9)` | `fit.get_prediction(new).conf_int(obs=True, alpha=0.1)` |
| `sort(scores)[k]` | `np.sort(scores)[k - 1]` |
| `tapply(covered, group, mean)` | `pd.Series(covered).groupby(group).mean()` |

## References

- Lei, G'Sell, Rinaldo, Tibshirani and Wasserman (2018). Distribution-free predictive inference for regression. *Journal of the American Statistical Association* 113, 1094–1111.
- Barber, Candès, Ramdas and Tibshirani (2021). The limits of distribution-free conditional predictive inference. *Information and Inference* 10, 455–482.
- Angelopoulos and Bates (2021). A gentle introduction to conformal prediction and distribution-free uncertainty quantification. arXiv:2107.07511.
- The data are from Fanaee-T (2013), *Bike Sharing*, UCI Machine Learning Repository, doi:10.24432/C5W894.
"""

# %% [markdown] lang="ja" translates="6fc7b835"
r"""
## まとめ

- 分割共形予測を使えば、どんなモデルでも、学習に使っていない行での誤差から区間を作れます。訓練データで較正してはいけません。
- 区間は、被覆率と幅の両方で評価します。
- 保証されるのは周辺被覆率です。重要なグループでは被覆率を確かめ、スコアを尺度で調整して偏りを減らします。
- 保証には交換可能性が必要です。時間とともに変化するデータでは、説明変数と予測の外れの両方を監視し、再較正と再学習を行います。

| R | Python |
| --- | --- |
| `lm(y ~ factor(hr) * temp)` | `smf.ols("y ~ C(hr) * temp", data).fit()` |
| `predict(fit, new, interval = "prediction", level = 0.9)` | `fit.get_prediction(new).conf_int(obs=True, alpha=0.1)` |
| `sort(scores)[k]` | `np.sort(scores)[k - 1]` |
| `tapply(covered, group, mean)` | `pd.Series(covered).groupby(group).mean()` |

## 参考文献

- Lei, G'Sell, Rinaldo, Tibshirani and Wasserman (2018). Distribution-free predictive inference for regression. *Journal of the American Statistical Association* 113, 1094–1111.
- Barber, Candès, Ramdas and Tibshirani (2021). The limits of distribution-free conditional predictive inference. *Information and Inference* 10, 455–482.
- Angelopoulos and Bates (2021). A gentle introduction to conformal prediction and distribution-free uncertainty quantification. arXiv:2107.07511.
- データの出典は Fanaee-T (2013), *Bike Sharing*, UCI Machine Learning Repository, doi:10.24432/C5W894 です。
"""
