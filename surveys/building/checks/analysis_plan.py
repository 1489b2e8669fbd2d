"""Problems with a study's decision, path model and subgroups."""

import math
from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.columns import plain
from surveys.building.checks.questions import not_about_lists
from surveys.design.blueprint import Blueprint
from surveys.design.withheld import Withheld
from surveys.models.settings.analysis_plan import MOST_SUBGROUPS
from surveys.models.settings.design import MOST_CONDITIONS
from surveys.path_model import check_model

KNOWN_OF_EVERYONE = ["mode", "language"]


def plan_problems(blueprint: Blueprint) -> Iterator[str]:
    yield from decision_problems(blueprint)
    yield from model_problems(blueprint)
    yield from subgroup_problems(blueprint)


def decision_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not (study.baseline or study.guardrails or study.margin is not None):
        return
    names = [condition.name for condition in blueprint.conditions]
    if not study.baseline or study.margin is None:
        yield _("A decision needs a baseline and a margin.")
    elif study.baseline not in names:
        text = _("The baseline “%(name)s” must be one of: %(names)s.")
        yield text % {"name": study.baseline, "names": some(names, MOST_CONDITIONS)}
    if len(names) == 1:
        yield _("A decision needs a candidate beside the baseline.")
    if not blueprint.constructs:
        yield _("A decision needs a construct.")
    yield from margin_problems(blueprint)
    if study.paired and len(blueprint.groups) > 1:
        yield _("For a decision, every condition must be able to stand beside the baseline.")
    for name in study.guardrails:
        if name not in blueprint.constructs:
            yield not_about_lists(blueprint, name)
    if study.close_when_decided and (waiting := withheld_guardrails(blueprint)):
        text = _("The study cannot close on its decision, since the blind withholds: %(names)s.")
        yield text % {"names": some(waiting)}


def margin_problems(blueprint: Blueprint) -> Iterator[str]:
    """With a margin as wide as the scale, such as 25 for 25%, anything would be shipped."""
    margin = blueprint.study.margin or 0
    deciding = {*blueprint.constructs[:1], *blueprint.study.guardrails}
    scales = [asked.points for asked in blueprint.questions.values() if asked.construct in deciding]
    width = min((points[-1] - points[0] for points in scales), default=math.inf)
    if margin >= width:
        text = _("The margin is in points, and must be less than the scale's %(width)s.")
        yield text % {"width": width}


def withheld_guardrails(blueprint: Blueprint) -> list[str]:
    withheld = {blueprint.questions[code].construct for code in Withheld(blueprint).questions}
    return [name for name in blueprint.study.guardrails if name in withheld]


def model_problems(blueprint: Blueprint) -> Iterator[str]:
    try:
        check_model(blueprint.study.path_model, blueprint.constructs)
    except Refusal as refusal:
        yield str(refusal)


def possible_subgroups(blueprint: Blueprint) -> list[str]:
    """Once a study is open, of the panel only the columns that it took along."""
    study = blueprint.study
    in_panel = study.frozen.attributes
    if study.is_draft and study.is_later_session and study.previous:
        in_panel = [*study.previous.frozen.attributes, *Blueprint(study.previous).profile]
    elif study.is_draft and blueprint.posted:
        in_panel = study.panel_columns
    elif study.is_draft and study.panel:
        in_panel = study.panel.attributes
    names = dict.fromkeys([*in_panel, *blueprint.profile, *KNOWN_OF_EVERYONE])
    return [name for name in names if name != study.arm_column]


def subgroup_problems(blueprint: Blueprint) -> Iterator[str]:
    subgroups = blueprint.study.subgroups
    if len(subgroups) > MOST_SUBGROUPS:
        yield _("Name at most 10 subgroups.")
    possible = possible_subgroups(blueprint)
    unknown = [name for name in subgroups if plain(name) not in map(plain, possible)]
    if unknown and blueprint.study.is_draft:  # opening may leave a column out, as the report says
        text = _("There are no subgroups by: %(names)s. They can be by: %(known)s.")
        yield text % {"names": some(unknown), "known": some(possible, MOST_CONDITIONS)}
