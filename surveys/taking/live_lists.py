"""Fetches a person's live lists: all before the first is shown, or each round's before that round.

An attempt runs on a thread of its own, so that no page waits. It tries each missing list twice,
and the person can ask for further attempts.
"""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from surveys.arms import content, endpoints
from surveys.arms.anchors import borrowed_context
from surveys.arms.attempts import TRIES_PER_ATTEMPT, Attempt, Call
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import FETCH, Step
from surveys.models import Algorithm, EndpointFailure, Exposure, Kind, Participation, Status, locks
from surveys.taking import enrolment, flow
from surveys.taking.briefing import Briefing
from surveys.taking.exposures import mark_shared, stored_exposures
from surveys.taking.route import Route

MOST_ATTEMPTS = 3  # at one step
SPARE_LEASE_SECONDS = 10
MOST_THREADS = 256

logger = logging.getLogger(__name__)
pool = ThreadPoolExecutor(max_workers=MOST_THREADS, thread_name_prefix="live")


def is_fetching(person: Participation) -> bool:
    """The lease runs out by itself if the server dies, and the person can then try again."""
    return bool(person.fetching_until and person.fetching_until > timezone.now())


def start_if_due(blueprint: Blueprint, person: Participation) -> None:
    """Starts the first attempt for someone who has just moved on, if it is to such a step."""
    if blueprint.steps[person.step].section == FETCH:
        start(blueprint, person, after_attempts=0)


def start(blueprint: Blueprint, person: Participation, after_attempts: int) -> None:
    """Starts the attempt after that many, so a repeated press uses up no further one."""
    now = timezone.now()
    lease = timedelta(seconds=TRIES_PER_ATTEMPT * settings.ENDPOINT_TIMEOUT + SPARE_LEASE_SECONDS)
    idle = Participation.objects.filter(
        Q(fetching_until=None) | Q(fetching_until__lte=now),
        pk=person.pk,
        step=person.step,
        status=Status.STARTED,
        fetch_attempts=after_attempts,
    )
    has_lease = idle.update(fetching_until=now + lease, fetch_attempts=after_attempts + 1)
    if has_lease:
        pool.submit(fetch_in_background, blueprint, person.pk, person.step)


def fetch_in_background(blueprint: Blueprint, person_id: int, step: str) -> None:
    try:
        # After a long wait for a thread, a later attempt may have moved them on.
        if person := Participation.objects.filter(pk=person_id, step=step).first():
            fetch(blueprint, person)
    except Exception:
        logger.exception("Fetching live lists failed")
    finally:
        connection.close()


def fetch(blueprint: Blueprint, person: Participation) -> None:
    step = blueprint.steps[person.step]
    exposures = stored_exposures(blueprint, person)
    missing = missing_at(step, exposures)
    attempt = Attempt(blueprint, requests_for(blueprint, person, exposures))
    connection.close()  # many waiting threads must not use up the database's connections

    replies = asyncio.run(attempt.call_all())
    for exposure in missing:
        if reply := replies.get(call_for(exposure)):
            reply.content.put_into(exposure, blueprint.presentation(exposure.condition))
            exposure.latency = reply.seconds
    lend_contexts(exposures, replies)
    mark_shared(exposures)
    store(blueprint, person, exposures, attempt.failures)


def missing_at(step: Step, exposures: Sequence[Exposure]) -> list[Exposure]:
    """The live lists without which the person cannot leave this step."""
    due = [exposure for exposure in exposures if step.round in (0, exposure.round)]
    live = [each for each in due if each.condition.algorithm.source == Algorithm.Source.ENDPOINT]
    return [exposure for exposure in live if not exposure.items]


def call_for(exposure: Exposure) -> Call:
    """There is one for each algorithm and round, however many pairs or levels show that list."""
    return Call(exposure.condition.algorithm, exposure.round)


def requests_for(
    blueprint: Blueprint, person: Participation, exposures: Sequence[Exposure]
) -> dict[Call, endpoints.Request]:
    step = blueprint.steps[person.step]
    needed = {call_for(exposure) for exposure in missing_at(step, exposures)}
    briefing = Briefing(blueprint, person, exposures)
    if not step.round:
        return {call: briefing.request(call.round) for call in needed}
    calls = set(needed)
    if person.fetch_attempts == 1:  # everybody waits for the slowest, whatever their own arms
        live = blueprint.with_source(Algorithm.Source.ENDPOINT)
        calls |= {Call(algorithm, step.round) for algorithm in live}
    return {
        call: briefing.request_with_history(call.algorithm, call.round, shown=call in needed)
        for call in calls
    }


def lend_contexts(exposures: Sequence[Exposure], replies: Mapping[Call, endpoints.Reply]) -> None:
    contexts = [(exposure.round, exposure.context) for exposure in exposures]
    contexts += [(call.round, reply.content.context) for call, reply in replies.items()]
    for exposure in exposures:
        if exposure.condition.algorithm.is_made_here:
            same_round = (context for number, context in contexts if number == exposure.round)
            exposure.context = borrowed_context(same_round)


def store(
    blueprint: Blueprint,
    person: Participation,
    exposures: list[Exposure],
    failures: list[EndpointFailure],
) -> None:
    """Keeps the lists that came, and moves the person on once they have all of this step's."""
    step = blueprint.steps[person.step]
    with locks.lock_for(person) as locked:
        if person.kind == Kind.REAL:
            EndpointFailure.objects.bulk_create(failures)
        fresh = flow.current(locked, step.key, Status.STARTED)
        if not fresh or fresh.fetch_attempts != person.fetch_attempts:
            return  # they have withdrawn, or the lease ran out and a later attempt has taken over
        fetched_fields = [*content.FIELDS, "shared", "latency"]
        Exposure.objects.bulk_update(exposures, fetched_fields)
        fresh.fetching_until = None
        fresh.seen_at = timezone.now()
        if missing_at(step, exposures):
            if fresh.fetch_attempts >= MOST_ATTEMPTS:
                enrolment.finish(blueprint, fresh, Status.FAILED)
            fresh.save()
            return
        fresh.fetch_attempts = 0
        fresh.step = Route(blueprint, fresh).step_after(step.key).key
        flow.act_on_answers(blueprint, fresh, step, {})
    start_if_due(blueprint, fresh)  # a round may have no page for this person
