# %% [markdown] lang="en"
r"""
# 10 · Classification

**Is 94% accuracy good?**

An insurer wants to know which of its customers would buy cover for a caravan. A model gets 94% of them right. In this
lesson you will find that this number says almost nothing, and replace it with three better questions. Does the model put
the buyers first? Can its probabilities be believed? And what should the insurer do with them?

You need lessons 1, 2 and 4. Allow about 90 minutes. If you are stuck, run `check.hint("10A")` in a new cell, with the
exercise's label.
"""

# %% [markdown] lang="ja" translates="e4c6da23"
r"""
# 10 · 分類の評価

**正解率 94% は、よい成績でしょうか。**

ある保険会社が、キャンピングトレーラー用の保険を購入しそうな顧客を知りたいと考えています。あるモデルの正解率は 94% でした。このレッスンでは、この数字からはほとんど何もわからないことを確かめ、代わりに 3 つの問いを立てます。モデルは購入者を上位に並べられるか。予測確率は信用できるか。そして、その確率をもとにどう行動すべきか。

レッスン 1、2、4 を前提とします。所要時間の目安は 90 分です。行き詰まったら、新しいセルで `check.hint("10A")` のように演習の番号を指定してください。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.datasets import load_caravan
from foldwise.explorer import explore
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("10_classification")

# %% [markdown] lang="en"
r"""
## A rare outcome

The data describe 5,822 customers of a Dutch insurer, in 85 columns: the other policies that they hold, and the area where they
live. The outcome $y$ is 1 for a customer with a caravan policy, whom we call a buyer, and 0 for the others. The share of 1s is the
**base rate**.
"""

# %% [markdown] lang="ja" translates="d097d7ad"
r"""
## まれな事象

データは、オランダの保険会社の顧客 5,822 人分です。説明変数は 85 個あり、加入しているほかの保険と、居住地域の特徴を表します。目的変数 $y$ は、トレーラー保険の加入者（以下、購入者）なら 1、それ以外なら 0 です。全体に占める 1 の割合を**基準率**と呼びます。
"""

# %%
customers = load_caravan()
X = customers.drop(columns="Purchase").to_numpy()
y = np.where(customers["Purchase"] == "Yes", 1, 0)
print(f"{y.sum()} buyers among {len(y)} customers: a base rate of {y.mean():.1%}")

# %% role="claims"
assert X.shape == (5822, 85) and y.sum() == 348

# %% [markdown] lang="en"
r"""
With so few buyers, a random fold may get far too few, or none. **Stratified** folds share out each class separately, so that every fold has
nearly the same base rate.
"""

# %% [markdown] lang="ja" translates="816606ab"
r"""
購入者がこれほど少ないと、無作為に分けたフォールドには、購入者がごくわずかしか入らないことや、1 人も入らないことがあります。そこで、クラスごとに行を振り分けて、どのフォールドでも基準率がほぼ等しくなるようにします。これを**層化**といいます。
"""

# %% [markdown] lang="en"
r"""
Write `stratified_folds(y, n_folds, rng)`. The array `y` holds 0s and 1s. Return a list of `n_folds` folds, each a list or array of row
numbers, with every row in exactly one fold. The folds' counts of 1s may differ by at most one, and so may their counts of 0s.

Shuffle both classes with the NumPy generator `rng`, and use no other randomness.
"""

# %% [markdown] lang="ja" translates="a4586774"
r"""
`stratified_folds(y, n_folds, rng)` を書いてください。配列 `y` の値は 0 か 1 です。`n_folds` 個のフォールドからなるリストを返します。各フォールドは行番号のリストまたは配列で、どの行もちょうど 1 つのフォールドに入るようにします。1 の個数も 0 の個数も、フォールド間の差は 1 以下にしてください。

両方のクラスを NumPy の乱数生成器 `rng` でシャッフルし、それ以外の乱数は使わないでください。
"""

# %% role="exercise"
from foldwise.reference import stratified_folds

# %% [markdown] lang="en"
r"""
It matters most in small samples. Here we cut the first 400 customers into ten folds, and count the buyers in each.
"""

# %% [markdown] lang="ja" translates="ddd64c74"
r"""
層化の効果が大きいのは、標本が小さいときです。最初の 400 人を 10 個のフォールドに分け、それぞれの購入者数を数えてみます。
"""

# %%
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict

if yours := check.ready("stratified_folds"):
    plain = [rows for _, rows in KFold(10, shuffle=True, random_state=0).split(y[:400])]
    even = yours.stratified_folds(y[:400], 10, np.random.default_rng(0))
    print("Random folds:    ", *[y[rows].sum() for rows in plain])
    print("Stratified folds:", *[y[rows].sum() for rows in even])

# %% [markdown] lang="en"
r"""
## What accuracy hides

Our model is **logistic regression**. It forms a weighted sum of the columns, as linear regression does, and turns it into a probability that $y = 1$:

$$p = \frac{1}{1 + e^{-(b_0 + b_1 x_1 + \dots + b_{85} x_{85})}}.$$

We use five stratified folds, so each customer's $p$ comes from a fit that never saw them. To get a **label**, say "buyer" when $p$ is above
one half. The **accuracy** is the share of labels that are right.
"""

# %% [markdown] lang="ja" translates="028aacbb"
r"""
## 正解率ではわからないこと

モデルには**ロジスティック回帰**を使います。線形回帰と同じく説明変数の重み付き和を作り、それを $y = 1$ となる確率に変換します。

$$p = \frac{1}{1 + e^{-(b_0 + b_1 x_1 + \dots + b_{85} x_{85})}}$$

層化した 5 分割交差検証法を使うので、各顧客の $p$ は、その顧客を学習に使っていないモデルによる予測です。$p$ が 0.5 を超えたら「購入する」と判定することにして、この判定を**予測ラベル**と呼びます。予測ラベルが正しかった割合が**正解率**です。
"""

# %% [markdown] lang="en" role="predict"
r"""
The model's accuracy will be 93.7%. A rival ignores the data, and says that nobody buys. What will its accuracy be?

