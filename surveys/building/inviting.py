"""Giving the people of a wave their participations. It sends no mail."""

from collections.abc import Collection, Iterator

import pandas as pd
from django.utils import timezone

from blindtaste.core import progress
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import insert_rows
from blindtaste.core.storage.pacing import short_steps
from blindtaste.core.storage.stored_tables import load_table
from surveys.building import eligibility, joining, pending
from surveys.building.draw_order import STRATUM_COLUMN
from surveys.models import Kind, Participation, Status, Study, locks
from surveys.models.fieldwork import new_pseudonym
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import TO_INVITE
from surveys.models.study import new_token
from surveys.taking import series

INVITED_WITH_THE_DRAW = 2000  # in its transaction; the rest follow in steps
ERASED = ""  # the user id that is left of somebody in a table
WAVE_COLUMN = "_wave"
STATUS_COLUMN = "_status"
NO_ATTRIBUTES = ["user_id", "email", STRATUM_COLUMN, WAVE_COLUMN, STATUS_COLUMN]


class Wave:
    """Make it before taking the lock, `begin` it under the lock, and then call `invite_rest`."""

    def __init__(self, people: pd.DataFrame, number: int, waiting: Collection[str] = ()) -> None:
        """`people` are rows of the frame. Those whose ids are `waiting` still lack their lists."""
        must_wait = people["user_id"].isin(list(waiting))
        statuses = must_wait.map({True: Status.WAITING.value, False: Status.INVITED.value})
        # As text, like the frame's own columns.
        people = people.assign(**{WAVE_COLUMN: str(number), STATUS_COLUMN: statuses})
        self.first = people.iloc[:INVITED_WITH_THE_DRAW]
        rest = people.iloc[INVITED_WITH_THE_DRAW:]
        self.rest = pending.stage(TO_INVITE, rest) if len(rest) else None

    def begin(self, study: LockedStudy) -> None:
        invite(study, self.first, tokens_for(self.first))
        if self.rest:
            study.datasets.add(self.rest)


def tokens_for(people: pd.DataFrame) -> Iterator[str]:
    """Sorted, so that a step writes to one part of their index, and not all over it."""
    return iter(sorted(new_token() for _person in range(len(people))))


def invite(study: LockedStudy, people: pd.DataFrame, tokens: Iterator[str]) -> None:
    stratum_ids = dict(study.cells.values_list("label", "pk"))
    for (wave, status), alike in people.groupby([WAVE_COLUMN, STATUS_COLUMN]):
        user_ids = alike["user_id"].tolist()
        their_tokens = [next(tokens) for _person in user_ids]
        attributes = alike.drop(columns=NO_ATTRIBUTES, errors="ignore")
        columns = {
            "user_id": user_ids,
            "email": alike["email"].tolist() if "email" in alike else [""] * len(alike),
            "stratum_id": alike[STRATUM_COLUMN].map(stratum_ids).tolist(),
            # pandas gives no records at all for a table with no columns.
            "attributes": attributes.to_dict("records") or [{}] * len(alike),
            "token": their_tokens,
            "pseudonym": [new_pseudonym() for _person in user_ids],
        }
        template = Participation(
            study=study,
            kind=Kind.counted_in(study),
            wave=int(wave),
            status=status,
            invited_at=timezone.now() if status == Status.INVITED else None,
        )
        insert_rows(template, list(columns), zip(*columns.values(), strict=True))
        series.carry_pseudonyms_over(study, their_tokens)


def invite_rest(study: Study) -> None:
    """It also goes on where a crash has stopped it."""
    pending.write_out(study, TO_INVITE, invite_all_from)


def invite_all_from(study: Study, table: Dataset) -> None:
    while not invite_from(study, table):
        continue


def invite_from(study: Study, table: Dataset) -> bool:
    """False if it has to start again, since somebody has been erased or has withdrawn."""
    erasures = joining.erasures_around(study)
    counted = study.participations.filter(kind=Kind.counted_in(study))
    passed_over = {ERASED, *counted.values_list("user_id", flat=True)}
    passed_over |= eligibility.withdrawn_ids(study)
    people = load_table(table).frame
    people = people[~people["user_id"].isin(passed_over)]
    tokens = tokens_for(people)

    for places in short_steps(range(len(people))):
        with locks.series_lock(study.in_series_id), locks.locked(study) as locked:
            pending.note_progress(study, table)
            if joining.erasures_around(study) != erasures:
                return False
            invite(locked, people.iloc[places[0] : places[-1] + 1], tokens)
        progress.report(places[-1] / len(people))
    return True
