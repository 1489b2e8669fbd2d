"""Problems with a draft's catalogue, algorithms and lists."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.arms import endpoints, outside_pages
from surveys.building.checks.sample import raking_on_arm_problems
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Design, Item, Study
from surveys.models.schemas import CatalogueDetails, ListDetails
from surveys.models.settings.design import MOST_ALGORITHMS

NEEDING_NO_ITEMS = {Algorithm.Source.ENDPOINT, Algorithm.Source.API, Algorithm.Source.PAGE}
CLASHES_READ = 9  # one more than a message names, so that it shows when there are more


def needs_no_items(blueprint: Blueprint) -> bool:
    """Live and posted lists can describe their own, and an outside page shows no cards."""
    sources = {algorithm.source for algorithm in blueprint.algorithms}
    return bool(sources) and sources <= NEEDING_NO_ITEMS


def catalogue_problems(blueprint: Blueprint) -> Iterator[str]:
    """With no catalogue, the lists must give the items' titles, and agree on them."""
    if blueprint.study.dataset("catalogue") or needs_no_items(blueprint):
        return
    titled = [ListDetails.of(dataset).titled for dataset in blueprint.list_datasets]
    if not blueprint.item_sources or not all(titled):
        yield _("Add a catalogue that gives each item's title, or use lists with a title column.")
    keys = Item.objects.filter(dataset__in=blueprint.item_sources).values_list("key", flat=True)
    with_several_titles = keys.annotate(titles=Count("title", distinct=True)).filter(titles__gt=1)
    if clashes := list(with_several_titles[:CLASHES_READ]):
        text = _(
            "The list files give different titles to the same ids: %(ids)s. Use common ids, or "
            "none."
        )
        yield text % {"ids": some(clashes)}


def list_problems(blueprint: Blueprint) -> Iterator[str]:
    count = len(blueprint.algorithms)
    if not 1 <= count <= MOST_ALGORITHMS:
        yield _("A study needs 1 to 12 algorithms, and this one has %(count)s.") % {"count": count}
    for algorithm in blueprint.algorithms:
        yield from source_problems(algorithm)
    if blueprint.with_source(Algorithm.Source.POPULAR) and not knows_popularity(blueprint.study):
        yield _("The popular arm needs a history file, or a popularity column in the catalogue.")
    if blueprint.with_source(Algorithm.Source.SIMILAR) and not blueprint.preferences:
        yield _("Lists of similar items need picks. Let people pick at least one item first.")
    if blueprint.with_source(Algorithm.Source.PAGE) and blueprint.study.paired:
        yield _(
            "A page of your own cannot stand side by side with another list. Choose a design in "
            "which people rate one algorithm at a time."
        )
    if blueprint.study.round_by_round and not blueprint.live:
        yield _("Only a live recommender can be asked round by round.")
    yield from too_few_items(blueprint)
    yield from production_arm_problems(blueprint)


def source_problems(algorithm: Algorithm) -> Iterator[str]:
    if algorithm.source == Algorithm.Source.FILE and not algorithm.datasets.all():
        yield _("“%(name)s” has no lists yet.") % {"name": algorithm.name}
    if algorithm.source == Algorithm.Source.SIMILAR and not algorithm.similar_id:
        yield _("“%(name)s” has no table of similar items yet.") % {"name": algorithm.name}
    try:
        if algorithm.source == Algorithm.Source.ENDPOINT:
            endpoints.check_allowed(algorithm.endpoint)
        if algorithm.is_outside:
            outside_pages.check_address(algorithm.page)
    except Refusal as refusal:
        yield str(refusal)


def knows_popularity(study: Study) -> bool:
    if study.dataset("history"):
        return True
    catalogue = study.dataset("catalogue")
    return catalogue is not None and CatalogueDetails.of(catalogue).by_popularity


def too_few_items(blueprint: Blueprint) -> Iterator[str]:
    """A built-in arm shows other items in each round, and none of those that the person picked."""
    needed = blueprint.preferences
    if any(algorithm.is_made_here for algorithm in blueprint.algorithms):
        needed += blueprint.list_length * blueprint.study.rounds
    if not needed:
        return
    keys = Item.objects.filter(dataset__in=blueprint.item_sources).values("key").distinct()
    if keys[:needed].count() < needed:  # the slice spares counting a large catalogue
        yield _("The catalogue needs at least %(count)s items.") % {"count": needed}


def production_arm_problems(blueprint: Blueprint) -> Iterator[str]:
    study = blueprint.study
    if study.arm_column and study.design != Design.BETWEEN:
        yield _(
            "A column of production arms needs the design in which each person rates one algorithm."
        )
    if study.double_blind and study.arm_column in study.strata:
        yield _(
            "Stratifying on the production arm would put the algorithms' names into blind results."
        )
    yield from raking_on_arm_problems(study, study.rake)
    if study.planned_split:
        names = {algorithm.name for algorithm in blueprint.algorithms}
        if mismatched := study.planned_split.keys() ^ names:
            text = _("The planned split must name every algorithm, and no other: %(names)s.")
            yield text % {"names": some(sorted(mismatched))}
