# %% [markdown] lang="en"
r"""
# 6 · WAIC and leave-one-out

**Can one fit tell you how a model would have done without each observation?**

For least squares it can, as lesson 5 showed. A Bayesian model may take an hour to fit, so the question matters even
more. In this lesson you will build two shortcuts, WAIC and PSIS-LOO, from one table of numbers. You will also see
both of them go wrong, and see how each one warns you.

You need lessons 1 to 5, but no Bayesian statistics. Allow about 90 minutes. As before, `check.hint("6A")` gives a hint.
"""

# %% [markdown] lang="ja" translates="a7d94ee3"
r"""
# 6 · WAIC と一つ抜き交差検証法

**1 回の推定だけで、各観測値を抜いたときの予測のよさがわかるでしょうか。**

レッスン 5 で見たとおり、最小二乗法ならわかります。ベイズモデルは 1 回の推定に 1 時間かかることもあるので、この問いはいっそう重要です。このレッスンでは、1 つの行列から WAIC と PSIS-LOO という 2 つの規準を計算します。さらに、どちらの近似も崩れる例を取り上げ、それぞれの警告の読み方を学びます。

レッスン 1〜5 を前提としますが、ベイズ統計の知識は不要です。所要時間の目安は 90 分です。これまでどおり、`check.hint("6A")` でヒントが出ます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy import stats
from scipy.special import logsumexp

from foldwise.explorer import explore
from foldwise.models import MODELS
from foldwise.plots import use_course_style
from foldwise.psis import smooth
from foldwise_check import Checker

use_course_style()
check = Checker("06_waic_and_loo")

# %% [markdown] lang="en"
r"""
## From squared error to the log score

Our example comes from a 2016 blog post by K. Matsuura, who compared the two shortcuts in simulations. A response
rises with a dose $x$ and then becomes flat: $y \sim \text{Normal}\big(10x/(2+x),\ 0.8^2\big)$. Here are ten simulated
observations. We fit a straight line to them, which is wrong, as real models are. We also simulate 2,000 new
observations at the same doses, to test on.
"""

# %% [markdown] lang="ja" translates="a068f384"
r"""
## 二乗誤差から対数スコアへ

題材は、この 2 つの規準をシミュレーションで比較した 松浦健太郎氏のブログ記事（2016 年）からとります。用量 $x$ を増やすと反応が頭打ちになる、$y \sim \text{Normal}\big(10x/(2+x),\ 0.8^2\big)$ という関係です。そこから生成した 10 個の観測値に、直線を当てはめます。現実のモデルと同様、このモデルは正しくありません。テスト用に、同じ用量での新しい観測値も 2,000 個生成しておきます。
"""

# %%
import statsmodels.api as sm

x = np.array([0.5, 1, 2, 4, 6, 8, 12, 16, 24, 48])
y = np.array([1.186, 4.236, 4.805, 6.251, 6.778, 7.130, 8.100, 7.478, 9.227, 9.442])
data = pd.DataFrame({"x": x, "y": y, "true_mean": 10 * x / (2 + x)})
line = MODELS["misspecified_line"]  # simulates from the curve, but fits a line
new = line.simulate(pd.DataFrame({"x": np.tile(x, 200)}), rng=3)

least_squares = sm.OLS(y, sm.add_constant(x)).fit()
intercept, slope = least_squares.params
print(f"line: {intercept:.2f} + {slope:.3f} x, training MSE: {least_squares.ssr / 10:.2f}")

# %% [markdown] lang="en"
r"""
The MSE judges a single guess. But "7, give or take 0.5" and "7, give or take 5" are different forecasts, and the
MSE cannot tell them apart. So let the model state a whole density $p$, and score it by $\log p(y)$ at the value
that occurred. This is the **log score**. With a minus sign it is the **log loss**: lower is better, as for the MSE.
For a normal prediction with mean $\hat y$ and standard deviation $\sigma$,

$$-\log p(y) = \frac{(y - \hat y)^2}{2\sigma^2} + \log\sigma + \frac12 \log 2\pi.$$

The squared error is still there. What is new is that the model must also say how large it expects that error to be.
"""

# %% [markdown] lang="ja" translates="d89c5dbc"
r"""
MSE が評価するのは点予測です。しかし「7 ± 0.5」と「7 ± 5」は別の予測なのに、MSE では区別できません。そこで、予測を確率密度 $p$ で表し、実際に観測された値での $\log p(y)$ で評価します。これが**対数スコア**です。符号を変えたものは**対数損失**といい、MSE と同じく小さいほどよい量です。平均 $\hat y$、標準偏差 $\sigma$ の正規分布で予測する場合は、次のようになります。

$$-\log p(y) = \frac{(y - \hat y)^2}{2\sigma^2} + \log\sigma + \frac12 \log 2\pi$$

二乗誤差はそのまま残っています。MSE と違うのは、誤差の大きさの見積もりも評価される点です。
"""

# %% [markdown] lang="en"
r"""
Write `normal_log_loss(y, y_pred, sigma)`, which returns the mean of this loss over the observations. The arrays `y`
and `y_pred` are one-dimensional, and the standard deviation `sigma` is one number. All logarithms are natural.
"""

# %% [markdown] lang="ja" translates="7f35ff97"
r"""
この損失を観測値について平均した値を返す `normal_log_loss(y, y_pred, sigma)` を書いてください。`y` と `y_pred` は 1 次元配列、標準偏差 `sigma` は 1 つの数値です。対数はすべて自然対数です。
"""

# %% role="exercise"
from foldwise.reference import normal_log_loss

# %% [markdown] lang="en" role="predict"
r"""
The line's typical error is $\sqrt{2.56} = 1.6$. Which gives the higher loss: a $\sigma$ three times too small, or three times too large?

- [x] Too small
  > The squared error is divided by $\sigma^2$, so that term becomes nine times as large.
- [ ] Too large
  > A wide prediction pays only through $\log\sigma$, which grows slowly. Look at what a small $\sigma$ does to the first term.
- [ ] Both cost the same
  > The term $\log\sigma$ moves by the same amount each way, but the term with $1/\sigma^2$ does not.
"""

# %% [markdown] lang="ja" translates="6dc8d1b7"
r"""
この直線の典型的な誤差は $\sqrt{2.56} = 1.6$ です。$\sigma$ をその 3 分の 1 にした場合と 3 倍にした場合とでは、どちらの損失が大きいでしょうか。

- [x] 3 分の 1 にした場合
  > 二乗誤差を $\sigma^2$ で割るので、その項が 9 倍になります。
- [ ] 3 倍にした場合
  > 幅を広げて増えるのは $\log\sigma$ の項だけで、その増え方は緩やかです。$\sigma$ が小さいときに第 1 項がどうなるかを考えてください。
- [ ] どちらも同じ
  > $\log\sigma$ の項の変化は対称ですが、$1/\sigma^2$ の項はそうではありません。
