"""Nothing is dropped or changed unnamed, and a number in doubt is refused by every kind of file."""

import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import SettingNeeded
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables import limits, sources
from blindtaste.core.tables.reading import read_table
from panels.files import read_panel, read_population
from panels.imports import stage_panel
from surveys.readers import recommendations, user_data
from surveys.readers.catalogue import item_details, read_catalogue
from tests.support.files import lists_in, source_of


def read_lists(source):
    return recommendations.read_lists(source)["x"]


def read_holdout(source):
    return user_data.checked_ratings(read_table(source, user_data.HOLDOUT), graded=True)


def read_outcomes(source):
    return user_data.checked_outcomes(read_table(source, user_data.OUTCOMES), ["a"])


# For each kind: its reader, its header, its n-th row, and the rows that only it leaves out.
KINDS = {
    "lists": (read_lists, ["user", "item", "rank"], lambda n: [f"u{n // 3}", f"i{n}", n], []),
    "packed": (
        read_lists,
        ["user", "recs"],
        lambda n: [f"u{n}", f"[{n}, 999]"],
        [["nobody", "[]"]],
    ),
    "spread": (
        read_lists,
        ["user", "item_1", "item_2"],
        lambda n: [f"u{n}", n, 999],
        [["nobody", "", ""]],
    ),
    "catalogue": (read_catalogue, ["id", "title"], lambda n: [n, f"T, {n}"], [[0, "T, 0"]]),
    "panel": (read_panel, ["user", "email"], lambda n: [f"u{n}", ""], [["Total", ""]]),
    "holdout": (read_holdout, ["user", "item", "rating"], lambda n: [1, n, 4], [[1, 0, 4]]),
    "population": (
        read_population,
        ["variable", "category", "count"],
        lambda n: ["city", f"c{n}", 5],
        [["Total", "", 100]],
    ),
    "outcomes": (read_outcomes, ["user", "arm", "x", "y"], lambda n: [n, "a", 1, 2], []),
}


def as_text(rows, separator):
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(rows)
    return output.getvalue()


def as_workbook(rows):
    output = io.BytesIO()
    widest = max(map(len, rows))
    rows = [row + [None] * (widest - len(row)) for row in rows]
    pd.DataFrame(rows, dtype=object).to_excel(
        output, header=False, index=False, engine="xlsxwriter"
    )
    return output.getvalue()


@settings(max_examples=250)
@given(st.sampled_from(list(KINDS)), st.sampled_from([*",;\t", "workbook"]), st.data())
def test_rows_in_equal_rows_kept_plus_rows_named(kind, form, data):
    read, header, good_row, own_asides = KINDS[kind]
    asides = [[], [""] * len(header), ["```"], header, *own_asides]
    above = data.draw(st.lists(st.sampled_from([["Export of May"], []]), max_size=3))
    rows = [*above, header, good_row(0)]
    good_numbers = {len(rows)}
    for n in range(1, data.draw(st.integers(2, 12))):
        rows += data.draw(st.lists(st.sampled_from(asides), max_size=2))
        rows.append(good_row(n))
        good_numbers.add(len(rows))

    source = source_of(as_workbook(rows) if form == "workbook" else as_text(rows, form))
    kept = set(read(source).frame.index)
    named = [row for numbers in source.account.left_out.values() for row in numbers]
    assert kept == good_numbers
    assert sorted([*kept, *named, len(above) + 1]) == list(range(1, len(rows) + 1))
    assert source.account.summary() == f"Rows: {len(rows) - 1} read, {len(kept)} kept."


PIECES = ["Winter", "The Low", " ", ", ", ";", "|", '"', "'", "\\", "\n", "\t", "12", "é", "NA"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).map(str.strip)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(TEXTS.filter(bool), TEXTS), min_size=1, max_size=6), st.sampled_from(",;\t|")
)
def test_a_cells_text_is_kept_whatever_marks_are_in_it(texts, separator):
    rows = [[str(number), *pair] for number, pair in enumerate(texts)]
    text = as_text([["item_id", "title", "description"], *rows], separator)
    assert read_catalogue(source_of(text)).frame.to_numpy().tolist() == rows


def test_the_account_names_columns_and_changes():
    source = source_of("movieId,title,year,budget\n7.0,Up ,2009.0,1 \n8.0,Salt &amp; Cedar,NA,2\n")
    read_catalogue(source)
    assert source.account.lines() == [
        "Columns used: movieId → item_id, title, year.",
        "Columns passed over: budget.",
        "Changed in “title”, spaces around the text removed: row 2.",
        "Changed in “movieId”, “.0” removed: rows 2, 3.",
        "Changed in “title”, HTML entities such as &amp; decoded: row 3.",
        "Changed in “year”, no value made empty: row 3.",
        "Changed in “year”, “.0” removed: row 2.",
    ]


def test_a_panel_keeps_the_text_of_what_only_looks_like_numbers(db):
    text = 'user,devices,share,zip,region\n1,"1,2",10%,007,NA\n2,"2,3",10%,007,EU\n'
    (dataset,) = stage_panel(source_of(text), keep=["devices", "region"])
    assert load_table(dataset).frame.iloc[0].tolist() == ["1", "1,2", "10%", "007", "NA"]


def test_a_column_of_words_beside_outcomes_is_passed_over():
    source = source_of("user,arm,clicks,note\n1,a,3,new user\n")
    assert read_outcomes(source).frame["measure"].tolist() == ["clicks"]
    assert "Columns passed over: note." in source.account.lines()


def test_a_panels_footers_are_left_out_or_doubted():
    source = source_of("user,spend\n1,5\n2,7\nSumme,12\nAverage,6\nMoyenne,6\n")
    assert read_panel(source).frame["user_id"].tolist() == ["1", "2", "Moyenne"]
    assert "row 6: this id is unlike the others" in source.account.doubts[0]


