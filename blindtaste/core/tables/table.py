"""A table of text that remembers where each row came from, so that every error names file, row and
cause.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain

MAX_ID_LENGTH = 200
NO_VALUE = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "."]
NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
EITHER_WAY = r"[+-]?[1-9]\d{0,2},\d{3}"
DECIMAL_COMMA = r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][+-]?\d+)?"
GROUPED_BY_COMMAS = r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
GROUPED_BY_POINTS = r"[+-]?[1-9]\d{0,2}(\.\d{3})+"
YES, NO = {"1", "1.0", "true", "yes", "y", "t", "是"}, {"0", "0.0", "false", "no", "n", "f", "否"}


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame  # indexed by the row numbers that a spreadsheet would show
    separator: str = ","
    headers: dict[str, str] = field(default_factory=dict)  # known column: its header in the file

    def __contains__(self, column: str) -> bool:
        return column in self.frame.columns

    def __len__(self) -> int:
        return len(self.frame)

    def only(self, rows: pd.Series) -> Self:
        return replace(self, frame=self.frame[rows])

    def respelled(self, names: Iterable[str]) -> tuple[Self, dict[str, str]]:
        """Renames columns that differ from these names only in case or punctuation, and
        says which.
        """
        spelling = {plain(name): name for name in names if name not in self}
        renamed = {
            column: spelling.pop(plain(column))
            for column in self.frame
            if plain(column) in spelling
        }
        return replace(self, frame=self.frame.rename(columns=renamed)), renamed

    def refuse(self, bad: pd.Series, column: str, cause: str) -> None:
        """Raises if any row is bad. `cause` may use %(column)s and %(value)s."""
        if not bad.any():
            return
        cells = self.frame[column][np.asarray(bad, dtype=bool)]
        rows, value = cells.index.unique(), shortened(str(cells.iloc[0]))
        cause %= {"column": self.headers.get(column, column), "value": value}
        message = _("%(file)s, row %(row)s: %(cause)s") % {
            "file": self.name,
            "row": rows[0],
            "cause": cause,
        }
        if len(rows) > 1:
            message += " " + _("Also in rows %(rows)s.") % {"rows": some(rows[1:])}
        raise Refusal(message)

    def require(self, column: str) -> None:
        if column not in self:
            raise Refusal(
                _("%(file)s has no column “%(column)s”. It has: %(columns)s.")
                % {"file": self.name, "column": column, "columns": some(self.frame.columns, 20)}
            )

    def optional(self, column: str) -> pd.Series:
        return (
            self.frame[column]
            if column in self
            else pd.Series("", index=self.frame.index, dtype="str")
        )

    def filled(self, column: str) -> pd.Series:
        self.require(column)
        self.refuse(self.frame[column] == "", column, _("“%(column)s” is empty."))
        return self.frame[column]

    def ids(self, column: str) -> pd.Series:
        values = self.filled(column)
        self.refuse(
            values.str.len() > MAX_ID_LENGTH,
            column,
            _("“%(column)s” is longer than 200 characters."),
        )
        return values

    def unique(self, columns: Sequence[str], cause: str = "") -> None:
        cause = cause or _("%(column)s “%(value)s” appears twice.")
        self.refuse(self.frame.duplicated(list(columns)), columns[-1], cause)

    def names(self, column: str) -> pd.Series:
        """Ids of which there are few, such as algorithms: two that differ only in case
        are a slip.
        """
        values = self.ids(column)
        distinct = values.drop_duplicates()
        slips = distinct[distinct.str.casefold().duplicated()]
        self.refuse(
            values.isin(slips),
            column,
            _("“%(value)s” is written in another case in an earlier row."),
        )
        return values

    def unread_numbers(self) -> list[str]:
        """Numeric columns under no known name.

        One of them may be what a missing optional column was meant to be.
        """
        unread = [
            name
            for name in self.frame
            if name not in self.headers and not re.search("time|date|^round$|_id$", name.lower())
        ]
        return [name for name in unread if self.is_numeric(name)]

    def flags(self, column: str, default: bool) -> pd.Series:
        values = self.optional(column).str.lower()
        self.refuse(
            ~values.isin([*YES, *NO, ""]),
            column,
            _("“%(column)s” must be 0 or 1, not “%(value)s”."),
        )
        return values.isin(YES) | ((values == "") & default)

    def numbers(
        self, column: str, *, required: bool = True, least: float | None = None
    ) -> pd.Series:
        """Reads 1.5, 1,5, 1,234.5, 1.234,5 and 12%. A column that could be read two ways is
        refused.
        """
        self.require(column)
        if pd.api.types.is_numeric_dtype(self.frame[column]):
            values = self.frame[column].astype(float)
        else:
            values = self._parse_numbers(column)
        if required:
            self.refuse(values.isna(), column, _("“%(column)s” needs a number and has none."))
        self.refuse(np.isinf(values), column, _("“%(column)s” must be a number, not “%(value)s”."))
        if least is not None:
            self.refuse(
                values < least, column, _("“%(column)s” must not be negative, and is %(value)s.")
            )
        return values

    def _parse_numbers(self, column: str) -> pd.Series:
        text = self.frame[column].mask(self.frame[column].isin(NO_VALUE))
        if not text.dropna().str.fullmatch(NUMBER).all():
            text = (
                text.str.normalize("NFKC")
                .str.replace("−", "-")
                .str.replace(r"^[$€£¥]|\s*[%€]$", "", regex=True)
            )
            text = text.str.replace(r"(\d)[ '’](\d{3})", r"\1\2", regex=True).str.strip()
            text = self._without_commas(text, column)
            bad = text.notna() & ~text.str.fullmatch(NUMBER)
            self.refuse(bad, column, _("“%(column)s” must be a number, not “%(value)s”."))
        return text.astype("float64[pyarrow]").astype(float)

    def _without_commas(self, text: pd.Series, column: str) -> pd.Series:
        either = text.str.fullmatch(EITHER_WAY)
        decimal, grouped = text.str.fullmatch(DECIMAL_COMMA), text.str.fullmatch(GROUPED_BY_COMMAS)
        points_group = text.str.fullmatch(GROUPED_BY_POINTS)
        says_decimal = (decimal & ~either).any() or (
            points_group & (text.str.count(r"\.") > 1)
        ).any()
        says_grouped = (grouped & ~either).any() or (
            text.str.fullmatch(r"[+-]?\d*\.\d+") & ~points_group
        ).any()
        if says_decimal == says_grouped and not (self.separator == ";" and not says_grouped):
            cause = _(
                "“%(value)s” in “%(column)s” can be read in two ways. Use a decimal point and no "
                "other marks."
            )
            self.refuse(decimal | grouped, column, cause)
        if says_grouped:
            return text.mask(grouped, text.str.replace(",", ""))
        return text.mask(decimal | points_group, text.str.replace(".", "").str.replace(",", "."))

    def is_numeric(self, column: str) -> bool:
        head = self.frame[column].head(100).astype("str")
        if (~head.isin(NO_VALUE) & ~head.str.contains(r"\d")).any():
            return False  # spares a long column of words the full parse
        try:
            return bool(self.numbers(column, required=False).notna().any())
        except Refusal:
            return False
