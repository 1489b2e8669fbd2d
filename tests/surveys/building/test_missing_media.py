"""What a researcher hears about the cards before opening."""

import pytest

from surveys.building import checks, giveaways, readiness
from surveys.design.blueprint import Blueprint
from tests.support.media import picture, sound, zipped

LISTS = {"alpha-mf.csv": "item_id\n1\n2\n", "beta-knn.csv": "item_id\n3\n4\n"}


def catalogue(column, *cells):
    rows = [f"{key},Title {key},{cell}\n" for key, cell in enumerate(cells, 1)]
    return {"items.csv": "".join([f"item_id,title,{column}\n", *rows])}


def blueprint_of(studies, tables, media=None, **content):
    if media:
        tables = tables | {"m.zip": zipped(media)}
        content["media"] = "m.zip"
    return Blueprint(studies.draft(people=0, arms=2, files=LISTS | tables, **content))


POSTERS = catalogue("image", "a.png", "b.png", "a.png", "a.png", "c.png")
PRICES = catalogue("price", 1, 2, 3, 4)


def test_a_missing_file_of_a_listed_item_is_a_problem_and_another_a_warning(studies):
    blueprint = blueprint_of(studies, POSTERS, {"a.png": picture()})
    (problem,) = readiness.problems_in_files(blueprint)
    (warning,) = readiness.warnings_in_files(blueprint)
    assert problem.text.endswith(": b.png (image of item 2).")
    assert warning.endswith("in no list: c.png (image of item 5).")


def test_a_file_of_the_wrong_sort_is_missing(studies):
    media = {f"{key}.wav": sound() for key in "123"} | {"4.wav": picture()}
    blueprint = blueprint_of(studies, PRICES, media, patterns={"audio": "{item_id}.wav"})
    (problem,) = readiness.problems_in_files(blueprint)
    assert problem.text.endswith(": 4.wav (audio of item 4).")


def test_file_names_with_no_media_at_all_are_only_a_warning(studies):
    blueprint = blueprint_of(studies, POSTERS)
    assert [*checks.problems(blueprint), *readiness.problems_in_files(blueprint)] == []
    (warning,) = readiness.warnings_in_files(blueprint)
    assert "no media" in warning
    assert blueprint.usual_presentation.layout == "list"


def test_items_with_no_file_of_their_id_are_named(studies):
    blueprint = blueprint_of(studies, PRICES, {f"{key}.png": picture() for key in "124"})
    assert readiness.warnings_in_files(blueprint) == [
        "No media file is named after these items, or several folders have one: 3 (image)."
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            {"show": ["Price", "cost"]},
            "lacks: cost. Of its columns, these were kept: item_id, price, title.",
        ),
        ({"patterns": {"link": "https://example.org/{slug}"}}, "lacks: slug."),
        ({"patterns": {"audio": "{item_id}.wav"}}, "has no media"),
    ],
)
def test_what_the_cards_cannot_be_made_from_is_a_problem(studies, content, message):
    (problem,) = checks.problems(blueprint_of(studies, PRICES, **content))
    assert message in problem.text


def test_lists_must_agree_on_a_column_that_is_shown(studies):
    tables = {"alpha-mf.csv": "title,match\nUp,90%\n", "beta-knn.csv": "title,match\nUp,40%\n"}
    (problem,) = checks.problems(blueprint_of(studies, tables, catalogue=None, show=["match"]))
    assert "“Up” different values of “match”" in problem.text


def test_one_lists_badge_must_not_appear_in_another(studies):
    tables = {
        "alpha-mf.csv": "item_id,title,badge\n1,Up,Top pick\n",
        "beta-knn.csv": "item_id,title\n1,Up\n",
    }
    (problem,) = checks.problems(blueprint_of(studies, tables, catalogue=None))
    assert "“Up” different values of “badges”" in problem.text


def test_a_catalogue_stored_without_its_columns_must_be_imported_again(studies):
    study = blueprint_of(studies, PRICES, show=["price"]).study
    study.datasets.update(details={"by_popularity": False})
    (problem,) = checks.problems(Blueprint(study))
    assert "items.csv" in problem.text
    assert "Import it again" in problem.text


LENGTHS = {"length": {"short": {"list_length": 1}, "long": {"list_length": 2}}}


@pytest.mark.parametrize(
    ("tables", "content", "message"),
    [
        (
            catalogue("badges", "New", "New", "", ""),
            {},
            "badge differs by algorithm: alpha-mf 100%, beta-knn 0%",
        ),
        (catalogue("audio", "https://a.org/1", "", "", ""), {}, "with audio differs"),
        (catalogue("link", *["https://a.org/beta-knn/1"] * 4), {}, "a level: beta-knn."),
        (catalogue("badges", *["Short"] * 4), {"factors": LENGTHS}, "a level: Short."),
        (PRICES, {"factors": LENGTHS, "instructions": "A long list."}, "name a level: long."),
    ],
)
def test_a_giveaway_is_named(studies, tables, content, message):
    (warning,) = giveaways.warnings(blueprint_of(studies, tables, **content))
    assert message in warning


def test_what_a_factor_means_is_no_giveaway(studies):
    tables = PRICES | {"beta-knn.csv": "item_id,context\n3,For you\n4,For you\n1,For you\n"}
    algorithms = [
        {"name": name, "lists": f"{name}.csv", "levels": {"why": level}}
        for name, level in [("alpha-mf", "bare"), ("beta-knn", "headed")]
    ]
    blueprint = blueprint_of(studies, tables, factors=LENGTHS, algorithms=algorithms)
    assert giveaways.warnings(blueprint) == []


def test_a_page_is_a_giveaway_and_so_is_its_address(studies):
    algorithms = [
        {"name": "alpha-mf", "lists": "alpha-mf.csv"},
        {"name": "chat", "page": "https://example.org/chat/"},
    ]
    seen, named = giveaways.warnings(blueprint_of(studies, PRICES, algorithms=algorithms))
    assert "People see the address" in seen
    assert named.endswith(": chat.")
