# %% [markdown] lang="en"
r"""
# 8 · Grouped data

**Your model has learned from 50 pupils in 10 classes. How well will it predict one more pupil?**

The question has two answers, and they are far apart. It depends on whether the pupil joins a class that you know or
comes from one that you have never seen. In this lesson you will measure both, watch leave-one-out answer the
wrong one, and find out when to collect more pupils and when more classes. The same holds for patients in
hospitals, or repeated measurements of a person.

You need lessons 6 and 7. Allow about 90 minutes. As before, `check.hint("8A")` gives a hint.
"""

# %% [markdown] lang="ja" translates="f305fc47"
r"""
# 8 · グループのあるデータ

**10 クラス 50 人の生徒で学習したモデルは、「もう 1 人」をどれくらい正確に予測できるでしょうか。**

この問いには答えが 2 つあり、その差は小さくありません。その生徒が既知のクラスに加わるのか、見たことのないクラスの生徒なのかによって変わるのです。このレッスンでは両方を測り、一つ抜き交差検証法（LOO）が意図とは別の問いに答えてしまう様子を見ます。そして、生徒を増やすべき場合とクラスを増やすべき場合を見分けます。病院ごとの患者や、同じ人の繰り返し測定でも事情は同じです。

レッスン 6 と 7 を前提とします。所要時間の目安は 90 分です。これまでどおり、`check.hint("8A")` でヒントが出ます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from scipy import stats
from scipy.special import logsumexp

from foldwise.learners import LeastSquares, NearestNeighbours
from foldwise.models import MODELS
from foldwise.plots import use_course_style
from foldwise.psis import smooth
from foldwise_check import Checker

use_course_style()
check = Checker("08_hierarchical")

# %% [markdown] lang="en"
r"""
## A model with two levels

We stay with the 2016 blog post by K. Matsuura, and simulate from its last model. Each class $g$ has a mean score
of its own, and each pupil scatters around it:

$$\mu_g \sim \text{Normal}(\mu_0,\ \sigma_0^2), \qquad y_i \sim \text{Normal}(\mu_{g(i)},\ \sigma^2).$$

This is a **hierarchical model**: the classes are themselves a sample from a population. In truth $\mu_0 = 0$,
$\sigma_0 = 10$ and $\sigma = 2$, so classes differ far more than classmates do. The fit does not know these values. As in
the post, its priors for $\mu_0$ and $\sigma_0$ are wide Student-t distributions (4 degrees of freedom, centre 0, scale 10,
with $\sigma_0 > 0$), and its prior for $\sigma$ is flat. Each draw holds those three parameters and all ten class means.
"""

# %% [markdown] lang="ja" translates="7a7b91d2"
r"""
## 2 つの階層をもつモデル

引き続き松浦氏のブログ記事（2016 年）を題材とし、その最後のモデルからデータを生成します。クラス $g$ にはそれぞれの平均点があり、生徒の得点はその周りにばらつきます。

$$\mu_g \sim \text{Normal}(\mu_0,\ \sigma_0^2), \qquad y_i \sim \text{Normal}(\mu_{g(i)},\ \sigma^2)$$

クラス自体も母集団からの標本と考えるこのようなモデルを、**階層モデル**といいます。真の値は $\mu_0 = 0$、$\sigma_0 = 10$、$\sigma = 2$ で、クラス間の差はクラス内の差よりずっと大きくなっています。もちろん、推定ではこれらの値を使いません。事前分布は記事と同じで、$\mu_0$ と $\sigma_0$ には幅の広い t 分布（自由度 4、中心 0、尺度 10。ただし $\sigma_0 > 0$）、$\sigma$ には一様分布を使います。事後サンプルの一つひとつは、この 3 つのパラメータと 10 個のクラス平均からなります。
"""

# %%
model = MODELS["hierarchical"]
rng = np.random.default_rng(4)
design = model.design(50, rng, groups=10) - 1  # classes 0 to 9
data = model.simulate(design, rng)
y, groups = data["y"].to_numpy(), data["group"].to_numpy()

posterior = model.fit(data, draws=4000, rng=1)
mu0, sigma0, sigma = posterior.draws[["mu0", "sigma0", "sigma"]].to_numpy().T
some = posterior.draws[["mu0", "sigma0", "sigma", "mu[0]", "mu[1]"]]
pd.DataFrame({"posterior mean": some.mean(), "posterior SD": some.std()}).T.round(1)

# %% role="claims"
assert round(mu0.std()) == 3 and round(posterior.draws["mu[0]"].std()) == 1

# %% [markdown] lang="en"
r"""
Each class mean is known to within about 1 point, but the overall mean $\mu_0$ only to within about 3. It rests on ten
classes, however many pupils they hold.

The model has two sources for a class mean: the average $\bar y$ of its $n$ pupils, and the other classes. Its estimate is
close to $w \bar y + (1 - w)\mu_0$, where $w = \sigma_0^2 / (\sigma_0^2 + \sigma^2/n)$. This compromise is called **partial
pooling**. We show it for our school, and for a second school with the same noise, whose classes are much more alike.
"""

# %% [markdown] lang="ja" translates="aa1d1b54"
r"""
各クラスの平均は 1 点程度の誤差でわかりますが、全体の平均 $\mu_0$ の誤差は 3 点程度あります。生徒が何人いても、その根拠は 10 クラス分しかないからです。

クラスの平均を推定する手がかりは 2 つあります。そのクラスの $n$ 人の平均点 $\bar y$ と、ほかのクラスです。推定値はおよそ $w \bar y + (1 - w)\mu_0$ で、重みは $w = \sigma_0^2 / (\sigma_0^2 + \sigma^2/n)$ です。このように全体の平均へ縮小することを**部分プーリング**といいます。先ほどの学校と、ノイズは同じでクラス間の差がずっと小さい別の学校とで、その様子を見てみましょう。
"""

# %%
alike = data.assign(y=y - 0.9 * data["true_mean"])  # sigma0 is now 1
fig, axes = plt.subplots(1, 2, figsize=(10, 3.6))
for ax, school, title in zip(
    axes, [data, alike], [r"Our school: $\sigma_0$ = 10", r"Similar classes: $\sigma_0$ = 1"], strict=True
):
    averages = school.groupby("group")["y"].mean()
    estimates = model.fit(school, rng=1).draws.filter(like="mu[").mean()
    ax.plot(["class average", "model's estimate"], [averages, estimates], "o-", color="C0", linewidth=1)
    ax.set(ylabel="score", title=title, xlim=(-0.3, 1.3))
plt.show()

# %% role="claims"
assert estimates.std() < 0.7 * averages.std() and np.corrcoef(estimates, averages)[0, 1] > 0.99
assert posterior.draws.filter(like="mu[").mean().std() > 0.98 * data.groupby("group")["y"].mean().std()
assert round(100 / (100 + 4 / 5), 2) == 0.99

# %% [markdown] lang="en"
r"""
In our school $w = 0.99$, so each class keeps its own average. In the second, much of the difference between averages is noise,
and the model pulls them together. It learns from the data how far to pull. We continue with our school.

