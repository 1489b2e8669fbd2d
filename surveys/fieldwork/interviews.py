"""Interviews: a member of the team enters a person's answers.

The log names neither the person nor their pseudonym.
"""

from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.models import UNFINISHED, Event, Kind, Participation, Status, Study, locks
from surveys.models.locks import LockedStudy
from surveys.models.study import new_token

NO_INTERVIEW: dict[str, object] = {
    "mode": Participation.Mode.WEB,
    "interviewer": None,
    "interview_token": None,
}


def person_interviewed(token: str) -> Participation | None:
    """By an interviewer's link, which works only while they may interview for the study."""
    people = Participation.objects.select_related("study", "interviewer")
    person = people.filter(interview_token=token).first()
    if person and may(person.interviewer, Action.INTERVIEW, person.study):
        return person
    return None


def free_to_interview(study: LockedStudy, user_id: str, user: User) -> Participation:
    """An interview can be taken over only from somebody who may no longer interview."""
    unfinished = study.participations.filter(kind=Kind.REAL, status__in=UNFINISHED)
    person = unfinished.filter(user_id=user_id).first()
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
    """Starts or resumes an interview. With no `user_id`, for an open link, the person is new."""
    if not study.takes_answers or study.simulated:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    with locks.locked(study) as locked:  # or two interviewers could take the same person
        person = free_to_interview(locked, user_id, user) if user_id else Participation(study=study)
        if person.interviewer != user:
            detail = "taken over" if person.interviewer else "started"
            study.log(user, Event.Action.INTERVIEW, detail)
            person.interviewer = user
            person.interview_token = new_token()  # which ends the last interviewer's link
        person.mode = mode
        person.save()
    return person


def cancel(person: Participation, user: User) -> None:
    """Before consent only. Somebody who was invited can then answer on their own again."""
    with locks.lock_for(person):
        unanswered = Participation.objects.filter(pk=person.pk, interviewer=user, consented_at=None)
        if not unanswered.exists():
            text = _("The interview has begun. To erase its answers, withdraw on its pages.")
            raise Refusal(text)
        unanswered.filter(user_id="").delete()  # a row with no id was made for this interview
        unanswered.update(notes="", **NO_INTERVIEW)
        person.study.log(user, Event.Action.INTERVIEW, "cancelled")


def save_notes(person: Participation, notes: str, user: User) -> None:
    with locks.lock_for(person):
        row = Participation.objects.filter(pk=person.pk, interviewer=user)
        row = row.exclude(status=Status.WITHDRAWN)  # a stale form must not bring notes back
        changed = row.exclude(notes=notes).update(notes=notes)
        if changed:
            person.study.log(user, Event.Action.INTERVIEW, "notes")


def give_way(person: Participation) -> None:
    """Ends the interviewer's link, for someone who answers on their own."""
    changes = dict(NO_INTERVIEW)
    if person.pages.exists():  # the pages entered so far keep their mode
        changes["mode"] = person.mode
    Participation.objects.filter(pk=person.pk).update(**changes)
    person.study.log(None, Event.Action.INTERVIEW, "ended: the person answers on their own")
