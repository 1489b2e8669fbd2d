"""The short way to a participant's page."""

from collections.abc import Callable
from typing import cast

from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve
from django.utils.translation import get_language

from surveys.design import languages
from surveys.design.labels import overlay

PARTICIPANTS_PATHS = ("/p/", "/s/", "/u/", "/back/")

Handler = Callable[[HttpRequest], HttpResponseBase]


def call_view(request: HttpRequest) -> HttpResponseBase:
    request.resolver_match = resolve(request.path_info)
    return request.resolver_match.func(request, **request.resolver_match.kwargs)


def participants_pages(get_response: Handler) -> Handler:
    """Skips the later middleware: a participant has no session, login or CSRF cookie.

    The token in the address is their only credential, so that cookie would add nothing but a way to
    lose a page.

    They have more languages than the admin, also on the pages of errors. The browser's holds until
    a `Visit` has found the study and activates its own.
    """
    respond = cast(Handler, convert_exception_to_response(call_view))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(PARTICIPANTS_PATHS):
            return get_response(request)
        accepted = request.headers.get("Accept-Language", "")
        with overlay.lifted_afterwards():
            overlay.activate(languages.browser_language(languages.KNOWN, accepted))
            response = respond(request)
            response["Content-Language"] = str(get_language())
        return response

    return middleware
