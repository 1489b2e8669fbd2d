"""Reads media files out of a folder or a zip. Nothing is unpacked to disk."""

import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import archives, refusals
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.limits import check_unpacked_size
from blindtaste.core.tables.sources import MEGABYTE, Source, check_size, content_at
from surveys.readers.media_formats import Media, checked_media

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".gif", ".webp", ".avif"}
AUDIO_SUFFIXES = {".mp3", ".wav", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".flac", ".weba"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".webm", ".ogv"}
SUFFIXES = IMAGE_SUFFIXES | AUDIO_SUFFIXES | VIDEO_SUFFIXES
MOST_FILES = 100_000
MAX_FILE_BYTES = 100 * MEGABYTE
MOST_PIXELS_IN_ALL = 20_000_000_000
LONGEST_NAME = 255


class Entry(NamedTuple):
    """A file that has not been read yet."""

    name: str  # its path in its folder or zip
    size: int
    read: Callable[[], bytes]
    is_plain: bool = True  # not a symbolic link, a pipe or a device


def entries_of(source: Source) -> Iterator[Entry]:
    """Of a zip, or of a single file."""
    if archives.is_zip(source.name):
        yield from entries_in_zip(archives.opened(source))
    else:
        yield Entry(PurePosixPath(source.name).name, len(source.data), lambda: source.data)


def entries_in_zip(archive: zipfile.ZipFile, prefix: str = "") -> Iterator[Entry]:
    """Those whose names start with the prefix, without it."""
    for member in archive.infolist():
        name = archives.name_of(member)
        if name.startswith(prefix) and not name.endswith("/"):
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            read = partial(archives.content_of, archive, member)
            yield Entry(name.removeprefix(prefix), member.file_size, read, not is_link)


def entries_at(path: Path) -> Iterator[Entry]:
    """Of a folder, a zip or a single file."""
    return entries_in_folder(path) if path.is_dir() else entries_of(Source.from_path(path))


def entries_in_folder(folder: Path, prefix: str = "") -> Iterator[Entry]:
    try:
        children = {path: path.lstat() for path in folder.iterdir()}
    except OSError as error:
        raise refusals.unreadable(str(folder), error.strerror or error) from None
    for path, status in children.items():
        if not stat.S_ISDIR(status.st_mode):
            read = partial(content_at, path, MAX_FILE_BYTES)
            yield Entry(prefix + path.name, status.st_size, read, stat.S_ISREG(status.st_mode))
        elif not is_hidden(path.name):
            yield from entries_in_folder(path, f"{prefix}{path.name}/")


def is_hidden(name: str) -> bool:
    """macOS adds a hidden twin of each file to an archive."""
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


def media_among(entries: Iterable[Entry], account: Account) -> list[Entry]:
    """In order of their names. Every limit that needs no reading is checked here."""
    visible = []
    size = 0
    for count, entry in enumerate(entries, 1):
        if count > MOST_FILES:
            text = _("%(file)s has more than the limit of 100,000 files.")
            raise Refusal(text % {"file": account.file})
        check_name(entry.name, account.file)
        if is_hidden(entry.name):
            continue
        visible.append(entry)
        if is_media(entry):
            check_size(entry.name, entry.size, MAX_FILE_BYTES)
            size += entry.size
            check_unpacked_size(account.file, size)
    visible.sort(key=lambda entry: entry.name)
    media = [entry for entry in visible if is_media(entry)]
    passed_over = ""
    if others := [entry.name for entry in visible if not is_media(entry)]:
        text = _("Passed over, as links or as formats that are not taken: %(names)s.")
        passed_over = text % {"names": some(others)}
        account.tell(passed_over)
    if not media:
        text = _("%(file)s has no images, audio or video.") % {"file": account.file}
        raise Refusal(f"{text} {passed_over}".strip())
    return media


def is_media(entry: Entry) -> bool:
    return entry.is_plain and has_media_suffix(entry.name)


def has_media_suffix(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SUFFIXES


def part_by_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in IMAGE_SUFFIXES:
        return "image"
    return "audio" if suffix in AUDIO_SUFFIXES else "video"


def check_name(name: str, holder: str) -> None:
    """A download of the study has the same names, and someone will unpack that."""
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts:
        text = _("%(file)s: the name “%(name)s” leads out of its folder.")
    elif len(name) > LONGEST_NAME or name.encode(errors="ignore").decode() != name:
        text = _("%(file)s: the name “%(name)s” is over 255 characters long, or is not Unicode.")
    else:
        return
    shown = shortened(name.encode(errors="replace").decode())
    raise Refusal(text % {"file": holder, "name": shown})


def read_media(entries: list[Entry], account: Account) -> Iterator[tuple[str, Media]]:
    """Each one's name and checked content, with one file in memory at a time."""
    pixels = 0
    for done, entry in enumerate(entries):
        media = checked_media(entry.name, entry.read())
        pixels += media.pixels
        if pixels > MOST_PIXELS_IN_ALL:
            text = _("The images in %(file)s are past the limit of 20 billion pixels together.")
            raise Refusal(text % {"file": account.file})
        yield entry.name, media
        progress.report(done / len(entries))
