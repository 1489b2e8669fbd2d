"""Loads the API with its first request, so a server that sees only participants needs no pandas."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def api_addresses(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith("/api/"):
            return get_response(request)
        vars(request)["urlconf"] = "blindtaste.http_api.urls"
        response = get_response(request)
        if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:  # ninja's is plain text
            from blindtaste.http_api.errors import wrong_method

            response = wrong_method(response["Allow"])
        response["Cache-Control"] = "no-store"
        return response

    return middleware
