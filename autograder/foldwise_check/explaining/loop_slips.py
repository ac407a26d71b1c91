"""The words for slips in loops, and in values that outlive their use. See `slips`."""

from foldwise_check.editing.edit import Slip
from foldwise_check.verdict import explanation

LOOP_SLIPS = {
    Slip.INDENTATION: explanation(
        (
            "Wrong indentation",
            "the marked line is indented to the wrong depth.",
            "Decide whether it should run in every round of the loop or branch above it, or once afterwards.",
        ),
        (
            "インデントの誤り",
            "印の行のインデントが違います。",
            "直前のループや分岐の中で毎回実行するのか、終わってから 1 回だけ実行するのかを考えてください。",
        ),
    ),
    Slip.EARLY_RETURN: explanation(
        (
            "`return` inside a loop",
            "`return` stands inside the loop.",
            "The function ends in the first round, so the others never run. Check the indentation.",
        ),
        (
            "ループ内の `return`",
            "`return` がループの中にあります。",
            "1 回目で関数が終わるので、残りは実行されません。インデントを確認してください。",
        ),
    ),
    Slip.NOT_RESET: explanation(
        (
            "State left over in a loop",
            "the marked step is done only once, before the loop.",
            "So the rounds share what it made, with any changes that they make to it. Ask what must start afresh in each round.",
        ),
        (
            "ループで前回の値が残る",
            "印の処理は、ループの前に 1 回しか行われません。",
            "そのため、そこで作ったものを、途中の変更も含めてすべての回が共有します。毎回やり直すべきものは何かを考えてください。",
        ),
    ),
    Slip.RESET: explanation(
        (
            "A step repeated in a loop",
            "the marked step is done again in every round of the loop.",
            "That throws away or changes what the earlier rounds used. Ask what should happen only once.",
        ),
        (
            "ループ内でのやり直し",
            "印の処理が、ループの中で毎回やり直されています。",
            "前の回の内容が捨てられたり変わったりします。1 回だけ行うべきものは何かを考えてください。",
        ),
    ),
    Slip.OVERWRITTEN: explanation(
        (
            "Overwritten in a loop",
            "each round of the loop overwrites this value.",
            "Only the last round counts in the end. Combine each new value with those before it.",
        ),
        (
            "ループ内での上書き",
            "ループのたびに、この値が上書きされています。",
            "最後の 1 回の値しか残りません。新しい値をそれまでの値と合わせてください。",
        ),
    ),
    Slip.NOT_UPDATED: explanation(
        (
            "A value is not updated",
            "the marked value is not kept up to date as the loop goes on.",
            "Later rounds still use an old value. Think what one round must hand on to the next, such as the previous item or the best so far.",
        ),
        (
            "ループ内での更新漏れ",
            "ループが進んでも、印の値が更新されません。",
            "あとの回でも古い値を使っています。直前の値やそれまでの最良値など、次の回に引き継ぐべきものは何かを考えてください。",
        ),
    ),
    Slip.NO_BREAK: explanation(
        (
            "The last match instead of the first",
            "the loop goes on after this condition is first met.",
            "A later match then replaces the earlier one. Check which of them the task wants.",
        ),
        (
            "最初ではなく最後の該当",
            "この条件が最初に成り立ったあとも、ループが続きます。",
            "あとで該当したものが前のものを置き換えます。課題が求めているのはどちらか確認してください。",
        ),
    ),
    Slip.DISCARDED: explanation(
        (
            "A result thrown away",
            "the result of the marked call is thrown away.",
            "It returns a new value and leaves the old one as it was, so this line has no effect.",
        ),
        (
            "戻り値を使っていない",
            "印の呼び出しの結果が捨てられています。",
            "この関数は新しい値を返し、元の値は変えません。そのため、この行には効果がありません。",
        ),
    ),
    Slip.BRANCH: explanation(
        (
            "Branches that overlap",
            "the marked condition is not tied to the one before it as it should be.",
            "A second `if` is tested even when the first held, and an `else` belongs only to the nearest. Follow one value of each kind through the branches.",
        ),
        (
            "条件分岐の重なり",
            "印の条件と、その前の条件とのつながり方が違います。",
            "2 つ目の `if` は 1 つ目が成り立っても判定され、`else` は直前の条件にだけ対応します。各場合の値を 1 つずつ、分岐に沿ってたどってください。",
        ),
    ),
    Slip.USED_UP: explanation(
        (
            "A generator used twice",
            "the marked value can be gone through only once.",
            "It is a generator, so the first loop over it uses it up, and later loops find it empty. Keep its items if you need them again.",
        ),
        (
            "ジェネレータの再利用",
            "印の値は、1 回しかたどれません。",
            "ジェネレータなので最初のループで使い切られ、あとのループでは空になります。再び使うなら、中身を保存してください。",
        ),
    ),
    Slip.SHARED: explanation(
        (
            "Two names for one array",
            "the marked value is shared, not copied.",
            "Changing an array or a list in place changes it under each of its names, so an earlier value is lost.",
        ),
        (
            "同じ配列の共有",
            "印の値はコピーされず、共有されています。",
            "配列やリストをその場で書き換えると、同じものを指すすべての変数が変わり、元の値が失われます。",
        ),
    ),
    Slip.SHARED_LIST: explanation(
        (
            "One list in several places",
            "the marked code makes one list, array or dictionary, and puts that same one in several places.",
            "A change through one name or row shows in all the others. Check whether each needs its own.",
        ),
        (
            "1 つのリストを共有",
            "印のコードは、1 つのリスト、配列、辞書を複数の場所で共有しています。",
            "1 つの名前や行から変更すると、ほかのすべてにも反映されます。別々に作る必要がないか確認してください。",
        ),
    ),
    Slip.LEFTOVER: explanation(
        (
            "A value left over from a loop",
            "the marked variable is used after the loop that sets it has ended.",
            "Here it holds only what the last round of that loop left in it, as does everything else that each round sets. Check whether the last round is the one that you mean.",
        ),
        (
            "ループの残りの値を使用",
            "印の変数を、値を入れたループが終わったあとで使っています。",
            "毎回代入するほかの変数と同じく、ここではそのループの最後の回の値しか入っていません。必要なのが最後の回の値かどうか確認してください。",
        ),
    ),
    Slip.START: explanation(
        (
            "A wrong starting value",
            "check the marked starting value.",
            "The loop builds on it, so it takes part in the result. A total must start from nothing, which on the log scale is not 0. "
            "The best so far must lose to any real candidate, even a negative or a very large one.",
        ),
        (
            "初期値の誤り",
            "印の初期値を確認してください。",
            "ループはこの値から始まるので、初期値も結果に入ります。合計なら何も加えない値（対数の尺度では 0 ではありません）、"
            "それまでの最良値なら、負の値や非常に大きな値も含めてどの候補にも負ける値である必要があります。",
        ),
    ),
}
