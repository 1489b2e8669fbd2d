"""The page on which a stranger picks favourites, and its search."""

import csv
import io
import re

import pytest

from surveys.design.blueprint import Blueprint
from surveys.models import Item, Page, Shelf
from surveys.taking.item_search import keys_found
from tests.support.visitor import Visitor

# From the most popular down, so that only a better match can put a later one first.
TITLES = [
    "Superman (1978)",
    "Knocked Up (2007)",
    "Upside Down (2012)",
    "Matrix Reloaded, The (2003)",
    "Amazing Spider-Man, The (2012)",
    "Spider-Man 2 (2004)",
    "Up (2009)",
    "Matrix, The (1999)",
    "Spider-Man (2002)",
    "Schindler's List (1993)",
    "Amélie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    "哈利·波特与魔法石",
    "Fast & Furious",
    "The Thing",
    "!!!",
]
RANDOM = [{"name": name, "builtin": "random"} for name in ["one", "two"]]
HISTORY = {
    "files": {"history.csv": "user_id,item_id\nu1,399\nu2,399\nu1,250\n"},
    "offline": {"history": "history.csv"},
}


@pytest.fixture
def find(studies):
    catalogue = io.StringIO()
    csv.writer(catalogue).writerows([("item_id", "title"), *enumerate(TITLES)])
    files = {"items.csv": catalogue.getvalue()}
    blueprint = Blueprint(studies.draft(people=0, algorithms=RANDOM, files=files))
    return lambda query: [TITLES[int(key)] for key in keys_found(blueprint, query, 20)]


def picking(studies, count=3, rate=False, **options):
    study = studies.open(people=0, preferences={"count": count, "rate": rate}, **options)
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor


def field(key):
    return f"item-{Item.objects.get(key=key).pk}"


def ticks(page):
    return {name: box.checked[0] for name, box in page.fields.items() if box.checked}


def count_shown(page):
    return re.search(r'id="(missing|enough)">[^<]*<strong>(\d+)', page.html).groups()


def test_a_title_is_found_first_as_people_type_it(find):
    wanted = {
        "Schindler’s List": "Schindler's",
        "schindlers list": "Schindler's",
        "spiderman": "Spider-Man (2002)",
        "spider man": "Spider-Man (2002)",
        "the matrix": "Matrix, The",
        "MATRIX": "Matrix, The",
        "Matrix, The (1999)": "Matrix, The",
        "matrix 1999": "Matrix, The",
        "amelie": "Amélie",
        "le fabuleux destin d’amélie poulain": "Amélie",
        "哈利波特": "哈利",
        "哈利 波特": "哈利",
        "哈利・波特": "哈利",
        "魔法石": "哈利",
        "fast and furious": "Fast",
        "thing": "The Thing",
        "!!!": "!!!",
    }
    assert {query: find(query)[0][: len(start)] for query, start in wanted.items()} == wanted


def test_the_whole_title_comes_before_its_start_a_word_and_a_part_of_one(find):
    assert find("Up") == ["Up (2009)", "Upside Down (2012)", "Knocked Up (2007)", "Superman (1978)"]


def test_signs_are_no_wildcards(find):
    assert find("%") == find("_") == find("|") == []


def test_the_history_decides_what_is_offered_first(studies):
    offered = picking(studies, **HISTORY).page.lists[0]
    assert offered[:3] == ["Title 399", "Title 250", "Title 100"]


def test_the_history_orders_equal_matches_however_many_there_are(studies):
    found = picking(studies, **HISTORY).submit({"query": "title"}).lists[0]
    assert found[:3] == ["Title 399", "Title 250", "Title 100"]


def test_a_study_that_was_opened_without_a_shelf_offers_the_catalogues_order(studies):
    study = studies.open(people=0, preferences={"count": 1}, **HISTORY)
    Shelf.objects.all().delete()
    assert Visitor(studies.links(study)[0]).submit().lists[0][:2] == ["Title 100", "Title 101"]


def test_items_that_every_table_knows_are_offered_first(studies):
    algorithms = [{"name": name, "similar": f"{name}.csv"} for name in "ab"]
    files = {"a.csv": "item,other\n200,100\n300,100\n", "b.csv": "item,other\n300,100\n"}
    offered = picking(studies, algorithms=algorithms, files=files).page.lists[0]
    assert offered[:3] == ["Title 300", "Title 200", "Title 100"]


def test_paging_offers_every_item_once(studies):
    visitor = picking(studies, **HISTORY)
    pages = [visitor.submit({"page": number}).lists[0] for number in range(15)]
    assert sorted(title for page in pages for title in page) == [
        f"Title {key}" for key in range(100, 400)
    ]
    assert "Show others" not in visitor.page.text


def test_the_count_counts_down(studies):
    visitor = picking(studies, count=2)
    first = visitor.page
    second = visitor.submit({field("100"): "1", "search": "1"})
    third = visitor.submit({field("100"): "1", field("101"): "1", "search": "1"})
    counts = [count_shown(page) for page in [first, second, third]]
    assert counts == [("missing", "2"), ("missing", "1"), ("enough", "2")]


def test_the_same_search_again_commits_nothing(studies):
    visitor = picking(studies, count=1)
    visitor.submit({"query": "250", "search": "1"})
    visitor.submit({"query": "250", "search": "1", field("250"): "1"})
    assert not Page.objects.exists()


def test_a_search_for_a_picked_item_finds_it_ticked(studies):
    page = picking(studies).submit({"query": "title 100", field("100"): "1"})
    assert page.lists == [["Title 100"]]
    assert ticks(page) == {field("100"): "1"}


def test_a_rating_outlives_searches_until_it_is_unticked(studies):
    visitor = picking(studies, rate=True)
    rating = {field("100"): "2"}
    assert ticks(visitor.submit({"query": "250"} | rating)) == rating
    assert ticks(visitor.submit({"query": "251"} | rating)) == rating
    assert ticks(visitor.submit({"query": "252"})) == {}


def test_another_language_keeps_the_picks_and_the_page(studies):
    visitor = picking(studies, languages=["en", "zh-hans"])
    before = visitor.submit({"page": "2"})
    after = visitor.submit({"switch": "zh-hans", field("140"): "1"})
    assert after.lists == before.lists
    assert ticks(after) == {field("140"): "1"}
