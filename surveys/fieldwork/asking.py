"""Decides whom to ask, of the users that a product posts.

Everyone who is posted is counted once in their stratum, asked or not. Those counts are the
population that the answers are weighted to, so the weights allow for the rates and for the rest.
"""

import hashlib
from enum import StrEnum

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import FieldRefusal, Refusal
from surveys.arms import posted
from surveys.building import eligibility
from surveys.building.sampling_frame import MOST_STRATA
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import postings
from surveys.fieldwork.postings import Posting
from surveys.models import Kind, Participation, SeenUser, Status, Stratum, Study, locks
from surveys.models.fieldwork import new_pseudonym
from surveys.models.locks import LockedStudy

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
    """A repeat gives the same participation, which keeps its first lists and attributes."""
    require_posting(blueprint)
    study = blueprint.study
    user_id = posting.user_id
    attributes = postings.attributes_of(study, posting)
    lists = postings.lists_of(blueprint, posting)
    settle_who_assigns(blueprint, is_one_arm=len(lists) == 1)
    digest = SeenUser.digest_of(study, user_id)

    with locks.series_lock(study.in_series_id), locks.holding_still(study.pk):
        stratum = stratum_when_first_seen(digest)
        if stratum is None:
            with locks.locked(study) as locked:
                stratum = count_in(locked, digest, postings.stratum_of(study, attributes))
        elif person := invited(study, user_id):
            return person
        if not is_sampled(study, user_id, stratum.label):
            return Passed.NOT_SAMPLED
        earlier = in_series(study, user_id)
        if any(status == Status.WITHDRAWN for _pseudonym, status in earlier):
            return Passed.WITHDREW
        if is_resting(study, user_id):
            return Passed.RESTING
        person = Participation.objects.create(
            study=study,
            user_id=user_id,
            pseudonym=earlier[0][0] if earlier else new_pseudonym(),
            stratum=stratum,
            wave=1,
            attributes=attributes,
            invited_at=timezone.now(),
        )
        posted.keep(person, lists)
        return person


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


def stratum_when_first_seen(digest: str) -> Stratum | None:
    seen = SeenUser.objects.filter(pk=digest).select_related("stratum").first()
    return seen.stratum if seen else None


def count_in(study: LockedStudy, digest: str, label: str) -> Stratum:
    stratum = study.cells.filter(label=label).first()
    if stratum is None:
        if study.cells.count() >= MOST_STRATA:
            raise FieldRefusal("attributes", _("These values would make more than 500 strata."))
        stratum = study.cells.create(label=label)
    Stratum.objects.filter(pk=stratum.pk).update(population=F("population") + 1)
    SeenUser.objects.create(digest=digest, stratum=stratum)
    return stratum


def with_id(user_id: str) -> Q:
    # The last two conditions are the partial index's own, which lets that serve.
    return Q(user_id=user_id, kind=Kind.REAL, user_id__gt="")


def invited(study: Study, user_id: str) -> Participation | None:
    return Participation.objects.filter(with_id(user_id), study=study).first()


def is_sampled(study: Study, user_id: str, label: str) -> bool:
    """By a lot that is the user's for the whole study, so that coming often is no advantage."""
    digest = hashlib.sha256(f"{study.seed}/{user_id}".encode()).digest()
    lot = int.from_bytes(digest[:LOT_BYTES]) / 256**LOT_BYTES
    return lot < study.rate_in(label)


def in_series(study: Study, user_id: str) -> list[tuple[str, str]]:
    """The user's pseudonym and status in each of its other studies."""
    if not study.in_series_id:
        return []
    theirs = Participation.objects.filter(with_id(user_id), study__in=study.others_in_series())
    return list(theirs.values_list("pseudonym", "status"))


def is_resting(study: Study, user_id: str) -> bool:
    if not (study.rest_days or study.skip_studies):
        return False
    same_team = Q(owner=study.owner_id)
    if study.in_series_id:
        same_team |= Q(in_series=study.in_series_id)
    theirs = Participation.objects.filter(
        with_id(user_id), study__in=Study.objects.filter(same_team)
    )
    return theirs.filter(eligibility.to_leave_out(study)).exists()
