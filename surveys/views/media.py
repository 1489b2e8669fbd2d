"""Serves uploaded media. An address has only a random token, and its content never changes."""

import re
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from django.views.decorators.http import require_safe

from surveys.models import MediaFile
from surveys.models.media import LOGO_KIND, MEDIA_KIND

ONE_RANGE = re.compile(r"bytes=(?P<first>[0-9]{0,18})-(?P<last>[0-9]{0,18})")
# A player asks for all that is left and reads it slowly, which would hold one of our threads.
LONGEST_OPEN_RANGE = 4 * 2**20
FOR_A_YEAR = "public, max-age=31536000, immutable"


@require_safe
def serve(request: HttpRequest, token: str) -> HttpResponseBase:
    file = get_object_or_404(MediaFile, token=token, dataset__kind__in=[MEDIA_KIND, LOGO_KIND])
    etag = quote_etag(token)
    wanted = wanted_range(request, etag, file.size)
    if wanted is not None and not wanted:
        headers = {"Content-Range": f"bytes */{file.size}"}
        return HttpResponse(status=HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, headers=headers)
    response = get_conditional_response(request, etag) or content(request, file, wanted)
    response["ETag"] = etag
    response["Cache-Control"] = FOR_A_YEAR
    response["Accept-Ranges"] = "bytes"
    return response


def wanted_range(request: HttpRequest, etag: str, size: int) -> range | None:
    """Empty if it lies outside the file. None for the whole, which also answers several ranges."""
    asked = ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    if not asked or not any(asked.groups()) or request.headers.get("If-Range", etag) != etag:
        return None
    if not asked["first"]:
        return range(max(size - int(asked["last"]), 0), size)
    first = int(asked["first"])
    end = int(asked["last"]) + 1 if asked["last"] else first + LONGEST_OPEN_RANGE
    return range(first, min(end, size))


def content(request: HttpRequest, file: MediaFile, wanted: range | None) -> StreamingHttpResponse:
    sent = wanted or range(file.size)
    chunks = file.chunks(sent.start, sent.stop) if request.method == "GET" else iter([])
    response = StreamingHttpResponse(chunks, content_type=file.content_type)
    response["Content-Length"] = len(sent)
    if wanted:
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Range"] = f"bytes {sent.start}-{sent.stop - 1}/{file.size}"
    return response
