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
        # A form that comes back with a question keeps what was typed. The stored secret is never
        # shown.
        self.fields["secret"].widget.render_value = self.is_bound

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if (
            self.study.algorithms.filter(name=given.get("name"))
            .exclude(pk=self.instance.pk)
            .exists()
        ):
            self.add_error("name", _("“%(key)s” is given twice.") % {"key": given["name"]})
        if given.get("source") != Algorithm.Source.ENDPOINT:
            return given | {"endpoint": "", "secret": ""}
        try:
            endpoints.check_allowed(given.get("endpoint", ""))
        except Refusal as refusal:
            self.add_error("endpoint", str(refusal))
        # The box is always empty, so empty means unchanged. A secret never follows a changed
        # address.
        same_address = given.get("endpoint") == self.instance.endpoint
        return given | {
            "secret": given.get("secret") or (self.instance.secret if same_address else "")
        }


def overview(request: Request, study: Study) -> HttpResponseBase:
    failures = EndpointFailure.objects.filter(algorithm__study=study)
    per_arm = (
        failures.values("algorithm__name", "cause")
        .annotate(count=Count("pk"))
        .order_by("algorithm__name", "cause")
    )
    return page(
        request,
        "surveys/admin/algorithms.html",
        _("Algorithms and lists"),
        study=study,
        algorithms=study.algorithms.prefetch_related("datasets"),
        failures=failures.count(),
        failures_per_arm=[] if study.blind else per_arm,
    )


def edit(request: Request, study: Study, part_id: int | None = None) -> HttpResponseBase:
    editing.require_draft(study)
    algorithm = (
        get_object_or_404(study.algorithms, pk=part_id)
        if part_id
        else Algorithm(study=study, source=Algorithm.Source.ENDPOINT)
    )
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


def loss_of_lists(algorithm: Algorithm) -> str:
    files = some(algorithm.datasets.values_list("name", flat=True))
    return _("The lists of “%(name)s” from %(files)s will be deleted.") % {
        "name": algorithm.name,
        "files": files,
    }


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
