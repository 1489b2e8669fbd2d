"""Fetches all of a person's live lists before the first is shown, on threads of its own so that no
page waits.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from surveys.arms import endpoints
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import FETCH, PREFERENCES
from surveys.models import EndpointFailure, Exposure, Kind, Participation, Status, locks
from surveys.taking import enrolment, flow
from surveys.taking.exposures import mark_shared

TRIES_PER_ATTEMPT = 2
MOST_ATTEMPTS = 3
# An attempt that failed at once would show its button again in time for the second half of a double
# tap.
SECONDS_BETWEEN_TRIES = 2.0
logger = logging.getLogger(__name__)
pool = ThreadPoolExecutor(max_workers=256, thread_name_prefix="live")


def is_fetching(person: Participation) -> bool:
    """The lease runs out by itself if the server dies, and the person can then try again."""
    return bool(person.fetching_until and person.fetching_until > timezone.now())


def start(blueprint: Blueprint, person: Participation, after_attempts: int = 0) -> None:
    """Starts the attempt that follows `after_attempts`, so a repeated press uses up no
    further one.
    """
    now = timezone.now()
    lease = now + timedelta(seconds=TRIES_PER_ATTEMPT * settings.ENDPOINT_TIMEOUT + 10)
    idle = Participation.objects.filter(
        Q(fetching_until=None) | Q(fetching_until__lte=now),
        pk=person.pk,
        step=FETCH,
        status=Status.STARTED,
        fetch_attempts=after_attempts,
    )
    if idle.update(fetching_until=lease, fetch_attempts=after_attempts + 1):
        pool.submit(fetch_in_background, blueprint, person.pk)


def fetch_in_background(blueprint: Blueprint, person_id: int) -> None:
    try:
        fetch(blueprint, Participation.objects.get(pk=person_id))
    except Exception:
        logger.exception("Fetching live lists failed")
    finally:
        connection.close()


def picked_items(person: Participation) -> dict[str, int | None]:
    answers = person.pages.filter(step=PREFERENCES).values_list("answers", flat=True).first()
    return dict(answers["*preferences"]) if answers else {}


def fetch(blueprint: Blueprint, person: Participation) -> None:
    algorithms = {algorithm.pk: algorithm for algorithm in blueprint.algorithms}
    exposures = list(person.exposures.all())
    for exposure in exposures:
        exposure.condition = blueprint.conditions_by_id[exposure.condition_id]
    picked = picked_items(person)
    request: dict[str, Any] = {
        # Not the pseudonym: the endpoint's log would tie it to the algorithm's name.
        "session": salted_hmac("endpoint", person.token, algorithm="sha256").hexdigest()[:24],
        "user_id": person.user_id or None,
        "preferences": [{"item_id": key, "rating": rating} for key, rating in picked.items()],
        "n": blueprint.list_length,
        "language": person.language,
    }
    # One call per algorithm and round, however many pairs show that list.
    missing = {(e.condition.algorithm_id, e.round) for e in exposures if not e.items}
    known, failures = set(blueprint.item_keys), list[EndpointFailure]()
    connection.close()  # many waiting threads must not use up the database's connections

    async def one(session: Any, algorithm_id: int, number: int) -> endpoints.Reply | None:
        for earlier_tries in range(TRIES_PER_ATTEMPT):
            if earlier_tries:
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
            try:
                reply = await endpoints.ask(
                    session, algorithms[algorithm_id], request | {"round": number}
                )
                if not known.issuperset(reply.content.items):
                    raise endpoints.Fault("unknown item")
                return reply
            except endpoints.Fault as fault:
                failures.append(EndpointFailure(algorithm_id=algorithm_id, cause=str(fault)))
        return None

    async def everything() -> dict[tuple[int, int], endpoints.Reply | None]:
        async with endpoints.client() as session:
            return dict(
                zip(
                    missing,
                    await asyncio.gather(*(one(session, *call) for call in missing)),
                    strict=True,
                )
            )

    replies = asyncio.run(everything())
    for exposure in exposures:
        if reply := replies.get((exposure.condition.algorithm_id, exposure.round)):
            vars(exposure).update(vars(reply.content), latency=reply.seconds)
    store(blueprint, person, exposures, failures)


def store(
    blueprint: Blueprint,
    person: Participation,
    exposures: list[Exposure],
    failures: list[EndpointFailure],
) -> None:
    for exposure in exposures:
        if exposure.condition.algorithm.is_anchor:
            exposure.context = next(
                (e.context for e in exposures if e.context and e.round == exposure.round), ""
            )
    mark_shared(exposures)
    with locks.lock_for(person) as locked:
        if person.kind == Kind.REAL:
            EndpointFailure.objects.bulk_create(failures)
        fresh = flow.current(locked, FETCH, Status.STARTED)
        if not fresh or fresh.fetch_attempts != person.fetch_attempts:
            return
        Exposure.objects.bulk_update(
            exposures, ["items", "explanations", "context", "shared", "latency"]
        )
        fresh.fetching_until, fresh.seen_at = None, timezone.now()
        if all(exposure.items for exposure in exposures):
            fresh.step = flow.step_after(
                blueprint, blueprint.steps[FETCH], flow.earlier_answers(blueprint, fresh)
            ).key
        elif fresh.fetch_attempts >= MOST_ATTEMPTS:
            enrolment.finish(blueprint, fresh, Status.FAILED)
        fresh.save()
