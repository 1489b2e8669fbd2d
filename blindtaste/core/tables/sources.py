"""A file as the user gave it, from disk or from an upload."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

import chardet

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _

MAX_BYTES = 500 * 2**20
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "big5"]


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Refusal(
            _("%(file)s is larger than the limit of %(limit)s MB.")
            % {"file": name, "limit": limit >> 20}
        )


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
            raise Refusal(
                _("%(file)s cannot be read: %(cause)s.") % {"file": path, "cause": cause}
            ) from None
        check_size(path.name, len(data), limit)
        return cls(path.name, data)

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def text(self) -> str:
        encoding = chardet.detect(
            self.data, max_bytes=len(self.data) + 1, include_encodings=ENCODINGS
        )["encoding"]
        try:
            return self.data.decode(encoding or "utf-8")
        except UnicodeDecodeError as error:
            raise Refusal(
                _("%(file)s, row %(row)s: this is not readable text. Save the file as UTF-8.")
                % {"file": self.name, "row": self.data.count(b"\n", 0, error.start) + 1}
            ) from None
