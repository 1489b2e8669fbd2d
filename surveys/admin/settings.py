"""A study's settings, a page for each concern."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import EDITORS, Request, ask_first, bound, form_page
from blindtaste.core.errors import Refusal
from panels.models import Panel
from surveys import checks, editing, ending, looks, platforms, references
from surveys import sample as sampling
from surveys.admin.forms import StudyPartForm
from surveys.admin.questionnaire import wording_page
from surveys.blueprint import Blueprint
from surveys.models import Event, Kind, Study
from surveys.models.study import END_SETTINGS
from surveys.quality import FLAGS
from surveys.studyfile.values import end_of_day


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
        _("Subsets, rounds and order"): ["algorithms_per_person", "pairs_per_person", "rounds", "shuffle"],
        _("Live recommenders"): ["preferences", "rate_preferences"],
        _("Answer quality"): ["seconds_per_question", "exclude_on"],
        _("Composite score"): ["composite"],
        _("Offline measures"): ["relevant_rating"],
    }

    class Meta:
        model = Study
        fields = "design list_length scale primary double_blind algorithms_per_person pairs_per_person rounds shuffle preferences rate_preferences seconds_per_question exclude_on composite relevant_rating".split()

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        self.offer("scale", blueprint.scales)
        self.offer("primary", blueprint.constructs, blank="–")
        self.offer("exclude_on", FLAGS, several=True)


def panel_label(panel: Panel) -> str:
    imported = timezone.localtime(panel.people.created_at)
    values = {"name": panel.name, "count": f"{panel.people.rows:,}", "time": f"{imported:%Y-%m-%d %H:%M}"}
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
        fields = "panel strata sample_size target allocation rake importance filters skip_studies rest_days only_with_lists attributes bands spread seed arm_column planned_split".split()

    def __init__(self, study: Study, request: Request, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint, panel = Blueprint(study), study.panel
        own = Panel.objects.visible_to(request.user, EDITORS) | Panel.objects.filter(pk=study.panel_id or 0)
        self.fields["panel"].queryset = own.select_related("people")  # type: ignore[attr-defined]
        self.fields["panel"].label_from_instance = panel_label  # type: ignore[attr-defined]
        attributes, numeric = (panel.attributes, panel.people.details["numeric"]) if panel else ([], [])
        self.offer("strata", blueprint.profile if blueprint.open_link else attributes, several=True)
        self.offer("rake", [*attributes, *blueprint.profile], several=True)
        self.offer("attributes", attributes, several=True)
        for name, columns in {"importance": numeric, "spread": numeric, "arm_column": attributes}.items():
            self.offer(name, columns, blank="–")
        others = checks.related_studies(study).filter(
            pk__in=Study.objects.visible_to(request.user, EDITORS), simulated=False
        )
        self.offer("skip_studies", others.exclude(state=Study.State.DRAFT).values_list("slug", flat=True), several=True)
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


class ClosingField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        return end_of_day(str(value)) or super().to_python(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial and initial.replace(second=0, microsecond=0), data)  # the box has no seconds


class RecruitmentForm(StudyPartForm):
    folded = {
        _("Platform and exits"): ["platform", "id_parameter", "exits"],
        _("Reward"): ["reward", "bonus", "currency", "release"],
        _("Quotas and places"): ["quotas", "hold_minutes", "entries_per_address", "shared_devices"],
    }
    for_open_link = [
        "capacity",
        "platform",
        "id_parameter",
        "bonus",
        "quotas",
        "hold_minutes",
        "entries_per_address",
        "shared_devices",
    ]

    class Meta:
        model = Study
        fields = "capacity opens_at closes_at close_after close_when_decided finish_minutes platform id_parameter exits reward bonus currency release quotas hold_minutes entries_per_address shared_devices".split()
        field_classes = {"closes_at": ClosingField}

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        for name in self.fields.keys() & {"opens_at", "closes_at"}:
            self.fields[name].help_text = _("Time zone: %(zone)s") % {"zone": settings.TIME_ZONE}
        if not Blueprint(study).open_link and not (study.limited or study.platform):
            for name in self.for_open_link:
                self.fields.pop(name, None)

    def clean_currency(self) -> str:
        currency, promised = (
            self.cleaned_data["currency"],
            self.study.participations.filter(kind=Kind.REAL, promised__gt=0),
        )
        if self.study.currency not in {"", currency} and promised.exists():
            raise forms.ValidationError(_("People have been promised a reward in this currency, so it cannot change."))
        return currency

    def clean_quotas(self) -> list[dict[str, Any]]:
        quotas = references.of_quotas(self.cleaned_data["quotas"], references.to_ids(Blueprint(self.study)))
        if not self.study.is_draft and [q["when"] for q in quotas] != [q["when"] for q in self.study.quotas]:
            self.add_error("quotas", _("Once a study is open, only the quotas' numbers can change."))
        for name in {name for quota in quotas for name in quota["when"]} - Blueprint(self.study).profile.keys():
            self.add_error(
                "quotas",
                _("With an open link, “%(name)s” must be a question that is asked before the lists.") % {"name": name},
            )
        return quotas


class EndForm(RecruitmentForm):
    folded = {}

    class Meta(RecruitmentForm.Meta):
        fields = ["close_after", "closes_at", "capacity", "close_when_decided"]


def settings_page(
    request: Request, study: Study, title: Any, form: StudyPartForm, back: str = "study", **context: Any
) -> HttpResponseBase:
    def save() -> HttpResponseBase:
        with editing.editing(study), references.following(study):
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
    return settings_page(request, study, _("Title and consent"), TextsForm(study, **scratch(request, study)))


def design(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    return settings_page(request, study, _("Design"), DesignForm(study, **scratch(request, study)))


def sample(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    blueprint, context = Blueprint(study), dict[str, Any]()
    if request.method != "POST" and not blueprint.open_link:
        try:
            context["plan"] = sampling.eligible(blueprint).describe()
        except Refusal as refusal:
            context["plan_problem"] = str(refusal)
    form = SampleForm(study, request, **scratch(request, study))
    context |= {
        "template": "surveys/admin/sample.html",
        "population": study.dataset("population"),
        "open_link": blueprint.open_link,
    }
    return settings_page(request, study, _("Panel and sample"), form, "sample", **context)


def consequences_for_the_end(study: Study, changed: list[str]) -> Iterator[str]:
    """`study` holds the new settings."""
    if looks.moves_the_end(study, changed):
        yield str(
            _(
                "The results have been looked at. If you change the end now, the stricter rule for verdicts stays after closing."
            )
        )
    starts_checking = "close_when_decided" in changed and study.close_when_decided
    if study.is_running and starts_checking and not (study.watch or study.has_fixed_end):
        yield str(
            _(
                "Checks for a winner count as looks. With no end fixed first, the stricter rule for verdicts stays for good."
            )
        )
    if "close_after" in changed and 0 < study.eligible_people < (study.close_after or 0):
        yield _("The panel has only %(size)s eligible people, so the study cannot reach that end.") % {
            "size": study.eligible_people
        }
    if study.is_running and "closes_at" in changed and study.past_closing_date:
        yield str(_("That moment has passed, so saving closes the study now."))
    elif study.is_running and "close_after" in changed and ending.has_enough(study):
        yield str(_("That many people have completed it already, so saving closes the study now."))


def described(name: str, old: Any, new: Any) -> str:
    """For the audit log. Only an end has its values there: an exit may hold a secret."""
    return f"{name}: {old or '–'} → {new or '–'}" if name in END_SETTINGS else name


def save_recruitment(request: Request, study: Study, form: RecruitmentForm) -> None:
    with editing.changing(study):
        known_problems = set(checks.reward_problems(Blueprint(study)))
        changed = form.changed_data
        logged = [described(name, getattr(study, name), form.cleaned_data[name]) for name in changed]
        for name in changed:
            setattr(study, name, form.cleaned_data[name])
        if study.is_draft:  # it may still get its vouchers or its panel, and is checked when it opens
            return
        if problems := set(checks.reward_problems(Blueprint(study))) - known_problems:
            raise Refusal(" ".join(problems))
        if "opens_at" in changed and study.opens_at and study.closes_at and study.closes_at <= study.opens_at:
            raise Refusal(_("The study would close before it opens."))
        if "finish_minutes" in changed and not study.is_running and looks.were_seen(study):
            raise Refusal(_("The results have been seen, so the time to finish can no longer change."))
        if consequences := list(consequences_for_the_end(study, changed)):
            ask_first(request, " ".join(consequences))
        if looks.moves_the_end(study, changed):
            study.watch = Study.Watch.OFF_PLAN
        if study.is_running and "closes_at" in changed and study.past_closing_date:
            study.closes_at = timezone.now()  # so that people under way get their full time
        if changed:
            study.log(request.user, Event.Action.SETTINGS, ", ".join(logged))
    ending.close_if_due(study, request.user)


def recruitment(request: Request, study: Study) -> HttpResponseBase:
    form = RecruitmentForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        save_recruitment(request, study, form)
        messages.success(request, _("Saved."))
        return redirect(study)

    return form_page(
        request,
        _("Recruitment"),
        form,
        save,
        study=study,
        template="surveys/admin/recruitment.html",
        open_link=Blueprint(study).open_link,
        entry=settings.PUBLIC_URL + platforms.entry_path(study),
        vouchers={"all": study.vouchers.count(), "left": study.vouchers.filter(given=False).count()},
    )
