# %% [markdown] lang="en"
r"""
# 11 · Comparing models

**One model has an AIC of 2,895 and another of −266. Can these two numbers be compared?**

Software prints an AIC beside every fit, and the lowest is supposed to mark the best model. In this lesson you will
build that number yourself and learn when it means nothing. Then you will compare models fairly: on one scale, with a
standard error, and with a look at the rows that decide the result.

You need lesson 6. Allow about 90 minutes. As before, `check.hint("11A")` gives a hint.
"""

# %% [markdown] lang="ja" translates="ea0b9c1f"
r"""
# 11 · モデルの比較

**あるモデルの AIC は 2,895、別のモデルの AIC は −266 でした。この 2 つの値は比べられるでしょうか。**

統計ソフトはモデルを当てはめるたびに AIC を表示し、その値が最も小さいモデルがよいとされています。このレッスンでは AIC を自分で計算し、どんなときに比較が無意味になるのかを学びます。そのうえで、尺度をそろえ、標準誤差をつけ、結果を左右している観測値を確かめるという、公平な比較の手順を身につけます。

レッスン 6 を前提とします。所要時間の目安は 90 分です。これまでどおり、`check.hint("11A")` でヒントが出ます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy import stats
from scipy.special import logsumexp

from foldwise.datasets import load_engel, true_cubic
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("11_comparing_models")

# %% [markdown] lang="en"
r"""
## Two models of the food budget

In 1857 Ernst Engel studied how spending on food depends on income. We have the budgets of 235 Belgian households.
The **line model** fits a straight line to the francs. The **log model** fits one to their logarithms.
"""

# %% [markdown] lang="ja" translates="5aa49dad"
r"""
## 食費の 2 つのモデル

1857 年、エルンスト・エンゲルは所得と食費の関係を調べました。エンゲル係数で知られる研究です。ここでは、ベルギーの 235 世帯の家計データを使います。金額（フラン）にそのまま直線を当てはめるものを**直線モデル**、金額の対数に直線を当てはめるものを**対数モデル**と呼ぶことにします。
"""

# %%
import statsmodels.api as sm

engel = load_engel()
income, food = engel["income"].to_numpy(), engel["foodexp"].to_numpy()
line_fit = sm.OLS(food, sm.add_constant(income)).fit()
log_fit = sm.OLS(np.log(food), sm.add_constant(np.log(income))).fit()

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
left.scatter(income, food, s=10, color="0.4")
left.plot(income, line_fit.fittedvalues, color="C1")
left.set(xlabel="income (francs)", ylabel="food (francs)", title=f"Line model: AIC {line_fit.aic:,.0f}")
right.scatter(np.log(income), np.log(food), s=10, color="0.4")
right.plot(np.log(income), log_fit.fittedvalues, color="C0")
right.set(xlabel="log of income", ylabel="log of food", title=f"Log model: AIC {log_fit.aic:,.0f}")
plt.show()

# %% role="claims"
assert len(engel) == 235 and (round(line_fit.aic), round(log_fit.aic)) == (2895, -266)

# %% [markdown] lang="en"
r"""
A difference of 10 in AIC usually counts as large, and this one is over 3,000. Yet the two pictures are not so
different. Before we trust the number, we should know what it is.

## How optimistic is a training error?

Cross-validation avoids the training error by holding rows out. Another idea is to keep the training error, and
add the amount by which it is too low on average. That amount is called the **optimism**.

Fit $p$ coefficients by least squares to $N$ rows whose noise has variance $\sigma^2$. Each coefficient fits a little
of the noise. This lowers the training MSE by $\sigma^2/N$ on average, and raises by as much the MSE for new values of
$y$ at the same $x$. Adding both back gives **Mallows's $C_p$**:

$$C_p = \text{MSE}_{\text{train}} + \frac{2p\,\sigma^2}{N}.$$
"""

# %% [markdown] lang="ja" translates="f381431a"
r"""
AIC の差は 10 もあれば大きいとされますが、ここでは 3,000 を超えています。しかし、2 つの図にそれほどの違いは見えません。この数値を信じる前に、それが何を表すのかを確かめましょう。

## 訓練誤差はどれだけ楽観的か

交差検証法は、データの一部を取り分けることで、訓練誤差を使わずに済ませます。これとは別に、訓練誤差に、それが平均的に小さく出る分を足して補正するという考え方もあります。この偏りを**楽観度**（optimism）といいます。

ノイズの分散が $\sigma^2$ の $N$ 行のデータに、最小二乗法で $p$ 個の係数を当てはめるとします。係数は 1 個ごとに、ノイズにも少し適合します。そのため訓練データの MSE は平均で $\sigma^2/N$ だけ下がり、同じ $x$ での新しい $y$ に対する MSE は同じだけ上がります。この両方を補正したものが**マローズの $C_p$** です。

