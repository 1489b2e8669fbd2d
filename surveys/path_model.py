"""A `model` names each outcome with the constructs that lead to it. No Django."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _

MOST_ROUTES = 100  # each is estimated for every pair of conditions

Model = Mapping[str, Sequence[str]]


def constructs_in(model: Model) -> list[str]:
    """Each after those that lead to it. The order in which the model is written does not count."""
    by_name = {outcome: sorted(model[outcome]) for outcome in sorted(model)}
    return list(TopologicalSorter(by_name).static_order())


def in_order(model: Model) -> dict[str, list[str]]:
    return {name: list(model[name]) for name in constructs_in(model) if name in model}


def routes_to(outcome: str, model: Model) -> Iterator[list[str]]:
    """Each chain of constructs that ends just before it."""
    for predictor in model.get(outcome, []):
        yield [predictor]
        for earlier in routes_to(predictor, model):
            yield [*earlier, predictor]


def check_model(model: Model, constructs: Collection[str]) -> None:
    try:
        names = constructs_in(model)
    except CycleError as error:
        text = _("The model goes round in a circle: %(names)s.")
        raise Refusal(text % {"names": " > ".join(error.args[1])}) from None
    for name in names:
        if name not in constructs:
            text = _("The model names “%(name)s”. It can name only: %(known)s.")
            raise Refusal(text % {"name": name, "known": ", ".join(sorted(constructs))})
    routes = chain.from_iterable(routes_to(outcome, model) for outcome in model)
    if next(islice(routes, MOST_ROUTES, None), None):
        raise Refusal(_("The model has more than the limit of 100 indirect paths."))
