"""Text with a separator between its cells, such as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from blindtaste.core.file_settings import (
    LAST_HEADER_ROW,
    NONE,
    QUOTES,
    SEPARATORS,
    Decimals,
    FileSettings,
    name_of_mark,
)
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.grid import Collector, Grid, batches_of
from blindtaste.core.tables.headers import find_heading, width
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.limits import check_shape
from blindtaste.core.tables.packed import BRACKETED, ID, SEVERAL_IDS
from blindtaste.core.tables.sources import MAX_LINE_LENGTH, Source

USUAL_SEPARATORS = ",;\t|"
ANY_SEPARATOR = re.compile(f"[{USUAL_SEPARATORS}]")
TAB_BETWEEN_CELLS = re.compile(r"[^,;|\t]\t+[^,;|\s]")
ESCAPED_QUOTE = re.compile(r'\\"\w')  # in standard quoting, no letter follows a lone one
NO_SEPARATOR = "\x1f"  # the csv module must have one, so it gets one that no text has
SAMPLE_LENGTH = 20_000  # the library's time grows faster than its input
LINE_START_LENGTH = 20_000

# Toolkits' own conventions, which no CSV library knows: by how the table's first line looks.
WORD = r"[^\s,;|]+"
NUMBER = r"-?([0-9.]+([eE][+-]?[0-9]+)?|inf)"
TREC_RUN = rf"({WORD}\s+){{3}}[0-9]+\s+{NUMBER}\s+{WORD}"
TREC_JUDGEMENTS = rf"{WORD}\s+Q?0\s+{WORD}\s+[0-9]+"
TOOLKIT_LINES = {
    "::": r"[^:,;|\t]+::.+",  # MovieLens 1M
    ":": rf"([\w-]+ )*{ID}: *({BRACKETED}|{SEVERAL_IDS})",  # user 7: [1, 2]
    " ": rf"{NUMBER}( +{NUMBER})+|{TREC_RUN}|{TREC_JUDGEMENTS}",
}
R_HEADER = r'"[^"]+"( "[^"]+")+'  # as write.table has it
R_ROW_NAMES = re.compile(r'".*"\r?\n"[0-9]+"\W')  # a quoted number under a quoted header

csv.field_size_limit(MAX_LINE_LENGTH)


@dataclass(frozen=True)
class Dialect:
    separator: str  # empty for a single column; a space stands for any run of spaces and tabs
    quote: str = ""
    escapes_quotes: bool = False  # with a backslash, and not by doubling them


def read(source: Source, layout: Layout) -> Grid:
    dialect = dialect_of(source, layout)
    source.account.settle(
        separator=name_of_mark(dialect.separator, SEPARATORS),
        quote=name_of_mark(dialect.quote, QUOTES),
    )
    collector = Collector(source.name)
    line_count = max(source.data.count(b"\n"), source.data.count(b"\r")) - LAST_HEADER_ROW
    first_lengths: list[int] = []
    for batch in batches_of(rows_of(source, dialect)):
        first_lengths = first_lengths or list(map(len, batch))
        collector.add_rows(batch)
        check_shape(source.name, line_count, len(collector.chunks))  # before the rest is read
    decimals = Decimals.LIKELY_COMMA if dialect.separator == ";" else Decimals.LIKELY_POINT
    has_row_names = R_ROW_NAMES.match(source.opened().read(LINE_START_LENGTH)) is not None
    return Grid(
        collector.cells(),
        decimals=decimals,
        first_lengths=first_lengths,
        has_row_names=has_row_names,
    )


def dialect_of(source: Source, layout: Layout) -> Dialect:
    """As the user has stated it, and for the rest as the table's first lines show it."""
    settings = source.settings
    lines = table_lines(source, layout)
    in_header = separators_in(lines[0])
    if settings.separator:
        separator = SEPARATORS[settings.separator]
        dialect = sniffed(lines, separator) if len(separator) == 1 else Dialect(separator, '"')
    elif toolkits_own := toolkit_separator(lines[0].strip(), layout):
        dialect = Dialect(toolkits_own, '"' if lines[0].startswith('"') else "")
    elif in_header:
        dialect = sniffed(lines, in_header)
    else:
        dialect = Dialect("" if is_one_column(lines) else ",", '"')
    return replace(dialect, quote=QUOTES[settings.quote]) if settings.quote else dialect


