"""Answering a study of a series, and letting time pass."""

from datetime import timedelta

from django.db.models import F

from surveys.models import Mail, Mailing, Participation, Study
from tests.support.studies import planted
from tests.support.visitor import Visitor


def complete(study, user_id, levels=(3, 3, 3)):
    """`levels` has the answer for each algorithm."""
    visitor = Visitor(study.participations.get(user_id=user_id).link)
    assert visitor.finish(planted(levels)) == "complete"
    return visitor


def invited_ids(study):
    return set(study.participations.values_list("user_id", flat=True))


def pseudonyms(study):
    return dict(study.participations.values_list("user_id", "pseudonym"))


def codes(study):
    return {condition.name: condition.code for condition in study.conditions.all()}


def pass_days(days):
    """By moving all that has happened into the past."""
    earlier = timedelta(days=days)
    Participation.objects.update(
        invited_at=F("invited_at") - earlier, finished_at=F("finished_at") - earlier
    )
    Mail.objects.update(sent_at=F("sent_at") - earlier)
    Mailing.objects.update(next_at=F("next_at") - earlier)
    for study in Study.objects.exclude(opened_at=None):
        study.opened_at -= earlier
        study.save()
