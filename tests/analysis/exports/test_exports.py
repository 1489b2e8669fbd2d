import io
import json

import pyreadstat
import pytest
from django.core.management import call_command
from python_calamine import CalamineWorkbook

from analysis.exports.long_and_wide import identifiers
from tests.support.studies import LIKING, maker_of, middle_or, unzipped
from tests.support.visitor import Visitor

TEXT = '=1+1, "quoted"\n第二行 {=A1}'


@pytest.fixture
def study(studies, owner):
    algorithms = [
        {"name": "=first", "lists": "alpha-mf.csv"},
        {"name": "-second", "lists": "beta-knn.csv"},
    ]
    scale = {"name": "centred", "start": -2, "labels": ["--", "-", "o", "+", "++"]}
    questions = [question | {"dont_know": True} for question in LIKING["questions"]]
    liking = LIKING | {"name": "weekend-fit", "questions": questions}
    study = studies.open(
        owner,
        algorithms=algorithms,
        scales=[scale],
        scale="centred",
        constructs=[liking],
        questions=["guess"],
        shuffle=True,
    )
    answers = {
        "Good": lambda page: 2 - 3 * maker_of(page.lists[0]),
        "Bad": lambda page: "?",
        "What": lambda page: TEXT,
    }
    for link in studies.links(study)[:6]:
        Visitor(link).finish(middle_or(answers))
    studies.unblind(study)
    return study


def test_text_stays_text_and_whole_in_csv_and_negative_numbers_stay_numbers(
    study, studies, tmp_path
):
    tables = studies.export(study)
    assert set(tables["free_text"]["value"]) == {"'" + TEXT}
    assert tables["scores"]["algorithm"].tolist() == ["'-second", "'=first"]
    assert tables["scores"]["estimate"].tolist() == [-1, 2]
    assert set(tables["responses"]["value"]) == {-1, 2}
    assert set(tables["other_answers"]["value"]) == {"?"}
    call_command("analyze", studies.out, out=tmp_path / "again")
    assert (tmp_path / "again/scores.csv").read_bytes() == (studies.out / "scores.csv").read_bytes()


def test_long_and_wide_tables_have_names_that_r_accepts(study, studies):
    tables = studies.export(study)
    assert len(tables["long"]) == 12
    assert set(tables["long"]["weekend_fit"]) == {-1, 2}
    assert len(tables["wide"]) == 6
    assert set(tables["wide"]["good._first"]) == {2}
    assert set(tables["page_times"]["question_order"].dropna()) <= {"good|bad", "bad|good"}
    values = tables["codebook"].query("question == 'good'")["value"]
    assert values.tolist() == ["-2", "-1", "0", "1", "2", "?"]


def test_column_names_are_made_safe_and_distinct():
    assert identifiers(["a-b", "a b", "1", "by"]) == ["a_b", "a_b_2", "x1", "by_"]
    assert identifiers(["a", "A", "a"]) == ["a", "A_2", "a_3"]
    assert identifiers(["好" * 30]) == ["好" * 19]


def test_no_export_holds_an_address_an_id_or_a_link(study, studies):
    studies.export(study)
    everything = "".join(path.read_text() for path in studies.out.rglob("*.*"))
    assert json.loads((studies.out / "analysis.json").read_text())["primary"] == "weekend-fit"
    for person in study.participations.all():
        assert person.user_id not in everything
        assert person.token not in everything
        assert "@example" not in everything


def sheet_rows(book, name):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(book))
    return workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()


def test_the_forms_for_excel_and_spss(study, as_owner, tmp_path):
    def download(format_):
        return as_owner.get(f"{study.get_absolute_url()}export/?format={format_}").streaming_content

    assert unzipped(download("csv"))["free_text.csv"].startswith(b"participant")
    assert unzipped(download("excel-csv"))["free_text.csv"].startswith(b"\xef\xbb\xbfparticipant")
    book = b"".join(download("xlsx"))
    assert sheet_rows(book, "free_text")[1][-1] == TEXT
    assert not any(b"<f>" in part or b"<f " in part for part in unzipped([book]).values())
    header, *scores = sheet_rows(book, "scores")
    assert [row[header.index("estimate")] for row in scores] == [-1, 2]
    (tmp_path / "s.sav").write_bytes(b"".join(download("sav")))
    frame, labels = pyreadstat.read_sav(tmp_path / "s.sav")
    assert len(frame) == 12
    assert labels.column_names_to_labels["good"] == "Good list."
    assert labels.variable_value_labels["good"][2] == "++"
    assert study.events.filter(action="exported").count() == 4


def test_an_export_leaves_nothing_of_an_earlier_one_but_other_files_alone(studies):
    studies.unblind(studies.open(slug="earlier"))
    studies.open()
    out = studies.folder / "out"
    studies.command("export", "earlier", "--out", out)
    (out / "mine.csv").write_text("mine")
    assert (out / "arms.csv").exists()
    studies.command("export", "s", "--out", out)
    assert (out / "mine.csv").exists()
    assert not any("alpha-mf" in path.read_text() for path in out.rglob("*.csv"))