## Two meanings of "one more"

A newcomer to an **existing group** shares a mean that we have estimated, so each draw predicts
$\text{Normal}(\mu_g,\ \sigma^2)$. The first member of a **new group** has a class mean that nobody has seen. It
adds its own variance to the noise, and each draw predicts $\text{Normal}(\mu_0,\ \sigma_0^2 + \sigma^2)$.
"""

# %% [markdown] lang="ja" translates="011c5f4e"
r"""
元の学校では $w = 0.99$ なので、各クラスの平均点がほぼそのまま推定値になります。2 つ目の学校では、平均点の差のかなりの部分がノイズなので、推定値は中央に寄ります。どれだけ縮小するかも、データから推定されます。以降は、元の学校のデータを使います。

## 「もう 1 人」の 2 つの意味

**既存のグループ**に加わる生徒は、推定済みの平均を共有します。したがって、各事後サンプルによる予測は $\text{Normal}(\mu_g,\ \sigma^2)$ です。**新しいグループ**の最初の 1 人については、クラスの平均がまったく未知です。その分散がノイズに加わるので、各事後サンプルによる予測は $\text{Normal}(\mu_0,\ \sigma_0^2 + \sigma^2)$ になります。
"""

# %% [markdown] lang="en"
r"""
Write `new_group_log_lik(y, mu0, sigma0, sigma)`. The array `y` holds $N$ scores, and the other three hold $S$ draws;
all are one-dimensional, and `sigma0` and `sigma` are standard deviations. Return the $S \times N$ matrix of log
densities, constants included, with each score treated as the first member of a new group.
"""

# %% [markdown] lang="ja" translates="4e2a9d71"
r"""
`new_group_log_lik(y, mu0, sigma0, sigma)` を書いてください。`y` は $N$ 個の得点、残りの 3 つは $S$ 個の事後サンプルで、いずれも 1 次元配列です。`sigma0` と `sigma` は標準偏差です。各得点を新しいグループの最初の 1 人とみなしたときの対数密度（定数項を含む）を、$S \times N$ の行列として返します。
"""

# %% role="exercise"
from foldwise.reference import new_group_log_lik

# %% [markdown] lang="en"
r"""
We check your matrix against the model's. Then we draw the data beside both kinds of prediction, and compute the
generalization error (GE) of each.
"""

# %% [markdown] lang="ja" translates="7e205c85"
r"""
作った行列をモデルのものと照合します。続いて、データと 2 種類の予測分布を並べて描き、それぞれの汎化誤差（GE）を計算します。
"""

# %%
log_lik = posterior.log_lik("new_group")
if yours := check.ready("new_group_log_lik"):
    print("Yours equals the model's:", np.allclose(yours.new_group_log_lik(y, mu0, sigma0, sigma), log_lik))

newcomer = pd.DataFrame({"group": 2, "y": np.linspace(-35, 35, 281)})
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharey=True, width_ratios=[3, 2])
left.scatter(groups, y, c=["C0" if g == 2 else "0.4" for g in groups], s=18)
left.set(xlabel="class", ylabel="score", xticks=range(10), title="Ten classes of five")
for target, label in [("existing_groups", "joins class 2"), ("new_group", "is from a new class")]:
    right.plot(np.exp(posterior.log_predictive(newcomer, target)), newcomer["y"], label=label)
print(f"GE in an existing class (mean of the ten): {posterior.generalization_error('existing_groups'):.2f}")
print(f"GE in a new class: {posterior.generalization_error('new_group'):.2f}")
right.set(xlabel="predictive density", title="One more pupil")
right.legend(loc="lower right")
plt.show()

# %% role="claims"
_ge = {target: posterior.generalization_error(target) for target in model.targets}
assert np.allclose(new_group_log_lik(y, mu0, sigma0, sigma), log_lik)
assert np.round(list(_ge.values()), 2).tolist() == [2.17, 3.77]

# %% [markdown] lang="en"
r"""
One model and one posterior have two generalization errors, 2.17 and 3.77. **"How well does it predict?" has no answer
until you say what is to be predicted.** We call that choice the *target*.

## A newcomer to each class

For existing groups, ordinary leave-one-out (LOO) asks the right question. Remove one pupil, and the classmates remain,
as they would for a real newcomer. We refit 50 times, and keep the fits for later.
"""

# %% [markdown] lang="ja" translates="f3cb4102"
r"""
モデルも事後分布も同じなのに、汎化誤差は 2.17 と 3.77 の 2 つあります。**何を予測するのかを決めない限り、「予測がどれくらい当たるか」には答えられません。** この選択を*予測対象*と呼ぶことにします。

## 各クラスに 1 人ずつ加わる場合

既存のグループが予測対象なら、通常の LOO が適しています。生徒を 1 人抜いても同級生は残っており、実際に生徒が加わる場面と同じだからです。50 回再推定し、その結果はあとで使うために残しておきます。
"""

# %%
without_pupil = [model.fit(data.drop(index=i), draws=2000, rng=i) for i in data.index]


def pupil_out_losses(target):
    return np.array([-without_pupil[i].log_predictive(data.loc[[i]], target)[0] for i in data.index])


losses = pupil_out_losses("existing_groups")
print(f"LOO loss, existing groups: {losses.mean():.2f}")

# %% role="claims"
assert round(losses.mean(), 1) == 2.3

# %% [markdown] lang="en"
r"""
About 2.3, a fair estimate of 2.17 from so few pupils. But the plain mean hides a decision. It gives each *pupil* the same
weight, which suits newcomers who join big classes more often. If each class is to get one newcomer, each *class* should
have the same weight. With unequal classes, the two differ.
"""

# %% [markdown] lang="ja" translates="9a5a4fb8"
r"""
約 2.3 で、この人数から 2.17 を推定した値としてはまずまずです。ただし、ここで暗黙のうちに一つの選択をしています。単純な平均は*生徒*を等しく数えるもので、大きなクラスほど新しい生徒が加わりやすい場合に適しています。各クラスに 1 人ずつ加わるのなら、*クラス*を等しく数えるべきです。クラスの人数が違えば、両者は一致しません。
"""

# %% [markdown] lang="en"
r"""
Write `mean_group_loss(losses, groups)`. Both arrays have one entry per row: its loss, and its group's label, which
may be any whole number from 0 up. A group's rows need not be adjacent. Return the mean, over groups, of each group's mean loss.

