"""What all participants' addresses have in common."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.views.decorators.csrf import csrf_exempt

METHODS = ["GET", "HEAD", "POST"]


def allow_framing(response: HttpResponse, origins: list[str]) -> None:
    """By those origins alone, which only the content security policy can say."""
    # These are the marks that the two middlewares' own decorators leave.
    vars(response).update(xframe_options_exempt=True, _csp_replace={"frame-ancestors": origins})


def participant_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Keeps a page out of caches and search engines, and asks for no CSRF cookie.

    The token in the address is the only credential, so that cookie would add nothing but a way to
    lose a page.
    """

    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: str) -> HttpResponse:
        if request.method not in METHODS:
            return HttpResponseNotAllowed(METHODS)
        response = view(request, **arguments)
        response["Cache-Control"] = "no-store"
        response["X-Robots-Tag"] = "noindex"
        if origins := getattr(request, "embed_in", None):
            allow_framing(response, origins)
        return response

    return csrf_exempt(wrapped)
