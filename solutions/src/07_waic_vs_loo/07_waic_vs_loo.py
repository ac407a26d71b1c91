# %% [markdown] lang="en"
r"""
# 7 · WAIC against leave-one-out

**Two criteria estimate the same error. When they disagree, which should you believe?**

The experts differ. Vehtari, Gelman and Gabry, the authors of R's loo package, recommend PSIS-LOO: it follows exact
leave-one-out more closely, and has the better warning. Matsuura's blog post, which we met in lesson 6, is a reply to
them. It favours WAIC, which was closer to the generalization error in its small samples, and which it finds faster and more
elegant. In this lesson you will test both sides, first with your own code and then on a rerun of the post's whole experiment.

You need lesson 6. Allow about 80 minutes. As before, `check.hint("7A")` gives a hint.
"""

# %% [markdown] lang="ja" translates="bc6f467a"
r"""
# 7 · WAIC と LOO の比較

**同じ誤差を推定する 2 つの規準が食い違ったら、どちらを信じればよいのでしょうか。**

専門家の意見は分かれています。R の loo パッケージの作者である Vehtari、Gelman、Gabry は PSIS-LOO を勧めます。厳密な一つ抜き交差検証法（LOO）により近く、診断も優れているからです。レッスン 6 で紹介した 松浦氏のブログ記事はこれに応えたもので、小標本で汎化誤差により近かったことに加え、計算の速さと理論の美しさから WAIC を支持しています。このレッスンでは両方の主張を、まず自分のコードで、次に記事の実験全体を再現した結果で検証します。

レッスン 6 を前提とします。所要時間の目安は 80 分です。これまでと同じく、`check.hint("7A")` でヒントが出ます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy import stats
from scipy.special import logsumexp

from foldwise.models import MODELS
from foldwise.plots import use_course_style
from foldwise.psis import smooth
from foldwise_check import Checker

use_course_style()
check = Checker("07_waic_vs_loo")

# %% [markdown] lang="en"
r"""
## A case where we know the answer

Real data cannot settle the matter, because they do not show us the generalization error (GE). So we simulate. The
post's first example is a plane with noise,

$$y \sim \text{Normal}(1.3 - 3.1x_1 + 0.7x_2,\ 2.5^2).$$

We choose ten points $(x_1, x_2)$, called the **design**, simulate a $y$ at each, and fit a plane with flat priors.
Then we simulate 2,000 new observations. As in the post, they have **new $y$ at the same ten points**.
"""

# %% [markdown] lang="ja" translates="5d37a68f"
r"""
## 正解がわかる状況を作る

実データでは、肝心の汎化誤差（GE）がわからないので、どちらが正しいかを判定できません。そこでシミュレーションを使います。記事の最初の例は、平面にノイズを加えたものです。

$$y \sim \text{Normal}(1.3 - 3.1x_1 + 0.7x_2,\ 2.5^2)$$

$(x_1, x_2)$ の値を 10 点選び（これを**説明変数の配置**と呼びます）、各点で $y$ を生成して、一様な事前分布で平面を当てはめます。続いて、新しい観測値を 2,000 個生成します。記事と同じく、**同じ 10 点での新しい $y$** です。
"""

# %%
plane, rng = MODELS["linear"], np.random.default_rng(7)
design = plane.design(10, rng)
data = plane.simulate(design, rng)
posterior = plane.fit(data, draws=1000, rng=rng)
new = plane.simulate(pd.concat([design] * 200), rng)


def log_truth(rows):
    return stats.norm.logpdf(rows["y"], rows["true_mean"], 2.5)


data.rename(columns={"true_mean": "true mean"}).head(3).round(2)

# %% [markdown] lang="en"
r"""
Write $p$ for the posterior predictive density and $q$ for the true one. Over $M$ new observations,

$$\text{GE} \approx -\frac1M \sum_{m} \log p(y_m), \qquad \text{entropy} \approx -\frac1M \sum_{m} \log q(y_m).$$

Their difference, GE − entropy, is the Kullback-Leibler divergence. We will call it the **excess**: the part of the
loss that a better prediction could remove. To get $p(y_m)$, average the draws' densities, as in lesson 6.
"""

# %% [markdown] lang="ja" translates="31172b1a"
r"""
事後予測分布の密度を $p$、真の密度を $q$ とします。$M$ 個の新しい観測値を使えば、汎化誤差とエントロピーは次のように求まります。

$$\text{汎化誤差} \approx -\frac1M \sum_{m} \log p(y_m), \qquad \text{エントロピー} \approx -\frac1M \sum_{m} \log q(y_m)$$

汎化誤差からエントロピーを引いた差は、カルバック・ライブラー情報量です。損失のうち、予測を改善すれば減らせる部分なので、ここでは**超過分**（excess）と呼びます。$p(y_m)$ は、レッスン 6 と同じく、各事後サンプルでの密度を平均して求めます。
"""

# %% [markdown] lang="en"
r"""
Write `ge_and_excess(new_log_lik, true_log_density)`. The array `new_log_lik` has one row for each of $S$ draws and one
column for each of $M$ new observations, and holds $\log p(y_m \mid \theta_s)$. The array `true_log_density` holds the
$M$ values $\log q(y_m)$.

Return the pair `(ge, excess)`, by the formulas above. It must work when the entries are all near −1000; the set-up
cell imported `logsumexp`. In the checks of this exercise and the next, no two entries of a matrix are more than 100 apart.
"""

# %% [markdown] lang="ja" translates="195454ae"
r"""
`ge_and_excess(new_log_lik, true_log_density)` を書いてください。配列 `new_log_lik` は、行が $S$ 個の事後サンプル、列が $M$ 個の新しい観測値に対応し、成分は $\log p(y_m \mid \theta_s)$ です。配列 `true_log_density` は $M$ 個の $\log q(y_m)$ です。

上の式に従って、`(ge, excess)` の組を返します。成分がすべて −1000 付近でも正しく動く必要があります。`logsumexp` は最初のセルでインポート済みです。この演習と次の演習のチェックでは、1 つの行列の成分どうしの差は 100 以下です。
"""

# %% role="exercise"
from foldwise.reference import ge_and_excess

# %% [markdown] lang="en"
r"""
We try it on the new observations, and also, wrongly, on the ten that were fitted. The last row is the model's own
value, from numerical integration.
"""

# %% [markdown] lang="ja" translates="f33bcf9b"
r"""
新しい観測値で計算してみます。あえて誤った使い方として、当てはめに使った 10 個でも計算します。最後の行は、モデルが数値積分で求めた値です。
"""

# %%
ge = posterior.generalization_error()
if yours := check.ready("ge_and_excess"):
    scores = pd.DataFrame(columns=["GE", "excess"], dtype=float)
    for label, rows in {"the 10 fitted rows": data, "2,000 new rows": new}.items():
        scores.loc[label] = yours.ge_and_excess(posterior.log_lik(data=rows), log_truth(rows))
    scores.loc["integration"] = [ge, ge - posterior.entropy()]
    display(scores.round(2))

# %% role="claims"
assert scores["excess"].round(2).tolist() == [-0.03, 0.23, 0.22] and round(ge, 2) == 2.55

# %% [markdown] lang="en" role="question"
r"""
On the fitted rows the excess is −0.03, so the model scores better than the true distribution. How can that be?