$$C_p = \text{MSE}_{\text{訓練}} + \frac{2p\,\sigma^2}{N}$$
"""

# %% [markdown] lang="en"
r"""
Write `cp_error(y, y_pred, n_coefficients, sigma)`, which returns $C_p$ by this formula. The one-dimensional arrays hold the
training targets and their fitted values, from least squares with an intercept, so the residuals have mean 0. `n_coefficients` is $p$, intercept included, and `sigma` is the standard
deviation of the noise.
"""

# %% [markdown] lang="ja" translates="dce76dbd"
r"""
この式で $C_p$ を計算する `cp_error(y, y_pred, n_coefficients, sigma)` を書いてください。`y` と `y_pred` は、訓練データの目的変数とその当てはめ値の 1 次元配列です。当てはめ値は切片のある最小二乗法によるもので、残差の平均は 0 です。`n_coefficients` は切片を含む係数の数 $p$、`sigma` はノイズの標準偏差です。
"""

# %% role="exercise"
from foldwise.reference import cp_error

# %% [markdown] lang="en"
r"""
We test it on the cubic of lesson 1, where we know that $\sigma = 0.3$ and can draw new data. Each curve is a mean over
300 samples of 30 points.
"""

# %% [markdown] lang="ja" translates="78914647"
r"""
レッスン 1 の 3 次関数で確かめます。$\sigma = 0.3$ とわかっていて、新しいデータも生成できます。図の各曲線は、30 点の標本 300 組についての平均です。
"""


# %%
def polynomial_fits(curve, n):
    """Fit degrees 1 to 9 to each of 300 noisy samples of a curve."""
    rng, x = np.random.default_rng(0), np.linspace(0, 2, n)
    for sample in range(300):
        y = curve(x) + rng.normal(0, 0.3, n)
        for degree in range(1, 10):
            y_pred = np.polyval(np.polyfit(x, y, degree), x)
            new_mse = np.mean((curve(x) - y_pred) ** 2) + 0.3**2  # expected, for new y at the same x
            yield sample, degree, y, y_pred, new_mse


if yours := check.ready("cp_error"):
    rows = []
    for _, degree, y, y_pred, new_mse in polynomial_fits(true_cubic, 30):
        rows.append([degree, np.mean((y - y_pred) ** 2), new_mse, yours.cp_error(y, y_pred, degree + 1, 0.3)])
    errors = pd.DataFrame(rows, columns=["degree", "training data", "new data", "your Cp"])
    mean_errors = errors.groupby("degree").mean()
    mean_errors.plot(style=["-", "-", "ko"], ylabel="mean MSE", title="On average, Cp removes the optimism")
    plt.show()

# %% role="claims"
assert np.allclose(mean_errors["your Cp"], mean_errors["new data"], atol=0.004)
assert mean_errors["your Cp"].idxmin() == mean_errors["new data"].idxmin() == 3
assert mean_errors["training data"].is_monotonic_decreasing

# %% [markdown] lang="en"
r"""
The training error only falls, but $C_p$ follows the error on new data, and no row was held out. The price is an
assumption: one noise level for all rows, which in practice you estimate from your largest model.

## AIC and BIC

Akaike carried the same idea over to the log score of lesson 6. For a model with $k$ parameters that is close to the
truth, the maximised log-likelihood $\log \hat L$ is too good by about $k$. His **information criterion** (AIC) corrects
for that, on the deviance scale. The **Bayesian information criterion** (BIC) charges more for each parameter:

$$\text{AIC} = -2 \log \hat L + 2k, \qquad \text{BIC} = -2 \log \hat L + k \log N.$$

For least squares with normal noise, the likelihood is highest when $\sigma^2$ equals the training MSE. Then

$$-2 \log \hat L = N \big(\log(2\pi\,\text{MSE}_{\text{train}}) + 1\big).$$
"""

# %% [markdown] lang="ja" translates="d1b421d2"
r"""
訓練誤差は下がる一方ですが、$C_p$ は、データを取り分けなくても新しいデータでの誤差をよく追っています。その代わり、ノイズの大きさがどの行でも同じだと仮定しています。実際の分析では、この大きさを最も複雑な候補モデルから推定します。

## AIC と BIC

赤池は、同じ考え方をレッスン 6 の対数スコアについて展開しました。パラメータが $k$ 個のモデルが真の分布に近ければ、最大対数尤度 $\log \hat L$ はおよそ $k$ だけ大きく出ます。これを補正して逸脱度の尺度で表したものが**赤池情報量規準**（AIC）です。**ベイズ情報量規準**（BIC）は、パラメータ 1 個あたりの罰則をもっと重くします。

$$\text{AIC} = -2 \log \hat L + 2k, \qquad \text{BIC} = -2 \log \hat L + k \log N$$

正規ノイズを仮定した最小二乗法では、$\sigma^2$ が訓練データの MSE に等しいときに尤度が最大になり、次の式が成り立ちます。

$$-2 \log \hat L = N \big(\log(2\pi\,\text{MSE}_{\text{訓練}}) + 1\big)$$
"""

# %% [markdown] lang="en"
r"""
Write `aic_and_bic(y, y_pred, n_coefficients)`, with arguments as in 11A, so the residuals again have mean 0. Return the pair `(aic, bic)`, keeping every
constant. This time $\sigma$ is not given: $k$ counts **everything that is estimated**, the coefficients and $\sigma$.
"""

# %% [markdown] lang="ja" translates="cfd54983"
r"""
`aic_and_bic(y, y_pred, n_coefficients)` を書いてください。引数は 11A と同じで、ここでも残差の平均は 0 です。定数項も省かずに計算し、`(aic, bic)` の組を返します。今回は $\sigma$ が与えられていません。$k$ には、係数と $\sigma$ という、**推定するものすべて**を数えます。
"""

# %% role="exercise"
from foldwise.reference import aic_and_bic

# %%
if yours := check.ready("aic_and_bic"):
    aic, bic = yours.aic_and_bic(food, line_fit.fittedvalues, 2)
    print(f"your AIC for the line model: {aic:.1f}")
    print(f"statsmodels: {line_fit.aic:.1f}")
    print(f"statsmodels, counting sigma: {line_fit.info_criteria('aic', dk_params=1):.1f}")

# %% role="claims"
assert np.isclose(aic, line_fit.aic + 2) and np.isclose(aic, line_fit.info_criteria("aic", dk_params=1))

# %% [markdown] lang="en"
r"""
Yours is higher by 2, because statsmodels does not count $\sigma$, while R does. Either rule ranks these regressions in the
same order. Just never mix AICs from two programs without checking. From here on we count $\sigma$.

Now let each criterion choose a degree from 1 to 9, in samples of 1,000 points. We try the cubic, and also $\sqrt{x}$,
which is not a polynomial at all.
"""

# %% [markdown] lang="ja" translates="2324c36b"
r"""
自作の値のほうが 2 だけ大きいのは、statsmodels が $\sigma$ を数えないためです（R は数えます）。どちらの流儀でも、これらの回帰モデルの順位は変わりません。ただし、別々のソフトウェアが出した AIC を、定義を確かめずに比べてはいけません。以降は $\sigma$ も数えます。

次に、1,000 点の標本で、それぞれの規準に 1〜9 の中から次数を選ばせます。真の曲線として、3 次関数のほかに、多項式ではない $\sqrt{x}$ も試します。
"""

# %% [markdown] lang="en" role="predict"
r"""
The truth is a cubic, and there are 1,000 points. How often will AIC choose degree 3?

