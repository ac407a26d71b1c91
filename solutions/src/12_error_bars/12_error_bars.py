# %% [markdown] lang="en"
r"""
# 12 · Error bars

**Whose error does cross-validation estimate?**

You fit a model, cross-validate it, and report an error with a 95% interval. It is natural to read that as a statement about the model that you
fitted. In real work you cannot check this, because you never learn the true error. In this lesson you will, hundreds of times, and you will find out which
error bars keep their promise.

You need lessons 1, 2 and 4. Allow about 90 minutes. If you are stuck, run `check.hint("12A")` in a new cell, with the
exercise's label.
"""

# %% [markdown] lang="ja" translates="a94be448"
r"""
# 12 · 誤差の推定の不確かさ

**交差検証法が推定しているのは、何の誤差でしょうか。**

モデルを当てはめ、交差検証法で評価し、誤差を 95% 区間とともに報告したとします。これを、手元の学習済みモデルについての結果と受け取るのは自然なことです。しかし、実際の分析では真の誤差がわからないので、その解釈を確かめられません。このレッスンでは、真の誤差がわかる状況で分析を何百回も繰り返し、どの区間が名目どおりに機能するかを調べます。

レッスン 1、2、4 を前提とします。所要時間の目安は 90 分です。行き詰まったら、新しいセルで `check.hint("12A")` のように演習の番号を指定してください。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.datasets import load_randhie
from foldwise.learners import LeastSquares
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("12_error_bars")

# %% [markdown] lang="en"
r"""
## A population that we can see

The RAND Health Insurance Experiment counted people's visits to a doctor, in 20,190 rows, each for one person in one year. We treat these rows as a whole **population**, and call each one a person. A *study* draws
people from it at random, with replacement, and fits a linear regression on nine columns about health and insurance. The counts are very skewed, so we predict $\log(1 + \text{visits})$.

A fitted model's **true error** is its MSE over the whole population. The study cannot see it, but we can.
"""

# %% [markdown] lang="ja" translates="cd9b025a"
r"""
## 全体が見えている母集団

RAND 医療保険実験のデータには、延べ 20,190 人分の年間受診回数が記録されています。ここでは、この表全体を**母集団**とみなし、1 行を 1 人と数えます。1 回の*研究*では、母集団から無作為に人を復元抽出し、健康状態と保険に関する 9 個の説明変数で線形回帰を行います。受診回数の分布は大きくゆがんでいるので、目的変数は $\log(1 + \text{受診回数})$ とします。

学習済みモデルの**真の誤差**とは、母集団全体での MSE のことです。研究の当事者にはわかりませんが、私たちは計算できます。
"""

# %%
people = load_randhie()
X = people.drop(columns="mdvis").to_numpy()
y = np.log1p(people["mdvis"].to_numpy())


def draw_people(n, seed):
    """The predictors and outcomes of n people, drawn at random."""
    rows = np.random.default_rng(seed).integers(len(y), size=n)
    return X[rows], y[rows]


def true_error(fitted):
    """The MSE of a fitted model over the whole population."""
    return np.mean((y - fitted.predict(X)) ** 2)


people.head()

# %% [markdown] lang="en"
r"""
## The error bar of a test set

Begin with the easy case. We fit to 400 people, and keep the squared error, or **loss**, of each of 1,000 others. The baseline always guesses the training mean.
"""

# %% [markdown] lang="ja" translates="5dee5675"
r"""
## テスト誤差の区間

まず、簡単な場合から始めます。400 人で学習し、別の 1,000 人について 1 人ずつの二乗誤差（**損失**）を求めます。ベースラインは、常に訓練データの平均で予測する方法です。
"""

# %%
X_train, y_train = draw_people(400, seed=0)
X_test, y_test = draw_people(1000, seed=1)
model = LeastSquares().fit(X_train, y_train)
test_losses = (y_test - model.predict(X_test)) ** 2
guess_losses = (y_test - y_train.mean()) ** 2
print(f"Test error {test_losses.mean():.3f}, true error {true_error(model):.3f}")

# %% [markdown] lang="en"
r"""
Another 1,000 people would give another test error. How different? We cannot usually draw again from the population, so the **bootstrap** draws from the test set in its place. A **resample** takes
$n$ of its $n$ rows *with replacement*, so some rows appear twice and others not at all. Compute the mean loss on each of many resamples. The middle 95% of those means is the
**percentile interval**.
"""

# %% [markdown] lang="ja" translates="f9595c10"
r"""
別の 1,000 人で評価すれば、テスト誤差も変わります。どの程度変わるのでしょうか。普通は母集団から抽出し直すことができないので、**ブートストラップ法**では、代わりにテストデータから抽出します。$n$ 行から $n$ 行を*復元抽出*したものを**ブートストラップ標本**と呼びます。2 回以上現れる行もあれば、現れない行もあります。多数のブートストラップ標本で平均損失を計算し、その中央の 95% をとった範囲が**パーセンタイル区間**です。
"""

# %% [markdown] lang="en"
r"""
Write `bootstrap_interval(losses, resamples, level)`. The array `losses` has shape `(n,)`. Each row of `resamples`, of shape `(B, n)`, holds the row numbers of one resample.

Return the pair `(lower, upper)` that encloses the middle share `level`, such as 0.95, of the `B` mean losses. Use `np.quantile` with its default method.
"""

# %% [markdown] lang="ja" translates="3e9ae43b"
r"""
`bootstrap_interval(losses, resamples, level)` を書いてください。配列 `losses` の形は `(n,)` です。`resamples` の形は `(B, n)` で、各行に 1 つのブートストラップ標本の行番号が入っています。