- [ ] The model has found a better distribution than the true one
  > On new data, no distribution has a lower expected loss than the true one. The new rows give an excess of 0.23.
- [x] The model has adapted to the noise in those ten rows
  > The true distribution never saw them. A training score can fall below the entropy, and a GE cannot.
- [ ] There are too few draws
  > The draws move the result by far less than the distance from −0.03 to 0.23. The two rows of the table use the same draws.
"""

# %% [markdown] lang="ja" translates="6c66909c"
r"""
当てはめに使ったデータでは超過分が −0.03 で、モデルの成績が真の分布を上回っています。なぜでしょうか。

- [ ] 真の分布よりよい分布が見つかったから
  > 新しいデータでは、真の分布より期待損失の小さい分布はありません。実際、新しいデータでの超過分は 0.23 です。
- [x] モデルがその 10 行のノイズに適合したから
  > 真の分布は、その 10 行に合わせて作られてはいません。訓練データでの損失はエントロピーを下回ることがありますが、汎化誤差は下回りません。
- [ ] 事後サンプルが少なすぎるから
  > 事後サンプルによる誤差は、−0.03 と 0.23 の差よりずっと小さいものです。表の 2 行は、同じ事後サンプルで計算しています。
"""

# %% [markdown] lang="en"
r"""
On new rows the excess is 0.23, close to the 0.22 from integration. So we can compute the right answer, and for this data
set it is a GE of 2.55.

## Your own two criteria

The criteria must estimate that number from the ten fitted rows alone. Here are lesson 6's formulas for one
observation, with $\ell_{si}$ for the log-likelihood matrix:

$$\text{elpd}_i^{\text{WAIC}} = \log\Big(\frac1S \sum_s e^{\ell_{si}}\Big) - \operatorname{Var}_s(\ell_{si}),
\qquad \text{elpd}_i^{\text{LOO}} = \log \sum_s w_{si}\, e^{\ell_{si}}.$$

The weights $w_{si}$ are the ratios $1 / p(y_i \mid \theta_s)$, Pareto smoothed. From here on, plain "LOO" means this
PSIS approximation, as it does in the post.
"""

# %% [markdown] lang="ja" translates="1cae24f5"
r"""
新しいデータでの超過分は 0.23 で、数値積分の 0.22 とほぼ一致します。これで正解を計算できるようになりました。このデータセットの汎化誤差は 2.55 です。

## 2 つの規準を自分で計算する

規準はこの値を、当てはめに使った 10 個の観測値だけから推定しなければなりません。対数尤度の行列を $\ell_{si}$ として、レッスン 6 の式を観測値 1 つについて再掲します。

$$\text{elpd}_i^{\text{WAIC}} = \log\Big(\frac1S \sum_s e^{\ell_{si}}\Big) - \operatorname{Var}_s(\ell_{si}), \qquad \text{elpd}_i^{\text{LOO}} = \log \sum_s w_{si}\, e^{\ell_{si}}$$

重み $w_{si}$ は、比 $1 / p(y_i \mid \theta_s)$ をパレート平滑化したものです。以降、単に「LOO」と書けば、記事と同じくこの PSIS による近似を指します。
"""

# %% [markdown] lang="en"
r"""
Write `criterion_losses(log_lik)`, which takes an $S \times N$ array and returns the pair `(waic, loo)`. Each is one
number on the scale of the GE: minus the mean of the $N$ values $\text{elpd}_i$.

`smooth(log_ratios)` takes the matrix of the ratios' logarithms. It returns the matrix of $\log w_{si}$, whose weights
sum to 1 in each column, and the $N$ values of Pareto $k$. For the variance you may divide by $S$ or $S - 1$. Again it
must work near −1000. You may paste in your code from lesson 6.
"""

# %% [markdown] lang="ja" translates="78b3b828"
r"""
$S \times N$ の配列を受け取り、`(waic, loo)` の組を返す `criterion_losses(log_lik)` を書いてください。どちらも汎化誤差と同じ尺度の 1 つの数値で、$N$ 個の $\text{elpd}_i$ を平均して符号を変えたものです。

`smooth(log_ratios)` は比の対数の行列を受け取り、$\log w_{si}$ の行列（重みの和は各列で 1）と、$N$ 個のパレート $k$ を返します。分散の分母は $S$ でも $S - 1$ でもかまいません。今回も、−1000 付近で正しく動く必要があります。レッスン 6 で自分が書いたコードを写してかまいません。
"""

# %% role="exercise"
from foldwise.reference import criterion_losses

# %% [markdown] lang="en"
r"""
One data set proves nothing, so `run_study` repeats the whole routine: simulate, fit, integrate for the GE, and call
your criteria. It expects elpds, so we convert. We ask for 100 data sets at each of $N = 10$ and $N = 30$.
"""

# %% [markdown] lang="ja" translates="5c6ea6c6"
r"""
データセット 1 つでは何もいえません。そこで `run_study` を使い、データの生成、推定、汎化誤差の積分、自作の規準の計算という手順全体を繰り返します。この関数は elpd を受け取るので、尺度を変換して渡します。$N = 10$ と $N = 30$ で、100 組ずつデータセットを作ります。
"""

# %% [markdown] lang="en" role="predict"
r"""
Which will be larger: the gap between the two criteria, or their distance from the GE?

- [ ] The gap between the criteria
  > Both are computed from the same log-likelihood matrix, so they rise and fall together.
- [ ] About the same
  > That would be so if their errors were independent. But an unusual sample misleads both in the same way.
- [x] Their distance from the GE
  > They share one small sample, and so they share most of their error.
"""

# %% [markdown] lang="ja" translates="53d679ba"
r"""
2 つの規準どうしの差と、規準と汎化誤差の差では、どちらが大きいでしょうか。

- [ ] 規準どうしの差
  > どちらも同じ対数尤度の行列から計算するので、そろって上下します。
- [ ] 同じくらい
  > 2 つの誤差が独立なら、そうなります。しかし、標本が偏っていれば、どちらの規準も同じ向きにずれます。
- [x] 汎化誤差との差
  > 同じ小さな標本を使うので、誤差の大部分が共通です。
