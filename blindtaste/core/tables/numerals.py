"""Numbers as people type them: 1.5, 1,5, 1,234.5, 1.234,5 and 12%.

One cell cannot tell whether 1,234 is about one or about a thousand, so the whole column is asked.
"""

import pandas as pd

UNSIGNED_NUMBER = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
NUMBER = r"[+-]?" + UNSIGNED_NUMBER  # what float() reads
DECIMAL_POINT = r"[+-]?\d*\.\d+"  # 1.5
DECIMAL_COMMA = r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][+-]?\d+)?"  # 1,5 and 1.234,5
GROUPED_BY_COMMAS = r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"  # 1,234.5
GROUPED_BY_POINTS = r"[+-]?[1-9]\d{0,2}(\.\d{3})+"  # 1.234.567
EITHER_WAY = r"[+-]?[1-9]\d{0,2},\d{3}"  # 1,234
GROUPED_BY_SPACES = r"(\d)[ '’](\d{3})"  # 1 234 and 1'234
UNIT = r"^[$€£¥]|\s*[%€]$"


def without_ornament(text: pd.Series) -> pd.Series:
    """With plain digits and signs, and with no unit or spaces between thousands."""
    text = text.str.normalize("NFKC").str.replace("−", "-")
    text = text.str.replace(UNIT, "", regex=True)
    text = text.str.replace(GROUPED_BY_SPACES, r"\1\2", regex=True)
    return text.str.strip()


class Marks:
    """What the commas and points of one column mean, judged by the cells that leave no doubt."""

    def __init__(self, text: pd.Series) -> None:
        self.text = text
        # The cells that could be read in each way. 1,234 is among both of the first two.
        self.decimal_comma = text.str.fullmatch(DECIMAL_COMMA)
        self.grouped_by_commas = text.str.fullmatch(GROUPED_BY_COMMAS)
        self.grouped_by_points = text.str.fullmatch(GROUPED_BY_POINTS)

        either_way = text.str.fullmatch(EITHER_WAY)
        comma_is_decimal = self.decimal_comma & ~either_way
        points_group = self.grouped_by_points & (text.str.count(r"\.") > 1)
        self.shows_decimal_comma = comma_is_decimal.any() or points_group.any()

        commas_group = self.grouped_by_commas & ~either_way
        point_is_decimal = text.str.fullmatch(DECIMAL_POINT) & ~self.grouped_by_points
        self.shows_decimal_point = commas_group.any() or point_is_decimal.any()

    @property
    def with_comma(self) -> pd.Series:
        return self.decimal_comma | self.grouped_by_commas

    def in_doubt(self, separator: str) -> bool:
        """Whether the column shows both conventions, or neither."""
        if self.shows_decimal_comma or self.shows_decimal_point:
            return self.shows_decimal_comma and self.shows_decimal_point
        # Excel separates with semicolons where the comma is the decimal mark.
        return separator != ";"

    def with_decimal_points(self) -> pd.Series:
        """The column with a decimal point and no other marks."""
        if self.shows_decimal_point:
            return self.text.mask(self.grouped_by_commas, self.text.str.replace(",", ""))
        rewritten = self.text.str.replace(".", "").str.replace(",", ".")
        return self.text.mask(self.decimal_comma | self.grouped_by_points, rewritten)
