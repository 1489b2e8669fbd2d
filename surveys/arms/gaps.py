"""Finds the people who could not be shown all their lists."""

from typing import Any

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.storage import batches
from surveys.arms import imported
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm


def people_lacking_lists(blueprint: Blueprint, people: Any) -> dict[str, str]:
    """Why each of these people (a frame with `user_id`) could not be shown all their lists."""
    known, study = set(blueprint.item_keys), blueprint.study
    arms = (
        dict(zip(people["user_id"], people[study.arm_column], strict=True))
        if study.arm_column in people
        else {}
    )
    reasons: dict[str, str] = {}
    for batch in batches.in_batches(people["user_id"]):
        found = imported.imported_lists(blueprint, batch)
        for algorithm in blueprint.with_source(Algorithm.Source.FILE):
            for user_id in (
                user_id for user_id in batch if arms.get(user_id, algorithm.name) == algorithm.name
            ):
                for number in range(1, study.rounds + 1):
                    items = imported.imported_list(
                        blueprint, found, algorithm, user_id, number
                    ).items
                    if len(items) < blueprint.list_length or not known.issuperset(items):
                        reasons.setdefault(
                            user_id, list_fault(blueprint, algorithm, user_id, items, known)
                        )
    return reasons


def list_fault(
    blueprint: Blueprint, algorithm: Algorithm, user_id: str, items: list[str], known: set[str]
) -> str:
    files = some(dataset.name for dataset in algorithm.datasets.all())
    values = {
        "name": algorithm.name,
        "file": files,
        "user": user_id or "*",
        "count": len(items),
        "length": blueprint.list_length,
    }
    if len(items) < blueprint.list_length:
        return (
            _("%(file)s: “%(name)s” has %(count)s of %(length)s items for user %(user)s.") % values
        )
    unknown = some(item for item in items if item not in known)
    return _(
        "%(file)s: the list for user %(user)s has items that are not in the catalogue: %(items)s."
    ) % (values | {"items": unknown})
