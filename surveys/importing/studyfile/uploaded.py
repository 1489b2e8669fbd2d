"""A study file that comes through the admin or the HTTP API, with its tables or in a zip.

It can reach nothing on the server that its uploader could not.
"""

from functools import partial

from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may, where_granted
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.staged import Preview, StagedUploads, load_upload, used_up
from blindtaste.core.tables import archives
from surveys.building import editing
from surveys.importing.studyfile import folders
from surveys.importing.studyfile.loading import StudyFile
from surveys.models import Study


def parsed(name: str, text: str, user: User) -> StudyFile:
    own_studies = where_granted(user, Action.EDIT, Study)
    return StudyFile(name, text, environment=None, studies=own_studies)


def folder_of(upload_ids: list[int]) -> folders.Folder:
    names = dict(Dataset.objects.filter(pk__in=upload_ids).values_list("pk", "name"))
    loaders = {}
    for upload_id, name in names.items():
        if name in loaders:
            raise folders.same_name(name)
        loaders[name] = partial(load_upload, upload_id)
    if len(names) == 1 and archives.is_zip(names[upload_ids[0]]):
        return folders.InZip(load_upload(upload_ids[0]))
    return folders.Uploaded(loaders)


def stage(upload_ids: list[int], user: User) -> StagedUploads:
    """Its tables are read as it says, so the uploads are not needed again."""
    with used_up(upload_ids):
        folder = folder_of(upload_ids)
        text = folder.text()
        tables = parsed(folder.name, text, user).stage(folder)
    return StagedUploads(
        datasets=[dataset.pk for dataset in tables.staged],
        previews=[Preview.of(account) for account in tables.accounts],
        study_file=(folder.name, text),
    )


def create(name: str, text: str, staged: list[Dataset], user: User) -> Study:
    study_file = parsed(name, text, user)
    wanted = study_file.wanted
    if Study.objects.filter(slug=wanted.slug).exists():
        wanted.slug = editing.free_slug(wanted.slug)
    return study_file.build(staged, user)


def create_or_replace(name: str, text: str, staged: list[Dataset], user: User) -> Study:
    """Under the file's own slug, by which a pipeline goes on to name the study."""
    study_file = parsed(name, text, user)
    slug = study_file.wanted.slug
    existing = Study.objects.filter(slug=slug).first()
    if existing is None:
        return study_file.build(staged, user)
    if not may(user, Action.EDIT, existing):
        raise Refusal(_("The slug “%(slug)s” is taken. Choose another.") % {"slug": slug})
    return study_file.build(staged, owner=None, existing=existing)