"""

# %%
from foldwise.study import Settings, display_name, error_table, load_results, plot_errors, run_study

if yours := check.ready("criterion_losses"):

    def my_elpds(log_lik):
        waic, loo = yours.criterion_losses(log_lik)
        return {"waic": -log_lik.shape[1] * waic, "loo": -log_lik.shape[1] * loo}

    live = run_study(my_elpds, Settings(models=["linear"], sizes=[10, 30], replications=100, draws=1000))
    plot_errors(live)
    plt.show()

# %% role="claims"
_ten, _thirty = live[live["n"] == 10], live[live["n"] == 30]
_miss = (_ten["waic"] - _ten["ge"]).abs().mean()
assert 0.2 < _miss < 0.25 and (_ten["waic"] - _ten["loo"]).abs().mean() < _miss / 5
assert _ten["waic"].std() > 1.5 * _ten["ge"].std() and _ten["loo"].median() > _ten["waic"].median()
assert 0.4 < (_thirty["waic"] - _thirty["ge"]).abs().mean() / _miss < 0.6

# %% [markdown] lang="en"
r"""
Each box holds the middle half of the data sets. On the left, both criteria vary more than the GE that they are
estimating. On the right, the dashed line marks a perfect estimate. Both commonly miss it by 0.2 at $N = 10$, and by half
as much at $N = 30$. The post judged such plots by eye. We would like a number, with a standard error.

## Which is closer?

On each data set, measure how much further WAIC is from the GE than LOO is:

$$d = |\text{WAIC} - \text{GE}| - |\text{LOO} - \text{GE}|.$$

The post's claim, which it takes from WAIC's inventor Sumio Watanabe, is that $d$ is negative on average.
"""

# %% [markdown] lang="ja" translates="7b8387d8"
r"""
箱は、データセットの中央の半分が入る範囲です。左の図では、どちらの規準も、推定対象である汎化誤差より大きくばらついています。右の図の破線は誤差 0 を表します。どちらの規準も $N = 10$ では 0.2 程度外れることが珍しくなく、$N = 30$ ではその半分ほどです。記事はこうした図を目で見て判断していますが、ここでは標準誤差つきの数値で判定しましょう。

## どちらが近かったか

データセットごとに、WAIC が LOO よりどれだけ汎化誤差から遠いかを測ります。

$$d = |\text{WAIC} - \text{GE}| - |\text{LOO} - \text{GE}|$$

記事の主張は、$d$ が平均的に負になるというものです。もとは WAIC の考案者である渡辺澄夫氏が報告した結果です。
"""

# %% [markdown] lang="en"
r"""
Write `closeness_gap(first, second, target)`. The three one-dimensional arrays have one entry for each data set. With
$d = |\text{first} - \text{target}| - |\text{second} - \text{target}|$, return the pair `(gap, se)`: the mean of $d$,
and the standard error of that mean. In the standard deviation you may divide by the number of data sets, or by one less.
"""

# %% [markdown] lang="ja" translates="e1c36521"
r"""
`closeness_gap(first, second, target)` を書いてください。3 つの 1 次元配列は、データセットごとに値を 1 つずつもちます。$d = |\text{first} - \text{target}| - |\text{second} - \text{target}|$ として、$d$ の平均と、その平均の標準誤差の組 `(gap, se)` を返します。標準偏差の計算での分母は、データセットの数でも、それから 1 を引いた数でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import closeness_gap

# %% [markdown] lang="en"
r"""
The post uses five models, with 1,000 data sets for each $N$ and 40,000 draws for each fit. That takes too long for a
lesson, so the course comes with the results of a full rerun. Priors are flat unless the table says otherwise.

| Name | Truth | Fitted model |
| --- | --- | --- |
| Linear | our plane | the same form |
| Logistic | $y = 1$ with log odds $0.8 - 1.1x_1 + 0.1x_2$, else 0 | the same form; each coefficient has a Student-t prior with 4 degrees of freedom and scale 1 |
| Michaelis-Menten | lesson 6's curve, $10x/(2+x)$ | $mx/(c+x)$, with $m$ from 0 to 20 and $c$ from 0 to 12 |
| Misspecified line | that curve | a straight line |
| Student-t | our plane, with Student-t noise of 4 degrees of freedom | the same form |

The table applies your function at $N = 10$. The figure shows the library's gaps for every $N$, each ± two standard errors.
"""

# %% [markdown] lang="ja" translates="5f21560b"
r"""
記事の実験では、5 つのモデルについて $N$ ごとに 1,000 組のデータセットを作り、毎回 40,000 個の事後サンプルをとります。レッスン中に実行するには時間がかかりすぎるので、全体を再現した結果を講座に同梱しています。事前分布は、特に記したもの以外は一様です。

| 名前 | 真の分布 | 当てはめるモデル |
| --- | --- | --- |
| 重回帰 | 先ほどの平面 | 真の分布と同じ形 |
| ロジスティック回帰 | $y = 1$ となる対数オッズが $0.8 - 1.1x_1 + 0.1x_2$ の二値変数 | 同じ形。各係数の事前分布は、自由度 4、尺度 1 の t 分布 |
| ミカエリス・メンテン | レッスン 6 の曲線 $10x/(2+x)$ | $mx/(c+x)$。$m$ は 0〜20、$c$ は 0〜12 |
| 誤った直線 | 同じ曲線 | 直線 |
| t 分布の回帰 | 先ほどの平面に、自由度 4 の t 分布のノイズ | 真の分布と同じ形 |

次の表は、$N = 10$ の結果に自作の関数を適用したものです。図には、ライブラリで計算した差をすべての $N$ について示します（エラーバーは標準誤差の 2 倍）。
"""

# %%
results = load_results().query("model != 'hierarchical'")
full = results.query("experiment == 'size'")
table = error_table(full).set_index(["model", "n"])

if yours := check.ready("closeness_gap"):
    gaps = pd.DataFrame(columns=["LOO's mean distance", "gap", "its SE"], dtype=float)
    for name, rows in full.query("n == 10").groupby("model"):
        waic, loo, target = rows[["waic", "loo", "ge"]].to_numpy().T
        gaps.loc[display_name(name)] = [np.abs(loo - target).mean(), *yours.closeness_gap(waic, loo, target)]
    display(gaps.round(4))

fig, axes = plt.subplots(1, 5, figsize=(10, 3.2), sharey=True, layout="constrained")
for ax, (name, rows) in zip(axes, table.groupby("model"), strict=True):
    ax.errorbar(["10", "30", "100", "300"], rows["difference"], 2 * rows["se"], fmt="o", capsize=4)
    ax.axhline(0, color="black", linewidth=1.2, zorder=1)
    ax.set(xlabel="N", title=display_name(name), xlim=(-0.5, 3.5))
axes[0].set_ylabel("mean of d (below 0: WAIC is closer)")
plt.show()

