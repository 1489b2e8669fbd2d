"""Entering through an open link."""

import time
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from surveys import enrolment
from surveys.models import EntryCount, Participation, Study


def returning(study: Study, token: str, outside_id: str) -> Participation | None:
    people = Participation.objects.filter(study=study)
    if outside_id:
        return people.filter(outside_id=outside_id, outside_id__gt="").first()  # the second lets the index serve
    return people.filter(token=token).first() if token else None


def within_rate(study: Study, address: str) -> bool:
    """Call inside the study's lock. Only limited places need guarding."""
    if not study.limited:
        return True
    key = salted_hmac("entries", f"{study.pk}/{address}/{int(time.time() // 3600)}", algorithm="sha256").hexdigest()
    EntryCount.objects.get_or_create(key=key)
    return bool(EntryCount.objects.filter(key=key, count__lt=study.entries_per_address).update(count=F("count") + 1))


def enter(study: Study, token: str, outside_id: str, address: str) -> Participation | None:
    """The token comes from the consent form, so a double submit makes one participation. None: too many entries."""
    with enrolment.locked(study.pk):
        if person := returning(study, token, outside_id):
            return person
        if not within_rate(study, address):
            return None
        taken = Participation.objects.filter(token=token).exists()
        return study.participations.create(outside_id=outside_id, **({} if taken else {"token": token}))


def forget_old_entries() -> None:
    old = EntryCount.objects.filter(created_at__lt=timezone.now() - timedelta(hours=1))
    if old.exists():
        old.delete()
