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
from surveys.arms import endpoints
from surveys.building import editing
from surveys.models import Algorithm, EndpointFailure, Study


class AlgorithmForm(StudyPartForm):
    class Meta:
        model = Algorithm
        fields = ["name", "source", "endpoint", "secret"]
        widgets = {"secret": forms.PasswordInput({"autocomplete": "new-password"})}

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        # A form that comes back keeps what was typed. The stored secret is never shown.
        self.fields["secret"].widget.render_value = self.is_bound

    def clean(self) -> dict[str, object]:
        name = self.cleaned_data.get("name")
        others = self.study.algorithms.exclude(pk=self.instance.pk)
        if others.filter(name=name).exists():
            self.add_error("name", _("“%(key)s” is given twice.") % {"key": name})
        if self.cleaned_data.get("source") != Algorithm.Source.ENDPOINT:
            return self.cleaned_data | {"endpoint": "", "secret": ""}
        try:
            endpoints.check_allowed(self.cleaned_data.get("endpoint", ""))
        except Refusal as refusal:
            self.add_error("endpoint", str(refusal))
        return self.cleaned_data | {"secret": self.secret_to_keep()}

    def secret_to_keep(self) -> str:
        """The box starts empty, so empty means unchanged. No secret follows a changed address."""
        if typed := self.cleaned_data.get("secret"):
            return typed
        same_address = self.cleaned_data.get("endpoint") == self.instance.endpoint
        return self.instance.secret if same_address else ""


def overview(request: Request, study: Study) -> HttpResponseBase:
    failures = EndpointFailure.objects.filter(algorithm__study=study)
    by_cause = failures.values("algorithm__name", "cause").annotate(count=Count("pk"))
    return page(
        request,
        "surveys/admin/algorithms.html",
        _("Algorithms and lists"),
        study=study,
        algorithms=study.algorithms.prefetch_related("datasets"),
        failures=failures.count(),
        failures_per_arm=[] if study.blind else by_cause.order_by("algorithm__name", "cause"),
    )


def loss_of_lists(algorithm: Algorithm) -> str:
    files = some(algorithm.datasets.values_list("name", flat=True))
    text = _("The lists of “%(name)s” from %(files)s will be deleted.")
    return text % {"name": algorithm.name, "files": files}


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
            algorithm.save()
            if algorithm.source != Algorithm.Source.FILE and algorithm.datasets.exists():
                ask_first(request, loss_of_lists(algorithm))
                editing.discard_later(algorithm.datasets.all())
                algorithm.datasets.clear()
        return redirect("algorithms", study.pk)

    return form_page(request, _("Algorithm"), form, save, deletable=bool(part_id))


def delete(request: Request, study: Study, part_id: int) -> HttpResponseBase:
    editing.require_draft(study)
    algorithm = get_object_or_404(study.algorithms, pk=part_id)

    def act() -> HttpResponseBase:
        with editing.editing(study):
            editing.discard_later(algorithm.datasets.all())
            algorithm.delete()
        return redirect("algorithms", study.pk)

    text = loss_of_lists(algorithm) if algorithm.datasets.exists() else _("This cannot be undone.")
    title = _("Delete “%(name)s”") % {"name": algorithm.name}
    return confirm_page(request, title, text, act, button=_("Delete"), danger=True)