`B` 個の平均損失のうち、中央の割合 `level`（0.95 など）を挟む下限と上限を、`(lower, upper)` の組で返します。分位点は `np.quantile` の既定の方法で求めてください。
"""

# %% role="exercise"
from foldwise.reference import bootstrap_interval

# %% [markdown] lang="en"
r"""
A mean also has a textbook interval, about two standard errors on each side, which statsmodels computes. The two methods should agree.
"""

# %% [markdown] lang="ja" translates="6ccc256c"
r"""
平均については、標準誤差の約 2 倍を両側にとる通常の信頼区間もあり、statsmodels で計算できます。2 つの方法の結果は、ほぼ一致するはずです。
"""

# %%
from statsmodels.stats.weightstats import DescrStatsW

test_resamples = np.random.default_rng(2).integers(1000, size=(2000, 1000))

if yours := check.ready("bootstrap_interval"):
    intervals = pd.DataFrame(columns=["lower limit", "upper limit"], dtype=float)
    intervals.loc["regression (statsmodels)"] = DescrStatsW(test_losses).tconfint_mean()
    intervals.loc["regression (bootstrap)"] = yours.bootstrap_interval(test_losses, test_resamples, 0.95)
    intervals.loc["baseline (bootstrap)"] = yours.bootstrap_interval(guess_losses, test_resamples, 0.95)
    display(intervals.round(3))

# %% role="claims"
textbook, ours, guessing = intervals.to_numpy()
assert abs(textbook - ours).max() < 0.01 and ours[0] < true_error(model) < ours[1]
assert ours[0] < guessing[0] < ours[1] - 0.04

# %% [markdown] lang="en"
r"""
They do, and both contain the true error. This interval is about *this fitted model*: we never refitted it, and the test rows are independent of it and of each other.
"""

# %% [markdown] lang="ja" translates="11a32f7a"
r"""
確かにほぼ一致し、どちらも真の誤差を含んでいます。これは*手元の学習済みモデル*についての区間です。モデルは学習し直しておらず、テストデータの各行はモデルとも、ほかの行とも独立だからです。
"""

# %% [markdown] lang="en" role="question"
r"""
The regression's interval overlaps the baseline's. What follows?

- [x] Nothing yet: we need an interval for the comparison itself
  > As in lesson 4, the comparison should be paired.
- [ ] The data cannot tell the two apart
  > Both intervals are wide mainly because some people are hard to predict. Those people are the same for both, so the difference may be much more certain.
- [ ] The two have the same true error
  > Even a proper comparison that finds no clear gap would not show that there is none.
"""

# %% [markdown] lang="ja" translates="7ec5a250"
r"""
回帰モデルの区間は、ベースラインの区間と重なっています。ここから何が言えるでしょうか。

- [x] まだ何も言えず、比較そのものについての区間が必要である
  > レッスン 4 と同じく、対応のある比較をすべきです。
- [ ] このデータでは両者に優劣をつけられない
  > 区間が広いのは、主に予測の難しい人がいるためです。それは両者に共通なので、差のほうはずっと精度よく推定できる可能性があります。
- [ ] 両者の真の誤差は等しい
  > 適切に比較して明確な差が見つからなかったとしても、差がないことの証明にはなりません。
"""

# %% [markdown] lang="en"
r"""
Let us compare them by the share of the baseline's error that the model removes:

$$\text{gain} = 1 - \frac{\text{mean loss of the model}}{\text{mean loss of the baseline}}.$$

This is an $R^2$ on new data. A ratio has no standard error as simple as a mean's, and that is where the bootstrap helps. In a **paired bootstrap**, each resample is used for both models.
"""

# %% [markdown] lang="ja" translates="15079037"
r"""
そこで、ベースラインの誤差のうち、モデルによって減った割合で比べます。

$$\text{改善率} = 1 - \frac{\text{モデルの平均損失}}{\text{ベースラインの平均損失}}$$

これは、新しいデータでの $R^2$ にあたります。比の標準誤差は平均の場合ほど簡単には求まらないので、ブートストラップ法が役立ちます。同じブートストラップ標本で両方のモデルを評価する方法を、**対応のあるブートストラップ法**といいます。
"""

# %% [markdown] lang="en"
r"""
Write `bootstrap_gains(losses, baseline_losses, resamples)`. The first two arrays hold the two models' losses on the same rows, and `resamples` is as before. Return the gain on each
resample, as a list or array.
"""

# %% [markdown] lang="ja" translates="040bb075"
r"""
`bootstrap_gains(losses, baseline_losses, resamples)` を書いてください。最初の 2 つの配列には、同じ行での 2 つのモデルの損失が入っています。`resamples` は先ほどと同じです。ブートストラップ標本ごとの改善率を、リストまたは配列で返します。
"""

# %% role="exercise"
from foldwise.reference import bootstrap_gains

# %% [markdown] lang="en"
r"""
To see what pairing does, we also break it, by shuffling the baseline's losses first.
"""

# %% [markdown] lang="ja" translates="297d677f"
r"""
対応の効果を見るために、ベースラインの損失をシャッフルして対応を崩した場合とも比べます。
"""

# %%
if yours := check.ready("bootstrap_gains"):
    mixed_up = np.random.default_rng(3).permutation(guess_losses)
    paired = yours.bootstrap_gains(test_losses, guess_losses, test_resamples)
    unpaired = yours.bootstrap_gains(test_losses, mixed_up, test_resamples)

    fig, ax = plt.subplots(figsize=(7, 3.2))
    bins = np.linspace(-0.15, 0.3, 70)
    ax.hist(paired, bins, label="paired")
    ax.hist(unpaired, bins, histtype="step", linewidth=2, color="C3", label="pairing broken")
    ax.axvline(0, color="0.25", linewidth=1)
    ax.set(xlabel="gain over the baseline", ylabel="number of resamples")
    ax.legend()
    plt.show()

# %% role="claims"
assert np.quantile(paired, 0.025) > 0 > np.quantile(unpaired, 0.025) and 0.04 < paired.mean() < 0.1
assert 2.5 < unpaired.std() / paired.std() < 3.5

# %% [markdown] lang="en"
r"""
The paired gains are about a third as spread out, and their middle 95% lies above zero. The regression's gain is small, but clear.

