"""The account of an import: how a file was read, and all that was left out of it or changed.

Readers write into it as they go, so after a refusal it still tells how far they got.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import pandas as pd

from blindtaste.core.errors import shortened, some
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.i18n.translation import gettext as _

MOST_ROWS_NAMED = 6
MOST_COLUMNS_NAMED = 30


def rows_named(rows: pd.Index) -> str:
    """The first few numbers, and how many more there are."""
    first = ", ".join(str(row) for row in rows[:MOST_ROWS_NAMED])
    if len(rows) == 1:
        return _("row %(row)s") % {"row": first}
    if len(rows) > MOST_ROWS_NAMED:
        first += f" … (+{len(rows) - MOST_ROWS_NAMED:,})"
    return _("rows %(rows)s") % {"rows": first}


@dataclass
class Account:
    file: str = ""
    digest: str | None = None  # of its content
    read_with: FileSettings = field(default_factory=FileSettings)  # as stated, or as worked out
    sheets: list[str] = field(default_factory=list)  # all that a workbook has

    headers: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)  # the first rows, as in the file
    roles: list[str] = field(default_factory=list)  # what a column of this file could be taken for
    uses: dict[str, str] = field(default_factory=dict)  # by header: its role, or "" for just itself

    rows_read: int = 0  # all but the header
    left_out: dict[str, pd.Index] = field(default_factory=dict)  # row numbers, by the reason
    changes: dict[tuple[str, str], pd.Index] = field(default_factory=dict)  # by header and change
    facts: list[str] = field(default_factory=list)  # what came of the file
    doubts: list[str] = field(default_factory=list)  # what could make a figure wrong
    outcome: str = ""  # the summary of a file that has no rows

    def start_over(self) -> None:
        """Forgets an earlier reading of the same file."""
        vars(self).update(vars(Account(self.file, self.digest)))

    def settle(self, **settings: str) -> None:
        self.read_with = self.read_with.updated(**settings)

    def leave_out(self, rows: pd.Index, reason: str) -> None:
        if len(rows):
            self.left_out[reason] = joined(self.left_out.get(reason), rows)

    def note_change(self, header: str, rows: pd.Index, change: str) -> None:
        if len(rows):
            self.changes[header, change] = joined(self.changes.get((header, change)), rows)

    def use(self, headers: Iterable[str], role: str = "") -> None:
        self.uses |= dict.fromkeys(headers, role)

    def pass_over(self, headers: Iterable[str]) -> None:
        for header in headers:
            self.uses.pop(header, None)

    def tell(self, fact: str) -> None:
        """A fact that holds for each of a file's algorithms is told once."""
        if fact not in self.facts:
            self.facts.append(fact)

    def doubt(self, doubt: str) -> None:
        if doubt not in self.doubts:
            self.doubts.append(doubt)

    @property
    def title(self) -> str:
        """The file's name, with the sheet if it has several."""
        if len(self.sheets) > 1 and self.read_with.sheet:
            return f"{self.file} [{self.read_with.sheet}]"
        return self.file

    @property
    def rows_kept(self) -> int:
        return self.rows_read - sum(len(rows) for rows in self.left_out.values())

    def summary(self) -> str:
        if self.outcome:
            return self.outcome
        text = _("Rows: %(read)s read, %(kept)s kept.")
        return text % {"read": f"{self.rows_read:,}", "kept": f"{self.rows_kept:,}"}

    def lines(self) -> list[str]:
        """All that follows the summary, but for the doubts."""
        return [
            *self.facts,
            *self.lines_on_rows(),
            *self.lines_on_columns(),
            *self.lines_on_sheets(),
            *self.lines_on_changes(),
        ]

    def lines_on_rows(self) -> Iterator[str]:
        for reason, rows in self.left_out.items():
            text = _("Left out %(count)s, %(reason)s: %(rows)s.")
            yield text % {"count": f"{len(rows):,}", "reason": reason, "rows": rows_named(rows)}

    def lines_on_columns(self) -> Iterator[str]:
        used = [self.use_of(header) for header in self.headers if header in self.uses]
        if used:
            yield _("Columns used: %(names)s.") % {"names": some(used, MOST_COLUMNS_NAMED)}
        unused = [header for header in self.headers if header not in self.uses]
        if unused:
            yield _("Columns passed over: %(names)s.") % {"names": some(unused, MOST_COLUMNS_NAMED)}

    def use_of(self, header: str) -> str:
        role = self.uses[header]
        return header if role in {"", header} else f"{shortened(header, 40)} → {role}"

    def lines_on_sheets(self) -> Iterator[str]:
        others = [sheet for sheet in self.sheets if sheet != self.read_with.sheet]
        if others:
            text = _("Sheet used: %(sheet)s. Not read here: %(names)s.")
            yield text % {"sheet": self.read_with.sheet, "names": some(others, MOST_COLUMNS_NAMED)}

    def lines_on_changes(self) -> Iterator[str]:
        for (header, change), rows in self.changes.items():
            if header in self.uses:
                text = _("Changed in “%(column)s”, %(change)s: %(rows)s.")
                values = {"column": shortened(header), "change": change, "rows": rows_named(rows)}
                yield text % values


def joined(earlier: pd.Index | None, rows: pd.Index) -> pd.Index:
    """In order, and each once: a row with a whole list stands for many of a table's."""
    if earlier is not None:
        rows = earlier.append(rows)
    return rows.unique().sort_values()
