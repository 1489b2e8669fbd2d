"""The ranking from which the popular arm takes its lists."""

from blindtaste.core.storage.stored_tables import load_table
from surveys.design.blueprint import Blueprint

# Ten rounds of the longest list, and the items that a person picked first.
POPULAR_RANKING_LENGTH = 1100


def popular_ranking(blueprint: Blueprint) -> list[str]:
    """The items from the most popular down: by the history, or else by the catalogue's order."""
    history = blueprint.study.dataset("history")
    if history is None:
        return blueprint.item_keys[:POPULAR_RANKING_LENGTH]
    uses = load_table(history).frame["item_id"].value_counts()
    uses = uses.reindex(blueprint.item_keys, fill_value=0)
    ranked = uses.sort_values(ascending=False, kind="stable")
    return ranked.index[:POPULAR_RANKING_LENGTH].tolist()
