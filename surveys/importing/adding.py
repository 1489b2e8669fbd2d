"""Reads uploads and keeps them in one step, for a caller that has no page to review them on."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from blindtaste.core.errors import FieldRefusal, Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage.datasets import discard_unused
from blindtaste.core.storage.staged import Preview, StagedUploads
from surveys.building import giveaways, readiness
from surveys.design.blueprint import Blueprint
from surveys.importing import keeping, staging
from surveys.importing.kinds import KINDS, lists
from surveys.importing.studyfile import uploaded
from surveys.models import Study, locks
from surveys.models.settings.design import MOST_ALGORITHMS


def require_one_unless_several(kind: str, file_count: int) -> None:
    if file_count > 1 and not KINDS[kind].several_at_once:
        raise FieldRefusal("files", _("Only lists and media can come in several files."))


def require_known(names: list[str], known_names: list[str], advice: str) -> None:
    """A file's name must not add an algorithm by accident."""
    if unknown := set(names) - set(known_names):
        text = _("The study has no algorithm “%(name)s”, but %(names)s.")
        known = some(sorted(known_names), MOST_ALGORITHMS)
        raise Refusal(f"{text % {'name': some(unknown), 'names': known}} {advice}")


def datasets_of(staged: StagedUploads) -> list[Dataset]:
    return list(Dataset.objects.filter(pk__in=staged.datasets).order_by("pk"))


def news_of(study: Study, previews: list[Preview]) -> dict[str, object]:
    """What the review page would have said of each file, and the page that opens a draft."""
    notes = []
    warnings = []
    for preview in previews:
        notes += [f"{preview.name}: {note}" for note in [preview.summary, *preview.facts]]
        warnings += preview.doubts
    if study.is_draft:
        blueprint = Blueprint(study)
        warnings += readiness.warnings_in_files(blueprint)
        warnings += giveaways.warnings(blueprint)
    return {"study": study.slug, "notes": notes, "warnings": warnings}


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