For example, losses `[1, 3, 8]` in groups `[5, 5, 9]` give 5, where the plain mean is 4.
"""

# %% [markdown] lang="ja" translates="d8fc18a7"
r"""
`mean_group_loss(losses, groups)` を書いてください。どちらの配列も行ごとに要素を 1 つもち、それぞれ損失とグループのラベル（0 以上の任意の整数）です。同じグループの行が隣り合っているとは限りません。グループごとの損失の平均を、さらにグループについて平均した値を返します。

たとえば、損失が `[1, 3, 8]`、グループが `[5, 5, 9]` なら結果は 5 です（単純な平均は 4）。
"""

# %% role="exercise"
from foldwise.reference import mean_group_loss

# %% [markdown] lang="en"
r"""
The post also gives each class one newcomer, but it *adds* the ten losses. Here is our result on both scales.
"""

# %% [markdown] lang="ja" translates="8b1d285b"
r"""
元の記事も各クラスに 1 人ずつ加わる場合を考えていますが、10 人分の損失を*合計*しています。先ほどの結果を両方の尺度で示します。
"""

# %%
if yours := check.ready("mean_group_loss"):
    per_pupil = yours.mean_group_loss(losses, groups)
    print(f"per newcomer: {per_pupil:.2f}; summed over ten classes: {10 * per_pupil:.1f}")

# %% role="claims"
assert np.isclose(per_pupil, losses.mean()) and round(10 * per_pupil) == 23

# %% [markdown] lang="en"
r"""
Our classes are equal, so the first is the plain mean again. The sum, 23, is a sound score for ten newcomers at
once. But the post's new-group case scores *one* person. Set 23 beside 3.77, and you would think that knowing the class
makes prediction worse. We keep every loss per observation.

## A leak between classmates

Now for new groups, first with a learner from lesson 2 and no Bayes at all. Suppose that we know the floor area of
each classroom. We make the areas up at random, so they say nothing about a new class.
"""

# %% [markdown] lang="ja" translates="807b8e2a"
r"""
このデータではクラスの人数が等しいので、1 つ目は単純な平均と同じです。合計の 23 も、10 人をまとめて評価した値としては正しいものです。しかし、記事の「新しいグループ」の場合は *1 人*分の評価です。23 と 3.77 をそのまま並べると、クラスがわかっているほうが予測が悪いように見えてしまいます。この講座では、損失は常に 1 観測あたりで表します。

## 同級生からの情報の漏れ

次は新しいグループです。まずはベイズを離れ、レッスン 2 の学習器で考えます。各教室の床面積がわかっているとしましょう。面積は乱数で作るので、新しいクラスの得点については何の情報もありません。
"""

# %% [markdown] lang="en" role="predict"
r"""
We predict the score from the area, and leave out one pupil at a time. Which will have the lower error?

- [ ] A straight line
  > The line can make nothing of a random area. But think about who a pupil's nearest neighbours are.
- [x] The 3 nearest neighbours
  > Classmates have exactly the same area, and they stay in the training data.
- [ ] Neither, since the area is pure noise
  > It says nothing about a *new* class. But it is the same for everyone in a class, so it tells the known classes apart.
"""

# %% [markdown] lang="ja" translates="40849fec"
r"""
面積から得点を予測し、生徒を 1 人ずつ抜いて評価します。誤差が小さいのはどちらでしょうか。

- [ ] 直線
  > 乱数で作った面積に直線を当てはめても、得るものはありません。では、ある生徒の最近傍は誰になるでしょうか。
- [x] 最近傍法（近傍 3 点）
  > 同級生は面積がまったく同じで、しかも訓練データに残っています。
- [ ] 面積はただのノイズなので、差はない
  > *新しい*クラスについては、確かに情報がありません。しかし同じクラスなら面積も同じなので、既知のクラスを見分けることはできます。
"""

# %%
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict

area = np.random.default_rng(0).uniform(50, 90, (10, 1))[groups]
learners = {"line": LeastSquares(), "3 neighbours": NearestNeighbours(3)}

mses = pd.DataFrame(index=list(learners))
for name, learner in learners.items():
    predicted = cross_val_predict(learner, area, y, cv=LeaveOneOut())
    mses.loc[name, "MSE, pupil left out"] = np.mean((y - predicted) ** 2)
mses.round(1)

# %% [markdown] lang="en"
r"""
The neighbours' error is less than a tenth of the line's, with a predictor that is pure noise. A pupil's nearest neighbours are
their own classmates, so the area identifies the class. That skill is real for these ten classes and useless for an eleventh.

**The held-out rows must be new in the same way as the future data.** For a new class, hold out a whole class. This is
**leave-one-group-out** (LOGO) cross-validation.
"""

# %% [markdown] lang="ja" translates="6c4b86ce"
r"""
説明変数はただのノイズなのに、最近傍法の誤差は直線の 10 分の 1 未満です。ある生徒の最近傍はその同級生なので、面積がクラスの識別子として働いているのです。この予測力は、手元の 10 クラスについては本物ですが、11 番目のクラスには通用しません。

**検証データは、将来のデータと同じ意味で「新しい」ものでなければなりません。** 新しいクラスを予測したいなら、クラスをまるごと抜きます。これを**グループ単位の一つ抜き交差検証法**（leave-one-group-out、LOGO）といいます。
"""

# %% [markdown] lang="en"
r"""
Write `leave_group_out_errors(learner, X, y, groups)`. The array `X` has one row per observation, `y` is
one-dimensional, and `groups` holds labels as in 8B. For each group, call `learner.fit` on all the rows of the *other*
groups, and `learner.predict` for this one. Return the $N$ squared errors, in the original order of the rows.

A group may have a single member. The checker's learner records which rows it is fitted to.
"""

# %% [markdown] lang="ja" translates="0280d018"
r"""
`leave_group_out_errors(learner, X, y, groups)` を書いてください。配列 `X` は各行が 1 つの観測値、`y` は 1 次元配列、`groups` は 8B と同様のラベルです。グループごとに、*それ以外の*グループのすべての行で `learner.fit` を呼び、そのグループを `learner.predict` で予測します。$N$ 個の二乗誤差を、元の行の順に並べて返してください。

