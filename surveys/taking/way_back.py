"""The address by which a researcher's own system sends a person back.

That system must not be able to read or answer for them. So the address holds only a ticket, and the
person's link waits in a cookie of the browser that left.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from surveys.taking.visit import Visit

COOKIE = "blindtaste_back"
COOKIE_LIFE = timedelta(days=180)
TICKET_LENGTH = 32


def ticket_for(token: str) -> str:
    return salted_hmac("way back", token, algorithm="sha256").hexdigest()[:TICKET_LENGTH]


def path_for(visit: Visit) -> str:
    return reverse("come_back", kwargs={"ticket": ticket_for(visit.token)})


def address_for(visit: Visit) -> str:
    """On the host that has the cookie. Behind a proxy, the request may not name that one."""
    if settings.PROXIES:
        return settings.PUBLIC_URL + path_for(visit)
    return visit.request.build_absolute_uri(path_for(visit))


def remember(visit: Visit, response: HttpResponse) -> None:
    """Under the ticket's own path, so that people who share a browser each have their own."""
    response.set_cookie(
        COOKIE,
        visit.token,
        max_age=COOKIE_LIFE,
        path=path_for(visit),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def remembered_token(request: HttpRequest, ticket: str) -> str | None:
    token = request.COOKIES.get(COOKIE, "")
    return token if constant_time_compare(ticket_for(token), ticket) else None
