"""Each kind of input, in each form that people save it in, must read as the clean file does."""

import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from blindtaste.core.tables import limits
from blindtaste.core.tables.formats.workbook import column_number
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from panels.files import read_panel, read_population
from surveys.readers import recommendations, user_data
from surveys.readers.catalogue import item_details, read_catalogue

IDS = ["007", "NA", "1e3"]
WORDS = {
    "western": ["Amélie, la suite", "Crème; “brûlée”", "Niño über Köln"],
    "simplified": ["霸王别姬", "让子弹飞", "这个杀手不太冷"],
    "traditional": ["霸王別姬", "臥虎藏龍", "那些年我們一起追的女孩"],
}
NUMBERS = [1.5, 1234.25, 0.125]


def read_lists(name, data):
    return recommendations.read_lists(Source(name, data))


def kinds(words):
    """A clean table of each kind, and the function that reads it into plain values."""

    def lists(source):
        table = next(iter(recommendations.read_lists(source).values()))
        ids = table.frame[["user_id", "item_id"]]
        return ids.assign(title=table.optional("title"), score=table.numbers("score"))

    def catalogue(source):
        return read_catalogue(source).frame

    def panel(source):
        table, _renamed = read_panel(source).respelled(["spend"])
        return table.frame[["user_id"]].assign(spend=table.numbers("spend"))

    def population(source):
        return read_population(source).frame

    def holdout(source):
        table = read_table(source, user_data.HOLDOUT)
        return user_data.checked_ratings(table, True).frame

    def outcomes(source):
        table = read_table(source, user_data.OUTCOMES)
        return user_data.checked_outcomes(table, words).frame

    return [
        ({"user_id": IDS, "item_id": IDS, "title": words, "score": NUMBERS}, lists),
        ({"item_id": IDS, "title": words}, catalogue),
        ({"user_id": IDS, "city": words, "spend": NUMBERS}, panel),
        ({"variable": ["city"] * 3, "category": words, "count": NUMBERS}, population),
        ({"user_id": IDS, "item_id": words, "rating": NUMBERS}, holdout),
        ({"user_id": IDS, "algorithm": words, "measure": IDS, "value": NUMBERS}, outcomes),
    ]


def workbook(frame, **options):
    output = io.BytesIO()
    with pd.ExcelWriter(output, engine="xlsxwriter") as writer:
        writer.book.add_worksheet("Notes").write(0, 0, "Read me first")
        frame.to_excel(writer, **options)
    return output.getvalue()


def encoded(encoding, index=False, **options):
    return lambda frame: frame.to_csv(index=index, **options).encode(encoding)


def with_title_and_blank_rows(frame):
    rows = frame.to_csv(index=False).replace("\n", "\n\n")
    return f"Export, May\n\n{rows}".encode()


def with_shouted_headers(frame):
    headers = [f" {name.upper().replace('_', ' ')} " for name in frame]
    return frame.to_csv(index=False, header=headers).encode()


def json_lines(frame):
    return frame.to_json(orient="records", lines=True).encode()


FORMS = {
    "excel utf-8": ("western", encoded("utf-8-sig", lineterminator="\r\n")),
    "german excel": ("western", encoded("cp1252", sep=";", decimal=",", lineterminator="\r\n")),
    "quoted decimal commas": ("western", encoded("utf-8", decimal=",")),
    "unicode text": ("simplified", encoded("utf-16", sep="\t")),
    "old mac": ("western", encoded("utf-8", lineterminator="\r")),
    "bars": ("western", encoded("utf-8", sep="|")),
    "gb18030": ("simplified", encoded("gb18030")),
    "big5": ("traditional", encoded("big5")),
    "index column": ("western", encoded("utf-8", index=True)),
    "title and blank rows": ("western", with_title_and_blank_rows),
    "shouting": ("western", with_shouted_headers),
    "xlsx": ("traditional", lambda frame: workbook(frame, startrow=2, startcol=1)),
    "parquet": ("simplified", lambda frame: frame.to_parquet()),
    "json lines": ("simplified", json_lines),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_file_reads_the_same_in_this_form(form):
    language, save = FORMS[form]
    for clean, read in kinds(WORDS[language]):
        frame = read(Source("x.dat", save(pd.DataFrame(clean))))
        assert frame.to_dict("list") == {name: clean[name] for name in frame}, read.__name__


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "1.234,5"], [1.5, 1234.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["12%", "−3", "1 000"], [12, -3, 1000]),
    ],
)
def test_numbers_as_people_type_them(cells, expected):
    table = Table("x", pd.DataFrame({"n": cells}))
    assert list(table.numbers("n")) == expected


def test_a_sheets_columns_are_counted_from_their_letters():
    assert [column_number(letters) for letters in ["A", "Z", "AA", "XFD"]] == [1, 26, 27, 16384]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('item_id,score\na,"1,234"\n', "row 2: “1,234” in “score” can be read in two ways"),
        ("item_id,title\na,One\nb,Two, more\n", "row 3: it has more cells"),
        ('item_id,title\na,"One\nb,Two\n', "row 2: a quotation mark"),
        ("Title\n\nitem_id,score\na,1\n\nb,high\n", "row 6: “score” must be a number"),
        ("item_id,Item ID\na,b\n", "two columns named"),
        ('{"item_id": "a"}\n{"item_id": \n', "row 2: this is not valid JSON"),
        ("item_id\n", "no rows"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(Refusal, match=f"^x.csv.*{message}"):
        read_lists("x.csv", text.encode())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item,rank,score\na,2,9\nb,10,8\nc,1,7\n", "cab"),
        ("item,score\na,2\nb,10\nc,-1\n", "bac"),
        ("item\nc\na\nb\n", "cab"),
    ],
)
def test_lists_go_by_rank_else_score_else_the_files_order(text, expected):
    lists = read_lists("x.csv", text.encode())["x"]
    assert "".join(lists.frame["item_id"]) == expected