- [ ] About 50%
  > That is the accuracy of tossing a coin. This rival is right about every customer who does not buy.
- [ ] About 6%
  > That is the share that it gets wrong: the buyers.
- [x] Higher than the model's
  > It is wrong only about the 6.0% who buy.
"""

# %% [markdown] lang="ja" translates="fcd6a8e5"
r"""
このモデルの正解率は 93.7% になります。では、データを見ずに「誰も購入しない」と答える方法の正解率はどうなるでしょうか。

- [ ] 約 50%
  > それはコイン投げの正解率です。この方法は、購入しない顧客については必ず正解します。
- [ ] 約 6%
  > それは間違える割合、つまり購入者の割合です。
- [x] モデルより高い
  > 間違えるのは、6.0% の購入者についてだけです。
"""

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

splitter = StratifiedKFold(5, shuffle=True, random_state=0)
logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
p = cross_val_predict(logistic, X, y, cv=splitter, method="predict_proba")[:, 1]

print(f"Accuracy of the model: {np.mean((p > 0.5) == y):.1%}")
print(f"Accuracy of always saying no: {np.mean(y == 0):.1%}")
pd.crosstab(
    pd.Series(np.where(y == 1, "buyer", "not a buyer"), name="truth"),
    pd.Series(np.where(p > 0.5, "buyer", "not a buyer"), name="label"),
)

# %% role="claims"
assert round(np.mean((p > 0.5) == y), 3) == 0.937 and round(np.mean(y == 0), 3) == 0.94
assert y[p > 0.5].sum() == 4

# %% [markdown] lang="en"
r"""
This table of truth against label is the **confusion matrix**. The model finds 4 of the 348 buyers, and is less accurate than saying no to
everyone. Is it useless, then?
"""

# %% [markdown] lang="ja" translates="f7d94576"
r"""
実際のクラスと予測ラベルのクロス表を**混同行列**といいます。モデルが見つけた購入者は 348 人中 4 人だけで、正解率は全員を「購入しない」とするより低くなりました。では、このモデルは役に立たないのでしょうか。
"""

# %% [markdown] lang="en" role="predict"
r"""
Sort the customers by $p$, and take the top tenth. What share of them are buyers?

- [ ] About 6%, like everyone else
  > That would be so if $p$ held no information. But the labels only show whether $p$ is above one half, not how it varies below that.
- [x] About 19%
  > A customer can be three times as likely to buy as the average, and still be labelled "not a buyer".
- [ ] More than half
  > Then the model should have labelled most of them as buyers. It gave that label to fewer than 30 customers.
"""

# %% [markdown] lang="ja" translates="61b6bfe7"
r"""
顧客を $p$ の大きい順に並べて、上位 10% を取り出します。そのうち購入者の割合はどれくらいでしょうか。

- [ ] 全体と同じ約 6%
  > $p$ に情報がなければそうなります。しかし、予測ラベルからわかるのは $p$ が 0.5 を超えるかどうかだけで、0.5 未満での違いは見えません。
- [x] 約 19%
  > 購入確率が平均の 3 倍ある顧客でも、予測ラベルは「購入しない」になります。
- [ ] 半分以上
  > それなら、モデルはその多くを「購入する」と判定しているはずです。実際にそう判定したのは 30 人未満でした。
"""

# %%
tenths = np.array_split(np.argsort(-p), 10)

fig, ax = plt.subplots(figsize=(7, 3.2))
ax.bar(range(1, 11), [100 * y[rows].mean() for rows in tenths])
ax.axhline(100 * y.mean(), linestyle="--", color="C3", label="base rate")
ax.set(xlabel="tenth of the customers, from the highest p", ylabel="buyers (%)", xticks=range(1, 11))
ax.legend()
plt.show()

# %% role="claims"
assert round(y[tenths[0]].mean(), 2) == 0.19 and (p > 0.5).sum() < 30

# %% [markdown] lang="en"
r"""
The top tenth buys at three times the base rate. The model knows something, and rounding its probabilities to labels threw that away.

## Scoring the probabilities

So score $p$ itself. There are two standard losses, and lower is better for both. The **Brier score** is just the MSE of the probabilities. The
**log loss** takes the probability that was given to what happened, and averages minus its natural logarithm:

$$\text{Brier} = \frac{1}{n}\sum_i (y_i - p_i)^2, \qquad
\text{log loss} = -\frac{1}{n}\sum_i \big[\,y_i \log p_i + (1 - y_i)\log(1 - p_i)\,\big].$$

Both are **proper**: you get the best expected score by reporting the true probability. The log loss is much harsher on a confident mistake. A
buyer who was given 0.001 costs 6.9, while no row can cost more than 1 in the Brier score.
"""

# %% [markdown] lang="ja" translates="de4c34ea"
r"""
上位 10% の購入率は、基準率の 3 倍です。モデルは有用な情報を持っていたのに、確率を予測ラベルに丸めたことで失われていたのです。

## 確率を評価する

そこで、$p$ そのものを評価します。標準的な損失は 2 つあり、どちらも小さいほどよい値です。**ブライアスコア**は、予測確率の MSE にほかなりません。**対数損失**は、実際に起きた結果に与えた確率の自然対数をとり、符号を変えて平均したものです。

$$\text{ブライアスコア} = \frac{1}{n}\sum_i (y_i - p_i)^2, \qquad
\text{対数損失} = -\frac{1}{n}\sum_i \big[\,y_i \log p_i + (1 - y_i)\log(1 - p_i)\,\big]$$

