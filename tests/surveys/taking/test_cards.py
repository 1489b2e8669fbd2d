"""What a card shows in each condition, its full text, and items that stand in two rows."""

import re

import pandas as pd
import pytest

from blindtaste.core.errors import Refusal
from surveys.building import giveaways, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, handle_of
from tests.support.services import ROOT
from tests.support.visitor import Visitor

MEDIA = str(ROOT / "examples/designs/data/media")
DETAILED = "item_id,title,genres,text,price,margin\n" + "".join(
    f"{n},Title {n},Noir,Text of {n},€{n},secret\n" for n in range(100, 300)
)
TWO_ROWS = "row,item_id\nNew,100\nNew,101\nLoved,100\nLoved,102\n"


def first_list_page(studies, **content):
    visitor = Visitor(studies.links(studies.open(people=0, **content))[0])
    visitor.submit()
    return visitor


def list_pages(studies, **content):
    visitor = first_list_page(studies, **content)
    assert visitor.finish() == "complete"
    return [page for page in visitor.seen if page.lists]


def test_what_a_level_names_in_show_is_only_on_its_cards(studies):
    factors = {"detail": {"rich": {"show": ["Price", "genres"]}, "bare": {}}}
    pages = list_pages(studies, arms=1, factors=factors, files={"items.csv": DETAILED})
    words = ["Price €100", "Noir", "secret"]
    seen = {tuple(word in page.text for word in words) for page in pages}
    assert seen == {(True, True, False), (False, False, False)}


def test_a_full_text_opens_only_for_the_persons_own_items(studies):
    visitor = first_list_page(studies, arms=2, design="between", files={"items.csv": DETAILED})
    page = visitor.page
    key = page.lists[0][0].split()[1]
    assert f"Text of {key}" not in page.html
    assert f"Text of {key}" in visitor.get(page.link + re.search(r"read/\w+/", page.html)[0]).text
    assert visitor.get(f"{page.link}read/{handle_of('299')}/").status == 404


@pytest.mark.parametrize(
    ("description", "lead"),
    [
        ("word " * 40, "word " * 13 + "word…"),
        ("字" * 141, "字" * 70 + "…"),
        ("one, " * 40, "one, " * 13 + "one…"),
    ],
    ids=["at a space", "with no spaces", "after a comma"],
)
def test_a_long_description_folds(description, lead):
    card = Card("Title", description=description)
    assert card.lead == lead
    assert "<details" in card.html


def test_an_item_in_two_rows_is_in_a_plain_list_once(studies):
    factors = {"look": {"rows": {"layout": "rows"}, "list": {"layout": "list"}}}
    pages = list_pages(studies, arms=1, factors=factors, files={"alpha-mf.csv": TWO_ROWS})
    seen = {("Loved" in page.text, " ".join(page.lists[0]).replace("Title ", "")) for page in pages}
    assert seen == {(True, "100 101 100 102"), (False, "100 101 102")}


def test_an_item_in_two_rows_is_one_hit(studies):
    (studies.folder / "a.csv").write_text(TWO_ROWS.replace("\n", ",u\n").replace("id,u", "id,user"))
    (studies.folder / "holdout.csv").write_text("user_id,item_id\nu,100\n")
    out = studies.folder / "out.csv"
    holdout = studies.folder / "holdout.csv"
    studies.command("list_metrics", studies.folder / "a.csv", "--holdout", holdout, "--out", out)
    assert pd.read_csv(out).set_index("measure")["value"]["recall"] == 1


def test_uploaded_images_make_the_grid_the_default_and_opening_fixes_it(studies):
    items = "item_id,title,image\n" + "".join(f"{n},T {n},cover-1.webp\n" for n in range(100, 300))
    study = studies.open(people=0, arms=2, files={"items.csv": items}, media=MEDIA)
    assert study.layout == "grid"
    assert Blueprint(studies.draft(slug="plain")).usual_presentation.layout == "list"


def test_a_study_does_not_open_while_a_listed_items_file_is_missing(studies):
    items = "item_id,title,image\n" + "".join(f"{n},T {n},{n}.png\n" for n in range(100, 300))
    study = studies.draft(people=0, arms=2, files={"items.csv": items}, media=MEDIA)
    with pytest.raises(Refusal, match=r"100.png \(image of item 100\)"):
        lifecycle.open_study(study)


IN_TWO_ROWS = {"alpha-mf.csv": "item_id,row\n100,F\n101,F\n100,S\n101,S\n102,S\n103,S\n104,T\n"}


def test_without_rows_an_items_repeats_do_not_shorten_its_list(studies):
    study = studies.open(people=0, arms=2, files=IN_TWO_ROWS, list_length=4, layout="grid")
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    assert [len(page.lists[0]) for page in visitor.seen if page.lists] == [4, 4]


def test_an_arm_with_no_rows_among_rows_is_named(studies):
    study = studies.draft(people=0, arms=2, files=IN_TWO_ROWS, layout="rows")
    assert (
        "no labelled rows, while others do: beta-knn." in giveaways.warnings(Blueprint(study))[-1]
    )
