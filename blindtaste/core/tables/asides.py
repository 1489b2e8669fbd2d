"""Rows that stand in a table without being data: blanks, fences, a second header, a total."""

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import WORDS_FOR_TOTAL
from blindtaste.core.tables.table import Table

# A code fence, as pasted from a chat; the rule under a header; a database's count of its rows.
DECORATION = r"```\w*|:?-{3,}[-+:]*|\([0-9]+ rows?(?: affected)?\)"
# A row that has the word for a total in one of these is no person, variable or rank.
NEVER_A_TOTAL = ["user_id", "participant", "variable", "rank"]
OTHER_SUMMARIES = ["subtotal", "average", "mean", "平均", "平均值", "小计", "小計"]
TOTAL = "(" + "|".join([*WORDS_FOR_TOTAL, *OTHER_SUMMARIES]) + ")[:：]?"


def without_asides(table: Table) -> Table:
    table = table.without(is_blank(table.frame), _("empty"))
    table = table.without(is_decoration(table.frame), _("a fence, a rule or a count"))
    table = table.without(repeats_header(table), _("the header again"))
    return table.without(is_total(table), _("a total"))


def is_blank(frame: pd.DataFrame) -> pd.Series:
    return (frame == "").all(axis=1)


def is_decoration(frame: pd.DataFrame) -> pd.Series:
    decoration = pd.Series(True, index=frame.index)
    for column in frame:
        if decoration.any():  # as a rule, the first column settles it
            decoration &= frame[column].str.fullmatch(f"({DECORATION})?")
    return decoration


def repeats_header(table: Table) -> pd.Series:
    """Files that were joined have a header each. A lone column cannot tell one from a title."""
    repeats = pd.Series(table.frame.shape[1] > 1, index=table.frame.index)
    for column, header in table.headers.items():
        if repeats.any():
            repeats &= table.frame[column].isin([header, "\N{BYTE ORDER MARK}" + header])
    return repeats & bool(table.headers)


def is_total(table: Table) -> pd.Series:
    frame = table.frame
    totals = pd.Series(False, index=frame.index)
    for column in NEVER_A_TOTAL:
        if column in table:
            totals |= frame[column].str.fullmatch(TOTAL, case=False)
    if len(frame) > 1 and is_sum_line(frame.iloc[-1], above=frame.iloc[-2]):
        totals.iloc[-1] = True
    return totals


def is_sum_line(row: pd.Series, above: pd.Series) -> bool:
    """It starts with the word for a total, and leaves empty a cell that the row above fills."""
    starts_so = row[row != ""].str.fullmatch(TOTAL, case=False).iloc[0]
    return bool(starts_so and ((row == "") & (above != "")).any())