## Five hundred small studies

Now the hard case. With only 100 people there is no test set to spare, so the analyst uses 10-fold cross-validation. That gives 100 held-out losses. Their mean is the CV error, and their
standard deviation over $\sqrt{100}$ is its SE. The analyst then fits the final model to all 100.

We run that study 500 times. Some samples happen to give a good model, and some a poor one.
"""

# %% [markdown] lang="ja" translates="4a55d50e"
r"""
対応を保つと、改善率のばらつきは約 3 分の 1 になり、中央の 95% はすべて正の側に入ります。回帰モデルによる改善は、小さいながらも明確です。

## 小規模な研究を 500 回

次は難しい場合です。100 人しかいなければテストデータを取り分ける余裕がないので、分析者は 10 分割交差検証法を使います。検証時の損失が 100 個得られ、その平均が CV 誤差、標準偏差を $\sqrt{100}$ で割った値がその SE です。最終的なモデルは、100 人全員で学習します。

この研究を 500 回繰り返します。標本によって、よいモデルが得られることも、悪いモデルになることもあります。
"""

# %% [markdown] lang="en" role="predict"
r"""
Over the 500 studies, how will the CV error be correlated with the true error of that study's final model?

- [ ] Strongly: 0.8 or more
  > That is the natural hope. But the CV error mostly shows how noisy these 100 outcomes happen to be, while the true error depends on where the coefficients landed.
- [ ] Moderately: about 0.5
  > Even that is too hopeful here. A sample that misleads the fit also misleads the cross-validation, which has only the same sample to check against.
- [x] Hardly at all
  > It is close to zero, and even slightly negative.
"""

# %% [markdown] lang="ja" translates="9302de53"
r"""
500 回の研究を通して、CV 誤差と、その研究の最終モデルの真の誤差には、どの程度の相関があるでしょうか。

- [ ] 0.8 以上の強い相関
  > そう期待するのが自然です。しかし、CV 誤差が主に反映するのは、この 100 人の値がたまたまどれだけばらついたかです。一方、真の誤差は、係数の推定値がどれだけずれたかで決まります。
- [ ] 0.5 程度の相関
  > ここでは、それでも期待しすぎです。標本が偏って推定がずれても、交差検証法は同じ標本でしか確かめられないので、ずれに気づけません。
- [x] ほとんどない
  > 相関は 0 に近く、むしろわずかに負になります。
"""

# %%
from sklearn.model_selection import KFold, cross_val_predict


def run_study(n, seed):
    """One study's CV error and its SE, and the true error of its final model."""
    X_study, y_study = draw_people(n, seed)
    losses = (y_study - cross_val_predict(LeastSquares(), X_study, y_study, cv=10)) ** 2
    final = LeastSquares().fit(X_study, y_study)
    return losses.mean(), losses.std(ddof=1) / np.sqrt(n), true_error(final)


estimates, ses, truths = np.array([run_study(100, seed) for seed in range(500)]).T

fig, ax = plt.subplots()
ax.scatter(estimates, truths, s=12, alpha=0.5, label="one study")
ax.scatter(estimates.mean(), truths.mean(), s=70, marker="D", color="C3", label="mean of the studies")
ax.axline((0.7, 0.7), slope=1, linestyle="--", color="0.5", label="CV error = true error")
ax.set(xlabel="CV error", ylabel="true error of the final model")
ax.set_title(f"Correlation {np.corrcoef(estimates, truths)[0, 1]:.2f}")
ax.legend(loc="upper left")
plt.show()

# %% role="claims"
assert -0.2 < np.corrcoef(estimates, truths)[0, 1] < 0
assert round(estimates.mean(), 2) == 0.72 and round(truths.mean(), 2) == 0.71
assert 2 < estimates.std() / truths.std() < 3.5
assert np.mean(abs(estimates - truths.mean())) < np.mean(abs(estimates - truths))

# %% [markdown] lang="en"
r"""
If cross-validation measured each fitted model, the points would follow the dashed line. They do not: a study with a low CV error has no better a model than the others. Yet the red mean lies almost on
the line, at 0.72 against 0.71.

So the CV error is best read as an estimate of the **expected error**: the true error of this *method*, averaged over samples of about this size. That is useful, since choosing between methods is its
main job. It just cannot tell you whether your own sample was a fortunate one. Bates, Hastie and Tibshirani prove a result of this kind for least squares with normal noise. With other learners or very skewed
outcomes the correlation can be higher, as you will see.

## Does 95% mean 95%?

The **coverage** of an interval is the share of studies in which it contains the truth. For CV error $\pm$ 1.96 SE it should be 95%, with 2.5% missing on each side.
"""

