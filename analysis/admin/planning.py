"""How many people a study needs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django import forms
from django.db.models import Sum
from django.http import HttpResponseBase
from django.utils.translation import gettext_lazy as _

from analysis.engine.results import StoredResults
from analysis.models import Report
from analysis.stats.power import Plan
from analysis.study import watching
from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import Request, page, sections
from surveys.building import sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.models import Design, Kind, Study
from surveys.taking import closing

USUAL_RESPONSE_RATE = 30  # percent of a panel
FURTHER_ROUNDS = [2, 3, 5]
SMALLEST_PILOT = 5  # people
# The form's limits, to which a figure from the study or a pilot is cut back.
LOWEST_RESPONSE_RATE = 1
LOWEST_CORRELATION, HIGHEST_CORRELATION = -0.5, 0.99
LOWEST_DESIGN_EFFECT, HIGHEST_DESIGN_EFFECT = 1, 100


def response_rate_field() -> forms.FloatField:
    return forms.FloatField(
        label=_("Percent who complete"), min_value=LOWEST_RESPONSE_RATE, max_value=100, initial=100
    )


class PlanForm(forms.Form):
    difference = forms.FloatField(
        label=_("Difference to detect, in standard deviations"),
        min_value=0.02,
        max_value=3,
        initial=0.3,
        help_text=_("Published comparisons of recommenders typically find 0.15 to 0.21."),
    )
    invitations = forms.IntegerField(
        label=_("People you can invite"), min_value=1, max_value=10**8, initial=200
    )
    response_rate = response_rate_field()
    correlation = forms.FloatField(
        label=_("Correlation of one person's scores"),
        min_value=LOWEST_CORRELATION,
        max_value=HIGHEST_CORRELATION,
        initial=Plan.correlation,
    )
    design_effect = forms.FloatField(
        label=_("Design effect of the weights"),
        min_value=LOWEST_DESIGN_EFFECT,
        max_value=HIGHEST_DESIGN_EFFECT,
        initial=1,
    )
    lasting = forms.FloatField(
        label=_("Share of a person's taste for an algorithm that is the same in every round"),
        min_value=0,
        max_value=1,
        initial=Plan.lasting,
        help_text=_("Further rounds average away only the rest. The default is a guess."),
    )
    power = forms.FloatField(label=_("Power in percent"), min_value=50, max_value=99, initial=80)

    folded = {_("Assumptions"): ["correlation", "design_effect", "lasting", "power"]}


@dataclass(frozen=True)
class Assumptions:
    """What a valid `PlanForm` holds."""

    difference: float
    invitations: int
    response_rate: float  # percent
    correlation: float
    design_effect: float
    lasting: float
    power: float  # percent


@dataclass(frozen=True)
class Recruitment:
    """What the study itself says of its sample."""

    invitations: int | None
    design_effect: float = 1
    panel: int | None = None  # eligible people; None with an open link


@dataclass(frozen=True)
class Saving:
    """How many fewer people another design would need."""

    label: str
    lists: int  # or pairs, per person
    to_invite: int
    saved: float  # percent


@dataclass(frozen=True)
class Answer:
    plan: Plan
    # The assumptions that the page repeats.
    difference: float
    response_rate: float  # percent
    correlation: float
    design_effect: float
    # What it takes to name a winner that is so far ahead.
    completes: int
    to_invite: int
    for_one_pair: int  # people to invite, if only one given pair is to be told apart
    savings: list[Saving]
    # What the people at hand can show.
    panel: int | None
    power_of_panel: float | None  # percent, with all of them invited
    invitations: int  # as assumed, but no more than the panel
    detectable: float | None  # the smallest lead that so many can show


def planning(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    recruitment = recruitment_of(blueprint)
    large_enough = Report.objects.with_at_least(people=SMALLEST_PILOT).values("study")
    readable = where_granted(request.user, Action.READ, Study)
    pilots = readable.filter(simulated=False, pk__in=large_enough)
    pilot = pilots.filter(slug=request.GET.get("pilot")).first()

    # Each source of values overrides those before it.
    values = {name: field.initial for name, field in PlanForm.base_fields.items()}
    values |= values_from_study(recruitment)
    values |= request.GET.dict()
    if pilot:
        values |= values_from_pilot(Report.objects.get(study=pilot))

    form = PlanForm(values)
    answer = None
    if form.is_valid():
        answer = answer_to(Assumptions(**form.cleaned_data), blueprint, recruitment.panel)
    return page(
        request,
        "analysis/planning.html",
        _("How many people?"),
        form=form,
        sections=sections(form),
        answer=answer,
        pilots=pilots,
        pilot=pilot,
        has_factors=bool(study.factors),
        one_arm=len(blueprint.conditions) == 1,
    )


def recruitment_of(blueprint: Blueprint) -> Recruitment:
    """The design effect is the sample's size over its effective size, both as planned."""
    study = blueprint.study
    if not blueprint.draws_sample:
        return Recruitment(blueprint.open_link_size)
    if study.is_draft:
        sample = sampling_frame.eligible(blueprint).describe()
        invited = int(sample.totals.invited)
        return Recruitment(invited, invited / sample.effective, sample.totals.population)
    totals = study.cells.aggregate(panel=Sum("population"), planned=Sum("target"))
    effective = study.frozen.planned_n_eff or totals["planned"]
    invited = study.participations.filter(kind=Kind.counted_in(study)).count()
    return Recruitment(invited, totals["planned"] / effective, totals["panel"])