# %% role="claims"
_gap, _se = table["difference"].unstack(), table["se"].unstack()
assert np.allclose(gaps["gap"], _gap[10]) and np.allclose(gaps["its SE"], _se[10])
assert (table["replications"] == 1000).all() and (_gap[10] < -6 * _se[10]).all()
assert _gap[[100, 300]].abs().max(axis=None) < 0.0001
_share = -_gap[10] / table["mae_loo"].unstack()[10]
assert (
    _share.drop("misspecified_line").between(0.01, 0.07).all()
    and round(_share["misspecified_line"], 2) == 0.25
)
assert round(1 - table.loc[("logistic", 10), "first_closer"], 2) == 0.62
assert (round(_gap.loc["student_t", 10], 3), round(table.loc[("student_t", 10), "mae_loo"], 2)) == (
    -0.003,
    0.27,
)
assert round(table.loc[("student_t", 10), "first_closer"], 2) == 0.63

# %% [markdown] lang="en"
r"""
**The post's main finding holds.** At $N = 10$, WAIC is closer on average in all five models, each time by more than six
standard errors. From $N = 100$ the gap is under 0.0001. WAIC removes a quarter of LOO's error for the misspecified line,
and 1% to 7% of it elsewhere.

One detail differs. The post saw LOO slightly ahead for the logistic model at small $N$. In our run LOO is indeed closer on
62% of those data sets. But where it is further, it is further by more, so the mean favours WAIC.
"""

# %% [markdown] lang="ja" translates="be3eaefc"
r"""
**記事の主要な結論は再現されました。** $N = 10$ では 5 つのモデルすべてで WAIC のほうが平均的に近く、差はいずれも標準誤差の 6 倍を超えます。$N = 100$ 以上では、差は 0.0001 未満です。WAIC の誤差は、誤った直線では LOO より 25% 小さく、ほかのモデルでは 1〜7% 小さくなっています。

異なる点も 1 つあります。記事では、$N$ が小さいロジスティック回帰で LOO がわずかに優れていました。今回も 62% のデータセットでは LOO のほうが近いのですが、遠いときの差が大きいため、平均では WAIC のほうが近くなります。
"""

# %% [markdown] lang="en" role="question"
r"""
For the Student-t model at $N = 10$, the gap is −0.003, which is over six standard errors. What follows?

- [ ] WAIC is much more accurate here
  > Six standard errors make the gap *certain*, not large. Both criteria miss the GE by about 0.27.
- [ ] WAIC is closer on almost every data set
  > The standard error is that of a mean over 1,000 data sets. WAIC is closer on only 63% of them.
- [x] The gap is real, but too small to matter
  > It is about 1% of either criterion's error. With enough simulations, a tiny difference becomes certain.
"""

# %% [markdown] lang="ja" translates="ad594e16"
r"""
t 分布の回帰では、$N = 10$ での差が −0.003 で、標準誤差の 6 倍を超えています。ここから何がいえるでしょうか。

- [ ] WAIC のほうがずっと正確である
  > 標準誤差の 6 倍というのは、差が*確か*だという意味で、大きいという意味ではありません。どちらの規準も、汎化誤差から 0.27 ほど外れます。
- [ ] ほぼすべてのデータセットで WAIC のほうが近い
  > この標準誤差は、1,000 組の平均についてのものです。WAIC のほうが近いのは、63% のデータセットにすぎません。
- [x] 差は確かにあるが、実用上は無視できる
  > この差は、各規準の誤差の 1% 程度です。シミュレーションの回数を増やせば、ごく小さな差でも有意になります。
"""

# %% [markdown] lang="en"
r"""
## Change the target

The claim of loo's authors is about another target: **exact LOO**, the result of really refitting $N$ times. Our plane has a
formula for it. We fit 200 more data sets on our ten points, and keep what we need from each.
"""

# %% [markdown] lang="ja" translates="4e3256ce"
r"""
## 比べる基準を変える

loo の作者たちの主張は、汎化誤差ではなく、実際に $N$ 回再推定して得られる**厳密な LOO** を基準にしたものです。平面のモデルでは、これを公式で計算できます。先ほどの 10 点で新たに 200 組のデータセットを生成して推定し、必要な量を記録しておきます。
"""


# %%
def replicate(points, seed):
    rng = np.random.default_rng(seed)
    rows = plane.simulate(points, rng)
    fit = plane.fit(rows, draws=1000, rng=rng)
    return {
        "log_lik": fit.log_lik(),
        "exact": -plane.exact_loo(rows).mean(),
        "ge": fit.generalization_error(),
        "truth": -log_truth(rows).mean(),  # the true distribution's loss on this sample
    }


def both_criteria(fits, yours):
    """Two arrays, with a value for each fit: WAIC and LOO."""
    return np.array([yours.criterion_losses(log_lik) for log_lik in fits["log_lik"]]).T


small = pd.DataFrame([replicate(design, seed) for seed in range(200)])

# %% [markdown] lang="en" role="predict"
r"""
Which of the three will be closest to the GE, on average?

- [ ] Exact LOO, since the other two only approximate it
  > It is exact for leave-one-out, but leave-one-out is itself only an estimate of the GE. An approximation can err towards the GE.
- [ ] PSIS-LOO
  > It follows exact LOO more closely than WAIC does. That helps only if exact LOO is the best estimate of the GE.
- [x] WAIC
  > Being closest to exact LOO and being closest to the GE are different things.
"""

# %% [markdown] lang="ja" translates="3a513ee9"
r"""
次の 3 つのうち、平均的に汎化誤差に最も近いのはどれでしょうか。

- [ ] 厳密な LOO（ほかの 2 つはその近似だから）
  > LOO としては厳密ですが、LOO 自体が汎化誤差の推定値にすぎません。近似の誤差が、汎化誤差に近づく向きに働くこともあります。
- [ ] PSIS-LOO
  > 厳密な LOO には WAIC より近くなります。しかし、それが利点になるのは、厳密な LOO が汎化誤差の最良の推定値である場合だけです。
- [x] WAIC
  > 厳密な LOO に近いことと、汎化誤差に近いことは別です。
"""

# %%
if yours := check.ready("criterion_losses"):
    waic, loo = both_criteria(small, yours)
    distances = pd.DataFrame(columns=["mean distance from the GE", "from exact LOO"], dtype=float)
    for label, values in {"WAIC": waic, "PSIS-LOO": loo, "exact LOO": small["exact"]}.items():
        distances.loc[label] = [np.abs(values - small["ge"]).mean(), np.abs(values - small["exact"]).mean()]
    display(distances.round(3))

