"""Levels of a factor between which participants would see no difference."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from django.utils.translation import gettext as _

from surveys.design.blueprint import Blueprint
from surveys.design.presentation import Presentation
from surveys.models.schemas import ListDetails
from surveys.models.settings.values import Level


def warnings(blueprint: Blueprint) -> Iterator[str]:
    text = _("The levels “%(one)s” and “%(other)s” of “%(factor)s” would look the same.")
    for factor in blueprint.study.factors:
        for one, other in combinations(factor["levels"], 2):
            if as_seen(blueprint, one) == as_seen(blueprint, other):
                yield text % {"one": one["name"], "other": other["name"], "factor": factor["name"]}
                break


def as_seen(blueprint: Blueprint, level: Level) -> Presentation:
    presentation = blueprint.usual_presentation.at_level(level)
    is_worded = any(ListDetails.of(dataset).worded for dataset in blueprint.list_datasets)
    return (
        presentation if is_worded or blueprint.live else replace(presentation, explanations=False)
    )
