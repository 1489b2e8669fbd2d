"""A study's factors, and the conditions that they make."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request
from blindtaste.core.errors import some
from surveys.admin import summaries
from surveys.admin.extensions import Link, link
from surveys.admin.factors import address_of, has_instructions
from surveys.admin.forms import StudyPartForm
from surveys.admin.settings import scratch, settings_page
from surveys.building import condition_previews, editing
from surveys.building.checks import conditions as checks
from surveys.design.blueprint import Blueprint
from surveys.design.presentation import ALGORITHM
from surveys.models import Design, Study
from surveys.models.settings.design import MOST_ALGORITHMS
from surveys.models.settings.values import Factor


class BetweenForm(StudyPartForm):
    class Meta:
        model = Study
        fields = ["between"]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        self.offer("between", checks.factor_names(Blueprint(study)), several=True)


@dataclass(frozen=True)
class FactorRow:
    name: str
    levels: list[tuple[str, str]]  # each one's name, and what it means
    between: bool
    link: Link | None


def link_to(study: Study, factor: Factor) -> Link | None:
    address = address_of(study, factor["name"])
    if study.is_draft:
        return Link(_("Edit"), address)
    return Link(_("Fix the wording"), address) if has_instructions(factor) else None


def levels_in_lists(blueprint: Blueprint, factor: str) -> list[tuple[str, str]]:
    names_by_level: dict[str, list[str]] = {}
    for algorithm in blueprint.algorithms:
        if factor in algorithm.levels:
            names_by_level.setdefault(algorithm.levels[factor], []).append(algorithm.name)
    return [(level, some(names, MOST_ALGORITHMS)) for level, names in names_by_level.items()]


def factor_rows(blueprint: Blueprint) -> Iterator[FactorRow]:
    study = blueprint.study
    between = checks.factor_names(blueprint) if study.design == Design.BETWEEN else study.between
    to_algorithms = link(_("Edit"), "algorithms", study) if study.is_draft else None

    levels = [(algorithm.name, "") for algorithm in blueprint.algorithms]
    yield FactorRow(ALGORITHM, levels, ALGORITHM in between, to_algorithms)
    for name in checks.factors_in_lists(blueprint):
        yield FactorRow(name, levels_in_lists(blueprint, name), name in between, to_algorithms)
    for factor in study.factors:
        levels = [
            (level["name"], summaries.of_settings(level["settings"]) or _("As in the study"))
            for level in factor["levels"]
        ]
        yield FactorRow(factor["name"], levels, factor["name"] in between, link_to(study, factor))


def offers_between(blueprint: Blueprint) -> bool:
    """Where it can make a difference, or has been set and may need clearing."""
    study = blueprint.study
    matters = study.design != Design.BETWEEN and len(checks.factor_names(blueprint)) > 1
    return study.is_draft and (matters or bool(study.between))


def overview(request: Request, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        editing.require_draft(study)
    blueprint = Blueprint(study)
    form = BetweenForm(study, **scratch(request, study))
    problems = [*checks.count_problems(blueprint), *checks.factor_problems(blueprint)]
    return settings_page(
        request,
        study,
        _("Conditions"),
        form,
        back="conditions",
        template="surveys/admin/conditions.html",
        problems=problems if study.is_draft else [],
        factors=list(factor_rows(blueprint)),
        offers_between=form.is_bound or offers_between(blueprint),
        conditions=[
            (condition.name, summaries.of_condition(blueprint, condition))
            for condition in blueprint.conditions
        ],
        screens=blueprint.screens,
        can_preview=not study.arm_column,
    )


def preview(request: Request, study: Study) -> HttpResponseBase:
    if request.method != "POST":
        return redirect("conditions", study.pk)
    return redirect(condition_previews.start(study, request.POST.get("condition", "")).path)
