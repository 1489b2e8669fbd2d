"""Fetches all of a person's live lists before the first is shown.

An attempt runs on a thread of its own, so that no page waits. It tries each missing list twice,
and the person can ask for further attempts.
"""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac
from pydantic import TypeAdapter

from surveys.arms import content, endpoints
from surveys.arms.anchors import borrowed_context
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import FETCH, PREFERENCES
from surveys.models import Algorithm, EndpointFailure, Exposure, Kind, Participation, Status, locks
from surveys.models.answers import PREFERENCES_CODE
from surveys.taking import enrolment, flow
from surveys.taking.exposures import mark_shared
from surveys.taking.route import Route

TRIES_PER_ATTEMPT = 2
MOST_ATTEMPTS = 3
# An attempt that failed at once would show its button again in time for the second half of a double
# tap.
SECONDS_BETWEEN_TRIES = 2.0
SPARE_LEASE_SECONDS = 10
MOST_THREADS = 256
SESSION_ID_LENGTH = 24
STORED_PICKS = TypeAdapter(list[tuple[str, int | None]])  # each item's key and rating

Call = tuple[Algorithm, int]  # and the round

logger = logging.getLogger(__name__)
pool = ThreadPoolExecutor(max_workers=MOST_THREADS, thread_name_prefix="live")


def is_fetching(person: Participation) -> bool:
    """The lease runs out by itself if the server dies, and the person can then try again."""
    return bool(person.fetching_until and person.fetching_until > timezone.now())


def start_if_due(blueprint: Blueprint, person: Participation) -> None:
    """Starts the first attempt for someone who has just moved on, if it is to this step."""
    if person.step == FETCH:
        start(blueprint, person, after_attempts=0)


def start(blueprint: Blueprint, person: Participation, after_attempts: int) -> None:
    """Starts the attempt after that many, so a repeated press uses up no further one."""
    now = timezone.now()
    lease = timedelta(seconds=TRIES_PER_ATTEMPT * settings.ENDPOINT_TIMEOUT + SPARE_LEASE_SECONDS)
    idle = Participation.objects.filter(
        Q(fetching_until=None) | Q(fetching_until__lte=now),
        pk=person.pk,
        step=FETCH,
        status=Status.STARTED,
        fetch_attempts=after_attempts,
    )
    has_lease = idle.update(fetching_until=now + lease, fetch_attempts=after_attempts + 1)
    if has_lease:
        pool.submit(fetch_in_background, blueprint, person.pk)


def fetch_in_background(blueprint: Blueprint, person_id: int) -> None:
    try:
        fetch(blueprint, Participation.objects.get(pk=person_id))
    except Exception:
        logger.exception("Fetching live lists failed")
    finally:
        connection.close()


def preferences_of(person: Participation) -> list[endpoints.Preference]:
    answers = person.pages.filter(step=PREFERENCES).values_list("answers", flat=True).first()
    if not answers:
        return []
    picks = STORED_PICKS.validate_python(answers[PREFERENCES_CODE])
    return [{"item_id": key, "rating": rating} for key, rating in picks]


class Attempt:
    """The calls for one person. Only making it reads the database."""

    def __init__(self, blueprint: Blueprint, person: Participation) -> None:
        # Not the pseudonym: the endpoint's log would tie it to the algorithm's name.
        session_id = salted_hmac("endpoint", person.token, algorithm="sha256").hexdigest()
        self.request: endpoints.Request = {
            "session": session_id[:SESSION_ID_LENGTH],
            "user_id": person.user_id or None,
            "preferences": preferences_of(person),
            "n": blueprint.list_length,
            "language": person.language,
            "round": 1,
        }
        self.catalogue = set(blueprint.item_keys)
        self.failures: list[EndpointFailure] = []

    async def call_all(self, calls: Sequence[Call]) -> dict[Call, endpoints.Reply | None]:
        async with endpoints.client() as session:
            at_once = [self.call(session, algorithm, number) for algorithm, number in calls]
            replies = await asyncio.gather(*at_once)
        return dict(zip(calls, replies, strict=True))

    async def call(
        self, session: httpx.AsyncClient, algorithm: Algorithm, round_number: int
    ) -> endpoints.Reply | None:
        """None if every try failed."""
        request = self.request.copy()
        request["round"] = round_number
        for earlier_tries in range(TRIES_PER_ATTEMPT):
            if earlier_tries:
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
            try:
                reply = await endpoints.ask(session, algorithm, request)
                if not self.catalogue.issuperset(reply.content.items):
                    raise endpoints.Fault("unknown item")
                return reply
            except endpoints.Fault as fault:
                self.failures.append(EndpointFailure(algorithm_id=algorithm.pk, cause=str(fault)))
        return None


def call_for(exposure: Exposure) -> Call:
    return exposure.condition.algorithm, exposure.round


def fetch(blueprint: Blueprint, person: Participation) -> None:
    exposures = list(person.exposures.all())
    for exposure in exposures:
        exposure.condition = blueprint.conditions_by_id[exposure.condition_id]
    # One call per algorithm and round, however many pairs show that list.
    missing = {call_for(exposure) for exposure in exposures if not exposure.items}
    attempt = Attempt(blueprint, person)
    connection.close()  # many waiting threads must not use up the database's connections

    replies = asyncio.run(attempt.call_all(list(missing)))
    for exposure in exposures:
        if reply := replies.get(call_for(exposure)):
            reply.content.put_into(exposure, blueprint.presentation(exposure.condition))
            exposure.latency = reply.seconds
    lend_contexts(exposures)
    mark_shared(exposures)
    store(blueprint, person, exposures, attempt.failures)


def lend_contexts(exposures: Sequence[Exposure]) -> None:
    for exposure in exposures:
        if exposure.condition.algorithm.is_anchor:
            same_round = [other for other in exposures if other.round == exposure.round]
            exposure.context = borrowed_context(other.context for other in same_round)


def store(
    blueprint: Blueprint,
    person: Participation,
    exposures: list[Exposure],
    failures: list[EndpointFailure],
) -> None:
    """Keeps the lists that came, and moves the person on once they have all."""
    with locks.lock_for(person) as locked:
        if person.kind == Kind.REAL:
            EndpointFailure.objects.bulk_create(failures)
        fresh = flow.current(locked, FETCH, Status.STARTED)
        if not fresh or fresh.fetch_attempts != person.fetch_attempts:
            return  # they have withdrawn, or the lease ran out and a later attempt has taken over
        fetched_fields = [*content.FIELDS, "shared", "latency"]
        Exposure.objects.bulk_update(exposures, fetched_fields)
        fresh.fetching_until = None
        fresh.seen_at = timezone.now()
        if all(exposure.items for exposure in exposures):
            fresh.step = Route(blueprint, fresh).step_after(FETCH).key
        elif fresh.fetch_attempts >= MOST_ATTEMPTS:
            enrolment.finish(blueprint, fresh, Status.FAILED)
        fresh.save()
