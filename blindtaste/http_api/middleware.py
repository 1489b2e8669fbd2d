"""Loads the API with its first request, so a server that sees only participants needs no pandas."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def api_addresses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return get_response(request)
        vars(request)["urlconf"] = "blindtaste.http_api.urls"
        response = get_response(request)
        response["Cache-Control"] = "no-store"
        return response

    return middleware