- [ ] Almost always
  > More data rule out the degrees that are too low. But a useless coefficient gains more than its penalty of 2 about one time in six, however large $N$ is.
- [x] About 7 times in 10
  > The penalty does not grow with $N$, so chance keeps letting useless coefficients in.
- [ ] Hardly ever
  > That is true of the training error, which always chooses degree 9. The penalty stops most of the useless coefficients.
"""

# %% [markdown] lang="ja" translates="609e35b4"
r"""
真の曲線は 3 次関数で、データは 1,000 点あります。AIC が 3 次を選ぶのは、どれくらいの割合でしょうか。

- [ ] ほぼ毎回
  > データが増えると、低すぎる次数は選ばれなくなります。しかし、不要な係数による改善が罰則の 2 を上回ることは、$N$ がいくら大きくても 6 回に 1 回ほど起こります。
- [x] 10 回に 7 回ほど
  > 罰則は $N$ が増えても重くならないので、不要な係数が偶然選ばれることはなくなりません。
- [ ] ほとんど選ばない
  > 訓練誤差で選べば、常に 9 次になります。AIC では、罰則が不要な係数の大半を防ぎます。
"""

# %%
if yours := check.ready("aic_and_bic"):
    summary = {}
    for truth, curve in {"cubic": true_cubic, "square root": np.sqrt}.items():
        rows = []
        for sample, degree, y, y_pred, new_mse in polynomial_fits(curve, 1000):
            rows.append([sample, degree, new_mse, *yours.aic_and_bic(y, y_pred, degree + 1)])
        fits = pd.DataFrame(rows, columns=["sample", "degree", "mse", "AIC", "BIC"])
        for criterion in ["AIC", "BIC"]:
            chosen = fits.loc[fits.groupby("sample")[criterion].idxmin()]
            summary[truth, criterion] = {
                "share that chose degree 3": (chosen["degree"] == 3).mean(),
                "mean degree": chosen["degree"].mean(),
                "MSE above the noise, x 1,000": 1000 * (chosen["mse"].mean() - 0.3**2),
            }
    choices = pd.DataFrame(summary).T
    display(choices.round(2))

# %% role="claims"
_share, _degree, _excess = (choices[column] for column in choices)
assert round(_share["cubic", "AIC"], 1) == 0.7 and _share["cubic", "BIC"] > 0.97
assert (
    _excess["cubic", "BIC"] < _excess["cubic", "AIC"]
    and _excess["square root", "AIC"] < _excess["square root", "BIC"]
)
assert _degree["square root", "BIC"] < _degree["square root", "AIC"] and round(1 / stats.chi2.sf(2, 1)) == 6
assert _excess.max() / 1000 < 0.02 * 0.3**2

# %% [markdown] lang="en"
r"""
When one candidate is the truth, BIC nearly always finds it, while AIC takes too many terms about 3 times in 10. When
no candidate is true, BIC stops early, and here AIC's choice predicts better. **The two have different aims**: AIC
estimates how well a model predicts, as cross-validation does, and BIC looks for the true model. With this much data,
both criteria come within 2% of the lowest possible MSE, on average.

## A density has units

Back to the households. Suppose that we record both columns in thousands of francs, and fit the line model again.
"""

# %% [markdown] lang="ja" translates="e7ac5bb4"
r"""
候補の中に真のモデルがあるとき、BIC はほぼ確実にそれを選びますが、AIC は 10 回に 3 回ほど余分な項を入れます。どの候補も正しくないときは、BIC は低めの次数で止まり、この例では AIC が選んだモデルのほうがよく予測します。**2 つの規準は目的が違います。** AIC は交差検証法と同じく予測のよさを推定し、BIC は真のモデルを探します。なお、これだけデータがあれば、どの場合も MSE の平均は下限から 2% 以内です。

## 密度には単位がある

家計のデータに戻ります。所得と食費の単位を千フランに変えて、直線モデルをもう一度当てはめてみましょう。
"""

# %% [markdown] lang="en" role="predict"
r"""
In francs, the line model's AIC is about 2,900. What will it be in thousands of francs?

- [ ] The same, since the model is the same
  > The model is the same, but a density is probability *per unit* of $y$. Change the unit, and every density changes.
- [ ] About 2.9
  > The errors shrink by a factor of 1,000, but the AIC depends on their logarithm. It moves by a fixed amount for each row.
- [x] Below zero
  > Each density becomes 1,000 times as large, so the AIC falls by $2 \times 235 \times \log 1000$.
"""

# %% [markdown] lang="ja" translates="62434d58"
r"""
単位がフランのとき、直線モデルの AIC は約 2,900 です。単位を千フランにすると、どうなるでしょうか。

- [ ] 同じモデルなので変わらない
  > モデルは同じですが、密度は $y$ の*単位あたり*の確率です。単位を変えれば、すべての密度が変わります。
- [ ] 約 2.9 になる
  > 誤差は 1,000 分の 1 になりますが、AIC に入るのはその対数です。1 行につき一定の量だけずれます。
- [x] 負になる
  > どの密度も 1,000 倍になるので、AIC は $2 \times 235 \times \log 1000$ だけ下がります。
"""

# %%
in_thousands = sm.OLS(food / 1000, sm.add_constant(income / 1000)).fit()
print(f"AIC in thousands of francs: {in_thousands.info_criteria('aic', dk_params=1):.0f}")

# %% role="claims"
assert np.isclose(line_fit.aic - in_thousands.aic, 2 * 235 * np.log(1000))
assert round(in_thousands.aic + 2) == -349 and in_thousands.aic < log_fit.aic

# %% [markdown] lang="en"
r"""
At −349, the line model now seems better than the log model, and not one prediction has changed. So the opening
comparison meant nothing. **Likelihoods can be compared only when they are densities of the same numbers.**

The repair is to convert. If a model describes $z = g(y)$, then the density that it implies for $y$ is

$$p_y(y) = p_z\big(g(y)\big)\, \big|g'(y)\big|.$$

The last factor, the **Jacobian**, says how many units of $z$ there are in one unit of $y$. For $z = \log y$ it is $1/y$.
"""

# %% [markdown] lang="ja" translates="cf63e72b"
r"""
AIC は −349 になり、予測は何も変わっていないのに、直線モデルのほうが対数モデルよりよく見えます。つまり、冒頭の比較には意味がなかったのです。**尤度を比べられるのは、同じ数値に対する密度どうしの場合だけです。**