# %% [markdown] lang="ja" translates="671eb1f0"
r"""
交差検証法が個々の学習済みモデルを測っているなら、点は破線に沿って並ぶはずです。実際にはそうならず、CV 誤差が小さかった研究のモデルが、ほかより優れているわけではありません。一方、赤い印で示した平均は、CV 誤差が 0.72、真の誤差が 0.71 で、ほぼ破線上にあります。

したがって CV 誤差は、**期待誤差**の推定値と解釈するのが適切です。期待誤差とは、この*手法*の真の誤差を、同程度の大きさの標本について平均したものです。交差検証法の主な用途は手法の選択なので、これは有用な情報です。ただし、手元の標本がたまたまよい標本だったかどうかは教えてくれません。Bates、Hastie、Tibshirani は、誤差項が正規分布に従う最小二乗法について、これに相当する結果を証明しています。学習器が違ったり、目的変数の分布が大きくゆがんでいたりすると、相関が高くなることもあります。その例はあとで見ます。

## 95% 区間は本当に 95% か

研究を繰り返したときに区間が真の値を含む割合を、**被覆率**（被覆確率）といいます。「CV 誤差 $\pm$ 1.96 SE」という区間なら、被覆率は 95% で、上下に 2.5% ずつ外れるのが理想です。
"""

# %% [markdown] lang="en"
r"""
Write `interval_outcomes(estimates, ses, truths, z)`. The three arrays have one value for each study, and a study's interval is its estimate $\pm$ `z` times its SE.

Return three shares, `(too_low, covered, too_high)`: of the intervals that lie wholly below their own truth, contain it, and lie wholly above it. No truth lies exactly on a limit.
"""

# %% [markdown] lang="ja" translates="5fed7cf4"
r"""
`interval_outcomes(estimates, ses, truths, z)` を書いてください。3 つの配列には、研究ごとの推定値、SE、真の値が入っています。各研究の区間は「推定値 $\pm$ `z` × SE」です。

区間全体がその研究の真の値より下にある割合、真の値を含む割合、区間全体が上にある割合を、`(too_low, covered, too_high)` の順で返します。真の値が区間の端にちょうど一致することはありません。
"""

# %% role="exercise"
from foldwise.reference import interval_outcomes

# %% [markdown] lang="en"
r"""
The figure shows the first 100 intervals, sorted by their estimates. The shares are for all 500.
"""

# %% [markdown] lang="ja" translates="dcb83ed3"
r"""
図は、最初の 100 回の区間を推定値の順に並べたものです。割合は 500 回すべてから計算します。
"""

# %%
order = np.argsort(estimates[:100])
colours = np.where(abs(estimates - truths) > 1.96 * ses, "C3", "C5")

fig, ax = plt.subplots()
ax.vlines(range(100), (estimates - 1.96 * ses)[order], (estimates + 1.96 * ses)[order], colors=colours[order])
ax.plot(truths[order], ".", color="0.15", label="true error")
ax.set(
    xlabel="studies, from the lowest CV error", ylabel="MSE", title="95% intervals; those that miss are red"
)
ax.legend(loc="upper left")
plt.show()

if yours := check.ready("interval_outcomes"):
    too_low, covered, too_high = yours.interval_outcomes(estimates, ses, truths, 1.96)
    print(f"Too low {too_low:.1%}, covered {covered:.1%}, too high {too_high:.1%}")

# %% role="claims"
assert 0.87 <= covered <= 0.9 and too_low > 2 * too_high and np.corrcoef(estimates, ses)[0, 1] > 0.5
assert round(np.sqrt(covered * (1 - covered) / 500), 3) == 0.015

# %% [markdown] lang="en"
r"""
The intervals miss more than twice as often as they promise. (A simulation has its own standard error, here about 1.5 percentage points, which is too small to explain that.) Worse, most of the misses are too
low, so they make the model look better than it is.

Three things go wrong. The losses share training rows, so they are not independent. The true error varies from study to study, and the SE does not allow for that. And squared errors are skewed: a sample with no
large ones gets a low estimate *and* a short interval.

Is that peculiar to our setting? Here are the same results from 4,000 studies for each of three settings.

| Outcome | People | Coverage | Correlation with the true error |
| --- | ---: | ---: | ---: |
| $\log(1 + \text{visits})$ | 100 | 89% | −0.1 |
| $\log(1 + \text{visits})$ | 400 | 94% | −0.1 |
| visits, without the logarithm | 100 | 69% | 0.6 |

With more people for each coefficient, the interval is nearly right. With the raw counts it is far worse. There, one person with dozens of visits spoils both the fit and the CV error, which explains the
correlation; and the many samples without such a person are much too optimistic.

## Does repeating help?

The CV error also depends on how the rows were shuffled into folds. **Repeated cross-validation** averages over several shuffles.
"""

