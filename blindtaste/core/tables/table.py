"""A table of text that knows where each row came from, so that errors name file, row and cause."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import numerals, refusals
from blindtaste.core.tables.columns import plain

MAX_ID_LENGTH = 200
ROWS_SAMPLED = 100  # for a quick look, which spares most columns a slow one at every row
NO_VALUE = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "."]
YES = {"1", "1.0", "true", "yes", "y", "t", "是"}
NO = {"0", "0.0", "false", "no", "n", "f", "否"}
NOT_AN_AMOUNT = re.compile("time|date|^round$|_id$")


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
        """Renames the columns that differ from these names only in case or punctuation.

        Gives the new table, and the new name of each column that was renamed.
        """
        unused = {plain(name): name for name in names if name not in self}
        renamed = {}
        for column in self.frame:
            if plain(column) in unused:
                renamed[column] = unused.pop(plain(column))
        return replace(self, frame=self.frame.rename(columns=renamed)), renamed

    def refuse(self, bad: pd.Series, column: str, cause: str) -> None:
        """Raises if any row is bad. `cause` may use %(column)s and %(value)s."""
        if not bad.any():
            return
        bad_cells = self.frame[column][np.asarray(bad, dtype=bool)]
        bad_rows = bad_cells.index.unique()
        header = self.headers.get(column, column)
        cause %= {"column": header, "value": shortened(str(bad_cells.iloc[0]))}
        if len(bad_rows) > 1:
            cause += " " + _("Also in rows %(rows)s.") % {"rows": some(bad_rows[1:])}
        raise refusals.in_row(self.name, bad_rows[0], cause)

    def require(self, column: str) -> None:
        if column not in self:
            raise refusals.missing_column(self.name, column, present=self.frame.columns)

    def optional(self, column: str) -> pd.Series:
        """The column, or empty cells if the file lacks it."""
        if column in self:
            return self.frame[column]
        return pd.Series("", index=self.frame.index, dtype="str")

    def filled(self, column: str) -> pd.Series:
        self.require(column)
        self.refuse(self.frame[column] == "", column, _("“%(column)s” is empty."))
        return self.frame[column]

    def ids(self, column: str) -> pd.Series:
        values = self.filled(column)
        too_long = values.str.len() > MAX_ID_LENGTH
        self.refuse(too_long, column, _("“%(column)s” is longer than 200 characters."))
        return values

    def unique(self, columns: Sequence[str], cause: str = "") -> None:
        """Refuses a row that repeats another in all these columns, and names the last of them."""
        cause = cause or _("%(column)s “%(value)s” appears twice.")
        self.refuse(self.frame.duplicated(list(columns)), columns[-1], cause)

    def names(self, column: str) -> pd.Series:
        """Ids of which there are few, such as algorithms. Two that differ in case are a slip."""
        values = self.ids(column)
        distinct = values.drop_duplicates()
        slips = distinct[distinct.str.casefold().duplicated()]
        cause = _("“%(value)s” is written in another case in an earlier row.")
        self.refuse(values.isin(slips), column, cause)
        return values

    def flags(self, column: str, default: bool) -> pd.Series:
        values = self.optional(column).str.lower()
        unknown = ~values.isin([*YES, *NO, ""])
        self.refuse(unknown, column, _("“%(column)s” must be 0 or 1, not “%(value)s”."))
        return ~values.isin(NO) if default else values.isin(YES)

    def numbers(
        self, column: str, *, required: bool = True, least: float | None = None
    ) -> pd.Series:
        """Reads numbers as people type them. A column that could be read two ways is refused."""
        self.require(column)
        if pd.api.types.is_numeric_dtype(self.frame[column]):
            values = self.frame[column].astype(float)
        else:
            values = self._parse_numbers(column)
        if required:
            self.refuse(values.isna(), column, _("“%(column)s” needs a number and has none."))
        self.refuse(np.isinf(values), column, _("“%(column)s” must be a number, not “%(value)s”."))
        if least is not None:
            cause = _("“%(column)s” must not be negative, and is %(value)s.")
            self.refuse(values < least, column, cause)
        return values

    def is_numeric(self, column: str) -> bool:
        sample = self.frame[column].head(ROWS_SAMPLED).astype("str")
        words = ~sample.isin(NO_VALUE) & ~sample.str.contains(r"\d")
        if words.any():
            return False
        try:
            numbers = self.numbers(column, required=False)
        except Refusal:
            return False
        return bool(numbers.notna().any())

    def unread_numbers(self) -> list[str]:
        """Numeric columns under no known name.

        One of them may be what a missing optional column was meant to be.
        """
        unread = [column for column in self.frame if column not in self.headers]
        amounts = [column for column in unread if not NOT_AN_AMOUNT.search(column.lower())]
        return [column for column in amounts if self.is_numeric(column)]

    def _parse_numbers(self, column: str) -> pd.Series:
        cells = self.frame[column]
        text = cells.mask(cells.isin(NO_VALUE))
        if not text.dropna().str.fullmatch(numerals.NUMBER).all():
            text = self._in_plain_numerals(text, column)
        return text.astype("float64[pyarrow]").astype(float)

    def _in_plain_numerals(self, text: pd.Series, column: str) -> pd.Series:
        marks = numerals.Marks(numerals.without_ornament(text))
        if marks.in_doubt(self.separator):
            self.refuse(marks.with_comma, column, refusals.two_readings())
        text = marks.with_decimal_points()
        not_a_number = text.notna() & ~text.str.fullmatch(numerals.NUMBER)
        self.refuse(not_a_number, column, _("“%(column)s” must be a number, not “%(value)s”."))
        return text
