"""What anonymising must do in a series, where a pseudonym leads to the other studies' user ids."""

from collections import defaultdict

from django.db.models import Value
from django.db.models.functions import Replace

from blindtaste.core import batches
from blindtaste.core.storage.pacing import short_steps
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
    pseudonyms = set(linked.values_list("pseudonym", flat=True))
    lines_by_pseudonym = defaultdict(list)
    log = Event.objects.filter(study__in=sessions).exclude(detail="")
    for line_id, detail in log.values_list("pk", "detail"):
        lines_by_pseudonym[detail.partition(":")[0]].append(line_id)  # if it is about a person
    # Each person changes in all the sessions at once, so a crash parts nobody's answers.
    for step in short_steps(pseudonyms, first_size=100):
        renamed = {old: new_pseudonym() for old in step}
        with locks.series_lock(first.in_series_id):
            for session in sessions:
                with locks.locked(session) as locked:
                    rename(locked, renamed)
            for old in renamed.keys() & lines_by_pseudonym.keys():
                lines = Event.objects.filter(pk__in=lines_by_pseudonym[old])
                lines.update(detail=Replace("detail", Value(old), Value(renamed[old])))


def rename(study: locks.LockedStudy, renamed: dict[str, str]) -> None:
    for batch in batches.in_batches(renamed):
        people = list(study.participations.filter(pseudonym__in=batch).only("study", "pseudonym"))
        for person in people:
            person.pseudonym = renamed[person.pseudonym]
        Participation.objects.bulk_update(people, ["pseudonym"])
    withdrawal.announce_erasure(study.pk)  # stored figures have the old pseudonyms
