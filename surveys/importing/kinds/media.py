"""The images, audio and video on the cards, and the study's logo."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, Piece
from blindtaste.core.storage.datasets import create, insert_rows
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.sources import MEGABYTE, Source, check_size
from surveys.building import attaching, editing
from surveys.importing.kinds.base import Context, FileKind
from surveys.importing.kinds.media_places import Places
from surveys.models import MediaFile, Study
from surveys.models.locks import LockedStudy
from surveys.models.media import LOGO_KIND, MEDIA_KIND, PIECE_BYTES, folded, new_token, stem_of
from surveys.models.schemas import PictureDetails
from surveys.readers import media
from surveys.readers.media_formats import Media, checked_image

FIELDS = ["name", "stem", "token", "content_type", "start", "size"]
SEVERAL_FILES = "media"  # what they are called together, as a study file would call their folder


class MediaFiles(FileKind):
    """An upload adds to those that a study has, so that a missing file can be handed in alone."""

    name = MEDIA_KIND
    title = _("Media")
    description = _(
        "Images, audio and video for the cards. Name each file after its item's id, or name it in "
        "the catalogue's column image, audio or video."
    )
    formats = _("A zip of up to 500 MB, or up to 100 files. Each file may have 100 MB.")
    key = "media"
    page = "appearance"
    several_at_once = True
    only_adds_once_open = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        return self.stage_entries(media.entries_of(source), source.account, context)

    def stage_entries(
        self, entries: Iterable[media.Entry], account: Account, context: Context
    ) -> list[Dataset]:
        """All of them as one dataset."""
        wanted = media.media_among(entries, account)
        check_distinct([entry.name for entry in wanted])
        if context.study and not context.study.is_draft:
            wanted = new_to(context.study, wanted, account)
        return [store_files(self.name, media.read_media(wanted, account), account)]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        if study.is_draft:
            names = names_in([dataset])
            replaced = [old for old in self.datasets_of(study) if names_in([old]) <= names]
            attaching.detach_these(study, replaced)
        study.datasets.add(dataset)


class LogoFile(FileKind):
    name = LOGO_KIND
    title = _("Logo")
    description = _("It stands at the top of every page that participants see.")
    formats = _("A PNG, JPEG, GIF, WebP or AVIF image.")
    key = "logo"
    page = "appearance"

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        if context.study:
            editing.require_draft(context.study)
        check_size(source.name, len(source.data), media.MAX_FILE_BYTES)
        image = checked_image(source.name, source.data)
        name = "logo." + image.content_type.removeprefix("image/")
        return [store_files(self.name, [(name, image)], source.account)]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        editing.require_draft(study)
        super().keep(study, dataset)


def name_of_all(names: list[str]) -> str:
    return names[0] if len(names) == 1 else SEVERAL_FILES


def check_distinct(names: list[str]) -> None:
    counts = Counter(map(folded, names))
    if repeated := [name for name in names if counts[folded(name)] > 1]:
        text = gettext("These files have the same name, whatever its case: %(names)s.")
        raise Refusal(text % {"names": some(repeated)})


def names_in(datasets: Iterable[Dataset]) -> set[str]:
    names = MediaFile.objects.filter(dataset__in=datasets).values_list("name", flat=True)
    return set(map(folded, names))


def new_to(study: Study, entries: list[media.Entry], account: Account) -> list[media.Entry]:
    places = Places(study)
    places.take(names_in(study.datasets.filter(kind=MEDIA_KIND)))
    if known := [entry.name for entry in entries if places.is_taken(entry.name)]:
        account.tell(gettext("In the open study already: %(names)s.") % {"names": some(known)})
    account.tell(gettext("The study is open, so these serve only items that were added since."))
    return [entry for entry in entries if not places.is_taken(entry.name)]


def store_files(kind: str, files: Iterable[tuple[str, Media]], account: Account) -> Dataset:
    dataset = create(kind, account.file)
    writer = PieceWriter(dataset)
    rows = []
    parts: Counter[str] = Counter()
    for name, (content_type, content, _pixels) in files:
        rows.append((name, stem_of(name), new_token(), content_type, writer.size, len(content)))
        writer.write(content)
        parts[content_type.partition("/")[0]] += 1
    writer.finish()
    insert_rows(MediaFile(dataset=dataset), FIELDS, rows)
    details = PictureDetails(digest=account.digest, pictured="image" in parts)
    dataset.rows = len(rows)
    dataset.details = details.model_dump(mode="json")
    dataset.save()
    account.outcome = summary(parts, writer.size)
    return dataset


def summary(parts: Counter[str], size: int) -> str:
    text = gettext("Images: %(image)s. Audio: %(audio)s. Video: %(video)s. Stored in %(size)s MB.")
    counts = {part: f"{parts[part]:,}" for part in ["image", "audio", "video"]}
    return text % {**counts, "size": f"{size / MEGABYTE:,.1f}"}


class PieceWriter:
    """Each piece is its own transaction, so that SQLite's write lock is never held for long."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.pieces = 0
        self.size = 0
        self.waiting = bytearray()

    def write(self, content: bytes) -> None:
        self.size += len(content)
        self.waiting += content
        while len(self.waiting) >= PIECE_BYTES:
            self.store_piece()

    def finish(self) -> None:
        if self.waiting:
            self.store_piece()

    def store_piece(self) -> None:
        content = bytes(self.waiting[:PIECE_BYTES])
        Piece.objects.create(dataset=self.dataset, position=self.pieces, content=content)
        del self.waiting[:PIECE_BYTES]
        self.pieces += 1


def stored_files(study: Study, datasets: list[Dataset]) -> Iterator[MediaFile]:
    """Without those whose place a later upload has taken, since one folder would not tell."""
    places = Places(study)
    for dataset in sorted(datasets, key=lambda dataset: -dataset.pk):
        files = MediaFile.objects.filter(dataset=dataset).order_by("pk")
        yield from (file for file in files if not places.is_taken(file.name))
        places.take(file.name for file in files)
