"""Small files with invented rows, each shaped like a real one that was once misread or refused."""

import re
import shutil
from html import unescape

import pandas as pd
import pytest
from django.core.management import CommandError

from blindtaste.core.errors import Refusal
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from panels.files import read_panel, read_population
from surveys.models import Item, RankedList, Study
from surveys.readers import user_data
from surveys.readers.catalogue import item_details, read_catalogue
from tests.support.files import HARD_FILES, lists_in, source_of
from tests.support.visitor import Visitor

FIRST_THREE = ["Harbour Lights", "The Glass Orchard", "Winter Post"]


def hard(path):
    return Source.from_path(HARD_FILES / path)


def load(studies, folder):
    printed = studies.command("load_study", HARD_FILES / folder / "study.yaml")
    return Study.objects.get(), printed


def list_pages(studies, folder):
    """What the first participant is shown of each list."""
    study, _printed = load(studies, folder)
    studies.command("open_study", study.slug)
    study.refresh_from_db()
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    return [page for page in visitor.seen if page.lists]


def titles_shown(pages):
    return sorted(page.lists[0] for page in pages)


def words_on(pages):
    """Those of each page, as a reader sees them."""
    return [" ".join(unescape(re.sub("<[^>]+>", " ", page.html)).split()) for page in pages]


def analysed(studies, folder, *flags):
    printed = studies.command("analyze", HARD_FILES / folder, "--out", studies.folder, *flags)
    return pd.read_csv(studies.folder / "scores.csv").set_index("algorithm"), printed


def measured(studies, folder, *arguments):
    paths = [HARD_FILES / folder / name if "." in name else name for name in arguments]
    printed = studies.command("list_metrics", *paths, "--out", studies.folder / "out.csv")
    figures = pd.read_csv(studies.folder / "out.csv").set_index(["algorithm", "measure"])
    return figures["value"], printed


def test_a_grid_from_google_forms_keeps_its_first_algorithm(studies):
    scores, _printed = analysed(studies, "bracket-headers-drop-an-algorithm")
    assert set(scores.index) == {"als", "knn", "popular"}
    assert scores["estimate"].idxmax() == "als"
    assert scores.loc["als", "estimate"] == pytest.approx(4.31, abs=0.005)


def test_an_algorithms_name_picks_its_sheet(studies):
    pages = list_pages(studies, "sheet-per-algorithm")
    assert titles_shown(pages) == [FIRST_THREE, ["Small Engines", "Paper Kites", "Low Tide"]]


def test_two_arms_from_one_sheet_are_named_before_opening(studies):
    shutil.copytree(HARD_FILES / "sheet-per-algorithm", studies.folder, dirs_exist_ok=True)
    study_file = studies.folder / "study.yaml"
    study_file.write_text(
        study_file.read_text().replace("recs.xlsx", "{file: recs.xlsx, sheet: als}")
    )
    assert re.search("Warning: .*als.*knn", studies.command("load_study", study_file))


def test_previews_in_qualtrics_are_no_people(studies):
    scores, printed = analysed(studies, "qualtrics-previews-counted")
    assert "12 people analysed" in printed
    assert scores["estimate"].round(2).to_dict() == {"als": 4.75, "knn": 2.58}
    assert "Left out 4, a preview or a test: rows 4, 5, 6, 7." in printed
    assert "left out as a preview or a test: 4" in (studies.folder / "report.html").read_text(
        "utf-8"
    )


def test_users_without_a_list_count_as_zero(studies):
    files = ["full.csv", "picky.csv", "--holdout", "holdout.csv"]
    figures, printed = measured(studies, "users-without-a-list", *files)
    assert figures["picky", "ndcg"] == pytest.approx(1 / 3)
    assert re.search("Note: .*no list.*picky 2", printed)


def test_a_list_of_ids_in_one_cell(studies):
    files = ["als.csv", "knn.csv", "--holdout", "holdout.csv"]
    figures, _printed = measured(studies, "list-packed-in-one-cell", *files)
    assert figures["als", "hit_rate"] == 1
    assert figures["knn", "hit_rate"] == 1
    assert lists_in(hard("list-packed-in-one-cell/als.csv"))["u1"] == ["11", "12", "13"]


def test_a_list_of_titles_in_one_cell(studies):
    load(studies, "list-packed-in-one-cell")
    assert sorted(RankedList.objects.filter(user_id="u1").values_list("items", flat=True)) == [
        ["Harbour Lights", "Winter Post", "Low Tide"],
        ["Small Engines", "Paper Kites", "The Glass Orchard"],
    ]


def test_one_title_may_be_two_items(studies):
    pages = words_on(list_pages(studies, "same-title-other-item"))
    details = [re.findall(r"(?:Hello|Hurt) (\D+ · \d{4})", page) for page in pages]
    assert sorted(details) == [
        ["Mira Vale · 2015", "Old Copper · 2002"],
        ["The Lantern Club · 1984", "North Quay · 1994"],
    ]


