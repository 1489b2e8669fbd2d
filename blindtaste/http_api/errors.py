"""Every error is JSON, and names the field where one is at fault."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from blindtaste.core.errors import FieldRefusal, Refusal, shortened
from blindtaste.http_api.limits import TooFast
from blindtaste.http_api.schemas import Error, FieldError

MOST_ERRORS = 20
DOCUMENTED = dict.fromkeys([400, 401, 403, 404, 409, 413, 422, 429], Error)


def answer(status: int, detail: str, *errors: FieldError) -> JsonResponse:
    return JsonResponse(Error(detail=detail, errors=list(errors)).model_dump(), status=status)


def in_fields(*errors: FieldError) -> JsonResponse:
    detail = " ".join(f"{error.field}: {error.message}" for error in errors)
    return answer(HTTPStatus.UNPROCESSABLE_ENTITY, detail, *errors)


def field_at(path: Iterable[object]) -> str:
    return ".".join(shortened(str(part)) for part in path)


def message_of(error: Mapping[str, Any]) -> str:
    return error["msg"].removeprefix("Value error, ")


def field_error(error: Mapping[str, Any]) -> FieldError:
    """Pydantic's place begins with the part of the request and, in JSON, the view's own name."""
    source, *path = error["loc"]
    if source == "body":
        path = path[1:]
    return FieldError(field=field_at(path or [source]), message=message_of(error))


def invalid(request: HttpRequest, error: Any) -> JsonResponse:
    return in_fields(*map(field_error, error.errors[:MOST_ERRORS]))


def refused(request: HttpRequest, refusal: Any) -> JsonResponse:
    if isinstance(refusal, FieldRefusal):
        return in_fields(FieldError(field=refusal.field, message=str(refusal)))
    return answer(HTTPStatus.CONFLICT, str(refusal))


def turned_away(request: HttpRequest, error: Any) -> JsonResponse:
    if error.status_code == HTTPStatus.UNAUTHORIZED:
        text = _("Send a valid token, as “Authorization: Bearer TOKEN”.")
        response = answer(HTTPStatus.UNAUTHORIZED, text)
        response["WWW-Authenticate"] = "Bearer"
        return response
    response = answer(error.status_code, str(error))
    if isinstance(error, TooFast):
        response["Retry-After"] = str(error.seconds_to_wait)
    return response


def not_found(request: HttpRequest, exception: object) -> JsonResponse:
    """The same for what does not exist, and for what belongs to somebody else."""
    return answer(HTTPStatus.NOT_FOUND, _("There is nothing here that this token can reach."))


def wrong_method(allowed: str) -> JsonResponse:
    text = _("This address takes only: %(methods)s.")
    response = answer(HTTPStatus.METHOD_NOT_ALLOWED, text % {"methods": allowed})
    response["Allow"] = allowed
    return response


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return answer(HTTPStatus.BAD_REQUEST, shortened(str(exception), 200))


def server_error(request: HttpRequest) -> JsonResponse:
    return answer(HTTPStatus.INTERNAL_SERVER_ERROR, _("The server failed. Its log says why."))


def handle_in(api: NinjaAPI) -> None:
    api.add_exception_handler(ValidationError, invalid)
    api.add_exception_handler(Refusal, refused)
    api.add_exception_handler(HttpError, turned_away)
    api.add_exception_handler(Http404, not_found)
