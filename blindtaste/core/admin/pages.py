"""The frame of every custom admin page: who may open it, and the few kinds of page there are."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import presses
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, Owned, Role, User

OWNERS = (Role.OWNER,)
EDITORS = (*OWNERS, Role.EDITOR)
READERS = (*EDITORS, Role.ANALYST)
INTERVIEWERS = (*EDITORS, Role.INTERVIEWER)
MEMBERS = tuple(Role)


class Request(HttpRequest):
    user: User
    LANGUAGE_CODE: str
    role: str
    subject: Owned


class Unconfirmed(Exception):
    """What saving a form would destroy. The form comes back with this, and a button to go on."""

    @property
    def key(self) -> str:
        return hashlib.sha256(str(self).encode()).hexdigest()[:16]

    def is_confirmed_in(self, request: HttpRequest) -> bool:
        return request.POST.get("confirmed") == self.key


def ask_first(request: Request, consequence: Any) -> None:
    """For a form's `save`: goes on only if the person has seen this very consequence, and pressed
    again.
    """
    question = Unconfirmed(consequence)
    if not question.is_confirmed_in(request):
        raise question


def route(
    pattern: str,
    view: str,
    name: str,
    model: Any = None,
    roles: Collection[str] = (),
    repeatable: bool = False,
) -> URLPattern:
    """A page for signed-in people; with `model`, for those with one of the roles in the team of
    `pk`.

    A form that is sent twice acts once, unless the page is `repeatable`. The view is imported on
    first use, so that a server with only participants never loads pandas.
    """

    def guarded(request: Any, pk: int | None = None, **arguments: Any) -> HttpResponseBase:
        subjects = []
        if model:
            request.subject = get_object_or_404(model.objects.visible_to(request.user), pk=pk)
            request.role, subjects = request.subject.role_of(request.user), [request.subject]
            if request.role not in roles:
                raise PermissionDenied
        return import_string(view)(request, *subjects, **arguments)

    def answer(request: Any, **arguments: Any) -> HttpResponseBase:
        act = partial(guarded, request, **arguments)
        try:
            return act() if repeatable else presses.once(request, act)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.subject if model else "admin:index")

    return path(pattern, admin.site.admin_view(answer), name=name)


def page(request: Request, template: str, title: Any, **context: Any) -> HttpResponse:
    role = getattr(request, "role", None)
    frame = {
        "subject": getattr(request, "subject", None),
        "can_edit": role in EDITORS,
        "can_read": role in READERS,
        "owns": role in OWNERS,
    }
    return TemplateResponse(
        request, template, admin.site.each_context(request) | frame | {"title": title} | context
    ).render()


def sections(form: Any) -> Iterator[dict[str, Any]]:
    """A form's `folded` maps a heading to the advanced fields under it; the others stay in view."""
    folded: dict[Any, Sequence[str]] = getattr(form, "folded", {})
    hidden = {name for names in folded.values() for name in names}
    yield {"fields": [field for field in form.visible_fields() if field.name not in hidden]}
    for title, names in folded.items():
        if fields := [form[name] for name in names if name in form.fields]:
            yield {"title": title, "fields": fields, "open": any(field.errors for field in fields)}


def bound(request: Request) -> dict[str, Any]:
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def form_page(
    request: Request,
    title: Any,
    form: forms.BaseForm,
    save: Callable[[], HttpResponseBase | None],
    button: Any = _("Save"),
    template: str = "admin/form_page.html",
    **context: Any,
) -> HttpResponseBase:
    if form.is_valid():
        try:
            if response := save():
                return response
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        except Unconfirmed as question:
            context |= {"question": question, "danger": True}
            button = _("Yes, go on")
    return page(
        request, template, title, form=form, sections=list(sections(form)), button=button, **context
    )


def confirm_page(
    request: Request, title: Any, text: Any, act: Callable[[], HttpResponseBase], **context: Any
) -> HttpResponseBase:
    return form_page(
        request,
        title,
        forms.Form(**bound(request)),
        act,
        context.pop("button", title),
        lead=text,
        **context,
    )


def own_job(request: Request, job_id: int, name: str) -> Job:
    """Only whoever started a job may follow it, and only from where they started it."""
    subject = getattr(request, "subject", None)
    return get_object_or_404(
        Job, pk=job_id, name=name, user=request.user, scope=subject.scope if subject else ""
    )


def until_done(request: Request, job: Job, title: Any) -> HttpResponseBase | None:
    """A progress bar, or the job's error with a retry; None once it is done."""
    if job.state == Job.State.DONE:
        return None
    if request.method == "POST":
        ledger.retry(job)
        return redirect(request.get_full_path())
    response = page(
        request,
        "admin/job.html",
        title,
        job=job,
        stalled=job.state == Job.State.QUEUED and job.due_at < ledger.after(-15),
    )
    if job.pending:
        response["Refresh"] = "1"
    return response
