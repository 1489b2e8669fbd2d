"""What a page's script reports that the person opened or played.

It comes from the browser with the answers. A report that is not right is dropped, and the answers
are saved all the same.
"""

from typing import Annotated

from django.http import QueryDict
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from surveys.design.page_plan import Step
from surveys.models import Participation, sql
from surveys.models.answers import Act, Action

FIELD = "actions"
MOST_TIMES = 10_000
MOST_SECONDS = 7 * 24 * 3600


class Reported(BaseModel):
    side: int
    rank: int
    act: Act
    times: Annotated[int, Field(ge=1, le=MOST_TIMES)]
    seconds: Annotated[float, Field(ge=0, le=MOST_SECONDS)]


REPORT = TypeAdapter(list[Reported])


def reported(sent: QueryDict, person: Participation, step: Step) -> list[Action] | None:
    """None if there is no report, or if the page is about no one screen of lists."""
    if FIELD not in sent or not step.position:
        return None
    try:
        report = REPORT.validate_json(str(sent[FIELD]))
    except ValidationError:
        return None
    if not report:
        return []
    lengths = {stored.side: len(stored.items) for stored in sql.lists_at(person, step.position)}
    if not all(1 <= entry.rank <= lengths.get(entry.side, 0) for entry in report):
        return None
    once_each = {(entry.side, entry.rank, entry.act): entry for entry in report}
    return [as_stored(entry) for entry in once_each.values()]


def as_stored(entry: Reported) -> Action:
    return Action(
        side=entry.side,
        rank=entry.rank,
        act=entry.act.value,
        times=entry.times,
        seconds=round(entry.seconds, 1),
    )
