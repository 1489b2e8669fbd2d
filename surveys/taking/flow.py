"""A participant's way through a study: which page is next, saving a page, and the end."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import timezone

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CONSENT, DONE, Step
from surveys.design.questions.asked import Asked
from surveys.models import Event, Kind, Page, Participation, Place, Question, Status, locks, sql
from surveys.models.answers import DONT_KNOW
from surveys.models.locks import LockedPerson
from surveys.taking import closing, enrolment, quality

OVER_CAPACITY = "over capacity"
Earlier = dict[
    int, dict[str, Any]
]  # answers so far by position; 0 holds those before and after the lists


def earlier_answers(blueprint: Blueprint, person: Participation) -> Earlier:
    earlier: Earlier = {}
    if blueprint.conditional and person.step != CONSENT:
        for position, answers in person.pages.values_list("position", "answers"):
            earlier.setdefault(position, {}).update(answers)
    return earlier


def visible_questions(blueprint: Blueprint, step: Step, earlier: Earlier) -> list[Asked]:
    known = earlier.get(0, {}) | earlier.get(step.position, {})
    return [
        asked
        for asked in step.questions
        if all(
            code in known and blueprint.questions[code].type.matches(known[code], wanted)
            for code, wanted in asked.question.show_if.items()
        )
    ]


def step_after(blueprint: Blueprint, step: Step, earlier: Earlier) -> Step:
    steps = list(blueprint.steps.values())
    later = steps[list(blueprint.steps).index(step.key) + 1 :]
    return next(
        step for step in later if not step.questions or visible_questions(blueprint, step, earlier)
    )


def passes_screening(step: Step, answers: Mapping[str, Any]) -> bool:
    return all(
        asked.type.matches(answers[asked.code], asked.question.accept)
        for asked in step.questions
        if asked.question.role == Question.Role.SCREENING and asked.code in answers
    )


def profile_attributes(blueprint: Blueprint, answers: Mapping[str, Any]) -> dict[str, str]:
    return {
        code: f"{value:.15g}" if isinstance(value, float) else str(value)
        for code, value in answers.items()
        if code in blueprint.profile and value not in (None, DONT_KNOW)
    }


def arrive(blueprint: Blueprint, person: LockedPerson) -> None:
    """Does what reaching the current step calls for. The caller saves."""
    step = blueprint.steps[person.step]
    person.status = Status.STARTED
    has_place = not step.needs_place or enrolment.admit(blueprint, person)
    if step.section == DONE:
        quality.apply_rules(blueprint, person, list(person.pages.all()))
        if not has_place:  # it lapsed and was taken, but they have answered everything
            person.exclusion = ", ".join(filter(None, [person.exclusion, OVER_CAPACITY]))
        if person.exclusion and person.kind != Kind.PREVIEW:
            blueprint.study.log(
                None, Event.Action.EXCLUDED, f"{person.pseudonym}: {person.exclusion}"
            )
        enrolment.finish(blueprint, person, Status.COMPLETE)
    elif not has_place:
        person.status = Status.FULL


def current(person: LockedPerson, step: str, *statuses: Status) -> LockedPerson | None:
    """The row as it is now, locked; None if a double submit or another device has moved it on."""
    fresh = sql.reread(person)
    return fresh if fresh and fresh.step == step and fresh.status in statuses else None


@dataclass(frozen=True)
class Terms:
    """What the consent page showed."""

    language: str
    version: int | None
    reward: Decimal | None


def consent(blueprint: Blueprint, person: Participation, terms: Terms) -> Participation | None:
    with locks.lock_for(person) as locked:
        if fresh := current(locked, CONSENT, Status.INVITED, Status.DECLINED):
            fresh.consented_at = fresh.seen_at = timezone.now()
            fresh.language, fresh.consent_version, fresh.promised = (
                terms.language,
                terms.version,
                terms.reward,
            )
            fresh.step = step_after(blueprint, blueprint.steps[CONSENT], {}).key
            arrive(blueprint, fresh)
            fresh.save()
        return fresh


def decline(person: Participation, language: str) -> None:
    with locks.lock_for(person):
        Participation.objects.filter(pk=person.pk, status=Status.INVITED).update(
            status=Status.DECLINED, language=language
        )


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


def save_page(
    blueprint: Blueprint,
    person: Participation,
    page: Page,
    language: str,
    earlier: Earlier | None = None,
) -> Participation | None:
    """Commits the page and gives the person at their next step; None if the page had been answered
    before.
    """
    now, step = timezone.now(), blueprint.steps[page.step]
    earlier = earlier_answers(blueprint, person) if earlier is None else earlier
    following = step_after(
        blueprint, step, earlier | {step.position: earlier.get(step.position, {}) | page.answers}
    )
    page.participation, page.position = person, step.position
    page.seconds = round((now - (person.seen_at or now)).total_seconds(), 3)

    if step.needs_place and following.section != DONE and not blueprint.study.limited:
        with transaction.atomic():  # nothing to count, so no need to queue for the study's lock
            if not sql.move_on(person, step.key, following.key, now, language):
                return None
            page.save()
        person.step = following.key
        return person
    with locks.lock_for(person) as locked:
        if fresh := current(locked, step.key, Status.STARTED):
            page.save()
            fresh.step = following.key
            fresh.seen_at = now
            fresh.language = language
            fresh.unsaved = ""
            if step.section == Place.BEFORE:
                fresh.attributes |= profile_attributes(blueprint, page.answers)
            if passes_screening(step, page.answers):
                arrive(blueprint, fresh)
            else:
                enrolment.finish(blueprint, fresh, Status.SCREENED_OUT)
            fresh.save()
            if fresh.status == Status.COMPLETE and fresh.kind == Kind.REAL:
                closing.close_if_due(blueprint.study)
        return fresh
