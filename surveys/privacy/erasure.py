"""Erasing one person from one study, and from the others of its series."""

from django.db.models import F, Q

from blindtaste.core.models import User
from surveys.building import deleting, readiness
from surveys.models import VOID, Event, Kind, Participation, SeenUser, Stratum, Study, locks
from surveys.models.locks import LockedPerson, LockedStudy
from surveys.privacy.personal_files import erase_rows, personal_lists, personal_tables
from surveys.taking import series, withdrawal


def erase_from_series(
    study: Study, user_id: str, participation: Participation | None, user: User | None
) -> None:
    """A study in no series is one of its own.

    Its tables are too slow to rewrite under the lock, so they go first. The rest is all or nothing.
    """
    cleared: set[int] = set()
    for holder in [study, *with_drafts(study)] if user_id else []:
        clear_tables(holder, user_id, cleared)
    with locks.series_lock(study.in_series_id):
        elsewhere = series.elsewhere(study, participation) if participation else []
        by_study = {person.study_id: person for person in elsewhere}
        erase_from_study(study, user_id, participation, user, cleared)
        for other in with_drafts(study):
            if user_id or other.pk in by_study:
                erase_from_study(other, user_id, by_study.get(other.pk), user, cleared)


def erase_what_only_the_id_finds(study: Study, user_id: str) -> None:
    """For somebody with no participation, whose address leads to their id only through tables."""
    with locks.series_lock(study.in_series_id):
        for holder in [study, *with_drafts(study)]:
            with locks.locked(holder) as locked:
                erase_id(locked, user_id)


def clear_tables(study: Study, user_id: str, cleared: set[int]) -> None:
    """Those whose ids are not in `cleared` yet, to which it adds them."""
    for dataset in personal_tables(study).exclude(pk__in=cleared):
        erase_rows(dataset, user_id)
        cleared.add(dataset.pk)


def with_drafts(study: Study) -> list[Study]:
    """The others of its series that can still hold a person, with those that Repeat has made."""
    if not study.in_series_id:
        return []
    drafts = Study.objects.filter(previous__in_series=study.in_series_id, in_series=None)
    return [*study.others_in_series().filter(anonymised_at=None), *drafts]


def erase_from_study(
    study: Study,
    user_id: str,
    participation: Participation | None,
    user: User | None,
    cleared: set[int],
) -> None:
    """All or nothing. Somebody who came by an open link has no id, only a participation."""
    participation_id = participation.pk if participation else None
    # The second condition is the partial index's own, which lets that serve.
    theirs = Q(user_id=user_id, user_id__gt="") if user_id else Q(pk=participation_id)
    with locks.locked(study) as locked:
        # Looked up again: the study may have been opened since the person was found.
        person = study.participations.filter(theirs, kind=Kind.REAL).first()
        if person:
            forget(locks.member(locked, person), user)
        if user_id:
            clear_tables(study, user_id, cleared)  # any that have come meanwhile
            erase_id(locked, user_id)
        logged_by_withdrawal = person and person.consented_at
        if not logged_by_withdrawal:
            study.log(user, Event.Action.ERASED)
        withdrawal.announce_erasure(study.pk)


def forget(person: LockedPerson, user: User | None) -> None:
    """Somebody who never consented loses their row. Anyone else's stays, leading to nobody."""
    row = Participation.objects.filter(pk=person.pk)
    deleted, _by_model = row.filter(consented_at=None).delete()
    if deleted:
        return
    withdrawal.withdraw(person, user)
    person.mails.all().delete()
    person.study.vouchers.filter(participation=person).update(participation=None)
    row.update(
        user_id="", email="", outside_id="", token=f"{VOID}{person.pk}", interview_token=None
    )
    # Nobody can be paid now, but a reward that is spent still counts against the capacity.
    row.filter(paid_at=None, decision="").update(payable=False)


def erase_id(study: LockedStudy, user_id: str) -> None:
    """From the study's lists, and from all that was made of its files."""
    deleting.drop_rehearsal(study)
    readiness.forget_findings(study)
    study.participations.filter(kind=Kind.PREVIEW, user_id=user_id).delete()
    seen = SeenUser.objects.filter(pk=SeenUser.digest_of(study, user_id))
    Stratum.objects.filter(pk__in=seen.values("stratum")).update(population=F("population") - 1)
    seen.delete()
    # A copy of the study shares these lists, and must keep them while it has invited the person.
    sharing = Study.objects.filter(algorithms__datasets__algorithms__study=study)
    still_invited = Participation.objects.filter(
        kind=Kind.REAL, user_id=user_id, user_id__gt="", study__in=sharing
    )
    lists = personal_lists(study, user_id)
    lists.exclude(dataset__algorithms__study__in=still_invited.values("study")).delete()
