"""One attempt at a person's live lists: all its calls at once, each tried twice."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

import httpx

from surveys.arms import endpoints
from surveys.arms.replies import Fault
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Algorithm, EndpointFailure

TRIES_PER_ATTEMPT = 2
# An attempt that failed at once would show its button again in time for the second half of a double
# tap.
SECONDS_BETWEEN_TRIES = 2.0


class Call(NamedTuple):
    algorithm: Algorithm
    round: int


class Attempt:
    def __init__(self, blueprint: Blueprint, requests: Mapping[Call, endpoints.Request]) -> None:
        self.requests = requests
        self.catalogue = Catalogue(blueprint)
        self.failures: list[EndpointFailure] = []  # not saved yet

    async def call_all(self) -> dict[Call, endpoints.Reply]:
        """Waits for the slowest. A call of which every try failed has no reply."""
        async with endpoints.client() as session:
            replies = await asyncio.gather(*(self.call(session, call) for call in self.requests))
        return {call: reply for call, reply in zip(self.requests, replies, strict=True) if reply}

    async def call(self, session: httpx.AsyncClient, call: Call) -> endpoints.Reply | None:
        algorithm = call.algorithm
        for earlier_tries in range(TRIES_PER_ATTEMPT):
            if earlier_tries:
                await asyncio.sleep(SECONDS_BETWEEN_TRIES)
            try:
                return await endpoints.ask(session, algorithm, self.requests[call], self.catalogue)
            except Fault as fault:
                self.failures.append(EndpointFailure(algorithm_id=algorithm.pk, cause=str(fault)))
        return None
