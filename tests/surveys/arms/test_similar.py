"""Lists that are summed from item-to-item tables."""

import pytest

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from surveys.arms.similar import similar_list
from surveys.building import copying, deleting, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Exposure, Item, Neighbours, Participation
from tests.support.visitor import Visitor

NEAR = """item,other,score
100,110,0.5
100,111,0.4
100,101,0.9
100,113,0.1
101,111,0.3
101,112,0.6
101,100,0.9
102,121,0.3
102,120,0.3
102,130,0.3
"""
ALGORITHMS = [{"name": "near", "similar": "near.csv"}, {"name": "chance", "builtin": "random"}]
SUMMED = ["111", "112", "110"]  # for the picks 100 and 101


def options(files=None, **changes):
    usual = {"people": 0, "algorithms": ALGORITHMS, "list_length": 3, "preferences": {"count": 2}}
    return usual | {"files": {"near.csv": NEAR} | (files or {})} | changes


def list_of(study, picks, round_number=1):
    return similar_list(Blueprint(study), study.algorithms.get(name="near"), picks, round_number)


def pick(visitor, values):
    items = [item for item in Item.objects.all() if item.key in values]
    return visitor.submit({f"item-{item.pk}": values[item.key] for item in items})


def picked(studies, study, values):
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    pick(visitor, values)
    return visitor


def stored_lists(name="near"):
    exposures = Exposure.objects.filter(condition__algorithm__name=name)
    return [exposure.items for exposure in exposures]


def test_a_stranger_rates_the_highest_sums_without_their_picks(studies):
    visitor = picked(studies, studies.open(**options()), {"100": "1", "101": "1"})
    assert visitor.finish() == "complete"
    assert [[f"Title {key}" for key in SUMMED]] in [page.lists for page in visitor.seen]


def test_a_low_rating_counts_against(studies):
    study = studies.open(**options(preferences={"count": 2, "rate": True}))
    picked(studies, study, {"100": "5", "101": "1"})
    assert stored_lists() == [["110", "111", "113"]]


def test_a_later_round_takes_the_next_items_and_then_popular_ones(studies):
    picked(studies, studies.open(**options(rounds=2)), {"100": "1", "101": "1"})
    assert stored_lists() == [SUMMED, ["113", "102", "103"]]


def test_a_disliked_items_neighbours_come_after_the_popular_ones(studies):
    assert list_of(studies.open(**options()), {"101": 1}) == ["102", "103", "104"]


def test_a_tie_goes_to_the_more_popular_item(studies):
    files = {"history.csv": "user_id,item_id\nu1,130\nu2,130\nu1,121\n"}
    study = studies.open(**options(files, offline={"history": "history.csv"}))
    assert list_of(study, {"102": None}) == ["130", "121", "120"]


def test_two_tables_that_know_no_pick_give_one_list_marked_as_shared(studies):
    algorithms = [{"name": name, "similar": "near.csv"} for name in ["near", "twin"]]
    picked(studies, studies.open(**options(algorithms=algorithms)), {"104": "1", "105": "1"})
    lists = Exposure.objects.values_list("items", "shared")
    assert list(lists) == [(["100", "101", "102"], True)] * 2


def test_a_second_press_with_other_picks_changes_no_list(studies):
    visitor = picked(studies, studies.open(**options()), {"100": "1", "101": "1"})
    visitor.page = visitor.seen[-2]
    pick(visitor, {"102": "1", "103": "1"})
    assert stored_lists() == [SUMMED]


def test_somebody_who_leaves_too_few_items_ends_as_failed(studies):
    study = studies.open(**options(list_length=100, rounds=2))
    visitor = picked(studies, study, {str(key): "1" for key in range(100, 250)})
    assert visitor.page.outcome == "failed"
    assert not Participation.objects.get().holds_place


def test_a_preview_of_a_draft_gets_a_full_list(studies):
    preview = lifecycle.start_preview(studies.draft(**options()))
    visitor = Visitor(f"/p/{preview.token}/")
    visitor.submit()
    pick(visitor, {"104": "1", "105": "1"})
    assert stored_lists() == [["100", "101", "102"]]


def test_a_table_with_items_that_a_later_catalogue_lacks_stops_the_opening(studies):
    study = studies.draft(**options())
    Item.objects.filter(key="130").delete()
    with pytest.raises(Refusal, match="“near” has items that are not in the catalogue: 130"):
        lifecycle.open_study(study)


@pytest.mark.parametrize("way", ["download", "copy"])
def test_the_table_travels_with_the_study(studies, way):
    study = studies.draft(**options())
    other = studies.reload(study) if way == "download" else copying.copy(study, None)
    deleting.delete(study)
    lifecycle.open_study(other)
    assert list_of(other, {"100": None, "101": None}) == SUMMED


def test_a_replaced_or_deleted_table_leaves_nothing(studies, django_capture_on_commit_callbacks):
    studies.draft(**options())
    with django_capture_on_commit_callbacks(execute=True):
        study = studies.draft(**options({"near.csv": "item,other\n105,106\n"}))
    assert list(Neighbours.objects.values_list("key", "items")) == [("105", ["106"])]
    with django_capture_on_commit_callbacks(execute=True):
        deleting.delete(study)
    assert not Dataset.objects.exists()


def test_a_rehearsal_shares_the_table(studies):
    study = studies.draft(**options())
    studies.command("simulate", study.slug)
    assert list_of(study.rehearsal, {"100": None, "101": None}) == SUMMED
