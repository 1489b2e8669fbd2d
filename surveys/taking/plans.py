"""Which arms one person gets: those of a permuted block, unless their arms are given."""

from collections import defaultdict

from surveys.design.assignment import Plan, plan_in_groups
from surveys.design.blueprint import Blueprint
from surveys.models import Exposure, Participation


def plans_for(blueprint: Blueprint, person: Participation, label: str, start: int) -> list[Plan]:
    """One for each round, for the `start`-th starter in the stratum with that label."""
    study = blueprint.study
    if study.arm_column in person.attributes:
        return of_one_algorithm(blueprint, person.attributes[study.arm_column])
    return plan_in_groups(
        f"{study.seed}/{label}",
        start,
        groups=blueprint.groups,
        screens=blueprint.screens_per_round,
        paired=study.paired,
        rounds=study.rounds,
    )


def of_one_algorithm(blueprint: Blueprint, name: str) -> list[Plan]:
    """For someone who rates what they have in production."""
    names = [condition.algorithm.name for condition in blueprint.conditions_by_code]
    only_screen = (names.index(name),)
    return [(only_screen,)] * blueprint.study.rounds


def as_in_last_session(blueprint: Blueprint, person: Participation) -> list[Plan]:
    """The same conditions, in the same order and on the same sides."""
    names = [condition.name for condition in blueprint.conditions_by_code]
    earlier = Exposure.objects.filter(
        participation__study=blueprint.study.previous_id, participation__pseudonym=person.pseudonym
    )
    screens_by_round: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for exposure in earlier.select_related("condition__algorithm"):
        arm = names.index(exposure.condition.name)
        screens_by_round[exposure.round][exposure.position].append(arm)
    return [tuple(map(tuple, screens.values())) for screens in screens_by_round.values()]
