"""Interviews: a member of the team enters a person's answers.

The log names neither the person nor their pseudonym.
"""

from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.models import UNFINISHED, Event, Kind, Participation, Status, Study, locks
from surveys.models.study import new_token

NO_INTERVIEW = {"mode": Participation.Mode.WEB, "interviewer": None, "interview_token": None}


def person_interviewed(token: str) -> Participation | None:
    person = (
        Participation.objects.select_related("study", "interviewer")
        .filter(interview_token=token)
        .first()
    )
    return person if person and may(person.interviewer, Action.INTERVIEW, person.study) else None


def free_to_interview(study: Study, user_id: str, user: User) -> Participation:
    person = study.participations.filter(
        kind=Kind.REAL, user_id=user_id, status__in=UNFINISHED
    ).first()
    if person is None:
        raise Refusal(_("Nobody with that id is invited and still to finish."))
    if person.interviewer == user:
        return person
    if may(person.interviewer, Action.INTERVIEW, study):
        raise Refusal(_("A colleague is interviewing that person."))
    if person.status != Status.INVITED and not person.interviewer:
        raise Refusal(_("That person has begun to answer on their own."))
    return person


def start(study: Study, user_id: str, mode: str, user: User) -> Participation:
    """With no `user_id`, for an open link, a new person."""
    if not study.takes_answers or study.simulated:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    with locks.locked(study):
        person = free_to_interview(study, user_id, user) if user_id else Participation(study=study)
        if person.interviewer != user:
            study.log(
                user, Event.Action.INTERVIEW, "taken over" if person.interviewer else "started"
            )
            person.interviewer, person.interview_token = user, new_token()
        person.mode = mode
        person.save()
    return person


def cancel(person: Participation, user: User) -> None:
    with locks.lock_for(person):
        unanswered = Participation.objects.filter(pk=person.pk, interviewer=user, consented_at=None)
        if not unanswered.exists():
            raise Refusal(
                _("The interview has begun. To erase its answers, withdraw on its pages.")
            )
        unanswered.filter(user_id="").delete()
        unanswered.update(notes="", **NO_INTERVIEW)
        person.study.log(user, Event.Action.INTERVIEW, "cancelled")


def save_notes(person: Participation, notes: str, user: User) -> None:
    with locks.lock_for(person):
        theirs = Participation.objects.filter(pk=person.pk, interviewer=user).exclude(
            status=Status.WITHDRAWN
        )
        if theirs.exclude(notes=notes).update(notes=notes):
            person.study.log(user, Event.Action.INTERVIEW, "notes")


def give_way(person: Participation) -> None:
    """For someone who answers on their own link: the interviewer's link ends.

    Pages entered so far keep their mode.
    """
    mode = person.mode if person.pages.exists() else Participation.Mode.WEB
    Participation.objects.filter(pk=person.pk).update(**NO_INTERVIEW | {"mode": mode})
    person.study.log(None, Event.Action.INTERVIEW, "ended: the person answers on their own")
