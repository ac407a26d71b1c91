# %% [markdown] lang="en"
r"""
# 5 · Leave-one-out cross-validation

**What if every row had a fold of its own?**

Nothing would depend on a shuffle, and each fit would use almost all the data. The cost seems obvious:
a million rows would need a million fits. In this lesson you will build the method, and then get exactly the same answer
from *one* fit. With that speed we can test cross-validation itself, and count how often it finds the true model.

The first exercise is **Exercise 3.2** of 「性能評価」 (*Performance evaluation*), the Japanese lecture chapter behind
lessons 1 to 5. You need lesson 4, matrix multiplication, and about 75 minutes. For help, run `check.hint("3.2")`, with the exercise's label.
"""

# %% [markdown] lang="ja" translates="d21bb979"
r"""
# 5 · 一つ抜き交差検証法

**1 行を 1 つのフォールドにしたら、どうなるでしょうか。**

結果がシャッフルに左右されなくなり、毎回ほぼすべてのデータで学習できます。一方で、100 万行あれば 100 万回の推定が必要になりそうです。このレッスンでは、まずこの方法を実装し、次に 1 回の推定だけでまったく同じ答えを求めます。さらに、その速さを生かして交差検証法そのものの性質を調べ、真のモデルが選ばれる頻度を数えます。

最初の演習は、レッスン 1〜5 のもとになった講義資料「性能評価」の**演習 3.2** です。レッスン 4 と、行列の積の知識を前提とします。所要時間の目安は 75 分です。`check.hint("3.2")` のように演習の番号を指定すると、ヒントが表示されます。
"""

# %% role="setup"
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from foldwise.datasets import load_auto, load_boston, true_cubic
from foldwise.learners import LeastSquares, Polynomial
from foldwise.plots import use_course_style
from foldwise_check import Checker

use_course_style()
check = Checker("05_loocv")

# %% [markdown] lang="en"
r"""
## Eight folds again

We are still choosing the degree $K$ of a polynomial that predicts a car's fuel economy from its horsepower, with both
standardised. Here is the chapter's procedure as one Python function: eight blocks of neighbouring rows, each held out in
turn. It relies on the number of rows being a multiple of eight.
"""

# %% [markdown] lang="ja" translates="4b1ed39e"
r"""
## 8 分割の復習

引き続き、馬力から燃費を予測する多項式の次数 $K$ を選びます。どちらの変数も標準化しておきます。次のコードは、講義資料の手順を Python の関数 1 つにまとめたものです。連続した行を 8 つのブロックに分け、順に検証データにします。行数が 8 の倍数であることを前提としています。
"""

# %%
auto = load_auto()
pair = auto[["horsepower", "mpg"]]
x, y = ((pair - pair.mean()) / pair.std()).to_numpy().T


def eight_fold_curve(x, y, max_degree):
    fold_size = len(y) // 8
    curve = []
    for K in range(1, max_degree + 1):
        errors = []
        for d in range(8):
            held_out = np.arange(len(y)) // fold_size == d
            model = Polynomial(K).fit(x[~held_out], y[~held_out])
            errors.append(np.mean((y[held_out] - model.predict(x[held_out])) ** 2))
        curve.append(np.mean(errors))
    return np.array(curve)


eight_fold_curve(x, y, 5).round(5)

# %% role="claims"
assert len(y) == 392 and eight_fold_curve(x, y, 5).round(5)[4] == 0.35284

# %% [markdown] lang="en"
r"""
There is lesson 4's 0.35284 at degree 5. Two things about it are unsatisfying. It depends on which rows happen to share a
fold. And each fit sees only seven eighths of the data, so we are scoring a slightly weaker model than the one that we shall use.

## One row per fold (Exercise 3.2)

Both problems shrink as we add folds. At the limit, each fold is one row. This is **leave-one-out
cross-validation**, or LOOCV. Write $\hat y_{(-i)}$ for the prediction for row $i$ from a fit to all the other rows. Then

$$\text{LOOCV error} = \frac{1}{n}\sum_{i=1}^{n} \big(y_i - \hat y_{(-i)}\big)^2.$$

It is most attractive when rows are scarce, since each fit gives up only one.
"""

# %% [markdown] lang="ja" translates="a7189fef"
r"""
5 次の値は、レッスン 4 と同じ 0.35284 です。この評価には問題が 2 つあります。1 つは、どの行がたまたま同じフォールドに入ったかに依存することです。もう 1 つは、各回の学習にデータの 8 分の 7 しか使わないため、最終的に使うモデルよりやや劣るモデルを評価していることです。

## 1 行ずつ抜く（演習 3.2）

どちらの問題も、分割数を増やすほど小さくなります。その極限が、各フォールドを 1 行にした**一つ抜き交差検証法**（leave-one-out cross-validation、LOOCV）です。行 $i$ 以外のすべての行に当てはめたモデルによる行 $i$ の予測値を $\hat y_{(-i)}$ と書くと、誤差は次のようになります。

$$\text{LOOCV 誤差} = \frac{1}{n}\sum_{i=1}^{n} \big(y_i - \hat y_{(-i)}\big)^2$$

各回で学習から除くのは 1 行だけなので、データが少ないときに特に有用です。
"""

# %% [markdown] lang="en"
r"""
Adapt the code above into `loocv_by_degree(x, y, max_degree)`. The arrays `x` and `y` are one-dimensional, of any length, and
values of `x` may repeat. Return a list or array of the LOOCV errors of the least-squares polynomials of degree 1, 2, ...,
`max_degree`, each with an intercept.

Use `y` in the units in which it is given. Any method that gives the exact errors is accepted.
"""

