"""Building and running a study through the admin's forms."""

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from blindtaste.core.models import Dataset
from surveys.design.blueprint import Blueprint
from surveys.models import Page, Study
from tests.support.admin import submit, upload
from tests.support.studies import write_study
from tests.support.visitor import Visitor


def test_a_study_is_built_from_nothing_with_the_home_page_saying_what_is_missing(
    as_owner, tmp_path
):
    write_study(tmp_path, people=30)
    page = submit(as_owner, "/admin/studies/new/empty/", title="Mine", constructs=[])
    study = Study.objects.get()
    home = study.get_absolute_url()
    assert all(
        missing in page.text
        for missing in ["Add a catalogue", "needs 1 to 12 algorithms", "at least one construct"]
    )

    upload(as_owner, f"{home}files/catalogue/", tmp_path / "items.csv")
    upload(as_owner, f"{home}files/lists/", tmp_path / "alpha-mf.csv", tmp_path / "beta-knn.csv")
    upload(as_owner, f"{home}files/panel/", tmp_path / "panel.csv")
    submit(as_owner, f"{home}questions/bank/", constructs=["trust"], questions=["attention"])
    submit(
        as_owner,
        f"{home}questions/scale/new/",
        name="three",
        labels_en="Never\r\nSometimes\r\nOften",
        start=0,
    )
    page = submit(as_owner, f"{home}questions/construct/new/", name="habit", scale="three")
    submit(
        as_owner, page.redirect_chain[-1][0], text_en="I would use these {items}.", code="habit_1"
    )
    as_owner.post(f"{home}questions/", {"up": "habit_1"})
    submit(
        as_owner,
        f"{home}design/",
        design="between",
        primary="habit",
        composite="trust: 2\r\nhabit: 1",
    )
    submit(as_owner, f"{home}texts/", item_kind="book", consent_en="Please **agree**.")
    page = submit(
        as_owner,
        f"{home}sample/",
        strata=["activity"],
        sample_size=10,
        allocation="equal",
        rake=["gender"],
    )
    assert "What opening will draw" in page.text
    assert "<strong>9</strong>effective n" in page.text
    assert "Nothing is missing" in as_owner.get(home).text

    assert "The study is open" in submit(as_owner, f"{home}open/").text
    links = as_owner.get(f"{home}links/?csv").getvalue().decode().splitlines()
    visitor = Visitor(links[1].split(",")[2])
    assert len(links) == 11
    assert "<strong>agree</strong>" in visitor.page.html
    question = visitor.submit().fields["q4"]
    assert (question.label, question.options) == ("I would use these books.", ["0", "1", "2"])
    assert Blueprint(Study.objects.get()).constructs == ["habit", "trust"]
    assert Study.objects.get().composite == {
        "trust": 2,
        "habit": 1,
    }


def test_an_upload_is_shown_first_and_kept_only_when_confirmed(studies, owner, as_owner):
    study = studies.draft(owner)
    before = set(Dataset.objects.values_list("pk", flat=True))
    file = SimpleUploadedFile("new.csv", b"userId;movieId;prediction\nu1;101;0,5\nu1;100;0,9\n")
    page = as_owner.post(f"{study.get_absolute_url()}files/lists/", {"files": file}, follow=True)
    assert "new: lists for 1 people" in page.text
    assert "Ordered by score" in page.text
    assert study.algorithms.count() == 3
    as_owner.post(page.redirect_chain[-1][0], {"discard": ""})
    assert set(Dataset.objects.values_list("pk", flat=True)) == before


def test_a_broken_upload_says_why_and_keeps_nothing(as_owner):
    files = [
        SimpleUploadedFile("good.csv", b"title\nA\n"),
        SimpleUploadedFile("bad.csv", b"rank,title\n1,A\nx,B\n"),
    ]
    page = as_owner.post("/admin/studies/new/", {"files": files}, follow=True)
    assert "bad.csv, row 3: “rank” must be a number" in page.text
    assert set(Dataset.objects.values_list("kind", flat=True)) == {"upload"}
    as_owner.post(page.request["PATH_INFO"], {"discard": ""})
    assert not Dataset.objects.exists()
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    "page", ["design/", "sample/", "algorithms/new/", "questions/question/new/", "questions/bank/"]
)
def test_an_open_study_refuses_edits(studies, owner, as_owner, page):
    study = studies.open(owner)
    assert (
        "frozen"
        in as_owner.post(
            study.get_absolute_url() + page, {"constructs": ["trust"]}, follow=True
        ).text
    )
    assert Study.objects.get().revision == study.revision