"""

# %%
if yours := check.ready("normal_log_loss"):
    losses = pd.DataFrame(index=pd.Index([0.53, 1.6, 2.0, 4.8], name="σ"))
    for label, rows in {"the 10 fitted rows": data, "2,000 new rows": new}.items():
        observed, predicted = rows["y"].to_numpy(), intercept + slope * rows["x"].to_numpy()
        losses[label] = [yours.normal_log_loss(observed, predicted, width) for width in losses.index]
    display(losses.round(2))
    print(f"statsmodels, minus the log-likelihood over N: {-least_squares.llf / 10:.2f}")

# %% role="claims"
_fitted, _new = (losses[label] for label in losses)
assert round(least_squares.ssr / 10, 2) == 2.56 and np.isclose(_fitted[1.6], -least_squares.llf / 10)
assert (_fitted.idxmin(), _new.idxmin()) == (1.6, 2.0) and (losses.loc[0.53] > 1.8 * losses.loc[4.8]).all()
assert round(np.sqrt(np.mean((data["true_mean"] - least_squares.predict()) ** 2) + 0.8**2), 1) == 2.0

# %% [markdown] lang="en"
r"""
Too wide costs a little, and too narrow costs a lot. On the fitted rows, $\sigma = 1.6$ is best, and gives the
log-likelihood that statsmodels reports. It has to be best there, since it was computed from those rows. On new rows the
best value is 2.0. Ten points cannot fix $\sigma$ exactly, or the line either. A Bayesian fit keeps that uncertainty.

## Bayesian fitting, with one unknown

Pretend for a moment that we know the intercept and $\sigma$, so that only the slope is unknown. We need three steps.

1. List the possible slopes, and give each a weight. These starting weights are the **prior**. Ours are all equal, or *flat*.
2. Take one observation. Multiply each slope's weight by the density that this slope gives the observation, its **likelihood**.
3. Repeat for every observation, and scale the weights to sum to 1. The result is the **posterior**.
"""

# %% [markdown] lang="ja" translates="271c1ecc"
r"""
幅が広すぎても損失の増加はわずかですが、狭すぎると大きく増えます。当てはめに使ったデータでは $\sigma = 1.6$ が最良で、その値は statsmodels の対数尤度と対応しています。1.6 はこのデータから求めた値なので、これは当然です。新しいデータでは 2.0 が最良になります。10 点だけでは、$\sigma$ も直線そのものも正確には決まりません。ベイズ推定は、この不確かさを予測に取り込みます。

## 未知数が 1 つのベイズ推定

しばらくの間、切片と $\sigma$ は既知で、未知なのは傾きだけだとしましょう。手順は 3 つです。

1. 傾きの候補を並べ、それぞれに重みをつけます。この最初の重みが**事前分布**です。ここでは、すべて等しい*一様*な重みにします。
2. 観測値を 1 つ取り上げ、各候補の重みに、その傾きのもとでの観測値の密度を掛けます。この密度が**尤度**です。
3. すべての観測値について繰り返し、重みの和が 1 になるように正規化します。これが**事後分布**です。
"""

# %%
slopes = np.linspace(-0.2, 0.7, 181)
weights = np.ones(181)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4))
for i in range(10):
    weights = weights * stats.norm.pdf(y[i], intercept + slopes * x[i], 1.6)
    weights = weights / weights.sum()
    if i + 1 in (6, 9, 10):
        left.plot(slopes, weights, label=f"after {i + 1} observations")
left.set(xlabel="slope", ylabel="weight", title="Each observation reshapes the posterior")
left.legend()

slope_draws = np.random.default_rng(0).choice(slopes, size=4000, p=weights)
right.hist(slope_draws, bins=slopes[::2] - 0.001, color="C2")
right.set(xlabel="slope", ylabel="number of draws", title="4,000 draws from the last curve")
plt.show()

# %% role="claims"
assert np.isclose(weights @ slopes, slope, atol=1e-4) and abs(slope_draws.mean() - slope) < 0.002
assert (x[:9] @ (y[:9] - intercept)) / (x[:9] @ x[:9]) > slope + 0.05

# %% [markdown] lang="en"
r"""
The posterior narrows as observations arrive, and the tenth, at dose 48, moves it a long way. On the right, the same
posterior is given as **draws**: random values, in which plausible slopes appear often.

With many unknowns, a list of all the combinations would be far too long, but a few thousand draws still serve. A program
that makes them is a **sampler**; Stan and PyMC are well-known ones. Now we let the intercept $a$, the slope $b$ and
$\sigma$ all be unknown, with flat priors. For $\theta = (a, b, \sigma)$, the three steps read

$$\underbrace{p(\theta \mid \text{data})}_{\text{posterior}} \;\propto\;
\underbrace{p(\theta)}_{\text{prior}} \times \underbrace{p(y_1 \mid \theta) \cdots p(y_N \mid \theta)}_{\text{likelihood}}.$$

Our sampler returns $S = 4{,}000$ draws. Each row is one complete model.
"""

# %% [markdown] lang="ja" translates="dd562a9a"
r"""
観測値が増えるにつれて事後分布は狭くなり、10 個目（用量 48）で大きく動いています。右の図は、同じ事後分布を乱数の集まりで表したものです。これを**事後サンプル**と呼びます。もっともらしい傾きほど頻繁に現れます。

未知数が多くなると、候補の組み合わせをすべて並べることはできませんが、事後サンプルなら数千個で足ります。事後サンプルを生成するプログラムを**サンプラー**といい、Stan や PyMC がよく知られています。では、切片 $a$、傾き $b$、$\sigma$ をすべて未知とし、事前分布は一様とします。$\theta = (a, b, \sigma)$ と書くと、先ほどの 3 つの手順は次の式にまとめられます。

$$\underbrace{p(\theta \mid \text{データ})}_{\text{事後分布}} \;\propto\;
\underbrace{p(\theta)}_{\text{事前分布}} \times \underbrace{p(y_1 \mid \theta) \cdots p(y_N \mid \theta)}_{\text{尤度}}$$

サンプラーで $S = 4{,}000$ 個の事後サンプルを生成します。表の各行が、それぞれ 1 つのモデルです。
"""

# %%
posterior = line.fit(data, draws=4000, rng=1)
a, b, sigma = posterior.draws[["a", "b", "sigma"]].to_numpy().T
posterior.draws.head(3).round(2)

# %% [markdown] lang="en" role="question"
r"""
You ask the sampler for 40,000 draws in place of 4,000. What happens to the spread of the slopes?

- [ ] It shrinks, because there is more information
  > Information comes from observations, and there are still ten. The draws only describe the posterior that those ten give.
- [x] It stays about the same
  > More draws give a more exact picture of the same posterior. To make it narrower, you need more observations.
- [ ] It grows, because more extreme values appear
  > The most extreme draw does move outwards. But extreme values keep the same *share*, so the standard deviation stays.
"""

# %% [markdown] lang="ja" translates="67b8af85"
r"""
事後サンプルを 4,000 個から 40,000 個に増やすと、傾きのばらつきはどうなるでしょうか。

- [ ] 情報が増えるので小さくなる
  > 情報をもたらすのは観測値で、それは 10 個のままです。事後サンプルは、その 10 個から決まる事後分布を表しているにすぎません。
- [x] ほとんど変わらない
  > 事後サンプルを増やすと、同じ事後分布がより正確に表されます。事後分布を狭くするには、観測値を増やす必要があります。
- [ ] 極端な値が増えるので大きくなる
  > 最大値や最小値は確かに外側へ動きます。しかし極端な値の*割合*は同じなので、標準偏差は変わりません。