どちらも、真の確率を答えたときに期待値が最もよくなります。この性質を持つ評価尺度を**プロパー**（適正）であるといいます。自信を持って外した予測には、対数損失のほうがずっと厳しくなります。確率 0.001 と予測した顧客が購入すると、対数損失は 6.9 ですが、ブライアスコアでは 1 行の損失が 1 を超えることはありません。
"""

# %% [markdown] lang="en"
r"""
Write `probability_scores(y, p)`. The array `y` holds 0s and 1s, and `p` holds each row's probability of a 1, strictly between 0 and 1. Return the pair
`(log_loss, brier)`.
"""

# %% [markdown] lang="ja" translates="195db705"
r"""
`probability_scores(y, p)` を書いてください。配列 `y` の値は 0 か 1 で、`p` には各行が 1 である確率（0 より大きく 1 より小さい値）が入っています。対数損失とブライアスコアの組 `(log_loss, brier)` を返します。
"""

# %% role="exercise"
from foldwise.reference import probability_scores

# %% [markdown] lang="en"
r"""
A score needs a baseline. Ours gives every customer the base rate. We also check your log loss against statsmodels, on a small model with three
columns. It fits by maximum likelihood, which is the same as minimising the log loss on the training rows.
"""

# %% [markdown] lang="ja" translates="8ca87311"
r"""
スコアにはベースラインが必要です。ここでは、全員に基準率を予測する方法を使います。あわせて、説明変数が 3 つの小さなモデルで、対数損失を statsmodels と照合します。statsmodels が行う最尤推定は、訓練データでの対数損失の最小化と同じことです。
"""

# %%
import statsmodels.formula.api as smf

small = smf.logit("bought ~ PPERSAUT + PBRAND + MKOOPKLA", customers.assign(bought=y)).fit(disp=False)

if yours := check.ready("probability_scores"):
    scores = pd.DataFrame(columns=["log loss", "Brier score"], dtype=float)
    scores.loc["base rate"] = yours.probability_scores(y, np.full(len(y), y.mean()))
    scores.loc["logistic regression"] = yours.probability_scores(y, p)
    display(scores.round(4))

    small_loss, _ = yours.probability_scores(y, small.predict())
    print(f"Small model, training rows: yours {small_loss:.5f}, statsmodels {-small.llf / len(y):.5f}")

# %% role="claims"
assert np.isclose(small_loss, -small.llf / len(y)) and round(-np.log(0.001), 1) == 6.9
assert scores["log loss"].round(3).tolist() == [0.226, 0.211]
assert 0 < 1 - scores["Brier score"].iloc[1] / scores["Brier score"].iloc[0] < 0.03

# %% [markdown] lang="en"
r"""
The model lowers the log loss from 0.226 to 0.211, and the Brier score only slightly. Notice that a Brier score near 0.05 looks excellent, and that
the baseline has one too. When the outcome is rare, these numbers mean little until you compare them.
"""

# %% [markdown] lang="ja" translates="16d229c7"
r"""
モデルによって対数損失は 0.226 から 0.211 に下がりますが、ブライアスコアの改善はわずかです。0.05 程度というブライアスコアは優秀に見えますが、ベースラインでも同程度であることに注意してください。事象がまれなときは、比較の相手がなければ、これらの値にはほとんど意味がありません。
"""

# %% [markdown] lang="en" role="question"
r"""
Why not use the mean absolute error, $|y - p|$? Suppose that 6% buy, and that you must give everyone the same $p$. Which value has the lowest mean absolute error?

- [x] 0
  > It costs 0.06, against 0.113 for the truth. The absolute error rewards false certainty, so it is not proper.
- [ ] 0.06
  > That costs 0.94 for 6% of the customers and 0.06 for the rest, or 0.113 in all. A smaller $p$ costs less.
- [ ] 0.5
  > That costs 0.5 for every customer, far more than either of the others.
"""

# %% [markdown] lang="ja" translates="0d2fabe3"
r"""
平均絶対誤差 $|y - p|$ を使わないのはなぜでしょうか。購入率が 6% で、全員に同じ $p$ を予測するとします。平均絶対誤差が最小になるのはどの値でしょうか。

- [x] 0
  > 誤差は 0.06 で、真の確率を答えたときの 0.113 より小さくなります。絶対誤差は根拠のない断定を有利にするので、プロパーではありません。
- [ ] 0.06
  > 6% の顧客で 0.94、残りの顧客で 0.06 の誤差になり、平均は 0.113 です。$p$ をもっと小さくすると誤差が減ります。
- [ ] 0.5
  > どの顧客でも誤差が 0.5 になり、ほかの 2 つよりずっと大きくなります。
"""

# %% role="claims"
assert round(0.06 * 0.94 + 0.94 * 0.06, 3) == 0.113

# %% [markdown] lang="en"
r"""
## Does it put the buyers first?

One half is only one possible **threshold**. Suppose that we send a letter to every customer whose $p$ is above a threshold of our choice. Three shares
describe the result:

| Name | Out of | The share who |
| --- | --- | --- |
| **Recall**, or true positive rate | the buyers | get a letter |
| **False positive rate** | the others | get a letter |
| **Precision** | those who get a letter | are buyers |

Move the threshold. Lowering it reaches more buyers, and wastes more letters.
"""

# %% [markdown] lang="ja" translates="3b714f82"
r"""
## 購入者を上位に並べられるか

0.5 は、**閾値**の一例にすぎません。自分で決めた閾値を $p$ が超えた顧客に、案内状を送るとしましょう。その結果は、3 つの割合で表せます。

| 名称 | 分母 | 分子 |
| --- | --- | --- |
| **再現率**（真陽性率、感度） | 購入者 | そのうち案内状を送った人 |
| **偽陽性率** | 非購入者 | そのうち案内状を送った人 |
| **適合率**（陽性的中率） | 案内状を送った人 | そのうち購入者 |

