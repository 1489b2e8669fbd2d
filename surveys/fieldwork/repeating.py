"""Making the next study of a series, by hand or on a schedule."""

import math
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from surveys.building import (
    copying,
    deleting,
    editing,
    inviting,
    joining,
    lifecycle,
    readiness,
    rewording,
)
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import later_sessions
from surveys.fieldwork.mail import messages, sending
from surveys.models import Event, JobName, Mailing, Series, Study, StudyMember, locks
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import require_all_written
from surveys.models.settings.sample import TEN_YEARS_IN_DAYS
from surveys.models.settings.series import People
from surveys.models.study import new_seed
from surveys.taking import closing

USUAL_REST_DAYS = 90
DAYS_TO_RETURN = 7  # for those who finished the last session just before it closed
LONGEST_STEM = 50  # of the next study's slug

Changes = dict[str, object]  # settings, by name


class Wish(BaseModel):
    """How to repeat a study."""

    model_config = ConfigDict(extra="forbid")

    people: People | None = Field(default=None, description="Default: as last time, or else fresh.")
    days: float | None = Field(
        default=None,
        ge=0,
        le=TEN_YEARS_IN_DAYS,
        description="A fresh sample: the rest. The same people: the wait after their last session.",
    )
    draft: bool = Field(default=False, description="Leave it unopened, to give it new lists first.")


def usual_people(study: Study) -> People:
    if study.repeat_people:
        return People(study.repeat_people)
    return People.SAME if study.is_later_session else People.FRESH


def usual_days(study: Study, people: People) -> float:
    if people == People.SAME:
        if study.repeat_people == People.SAME and study.repeat_days is not None:
            return study.repeat_days
        return study.wait_days or 0
    if study.rest_days is not None:
        return study.rest_days
    # Where everyone was asked, a rest would leave nobody.
    asked_only_some = study.sample_size or study.target or study.rate or study.rates
    return USUAL_REST_DAYS if asked_only_some and not study.frozen.open_link else 0


def require_repeatable(study: Study) -> None:
    if study.is_draft or study.simulated or study.anonymised_at:
        raise Refusal(
            _("Only a real study that has been opened, and not anonymised, can be repeated.")
        )


def require_last(study: Study) -> None:
    if following := study.next_study():
        text = _("“%(study)s” has been repeated already, as “%(next)s”.")
        raise Refusal(text % {"study": study.slug, "next": following.slug})


def queue(study: Study, wish: Wish, user: User) -> Job:
    return ledger.enqueue(
        JobName.REPEAT,
        study.scope,
        user,
        inline=readiness.is_small(Blueprint(study)),
        study_id=study.pk,
        wish=wish.model_dump(mode="json"),
        user_id=user.pk,
    )


def repeat(study: Study, wish: Wish, user: User | None = None) -> Study:
    """All or nothing: a next study that cannot open is not kept."""
    following = draft_after(study, wish, user)
    if wish.draft:
        return following
    try:
        lifecycle.open_study(following, user)
    except Refusal:
        with locks.holding_still(following.pk):
            # A teammate may have opened it meanwhile.
            for draft in Study.objects.filter(pk=following.pk, state=Study.State.DRAFT):
                deleting.remove(draft)
        raise
    take_over(following, user)
    return following


def repeat_on_schedule(study: Study) -> None:
    """A next study that cannot open stays a draft, so that it can be mended."""
    if not study.repeat_people:
        return  # stopped while the job waited
    following = study.next_study() or draft_after(study, Wish(), user=None)
    if following.is_draft:
        lifecycle.open_study(following)
    inviting.invite_rest(following)  # an earlier attempt may have died halfway
    take_over(following, user=None)


def take_over(study: Study, user: User | None) -> None:
    """Call after opening any study. For one that repeats another, it does what is left to do."""
    last = study.previous
    if last is None:
        return
    last.events.get_or_create(
        action=Event.Action.REPEATED, detail=study.slug, defaults={"user": user}
    )
    if last.repeat_people and not study.is_later_session:
        closing.close_study(last, user, cause=closing.BY_SCHEDULE)
    invite_to(study, user)


