"""Switches a study to staged datasets, each in the way of its kind."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from surveys.building import editing
from surveys.fieldwork import waiting
from surveys.importing.kinds import KINDS, lists
from surveys.importing.kinds.catalogue import CatalogueFile
from surveys.models import Event
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import require_all_written

LISTS_AND_ITEMS = [lists.ListsFile.name, CatalogueFile.name]


def keep(study: LockedStudy, dataset: Dataset) -> None:
    kind = KINDS[dataset.kind]
    if study.anonymised_at and not kind.taken_once_anonymised:
        raise Refusal(_("An anonymised study takes no more files."))
    kind.keep(study, dataset)


def keep_all(study: LockedStudy, staged: list[Dataset], user: User | None = None) -> None:
    """Keeps all that one upload has staged."""
    require_all_written(study)
    algorithms = lists.algorithms_in(staged)
    repeated = {name for name in algorithms if algorithms.count(name) > 1}
    if repeated:
        text = _("Two files hold lists for “%(name)s”. Rename one, or join them.")
        raise Refusal(text % {"name": some(repeated)})
    has_lists_or_items = any(dataset.kind in LISTS_AND_ITEMS for dataset in staged)
    for dataset in staged:
        keep(study, dataset)
    if study.is_draft:
        editing.drop_previews(study)
    else:
        study.log(user, Event.Action.IMPORTED, some(dataset.name for dataset in staged))
        if has_lists_or_items:
            waiting.invite_those_ready(study)