メンバーが 1 人だけのグループもあります。チェックに使う学習器は、どの行で学習したかを記録しています。
"""

# %% role="exercise"
from foldwise.reference import leave_group_out_errors

# %%
if yours := check.ready("leave_group_out_errors"):
    for name, learner in learners.items():
        predicted = cross_val_predict(learner, area, y, cv=LeaveOneGroupOut(), groups=groups)
        mses.loc[name, "class left out"] = yours.leave_group_out_errors(learner, area, y, groups).mean()
        mses.loc[name, "the same, by scikit-learn"] = np.mean((y - predicted) ** 2)
    display(mses.round(1))

# %% role="claims"
assert np.allclose(mses.iloc[:, 1], mses.iloc[:, 2]) and mses["class left out"].idxmin() == "line"
assert mses.iloc[0, 0] > 10 * mses.iloc[1, 0] and mses.iloc[1, 1] > 20 * mses.iloc[1, 0]
_reversed = []
for _seed in range(40):
    _rng = np.random.default_rng(_seed)
    _y, _X = model.simulate(design, _rng)["y"].to_numpy(), _rng.uniform(50, 90, (10, 1))[groups]
    _line, _near = (leave_group_out_errors(_learner, _X, _y, groups).mean() for _learner in learners.values())
    _reversed.append(_line < _near)
assert np.mean(_reversed) > 0.7

# %% [markdown] lang="en"
r"""
The neighbours' error is now over twenty times as large, and the order is reversed, as it is for most simulated schools.
For new classes, LOO was not only too optimistic: it chose the wrong model.
"""

# %% [markdown] lang="ja" translates="53601899"
r"""
最近傍法の誤差は 20 倍以上になり、順位が逆転しました。データを生成し直しても、多くの場合は逆転します。新しいクラスの予測に関しては、LOO は楽観的だっただけでなく、モデルの選択も誤っていたのです。
"""

# %% [markdown] lang="en" role="question"
r"""
You have 30 voice recordings from each of 20 speakers. Your app will be used by people who are not among them. What do you leave out?

- [ ] One recording at a time
  > The speaker's other 29 recordings stay in training, so this measures the error for a speaker whom the model knows.
- [ ] A random tenth of the recordings at a time
  > Larger folds do not help. Nearly every speaker is still on both sides of the split.
- [x] One speaker at a time
  > The held-out recordings are then new in the same way as the future ones.
"""

# %% [markdown] lang="ja" translates="3062e24b"
r"""
20 人の話者について、1 人 30 件ずつの音声データがあります。アプリを使うのは、この 20 人以外の人たちです。何を単位に抜けばよいでしょうか。

- [ ] 音声を 1 件ずつ
  > 同じ話者の残り 29 件が訓練データに残るので、測れるのは既知の話者に対する誤差です。
- [ ] 無作為に選んだ 10 分の 1 の音声ずつ
  > フォールドを大きくしても解決しません。ほぼすべての話者が、訓練側と検証側の両方に入ります。
- [x] 話者を 1 人ずつ
  > こうすれば、検証データは将来のデータと同じ意味で「新しい」ものになります。
"""

# %% [markdown] lang="en"
r"""
## The same leak in the Bayesian model

Our new-group formula never uses a class mean, so perhaps it is safe to leave out single pupils? We score it in three
ways: on the fitted data, with the pupil left out, and with the class left out.
"""

# %% [markdown] lang="ja" translates="f2abb74a"
r"""
## ベイズモデルでも同じ漏れが起きる

新しいグループの予測の式には、クラスの平均が出てきません。それなら、生徒を 1 人ずつ抜いても問題ないのでしょうか。推定に使ったデータのまま、生徒を 1 人抜いた場合、クラスを抜いた場合の 3 通りで評価してみます。
"""

# %%
refitted = np.empty(50)
for g in range(10):
    without_class = model.fit(data[groups != g], rng=g)
    refitted[groups == g] = without_class.log_predictive(data[groups == g], "new_group")

scores = pd.Series(name="new-group loss", dtype=float)
scores["nothing left out"] = -posterior.log_predictive(data, "new_group").mean()
scores["pupil left out, 50 refits"] = pupil_out_losses("new_group").mean()
scores["class left out, 10 refits"] = -refitted.mean()
scores.round(2).to_frame()

# %% role="claims"
assert abs(scores.iloc[0] - scores.iloc[1]) < 0.01
assert scores.round(2).tolist() == [3.71, 3.72, 3.88]

# %% [markdown] lang="en"
r"""
Fifty refits give almost the training score: 3.72 against 3.71. The four classmates who remain tell the model
almost everything that the missing pupil would have told it about $\mu_0$ and $\sigma_0$. Leaving out the class raises
the loss to 3.88.

This sample's GE, 3.77, happens to lie between the two, but ten classes make a noisy sample. To see the systematic
error, we compare the training score with the GE on 200 fresh data sets.
"""

# %% [markdown] lang="ja" translates="606298d2"
r"""
50 回再推定して得られたのは、訓練データでの成績 3.71 とほぼ同じ 3.72 でした。抜いた生徒がもっていた $\mu_0$ と $\sigma_0$ についての情報は、残った 4 人の同級生からほとんどすべて得られるからです。クラスごと抜くと、損失は 3.88 に上がります。

この標本の汎化誤差 3.77 はたまたま両者の間にありますが、10 クラスでは偶然のばらつきが大きすぎます。系統的なずれを見るために、新たに 200 組のデータを生成して、訓練データでの成績を汎化誤差と比べます。
"""

# %%
gaps = []
for _ in range(200):
    fit = model.fit(model.simulate(design, rng), draws=1000, rng=rng)
    gaps.append(-fit.log_predictive(fit.data, "new_group").mean() - fit.generalization_error("new_group"))
print(f"training score less GE: mean {np.mean(gaps):.2f}, standard error {stats.sem(gaps):.2f}")

# %% role="claims"
assert round(np.mean(gaps), 2) == -0.13 and stats.sem(gaps) < 0.025
assert abs(np.mean(gaps) + scores.iloc[2] - scores.iloc[0]) < 0.05

# %% [markdown] lang="en"
r"""
On average it is 0.13 too good, which is about the size of the correction that leaving out the class made.

## Leaving out a group without refitting

In lesson 6 we removed an observation by dividing the posterior by its likelihood. To remove a class, divide by the
*joint* likelihood of its members, with their unknown mean averaged out. That is not the product of their separate
new-group likelihoods, because they share the mean: five high scores are one high class, not five.

For a class of $n$ pupils, split the scores into two parts, which for normal noise are independent.

- **The average $\bar y$** is the class mean plus the average of $n$ noises. So it is normal, with mean $\mu_0$ and variance $\sigma_0^2 + \sigma^2/n$.
- **The deviations $y_i - \bar y$** do not contain the class mean, which cancels. They sum to zero, so they amount to $n - 1$ values of pure noise, whose squares add up to $W = \sum_i (y_i - \bar y)^2$.

