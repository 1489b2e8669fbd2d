"""Problems with a draft's sample, quotas and raking."""

from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.tables.columns import plain
from panels.bands import band_labels
from surveys.building.checks.posted import posted_problems
from surveys.design.blueprint import Blueprint
from surveys.models import Study

Cuts = Mapping[str, Sequence[float]]  # by numeric variable, the points between its bands
MOST_CATEGORIES_NAMED = 20


def sample_problems(blueprint: Blueprint) -> Iterator[str]:
    if blueprint.study.is_later_session:  # it has the sample of the first
        return iter([])
    if blueprint.posted:
        return posted_problems(blueprint)
    if blueprint.open_link:
        return open_link_problems(blueprint)
    return private_link_problems(blueprint)


def private_link_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if study.limited or study.platform:
        yield _(
            "Capacity, quotas and platforms are for an open link, and this study has private links."
        )
    panel_columns = study.panel.attributes if study.panel else []
    variables = {plain(name) for name in [*blueprint.profile, *panel_columns]}
    for name in study.rake:
        if plain(name) not in variables:
            yield cannot_rake_on(name)
    for code in blueprint.profile.keys() & panel_columns:
        yield _("%(code)s: the panel has a column of the same name.") % {"code": code}


def open_link_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    needing_a_panel = [
        study.sample_size,
        study.filters,
        study.attributes,
        study.arm_column,
        study.importance,
    ]
    if any(needing_a_panel):
        yield _("A sample size, filters, attributes, importance and production arms need a panel.")
    for name in dict.fromkeys([*study.strata, *study.rake, *quota_variables(study)]):
        if name not in blueprint.profile:
            text = _(
                "With an open link, “%(name)s” must be a question that is asked before the lists."
            )
            yield text % {"name": name}
    yield from quota_problems(blueprint, cuts={})  # opening asks again, when it has the cuts
    if study.rake and not study.dataset("population"):
        yield _("Raking an open-link study needs a population table.")


def cannot_rake_on(name: str) -> str:
    text = _(
        "To rake on “%(name)s”, it must be in the panel, or a profile question with "
        "population counts."
    )
    return text % {"name": name}


def raking_on_arm_problems(study: Study, rake: Sequence[str]) -> Iterator[str]:
    if not (study.double_blind and study.arm_column):
        return
    if any(plain(name) == plain(study.arm_column) for name in rake):
        yield _("Raking on the production arm would put the algorithms' names into blind results.")


def quota_variables(study: Study) -> list[str]:
    return [name for quota in study.quotas for name in quota["when"]]


def profile_categories(blueprint: Blueprint, name: str, cuts: Cuts) -> list[str]:
    """What a profile answer can be. A number has no categories until its cuts are known."""
    if name in cuts:
        return band_labels(cuts[name])
    asked = blueprint.profile[name]
    options = asked.type.options(asked, blueprint.study.language)
    return [str(value) for value, _label in options]


def quota_problems(blueprint: Blueprint, cuts: Cuts) -> Iterator[str]:
    for quota in blueprint.study.quotas:
        for name, value in quota["when"].items():
            if name not in blueprint.profile:
                continue
            categories = profile_categories(blueprint, name, cuts)
            if categories and value not in categories:
                text = _("A quota names “%(value)s”, but “%(name)s” can be: %(values)s.")
                values = some(categories, MOST_CATEGORIES_NAMED)
                yield text % {"value": value, "name": name, "values": values}