def test_saving_a_form_unchanged_changes_nothing(studies, owner, as_owner):
    from surveys.importing.studyfile.writing import study_yaml

    sample = {
        "strata": ["age"],
        "bands": {"age": "4 bands", "spend": [2, 4]},
        "filters": {"gender": ["F", "M"], "age": "18..99"},
    }
    question = {
        "code": "c",
        "text": {"en": "C", "fr": "Ç"},
        "choices": ["Yes", "No: never"],
        "show_if": {"good": [4, 5]},
    }
    study = studies.draft(
        owner,
        sample=sample,
        questions=[question],
        composite={"liking": 1},
        quality={"exclude_on": "speeding"},
    )
    before = yaml.safe_load(study_yaml(study))  # PostgreSQL does not keep the order of keys
    for page in [
        "texts/",
        "design/",
        "sample/",
        "recruitment/",
        f"questions/question/{study.questions.last().pk}/",
    ]:
        assert submit(as_owner, study.get_absolute_url() + page).redirect_chain
    assert yaml.safe_load(study_yaml(Study.objects.get())) == before


def test_a_wording_fix_reaches_participants_is_logged_and_splits_no_count(studies, owner, as_owner):
    study = studies.open(
        owner,
        questions=[{"code": "c", "text": "Wich?", "place": "end", "choices": ["Tee", "Coffee"]}],
    )
    links = studies.links(study)
    url = f"{study.get_absolute_url()}questions/question/{study.questions.last().pk}/"
    Visitor(links[0]).finish()
    assert "must keep its number" in submit(as_owner, url, choices_en="Tea\nCoffee\nMilk").text
    submit(as_owner, url, text_en="Which?", choices_en="Tea\nCoffee")
    visitor = Visitor(links[1])
    visitor.finish()
    assert "Which? Tea Coffee" in visitor.seen[-2].text
    assert [page.answers for page in Page.objects.filter(step="end")] == [{"c": "Tee"}] * 2
    assert "“Wich?” → “Which?”" in as_owner.get(f"{study.get_absolute_url()}log/").text


def test_previews_and_rehearsals_count_nowhere(studies, owner, as_owner):
    from django.core.management import call_command

    study = studies.open(owner, people=0, capacity=1)
    for _ in range(2):
        visitor = Visitor(as_owner.post(f"{study.get_absolute_url()}preview/").url)
        assert "Preview" in visitor.page.text
        assert visitor.finish() == "complete"
    call_command("simulate", "s", people=20)
    assert not study.cells.exists()
    assert studies.export(study)["participants"].empty
    assert not set(study.rehearsal.conditions.values_list("code")) & set(
        study.conditions.values_list("code")
    )
    assert Visitor(studies.links(study)[0]).finish() == "complete"


def test_deleting_a_study_removes_its_data(
    studies, owner, as_owner, django_capture_on_commit_callbacks
):
    study = studies.draft(owner, people=0)
    assert "not the study" in submit(as_owner, f"{study.get_absolute_url()}delete/", slug="x").text
    with django_capture_on_commit_callbacks(execute=True):
        submit(as_owner, f"{study.get_absolute_url()}delete/", slug="s")
    assert not Study.objects.exists()
    assert not Dataset.objects.exists()


@pytest.mark.parametrize(
    "page", ["design/", "questions/question/new/", "sample/", "planning/", "algorithms/new/"]
)
def test_menus_have_readable_names(studies, owner, as_owner, page):
    response = as_owner.get(studies.draft(owner).get_absolute_url() + page)
    assert response.status_code == 200
    assert " object (" not in response.text


def test_a_catalogue_among_the_list_files_is_not_taken_for_an_algorithm(as_owner, tmp_path):
    (tmp_path / "films.csv").write_text(
        "movieId,title\n" + "".join(f"{n},Film {n}\n" for n in range(1200))
    )
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"movieId\n{ord(name)}\n")
    page = upload(as_owner, "/admin/studies/new/", *sorted(tmp_path.glob("*.csv"))).text
    assert "1,200 items from films.csv" in page
    assert "Nothing is missing" in page