The joint log-likelihood adds the log densities of the two parts:

$$\underbrace{\log \text{Normal}\Big(\bar y \;\Big|\; \mu_0,\ \sigma_0^2 + \frac{\sigma^2}{n}\Big)}_{\text{the average}}
\;\underbrace{-\; \frac{W}{2\sigma^2} \;-\; \frac{n-1}{2}\log(2\pi\sigma^2)}_{\text{the deviations}} \;-\; \frac12 \log n.$$

The normal density is written with its *variance*. The last term is a constant, which converts a density for the two parts into one for the scores.
"""

# %% [markdown] lang="ja" translates="1dc6d92d"
r"""
平均すると 0.13 だけ楽観的で、これはクラスごと抜いたときの損失の増加分と同程度です。

## 再推定せずにグループを抜く

レッスン 6 では、事後分布を観測値の尤度で割って、その観測値を抜きました。クラスを抜くには、未知のクラス平均を積分消去した、メンバー全員の*同時*尤度で割ります。メンバーは平均を共有しているので、これは一人ひとりの「新しいグループ」としての尤度の積にはなりません。高得点が 5 人いても、それは成績のよいクラスが 1 つあるということで、5 つあるわけではないのです。

$n$ 人のクラスの得点を、次の 2 つの部分に分けて考えます。正規ノイズのもとでは、この 2 つは独立です。

- **平均点** $\bar y$ は、クラスの真の平均に $n$ 個のノイズの平均を加えたものです。したがって、平均 $\mu_0$、分散 $\sigma_0^2 + \sigma^2/n$ の正規分布に従います。
- **偏差** $y_i - \bar y$ では、クラスの真の平均が打ち消されます。和が 0 なので、実質的には $n - 1$ 個のノイズであり、その平方和は $W = \sum_i (y_i - \bar y)^2$ です。

同時対数尤度は、この 2 つの部分の対数密度の和です。

$$\underbrace{\log \text{Normal}\Big(\bar y \;\Big|\; \mu_0,\ \sigma_0^2 + \frac{\sigma^2}{n}\Big)}_{\text{平均点}}
\;\underbrace{-\; \frac{W}{2\sigma^2} \;-\; \frac{n-1}{2}\log(2\pi\sigma^2)}_{\text{偏差}} \;-\; \frac12 \log n$$

正規分布の密度は、平均と*分散*で表しています。最後の項は、平均点と偏差の密度を元の得点の密度に変換するための定数（ヤコビアン）です。
"""

# %% [markdown] lang="en"
r"""
Write `whole_group_log_lik(y, groups, mu0, sigma0, sigma)`. Here `groups` numbers each row's group from 0 to $G - 1$, with
the rows in any order, and the other arguments are as in 8A. Return the $S \times G$ matrix whose column $g$ holds this
log-likelihood for group $g$, with all four terms. A group may have a single member.
"""

# %% [markdown] lang="ja" translates="24137c6e"
r"""
`whole_group_log_lik(y, groups, mu0, sigma0, sigma)` を書いてください。ここでは `groups` は各行のグループを 0 から $G - 1$ の番号で表し、並び順は任意です。ほかの引数は 8A と同じです。第 $g$ 列がグループ $g$ の同時対数尤度（4 つの項をすべて含む）である、$S \times G$ の行列を返します。メンバーが 1 人だけのグループもあります。
"""

# %% role="exercise"
from foldwise.reference import whole_group_log_lik

# %% [markdown] lang="en"
r"""
Classmates are jointly normal, with covariance $\sigma_0^2$ between any two. So SciPy can check an entry: the first
draw, for class 0.
"""

# %% [markdown] lang="ja" translates="9b3e2791"
r"""
同級生の得点は多変量正規分布に従い、どの 2 人の共分散も $\sigma_0^2$ です。そこで、最初の事後サンプルのクラス 0 の値を SciPy で検算します。
"""

# %%
if yours := check.ready("whole_group_log_lik"):
    joint = yours.whole_group_log_lik(y, groups, mu0, sigma0, sigma)
    covariance = sigma0[0] ** 2 + sigma[0] ** 2 * np.eye(5)
    by_scipy = stats.multivariate_normal.logpdf(y[groups == 0] - mu0[0], cov=covariance)
    print(f"yours: {joint[0, 0]:.4f}, SciPy: {by_scipy:.4f}")

# %% role="claims"
assert np.isclose(joint[0, 0], by_scipy)

# %% [markdown] lang="en"
r"""
Write `pointwise_logo_elpd(log_lik, group_log_lik, groups)`. The arguments are an $S \times N$ matrix as from 8A, an
$S \times G$ matrix as from 8D, and each row's group number from 0 to $G - 1$.

A group's importance ratios are one over its joint likelihood. Turn their logs into log weights with `smooth`, as in
Exercise 6F. A row's elpd is then the log of the weighted sum of *its own* likelihoods, under *its group's* weights.
Return the pair `(elpd, pareto_k)`: $N$ values in the order of the rows, and $G$ values in the order of the group numbers.
"""

# %% [markdown] lang="ja" translates="52be2ad9"
r"""
`pointwise_logo_elpd(log_lik, group_log_lik, groups)` を書いてください。引数は順に、8A の形の $S \times N$ 行列、8D の形の $S \times G$ 行列、各行のグループ番号（0 から $G - 1$）です。

グループの重点サンプリングの比は、その同時尤度の逆数です。演習 6F と同じく、比の対数を `smooth` に渡して対数重みを求めます。各行の elpd は、*その行自身の*尤度を*そのグループの*重みで足し合わせたものの対数です。`(elpd, pareto_k)` の組を返してください。前者は行の順に $N$ 個、後者はグループ番号の順に $G$ 個の値です。
"""

# %% role="exercise"
from foldwise.reference import pointwise_logo_elpd

# %% [markdown] lang="en"
r"""
The post does not leave out whole groups. It hands the matrix of 8A straight to PSIS-LOO, as if every pupil had a class
to themselves. Your function can imitate that too.
"""

# %% [markdown] lang="ja" translates="af8fd883"
r"""
元の記事は、グループごと抜くことはしていません。生徒が全員別々のクラスにいるかのように、8A の行列をそのまま PSIS-LOO に渡しています。これも、今作った関数で再現できます。
"""

# %% [markdown] lang="en" role="predict"
r"""
What loss will the post's method give?

- [ ] About 3.72, like leaving out a pupil
  > That is what its name suggests. But it divides by a pupil's *new-group* likelihood, which is not the factor that this pupil added to the posterior.
