"""Files that no study or panel uses, and that may still name a person."""

from collections.abc import Collection

from blindtaste.core.models import Job, User
from blindtaste.core.storage import datasets
from blindtaste.core.storage.staged import StagedUploads
from surveys.privacy import personal_files


def leftovers_naming(names: Collection[str], user: User | None) -> list[int]:
    """The ids of files that nothing uses and that have one of these ids or addresses.

    They are unconfirmed uploads, or what a crash left. Those that a job is still reading are not
    among them, nor, for a `user`, are other people's uploads.
    """
    candidates = datasets.unused()
    for job in Job.objects.filter(arguments__has_key="uploads"):
        if job.pending:
            candidates = candidates.exclude(pk__in=job.arguments["uploads"])
            # What it has made so far is not yet on record, so all that is newer than it stays.
            candidates = candidates.filter(created_at__lt=job.created_at)
        elif user and job.user_id != user.pk:
            candidates = candidates.exclude(pk__in=[*job.arguments["uploads"], *staged_by(job)])
    return [dataset.pk for dataset in candidates if personal_files.mentions(dataset, names)]


def staged_by(job: Job) -> list[int]:
    """The datasets into which a job has read its uploads."""
    return job.result.get("datasets", []) if job.result else []


def cells_shown(job: Job) -> set[str]:
    """Its review page shows rows as they are in the file, also those that were left out."""
    previews = StagedUploads.model_validate(job.result).previews
    return {cell.strip().lower() for preview in previews for row in preview.rows for cell in row}


def discard_leftovers(names: Collection[str], user: User | None) -> None:
    ids = set(leftovers_naming(names, user))
    for job in Job.objects.filter(result__has_key="datasets"):
        staged = [*staged_by(job), *job.arguments["uploads"]]
        is_theirs_to_discard = user is None or job.user_id == user.pk
        shows_them = not cells_shown(job).isdisjoint(name.lower() for name in names)
        if ids.intersection(staged) or (shows_them and is_theirs_to_discard):
            # Its result holds the first rows, for the review page. Without that page, its other
            # files can never be confirmed.
            ids.update(staged)
            Job.objects.filter(pk=job.pk).update(result=None)
    datasets.discard_unused(ids)
