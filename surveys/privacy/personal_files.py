"""Where people are in stored files: in panels, in a study's tables and in its lists."""

from collections.abc import Collection, Hashable

import pandas as pd
from django.db.models import QuerySet

from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.storage.datasets import PARTIAL
from blindtaste.core.storage.staged import UPLOAD
from blindtaste.core.storage.stored_tables import load_table, rewrite_table
from surveys.building.draw_order import FRAME_KIND, STRATUM_COLUMN
from surveys.importing.kinds import PER_USER
from surveys.models import RankedList, Study
from surveys.models.pending_kinds import TO_INVITE

PERSONAL_KINDS = [FRAME_KIND, TO_INVITE, *PER_USER]  # of a study's tables with rows by user id


def personal_tables(study: Study) -> QuerySet[Dataset]:
    return study.datasets.filter(kind__in=PERSONAL_KINDS).order_by("-pk")


def personal_lists(study: Study, user_id: str) -> QuerySet[RankedList]:
    return RankedList.objects.filter(dataset__algorithms__study=study, user_id=user_id)


def people_named(dataset: Dataset, query: str) -> dict[str, str]:
    """The ids, with their addresses, of the rows that have this id or address."""
    columns = ["user_id"]
    if "email" in TableDetails.of(dataset).headers:
        columns.append("email")
    table = load_table(dataset, columns)
    by_id = table.frame["user_id"] == query
    by_address = table.optional("email").str.lower() == query.lower()
    named = table.only(by_id | by_address)
    return dict(zip(named.frame["user_id"], named.optional("email"), strict=True))


def mentions(dataset: Dataset, names: Collection[str]) -> bool:
    """Whether a file has one of these ids or addresses."""
    if dataset.kind in {UPLOAD, PARTIAL}:  # it has not been read or cannot be, so it may
        return True
    if dataset.kind == "lists":
        return RankedList.objects.filter(dataset=dataset, user_id__in=names).exists()
    if dataset.kind == "panel" or dataset.kind in PERSONAL_KINDS:
        return any(people_named(dataset, name) for name in names)
    return False


def rows_of(dataset: Dataset, user_id: str) -> list[dict[Hashable, object]]:
    if not user_id:  # the rows with no id are what is left of erased people
        return []
    frame = load_table(dataset).frame.drop(columns=STRATUM_COLUMN, errors="ignore")
    return frame[frame["user_id"] == user_id].to_dict("records")


def erase_rows(dataset: Dataset, user_id: str) -> None:
    def without_them(frame: pd.DataFrame) -> pd.DataFrame:
        theirs = frame["user_id"] == user_id
        if STRATUM_COLUMN not in frame:
            return frame[~theirs]
        # In a sampling frame the row stays, empty, to keep everyone else's place in the draw.
        frame.loc[theirs, frame.columns != STRATUM_COLUMN] = ""
        return frame

    if (load_table(dataset, ["user_id"]).frame["user_id"] == user_id).any():
        rewrite_table(dataset, without_them)
