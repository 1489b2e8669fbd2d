"""Reads uploads and keeps them in one step, for a caller that has no page to review them on."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discard_unused
from blindtaste.core.storage.staged import Preview, StagedUploads
from surveys.importing import keeping, staging
from surveys.importing.kinds import lists
from surveys.importing.studyfile import uploaded
from surveys.models import Study, locks
from surveys.models.settings.design import MOST_ALGORITHMS


def require_known(names: list[str], known_names: list[str], advice: str) -> None:
    """A file's name must not add an algorithm by accident."""
    if unknown := set(names) - set(known_names):
        text = _("The study has no algorithm “%(name)s”, but %(names)s.")
        known = some(sorted(known_names), MOST_ALGORITHMS)
        raise Refusal(f"{text % {'name': some(unknown), 'names': known}} {advice}")


def datasets_of(staged: StagedUploads) -> list[Dataset]:
    return list(Dataset.objects.filter(pk__in=staged.datasets).order_by("pk"))


def notes_on(previews: list[Preview]) -> list[str]:
    """What the review page would have said of each file."""
    return [
        f"{preview.name}: {note}"
        for preview in previews
        for note in [preview.summary, *preview.facts, *preview.doubts]
    ]


def add_uploads(
    study: Study,
    kind: str,
    upload_ids: list[int],
    settings: Mapping[str, object],
    algorithm: str,
    user: User,
) -> list[Preview]:
    """All or nothing."""
    staged = staging.stage(kind, upload_ids, [settings] * len(upload_ids), study.pk, algorithm, ())
    try:
        if not staged.can_be_kept:
            raise Refusal(" ".join(preview.error for preview in staged.previews).strip())
        datasets = datasets_of(staged)
        if not algorithm:
            known = list(study.algorithms.values_list("name", flat=True))
            advice = _("Say whose lists these are with “algorithm”.")
            require_known(lists.algorithms_in(datasets), known, advice)
        with locks.changing(study) as locked:
            keeping.keep_all(locked, datasets, user)
    finally:
        discard_unused([*staged.datasets, *upload_ids])
    return staged.previews


def load_uploads(upload_ids: list[int], user: User) -> tuple[Study, list[Preview]]:
    """A study file with its tables. It replaces a draft of that slug which the user may edit."""
    staged = uploaded.stage(upload_ids, user)
    try:
        name, text = staged.study_file
        return uploaded.create_or_replace(name, text, datasets_of(staged), user), staged.previews
    finally:
        discard_unused(staged.datasets)