def effects_of_opening(study: Study) -> str:
    """What `take_over` will do, for whoever is about to open a draft."""
    last = study.previous
    sentences = []
    if last and last.is_running and last.repeat_people and not study.is_later_session:
        sentences.append(_("This closes “%(study)s”.") % {"study": last.slug})
    if last and messages.last_invitation(last):
        sentences.append(_("Its people will be mailed, as the last study's were."))
    return " ".join(sentences)


def draft_after(study: Study, wish: Wish, user: User | None) -> Study:
    with locks.changing(study) as locked:
        require_repeatable(study)
        require_all_written(study)
        require_last(study)
        joining.require_rights(user, study.others_in_series())
        start_series(locked)
        people = wish.people or usual_people(study)
        days = usual_days(study, people) if wish.days is None else wish.days
        changes = place_in_series(locked) | next_schedule(study)
        if people == People.SAME:
            changes |= for_the_same_people(study, days)
        else:
            changes |= for_a_fresh_sample(study, days)
        following = copying.copy(study, study.owner, **changes)
        StudyMember.objects.bulk_create(
            StudyMember(team=following, user=member.user, role=member.role)
            for member in study.members.all()
        )
    return following


def start_series(study: LockedStudy) -> None:
    """For an opened study that is in none, and is about to be repeated."""
    if not study.in_series:
        study.series = joining.free_name(study)
        study.in_series = joining.found_or_started(study)
        rewording.record_consent(study)  # the standard text now tells of the shared pseudonyms
        study.save()
        if study.events.filter(action=Event.Action.USER_IDS).exists():
            Series.objects.filter(studies=study).update(user_ids_exported=True)


def place_in_series(study: LockedStudy) -> Changes:
    stem = slugify(study.series)[:LONGEST_STEM] or "study"
    number = study.others_in_series().count() + 2
    return {
        "slug": editing.free_slug(f"{stem}-{number}"),
        "series": study.series,
        "previous": study,
    }


def next_schedule(study: Study) -> Changes:
    """The study's own, with one time fewer to go."""
    times = study.repeat_times
    is_last = times == 1 or (times is None and study.repeat_people == People.SAME)
    if is_last or not study.repeat_people:
        return {}
    return {
        "repeat_people": study.repeat_people,
        "repeat_days": study.repeat_days,
        "repeat_times": times - 1 if times else None,
    }


def for_the_same_people(study: Study, wait_days: float) -> Changes:
    """It has no end of its own but the date, since all who completed the last session may come."""
    return {
        "wait_days": wait_days,
        "closes_at": postponed(study.closes_at, timedelta(days=wait_days + DAYS_TO_RETURN)),
        "capacity": None,
        "quotas": [],
        "close_after": None,
        "close_when_decided": False,
    }


def for_a_fresh_sample(study: Study, rest_days: float) -> Changes:
    """It runs for as long as this one was to."""
    assert study.opened_at
    since_start = timezone.now() - (study.opens_at or study.opened_at)
    return {
        "seed": new_seed(),
        "rest_days": math.ceil(rest_days),
        "closes_at": postponed(study.closes_at, since_start),
    }


def postponed(closes_at: datetime | None, later: timedelta) -> datetime | None:
    """None in place of a moment that has passed."""
    if closes_at and closes_at + later > timezone.now():
        return closes_at + later
    return None


def invite_to(following: Study, user: User | None) -> None:
    """By mail, if the last study's people were invited so."""
    if following.is_later_session:
        later_sessions.invite_those_due(following)
        return
    last = messages.last_invitation(following.previous)
    if not (last and settings.MAIL_CONFIGURED):
        return
    if sending.recipients(following, Mailing.Purpose.INVITATION).exists():
        sending.start(messages.carried_over(last, following), user)