比べるには、密度を変換します。$z = g(y)$ のモデルから決まる $y$ の密度は、次のとおりです。

$$p_y(y) = p_z\big(g(y)\big)\, \big|g'(y)\big|$$

最後の因子は**ヤコビアン**と呼ばれ、$y$ の 1 単位が $z$ の何単位にあたるかを表します。$z = \log y$ なら $1/y$ です。
"""

# %% [markdown] lang="en"
r"""
Write `log_model_density(y, log_y_pred, sigma)`. The one-dimensional array `y` is positive and in its original units. A
model predicts that each $\log y$ is normal, with its mean in the array `log_y_pred` and standard deviation `sigma`.
Return the $N$ **log densities of $y$ itself**, constants included.
"""

# %% [markdown] lang="ja" translates="4caf1f07"
r"""
`log_model_density(y, log_y_pred, sigma)` を書いてください。`y` は、元の単位で表した正の値の 1 次元配列です。モデルは、各 $\log y$ が正規分布に従い、その平均は配列 `log_y_pred`、標準偏差は `sigma` だと予測します。**$y$ そのものの対数密度**を、定数項も含めて $N$ 個返してください。
"""

# %% role="exercise"
from foldwise.reference import log_model_density

# %% [markdown] lang="en"
r"""
Now both models can be scored in francs. We draw them in francs too, each with the band where it expects 90% of households.
"""

# %% [markdown] lang="ja" translates="ce97b293"
r"""
これで、どちらのモデルもフランの尺度で評価できます。図もフランの尺度にそろえ、各モデルが 90% の世帯が入ると予測する範囲を帯で示します。
"""

# %%
line_sigma, log_sigma = line_fit.resid.std(), log_fit.resid.std()
if yours := check.ready("log_model_density"):
    log_likelihood = yours.log_model_density(food, log_fit.fittedvalues, log_sigma).sum()
    log_aic = -2 * log_likelihood + 2 * 3
    print(f"AIC in francs: line model {line_fit.aic + 2:,.0f}, log model {log_aic:,.0f}")

incomes = np.linspace(income.min(), income.max(), 100)
line_mean = line_fit.predict(sm.add_constant(incomes))
log_mean = log_fit.predict(sm.add_constant(np.log(incomes)))

fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
axes[0].fill_between(incomes, *stats.norm.interval(0.9, line_mean, line_sigma), color="C1", alpha=0.4)
axes[1].fill_between(incomes, *np.exp(stats.norm.interval(0.9, log_mean, log_sigma)), color="C0", alpha=0.4)
for ax, title in zip(axes, ["line model", "log model"], strict=True):
    ax.scatter(income, food, s=8, color="0.2")
    ax.set(xlabel="income (francs)", title=title)
axes[0].set_ylabel("food (francs)")
plt.show()

# %% role="claims"
assert (round(line_fit.aic + 2), round(log_aic), round(line_fit.aic + 2 - log_aic)) == (2897, 2722, 175)
assert np.isclose(
    log_likelihood, stats.lognorm.logpdf(food, log_sigma, scale=np.exp(log_fit.predict())).sum()
)
_inside = np.abs(line_fit.resid) < 1.645 * line_sigma
assert _inside[income < 800].all() and _inside[income > 1500].mean() < 0.65

# %% [markdown] lang="en"
r"""
The honest comparison is 2,897 against 2,722. The log model is better, by 175 and not by 3,000, and the bands show why.
Richer households differ more from each other. The line model's single $\sigma$ is too wide for the poor and too narrow
for the rich.
"""

# %% [markdown] lang="ja" translates="e9df9cbe"
r"""
正しく比べると、2,897 対 2,722 です。対数モデルのほうがよいのは確かですが、差は 3,000 ではなく 175 です。理由は帯を見るとわかります。所得が高いほど、世帯による食費の違いが大きいのです。直線モデルの $\sigma$ は 1 つしかないので、低所得の世帯には広すぎ、高所得の世帯には狭すぎます。
"""

# %% [markdown] lang="en" role="question"
r"""
Each of these is a second model, to set beside the line model. Which AIC can be compared with the line model's as it stands?

- [x] Food on the *logarithm of income*
  > Only a predictor has changed. The likelihood is still a density of the same 235 values of food.
- [ ] The square root of food on income
  > The outcome has changed, so the density has other units. It needs the Jacobian $1/(2\sqrt{y})$.
- [ ] Food on income and family size, where 20 rows with no family size are dropped
  > The AIC is a sum over rows, so dropping 20 changes it whatever the model. Fit both models to the same 215 rows.
"""

# %% [markdown] lang="ja" translates="1c8bcfd9"
r"""
次のモデルのうち、その AIC を直線モデルの AIC とそのまま比べられるのはどれでしょうか。

- [x] 食費を、*所得の対数*に回帰したモデル
  > 変わったのは説明変数だけです。尤度は、同じ 235 個の食費に対する密度のままです。
- [ ] 食費の平方根を、所得に回帰したモデル
  > 目的変数が変わると、密度の単位も変わります。ヤコビアン $1/(2\sqrt{y})$ が必要です。
- [ ] 食費を所得と世帯人数に回帰したモデル（世帯人数が欠測の 20 行は除外）
  > AIC は行についての合計なので、20 行を除けば、モデルのよしあしと関係なく値が変わります。両方のモデルを同じ 215 行に当てはめてください。
"""

# %% [markdown] lang="en"
r"""
## AIC against WAIC and leave-one-out

AIC *assumes* that each parameter adds the same optimism. WAIC and leave-one-out (LOO) *measure* it. Both of our models
are straight lines on some scale, so the Bayesian line of lesson 6 can fit them, with its formula for exact LOO. We add
the log of the Jacobian to each row's elpd, and put everything on the deviance scale.
"""

# %% [markdown] lang="ja" translates="c2ecfd84"
r"""
## AIC を WAIC、LOO と比べる

