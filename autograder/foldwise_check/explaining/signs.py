"""What to say about a habit in the code, or an assumption about the rows."""

from foldwise_check.clues import Sign
from foldwise_check.editing.edit import Slip
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.verdict import explanation

SIGNS = {
    Sign.SORTED_ROWS: explanation(
        (
            "Rows assumed to be sorted",
            "your function is right once the rows are sorted by `{name}`, but not in the order given.",
            "Labels may first appear in any order, and their rows may be scattered. "
            "Look for a step that takes the groups in the order of their appearance, or that builds or reads values group by group and then lines them up with the rows as given.",
        ),
        (
            "行が整列済みだと仮定",
            "行を `{name}` の順に並べ替えると正しい結果になりますが、元の順序のままでは違います。",
            "ラベルが現れる順序は決まっておらず、同じラベルの行が隣り合うとも限りません。グループを出現順に扱っていないか、また、グループごとに作った値や読んだ値を、そのまま元の行の順と対応させていないか確認してください。",
        ),
    ),
    Sign.SORTED_FOLDS: explanation(
        (
            "Folds assumed to be blocks",
            "your function is right once `{name}` holds consecutive blocks of rows in order, but not as it is given.",
            "A fold may hold any rows. Values that are collected fold by fold are not in the order of the rows, so use each fold's own row numbers.",
        ),
        (
            "フォールドが連続した行だと仮定",
            "`{name}` が連続した行を順に区切ったものなら正しい結果になりますが、元のままでは違います。",
            "フォールドにはどの行でも入ります。フォールドごとに集めた値は行の順には並ばないので、各フォールドの行番号を使ってください。",
        ),
    ),
    Sign.SORTED_NUMBERS: explanation(
        (
            "Right only for numbers in increasing order",
            "your function is right once the numbers in `{name}` are sorted, but not in the order given.",
            "Check whether a step relies on their order. For example, a mask picks rows in the table's order, and row numbers pick them in their own.",
        ),
        (
            "昇順の番号でだけ正しい",
            "`{name}` の数を昇順に並べ替えると正しい結果になりますが、元の順序のままでは違います。",
            "その順序を当てにしている処理がないか確認してください。たとえば、マスクは表の順に、行番号はその並びの順に行を取り出します。",
        ),
    ),
    Sign.PLAIN_LABELS: explanation(
        (
            "Right only for labels that count from 0",
            "your function is right once the labels in `{name}` are renumbered 0, 1, 2 and so on, but not as they are given.",
            "Labels may start anywhere and have gaps. Check whether a step uses them as positions or as a count, or relies on the order in which they come.",
        ),
        (
            "0 からの連番のラベルでだけ正しい",
            "`{name}` のラベルを 0, 1, 2, … に付け直すと正しい結果になりますが、元のままでは違います。",
            "ラベルは何から始まってもよく、飛び飛びのこともあります。位置や個数として使っていないか、取り出される順序を当てにしていないか確認してください。",
        ),
    ),
    Sign.PLAIN_INDEX: explanation(
        (
            "A label for a position",
            "your function is right once the index of `{name}` is 0, 1, 2 and so on, but not as it is given.",
            "pandas goes by label in `[]`, `.loc`, `.drop` and arithmetic, and by position in `.iloc`. Use one way of finding rows throughout.",
        ),
        (
            "位置ではなくラベル",
            "`{name}` のインデックスが 0, 1, 2, … なら正しい結果になりますが、元のままでは違います。",
            "pandas の `[]`、`.loc`、`.drop` と演算はラベルで、`.iloc` は位置で行を探します。行の指定方法を統一してください。",
        ),
    ),
    Sign.CARET: SLIPS[Slip.CARET],
    Sign.EARLY_RETURN: SLIPS[Slip.EARLY_RETURN],
    Sign.OUTSIDE_VARIABLE: explanation(
        (
            "A name from outside the function",
            "`{name}` comes from the notebook, and is not an argument.",
            "It keeps its value whatever your function is given, and from one call to the next. Use the arguments, and variables made inside the function.",
        ),
        (
            "関数の外の変数を使用",
            "`{name}` は引数ではなく、ノートブックの変数です。",
            "関数に何を渡しても変わらず、前回の呼び出しの値も残ります。引数と、関数の中で作った変数を使ってください。",
        ),
    ),
    Sign.KEPT_DEFAULT: explanation(
        (
            "A default that remembers",
            "the default value of `{name}` is made once and shared by all calls.",
            "What one call adds to it is still there in the next. Make it inside the function.",
        ),
        (
            "既定値に前回の内容が残る",
            "`{name}` の既定値は 1 回だけ作られ、すべての呼び出しで共有されます。",
            "追加した内容が次の呼び出しにも残ります。関数の中で作ってください。",
        ),
    ),
    Sign.SHARED_LIST: SLIPS[Slip.SHARED_LIST],
    Sign.SORTED_IN_PLACE: explanation(
        (
            "Sorted in place",
            "`{name}` is sorted in place, and the next round goes on with it.",
            "Its earlier order is lost, so its first item is now the smallest, not the oldest. Check whether a later step needs that order.",
        ),
        (
            "その場での並べ替え",
            "`{name}` そのものを並べ替え、次の回でもそれを使っています。",
            "元の順序は失われ、先頭は最も古い値ではなく最小の値になります。あとの処理で元の順序が必要でないか確認してください。",
        ),
    ),
    Sign.OVERWRITTEN_ARGUMENT: explanation(
        (
            "An argument overwritten in a loop",
            "the argument `{name}` is overwritten inside the loop.",
            "From the second round on, the loop works on what the round before has left, and not on what was passed in. Check which of the two each round needs.",
        ),
        (
            "ループ内で引数を上書き",
            "ループの中で引数 `{name}` を上書きしています。",
            "2 回目以降は、渡された値ではなく前の回の結果を使うことになります。各回でどちらが必要か確認してください。",
        ),
    ),
    Sign.LEFTOVER: SLIPS[Slip.LEFTOVER],
    Sign.UNEQUAL_ZIP: explanation(
        (
            "`zip` over unequal lengths",
            "on the input below, `zip` is given sequences of different lengths.",
            "It pairs first with first and second with second, and silently stops at the end of the shortest. Check which pairs the task needs, and how many.",
        ),
        (
            "長さの違う列に `zip` を使用",
            "下の入力では、`zip` に長さの違う列が渡されます。",
            "`zip` は 1 番目どうし、2 番目どうしを組にし、短いほうが尽きると警告なしに止まります。課題に必要な組とその個数を確認してください。",
        ),
    ),
    Sign.SHUFFLED_APART: explanation(
        (
            "Arrays shuffled apart",
            "the marked calls shuffle two arguments separately.",
            "Each call draws an order of its own, so a row of one no longer stands beside its row of the other. Check whether they must stay paired.",
        ),
        (
            "配列を別々にシャッフル",
            "印の呼び出しは、2 つの引数を別々にシャッフルしています。",
            "呼び出すたびに違う順序になるので、行どうしの対応が崩れます。対応を保つ必要がないか確認してください。",
        ),
    ),
    Sign.NO_EFFECT: explanation(
        (
            "A line with no effect",
            "the marked line works out a value and does nothing with it.",
            "Check whether it should be stored, or should continue the line above. A formula runs on to the next line only inside brackets.",
        ),
        (
            "効果のない行",
            "印の行は値を計算するだけで、その値を使っていません。",
            "代入のし忘れか、前の行の続きのつもりではないか確認してください。式が次の行へ続くのは、括弧の中だけです。",
        ),
    ),
    Sign.INCLUSIVE: explanation(
        (
            "`.loc` includes its end",
            "a slice with `.loc` includes its last label.",
            "Other slices stop just before their end, so check that this one does not take a row too many. Print the first and last rows of each part.",
        ),
        (
            "`.loc` は終点を含む",
            "`.loc` のスライスは、終点のラベルも含みます。",
            "ほかのスライスは終点の手前で止まるので、1 行多く取っていないか、各部分の最初と最後の行を表示して確かめてください。",
        ),
    ),
    Sign.FIRST_EQUAL: explanation(
        (
            "A row looked up by its value",
            "the marked call finds the first item with that value, and the input below has equal values.",
            "For the later of two equal values it finds the earlier row. Check whether it should go by position.",
        ),
        (
            "値による行の検索",
            "印の呼び出しはその値を持つ最初の要素を探しますが、下の入力には同じ値があります。",
            "同じ値が 2 つあると、後ろの行のつもりでも前の行が見つかります。位置で指定すべきではないか確認してください。",
        ),
    ),
    Sign.FLOOR: explanation(
        (
            "A floor under a logarithm",
            "your result holds the logarithm of the marked tiny number.",
            "Values far below it, and those that have underflowed to 0, all get that same logarithm. Staying on the log scale needs no such guard.",
        ),
        (
            "対数の下限による打ち切り",
            "結果に、印の微小な数の対数がそのまま現れています。",
            "それよりずっと小さい値や、アンダーフローで 0 になった値は、すべて同じ対数になります。対数の尺度のまま計算すれば、この対策は要りません。",
        ),
    ),
    Sign.FIRST_NAN: explanation(
        (
            "NaN",
            "the first NaN (not a number) appears here, in `{name}`.",
            "It spreads to all that is computed from it. Look for a mean of nothing, 0 / 0, a root or logarithm of a negative number, or pandas rows with no partner.",
        ),
        (
            "NaN の発生",
            "ここで `{name}` に最初の NaN（非数）が生じます。",
            "NaN は、それを使う計算すべてに広がります。空の配列の平均、0 / 0、負の数の平方根や対数、pandas で対応する行がない場合を疑ってください。",
        ),
    ),
    Sign.UNUSED_ARGUMENT: explanation(
        (
            "An argument is not used",
            "your function never uses its argument `{name}`.",
            "Read in the task what it is for, and find the step that should depend on it.",
        ),
        (
            "引数を使っていない",
            "引数 `{name}` が一度も使われていません。",
            "課題文でその役割を確かめ、どの処理で使うべきかを考えてください。",
        ),
    ),
    Sign.UNUSED_VARIABLE: explanation(
        (
            "A variable is not used",
            "`{name}` is computed but never used.",
            "Find the later step that was meant to use it.",
        ),
        (
            "変数を使っていない",
            "`{name}` を計算していますが、使われていません。",
            "あとのどの処理で使うつもりだったかを確認してください。",
        ),
    ),
}
