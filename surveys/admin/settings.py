"""A draft's settings, a page for each concern."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import FORM_TEMPLATE, Request, bound, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.texts import Label
from panels.models import Panel, PanelDetails
from surveys.admin.forms import Folded, StudyPartForm, with_folded
from surveys.admin.rewording import wording_page
from surveys.building import checks, editing, sampling_frame
from surveys.building.checks.posted import FOR_A_PANEL
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.taking.quality import FLAGS

NO_CHOICE = "–"

FOLDED_TEXTS: Folded = {
    _("More texts"): ["instructions", "debrief", "item_name"],
    _("Languages and short name"): ["language", "languages", "slug"],
}


class TextsForm(StudyPartForm):
    folded = FOLDED_TEXTS

    class Meta:
        model = Study
        fields = with_folded(["title", "item_kind", "consent"], FOLDED_TEXTS)


FOLDED_DESIGN: Folded = {
    _("Subsets, rounds and order"): [
        "algorithms_per_person",
        "pairs_per_person",
        "rounds",
        "shuffle",
    ],
    _("Live recommenders"): ["preferences", "rate_preferences", "round_by_round"],
    _("Answer quality"): ["seconds_per_question", "exclude_on"],
    _("Composite score"): ["composite"],
    _("Offline measures"): ["relevant_rating"],
}


class DesignForm(StudyPartForm):
    folded = FOLDED_DESIGN

    class Meta:
        model = Study
        fields = with_folded(
            ["design", "list_length", "scale", "primary", "double_blind"], FOLDED_DESIGN
        )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        self.offer("scale", blueprint.scales)
        self.offer("primary", blueprint.constructs, blank=NO_CHOICE)
        self.offer("exclude_on", FLAGS, several=True)


class PanelField(forms.ModelChoiceField):
    def label_from_instance(self, panel: Panel) -> str:
        imported_at = timezone.localtime(panel.people.created_at)
        text = _("%(name)s (%(count)s people, %(time)s)")
        return text % {
            "name": panel.name,
            "count": f"{panel.people.rows:,}",
            "time": f"{imported_at:%Y-%m-%d %H:%M}",
        }


FOLDED_SAMPLE: Folded = {
    _("Weighting"): ["rake", "importance"],
    _("Who is eligible"): ["filters", "skip_studies", "rest_days", "only_with_lists"],
    _("What is exported"): ["attributes"],
    _("Bands, spread and seed"): ["bands", "spread", "seed"],
    _("Beside a production A/B test"): ["arm_column", "planned_split"],
}


class SampleForm(StudyPartForm):
    folded = FOLDED_SAMPLE
    not_for_open_link = [
        "sample_size",
        "allocation",
        "filters",
        "skip_studies",
        "rest_days",
        "only_with_lists",
        "planned_split",
    ]
    not_for_posted_people = [*FOR_A_PANEL, "allocation", "planned_split"]

    class Meta:
        model = Study
        fields = with_folded(
            ["panel", "strata", "sample_size", "target", "allocation", "rate", "rates"],
            FOLDED_SAMPLE,
        )
        field_classes = {"panel": PanelField}

    def __init__(self, study: Study, user: User, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        self.offer_panels(user)
        self.offer_earlier_studies(user)
        if blueprint.posted:  # its attributes are typed, since no file has them
            self.hide_unless_set(self.not_for_posted_people)
            self.fields["strata"].help_text = _("Attributes that your product posts, one per line.")
            if not study.panel_id:
                del self.fields["panel"]
            return
        self.offer_columns(blueprint)
        self.hide_unless_set(["rate", "rates"])
        if blueprint.open_link:
            self.hide_unless_set(self.not_for_open_link)

    def offer_panels(self, user: User) -> None:
        """Those that the user may edit, and the study's own, which may be a colleague's."""
        editable = where_granted(user, Action.EDIT, Panel)
        present = Panel.objects.filter(pk=self.study.panel_id or 0)
        field = self.fields["panel"]
        assert isinstance(field, PanelField)
        field.queryset = (editable | present).select_related("people")

    def offer_columns(self, blueprint: Blueprint) -> None:
        panel = self.study.panel
        attributes = panel.attributes if panel else []
        numeric = PanelDetails.of(panel.people).numeric if panel else []
        self.offer("strata", blueprint.profile if blueprint.open_link else attributes, several=True)
        self.offer("rake", [*attributes, *blueprint.profile], several=True)
        self.offer("attributes", attributes, several=True)
        self.offer("importance", numeric, blank=NO_CHOICE)
        self.offer("spread", numeric, blank=NO_CHOICE)
        self.offer("arm_column", attributes, blank=NO_CHOICE)

    def offer_earlier_studies(self, user: User) -> None:
        editable = where_granted(user, Action.EDIT, Study)
        related = checks.related_studies(self.study).filter(pk__in=editable, simulated=False)
        opened = related.exclude(state=Study.State.DRAFT)
        self.offer("skip_studies", opened.values_list("slug", flat=True), several=True)

    def hide_unless_set(self, names: list[str]) -> None:
        """One that has been set stays in view, so that it can be cleared."""
        for name in names:
            if getattr(self.study, name) == self.settings[name].field.get_default():
                self.fields.pop(name, None)


def settings_page(
    request: Request,
    study: Study,
    title: Label,
    form: StudyPartForm,
    back: str = "study",
    template: str = FORM_TEMPLATE,
    **context: object,
) -> HttpResponseBase:
    def save() -> HttpResponseBase:
        with editing.editing(study) as locked, references.following(locked):
            form.apply_to(study)
        messages.success(request, _("Saved."))
        form.tell_of_removals(request)
        return redirect(back, study.pk)

    return form_page(request, title, form, save, _("Save"), template, study=study, **context)


def scratch(request: Request, study: Study) -> dict[str, Any]:
    """A form's keyword arguments. Validation writes to its instance, so it gets a copy."""
    return {"instance": Study.objects.get(pk=study.pk), **bound(request)}


def texts(request: Request, study: Study) -> HttpResponseBase:
    template = "surveys/admin/texts.html"
    if not study.is_draft:
        return wording_page(request, study, study, "study", template)
    form = TextsForm(study, **scratch(request, study))
    return settings_page(request, study, _("Title and consent"), form, template=template)


def design(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    form = DesignForm(study, **scratch(request, study))
    return settings_page(request, study, _("Design"), form)


def sample(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    if study.is_later_session:
        raise Refusal(_("A later session has the people and the weights of the first."))
    blueprint = Blueprint(study)
    plan = None
    plan_problem = ""
    if request.method != "POST" and blueprint.draws_sample:
        try:
            plan = sampling_frame.eligible(blueprint).describe()
        except Refusal as refusal:
            plan_problem = str(refusal)
    return settings_page(
        request,
        study,
        _("Panel and sample"),
        SampleForm(study, request.user, **scratch(request, study)),
        back="sample",
        template="surveys/admin/sample.html",
        plan=plan,
        plan_problem=plan_problem,
        population=study.dataset("population"),
        open_link=blueprint.open_link,
        posted=blueprint.posted,
    )