"""

# %% [markdown] lang="en"
r"""
To predict, let every draw give its own normal curve, and average the curves. The result is the **posterior
predictive density**, $p(y \mid \text{data}) \approx \frac1S \sum_s p(y \mid \theta_s)$. Here it is for the dose 24.
"""

# %% [markdown] lang="ja" translates="ae7f435f"
r"""
予測するには、事後サンプルごとに決まる正規分布の密度を平均します。これが**事後予測分布** $p(y \mid \text{データ}) \approx \frac1S \sum_s p(y \mid \theta_s)$ です。用量 24 について描いてみます。
"""

# %%
doses, heights = np.linspace(0, 50, 200), np.linspace(-2, 18, 201)
bells = stats.norm.pdf(heights[:, None], a + b * 24, sigma)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
left.plot(doses, a[:40] + b[:40] * doses[:, None], color="C0", alpha=0.25, linewidth=1)
left.plot(doses, 10 * doses / (2 + doses), "--", color="black", label="the true mean")
left.scatter(x, y, color="black", zorder=3)
left.set(xlabel="dose x", ylabel="y", title="Forty draws of the line")
left.legend(loc="lower right")
right.plot(heights, bells[:, :40], color="C0", alpha=0.25, linewidth=1)
right.plot(heights, bells.mean(axis=1), color="C3", linewidth=3, label="mean of all 4,000")
right.set(xlabel="y", ylabel="density", ylim=(0, 0.38), title="Their predictions at x = 24")
right.legend(loc="upper right")
plt.show()

# %% [markdown] lang="en"
r"""
The average is wider than a typical single curve, because it carries our doubt about the line as well as the noise.
(The post reaches it another way, by smoothing simulated values with a kernel estimate. With the post's 40,000 draws, that
gives practically the same losses. Averaging is simpler, and needs no bandwidth.)

## The number that we want

The **generalization error** (GE) is the test error of lesson 1 with the new loss: the expected log loss of the
posterior predictive density on a new $y$, averaged over our ten doses. Even the true distribution has some loss,
because noise is unpredictable. Its loss is the **entropy**, and no model's GE can be lower. The gap between them,
the Kullback-Leibler divergence, measures how far the prediction is from the truth.

Since we know the truth here, we can measure the GE on the new observations, and also by numerical integration.
"""

# %% [markdown] lang="ja" translates="5ed6ad52"
r"""
平均した分布は、個々の曲線の多くより幅が広くなっています。ノイズに加えて、直線そのものの不確かさも反映されるからです。なお、元の記事では、生成した予測値にカーネル密度推定を適用してこの分布を求めています。記事と同じ 40,000 個の事後サンプルがあれば、損失は実質的に同じになります。密度を平均する方法は、より簡単で、バンド幅を決める必要もありません。

## 本当に知りたい量

**汎化誤差**（GE）は、レッスン 1 のテスト誤差を対数損失で測ったものです。新しい $y$ に対する事後予測分布の対数損失の期待値を、10 通りの用量について平均します。ノイズは予測できないので、真の分布で予測しても損失は残ります。これが**エントロピー**で、どんなモデルの汎化誤差もこれを下回れません。両者の差はカルバック・ライブラー情報量と呼ばれ、予測分布と真の分布のずれによる部分です。

ここでは真の分布がわかっているので、汎化誤差を新しい観測値で測ることも、数値積分で求めることもできます。
"""

# %%
ge = posterior.generalization_error()
print(f"loss on 2,000 new observations: {-posterior.log_predictive(new).mean():.2f}")
print(f"generalization error: {ge:.2f}, entropy: {posterior.entropy():.2f}")

# %% role="claims"
assert (round(ge, 2), round(posterior.entropy(), 2)) == (2.16, 1.20)
assert abs(-posterior.log_predictive(new).mean() - ge) < 0.02
assert np.isclose(posterior.entropy(), stats.norm(0, 0.8).entropy())
assert np.isclose(
    np.log(bells.mean(axis=1)[100]), posterior.log_predictive(pd.DataFrame({"x": [24], "y": [8]}))[0]
)
assert np.mean(sigma**2) + np.var(a + b * 24) > np.quantile(sigma**2, 0.6)
_many, _rng = line.fit(data, draws=40_000, rng=2).draws, np.random.default_rng(2)
_nodes, _masses = np.polynomial.hermite_e.hermegauss(12)
_by_kernel = [
    stats.gaussian_kde(_rng.normal(_many["a"] + _many["b"] * dose, _many["sigma"])).logpdf(
        mean + 0.8 * _nodes
    )
    for dose, mean in zip(x, data["true_mean"], strict=True)
]
assert abs(-np.mean(_by_kernel @ _masses) / _masses.sum() - ge) < 0.01

# %% [markdown] lang="en"
r"""
Remember **2.16**. With real data you could not compute it, and everything below is an attempt to estimate it from
the ten points alone.

## One table holds everything

The raw material is the **pointwise log-likelihood matrix**, $\ell_{si} = \log p(y_i \mid \theta_s)$: how well draw
$s$ explains observation $i$.
"""

# %% [markdown] lang="ja" translates="18f73edf"
r"""
**2.16** という値を覚えておいてください。実データではこれを計算できません。ここから先の目標は、10 個の観測値だけからこの値を推定することです。

## すべては 1 つの行列から

材料になるのは、**各点の対数尤度の行列** $\ell_{si} = \log p(y_i \mid \theta_s)$ です。事後サンプル $s$ が観測値 $i$ にどれだけよく当てはまるかを表します。
"""

# %% [markdown] lang="en"
r"""
Write `log_lik_matrix(x, y, a, b, sigma)`. The arrays `x` and `y` hold $N$ observations, and `a`, `b` and `sigma`
hold $S$ draws; all are one-dimensional. Return the matrix with **one row per draw and one column per observation**.
Its entry $(s, i)$ is the log density of $y_i$ under a normal distribution with mean $a_s + b_s x_i$ and standard
deviation $\sigma_s$, constants included. It must stay finite for an observation so far from the line that its density
rounds to 0. You may use `stats.norm.logpdf(value, mean, sd)`.
"""

# %% [markdown] lang="ja" translates="6d3b91dc"
r"""
`log_lik_matrix(x, y, a, b, sigma)` を書いてください。`x` と `y` は $N$ 個の観測値、`a`、`b`、`sigma` は $S$ 個の事後サンプルで、いずれも 1 次元配列です。**行が事後サンプル、列が観測値**の行列を返します。$(s, i)$ 成分は、平均 $a_s + b_s x_i$、標準偏差 $\sigma_s$ の正規分布における $y_i$ の対数密度で、定数項も含めます。密度がアンダーフローして 0 になるほど直線から離れた観測値でも、結果が有限になるようにしてください。`stats.norm.logpdf(値, 平均, 標準偏差)` を使ってかまいません。
"""

# %% role="exercise"
from foldwise.reference import log_lik_matrix

# %% [markdown] lang="en"
r"""
Our models supply the same matrix as `posterior.log_lik()`. Each box below summarises one column.
"""

# %% [markdown] lang="ja" translates="c79469ff"
r"""
この講座のモデルでは、同じ行列が `posterior.log_lik()` で得られます。次の図では、箱の一つひとつが行列の 1 列にあたります。
"""

# %%
log_lik = posterior.log_lik()
if yours := check.ready("log_lik_matrix"):
    print("Yours equals the model's:", np.allclose(yours.log_lik_matrix(x, y, a, b, sigma), log_lik))

fig, ax = plt.subplots()
ax.boxplot(log_lik, whis=(1, 99), showfliers=False)
ax.set_xticks(range(1, 11), [f"{dose:g}" for dose in x])
ax.set(xlabel="the observation's dose", ylabel="log-likelihood (whiskers: 1% to 99%)")
ax.set_title("The draws disagree most about the two ends")
plt.show()

# %% role="claims"
assert np.allclose(log_lik_matrix(x, y, a, b, sigma), log_lik)
assert set(np.argsort(log_lik.var(axis=0))[-2:]) == {0, 9}

# %% [markdown] lang="en"
r"""
Watch the two ends: the line misses the first point badly, and the last stands alone, with high leverage.