def test_a_panels_total_is_nobody_and_case_makes_no_stratum(studies):
    study, printed = load(studies, "panel-total-row-and-case")
    studies.command("open_study", study.slug)
    assert load_table(study.panel.people).frame["user_id"].tolist() == [
        "u1",
        "u2",
        "u3",
        "u4",
        "u5",
    ]
    assert set(study.participations.values_list("stratum__label", flat=True)) == {
        "France",
        "Germany",
    }
    assert "Left out 1, a total: row 7." in printed
    assert "germany → Germany" in printed


def test_genres_with_spaces_or_slashes(studies):
    files = ["a.csv", "b.csv", "--catalogue", "catalogue.csv"]
    figures, _printed = measured(studies, "genres-with-spaces-or-slashes", *files)
    assert figures["a", "diversity"] == pytest.approx(1 / 3)
    assert figures["b", "diversity"] == pytest.approx(1 / 3)


def test_recboles_categories(studies):
    files = ["lists.csv", "--catalogue", "films.item"]
    figures, _printed = measured(studies, "recbole-categories", *files)
    assert figures["lists", "diversity"] == pytest.approx(2 / 3)


def test_genres_as_json(studies):
    pages = " ".join(words_on(list_pages(studies, "genres-as-json")))
    assert "Harbour Lights Drama · Romance" in pages
    assert '"name"' not in pages


def test_a_quotation_mark_in_a_tsv_file_is_text(studies):
    load(studies, "tsv-quotes")
    assert list(Item.objects.order_by("key").values_list("title", flat=True)) == [
        '"Lucky" Sam Ortega',
        '"Never again, says the mayor',
        "Winter Post",
        'The 12" Sessions',
        "Low Tide",
    ]


def test_html_entities_are_read_as_their_characters_and_escaped_again(studies):
    pages = list_pages(studies, "html-entities-in-titles")
    assert titles_shown(pages)[0] == ["Salt & Cedar", "The Baker's Year", "Winter Post"]
    assert any("Salt &amp; Cedar" in page.html for page in pages)


def test_author_year_and_cover_are_shown(studies):
    pages = list_pages(studies, "pictures-and-years-passed-over")
    assert "Harbour Lights Mara Quill · 2000" in " ".join(words_on(pages))
    assert any('src="https://example.org/0.jpg"' in page.html for page in pages)


TITLES = {
    "gb18030": ["霸王别姬", "让子弹飞", "这个杀手不太冷"],
    "big5": ["霸王別姬", "臥虎藏龍", "那些年我們一起追的女孩"],
    "cp950": ["海角七號", "悲情城市", "一一"],
    "shift_jis": ["千と千尋の神隠し", "七人の侍", "東京物語"],
    "cp949": ["기생충", "올드보이", "살인의 추억"],
    "windows-1250": ["Człowiek z żelaza", "Ostře sledované vlaky", "Dzień świra"],
    "windows-1251": ["Брат", "Иван Васильевич меняет профессию", "Солярис"],
}


def late_titles(encoding, /, **settings):
    titles = [*(f"English title {number}" for number in range(800)), *TITLES[encoding]]
    return source_of("\n".join(["title", *titles]).encode(encoding), **settings)


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "cp950", "shift_jis", "cp949"])
def test_east_asian_text_after_800_english_rows_is_read_right(encoding):
    source = late_titles(encoding)
    assert lists_in(source)[""][-3:] == TITLES[encoding]
    assert TITLES[encoding][0] in source.account.doubts[0]


@pytest.mark.parametrize("encoding", TITLES)
def test_any_encoding_is_read_right_once_it_is_set(encoding):
    source = late_titles(encoding, encoding=encoding)
    assert lists_in(source)[""][-3:] == TITLES[encoding]
    assert source.account.doubts == []


@pytest.mark.parametrize("encoding", ["windows-1250", "windows-1251"])
def test_a_guessed_encoding_is_shown_before_anything_is_kept(studies, encoding):
    study = studies.draft()
    file = studies.folder / "alpha-mf.csv"
    file.write_bytes(late_titles(encoding).data)
    lists_before = RankedList.objects.count()
    printed = studies.command("add_file", study.slug, "lists", file, "--dry-run")
    assert re.search("is not Unicode, and was taken for .*“.+”.*set its encoding", printed)
    assert RankedList.objects.count() == lists_before


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("row-per-user-lists/brackets.csv", {"u1": "11 12 13", "u2": "12 14 15"}),
        ("row-per-user-lists/spaces.csv", {"u1": "11 12 13", "u2": "12 14 15"}),
        ("row-per-user-lists/headerless.csv", {"901": "11 12 13", "902": "12 14 15"}),
        ("row-per-user-lists/spark.json", {"1": "11 12", "2": "13 11"}),
        ("json-keyed-by-user/one-line.json", {"u1": "11 12", "u2": "13 11"}),
        ("json-keyed-by-user/pretty.json", {"u1": "11 12", "u2": "13 11"}),
    ],
)
def test_a_row_per_user_gives_a_list_per_user_in_its_order(path, expected):
    assert lists_in(hard(path)) == {user: items.split() for user, items in expected.items()}


