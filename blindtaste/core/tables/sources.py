"""A file as the user gave it, from disk or from an upload, with how they said to read it."""

import codecs
import hashlib
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePath
from typing import Self, TextIO

import chardet

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.account import Account

MEGABYTE = 2**20
MAX_BYTES = 500 * MEGABYTE
MAX_LINE_LENGTH = 1_000_000  # in characters; also of a quoted cell that runs over several lines
# With Windows-1250 or 1251 among them, up to a quarter of small Windows-1252 files are misjudged.
GUESSED_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
]
LINES_TO_GUESS_BY = 1000
LINES_SHOWN = 2


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        text = _("%(file)s is larger than the limit of %(limit)s MB.")
        raise Refusal(text % {"file": name, "limit": limit // MEGABYTE})


def content_at(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        check_size(path.name, path.stat().st_size, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe has no size to ask for
    except (OSError, ValueError) as error:
        raise refusals.unreadable(str(path), getattr(error, "strerror", None) or error) from None
    check_size(path.name, len(data), limit)
    return data


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    data: bytes = field(repr=False)
    settings: FileSettings = field(default_factory=FileSettings)

    @classmethod
    def from_path(cls, path: Path, settings: FileSettings | None = None) -> Self:
        return cls(path.name, content_at(path), settings or FileSettings())

    @cached_property
    def account(self) -> Account:
        """Of its latest reading as a table."""
        return Account(self.name, hashlib.sha256(self.data).hexdigest())

    def at_sheet(self, sheet: str) -> Self:
        return type(self)(self.name, self.data, self.settings.updated(sheet=sheet))

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @cached_property
    def telling_lines(self) -> list[bytes]:
        """The first lines that are not plain ASCII. The others say nothing of the encoding."""
        if self.data.isascii() and b"\0" not in self.data:
            return []
        lines = io.BytesIO(self.data)
        telling = (line for line in lines if not line.isascii() or b"\0" in line)
        return list(islice(telling, LINES_TO_GUESS_BY))

    @cached_property
    def encoding(self) -> str:
        """Python's name for the encoding that the user stated, or else for the likeliest."""
        if self.settings.encoding:
            return codecs.lookup(self.settings.encoding).name
        sample = b"".join(self.telling_lines)
        guess = chardet.detect(
            sample, max_bytes=len(sample) + 1, include_encodings=GUESSED_ENCODINGS
        )
        return codecs.lookup(guess["encoding"] or "utf-8").name

    def note_encoding(self) -> None:
        """Any bytes are text in some old encoding, so only a person can tell a wrong guess."""
        self.account.settle(encoding=self.encoding.removesuffix("-sig"))
        if self.settings.encoding or self.encoding.startswith("utf"):
            return
        lines = [line.decode(self.encoding, "replace") for line in self.telling_lines[:LINES_SHOWN]]
        sample = " … ".join(map(from_first_foreign_word, lines))
        text = _(
            "%(file)s is not Unicode, and was taken for %(encoding)s: “%(sample)s”. If that looks "
            "wrong, set its encoding."
        )
        self.account.doubt(text % {"file": self.name, "encoding": self.encoding, "sample": sample})

    def opened(self) -> TextIO:
        """Its text. Reading may raise a UnicodeError, for `undecodable` to word."""
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.data), encoding, newline="")

    def lines(self) -> Iterator[str]:
        next_line = partial(self.opened().readline, MAX_LINE_LENGTH)
        for row, line in enumerate(iter(next_line, ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                raise refusals.in_row(self.name, row, _("it has more than a million characters."))
            yield line

    def text(self) -> str:
        try:
            return self.opened().read()
        except UnicodeError:
            raise self.undecodable() from None

    def first_faulty_row(self) -> int:
        lines = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, "replace", newline="")
        with suppress(UnicodeError):  # UTF-16 fails as a whole if it does not start as it should
            for row, line in enumerate(lines, 1):
                if "\N{REPLACEMENT CHARACTER}" in line:
                    return row
        return 1

    def undecodable(self) -> Refusal:
        cause = _("this is not text in %(encoding)s. Save the file as UTF-8, or set its encoding.")
        cause %= {"encoding": self.encoding}
        return refusals.in_row(
            self.name, self.first_faulty_row(), cause, FileSettings(encoding="NAME")
        )


def from_first_foreign_word(line: str) -> str:
    first_foreign = next((place for place, letter in enumerate(line) if not letter.isascii()), 0)
    start = max(line.rfind(mark, 0, first_foreign) for mark in ' ,;\t|"') + 1
    return shortened(line[start:].strip(), 40)
