"""What stands between a draft and its opening, as far as can be told without reading its files.

`readiness` finds the rest.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, where_granted
from surveys.building.checks import (
    analysis_plan,
    conditions,
    lists,
    media,
    pages,
    posted,
    questions,
    sample,
    series,
)
from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Study


@dataclass(frozen=True)
class Problem:
    section: str  # the part of the study's home page that can mend it
    text: str


def problems(blueprint: Blueprint) -> list[Problem]:
    in_lists = [
        *in_section("catalogue", lists.catalogue_problems(blueprint)),
        *in_section("lists", lists.list_problems(blueprint)),
        *in_section("lists", conditions.count_problems(blueprint)),
        *in_section("appearance", conditions.appearance_problems(blueprint)),
        *in_section("conditions", conditions.factor_problems(blueprint)),
    ]
    in_questions = in_section("questions", questions.question_problems(blueprint))
    if in_questions:  # the remaining checks read the questions
        return [*in_lists, *in_questions]
    return [
        *in_lists,
        *in_section("questions", pages.page_problems(blueprint)),
        *in_section("sample", unknown_studies(blueprint.study)),
        *in_section("sample", sample.sample_problems(blueprint)),
        *in_section("sample", posted.stray_rates(blueprint)),
        *in_section("series", series.series_problems(blueprint)),
        *in_section("product", embedding_problems(blueprint)),
        *in_section("recruitment", recruitment_problems(blueprint)),
        *in_section("appearance", media.media_problems(blueprint)),
        *in_section("plan", analysis_plan.plan_problems(blueprint)),
    ]


def in_section(section: str, texts: Iterable[str]) -> list[Problem]:
    return [Problem(section, text) for text in texts]


def related_studies(study: Study) -> QuerySet[Study]:
    """The studies whose participants this one may know of: those that its owner can edit."""
    if study.owner:
        return where_granted(study.owner, Action.EDIT, Study).exclude(pk=study.pk)
    return Study.objects.filter(owner=None).exclude(pk=study.pk)


def unknown_studies(study: Study) -> Iterator[str]:
    """Among those whose participants are to be left out. Another team's counts as unknown."""
    known = related_studies(study).filter(slug__in=study.skip_studies)
    for slug in set(study.skip_studies) - set(known.values_list("slug", flat=True)):
        yield _("There is no study “%(slug)s”.") % {"slug": slug}


def embedding_problems(blueprint: Blueprint) -> Iterator[str]:
    if blueprint.study.embed_in and blueprint.with_source(Algorithm.Source.PAGE):
        yield _("The way back from a page of your own needs a cookie, so it cannot be embedded.")


def recruitment_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not study.is_draft:  # these must not stand in the way of an opened study's preview
        return
    if study.closes_before_opening:
        yield _("The study would close before it opens.")
    elif study.past_closing_date:
        yield _("The closing date has passed.")
    if study.close_when_decided and not blueprint.constructs:
        yield _("To close when decided, the study needs a construct.")
    if study.close_when_decided and len(blueprint.conditions) == 1:
        yield _("To close when decided, the study needs something to compare.")
    for outcome, target in study.exits.items():
        if target.startswith(platforms.WITHHELD):
            text = _(
                "The exit for “%(outcome)s” holds a secret, which no study file has. Enter it "
                "again."
            )
            yield text % {"outcome": outcome}
    yield from reward_problems(blueprint)


def reward_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    can_be_paid = (
        not blueprint.open_link
        or study.platform
        or blueprint.has_vouchers
        or study.exits.get("complete")
    )
    if study.reward and not can_be_paid and not study.simulated:
        yield _(
            "Nobody could be paid this reward, because an open link does not say who took part. "
            "Add vouchers, a platform or a completion code."
        )
    if study.bonus and not study.platform:
        yield _("A bonus needs a platform that pays it.")
