"""Small things that every web page needs."""

from collections.abc import Iterable
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views import defaults
from django.views.decorators.cache import never_cache

from blindtaste.core.jobs import ledger

LATE_AFTER_SECONDS = 60


def client_address(request: HttpRequest) -> str:
    """The address that the outermost of our own proxies saw.

    It is counted from the end of X-Forwarded-For, since a client can write anything at the start.
    """
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in forwarded if hop.strip()]
    hops.append(request.META.get("REMOTE_ADDR", ""))
    nearest = len(hops) - 1
    return hops[max(nearest - settings.PROXIES, 0)]


def download(name: str, content_type: str, chunks: Iterable[bytes | str]) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    headers = {"Content-Disposition": str(disposition)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django refuses an upload of too many files before any view can say why."""
    if not isinstance(exception, TooManyFilesSent):
        return defaults.bad_request(request, exception)
    context = {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    return render(request, "too_many_files.html", context, status=HTTPStatus.BAD_REQUEST)


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Healthy while answers can be taken.

    Late jobs are reported, but must not take a server out of rotation.
    """
    try:
        late_jobs = ledger.due().filter(due_at__lt=ledger.after(-LATE_AFTER_SECONDS)).count()
    except DatabaseError:
        return JsonResponse({"database": False}, status=HTTPStatus.SERVICE_UNAVAILABLE)
    return JsonResponse({"database": True, "late_jobs": late_jobs})