# %% [markdown] lang="ja" translates="17b4f3a4"
r"""
区間は、名目の 2 倍を超える頻度で外れています（シミュレーション自体の標準誤差は約 1.5 ポイントで、この差は説明できません）。しかも、外れの大半は低すぎる側、つまりモデルを実際よりよく見せる側です。

原因は 3 つあります。第一に、各損失は訓練データを共有しているので、独立ではありません。第二に、真の誤差も研究ごとに変動しますが、SE はそれを考慮していません。第三に、二乗誤差の分布はゆがんでいて、大きな誤差を含まない標本では、推定値が小さくなると*同時に*区間も短くなります。

これは、この設定に特有の結果でしょうか。3 通りの設定で、研究を 4,000 回ずつ繰り返した結果を示します。

| 目的変数 | 人数 | 被覆率 | 真の誤差との相関 |
| --- | ---: | ---: | ---: |
| $\log(1 + \text{受診回数})$ | 100 | 89% | −0.1 |
| $\log(1 + \text{受診回数})$ | 400 | 94% | −0.1 |
| 受診回数（対数をとらない） | 100 | 69% | 0.6 |

係数の数に対して人数が十分に多ければ、区間はほぼ名目どおりです。対数をとらない場合は、はるかに悪くなります。受診回数が数十回の人が 1 人入るだけで、モデルも CV 誤差も悪化するため、相関が生じます。そして、そのような人を含まない多くの標本では、評価が楽観的になりすぎます。

## 繰り返せば改善するか

CV 誤差は、行をどのようにフォールドに分けたかによっても変わります。シャッフルを何通りも試して平均する方法が、**繰り返し交差検証法**です。
"""

# %% [markdown] lang="en" role="predict"
r"""
We repeat one study's cross-validation with 50 shuffles. What should happen to an honest standard error?

- [ ] It should shrink about seven times, by $\sqrt{50}$
  > That would need 50 independent samples. These are the same 100 people every time.
- [x] It should hardly change
  > Repeats remove the chance in the shuffle, but not the chance in who was sampled, which is far larger.
- [ ] It should grow, because more shuffles show more variation
  > Each shuffle has the same spread of losses. Averaging them cannot add uncertainty.
"""

# %% [markdown] lang="ja" translates="c2f25efe"
r"""
1 つの研究で、シャッフルを変えて交差検証法を 50 回繰り返します。正しく求めた標準誤差は、どうなるはずでしょうか。

- [ ] $\sqrt{50}$ で割られて、約 7 分の 1 になる
  > それには独立な標本が 50 組必要です。ここでは毎回同じ 100 人を使っています。
- [x] ほとんど変わらない
  > 繰り返しで除けるのはシャッフルによる変動だけです。それよりずっと大きい、誰が抽出されたかによる変動は残ります。
- [ ] 繰り返すほどばらつきが見えてくるので、大きくなる
  > 損失のばらつきは、どのシャッフルでも同程度です。平均をとって不確かさが増えることはありません。
"""

# %% [markdown] lang="en"
r"""
Write `repeated_cv_summary(losses)`. The array `losses` has one row for each repeat and one column for each person. Return the pair `(mean, se)`, treating each *person's* average loss as one
observation. In the standard deviation you may divide by $n - 1$ or by $n$.
"""

# %% [markdown] lang="ja" translates="ef4525cc"
r"""
`repeated_cv_summary(losses)` を書いてください。配列 `losses` は、各行が 1 回の繰り返し、各列が 1 人に対応します。*1 人ごとの*平均損失を 1 つの観測値とみなして、平均と標準誤差の組 `(mean, se)` を返します。標準偏差の分母は $n - 1$ でも $n$ でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import repeated_cv_summary

# %% [markdown] lang="en"
r"""
We set your SE beside a tempting one, which treats the repeats' CV errors as independent. Because we ran 500 studies, we also know how much the CV error really varies.
"""

# %% [markdown] lang="ja" translates="05941749"
r"""
この SE を、繰り返しごとの CV 誤差を独立とみなして求めた SE と比べます。後者はよく見かける誤りです。研究を 500 回行ったので、CV 誤差が実際にどれだけばらつくかもわかっています。
"""

# %%
X_small, y_small = draw_people(100, seed=0)
shuffles = [KFold(10, shuffle=True, random_state=seed) for seed in range(50)]
repeats = np.array(
    [(y_small - cross_val_predict(LeastSquares(), X_small, y_small, cv=cut)) ** 2 for cut in shuffles]
)

if yours := check.ready("repeated_cv_summary"):
    counts = range(2, 51)
    by_people = [yours.repeated_cv_summary(repeats[:count])[1] for count in counts]
    by_repeats = [pd.Series(repeats[:count].mean(axis=1)).sem() for count in counts]

    fig, ax = plt.subplots(figsize=(7, 3.4))
    ax.axhline(estimates.std(), linestyle="--", color="0.4", label="real spread of the CV error over studies")
    ax.plot(counts, by_people, label="SE over people (yours)")
    ax.plot(counts, by_repeats, color="C3", label="SE over repeats (wrong)")
    ax.set(xlabel="number of repeats", ylabel="standard error", ylim=(0, None))
    ax.legend(loc="center right")
    plt.show()

# %% role="claims"
assert np.ptp(by_people) < 0.1 * by_people[-1] and 0.7 < by_people[-1] / estimates.std() < 1
assert estimates.std() / by_repeats[-1] > 20

# %% [markdown] lang="en"
r"""
Your SE hardly moves, and is a little below the real spread. The other ends at less than a twentieth of it, and would reach zero with enough computing. Repeats make a result less dependent on the seed. They are no substitute for more people.

## Bootstrapping the fit

Could we get a better error bar by bootstrapping the whole analysis: draw a resample of the study, and cross-validate on that? There is a trap here. A resample holds copies, and cross-validation puts
copies of one person on both sides of a split.

The safe way is to fit to the resample, and score the people that it did *not* draw. They are called **out of bag**. A person is missed by all $n$ draws with probability $(1 - 1/n)^n$, so about 37% are out of bag.
"""

# %% [markdown] lang="ja" translates="393ff29c"
r"""
人を単位とした SE はほとんど変わらず、実際のばらつきより少し小さい値です。もう一方は最終的に実際の 20 分の 1 にも満たず、計算を続ければいくらでも 0 に近づきます。繰り返しによって結果はシードに左右されにくくなりますが、人数を増やす代わりにはなりません。

