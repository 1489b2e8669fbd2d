"""Each kind of input, in each form that people save it in, must read as the clean file does."""

import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from blindtaste.core.tables import limits
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from panels.files import read_panel, read_population
from surveys.readers import recommendations, user_data

IDS = ["007", "NA", "1e3"]
WORDS = {
    "western": ["Amélie, la suite", "Crème; “brûlée”", "Niño über Köln"],
    "simplified": ["霸王别姬", "让子弹飞", "这个杀手不太冷"],
    "traditional": ["霸王別姬", "臥虎藏龍", "那些年我們一起追的女孩"],
}
NUMBERS = [1.5, 1234.25, 0.125]


def kinds(words):
    """A clean table of each kind, and the function that reads it into plain values."""

    def lists(source):
        table = next(iter(recommendations.read_lists(source).values()))
        return table.frame[["user_id", "item_id"]].assign(
            title=table.optional("title"), score=table.numbers("score")
        )

    def panel(source):
        table = read_panel(source)
        return table.frame.assign(spend=table.respelled(["spend"])[0].numbers("spend"))[
            ["user_id", "spend"]
        ]

    def outcomes(source):
        return user_data.checked_outcomes(read_table(source, user_data.OUTCOMES), words).frame

    return {
        "lists": ({"user_id": IDS, "item_id": IDS, "title": words, "score": NUMBERS}, lists),
        "catalogue": (
            {"item_id": IDS, "title": words},
            lambda source: recommendations.read_catalogue(source).frame,
        ),
        "panel": ({"user_id": IDS, "city": words, "spend": NUMBERS}, panel),
        "population": (
            {"variable": ["city"] * 3, "category": words, "count": NUMBERS},
            lambda s: read_population(s).frame,
        ),
        "holdout": (
            {"user_id": IDS, "item_id": words, "rating": NUMBERS},
            lambda source: (
                user_data.checked_ratings(read_table(source, user_data.RATINGS), True)[0].frame
            ),
        ),
        "outcomes": (
            {"user_id": IDS, "algorithm": words, "measure": IDS, "value": NUMBERS},
            outcomes,
        ),
    }


def workbook(frame, **options):
    output = io.BytesIO()
    with pd.ExcelWriter(output, engine="xlsxwriter") as writer:
        writer.book.add_worksheet("Notes").write(0, 0, "Read me first")
        frame.to_excel(writer, **options)
    return output.getvalue()