def separators_in(first_line: str) -> str:
    """Nothing else can separate the columns. Text has no tabs, so one between two cells does."""
    if TAB_BETWEEN_CELLS.search(first_line):
        return "\t"
    return "".join(mark for mark in USUAL_SEPARATORS if mark in first_line)


def is_one_column(lines: Sequence[str]) -> bool:
    """Under a lone header, a comma is part of a title. In every row, it shows a missing header."""
    rows = [line for line in lines[1:] if line.strip()]
    return not all("," in row for row in rows)


def table_lines(source: Source, layout: Layout) -> list[str]:
    """The first lines from the header on, since a title above it would mislead."""
    lines = list(islice(source.lines(), 2 * LAST_HEADER_ROW))
    rough_rows = [ANY_SEPARATOR.split(line[:LINE_START_LENGTH].strip("\r\n")) for line in lines]
    if not any(map(width, rough_rows)):
        raise refusals.empty(source.name)
    heading = find_heading(rough_rows, layout, source.settings)
    return lines[heading.rows_above :] or lines


def toolkit_separator(first_line: str, layout: Layout) -> str | None:
    start = first_line[:LINE_START_LENGTH]
    for separator, pattern in TOOLKIT_LINES.items():
        # A tab alone is the library's to judge: with it, cells may be empty or quoted.
        if separator in start and re.fullmatch(pattern, start):
            return separator
    if re.fullmatch(R_HEADER, start):
        return " "
    names = start.split(" ")
    all_known = len(names) > 1 and len(layout.named(names, {})) == len(names)
    return " " if all_known and not ANY_SEPARATOR.search(start) else None


def sniffed(lines: Sequence[str], separators: str) -> Dialect:
    sample = ""
    for line in lines:
        if len(sample) < SAMPLE_LENGTH:
            sample += line[:SAMPLE_LENGTH].replace("\0", "")
    import clevercsv  # slow to load, and most commands read no file

    found = clevercsv.Detector().detect(sample, delimiters=list(separators))
    if not found:
        return Dialect(separators[0], '"')
    separator = found.delimiter or separators[0]
    if found.quotechar == "'" and lines[0].startswith("'"):
        return Dialect(separator, "'")
    # CSV has one standard quoting, but much that has tabs or bars has none. Lines with no
    # quotation mark in them say nothing of those further down, and a doubled one is quoting.
    has_bare_quotes = '"' in sample and '""' not in sample and found.quotechar != '"'
    if has_bare_quotes and separator not in ",;":
        return Dialect(separator)
    escapes_quotes = found.escapechar == "\\" and ESCAPED_QUOTE.search(sample)
    return Dialect(separator, '"', bool(escapes_quotes))


def rows_of(source: Source, dialect: Dialect) -> Iterable[list[str]]:
    if dialect.separator == "::":
        return (line.rstrip("\r\n").split("::") for line in source.lines())
    if dialect.separator == ":" and not dialect.quote:
        return (line.rstrip("\r\n").split(":", 1) for line in source.lines())
    if dialect.separator == " " and not dialect.quote:
        return map(str.split, source.lines())
    return csv_rows(source, dialect)


def csv_rows(source: Source, dialect: Dialect) -> Iterator[list[str]]:
    lines = source.lines()
    if dialect.escapes_quotes:
        # The csv module would take every backslash for an escape, and make ACDC of AC\DC.
        lines = (line.replace('\\"', '""') for line in lines)
        source.account.tell(_("A backslash before a quotation mark is left out."))
    # Strict, because a stray quotation mark would otherwise swallow the rows up to the next.
    reader = csv.reader(
        lines,
        delimiter=dialect.separator or NO_SEPARATOR,
        quotechar=dialect.quote or None,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows_done = 0
    try:
        for row in reader:
            rows_done += 1
            yield row
    except csv.Error:
        cause = _("a quotation mark is opened, and not closed at the end of its cell.")
        raise refusals.in_row(source.name, rows_done + 1, cause, FileSettings(quote=NONE)) from None
