"""Where a study file and the tables that it names are: on disk, in a zip, or among uploads."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables import archives
from blindtaste.core.tables.sources import MAX_BYTES, Source, check_size, content_at
from surveys.importing.studyfile import nodes
from surveys.readers import media
from surveys.readers.media import Entry

SUFFIXES = (".yaml", ".yml")
USUAL_NAME = "study.yaml"


class Folder(ABC):
    study_file: str  # its path

    @abstractmethod
    def content(self, path: str, limit: int = MAX_BYTES) -> bytes:
        """Of the file at this path from the study file."""

    @abstractmethod
    def entries(self, path: str) -> Iterator[Entry]:
        """Of the folder or the zip at this path."""

    @property
    def name(self) -> str:
        """The study file's."""
        return PurePosixPath(self.study_file).name

    def text(self) -> str:
        """The study file's."""
        return Source(self.name, self.content(self.name, nodes.MAX_BYTES)).text()


class OnDisk(Folder):
    def __init__(self, study_file: Path) -> None:
        self.study_file = study_file.name
        self.folder = study_file.parent

    def content(self, path: str, limit: int = MAX_BYTES) -> bytes:
        return content_at(self.folder / path, limit)

    def entries(self, path: str) -> Iterator[Entry]:
        return media.entries_at(self.folder / path)


class InZip(Folder):
    """Nothing is unpacked to disk, and no path leads out of the archive."""

    def __init__(self, source: Source) -> None:
        self.zip_name = source.name
        self.archive = archives.opened(source)
        self.members = {archives.name_of(member): member for member in self.archive.infolist()}
        self.study_file = study_file_among(list(self.members))

    def member_at(self, path: str) -> str:
        folder = posixpath.dirname(self.study_file)
        return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))

    def content(self, path: str, limit: int = MAX_BYTES) -> bytes:
        name = self.member_at(path)
        if name not in self.members:
            text = _("%(zip)s has no file %(file)s.")
            raise Refusal(text % {"zip": self.zip_name, "file": name})
        check_size(path, self.members[name].file_size, limit)
        return archives.content_of(self.archive, self.members[name])

    def entries(self, path: str) -> Iterator[Entry]:
        name = self.member_at(path)
        if name in self.members:
            return media.entries_of(Source(path, self.content(path)))
        return media.entries_in_zip(self.archive, prefix="" if name == "." else f"{name}/")


class Uploaded(Folder):
    """A browser sends names without their folders, so a path is found by its last part."""

    def __init__(self, loaders: Mapping[str, Callable[[], Source]]) -> None:
        self.loaders = loaders  # by the file's name
        self.paths: dict[str, str] = {}  # under which each has been asked for
        self.study_file = study_file_among(list(loaders))

    def content(self, path: str, limit: int = MAX_BYTES) -> bytes:
        name = PurePosixPath(path.replace("\\", "/")).name
        if name not in self.loaders:
            text = _("%(file)s was not uploaded. Choose it with the study file, or upload a zip.")
            raise Refusal(text % {"file": name})
        if self.paths.setdefault(name, path) != path:
            raise same_name(name)
        data = self.loaders[name]().data
        check_size(name, len(data), limit)
        return data

    def entries(self, path: str) -> Iterator[Entry]:
        """A folder cannot be uploaded, so the media and zips that are left stand for it."""
        if archives.is_zip(path):
            yield from media.entries_of(Source(path, self.content(path)))
            return
        for name, load in self.loaders.items():
            is_media = media.has_media_suffix(name) or archives.is_zip(name)
            if is_media and name not in self.paths:
                yield from media.entries_of(load())


def same_name(name: str) -> Refusal:
    return Refusal(_("Two files are named %(file)s. Upload them in a zip.") % {"file": name})


def folder_at(path: Path) -> Folder:
    return InZip(Source.from_path(path)) if archives.is_zip(path.name) else OnDisk(path)


def study_file_among(paths: list[str]) -> str:
    # macOS adds a hidden twin of each file to an archive.
    visible = [path for path in paths if not PurePosixPath(path).name.startswith(".")]
    candidates = [path for path in visible if path.lower().endswith(SUFFIXES)]
    usual = [path for path in candidates if PurePosixPath(path).name == USUAL_NAME]
    candidates = usual or candidates
    if not candidates:
        raise Refusal(_("There is no study file, such as study.yaml, among these files."))
    if len(candidates) > 1:
        raise Refusal(_("There are several study files: %(names)s.") % {"names": some(candidates)})
    return candidates[0]