## 学習も含めたブートストラップ法

分析全体をブートストラップすれば、もっとよい区間が得られるでしょうか。つまり、研究のデータからブートストラップ標本を作り、その上で交差検証法を行うのです。しかし、これには落とし穴があります。ブートストラップ標本には同じ人の複製が含まれ、それが訓練側と検証側の両方に入ってしまいます。

安全なのは、ブートストラップ標本で学習し、そこに抽出され*なかった*人で評価する方法です。この人たちを **OOB**（out-of-bag）のデータと呼びます。ある人が $n$ 回とも抽出されない確率は $(1 - 1/n)^n$ なので、約 37% が OOB になります。
"""

# %% [markdown] lang="en"
r"""
Write `out_of_bag_errors(learner, X, y, resamples)`. For each row of `resamples`, call `learner.fit` on the rows that it lists, repeats included. Then find the MSE of `learner.predict` on the rows that it does not
list; there is always at least one. Return these errors as a list or array.
"""

# %% [markdown] lang="ja" translates="85c1ce34"
r"""
`out_of_bag_errors(learner, X, y, resamples)` を書いてください。`resamples` の行ごとに、そこに並んだ行番号のデータで、重複も含めて `learner.fit` を呼びます。続いて、そこに含まれない行（必ず 1 行以上あります）で `learner.predict` の MSE を求めます。求めた誤差を、リストまたは配列で返してください。
"""

# %% role="exercise"
from foldwise.reference import out_of_bag_errors

# %% [markdown] lang="en"
r"""
We try both ways in 40 studies of 100 people, with one resample each, and average. Beside the regression we put a learner that only remembers: one nearest neighbour, on standardised columns.
"""

# %% [markdown] lang="ja" translates="33885614"
r"""
100 人の研究 40 回で、ブートストラップ標本を 1 つずつ作って 2 つの方法を試し、平均をとります。回帰モデルに加えて、訓練データを丸暗記する学習器として、説明変数を標準化した 1-最近傍法も評価します。
"""

# %%
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rivals = {
    "regression": LeastSquares(),
    "one neighbour": make_pipeline(StandardScaler(), KNeighborsRegressor(1)),
}
small_resamples = np.random.default_rng(4).integers(100, size=(40, 100))

if yours := check.ready("out_of_bag_errors"):
    table = pd.DataFrame(columns=["CV inside a resample (wrong)", "out of bag", "true error"], dtype=float)
    for name, rival in rivals.items():
        runs = []
        for seed, rows in enumerate(small_resamples):
            X_study, y_study = draw_people(100, seed)
            leaky = (y_study[rows] - cross_val_predict(rival, X_study[rows], y_study[rows], cv=10)) ** 2
            out_of_bag = yours.out_of_bag_errors(rival, X_study, y_study, np.array([rows]))
            runs.append([leaky.mean(), out_of_bag[0], true_error(rival.fit(X_study, y_study))])
        table.loc[name] = np.mean(runs, axis=0)
    display(table.round(2))

# %% role="claims"
(line_leaky, line_bag, line_truth), (near_leaky, near_bag, near_truth) = table.to_numpy()
assert 0.33 < near_leaky / near_truth < 0.5 and near_leaky < line_leaky < line_truth < line_bag < near_bag
assert near_bag > near_truth > 1.5 * line_truth and round(0.99**100, 2) == 0.37

# %% [markdown] lang="en"
r"""
With copies on both sides, the neighbour often finds the very person that it must predict. Its error seems less than half of what it is, and the worse learner looks like the better one. The out-of-bag errors rank the two rightly.

They have a fault of their own, though. Each fit sees only about 63 different people, so they are too pessimistic. How much does the number of people matter?

## Would more data help?

A **learning curve** shows the held-out error against the number of training rows. You can draw one from a single sample, by letting each fit use only some of its rows.
"""

# %% [markdown] lang="ja" translates="a34f74a6"
r"""
複製が両側に入ると、予測すべき本人が最近傍として見つかることが多くなります。そのため最近傍法の誤差は実際の半分未満に見え、回帰モデルとの優劣が逆転します。OOB 誤差なら、2 つの優劣を正しく判定できます。

ただし、OOB 誤差にも欠点があります。各回の学習に使われるのは実質的に約 63 人なので、評価は悲観的になります。では、人数の違いはどの程度影響するのでしょうか。

## データを増やせば改善するか

訓練データの行数と検証時の誤差の関係を描いたものが**学習曲線**です。各回の学習に使う行数を制限すれば、1 つの標本からでも描けます。
"""

# %% [markdown] lang="en"
r"""
Write `learning_curve_errors(learner, X, y, folds, sizes)`. Here `folds` is a list of arrays of row numbers, as in lesson 4. The list `sizes` rises, and every fold leaves enough rows for the largest. For each size and each fold, fit to the first `size` rows outside the fold, in the order
that they have in `X`, and find the MSE on the whole fold.

Return a table, as an array or a list of lists, with one row for each size and one column for each fold.
"""

# %% [markdown] lang="ja" translates="1d78678c"
r"""
`learning_curve_errors(learner, X, y, folds, sizes)` を書いてください。`folds` は、レッスン 4 と同じく行番号の配列のリストです。`sizes` は昇順のリストで、どのフォールドを除いても、その最大値以上の行数が残ります。`sizes` の各値 `size` と各フォールドについて、フォールドに含まれない行のうち `X` での並び順で先頭の `size` 行で学習し、そのフォールド全体での MSE を求めます。