The posterior predictive density of $y_i$ is the mean of its *likelihoods*. Its logarithm is that observation's
**lppd**, for log pointwise predictive density:

$$\text{lppd}_i = \log\Big(\frac1S \sum_{s=1}^{S} e^{\ell_{si}}\Big).$$
"""

# %% [markdown] lang="ja" translates="b639d24a"
r"""
両端の点に注目しておいてください。最初の点は直線から大きく外れています。最後の点は孤立していて、てこ比が大きい点です。

$y_i$ での事後予測密度は、その*尤度*の平均です。その対数を、その観測値の **lppd**（log pointwise predictive density）と呼びます。

$$\text{lppd}_i = \log\Big(\frac1S \sum_{s=1}^{S} e^{\ell_{si}}\Big)$$
"""

# %% [markdown] lang="en"
r"""
Write `pointwise_lppd(log_lik)`, which takes an $S \times N$ array and returns the $N$ values $\text{lppd}_i$.

It must work when the entries are all near −1000, although `np.exp(-1000)` is 0. The set-up cell imported
`logsumexp`, which computes the log of a sum of exponentials safely. In the checks of this exercise and the later ones, no two
entries of a matrix are more than 100 apart.
"""

# %% [markdown] lang="ja" translates="2e70f6a4"
r"""
$S \times N$ の配列を受け取り、$N$ 個の $\text{lppd}_i$ を返す `pointwise_lppd(log_lik)` を書いてください。

`np.exp(-1000)` は 0 になりますが、成分がすべて −1000 付近でも正しく計算できる必要があります。最初のセルで読み込んだ `logsumexp` は、指数の和の対数を安全に計算する関数です。この演習とこれ以降の演習のチェックでは、1 つの行列の成分どうしの差は 100 以下です。
"""

# %% role="exercise"
from foldwise.reference import pointwise_lppd

# %%
if yours := check.ready("pointwise_lppd"):
    lppd = yours.pointwise_lppd(log_lik)
    print(f"loss from your lppd: {-lppd.mean():.2f}")
    print(f"from the model: {-posterior.log_predictive(data).mean():.2f}")

# %% role="claims"
assert round(-lppd.mean(), 2) == 1.99 and np.allclose(lppd, posterior.log_predictive(data))

# %% [markdown] lang="en"
r"""
That is 1.99, lower than the 2.16 that the model really achieves. The same observations were used to fit the model and
to score it. **The lppd is a training score**, so it is too good on average, though not in every sample. Over many
samples of ten, it is too low by 0.03 for this line, and by 0.2 for a model with the right curve.

## WAIC: a penalty for each observation

If the draws disagree about an observation, then its likelihood favoured some of them strongly, so it had a large effect
on the posterior. Watanabe's **widely applicable information criterion** subtracts that disagreement, the variance of
the observation's column, as a penalty:

$$\text{elpd}_{\text{WAIC}} = \sum_{i=1}^{N} \big(\text{lppd}_i - \operatorname{Var}_s(\ell_{si})\big).$$

Here **elpd** stands for expected log predictive density. The total penalty is called the *effective number of
parameters*. Software reports such results on three scales, so we put the scale in every name.

| Name | Value | Better | Used by |
| --- | --- | --- | --- |
| elpd | a sum over observations | higher | R's loo, ArviZ |
| deviance | $-2\,\text{elpd}$ | lower | AIC; loo's `waic` and `looic` |
| loss | $-\text{elpd} / N$ | lower | the GE, and this course |
"""

# %% [markdown] lang="ja" translates="a80fd139"
r"""
結果は 1.99 で、実際の汎化誤差 2.16 より小さい値です。同じデータを推定と評価の両方に使っているからです。**lppd は訓練データでの成績**なので、毎回とは限りませんが、平均的には楽観的になります。10 点の標本を何度も取り直すと、その偏りはこの直線で 0.03、正しい形の曲線を当てはめた場合で 0.2 です。

## WAIC：観測値ごとに罰則を課す

ある観測値の対数尤度が事後サンプルによって大きく違うなら、その観測値はパラメータの特定の値を強く支持しており、事後分布への影響も大きかったはずです。渡辺の**広く使える情報量規準**（WAIC）は、このばらつき、つまり列の分散を罰則項として差し引きます。

$$\text{elpd}_{\text{WAIC}} = \sum_{i=1}^{N} \big(\text{lppd}_i - \operatorname{Var}_s(\ell_{si})\big)$$

**elpd** は期待対数予測密度（expected log predictive density）の略です。罰則項の合計は*有効パラメータ数*と呼ばれます。ソフトウェアが表示する尺度は 3 通りあるので、この講座では名前に必ず尺度を入れます。

| 名前 | 値 | よい向き | 使われる場面 |
| --- | --- | --- | --- |
| elpd | 観測値についての合計 | 大きい | R の loo、ArviZ |
| 逸脱度（deviance） | $-2\,\text{elpd}$ | 小さい | AIC、loo の `waic` と `looic` |
| 損失（loss） | $-\text{elpd} / N$ | 小さい | 汎化誤差、この講座 |
"""

# %% [markdown] lang="en"
r"""
Write `waic_loss(log_lik)`, which returns WAIC as one number on the **loss** scale. For the variance you may divide by
$S$ or by $S - 1$. It too must work when the entries are all near −1000.
"""

# %% [markdown] lang="ja" translates="2601f2f7"
r"""
WAIC を**損失**の尺度で 1 つの数値として返す `waic_loss(log_lik)` を書いてください。分散の分母は $S$ でも $S - 1$ でもかまいません。この関数も、成分がすべて −1000 付近でも正しく計算できる必要があります。
"""

# %% role="exercise"
from foldwise.reference import waic_loss

# %% [markdown] lang="en"
r"""
Given 40,000 draws from Stan for these data, R's loo package reports `waic` = 45.57. That is a deviance, so we
divide by $2N$, as the post rightly does.
"""

# %% [markdown] lang="ja" translates="109089d3"
r"""
このデータについて Stan で得た 40,000 個の事後サンプルを R の loo パッケージに渡すと、`waic` = 45.57 と表示されます。これは逸脱度なので、$2N$ で割ります。元の記事も、正しくこの換算をしています。
"""

# %%
if yours := check.ready("waic_loss"):
    print(f"yours: {yours.waic_loss(log_lik):.3f}, R: {45.57 / (2 * 10):.3f}")

penalties = pd.DataFrame({"WAIC's penalty": log_lik.var(axis=0)}, index=pd.Index(x, name="dose"))
penalties.T.round(2)

# %% role="claims"
# R's loo 2.9.0 gave a loss of 2.278447; tests/lib/models/stan/results.json has the run.
assert round(2.278447 * 20, 2) == 45.57 and abs(waic_loss(log_lik) - 2.278447) < 0.01
assert round(waic_loss(log_lik), 3) == 2.275 and round(log_lik.var(axis=0, ddof=1).sum()) == 3
assert np.flatnonzero(log_lik.var(axis=0) > 0.4).tolist() == [0, 9]

# %% [markdown] lang="en"
r"""
The two agree, apart from the randomness of the draws. The penalties add up to about three parameters, and move the
estimate from 1.99 to 2.275.