def test_titles_over_numbered_columns():
    assert lists_in(hard("row-per-user-lists/wide.csv")) == {
        "u1": ["Winter Post", "Low Tide", "Paper Kites"],
        "u2": ["Low Tide", "Small Engines", "Winter Post"],
    }


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("users.dat", {"gender": "F", "age": "25", "occupation": "4"}),
        ("u.user", {"gender": "F", "age": "31", "occupation": "teacher"}),
    ],
)
def test_movielens_users_are_a_panel_as_they_are(name, first):
    people = read_panel(hard(f"headerless-panels-and-news/{name}")).frame.to_dict("records")
    assert len(people) == 2
    assert people[0] == {"user_id": "1", "zip": "00001", **first}


def test_minds_news_are_a_catalogue_as_they_are():
    items = item_details(read_catalogue(hard("headerless-panels-and-news/news.tsv")))
    assert items[["key", "title", "categories", "description"]].to_numpy().tolist() == [
        ["N1", "Club opens a new course", ["sports"], "Eighteen holes by the sea."],
        ["N2", "Bridge reopens", ["news"], "Repairs ended early."],
    ]


@pytest.mark.parametrize("name", ["movie_name.csv", "chinese.csv"])
def test_a_title_under_an_ordinary_name(name):
    assert lists_in(hard(f"ordinary-column-names/{name}")) == {"": ["港口灯火", "冬日来信"]}


def test_ids_named_after_any_kind_of_item_or_person():
    def ratings(name):
        table = read_table(hard(f"ordinary-column-names/{name}"), user_data.HOLDOUT)
        return user_data.checked_ratings(table, graded=True).frame.to_numpy().tolist()

    restaurants = read_catalogue(hard("ordinary-column-names/restaurants.json"))
    assert restaurants.frame.to_numpy().tolist() == [["1", "Blue Door"], ["2", "Two Spoons"]]
    households = read_panel(hard("ordinary-column-names/households.csv"))
    assert households.frame["user_id"].tolist() == ["1", "2"]
    assert ratings("plays.dat") == [["1", "5"]]
    assert ratings("reviews.json") == [["A1", "B01", 5]]


@pytest.mark.parametrize(
    ("folder", "header"),
    [("survey-column-names", "user_group"), ("survey-column-names/wide", "experiment_type")],
)
def test_an_algorithm_under_another_name_is_asked_for_and_then_read(studies, folder, header):
    message = f"(?s)has no column “algorithm”. It has: .*{header}.*--column algorithm=HEADER"
    with pytest.raises(CommandError, match=message):
        analysed(studies, folder)
    scores, _printed = analysed(studies, folder, "--column", f"algorithm={header}")
    assert scores["estimate"].to_dict() == {"als": 4.5, "knn": 2.5}


def test_limesurveys_arrays(studies):
    scores, _printed = analysed(studies, "survey-column-names/limesurvey")
    assert scores["estimate"].to_dict() == {"als": 4.5, "knn": 2.75}


@pytest.mark.parametrize(
    ("read", "name", "message"),
    [
        (read_catalogue, "nul.csv", "row 3: a cell holds a NUL"),
        (read_panel, "unnamed-last.csv", "column 4 has no name"),
    ],
)
def test_a_message_names_the_cause(read, name, message):
    with pytest.raises(Refusal, match=message):
        read(hard(f"messages-that-miss-the-cause/{name}"))


def test_a_tab_in_a_study_file_is_named(studies):
    with pytest.raises(CommandError, match=r"tabs\.yaml, line 3: .*use spaces"):
        studies.command("load_study", HARD_FILES / "messages-that-miss-the-cause/tabs.yaml")


@pytest.mark.parametrize("name", ["fenced.csv", "fenced-titles.csv"])
def test_code_fences_are_passed_over(name):
    source = hard(f"messages-that-miss-the-cause/{name}")
    assert lists_in(source) == {"": ["Winter Post", "Low Tide"]}
    assert source.account.summary() == "Rows: 4 read, 2 kept."


def test_a_populations_total_is_passed_over():
    population = read_population(hard("messages-that-miss-the-cause/population.csv"))
    assert population.frame.to_numpy().tolist() == [["gender", "Woman", 52], ["gender", "Man", 48]]


def test_a_score_of_minus_infinity_goes_last():
    assert lists_in(source_of("item_id,score\na,-inf\nb,-3\nc,2\n")) == {"": ["c", "b", "a"]}


@pytest.mark.parametrize("second_field", ["Q0", "0"])
def test_a_trec_run_goes_by_score_and_then_by_id_as_trec_eval_does(second_field):
    rows = [("a", 1, 0.1), ("b", 2, 0.9), ("c", 3, 0.1)]
    run = "".join(f"q1 {second_field} {item} {rank} {score} bm25\n" for item, rank, score in rows)
    assert lists_in(source_of(run)) == {"q1": ["b", "c", "a"]}