各行が 1 つの `size`、各列が 1 つのフォールドに対応する表を、配列またはリストのリストで返してください。
"""

# %% role="exercise"
from foldwise.reference import learning_curve_errors

# %% [markdown] lang="en"
r"""
We draw it for six studies of 1,000 people each. Beside them is the expected error at each size, which we get from 100 new samples.
"""

# %% [markdown] lang="ja" translates="866463fe"
r"""
1,000 人の研究 6 回について、学習曲線を描きます。比較のため、人数ごとに標本を 100 回取り直して求めた期待誤差も示します。
"""

# %%
sizes = [60, 100, 200, 400, 800]
expected = [
    np.mean([true_error(LeastSquares().fit(*draw_people(n, seed))) for seed in range(100)]) for n in sizes
]
fifths = list(np.arange(1000).reshape(5, 200))

if yours := check.ready("learning_curve_errors"):
    fig, ax = plt.subplots()
    for seed in range(6):
        errors = yours.learning_curve_errors(LeastSquares(), *draw_people(1000, seed), fifths, sizes)
        ax.plot(sizes, errors.mean(axis=1), color="C5", linewidth=1, label="one study" if seed == 0 else None)
    ax.plot(sizes, expected, "o-", color="0.25", label="expected error")
    ax.axhline(y.var(), linestyle=":", color="C3", label="always guess the population mean")
    ax.set(xlabel="number of training rows", ylabel="MSE", xticks=sizes)
    ax.legend()
    plt.show()

# %% role="claims"
assert np.round([expected[1], expected[3], expected[4], y.var()], 2).tolist() == [0.71, 0.65, 0.64, 0.7]
assert round(true_error(LeastSquares().fit(X, y)), 2) == 0.63 and expected[0] > expected[1] + 0.04
curves = np.array(
    [
        learning_curve_errors(LeastSquares(), *draw_people(1000, s), fifths, sizes).mean(axis=1)
        for s in range(6)
    ]
)
assert (curves[:, 0] > curves[:, -1] + 0.03).all() and np.ptp(curves[:, 0]) > 3 * np.ptp(curves[:, -1])

# %% [markdown] lang="en"
r"""
The studies disagree most at small sizes, but every curve falls and then flattens. With 100 people, the regression's expected error is 0.71: no better than guessing the population mean. With 400 it is 0.65, and with 800 it is 0.64. Even a fit to the whole population only reaches 0.63, so from
there on we would need better columns or a better model, not more people.

The slope also explains our biases. Ten-fold cross-validation trains on 90% of the rows, and the bootstrap on about 63% of them. Where the curve is steep, both overstate the final model's error, and the
bootstrap overstates it more.
"""

# %% [markdown] lang="ja" translates="b4dce69c"
r"""
人数が少ないところでは研究ごとの差が大きいものの、どの曲線も下がったあと平らになります。100 人では、回帰モデルの期待誤差は 0.71 で、母平均で予測するのと比べて改善がありません。400 人では 0.65、800 人では 0.64 です。母集団全体で学習しても 0.63 にしかならないので、そこから先に必要なのは、人数ではなく、よりよい説明変数やモデルです。

曲線の傾きから、推定の偏りも説明できます。学習に使う行は、10 分割交差検証法では全体の 90%、ブートストラップ法では実質的に約 63% です。曲線が急な範囲では、どちらも最終モデルの誤差を過大に見積もり、その程度はブートストラップ法のほうが大きくなります。
"""

# %% [markdown] lang="en" role="question"
r"""
A hospital will use one particular fitted model, and wants an interval for *that model's* error. What gives it most directly?

- [ ] More repeats of the cross-validation
  > They steady the estimate of the method's expected error. They say nothing new about this fit.
- [x] New test rows, scored without refitting the model
  > Their losses are independent, and their mean estimates exactly this model's error.
- [ ] The middle 95% of the out-of-bag errors
  > Those belong to many other fits, each trained on fewer people and scored on a small set.
"""

# %% [markdown] lang="ja" translates="ae570c1d"
r"""
ある病院が、特定の学習済みモデルを導入する予定で、*そのモデルの*誤差の区間を知りたいと考えています。最も直接的な方法はどれでしょうか。

- [ ] 交差検証法の繰り返しを増やす
  > 手法の期待誤差の推定値は安定しますが、この学習済みモデルについて新しくわかることはありません。
- [x] モデルを学習し直さずに、新しいテストデータで評価する
  > 各損失は独立で、その平均は、まさにこのモデルの誤差の推定値です。
- [ ] OOB 誤差の中央の 95% をとる
  > それらは別の多数のモデルの誤差です。どれも、より少ない人数で学習し、少数のデータで評価されています。
"""

# %% [markdown] lang="en"
r"""
A colleague has 120 patients, and runs 10-fold cross-validation 100 times. They write: "The 100 CV errors have a mean of 0.520 and a standard deviation of 0.010, so the SE is 0.001. The model that I fitted
to all 120 patients therefore has an error between 0.518 and 0.522. Repeating was worthwhile, because my result no longer depends on the seed."

