"""What stands between a draft and its opening."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, where_granted
from blindtaste.core.errors import Refusal, some
from blindtaste.core.tables.columns import plain
from panels.bands import band_labels
from surveys.arms import endpoints
from surveys.design import platforms, question_rules
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Design, Item, Place, Study
from surveys.models.schemas import CatalogueDetails, ListDetails


@dataclass(frozen=True)
class Problem:
    section: str  # the part of the study's home page that can mend it
    text: str


def related_studies(study: Study) -> QuerySet[Study]:
    """The studies whose participants this one may know of: those that its owner can edit."""
    if study.owner:
        return where_granted(study.owner, Action.EDIT, Study).exclude(pk=study.pk)
    return Study.objects.filter(owner=None).exclude(pk=study.pk)


def problems(blueprint: Blueprint) -> list[Problem]:
    """Everything that can be told without reading the panel or the lists."""
    sections = {
        "catalogue": catalogue_problems,
        "lists": list_problems,
        "questions": question_problems,
        "sample": sample_problems,
        "recruitment": recruitment_problems,
    }
    found = []
    for section, finder in sections.items():
        found += [Problem(section, text) for text in finder(blueprint)]
        if any(problem.section == "questions" for problem in found):
            break  # the sample's checks read the questions
    return found


def catalogue_problems(blueprint: Blueprint) -> Iterator[str]:
    if blueprint.study.dataset("catalogue"):
        return
    if not blueprint.item_sources or not all(
        ListDetails.of(dataset).titled for dataset in blueprint.list_datasets
    ):
        yield _("Add a catalogue that gives each item's title, or use lists with a title column.")
    items = Item.objects.filter(dataset__in=blueprint.item_sources)
    if clashes := list(
        items.values_list("key", flat=True)
        .annotate(titles=Count("title", distinct=True))
        .filter(titles__gt=1)[:9]
    ):
        yield _(
            "The list files give different titles to the same ids: %(ids)s. Use common ids, or "
            "none."
        ) % {"ids": some(clashes)}


def list_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not 2 <= len(blueprint.algorithms) <= 12:
        yield _("A study needs 2 to 12 algorithms, and this one has %(count)s.") % {
            "count": len(blueprint.algorithms)
        }
    for algorithm in blueprint.algorithms:
        if algorithm.source == Algorithm.Source.FILE and not algorithm.datasets.all():
            yield _("“%(name)s” has no lists yet.") % {"name": algorithm.name}
        if algorithm.source == Algorithm.Source.ENDPOINT:
            try:
                endpoints.check_allowed(algorithm.endpoint)
            except Refusal as refusal:
                yield str(refusal)
    catalogue = study.dataset("catalogue")
    ranked = study.dataset("history") or (
        catalogue and CatalogueDetails.of(catalogue).by_popularity
    )
    if blueprint.with_source(Algorithm.Source.POPULAR) and not ranked:
        yield _("The popular arm needs a history file, or a popularity column in the catalogue.")
    anchored = blueprint.with_source(Algorithm.Source.POPULAR) or blueprint.with_source(
        Algorithm.Source.RANDOM
    )
    needed = blueprint.preferences + (blueprint.list_length * study.rounds if anchored else 0)
    if (
        needed
        and Item.objects.filter(dataset__in=blueprint.item_sources)
        .values("key")
        .distinct()[:needed]
        .count()
        < needed
    ):
        yield _("The catalogue needs at least %(count)s items.") % {"count": needed}
    if study.arm_column and study.design != Design.BETWEEN:
        yield _(
            "A column of production arms needs the design in which each person rates one algorithm."
        )
    if study.double_blind and study.arm_column in study.strata:
        yield _(
            "Stratifying on the production arm would put the algorithms' names into blind results."
        )
    yield from raking_on_arm_problems(study, study.rake)
    if (
        unknown := study.planned_split.keys() ^ {a.name for a in blueprint.algorithms}
        if study.planned_split
        else None
    ):
        yield _("The planned split must name every algorithm, and no other: %(names)s.") % {
            "names": some(sorted(unknown))
        }


def raking_on_arm_problems(study: Study, rake: Sequence[str]) -> Iterator[str]:
    if study.double_blind and study.arm_column and plain(study.arm_column) in map(plain, rake):
        yield _("Raking on the production arm would put the algorithms' names into blind results.")


def question_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    try:
        for name in {
            study.scale,
            *study.constructs.values_list("scale", flat=True),
            *study.questions.values_list("scale", flat=True),
        }:
            question_rules.check_scale_name(blueprint, name)
    except Refusal as refusal:
        yield str(refusal)
        return
    scales = defaultdict(set)
    for asked in blueprint.questions.values():
        try:
            question_rules.check_question(blueprint, asked.question)
        except Refusal as refusal:
            yield f"{asked.code}: {refusal}"
        scales[asked.construct].add(asked.points)
        lists_shown = (1 + study.paired) * (
            blueprint.screens if asked.question.place == Place.END else 1
        )
        if asked.type.compares_lists and lists_shown < 2:
            yield _("%(code)s: people need at least two lists to choose from.") % {
                "code": asked.code
            }
        if (
            asked.construct
            and not asked.question.construct
            and study.constructs.filter(name=asked.code).exists()
        ):
            yield _("%(code)s: a construct has the same name.") % {"code": asked.code}
    for construct, points in scales.items():
        if construct and len(points) > 1:
            yield _("The questions of “%(name)s” must share one scale.") % {"name": construct}
    if not any(
        not asked.question.show_if
        for asked in blueprint.asked_at(Place.LIST) + blueprint.asked_at(Place.ITEM)
    ):
        yield _("Add at least one construct or question about the lists.")
    for name in {study.primary, *study.composite} - {"", *blueprint.constructs}:
        yield _("“%(name)s” is not one of the study's constructs.") % {"name": name}
    roles = [asked.question.role for asked in blueprint.asked_at(Place.ITEM) if asked.question.role]
    if len(roles) > len(set(roles)):
        yield _("Two questions on each item have the same special use.")


def sample_problems(blueprint: Blueprint) -> Iterator[str]:
    study, profile = blueprint.study, blueprint.profile
    known = set(
        related_studies(study).filter(slug__in=study.skip_studies).values_list("slug", flat=True)
    )
    for slug in set(study.skip_studies) - known:
        yield _("There is no study “%(slug)s”.") % {"slug": slug}
    if not blueprint.open_link:
        if study.limited or study.platform:
            yield _(
                "Capacity, quotas and platforms are for an open link, and this study has private "
                "links."
            )
        columns = {
            plain(name) for name in [*profile, *(study.panel.attributes if study.panel else [])]
        }
        for name in (name for name in study.rake if plain(name) not in columns):
            yield _(
                "To rake on “%(name)s”, it must be in the panel, or a profile question with "
                "population counts."
            ) % {"name": name}
        for name in profile.keys() & (study.panel.attributes if study.panel else []):
            yield _("%(code)s: the panel has a column of the same name.") % {"code": name}
        return
    if (
        study.sample_size
        or study.filters
        or study.attributes
        or study.arm_column
        or study.importance
    ):
        yield _("A sample size, filters, attributes, importance and production arms need a panel.")
    quota_names = [name for quota in study.quotas for name in quota["when"]]
    for name in dict.fromkeys([*study.strata, *study.rake, *quota_names]):
        if name not in profile:
            yield _(
                "With an open link, “%(name)s” must be a question that is asked before the lists."
            ) % {"name": name}
    yield from quota_problems(blueprint, {})
    if study.rake and not study.dataset("population"):
        yield _("Raking an open-link study needs a population table.")


def recruitment_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if not study.is_draft:  # these must not stand in the way of a preview
        return
    if study.opens_at and study.closes_at and study.closes_at <= study.opens_at:
        yield _("The study would close before it opens.")
    elif study.past_closing_date:
        yield _("The closing date has passed.")
    if study.close_when_decided and not blueprint.constructs:
        yield _("To close when decided, the study needs a construct.")
    for outcome, target in study.exits.items():
        if target.startswith(platforms.WITHHELD):
            yield _(
                "The exit for “%(outcome)s” holds a secret, which no study file has. Enter it "
                "again."
            ) % {"outcome": outcome}
    yield from reward_problems(blueprint)


def reward_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    can_be_reached = (
        not blueprint.open_link
        or study.platform
        or blueprint.has_vouchers
        or study.exits.get("complete")
    )
    if study.reward and not can_be_reached and not study.simulated:
        yield _(
            "Nobody could be paid this reward, because an open link does not say who took part. "
            "Add vouchers, a platform or a completion code."
        )
    if study.bonus and not study.platform:
        yield _("A bonus needs a platform that pays it.")


def profile_categories(
    blueprint: Blueprint, name: str, cuts: Mapping[str, Sequence[float]]
) -> list[str]:
    """What a profile answer can be. A number has no categories until its cuts are known."""
    if name in cuts:
        return band_labels(cuts[name])
    asked = blueprint.profile[name]
    return [str(value) for value, _label in asked.type.options(asked, blueprint.study.language)]


def quota_problems(blueprint: Blueprint, cuts: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for quota in blueprint.study.quotas:
        for name, value in quota["when"].items():
            known = profile_categories(blueprint, name, cuts) if name in blueprint.profile else []
            if known and value not in known:
                values = {"value": value, "name": name, "values": some(known, 20)}
                yield _("A quota names “%(value)s”, but “%(name)s” can be: %(values)s.") % values