# %% [markdown] lang="ja" translates="39aadeb5"
r"""
上のコードを書き換えて、`loocv_by_degree(x, y, max_degree)` を作ってください。`x` と `y` は任意の長さの 1 次元配列で、`x` には同じ値が繰り返し現れることがあります。1 次、2 次、…、`max_degree` 次の多項式（切片を含む）を最小二乗法で当てはめたときの LOOCV 誤差を、リストまたは配列で返します。

`y` は渡されたままの単位で使ってください。厳密な誤差が求まれば、方法は問いません。
"""

# %% role="exercise"
from foldwise.reference import loocv_by_degree

# %% [markdown] lang="en" role="predict"
r"""
The cars are sorted by year. Will the leave-one-out errors lie nearer to those of the eight blocks, or of eight shuffled folds?

- [ ] The blocks, since neither shuffles
  > What matters is which rows stay in training. A block removes a whole period, but one car leaves the rest of its year behind.
- [x] The shuffled folds
  > In both, other cars of the same year stay in the training rows.
- [ ] Far below both, since each fit has more rows
  > 391 rows in place of 343 help only a little, when there are so few coefficients.
"""

# %% [markdown] lang="ja" translates="33d96f97"
r"""
自動車のデータは年式の順に並んでいます。一つ抜きの誤差は、連続した 8 ブロックと、シャッフルした 8 分割のどちらに近くなるでしょうか。

- [ ] どちらもシャッフルしないので、ブロックに近い
  > 重要なのは、訓練データにどの行が残るかです。ブロックでは一つの時期がまとめて抜けますが、1 台だけ抜いても同じ年式の車は残ります。
- [x] シャッフルした 8 分割に近い
  > どちらの場合も、同じ年式のほかの車が訓練データに残ります。
- [ ] 学習に使う行が多いので、どちらよりもずっと小さい
  > 係数の数が少ないので、343 行が 391 行に増えても、改善はわずかです。
"""

# %%
from sklearn.model_selection import LeaveOneOut, cross_val_predict

degrees = pd.RangeIndex(1, 11, name="K")
mpg = auto["mpg"]

if yours := check.ready("loocv_by_degree"):
    curve = pd.Series(yours.loocv_by_degree(x, y, 10), index=degrees)
    fig, ax = plt.subplots()
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(392)
        ax.plot(degrees, eight_fold_curve(x[order], y[order], 10), color="C5", linewidth=1)
    ax.lines[0].set_label("eight shuffled folds")
    ax.plot(degrees, eight_fold_curve(x, y, 10), color="C3", label="eight blocks")
    ax.plot(curve, "o-", color="black", label="leave-one-out")
    ax.set(xlabel="degree K", ylabel="CV error", xticks=degrees, title="One curve, with no seed")
    ax.legend()
    plt.show()

    in_mpg = curve * mpg.var()  # undoes the standardising
    for K in [1, 2, 7]:
        predicted = cross_val_predict(Polynomial(K), auto[["horsepower"]], mpg, cv=LeaveOneOut())
        print(
            f"K = {K}, in mpg². Yours: {in_mpg[K]:.4f}, scikit-learn: {np.mean((mpg - predicted) ** 2):.4f}"
        )

# %% role="claims"
assert in_mpg.round(4).loc[[1, 2, 7]].tolist() == [24.2315, 19.2482, 18.8330]
assert np.isclose(in_mpg[7], np.mean((mpg - predicted) ** 2), rtol=1e-10)
assert curve.loc[:5].idxmin() == 5 and curve.idxmin() == 7
shuffled = np.array([drawn.get_ydata() for drawn in ax.lines[:10]])
assert curve.between(shuffled.min(axis=0), shuffled.max(axis=0)).all()

# %% [markdown] lang="en"
r"""
Among the chapter's degrees 1 to 5 the lowest is again 5, and on the wider grid it is again 7. The black curve runs among the shuffled ones, so LOOCV measures how
well we predict *another car from the same mix of years*.
"""

# %% [markdown] lang="ja" translates="70d02864"
r"""
講義資料と同じ 1〜5 次の範囲では今回も 5 次が、範囲を広げるとやはり 7 次が最小になります。黒い曲線は、シャッフルした場合の曲線の間を通っています。つまり、LOOCV で測れるのは「同じ年式構成から選んだ別の 1 台」の予測誤差です。
"""

# %% [markdown] lang="en" role="question"
r"""
For which of these is leaving out one row a fair test?

- [ ] Ten blood tests from each of 20 patients, to predict for a new patient
  > The patient's other nine rows stay in training, which a new patient would not have. Leave out whole patients.
- [ ] Daily sales for two years, to predict next month's
  > The days on both sides of the hidden day stay in training. Use lesson 3's rolling origin.
- [x] One measurement on each of 40 trees drawn at random, to predict for another tree
  > The hidden row is new in the same way as the next tree, and with so few rows it helps to train on 39.
"""

# %% [markdown] lang="ja" translates="3528578e"
r"""
1 行ずつ抜く評価が適切なのは、次のどの場合でしょうか。

- [ ] 20 人の患者の血液検査が 10 回分ずつあり、新しい患者について予測する
  > 同じ患者の残り 9 行が訓練データに入りますが、新しい患者にはそのような行がありません。患者単位で抜いてください。
- [ ] 2 年分の日次売上があり、来月の売上を予測する
  > 抜いた日の前後の日が訓練データに残ります。レッスン 3 のローリング・オリジン法を使ってください。
- [x] 無作為に選んだ 40 本の木の測定値が 1 つずつあり、別の木について予測する
  > 抜いた行は、次に測る木と同じ意味で新しいデータです。行数が少ないので、39 行で学習できる利点もあります。
"""

