"""The words for slips in what a library is taken to do. See `slips`."""

from foldwise_check.editing.edit import Slip
from foldwise_check.verdict import explanation

LIBRARY_SLIPS = {
    Slip.ALIGNED: explanation(
        (
            "Series matched by label",
            "the marked arithmetic pairs values by their index labels, not by position.",
            "pandas lines two Series up by label, also after slicing, and gives NaN where a label has no partner. Print the index of each side.",
        ),
        (
            "Series がラベルで対応づけられる",
            "印の演算では、値が位置ではなくインデックスのラベルで対応づけられます。",
            "pandas はスライスしたあとも Series どうしをラベルでそろえ、相手のないラベルは NaN にします。両側のインデックスを表示して確かめてください。",
        ),
    ),
    Slip.UNORDERED: explanation(
        (
            "A set taken to be in order",
            "the marked value is a set, which has no order and no positions.",
            "Small numbers often come out of a set sorted, but only by chance. Check which order the task asks for.",
        ),
        (
            "集合に順序があると仮定",
            "印の値は集合（set）で、順序も位置もありません。",
            "小さな整数は昇順に出てくることが多いものの、それは偶然です。課題が求めている順序を確認してください。",
        ),
    ),
    Slip.PARAMETER: explanation(
        (
            "An argument for another parameter",
            "check which parameter receives each argument of the marked call, and on what scale.",
            "SciPy's distributions take any shape parameters first, then `loc`, which only shifts the values, then `scale`. R's differ, so read the help of this one.",
        ),
        (
            "引数を別のパラメータに指定",
            "印の呼び出しで、各引数がどのパラメータに、どの尺度で渡るか確認してください。",
            "SciPy の分布は、形状パラメータ、値を平行移動するだけの `loc`、`scale` の順に引数を受け取ります。R とは異なるので、この分布のヘルプを読んでください。",
        ),
    ),
    Slip.JOINING: explanation(
        (
            "`+` to join arrays",
            "`+` adds arrays element by element, and does not join them.",
            "It puts one after the other only for plain lists. NumPy has functions of its own for joining arrays.",
        ),
        (
            "配列の連結に `+` を使用",
            "配列どうしの `+` は要素ごとの足し算で、連結ではありません。",
            "`+` でつながるのはリストだけです。配列の連結には NumPy の関数を使います。",
        ),
    ),
    Slip.PARTS: explanation(
        (
            "A tuple for one of its parts",
            "the marked call returns a tuple, and later lines need only one part of it.",
            "Read in its help what each part is, and take the one that you mean.",
        ),
        (
            "タプルをそのまま使用",
            "印の呼び出しはタプルを返しますが、あとの行に必要なのはその一部だけです。",
            "それぞれが何かをヘルプで確かめ、必要なものを取り出してください。",
        ),
    ),
    Slip.INTEGERS: explanation(
        (
            "An array of whole numbers",
            "the marked array holds whole numbers only.",
            "Whatever is stored in it loses its fraction, with no warning. Check its `dtype`, which may come from the array that it is modelled on.",
        ),
        (
            "整数型の配列",
            "印の配列には整数しか入りません。",
            "代入した値の小数部分は、警告なしに切り捨てられます。`dtype` を確認してください。元にした配列の型を引き継ぐことがあります。",
        ),
    ),
    Slip.RESHAPE: explanation(
        (
            "Reshaping does not turn a table",
            "the marked call does not put the values where they are needed.",
            "`reshape` keeps the values in reading order and only cuts them into new rows. It does not exchange rows and columns. Print a small table before and after.",
        ),
        (
            "reshape による並びの誤り",
            "印の呼び出しでは、値が必要な位置に並びません。",
            "`reshape` は値の順序を保ったまま行を区切り直すだけで、行と列は入れ替えません。小さな表で前後を表示してみてください。",
        ),
    ),
    Slip.CONTAINER: explanation(
        (
            "Right values, held in the wrong way",
            "the marked part has the right values, but what holds them does not behave as later lines expect.",
            "A pandas Series goes by label, not position, even after sorting; a list does no arithmetic; a slice shares its contents; "
            "a float cannot be an index; a generator has no length and no positions; "
            "and a list that is changed while a loop goes through it makes the loop skip items. Check which you have, and how it is used next.",
        ),
        (
            "値の入れ物の問題",
            "印の部分の値は正しいものの、その入れ物があとの行の想定どおりに動きません。",
            "pandas の Series は並べ替えたあとも位置ではなくラベルで探し、リストは要素ごとの計算をせず、スライスは中身を共有します。"
            "float は添字に使えず、ジェネレーターには長さも位置もありません。"
            "ループでたどっている最中のリストを書き換えると、要素が飛ばされます。どれに当たるか、次にどう使っているかを確認してください。",
        ),
    ),
    Slip.DIVISOR: explanation(
        (
            "Another divisor of a variance",
            "check which divisor the marked variance or standard deviation uses.",
            "NumPy's `std` and `var` divide by n, while pandas' and `np.cov` divide by n - 1. Check that it fits the rest of your calculation.",
        ),
        (
            "分散の除数の違い",
            "印の分散や標準偏差が、何で割っているか確認してください。",
            "NumPy の `std` と `var` は n で、pandas と `np.cov` は n - 1 で割ります。ほかの部分の計算と合っているか確認してください。",
        ),
    ),
    Slip.DROPPED: explanation(
        (
            "Repeats dropped",
            "the marked call keeps only one of each value.",
            "Equal values count separately here. Without them there are fewer items, and the later ones move up.",
        ),
        (
            "重複した値の欠落",
            "印の呼び出しは、同じ値を 1 つしか残しません。",
            "ここでは同じ値も別々に数える必要があります。除いてしまうと個数が減り、後ろの値の位置もずれます。",
        ),
    ),
    Slip.ADDED_ONCE: explanation(
        (
            "`+=` at repeated positions",
            "the marked `+=` adds only once at a position that its index repeats.",
            "With an array of positions, NumPy works out all the new values first and then stores them, so only the last for each position is kept. Add them in a way that counts every row.",
        ),
        (
            "重複した位置への `+=`",
            "印の `+=` は、添字に同じ位置が何度あっても 1 回しか足しません。",
            "位置の配列を添字にすると、NumPy は新しい値をすべて計算してから代入するので、各位置には最後の値しか残りません。すべての行が数えられる方法で足してください。",
        ),
    ),
}
