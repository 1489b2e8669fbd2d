"""What is made of a live recommender's reply."""

import gzip
import json

import pytest

from surveys.arms import endpoints
from surveys.arms.replies import Fault, parse

CATALOGUE = {"1", "2", "3", "300"}


def read(reply, length=2):
    return parse(json.dumps(reply).encode(), length, CATALOGUE)


def test_rows_are_counted_together_and_an_item_stays_in_its_first():
    rows = [{"title": "New", "items": [1, 2]}, {"title": "Old", "items": [2, 3, 300]}]
    content = read({"rows": rows}, length=3)
    assert (content.items, content.rows) == (["1", "2", "3"], ["New", "New", "Old"])


@pytest.mark.parametrize("nothing", [None, []])
def test_rows_may_come_with_nothing_for_items(nothing):
    assert read({"items": nothing, "rows": [{"title": "New", "items": [1, 2]}]}).items == ["1", "2"]


def test_a_plain_list_has_no_rows_explanations_or_own_items():
    content = read({"items": [1, {"item_id": "2"}]})
    assert (content.rows, content.explanations, content.own_items) == ([], [], {})


def test_a_catalogue_item_keeps_its_details():
    assert read({"items": [{"item_id": 1, "title": "Another name"}, 2]}).own_items == {}


def test_a_title_is_never_taken_for_an_id():
    assert read({"items": [{"title": "300"}, 300]}).items == ["own:300", "300"]


def test_a_subtitle_tells_two_items_of_one_title_apart():
    items = [{"title": "Dune", "subtitle": year} for year in (1984, 2021)]
    described = read({"items": items}).own_items.values()
    assert [item["subtitle"] for item in described] == ["1984", "2021"]


def test_an_own_item_keeps_its_id():
    assert list(read({"items": [{"item_id": "x9", "title": "Heat"}, 1]}).own_items) == ["x9"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"rows": [{"title": "One", "items": [1]}, {"title": "Two", "items": [1]}]}, "short list"),
        ({"items": [1, {"item_id": "x9", "description": "No title"}]}, "unknown item"),
        ({"rows": [{"items": [1, 2]}]}, "bad reply"),
        ({"rows": [[1, 2]]}, "bad reply"),
        ({"items": [1, {"title": " "}]}, "bad reply"),
        ({"items": [1, {"title": ["Heat"]}]}, "bad reply"),
        ({"items": [1, {"title": "Heat", "description": "\0"}]}, "bad reply"),
        ({"items": [1, {"title": "\ud83d"}]}, "bad reply"),
        ({"items": "12"}, "bad reply"),
        ([1, 2], "bad reply"),
    ],
)
def test_a_faulty_reply_is_refused_with_its_cause(reply, cause):
    with pytest.raises(Fault, match=cause):
        read(reply)


def test_the_size_limit_holds_after_unpacking():
    with pytest.raises(Fault, match="too large"):
        endpoints.unzipped(gzip.compress(b" " * (endpoints.MAX_REPLY_BYTES + 1)))


def test_what_is_not_gzip_is_a_bad_reply():
    with pytest.raises(Fault, match="bad reply"):
        endpoints.unzipped(b'{"items": []}')
