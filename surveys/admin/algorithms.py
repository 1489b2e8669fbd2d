"""A study's algorithms: where each one's lists come from."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, ask_first, bound, confirm_page, form_page, page
from blindtaste.core.errors import Refusal, some
from surveys.admin.forms import StudyPartForm
from surveys.arms import endpoints, outside_pages
from surveys.building import editing
from surveys.models import Algorithm, EndpointFailure, Study

ADDRESS_FIELDS: dict[str, str] = {
    Algorithm.Source.ENDPOINT: "endpoint",
    Algorithm.Source.PAGE: "page",
}
ADDRESS_CHECKS = {"endpoint": endpoints.check_allowed, "page": outside_pages.check_address}
HINTS = {
    "source": _("Imported lists and tables of similar items are uploaded after saving."),
    "page": _(
        "People are sent there with a signed token, and come back for the questions. They see this "
        "address and all of that page, so the blind holds only if neither tells which system it is."
    ),
    "secret": _(
        "An endpoint gets it as a bearer token, and a page checks people's tokens with it. Never "
        "shown or exported. Leave it empty to keep the one that this address has."
    ),
}


class AlgorithmForm(StudyPartForm):
    folded = {_("Factors that lie in the lists"): ["levels"]}

    class Meta:
        model = Algorithm
        fields = ["name", "source", "endpoint", "page", "secret", "levels"]
        widgets = {"secret": forms.PasswordInput({"autocomplete": "new-password"})}

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        for name, hint in HINTS.items():
            self.fields[name].help_text = hint
        # A form that comes back keeps what was typed. The stored secret is never shown.
        self.fields["secret"].widget.render_value = self.is_bound

    def clean(self) -> dict[str, object]:
        name = self.cleaned_data.get("name")
        others = self.study.algorithms.exclude(pk=self.instance.pk)
        if others.filter(name=name).exists():
            self.add_error("name", _("“%(key)s” is given twice.") % {"key": name})
        without_address = {"endpoint": "", "page": "", "secret": ""}
        field = ADDRESS_FIELDS.get(self.cleaned_data.get("source", ""))
        if not field:
            return self.cleaned_data | without_address
        address = self.cleaned_data.get(field, "")
        try:
            ADDRESS_CHECKS[field](address)
        except Refusal as refusal:
            self.add_error(field, str(refusal))
        # The box starts empty, so empty means unchanged. No secret follows a changed address.
        kept_secret = self.stored["secret"] if address == self.stored[field] else ""
        secret = self.cleaned_data.get("secret") or kept_secret
        return self.cleaned_data | without_address | {field: address, "secret": secret}


def level_labels(algorithm: Algorithm) -> list[str]:
    return [f"{factor}: {level}" for factor, level in sorted(algorithm.levels.items())]


def overview(request: Request, study: Study) -> HttpResponseBase:
    algorithms = study.algorithms.select_related("similar").prefetch_related("datasets")
    failures = EndpointFailure.objects.filter(algorithm__study=study)
    by_cause = failures.values("algorithm__name", "cause").annotate(count=Count("pk"))
    return page(
        request,
        "surveys/admin/algorithms.html",
        _("Algorithms and lists"),
        study=study,
        algorithms=[(algorithm, level_labels(algorithm)) for algorithm in algorithms],
        failures=failures.count(),
        failures_per_arm=[] if study.blind else by_cause.order_by("algorithm__name", "cause"),
    )


def loss_of_files(algorithm: Algorithm) -> str:
    files = some(dataset.name for dataset in algorithm.files())
    text = _("The lists of “%(name)s” from %(files)s will be deleted.")
    return text % {"name": algorithm.name, "files": files}


def drop_old_source(request: Request, algorithm: Algorithm, old_address: str) -> None:
    """After asking. The form has emptied the address and the secret; the caller saves."""
    if files := algorithm.files():
        ask_first(request, loss_of_files(algorithm))
        editing.discard_later(files)
        algorithm.datasets.clear()
        algorithm.similar = None
    elif old_address:
        text = _("The address %(address)s and its secret will be forgotten.")
        ask_first(request, text % {"address": old_address})


def edit(request: Request, study: Study, part_id: int | None = None) -> HttpResponseBase:
    editing.require_draft(study)
    if part_id:
        algorithm = get_object_or_404(study.algorithms, pk=part_id)
    else:
        algorithm = Algorithm(study=study, source=Algorithm.Source.ENDPOINT)
    form = AlgorithmForm(study, instance=algorithm, **bound(request))

    def save() -> HttpResponseBase:
        with editing.editing(study):
            form.apply_to(algorithm)
            if part_id and algorithm.source != form.stored["source"]:
                drop_old_source(request, algorithm, form.stored["endpoint"] or form.stored["page"])
            algorithm.save()
        return redirect("algorithms", study.pk)

    template = "surveys/admin/algorithm.html"
    return form_page(
        request, _("Algorithm"), form, save, template=template, deletable=bool(part_id)
    )


def delete(request: Request, study: Study, part_id: int) -> HttpResponseBase:
    editing.require_draft(study)
    algorithm = get_object_or_404(study.algorithms, pk=part_id)

    def act() -> HttpResponseBase:
        with editing.editing(study):
            editing.discard_later(algorithm.files())
            algorithm.delete()
        return redirect("algorithms", study.pk)

    text = loss_of_files(algorithm) if algorithm.files() else _("This cannot be undone.")
    title = _("Delete “%(name)s”") % {"name": algorithm.name}
    return confirm_page(request, title, text, act, button=_("Delete"), danger=True)
