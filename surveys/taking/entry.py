"""Entering through an open link."""

import time
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.models import EntryCount, Participation, Study, locks
from surveys.models.fieldwork import new_pseudonym
from surveys.models.locks import LockedStudy
from surveys.models.study import new_token
from surveys.taking import series

HOUR = timedelta(hours=1)


def returning(study: Study, token: str, outside_id: str) -> Participation | None:
    """Whoever has entered with this platform id or, where there is none, with this token."""
    people = Participation.objects.filter(study=study)
    if outside_id:
        # The second condition is the partial index's own, which lets that serve.
        return people.filter(outside_id=outside_id, outside_id__gt="").first()
    if token:
        return people.filter(token=token).first()
    return None


def count_entry(study: LockedStudy, address: str) -> bool:
    """False if this address has used up its entries for the hour."""
    hour = int(time.time() // HOUR.total_seconds())
    key = salted_hmac("entries", f"{study.pk}/{address}/{hour}", algorithm="sha256").hexdigest()
    EntryCount.objects.get_or_create(key=key)
    below_limit = EntryCount.objects.filter(key=key, count__lt=study.entries_per_address)
    return bool(below_limit.update(count=F("count") + 1))


def usable_ticket(study: Study, ticket: str, outside_id: str) -> str:
    """The consent form's ticket, unless it is missing or has become somebody else's token."""
    others = Participation.objects.filter(token=ticket).exclude(study=study, outside_id=outside_id)
    if not ticket or others.exists():
        return new_token()
    return ticket


def enter(blueprint: Blueprint, token: str, outside_id: str, address: str) -> Participation | None:
    """The new participation; None if too many have entered from this address.

    The token comes from the consent form, so a double submit makes one participation.
    """
    study = blueprint.study
    with locks.series_lock(study.in_series_id), locks.locked(study) as locked:
        if person := returning(study, token, outside_id):
            return person
        worth_guarding = study.limited or blueprint.rewarded
        if worth_guarding and not count_entry(locked, address):
            return None
        pseudonym = known_pseudonym(study, outside_id) or new_pseudonym()
        return study.participations.create(outside_id=outside_id, token=token, pseudonym=pseudonym)


def known_pseudonym(study: Study, outside_id: str) -> str | None:
    """An id that can be guessed must not lead to somebody's earlier answers."""
    preset = platforms.preset_of(study)
    if study.in_series_id and preset and not preset.guessable:
        return series.pseudonym_on_platform(study, outside_id)
    return None


def forget_old_entries() -> None:
    old = EntryCount.objects.filter(created_at__lt=timezone.now() - HOUR)
    if old.exists():  # on SQLite, even an empty delete would queue with the writers
        old.delete()