閾値を動かしてみましょう。下げると、案内状が届く購入者が増える一方で、無駄になる案内状も増えます。
"""


# %%
def draw_threshold(threshold=0.1):
    sent = p > threshold
    fig, axes = plt.subplots(2, sharex=True, layout="constrained")
    for ax, label, name, colour in [(axes[0], 1, "Buyers", "C1"), (axes[1], 0, "Others", "C0")]:
        ax.hist(p[y == label], bins=np.linspace(0, 1, 101), color=colour)
        ax.axvspan(threshold, 1, color="0.5", alpha=0.15)
        ax.set(title=f"{name}: {sent[y == label].mean():.0%} get a letter", ylabel="customers")
    axes[1].set(xlabel="predicted probability p (shaded: gets a letter)", xlim=(0, 0.6))
    axes[0].set_title(f"precision {y[sent].mean():.0%}", loc="right")
    return fig


explore(draw_threshold, threshold={"threshold for a letter": [0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5]})

# %% [markdown] lang="en"
r"""
The **ROC curve** plots recall against the false positive rate, for every threshold. The area under it, the **AUC**, has a simple meaning. Pick one buyer
and one other customer at random: the AUC is the chance that the buyer has the higher score. Guessing gives 0.5, and a perfect ranking gives 1.
"""

# %% [markdown] lang="ja" translates="6f0fc3e0"
r"""
すべての閾値について、偽陽性率を横軸に、再現率を縦軸にとった曲線が **ROC 曲線**です。その下の面積である **AUC** には、わかりやすい意味があります。購入者と非購入者を無作為に 1 人ずつ選んだとき、購入者のスコアのほうが高い確率です。でたらめな予測なら 0.5、完全な順位付けなら 1 になります。
"""

# %% [markdown] lang="en"
r"""
Write `pairwise_auc(y, scores)`. Consider every pair of a row where `y` is 1 and a row where it is 0. Return the share of these pairs in which the 1 has the higher
score. A tie counts as half.
"""

# %% [markdown] lang="ja" translates="04f415c8"
r"""
`pairwise_auc(y, scores)` を書いてください。`y` が 1 の行と 0 の行のすべてのペアのうち、1 の行のほうがスコアの高いペアの割合を返します。同点のペアは 0.5 と数えます。
"""

# %% role="exercise"
from foldwise.reference import pairwise_auc

# %% [markdown] lang="en"
r"""
Beside the ROC curve we draw the **precision-recall curve**. We also make a common mistake on purpose, and pass the labels in place of the probabilities.
"""

# %% [markdown] lang="ja" translates="a1dd4141"
r"""
ROC 曲線の隣に、**適合率–再現率曲線**（PR 曲線）も描きます。また、よくある間違いをわざと再現して、確率の代わりに予測ラベルを渡してみます。
"""

# %%
from sklearn.metrics import log_loss, precision_recall_curve, roc_auc_score, roc_curve

false_positive_rate, true_positive_rate, _ = roc_curve(y, p)
precision, recall, _ = precision_recall_curve(y, p)

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6), layout="constrained")
left.plot(false_positive_rate, true_positive_rate, label="logistic regression")
left.plot([0, 1], [0, 1], "--", color="0.5", label="guessing")
left.set(xlabel="false positive rate", ylabel="recall", title="ROC curve")
left.legend()
right.plot(recall[:-1], precision[:-1])  # the last point sends no letters
right.axhline(y.mean(), linestyle="--", color="0.5")
right.set(xlabel="recall", ylabel="precision", ylim=(0, 0.4), title="Precision-recall curve")
plt.show()

if yours := check.ready("pairwise_auc"):
    print(f"AUC: yours {yours.pairwise_auc(y, p):.4f}, scikit-learn {roc_auc_score(y, p):.4f}")
    print(f"AUC of the labels: {yours.pairwise_auc(y, np.round(p)):.4f}")

# %% role="claims"
assert np.isclose(pairwise_auc(y, p), roc_auc_score(y, p)) and round(roc_auc_score(y, p), 2) == 0.73
assert round(pairwise_auc(y, np.round(p)), 2) == 0.5
assert 1 / 7.5 < precision[np.argmin(abs(recall - 0.5))] < 1 / 6

# %% [markdown] lang="en"
r"""
The AUC is 0.73. From the labels it is 0.50, because nearly every pair is tied: always give an AUC function the scores.

The two curves describe the same ranking. The ROC curve does not depend on the base rate, so it cannot show how many letters are wasted. The other curve
can: to reach half of the buyers, we must send about seven letters for each one reached.
"""

# %% [markdown] lang="ja" translates="9f0e1d08"
r"""
AUC は 0.73 です。予測ラベルから計算すると、ほぼすべてのペアが同点になるため 0.50 に落ちます。AUC の関数には、必ずスコアを渡してください。

2 つの曲線は、同じ順位付けを表しています。ROC 曲線は基準率に依存しないので、案内状がどれだけ無駄になるかは読み取れません。PR 曲線からは読み取れます。購入者の半数に届けるには、購入者 1 人あたり約 7 通を送る必要があります。
"""

# %% [markdown] lang="en" role="question"
r"""
A bug divides every probability by ten. What happens to the AUC and to the log loss?

- [ ] Both get worse
  > The AUC only asks which of two customers has the higher score, and dividing by ten changes no such comparison.
- [x] The AUC stays the same, and the log loss gets worse
  > The order is untouched, but every buyer now costs 2.3 more. A good AUC does not show that the probabilities are right.
- [ ] The AUC stays the same, and the log loss improves, since most customers do not buy
  > Those customers do cost a little less. But each buyer costs 2.3 more, and that outweighs it.
"""

# %% [markdown] lang="ja" translates="5517deb4"
r"""
バグのせいで、すべての予測確率が 10 分の 1 になったとします。AUC と対数損失はどうなるでしょうか。

- [ ] どちらも悪くなる
  > AUC が見るのは 2 人のスコアの大小だけで、10 で割っても大小関係は変わりません。
- [x] AUC は変わらず、対数損失は悪くなる
  > 順位はそのままですが、購入者の損失は 1 人あたり 2.3 増えます。AUC がよくても、確率が正しいとはかぎりません。
- [ ] AUC は変わらず、大半の顧客は購入しないので対数損失はよくなる
  > 非購入者の損失は確かに少し減ります。しかし、購入者の損失が 1 人あたり 2.3 増える影響のほうが大きくなります。
"""

# %% role="claims"
assert np.isclose(roc_auc_score(y, p / 10), roc_auc_score(y, p)) and log_loss(y, p / 10) > log_loss(y, p)

# %% [markdown] lang="en"
r"""
## Can the probabilities be believed?

A model is **calibrated** if, of the customers who are given 10%, about 10% buy, and likewise at every other value. To check, put the customers into bins by
$p$, and compare each bin's mean prediction with its share of buyers. The plot of one against the other is a **reliability diagram**.
"""

# %% [markdown] lang="ja" translates="69a41292"
r"""
## 予測確率は信用できるか

