"""The study file and the commands say how a file is read, and a download keeps that."""

import pandas as pd
import pytest
import yaml
from django.core.management import CommandError

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import load_table
from surveys.importing.studyfile.loading import load_study
from surveys.importing.studyfile.writing import study_yaml
from surveys.models import Item, Study
from tests.support.files import workbook_of, zip_up
from tests.support.studies import write_study

POLISH = "Numer;Nazwa\n100;Człowiek z żelaza\n101;Dzień świra\n200;Rejs\n201;Miś\n"
ENTRY = {
    "file": "items.csv",
    "encoding": "windows-1250",
    "columns": {"item_id": "Numer", "title": "Nazwa"},
}
SMALL = {"people": 0, "arms": 2, "length": 2, "files": {"items.csv": POLISH.encode("cp1250")}}


def titles():
    return set(Item.objects.values_list("title", flat=True))


def test_a_refusal_lists_the_headers_and_shows_the_entry_to_write(studies):
    with pytest.raises(Refusal) as refused:
        studies.draft(**SMALL)
    assert "It has: Numer, Nazwa." in str(refused.value)
    assert "{file: items.csv, columns: {item_id: HEADER}}" in str(refused.value)
    assert not Dataset.objects.exists()


def test_a_downloaded_study_keeps_how_each_file_is_read(studies):
    files = SMALL["files"] | {
        "recs.xlsx": workbook_of(Eins="Nr\n100\n101\n", Zwei="Nr\n200\n201\n"),
        "codes.csv": "Kod\nA1\n",
    }
    content = {
        "catalogue": ENTRY,
        "algorithms": [
            {
                "name": name,
                "lists": {"file": "recs.xlsx", "sheet": sheet, "columns": {"item_id": "Nr"}},
            }
            for name, sheet in [("a", "Eins"), ("b", "Zwei")]
        ],
        "reward": {"vouchers": {"file": "codes.csv", "columns": {"code": "Kod"}}},
    }
    study = studies.draft(**SMALL | {"files": files}, **content)
    written = yaml.safe_load(study_yaml(study))
    assert {key: written[key] for key in content} == content
    assert "Człowiek z żelaza" in titles()


def test_a_download_with_its_tables_keeps_what_a_panels_numbers_mean(studies):
    panel = "user_id;spend\nu000;1.234\nu001;856\n"
    study = studies.draft(
        people=2,
        files={"panel.csv": panel},
        panel={"file": "panel.csv", "decimal": ","},
        weighting={"importance": "spend"},
    )
    again = studies.reload(study)
    studies.command("open_study", again.slug)
    spends = [person.attributes["spend"] for person in again.participations.order_by("user_id")]
    assert spends == ["1234", "856"]


def test_a_panel_with_a_spare_column_of_ids_loads_again_from_its_download(studies):
    panel = "login,user_id\nu000,7\nu001,7\n"
    entry = {"file": "panel.csv", "columns": {"user_id": "login"}}
    again = studies.reload(studies.draft(people=2, files={"panel.csv": panel}, panel=entry))
    assert load_table(again.panel.people).frame["user_id"].tolist() == ["u000", "u001"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"encoding": "klingon"}, r"line \d+: catalogue.encoding: “klingon” is not an encoding"),
        ({"encoding": "zip"}, "“zip” is not an encoding"),
        ({"separator": "~"}, "“~” is not one of: comma, semicolon"),
        ({"header": 0}, "the header is a row from 1 to 100"),
        ({"shet": "x"}, "Did you mean: sheet"),
        ({"columns": {"name": "Nazwa"}}, "no column can be taken for “name”"),
        ({"columns": {"title": "Tytul"}}, "has no column “Tytul”. It has: Numer, Nazwa"),
        ({"columns": {"title": "Nazwa", "year": 2}}, "for one thing only"),
    ],
)
def test_a_faulty_entry_is_named(studies, change, message):
    with pytest.raises(Refusal, match=message):
        studies.draft(**SMALL, catalogue=ENTRY | change)


def test_flags_say_the_same_and_the_study_file_gets_it(studies):
    study = studies.draft(people=0, arms=2, length=2)
    file = studies.folder / "items.csv"
    file.write_bytes(POLISH.encode("cp1250"))
    with pytest.raises(CommandError, match="add a flag such as: --column item_id=HEADER"):
        studies.command("add_file", "s", "catalogue", file)
    flags = ["--encoding", "windows-1250", "--column", "item_id=Numer", "--column", "title=Nazwa"]
    printed = studies.command("add_file", "s", "catalogue", file, *flags)
    assert "Columns used: Numer → item_id, Nazwa → title." in printed
    assert yaml.safe_load(study_yaml(study))["catalogue"] == ENTRY


def test_a_flag_can_name_the_file_that_it_is_for(studies):
    lists, holdout, out = (studies.folder / name for name in ["a.csv", "test.csv", "out.csv"])
    lists.write_text("user,Film,score\n1,5,1\n1,6,2\n")
    holdout.write_text("user,Gesehen\n1,5\n")
    command = ["list_metrics", lists, "--holdout", holdout, "--out", out, "--column", "score="]
    with pytest.raises(CommandError, match=r"--column test\.csv:item_id=HEADER"):
        studies.command(*command)
    studies.command(*command, "--column", "test.csv:item_id=Gesehen")
    assert pd.read_csv(out).set_index("measure")["value"]["mrr"] == 1


def test_rows_of_an_algorithm_that_the_study_lacks_are_named(studies):
    all_three = "algorithm,item_id\na,100\nb,200\nc,300\n"
    algorithms = [{"name": name, "lists": "all.csv"} for name in "ab"]
    path = write_study(
        studies.folder, people=0, files={"all.csv": all_three}, algorithms=algorithms
    )
    printed = studies.command("load_study", path)
    assert "all.csv: Rows: 3 read, 2 kept." in printed
    assert "Left out 1, of another algorithm: row 4." in printed


def test_a_dry_run_tells_and_keeps_nothing(studies):
    printed = studies.command("load_study", write_study(studies.folder), "--dry-run")
    assert "panel.csv: Rows: 12 read, 12 kept." in printed
    assert not Study.objects.exists()
    assert not Dataset.objects.exists()


def test_the_command_loads_a_zip(studies):
    write_study(studies.folder)
    study = load_study(zip_up(studies.folder, studies.folder / "all.zip", inside="my study/"))
    assert study.algorithms.count() == 3
