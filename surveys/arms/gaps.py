"""Finds the people who could not be shown all their lists."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from blindtaste.core import batches
from blindtaste.core.errors import some
from surveys.arms.imported import Imported, imported_list, imported_lists
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Algorithm

if TYPE_CHECKING:
    import pandas as pd


def people_lacking_lists(blueprint: Blueprint, people: "pd.DataFrame") -> dict[str, str]:
    """The first thing that each such person lacks, by the `user_id` of their row."""
    catalogue: set[str] = set()  # those of its items that the lists so far have named
    arm_column = blueprint.study.arm_column
    production_arms = {}
    if arm_column in people:
        production_arms = dict(zip(people["user_id"], people[arm_column], strict=True))

    reasons: dict[str, str] = {}
    for batch in batches.in_batches(people["user_id"]):
        imported = imported_lists(blueprint, batch)
        catalogue |= Catalogue(blueprint).known(items_in(imported) - catalogue)
        for algorithm in blueprint.with_source(Algorithm.Source.FILE):
            is_for_everyone = algorithm in blueprint.with_fixed_list
            if is_for_everyone and not first_fault(blueprint, imported, algorithm, "", catalogue):
                continue
            for user_id in batch:
                would_see_it = production_arms.get(user_id, algorithm.name) == algorithm.name
                if not would_see_it or user_id in reasons:
                    continue
                if reason := first_fault(blueprint, imported, algorithm, user_id, catalogue):
                    reasons[user_id] = reason
    return reasons


def items_in(imported: Imported) -> set[str]:
    return {
        key for lists in imported.values() for content in lists.values() for key in content.items
    }


def first_fault(
    blueprint: Blueprint,
    imported: Imported,
    algorithm: Algorithm,
    user_id: str,
    catalogue: set[str],
) -> str | None:
    for round_number in range(1, blueprint.study.rounds + 1):
        items = imported_list(blueprint, imported, algorithm, user_id, round_number).items
        if len(items) < blueprint.list_length:
            return too_short(algorithm, user_id, len(items), blueprint.list_length)
        if not catalogue.issuperset(items):
            unknown = [item for item in items if item not in catalogue]
            return not_in_catalogue(algorithm, user_id, unknown)
    return None


def too_short(algorithm: Algorithm, user_id: str, count: int, length: int) -> str:
    text = _("%(file)s: “%(name)s” has %(count)s of %(length)s items for user %(user)s.")
    return text % {
        "file": file_names(algorithm),
        "name": algorithm.name,
        "count": count,
        "length": length,
        "user": user_id or "*",
    }


def not_in_catalogue(algorithm: Algorithm, user_id: str, unknown: list[str]) -> str:
    text = _(
        "%(file)s: the list for user %(user)s has items that are not in the catalogue: %(items)s."
    )
    return text % {"file": file_names(algorithm), "user": user_id or "*", "items": some(unknown)}


def file_names(algorithm: Algorithm) -> str:
    return some(dataset.name for dataset in algorithm.datasets.all())
