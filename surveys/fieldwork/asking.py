"""Decides whom to ask, of the users that a product posts.

Everyone who is posted is counted once in their stratum, asked or not. Those counts are the
population that the answers are weighted to, so the weights allow for the rates and for the rest.
"""

import hashlib
from enum import StrEnum
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import FieldRefusal, Refusal, some
from surveys.arms import posted
from surveys.building import eligibility
from surveys.building.sampling_frame import MOST_STRATA
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import postings
from surveys.fieldwork.postings import Posting
from surveys.models import Participation, SeenUser, Status, Stratum, Study, locks
from surveys.models.fieldwork import link_of, new_pseudonym
from surveys.models.locks import LockedStudy
from surveys.models.posted import (
    ParticipationRow,
    StratumRow,
    participations_of,
    stratum_when_first_seen,
)

LOT_BYTES = 8


class Asked(NamedTuple):
    link: str
    status: str


class Passed(StrEnum):
    """Why somebody gets no link."""

    NOT_SAMPLED = "not-sampled"
    RESTING = "resting"
    WITHDREW = "withdrew-earlier"


def require_posting(blueprint: Blueprint) -> None:
    study = blueprint.study
    if not blueprint.posted:
        text = _("“%(study)s” takes no invitations, since no algorithm of it has “lists: api”.")
        raise Refusal(text % {"study": study.slug})
    if not study.takes_answers:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})


def ask(blueprint: Blueprint, posting: Posting) -> Asked | Passed:
    """A repeat gives the same link. The person keeps their first lists and attributes."""
    require_posting(blueprint)
    study = blueprint.study
    user_id = posting.user_id
    attributes = postings.attributes_of(study, posting)
    lists = postings.lists_of(blueprint, posting)
    settle_who_assigns(blueprint, is_one_arm=len(lists) == 1)
    digest = SeenUser.digest_of(study, user_id)

    # Most users have been posted before, and their answer needs no lock.
    stratum = stratum_when_first_seen(digest)
    if stratum and (
        answer := known_answer(study, user_id, stratum, participations_of(study, user_id))
    ):
        return answer
    with locks.series_lock(study.in_series_id), locks.locked(study) as locked:
        stratum = stratum_when_first_seen(digest)
        if stratum is None:
            stratum = count_in(locked, digest, postings.stratum_of(study, attributes))
        participations = participations_of(study, user_id)
        if answer := known_answer(study, user_id, stratum, participations):
            return answer
        earlier = of_its_series(study, participations)
        person = Participation.objects.create(
            study=study,
            user_id=user_id,
            pseudonym=earlier[0].pseudonym if earlier else new_pseudonym(),
            stratum_id=stratum.pk,
            wave=1,
            attributes=attributes,
            invited_at=timezone.now(),
        )
        posted.keep(person, lists)
        return Asked(person.link, person.status)


def known_answer(
    study: Study, user_id: str, stratum: StratumRow, participations: list[ParticipationRow]
) -> Asked | Passed | None:
    """None for somebody who is to be invited now."""
    for row in participations:
        if row.study_id == study.pk:
            return Asked(link_of(row.token), row.status)
    if not is_sampled(study, user_id, stratum.label):
        return Passed.NOT_SAMPLED
    if any(row.status == Status.WITHDRAWN for row in of_its_series(study, participations)):
        return Passed.WITHDREW
    return Passed.RESTING if is_resting(study, participations) else None


def settle_who_assigns(blueprint: Blueprint, is_one_arm: bool) -> None:
    """The product or the study. A mixture would be neither an A/B test nor a random assignment."""
    if not postings.may_post_one_arm(blueprint):
        return
    arms_posted = blueprint.study.frozen.arms_posted
    if arms_posted is None:
        with locks.changing(Study.objects.get(pk=blueprint.study.pk)) as study:
            if study.frozen.arms_posted is None:
                study.frozen.arms_posted = is_one_arm
        arms_posted = study.frozen.arms_posted
    if arms_posted and not is_one_arm:
        raise FieldRefusal("lists", _("Send one list only, as in this study's first invitation."))
    if is_one_arm and not arms_posted:
        raise FieldRefusal("lists", _("Send every list, as in this study's first invitation."))


def count_in(study: LockedStudy, digest: str, label: str) -> StratumRow:
    labelled = Stratum.objects.filter(study=study.pk, label=label)
    stratum_id = labelled.values_list("pk", flat=True).first()
    if stratum_id is None:
        if study.cells.count() >= MOST_STRATA:
            raise FieldRefusal("attributes", _("These values would make more than 500 strata."))
        stratum_id = study.cells.create(label=label).pk
    Stratum.objects.filter(pk=stratum_id).update(population=F("population") + 1)
    SeenUser.objects.create(digest=digest, stratum_id=stratum_id)
    return StratumRow(stratum_id, label)


def is_sampled(study: Study, user_id: str, label: str) -> bool:
    """By a lot that is the user's for the whole study, so that coming often is no advantage."""
    digest = hashlib.sha256(f"{study.seed}/{user_id}".encode()).digest()
    lot = int.from_bytes(digest[:LOT_BYTES]) / 256**LOT_BYTES
    return lot < study.rate_in(label)


def of_its_series(study: Study, participations: list[ParticipationRow]) -> list[ParticipationRow]:
    if not study.in_series_id:
        return []
    return [row for row in participations if row.series_id == study.in_series_id]


def is_resting(study: Study, participations: list[ParticipationRow]) -> bool:
    if not (participations and (study.rest_days or study.skip_studies)):
        return False
    theirs = Participation.objects.filter(pk__in=[row.pk for row in participations])
    return theirs.filter(eligibility.to_leave_out(study)).exists()


def idle_rates(study: Study) -> list[str]:
    """Warnings of rates that nobody has fallen under so far, since they may be mistyped."""
    labels = {label.casefold() for label in study.cells.values_list("label", flat=True)}
    idle = [label for label in study.rates if label.casefold() not in labels]
    if not (labels and idle):
        return []
    text = _("These have a rate, but no user has been posted in them: %(labels)s.")
    return [text % {"labels": some(idle)}]
