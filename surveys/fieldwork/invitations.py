"""Who has been invited, and their links."""

from urllib.parse import quote

import pandas as pd
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from panels.models import Unsubscribed
from surveys.building import drawing
from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import waiting
from surveys.models import UNFINISHED, Kind, Participation, Status, Study
from surveys.models.pending_kinds import require_all_written

LINK_COLUMNS = ["user_id", "email", "link", "status"]
EVERYONE = slice(None)


def invited(study: Study) -> QuerySet[Participation]:
    """By id: the order of entry or of pseudonyms would help to match people with their answers."""
    drawn = study.participations.filter(kind=Kind.REAL, user_id__gt="")
    return drawn.exclude(status=Status.WAITING).order_by("user_id")


def links(study: Study, rows: slice = EVERYONE) -> pd.DataFrame:
    """A row per invited person or, for an open link, one row with nothing else."""
    if study.is_draft:
        raise Refusal(_("“%(study)s” has no links until it is opened.") % {"study": study.slug})
    require_all_written(study)
    if Blueprint(study).takes_strangers:
        link = settings.PUBLIC_URL + platforms.entry_path(study)
        return pd.DataFrame([("", "", link, "")], columns=LINK_COLUMNS)[rows]

    fields = ["user_id", "email", "token", "status"]
    people = pd.DataFrame(invited(study).values_list(*fields)[rows], columns=fields, dtype="str")
    if addresses := Unsubscribed.among(people["email"]):
        unsubscribed = people["email"].isin(addresses)
        unfinished = people["status"].isin(UNFINISHED)
        people.loc[unsubscribed & unfinished, "status"] = "unsubscribed"
        people.loc[unsubscribed, "email"] = ""  # so that no mail tool reaches them by oversight
    people["link"] = settings.PUBLIC_URL + "/p/" + people["token"] + "/"
    return people[LINK_COLUMNS]


def count_of_links(study: Study) -> int:
    return 1 if Blueprint(study).takes_strangers else invited(study).count()


def address_for_posting(blueprint: Blueprint) -> str:
    """Empty unless a product posts the study's people."""
    if not blueprint.posted:
        return ""
    study = blueprint.study
    subject = f"series/{quote(study.series)}" if study.series else f"studies/{study.slug}"
    return f"{settings.PUBLIC_URL}/api/v1/{subject}/invitations"


def require_own_people(blueprint: Blueprint) -> None:
    if blueprint.open_link:
        text = _("“%(study)s” has an open link, and no panel to draw from.")
        raise Refusal(text % {"study": blueprint.study.slug})
    if blueprint.posted:
        raise Refusal(_("Your product posts this study's people, so it has no panel to draw from."))


def ids_needing_lists(study: Study) -> pd.DataFrame:
    """For a draft, the first wave as opening will draw it; later, those who wait for lists."""
    blueprint = Blueprint(study)
    require_own_people(blueprint)
    if study.is_draft:
        people = drawing.first_wave(blueprint).people
        return people[["user_id"]].sort_values("user_id")
    require_all_written(study)
    ids = waiting.people_of(study).order_by("user_id").values_list("user_id")
    return pd.DataFrame(ids, columns=["user_id"], dtype="str")
