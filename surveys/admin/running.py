"""Previewing, opening, closing, reopening and unblinding."""

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import (
    Request,
    Unconfirmed,
    ask_first,
    confirm_page,
    own_job,
    until_done,
)
from blindtaste.core.jobs import ledger
from surveys.building import editing, giveaways, joining, lifecycle, readiness, unblinding
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import reopening, repeating
from surveys.models import JobName, Study
from surveys.taking import closing


def preview(request: Request, study: Study) -> HttpResponseBase:
    if request.method != "POST":
        return redirect(study)
    return redirect(lifecycle.start_preview(study).path)


def open_(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    blueprint = Blueprint(study)
    joining.require_rights(request.user, joining.fellows(study))
    lifecycle.require_ready(blueprint)

    def act() -> HttpResponseBase:
        job = ledger.unless_failed(readiness.queue_opening(blueprint, request.user))
        return redirect("opening", study.pk, job.pk)

    text = _(
        "Opening checks every list, draws the sample and freezes the study. After that only its "
        "wording can be fixed."
    )
    warnings = giveaways.warnings(blueprint)
    # A press of the button must not queue a check ahead of the opening.
    about_lists = readiness.known_warnings(blueprint) if request.method == "GET" else []
    caution = " ".join([*about_lists, repeating.effects_of_opening(study)]).strip()
    return confirm_page(request, _("Open the study"), text, act, warnings=warnings, caution=caution)


def opening(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.OPEN)
    if waiting := until_done(request, job, _("Open the study")):
        return waiting
    messages.success(request, _("The study is open."))
    return redirect(study)


def close(request: Request, study: Study) -> HttpResponseBase:
    def act() -> HttpResponseBase:
        closing.close_study(study, request.user)
        return redirect(study)

    text = _(
        "Nobody new can start. People who are under way (%(count)s) can finish for another "
        "%(minutes)s minutes."
    )
    grace = text % {"count": closing.under_way(study), "minutes": study.finish_minutes}
    if study.blind:
        afterwards = _("It can be reopened until you unblind it.")
    else:
        afterwards = _("It cannot be reopened.")
    cost = closing.cost_of_closing(study)
    return confirm_page(request, _("Close the study"), f"{grace} {afterwards}", act, caution=cost)


def reopen(request: Request, study: Study) -> HttpResponseBase:
    reopening.require_reopenable(study)

    def act() -> HttpResponseBase:
        reopening.reopen(study, request.user)
        return redirect(study)

    text = _(
        "The links work again, and a setting that would close it again at once is removed. This "
        "is logged."
    )
    cost = reopening.cost_of_reopening(study)
    return confirm_page(request, _("Reopen the study"), text, act, caution=cost)


def unblind(request: Request, study: Study) -> HttpResponseBase:
    reach = unblinding.warning_of(unblinding.also_unblinded(study))

    def act() -> HttpResponseBase:
        if reach:  # the series may have grown since the page was loaded
            ask_first(request, reach)
        unblinding.unblind(study, request.user)
        return redirect(study)

    text = _(
        "Results and exports will name the algorithms. This is logged and cannot be undone, so "
        "settle your exclusions first."
    )
    if study.baseline:
        text += " " + _(
            "Even if the decision then needs more people, the study cannot be reopened."
        )
    still_answering = closing.under_way(study) if study.finish_by else 0
    if still_answering:
        late = _("People who are under way, and may still finish: %(count)s.")
        text += " " + late % {"count": still_answering}
    question = Unconfirmed(reach) if reach else None
    return confirm_page(request, _("Unblind"), text, act, question=question)
