"""Decides whom to ask, of the users that a product posts.

Everyone who is posted is counted once in their stratum, asked or not. Those counts are the
population that the answers are weighted to, so the weights allow for the rates and for the rest.
"""

import hashlib
from enum import StrEnum

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import FieldRefusal, Refusal
from surveys.arms import posted
from surveys.building import eligibility
from surveys.building.sampling_frame import MOST_STRATA
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import postings
from surveys.fieldwork.postings import Posting
from surveys.models import Participation, SeenUser, Status, Stratum, Study, locks
from surveys.models.fieldwork import new_pseudonym
from surveys.models.locks import LockedStudy
from surveys.models.posted import Cell, Taking, stratum_when_first_seen, takings_of

LOT_BYTES = 8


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


def ask(blueprint: Blueprint, posting: Posting) -> Participation | Passed:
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
    if stratum and (answer := settled(study, user_id, stratum, takings_of(study, user_id))):
        return answer
    with locks.series_lock(study.in_series_id), locks.locked(study) as locked:
        stratum = stratum_when_first_seen(digest)
        if stratum is None:
            stratum = count_in(locked, digest, postings.stratum_of(study, attributes))
        takings = takings_of(study, user_id)
        if answer := settled(study, user_id, stratum, takings):
            return answer
        earlier = in_series(study, takings)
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
        return person


def settled(
    study: Study, user_id: str, stratum: Cell, takings: list[Taking]
) -> Participation | Passed | None:
    """None for somebody who is to be invited now."""
    for taking in takings:
        if taking.study_id == study.pk:
            return Participation(pk=taking.pk, token=taking.token, status=taking.status)
    if not is_sampled(study, user_id, stratum.label):
        return Passed.NOT_SAMPLED
    if any(taking.status == Status.WITHDRAWN for taking in in_series(study, takings)):
        return Passed.WITHDREW
    return Passed.RESTING if is_resting(study, takings) else None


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


def count_in(study: LockedStudy, digest: str, label: str) -> Cell:
    labelled = Stratum.objects.filter(study=study.pk, label=label)
    stratum_id = labelled.values_list("pk", flat=True).first()
    if stratum_id is None:
        if study.cells.count() >= MOST_STRATA:
            raise FieldRefusal("attributes", _("These values would make more than 500 strata."))
        stratum_id = study.cells.create(label=label).pk
    Stratum.objects.filter(pk=stratum_id).update(population=F("population") + 1)
    SeenUser.objects.create(digest=digest, stratum_id=stratum_id)
    return Cell(stratum_id, label)


def is_sampled(study: Study, user_id: str, label: str) -> bool:
    """By a lot that is the user's for the whole study, so that coming often is no advantage."""
    digest = hashlib.sha256(f"{study.seed}/{user_id}".encode()).digest()
    lot = int.from_bytes(digest[:LOT_BYTES]) / 256**LOT_BYTES
    return lot < study.rate_in(label)


def in_series(study: Study, takings: list[Taking]) -> list[Taking]:
    if not study.in_series_id:
        return []
    return [taking for taking in takings if taking.series_id == study.in_series_id]


def is_resting(study: Study, takings: list[Taking]) -> bool:
    if not (takings and (study.rest_days or study.skip_studies)):
        return False
    theirs = Participation.objects.filter(pk__in=[taking.pk for taking in takings])
    return theirs.filter(eligibility.to_leave_out(study)).exists()