Reply in four to six sentences. Say which part is right, what is wrong with the SE and how you would compute it, and what the 0.520 estimates.
"""

# %% [markdown] lang="ja" translates="30db986f"
r"""
同僚が、患者 120 人のデータで 10 分割交差検証法を 100 回繰り返し、こう書いてきました。「100 個の CV 誤差の平均は 0.520、標準偏差は 0.010 なので、SE は 0.001 です。したがって、120 人全員で学習したモデルの誤差は 0.518 から 0.522 の間にあります。結果がシードに左右されなくなったので、繰り返した甲斐がありました。」

4〜6 文で返事を書いてください。どの部分が正しいか、SE のどこが誤りでどう計算すべきか、0.520 は何の推定値かを述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
You are right that repeating removes most of the dependence on the seed. But all 100 repeats use the same patients, so 0.001 measures only the shuffling, and leaves out the much larger chance in who was
sampled. Average each patient's loss over the repeats, and divide the standard deviation of those 120 averages by $\sqrt{120}$. Even that interval tends to cover less than 95% in a sample this small, so call it rough. The
0.520 is best read as the expected error of your method on samples of about this size; for an interval on this particular fit, score it on new patients.
"""

# %% [markdown] lang="ja" translates="301a473a"
r"""
繰り返しによってシードへの依存がほぼなくなる、という点はそのとおりです。しかし、100 回とも同じ患者を使っているので、0.001 が表すのはシャッフルによる変動だけで、誰が抽出されたかによる、はるかに大きな変動が含まれていません。患者ごとに損失を繰り返しについて平均し、その 120 個の値の標準偏差を $\sqrt{120}$ で割ってください。この規模の標本では、その区間でも被覆率が 95% を下回りがちなので、目安として扱うべきです。0.520 は、同程度の大きさの標本にこの手法を使ったときの期待誤差の推定値と解釈するのが適切で、この学習済みモデルについての区間が必要なら、新しい患者で評価します。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: agrees that repeats reduce the dependence on the seed, and explains that they reuse the same patients, so 0.001 is far too small.
- 1 point: proposes an SE with the patient as the unit.
- 1 point: says that the CV error estimates the method's average error over samples, more than this fitted model's own error.
"""

# %% [markdown] lang="ja" translates="5d389e62"
r"""
- 1 点：繰り返しでシードへの依存が減ることを認めたうえで、同じ患者を使い回すため 0.001 は小さすぎると説明している。
- 1 点：患者を単位とした SE を提案している。
- 1 点：CV 誤差は、この学習済みモデル自体の誤差というより、標本について平均した手法の誤差の推定値だと述べている。
"""

# %% [markdown] lang="en"
r"""
## Recap

- A test set gives an interval for one fitted model. To compare two, resample the same rows for both.
- Cross-validation estimates a method's expected error, and may say little about your particular fit.
- Its usual interval can cover too little in small samples or with skewed losses, and mostly errs on the optimistic side.
- Repeats and resamples are not new people. Keep all the copies of a row on one side of a split.
- A learning curve shows whether more rows would help.

| In R | In Python |
| --- | --- |
| `sample(n, replace = TRUE)` | `rng.integers(n, size=n)` (counts from 0) |
| `replicate(500, f())` | `[f() for _ in range(500)]` |
| `quantile(x, c(0.025, 0.975))` | `np.quantile(x, [0.025, 0.975])` (the same default method) |
| `setdiff(1:n, rows)` | `np.setdiff1d(np.arange(n), rows)` |
| `boot::boot` | `scipy.stats.bootstrap` |

## References

- Bates, Hastie and Tibshirani (2024). Cross-validation: what does it estimate and how well does it do it? *Journal of the American Statistical Association* 119, 1434–1445. It also gives an interval with better coverage.
- Bengio and Grandvalet (2004). No unbiased estimator of the variance of K-fold cross-validation. *Journal of Machine Learning Research* 5, 1089–1105.
- Efron and Tibshirani (1993). *An Introduction to the Bootstrap*. Chapman & Hall.
"""

# %% [markdown] lang="ja" translates="1bdcfcbe"
r"""
## まとめ

- テストデータからは、1 つの学習済みモデルについての区間が得られます。2 つのモデルを比べるときは、両方に同じブートストラップ標本を使います。
- 交差検証法が推定するのは手法の期待誤差で、手元の学習済みモデルの良し悪しはほとんどわからないことがあります。
- 標本が小さいときや損失の分布がゆがんでいるとき、通常の区間は被覆率が不足しがちで、主に楽観的な側に外れます。
- 繰り返しやブートストラップで人数が増えるわけではありません。同じ行の複製は、すべて分割の同じ側に入れます。
- 学習曲線を描けば、データを増やす効果を見積もれます。

| R | Python |
| --- | --- |
| `sample(n, replace = TRUE)` | `rng.integers(n, size=n)`（0 から数えます） |
| `replicate(500, f())` | `[f() for _ in range(500)]` |
| `quantile(x, c(0.025, 0.975))` | `np.quantile(x, [0.025, 0.975])`（既定の計算方法は同じです） |
| `setdiff(1:n, rows)` | `np.setdiff1d(np.arange(n), rows)` |
| `boot::boot` | `scipy.stats.bootstrap` |

## 参考文献

- Bates, Hastie and Tibshirani (2024). Cross-validation: what does it estimate and how well does it do it? *Journal of the American Statistical Association* 119, 1434–1445. 被覆率を改善した区間も提案しています。
- Bengio and Grandvalet (2004). No unbiased estimator of the variance of K-fold cross-validation. *Journal of Machine Learning Research* 5, 1089–1105.
- Efron and Tibshirani (1993). *An Introduction to the Bootstrap*. Chapman & Hall.
"""