# %% [markdown] lang="en"
r"""
## Every row counts

In lesson 2 we held out the first 100 Boston tracts, and one of three regressions was far better than the others. LOOCV scores all 506 tracts.
This time we keep each row's error, and take the data as they usually come, in a DataFrame.
"""

# %% [markdown] lang="ja" translates="092ebb41"
r"""
## すべての行を評価に使う

レッスン 2 では、ボストンのデータの先頭の 100 地区を取り分けたところ、3 つの回帰モデルのうち 1 つの誤差が際立って小さくなりました。LOOCV なら、506 地区すべてを評価に使えます。今回は誤差を行ごとに残し、データも実務でよくある DataFrame のまま受け取ります。
"""

# %% [markdown] lang="en"
r"""
Write `loo_errors(learner, X, y)`. Here `X` is a DataFrame and `y` is a Series with the same index. That index holds the numbers
0 to $n - 1$ in any order, as after a sort, and rows of `X` may repeat.

For each row, fit the learner to all the other rows and predict that row. Return the $n$ **squared** errors, in the order of the
rows, as a list, array or Series. The learner accepts DataFrames and two-dimensional arrays.
"""

# %% [markdown] lang="ja" translates="8f1833f8"
r"""
`loo_errors(learner, X, y)` を書いてください。`X` は DataFrame、`y` は同じインデックスを持つ Series です。インデックスは 0 から $n - 1$ までの整数ですが、並べ替えたあとの表のように、順序は任意です。`X` には同じ内容の行が含まれることもあります。

行ごとに、ほかのすべての行で学習器を学習させ、その行を予測します。$n$ 個の**二乗**誤差を、行の並び順のまま、リスト、配列、Series のいずれかで返してください。学習器には DataFrame も 2 次元配列も渡せます。
"""

# %% role="exercise"
from foldwise.reference import loo_errors

# %% [markdown] lang="en"
r"""
On that holdout, `rm + age` (rooms and age) had a quarter of the error of `tax + lstat`. We add up the difference between their leave-one-out errors, row by row, to see where it arises.
"""

# %% [markdown] lang="ja" translates="1bad73fb"
r"""
そのホールドアウト法では、`rm + age`（部屋数と古い住宅の割合）の誤差は `tax + lstat` の 4 分の 1 でした。両者の一つ抜きの誤差の差を行の順に累積し、差がどこで生じるかを見てみます。
"""

# %%
boston = load_boston()

if yours := check.ready("loo_errors"):
    by_tract = pd.DataFrame()
    for name in ["crim", "rm + age", "tax + lstat"]:
        by_tract[name] = yours.loo_errors(LeastSquares(), boston[name.split(" + ")], boston["medv"])
    display(by_tract.mean().round(1).to_frame("LOOCV error"))

    lead = by_tract["tax + lstat"] - by_tract["rm + age"]
    print(f"tax + lstat minus rm + age: {lead.mean():.1f}, paired SE {lead.sem():.1f}")
    total = lead.cumsum()
    fig, ax = plt.subplots()
    ax.axvspan(0, 100, color="C1", alpha=0.2, label="lesson 2's holdout")
    ax.plot(total)
    ax.plot(total[367:369], color="C3", linewidth=4, label="row 368 alone")
    ax.axhline(0, color="0.4", linewidth=1)
    ax.set(xlabel="row number", ylabel="running total of the gap", title="Above zero, rm + age leads")
    ax.legend(loc="upper left", frameon=True)
    plt.show()

# %% role="claims"
assert by_tract.mean().round(1).tolist() == [72.9, 40.4, 38.6]
assert (round(lead.mean(), 1), round(lead.sem(), 1)) == (-1.9, 4.5)
behind = by_tract["crim"] - by_tract["rm + age"]
assert behind.mean() > 5 * behind.sem()
assert total[99:360].min() > 0 and lead.idxmin() == 368 and round(lead.drop(368).mean(), 1) == 0.6
assert 0.45 < -lead[364:373].sum() / total.max() < 0.6
assert boston["medv"][368] == 50 and boston["rm"][368] < 5 and boston["age"][368] == 100
assert round(50 - by_tract["rm + age"][368] ** 0.5) == 9

# %% [markdown] lang="en"
r"""
The order of the top two is reversed: 40.4 against 38.6. `rm + age` builds a lead, and then loses all of it late in the file, about half on nine neighbouring tracts. The worst is row 368. Its homes are
old and have few rooms, so the model predicts 9 thousand dollars, but their value is at the cap of 50. Without that one row, `rm + age` would be ahead by 0.6.

Squaring lets a few rows decide a ranking. That is no reason to delete them, but it is a reason to look, and it is why the gap of 1.9 has a paired standard error of 4.5.
So `crim` is clearly worst, and these data do not separate the other two.

## How hard does a row pull?

That table took over 1,500 fits, each to nearly the same rows. To avoid the waste, we need to know what dropping one row does. Here
is a line through eight points, fitted with and without the one in orange. In both panels, that point lies 3 above
the line through the other seven.
"""