# %% role="claims"
assert distances["from exact LOO"].round(3).tolist() == [0.063, 0.034, 0]
assert distances["mean distance from the GE"].is_monotonic_increasing
assert waic.mean() < loo.mean() < small["exact"].mean() and waic.std() < small["exact"].std()
assert (small["exact"] - small["ge"]).mean() > 2 * (small["exact"] - small["ge"]).sem()

# %% [markdown] lang="en"
r"""
**Both sides are right.** PSIS misses exact LOO by 0.034, and WAIC by 0.063. Against the GE the order is reversed, and
exact LOO is furthest of all. Other random designs give the same order.

Exact LOO answers a slightly harder question. It fits nine rows, and predicts at a point that the fit has not seen; our
GE fits ten, and predicts at those same points. So exact LOO tends to be too high. WAIC is lower and varies a little
less, which helps here. These simulations say nothing about predictions at *other* values of $x$. The post ends by calling
a general criterion for that case an open problem.

## Why both miss by so much

A sample that happens to be noisy scores badly under any model, even the true one. On the left we plot WAIC against the
true distribution's loss on the same sample. On the right we subtract that loss, and ask whether what is left follows the excess.
"""

# %% [markdown] lang="ja" translates="8840d21e"
r"""
**どちらの主張も正しいのです。** 厳密な LOO からのずれは、PSIS が 0.034、WAIC が 0.063 です。汎化誤差からのずれでは順序が逆になり、厳密な LOO が最も遠くなります。説明変数の配置を取り直しても、この順序は変わりません。

厳密な LOO が解いているのは、少し難しい問題です。9 個の観測値で推定し、推定に使っていない点で予測します。一方、ここでの汎化誤差は、10 個で推定し、その同じ点で予測したときのものです。そのため、厳密な LOO は大きめに出ます。WAIC はそれより小さく、ばらつきもやや小さいので、ここでは有利になります。ただし、*別の* $x$ での予測については、このシミュレーションからは何もいえません。記事も末尾で、その場合の一般的な規準は未解決の問題だと述べています。

## なぜどちらも大きく外れるのか

たまたまノイズの大きかった標本では、どんなモデルでも、真の分布でさえ損失が大きくなります。左の図は、同じ標本での真の分布の損失と WAIC の関係です。右の図ではその損失を差し引き、残りが超過分に連動するかを調べます。
"""

# %%
if yours := check.ready("criterion_losses"):
    waic, loo = both_criteria(small, yours)
    excess, remainder = small["ge"] - posterior.entropy(), waic - small["truth"]
    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    left.scatter(small["truth"], waic, s=12)
    left.set(xlabel="the truth's loss on the sample", ylabel="WAIC", title="WAIC follows the sample's noise")
    right.scatter(excess, remainder, s=12)
    right.set(
        xlabel="excess", ylabel="WAIC less the truth's loss", title="The rest falls as the excess rises"
    )
    plt.show()

ten = full.query("n == 10")
misses = (ten["waic"] - ten["ge"]).groupby(ten["model"].to_numpy())
pd.DataFrame({"WAIC - GE: mean": misses.mean(), "SD": misses.std()}).rename(display_name).round(2)

# %% role="claims"
assert (round(np.corrcoef(small["truth"], waic)[0, 1], 2), round(excess.corr(remainder), 2)) == (0.73, -0.74)
assert excess.corr(loo - small["truth"]) < -0.6
assert (misses.mean().abs() < misses.std() / 4).drop("misspecified_line").all()
assert misses.agg(["mean", "std"]).loc["misspecified_line"].round(2).tolist() == [0.2, 0.09]

# %% [markdown] lang="en"
r"""
WAIC follows the sample's noise (correlation 0.73). The remainder is *negatively* correlated with the excess (−0.74), and the
same goes for LOO. When the noise happens to look like signal, the fit follows it. The sample then seems easy, just when the
predictions are worst. So **a criterion can be right on average, and still not tell you whether your own fit is a good one**.

The table shows where this explanation holds. For the four models of the right form, the error is mostly chance: its mean
is small beside its SD. For the misspecified line it is mostly bias, 0.20 against an SD of 0.09. The penalty treats the line's
large misses at the two ends as noise that would change in new data, but at those same doses they stay the same.

## Two warnings

WAIC warns when a penalty is above 0.4, and PSIS when a Pareto $k$ is above 0.7. A short run cannot cope with even that
$k$, so with $S$ draws the threshold is

$$\min\Big(1 - \frac{1}{\log_{10} S},\ 0.7\Big).$$
"""

# %% [markdown] lang="ja" translates="283209ec"
r"""
WAIC は標本のノイズの大きさを強く反映しています（相関係数 0.73）。残りの部分は超過分と*負の*相関をもち（−0.74）、LOO でも同様です。ノイズがたまたま規則性のあるように見えると、モデルはそれに適合します。そのため、予測が最も悪いときに限って、標本は予測しやすく見えるのです。つまり、**規準は、平均的には正しくても、手元の推定結果のよしあしまでは教えてくれません。**

この説明がどこまで通用するかは、表からわかります。真の分布と同じ形の 4 つのモデルでは、誤差の平均は標準偏差よりずっと小さく、誤差の大部分は偶然によるものです。一方、誤った直線では、平均 0.20 に対して標準偏差は 0.09 で、大部分がバイアスです。罰則項は、両端での大きな残差を、データを取り直せば変わるノイズとして扱います。しかし実際には、同じ用量では毎回同じようにずれるのです。

## 2 つの警告

WAIC は罰則項が 0.4 を超えたとき、PSIS はパレート $k$ が 0.7 を超えたときに警告を出します。事後サンプルが少ないと、その程度の $k$ にも対処できません。そこで、事後サンプルが $S$ 個のときの閾値は次のようにします。

$$\min\Big(1 - \frac{1}{\log_{10} S},\ 0.7\Big)$$
"""

# %% [markdown] lang="en"
r"""
Write `distrusted_fits(pareto_k, draws)`. The array `pareto_k` has one row for each fit and one column for each
observation, and `draws` is $S$. Return one boolean for each row: `True` if at least one of its $k$ is above the threshold.
"""

# %% [markdown] lang="ja" translates="1321579e"
r"""
`distrusted_fits(pareto_k, draws)` を書いてください。配列 `pareto_k` は、行が 1 回の推定、列が観測値に対応します。`draws` は $S$ です。行ごとに真偽値を 1 つ返します。その行の $k$ が 1 つでも閾値を超えていれば `True` です。
"""

# %% role="exercise"
from foldwise.reference import distrusted_fits

# %% [markdown] lang="en"
r"""
The post reports neither warning. We apply both to our 200 fits, and to 100 more with $N = 30$. Beside each, we show how
far that criterion was from exact LOO.
"""

# %% [markdown] lang="ja" translates="dcd83c54"
r"""
記事は、どちらの警告も報告していません。先ほどの 200 回の推定と、$N = 30$ での新たな 100 回に両方の基準を適用し、各規準の厳密な LOO からのずれと並べてみます。
"""

