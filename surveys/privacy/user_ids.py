"""The key from pseudonyms to user ids, for a study that told its people so."""

import pandas as pd
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.building import joining
from surveys.building.editing import require_opened
from surveys.design.blueprint import Blueprint
from surveys.models import Event, Kind, Series, Status, Study, locks

COLUMNS = ["participant", "user_id"]


def require_exportable(study: Study, user: User | None) -> None:
    require_opened(study)
    if not study.export_user_ids:
        raise Refusal(_("This study did not say before opening that user ids would be exported."))
    if study.anonymised_at:
        raise Refusal(_("An anonymised study has no user ids."))
    joining.require_rights(user, study.others_in_series())  # they have the same pseudonyms
    if any(map(has_hidden_arms, [study, *study.others_in_series()])):
        raise Refusal(
            _("User ids would tell which code is which arm, so they wait for unblinding.")
        )


def has_hidden_arms(study: Study) -> bool:
    """With one arm there is nothing to tell apart."""
    blueprint = Blueprint(study)
    return len(blueprint.conditions) > 1 and bool(blueprint.hidden_arms)


def export(study: Study, user: User | None) -> pd.DataFrame:
    """A row for each person of the export who has an id: the panel's, or else a platform's."""
    with locks.series_lock(study.in_series_id):  # so that no blind study joins meanwhile
        require_exportable(study, user)
        Series.objects.filter(pk=study.in_series_id or 0).update(user_ids_exported=True)
    people = study.participations.filter(kind=Kind.REAL).exclude(status=Status.WITHDRAWN)
    consented = people.exclude(consented_at=None).order_by("pseudonym")
    rows = [
        (pseudonym, user_id or outside_id)
        for pseudonym, user_id, outside_id in consented.values_list(
            "pseudonym", "user_id", "outside_id"
        )
        if user_id or outside_id
    ]
    study.log(user, Event.Action.USER_IDS, str(len(rows)))
    return pd.DataFrame(rows, columns=COLUMNS, dtype="str")
