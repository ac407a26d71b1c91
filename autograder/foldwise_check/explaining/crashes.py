"""The usual errors of Python, NumPy and pandas, in a learner's words."""

import re

from foldwise_check.editing.edit import Slip
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.text import Text
from foldwise_check.verdict import Explanation, explanation

R_NAMES = "TRUE|FALSE|NULL|Inf|length|nrow|ncol|c|seq|rep|sd|cbind|rbind|which|sample|solve|lm|setdiff"

OUT_OF_RANGE = Text(
    "Positions run from 0 to one less than the size. Either the index is not the one that you mean, or what it looks into is shorter than you think: print both.",
    "位置は 0 から要素数 - 1 までです。添字が意図した値でないか、配列やリストが思ったより短いかのどちらかです。両方を表示して確かめてください。",
)

# An error shows what went wrong on its line, and not why. So the words say what happened, and what to check.
# The first pattern that is found in "Error: message" wins. Its named groups fill in the words.
TRANSLATIONS = {
    r"bitwise_xor|for \^|'r?xor_?'": SLIPS[Slip.CARET],
    rf"NameError: name '(?P<name>{R_NAMES})'": explanation(
        (
            "An undefined name",
            "`{name}` is not defined in Python.",
            "If you mean R's `{name}`, look for its counterpart in Python or NumPy. Otherwise, check the spelling.",
        ),
        (
            "未定義の名前",
            "`{name}` は Python では定義されていません。",
            "R の `{name}` のつもりであれば、Python や NumPy で対応するものを探してください。そうでなければ綴りを確認してください。",
        ),
    ),
    r"NameError: name '(?P<name>\w+)'": explanation(
        (
            "An undefined name",
            "`{name}` is not defined.",
            "Check its spelling. If it is a library's function, it needs an import or a prefix such as `np.`. Nothing from another notebook is defined in this one.",
        ),
        (
            "未定義の名前",
            "`{name}` が定義されていません。",
            "綴りを確認してください。ライブラリの関数なら、import か `np.` などの接頭辞が必要です。別のノートブックで定義したものは使えません。",
        ),
    ),
    r"UnboundLocalError: .*'(?P<name>\w+)'": explanation(
        (
            "A variable with no value yet",
            "`{name}` is used before it has a value.",
            "Check that a line which sets it always runs first, also when a loop or a condition is skipped.",
        ),
        (
            "値を入れる前の変数",
            "値を入れる前に `{name}` を使っています。",
            "ループや条件が実行されない場合も含めて、値を入れる行が必ず先に実行されるか確認してください。",
        ),
    ),
    r"index (?P<index>-?\d+) is out of bounds for axis \d with size (?P<size>\d+)": explanation(
        (
            "A position that does not exist",
            "position {index} is asked for on an axis of size {size}.",
            OUT_OF_RANGE.en,
        ),
        ("範囲外の添字", "大きさが {size} の軸で、位置 {index} を指定しています。", OUT_OF_RANGE.ja),
    ),
    r"IndexError: .*(out of bounds|out of range|out-of-bounds)": explanation(
        ("A position that does not exist", "an index points outside the array or list.", OUT_OF_RANGE.en),
        ("範囲外の添字", "添字が配列やリストの範囲を超えています。", OUT_OF_RANGE.ja),
    ),
    r"fit was given 0 rows of X and 0 values": explanation(
        (
            "No rows to fit",
            "no rows at all are left for `fit`.",
            "Follow the steps that choose the training rows, in their order, and print what each leaves. The cause may be a cut that is made before a filter, or a mask kept from an earlier round.",
        ),
        (
            "学習する行がない",
            "`fit` に渡す行が 1 つも残っていません。",
            "訓練用の行を選ぶ処理を順にたどり、それぞれのあとに残る行を表示してください。絞り込む前に切り出していないか、前の回のマスクが残っていないかを確認しましょう。",
        ),
    ),
    r"fit was given (?P<rows>\d+) rows of X and (?P<values>\d+) values": explanation(
        (
            "X and y do not match",
            "`fit` gets {rows} rows of X and {values} values of y.",
            "It needs at least one row, and one value for each row. Select the same rows from both, and check that X is still a table with one row for each observation.",
        ),
        (
            "X と y の行数の不一致",
            "`fit` に渡された X は {rows} 行、y は {values} 個です。",
            "1 行以上のデータと、各行に 1 つの y が必要です。両方から同じ行を選び、X が観測ごとに 1 行の表のままか確認してください。",
        ),
    ),
    r"predict was given shape": explanation(
        (
            "Other columns in predicting",
            "`predict` gets another number of columns than `fit` did.",
            "Prepare the rows to predict exactly as you prepared the training rows. A single row must still be a table.",
        ),
        (
            "学習と予測で列が違う",
            "`predict` に渡した列の数が、`fit` のときと違います。",
            "予測する行にも、訓練データと同じ前処理をしてください。1 行だけでも表の形が必要です。",
        ),
    ),
    r"predict was called before fit": explanation(
        (
            "Predicting before fitting",
            "a learner is asked to predict before it has been fitted.",
            "Check that the very object which predicts was fitted first.",
        ),
        (
            "学習前の予測",
            "学習していない学習器で予測しています。",
            "予測に使うオブジェクトそのものを先に学習させたか確認してください。",
        ),
    ),
    r"broadcast|shape mismatch|mismatch in its core dimension|not aligned|boolean index did not match": explanation(
        (
            "Shapes that do not line up",
            "two arrays have shapes that do not fit together.",
            "NumPy lines shapes up from the last axis, where the sizes must be equal or 1; "
            "a matrix product needs equal inner sizes. Check what each axis stands for, and whether both arrays cover the same rows.",
        ),
        (
            "配列の形の不一致",
            "2 つの配列の形が合いません。",
            "NumPy は最後の軸から形を合わせ、大きさが等しいか 1 である必要があります。"
            "行列の積では内側の大きさが等しくなければなりません。各軸の意味と、両方が同じ行を対象にしているかを確認してください。",
        ),
    ),
    r"inhomogeneous|setting an array element with a seq|must have (the )?same|must match exactly|zero-dimensional arrays|equal division": explanation(
        (
            "Pieces whose sizes do not fit",
            "the sizes of the pieces on this line do not fit what is done with them.",
            "An array needs rows of one length, and one element holds one number. Print the size of each piece; the last may be shorter.",
        ),
        (
            "大きさのそろわない配列",
            "この行で扱っているものの大きさが、その処理に合いません。",
            "配列の各行は同じ長さで、1 つの要素には 1 つの数しか入りません。それぞれの大きさを表示してください。最後のものだけ短いこともあります。",
        ),
    ),
    r"truth value of an? ": explanation(
        (
            "An array as a condition",
            "a whole array stands where one yes or no is needed.",
            "`if`, `and`, `or`, `min` and `max` compare single values. Decide whether you mean any element, all of them, or each separately.",
        ),
        (
            "配列を条件に使用",
            "真偽値が 1 つ必要な場所に、配列全体があります。",
            "`if`、`and`、`or`、`min`、`max` は 1 つずつの値を比べます。いずれかの要素か、すべての要素か、要素ごとかを決めてください。",
        ),
    ),
    r"(only|not) .*integer scalar arrays|list indices must be|unsupported operand .*'list'|can't multiply sequence"
    r"|can only concatenate list|bad operand .*'list'|'list' object has no|between instances of 'list'": explanation(
        (
            "A list or an array where it cannot be used",
            "a plain list is used as if it were an array, or an array as one whole number.",
            "A list has no arithmetic, no `.mean()` and no indexing by several rows. Check the type of each value on this line.",
        ),
        (
            "リストや配列を使えない場所で使用",
            "リストを配列のように使っているか、配列を 1 つの整数のように使っています。",
            "リストでは、算術演算、`.mean()`、複数行の指定はできません。この行の値の型を確認してください。",
        ),
    ),
    r"cannot be interpreted as an integer|slice indices must be|only integers, slices|must be of integer": explanation(
        (
            "No integer for a position",
            "something that is not an integer is given where a position, a size or an axis is expected.",
            "`/`, `np.floor`, `np.round` and an empty array all give floats, even when the value is whole. Check the type of what you count or index with.",
        ),
        (
            "位置や個数が整数でない",
            "位置、個数、軸を指定する場所に、整数でないものが渡されています。",
            "`/`、`np.floor`、`np.round` の結果や空の配列は、値が整数でも浮動小数点型です。個数や添字に使っている値の型を確認してください。",
        ),
    ),
    r"'NoneType'|iteration over a 0-d": explanation(
        (
            "None or one number where more is needed",
            "a value on this line is `None`, or a single number.",
            "`shuffle`, `sort` and `append` work in place and return `None`, as does a function with no `return`. An argument may be `None` too.",
        ),
        (
            "None や 1 つの数を配列として使用",
            "この行の値が `None` か、1 つの数になっています。",
            "`shuffle`、`sort`、`append` はその場で書き換えて `None` を返します。`return` のない関数も同じです。引数が `None` のこともあります。",
        ),
    ),
    r"^KeyError|InvalidIndexError": explanation(
        (
            "A label that does not exist",
            "something is looked up by a label that is not there.",
            "A dict and pandas' `[]`, `.loc` and `.drop` go by label, not by position, and `[]` on a DataFrame picks columns.",
        ),
        (
            "存在しないラベル",
            "存在しないラベルで検索しています。",
            "辞書や pandas の `[]`、`.loc`、`.drop` は位置ではなくラベルで探します。DataFrame の `[]` は列を選びます。",
        ),
    ),
    r"too many indices|AxisError|invalid index to scalar|tuple index|dimensional array given|Expected 2D": explanation(
        (
            "Fewer axes than expected",
            "an array has fewer axes than this line assumes.",
            "Taking one row, or a sum or a mean, removes an axis. Print the shape.",
        ),
        (
            "軸の数の不足",
            "配列の軸の数が、この行の想定より少なくなっています。",
            "1 行を取り出したり、合計や平均をとったりすると軸が減ります。形を表示してください。",
        ),
    ),
    r"values to unpack|cannot unpack": explanation(
        (
            "Unpacking the wrong number of values",
            "the names on the left do not match the number of values on the right.",
            "Print what the right side gives. Looping over a dict gives only its keys.",
        ),
        (
            "受け取る値の個数の誤り",
            "左辺の変数の数と、右辺の値の数が合いません。",
            "右辺の値を表示してください。辞書をそのままループすると、キーだけが得られます。",
        ),
    ),
    r"(length-1|size-1|0-dimensional) arrays can be converted": explanation(
        (
            "An array where one number is needed",
            "an array is given to something that takes one number.",
            "`math`'s functions, `int` and `float` take single numbers; NumPy's functions work on each element.",
        ),
        (
            "数が必要な場所に配列",
            "1 つの数を受け取る処理に、配列を渡しています。",
            "`math` の関数や `int`、`float` は 1 つの数しか受け取れません。NumPy の関数なら要素ごとに計算できます。",
        ),
    ),
    r"Cannot cast ufunc": explanation(
        (
            "An array of whole numbers",
            "an array is changed in place, and its type cannot hold the new values.",
            "An array of whole numbers cannot take fractions. Check its `dtype`, which may come from the array that it is modelled on.",
        ),
        (
            "整数型の配列",
            "配列をその場で書き換えようとしていますが、その型には新しい値が入りません。",
            "整数型の配列に小数は入りません。`dtype` を確認してください。元にした配列の型を引き継ぐことがあります。",
        ),
    ),
    r"object is not (callable|subscriptable)|'(builtin_function_or_)?method'": explanation(
        (
            "Calls and indices mixed up",
            "something is called or indexed that cannot be.",
            "Round brackets call a function, and square ones pick elements. Look for a missing `()` or `*`, or a variable that has taken a function's name.",
        ),
        (
            "呼び出しと添字の混同",
            "呼び出せないものを呼び出しているか、添字を付けられないものに付けています。",
            "丸括弧は関数の呼び出し、角括弧は要素の指定です。`()` や `*` の抜け、関数と同じ名前の変数がないか確認してください。",
        ),
    ),
    r"'(?P<type>[\w.]+)' object has no attribute '(?P<name>\w+)'": explanation(
        (
            "Another type than expected",
            "a value of type `{type}` has no `.{name}`.",
            "The value is not the kind of thing that this line takes it for, or the name is misspelt. The task says what each argument is.",
        ),
        (
            "想定と違う型",
            "`{type}` 型の値に `.{name}` はありません。",
            "値の型がこの行の想定と違うか、綴りの誤りです。引数の型は課題文に書かれています。",
        ),
    ),
    r"positional arguments?|unexpected keyword": explanation(
        (
            "A call with the wrong arguments",
            "a function is called with arguments that it does not take.",
            "Keep the first line of your function as it was given, and check the help of any function that you call.",
        ),
        (
            "引数の合わない呼び出し",
            "関数の呼び出しで、引数が合っていません。",
            "自分の関数の 1 行目は配布されたままにし、使っている関数の引数はヘルプで確認してください。",
        ),
    ),
}


def translate(error: str, message: str) -> Explanation | None:
    for pattern, words in TRANSLATIONS.items():
        if found := re.search(pattern, f"{error}: {message}"[:500]):
            return words.fill(**found.groupdict())
    return None