- [x] About 3.88, like leaving out a class
  > One pupil's new-group likelihood is much like the first term of the whole class's.
- [ ] Far above both
  > The weights remove about one class's worth of information on $\mu_0$ and $\sigma_0$, and no more.
"""

# %% [markdown] lang="ja" translates="748bb949"
r"""
記事の方法では、損失はどれくらいになるでしょうか。

- [ ] 生徒を 1 人抜いたときと同じ 3.72 程度
  > 名前からはそう思えます。しかし、割るのに使うのはその生徒の*新しいグループとしての*尤度で、その生徒が事後分布に掛けた因子とは別のものです。
- [x] クラスを抜いたときと同じ 3.88 程度
  > 生徒 1 人の「新しいグループ」としての尤度は、クラス全体の同時尤度の第 1 項とよく似ています。
- [ ] どちらよりもずっと大きい
  > この重みで取り除かれる $\mu_0$ と $\sigma_0$ の情報は、およそ 1 クラス分にとどまります。
"""

# %%
if yours := check.ready("whole_group_log_lik", "pointwise_logo_elpd"):
    joint = yours.whole_group_log_lik(y, groups, mu0, sigma0, sigma)
    elpd, k = yours.pointwise_logo_elpd(log_lik, joint, groups)
    shortcut, _ = yours.pointwise_logo_elpd(log_lik, log_lik, np.arange(50))
    scores["class left out, PSIS"] = -elpd.mean()
    scores["the post's method"] = -shortcut.mean()
    display(scores.round(2).to_frame())
    print(f"largest Pareto k of a class: {k.max():.2f}")

# %% role="claims"
assert abs(scores.iloc[3] - scores.iloc[2]) < 0.01 and k.max() < 0.7
assert abs(scores.iloc[4] - scores.iloc[2]) < 0.02

# %% [markdown] lang="en"
r"""
One fit reproduces the ten refits, and $k$ gives no warning. Always check it: a class has far more influence than a pupil, and
in about one simulated school in four, some class has a $k$ that is too high.

The post's method also comes close to LOGO. Look at the first term of the joint likelihood. Each $y_i$ is near $\bar y$, and
$\sigma_0^2 + \sigma^2$ is near $\sigma_0^2 + \sigma^2/n$. Dividing by one pupil's new-group likelihood therefore removes about what the
whole class said about $\mu_0$ and $\sigma_0$. This worked well in our other simulated schools too. But it is not the LOO that its
name suggests, and nothing guarantees it in another model.

## More members, or more groups?

The post ends by combining 2, 5 and 13 members with 10, 30 and 100 groups. The course includes a rerun, with 1,000 data sets
for each design. First we ask how good the *predictions* are, by their excess: the GE less the entropy.
"""

# %% [markdown] lang="ja" translates="18d09dbe"
r"""
1 回の推定で 10 回の再推定の結果が再現でき、$k$ の警告も出ていません。ただし、$k$ は必ず確認してください。クラスの影響力は生徒 1 人よりずっと大きく、データを生成し直すと、およそ 4 回に 1 回はどこかのクラスで $k$ が閾値を超えます。

記事の方法も、LOGO に近い値になります。同時尤度の第 1 項を見てください。各 $y_i$ は $\bar y$ に近く、$\sigma_0^2 + \sigma^2$ も $\sigma_0^2 + \sigma^2/n$ に近い値です。そのため、生徒 1 人の「新しいグループ」としての尤度で割ると、クラス全体がもつ $\mu_0$ と $\sigma_0$ の情報がほぼ除かれるのです。生成し直したデータでも、この近似はうまく働きました。しかし、名前から想像される LOO とは別物であり、ほかのモデルでもうまくいく保証はありません。

## 人数を増やすか、グループを増やすか

記事は最後に、グループあたりの人数 2、5、13 と、グループ数 10、30、100 を組み合わせた実験をしています。この講座には、各条件 1,000 組のデータでそれを再実行した結果を同梱しています。まず、超過分（汎化誤差 − エントロピー）で*予測*のよさを調べます。
"""

# %% [markdown] lang="en" role="predict"
r"""
You have 10 classes of 2, and want to predict a pupil from a *new* class. Which helps more?

- [ ] Growing to 10 classes of 13, which is 130 pupils
  > You would know ten class means very well. But $\mu_0$ and $\sigma_0$ would still rest on only ten classes.
- [x] Growing to 30 classes of 2, which is 60 pupils
  > A new class is predicted from $\mu_0$ and $\sigma_0$, and each class is one observation of those.
- [ ] They help about equally
  > More pupils would help if classes hardly differed. Here two pupils already show a class's level well, so more of them add little.
"""

# %% [markdown] lang="ja" translates="9b6ee626"
r"""
2 人ずつのクラスが 10 あり、*新しい*クラスの生徒を予測したいとします。効果が大きいのはどちらでしょうか。

- [ ] 13 人ずつの 10 クラス（計 130 人）に増やす
  > 10 個のクラス平均は正確にわかるようになります。しかし、$\mu_0$ と $\sigma_0$ の根拠は 10 クラスのままです。
- [x] 2 人ずつの 30 クラス（計 60 人）に増やす
  > 新しいクラスの予測に使うのは $\mu_0$ と $\sigma_0$ で、これらにとっては 1 クラスが 1 つの観測値にあたります。
- [ ] どちらも同じくらい
  > クラス間の差がごく小さければ、人数も効きます。この例では 2 人でもクラスの水準がよくわかるので、人数を増やしても情報はあまり増えません。
"""

# %%
from foldwise.study import display_name, error_table, load_results, plot_groups

results = load_results().query("model == 'hierarchical'")
table = error_table(results).query("experiment == 'groups'")
table = table.assign(members=table["n"] // table["groups"]).set_index(["target", "members", "groups"])

fig, axes = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True)
for ax, target in zip(axes, model.targets, strict=True):
    table.loc[target, "ge_minus_entropy"].unstack().plot.bar(ax=ax, rot=0, width=0.75)
    ax.set(xlabel="members in each group", ylabel="mean excess", title=f"Target: {display_name(target)}")
    ax.legend(title="number of groups")
plt.show()

# %% role="claims"
assert len(table) == 18 and (table["replications"] == 1000).all()
_old, _new = (table.loc[target, "ge_minus_entropy"].unstack() for target in model.targets)
assert _old.loc[2, [10, 100]].round(2).tolist() == [0.26, 0.20] and round(_old.loc[13, 10], 2) == 0.04
assert (_new[10].round(2) == 0.08).all() and (_new[100].round(2) == 0.01).all()
assert _new.loc[2, 30] < _new.loc[13, 10] / 2

# %% [markdown] lang="en"
r"""
For existing groups, it is members that count. With pairs, ten times as many groups only takes the excess from 0.26 to
0.20, because each mean still rests on two pupils. Thirteen members take it to 0.04.

