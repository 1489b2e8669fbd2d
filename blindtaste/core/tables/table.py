"""A table of text that knows where each row came from, so that errors name file, row and cause."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from blindtaste.core.errors import shortened
from blindtaste.core.file_settings import FIRST, Decimals, FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import numerals, refusals
from blindtaste.core.tables.account import Account, rows_named
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.frugal import repeats

MAX_ID_LENGTH = 200
ROWS_SAMPLED = 100  # for a quick look, which spares most columns a slow one at every row
NO_VALUE = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A", "."]
YES = {"1", "1.0", "true", "yes", "y", "t", "是"}
NO = {"0", "0.0", "false", "no", "n", "f", "否"}
OTHER = "other "  # before a header that is the name of a role which its column does not have
ROUNDED_ID = r"[1-9][.,][0-9]+E\+[0-9]{2}"  # as Excel saves an ISBN: 9.78044E+12
NOT_AN_AMOUNT = re.compile("time|date|^round$|_id$")


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame  # indexed by the row numbers that a spreadsheet would show
    headers: dict[str, str] = field(default_factory=dict)  # by role: its header in the file
    decimals: Decimals = Decimals.TYPED
    settings: FileSettings = field(default_factory=FileSettings)
    account: Account = field(default_factory=Account)  # shared by all tables made from this one

    def __contains__(self, column: str) -> bool:
        return column in self.frame.columns

    def __len__(self) -> int:
        return len(self.frame)

    def only(self, rows: pd.Series) -> Self:
        """A part of the table to look at. To drop rows from an import, use `without`."""
        return replace(self, frame=self.frame[rows])

    def without(self, unwanted: pd.Series, reason: str) -> Self:
        """Leaves these out. The account names each row of the file of which nothing remains."""
        if not unwanted.any():
            return self
        remaining = self.only(~unwanted.to_numpy())
        dropped = self.frame.index[unwanted.to_numpy()]
        self.account.leave_out(dropped[~dropped.isin(remaining.frame.index)], reason)
        return remaining

    def changed(self, column: str, cells: pd.Series, change: str) -> Self:
        """With these cells in the column. The account names the rows in which they differ."""
        differs = cells.array != self.frame[column].array
        if not differs.any():
            return self
        self.account.note_change(self.header_of(column), self.frame.index[differs], change)
        return self.with_columns({column: cells})

    def with_columns(self, columns: Mapping[str, object]) -> Self:
        frame = self.frame.copy(deep=False)
        for name, cells in columns.items():
            frame[name] = cells
        return replace(self, frame=frame)

    def with_role(self, column: str, role: str) -> Self:
        """Takes a column for this role, in place of any other."""
        table = self if column == role else self.without_role(role)
        header = table.header_of(column)
        self.account.use([header], role)
        headers = {own: name for own, name in table.headers.items() if own != column}
        frame = table.frame.rename(columns={column: role})
        return replace(table, frame=frame, headers=headers | {role: header})

    def without_role(self, role: str) -> Self:
        """Passes over the column that was taken for it, if any."""
        if role not in self.headers:
            return self
        self.account.pass_over([self.headers[role]])
        headers = {own: name for own, name in self.headers.items() if own != role}
        name = name_without_role(self.headers[role], [role, *self.account.roles])
        return replace(self, frame=self.frame.rename(columns={role: name}), headers=headers)

    def without_mistaken_numbers(self, *roles: str) -> Self:
        """A `rating` may be an age limit, and a `position` a footballer's: then it has no role."""
        table = self
        for role in roles:
            is_sure = role in self.settings.columns or plain(self.header_of(role)) == role
            if role in self and not is_sure:
                first_cells = self.frame[role].head(ROWS_SAMPLED)
                cells = first_cells[~first_cells.isin(NO_VALUE)]
                if not cells.str.match(numerals.STARTS_AS_NUMBER).any():
                    table = table.without_role(role)
        return table

    def header_of(self, column: str) -> str:
        """As in the file, though the column has a role or has been respelled."""
        if column in self.headers:
            return self.headers[column]
        if column in self.account.headers:
            return column
        alike = (
            header
            for header in self.account.headers
            if plain(header) == plain(column.removeprefix(OTHER))
        )
        return next(alike, column)

    @property
    def read_with(self) -> FileSettings:
        """The user's settings, with what the reader has worked out for the rest."""
        return self.account.read_with

    @property
    def others(self) -> list[str]:
        """The columns that have no role."""
        return [column for column in self.frame if column not in self.headers]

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

    def refuse(
        self, bad: pd.Series, column: str, cause: str, remedy: FileSettings | None = None
    ) -> None:
        """Raises if any row is bad. `cause` may use %(column)s and %(value)s."""
        if not bad.any():
            return
        bad_cells = self.frame[column][np.asarray(bad, dtype=bool)]
        bad_rows = bad_cells.index.unique()
        cause %= {"column": self.header_of(column), "value": shortened(str(bad_cells.iloc[0]))}
        if len(bad_rows) > 1:
            cause += " " + _("Also in %(rows)s.") % {"rows": rows_named(bad_rows[1:])}
        raise refusals.in_row(self.name, bad_rows[0], cause, remedy)

    def require(self, column: str) -> None:
        if column in self:
            return
        if column in self.account.roles:
            raise refusals.unmapped(self.name, column, present=self.account.headers)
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
        cause = _("a spreadsheet has rounded the id “%(value)s”. Save “%(column)s” as text.")
        self.refuse(values.str.fullmatch(ROUNDED_ID), column, cause)
        return values

    def unique(self, columns: Sequence[str], cause: str = "") -> None:
        """Refuses a row that repeats another in all these columns, and names the last of them."""
        cause = cause or appears_twice()
        self.refuse(repeats(self.frame[list(columns)]), columns[-1], cause)

    def once_each(self, columns: Sequence[str], cause: str = "") -> Self:
        """As `unique`, unless the user has said to keep the first of such rows."""
        cause = cause or appears_twice()
        return self.without_repeated(repeats(self.frame[list(columns)]), columns[-1], cause)

    def without_repeated(self, repeated: pd.Series, column: str, cause: str) -> Self:
        if not repeated.any():
            return self
        if not self.settings.repeats:
            self.refuse(repeated, column, cause, FileSettings(repeats=FIRST))
        remaining = self.without(repeated, _("repeats an earlier row"))
        rows = self.frame.index[repeated.to_numpy()]
        shortened_rows = rows[rows.isin(remaining.frame.index)]  # each holds a whole list
        self.account.note_change(
            self.header_of(column), shortened_rows, _("a repeated item dropped")
        )
        return remaining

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
        self, column: str, *, required: bool = True, least: float | None = None, finite: bool = True
    ) -> pd.Series:
        """Reads numbers as people type them. A column that could be read two ways is refused."""
        self.require(column)
        if pd.api.types.is_numeric_dtype(self.frame[column]):
            values = self.frame[column].astype(float)
        else:
            values = self._parse_numbers(column)
        if required:
            self.refuse(values.isna(), column, _("“%(column)s” needs a number and has none."))
        if finite:
            self.refuse(np.isinf(values), column, not_a_number())
        if least is not None:
            cause = _("“%(column)s” must not be negative, and is %(value)s.")
            self.refuse(values < least, column, cause)
        return values

    def is_numeric(self, column: str) -> bool:
        """Whether the column holds numbers, even ones that could be read in two ways."""
        cells = self.frame[column]
        if pd.api.types.is_numeric_dtype(cells):
            return bool(cells.notna().any())
        sample = cells.head(ROWS_SAMPLED)
        words = ~sample.isin(NO_VALUE) & ~sample.str.contains(r"\d")
        if words.any():
            return False
        values = cells[~cells.isin(NO_VALUE)]
        return len(values) > 0 and numerals.are_numbers(values)

    def unread_numbers(self) -> list[str]:
        """Numeric columns that have no role.

        One of them may be what a missing optional column was meant to be.
        """
        amounts = [column for column in self.others if not NOT_AN_AMOUNT.search(column.lower())]
        return [column for column in amounts if self.is_numeric(column)]

    def _parse_numbers(self, column: str) -> pd.Series:
        cells = self.frame[column]
        written = cells.mask(cells.isin(NO_VALUE))
        reading = numerals.read(written, self.decimals)
        cause = _(
            "“%(value)s” in “%(column)s” can be read in two ways. Say which decimal mark the file "
            "has."
        )
        self.refuse(reading.in_doubt, column, cause, FileSettings(decimal="point"))
        self.refuse(reading.faulty, column, not_a_number())
        rewritten = written.notna() & (reading.text != written)
        if rewritten.any():
            change = _("read as numbers, such as “%(written)s” as %(number)s")
            first = rewritten.argmax()
            change %= {
                "written": shortened(written.iloc[first]),
                "number": reading.text.iloc[first],
            }
            self.account.note_change(self.header_of(column), cells.index[rewritten], change)
        return reading.text.astype("float64[pyarrow]").astype(float)


def appears_twice() -> str:
    return _("%(column)s “%(value)s” appears twice.")


def not_a_number() -> str:
    return _("“%(column)s” must be a number, not “%(value)s”.")


def name_without_role(header: str, roles: Collection[str]) -> str:
    """A column that is headed `score`, but is not taken for the score, must not pass for it."""
    return OTHER + header if header in roles else header