# %% [markdown] lang="ja" translates="48e5a183"
r"""
誤差は 40.4 と 38.6 で、上位 2 つの順位は逆転しました。途中までは `rm + age` のほうが優れていますが、その差は終盤ですべて失われ、約半分は隣り合う 9 地区によるものです。最も影響が大きいのは行 368 です。部屋数が少なく古い住宅ばかりなので、このモデルの予測は約 9,000 ドルですが、実際の価格は記録の上限の 5 万ドルです。この 1 行がなければ、`rm + age` の誤差のほうが 0.6 小さくなります。

二乗誤差では、少数の行が順位を決めてしまうことがあります。だからといって削除してよいわけではありませんが、確認はしておくべきです。差の 1.9 に対して、対応のある標準誤差が 4.5 と大きいのもこのためです。結論として、`crim` は明らかに劣りますが、残りの 2 つにはこのデータでは優劣をつけられません。

## 1 行が当てはめに与える影響

この表を作るために、ほとんど同じデータでの推定を 1,500 回以上も繰り返しました。この無駄を省くには、1 行を除くと何が起こるかを知る必要があります。次の図は 8 個の点に当てはめた直線で、オレンジの点を含めた場合と除いた場合を比べています。どちらの図でも、オレンジの点は、ほかの 7 点に当てはめた直線より 3 だけ上にあります。
"""

# %%
others_x, others_y = np.arange(1.0, 8), np.array([1.4, 0.7, 1.9, 1.6, 2.7, 2.2, 3.0])
without, span = LeastSquares().fit(others_x, others_y), np.array([0.0, 13])

fig, axes = plt.subplots(1, 2, figsize=(8, 3.3), sharey=True)
for ax, at in zip(axes, [4.0, 12.0], strict=True):
    height = without.predict([at])[0] + 3
    pulled = LeastSquares().fit(np.append(others_x, at), np.append(others_y, height))
    fitted = pulled.predict([at])[0]
    ax.plot(span, without.predict(span), "--", color="0.55", label="fit without it")
    ax.plot(span, pulled.predict(span), label="fit with it")
    ax.scatter(others_x, others_y, color="0.25")
    ax.plot([at, at], [fitted, height], "o-", color="C1", markevery=[1], markersize=8)
    ax.set(xlabel="x", title=f"At x = {at:.0f}, the residual is {height - fitted:.2f}")
axes[0].set_ylabel("y")
axes[0].legend(loc="upper left")
plt.show()

# %% role="claims"
from foldwise import reference

shares = [reference.leverages(np.append(others_x, at))[-1] for at in (4, 12)]
assert np.allclose(shares, [1 / 8, 0.708], atol=0.001) and np.isclose(height - fitted, 3 * (1 - shares[1]))

# %% [markdown] lang="en"
r"""
In the middle, the point drags the line an eighth of the way towards itself. Far out, it drags the line about 70% of the way, and
so hides most of its own error. That share is the row's **leverage**, $h_i$: raise $y_i$ by 1, and its fitted value rises by
$h_i$.

For least squares there is a formula. Let $A$ be the matrix of predictors with a column of ones added. The fitted values are
$\hat y = Hy$, where

$$H = A\,(A^\top A)^{-1} A^\top$$

is called the **hat matrix**, because it puts the hat on $y$. The leverages are its diagonal. They depend on the predictors
alone, lie between 0 and 1, and add up to the number of coefficients.
"""

# %% [markdown] lang="ja" translates="3ff54cb2"
r"""
中央にある点は、直線を自分のほうへ 8 分の 1 だけ引き寄せます。遠く離れた点は約 70% も引き寄せ、その結果、残差は本来のずれよりずっと小さくなります。この割合が、その行の**てこ比**（レバレッジ）$h_i$ です。$y_i$ を 1 増やすと、その行の当てはめ値は $h_i$ だけ増えます。

最小二乗法では、てこ比を式で求められます。説明変数の行列に 1 の列を加えたものを $A$ とすると、当てはめ値は $\hat y = Hy$ と書けます。

$$H = A\,(A^\top A)^{-1} A^\top$$

$H$ は $y$ にハットをかぶせるので、**ハット行列**と呼ばれます。てこ比はその対角成分です。説明変数だけで決まり、0 以上 1 以下の値をとり、合計は係数の個数に等しくなります。
"""

# %% [markdown] lang="en"
r"""
Write `leverages(X)`. The array `X` has shape `(n, p)` and holds the predictors **without** a column of ones. Return the $n$
leverages of a least-squares fit that has an intercept. You may assume that the inverse exists.
"""

# %% [markdown] lang="ja" translates="1629c7e3"
r"""
`leverages(X)` を書いてください。配列 `X` の形は `(n, p)` で、説明変数だけが入っており、1 の列は**含まれていません**。切片のある最小二乗法での $n$ 個のてこ比を返します。逆行列は存在するものとしてかまいません。
"""

# %% role="exercise"
from foldwise.reference import leverages

# %% [markdown] lang="en"
r"""
Which cars pull hardest? We plot the leverages for three degrees, on a logarithmic scale, and compare the largest with statsmodels.
"""

# %% [markdown] lang="ja" translates="3292c336"
r"""
てこ比が大きいのはどの車でしょうか。3 つの次数について対数目盛でプロットし、最大値を statsmodels の結果と比べます。
"""

# %%
import statsmodels.api as sm


def powers(values, K):
    return np.column_stack([values**k for k in range(1, K + 1)])