For a new group, members make no visible difference: the excess is 0.08 with ten groups and 0.01 with a hundred.
**For a new group, the sample size that matters is the number of groups.** Members would help more if classes differed
less: the variance of the overall mean is $(\sigma_0^2 + \sigma^2/n)/G$ for $G$ classes of $n$, and here $\sigma_0^2$ dominates.

Next, how well do the *criteria* estimate the GE? We start with existing groups. LOO here is PSIS-LOO, as in the post.
Each panel has its own scale, and its dashed line marks a perfect estimate. The table gives the mean errors for pairs.
"""

# %% [markdown] lang="ja" translates="aeafd80c"
r"""
既存のグループの予測で効くのは人数です。2 人ずつの場合、グループ数を 10 倍にしても、超過分は 0.26 から 0.20 にしか下がりません。各グループの平均の根拠は 2 人のままだからです。13 人に増やせば 0.04 まで下がります。

新しいグループの予測では、人数による違いはほとんど見えません。超過分は 10 グループで 0.08、100 グループで 0.01 です。**新しいグループを予測するとき、実質的な標本サイズはグループの数です。** ただし、クラス間の差がもっと小さければ、人数も効いてきます。$n$ 人のクラスが $G$ 個あるとき、全体の平均の分散は $(\sigma_0^2 + \sigma^2/n)/G$ で、この例では $\sigma_0^2$ がその大部分を占めているのです。

次に、*規準*が汎化誤差をどれだけ正確に推定するかを見ます。まずは既存のグループです。ここでの LOO は、記事と同じく PSIS-LOO です。縦軸の目盛りはパネルごとに異なり、破線が誤差 0 を表します。表は、2 人ずつの場合の誤差の平均です。
"""

# %%
plot_groups(results, "existing_groups")
plt.show()
labels = {"bias_waic": "WAIC - GE", "bias_loo": "LOO - GE", "high_k": "share with a high k"}
table.loc["existing_groups"].loc[2, list(labels)].rename(columns=labels).rename_axis(
    "number of groups"
).round(2)

# %% role="claims"
_pairs = table.loc["existing_groups"].loc[2]
assert (_pairs["bias_loo"].round(2) == 0.13).all() and _pairs["bias_waic"].between(0.025, 0.045).all()
assert (_pairs["high_k"] > 0.99).all() and (_pairs["difference"] < -10 * _pairs["se"]).all()
assert round(np.log(2 / 1.5) / 2, 2) == 0.14
assert table.loc["existing_groups"].loc[[5, 13], "difference"].abs().max() < 0.005

# %% [markdown] lang="en"
r"""
With pairs, LOO is too pessimistic by 0.13, and more groups only make it more precisely wrong. Leaving out one of two
members throws away half of what is known about the class. That raises the predictive variance from about
$1.5\sigma^2$ to $2\sigma^2$, which costs $\frac12\log(2/1.5) = 0.14$, so exact LOO would be no cure. WAIC is clearly
closer here, as the post found, although both criteria give their warning in nearly every fit. From five members up,
the two are almost equally close.

Finally the new group, by the post's method, with ten groups of growing size.
"""

# %% [markdown] lang="ja" translates="907046f0"
r"""
2 人ずつの場合、LOO は 0.13 だけ悲観的で、グループを増やしても、ずれたままばらつきが小さくなるだけです。2 人のうち 1 人を抜くと、そのクラスについての情報の半分が失われます。予測分布の分散はおよそ $1.5\sigma^2$ から $2\sigma^2$ に増え、損失は $\frac12\log(2/1.5) = 0.14$ だけ大きくなります。したがって、厳密な LOO を使っても解決しません。この条件では、記事の結果と同じく、WAIC のほうが明らかに汎化誤差に近くなります。ただし、ほぼすべての推定で、両方の規準の警告が出ます。5 人以上になると、両者にほとんど差はありません。

最後は新しいグループで、記事の方法で評価します。グループ数を 10 に固定して、人数を増やします。
"""

# %%
ten_groups = results.query("experiment == 'size' and target == 'new_group'")
misses = (ten_groups["loo"] - ten_groups["ge"]).groupby(ten_groups["n"].rename("pupils"))
pd.DataFrame({"LOO - GE: mean": misses.mean(), "its median": misses.median(), "its SD": misses.std()}).round(
    2
)

# %% role="claims"
assert misses.std().index.tolist() == [20, 50, 130, 400] and misses.std().between(0.245, 0.285).all()
assert misses.median().between(0.045, 0.085).all() and misses.mean().abs().max() < 0.02
assert (misses.skew() < -0.5).all()
assert table.loc["new_group", "difference"].abs().max() < 0.005
_hundred = results.query("target == 'new_group' and groups == 100")
assert ((_hundred["loo"] - _hundred["ge"]).groupby(_hundred["n"]).std().round(2) == 0.07).all()

# %% [markdown] lang="en"
r"""
With 400 pupils the estimate is as noisy as with 20: its error has a standard deviation of about 0.27. With 100 groups
that falls to 0.07. The post noticed that the median error does not approach zero, and nor does ours. The mean is near zero,
though: the errors are skewed, mostly a little high and now and then far too low. WAIC behaves almost identically. No choice of
criterion makes up for having only ten groups.
"""

# %% [markdown] lang="ja" translates="637f7038"
r"""
生徒が 400 人いても、推定のばらつきは 20 人のときと変わらず、誤差の標準偏差は約 0.27 です。グループ数が 100 なら 0.07 まで下がります。記事は誤差の中央値が 0 に近づかないことを指摘しており、ここでも同じ結果です。ただし、平均はほぼ 0 です。誤差の分布がゆがんでいて、たいていは少し大きめに、ときおり大幅に小さめに外れるのです。WAIC もほとんど同じ振る舞いをします。グループが 10 しかないことは、規準の選び方では補えません。
"""

# %% [markdown] lang="en" role="question"
r"""
With 10 groups of 40, your estimate of the new-group loss is too uncertain. What would narrow it?

- [ ] Using WAIC in place of LOO
  > The two behave almost identically here. The uncertainty comes from which ten groups you happened to see.
- [ ] Doubling each group to 80 members
  > The table shows the same SD for 20 pupils as for 400. New members repeat what you know about the same ten groups.
- [x] Adding groups, even small ones
  > With 100 groups of only 2, which is half as many pupils, the SD is 0.07.