# %%
if yours := check.ready("criterion_losses", "distrusted_fits"):
    larger = pd.DataFrame([replicate(plane.design(30, rng=8), seed) for seed in range(100)])
    record = pd.DataFrame(index=["WAIC warns", "WAIC from exact LOO", "PSIS warns", "PSIS from exact LOO"])
    for label, fits in {"N = 10": small, "N = 30": larger}.items():
        waic, loo = both_criteria(fits, yours)
        penalties = np.array([log_lik.var(axis=0) for log_lik in fits["log_lik"]])
        pareto_k = np.array([smooth(-log_lik)[1] for log_lik in fits["log_lik"]])
        record[label] = [
            np.mean(penalties.max(axis=1) > 0.4),
            np.abs(waic - fits["exact"]).mean(),
            np.mean(yours.distrusted_fits(pareto_k, 1000)),
            np.abs(loo - fits["exact"]).mean(),
        ]
    display(record.round(3))

# %% role="claims"
assert record.loc["PSIS warns"].round(2).tolist() == [0.73, 0.16]
assert record.loc["WAIC warns", "N = 10"] > 0.97 and record.loc["WAIC warns", "N = 30"] > 0.85
assert record.loc[["WAIC from exact LOO", "PSIS from exact LOO"], "N = 30"].max() < 0.006
_warned = distrusted_fits(np.array([smooth(-log_lik)[1] for log_lik in small["log_lik"]]), 1000)
_errors = np.abs(both_criteria(small, yours)[1] - small["exact"])
assert _errors[~_warned].mean() > 0.8 * _errors[_warned].mean()
_high = table["high_k"].unstack()
assert round(_high.loc["misspecified_line", 10], 2) == 0.99
assert _high.loc["student_t", 10] < 0.01 and table["mae_waic"].idxmax() == ("student_t", 10)
_line = MODELS["misspecified_line"]
_fits = [_line.fit(_line.simulate(_line.design(10, 0), seed), draws=1000, rng=seed) for seed in range(50)]
assert all(fit.log_lik().var(axis=0).max() > 0.4 for fit in _fits)

# %% [markdown] lang="en"
r"""
The two warnings fail in opposite ways. **WAIC's is cautious.** It fires for nearly every fit at $N = 10$, and still for most at
$N = 30$, where WAIC is already within about 0.005 of exact LOO. **Pareto $k$ is more selective**, firing for 73% and then 16%.
But $k$ is itself a rough estimate: at $N = 10$, the fits that pass are hardly more accurate than those that fail.

For the misspecified line at $N = 10$, where WAIC's advantage was largest, both warnings fire almost every time. Neither
criterion claims to be reliable there. And no warning does not mean a good estimate of the GE: for the Student-t model $k$ is
almost never high, yet the errors are as large as any. **The warnings check the approximation, not the sample.**

## Does the seed matter?

Watanabe also reported that WAIC varies less when the sampler is rerun. To test that, keep the data fixed and change
only the seed. The post measures this **Monte Carlo noise** by the **coefficient of variation**, the standard deviation
divided by the mean, and finds about 1% at most.
"""

# %% [markdown] lang="ja" translates="3bfdeb8a"
r"""
2 つの警告には、正反対の弱点があります。**WAIC の警告は、必要以上に頻繁に出ます。** $N = 10$ ではほぼ毎回出て、厳密な LOO とのずれが 0.005 程度しかない $N = 30$ でも、大半の推定で出ます。**パレート $k$ の警告はそれより少なく**、出る割合は 73% と 16% です。ただし $k$ 自体も粗い推定値なので、見逃しがあります。$N = 10$ では、警告の出なかった推定でも、ずれは警告の出たものとほとんど変わりません。

WAIC の優位が最も大きかった $N = 10$ の誤った直線では、両方の警告がほぼ毎回出ます。どちらの規準も、そこでは信頼できないということです。逆に、警告がなくても、汎化誤差をよく推定できるとは限りません。t 分布の回帰では $k$ はほとんど大きくなりませんが、汎化誤差からのずれは最大級です。**警告が診断するのは近似の精度であり、標本の偏りではありません。**

## シードで結果は変わるか

渡辺氏は、サンプラーを実行し直したときのゆらぎも WAIC のほうが小さいと報告しています。これを確かめるには、データを固定してシードだけを変えます。記事はこの**モンテカルロ誤差**を、標準偏差を平均で割った**変動係数**で測り、大きくても 1% 程度だったとしています。
"""

# %% [markdown] lang="en"
r"""
Write `seed_variation(values)`. The array holds positive values of a criterion, with **one row for each data set and one
column for each seed**. Return each row's coefficient of variation, as a fraction: 0.01 for 1%. In the standard deviation
you may divide by the number of seeds, or by one less.
"""

# %% [markdown] lang="ja" translates="4a6a321c"
r"""
`seed_variation(values)` を書いてください。配列には規準の値（すべて正）が入っており、**行がデータセット、列がシード**に対応します。各行の変動係数を、百分率ではなく比（1% なら 0.01）で返します。標準偏差の計算での分母は、シードの数でも、それから 1 を引いた数でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import seed_variation

# %% [markdown] lang="en"
r"""
The full results hold 1,000 seeds for each of five data sets from each model. Each dot is one data set at $N = 10$.
"""

# %% [markdown] lang="ja" translates="beb06bb7"
r"""
同梱の結果には、モデルごとに 5 つのデータセットがあり、それぞれ 1,000 通りのシードで推定してあります。図の各点が $N = 10$ のデータセット 1 つです。
"""

# %%
if yours := check.ready("seed_variation"):
    fig, ax = plt.subplots()
    for name, rows in results.query("experiment == 'noise' and n == 10").groupby("model"):
        by_seed = rows.pivot(index="dataset", columns="seed")
        waic_noise = 100 * yours.seed_variation(by_seed["waic"].to_numpy())
        loo_noise = 100 * yours.seed_variation(by_seed["loo"].to_numpy())
        ax.scatter(waic_noise, loo_noise, label=display_name(name))
    ax.axline((0, 0), slope=1, color="0.5", linewidth=1, label="equal noise")
    ax.set(xlabel="WAIC's variation (%)", ylabel="LOO's variation (%)", title="LOO varies more, but under 1%")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()

# %% role="claims"
from foldwise.study import noise_table

_all = noise_table(load_results()).query("n == 10")
_noise = _all.query("model != 'hierarchical'")
assert np.allclose(loo_noise, 100 * stats.variation(by_seed["loo"], axis=1, ddof=1))
assert len(_noise) == 25 and (_noise["seeds"] == 1000).all() and (_noise["cv_waic"] < _noise["cv_loo"]).all()
assert _noise["cv_loo"].max() < 0.01
assert (_noise.groupby("model")["variance_loo"].max() ** 0.5 < table["mae_loo"].unstack()[10] / 10).all()
_lone = _all.query("target == 'existing_groups'")
assert round(_lone["cv_waic"].max(), 2) == 0.23 and _lone["cv_loo"].max() < 0.01

# %% [markdown] lang="en"
r"""
For these five models, both reports hold. LOO varies more on all 25 data sets, but never by 1%, and by less than a tenth of
its typical distance from the GE. **More draws reduce the noise of the sampler; only more data reduce the error due to the sample.**

