"""Small things that every web page needs."""

import logging
import re
from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFilesSent
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.utils import translation
from django.utils.http import content_disposition_header
from django.views import defaults
from django.views.decorators.cache import never_cache

from blindtaste.core.jobs import ledger

LATE_AFTER_SECONDS = 60
WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def client_address(request: HttpRequest) -> str:
    """The address that the outermost of our own proxies saw.

    It is counted from the end of X-Forwarded-For, since a client can write anything at the start.
    """
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in forwarded if hop.strip()]
    peer = request.META.get("REMOTE_ADDR", "")
    hops.append(peer)
    nearest = len(hops) - 1
    return bare_address(hops[max(nearest - settings.PROXIES, 0)]) or peer


def bare_address(hop: str) -> str:
    """Without a port, brackets or a zone. Empty if it is no IP address, such as `unknown`."""
    with_port = WITH_PORT.fullmatch(hop)
    address = (with_port[1] or with_port[2]) if with_port else hop
    try:
        return str(ip_address(address.partition("%")[0]))
    except ValueError:
        return ""


def download(name: str, content_type: str, chunks: Iterable[bytes | str]) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    headers = {"Content-Disposition": str(disposition)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def address_asked_for(request: HttpRequest) -> str:
    """As the operator would set it. The header is the visitor's text, so it must be a host."""
    host = request.headers.get("Host", "")
    domain, _port = split_domain_port(host)
    is_https = request.headers.get("X-Forwarded-Proto") == "https"
    return (
        f"{'https' if is_https else 'http'}://{host}" if domain else "https://surveys.example.org"
    )


@lru_cache(maxsize=100)
def tell_operator_once(advice: str) -> None:
    logging.getLogger("blindtaste").warning(advice)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django refuses a wrong host, or too many files, before any view can say why."""
    context: dict[str, object]
    if isinstance(exception, DisallowedHost):
        template = "wrong_host.html"
        address = address_asked_for(request)
        context = {"address": address}
        tell_operator_once(f"Refused a visit to {address}. If that is yours, give it as --public.")
    elif isinstance(exception, TooManyFilesSent):
        template = "too_many_files.html"
        context = {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    else:
        return defaults.bad_request(request, exception)
    with translation.override(translation.get_language_from_request(request)):
        return render(request, template, context, status=HTTPStatus.BAD_REQUEST)


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Healthy while answers can be taken.

    Late jobs are reported, but must not take a server out of rotation.
    """
    try:
        late_jobs = ledger.overdue(LATE_AFTER_SECONDS).count()
    except DatabaseError:
        return JsonResponse({"database": False}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"database": True, "late_jobs": late_jobs})
