"""Small things that every web page needs."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache

from blindtaste.core.jobs.ledger import after, due


def client_address(request: HttpRequest) -> str:
    """Counts back from the end of X-Forwarded-For: only what our own proxies appended can be
    believed.
    """
    hops = [
        hop.strip() for hop in request.headers.get("X-Forwarded-For", "").split(",") if hop.strip()
    ]
    hops.append(request.META.get("REMOTE_ADDR", ""))
    return hops[max(len(hops) - 1 - settings.PROXIES, 0)]


def download(name: str, content_type: str, chunks: Iterable[Any]) -> StreamingHttpResponse:
    disposition = str(content_disposition_header(as_attachment=True, filename=name))
    return StreamingHttpResponse(
        chunks, content_type=content_type, headers={"Content-Disposition": disposition}
    )


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Healthy while answers can be taken.

    Late jobs are reported, but must not take a server out of rotation.
    """
    try:
        late_jobs = due().filter(due_at__lt=after(-60)).count()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "late_jobs": late_jobs})
