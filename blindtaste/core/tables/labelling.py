"""Turns a grid into a table: names the columns, tidies the cells, and drops what is no data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import pandas as pd

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.file_settings import (
    LAST_HEADER_ROW,
    NONE,
    Decimals,
    FileSettings,
    SettingNeeded,
)
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.asides import without_asides
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.grid import Grid
from blindtaste.core.tables.headers import find_heading, width
from blindtaste.core.tables.layout import ID_AND_TITLE, MORE, Layout, Positions, Rows, position_of
from blindtaste.core.tables.table import Table, name_without_role
from blindtaste.core.tables.tidying import tidied, with_whole_ids

# No header at all, or what a tool writes above its row numbers. Such a column has no use.
INDEX_HEADER = re.compile(r"(Unnamed: \d+|__index_level_\d+__|index|#)?")
SAMPLE_ROWS = 5
SAMPLE_CELL_LENGTH = 80


def labelled(grid: Grid, layout: Layout, settings: FileSettings, account: Account) -> Table:
    """The layout's columns are named by their roles. Any others keep their headers."""
    account.rows_read = len(grid.cells)
    if grid.headers is None:
        grid = below_its_header(grid, layout, settings, account)
    written = [header.strip().replace("\0", "") for header in grid.headers or []]
    header_length = len(written)
    written += [""] * (grid.cells.shape[1] - header_length)
    headers = distinct_headers(written)
    positions = layout.match(headers, settings.columns)
    sample = first_filled_rows(grid)
    if not settings.columns.keys() & ID_AND_TITLE:
        positions = layout.with_role_by_content(positions, sample)
    note_columns(account, sample, layout, headers, positions)

    check_chosen_columns(account.file, layout, settings, headers)
    if missing := layout.missing(positions):
        role, *alternatives = missing[0]
        raise refusals.unmapped(account.file, role, headers, alternatives)
    check_no_header_twice(account.file, layout, settings, written, positions)

    names = column_names(layout, headers, positions)
    table = Table(
        account.file,
        grid.cells.set_axis(names, axis=1),
        headers={role: headers[position] for role, position in positions.items()},
        decimals=Decimals(settings.decimal or grid.decimals),
        settings=settings,
        account=account,
    )
    table = with_whole_ids(without_asides(tidied(table)))
    table = without_unnamed_columns(table, written, header_length)
    for role in ID_AND_TITLE & positions.keys():  # one column may be both
        table = table.with_columns({role: table.frame[names[positions[role]]]})
    return table


def below_its_header(grid: Grid, layout: Layout, settings: FileSettings, account: Account) -> Grid:
    first_rows = grid.cells.head(LAST_HEADER_ROW).to_numpy().tolist()
    if not any(map(width, first_rows)):
        raise refusals.empty(account.file)
    heading = find_heading(first_rows, layout, settings)
    columns = grid.cells.shape[1]
    account.leave_out(grid.cells.index[: heading.rows_above], _("above the table"))
    if heading.is_row:
        account.rows_read -= 1
        account.settle(header=str(heading.rows_above + 1))
        lengths = grid.first_lengths[heading.rows_above :] or [columns]
        cells = grid.cells.iloc[heading.rows_above + 1 :]
        headers = list(heading.names[: lengths[0]])
        if len(headers) == columns - 1 and grid.has_row_names and grid.first_lengths[1] == columns:
            headers.insert(0, "")
        return replace(grid, cells=cells, headers=headers)
    account.settle(header=NONE)
    account.tell(_("It has no header."))
    headers = [name for name in heading.names if name != MORE][:columns]
    if not headers or MORE in heading.names:
        headers += [unnamed(position) for position in range(len(headers), columns)]
    return replace(grid, cells=grid.cells.iloc[heading.rows_above :], headers=headers)


def unnamed(position: int) -> str:
    """It is not translated, since a study file may name it."""
    return f"column {position + 1}"


