"""What anonymising must do in a series, where a pseudonym leads to the other studies' user ids."""

from blindtaste.core import batches
from surveys.models import Event, Participation, Study, locks
from surveys.models.fieldwork import new_pseudonym
from surveys.taking import withdrawal


def sessions_with(study: Study) -> list[Study]:
    """The study with its earlier and later sessions, which are anonymised together.

    One by one, each would have to lose its tie to the others, and with it who said what when.
    """
    sessions = [study]
    while sessions[0].is_later_session and sessions[0].previous:
        sessions.insert(0, sessions[0].previous)
    while (following := sessions[-1].next_study()) and following.is_later_session:
        sessions.append(following)
    return [session for session in sessions if not session.is_draft]


def unlink(sessions: list[Study]) -> None:
    """Gives new pseudonyms to those whom another study of the series still knows by name."""
    first = sessions[0]
    if not first.in_series_id:
        return
    knowing = first.others_in_series().filter(anonymised_at=None)
    knowing = knowing.exclude(pk__in=[session.pk for session in sessions])
    known_elsewhere = Participation.objects.filter(study__in=knowing).values("pseudonym")
    linked = Participation.objects.filter(study__in=sessions, pseudonym__in=known_elsewhere)
    with locks.series_lock(first.in_series_id):
        renamed = {old: new_pseudonym() for old in linked.values_list("pseudonym", flat=True)}
        for session in sessions if renamed else []:
            with locks.locked(session) as locked:
                rename(locked, renamed)


def rename(study: locks.LockedStudy, renamed: dict[str, str]) -> None:
    for batch in batches.in_batches(renamed):
        people = list(study.participations.filter(pseudonym__in=batch).only("study", "pseudonym"))
        for person in people:
            person.pseudonym = renamed[person.pseudonym]
        Participation.objects.bulk_update(people, ["pseudonym"])
    # A line about a person begins with their pseudonym.
    for event in study.events.exclude(detail=""):
        start, colon, rest = event.detail.partition(":")
        if start in renamed:
            Event.objects.filter(pk=event.pk).update(detail=renamed[start] + colon + rest)
    withdrawal.announce_erasure(study.pk)  # stored figures have the old pseudonyms