確率 10% と予測した顧客のうち実際に約 10% が購入し、ほかの値でも同様であるとき、モデルは**較正されている**（キャリブレーションがよい）といいます。これを確かめるには、顧客を $p$ の区間ごとに分け、予測確率の平均と実際の購入率を比べます。両者の関係を描いた図が**較正プロット**（信頼度曲線）です。
"""

# %% [markdown] lang="en"
r"""
Write `reliability_points(y, p, edges)`. The rising array `edges` marks the bins: the first runs from `edges[0]` to `edges[1]`, and so on. No bin is empty, and every `p`
lies inside a bin, never exactly on an edge.

Return the pair `(predicted, observed)`, with one value for each bin in each: the mean of `p` in the bin, and its share of 1s.
"""

# %% [markdown] lang="ja" translates="7914433a"
r"""
`reliability_points(y, p, edges)` を書いてください。昇順の配列 `edges` は区間の境界で、最初の区間は `edges[0]` から `edges[1]` まで、以下同様です。空の区間はありません。どの `p` もいずれかの区間の内側にあり、境界にちょうど等しいことはありません。

区間ごとの `p` の平均を並べた `predicted` と、区間ごとの 1 の割合を並べた `observed` を、`(predicted, observed)` の組で返します。
"""

# %% role="exercise"
from foldwise.reference import reliability_points

# %% [markdown] lang="en"
r"""
We check two models. The second follows a popular piece of advice for rare outcomes, **class weights**: in fitting, each buyer counts about 16 times, so that
the two classes have equal weight in total.
"""

# %% [markdown] lang="ja" translates="c06f7df1"
r"""
2 つのモデルを調べます。2 つ目は、まれな事象への対策としてよく勧められる**クラスの重み付け**を行ったものです。2 つのクラスの重みの合計が等しくなるよう、学習の際に購入者 1 人を約 16 人分として扱います。
"""

# %% [markdown] lang="en" role="predict"
r"""
What will the class weights do?

- [ ] Raise the AUC, because the model pays more attention to the buyers
  > In logistic regression the weights mainly raise the intercept. That lifts every $p$, and hardly changes their order.
- [x] Leave the AUC about the same, and make the log loss much worse
  > The model is fitted to a world where half of the customers buy.
- [ ] Lower the log loss, because fewer buyers are missed
  > The buyers do cost less. But the other 94% are now given probabilities that are far too high, and each of them pays for it.
"""

# %% [markdown] lang="ja" translates="78f1fb95"
r"""
クラスの重み付けをすると、どうなるでしょうか。

- [ ] 購入者を重視するので、AUC が上がる
  > ロジスティック回帰では、重み付けで主に変わるのは切片です。すべての $p$ が大きくなるだけで、順位はほとんど変わりません。
- [x] AUC はほぼ変わらず、対数損失は大幅に悪くなる
  > 顧客の半数が購入するという、実際とは違う母集団に当てはめることになります。
- [ ] 購入者の見逃しが減るので、対数損失が下がる
  > 購入者の損失は確かに減ります。しかし、残りの 94% の顧客に高すぎる確率を予測することになり、その全員で損失が増えます。
"""

# %%
weighted = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=500))
p_weighted = cross_val_predict(weighted, X, y, cv=splitter, method="predict_proba")[:, 1]
models = {"no weights": p, "class weights": p_weighted}

summary = pd.DataFrame(columns=["AUC", "log loss", "mean of p"], dtype=float)
for name, probabilities in models.items():
    summary.loc[name] = roc_auc_score(y, probabilities), log_loss(y, probabilities), probabilities.mean()
display(summary.round(2))

if yours := check.ready("reliability_points"):
    edges = np.array([0, 0.03, 0.06, 0.1, 0.15, 0.25, 1])
    wide_edges = np.linspace(0, 1, 7)
    fig, ax = plt.subplots(figsize=(7, 3.6))
    ax.plot(*yours.reliability_points(y, p, edges), "o-", label="no weights")
    ax.plot(*yours.reliability_points(y, p_weighted, wide_edges), "s-", label="class weights")
    ax.plot([0, 0.45], [0, 0.45], "--", color="0.5", label="calibrated")
    ax.set(xlabel="mean predicted probability", ylabel="share who bought")
    ax.legend()
    plt.show()

# %% role="claims"
assert summary.round(2).to_numpy().tolist() == [[0.73, 0.21, 0.06], [0.73, 0.58, 0.38]]
assert round((y == 0).sum() / y.sum()) == 16
said, happened = reliability_points(y, p, edges)
assert abs(said - happened)[:-1].max() < 0.02 and np.round([said[-1], happened[-1]], 2).tolist() == [
    0.38,
    0.23,
]
assert (p > 0.25).sum() == 159

# %% [markdown] lang="en"
r"""
Without weights, the points follow the diagonal up to about 0.2. The 159 customers in the last bin were given 38% on average, and 23% bought: with 85 columns and few
buyers, the model overfits, and its boldest predictions are too bold.

With weights, it expects 38% of *all* the customers to buy. The ranking is no better, and the log loss has risen from 0.21 to 0.58, far worse than the baseline. If the aim was to
label more customers as buyers, a lower threshold does that without spoiling the probabilities.

## From probabilities to decisions

The threshold should come from the costs. Let us invent some. A letter costs 1, and it brings in a gain of 10 if it reaches a buyer. Its expected profit is $10p - 1$, so it is worth
sending when

$$p > \frac{\text{cost}}{\text{gain}} = 0.1.$$

This rule trusts the probabilities. If you doubt them, try many thresholds and keep the most profitable. But the threshold is then a tuning parameter, and the rows that choose it
must not also score it.
"""

# %% [markdown] lang="ja" translates="56532899"
r"""
重みなしのモデルでは、0.2 付近まで点が対角線に沿っています。ただし、最後の区間の 159 人は、予測確率の平均が 38% なのに、実際の購入率は 23% でした。購入者が少ないのに説明変数が 85 個もあるため過剰適合が起こり、高い予測確率が過大になっています。

