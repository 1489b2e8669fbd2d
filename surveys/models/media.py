"""Images, audio and video that a researcher has uploaded."""

import secrets
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from django.db import models
from django.urls import reverse

from blindtaste.core.models import Dataset, Piece

MEDIA_KIND = "media"  # of datasets
LOGO_KIND = "logo"
PIECE_BYTES = 256 * 1024  # small, since a request reads each piece that it needs whole


def new_token() -> str:
    return secrets.token_hex(16)


def folded(name: str) -> str:
    """Systems differ in the case, the slashes and the accents with which they write one name."""
    return unicodedata.normalize("NFC", name.replace("\\", "/")).casefold()


def stem_of(name: str) -> str:
    return PurePosixPath(folded(name)).stem


class MediaFile(models.Model):
    """A dataset's files lie end to end in its pieces."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    name = models.TextField()  # its path in the folder or the zip. Participants never see it.
    stem = models.TextField()  # by which it is looked up; see `stem_of`
    token = models.CharField(max_length=32, unique=True, default=new_token)
    content_type = models.CharField(max_length=20)
    start = models.PositiveBigIntegerField()
    size = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["dataset", "stem"])]

    @property
    def part(self) -> str:
        """Of a card: image, audio or video."""
        return self.content_type.partition("/")[0]

    @property
    def address(self) -> str:
        return reverse("media", args=[self.token])

    def chunks(self, first: int = 0, end: int | None = None) -> Iterator[bytes]:
        """Its bytes from `first` up to `end`, with a query for each piece when it is reached."""
        low = self.start + first
        high = self.start + (self.size if end is None else end)
        contents = Piece.objects.filter(dataset=self.dataset_id).values_list("content", flat=True)
        for position in range(low // PIECE_BYTES, (high - 1) // PIECE_BYTES + 1):
            offset = position * PIECE_BYTES
            yield bytes(contents.get(position=position)[max(low - offset, 0) : high - offset])
