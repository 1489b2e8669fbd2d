"""Who has been invited, and their links."""

import pandas as pd
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from panels.models import Unsubscribed
from surveys.building import lifecycle
from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.models import UNFINISHED, Kind, Participation, Status, Study

LINK_COLUMNS = ["user_id", "email", "link", "status"]


def invited(study: Study) -> QuerySet[Participation]:
    """By id: the order of entry or of pseudonyms would help to match people with their answers."""
    return (
        study.participations.filter(kind=Kind.REAL, user_id__gt="")
        .exclude(status=Status.WAITING)
        .order_by("user_id")
    )


def links(study: Study) -> pd.DataFrame:
    if study.is_draft:
        raise Refusal(_("“%(study)s” has no links until it is opened.") % {"study": study.slug})
    if Blueprint(study).open_link:
        return pd.DataFrame(
            [("", "", settings.PUBLIC_URL + platforms.entry_path(study), "")], columns=LINK_COLUMNS
        )
    rows = pd.DataFrame(
        invited(study).values_list("user_id", "email", "token", "status"),
        columns=LINK_COLUMNS,
        dtype="str",
    )
    gone = Unsubscribed.among(rows["email"])
    if gone:  # no address, so that no mail tool can reach them by oversight
        unsubscribed = rows["email"].isin(gone)
        rows.loc[unsubscribed & rows["status"].isin(UNFINISHED), "status"] = "unsubscribed"
        rows.loc[unsubscribed, "email"] = ""
    return rows.assign(link=settings.PUBLIC_URL + "/p/" + rows["link"] + "/")


def ids_needing_lists(study: Study) -> pd.DataFrame:
    """For a draft, the first wave as opening will draw it; later, the people of a wave that waits
    for its lists.
    """
    blueprint = Blueprint(study)
    if blueprint.open_link:
        raise Refusal(
            _("“%(study)s” has an open link, and no panel to draw from.") % {"study": study.slug}
        )
    if study.is_draft:
        return lifecycle.first_wave(blueprint)[1][["user_id"]].sort_values("user_id")
    waiting = study.participations.filter(status=Status.WAITING).order_by("user_id")
    return pd.DataFrame(waiting.values_list("user_id"), columns=["user_id"], dtype="str")