def distinct_headers(written: Sequence[str]) -> list[str]:
    """A name for each column by which a user can choose it, if it has none or shares its own."""
    headers: list[str] = []
    for position, header in enumerate(written):
        header = header or unnamed(position)
        while header in headers:
            header += f" #{position + 1}"
        headers.append(header)
    return headers


def as_written(header: str) -> str:
    """Without what `distinct_headers` has added."""
    return re.sub(r" #[0-9]+$", "", header)


def first_filled_rows(grid: Grid) -> Rows:
    first_rows = grid.cells.head(LAST_HEADER_ROW).to_numpy().tolist()
    return [row for row in first_rows if width(row)][:SAMPLE_ROWS]


def note_columns(
    account: Account, sample: Rows, layout: Layout, headers: list[str], positions: Positions
) -> None:
    account.sample = [[shortened(cell, SAMPLE_CELL_LENGTH) for cell in row] for row in sample]
    account.headers = headers
    account.roles = list(layout.aliases)
    for position in positions.values():
        roles = [role for role in positions if positions[role] == position]
        account.use([headers[position]], ", ".join(roles))


def check_chosen_columns(
    file: str, layout: Layout, settings: FileSettings, headers: Sequence[str]
) -> None:
    chosen = {role: header for role, header in settings.columns.items() if header}
    for role, header in chosen.items():
        if role not in layout.aliases:
            text = _("%(file)s: no column can be taken for “%(role)s”, only for: %(roles)s.")
            roles = some(layout.aliases, refusals.MOST_COLUMNS_NAMED)
            raise Refusal(text % {"file": file, "role": shortened(role), "roles": roles})
        if position_of(header, headers) is None:
            raise refusals.missing_column(file, shortened(header), present=headers)
    for one, other in combinations(chosen, 2):
        is_one_column = position_of(chosen[one], headers) == position_of(chosen[other], headers)
        if is_one_column and {one, other} != ID_AND_TITLE:
            text = _("%(file)s: the column “%(column)s” can be taken for one thing only.")
            raise Refusal(text % {"file": file, "column": shortened(chosen[one])})


def check_no_header_twice(
    file: str, layout: Layout, settings: FileSettings, written: Sequence[str], positions: Positions
) -> None:
    """Only where it matters which of the two is read."""
    counts = Counter(map(plain, written))
    text = _("%(file)s has two columns named “%(column)s”.")
    for role, position in positions.items():
        header = written[position]
        if plain(header) and counts[plain(header)] > 1 and role not in settings.columns:
            message = text % {"file": file, "column": header}
            raise SettingNeeded(message, file, refusals.mapping_of(role, str(position + 1)))


def column_names(layout: Layout, headers: Sequence[str], positions: Positions) -> list[str]:
    """Each column's role, or else its header."""
    names = [name_without_role(header, layout.aliases) for header in headers]
    for role, position in positions.items():
        names[position] = role
    return names


def without_unnamed_columns(table: Table, written: Sequence[str], header_length: int) -> Table:
    """Such a column holds row numbers or a stray note, unless it shows that something is amiss."""
    unused = []
    for position, (name, header) in enumerate(zip(table.frame, written, strict=True)):
        if name in table.headers or not INDEX_HEADER.fullmatch(header):
            continue
        unused.append(name)
        if position < width(written):
            continue
        filled = table.frame[name] != ""
        if header_length < len(written):
            refuse_long_rows(table, name, filled, has_one_column=header_length == 1)
        elif filled.all():
            cause = _("column %(number)s has no name.") % {"number": position + 1}
            table.refuse(filled, name, cause)
    return replace(table, frame=table.frame.drop(columns=unused))


def refuse_long_rows(table: Table, name: str, too_long: pd.Series, has_one_column: bool) -> None:
    cause = _("it has more cells than the header. Put quotes around text that holds the separator.")
    table.refuse(too_long, name, cause, FileSettings(separator=NONE) if has_one_column else None)
