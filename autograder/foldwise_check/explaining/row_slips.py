"""The words for slips in choosing rows. See `slips`."""

from foldwise_check.editing.edit import Slip
from foldwise_check.verdict import explanation

ROW_SLIPS = {
    Slip.REPEATS: explanation(
        (
            "Repeated values",
            "the marked values hold repeats.",
            "Whatever is repeated there is used that many times. Check where the repeats come from, and whether this step should take each only once.",
        ),
        (
            "値の重複",
            "印の値には重複があります。",
            "重複した値は、その回数だけ使われます。重複がどこで生じたか、ここでは 1 回ずつ扱うべきではないかを確認してください。",
        ),
    ),
    Slip.ROWS: explanation(
        (
            "The wrong rows or columns",
            "check which rows or columns the marked part takes.",
            "Ask which ones this step needs: all of them or only some, and rows or columns.",
        ),
        (
            "行や列の選び方の誤り",
            "印の部分で、使う行や列を確認してください。",
            "この段階で必要なのは全部か一部か、行か列かを考えてください。",
        ),
    ),
    Slip.NEGATIVE_INDEX: explanation(
        (
            "R's negative index",
            "`-` or `~` on row numbers does not drop those rows.",
            "In R a minus sign does. NumPy counts from the end instead, and so picks a few unrelated rows. Index with the rows that you want to keep.",
        ),
        (
            "R 流の負の添字",
            "行番号に `-` や `~` を付けても、その行は除かれません。",
            "R では負の添字で行を除けますが、NumPy では末尾から数えた無関係な行が選ばれます。残したい行を指定してください。",
        ),
    ),
    Slip.MASKED: explanation(
        (
            "A mean over too many rows",
            "the marked mean is taken over all the rows.",
            "Rows that fail the condition become 0 or `False`, but still count in the divisor. Ask which rows this mean should be over.",
        ),
        (
            "平均をとる行が多すぎる",
            "印の平均は、すべての行についてとられています。",
            "条件を満たさない行は 0 や `False` になるだけで、分母には数えられます。どの行について平均すべきか考えてください。",
        ),
    ),
    Slip.SUBSET: explanation(
        (
            "Positions in a subset for row numbers",
            "the marked part numbers the selected rows afresh, from 0.",
            "Positions in a selected or shuffled copy are not row numbers in the whole data, and nor does a count say where rows stand. Check which numbers the later steps need.",
        ),
        (
            "行番号ではなく部分の中の位置",
            "印の部分では、選んだ行に 0 から番号を付け直しています。",
            "抽出やシャッフルをしたあとの位置は、データ全体での行番号とは別物です。個数からも行の位置は分かりません。あとの処理に必要なのはどの番号か確認してください。",
        ),
    ),
    Slip.POSITION: explanation(
        (
            "A position for a value",
            "the marked part is a position, where the thing at that position is needed.",
            "The two agree only if the list happens to be 0, 1, 2 and so on.",
        ),
        (
            "値ではなく位置",
            "印の部分は位置ですが、必要なのはその位置にある値です。",
            "両者が一致するのは、並びがたまたま 0, 1, 2, … のときだけです。",
        ),
    ),
    Slip.LABEL: explanation(
        (
            "A label for a position",
            "the marked part looks a row up by its label, not its position.",
            "A pandas index need not be 0, 1, 2 and so on. Use one way of finding rows throughout.",
        ),
        (
            "位置ではなくラベル",
            "印の部分は、行を位置ではなくラベルで探しています。",
            "pandas のインデックスは 0, 1, 2, … とは限りません。行の指定方法を統一してください。",
        ),
    ),
    Slip.ITEM: explanation(
        (
            "An item for its position",
            "the marked variable is the loop's item itself, where its position in the loop is needed.",
            "Labels may start anywhere and have gaps, and a shuffle changes where they stand, not what they are. Count the rounds.",
        ),
        (
            "位置ではなく要素の値",
            "印の変数はループの要素そのものですが、必要なのはそれが何番目かです。",
            "ラベルは何から始まってもよく、飛び飛びのこともあります。シャッフルで変わるのは並び順で、値ではありません。何回目かを数えてください。",
        ),
    ),
    Slip.UNKNOWN: explanation(
        (
            "A choice made on the wrong values",
            "the outcome turns on the marked part.",
            "It decides what is picked. Say in words which quantity the task compares or ranks, and check that this is exactly that quantity.",
        ),
        (
            "選択の基準の誤り",
            "印の部分が結果を左右しています。",
            "ここで何が選ばれるかが決まります。課題が比較や順位づけに使う量を言葉にして、それと一致しているか確認してください。",
        ),
    ),
}