Now look at them one by one. WAIC is an approximation that assumes that each penalty is small, so it has **its own
warning: a penalty above 0.4**. This rule comes from simulations by Vehtari, Gelman and Gabry, the authors of loo. It flags
both of our ends. We will soon see whether it is right.
"""

# %% [markdown] lang="ja" translates="2ab7d87e"
r"""
両者は、乱数による誤差の範囲で一致します。罰則項の合計はパラメータ約 3 個分で、推定値は 1.99 から 2.275 に修正されました。

罰則項を 1 つずつ見てみましょう。WAIC は個々の罰則項が小さいことを前提とした近似なので、**罰則項が 0.4 を超えたら要注意**という警告の基準があります。loo の作者である Vehtari、Gelman、Gabry がシミュレーションから得た目安です。ここでは両端の 2 点が該当します。この警告が当たっているかどうかは、すぐあとで確かめます。
"""

# %% [markdown] lang="en" role="question"
r"""
Two models are fitted to the same 200 rows. ArviZ reports an elpd of −460 for A. R reports `waic` = 880 for B. Which has the better score?

- [ ] A, because −460 is lower than 880
  > These are on different scales, and for an elpd higher is better. Convert both to a loss first.
- [x] B
  > A's loss is 460 / 200 = 2.3, and B's is 880 / 400 = 2.2. Lesson 11 asks whether such a gap is more than chance.
- [ ] A, because its loss is 2.3 and B's is 4.4
  > R's `waic` is a deviance, $-2\,\text{elpd}$. Divide it by $2N$, not by $N$.
"""

# %% [markdown] lang="ja" translates="df0090e4"
r"""
同じ 200 行に 2 つのモデルを当てはめました。A の elpd は ArviZ で −460、B は R で `waic` = 880 でした。成績がよいのはどちらでしょうか。

- [ ] −460 は 880 より小さいので A
  > 2 つは尺度が違い、elpd は大きいほどよい量です。まず両方を損失に換算してください。
- [x] B
  > A の損失は 460 / 200 = 2.3、B は 880 / 400 = 2.2 です。この差が偶然かどうかの調べ方は、レッスン 11 で学びます。
- [ ] 損失が A は 2.3、B は 4.4 なので A
  > R の `waic` は逸脱度（$-2\,\text{elpd}$）です。$N$ ではなく $2N$ で割ってください。
"""

# %% [markdown] lang="en"
r"""
## Leave one out, with and without refitting

The direct way to avoid a training score is lesson 5's leave-one-out (LOO): fit without observation $i$, then score it.
We can afford ten fits here, and for this model a formula gives the exact result as well.
"""

# %% [markdown] lang="ja" translates="bea74d00"
r"""
## 再推定する LOO と、しない LOO

訓練データでの評価を避ける直接的な方法は、レッスン 5 の一つ抜き交差検証法（LOO）です。観測値 $i$ を抜いて推定し、その観測値で評価します。この例なら 10 回の推定も手間ではありませんし、厳密な値を与える公式もあります。
"""


# %%
def refit_elpd(i):
    without = line.fit(data.drop(index=i), draws=40_000, rng=i)
    return without.log_predictive(data.loc[[i]])[0]


refitted = np.array([refit_elpd(i) for i in data.index])
exact = line.exact_loo(data)
print(f"LOO loss by refitting: {-refitted.mean():.3f}, by formula: {-exact.mean():.3f}")

# %% role="claims"
assert round(-exact.mean(), 3) == 2.446 and abs(refitted.mean() - exact.mean()) < 0.01

# %% [markdown] lang="en"
r"""
Exact LOO is 2.446. To approach it without refitting, remember how we built the posterior: we multiplied by one
likelihood for each observation. *Dividing* by that likelihood takes the observation out again. So we keep our draws
and reweight them, which is called **importance sampling** (IS):

$$r_{si} = \frac{1}{p(y_i \mid \theta_s)}, \qquad w_{si} = \frac{r_{si}}{\sum_{t} r_{ti}}, \qquad
\text{elpd}_i = \log \sum_{s} w_{si}\, p(y_i \mid \theta_s).$$

A draw that fits $y_i$ badly gets a large weight: it would have been more common had $y_i$ not been there.
"""

# %% [markdown] lang="ja" translates="a6197d09"
r"""
厳密な LOO は 2.446 です。再推定せずにこの値を近似するために、事後分布の作り方を思い出してください。観測値ごとに尤度を 1 つずつ掛けたのでした。その尤度で*割れば*、その観測値を抜いたことになります。そこで、手元の事後サンプルはそのままにして、重みをつけ直します。これを**重点サンプリング**（IS）といいます。

$$r_{si} = \frac{1}{p(y_i \mid \theta_s)}, \qquad w_{si} = \frac{r_{si}}{\sum_{t} r_{ti}}, \qquad
\text{elpd}_i = \log \sum_{s} w_{si}\, p(y_i \mid \theta_s)$$

$y_i$ への当てはまりが悪い事後サンプルほど、重みは大きくなります。$y_i$ がなければ、そうした事後サンプルはもっと頻繁に現れていたはずだからです。
"""

# %% [markdown] lang="en"
r"""
Write `pointwise_is_elpd(log_lik)`, which returns these $N$ values $\text{elpd}_i$. Any equivalent formula will do.
Again it must work when the entries are all near −1000.
"""

# %% [markdown] lang="ja" translates="f8c29c3b"
r"""
この $N$ 個の $\text{elpd}_i$ を返す `pointwise_is_elpd(log_lik)` を書いてください。同値な式であれば、どの形で計算してもかまいません。ここでも、成分がすべて −1000 付近でも正しく計算できる必要があります。
"""

# %% role="exercise"
from foldwise.reference import pointwise_is_elpd

# %% [markdown] lang="en" role="predict"
r"""
For which observations will reweighting be least accurate?

- [ ] Those in the middle, where the line fits best
  > Leaving out one of those hardly changes the posterior, so the weights are nearly equal and work well.
- [x] The two at the ends
  > Without either of them the posterior is quite different, so our draws are in the wrong place.
- [ ] All alike, since they share the same draws
  > They share the draws, but each has its own weights. Those are uneven when the observation has a large effect on the fit.
"""

# %% [markdown] lang="ja" translates="bae6a786"
r"""
重みのつけ直しによる近似の精度が最も悪いのは、どの観測値でしょうか。

- [ ] 直線がよく当てはまる中央付近の点
  > そうした点は抜いても事後分布がほとんど変わらないので、重みはほぼ均等になり、近似はうまくいきます。
- [x] 両端の 2 点
  > どちらを抜いても事後分布が大きく変わるため、必要な範囲に事後サンプルがほとんどありません。
