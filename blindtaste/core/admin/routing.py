"""The addresses of the admin's own pages, each guarded by the action that it needs.

A view is named by its path and imported on first use, so that a server which sees only
participants never loads pandas.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.module_loading import import_string

from blindtaste.core.access import Action, may, where_granted
from blindtaste.core.admin import presses
from blindtaste.core.admin.pages import Request, subject_of
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Owned

View = Callable[..., HttpResponseBase]


def signed_in(view: View, repeatable: bool = False) -> View:
    """A form that is sent twice acts once, unless the page is `repeatable`."""

    def answer(request: Request, **arguments: object) -> HttpResponseBase:
        act = partial(view, request, **arguments)
        try:
            return act() if repeatable else presses.once(request, act)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(subject_of(request) or "admin:index")

    return admin.site.admin_view(answer)


def route(pattern: str, view: str, name: str) -> URLPattern:
    """A page for anyone who is signed in."""

    def show(request: Request, **arguments: object) -> HttpResponseBase:
        return import_string(view)(request, **arguments)

    return path(pattern, signed_in(show), name=name)


@dataclass(frozen=True)
class TeamPages:
    """Routes to the pages about one study, or one panel, whose views get it after the request."""

    model: type[Owned]
    prefix: str  # of the address, with `pk` in it
    package: str  # of the views

    def __call__(
        self,
        pattern: str,
        view: str,
        name: str,
        action: Action = Action.EDIT,
        repeatable: bool = False,
    ) -> URLPattern:
        def show(request: Request, pk: int, **arguments: object) -> HttpResponseBase:
            # Outsiders get a 404, so that they cannot tell what exists.
            visible = where_granted(request.user, Action.SEE, self.model)
            request.subject = get_object_or_404(visible, pk=pk)
            if not may(request.user, action, request.subject):
                raise PermissionDenied
            return import_string(f"{self.package}.{view}")(request, request.subject, **arguments)

        return path(self.prefix + pattern, signed_in(show, repeatable), name=name)
