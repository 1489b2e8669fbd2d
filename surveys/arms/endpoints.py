"""Asks a live recommender for one list. docs/live-recommenders.md gives the contract."""

import asyncio
import json
import ssl
import time
from dataclasses import dataclass
from functools import cache
from typing import TypedDict

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.arms.content import Content
from surveys.models import Algorithm

MAX_REPLY_BYTES = 2**20
MAX_TEXT = 1000  # characters of a context or an explanation
USUAL_PORTS = {"http": 80, "https": 443}


class Fault(Exception):
    """The argument is the cause, as counted per arm."""


class Preference(TypedDict):
    item_id: str
    rating: int | None


class Request(TypedDict):
    session: str
    user_id: str | None
    preferences: list[Preference]
    n: int  # items wanted
    language: str
    round: int


@dataclass
class Reply:
    content: Content
    seconds: float


def check_allowed(endpoint: str) -> None:
    try:
        url = httpx.URL(endpoint)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in USUAL_PORTS or not url.host or url.userinfo:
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


async def ask(session: httpx.AsyncClient, algorithm: Algorithm, request: Request) -> Reply:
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
    content = parse(body, request["n"])
    return Reply(content, time.monotonic() - started)


async def post(session: httpx.AsyncClient, algorithm: Algorithm, request: Request) -> bytes:
    headers = {"Accept-Encoding": "identity"}  # a packed reply could unpack to any size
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
    return body


def parse(body: bytes, length: int) -> Content:
    try:
        sent = content_in(body, length)
        check_storable([sent.context, *sent.explanations, *sent.items])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Fault("bad reply") from None
    if len(set(sent.items)) < length:
        raise Fault("short list")
    explanations = [text[:MAX_TEXT] for text in sent.explanations]
    return Content(sent.items, explanations if any(explanations) else [], sent.context[:MAX_TEXT])


def content_in(body: bytes, length: int) -> Content:
    """An item is its id, or an object with `item_id` and perhaps `explanation`."""
    reply = json.loads(body)
    if not isinstance(reply["items"], list):
        raise Fault("bad reply")
    content = Content(context=reply.get("context") or "")
    for item in reply["items"][:length]:
        entry = item if isinstance(item, dict) else {"item_id": item}
        content.items.append(str(entry["item_id"]))
        content.explanations.append(entry.get("explanation") or "")
    return content


def check_storable(texts: list[str]) -> None:
    """Joining fails on what is no text, and encoding on half a surrogate pair."""
    if b"\0" in "".join(texts).encode():  # PostgreSQL stores no NUL
        raise Fault("bad reply")