AIC は、どのパラメータも同じだけ楽観度を増やすと*仮定*します。WAIC と一つ抜き交差検証法（LOO）は、楽観度をデータから*測り*ます。今回のモデルはどちらも、適当な尺度のもとでは直線なので、レッスン 6 のベイズ線形回帰で推定でき、厳密な LOO の公式も使えます。各行の elpd にヤコビアンの対数を足し、すべて逸脱度の尺度にそろえます。
"""

# %%
from foldwise.models import MODELS

bayes_line = MODELS["misspecified_line"]  # any straight line with normal noise and flat priors
loo, criteria = pd.DataFrame(), {}
for name, x_values, z_values, log_jacobian in [
    ("line model", income, food, np.zeros(235)),
    ("log model", np.log(income), np.log(food), -np.log(food)),
]:
    data = pd.DataFrame({"x": x_values, "y": z_values})
    posterior = bayes_line.fit(data, draws=4000, rng=1)
    penalty = posterior.log_lik().var(axis=0)
    fit = sm.OLS(z_values, sm.add_constant(x_values)).fit()
    loo[name] = bayes_line.exact_loo(data) + log_jacobian
    criteria[name] = {
        "BIC": fit.info_criteria("bic", dk_params=1) - 2 * log_jacobian.sum(),
        "AIC": fit.info_criteria("aic", dk_params=1) - 2 * log_jacobian.sum(),
        "WAIC": -2 * np.sum(posterior.log_predictive(data) - penalty + log_jacobian),
        "exact LOO": -2 * loo[name].sum(),
        "effective parameters": penalty.sum(),
        "largest WAIC penalty": penalty.max(),
    }
pd.DataFrame(criteria).T.round(1)

# %% role="claims"
_line, _log = (pd.Series(row) for row in criteria.values())
assert np.ptp(_log[["AIC", "WAIC", "exact LOO"]]) < 1 and round(_line["exact LOO"] - _line["AIC"]) == 25
assert (round(_line["effective parameters"]), round(_line["largest WAIC penalty"])) == (19, 13)
assert 0.4 < _log["largest WAIC penalty"] < 1 and _line["WAIC"] < _line["exact LOO"] - 2
assert np.isclose(_line["BIC"] - _line["AIC"], _log["BIC"] - _log["AIC"]) and np.isclose(_log["AIC"], log_aic)

# %% [markdown] lang="en"
r"""
For the log model, AIC, WAIC and LOO agree to within 1. For the line model, AIC is 25 lower than LOO: it charges for 3
parameters, where WAIC measures about 19. **AIC's penalty can be far too small when the model is badly wrong.** BIC
counts parameters in the same way, so it cannot see this either.

WAIC's own warning, a penalty above 0.4, fires for both models. It is a false alarm for the log model. For the line model
one household has a penalty of 13, and WAIC does fall short of exact LOO. We go on with exact LOO.

## Is the difference more than chance?

Another 235 households would give another difference. Both models predict the same households, so we pair them, as we
paired folds in lesson 4. With $d_i$ for the difference between their elpds on row $i$,

$$\text{difference} = \sum_i d_i, \qquad \text{SE} = \sqrt{N} \times \operatorname{SD}(d_i).$$
"""

# %% [markdown] lang="ja" translates="07306d19"
r"""
対数モデルでは、AIC、WAIC、LOO の違いは 1 未満です。ところが直線モデルでは、AIC が LOO より 25 も小さくなっています。AIC の罰則はパラメータ 3 個分ですが、WAIC が測った有効パラメータ数は約 19 です。**モデルが大きく誤っていると、AIC の罰則は軽すぎることがあります。** BIC もパラメータを数えるだけなので、この問題は捉えられません。

WAIC の警告（0.4 を超える罰則項）は、どちらのモデルでも出ています。対数モデルでは実害がありませんが、直線モデルでは罰則項が 13 に達する世帯があり、WAIC は実際に厳密な LOO より小さく出ています。以降は厳密な LOO を使います。

## その差は偶然ではないか

別の 235 世帯を調べれば、差も変わるはずです。2 つのモデルは同じ世帯を予測しているので、レッスン 4 でフォールドごとに差をとったのと同じように、対応のある比較をします。第 $i$ 行での elpd の差を $d_i$ とすると、次のようになります。

$$\text{差} = \sum_i d_i, \qquad \text{標準誤差} = \sqrt{N} \times (d_i \text{ の標準偏差})$$
"""

# %% [markdown] lang="en"
r"""
Write `elpd_difference(first, second)`. Each one-dimensional array holds one model's elpd for the same $N$ observations.
Return the pair `(difference, se)`, where a positive difference favours `first`. In the standard deviation you may
divide by $N$ or by $N - 1$.
"""

# %% [markdown] lang="ja" translates="aea1a20f"
r"""
`elpd_difference(first, second)` を書いてください。2 つの 1 次元配列は、同じ $N$ 個の観測値に対する各モデルの elpd です。`(difference, se)` の組を返します。差は、`first` のほうがよいときに正とします。標準偏差の分母は $N$ でも $N - 1$ でもかまいません。
"""

# %% role="exercise"
from foldwise.reference import elpd_difference

# %% [markdown] lang="en" role="predict"
r"""
The log model's elpd is higher by 100, summed over 235 households. How much of that comes from the household that contributes most?

- [ ] Less than 1
  > That would be so if all contributed alike. But the log loss has no upper limit, and one confident, wrong prediction can cost a great deal.
- [x] About a quarter
  > The richest household is far outside the line model's band.
- [ ] Nearly all
  > That can happen, so it is worth checking. Here the line model's band is also too wide for most of the poorer households.
"""

# %% [markdown] lang="ja" translates="ff97206e"
r"""
235 世帯の合計で、対数モデルの elpd は直線モデルより 100 大きくなっています。このうち、寄与が最大の 1 世帯によるものはどれくらいでしょうか。

- [ ] 1 未満
  > どの世帯の寄与も同程度なら、そうなります。しかし対数損失には上限がなく、狭い予測分布が 1 回大きく外れるだけで、損失は非常に大きくなります。
- [x] 約 4 分の 1
  > 最も所得の高い世帯は、直線モデルの帯から大きく外れています。
- [ ] ほぼすべて
  > そうなることもあるので、確認する価値はあります。この例では、低所得の世帯の大半に対して直線モデルの帯が広すぎることも効いています。
