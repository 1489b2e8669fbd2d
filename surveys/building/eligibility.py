"""Who in a panel may be drawn: the study's filters, and the rule against asking too often."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.table import Table
from surveys.building import checks, joining
from surveys.design.questions.number import number_range
from surveys.models import Kind, Participation, Status, Study


def filtered(study: Study, people: Table, numeric: Collection[str]) -> Table:
    """Those who pass every filter, each with any one of its values."""
    for column, wanted in study.filters.items():
        if column in numeric or any(".." in value for value in wanted):
            people = in_ranges(people, column, wanted)
        else:
            people = with_values(people, column, wanted)
    return people


def in_ranges(people: Table, column: str, ranges: list[str]) -> Table:
    numbers = people.numbers(column, required=False)
    ranges_met = sum(numbers.between(*number_range(text)) for text in ranges)
    return people.only(ranges_met > 0)


def with_values(people: Table, column: str, wanted: list[str]) -> Table:
    values = people.frame[column]
    if unknown := set(wanted) - set(values.unique()):
        text = _("Nobody in the panel has “%(value)s” as “%(column)s”.")
        raise Refusal(text % {"value": some(unknown), "column": column})
    return people.only(values.isin(wanted))


def to_leave_out(study: Study) -> Q:
    """The participations that spare their people this study: recent ones, and those it names."""
    to_skip = Q(study__slug__in=study.skip_studies, consented_at__isnull=False)
    if study.rest_days:
        since = timezone.now() - timedelta(days=study.rest_days)
        to_skip |= Q(invited_at__gte=since) | Q(mails__sent_at__gte=since)
    return to_skip


def withdrawn_ids(study: Study) -> set[str]:
    """Of those who withdrew from another study of its series."""
    in_series = Participation.objects.filter(study__in=joining.fellows(study), kind=Kind.REAL)
    return set(in_series.filter(status=Status.WITHDRAWN).values_list("user_id", flat=True))


def without_recent(study: Study, people: Table) -> Table:
    """Leaves out those too who withdrew from the series. Only the same team's studies count."""
    fellows = joining.fellows(study)
    people = people.only(~people.frame["user_id"].isin(withdrawn_ids(study)))
    if not (study.skip_studies or study.rest_days):
        return people
    of_the_team = Q(study__in=checks.related_studies(study)) | Q(study__in=fellows)
    earlier = Participation.objects.filter(to_leave_out(study), of_the_team, kind=Kind.REAL)

    # An address is the same person everywhere. An id is taken to be so within this panel, in the
    # panels of the series and of the named studies, and where there is no address to go by.
    with_our_ids = Study.objects.filter(Q(slug__in=study.skip_studies) | Q(pk__in=fellows))
    panels_with_our_ids = {study.panel_id, *with_our_ids.values_list("panel", flat=True)}
    user_ids = set()
    addresses = set()
    for user_id, email, panel_id in earlier.values_list("user_id", "email", "study__panel"):
        if email:
            addresses.add(email.lower())
        if not email or panel_id in panels_with_our_ids:
            user_ids.add(user_id)

    known_by_id = people.frame["user_id"].isin(user_ids)
    known_by_address = people.optional("email").str.lower().isin(addresses)
    return people.only(~known_by_id & ~known_by_address)