def test_a_word_for_no_value_that_participants_would_read_is_kept_and_doubted():
    source = source_of("id,title,author\n1,Up,NA\n")
    assert item_details(read_catalogue(source))["subtitle"].tolist() == ["NA"]
    assert "participants will read “NA” from “author” (row 2)" in source.account.doubts[0]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("lists", "user_id,item_id\nu000,150\nnew,150\n"),
        ("catalogue", "item_id,title\n100,Corrected\n999,New\n"),
    ],
)
def test_what_an_open_study_has_already_is_not_counted_as_kept(studies, kind, text):
    studies.open()
    file = studies.folder / "alpha-mf.csv"
    file.write_text(text)
    printed = studies.command("add_file", "s", kind, file)
    assert "Rows: 2 read, 1 kept." in printed
    assert "Left out 1, in the open study already: row 2." in printed


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_lists, "user,item,rank\n1,5,1\n1,5,2\n"),
        (read_catalogue, "id,title\n5,Up\n5,Heat\n"),
        (read_panel, "user,city\n5,Bonn\n5,Bern\n"),
        (read_holdout, "user,item,rating\n1,5,1\n1,5,2\n"),
    ],
)
def test_a_repeated_id_is_refused_unless_the_first_is_to_be_kept(read, text):
    with pytest.raises(SettingNeeded, match="row 3"):
        read(source_of(text))
    source = source_of(text, repeats="first")
    assert read(source).frame.index.tolist() == [2]
    assert "Left out 1, repeats an earlier row: row 3." in source.account.lines()


def stage_spend(source):
    (dataset,) = stage_panel(source)
    return load_table(dataset).numbers("spend")


def read_scores(source):
    return read_lists(source).numbers("score").sort_index()


AMOUNTS = {
    "lists": (["item", "score"], read_scores),
    "panel": (["user", "spend"], stage_spend),
    "holdout": (["user", "item", "rating"], lambda source: read_holdout(source).frame["rating"]),
    "outcomes": (["user", "arm", "revenue"], lambda source: read_outcomes(source).frame["value"]),
    "population": (
        ["category", "variable", "count"],
        lambda source: read_population(source).frame["count"],
    ),
}


def amounts(kind, cells, separator, **settings):
    header, read = AMOUNTS[kind]
    rows = [[f"n{number}", "a", cell] for number, cell in enumerate(cells)]
    if len(header) == 2:
        rows = [[name, cell] for name, _a, cell in rows]
    return read(source_of(as_text([header, *rows], separator), **settings)).tolist()


@pytest.mark.parametrize("kind", AMOUNTS)
@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize(("cell", "thousands_if"), [("1.234", "comma"), ("1,234", "point")])
def test_every_kind_refuses_a_number_in_doubt_until_it_is_told(
    db, kind, separator, cell, thousands_if
):
    with pytest.raises(SettingNeeded, match=f"row 2: “{cell}” in .* can be read in two ways"):
        amounts(kind, [cell, "856"], separator)
    assert amounts(kind, [cell, "856"], separator, decimal=thousands_if) == [1234, 856]


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["4.123", "3.870"], ",", [4.123, 3.87]),
        (["4,123", "3,870"], ";", [4.123, 3.87]),
        (["1.234", "856", "0.5"], ";", [1.234, 856, 0.5]),
        (["1.234", "856", "1.234.567"], ",", [1234, 856, 1234567]),
    ],
)
def test_a_column_or_its_separator_can_settle_a_number(cells, separator, expected):
    assert amounts("holdout", cells, separator) == expected


def test_shares_that_add_up_are_in_no_doubt():
    assert amounts("population", ["33.333", "16.667", "50"], ",") == [33.333, 16.667, 50]


def test_a_syntax_error_in_a_json_array_is_named_by_its_line():
    with pytest.raises(Refusal, match="row 3: this is not valid JSON"):
        lists_in(source_of('[\n{"item_id": 1},\n{"item_id": 2,}\n]'))


def test_text_that_is_not_in_its_stated_encoding_is_named_by_its_row():
    with pytest.raises(SettingNeeded, match="row 3: this is not text in utf-8"):
        lists_in(source_of("title\nUp\nAmélie\n".encode("cp1252"), encoding="utf-8"))


def test_a_json_document_past_its_limit_is_sent_to_json_lines(monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_DOCUMENT_BYTES", 50)
    records = [{"item_id": number} for number in range(10)]
    with pytest.raises(Refusal, match="Save it as JSON Lines"):
        lists_in(source_of(json.dumps(records)))
    assert len(lists_in(source_of("\n".join(map(json.dumps, records))))[""]) == 10


@pytest.mark.parametrize("row", ["5,1\n", '{"item": 5, "rank": 1}\n'])
def test_too_many_cells_are_refused_before_the_file_is_read_through(monkeypatch, row):
    monkeypatch.setattr(limits, "MAX_CELLS", 9000)
    rows = row * 4000 + '"never" reached\n' + row * 1000
    with pytest.raises(Refusal, match="past the limit"):
        lists_in(source_of(rows))


def test_an_endless_line_is_refused():
    with pytest.raises(Refusal, match="row 2: it has more than a million characters"):
        lists_in(source_of("title\n" + "," * sources.MAX_LINE_LENGTH))


def test_lists_in_cells_count_towards_the_limit_of_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    for text in ["user,items\n1,1 2 3\n2,4 5 6\n", "user,rec_1,rec_2,rec_3\n1,1,2,3\n2,4,5,6\n"]:
        with pytest.raises(Refusal, match="past the limit"):
            lists_in(source_of(text))