"""

# %%
if yours := check.ready("elpd_difference"):
    difference, se = yours.elpd_difference(loo["log model"].to_numpy(), loo["line model"].to_numpy())
    print(f"log model less line model: {difference:.0f} ± {se:.0f}")

gains = loo["log model"] - loo["line model"]
fig, ax = plt.subplots()
ax.scatter(income, gains, s=14)
ax.axhline(0, color="black", linewidth=1)
ax.set(xlabel="income (francs)", ylabel="elpd: log model less line model")
ax.set_title(f"One household contributes {gains.max():.0f}")
plt.show()


# %% role="claims"
def _gain(rows):
    x, y = income[rows], food[rows]
    on_logs = bayes_line.exact_loo(pd.DataFrame({"x": np.log(x), "y": np.log(y)})) - np.log(y)
    return elpd_difference(on_logs, bayes_line.exact_loo(pd.DataFrame({"x": x, "y": y})))


assert (round(difference), round(se), round(gains.max())) == (
    100,
    29,
    27,
) and gains.idxmax() == income.argmax()
assert round((gains > 0).mean(), 2) == 0.77 and np.round(_gain(income < income.max())).tolist() == [64, 17]
assert all(_gain(np.random.default_rng(seed).permutation(235)[:117])[0] > 0 for seed in range(100))

# %% [markdown] lang="en"
r"""
The gain is 100 ± 29, and the richest household supplies 27 of it. With one value so far out, the standard error is
only a rough guide, so we check in other ways. The log model predicts 77% of the households better. Refitted without the
richest, it still gains 64 ± 17. It was also ahead in each of 100 random halves of the data. **The ranking is firm, and the
size of the gain is not.**

Engel's own finding suggests a third model: the *share* of income that goes on food falls as income rises. So we fit a line
to $z = \text{food} / \text{income}$, against the log of income.
"""

# %% [markdown] lang="ja" translates="6e682376"
r"""
差は 100 ± 29 で、そのうち 27 は最も所得の高い 1 世帯によるものです。これほど飛び離れた値があると標準誤差は目安にしかならないので、別の方法でも確かめます。対数モデルのほうがよく予測できた世帯は、全体の 77% です。この 1 世帯を除いて再推定しても、差は 64 ± 17 あります。データの半分を無作為に選ぶ試行を 100 回繰り返しても、毎回対数モデルが上回りました。**順位は確かですが、差の大きさは不確かです。**

エンゲル自身の発見からは、第 3 のモデルが考えられます。所得が増えるほど、所得に占める食費の*割合*は下がるという法則です。そこで、$z = \text{食費} / \text{所得}$ を所得の対数に回帰します。これを割合モデルと呼びます。
"""

# %% [markdown] lang="en" role="question"
r"""
What must we add to each row's elpd under this share model, to score it in francs of food?

- [ ] Nothing, because a share has no units
  > A density for a share is per unit of share. The other models' densities are per franc.
- [ ] $-\log(\text{food})$
  > That belongs to $z = \log(\text{food})$. Each transformation has its own Jacobian: differentiate this $z$ with respect to food.
- [x] $-\log(\text{income})$
  > One more franc of food raises the share by $1/\text{income}$.
"""

# %% [markdown] lang="ja" translates="1826a4f9"
r"""
割合モデルを食費（フラン）の尺度で評価するには、各行の elpd に何を足せばよいでしょうか。

- [ ] 割合は無次元なので、何も足さない
  > 割合の密度は、割合の 1 単位あたりの確率です。ほかのモデルの密度は 1 フランあたりです。
- [ ] $-\log(\text{食費})$
  > それは $z = \log(\text{食費})$ の場合です。ヤコビアンは変換ごとに違います。今回の $z$ を食費で微分してみてください。
- [x] $-\log(\text{所得})$
  > 食費が 1 フラン増えると、割合は $1/\text{所得}$ だけ増えます。
"""

# %%
shares = pd.DataFrame({"x": np.log(income), "y": food / income})
share_loo = bayes_line.exact_loo(shares) - np.log(income)
if yours := check.ready("elpd_difference"):
    difference, se = yours.elpd_difference(share_loo, loo["log model"].to_numpy())
    print(f"share model less log model: {difference:.1f} ± {se:.1f}")

# %% role="claims"
_own = [np.sqrt(235) * np.std(values, ddof=1) for values in (share_loo, loo["log model"])]
assert (round(difference, 1), round(se, 1), round(np.hypot(*_own))) == (8.2, 3.6, 18)
assert np.round(_own).tolist() == [12, 13]

# %% [markdown] lang="en"
r"""
The share model gains 8.2 ± 3.6. Here pairing is essential. The two totals have standard errors of 12 and 13, and treating
them as independent would give ± 18. Still, two standard errors are only moderate evidence, and less if you tried many models
to find this one. The standard error also tends to be too small with fewer than about 100 rows, or with a difference below about 4.

## Why choose just one?

Instead of choosing, we can predict with a weighted mixture of the models' densities. **Stacking** takes the weights
$w_m$ that give the mixture the best leave-one-out score:

$$\text{elpd}(w) = \sum_i \log \sum_m w_m\, e^{\text{elpd}_{im}}.$$
"""

# %% [markdown] lang="ja" translates="6cf94d3a"
r"""
割合モデルが 8.2 ± 3.6 だけ上回ります。ここでは、対応をとることが欠かせません。それぞれの合計の標準誤差は 12 と 13 で、独立とみなすと差の標準誤差は 18 になってしまいます。とはいえ、標準誤差の 2 倍程度の差は、強い証拠とまではいえません。多くのモデルを試した末に見つけた差なら、なおさらです。また、データが 100 行程度より少ないときや、差が 4 程度より小さいときには、この標準誤差は過小になりがちです。

## 1 つに絞らなくてもよい

モデルを 1 つ選ぶ代わりに、各モデルの密度を重み付けして混合し、それで予測することもできます。混合した予測の LOO の成績が最もよくなるように重み $w_m$ を決める方法を、**スタッキング**といいます。

