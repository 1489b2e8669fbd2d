"""Asks a live recommender for one list. docs/live-recommenders.md gives the contract."""

import asyncio
import json
import ssl
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.arms.content import Content
from surveys.models import Algorithm

MAX_REPLY_BYTES = 2**20
MAX_TEXT = 1000


class Fault(Exception):
    """The argument is the cause, as counted per arm."""


@dataclass
class Reply:
    content: Content
    seconds: float


def check_allowed(endpoint: str) -> None:
    try:
        url = httpx.URL(endpoint)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in {"http", "https"} or not url.host or url.userinfo:
        raise Refusal(_("An endpoint is an http or https address without a password in it."))
    host = f"[{url.host}]" if ":" in url.host else url.host
    address = f"{host}:{url.port or (443 if url.scheme == 'https' else 80)}"
    if address not in settings.ALLOWED_ENDPOINTS:
        raise Refusal(
            _(
                "%(address)s is not on the allow-list. The operator adds it with "
                "BLINDTASTE_ENDPOINTS=%(address)s and a restart."
            )
            % {"address": address}
        )


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # loading the certificates takes longer than most calls


def client() -> httpx.AsyncClient:
    # No proxy from the environment and no redirect: only the allowed host may be reached.
    return httpx.AsyncClient(
        verify=tls_context(), trust_env=False, follow_redirects=False, timeout=None
    )


async def ask(session: httpx.AsyncClient, algorithm: Algorithm, request: dict[str, Any]) -> Reply:
    headers = {"Accept-Encoding": "identity"} | (
        {"Authorization": f"Bearer {algorithm.secret}"} if algorithm.secret else {}
    )
    started, body = time.monotonic(), b""
    try:
        check_allowed(algorithm.endpoint)
        # One deadline for the whole call: httpx's own would let a reply trickle in for ever.
        async with (
            asyncio.timeout(settings.ENDPOINT_TIMEOUT),
            session.stream("POST", algorithm.endpoint, json=request, headers=headers) as response,
        ):
            if response.status_code != 200:
                raise Fault("redirect" if response.is_redirect else "error")
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise Fault("too large")
    except TimeoutError:
        raise Fault("time-out") from None
    except (httpx.HTTPError, UnicodeError):
        raise Fault("error") from None
    except Refusal:
        raise Fault("not allowed") from None
    return Reply(parse(body, request["n"]), time.monotonic() - started)


def parse(body: bytes, length: int) -> Content:
    try:
        reply = json.loads(body)
        entries = [
            entry if isinstance(entry, dict) else {"item_id": entry}
            for entry in reply["items"][:length]
        ]
        items = [str(entry["item_id"]) for entry in entries]
        context, *explanations = [
            reply.get("context") or "",
            *(entry.get("explanation") or "" for entry in entries),
        ]
        if (
            not isinstance(reply["items"], list)
            or b"\0" in "".join([context, *explanations, *items]).encode()
        ):
            raise Fault("bad reply")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise Fault("bad reply") from None
    if len(set(items)) < length:
        raise Fault("short list")
    return Content(
        items,
        [text[:MAX_TEXT] for text in explanations] if any(explanations) else [],
        context[:MAX_TEXT],
    )