This result has limits. The linear model and the misspecified line use exact, independent draws, and another sampler may be
noisier. And in lesson 8's model, with only one member in each group, WAIC varies by up to 23% while LOO stays under 1%.

## An error that more data cannot remove

Finally, look at the GE itself. With more data, does the excess vanish?
"""

# %% [markdown] lang="ja" translates="72314bac"
r"""
この 5 つのモデルでは、どちらの報告も成り立ちます。25 個のデータセットすべてで LOO のほうがゆらぎは大きいものの、1% には届かず、汎化誤差からの典型的なずれの 10 分の 1 未満です。**事後サンプルを増やして減るのはサンプラーのゆらぎだけで、標本による誤差はデータを増やさなければ減りません。**

ただし、この結果には限界があります。重回帰と誤った直線では厳密で独立な事後サンプルを使っており、ほかのサンプラーではゆらぎがもっと大きいかもしれません。また、レッスン 8 のモデルで各グループが 1 人だけの場合には、LOO の変動係数が 1% 未満なのに対し、WAIC は最大 23% に達します。

## データを増やしても残る誤差

最後に、汎化誤差そのものを見てみましょう。データを増やせば、超過分はなくなるのでしょうか。
"""

# %%
table["ge_minus_entropy"].unstack("n").rename(display_name).rename_axis(index=None, columns="N").round(3)

# %% role="claims"
_excess = table["ge_minus_entropy"].unstack()
assert _excess.loc["misspecified_line", [100, 300]].round(2).tolist() == [0.89, 0.89]
assert (_excess[30] / _excess[300]).drop("misspecified_line").between(7, 11).all()
_doses = np.arange(1.0, 11)
_curve = 10 * _doses / (2 + _doses)
assert (
    round(np.log1p(np.mean((_curve - np.polyval(np.polyfit(_doses, _curve, 1), _doses)) ** 2) / 0.64) / 2, 2)
    == 0.21
)
assert table.loc[("misspecified_line", 300), ["mae_waic", "mae_loo"]].round(2).tolist() == [0.02, 0.02]
assert table.loc[("misspecified_line", 300), "high_k"] == 0

# %% [markdown] lang="en"
r"""
For four models it falls roughly as $1/N$. The straight line stops near 0.89, just as the post found. No line can
follow the curve, so the fit widens its $\sigma$ to cover the misses. This limit depends on the design too: with doses from 1
to 10 it would be 0.21. The post does not give its designs, so ours follow its author's later book.

Neither criterion shows you this limit. At $N = 300$ both estimate the line's GE to about 0.02, with no high $k$. They
report a poor model accurately, and without the entropy you cannot tell that it is poor. You find out by fitting
another model to the same data.
"""

# %% [markdown] lang="ja" translates="86c66974"
r"""
4 つのモデルでは、ほぼ $1/N$ に比例して減ります。直線だけは、記事の結果と同じく 0.89 付近で下げ止まります。直線では曲線を表せないので、$\sigma$ を大きくしてずれを吸収するしかないのです。この下限は説明変数の配置にも依存し、用量が 1〜10 なら 0.21 になります。記事には配置の記載がないため、この講座では著者が後に出版した本に従いました。

どちらの規準も、この下限の存在は教えてくれません。$N = 300$ では、どちらも直線の汎化誤差を 0.02 程度の誤差で推定し、$k$ も大きくなりません。悪いモデルの成績を正確に推定しているのですが、エントロピーを知らなければ、それが悪い成績だとはわかりません。気づくには、同じデータに別のモデルを当てはめてみることです。
"""

# %%
if yours := check.ready("criterion_losses"):
    curve = MODELS["michaelis_menten"]
    doses = curve.simulate(curve.design(100, rng=0), rng=1)
    compared = pd.DataFrame(columns=["WAIC", "LOO"], dtype=float)
    for name in ["misspecified_line", "michaelis_menten"]:
        compared.loc[display_name(name)] = yours.criterion_losses(MODELS[name].fit(doses, rng=2).log_lik())
    display(compared.round(2))

# %% role="claims"
assert (
    np.ptp(compared.to_numpy(), axis=0).round().tolist() == [1, 1]
    and np.ptp(compared.to_numpy(), axis=1).max() < 0.005
)
assert compared["LOO"].is_monotonic_decreasing

# %% [markdown] lang="en" role="question"
r"""
The two models' losses differ by about 1, and the two criteria by less than 0.01. You have time to improve one thing. Which?

- [ ] The choice between WAIC and LOO
  > With 100 observations they agree to two decimals. The choice matters only where a few observations have great influence.
- [ ] The number of draws
  > That reduces the Monte Carlo noise, which is already far smaller than any other error here.
- [x] The model
  > A criterion only measures. Lesson 11 shows how to put a standard error on a difference like this one.
"""

# %% [markdown] lang="ja" translates="7631d05a"
r"""
2 つのモデルの損失の差は約 1、2 つの規準の差は 0.01 未満でした。1 つだけ改善する時間があるとしたら、どれを選びますか。

- [ ] WAIC と LOO のどちらを使うか
  > 観測値が 100 個あれば、両者は小数第 2 位までほぼ一致します。この選択が問題になるのは、少数の観測値の影響が非常に大きい場合だけです。
- [ ] 事後サンプルの数
  > 減るのはモンテカルロ誤差ですが、それはすでに、ほかのどの誤差よりもずっと小さくなっています。
- [x] モデル
  > 規準は測る道具にすぎません。このような差に標準誤差をつける方法は、レッスン 11 で学びます。
"""

# %% [markdown] lang="en"
r"""
A colleague fits a regression to 12 observations. WAIC gives a loss of 2.31 and PSIS-LOO 2.40, with one Pareto $k$ of
0.9. They write: "Simulations show that WAIC is closer to the generalization error, and five seeds all gave 2.31. So our
generalization error is 2.31, to two decimals."

