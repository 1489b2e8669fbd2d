"""The page that shows what was read, and on which that can be put right."""

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from blindtaste.core.models import Dataset, Job
from panels.models import Panel
from surveys.importing.studyfile.writing import study_yaml
from surveys.models import Item, RankedList, Study
from tests.support.admin import Form
from tests.support.files import HARD_FILES, workbook_of, zip_up
from tests.support.studies import database_text, write_study

NEW_STUDY = "/admin/studies/new/"
STUDY_FILE = "/admin/studies/new/file/"
POLISH = "Nazwa;Rok\nCzłowiek z żelaza;1981\nDzień świra;2002\n".encode("cp1250")
TWO_ORDERS = "title,fit\nUp,1\nHeat,2\n"


def upload(client, url, files):
    uploads = [
        SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    return client.post(url, {"files": uploads}, follow=True)


def form_on(page):
    query = page.request["QUERY_STRING"]
    return Form(page.client, f"{page.request['PATH_INFO']}?{query}")


def review(client, files, url=NEW_STUDY):
    return form_on(upload(client, url, files))


def lists():
    return sorted(RankedList.objects.values_list("items", flat=True))


def test_a_file_that_lacks_a_column_is_put_right_on_the_page(as_owner):
    page = upload(as_owner, NEW_STUDY, {"a.csv": POLISH})
    assert "a.csv has no column “item_id”. It has: Nazwa, Rok." in page.text
    assert "A column for “title” would do too." in page.text
    assert "is not Unicode" in page.text
    assert "Create the study" not in page.text

    changes = {"file-1-encoding": "cp1250", "file-1-column-title": "1"}
    page = form_on(page).send(read_again="", **changes)
    assert "Człowiek z żelaza" in page.text
    form_on(page).send()
    assert set(Item.objects.values_list("title", flat=True)) == {"Człowiek z żelaza", "Dzień świra"}
    assert yaml.safe_load(study_yaml(Study.objects.get()))["algorithms"][0]["lists"] == {
        "file": "a.csv",
        "encoding": "cp1250",
        "columns": {"title": "Nazwa"},
    }


def test_a_change_is_shown_before_it_is_kept_whichever_button_is_pressed(as_owner):
    form = review(as_owner, {"a.csv": TWO_ORDERS})
    page = form.send(title="My own title", **{"file-1-column-score": "2"})
    assert "The first list begins: Heat · Up" in page.text
    assert not Study.objects.exists()
    form_on(page).send()
    assert Study.objects.get().title == {"en": "My own title"}
    assert lists() == [["Heat", "Up"]]


def test_a_page_with_an_older_reading_keeps_nothing_and_leads_to_the_newer(as_owner):
    old_tab = review(as_owner, {"a.csv": TWO_ORDERS})
    Form(as_owner, old_tab.url).send(read_again="", **{"file-1-column-score": "2"})
    page = old_tab.send()
    assert "have been read again" in page.text
    assert "Heat · Up" in page.text
    assert not Study.objects.exists()


def test_reading_again_twice_reads_once(as_owner):
    form = review(as_owner, {"a.csv": TWO_ORDERS})
    pages = [form.send(read_again="", **{"file-1-column-score": "2"}) for _press in range(2)]
    assert pages[0].request["PATH_INFO"] == pages[1].request["PATH_INFO"]
    assert Job.objects.count() == 2
    assert RankedList.objects.count() == 1


def test_a_column_can_be_taken_for_nothing(as_owner):
    form = review(as_owner, {"a.csv": "title,rating\nUp,1\nHeat,2\n"})
    form_on(form.send(read_again="", **{"file-1-column-score": ""})).send()
    assert lists() == [["Up", "Heat"]]


def test_each_sheet_is_an_algorithm_and_one_can_be_left_out(as_owner):
    workbook = workbook_of(als="title\nUp\n", knn="title\nHeat\n", old="title\nRan\n")
    form = review(as_owner, {"recs.xlsx": workbook})
    form_on(form.send(read_again="", **{"file-3-leave_out": "on"})).send()
    assert [algorithm.name for algorithm in Study.objects.get().algorithms.all()] == ["als", "knn"]
    assert lists() == [["Heat"], ["Up"]]


def test_a_panel_can_be_read_from_another_sheet(as_owner):
    workbook = workbook_of(May="user\nu1\n", June="user\nu2\nu3\n")
    page = upload(as_owner, "/admin/panels/new/", {"people.xlsx": workbook})
    assert "several sheets that could be meant" in page.text
    page = form_on(page).send(read_again="", **{"file-1-sheet": "June"})
    form_on(page).send(name="June")
    assert Panel.objects.get().people.rows == 2


@pytest.mark.parametrize("button", [{"name": "People"}, {"discard": ""}])
def test_the_file_as_uploaded_does_not_outlast_its_review(
    as_owner, button, django_capture_on_commit_callbacks
):
    form = review(as_owner, {"p.csv": "user,name\nu1,Zebra Zed\n"}, "/admin/panels/new/")
    form = form_on(form.send(read_again=""))
    with django_capture_on_commit_callbacks(execute=True):
        form.send(**button)
    assert not Dataset.objects.filter(kind="upload").exists()
    assert "Zebra" not in database_text()


def test_erasing_reaches_an_upload_that_could_not_be_read(studies, as_owner):
    form = review(as_owner, {"p.csv": "Kunde,Ort\nu001,Bonn\n"}, "/admin/panels/new/")
    studies.command("person", "u001", "--erase")
    assert not Dataset.objects.exists()
    assert "u001" not in database_text()
    assert "kept or discarded already" in form.send(read_again="").text


def test_erasing_reaches_a_row_that_was_left_out_but_is_shown(studies, as_owner):
    review(as_owner, {"a.csv": "user_id,recs\nzebra@example.org,[]\nu2,[1]\n"})
    studies.command("person", "zebra@example.org", "--erase")
    assert not Dataset.objects.exists()
    assert "zebra" not in database_text()


def test_a_wrong_encoding_and_a_damaged_workbook_are_refused_on_the_page(as_owner):
    form = review(as_owner, {"a.csv": TWO_ORDERS, "b.xlsx": b"PK\x03\x04 cut short"})
    page = form.send(read_again="", **{"file-1-encoding": "utf-16"})
    assert "a.csv, row 1: this is not text in utf-16" in page.text
    assert "b.xlsx cannot be read" in page.text


def test_a_files_text_stays_text_on_the_page(as_owner):
    page = upload(as_owner, NEW_STUDY, {"a.csv": "title,<b>x</b>\n<script>alert(1)</script>,\0\n"})
    assert "<script>alert" not in page.text
    assert "<b>x" not in page.text


def test_a_study_file_loads_with_its_tables(as_owner, owner):
    folder = HARD_FILES / "panel-total-row-and-case"
    page = upload(as_owner, STUDY_FILE, {path.name: path.read_bytes() for path in folder.iterdir()})
    assert "Left out 1, a total: row 7." in page.text
    assert not Study.objects.exists()
    form = form_on(page)
    form.send()
    form.send()
    study = Study.objects.get()
    assert study.owner == owner
    assert study.strata == ["country"]
    assert study.panel.people.rows == 5


def test_a_downloaded_zip_loads_as_a_new_draft_and_replaces_nothing(studies, as_owner, owner):
    study = studies.open(owner)
    archive = b"".join(as_owner.get(f"{study.get_absolute_url()}download/?tables"))
    review(as_owner, {"s.zip": archive}, STUDY_FILE).send()
    again = Study.objects.exclude(pk=study.pk).get()
    assert again.is_draft
    assert again.slug != study.slug
    assert again.algorithms.count() == 3


@pytest.mark.parametrize("as_zip", [False, True])
def test_an_uploaded_study_file_reads_no_file_of_the_servers(studies, as_owner, as_zip):
    inner = studies.folder / "inner"
    inner.mkdir()
    write_study(studies.folder)
    write_study(inner, people=0, catalogue=str(studies.folder / "items.csv"))
    (inner / "items.csv").unlink()
    paths = [zip_up(inner, studies.folder / "s.zip")] if as_zip else list(inner.iterdir())
    page = upload(as_owner, STUDY_FILE, {path.name: path.read_bytes() for path in paths})
    assert ("has no file" if as_zip else "items.csv was not uploaded") in page.text
    assert not Dataset.objects.exists()


def test_an_uploaded_study_file_reads_no_secret_of_the_servers(as_owner):
    text = "{slug: x, algorithms: [{name: a}, {name: b, endpoint: 'http://a', secret_env: PATH}]}"
    assert "an uploaded file cannot use it" in upload(as_owner, STUDY_FILE, {"x.yaml": text}).text


def test_an_uploaded_study_file_gets_no_exit_of_another_teams(studies, as_owner):
    theirs = studies.draft(people=0)
    Study.objects.update(platform="sona", exits={"complete": "https://example.org/?token=SECRET"})
    theirs.refresh_from_db()
    content = yaml.safe_load(study_yaml(theirs))
    assert "SECRET" not in str(content)
    content |= {"algorithms": [{"name": "a"}, {"name": "b"}], "catalogue": None}
    review(as_owner, {"s.yaml": yaml.safe_dump(content)}, STUDY_FILE).send()
    assert "SECRET" not in str(Study.objects.exclude(pk=theirs.pk).get().exits)


def test_two_tables_of_one_name_are_not_taken_for_each_other(as_owner):
    text = "{slug: x, algorithms: [{name: a, lists: a/r.csv}, {name: b, lists: b/r.csv}]}"
    page = upload(as_owner, STUDY_FILE, {"x.yaml": text, "r.csv": "title\nUp\n"})
    assert "Two files are named r.csv" in page.text
