"""How often a token may ask, how much it may send, and how much it gets at once."""

import time
from dataclasses import dataclass
from http import HTTPStatus

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from blindtaste.core.tables.sources import MAX_BYTES, MEGABYTE
from blindtaste.http_api.schemas import MOST_ROWS
from surveys.models import Token
from surveys.models.settings.sample import MOST_PEOPLE

MINUTE = 60


class TooFast(HttpError):
    def __init__(self, per_minute: int, seconds_to_wait: int) -> None:
        text = _("A token may send %(count)s such requests a minute.") % {"count": per_minute}
        super().__init__(HTTPStatus.TOO_MANY_REQUESTS, text)
        self.seconds_to_wait = seconds_to_wait


@dataclass(frozen=True)
class Limits:
    counted_as: str  # requests under one name share a count
    per_minute: int
    most_bytes: int

    def enforce(self, request: HttpRequest, token: Token) -> None:
        """Before the body is read."""
        self.count(token)
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > self.most_bytes:
            text = _("The request is larger than the limit of %(limit)s MB.")
            limit = self.most_bytes // MEGABYTE
            raise HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, text % {"limit": limit})

    def count(self, token: Token) -> None:
        """Each server process counts for itself, by the minutes of the clock.

        Ninja's own throttle keeps every request's time, so its cost grows with the rate.
        """
        minute, second = divmod(int(time.time()), MINUTE)
        key = f"requests/{self.counted_as}/{token.digest}/{minute}"
        cache.add(key, 0, 2 * MINUTE)
        if cache.incr(key) > self.per_minute:
            raise TooFast(self.per_minute, MINUTE - second)


USUAL = Limits("usual", 600, MEGABYTE)
UPLOADS = Limits("usual", 600, MAX_BYTES)
INVITATIONS = Limits("invitations", 30_000, MEGABYTE)


class Paging(BaseModel):
    limit: int = Field(default=100, ge=1, le=MOST_ROWS)
    offset: int = Field(default=0, ge=0, le=MOST_PEOPLE)

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)
