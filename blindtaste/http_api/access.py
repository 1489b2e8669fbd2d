"""Each route names the action that it needs, as each page of the admin does."""

from collections.abc import Iterable
from datetime import timedelta
from http import HTTPStatus
from typing import NamedTuple

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from ninja.security import HttpBearer

from blindtaste.core.access import Action
from blindtaste.core.errors import Refusal
from blindtaste.http_api.limits import USUAL, Limits
from surveys.design import revisions
from surveys.models import Study, Token
from surveys.models.tokens import digest_of

USE_NOTED_EVERY = timedelta(hours=1)  # each note is a write


class Request(HttpRequest):
    auth: Token
    study: Study  # only where the address names a study, or a series


class Bearer(HttpBearer):
    """Finds the token and the address' study, and refuses before any of the body is read."""

    def __init__(self, action: Action, limits: Limits = USUAL) -> None:
        super().__init__()
        self.action = action
        self.limits = limits

    def authenticate(self, request: HttpRequest, secret: str) -> Token | None:
        token = valid_token(secret)
        if token is None:
            return None
        self.limits.enforce(request, token)
        if "\0" in request.path:  # which PostgreSQL could not be asked about
            raise Http404
        assert request.resolver_match
        named = request.resolver_match.kwargs
        if "slug" in named:
            vars(request)["study"] = study_named(named["slug"], token, self.action)
        elif "series" in named:
            vars(request)["study"] = latest_in_series(named["series"], token, self.action)
        elif self.action == Action.EDIT and not token.may_create:
            raise forbidden()
        return token


def valid_token(secret: str) -> Token | None:
    tokens = Token.objects.filter(digest=digest_of(secret.strip()), revoked=False)
    token = tokens.select_related("user").first()
    if token is None or not token.user.is_active:
        return None
    now = timezone.now()
    if not token.used_at or token.used_at < now - USE_NOTED_EVERY:
        tokens.update(used_at=now)
    return token


def forbidden() -> HttpError:
    text = _("This token's limits, or its user's role, do not allow this.")
    return HttpError(HTTPStatus.FORBIDDEN, text)


def require_reach(request: Request, others: Iterable[Study]) -> None:
    """A token for one study must not act on the rest of its series through that one."""
    if not all(map(request.auth.reaches, others)):
        raise forbidden()


def study_named(slug: str, token: Token, action: Action) -> Study:
    """Outsiders get a 404, so that they cannot tell what exists."""
    study = get_object_or_404(Study, slug=slug, rehearsal_of=None)
    if token.may(action, study):
        return study
    if token.may(Action.SEE, study):
        raise forbidden()
    raise Http404


class Member(NamedTuple):
    """A study of a series. Whole rows would make each invitation dearer as the series grows."""

    pk: int
    revision: str
    in_series_id: int
    owner_id: int | None
    state: str


def latest_in_series(name: str, token: Token, action: Action) -> Study:
    """The last to open of those that take answers; if none does, the last of all.

    The server's threads share that study, so it must not be changed.
    """
    members = members_of(name, token, action)
    if not members:
        if members_of(name, token, Action.SEE):
            raise forbidden()
        if token.studies(action).filter(series=name).exists():
            raise Refusal(_("No study of this series has been opened yet."))
        raise Http404
    running = (member for member in members if member.state == Study.State.OPEN)
    answerable = (study for study in map(shared_study, running) if study.takes_answers)
    return next(answerable, None) or shared_study(members[0])


def shared_study(member: Member) -> Study:
    return revisions.blueprint_at(member.pk, member.revision).study


def members_of(name: str, token: Token, action: Action) -> list[Member]:
    """The latest first. Two owners may have a series of one name, and the user's own then wins."""
    namesakes = token.studies(action).filter(series=name, in_series__isnull=False)
    rows = namesakes.order_by("-opened_at").values_list(*Member._fields)
    members = [Member(*row) for row in rows]
    own = {member.in_series_id for member in members if member.owner_id == token.user_id}
    series_ids = own or {member.in_series_id for member in members}
    if len(series_ids) > 1:
        raise Refusal(_("Several series have this name. Use a token that is limited to one."))
    return [member for member in members if member.in_series_id in series_ids]
