"""What the weights will need, found and checked at opening, while it can still be mended."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from panels.margins import Counts, Margins, read_margins
from panels.sampling import expected_effective_n
from surveys.building.checks import sample as sample_checks
from surveys.building.sampling_frame import Frame
from surveys.design.blueprint import Blueprint
from surveys.models.schemas import Frozen


def facts(blueprint: Blueprint, frame: Frame | None) -> Frozen:
    """The weights' part of `Study.frozen`. A study with an open link has no frame."""
    study = blueprint.study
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
