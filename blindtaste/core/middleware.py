"""What every request meets: the health check, TLS, and the content security policy."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.http.request import split_domain_port
from django.middleware.security import SecurityMiddleware

from blindtaste.core.web import health, tell_operator_once

Handler = Callable[[HttpRequest], HttpResponseBase]

LOOPBACK = {"127.0.0.1", "::1"}
POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "connect-src 'self'",
        # Items' media live wherever the researcher keeps them.
        "img-src 'self' data: https: http:",
        "media-src 'self' https: http:",
        "form-action 'self'",
        "base-uri 'none'",
    ]
)


def health_first(get_response: Handler) -> Handler:
    """A platform's check comes over plain HTTP, and names the machine in its own way."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return health(request) if request.path_info == "/health" else get_response(request)

    return middleware


class Security(SecurityMiddleware):
    """Behind a tunnel, the researcher's own browser need not go through it."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        if is_from_here(request):
            return None
        if advice := advice_on_scheme(request.META.get("HTTP_X_FORWARDED_PROTO")):
            tell_operator_once(advice)
        return super().process_request(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if is_from_here(request):
            for cookie in response.cookies.values():
                cookie["secure"] = False  # Safari would drop it
        return super().process_response(request, response)


def advice_on_scheme(forwarded: str | None) -> str:
    """Either mistake leaves only a browser's puzzling error."""
    if settings.SECURE_SSL_REDIRECT and forwarded is None:
        return "A request had no X-Forwarded-Proto. A proxy must send it, or redirects never end."
    if not settings.SECURE_SSL_REDIRECT and forwarded == "https":
        return "A request came over https. Give the public address with https://, or logins fail."
    return ""


def is_from_here(request: HttpRequest) -> bool:
    if not settings.PLAIN_HTTP_FROM_HERE:
        return False
    host, _port = split_domain_port(request.headers.get("Host", ""))
    is_forwarded = any(name.startswith("HTTP_X_FORWARDED") for name in request.META)
    is_local = host in settings.LOCAL_HOSTS and request.META.get("REMOTE_ADDR") in LOOPBACK
    return is_local and not is_forwarded


def content_policy(get_response: Handler) -> Handler:
    """No site may frame a page, unless the request names some in `embed_in`."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        origins = getattr(request, "embed_in", None)
        framers = " ".join(origins) if origins else "'none'"
        response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors {framers}"
        if not origins:
            response["X-Frame-Options"] = "DENY"
        return response

    return middleware
