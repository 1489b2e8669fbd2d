"""Problems with a draft's factors, and with what its conditions ask people to choose."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.design.blueprint import Blueprint
from surveys.design.presentation import ALGORITHM
from surveys.models import Design
from surveys.models.settings.design import MOST_CONDITIONS

# A pair of lists has one page, so its two conditions must agree in these.
SETTINGS_OF_THE_PAGE = {"choose", "instructions"}


def count_problems(blueprint: Blueprint) -> Iterator[str]:
    if not blueprint.algorithms:  # that has been said
        return
    count = len(blueprint.conditions)
    if count == 1 and blueprint.study.paired:
        yield _("Side by side needs something to compare. Add a second algorithm, or a factor.")
    elif count > MOST_CONDITIONS:
        text = _("The algorithms and levels make %(count)s conditions, and a study can have 32.")
        yield text % {"count": count}


def factor_problems(blueprint: Blueprint) -> Iterator[str]:
    if not blueprint.algorithms:
        return
    if blueprint.study.arm_column and blueprint.study.factors:
        yield _("A column of production arms cannot be crossed with factors.")
    yield from level_problems(blueprint)
    yield from between_problems(blueprint)
    if blueprint.study.factors:
        yield from choosing_problems(blueprint)


def appearance_problems(blueprint: Blueprint) -> Iterator[str]:
    if not blueprint.study.factors:  # with them, the page of conditions shows who chooses what
        yield from choosing_problems(blueprint)


def factors_in_lists(blueprint: Blueprint) -> list[str]:
    return sorted({factor for algorithm in blueprint.algorithms for factor in algorithm.levels})


def factor_names(blueprint: Blueprint) -> list[str]:
    crossed = [factor["name"] for factor in blueprint.study.factors]
    return [ALGORITHM, *factors_in_lists(blueprint), *crossed]


def level_problems(blueprint: Blueprint) -> Iterator[str]:
    crossed = {factor["name"] for factor in blueprint.study.factors}
    for factor in factors_in_lists(blueprint):
        lacking = [each.name for each in blueprint.algorithms if factor not in each.levels]
        if factor in crossed:
            text = _(
                "“%(factor)s” is both a factor of the study and one of the algorithms' levels."
            )
            yield text % {"factor": factor}
        elif lacking:
            text = _("Every algorithm needs a level of “%(factor)s”. These have none: %(names)s.")
            yield text % {"factor": factor, "names": some(lacking)}


def between_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    known = factor_names(blueprint)
    if unknown := [name for name in study.between if name not in known]:
        text = _("“%(names)s” cannot vary between people. The factors are: %(factors)s.")
        yield text % {"names": some(unknown), "factors": some(known)}
        return
    if study.design == Design.BETWEEN:
        return
    sizes = {len(group) for group in blueprint.groups}
    if len(sizes) > 1:
        yield _("Each level that varies between people needs the same number of algorithms.")
    if study.paired:
        if study.between and min(sizes) < 2:
            yield _("Side by side, at least one factor must vary within people.")
        yield from pair_problems(blueprint)


def pair_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    for factor in study.factors:
        keys = {key for level in factor["levels"] for key in level["settings"]}
        if keys & SETTINGS_OF_THE_PAGE and factor["name"] not in study.between:
            text = _(
                "Two lists side by side share their instructions and their choosing, so "
                "“%(factor)s” must vary between people."
            )
            yield text % {"factor": factor["name"]}


def choosing_problems(blueprint: Blueprint) -> Iterator[str]:
    lists_per_page = 2 if blueprint.study.paired else 1
    for presentation in blueprint.presentations.values():
        offered = presentation.list_length * lists_per_page
        if presentation.choose and presentation.choose.least > offered:
            text = _("People must choose %(least)s items, but a page offers only %(offered)s.")
            yield text % {"least": presentation.choose.least, "offered": offered}
            return
