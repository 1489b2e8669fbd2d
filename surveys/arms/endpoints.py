"""Asks a live recommender for one list. docs/live-recommenders.md gives the contract."""

import asyncio
import ssl
import time
import zlib
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from typing import NotRequired, TypedDict

import httpx
from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.arms.content import Content
from surveys.arms.replies import Fault, parse
from surveys.models import Algorithm
from surveys.models.answers import Answer, Answers, OwnItem

MAX_REPLY_BYTES = 2**20
GZIP_WINDOW = 16 + zlib.MAX_WBITS  # tells zlib to expect the header of gzip
USUAL_PORTS = {"http": 80, "https": 443}


class Preference(TypedDict):
    item_id: str
    rating: int | None


class SeenList(TypedDict):
    items: list[str]
    own_items: dict[str, OwnItem]
    yours: bool  # the algorithm that is being asked made it
    chosen: list[str]
    answers: dict[str, Answer | Answers]  # by question's code, and for those on each item, by item


class SeenScreen(TypedDict):
    round: int
    lists: list[SeenList]  # one, or the left and the right
    answers: Answers


class Request(TypedDict):
    session: str
    user_id: str | None
    preferences: list[Preference]
    n: int  # items wanted
    language: str
    round: int
    # Only round by round.
    shown: NotRequired[bool]  # whether the person will see this list
    history: NotRequired[list[SeenScreen]]


@dataclass
class Reply:
    content: Content
    seconds: float


def web_address(text: str) -> httpx.URL | None:
    """None unless it is an http or https address without a password."""
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return None
    return url if url.scheme in USUAL_PORTS and url.host and not url.userinfo else None


def check_allowed(endpoint: str) -> None:
    url = web_address(endpoint)
    if url is None:
        raise Refusal(_("An endpoint is an http or https address without a password in it."))
    host = f"[{url.host}]" if ":" in url.host else url.host  # as IPv6 addresses are written
    port = url.port or USUAL_PORTS[url.scheme]
    address = f"{host}:{port}"
    if address not in settings.ALLOWED_ENDPOINTS:
        text = _(
            "%(address)s is not on the allow-list. The operator adds it with "
            "BLINDTASTE_ENDPOINTS=%(address)s and a restart."
        )
        raise Refusal(text % {"address": address})


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # loading the certificates takes longer than most calls


def client() -> httpx.AsyncClient:
    # No proxy from the environment and no redirect: only the allowed host may be reached.
    return httpx.AsyncClient(
        verify=tls_context(), trust_env=False, follow_redirects=False, timeout=None
    )


async def ask(
    session: httpx.AsyncClient, algorithm: Algorithm, request: Request, catalogue: Container[str]
) -> Reply:
    started = time.monotonic()
    try:
        check_allowed(algorithm.endpoint)  # the list may have changed since the study opened
        # One deadline for the whole call: httpx's own would let a reply trickle in for ever.
        async with asyncio.timeout(settings.ENDPOINT_TIMEOUT):
            body = await post(session, algorithm, request)
    except TimeoutError:
        raise Fault("time-out") from None
    except (httpx.HTTPError, UnicodeError):
        raise Fault("error") from None
    except Refusal:
        raise Fault("not allowed") from None
    seconds = time.monotonic() - started
    # The catalogue is in the database, which must not be asked from the event loop.
    return Reply(await asyncio.to_thread(parse_and_disconnect, body, request, catalogue), seconds)


def parse_and_disconnect(body: bytes, request: Request, catalogue: Container[str]) -> Content:
    try:
        return parse(body, request["n"], catalogue)
    finally:
        connection.close()


async def post(session: httpx.AsyncClient, algorithm: Algorithm, request: Request) -> bytes:
    headers = {"Accept-Encoding": "gzip"}
    if algorithm.secret:
        headers["Authorization"] = f"Bearer {algorithm.secret}"
    body = b""
    call = session.stream("POST", algorithm.endpoint, json=request, headers=headers)
    async with call as response:
        if response.status_code != httpx.codes.OK:
            raise Fault("redirect" if response.is_redirect else "error")
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise Fault("too large")
    is_packed = response.headers.get("Content-Encoding", "").lower() == "gzip"
    return unzipped(body) if is_packed else body


def unzipped(packed: bytes) -> bytes:
    """It stops at the limit: a small reply could unpack to any size."""
    try:
        body = zlib.decompressobj(GZIP_WINDOW).decompress(packed, MAX_REPLY_BYTES + 1)
    except zlib.error:
        raise Fault("bad reply") from None
    if len(body) > MAX_REPLY_BYTES:
        raise Fault("too large")
    return body