重み付けをしたモデルは、顧客*全体*の 38% が購入すると見込んでいます。順位付けは改善せず、対数損失は 0.21 から 0.58 に増えて、ベースラインよりはるかに悪くなりました。「購入する」と判定する人数を増やしたいだけなら、閾値を下げれば、確率をゆがめずに済みます。

## 確率から意思決定へ

閾値は費用から決めるべきものです。仮に、案内状 1 通の費用を 1、それが購入者に届いたときの収益を 10 としましょう。1 通の期待利益は $10p - 1$ なので、送る価値があるのは次の場合です。

$$p > \frac{\text{費用}}{\text{収益}} = 0.1$$

この規則は、予測確率が正しいことを前提としています。それが疑わしければ、多数の閾値を試して、利益が最大のものを選ぶ方法もあります。ただし、その場合の閾値は調整パラメータなので、選ぶのに使った行で評価してはいけません。
"""

# %% [markdown] lang="en"
r"""
Write `tuned_profit(y_tune, p_tune, y_test, p_test, thresholds, gain)`. A letter goes to each row whose probability is above the threshold. Every letter costs 1, and
brings in `gain` if that row's `y` is 1. No probability equals a threshold.

Choose the value in the array `thresholds` with the highest total profit on the tuning rows; in a tie, any of the best will do. Return the pair `(threshold, profit)`, where
`profit` is its total profit on the test rows.
"""

# %% [markdown] lang="ja" translates="d16c993f"
r"""
`tuned_profit(y_tune, p_tune, y_test, p_test, thresholds, gain)` を書いてください。確率が閾値を超えた行に案内状を送ります。1 通ごとに費用 1 がかかり、その行の `y` が 1 なら収益 `gain` が得られます。確率が閾値とちょうど等しくなることはありません。

配列 `thresholds` の中から、調整用の行（`y_tune`、`p_tune`）で利益の合計が最大になる閾値を選びます。同点ならどれでもかまいません。その閾値と、テスト用の行での利益の合計を、`(threshold, profit)` の組で返します。
"""

# %% role="exercise"
from foldwise.reference import tuned_profit

# %% [markdown] lang="en"
r"""
We fit to half of the customers, and divide the rest at random into tuning and test rows. One division is noisy, so we average over 100. A list of one
threshold makes your function score a fixed rule.
"""

# %% [markdown] lang="ja" translates="98a01cab"
r"""
顧客の半数で学習し、残りを調整用とテスト用に無作為に分けます。1 回の分割では結果がばらつくので、100 回の平均をとります。閾値の候補を 1 つだけ渡せば、固定した規則の利益も同じ関数で求められます。
"""

# %%
from sklearn.model_selection import train_test_split

X_fit, X_rest, y_fit, y_rest = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
p_rest = logistic.fit(X_fit, y_fit).predict_proba(X_rest)[:, 1]
grid = np.arange(0.02, 0.3, 0.01)

if yours := check.ready("tuned_profit"):
    runs = []
    for seed in range(100):
        y_a, y_b, p_a, p_b = train_test_split(y_rest, p_rest, test_size=0.5, random_state=seed)
        runs.append(
            {
                "threshold 0.5": yours.tuned_profit(y_a, p_a, y_b, p_b, np.array([0.5]), 10)[1],
                "threshold 0.1, from the costs": yours.tuned_profit(y_a, p_a, y_b, p_b, np.array([0.1]), 10)[
                    1
                ],
                "tuned on other rows": yours.tuned_profit(y_a, p_a, y_b, p_b, grid, 10)[1],
                "tuned on the test rows (wrong)": yours.tuned_profit(y_b, p_b, y_b, p_b, grid, 10)[1],
            }
        )
    profits = pd.DataFrame(runs).mean()
    ax = profits.plot.barh(color=["0.7", "C0", "C0", "C3"], figsize=(6, 2.4), width=0.7)
    ax.bar_label(ax.containers[0], fmt="%.0f", padding=3)
    ax.set(xlabel="mean profit on the test rows", ylim=(3.6, -0.6))
    plt.show()

# %% role="claims"
at_half, from_costs, honest, flattered = profits
assert at_half < 0.2 * from_costs and abs(honest / from_costs - 1) < 0.25 and flattered > 1.15 * honest

# %% [markdown] lang="en"
r"""
The threshold of one half, which aims at accuracy, earns almost nothing. The rule from the costs and honest tuning both earn far more, with the very same model. Tuning on the test
rows seems better still, but that extra profit is chance, and new customers would not bring it.
"""

# %% [markdown] lang="ja" translates="99142941"
r"""
正解率を重視した閾値 0.5 では、利益はほとんど出ません。まったく同じモデルでも、費用から決めた閾値や、別の行で調整した閾値なら、はるかに大きな利益になります。テスト用の行で調整するとさらによく見えますが、その上乗せ分は偶然によるもので、新しい顧客では得られません。
"""

# %% [markdown] lang="en" role="question"
r"""
A calibrated model predicts a disease. Missing a case is 19 times as bad as a false alarm, and right decisions cost nothing. Above which probability should it raise the alarm?

- [x] 0.05
  > At $p = 0.05$, silence costs $19 \times 0.05$ on average, and an alarm costs $1 \times 0.95$: the same.
- [ ] 0.5
  > That is right only when the two mistakes are equally bad. At $p = 0.4$, silence costs 7.6 on average, and an alarm 0.6.
- [ ] 0.95
  > That would suit the opposite costs. When a miss is the worse mistake, we should act on less evidence.
- [ ] It depends on how rare the disease is
  > A calibrated probability already allows for that. Only the costs are still needed.
"""

# %% [markdown] lang="ja" translates="54eafd5e"
r"""
較正されたモデルで、ある病気の確率を予測します。見逃し（偽陰性）の損失は偽陽性の 19 倍で、正しい判断の損失は 0 です。確率がいくつを超えたら陽性と判定すべきでしょうか。

