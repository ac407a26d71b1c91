"""What to say about each relation. `{it}` is the result, or the part of it that is meant.

A relation is seen in the result alone, and different code can give it. So its name and what was seen
describe the result, and a cause appears only as something to look for.
"""

from foldwise_check.text import Text
from foldwise_check.verdict import Explanation, explanation

VALUES = Text("values", "値")
UNITS = [[VALUES, VALUES], [Text("rows", "行"), Text("columns", "列")]]

FORMULA = Text(
    "Compare the last steps of your calculation with the task's formula.",
    "計算の最後の部分を、課題の式と見比べてください。",
)
BOUNDS = Text(
    "Python counts from 0, and a range or a slice stops just before its end. Check where yours start and stop.",
    "Python は 0 から数え、range やスライスは終点の手前で止まります。始点と終点を確認してください。",
)
SEPARATELY = Text(
    "The task asks for the separate values. Keep each one, and return them all after any loop has ended.",
    "課題が求めているのは個々の値です。一つずつ保存し、ループが終わってからまとめて返してください。",
)
LEFT_OVER = Text(
    "Each value takes in the earlier ones too. Check where each one starts from: a starting point that never moves on does this, and so does a total or a list that is never reset.",
    "それぞれの値に、前の分まで含まれています。各回の起点を確認してください。起点を更新していない場合や、合計やリストを初期化していない場合にこうなります。",
)


def _words(name: tuple[str, str], seen: tuple[str, str], advice: Text) -> Explanation:
    return Explanation(Text(*name), Text(*seen), advice)


POWER = "A square or root missing or extra", "二乗や平方根の過不足"
SCALE = "Log scale and plain scale mixed", "対数の尺度との混同"
COMBINED = "Values combined into one", "値を 1 つに集約"
ONE_ONLY = "Only one value kept", "1 つの値だけを返す"
BOUND = "Values missing, extra or shifted", "値の過不足や位置のずれ"
CARRIED = "A running total or mean", "累積和や累積平均"
ORDER = "Values in another order", "値の並び順の誤り"

