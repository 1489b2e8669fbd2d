"""A draft's settings, a page for each concern."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import Request, bound, form_page
from blindtaste.core.errors import Refusal
from panels.models import Panel, PanelDetails
from surveys.admin.forms import StudyPartForm
from surveys.admin.rewording import wording_page
from surveys.building import checks, editing, sampling_frame
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.taking.quality import FLAGS


class TextsForm(StudyPartForm):
    folded = {
        _("More texts"): ["instructions", "debrief", "item_name"],
        _("Languages and short name"): ["language", "languages", "slug"],
    }

    class Meta:
        model = Study
        fields = [
            "title",
            "item_kind",
            "consent",
            "instructions",
            "debrief",
            "item_name",
            "language",
            "languages",
            "slug",
        ]


class DesignForm(StudyPartForm):
    folded = {
        _("Subsets, rounds and order"): [
            "algorithms_per_person",
            "pairs_per_person",
            "rounds",
            "shuffle",
        ],
        _("Live recommenders"): ["preferences", "rate_preferences"],
        _("Answer quality"): ["seconds_per_question", "exclude_on"],
        _("Composite score"): ["composite"],
        _("Offline measures"): ["relevant_rating"],
    }

    class Meta:
        model = Study
        fields = [
            "design",
            "list_length",
            "scale",
            "primary",
            "double_blind",
            "algorithms_per_person",
            "pairs_per_person",
            "rounds",
            "shuffle",
            "preferences",
            "rate_preferences",
            "seconds_per_question",
            "exclude_on",
            "composite",
            "relevant_rating",
        ]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        self.offer("scale", blueprint.scales)
        self.offer("primary", blueprint.constructs, blank="–")
        self.offer("exclude_on", FLAGS, several=True)


def panel_label(panel: Panel) -> str:
    imported = timezone.localtime(panel.people.created_at)
    values = {
        "name": panel.name,
        "count": f"{panel.people.rows:,}",
        "time": f"{imported:%Y-%m-%d %H:%M}",
    }
    return _("%(name)s (%(count)s people, %(time)s)") % values


class SampleForm(StudyPartForm):
    folded = {
        _("Weighting"): ["rake", "importance"],
        _("Who is eligible"): ["filters", "skip_studies", "rest_days", "only_with_lists"],
        _("What is exported"): ["attributes"],
        _("Bands, spread and seed"): ["bands", "spread", "seed"],
        _("Beside a production A/B test"): ["arm_column", "planned_split"],
    }

    class Meta:
        model = Study
        fields = [
            "panel",
            "strata",
            "sample_size",
            "target",
            "allocation",
            "rake",
            "importance",
            "filters",
            "skip_studies",
            "rest_days",
            "only_with_lists",
            "attributes",
            "bands",
            "spread",
            "seed",
            "arm_column",
            "planned_split",
        ]

    def __init__(self, study: Study, request: Request, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint, panel = Blueprint(study), study.panel
        own = where_granted(request.user, Action.EDIT, Panel) | Panel.objects.filter(
            pk=study.panel_id or 0
        )
        self.fields["panel"].queryset = own.select_related("people")  # type: ignore[attr-defined]
        self.fields["panel"].label_from_instance = panel_label  # type: ignore[attr-defined]
        attributes, numeric = (
            (panel.attributes, PanelDetails.of(panel.people).numeric) if panel else ([], [])
        )
        self.offer("strata", blueprint.profile if blueprint.open_link else attributes, several=True)
        self.offer("rake", [*attributes, *blueprint.profile], several=True)
        self.offer("attributes", attributes, several=True)
        for name, columns in {
            "importance": numeric,
            "spread": numeric,
            "arm_column": attributes,
        }.items():
            self.offer(name, columns, blank="–")
        others = checks.related_studies(study).filter(
            pk__in=where_granted(request.user, Action.EDIT, Study), simulated=False
        )
        self.offer(
            "skip_studies",
            others.exclude(state=Study.State.DRAFT).values_list("slug", flat=True),
            several=True,
        )
        if blueprint.open_link:
            for name in [
                "sample_size",
                "allocation",
                "filters",
                "skip_studies",
                "rest_days",
                "only_with_lists",
                "planned_split",
            ]:
                if getattr(study, name) == Study._meta.get_field(name).get_default():  # type: ignore[union-attr]
                    self.fields.pop(name, None)


def settings_page(
    request: Request,
    study: Study,
    title: Any,
    form: StudyPartForm,
    back: str = "study",
    **context: Any,
) -> HttpResponseBase:
    def save() -> HttpResponseBase:
        with editing.editing(study) as locked, references.following(locked):
            form.apply_to(study)
        messages.success(request, _("Saved."))
        form.tell_of_removals(request)
        return redirect(back, study.pk)

    return form_page(request, title, form, save, study=study, **context)


def scratch(request: Request, study: Study) -> dict[str, Any]:
    """Validation writes to a form's instance, so the form gets a copy."""
    return {"instance": Study.objects.get(pk=study.pk), **bound(request)}


def texts(request: Request, study: Study) -> HttpResponseBase:
    if not study.is_draft:
        return wording_page(request, study, study, "study")
    return settings_page(
        request, study, _("Title and consent"), TextsForm(study, **scratch(request, study))
    )


def design(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    return settings_page(request, study, _("Design"), DesignForm(study, **scratch(request, study)))


def sample(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    blueprint, context = Blueprint(study), dict[str, Any]()
    if request.method != "POST" and not blueprint.open_link:
        try:
            context["plan"] = sampling_frame.eligible(blueprint).describe()
        except Refusal as refusal:
            context["plan_problem"] = str(refusal)
    form = SampleForm(study, request, **scratch(request, study))
    context |= {
        "template": "surveys/admin/sample.html",
        "population": study.dataset("population"),
        "open_link": blueprint.open_link,
    }
    return settings_page(request, study, _("Panel and sample"), form, "sample", **context)