- [x] 0.05
  > $p = 0.05$ のとき、陰性と判定した場合の期待損失 $19 \times 0.05$ と、陽性と判定した場合の $1 \times 0.95$ が等しくなります。
- [ ] 0.5
  > それが正しいのは、2 種類の誤りの損失が等しいときだけです。$p = 0.4$ での期待損失は、陰性と判定すれば 7.6、陽性と判定すれば 0.6 です。
- [ ] 0.95
  > それは損失の大小が逆の場合です。見逃しのほうが重大なら、より低い確率でも陽性と判定すべきです。
- [ ] 病気がどれだけまれかによる
  > 較正された確率には、有病率がすでに反映されています。あとは損失がわかれば決まります。
"""

# %% [markdown] lang="en"
r"""
## A leak made of copies

Another popular remedy is **oversampling**: copy the rare rows until the classes are about equal. An analyst makes 15 copies of every buyer, and then cross-validates a decision tree on the
enlarged table. The tree predicts the share of buyers among similar training rows.
"""

# %% [markdown] lang="ja" translates="ab52f43e"
r"""
## 複製による情報の漏れ

もう一つのよくある対策が**オーバーサンプリング**で、2 つのクラスがほぼ同数になるまで、少ないほうの行を複製します。ある分析者が購入者の行を 15 倍に増やし、そのデータで決定木を交差検証しました。この決定木は、似た訓練データに占める購入者の割合を予測値とします。
"""

# %% [markdown] lang="en" role="predict"
r"""
On the original table, the tree's AUC is about 0.6. What will the analyst see?

- [ ] About 0.6 again, since copies add no information
  > They add none about new customers. But think about where a held-out buyer's 14 twins are.
- [ ] Less than 0.5, since the tree overfits
  > It does overfit. Here, though, remembering the training rows is rewarded.
- [x] More than 0.9
  > Nearly every held-out buyer has copies among the training rows.
"""

# %% [markdown] lang="ja" translates="6ea2cb83"
r"""
元のデータでは、この決定木の AUC は約 0.6 です。分析者が得る値はどうなるでしょうか。

- [ ] 複製しても情報は増えないので、やはり約 0.6
  > 新しい顧客についての情報は増えません。しかし、検証用の購入者と同じ内容の残り 14 行が、どこに入るかを考えてみてください。
- [ ] 過剰適合するので 0.5 未満
  > 過剰適合はします。ただしこの場合は、訓練データを丸暗記するほど評価がよくなります。
- [x] 0.9 を超える
  > 検証用の購入者のほぼ全員について、その複製が訓練データに入っています。
"""

# %%
from sklearn.tree import DecisionTreeRegressor

tree = DecisionTreeRegressor(min_samples_leaf=5, random_state=0)
enlarged = np.concatenate([np.arange(len(y))] + [np.flatnonzero(y)] * 14)

plain_auc = roc_auc_score(y, cross_val_predict(tree, X, y, cv=splitter))
leaky_auc = roc_auc_score(y[enlarged], cross_val_predict(tree, X[enlarged], y[enlarged], cv=splitter))
print(f"AUC without copies: {plain_auc:.2f}")
print(f"AUC with copies made before the split: {leaky_auc:.2f}")

# %% [markdown] lang="en"
r"""
This is lesson 4's leakage in a new form. Copying is part of the fitting, so it belongs inside the loop.
"""

# %% [markdown] lang="ja" translates="c958aef5"
r"""
これは、レッスン 4 で見た情報の漏れの一種です。複製は学習の手順の一部なので、ループの内側で行わなければなりません。
"""

# %% [markdown] lang="en"
r"""
Write `oversampled_predictions(learner, X, y, folds, copies)`. Here `folds` is a list of arrays of row numbers, as in lesson 4. For each fold, call `learner.fit` on the other
rows, with each row where `y` is 1 appearing `copies` times in all, and each other row once. Then call `learner.predict` on the fold.

Return one prediction for each row of `X`, in the order of the rows.
"""

# %% [markdown] lang="ja" translates="ce225374"
r"""
`oversampled_predictions(learner, X, y, folds, copies)` を書いてください。`folds` は、レッスン 4 と同じく行番号の配列のリストです。フォールドごとに、残りの行で `learner.fit` を呼びます。その際、`y` が 1 の行は合計 `copies` 回、それ以外の行は 1 回現れるようにします。続いて、そのフォールドを `learner.predict` で予測します。

`X` の各行の予測値を、行の順に並べて返してください。
"""

# %% role="exercise"
from foldwise.reference import oversampled_predictions

# %%
if yours := check.ready("oversampled_predictions"):
    fifths = [rows for _, rows in splitter.split(X, y)]
    honest_auc = roc_auc_score(y, yours.oversampled_predictions(tree, X, y, fifths, 15))
    print(f"AUC with copies made inside the folds: {honest_auc:.2f}")

# %% role="claims"
assert round(plain_auc, 1) == 0.6 and leaky_auc > 0.94 and 0.52 < honest_auc < plain_auc + 0.02

# %% [markdown] lang="en"
r"""
The improvement is gone. Oversampling and weights can help some learners on some data, but only a test on untouched rows can show it.
"""

# %% [markdown] lang="ja" translates="bd8b98f1"
r"""
改善は消えました。学習器やデータによっては、オーバーサンプリングや重み付けが役立つこともあります。しかし、それを確かめられるのは、手を加えていない行での評価だけです。
"""

# %% [markdown] lang="en"
r"""
At a clinic, 3% of patients miss their appointment. A reminder call costs 2, and saves 20 when it reaches such a patient. A colleague writes: "I fitted a logistic regression with no class
weights and no oversampling. On held-out patients its reliability diagram follows the diagonal. I will call everyone above 0.1. That rule's accuracy is only 91%, against 97% for calling
nobody, but I recommend it."