def clipped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def values_from_study(recruitment: Recruitment) -> dict[str, float]:
    """For those of the form's fields that the study has something to say about."""
    design_effect = round(recruitment.design_effect, 2)
    values = {"design_effect": clipped(design_effect, LOWEST_DESIGN_EFFECT, HIGHEST_DESIGN_EFFECT)}
    if recruitment.invitations:
        values["invitations"] = recruitment.invitations
    if recruitment.panel:
        values["response_rate"] = USUAL_RESPONSE_RATE
    return values


def values_from_pilot(report: Report) -> dict[str, float]:
    """For those of the form's fields that the pilot has measured."""
    stored = StoredResults.model_validate(report.results)
    summary = stored.summary
    facts = stored.settings.study
    values = {}
    if summary.correlation:
        correlation = clipped(summary.correlation, LOWEST_CORRELATION, HIGHEST_CORRELATION)
        values["correlation"] = correlation
    if summary.design_effect:
        values["design_effect"] = summary.design_effect
    # In a pilot that is running or was cut short, people have had no time to answer.
    cut_short = facts.interim or facts.closed_because in {closing.BY_COUNT, closing.BY_VERDICT}
    asked = facts.invited or facts.consented
    if asked and not cut_short:
        values["response_rate"] = max(100 * summary.n / asked, LOWEST_RESPONSE_RATE)
    return {name: round(value, 2) for name, value in values.items()}


def answer_to(assumed: Assumptions, blueprint: Blueprint, panel: int | None) -> Answer:
    plan = plan_of(blueprint, assumed)
    difference = assumed.difference
    to_invite = plan.invitations_for(difference)
    invitations = assumed.invitations
    power_of_panel = None
    if panel:
        invitations = min(invitations, panel)
        power_of_panel = 100 * plan.power_at(difference, panel * plan.response_rate)
    return Answer(
        plan=plan,
        difference=difference,
        response_rate=assumed.response_rate,
        correlation=assumed.correlation,
        design_effect=assumed.design_effect,
        completes=plan.completes_for(difference),
        to_invite=to_invite,
        for_one_pair=replace(plan, for_winner=False).invitations_for(difference),
        savings=savings_on(plan, difference, to_invite) if len(blueprint.conditions) != 1 else [],
        panel=panel,
        power_of_panel=power_of_panel,
        invitations=invitations,
        detectable=plan.detectable(invitations),
    )


def plan_of(blueprint: Blueprint, assumed: Assumptions) -> Plan:
    study = blueprint.study
    # After a look on plan, the ordinary rule comes back at the study's end.
    stays_strict = study.watch in {Study.Watch.NO_PLAN, Study.Watch.OFF_PLAN}
    return Plan(
        # A draft may not have its arms yet.
        arms=max(len(blueprint.conditions), 2),
        shown=max(blueprint.screens_per_round, 1),
        paired=study.paired,
        groups=number_of_groups(blueprint),
        rounds=study.rounds,
        correlation=assumed.correlation,
        lasting=assumed.lasting,
        design_effect=assumed.design_effect,
        response_rate=assumed.response_rate / 100,
        power=assumed.power / 100,
        watched_alpha=watching.alpha_of(study) if stays_strict else None,
    )


def number_of_groups(blueprint: Blueprint) -> int:
    """Side by side, a draft's groups may be too small to have pairs."""
    if blueprint.study.paired and not blueprint.screens_per_round:
        return 1
    return max(len(blueprint.groups), 1)


def savings_on(plan: Plan, difference: float, to_invite: int) -> list[Saving]:
    savings = []
    for label, other in other_designs(plan):
        fewer = other.invitations_for(difference)
        saved = 100 * (1 - fewer / to_invite)
        savings.append(Saving(label, other.shown * other.rounds, fewer, saved))
    return savings


def other_designs(plan: Plan) -> Iterator[tuple[str, Plan]]:
    """Those that ask more of each person, with their labels."""
    if not plan.paired and plan.shown < plan.arms:
        yield str(Design.WITHIN.label), replace(plan, shown=plan.arms, groups=1)
    label = _("%(rounds)s rounds")
    for rounds in FURTHER_ROUNDS:
        if rounds > plan.rounds:
            yield label % {"rounds": rounds}, replace(plan, rounds=rounds)