"""

# %% [markdown] lang="ja" translates="5f64734b"
r"""
40 人ずつの 10 グループで新しいグループの損失を推定しましたが、不確かさが大きすぎます。どうすれば小さくできるでしょうか。

- [ ] LOO の代わりに WAIC を使う
  > ここでは、両者はほとんど同じ振る舞いをします。不確かさの原因は、どの 10 グループが選ばれたかという偶然です。
- [ ] 各グループを 80 人に増やす
  > 表のとおり、標準偏差は 20 人でも 400 人でも変わりません。人数を増やしても、同じ 10 グループについての情報が増えるだけです。
- [x] 小さくてもよいので、グループを増やす
  > 2 人ずつの 100 グループなら、総人数は半分ですが、標準偏差は 0.07 になります。
"""

# %% [markdown] lang="en"
r"""
A team has 3,000 patients from 6 hospitals. They write: "The model will be used only for future patients of these six
hospitals, so we validated it by leaving out one patient at a time." A reviewer replies: "With grouped data you must always
leave out whole groups."

Who is right? Explain in four to six sentences. Then say what should change, in the validation and in the data to collect, if the
model is later offered to hospitals nationwide.
"""

# %% [markdown] lang="ja" translates="c66be9ee"
r"""
あるチームが 6 つの病院の患者 3,000 人のデータを使い、「このモデルは、この 6 病院の今後の患者にだけ使うので、患者を 1 人ずつ抜いて検証した」と書きました。これに査読者が、「グループのあるデータでは、必ずグループごと抜くべきだ」と指摘しました。

正しいのはどちらでしょうか。4〜6 文で説明してください。また、のちに全国の病院へ提供することになったら、検証の方法と集めるデータをどう変えるべきかも述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The team is right. A future patient joins a hospital that the model already knows, and leaving out one patient imitates
that, as long as the hospitals do not change over time. Leaving out whole hospitals would answer another question, and
would probably overstate their error. For use nationwide, that other question becomes the right one, so they should then
leave out one hospital at a time. With only six, that estimate will be noisy, so they should collect from more hospitals,
even if each gives fewer patients.
"""

# %% [markdown] lang="ja" translates="5ca1139a"
r"""
正しいのはチームです。今後の患者はモデルにとって既知の病院に来るので、病院の状況が時間とともに変わらない限り、患者を 1 人ずつ抜く検証はその場面をよく再現しています。病院ごと抜く検証は別の問いに答えるもので、この用途では誤差を過大に見積もるおそれがあります。一方、全国に提供するなら予測対象は新しい病院になるので、病院を 1 つずつまるごと抜いて検証すべきです。ただし、病院が 6 つではその推定値は大きくばらつくため、1 病院あたりの人数を減らしてでも、病院の数を増やすのがよいでしょう。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: the team is right, because their target is new patients at the existing hospitals.
- 1 point: for use nationwide, proposes leaving out whole hospitals.
- 1 point: recommends more hospitals, since their number limits what is known about a new one.
"""

# %% [markdown] lang="ja" translates="61146d27"
r"""
- 1 点：予測対象は既存の病院の新しい患者なので、チームが正しいと述べている。
- 1 点：全国に提供する場合には、病院をまるごと抜く検証を提案している。
- 1 点：新しい病院についてわかることは病院の数で決まるとして、病院を増やすことを勧めている。
"""

# %% [markdown] lang="en"
r"""
## Recap

- Name the target first. It decides both the likelihood that you score and what you leave out.
- Say whether rows or groups count equally, and keep losses per observation.

| One more observation is | Leave out | To predict better, add | Beware of |
| --- | --- | --- | --- |
| a member of an existing group | one row | members | tiny groups, where LOO is pessimistic |
| a member of a new group | a whole group | groups | few groups, where every estimate is noisy |

In lesson 9 you will audit an analysis with the tools of the course.

| In R | In Python |
| --- | --- |
| `mean(tapply(losses, g, mean))` | `mean_group_loss(losses, groups)` |
| `d[d$group != g, ]` | `data[data["group"] != g]` |
| `rsample::group_vfold_cv(d, group)` | `LeaveOneGroupOut().split(X, y, groups)` |

## References

- Gelman, A. and Hill, J. (2007). *Data Analysis Using Regression and Multilevel/Hierarchical Models*. Cambridge University Press. Chapter 12 explains partial pooling.
- Merkle, E. C., Furr, D. and Rabe-Hesketh, S. (2019). Bayesian comparison of latent variable models: conditional versus marginal likelihoods. *Psychometrika* 84, 802–829. The two targets.
- Roberts, D. R. and others (2017). Cross-validation strategies for data with temporal, spatial, hierarchical, or phylogenetic structure. *Ecography* 40, 913–929.
- Matsuura, K. (2016). A comparison of LOOCV and WAIC (in Japanese). *StatModeling Memorandum*, blog post.
"""

# %% [markdown] lang="ja" translates="dc647584"
r"""
## まとめ

- まず予測対象を決めましょう。評価に使う尤度も、何を抜くかも、それによって決まります。
- 行とグループのどちらを等しく数えるのかを明示し、損失は 1 観測あたりで表しましょう。

| 「もう 1 つの観測」 | 抜くもの | 予測の改善のために増やすもの | 注意すべき場合 |
| --- | --- | --- | --- |
| 既存のグループのメンバー | 1 行 | 人数 | グループがごく小さいと、LOO は悲観的になる |
| 新しいグループのメンバー | グループ全体 | グループ数 | グループが少ないと、どの推定値も大きくばらつく |

レッスン 9 では、ここまでに学んだ方法を使って、ある分析を点検します。

| R | Python |
| --- | --- |
| `mean(tapply(losses, g, mean))` | `mean_group_loss(losses, groups)` |
| `d[d$group != g, ]` | `data[data["group"] != g]` |
| `rsample::group_vfold_cv(d, group)` | `LeaveOneGroupOut().split(X, y, groups)` |

## 参考文献

- 松浦健太郎（2016）『StanとRでベイズ統計モデリング』共立出版。階層モデルの入門として。
- Merkle, E. C., Furr, D. and Rabe-Hesketh, S. (2019). Bayesian comparison of latent variable models: conditional versus marginal likelihoods. *Psychometrika* 84, 802–829. 2 つの予測対象について。
- Roberts, D. R. ほか (2017). Cross-validation strategies for data with temporal, spatial, hierarchical, or phylogenetic structure. *Ecography* 40, 913–929.
- 松浦健太郎（2016）「情報量規準LOOCVとWAICの比較」ブログ StatModeling Memorandum。
"""