def genre_flags(*genres):
    return "|".join("1" if genre in genres else "0" for genre in range(19))


OLD_MOVIELENS = {
    "movies.dat": [
        "1::Été: la suite (1995)::Animation|Comedy",
        "2::Château d'eau (1996)::Drama",
    ],
    "u.item": [
        f"1|Été: la suite (1995)|01-Jan-1995||http://example.org/1|{genre_flags(3, 5)}",
        f"2|Château d'eau (1996)||||{genre_flags(8)}",
    ],
}


@pytest.mark.parametrize("name", OLD_MOVIELENS)
def test_movielens_catalogues_in_their_old_formats(name):
    text = "\n".join(OLD_MOVIELENS[name]) + "\n"
    catalogue = read_catalogue(Source(name, text.encode("latin-1")))
    items = item_details(catalogue)
    assert items[["key", "title", "categories"]].to_numpy().tolist() == [
        ["1", "Été: la suite (1995)", ["Animation", "Comedy"]],
        ["2", "Château d'eau (1996)", ["Drama"]],
    ]


@pytest.fixture
def toolkits(real_data):
    """The folder of lists as toolkits save them."""
    return real_data / "list-formats"


def lists_in(path):
    tables = recommendations.read_lists(Source.from_path(path))
    return {algorithm: table.frame for algorithm, table in tables.items()}


def items_by_user(frame):
    ids = frame[["user_id", "item_id"]].astype(str)
    return ids.groupby("user_id")["item_id"].agg(list).to_dict()


def test_elliots_lists_have_no_header(toolkits):
    path = toolkits / "elliot.tsv"
    rows = pd.read_csv(path, sep="\t", names=["user_id", "item_id", "score"])
    expected = rows.sort_values("score", ascending=False, kind="stable")
    assert items_by_user(lists_in(path)["elliot"]) == items_by_user(expected)


def test_a_trec_run_names_its_algorithm(toolkits):
    path = toolkits / "trec-run.txt"
    rows = pd.read_csv(path, sep=r"\s+", names=["user_id", "Q0", "item_id", "rank", "score", "run"])
    expected = rows.sort_values(["score", "item_id"], ascending=False)
    algorithm = rows["run"][0]
    assert items_by_user(lists_in(path)[algorithm]) == items_by_user(expected)


def test_lenskit_nests_each_users_items(toolkits):
    path = toolkits / "lenskit-nested.parquet"
    expected = {
        str(row.user_id): [str(item["item_id"]) for item in row.items]
        for row in pd.read_parquet(path).itertuples()
    }
    assert items_by_user(lists_in(path)["lenskit-nested"]) == expected


def test_one_file_may_hold_many_algorithms(toolkits):
    path = toolkits / "lenskit-many-algorithms.csv"
    lists = lists_in(path)
    assert len(lists) > 1
    assert sum(map(len, lists.values())) == len(pd.read_csv(path))


def test_a_list_with_no_user_is_for_everyone(toolkits):
    lists = lists_in(toolkits / "one-list-for-everyone.csv")
    assert items_by_user(lists["one-list-for-everyone"]).keys() == {""}


def test_too_many_columns_are_refused():
    with pytest.raises(Refusal, match="past the limit"):
        read_lists("wide.csv", b"item_id" + b",x" * 1000 + b"\n1\n")


def test_a_cell_in_a_sheets_far_corner_is_refused():
    far = workbook(pd.DataFrame({"item_id": [1]}), startrow=1_000_000, startcol=900)
    with pytest.raises(Refusal, match="past the limit"):
        read_lists("far.xlsx", far)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match="larger than the limit"):
        read_lists("packed.xlsx", packed.getvalue())


PIECES = [
    *'\n\r\t,;|" {}[]:0\0é',
    "item_id",
    "user_id",
    "title",
    "rank",
    "score",
    "round",
    "context",
    "1,5",
    "1e999",
    "::",
    "Q0",
]


def reads_or_refuses(data):
    for _clean, read in kinds(WORDS["western"]):
        try:
            assert len(read(Source("x.dat", data))) > 0
        except Refusal as refusal:
            assert "x.dat" in str(refusal)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25),
    st.sampled_from(["", "user_id,item_id,title,score\n"]),
)
def test_no_text_gives_a_traceback(pieces, header):
    reads_or_refuses((header + "".join(pieces)).encode())


@settings(max_examples=120)
@given(st.sampled_from(list(FORMS)), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6))
def test_no_damaged_file_gives_a_traceback(form, where, cut, junk):
    language, save = FORMS[form]
    lists, _read = kinds(WORDS[language])[0]
    data = save(pd.DataFrame(lists))
    start = int(where * len(data))
    reads_or_refuses(data[:start] + junk + data[start + cut :])