Reply in four to six sentences. Say what the simulations and the five seeds do and do not show, and what you would do next.
"""

# %% [markdown] lang="ja" translates="fb9c22ca"
r"""
同僚が 12 個の観測値に回帰モデルを当てはめました。損失は WAIC で 2.31、PSIS-LOO で 2.40、パレート $k$ は 1 つが 0.9 でした。同僚はこう書いています。「シミュレーションによれば WAIC のほうが汎化誤差に近いし、5 通りのシードでどれも 2.31 になった。だから汎化誤差は、小数第 2 位まで 2.31 だ。」

4〜6 文で返事を書いてください。シミュレーションと 5 通りのシードから何が言えて何が言えないのか、そして次に何をすべきかを述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The simulations show that WAIC is a little closer on average, for a few models and designs. With about ten observations both
criteria typically missed the generalization error by 0.2, so even the first decimal is in doubt. The five seeds show only
that the Monte Carlo noise is small; they all share one sample, which is the main source of error. The $k$ of 0.9 marks an
influential observation, which makes PSIS unreliable and very likely sets off WAIC's own warning too. I would look at that row,
refit without it to get its exact leave-one-out score, and report the result as a rough estimate.
"""

# %% [markdown] lang="ja" translates="7dd37b25"
r"""
シミュレーションが示しているのは、いくつかのモデルと説明変数の配置では WAIC のほうが平均的に少し近い、ということだけです。観測値が 10 個程度では、どちらの規準も汎化誤差から 0.2 ほど外れるのが普通で、小数第 1 位さえ確かではありません。5 通りのシードからわかるのはモンテカルロ誤差が小さいことだけで、誤差の主な原因である標本は 5 回とも共通です。0.9 という $k$ は影響の大きい観測値があることを示しており、PSIS は信頼できず、WAIC の警告もおそらく出ているはずです。その観測値の中身を確認し、それを除いて再推定して厳密な LOO の値を求めたうえで、大まかな推定値として報告するのがよいと思います。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: WAIC's advantage is an average, and small beside the distance of either criterion from the GE at this $N$.
- 1 point: agreement between seeds measures Monte Carlo noise only, not the error due to the sample.
- 1 point: takes the high $k$ as a warning that switching to WAIC does not answer, and proposes refitting or $D$-fold cross-validation.
"""

# %% [markdown] lang="ja" translates="d5d5d379"
r"""
- 1 点：WAIC の優位は平均的なものであり、この $N$ では、両規準の汎化誤差からのずれに比べて小さいと述べている。
- 1 点：シード間の一致からわかるのはモンテカルロ誤差だけで、標本による誤差ではないと述べている。
- 1 点：大きな $k$ を、WAIC に替えても解決しない警告と受け止め、再推定か $D$ 分割交差検証法を提案している。
"""

# %% [markdown] lang="en"
r"""
## Recap: which should you use?

- If the sample is not tiny and no observation has great influence, the two agree, and either will do.
- We would **compute PSIS-LOO and read its $k$**, because that warning has fewer false alarms, though it misses some failures. If a $k$ is high, switching to WAIC is no cure. Look at those observations, and refit without each.
- In tiny samples WAIC was a little closer to the GE at the fitted points, and PSIS closer to exact LOO. Both were far from the GE: by chance when the model had the right form, and by bias for the misspecified line.
- A steady result over seeds need not be accurate, and an accurate loss need not be a good one.

With Foldwise installed, `foldwise study --full --out full` reruns the whole experiment.
Lesson 8 turns to grouped data, where "one more observation" has two meanings.

| In R | In Python |
| --- | --- |
| `replicate(200, one_run())` | `[one_run() for _ in range(200)]` |
| `t.test(a, b, paired = TRUE)` | `stats.ttest_rel(a, b)` |
| `boxplot(waic - ge ~ n, live)` | `plot_errors(live)` |
| `length(pareto_k_ids(fit_loo)) > 0` | `distrusted_fits(np.array([k]), S)` |
| `apply(values, 1, sd) / rowMeans(values)` | `seed_variation(values)` |

## References

- Matsuura, K. (2016). A comparison of LOOCV and WAIC (in Japanese). *StatModeling Memorandum*, blog post. The experiment.
- Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC. *Statistics and Computing* 27, 1413–1432. The case for PSIS-LOO, and both warnings.
- Watanabe, S. (2010). Asymptotic equivalence of Bayes cross validation and widely applicable information criterion in singular learning theory. *Journal of Machine Learning Research* 11, 3571–3594. Why the two agree in large samples.
- Matsuura, K. (2022). *Bayesian Statistical Modeling with Stan, R, and Python*. Springer.
"""

# %% [markdown] lang="ja" translates="06857fec"
r"""
## まとめ：どちらを使うべきか

- 標本が極端に小さくなく、影響の特に大きい観測値もなければ、2 つの規準はほぼ一致し、どちらを使ってもかまいません。
- この講座では、不要な警告が少ないことから、**PSIS-LOO を計算して $k$ を確認する**ことを勧めます（ただし、見逃しもあります）。$k$ が大きいとき、WAIC に替えても解決しません。その観測値を確認し、1 つずつ除いて再推定しましょう。
- ごく小さな標本では、推定に使った点での汎化誤差には WAIC が少し近く、厳密な LOO には PSIS のほうが近くなりました。ただし、どちらも汎化誤差からは大きく外れます。主な原因は、モデルの形が正しければ標本の偶然、誤った直線ではバイアスでした。
- シードを変えても安定している結果が正確とは限らず、正確に推定された損失がよい成績とも限りません。

Foldwise をインストールした環境では、`foldwise study --full --out full` で実験全体を再実行できます。レッスン 8 ではグループのあるデータを扱います。そこでは「もう 1 つの観測」に 2 通りの意味があります。

| R | Python |
| --- | --- |
| `replicate(200, one_run())` | `[one_run() for _ in range(200)]` |
| `t.test(a, b, paired = TRUE)` | `stats.ttest_rel(a, b)` |
| `boxplot(waic - ge ~ n, live)` | `plot_errors(live)` |
| `length(pareto_k_ids(fit_loo)) > 0` | `distrusted_fits(np.array([k]), S)` |
| `apply(values, 1, sd) / rowMeans(values)` | `seed_variation(values)` |

## 参考文献

- 松浦健太郎（2016）「情報量規準LOOCVとWAICの比較」ブログ StatModeling Memorandum。このレッスンの実験の出典。
- Vehtari, A., Gelman, A. and Gabry, J. (2017). Practical Bayesian model evaluation using leave-one-out cross-validation and WAIC. *Statistics and Computing* 27, 1413–1432. PSIS-LOO を勧める論拠と、2 つの警告の基準。
- Watanabe, S. (2010). Asymptotic equivalence of Bayes cross validation and widely applicable information criterion in singular learning theory. *Journal of Machine Learning Research* 11, 3571–3594. 大標本で両者が一致する理由。
- Matsuura, K. (2022). *Bayesian Statistical Modeling with Stan, R, and Python*. Springer.
"""
