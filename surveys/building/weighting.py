"""What the weights will need, found and checked at opening, while it can still be mended."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from panels.margins import Counts, Margins, read_margins
from panels.sampling import expected_effective_n
from surveys.building.checks import sample as sample_checks
from surveys.building.sampling_frame import Frame
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.models.schemas import Frozen


def facts(blueprint: Blueprint, frame: Frame | None) -> Frozen:
    """The weights' part of `Study.frozen`. Only a study that draws a sample has a frame."""
    study = blueprint.study
    if study.is_later_session and study.previous:
        return as_in_last_session(blueprint, study.previous)
    if blueprint.posted:
        return of_posted_people(blueprint)
    if frame:
        population = frame.given_margins
        rake = frame.rake
    else:
        population = read_margins(study.dataset("population"), blueprint.profile)
        rake = study.rake or list(population.counts)

    variables = [*study.strata, *rake, *sample_checks.quota_variables(study)]
    cuts = profile_cuts(blueprint, population, variables)
    margins: Counts = {}
    if frame:
        cuts |= frame.cuts
        margins |= frame.margins
    margins |= population.banded(cuts)

    problems = [
        *sample_checks.quota_problems(blueprint, cuts),
        *sample_checks.raking_on_arm_problems(study, rake),
    ]
    if problems:
        raise Refusal(" ".join(problems))
    for name in rake:
        in_panel = frame is not None and name in frame.people
        if name not in margins or not (in_panel or name in blueprint.profile):
            raise Refusal(sample_checks.cannot_rake_on(name))
        if name in blueprint.profile:
            answers = sample_checks.profile_categories(blueprint, name, cuts)
            require_possible(name, margins[name], answers)

    frozen = Frozen(rake=rake, margins=margins, cuts=cuts)
    if frame:
        frozen.sizes = frame.stratum_sizes()
        frozen.attributes = list(frame.attributes.columns)
        frozen.planned_n_eff = expected_effective_n(frame.strata, frame.targets, frame.importance)
    return frozen


def as_in_last_session(blueprint: Blueprint, last: Study) -> Frozen:
    """People bring their attributes along, also from a question that is not asked again."""
    earlier = last.frozen
    known = [*earlier.attributes, *Blueprint(last).profile]
    return Frozen(
        session=earlier.session + 1,
        attributes=[name for name in known if name not in blueprint.profile],
        rake=earlier.rake,
        margins=earlier.margins,
        cuts=earlier.cuts,
        sizes=earlier.sizes,
    )


def of_posted_people(blueprint: Blueprint) -> Frozen:
    """The strata's sizes are counted as people are posted."""
    study = blueprint.study
    if study.simulated:
        return Frozen()
    population = read_margins(
        study.dataset("population"), [*study.panel_columns, *blueprint.profile]
    )
    rake = study.rake or list(population.counts)
    posted = [name for name in [*study.panel_columns, *rake] if name not in blueprint.profile]
    cuts = profile_cuts(blueprint, population, rake)
    for name in posted:
        points = study.bands.get(name) or population.implied_cuts(name)
        if not isinstance(points, list):
            raise Refusal(_("Give cut points for “%(name)s” under bands.") % {"name": name})
        if points:
            cuts[name] = points
    margins = population.banded(cuts)
    for name in rake:
        if name not in margins:
            raise Refusal(_("The population table has no counts for “%(name)s”.") % {"name": name})
    return Frozen(attributes=list(dict.fromkeys(posted)), rake=rake, margins=margins, cuts=cuts)


def profile_cuts(
    blueprint: Blueprint, population: Margins, variables: Iterable[str]
) -> dict[str, list[float]]:
    """The cut points of those variables that are number questions.

    Their answers are not known beforehand, so the points must come from the researcher.
    """
    cuts = {}
    for name in variables:
        asked = blueprint.profile.get(name)
        if asked is None or not asked.type.continuous:
            continue
        points = blueprint.study.bands.get(name) or population.implied_cuts(name)
        if not points or not isinstance(points, list):  # it may be just a number of bands
            raise Refusal(_("Give cut points for “%(name)s” under bands.") % {"name": name})
        cuts[name] = points
    return cuts


def require_possible(name: str, counts: dict[str, float], answers: list[str]) -> None:
    """Each category that the population table counts must be an answer to the question."""
    if unknown := counts.keys() - set(answers):
        text = _("The population table names “%(value)s”, but “%(name)s” can be: %(values)s.")
        values = some(answers, sample_checks.MOST_CATEGORIES_NAMED)
        raise Refusal(text % {"value": some(unknown), "name": name, "values": values})
