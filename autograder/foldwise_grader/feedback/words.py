"""What a feedback page says."""

from foldwise_check.text import Text

WORDS = {
    "feedback": Text("Feedback", "フィードバック"),
    "score": Text("Score", "得点"),
    "so_far": Text("so far; some answers still await their marks", "暫定（採点待ちの解答があります）"),
    "exercise": Text("Exercise", "問題"),
    "result": Text("Result", "結果"),
    "awaiting": Text("Awaiting its mark", "採点待ち"),
    "no_response": Text("No answer was given.", "解答がありません。"),
    "by_hand": Text("Marked by hand.", "採点者が採点しました。"),
    "overridden": Text("The marker set this score.", "この得点は採点者が設定しました。"),
    "late": Text("Late penalty", "遅延による減点"),
    "comment": Text("Marker's comment", "採点者のコメント"),
    "your_answer": Text("Your answer", "あなたの解答"),
    "your_cell": Text("Your cell", "あなたのセル"),
    "notebook": Text("Your work, as it was run for grading", "採点時に実行した提出内容"),
    "repairs": Text("What was put right before grading", "採点前に修復した点"),
    "review": Text(
        "Your instructor will look at this submission, so the score may change.",
        "この提出物は教員が確認します。得点が変わることがあります。",
    ),
    "refused": Text("This submission could not be graded", "この提出物は採点できませんでした"),
    "not_zero": Text(
        "It has no score yet. Ask your instructor how to hand it in again.",
        "得点はまだ付いていません。再提出の方法を教員に確認してください。",
    ),
    "figure": Text("Figure", "図"),
}
