"""JSON, as a value on each line or as one document. `nesting` makes rows of the values."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import limits, refusals
from blindtaste.core.tables.grid import Collector, Grid, batches_of
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.nesting import Flattener, Record, as_rows
from blindtaste.core.tables.packed import AS_TEXT, JSON, PARSING_ERRORS
from blindtaste.core.tables.sources import MAX_LINE_LENGTH, MEGABYTE, Source

OPENING = re.compile(r"""\s*(\{\s*["']|\[\s*[\[{"])""")
PYTHON_OPENING = re.compile(r"[\s\[{]*u?'")


def read(source: Source, layout: Layout) -> Grid:
    flattener = Flattener(layout, source.settings.columns)
    if has_a_value_per_line(source):
        return read_lines(source, flattener)
    return read_document(source, flattener)


def has_a_value_per_line(source: Source) -> bool:
    """Whether the first line is a whole value, and more follows. A long one is not read whole."""
    text = source.opened()
    lines = iter(lambda: text.readline(MAX_LINE_LENGTH), "")
    filled = [line.strip() for line in islice(filter(str.strip, lines), 2)]
    return len(filled) == 2 and filled[0].endswith(("}", "]")) and filled[1].startswith(("{", "["))


def parser_for(first_line: str) -> Callable[[str], object]:
    """Some well-known sets of reviews are printed by Python, with its single quotes."""
    return ast.literal_eval if PYTHON_OPENING.match(first_line) else JSON.decode


def read_document(source: Source, flattener: Flattener) -> Grid:
    """Its rows are numbered in the order in which they come out of it."""
    if len(source.data) > limits.MAX_JSON_DOCUMENT_BYTES:
        text = _("%(file)s is past the limit of %(limit)s MB for JSON. Save it as JSON Lines.")
        limit = limits.MAX_JSON_DOCUMENT_BYTES // MEGABYTE
        raise Refusal(text % {"file": source.name, "limit": limit})
    text = source.text()
    try:
        document = json.loads(text, **AS_TEXT, object_pairs_hook=partial(as_object, source.name))
    except PARSING_ERRORS as error:
        raise not_json(source.name, getattr(error, "lineno", 1)) from None

    collector = Collector(source.name)
    try:
        if rows := as_rows(document):
            for row_batch in batches_of(rows):
                collector.add_rows(row_batch)
            return Grid(collector.cells())
        for batch in batches_of(flattener.records_in(document)):
            collector.add_records(batch)
    except (UnicodeError, RecursionError):  # half a surrogate pair is JSON, but it is not text
        raise not_json(source.name, collector.rows + 1) from None
    return grid_of(collector)


def as_object(file: str, pairs: list[tuple[str, object]]) -> Record:
    """Of a user who is there twice, `json` would keep the second list and say nothing."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _count)] = Counter(key for key, _value in pairs).most_common(1)
        text = _("%(file)s has the key %(key)s twice in one object.")
        raise Refusal(text % {"file": file, "key": shortened(repr(key))})
    return fields


def read_lines(source: Source, flattener: Flattener) -> Grid:
    """Its rows are numbered by their lines, of which one may give many."""
    line_count = source.data.count(b"\n") - 1
    collector = Collector(source.name)
    row_numbers = []
    for batch in batches_of(records_by_line(source, flattener)):
        numbers, records = zip(*batch, strict=True)
        try:
            collector.add_records(records)
        except (UnicodeError, RecursionError):
            raise not_json(source.name, numbers[0]) from None
        limits.check_shape(
            source.name, line_count, len(collector.chunks)
        )  # before the rest is read
        row_numbers.append(np.array(numbers))
    grid = grid_of(collector)
    return Grid(grid.cells.set_axis(np.concatenate(row_numbers)), grid.headers)


def records_by_line(source: Source, flattener: Flattener) -> Iterator[tuple[int, Record]]:
    parse = parser_for(next(source.lines()))
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            yield number, {}
            continue
        try:
            value = parse(line)
            records = list(flattener.records_in(value))
        except PARSING_ERRORS:
            raise not_json(source.name, number) from None
        for record in records or [{}]:
            yield number, record


def grid_of(collector: Collector) -> Grid:
    if not collector.names:
        raise refusals.empty(collector.file)
    # Half a surrogate pair in a name must not stop it being shown.
    headers = [name.encode(errors="replace").decode() for name in collector.names]
    return Grid(collector.cells(), headers)


def not_json(file: str, row: int) -> Refusal:
    return refusals.in_row(file, row, _("this is not valid JSON."))
