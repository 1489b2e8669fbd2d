"""Participants have more languages than the admin, also on the pages of errors."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from surveys.design import languages
from surveys.design.labels import overlay

PARTICIPANTS_PATHS = ("/p/", "/s/", "/u/", "/back/")

Handler = Callable[[HttpRequest], HttpResponseBase]


def participants_language(get_response: Handler) -> Handler:
    """The browser's language, until a `Visit` has found the study and activates its own."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(PARTICIPANTS_PATHS):
            return get_response(request)
        accepted = request.headers.get("Accept-Language", "")
        with overlay.lifted_afterwards():
            overlay.activate(languages.browser_language(languages.KNOWN, accepted))
            return get_response(request)

    return middleware
