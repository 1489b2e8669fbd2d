"""Requests about personal data: one person across studies, and anonymising a study."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import (
    Request,
    ask_first,
    bound,
    confirm_page,
    own_job,
    page,
    until_done,
)
from blindtaste.core.jobs import ledger
from blindtaste.core.models import User
from blindtaste.core.web import download
from panels.models import Panel
from surveys.models import JobName, Study
from surveys.privacy import anonymising
from surveys.privacy.person import Match, erase, export, find


class SearchForm(forms.Form):
    query = forms.CharField(label=_("User id, email address or platform id"), max_length=254)


def search(user: User, query: str) -> list[Match]:
    studies = where_granted(user, Action.EDIT, Study).order_by("pk")
    panels = where_granted(user, Action.EDIT, Panel).order_by("pk")
    return find(query, studies, panels)


def person(request: Request) -> HttpResponseBase:
    """Searches by POST, so that no address or id lands in a server's log."""
    form = SearchForm(**bound(request))
    matches = search(request.user, form.cleaned_data["query"]) if form.is_valid() else []
    ticked_keys = request.POST.getlist("match")
    ticked = [match for match in matches if match.key in ticked_keys]

    action = request.POST.get("action")
    if action and not ticked:
        messages.error(request, _("Tick the places where this is the right person."))
    elif action == "export":
        return download("person.json", "application/json", [export(ticked, request.user).encode()])
    elif action == "erase":
        erase(ticked, form.cleaned_data["query"], request.user)
        messages.success(request, _("The person is erased from the places that you ticked."))
        return redirect(request.path)

    confirming = action == "confirm" and bool(ticked)
    shown = ticked if confirming else matches
    return page(
        request,
        "surveys/admin/person.html",
        _("Find, export or erase a person"),
        form=form,
        rows=[(match, isinstance(match.holder, Study)) for match in shown],
        confirming=confirming,
    )


def anonymise(request: Request, study: Study) -> HttpResponseBase:
    anonymising.require_closed(study)

    def act() -> HttpResponseBase:
        if cost := anonymising.loose_ends(study):
            ask_first(request, cost)
        job = ledger.enqueue(
            JobName.ANONYMISE, study.scope, request.user, study_id=study.pk, user_id=request.user.pk
        )
        return redirect("anonymised", study.pk, job.pk)

    text = _(
        "Ids, addresses, links, personal files and the tie to the panel are removed, and "
        "attributes are coarsened until five people share each row. Answers and results stay. "
        "Nobody can finish, be paid, be found, be excluded or withdraw afterwards, so settle "
        "rewards and exclusions first. This cannot be undone."
    )
    return confirm_page(request, _("Anonymise"), text, act, danger=True)


def anonymised(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.ANONYMISE)
    return until_done(request, job, _("Anonymise")) or redirect(study)