- [ ] 同じ事後サンプルを使うので、どの点も同じ
  > 事後サンプルは共通ですが、重みは観測値ごとに違います。推定への影響が大きい観測値ほど、重みは偏ります。
"""

# %%
if yours := check.ready("pointwise_is_elpd"):
    by_dose = pd.DataFrame({"exact elpd": exact}, index=pd.Index(x, name="dose"))
    by_dose["IS elpd"] = yours.pointwise_is_elpd(log_lik)
    display(by_dose.T.round(2))

# %% role="claims"
_error = by_dose["IS elpd"] - by_dose["exact elpd"]
assert _error.iloc[1:9].abs().max() < 0.015 and _error.iloc[[0, 9]].between(0.3, 0.45).all()

# %% [markdown] lang="en"
r"""
Eight estimates are nearly perfect, and the two ends are too good. Without the last point, much steeper lines become
plausible, but our draws contain hardly any. The few that come close get enormous weights. **Reweighting cannot supply
draws that are not there.**

## PSIS: steadier weights, and a warning

**Pareto smoothed importance sampling** fits a smooth curve, a generalised Pareto distribution, to the largest ratios,
and uses the curve in their place. Here are the 100 largest weights for an easy observation and for a hard one.
"""

# %% [markdown] lang="ja" translates="fb91aaad"
r"""
8 点の推定値はほぼ正確ですが、両端の 2 点では実際よりよい値になっています。最後の点がなければ、ずっと傾きの急な直線もありえます。ところが手元の事後サンプルには、そうした直線がほとんどなく、それに近いごく少数のものに巨大な重みがつきます。**重みをつけ直しても、手元にない事後サンプルは作れません。**

## PSIS：重みの安定化と警告

**パレート平滑化重点サンプリング**（PSIS）は、比 $r_{si}$ のうち特に大きいものに一般化パレート分布を当てはめ、その滑らかな曲線上の値で置き換えます。近似しやすい観測値と近似しにくい観測値について、重みの上位 100 個を見てみましょう。
"""

# %%
fig, axes = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True)
for ax, i in zip(axes, [5, 9], strict=True):
    ratios = np.sort(1 / np.exp(log_lik[:, i]))[::-1]  # largest first
    smoothed, shape = smooth(np.log(ratios))
    ax.loglog(range(1, 101), ratios[:100] / ratios.sum(), "o", label="plain weights")
    ax.loglog(range(1, 101), np.exp(smoothed[:100]), label="smoothed")
    ax.axhline(1 / 4000, color="black", linestyle=":", label="equal weights")
    ax.set(xlabel="rank among the 4,000 draws", title=f"Dose {x[i]:g}: k = {shape:.2f}")
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
axes[0].set_ylabel("weight")
axes[0].legend()
plt.show()

# %% role="claims"
assert 0.4 < ratios[:10].sum() / ratios.sum() < 0.6 and shape > 0.9

# %% [markdown] lang="en"
r"""
At dose 8 no draw counts for much. At dose 48, ten draws carry about half of all the weight. The steepness of the fitted
curve is measured by **Pareto $k$**. Above 0.5 the ratios behave as if their variance were infinite, which smoothing
can still handle. **Above 0.7, do not trust the estimate.** (With fewer than about 2,200 draws, the limit is lower.)
"""

# %% [markdown] lang="ja" translates="49f4a848"
r"""
用量 8 では、突出した重みはありません。用量 48 では、わずか 10 個の事後サンプルが重み全体の約半分を占めています。当てはめた曲線の急さ、つまり分布の裾の重さを表すのが**パレート $k$** です。0.5 を超えると比は分散が無限大であるかのように振る舞いますが、まだ平滑化で対処できます。**0.7 を超えたら、その推定値は信頼できません。** なお、事後サンプルが約 2,200 個より少ないときは、この閾値はもっと低くなります。
"""

# %% [markdown] lang="en"
r"""
The smoothing is supplied. `smooth(log_ratios)` takes the $S \times N$ matrix of $\log r_{si}$, and returns two things:
the matrix of smoothed $\log w_{si}$, whose weights already sum to 1 in each column, and the $N$ values of $k$.

Write `pointwise_psis_elpd(log_lik)`. Use those weights in the formula for $\text{elpd}_i$, and return the pair
`(elpd, pareto_k)`, each with $N$ values. It too must work when the entries are all near −1000.
"""

# %% [markdown] lang="ja" translates="1f019b2d"
r"""
平滑化の関数は用意してあります。`smooth(log_ratios)` は $\log r_{si}$ の $S \times N$ 行列を受け取り、平滑化した $\log w_{si}$ の行列と、$N$ 個の $k$ の 2 つを返します。重みは、列ごとの和が 1 になるよう正規化済みです。

`pointwise_psis_elpd(log_lik)` を書いてください。この重みを $\text{elpd}_i$ の式に使い、それぞれ $N$ 個の値からなる `(elpd, pareto_k)` の組を返します。この関数も、成分がすべて −1000 付近でも正しく計算できる必要があります。
"""

# %% role="exercise"
from foldwise.reference import pointwise_psis_elpd

# %% [markdown] lang="en"
r"""
The post's "LOOCV" is this approximation, not exact LOO, and it reports no $k$. Does that matter? We repeat the fit
with 50 seeds, at the post's 40,000 draws. The data never change, so all the scatter comes from the draws.
"""

# %% [markdown] lang="ja" translates="38c20a21"
r"""
元の記事の「LOOCV」は厳密な LOO ではなくこの近似で、$k$ は報告されていません。それは問題になるでしょうか。記事と同じ 40,000 個の事後サンプルで、シードを 50 通りに変えて推定を繰り返します。データは同じなので、ばらつきはすべて事後サンプルの乱数によるものです。
"""

# %%
if yours := check.ready("pointwise_is_elpd", "pointwise_psis_elpd"):
    runs, ks = pd.DataFrame(columns=["IS", "PSIS"], dtype=float), []
    for seed in range(50):
        matrix = line.fit(data, draws=40_000, rng=seed).log_lik()
        elpd, k = yours.pointwise_psis_elpd(matrix)
        runs.loc[seed] = [-yours.pointwise_is_elpd(matrix).mean(), -elpd.mean()]
        ks.append(k)

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6))
    left.plot(runs["IS"], "x", color="C1", label="IS")
    left.plot(runs["PSIS"], "o", color="C0", label="PSIS")
    left.axhline(-exact.mean(), color="black", linewidth=1, label="exact LOO")
    left.set(xlabel="seed", ylabel="LOO loss", ylim=(2.3, 2.6), title="PSIS is steadier, but too low")
    left.legend(ncols=3, loc="upper center")
    right.plot(np.transpose(ks), ".", color="C0", alpha=0.3)
    right.axhline(0.7, color="C3", linestyle="--")
    right.set_xticks(range(10), [f"{dose:g}" for dose in x])
    right.set(xlabel="the observation's dose", ylabel="Pareto k", title="k shows which observations fail")
    plt.show()

# %% role="claims"
assert round(runs["PSIS"].mean(), 2) == 2.38 and (runs["PSIS"] < -exact.mean()).all()
assert runs["PSIS"].std() < 0.6 * runs["IS"].std() and runs.stack().between(2.3, 2.56).all()
assert (np.max(ks, axis=1) > 0.7).all() and np.max(np.array(ks)[:, 1:9]) < 0.5
assert round(2.378719 * 20, 2) == 47.57  # R's loo on Stan's draws
assert 2100 < 10 ** (1 / 0.3) < 2200

# %% [markdown] lang="en"
r"""
PSIS is steadier than plain IS, but too low in every run: it averages 2.38 against the exact 2.446. R's loo does the
same, with `looic` = 47.57, a loss of 2.38. Trying other seeds would not reveal this error. But $k$ exceeds 0.7 in every
run, and only ever at the two ends.

