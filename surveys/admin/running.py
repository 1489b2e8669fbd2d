"""Previewing, opening, closing and unblinding, and the private links."""

import pandas as pd
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, confirm_page, own_job, page, until_done
from blindtaste.core.jobs import ledger
from blindtaste.core.tables.writing import csv_chunks
from blindtaste.core.web import download
from panels.models import Unsubscribed
from surveys.admin.home import sharing
from surveys.building import editing, giveaways, lifecycle, readiness
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import invitations, reopening
from surveys.models import Event, JobName, Study
from surveys.taking import closing


def csv_download(
    request: Request, study: Study, name: str, frame: pd.DataFrame, header: bool = True
) -> HttpResponseBase:
    study.log(request.user, Event.Action.EXPORTED, name)
    return download(
        f"{study.slug}-{name}.csv", "text/csv; charset=utf-8", csv_chunks(frame, header=header)
    )


def preview(request: Request, study: Study) -> HttpResponseBase:
    return redirect(lifecycle.start_preview(study).path if request.method == "POST" else study)


def open_(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    blueprint = Blueprint(study)
    lifecycle.require_ready(blueprint)

    def act() -> HttpResponseBase:
        job = ledger.enqueue(
            JobName.OPEN,
            study.scope,
            request.user,
            inline=readiness.is_small(blueprint),
            study_id=study.pk,
            user_id=request.user.pk,
        )
        ledger.unless_failed(job)
        return redirect("opening", study.pk, job.pk)

    text = _(
        "Opening checks every list, draws the sample and freezes the study. After that only its "
        "wording can be fixed."
    )
    return confirm_page(
        request, _("Open the study"), text, act, warnings=giveaways.warnings(blueprint)
    )


def opening(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    if waiting := until_done(request, own_job(request, job_id, JobName.OPEN), _("Open the study")):
        return waiting
    messages.success(request, _("The study is open."))
    return redirect(study)


def close(request: Request, study: Study) -> HttpResponseBase:
    def act() -> HttpResponseBase:
        closing.close_study(study, request.user)
        return redirect(study)

    grace = _(
        "Nobody new can start. People who are under way (%(count)s) can finish for another "
        "%(minutes)s minutes."
    )
    text = grace % {"count": closing.under_way(study), "minutes": study.finish_minutes}
    later = (
        _("It can be reopened until you unblind it.")
        if study.blind
        else _("It cannot be reopened.")
    )
    return confirm_page(
        request,
        _("Close the study"),
        f"{text} {later}",
        act,
        caution=closing.cost_of_closing(study),
    )


def reopen(request: Request, study: Study) -> HttpResponseBase:
    reopening.require_reopenable(study)

    def act() -> HttpResponseBase:
        reopening.reopen(study, request.user)
        return redirect(study)

    text = _(
        "The links work again, and a setting that would close it again at once is removed. This "
        "is logged."
    )
    return confirm_page(
        request, _("Reopen the study"), text, act, caution=reopening.cost_of_reopening(study)
    )


def unblind(request: Request, study: Study) -> HttpResponseBase:
    def act() -> HttpResponseBase:
        lifecycle.unblind(study, request.user)
        return redirect(study)

    text = _(
        "Results and exports will name the algorithms. This is logged and cannot be undone, so "
        "settle your exclusions first."
    )
    if study.finish_by and (count := closing.under_way(study)):
        late = _("People who are under way, and may still finish: %(count)s.") % {"count": count}
        return confirm_page(request, _("Unblind"), f"{text} {late}", act)
    return confirm_page(request, _("Unblind"), text, act)


def links(request: Request, study: Study) -> HttpResponseBase:
    if "csv" in request.GET:
        return csv_download(request, study, "links", invitations.links(study))
    people, query = invitations.invited(study), request.GET.get("q", "").strip()
    if query:
        people = people.filter(Q(user_id=query) | Q(email__iexact=query))
    shown = Paginator(people, 50).get_page(request.GET.get("page"))
    share = sharing(shown[0].link) if len(shown) else {}
    return page(
        request,
        "surveys/admin/links.html",
        _("Private links"),
        study=study,
        people=shown,
        query=query,
        share=share,
        unsubscribed=Unsubscribed.among(person.email for person in shown),
    )


def sampled_ids(request: Request, study: Study) -> HttpResponseBase:
    return csv_download(request, study, "sampled-ids", invitations.ids_needing_lists(study))