if yours := check.ready("leverages"):
    fig, ax = plt.subplots()
    for K in [1, 2, 10]:
        h = yours.leverages(powers(x, K))
        library = sm.OLS(y, sm.add_constant(powers(x, K))).fit().get_influence().hat_matrix_diag
        print(f"K = {K:2}: sum {h.sum():4.1f}, largest {h.max():.4f}, statsmodels {library.max():.4f}")
        ax.semilogy(auto["horsepower"], h, ".", label=f"K = {K}")
    ax.set(xlabel="engine horsepower", ylabel="leverage", title="Cars at the ends pull hardest")
    ax.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    ax.legend(loc="upper center", ncols=3, frameon=True)
    plt.show()

# %% role="claims"
assert np.allclose(h, library) and round(h.max(), 2) == 0.90 and h.argmax() == x.argmax()
assert round(leverages(x).max(), 2) == 0.03 and leverages(x).argmax() == x.argmax()

# %% [markdown] lang="en"
r"""
The most powerful car has a leverage of 0.03 under the line, and 0.90 under degree 10. That curve passes close to this
car whatever its mpg is, so a small residual there says very little. This is why the training error misses overfitting.

## One fit instead of n

Take the fit without row $i$, and put the row back with $y_i$ replaced by the prediction
$\hat y_{(-i)}$. The new point lies exactly on the fit, so the fit does not move. Next, slide the point back to its real height.
It travels $y_i - \hat y_{(-i)}$, and its fitted value follows by the share $h_i$. What remains is the ordinary residual:

$$y_i - \hat y_i = (1 - h_i)\,\big(y_i - \hat y_{(-i)}\big).$$

Divide by $1 - h_i$, and the error that needed a refit is written in terms of the fit to all the rows:

$$y_i - \hat y_{(-i)} = \frac{y_i - \hat y_i}{1 - h_i}.$$

This is exact, not an approximation.
"""

# %% [markdown] lang="ja" translates="7ef839aa"
r"""
馬力が最大の車のてこ比は、直線では 0.03 ですが、10 次式では 0.90 です。10 次の曲線は、この車の燃費がいくつであっても、その近くを通ります。ですから、そこでの残差が小さくても、予測がよい証拠にはなりません。訓練誤差で過剰適合を検出できないのは、このためです。

## n 回の推定を 1 回で済ませる

行 $i$ を除いて当てはめたあと、$y_i$ を予測値 $\hat y_{(-i)}$ に置き換えてその行を戻します。この点は当てはめた曲線のちょうど上にあるので、曲線は動きません。次に、点を本来の高さまで動かします。点は $y_i - \hat y_{(-i)}$ だけ動き、当てはめ値はその $h_i$ 倍だけ動きます。残った差が、通常の残差です。

$$y_i - \hat y_i = (1 - h_i)\,\big(y_i - \hat y_{(-i)}\big)$$

両辺を $1 - h_i$ で割れば、再推定しなければ得られなかった誤差が、すべての行への当てはめだけで表せます。

$$y_i - \hat y_{(-i)} = \frac{y_i - \hat y_i}{1 - h_i}$$

これは近似ではなく、厳密な等式です。
"""

# %% [markdown] lang="en" role="question"
r"""
Rows A and B both have a residual of 1. A has leverage 0.1, and B has leverage 0.9. Which has the larger leave-one-out error?

- [ ] A, since the fit pays it less attention
  > Because A hardly pulls the fit, removing it changes little: its error grows only from 1 to 1.1.
- [x] B
  > B pulled the fit 90% of the way to itself and still missed by 1. Without it, the miss is 10.
- [ ] Neither, since their residuals are equal
  > The residuals are from a fit that saw both rows. Divide each by $1 - h_i$.
"""

# %% [markdown] lang="ja" translates="38ecd197"
r"""
行 A と行 B の残差はどちらも 1 で、てこ比は A が 0.1、B が 0.9 です。一つ抜きの誤差が大きいのはどちらでしょうか。

- [ ] 当てはめへの影響が小さい A
  > A は当てはめにほとんど影響しないので、除いても変化はわずかです。ずれは 1 から 1.1 になるだけです。
- [x] B
  > B は当てはめ値を 90% 引き寄せたうえで、なお 1 ずれています。B を除くと、ずれは 10 になります。
- [ ] 残差が等しいので、同じ
  > 残差は、両方の行を使って推定したモデルのものです。それぞれを $1 - h_i$ で割ってください。
"""

# %% [markdown] lang="en"
r"""
Write `loo_shortcut(X, y)`. The array `X` is as in Exercise 5B, and `y` has shape `(n,)`. Return the $n$ **squared** leave-one-out
errors of a least-squares fit with an intercept. You may assume that every leverage is below 1.

The check looks only at the values, but try to do it without refitting: we will time it.
"""

# %% [markdown] lang="ja" translates="34f45af7"
r"""
`loo_shortcut(X, y)` を書いてください。配列 `X` は演習 5B と同じで、`y` の形は `(n,)` です。切片のある最小二乗法について、$n$ 個の一つ抜きの**二乗**誤差を返します。てこ比はすべて 1 未満としてかまいません。

チェックで見るのは値だけですが、再推定せずに求めてみてください。次のセルで時間を計ります。
"""

# %% role="exercise"
from foldwise.reference import loo_shortcut

# %% [markdown] lang="en"
r"""
We time both ways of scoring degree 7. Then we compare it with the parabola, car by car.
"""

# %% [markdown] lang="ja" translates="7adbb70f"
r"""
7 次式を 2 通りの方法で評価し、計算時間を比べます。続いて、2 次式との差を 1 台ずつ求めます。
"""

# %%
from time import perf_counter

