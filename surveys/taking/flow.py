"""A participant's way through a study: which page is next, saving a page, and the end."""

from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CONSENT, DONE, Step
from surveys.models import Event, Kind, Page, Participation, Place, Question, Status, locks, sql
from surveys.models.answers import DONT_KNOW, Answers
from surveys.models.locks import LockedPerson
from surveys.taking import closing, enrolment, quality, repeats
from surveys.taking.route import Route

OVER_CAPACITY = "over capacity"


@dataclass(frozen=True)
class Terms:
    """What the consent page showed."""

    language: str
    version: int | None
    reward: Decimal | None


# What answers mean for the person


def passes_screening(step: Step, answers: Answers) -> bool:
    return all(
        asked.type.matches(answers[asked.code], asked.question.accept)
        for asked in step.questions
        if asked.question.role == Question.Role.SCREENING and asked.code in answers
    )


def profile_attributes(blueprint: Blueprint, answers: Answers) -> dict[str, str]:
    attributes = {}
    for code, answer in answers.items():
        if code in blueprint.profile and answer not in (None, DONT_KNOW):
            # A typed 30 is the float 30.0, but the attribute “30”.
            attributes[code] = f"{answer:.15g}" if isinstance(answer, float) else str(answer)
    return attributes


# Moving on


def current(person: LockedPerson, step: str, *statuses: Status) -> LockedPerson | None:
    """The row as it is now, locked; None if a double submit or another device has moved it on."""
    fresh = sql.reread(person)
    if fresh and fresh.step == step and fresh.status in statuses:
        return fresh
    return None


def pass_answered_items(blueprint: Blueprint, person: LockedPerson) -> None:
    """Stores the pages on which every item has its answers already. The caller saves."""
    if person.unsaved:  # they have begun the page
        return
    route = Route(blueprint, person)
    while page := repeats.answered_page(route, blueprint.steps[person.step]):
        page.save()
        person.step = route.step_after(page.step).key


def arrive(blueprint: Blueprint, person: LockedPerson) -> None:
    """Does what reaching the current step calls for. The caller saves."""
    pass_answered_items(blueprint, person)
    step = blueprint.steps[person.step]
    person.status = Status.STARTED
    may_go_on = not step.needs_place or enrolment.admit(blueprint, person)
    if may_go_on and step.position and blueprint.steps_vary:
        # They may have got their arms only now, and the first one may not have this step.
        route = Route(blueprint, person)
        if person.status == Status.STARTED and not route.includes(step):
            step = route.step_after(step.key)
            person.step = step.key
    if step.section == DONE:
        complete(blueprint, person, has_place=may_go_on)
    elif not may_go_on:
        person.status = Status.FULL


def complete(blueprint: Blueprint, person: LockedPerson, has_place: bool) -> None:
    quality.apply_rules(blueprint, person, sql.pages_of(person))
    if not has_place:  # it lapsed and was taken, but they have answered everything
        reasons = [person.exclusion, OVER_CAPACITY]
        person.exclusion = ", ".join(reason for reason in reasons if reason)
    if person.exclusion and person.kind != Kind.PREVIEW:
        blueprint.study.log(None, Event.Action.EXCLUDED, f"{person.pseudonym}: {person.exclusion}")
    enrolment.finish(blueprint, person, Status.COMPLETE)


def consent(blueprint: Blueprint, person: Participation, terms: Terms) -> Participation | None:
    """Gives the person at their first step; None if they had agreed before."""
    with locks.lock_for(person) as locked:
        fresh = current(locked, CONSENT, Status.INVITED, Status.DECLINED)
        if fresh is None:
            return None
        now = timezone.now()
        fresh.consented_at = now
        fresh.seen_at = now
        fresh.language = terms.language
        fresh.consent_version = terms.version
        fresh.promised = terms.reward
        fresh.step = Route(blueprint, fresh).step_after(CONSENT).key
        arrive(blueprint, fresh)
        sql.save_progress(fresh)
        return fresh


def decline(person: Participation, language: str) -> None:
    with locks.lock_for(person):
        undecided = Participation.objects.filter(pk=person.pk, status=Status.INVITED)
        undecided.update(status=Status.DECLINED, language=language)


def reclaim(blueprint: Blueprint, person: Participation) -> None:
    """For someone who found the study full, or whose place has lapsed."""
    with locks.lock_for(person) as locked:
        fresh = current(locked, person.step, Status.FULL, Status.STARTED)
        if fresh and not fresh.holds_place:
            fresh.seen_at = timezone.now()
            arrive(blueprint, fresh)
            fresh.save()


def keep_unsaved(person: Participation, entries: str, language: str) -> None:
    """Remembers a page that is not finished: one with errors, a search or a change of language."""
    still_there = Participation.objects.filter(
        pk=person.pk, step=person.step, status=Status.STARTED
    )
    still_there.update(unsaved=entries, language=language)


def save_page(route: Route, page: Page, language: str) -> Participation | None:
    """Commits the page and gives the person at their next step; None if it was answered before.

    The page and the move are one transaction, and only the request that moves the person saves.
    """
    now = timezone.now()
    blueprint = route.blueprint
    person = route.person
    step = blueprint.steps[page.step]
    route.note(step, page.answers)
    following = route.step_after(step.key)
    shown_since = person.seen_at or now
    page.participation = person
    page.position = step.position
    page.seconds = round((now - shown_since).total_seconds(), 3)

    # Midway through a study without limits nothing is counted, so do not queue for its lock.
    # A page of items may have to be passed, though, which `arrive` does.
    is_midway = step.needs_place and following.section != DONE
    if is_midway and not blueprint.study.limited and not repeats.may_repeat(following):
        with transaction.atomic():
            if not sql.move_on(person, step.key, following.key, now, language):
                return None
            sql.add_page(page)
        person.step = following.key
        return person

    with locks.lock_for(person) as locked:
        fresh = current(locked, step.key, Status.STARTED)
        if fresh is None:
            return None
        sql.add_page(page)
        fresh.step = following.key
        fresh.seen_at = now
        fresh.language = language
        fresh.unsaved = ""
        act_on_answers(blueprint, fresh, step, page.answers)
        return fresh


def act_on_answers(
    blueprint: Blueprint, person: LockedPerson, step: Step, answers: Answers
) -> None:
    """Screens, admits or completes someone who has just left `step`, and saves them."""
    if step.section == Place.BEFORE:
        person.attributes |= profile_attributes(blueprint, answers)
    if passes_screening(step, answers):
        arrive(blueprint, person)
    else:
        enrolment.finish(blueprint, person, Status.SCREENED_OUT)
    sql.save_progress(person)
    if person.status == Status.COMPLETE and person.kind == Kind.REAL:
        closing.close_if_due(blueprint.study)
