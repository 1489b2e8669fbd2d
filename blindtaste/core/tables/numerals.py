"""Numbers as people type them: 1.5, 1,5, 1,234.5, 1.234,5 and 12%.

One cell cannot tell whether 1,234 is about one or about a thousand, so the whole column is asked.
"""

from typing import NamedTuple

import pandas as pd

from blindtaste.core.file_settings import Decimals

UNSIGNED_NUMBER = r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"
NUMBER = r"[+-]?" + UNSIGNED_NUMBER  # what float() reads
NUMBER_OR_INFINITY = rf"{NUMBER}|[+-]?(inf|Inf|INF|Infinity)"
STARTS_AS_NUMBER = r"[^\w\s]*[0-9０-９]|-?inf"
DECIMAL_POINT = r"[+-]?\d*\.\d+"  # 1.5
DECIMAL_COMMA = r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][+-]?\d+)?"  # 1,5 and 1.234,5
GROUPED_BY_COMMAS = r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"  # 1,234.5
GROUPED_BY_POINTS = r"[+-]?[1-9]\d{0,2}(\.\d{3})+"  # 1.234.567
COMMA_EITHER_WAY = r"[+-]?[1-9]\d{0,2},\d{3}"  # 1,234
POINT_EITHER_WAY = r"[+-]?[1-9]\d{0,2}\.\d{3}"  # 1.234
UNDER_A_THOUSAND = r"[+-]?[1-9]\d{0,2}"
UNGROUPED_THOUSANDS = r"[+-]?[1-9]\d{3,}"
GROUPED_BY_SPACES = r"(\d)[ '’](\d{3})"  # 1 234 and 1'234
UNIT = r"^[$€£¥]|\s*[%€]$"


def without_ornament(text: pd.Series) -> pd.Series:
    """With plain digits and signs, and with no unit or spaces between thousands."""
    text = text.str.normalize("NFKC").str.replace("−", "-")
    text = text.str.replace(UNIT, "", regex=True)
    text = text.str.replace(GROUPED_BY_SPACES, r"\1\2", regex=True)
    return text.str.strip()


class Reading(NamedTuple):
    text: pd.Series  # as float() reads it, or missing
    in_doubt: pd.Series  # the cells that could be read in two ways
    faulty: pd.Series  # those that are no number at all


def read(text: pd.Series, decimals: Decimals) -> Reading:
    """`text` is missing where there is no value."""
    nowhere = pd.Series(False, index=text.index)
    is_plain = (text.isna() | text.str.fullmatch(NUMBER_OR_INFINITY)).all()
    if is_plain and not may_have_grouping_points(text, decimals):
        return Reading(text, nowhere, nowhere)
    marks = Marks(text if is_plain else without_ornament(text))
    mark = marks.decimal_mark(decimals)
    plain = marks.with_decimal_point(mark or ".")
    faulty = plain.notna() & ~plain.str.fullmatch(NUMBER_OR_INFINITY)
    return Reading(plain, nowhere if mark else marks.marked, faulty)


def may_have_grouping_points(plain: pd.Series, decimals: Decimals) -> bool:
    """Whether every point in a column of plain numbers is as in 1.234."""
    if decimals in {Decimals.TYPED, Decimals.POINT}:
        return False
    points = plain.str.contains(".", regex=False).sum()
    return bool(points and plain.str.fullmatch(POINT_EITHER_WAY).sum() == points)


def are_numbers(text: pd.Series) -> bool:
    """Whether each cell is a finite number in one convention or the other."""
    if text.str.fullmatch(NUMBER).all():
        return True
    any_form = "|".join([NUMBER, DECIMAL_COMMA, GROUPED_BY_COMMAS, GROUPED_BY_POINTS])
    return bool(without_ornament(text).str.fullmatch(f"({any_form})").all())


class Marks:
    """What the commas and points of one column mean."""

    def __init__(self, text: pd.Series) -> None:
        self.text = text
        # The cells that could be read in each way. 1,234 is among both of the first two.
        self.decimal_comma = text.str.fullmatch(DECIMAL_COMMA)
        self.grouped_by_commas = text.str.fullmatch(GROUPED_BY_COMMAS)
        self.grouped_by_points = text.str.fullmatch(GROUPED_BY_POINTS)
        self.comma_either_way = text.str.fullmatch(COMMA_EITHER_WAY)
        self.point_either_way = text.str.fullmatch(POINT_EITHER_WAY)

    @property
    def marked(self) -> pd.Series:
        return self.decimal_comma | self.grouped_by_commas | self.grouped_by_points

    def shown_marks(self) -> set[str]:
        """The decimal marks that some cell leaves no doubt of."""
        shown = set()
        comma_is_decimal = self.decimal_comma & ~self.comma_either_way
        points_group = self.grouped_by_points & ~self.point_either_way
        if comma_is_decimal.any() or points_group.any():
            shown.add(",")
        commas_group = self.grouped_by_commas & ~self.comma_either_way
        point_is_decimal = self.text.str.fullmatch(DECIMAL_POINT) & ~self.grouped_by_points
        if commas_group.any() or point_is_decimal.any():
            shown.add(".")
        return shown

    def decimal_mark(self, decimals: Decimals) -> str | None:
        """By the column's own cells, else by what is known of the file. None if it is in doubt."""
        if shown := self.shown_marks():
            return shown.pop() if len(shown) == 1 else None
        mark = "," if decimals in {Decimals.COMMA, Decimals.LIKELY_COMMA} else "."
        if decimals in {Decimals.POINT, Decimals.COMMA} or not self.marked.any():
            return mark
        with_other_mark = self.point_either_way if mark == "," else self.comma_either_way
        if with_other_mark.any():
            return None
        if decimals == Decimals.TYPED or not self.mixes_like_thousands():
            return mark
        return None

    def mixes_like_thousands(self) -> bool:
        """856 beside 1.234 is how thousands look. Fixed decimals would have made it 856.000."""
        has_small = self.text.str.fullmatch(UNDER_A_THOUSAND).any()
        has_ungrouped = self.text.str.fullmatch(UNGROUPED_THOUSANDS).any()
        return bool(has_small and not has_ungrouped)

    def with_decimal_point(self, mark: str) -> pd.Series:
        """The column with a decimal point and no other marks."""
        if mark == ".":
            return self.text.mask(self.grouped_by_commas, self.text.str.replace(",", ""))
        rewritten = self.text.str.replace(".", "").str.replace(",", ".")
        return self.text.mask(self.decimal_comma | self.grouped_by_points, rewritten)