if yours := check.ready("loo_errors", "loo_shortcut"):
    start = perf_counter()
    refitted = yours.loo_errors(LeastSquares(), pd.DataFrame(powers(x, 7)), mpg)
    middle = perf_counter()
    shortcut = yours.loo_shortcut(powers(x, 7), mpg.to_numpy())
    end = perf_counter()
    print(f"Refitting: {refitted.mean():.4f} in {1000 * (middle - start):.1f} ms")
    print(f"Shortcut:  {shortcut.mean():.4f} in {1000 * (end - middle):.1f} ms")

    gap = pd.Series(yours.loo_shortcut(powers(x, 2), mpg.to_numpy()) - shortcut)
    print(f"K = 2 minus K = 7: {gap.mean():.2f}, paired SE {gap.sem():.2f}")

# %% role="claims"
from sklearn.linear_model import Ridge

assert np.allclose(refitted, shortcut) and np.isclose(shortcut.mean(), in_mpg[7], rtol=1e-9)
assert (round(gap.mean(), 2), round(gap.sem(), 2)) == (0.42, 0.64)
A = sm.add_constant(powers(x[:40], 3))
H = A @ np.linalg.solve(A.T @ A + np.diag([0, 10, 10, 10]), A.T)
by_formula = ((y[:40] - H @ y[:40]) / (1 - np.diag(H))) ** 2
assert np.allclose(by_formula, loo_errors(Ridge(10), pd.DataFrame(A[:, 1:]), pd.Series(y[:40])))

# %% [markdown] lang="en"
r"""
The errors agree. And as in lesson 4, the data do not separate degree 7 from the parabola: the gap is 0.42, and its standard error 0.64.

Refitting does $n$ fits of $n - 1$ rows, so ten times the data means about a hundred times the arithmetic. The shortcut's work grows only in step with $n$, if you
never build the whole of $H$: each $h_i$ needs just row $i$ of $A$ and the small matrix $(A^\top A)^{-1}$.

The shortcut is also exact for **ridge regression**, which is least squares with a fixed penalty on the squared coefficients. Only its hat matrix differs.
The formula fails only at $h_i = 1$, where it divides zero by zero. In least squares that happens when a row has a coefficient to itself, as the only member of a category does.
"""

# %% [markdown] lang="ja" translates="e743fb65"
r"""
2 つの誤差は一致します。また、7 次式と 2 次式の差は 0.42、標準誤差は 0.64 で、レッスン 4 と同じく優劣はつけられません。

再推定する方法では $n - 1$ 行での推定を $n$ 回行うので、データが 10 倍になると計算量は約 100 倍になります。公式を使う場合、$H$ 全体を作らなければ、計算量は $n$ に比例するだけです。各 $h_i$ は、$A$ の第 $i$ 行と小さな行列 $(A^\top A)^{-1}$ だけから計算できます。

この公式は、係数の二乗和に一定の罰則を課す最小二乗法である**リッジ回帰**でも、ハット行列を置き換えれば厳密に成り立ちます。公式が使えないのは、0 を 0 で割ることになる $h_i = 1$ の行だけです。これは最小二乗法で、あるカテゴリに属する行が 1 つしかない場合のように、ある係数がその 1 行だけで決まるときに起こります。
"""

# %% [markdown] lang="en" role="question"
r"""
You keep the 10 of 500 columns that correlate best with $y$, fit least squares, and apply the shortcut. What do you get?

- [ ] The exact LOOCV error of the whole procedure
  > The formula refits the coefficients without row $i$, but keeps the columns that row $i$ helped to choose.
- [x] An error that is likely to be too low
  > It is lesson 4's leak. The choice of columns must be repeated without each row, and the formula cannot do that.
- [ ] Nothing, since the formula divides by zero
  > The leverages of ten ordinary columns are below 1. The formula gives a number, which is the danger.
"""

# %% [markdown] lang="ja" translates="0b60e37a"
r"""
500 列の中から $y$ との相関が強い 10 列を選び、最小二乗法で当てはめて、この公式を使いました。得られるのは何でしょうか。

- [ ] 手順全体の厳密な LOOCV 誤差
  > 公式が再現するのは、行 $i$ を除いた係数の再推定だけです。列は、行 $i$ も使って選んだもののままです。
- [x] おそらく小さすぎる誤差
  > レッスン 4 と同じ情報の漏れです。変数選択も各行を除いてやり直す必要がありますが、公式ではそれができません。
- [ ] 0 で割ることになるので、何も得られない
  > ふつうの 10 列なら、てこ比は 1 未満です。もっともらしい値が出てしまうからこそ危険なのです。
"""

# %% [markdown] lang="en"
r"""
## Does it find the truth?

Return to lesson 1's toy data, where the truth is a cubic. We draw 1,000 samples, and let LOOCV choose a degree from 1 to 9 for
each. scikit-learn's `RidgeCV` uses our shortcut, and with almost no penalty it is least squares.
"""

# %% [markdown] lang="ja" translates="781b5da3"
r"""
## 真のモデルは選ばれるのか

真のモデルが 3 次式である、レッスン 1 のトイデータに戻ります。標本を 1,000 組生成し、それぞれについて 1〜9 次の中から LOOCV で次数を選びます。計算には、先ほどの公式を内部で使う scikit-learn の `RidgeCV` を、罰則をほぼ 0 にして使います。
"""