The manager is doubtful, and asks for your opinion. In four to six sentences, say whether you agree about the accuracy, the threshold and the class weights, and why.
"""

# %% [markdown] lang="ja" translates="55aa283c"
r"""
ある診療所では、患者の 3% が予約の日に来院しません。確認の電話には費用 2 がかかり、来院しないはずだった患者にかければ損失 20 を防げます。同僚からこう報告がありました。「クラスの重み付けもオーバーサンプリングもせずに、ロジスティック回帰を当てはめました。学習に使っていない患者での較正プロットは、対角線に沿っています。確率が 0.1 を超える患者全員に電話することにします。この規則の正解率は 91% で、誰にも電話しない場合の 97% を下回りますが、私はこの規則を勧めます。」

疑問に思った責任者から、意見を求められました。正解率、閾値、クラスの重み付けのそれぞれについて、同僚に賛成かどうかを、理由とともに 4〜6 文で述べてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
I agree with the colleague on all three. Accuracy counts a wasted call and a missed patient as equally bad, so with a 3% base rate it favours calling nobody, which saves nothing; the
right measure is the net saving on held-out patients. A call saves $20p$ on average and costs 2, so it is worth making when $p$ is above 0.1. That rule needs calibrated probabilities, and the
reliability diagram supports them, provided that it has enough patients near and above 0.1. Class weights or oversampling would inflate the probabilities, probably without improving the ranking, and the
threshold of 0.1 would then cause far too many calls.
"""

# %% [markdown] lang="ja" translates="d6eaf893"
r"""
3 点とも同僚に賛成です。正解率は無駄な電話と見逃しを同じ重さで数えるので、基準率が 3% なら、何の節約にもならない「誰にも電話しない」方法が有利になります。見るべきなのは、学習に使っていない患者での正味の節約額です。電話 1 本の期待節約額は $20p$、費用は 2 なので、$p$ が 0.1 を超えれば電話する価値があります。この規則には較正された確率が必要ですが、0.1 付近とそれ以上に十分な数の患者がいるなら、較正プロットがその裏づけになります。重み付けやオーバーサンプリングをすると、順位付けはおそらく改善しないまま確率が過大になり、閾値 0.1 では電話が多くなりすぎます。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: accuracy is the wrong measure here, because the outcome is rare and the two mistakes have different costs.
- 1 point: derives the threshold 2 / 20 = 0.1, and links it to the probabilities being calibrated.
- 1 point: agrees that weights or oversampling are not needed, because they would distort the probabilities.
"""

# %% [markdown] lang="ja" translates="bac8b475"
r"""
- 1 点：事象がまれで、2 種類の誤りの損失も異なるため、正解率は適切な尺度でないと述べている。
- 1 点：閾値 2 / 20 = 0.1 を導き、確率が較正されていることと結びつけている。
- 1 点：重み付けやオーバーサンプリングは確率をゆがめるので不要だと述べている。
"""

# %% [markdown] lang="en"
r"""
## Recap

- Compare any score with that of the base rate. With a rare outcome, high accuracy needs no skill.
- Score the probabilities, with the log loss or the Brier score.
- The AUC measures the ranking, and a reliability diagram the calibration. Neither implies the other.
- Take the threshold from the costs, or tune it on rows that do not score it.
- Weights and copies change the probabilities. Copies made before the split also leak.

| In R | In Python |
| --- | --- |
| `glm(y ~ x, family = binomial)` | `smf.logit("y ~ x", data).fit()` |
| `predict(fit, new, type = "response")` | `fit.predict(new)`; in scikit-learn, `predict_proba(new)[:, 1]` |
| `table(y, p > 0.5)` | `pd.crosstab(y, p > 0.5)` |
| `tapply(y, cut(p, edges), mean)` | `pd.Series(y).groupby(pd.cut(p, edges)).mean()` |

scikit-learn's `LogisticRegression` shrinks its coefficients a little by default. R's `glm` and statsmodels do not.

## References

- Gneiting and Raftery (2007). Strictly proper scoring rules, prediction, and estimation. *Journal of the American Statistical Association* 102, 359–378.
- Hanley and McNeil (1982). The meaning and use of the area under a receiver operating characteristic (ROC) curve. *Radiology* 143, 29–36.
- van den Goorbergh, van Smeden, Timmerman and Van Calster (2022). The harm of class imbalance corrections for risk prediction models. *Journal of the American Medical Informatics Association* 29, 1525–1534.
- The data are © Sentient Machine Research, from the CoIL Challenge 2000. `foldwise.datasets.card("caravan")` gives their terms of use.
"""

# %% [markdown] lang="ja" translates="30ccdd6e"
r"""
## まとめ

- どのスコアも、基準率を予測した場合と比べましょう。事象がまれなら、予測力がなくても正解率は高くなります。
- 予測確率は、対数損失かブライアスコアで評価します。
- AUC は順位付けを、較正プロットは較正を評価します。一方がよくても、他方がよいとはかぎりません。
- 閾値は費用から決めるか、評価には使わない行で調整します。
- 重み付けや複製は予測確率を変えてしまいます。分割の前に複製すると、情報の漏れも起こります。

| R | Python |
| --- | --- |
| `glm(y ~ x, family = binomial)` | `smf.logit("y ~ x", data).fit()` |
| `predict(fit, new, type = "response")` | `fit.predict(new)`。scikit-learn では `predict_proba(new)[:, 1]` |
| `table(y, p > 0.5)` | `pd.crosstab(y, p > 0.5)` |
| `tapply(y, cut(p, edges), mean)` | `pd.Series(y).groupby(pd.cut(p, edges)).mean()` |

scikit-learn の `LogisticRegression` は、既定で係数を少し縮小します（正則化）。R の `glm` と statsmodels は縮小しません。

## 参考文献

- Gneiting and Raftery (2007). Strictly proper scoring rules, prediction, and estimation. *Journal of the American Statistical Association* 102, 359–378.
- Hanley and McNeil (1982). The meaning and use of the area under a receiver operating characteristic (ROC) curve. *Radiology* 143, 29–36.
- van den Goorbergh, van Smeden, Timmerman and Van Calster (2022). The harm of class imbalance corrections for risk prediction models. *Journal of the American Medical Informatics Association* 29, 1525–1534.
- データは CoIL Challenge 2000 のもので、著作権は Sentient Machine Research にあります。利用条件は `foldwise.datasets.card("caravan")` で確認できます。
"""
