"""Readers for the exercises on grouped data."""

import numpy as np

from foldwise_check.cases import Case
from foldwise_check.readers import RESULT, Call, Reading, find_rows, numbers
from foldwise_check.readers.folds import ON_EVERYTHING
from foldwise_check.text import Text

ON_THE_OTHER_GROUPS = Text(
    "for each group, one fit saw exactly the other groups",
    "各グループについて、残りのグループだけで学習している",
)
ONE_ROW_OUT = Text("every fit left out a single row", "毎回 1 行だけを抜いて学習している")
ON_ONE_GROUP = Text("every fit saw a single group", "毎回 1 つのグループだけで学習している")
GROUP_SPLIT = Text(
    "a fit left out several rows, and split a group", "複数の行を抜く際にグループを分断している"
)


def errors_without_groups(case: Case, calls: list[Call]) -> Reading:
    """What was returned, and which rows the spy was fitted to. Rows are told apart by y."""
    labels = case["groups"]
    everything = frozenset(range(len(labels)))
    groups = {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}
    trained = {frozenset(find_rows(fit.y, case["y"])) for fit in calls[0].fits}
    one_row_out = {len(everything - rows) for rows in trained} == {1}
    split = any(group & rows and group - rows for group in groups for rows in trained)
    return Reading(
        {
            ON_THE_OTHER_GROUPS: {everything - group for group in groups} <= trained,
            RESULT: numbers(calls[0].value),
            ONE_ROW_OUT: one_row_out,
            GROUP_SPLIT: split and not one_row_out,
            ON_ONE_GROUP: trained == groups,
            ON_EVERYTHING: trained == {everything},
        }
    )