SIGN = explanation(
    (
        "A wrong sign",
        "{it} has the right size, but the opposite sign.",
        "Check the order of each subtraction, and any leading minus. Libraries often negate an error so that higher is better.",
    ),
    (
        "符号の誤り",
        "{it}の大きさは合っていますが、符号が逆です。",
        "引き算の順序と、先頭のマイナスを確認してください。ライブラリは、大きいほどよくなるように誤差の符号を反転することがあります。",
    ),
)
ROOT = _words(
    POWER, ("{it} is the square root of what is expected.", "{it}は、期待される値の平方根です。"), FORMULA
)
SQUARE = _words(
    POWER, ("{it} is the square of what is expected.", "{it}は、期待される値の二乗です。"), FORMULA
)
EXPONENTIAL = _words(
    SCALE, ("the logarithm of {it} is what is expected.", "期待される値は、{it}の対数です。"), FORMULA
)
LOGARITHM = _words(
    SCALE, ("{it} is the logarithm of what is expected.", "{it}は、期待される値の対数です。"), FORMULA
)
ABSOLUTE = _words(
    ("Size and signed value mixed", "絶対値の扱いの誤り"),
    (
        "{it} has the right size, but has lost its sign.",
        "{it}の大きさは合っていますが、符号が失われています。",
    ),
    FORMULA,
)
RECIPROCAL = _words(
    ("A ratio upside down", "分子と分母が逆"),
    ("{it} is one over what is expected.", "{it}は、期待される値の逆数です。"),
    FORMULA,
)
COMPLEMENT = _words(
    ("The complement", "1 から引いた値"),
    (
        "{it} is the complement of what is expected: 1 minus it, or true for false.",
        "{it}は、期待される値を 1 から引いたもの（真偽値なら逆）です。",
    ),
    FORMULA,
)
TRUNCATED = explanation(
    (
        "Fractions cut off",
        "{it} is right, except that the fractions are cut off.",
        "An array of whole numbers does that silently to whatever is stored in it, and so do `int` and `//`. Check each `dtype`.",
    ),
    (
        "小数部分の切り捨て",
        "{it}は、小数部分が切り捨てられています。",
        "整数型の配列に代入すると、警告なしに切り捨てられます。`int` や `//` も同じです。`dtype` を確認してください。",
    ),
)
ROUNDED = explanation(
    (
        "A rounded result",
        "{it} is right, but rounded.",
        "Later calculations need all the digits. Round only when you print.",
    ),
    (
        "結果の丸め",
        "{it}は合っていますが、丸められています。",
        "あとの計算にはすべての桁が必要です。丸めるのは表示するときだけにしてください。",
    ),
)
SIZE_FACTOR = explanation(
    (
        "Off by a factor that is a size",
        "{it} equals `expected {amount}`.",
        "Look for a count that is missing, extra or the wrong one. Check whether you sum or average, and what you divide by.",
    ),
    (
        "個数の分だけ倍率が違う",
        "{it}は `期待される値 {amount}` に等しくなっています。",
        "個数による割り算や掛け算の過不足や、個数の取り違えが考えられます。合計か平均か、何で割っているかを確認してください。",
    ),
)
SIZE_OFFSET = explanation(
    (
        "Off by an amount that is a size",
        "{it} equals `expected {amount}`.",
        "Look for a count that is missing, extra or the wrong one. On the log scale, dividing by a count is subtracting its logarithm.",
    ),
    (
        "個数の分だけずれる",
        "{it}は `期待される値 {amount}` に等しくなっています。",
        "個数に関する項の過不足や、個数の取り違えが考えられます。対数の尺度では、個数で割ることはその対数を引くことです。",
    ),
)
FACTOR = explanation(
    (
        "Off by a constant factor",
        "{it} is always {amount} times what is expected.",
        "Look for a constant that is missing or extra, other units, or another base of logarithm.",
    ),
    (
        "定数倍のずれ",
        "{it}は、常に期待される値の {amount} 倍です。",
        "定数の過不足、単位の違い、対数の底の違いがないか確認してください。",
    ),
)
OFFSET = explanation(
    (
        "Off by a constant",
        "{it} always differs from what is expected by {amount}.",
        "Look for a constant term that is missing or extra, or for counting from 1 where Python counts from 0.",
    ),
    (
        "定数のずれ",
        "{it}は、期待される値から常に {amount} だけずれています。",
        "定数項の過不足や、0 から数えるべきところを 1 から数えていないかを確認してください。",
    ),
)
SOME_FACTOR = explanation(
    (
        "Off by a common factor",
        "all the values in {it} are off by one factor, which depends on the input.",
        "Their pattern is right. Look at what you multiply or divide all of them by.",
    ),
    (
        "共通の倍率のずれ",
        "{it}の値はすべて同じ倍率でずれており、その倍率は入力によって変わります。",
        "値どうしの比は合っています。全体に掛けている値や、全体を割っている値を確認してください。",
    ),
)
SOME_OFFSET = explanation(
    (
        "Off by a common amount",
        "all the values in {it} are off by one amount, which depends on the input.",
        "Their pattern is right. Look at what you add to all of them, or take away.",
    ),
    (
        "共通の量のずれ",
        "{it}の値はすべて同じ量だけずれており、その量は入力によって変わります。",
        "値どうしの差は合っています。全体に足している値や、全体から引いている値を確認してください。",
    ),
)
OFFSET_BY_UNIT = explanation(
    (
        "Off by an amount for each row or column",
        "in each of the {unit} of {it}, all the values are off by one amount.",
        "Look at the terms that are the same throughout one of the {unit}. The others agree with what is expected.",
    ),
    (
        "行や列ごとのずれ",
        "{it}は、{unit}ごとに一定の量だけずれています。",
        "同じ{unit}の中では変わらない項を確認してください。それ以外の部分は、期待される値と合っています。",
    ),
)
SWAPPED = explanation(
    (
        "Results in the wrong order",
        "“{first}” and “{second}” are right, but have changed places.",
        "Put each in the place, or under the name, that the task gives.",
    ),
    (
        "戻り値の順序が逆",
        "「{first}」と「{second}」は合っていますが、順序が逆です。",
        "それぞれを、課題文に書かれた位置または名前で返してください。",
    ),
)
TRANSPOSED = explanation(
    (
        "Matrix transposed",
        "{it} has the right values, with rows and columns swapped.",
        "Later steps rely on the layout. Read in the task what one row stands for.",
    ),
    (
        "行と列が逆",
        "{it}の値は合っていますが、行と列が入れ替わっています。",
        "あとの計算はこの並びを前提にしています。1 行が何を表すかを課題文で確認してください。",
    ),
)
MEAN = _words(
    COMBINED, ("{it} is the mean of the expected values.", "{it}は、期待される値の平均です。"), SEPARATELY
)
SUM = _words(
    COMBINED, ("{it} is the sum of the expected values.", "{it}は、期待される値の合計です。"), SEPARATELY
)
FIRST = _words(
    ONE_ONLY,
    ("{it} is only the first of the expected values.", "{it}は、期待される値のうち最初の 1 つだけです。"),
    SEPARATELY,
)
LAST = _words(
    ONE_ONLY,
    ("{it} is only the last of the expected values.", "{it}は、期待される値のうち最後の 1 つだけです。"),
    SEPARATELY,
)
NOT_COMBINED = explanation(
    (
        "Values not combined",
        "{it} holds several values, where one number is expected.",
        "They are the right ingredients. Read in the task how they are to be combined.",
    ),
    (
        "値をまとめていない",
        "1 つの数が期待されていますが、{it}には複数の値があります。",
        "個々の値は合っています。どうまとめるかを課題文で確認してください。",
    ),
)
DIAGONAL = explanation(
    (
        "A table for its diagonal",
        "{it} is a whole table, of which only the diagonal is expected.",
        "A matrix product gives such a table, and so does a column combined with a flat array. Print the shapes.",
    ),
    (
        "対角成分ではなく表全体",
        "{it}は表全体ですが、期待されるのはその対角成分だけです。",
        "行列の積や、列ベクトルと 1 次元配列の演算でこうなります。形を表示してください。",
    ),
)
REORDERED = explanation(
    (
        ORDER[0],
        "{it} has the right values in another order.",
        "Check the order in which your code makes or collects them, and any sorting or reshaping. Put each in the place that the task gives it.",
    ),
    (
        ORDER[1],
        "{it}の値は合っていますが、並び順が違います。",
        "値を作ったり集めたりする順序と、並べ替えや形の変更を確認し、課題文が指定する位置に入れてください。",
    ),
)
REVERSED = explanation(
    (
        ORDER[0],
        "{it} has the right {unit} in reverse order.",
        "Check which end the task starts from, and which end the functions that you call start from.",
    ),
    (
        ORDER[1],
        "{it}の{unit}は合っていますが、順序が逆です。",
        "課題文と、使っている関数のそれぞれが、どちらの端から並べるかを確認してください。",
    ),
)
END_MISSING = _words(
    BOUND,
    (
        "{it} is right as far as it goes, but lacks {unit} at the end.",
        "{it}は途中まで合っていますが、末尾の{unit}が足りません。",
    ),
    BOUNDS,
)
START_MISSING = _words(
    BOUND,
    (
        "{it} lacks {unit} at the start; the rest is right.",
        "{it}は先頭の{unit}が足りません。残りは合っています。",
    ),
    BOUNDS,
)
EXTRA_AT_END = _words(
    BOUND,
    (
        "{it} has extra {unit} at the end; the rest is right.",
        "{it}は末尾に余分な{unit}があります。残りは合っています。",
    ),
    BOUNDS,
)
EXTRA_AT_START = _words(
    BOUND,
    (
        "{it} has extra {unit} at the start; the rest is right.",
        "{it}は先頭に余分な{unit}があります。残りは合っています。",
    ),
    BOUNDS,
)
LATE = _words(
    BOUND,
    ("{it} has the right {unit}, each one place too late.", "{it}の{unit}は、1 つずつ後ろにずれています。"),
    BOUNDS,
)
EARLY = _words(
    BOUND,
    ("{it} has the right {unit}, each one place too early.", "{it}の{unit}は、1 つずつ前にずれています。"),
    BOUNDS,
)
RUNNING_SUM = _words(
    CARRIED,
    ("{it} is the running total of the expected {unit}.", "{it}は、期待される{unit}の累積和になっています。"),
    LEFT_OVER,
)
RUNNING_MEAN = _words(
    CARRIED,
    (
        "{it} is the running mean of the expected {unit}.",
        "{it}は、期待される{unit}の累積平均になっています。",
    ),
    LEFT_OVER,
)