def encoded(encoding, **options):
    return lambda frame: frame.to_csv(**{"index": False} | options).encode(encoding)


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
    "title and blank rows": (
        "western",
        lambda f: b"Export, May\n\n" + f.to_csv(index=False).replace("\n", "\n\n").encode(),
    ),
    "shouting": (
        "western",
        lambda f: (
            f.rename(columns=lambda c: f" {c.upper().replace('_', ' ')} ")
            .to_csv(index=False)
            .encode()
        ),
    ),
    "xlsx": ("traditional", lambda frame: workbook(frame, startrow=2, startcol=1)),
    "parquet": ("simplified", lambda frame: frame.to_parquet()),
    "json lines": (
        "simplified",
        lambda frame: frame.to_json(orient="records", lines=True).encode(),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_file_reads_the_same_in_this_form(form):
    language, save = FORMS[form]
    for kind, (columns, read) in kinds(WORDS[language]).items():
        found = read(Source("x.dat", save(pd.DataFrame(columns))))
        assert found.to_dict("list") == {name: columns[name] for name in found}, kind


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,5|1.234,5", [1.5, 1234.5]),
        ("1,234|2.5", [1234, 2.5]),
        ("1,234|0,5", [1.234, 0.5]),
        ("12%|−3|1 000", [12, -3, 1000]),
    ],
)
def test_numbers_as_people_type_them(cells, expected):
    assert list(Table("x", pd.DataFrame({"n": cells.split("|")})).numbers("n")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('item_id,score\na,"1,234"\n', "row 2: “1,234” in “score” can be read in two ways"),
        ("item_id,title\na,One\nb,Two, more\n", "row 3: it has more cells"),
        ('item_id,title\na,"One\nb,Two\n', "row 2: a quotation mark"),
        ("Title\n\nitem_id,score\na,1\n\nb,high\n", "row 6: “score” must be a number"),
        ("item_id,Item ID\na,b\n", "two columns named"),
        ('{"item_id": "a"}\n{"item_id": \n', "row 2: this is not a JSON object"),
        ("item_id\n", "no rows"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(Refusal, match=f"^x.csv.*{message}"):
        recommendations.read_lists(Source("x.csv", text.encode()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("item,rank,score\na,2,9\nb,10,8\nc,1,7\n", "cab"),
        ("item,score\na,2\nb,10\nc,-1\n", "bac"),
        ("item\nc\na\nb\n", "cab"),
    ],
)
def test_lists_go_by_rank_else_score_else_the_files_order(text, expected):
    assert (
        "".join(recommendations.read_lists(Source("x.csv", text.encode()))["x"].frame["item_id"])
        == expected
    )


def test_movielens_catalogues_in_their_old_formats():
    dat = "1::Été: la suite (1995)::Animation|Comedy\n2::Château d'eau (1996)::Drama\n"
    flags = ["|".join("1" if k in ones else "0" for k in range(19)) for ones in [(3, 5), (8,)]]
    item = (
        f"1|Été: la suite (1995)|01-Jan-1995||http://example.org/1|{flags[0]}\n2|Château d'eau "
        f"(1996)||||{flags[1]}\n"
    )
    for name, text in [("movies.dat", dat), ("u.item", item)]:
        items = recommendations.item_details(
            recommendations.read_catalogue(Source(name, text.encode("latin-1")))
        )
        assert items[["key", "title", "categories"]].to_numpy().tolist() == [
            ["1", "Été: la suite (1995)", ["Animation", "Comedy"]],
            ["2", "Château d'eau (1996)", ["Drama"]],
        ]


def test_lists_as_toolkits_save_them(real_data):
    def ours(name):
        return {
            key: table.frame
            for key, table in recommendations.read_lists(Source.from_path(folder / name)).items()
        }

    def ordered(frame, user="user_id", item="item_id"):
        return frame.astype({user: str, item: str}).groupby(user)[item].agg(list).to_dict()

    folder = real_data / "list-formats"
    elliot = pd.read_csv(folder / "elliot.tsv", sep="\t", header=None).sort_values(
        2, ascending=False, kind="stable"
    )
    assert ordered(ours("elliot.tsv")["elliot"]) == ordered(elliot, 0, 1)
    trec = pd.read_csv(folder / "trec-run.txt", sep=r"\s+", header=None).sort_values(
        [3, 4], ascending=[True, False]
    )
    assert ordered(ours("trec-run.txt")[trec[5][0]]) == ordered(trec, 0, 2)
    nested = {
        str(row.user_id): [str(item["item_id"]) for item in row.items]
        for row in pd.read_parquet(folder / "lenskit-nested.parquet").itertuples()
    }
    assert ordered(ours("lenskit-nested.parquet")["lenskit-nested"]) == nested
    many = ours("lenskit-many-algorithms.csv")
    assert len(many) > 1
    assert sum(map(len, many.values())) == len(pd.read_csv(folder / "lenskit-many-algorithms.csv"))
    assert ordered(ours("one-list-for-everyone.csv")["one-list-for-everyone"]).keys() == {""}


def test_input_past_a_limit_is_refused(monkeypatch):
    with pytest.raises(Refusal, match="past the limit"):
        recommendations.read_lists(Source("wide.csv", b"item_id" + b",x" * 1000 + b"\n1\n"))
    with pytest.raises(Refusal, match="past the limit"):
        recommendations.read_lists(
            Source(
                "far.xlsx",
                workbook(pd.DataFrame({"item_id": [1]}), startrow=1_000_000, startcol=900),
            )
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Refusal, match="larger than the limit"):
        recommendations.read_lists(Source("packed.xlsx", packed.getvalue()))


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
    for _columns, read in kinds(WORDS["western"]).values():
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
    data = save(pd.DataFrame(kinds(WORDS[language])["lists"][0]))
    start = int(where * len(data))
    reads_or_refuses(data[:start] + junk + data[start + cut :])
