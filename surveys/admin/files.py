"""Uploading a study's files."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import uploads as admin_uploads
from blindtaste.core.admin.pages import Request, bound, confirm_page, own_job
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Job
from panels.admin.views import PANEL_FILE, PanelFileForm
from surveys.admin.extensions import extensions
from surveys.building import attaching, editing
from surveys.importing import keeping
from surveys.models import Algorithm, JobName, Study, locks
from surveys.models.schemas import ListDetails

# Kind of file: its title, what it holds, and the page to go back to.
KINDS: dict[str, tuple[Any, Any, str]] = {
    "catalogue": (
        _("Catalogue"),
        _(
            "A row per item: item_id and title, and if you have them year, subtitle, categories, "
            "description, image and popularity."
        ),
        "study",
    ),
    "lists": (
        _("Lists"),
        _(
            "A row per recommended item: item_id or title, and rank or score. Add user_id for "
            "personal lists. A file's name becomes the algorithm's, unless it has an algorithm "
            "column."
        ),
        "algorithms",
    ),
    "panel": (_("Panel"), PANEL_FILE, "sample"),
    "population": (
        _("Population counts"),
        _("The columns variable, category and count. Percentages work too."),
        "sample",
    ),
    "history": (
        _("History"),
        _("What users had before the lists were made: user_id and item_id."),
        extensions.user_files_page,
    ),
    "holdout": (
        _("Holdout"),
        _("What users went on to like: user_id, item_id and an optional rating."),
        extensions.user_files_page,
    ),
    "predictions": (
        _("Predicted ratings"),
        _("For the holdout: algorithm, user_id, item_id and prediction."),
        extensions.user_files_page,
    ),
    "outcomes": (
        _("A/B test outcomes"),
        _(
            "user_id, algorithm, measure and value; or user_id, algorithm and a column per "
            "measure. Give zeros too."
        ),
        extensions.user_files_page,
    ),
    "vouchers": (_("Vouchers"), _("One column, code. Each code is given once."), "recruitment"),
}


def upload(request: Request, study: Study, kind: str) -> HttpResponseBase:
    if kind not in KINDS:
        raise Http404
    title, lead, _back = KINDS[kind]
    algorithm = request.GET.get("algorithm", "")
    several = kind == "lists" and not algorithm
    page = {
        "lead": lead,
        "removable": study.is_draft and study.dataset(kind) and f"{request.path}remove/",
    }
    title = f"{title}: {algorithm}" if algorithm else title
    form_class = PanelFileForm if kind == "panel" else forms.Form
    return admin_uploads.upload_page(
        request,
        title,
        JobName.READ_FILES,
        several,
        page,
        form_class,
        kind=kind,
        study_id=study.pk,
        algorithm=algorithm,
    )


def clash_form(request: Request, study: Study, job: Job) -> forms.Form:
    """Asks about each new algorithm whose name is in use.

    Its field's value is the name that it is kept under.
    """
    form = forms.Form(**bound(request))
    if not study.is_draft or job.arguments.get("algorithm") or not job.result:
        return form
    staged = Dataset.objects.filter(pk__in=job.result["datasets"], kind="lists").order_by("pk")
    filled = {
        arm.name
        for arm in study.algorithms.all()
        if arm.source != Algorithm.Source.FILE or arm.datasets.exists()
    }
    taken = {
        *study.algorithms.values_list("name", flat=True),
        *(ListDetails.of(dataset).algorithm for dataset in staged),
    }
    for dataset in staged:
        if (name := ListDetails.of(dataset).algorithm) in filled:
            other = editing.free_name(name, taken)[-100:]
            form.fields[f"name-{dataset.pk}"] = forms.ChoiceField(
                label=_("There is an algorithm “%(name)s” already.") % {"name": name},
                choices=[
                    (other, _("Add it as “%(name)s”") % {"name": other}),
                    (name, _("Replace its lists")),
                ],
            )
    return form


def review_lead(study: Study, job: Job) -> Any:
    kind, algorithm = job.arguments["kind"], job.arguments.get("algorithm")
    if not study.is_draft and kind in {"lists", "catalogue"}:
        return _(
            "The study is open, so only new people's lists and new items are added. Nothing that "
            "is there changes."
        )
    replaced = study.algorithms.filter(name=algorithm).values_list(
        "datasets__name", flat=True
    ).first() or (study.datasets.filter(kind=kind).values_list("name", flat=True).last())
    return _("Keeping this replaces %(file)s.") % {"file": replaced} if replaced else ""


def review(request: Request, study: Study, kind: str, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.READ_FILES)
    form = clash_form(request, study, job)

    def keep() -> HttpResponseBase:
        with locks.changing(study) as locked, admin_uploads.taken(job) as staged:
            if study.opened_at and job.created_at < study.opened_at:
                raise Refusal(_("The study was opened after this upload. Please upload it again."))
            for dataset in staged:
                if name := form.cleaned_data.get(f"name-{dataset.pk}"):
                    details = ListDetails.of(dataset)
                    details.algorithm = name
                    dataset.details = details.model_dump()
                    dataset.save()
            keeping.keep_all(locked, staged, request.user)
        messages.success(request, _("The file is kept."))
        return redirect(KINDS[job.arguments["kind"]][2], study.pk)

    return admin_uploads.review_page(request, job, keep, form, lead=review_lead(study, job))


def remove(request: Request, study: Study, kind: str) -> HttpResponseBase:
    if kind not in KINDS:
        raise Http404

    def act() -> HttpResponseBase:
        with editing.editing(study) as locked:
            attaching.detach(locked, kind)
        return redirect(KINDS[kind][2], study.pk)

    return confirm_page(request, _("Remove the file"), KINDS[kind][0], act, danger=True)
