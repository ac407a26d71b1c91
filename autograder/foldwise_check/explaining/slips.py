"""What to say about the place where an edit helped: the kind of thing to look at, and never the edit.

An edit proves only that a change works there. A formula can often be mended in several ways, so the
words for such a slip say what to check, and do not say what is wrong.
"""

from foldwise_check.editing.edit import Slip
from foldwise_check.explaining.library_slips import LIBRARY_SLIPS
from foldwise_check.explaining.loop_slips import LOOP_SLIPS
from foldwise_check.explaining.row_slips import ROW_SLIPS
from foldwise_check.verdict import explanation

SLIPS = {
    Slip.OPERATOR: explanation(
        (
            "A wrong operator",
            "check the arithmetic of the marked part.",
            "Compare each operator with the formula, and check what each term counts or measures.",
        ),
        (
            "演算子の誤り",
            "印の部分の演算を確認してください。",
            "演算子を一つずつ式と見比べ、各項が何を表すかも確かめましょう。",
        ),
    ),
    Slip.CARET: explanation(
        (
            "`^` for a power",
            "`^` is not a power in Python.",
            "In R it is, but here it combines the bits of whole numbers. Python writes a power with two stars.",
        ),
        (
            "べき乗に `^` を使用",
            "Python の `^` はべき乗ではありません。",
            "R ではべき乗ですが、Python では整数のビット演算です。べき乗はアスタリスク 2 つで書きます。",
        ),
    ),
    Slip.COMPARISON: explanation(
        (
            "A wrong condition",
            "check which cases the marked condition picks.",
            "Say in words when it should hold, then check its direction, any negation, and what happens at equality.",
        ),
        (
            "条件の誤り",
            "印の条件がどの場合に成り立つか確認してください。",
            "どんなときに成り立つべきかを言葉にして、不等号の向き、否定の有無、等しい場合の扱いを確認してください。",
        ),
    ),
    Slip.SIGN: explanation(
        (
            "A wrong sign",
            "check the sign of the marked part.",
            "Follow each minus sign of the task's formula through your code, and ask whether larger or smaller is meant to count.",
        ),
        (
            "符号の誤り",
            "印の部分の符号を確認してください。",
            "課題の式のマイナスをコードの中で一つずつたどり、大きいほうと小さいほうのどちらを重視するのかも確認してください。",
        ),
    ),
    Slip.BRACKETS: explanation(
        (
            "Misplaced brackets",
            "check how the marked terms are grouped.",
            "Python takes powers first, then products and quotients from left to right, then sums. Work out in which order the marked part is computed.",
        ),
        (
            "括弧の位置の誤り",
            "印の部分で、項のまとめ方を確認してください。",
            "Python は、べき乗、乗除（左から順）、加減の順に計算します。印の部分がどの順で計算されるかを確かめてください。",
        ),
    ),
    Slip.ORDER_OF_STEPS: explanation(
        (
            "Steps in the wrong order",
            "check the order of the marked steps.",
            "The order matters: the square of a sum is not the sum of the squares, a term added after a sum counts once and not once for each item, and an overwritten variable has lost its old value. "
            "Check what each marked step should be applied to.",
        ),
        (
            "計算の順序の誤り",
            "印の処理の順序を確認してください。",
            "和の二乗と二乗の和は別物です。合計のあとに足した項は要素ごとではなく 1 回しか数えられず、上書きした変数には元の値が残りません。印の処理をそれぞれ何に対して行うべきか確認してください。",
        ),
    ),
    Slip.ORDER: explanation(
        (
            "Things the wrong way round",
            "check which way round the marked things should be.",
            "Check which should come first, in the task or in the help of the function that you call.",
        ),
        (
            "並び順の誤り",
            "印の部分の並び順を確認してください。",
            "どちらが先かを、課題文や使っている関数のヘルプで確認してください。",
        ),
    ),
    Slip.VARIABLE: explanation(
        (
            "A wrong variable",
            "check that the marked variable holds what is needed there.",
            "Ask what it holds when that line runs, and what the task needs at that point.",
        ),
        (
            "変数の取り違え",
            "印の変数に、そこで必要な値が入っているか確認してください。",
            "その行が実行されるときに何が入っているか、課題ではそこで何が必要かを考えてください。",
        ),
    ),
    Slip.OUTSIDE_VARIABLE: explanation(
        (
            "A name from outside the function",
            "the marked name is neither an argument nor made in your function.",
            "It is misspelt, or comes from elsewhere in the notebook and so ignores what the function is given. Use your function's own names.",
        ),
        (
            "関数の外の変数を使用",
            "印の名前は引数でも、関数の中で作った変数でもありません。",
            "綴りの誤りか、ノートブックの別の場所の変数です。後者では渡されたデータが無視されます。関数自身の引数や変数を使ってください。",
        ),
    ),
    Slip.AXIS: explanation(
        (
            "Wrong axis",
            "check along which axis the marked part works.",
            "With no axis NumPy takes the whole table at once, and the axis that you name is the one that disappears. "
            "Decide whether you want one value for each row or for each column, and print the shape.",
        ),
        (
            "軸の取り違え",
            "印の部分で、計算する軸を確認してください。",
            "軸を指定しないと NumPy は表全体をまとめて扱い、指定した軸は結果から消えます。行ごとと列ごとのどちらの値が必要かを決め、形を表示して確かめてください。",
        ),
    ),
    Slip.SHAPE: explanation(
        (
            "Shapes that do not line up",
            "check the shape of the marked value.",
            "NumPy lines shapes up from the last axis, and silently stretches a column against a flat array. Print the shapes, and check what should run down and what across.",
        ),
        (
            "配列の形の不一致",
            "印の値の形を確認してください。",
            "NumPy は最後の軸から形を合わせ、列ベクトルと 1 次元配列は警告なしに表へ広げます。形を表示して、行と列に何が並ぶべきか確認してください。",
        ),
    ),
    Slip.BOUND: explanation(
        (
            "A wrong bound or count",
            "check the marked count, position or range.",
            "Python counts from 0, and a range or a slice stops just before its end. For a small input, write down the first and last values that you need, and compare.",
        ),
        (
            "範囲や個数のずれ",
            "印の個数、位置、範囲を確認してください。",
            "Python は 0 から数え、range やスライスは終点の手前で止まります。小さな入力で、必要な最初と最後の値を書き出し、見比べてください。",
        ),
    ),
    Slip.NUMBER: explanation(
        (
            "A wrong constant",
            "check the marked number.",
            "Compare it with the task, and ask what it stands for.",
        ),
        (
            "定数の誤り",
            "印の数値を確認してください。",
            "課題文と見比べ、何を表す数かを考えてください。",
        ),
    ),
    Slip.FIXED_NUMBER: explanation(
        (
            "A number fixed in the code",
            "check whether the marked number should depend on the arguments.",
            "A fixed number may suit the lesson's data, but your function must work for any input.",
        ),
        (
            "数値の直書き",
            "印の数値が、引数によって変わるべき値でないか確認してください。",
            "固定した数値がレッスンのデータには合っていても、関数はどんな入力でも動く必要があります。",
        ),
    ),
    Slip.SIZE: explanation(
        (
            "The wrong thing counted",
            "check what the marked size counts.",
            "Ask what the task counts here: rows, columns, groups, or only some of them, and whether that is the same in every round. `len` counts a table's rows, but a dict's keys.",
        ),
        (
            "数える対象の誤り",
            "印のサイズが何を数えているか確認してください。",
            "ここで数えるのは行、列、グループ、その一部のどれか、また毎回同じ数かを考えてください。`len` は、表なら行数、辞書ならキーの数です。",
        ),
    ),
    Slip.FUNCTION: explanation(
        (
            "A similar function",
            "check that the marked call computes just what is needed.",
            "Similar functions are easily mixed up. Read in its help exactly what it returns, and compare that with the task's own words.",
        ),
        (
            "似た関数との取り違え",
            "印の関数が、必要な値そのものを計算しているか確認してください。",
            "似た関数は取り違えやすいものです。何を返す関数かをヘルプで確かめ、課題文の表現と見比べてください。",
        ),
    ),
    Slip.OPTION: explanation(
        (
            "A wrong option or default",
            "check the options of the marked call.",
            "A default may not be what you expect. Read its help, and try it alone on a small input.",
        ),
        (
            "オプションや既定値の誤り",
            "印の部分のオプションを確認してください。",
            "既定の動作が思っているものと違うかもしれません。ヘルプを読み、小さな入力で単独に試してください。",
        ),
    ),
    Slip.POWER: explanation(
        (
            "A square or root missing or extra",
            "check the power of the marked part.",
            "Check the formula for a square or a square root that you have left out or added. On the log scale, that is a factor of 2 or one half.",
        ),
        (
            "二乗や平方根の過不足",
            "印の部分の次数を確認してください。",
            "二乗や平方根が抜けていないか、余分でないかを式と見比べましょう。対数の尺度では、2 倍や 2 分の 1 に当たります。",
        ),
    ),
    Slip.LOGARITHM: explanation(
        (
            "Log scale and plain scale mixed",
            "check whether the marked part should be on the log scale.",
            "Decide for each value whether it is a logarithm or not, and which of the two the next step expects. On the log scale a product becomes a sum.",
        ),
        (
            "対数の尺度との混同",
            "印の部分を対数の尺度で扱うべきか確認してください。",
            "それぞれの値が対数かどうか、次の処理がどちらを前提にしているかを確認してください。対数の尺度では、積は和になります。",
        ),
    ),
    Slip.ABSOLUTE: explanation(
        (
            "Size and signed value mixed",
            "check how the marked part treats negative values.",
            "Check whether the task wants the value with its sign, its absolute size or its square.",
        ),
        (
            "絶対値の扱いの誤り",
            "印の部分で、負の値の扱いを確認してください。",
            "課題が求めているのは符号つきの値、絶対値、二乗のどれかを確認してください。",
        ),
    ),
    Slip.SCALE: explanation(
        (
            "A missing factor or divisor",
            "check what the marked part is multiplied or divided by.",
            "Look in the formula for a factor or a divisor, such as a count, that your code lacks. On the log scale, dividing is subtracting.",
        ),
        (
            "係数や除数の欠落",
            "印の部分の倍率を確認してください。",
            "個数など、式にあってコードにない係数や除数を探してください。対数の尺度では、割り算は引き算になります。",
        ),
    ),
    Slip.SUMMARY: explanation(
        (
            "A sum or mean missing or extra",
            "check whether the marked part should be one value or several.",
            "Decide whether that step needs each value separately, or all of them combined into one.",
        ),
        (
            "合計や平均の過不足",
            "印の部分が 1 つの値か複数の値かを確認してください。",
            "その段階で必要なのは個々の値か、1 つにまとめた値かを考えてください。",
        ),
    ),
    Slip.EXTRA: explanation(
        (
            "A step too many",
            "check whether the marked step or term belongs there.",
            "Find what it stands for in the task. Another step may already take care of it, or it may never be undone.",
        ),
        (
            "余分な処理",
            "印の処理や項が、そこに必要か確認してください。",
            "課題のどの部分に当たるかを確かめてください。別の処理ですでに済んでいるか、あとで元に戻していないのかもしれません。",
        ),
    ),
    Slip.MISSING_TERM: explanation(
        (
            "A term missing or left in",
            "check whether the marked value has a term or a factor too few or too many.",
            "Something that your code already works out would mend it. Look for a part of the formula that you left out, or for something added, subtracted or scaled on the way that is never undone.",
        ),
        (
            "項の過不足",
            "印の値に、項や係数の過不足がないか確認してください。",
            "すでに計算している値で補えます。式の一部が抜けていないか、途中で足したり引いたり割ったりした分を戻し忘れていないか確認してください。",
        ),
    ),
    Slip.ROUNDING: explanation(
        (
            "Rounded the wrong way",
            "check which way the marked number is rounded.",
            "Up, down and to the nearest give different whole numbers, and `int` cuts the fraction off. Read which the task asks for.",
        ),
        (
            "丸め方の誤り",
            "印の数値の丸め方を確認してください。",
            "切り上げ、切り捨て、四捨五入では結果が違い、`int` は小数部分を捨てます。課題がどれを求めているか読み直しましょう。",
        ),
    ),
    **LIBRARY_SLIPS,
    **LOOP_SLIPS,
    **ROW_SLIPS,
}