$$\text{elpd}(w) = \sum_i \log \sum_m w_m\, e^{\text{elpd}_{im}}$$
"""

# %% [markdown] lang="en"
r"""
Write `stacked_elpd(pointwise, weights)`, which returns this one number. The array `pointwise` holds $\text{elpd}_{im}$,
with **one row per observation and one column per model**. The array `weights` has one positive weight per model, and sums to 1.
It must work when the entries are all near −1000; the set-up cell imported `logsumexp`. In the check, no two entries are more than 100 apart.
"""

# %% [markdown] lang="ja" translates="887e5eab"
r"""
この値を 1 つの数値として返す `stacked_elpd(pointwise, weights)` を書いてください。配列 `pointwise` の成分は $\text{elpd}_{im}$ で、**行が観測、列がモデル**に対応します。配列 `weights` はモデルごとの正の重みで、和は 1 です。成分がすべて −1000 付近でも正しく計算できる必要があります。`logsumexp` は最初のセルで読み込んであります。チェックでは、成分どうしの差は 100 以下です。
"""

# %% role="exercise"
from foldwise.reference import stacked_elpd

# %% [markdown] lang="en"
r"""
We try two pairs. The first is our two best models. The second is two poor ones: the line with its $\sigma$ fixed at
60 francs, which is too confident, and at 200, which is too vague.
"""

# %% [markdown] lang="ja" translates="19ec625f"
r"""
2 通りの組み合わせを試します。1 つは、成績のよかった 2 つのモデルです。もう 1 つは成績の悪いモデルどうしで、直線モデルの $\sigma$ を 60 フランに固定したもの（狭すぎる）と、200 フランに固定したもの（広すぎる）です。
"""

# %%
left_out_errors = line_fit.get_influence().resid_press  # each row's error when it is left out
pairs = {
    "share model and log model": np.column_stack([share_loo, loo["log model"]]),
    "narrow line and wide line": stats.norm.logpdf(left_out_errors[:, None], 0, [60, 200]),
}
if yours := check.ready("stacked_elpd"):
    grid = np.linspace(0.001, 0.999, 200)
    fig, axes = plt.subplots(1, 2, figsize=(10, 3.6), layout="constrained")
    for ax, (title, pointwise) in zip(axes, pairs.items(), strict=True):
        scores = [yours.stacked_elpd(pointwise, np.array([w, 1 - w])) for w in grid]
        first_alone, second_alone = pointwise.sum(axis=0)
        ax.plot([0, *grid, 1], [second_alone, *scores, first_alone])
        ax.plot(grid[np.argmax(scores)], max(scores), "o", color="C3", markersize=9, label="best mixture")
        ax.plot([0, 1], [second_alone, first_alone], "ks", label="each model alone")
        ax.set(xlabel="weight of the first model", ylabel="elpd of the mixture", title=title)
    axes[1].legend(loc="lower center")
    plt.show()

# %% role="claims"
_good, _poor = ([stacked_elpd(table, [w, 1 - w]) for w in grid] for table in pairs.values())
_narrow, _wide = pairs["narrow line and wide line"].sum(axis=0)
assert grid[np.argmax(_good)] > 0.95 and max(_good) < share_loo.sum() + 0.1
assert round(grid[np.argmax(_poor)], 2) == 0.75 and round(max(_poor) - _wide) == 78 and _narrow < _wide - 100
assert max(_poor) < loo["log model"].sum() - 50

# %% [markdown] lang="en"
r"""
On the left, mixing gains nothing: the two models make nearly the same predictions, and the better one takes all the weight.
On the right, the mixture scores 78 higher than the better of its parts. The narrow line serves the typical household, and the wide one
covers the exceptions. **Stacking helps when models fail on different rows.** Even so, this mixture stays well behind the log model, so first
try to improve the models themselves.

The weights were tuned on these same scores, so the top of the curve is a little optimistic, like any winner's validation score.
"""

# %% [markdown] lang="ja" translates="68b020e3"
r"""
左の図では、混合しても改善しません。2 つのモデルの予測がほとんど同じなので、よいほうに重みがすべて集まります。右の図では、混合した予測が、よいほうのモデルを 78 も上回ります。典型的な世帯は狭いほうが受け持ち、例外的な世帯は広いほうが補うからです。**スタッキングが効くのは、モデルごとに苦手な観測値が違うときです。** それでも、この混合は対数モデルに遠く及びません。まずはモデルそのものの改善を考えましょう。

なお、重みは同じ LOO の値を使って選んだので、曲線の最大値はやや楽観的です。選ばれたモデルの検証誤差が楽観的になるのと同じ理由です。
"""

# %% [markdown] lang="en" role="question"
r"""
On the right, the narrow line gets a weight of 0.75. What does that tell you?

- [ ] The narrow line is the true model with probability 0.75
  > Neither model is true, and stacking never supposes that one is. A weight is a share in a mixture.
- [ ] Used alone, the narrow line predicts better than the wide one
  > Look at the two black squares: alone, it is much worse. It is useful only with a partner that covers its large misses.
- [x] The mixture predicts best when three quarters of it is the narrow line
  > That is all that it says. With other partners, the same model could get any other weight.
"""

# %% [markdown] lang="ja" translates="e0a74222"
r"""
右の図では、狭いほうの直線の重みが 0.75 になりました。ここから何がいえるでしょうか。

- [ ] 狭いほうが真のモデルである確率は 0.75 である
  > どちらも真のモデルではなく、スタッキングもそう仮定してはいません。重みは混合の比率です。
- [ ] 単独で使うなら、狭いほうがよく予測できる
  > 2 つの黒い四角を見てください。単独では、狭いほうがずっと悪い成績です。大きく外れる観測値を補うモデルと組み合わせて、初めて役に立ちます。
- [x] 狭いほうを 4 分の 3 の比率で混ぜると、予測が最もよくなる
  > いえるのはそれだけです。組み合わせる相手が変われば、同じモデルの重みも変わります。
"""

# %% [markdown] lang="en"
r"""
A colleague fits two models of log price to the same 400 houses, and writes: "By LOO, B's elpd is higher by 31, with a
paired standard error of 8, so I choose B." A reviewer objects: "You forgot the Jacobian. Besides, each model's elpd has a
standard error of 25, so their intervals overlap."

