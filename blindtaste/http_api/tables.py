"""Tables, as CSV or Parquet: those of a study's export, its user ids, and a series' trend."""

from enum import StrEnum
from http import HTTPStatus

import pandas as pd
from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from ninja.errors import HttpError

from analysis import freshness, tasks
from analysis.exports import prepared, stamps
from analysis.exports.folders import DETAILS
from analysis.models import PreparedExport
from analysis.study import watching
from analysis.study.series import TREND_TABLES, attrition_of, trend_of
from blindtaste.core.access import Action
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.tables import writing
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.web import download
from blindtaste.http_api import jobs
from blindtaste.http_api.access import Bearer, Request, require_reach
from blindtaste.http_api.errors import DOCUMENTED
from blindtaste.http_api.schemas import TableList, Waiting
from surveys.building.editing import require_opened
from surveys.fieldwork import invitations, looks
from surveys.models import Event, Study
from surveys.privacy import user_ids
from surveys.taking import closing

CSV_TYPE = "text/csv"
PARQUET_TYPE = "application/vnd.apache.parquet"
READER = Bearer(Action.READ)
EDITOR = Bearer(Action.EDIT)
IN_PREPARATION = {202: Waiting, **DOCUMENTED}
FILE = {"responses": {200: {"description": "OK", "content": {CSV_TYPE: {}, PARQUET_TYPE: {}}}}}

FileOrWait = HttpResponseBase | Status[Waiting]

router = Router(tags=["tables"])


class Suffix(StrEnum):
    CSV = "csv"
    PARQUET = "parquet"


def as_file(table: pd.DataFrame, name: str, suffix: Suffix) -> HttpResponseBase:
    if suffix == Suffix.PARQUET:
        return download(f"{name}.{suffix}", PARQUET_TYPE, [writing.parquet(table)])
    return download(f"{name}.{suffix}", f"{CSV_TYPE}; charset=utf-8", csv_chunks(table))


def current_export(request: Request) -> PreparedExport | None:
    """None while a job prepares it."""
    study = request.study
    require_opened(study)
    closing.close_if_due(study)
    study.refresh_from_db()
    export = freshness.claim_export(study, request.auth.user)
    return export if isinstance(export, PreparedExport) else None


def export_is_gone() -> Refusal:
    return Refusal(_("That export has been replaced. Ask for the list of tables again."))


@router.get("/studies/{slug}/tables", auth=READER, response={200: TableList, **IN_PREPARATION})
def list_tables(request: Request, response: HttpResponse, slug: str) -> TableList | Status[Waiting]:
    """Prepares an export of the current answers. To list its tables is no look."""
    export = current_export(request)
    if export is None:
        return jobs.ask_again(response)
    return TableList(export=export.pk, exported_at=export.created_at, tables=export.tables)


@router.get(
    "/studies/{slug}/tables/{path:name}.{suffix}",
    auth=READER,
    response=IN_PREPARATION,
    openapi_extra=FILE,
)
def get_table(
    request: Request,
    response: HttpResponse,
    slug: str,
    name: str,
    suffix: Suffix,
    stamp: bool = False,
    export: Query[jobs.RowId | None] = None,
) -> FileOrWait:
    """While the study runs, this is a look. `stamp` adds the study and the time to each row."""
    study = request.study
    if export:
        stored = prepared.whole_exports(study).filter(pk=export).first()
        if stored is None:
            raise export_is_gone()
    else:
        stored = current_export(request)
        if stored is None:
            return jobs.ask_again(response)
    name = name.removeprefix(DETAILS)
    if name not in stored.tables:
        text = _("The export has no such table, but: %(names)s.")
        raise HttpError(HTTPStatus.NOT_FOUND, text % {"names": ", ".join(stored.tables)})
    table = prepared.table_of(stored, name)
    if table is None:
        raise export_is_gone()
    watching.before_showing(study, request.auth.user, looks.API)
    study.log(request.auth.user, Event.Action.EXPORTED, f"{name}.{suffix}")
    if stamp:
        table = stamps.stamped(table, study, stored.created_at)
    return as_file(table, name, suffix)


@router.get(
    "/studies/{slug}/user-ids.{suffix}", auth=EDITOR, response=DOCUMENTED, openapi_extra=FILE
)
def get_user_ids(request: Request, slug: str, suffix: Suffix) -> HttpResponseBase:
    """Which pseudonym is which user, if the study said so before opening. This is logged."""
    require_reach(request, request.study.others_in_series())  # they have the same pseudonyms
    return as_file(user_ids.export(request.study, request.auth.user), "user_ids", suffix)


@router.get(
    "/studies/{slug}/sampled-ids.{suffix}", auth=EDITOR, response=DOCUMENTED, openapi_extra=FILE
)
def get_sampled_ids(request: Request, slug: str, suffix: Suffix) -> HttpResponseBase:
    """Who needs lists: a draft's first wave, or the people of a wave that waits for them."""
    table = invitations.ids_needing_lists(request.study)
    request.study.log(request.auth.user, Event.Action.EXPORTED, "sampled-ids")
    return as_file(table, "sampled_ids", suffix)


@router.get(
    "/series/{series}/{name}.{suffix}", auth=READER, response=IN_PREPARATION, openapi_extra=FILE
)
def get_trend(
    request: Request,
    response: HttpResponse,
    series: str,
    name: str,
    suffix: Suffix,
    look: bool = False,
) -> FileOrWait:
    """`trend` or `attrition`. A sealed study has no scores in it, unless you `look`."""
    if name not in TREND_TABLES:
        raise Http404
    user = request.auth.user
    readable = request.auth.studies(Action.READ).filter(in_series=request.study.in_series_id)
    studies = list(readable.order_by("opened_at"))
    table = attrition_of(studies) if name == "attrition" else current_trend(studies, user, look)
    if table is None:
        return jobs.ask_again(response)
    for study in studies:
        study.log(user, Event.Action.EXPORTED, f"{name}.{suffix}")
    return as_file(table, name, suffix)


def current_trend(studies: list[Study], user: User, look: bool) -> pd.DataFrame | None:
    """None while jobs bring its reports up to date."""
    for study in studies if look else []:
        watching.before_showing(study, user, looks.API)
    if not freshness.renew_reports(studies, user):
        return None
    trend = trend_of(studies, user, looks.API)
    awaited = freshness.awaited_for(trend)  # an erasure may have discarded a report
    for study in awaited:
        tasks.queue_unless_under_way(study)
    return None if awaited else trend.table
