"""What a catalogue's columns become on the cards, also after a download or anonymising."""

import pytest

from blindtaste.core.errors import Refusal
from blindtaste.core.tables.sources import Source
from surveys.design import addresses
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.design.shown_lists import Field
from surveys.models import Item, RankedList
from surveys.models.schemas import ListDetails
from surveys.privacy.anonymising import anonymise
from surveys.readers import recommendations
from surveys.taking import closing, item_cards
from tests.support.files import source_of

RICH = (
    "movieId,title,Director,Release Year,genres,plays,link,text,badges,Unit Price,poster_path\n"
    '1,One,Ann,1999,A|B,"1,200",https://example.org/1,Once upon a time,New|Top pick,€9,/a b.jpg\n'
    '2,Two,,2001,B,"2,000,000",javascript:alert(1),,,,\n'
)
NAMING = {
    "show": ["unit_price", "year", "PLAYS", "director"],
    "patterns": {"image": "https://example.org/{movieId}{poster_path}"},
}


def two_items(catalogue, **content):
    lists = {"alpha-mf.csv": "item_id\n1\n2\n", "beta-knn.csv": "item_id\n2\n1\n"}
    return {"people": 0, "arms": 2, "files": {"items.csv": catalogue, **lists}, **content}


def cards_of(study):
    blueprint = Blueprint(study)
    items = item_cards.items_by_key(blueprint, Catalogue(blueprint).in_order())
    return item_cards.cards_of_items(blueprint, items.values())


def test_a_card_has_its_link_text_and_badges_and_no_column_unasked(studies):
    study = studies.draft(**two_items(RICH))
    card = cards_of(study)["1"]
    assert (card.link, card.badges, card.fields) == (
        "https://example.org/1",
        ["New", "Top pick"],
        [],
    )
    assert card.subtitle == "Ann · 1999"
    assert card.has_text
    assert item_cards.full_text(Blueprint(study), "1") == "Once upon a time"


def test_only_a_web_address_is_a_link(studies):
    assert cards_of(studies.draft(**two_items(RICH)))["2"].link == ""


def test_show_and_patterns_name_any_column_in_any_spelling(studies):
    one, two = map(cards_of(studies.draft(**two_items(RICH, **NAMING))).get, "12")
    values = ["€9", "1999", "1,200", "Ann"]
    assert one.fields == list(map(Field, NAMING["show"], values))
    assert one.subtitle == ""
    assert (one.image, two.image) == ("https://example.org/1/a%20b.jpg", "")


@pytest.mark.parametrize("content", [{}, NAMING])
def test_a_download_gives_the_same_cards_in_the_same_order(studies, content):
    study = studies.draft(**two_items(RICH, **content))
    again = studies.reload(study)
    assert cards_of(again) == cards_of(study)
    assert (
        Catalogue(Blueprint(again)).first(9) == Catalogue(Blueprint(study)).first(9) == ["2", "1"]
    )


def test_a_download_shows_no_column_that_was_given_no_role(studies):
    catalogue = {"file": "items.csv", "columns": {"link": "", "text": "", "subtitle": ""}}
    study = studies.draft(**two_items(RICH) | {"catalogue": catalogue})
    card = cards_of(studies.reload(study))["1"]
    assert (card.link, card.has_text, card.subtitle) == ("", False, "1999")


def test_a_video_column_of_flags_is_one_like_any_other(studies):
    study = studies.draft(**two_items("id,title,video\n1,A,False\n2,B,True\n", show=["video"]))
    card = cards_of(study)["2"]
    assert (card.video, card.fields) == ("", [Field("video", "True")])


def test_columns_past_the_limits_are_not_kept(studies):
    header = ",".join(["id", "title", "long", *(f"c{number}" for number in range(101))])
    rows = [",".join([key, key, "x" * 1001, *["y"] * 101]) for key in "12"]
    studies.draft(**two_items("\n".join([header, *rows])))
    assert list(Item.objects.get(key="1").further) == [f"c{number}" for number in range(100)]


def test_lists_with_titles_carry_their_columns_through_a_download(studies):
    files = {
        "alpha-mf.csv": "title,price,badges,popularity\nUp,3,New,9\nHeat,4,,8\n",
        "beta-knn.csv": "title,price\nJaws,5\nRan,6\n",
    }
    show = ["price", "popularity"]
    study = studies.draft(people=0, arms=2, catalogue=None, files=files, show=show)
    cards = cards_of(study)
    (up,) = [card for card in cards.values() if card.title == "Up"]
    assert (up.badges, up.fields) == (["New"], [Field("price", "3"), Field("popularity", "9")])
    assert cards_of(studies.reload(study)) == cards


def test_anonymising_keeps_the_items_and_no_column_about_their_users(studies):
    lists = "user_id,item_id,title,audio,age\nu000,3,C,https://example.org/3,41\nu000,1,One,,41\n"
    files = {"items.csv": RICH, "alpha-mf.csv": lists, "beta-knn.csv": lists}
    study = studies.open(people=1, arms=2, files=files, **NAMING)
    before = cards_of(study)
    closing.close_study(study)
    anonymise(study)
    assert cards_of(study) == before
    assert before["3"].audio == "https://example.org/3"
    assert Item.objects.get(key="3").further == {}


@pytest.mark.parametrize("cell", [".evil.example/a", "@evil.example/a", ":8000/a", "\\evil"])
def test_a_cell_cannot_change_the_host(cell):
    assert not any(addresses.target_of_pattern("https://example.org{path}", lambda name: cell))


