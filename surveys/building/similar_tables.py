"""What a study's item-to-item tables know."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Algorithm, Neighbours


def items_with_neighbours(algorithm: Algorithm) -> set[str]:
    stored = Neighbours.objects.filter(dataset=algorithm.similar_id)
    return set(stored.values_list("key", flat=True))


def require_known_items(blueprint: Blueprint) -> None:
    """A table may have come before the catalogue. This reads it whole, so no page's checks do."""
    for algorithm in blueprint.with_source(Algorithm.Source.SIMILAR):
        stored = Neighbours.objects.filter(dataset=algorithm.similar_id)
        named: set[str] = set()
        for neighbours in stored.values_list("items", flat=True).iterator():
            named.update(neighbours)
        if unknown := named - Catalogue(blueprint).known(named):
            text = _("The table of “%(name)s” has items that are not in the catalogue: %(ids)s.")
            raise Refusal(text % {"name": algorithm.name, "ids": some(sorted(unknown))})