So the repair is cheap: refit for the flagged observations alone. We return to our first 4,000 draws.
"""

# %% [markdown] lang="ja" translates="34fb3c9b"
r"""
PSIS は通常の IS より安定していますが、どの回でも損失を過小に見積もっています。厳密な値 2.446 に対して、平均は 2.38 です。R の loo でも同様で、`looic` = 47.57、損失にして 2.38 です。この誤差は、シードを変えて試しても見つかりません。しかし $k$ はどの回でも 0.7 を超えており、超えるのは両端の点だけです。

したがって、警告の出た観測値についてだけ再推定すれば済みます。最初の 4,000 個の事後サンプルに戻って試します。
"""

# %%
if yours := check.ready("waic_loss", "pointwise_psis_elpd"):
    elpd, k = yours.pointwise_psis_elpd(log_lik)
    repaired = [refit_elpd(i) if k[i] > 0.7 else elpd[i] for i in data.index]
    estimates = {
        "WAIC": yours.waic_loss(log_lik),
        "PSIS-LOO": -elpd.mean(),
        f"PSIS-LOO after {np.sum(k > 0.7)} refits": -np.mean(repaired),
        "exact LOO": -exact.mean(),
        "generalization error": ge,
    }
    display(pd.DataFrame({"loss": estimates}).round(3))

# %% role="claims"
assert np.flatnonzero(k > 0.7).tolist() == [0, 9] and abs(np.mean(repaired) - exact.mean()) < 0.01
assert [round(estimates["exact LOO"] - estimates[name], 2) for name in ("WAIC", "PSIS-LOO")] == [0.17, 0.09]
assert min(list(estimates.values())[:4]) == estimates["WAIC"] > ge
_waic_errors = np.abs(lppd - log_lik.var(axis=0) - exact)
assert _waic_errors[[0, 9]].min() > 0.5 and _waic_errors[1:9].max() < 0.01

# %% [markdown] lang="en"
r"""
Two refits, not ten, bring us within 0.01 of exact LOO. **Both warnings were right**, and they named the same two
observations: WAIC misses exact LOO by 0.17, and PSIS by 0.09. Yet exact LOO is itself only an estimate of the GE, and
here WAIC came closest to that. One data set cannot tell us whether this was chance. Lesson 7 will.

## What makes $k$ high?

Here are points that do follow a line, and one more that you control. Move it onto the line, then away again. Put it in
the middle or far to the right, and add more points. When does PSIS differ from the exact value?
"""

# %% [markdown] lang="ja" translates="a57e7905"
r"""
10 回ではなく 2 回の再推定で、厳密な LOO との差は 0.01 以内になりました。**2 つの警告はどちらも当たっており**、指摘した観測値も同じ 2 点でした。厳密な LOO とのずれは、WAIC が 0.17、PSIS が 0.09 です。ただし、厳密な LOO も汎化誤差の推定値にすぎず、この例で汎化誤差に最も近かったのは WAIC です。それが偶然かどうかは 1 組のデータではわからないので、レッスン 7 で調べます。

## $k$ が大きくなるのはどんなときか

直線に従う点に、自由に動かせる点を 1 つ加えました。その点を直線上に戻したり、また離したりしてください。位置を中央や右端に変えたり、点の数を増やしたりもしてみましょう。PSIS が厳密な値から離れるのは、どんなときでしょうか。
"""


# %%
def draw_outlier(offset=6, position=10, points=15):
    xs = np.append(np.linspace(0, 10, points), position)
    ys = xs / 2 + np.append(np.random.default_rng(4).normal(0, 1, points), offset)
    rows = pd.DataFrame({"x": xs, "y": ys})
    fit = line.fit(rows, draws=4000, rng=5)
    elpd, k = your_psis.pointwise_psis_elpd(fit.log_lik())
    colours = ["0.3"] * points + ["C3"]

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.6))
    for draw in fit.draws.head(30).itertuples():
        left.axline((0, draw.a), slope=draw.b, alpha=0.2, linewidth=1)
    left.scatter(xs, ys, color=colours, zorder=3)
    left.set(xlabel="x", ylabel="y", xlim=(-1, 21), ylim=(-3, 21))
    left.set_title(f"Red point's elpd: PSIS {elpd[-1]:.1f}, exact {line.exact_loo(rows)[-1]:.1f}")
    right.scatter(xs, k, color=colours)
    right.axhline(0.7, color="C3", linestyle="--")
    right.set(xlabel="x", ylabel="Pareto k", xlim=(-1, 21), title=f"Its Pareto k: {k[-1]:.2f}")
    return fig


if your_psis := check.ready("pointwise_psis_elpd"):
    explore(
        draw_outlier,
        offset={"distance from the line": range(11)},
        position={"its x": [5, 10, 20]},
        points={"other points": [8, 15, 50, 200]},
    )


# %% role="claims"
def _k(**sliders):
    figure = draw_outlier(**sliders)
    plt.close(figure)
    return figure.axes[1].collections[0].get_offsets()[-1, 1]


assert _k() > 0.7 > _k(offset=0) and _k(position=5, points=200) < 0.7
assert _k(offset=4, position=20, points=50) > 0.7 > _k(offset=4, position=5, points=50)
assert smooth(-line.fit(new.head(200), rng=0).log_lik())[1].max() < 0.5

# %% [markdown] lang="en"
r"""
A high $k$ signals *influence*: the posterior would be quite different without this point. The same miss matters
more at high leverage, and less among many points. It does not mean that the observation is a mistake.
"""

# %% [markdown] lang="ja" translates="d4ef1a98"
r"""
$k$ の大きさが表すのは*影響力*、つまりその点がなければ事後分布が大きく変わるということです。同じだけ外れていても、てこ比が大きければ影響は大きく、点が多ければ小さくなります。その観測値が誤りだという意味ではありません。
"""

# %% [markdown] lang="en" role="question"
r"""
With 200 observations from our curve, every $k$ of the straight line is below 0.5. What does that tell you?

- [ ] The straight line is a good model
  > It is as wrong as before. With 200 points, no single one has much influence, and that is all that $k$ sees.
- [x] PSIS should be close to exact LOO
  > The warning is about the approximation. To judge the model, compare its loss with another model's.
- [ ] The loss equals the generalization error
  > Even exact LOO is only an estimate from one sample. A low $k$ says nothing about that error.
"""

# %% [markdown] lang="ja" translates="e89d43f0"
r"""
先ほどの曲線から 200 個の観測値をとって直線を当てはめると、$k$ はすべて 0.5 未満になります。ここから何がいえるでしょうか。

- [ ] 直線はよいモデルである
  > 直線が誤ったモデルであることに変わりはありません。200 点もあれば 1 点の影響は小さく、$k$ が測るのはその影響だけです。