def test_a_cell_cannot_make_an_address_of_a_files_name():
    assert (
        addresses.target_of_pattern("{path}.jpg", lambda name: "https://evil.example/a").address
        == ""
    )


@pytest.mark.parametrize(
    "pattern",
    ["javascript:{id}", "https://{id}/a", "https://cdn{id}.org/a", "a/{id}", "https://a.org"],
)
def test_a_pattern_that_is_no_safe_link_is_refused(pattern):
    with pytest.raises(Refusal, match="cannot be used"):
        addresses.check_pattern("link", pattern)


def read_rows(text):
    (table,) = recommendations.read_lists(source_of(text)).values()
    return " ".join(table.optional("row") + table.frame["item_id"])


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("row,item_id,rank\nZ,2,2\nZ,1,1\nA,3,1\nA,1,2\n", "Z1 Z2 A3 A1"),
        ("row,item_id,rank\nA,4,4\nZ,1,1\nA,3,3\nZ,2,2\n", "Z1 Z2 A3 A4"),
        ("row,item_id,score\nZ,1,1\nZ,2,2\nA,3,9\n", "Z2 Z1 A3"),
        ("user,row,item,rank\nu,Z,1,1\nu,A,2,1\nv,A,3,1\nv,Z,4,1\n", "Z1 A2 A3 Z4"),
        ("user,row,items\nu,Z,1 2\nu,A,3 1\n", "Z1 Z2 A3 A1"),
        ("row,item_1,item_2\nZ,1,2\nA,3,4\n", "Z1 Z2 A3 A4"),
        ("user,row,item,rank\nu,1990,1,1\nu,1990,2,2\nu,1980,3,1\n", "19901 19902 19803"),
        ("row,item_id,rank\n1,7,2\n2,8,1\n", "8 7"),
        ("user,row,item\nu,1,7\nu,2,8\nv,1,9\nv,2,7\n", "7 8 9 7"),
        ("user,video,rank\nu,7,2\nu,8,1\n", "8 7"),
    ],
)
def test_rows_keep_their_order_and_a_row_number_is_no_label(text, order):
    assert read_rows(text) == order


def test_an_item_twice_in_one_row_is_refused():
    with pytest.raises(Refusal, match="appears twice"):
        read_rows("user,row,item\nu,A,1\nu,A,1\n")


def test_rows_are_stored_and_downloaded(studies):
    lists = "row,item_id,rank\nNew,100,1\nNew,101,2\nOld,100,1\n"
    study = studies.draft(people=0, arms=2, files={"alpha-mf.csv": lists})
    (dataset,) = studies.reload(study).algorithms.get(name="alpha-mf").files()
    stored = RankedList.objects.get(dataset=dataset)
    assert (stored.items, stored.rows) == (["100", "101", "100"], ["New", "New", "Old"])
    assert ListDetails.of(dataset).in_rows


PERSONAL = "user_id,item_id,title,text\nu000,1,One,For Ann\nu001,2,Two,For Bob\n"


def test_a_text_in_personal_lists_is_not_the_items(studies):
    studies.draft(people=2, arms=1, catalogue=None, files={"alpha-mf.csv": PERSONAL})
    assert set(Item.objects.values_list("text", flat=True)) == {""}


def test_one_that_is_stated_is_kept_and_downloaded(studies):
    lists = {"file": "own.csv", "columns": {"text": "text"}}
    algorithms = [{"name": "own", "lists": lists}]
    study = studies.draft(
        people=2, algorithms=algorithms, catalogue=None, files={"own.csv": PERSONAL}
    )
    assert item_cards.full_text(Blueprint(studies.reload(study)), "1") == "For Ann"


def test_a_header_too_long_to_store_with_each_item_is_not_kept(studies):
    studies.draft(**two_items(f"item_id,title,price,{'x' * 101}\n1,One,9,a\n2,Two,8,b\n"))
    assert Item.objects.get(key="1").further == {"price": "9"}


def rows_in(text):
    (table,) = recommendations.read_lists(Source("lists.csv", text.encode())).values()
    return table.frame["row"].tolist()


def test_a_rows_title_comes_before_its_number():
    assert rows_in("item_id,row,row_title\n1,1,New\n2,1,New\n3,2,Top\n") == ["New", "New", "Top"]


def test_a_no_break_space_does_not_split_a_row():
    assert rows_in("row,item_id\nFor you,1\nFor\xa0you,2\n") == ["For you"] * 2


def test_labels_from_merged_cells_are_refused():
    with pytest.raises(Refusal, match=r"row 3.*“row” is empty"):
        rows_in("user_id,row,item_id\nann,New,1\nann,,2\nann,Top,3\n")


@pytest.mark.parametrize(
    ("cells", "badges"),
    [(["True", "False"], []), (['"1,000 sold, 4.5/5"', "New"], ["1,000 sold", "4.5/5"])],
)
def test_badges_are_no_flags_and_keep_their_numbers(studies, cells, badges):
    studies.draft(**two_items("item_id,title,badge\n1,One,{}\n2,Two,{}\n".format(*cells)))
    assert Item.objects.get(key="1").badges == badges


def test_na_is_no_price_but_may_be_a_country(studies):
    studies.draft(**two_items("item_id,title,price,country\n1,One,NA,NA\n2,Two,€8,DE\n"))
    assert Item.objects.get(key="1").further == {"country": "NA"}
