"""One person across the studies of a series, in all of which they have one pseudonym."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from blindtaste.core import batches
from surveys.models import COMPLETE_AND_KEPT, UNFINISHED, Kind, Participation, Status, Study
from surveys.models.settings.series import People

CAN_TAKE_PART = {*UNFINISHED, Status.DECLINED}


def completers_of(study_id: int | None) -> QuerySet[Participation]:
    """Those who go on to a next session."""
    return Participation.objects.filter(COMPLETE_AND_KEPT, study=study_id, kind=Kind.REAL)


def people_in_other_studies(study: Study) -> QuerySet[Participation]:
    others = study.others_in_series().filter(anonymised_at=None)
    return Participation.objects.filter(study__in=others, kind=Kind.REAL)


def carry_pseudonyms_over(study: Study, tokens: Iterable[str]) -> None:
    """Gives these new people the pseudonyms that they have in other studies of the series."""
    if not study.in_series_id:
        return
    # Person by person: given a list of ids, SQLite would go through all the studies' people.
    # The last condition is the partial index's own, which lets that serve.
    theirs = people_in_other_studies(study).filter(user_id=OuterRef("user_id"), user_id__gt="")
    pseudonym = Subquery(theirs.values("pseudonym")[:1])
    for batch in batches.in_batches(tokens):
        newcomers = Participation.objects.filter(token__in=batch)
        newcomers.update(pseudonym=Coalesce(pseudonym, "pseudonym"))


def pseudonym_on_platform(study: Study, outside_id: str) -> str | None:
    known = people_in_other_studies(study).filter(study__platform=study.platform)
    theirs = known.filter(outside_id=outside_id, outside_id__gt="")
    return theirs.values_list("pseudonym", flat=True).first()


def elsewhere(study: Study, person: Participation) -> list[Participation]:
    """Their participations in the other studies."""
    if not study.in_series_id or person.kind != Kind.REAL:
        return []
    return list(people_in_other_studies(study).filter(pseudonym=person.pseudonym))


@dataclass(frozen=True)
class NextSession:
    path: str = ""  # once they are invited
    due_at: datetime | None = None  # until then


def next_session(study: Study, person: Participation) -> NextSession | None:
    """The first that they have not completed. So any of their links leads to it."""
    if person.status != Status.COMPLETE or person.kind != Kind.REAL:
        return None
    following = study.next_study()
    if following is None:
        return expected_session(study, None, person)
    if not following.is_later_session:
        return None
    again = following.participations.filter(pseudonym=person.pseudonym).first()
    if again is None or again.status == Status.WAITING:
        return expected_session(study, following, person)
    if again.status in CAN_TAKE_PART and following.takes_answers:
        return NextSession(path=again.path)
    return next_session(following, again)


def expected_session(
    study: Study, following: Study | None, person: Participation
) -> NextSession | None:
    """For someone who has completed `study`, and has no invitation to the next session yet."""
    days = None
    is_scheduled = study.repeat_people == People.SAME
    if following and (following.is_running or (following.is_draft and is_scheduled)):
        days = following.wait_days
    elif is_scheduled and not following:
        days = study.repeat_days
    if days is None or person.exclusion or not person.finished_at:
        return None
    return NextSession(due_at=person.finished_at + timedelta(days=days))