- [x] PSIS は厳密な LOO に近いと考えてよい
  > $k$ は近似の診断です。モデルのよしあしは、ほかのモデルと損失を比べて判断します。
- [ ] 損失は汎化誤差に等しい
  > 厳密な LOO でさえ、1 つの標本からの推定値です。$k$ が小さくても、その推定誤差については何もわかりません。
"""

# %% [markdown] lang="en"
r"""
A colleague fits a model to 40 observations and writes: "R gives `looic` = 184, far above the generalization error of
about 2.3 in my simulations. It also warns that two Pareto $k$ values are near 1.1, so I will delete those two rows."

Reply in four to six sentences. Put the two numbers on one scale, explain what the warning means, and say what to do.
"""

# %% [markdown] lang="ja" translates="64f557e4"
r"""
同僚が 40 個の観測値にモデルを当てはめ、こう書いてきました。「R では `looic` = 184 で、シミュレーションで求めた汎化誤差の約 2.3 よりはるかに大きい。それに、パレート $k$ が 1.1 前後の点が 2 つあると警告されたので、その 2 行は削除する。」

4〜6 文で返事を書いてください。2 つの数値の尺度をそろえ、警告の意味を説明し、どうすべきかを述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
`looic` is −2 elpd, so the loss per observation is 184 / 80 = 2.3, in line with your simulations. The warning says
that those two rows influence the posterior so much that a few draws carry most of their importance weights. Their
PSIS values are therefore unreliable, and probably too good. That is a failure of the approximation and no proof
that the rows are wrong; deleting them would only hide what the model predicts worst. Refit without each in turn and
use those two exact scores, or use $D$-fold cross-validation. Then look at the rows, since they may call for a better
model.
"""

# %% [markdown] lang="ja" translates="7a5f4673"
r"""
`looic` は −2 elpd なので、1 観測あたりの損失は 184 / 80 = 2.3 となり、シミュレーションの結果と合っています。警告は、その 2 行の事後分布への影響が大きく、重点サンプリングの重みがごく少数の事後サンプルに集中していることを意味します。そのため、この 2 行の PSIS の値は信頼できず、おそらく実際よりよい値になっています。これは近似の失敗であって、データが誤っている証拠ではなく、削除してもモデルが最も苦手な点を隠すだけです。その 2 行を 1 行ずつ抜いて再推定した値に置き換えるか、$D$ 分割交差検証法を使ってください。そのうえで、モデルの改善が必要かもしれないので、2 行の中身を調べましょう。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: divides by $2N = 80$ to get 2.3, and sees that the numbers agree.
- 1 point: a high $k$ means that the approximation is unreliable for influential rows, not that the data are wrong.
- 1 point: keeps the rows, and proposes refitting without each of them, or $D$-fold cross-validation.
"""

# %% [markdown] lang="ja" translates="5e902bde"
r"""
- 1 点：$2N = 80$ で割って 2.3 を求め、2 つの数値が合っていると述べている。
- 1 点：$k$ が大きいのは、影響力の大きい行で近似が信頼できないという意味であり、データの誤りではないと述べている。
- 1 点：行を削除せず、その行を 1 行ずつ抜いた再推定か、$D$ 分割交差検証法を提案している。
"""

# %% role="claims"
assert 184 / (2 * 40) == 2.3

# %% [markdown] lang="en"
r"""
## Recap

- The log loss scores a whole predictive density. Its expected value on new data is the generalization error, which
  cannot be lower than the entropy.
- The lppd is a training score. WAIC subtracts each column's variance; LOO reweights the draws.
- Both are approximations, and each has a warning: a penalty above 0.4, or a $k$ above 0.7. Refit where $k$ is high.
- Check the scale: a deviance is $2N$ times a loss.

Lesson 7 asks, over thousands of data sets, which criterion is closer to the GE. Lesson 11 uses them to compare models.

| In R | In Python |
| --- | --- |
| `dnorm(y, mu, sigma, log = TRUE)` | `stats.norm.logpdf(y, mu, sigma)` |
| `log_lik <- extract_log_lik(fit)` | `log_lik = posterior.log_lik()` |
| `waic(log_lik)$estimates["waic", 1] / (2 * N)` | `waic_loss(log_lik)` |
| `fit_loo <- loo(log_lik)` | `elpd, k = pointwise_psis_elpd(log_lik)` |
| `fit_loo$estimates["looic", 1]` | `-2 * elpd.sum()` |
| `pareto_k_values(fit_loo)` | `k` |

## References

- Watanabe, S. (2010). Asymptotic equivalence of Bayes cross validation and widely applicable information criterion in singular learning theory. *Journal of Machine Learning Research* 11, 3571–3594.
- Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC. *Statistics and Computing* 27, 1413–1432.
- Vehtari, A., Simpson, D., Gelman, A., Yao, Y. and Gabry, J. (2024). Pareto smoothed importance sampling. *Journal of Machine Learning Research* 25(72).
- McElreath, R. (2020). *Statistical Rethinking*, 2nd edition. CRC Press. Chapters 2, 3 and 7 go from a grid to WAIC at a slower pace.
- Matsuura, K. (2016). A comparison of LOOCV and WAIC (in Japanese). *StatModeling Memorandum*, blog post.
"""

# %% [markdown] lang="ja" translates="16e10fe6"
r"""
## まとめ

- 対数損失は、予測分布全体を評価します。新しいデータでのその期待値が汎化誤差で、下限はエントロピーです。
- lppd は訓練データでの成績です。WAIC は各列の分散を差し引き、LOO は事後サンプルの重みをつけ直します。
- どちらも近似であり、それぞれに警告の基準があります。WAIC は罰則項が 0.4 超、PSIS は $k$ が 0.7 超です。$k$ の大きい観測値については再推定しましょう。
- 尺度を確認しましょう。逸脱度は損失の $2N$ 倍です。

レッスン 7 では、どちらの規準が汎化誤差に近いかを、何千組ものデータで調べます。レッスン 11 では、これらの規準でモデルを比較します。

| R | Python |
| --- | --- |
| `dnorm(y, mu, sigma, log = TRUE)` | `stats.norm.logpdf(y, mu, sigma)` |
| `log_lik <- extract_log_lik(fit)` | `log_lik = posterior.log_lik()` |
| `waic(log_lik)$estimates["waic", 1] / (2 * N)` | `waic_loss(log_lik)` |
| `fit_loo <- loo(log_lik)` | `elpd, k = pointwise_psis_elpd(log_lik)` |
| `fit_loo$estimates["looic", 1]` | `-2 * elpd.sum()` |
| `pareto_k_values(fit_loo)` | `k` |

## 参考文献

- Watanabe, S. (2010). Asymptotic equivalence of Bayes cross validation and widely applicable information criterion in singular learning theory. *Journal of Machine Learning Research* 11, 3571–3594.
- Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC. *Statistics and Computing* 27, 1413–1432.
- Vehtari, A., Simpson, D., Gelman, A., Yao, Y. and Gabry, J. (2024). Pareto smoothed importance sampling. *Journal of Machine Learning Research* 25(72).
- 渡辺澄夫（2012）『ベイズ統計の理論と方法』コロナ社。
- 松浦健太郎（2016）「情報量規準LOOCVとWAICの比較」ブログ StatModeling Memorandum。
"""