Who is right? Answer both objections in four to six sentences, and name one thing that you would still check.
"""

# %% [markdown] lang="ja" translates="6860ad86"
r"""
同僚が、同じ 400 戸の住宅について価格の対数のモデルを 2 つ当てはめ、「LOO では B の elpd が 31 大きく、対応のある標準誤差は 8 なので、B を選ぶ」と書きました。これに査読者が、「ヤコビアンを忘れている。しかも、各モデルの elpd の標準誤差は 25 なので、区間が重なっている」と指摘しました。

正しいのはどちらでしょうか。2 つの指摘に 4〜6 文で答え、念のために確認したいことを 1 つ挙げてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The colleague is right. Both models describe log price for the same houses, so the Jacobian would add the same amount to
both and cancel in the difference. The standard errors of 25 mostly reflect which houses are hard to predict, and the two
models share that. The paired standard error is the one that applies, and 31 is nearly four times 8. I would still plot the
400 differences, to see that the gain does not come from one or two houses.
"""

# %% [markdown] lang="ja" translates="416bda47"
r"""
正しいのは同僚です。どちらも同じ住宅の価格の対数のモデルなので、ヤコビアンは両方に同じ量を加えるだけで、差をとれば消えます。25 という標準誤差は、主に住宅ごとの予測の難しさの違いによるもので、これは 2 つのモデルに共通です。差の評価に使うべきなのは対応のある標準誤差で、31 はその 4 倍近くあります。念のため、400 個の差をプロットして、1、2 戸だけで生じた差ではないことを確認します。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: the outcome and the rows are the same, so the Jacobian cancels.
- 1 point: the paired standard error applies, not the overlap of separate intervals, and it supports B.
- 1 point: names a sound check, such as the pointwise differences, the Pareto $k$ values, or how many models were tried.
"""

# %% [markdown] lang="ja" translates="42d7ea95"
r"""
- 1 点：目的変数も行も同じなので、ヤコビアンは打ち消されると述べている。
- 1 点：個々の区間の重なりではなく対応のある標準誤差で判断すべきで、それは B を支持すると述べている。
- 1 点：観測値ごとの差、パレート $k$、試したモデルの数など、妥当な確認事項を挙げている。
"""

# %% [markdown] lang="en"
r"""
## Recap

- $C_p$ and AIC add the expected optimism to a training score. They trust the model's assumptions, where LOO measures.
- AIC aims at prediction, and BIC at finding a true model among the candidates.
- Compare likelihoods only for the same rows and the same outcome. If you transform the outcome, include the Jacobian.
- Give a difference with its paired standard error, and look at the rows that it comes from.
- Stacking mixes densities. Its weights are not probabilities that the models are true.

| In R | In Python |
| --- | --- |
| `AIC(lm(y ~ x))` | `fit.info_criteria("aic", dk_params=1)` |
| `AIC(lm(log(y) ~ x)) + 2 * sum(log(y))` | `log_fit.info_criteria("aic", dk_params=1) + 2 * np.log(y).sum()` |
| `dlnorm(y, mu, sigma, log = TRUE)` | `log_model_density(y, mu, sigma)` |
| `loo_compare(loo_a, loo_b)` | `elpd_difference(a, b)`, or `arviz.compare` |
| `stacking_weights(pointwise)` | maximise `stacked_elpd`, or `arviz.compare` |

## References

- Mallows, C. L. (1973). Some comments on $C_p$. *Technometrics* 15, 661–675.
- Akaike, H. (1974). A new look at the statistical model identification. *IEEE Transactions on Automatic Control* 19, 716–723.
- Schwarz, G. (1978). Estimating the dimension of a model. *Annals of Statistics* 6, 461–464. The BIC.
- Yao, Y., Vehtari, A., Simpson, D. and Gelman, A. (2018). Using stacking to average Bayesian predictive distributions. *Bayesian Analysis* 13(3).
- Sivula, T., Magnusson, M., Matamoros, A. A. and Vehtari, A. (2020). Uncertainty in Bayesian leave-one-out cross-validation based model comparison. arXiv:2008.10296. When the standard error can be trusted.
"""

# %% [markdown] lang="ja" translates="a1f1d5d6"
r"""
## まとめ

- $C_p$ と AIC は、訓練データでの成績を楽観度の期待値で補正します。この補正はモデルの仮定に頼っていますが、LOO はデータから測ります。
- AIC の目的は予測、BIC の目的は候補の中から真のモデルを見つけることです。
- 尤度を比べられるのは、行も目的変数も同じ場合だけです。目的変数を変換したら、ヤコビアンを含めましょう。
- 差には対応のある標準誤差をつけ、どの観測から生じた差なのかを確かめましょう。
- スタッキングは密度を混合します。その重みは、各モデルが正しい確率ではありません。

| R | Python |
| --- | --- |
| `AIC(lm(y ~ x))` | `fit.info_criteria("aic", dk_params=1)` |
| `AIC(lm(log(y) ~ x)) + 2 * sum(log(y))` | `log_fit.info_criteria("aic", dk_params=1) + 2 * np.log(y).sum()` |
| `dlnorm(y, mu, sigma, log = TRUE)` | `log_model_density(y, mu, sigma)` |
| `loo_compare(loo_a, loo_b)` | `elpd_difference(a, b)` または `arviz.compare` |
| `stacking_weights(pointwise)` | `stacked_elpd` の最大化、または `arviz.compare` |

## 参考文献

- Mallows, C. L. (1973). Some comments on $C_p$. *Technometrics* 15, 661–675.
- Akaike, H. (1974). A new look at the statistical model identification. *IEEE Transactions on Automatic Control* 19, 716–723.
- Schwarz, G. (1978). Estimating the dimension of a model. *Annals of Statistics* 6, 461–464. BIC の原論文。
- Yao, Y., Vehtari, A., Simpson, D. and Gelman, A. (2018). Using stacking to average Bayesian predictive distributions. *Bayesian Analysis* 13(3).
- Sivula, T., Magnusson, M., Matamoros, A. A. and Vehtari, A. (2020). Uncertainty in Bayesian leave-one-out cross-validation based model comparison. arXiv:2008.10296. 標準誤差を信頼できる条件について。
- 小西貞則・北川源四郎（2004）『情報量規準』朝倉書店。
"""
