"""The address, with its signed token, at which a person uses a researcher's own system."""

import hmac
import json
import time
from datetime import timedelta
from typing import TypedDict

import httpx
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.arms.endpoints import Preference, web_address
from surveys.models import Algorithm

TOKEN_LIFE = timedelta(hours=12)  # each opening of the page makes a new token
JWT_HEADER = {"alg": "HS256", "typ": "JWT"}


class Claims(TypedDict):
    """The person can read these, so they name no algorithm and no level."""

    session: str
    user_id: str | None
    preferences: list[Preference]
    language: str
    round: int
    position: int
    preview: bool
    return_url: str


def check_address(page: str) -> None:
    """It needs no place on the allow-list, since only the person's browser goes there."""
    if web_address(page) is None:
        raise Refusal(_("A page is an http or https address without a password in it."))


def address_for(algorithm: Algorithm, claims: Claims) -> str:
    added = {"token": signed(claims, key_of(algorithm)), "return_url": claims["return_url"]}
    return str(httpx.URL(algorithm.page).copy_merge_params(added))


def key_of(algorithm: Algorithm) -> bytes:
    """With no secret, one that nobody has: the token can then be read, but not checked."""
    return algorithm.secret.encode() or salted_hmac("page", "no secret").digest()


def signed(claims: Claims, key: bytes) -> str:
    """A JSON Web Token (RFC 7519)."""
    now = int(time.time())
    payload = {**claims, "iat": now, "exp": now + int(TOKEN_LIFE.total_seconds())}
    parts = [json.dumps(part, separators=(",", ":")).encode() for part in (JWT_HEADER, payload)]
    message = ".".join(map(urlsafe_base64_encode, parts))
    signature = hmac.digest(key, message.encode(), "sha256")
    return f"{message}.{urlsafe_base64_encode(signature)}"
