"""A file as the user gave it, from disk or from an upload."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

import chardet

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _

MEGABYTE = 2**20
MAX_BYTES = 500 * MEGABYTE
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "big5"]


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        text = _("%(file)s is larger than the limit of %(limit)s MB.")
        raise Refusal(text % {"file": name, "limit": limit // MEGABYTE})


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @classmethod
    def from_path(cls, path: Path, limit: int = MAX_BYTES) -> Self:
        try:
            check_size(path.name, path.stat().st_size, limit)
            with path.open("rb") as file:
                data = file.read(limit + 1)  # a pipe has no size to ask for
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            text = _("%(file)s cannot be read: %(cause)s.")
            raise Refusal(text % {"file": path, "cause": cause}) from None
        check_size(path.name, len(data), limit)
        return cls(path.name, data)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def text(self) -> str:
        """The file's text, in whichever of the usual encodings fits it best."""
        # The guess is asked of the whole file: the first accent may come late.
        guess = chardet.detect(self.data, max_bytes=len(self.data) + 1, include_encodings=ENCODINGS)
        try:
            return self.data.decode(guess["encoding"] or "utf-8")
        except UnicodeDecodeError as error:
            row = self.data.count(b"\n", 0, error.start) + 1
            text = _("%(file)s, row %(row)s: this is not readable text. Save the file as UTF-8.")
            raise Refusal(text % {"file": self.name, "row": row}) from None
