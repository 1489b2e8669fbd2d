"""The few kinds of page that the admin has: plain, a form, a confirmation, and a job's progress."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django import forms
from django.contrib import admin
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, granted
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, Owned, User
from blindtaste.core.texts import Label

Row = TypeVar("Row", bound=Model)

FORM_TEMPLATE = "admin/form_page.html"
ROWS_PER_PAGE = 50
SECONDS_UNTIL_STALLED = 15  # a job that no worker has taken by then probably has none


class Request(HttpRequest):
    """A request from someone who is signed in."""

    user: User
    LANGUAGE_CODE: str
    subject: Owned  # only on the pages about one study or panel


def subject_of(request: Request) -> Owned | None:
    return getattr(request, "subject", None)


class Unconfirmed(Exception):
    """What saving a form would destroy. The form comes back with this, and a button to go on."""

    @property
    def key(self) -> str:
        """It travels with the form, so that a yes counts only for the warning that was read."""
        return hashlib.sha256(str(self).encode()).hexdigest()[:16]

    def is_confirmed_in(self, request: HttpRequest) -> bool:
        return request.POST.get("confirmed") == self.key


def ask_first(request: Request, consequence: Label | Unconfirmed) -> None:
    """Lets a form's `save` go on only if the person has seen this, and pressed again."""
    question = Unconfirmed(consequence)
    if not question.is_confirmed_in(request):
        raise question


def page(request: Request, template: str, title: Label, **context: object) -> HttpResponse:
    subject = subject_of(request)
    actions = granted(request.user, subject) if subject else frozenset()
    frame = {
        "title": title,
        "subject": subject,
        "can_edit": Action.EDIT in actions,
        "can_read": Action.READ in actions,
        "owns": Action.MANAGE in actions,
    }
    whole_context = admin.site.each_context(request) | frame | context
    return TemplateResponse(request, template, whole_context).render()


def paged(request: Request, rows: QuerySet[Row], per_page: int = ROWS_PER_PAGE) -> "Page[Row]":
    """The page of these rows that the address asks for."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


@dataclass(frozen=True)
class Section:
    """Some of a form's fields. With a title, they are folded away under it."""

    fields: list[forms.BoundField]
    title: Label = ""

    @property
    def open(self) -> bool:
        return any(field.errors for field in self.fields)


def sections(form: forms.BaseForm) -> list[Section]:
    """A form's `folded` maps a heading to the advanced fields under it; the others stay in view."""
    folded: Mapping[Label, Sequence[str]] = getattr(form, "folded", {})
    folded_names = {name for names in folded.values() for name in names}
    in_view = [field for field in form.visible_fields() if field.name not in folded_names]
    parts = [Section(in_view)]
    for title, names in folded.items():
        fields = [form[name] for name in names if name in form.fields]
        if fields:
            parts.append(Section(fields, title))
    return parts


def bound(request: Request) -> dict[str, Any]:
    """The keyword arguments that bind a form to what was sent, if anything was."""
    if request.method == "POST":
        return {"data": request.POST, "files": request.FILES}
    return {}


def form_page(
    request: Request,
    title: Label,
    form: forms.BaseForm,
    save: Callable[[], HttpResponseBase | None],
    button: Label = _("Save"),
    template: str = FORM_TEMPLATE,
    **context: object,
) -> HttpResponseBase:
    """Shows the form, until it is valid and `save` gives a response."""
    if form.is_valid():
        try:
            if response := save():
                return response
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        except Unconfirmed as question:
            context |= {"question": question, "danger": True}
            button = _("Yes, go on")
    context |= {"form": form, "sections": sections(form), "button": button}
    return page(request, template, title, **context)


def confirm_page(
    request: Request,
    title: Label,
    text: Label,
    act: Callable[[], HttpResponseBase],
    button: Label = "",
    **context: object,
) -> HttpResponseBase:
    """A form with only a button, which by default repeats the title."""
    form = forms.Form(**bound(request))
    return form_page(
        request, title, form, act, button or title, FORM_TEMPLATE, lead=text, **context
    )


def own_job(request: Request, job_id: int, name: str) -> Job:
    """Only whoever started a job may follow it, and only from where they started it."""
    subject = subject_of(request)
    scope = subject.scope if subject else ""
    return get_object_or_404(Job, pk=job_id, name=name, user=request.user, scope=scope)


def until_done(request: Request, job: Job, title: Label) -> HttpResponseBase | None:
    """A progress bar, or the job's error with a retry; None once it is done."""
    if job.state == Job.State.DONE:
        return None
    if request.method == "POST":
        ledger.retry(job)
        return redirect(request.get_full_path())
    overdue = job.due_at < ledger.after(-SECONDS_UNTIL_STALLED)
    stalled = overdue and job.state == Job.State.QUEUED
    response = page(request, "admin/job.html", title, job=job, stalled=stalled)
    if job.pending:
        response["Refresh"] = "1"
    return response
