"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NoReturn

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.file_settings import LAST_HEADER_ROW, Decimals, FileSettings, SettingNeeded
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.grid import Collector, Grid, batches_of, cell_text
from blindtaste.core.tables.headers import find_heading, width
from blindtaste.core.tables.layout import ID_AND_TITLE, Layout
from blindtaste.core.tables.limits import check_shape, check_unpacked_size
from blindtaste.core.tables.numerals import POINT_EITHER_WAY
from blindtaste.core.tables.sources import Source

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
SIGNATURES = (ZIP_SIGNATURE, XLS_SIGNATURE)
DIMENSION = re.compile(rb'<dimension ref="\w+:(?P<column>[A-Z]+)(?P<row>\d+)"')
DIMENSION_WITHIN_BYTES = 4000
ERRORS_OF_A_DAMAGED_FILE = (
    CalamineError,
    zipfile.BadZipFile,
    OSError,
    RuntimeError,
    ValueError,
    EOFError,
    zlib.error,
)


def is_workbook(source: Source) -> bool:
    return source.data.startswith(SIGNATURES)


def read(source: Source, layout: Layout) -> Grid:
    with opened(source) as workbook:
        source.account.sheets = sheet_names(workbook)
        name = sheet_to_read(workbook, source, layout)
        source.account.settle(sheet=name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_shape(source.name, sheet.total_height, sheet.total_width)
        collector = Collector(source.name)
        decimals = Decimals.TYPED
        for batch in batches_of(sheet.iter_rows()):
            collector.add_rows(batch)
            if decimals == Decimals.TYPED and has_point_in_doubt(batch):
                decimals = Decimals.LIKELY_POINT
    return Grid(collector.cells(), decimals=decimals)


def has_point_in_doubt(rows: Iterable[Iterable[object]]) -> bool:
    """A number that is held as a number is in no doubt, but a pasted 1.234 is held as text."""
    texts = (cell for row in rows for cell in row if isinstance(cell, str) and "." in cell)
    return any(re.fullmatch(rf"\W*{POINT_EITHER_WAY}\W*", text) for text in texts)


def sheets_in(source: Source) -> list[str]:
    """None in a file that is no workbook."""
    if not is_workbook(source):
        return []
    with opened(source) as workbook:
        return sheet_names(workbook)


def sheets_that_fit(source: Source, layout: Layout) -> list[str]:
    with opened(source) as workbook:
        return fitting(roles_by_sheet(workbook, source, layout), layout)


@contextmanager
def opened(source: Source) -> Iterator[CalamineWorkbook]:
    try:
        if source.data.startswith(ZIP_SIGNATURE):
            check_archive(source)
        yield CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except ERRORS_OF_A_DAMAGED_FILE as error:
        raise refusals.unreadable(source.name, error) from None


def sheet_names(workbook: CalamineWorkbook) -> list[str]:
    return [
        sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def sheet_to_read(workbook: CalamineWorkbook, source: Source, layout: Layout) -> str:
    """The one that the user names, else the one that fits, else the one that comes closest."""
    names = sheet_names(workbook)
    if wanted := source.settings.sheet:
        return required_sheet(source.name, wanted, names)
    if len(names) == 1:
        return names[0]
    roles = roles_by_sheet(workbook, source, layout)
    if not roles:
        raise refusals.empty(source.name)
    alike = fitting(roles, layout)
    if len(alike) > 1:
        return sheet_named(layout.name, alike) or refuse_to_choose(source.name, alike)
    return alike[0] if alike else max(roles, key=lambda name: len(roles[name]))


def sheet_named(wanted: str, names: Sequence[str]) -> str | None:
    """Case and punctuation count only if they must."""
    if wanted in names:
        return wanted
    return next((name for name in names if plain(name) == plain(wanted)), None)


def required_sheet(file: str, wanted: str, names: Sequence[str]) -> str:
    if name := sheet_named(wanted, names):
        return name
    text = _("%(file)s has no sheet “%(sheet)s”. It has: %(names)s.")
    raise Refusal(text % {"file": file, "sheet": shortened(wanted), "names": some(names)})


def refuse_to_choose(file: str, names: Sequence[str]) -> NoReturn:
    text = _("%(file)s has several sheets that could be meant: %(names)s.")
    message = text % {"file": file, "names": some(names)}
    raise SettingNeeded(message, file, FileSettings(sheet=names[0]))


def roles_by_sheet(
    workbook: CalamineWorkbook, source: Source, layout: Layout
) -> dict[str, Collection[str]]:
    """What the header of each sheet that is not empty has."""
    roles: dict[str, Collection[str]] = {}
    for name in sheet_names(workbook):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        first_rows = islice(sheet.iter_rows(), LAST_HEADER_ROW)
        rows = [[cell_text(cell) for cell in row] for row in first_rows]
        if any(map(width, rows)):
            heading = find_heading(rows, layout, source.settings)
            roles[name] = layout.match(heading.names, source.settings.columns).keys()
    return roles


def fitting(roles: Mapping[str, Collection[str]], layout: Layout) -> list[str]:
    """The sheets with all that is needed, but for a catalogue that stands beside lists."""
    complete = [name for name, own in roles.items() if own and not layout.missing(own)]
    not_catalogues = [name for name in complete if not only_describes_items(set(roles[name]))]
    return not_catalogues or complete


def only_describes_items(roles: set[str]) -> bool:
    return roles >= ID_AND_TITLE and roles.isdisjoint({"user_id", "rank", "score", "algorithm"})


def check_archive(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        check_unpacked_size(source.name, sum(entry.file_size for entry in archive.infolist()))
        for path in archive.namelist():
            if path.startswith("xl/worksheets/"):
                with archive.open(path) as sheet_file:
                    check_declared_size(source.name, sheet_file.read(DIMENSION_WITHIN_BYTES))


def check_declared_size(name: str, sheet_start: bytes) -> None:
    """A sheet is unpacked as a full grid, so one cell in the far corner could fill the memory."""
    if corner := DIMENSION.search(sheet_start):
        check_shape(name, int(corner["row"]), column_number(corner["column"].decode()))


def column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