# %% [markdown] lang="en" role="predict"
r"""
With 3,000 points in each sample, how often will LOOCV choose degree 3?

- [ ] Almost always
  > Degrees 1 and 2 are ruled out. But degree 4 predicts almost exactly as well as degree 3, however many points there are.
- [x] About three times in four
  > The other times it chooses too high a degree.
- [ ] Almost never, since it favours the highest degree
  > The training error does that. LOOCV scores each row with a fit that has not seen it.
"""

# %% [markdown] lang="ja" translates="e82962c9"
r"""
各標本が 3,000 点のとき、LOOCV で 3 次が選ばれる割合はどのくらいでしょうか。

- [ ] ほぼ毎回
  > 1 次と 2 次は選ばれなくなります。しかし 4 次式の予測は、点がいくら多くても 3 次式とほとんど変わりません。
- [x] 4 回に 3 回程度
  > 残りの場合は、高すぎる次数が選ばれます。
- [ ] 最も高い次数が有利なので、ほとんど選ばれない
  > そうなるのは訓練誤差で選んだ場合です。LOOCV は、各行を、その行を除いて推定したモデルで評価します。
"""

# %%
from sklearn.linear_model import RidgeCV


def best_degrees(grid, samples):
    """The degree that LOOCV chooses for each row of samples."""
    errors = pd.DataFrame()
    for K in range(1, 10):
        ridge = RidgeCV(alphas=[1e-9], store_cv_results=True).fit(powers(grid - 1, K), samples.T)
        errors[K] = ridge.cv_results_.mean(axis=0).ravel()  # one LOOCV error for each sample
    return errors.idxmin(axis=1)


# %%
rng, chosen = np.random.default_rng(0), {}
fig, axes = plt.subplots(1, 3, figsize=(9, 3), sharey=True)
for ax, n in zip(axes, [30, 300, 3000], strict=True):
    grid = np.linspace(0, 2, n)
    samples = true_cubic(grid) + rng.normal(0, 0.3, size=(1000, n))
    chosen[n] = best_degrees(grid, samples)
    shares = chosen[n].value_counts(normalize=True)
    ax.bar(shares.index, shares, color=np.where(shares.index == 3, "C2", "0.7"))
    ax.set(xlabel="degree chosen", xlim=(0.4, 9.6), xticks=range(1, 10))
    ax.set_title(f"n = {n:,}: cubic in {shares[3]:.0%}")
axes[0].set_ylabel("share of the samples")
plt.show()

# %% role="claims"
for sample, degree in zip(samples[:20], chosen[3000], strict=False):
    assert degree == 1 + np.argmin([loo_shortcut(powers(grid - 1, K), sample).mean() for K in range(1, 10)])
hit = {n: np.mean(chosen[n] == 3) for n in chosen}
assert 0.45 < hit[30] < 0.58 and all(0.71 < hit[n] < 0.78 for n in (300, 3000))
assert (chosen[30] < 3).any() and (chosen[30] > 3).any() and min(chosen[300].min(), chosen[3000].min()) == 3
fits = [
    Polynomial(K).fit(grid, sample).predict(grid) for K, sample in zip(chosen[3000], samples, strict=True)
]
assert np.mean((fits - true_cubic(grid)) ** 2) / 0.09 < 0.005

# %% [markdown] lang="en"
r"""
With 30 points, LOOCV finds the cubic in only about half of the samples. More data stop it from choosing too low a degree, but even with
3,000 points it goes too high in about a quarter. More rows measure the cost of a useless term more precisely, and they
make that cost smaller just as fast.

Those wrong choices do little harm. At 3,000 points, the chosen curves' expected test error is on average within half a
percent of the noise variance. **Cross-validation looks for a model that predicts well. It does not prove that model true.** And although LOOCV has no
seed, its result still depends on the sample that you drew.
"""

# %% [markdown] lang="ja" translates="81b9140c"
r"""
30 点の標本では、3 次式が選ばれるのは約半数にすぎません。データを増やすと低すぎる次数は選ばれなくなりますが、3,000 点あっても、約 4 分の 1 の標本で高すぎる次数が選ばれます。行が増えると、不要な項による誤差の増加を精度よく測れるようになりますが、その増加自体も同じ速さで小さくなるからです。

もっとも、この選択の誤りは予測にはほとんど影響しません。3,000 点の場合、選ばれた曲線のテスト誤差の期待値は、ノイズの分散を平均で 0.5% 未満しか上回りません。**交差検証法で選ばれるのは予測のよいモデルであり、真のモデルである保証はありません。** また、LOOCV は乱数を使いませんが、どの標本が得られたかという偶然の影響は残ります。
"""

# %% [markdown] lang="en"
r"""
A colleague has 40 independent measurements. By LOOCV, degree 4 scores 2.10 and degree 2 scores 2.16, and the paired standard error of the gap is 0.15. They write:
"These data do not separate the two, so I will use degree 2. This shows that the true relation is a parabola. Next I will try ridge regression with a fixed
penalty, using the one-fit formula, and a random forest, which I will have to refit."

Which of their three sentences are right? Reply in four to six sentences, with a reason for each.
"""

# %% [markdown] lang="ja" translates="b2cfc3b5"
r"""
同僚が、互いに独立な 40 個の測定値について LOOCV で多項式を比べました。誤差は 4 次式で 2.10、2 次式で 2.16、対応のある差の標準誤差は 0.15 です。同僚はこう書いています。「このデータでは優劣がつかないので、2 次式を使う。したがって、真の関係は 2 次式である。次は、罰則を固定したリッジ回帰をてこ比の公式で評価し、ランダムフォレストは毎回再学習して評価する。」

この 3 つの文のうち、正しいのはどれでしょうか。それぞれの理由とともに、4〜6 文で答えてください。
"""

