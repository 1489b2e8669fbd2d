"""Zip files, read in memory, and never for more than they declare."""

import io
import zipfile
from contextlib import suppress

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.formats.workbook import ERRORS_OF_A_DAMAGED_FILE
from blindtaste.core.tables.sources import Source

# Python unpacks any other kind without a bound.
BOUNDED_COMPRESSIONS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
NAMES_IN_UTF_8 = 0x800


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def opened(source: Source) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(source.data))
    except ERRORS_OF_A_DAMAGED_FILE as error:
        raise refusals.unreadable(source.name, error) from None


def name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and some of Windows's programs write backslashes."""
    name = member.filename
    if not member.flag_bits & NAMES_IN_UTF_8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def content_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """The caller has checked the member's `file_size`."""
    if member.compress_type not in BOUNDED_COMPRESSIONS:
        raise refusals.unreadable(member.filename, _("the zip has an unusual compression"))
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except ERRORS_OF_A_DAMAGED_FILE as error:
        raise refusals.unreadable(member.filename, error) from None