# %% [markdown] lang="en" role="answer" points=3
r"""
The first sentence is right: the gap of 0.06 is well within its standard error, so it is reasonable to take the simpler model. The second does not follow. LOOCV compares
predictions at this sample size, and 40 points may be too few to show a more complex shape; in our simulation it missed the true degree in about half of the small samples.
The third is right. Ridge with a fixed penalty has a hat matrix that does not depend on $y$, and the formula is exact for it, whereas a forest chooses its splits by looking at $y$.
"""

# %% [markdown] lang="ja" translates="01cd5d61"
r"""
1 つ目は正しく、差の 0.06 は標準誤差よりずっと小さいので、単純なモデルをとるのは妥当です。2 つ目は成り立ちません。LOOCV が比べるのはこの標本サイズでの予測のよさであり、より複雑な関係があっても 40 点では検出できないかもしれませんし、シミュレーションでも小さな標本の約半数で真の次数は選ばれませんでした。3 つ目は正しい方針です。罰則を固定したリッジ回帰はハット行列が $y$ に依存せず、公式が厳密に成り立ちますが、ランダムフォレストは $y$ を見て分岐を決めるので成り立ちません。
"""

# %% [markdown] lang="en" role="rubric"
r"""
- 1 point: accepts degree 2, because the gap is small beside its standard error.
- 1 point: rejects the claim about the truth, because LOOCV compares predictions and does not identify the true degree.
- 1 point: agrees that the formula holds for ridge with a fixed penalty, and not for a forest.
"""

# %% [markdown] lang="ja" translates="f390bad4"
r"""
- 1 点：差が標準誤差に比べて小さいことを理由に、2 次式の採用を妥当としている。
- 1 点：LOOCV は予測を比べるもので真の次数を特定しないとして、真の関係についての主張を退けている。
- 1 点：公式は、罰則を固定したリッジ回帰では成り立ち、ランダムフォレストでは成り立たないと述べている。
"""

# %% [markdown] lang="en"
r"""
## Recap

- LOOCV is cross-validation with one row in each fold. It needs no seed, but it still depends on the sample.
- Leave rows out by position, and keep each row's error, so that you can pair the models.
- Leverage is the share by which a row pulls its own fitted value.
- For least squares and ridge on fixed columns, residual / (1 − leverage) is the exact leave-one-out residual, from one fit.
- The winner is a good predictor among the candidates, and need not be the true model.

So far a prediction has been one number, judged by its squared error. In lesson 6 it becomes a whole distribution, judged by the
log score, and we look again for a way to leave one out without refitting.

| In R | In Python |
| --- | --- |
| `for (i in 1:n)` | `for i in range(n)` (from 0 to `n - 1`) |
| `data[i, ]` | `data.iloc[[i]]` |
| `data[-i, ]` | `data.iloc[np.arange(n) != i]` |
| `hatvalues(fit)` | `fit.get_influence().hat_matrix_diag` |
| `rstandard(fit, type = "predictive")` | `fit.get_influence().resid_press` |
"""

# %% [markdown] lang="ja" translates="d2ad92cb"
r"""
## まとめ

- LOOCV は、各フォールドを 1 行にした交差検証法です。シードは不要ですが、標本には依存します。
- 除く行は位置で指定し、モデル間で対応をつけられるように、誤差は行ごとに残しましょう。
- てこ比は、行が自分の当てはめ値を引き寄せる割合です。
- 列を固定した最小二乗法やリッジ回帰では、残差 / (1 − てこ比) が厳密な一つ抜きの残差で、1 回の当てはめで求まります。
- 選ばれるのは候補の中でよく予測するモデルであり、真のモデルとは限りません。

ここまで、予測は 1 つの数値で、二乗誤差で評価してきました。レッスン 6 では予測を分布全体に広げて対数スコアで評価し、再推定せずに一つ抜きを行う方法をあらためて探します。

| R | Python |
| --- | --- |
| `for (i in 1:n)` | `for i in range(n)`（0 から `n - 1` まで） |
| `data[i, ]` | `data.iloc[[i]]` |
| `data[-i, ]` | `data.iloc[np.arange(n) != i]` |
| `hatvalues(fit)` | `fit.get_influence().hat_matrix_diag` |
| `rstandard(fit, type = "predictive")` | `fit.get_influence().resid_press` |
"""

# %% [markdown] lang="en"
r"""
## References

- Allen (1974). The relationship between variable selection and data augmentation and a method for prediction. *Technometrics* 16, 125–127. Leave-one-out for regression, under the name PRESS.
- Golub, Heath and Wahba (1979). Generalized cross-validation as a method for choosing a good ridge parameter. *Technometrics* 21, 215–223.
- Shao (1993). Linear model selection by cross-validation. *Journal of the American Statistical Association* 88, 486–494. Why LOOCV keeps choosing too large a model.
"""

# %% [markdown] lang="ja" translates="e520b905"
r"""
## 参考文献

- Allen (1974). The relationship between variable selection and data augmentation and a method for prediction. *Technometrics* 16, 125–127. 回帰の一つ抜きの誤差を PRESS という名前で扱っています。
- Golub, Heath and Wahba (1979). Generalized cross-validation as a method for choosing a good ridge parameter. *Technometrics* 21, 215–223.
- Shao (1993). Linear model selection by cross-validation. *Journal of the American Statistical Association* 88, 486–494. LOOCV が大きすぎるモデルを選び続ける理由を論じています。
"""
