"""What a researcher has built is not destroyed unasked, and comes back whole from a download."""

import pytest
import yaml

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from surveys.building import lifecycle, readiness
from surveys.importing.studyfile.loading import load_study
from surveys.importing.studyfile.writing import study_yaml
from surveys.models import Exposure, RankedList
from tests.support.admin import Form, read_files, submit, upload
from tests.support.studies import write_csv
from tests.support.visitor import Visitor

CREDIT = "https://lab.example.org/webstudy_credit.aspx?credit_token=s3cret&survey_code=XXXX"


def lists_file(path, shelf, users=12, length=4, **columns):
    path.parent.mkdir(exist_ok=True)
    rows = [
        (f"u{user:03}", shelf + rank, *columns.values())
        for user in range(users)
        for rank in range(length)
    ]
    write_csv(path, [("user_id", "item_id", *columns), *rows])
    return path


def first_items(study):
    lists = RankedList.objects.filter(user_id="u000", dataset__algorithms__study=study)
    return {
        name: items[0] for name, items in lists.values_list("dataset__algorithms__name", "items")
    }


def test_deleting_says_first_what_goes(studies, owner, as_owner):
    study = studies.draft(owner)
    home = study.get_absolute_url()
    pages = {
        f"{home}questions/construct/{study.constructs.get().pk}/": "deleted with it: good, bad",
        f"{home}algorithms/{study.algorithms.first().pk}/": "from alpha-mf.csv will be deleted",
    }
    for url, consequence in pages.items():
        assert 'href="delete/"' in as_owner.get(url).text
        assert consequence in as_owner.get(f"{url}delete/").text
    assert (study.questions.count(), study.algorithms.count()) == (2, 3)
    for url in pages:
        submit(as_owner, f"{url}delete/")
    assert (study.questions.count(), study.algorithms.count()) == (0, 2)


def test_changing_an_algorithms_source_asks_first(studies, owner, as_owner):
    study = studies.draft(owner)
    algorithm = study.algorithms.first()
    form = Form(as_owner, f"{study.get_absolute_url()}algorithms/{algorithm.pk}/")
    assert "will be deleted" in form.send(source="random").text
    assert study.algorithms.first().source == "file"
    assert algorithm.datasets.exists()
    form.send_and_confirm(source="random")
    assert study.algorithms.first().source == "random"


def test_a_second_file_of_one_name_is_a_second_algorithm_in_the_study_and_in_its_file(
    studies, owner, as_owner
):
    study = studies.draft(owner, arms=2)
    url = f"{study.get_absolute_url()}files/lists/"
    for folder, shelf in [("one", 110), ("two", 120)]:
        upload(as_owner, url, lists_file(studies.folder / folder / "recs.csv", shelf))
    assert first_items(study) == {
        "alpha-mf": "100",
        "beta-knn": "200",
        "recs": "110",
        "recs-2": "120",
    }
    written = {
        entry["name"]: entry["lists"] for entry in yaml.safe_load(study_yaml(study))["algorithms"]
    }
    assert (written["recs"], written["recs-2"]) == ("recs/recs.csv", "recs-2/recs.csv")
    form = read_files(as_owner, url, lists_file(studies.folder / "recs.csv", 130))
    form.send(**{name: "recs" for name in form.values if name.startswith("name-")})
    assert first_items(study)["recs"] == "130"


def test_algorithms_from_one_file_still_name_that_file(studies):
    both = "algorithm,item_id\na,100\nb,200\n"
    algorithms = [{"name": name, "lists": "both.csv"} for name in "ab"]
    study = studies.draft(people=0, algorithms=algorithms, files={"both.csv": both})
    assert yaml.safe_load(study_yaml(study))["algorithms"] == algorithms


@pytest.mark.parametrize("with_tables", [False, True])
def test_download_then_load_keeps_the_vouchers_and_the_secret_exit(studies, with_tables):
    fieldwork = {"platform": "sona", "exits": {"complete": CREDIT}}
    study = studies.draft(
        people=0, fieldwork=fieldwork, reward={"vouchers": "v.csv"}, files={"v.csv": "code\nA\nB\n"}
    )
    file = studies.folder / "downloaded.yaml"
    file.write_text(study_yaml(study))
    assert "s3cret" not in file.read_text()
    again = studies.reload(study) if with_tables else load_study(file)
    assert again.exits == {"complete": CREDIT}
    assert sorted(again.vouchers.values_list("code", flat=True)) == ["A", "B"]


def test_on_another_site_the_secret_exit_must_be_entered_again(studies):
    with pytest.raises(Refusal, match="exit for “complete” holds a secret"):
        studies.open(
            people=0, fieldwork={"platform": "sona", "exits": {"complete": "withheld-in-elsewhere"}}
        )


def test_a_voucher_that_was_given_is_in_no_download(studies):
    study = studies.open(reward={"vouchers": "v.csv"}, files={"v.csv": "code\nA\nB\n"})
    Visitor(studies.links(study)[0]).finish()
    assert list(studies.reload(study).vouchers.values_list("code", flat=True)) == ["B"]
    assert "v.csv" not in study_yaml(study)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("catalogue", "item_id,title\n1,Another\n", "not in the catalogue"),
        (
            "panel",
            "user_id,activity\nstranger,heavy\nu000,heavy\n",
            "has 0 of 4 items for user stranger",
        ),
        ("panel", "user_id\nu000\n", "has no column “activity”"),
        ("design", "", "has 4 of 9 items"),
    ],
)
def test_the_home_page_says_what_opening_would_refuse(studies, owner, as_owner, kind, text, cause):
    study = studies.draft(owner, sample={"strata": ["activity"]})
    home = study.get_absolute_url()
    assert "Nothing is missing" in as_owner.get(home).text
    if kind == "design":
        submit(as_owner, f"{home}design/", list_length=9)
    else:
        (studies.folder / "new.csv").write_text(text)
        upload(as_owner, f"{home}files/{kind}/", studies.folder / "new.csv")
    page = as_owner.get(home).text
    assert cause in page
    assert "Nothing is missing" not in page
    study.members.create(user=owner, role="analyst")
    type(study).objects.update(owner=None)
    assert "An editor can see why" in as_owner.get(home).text


def test_a_large_draft_is_checked_by_a_job(studies, owner, as_owner, monkeypatch):
    monkeypatch.setattr(readiness, "ROWS_READ_AT_ONCE", 1)
    home = studies.draft(owner).get_absolute_url()
    for _visit in range(2):
        assert "Checking the lists" in as_owner.get(home).text
    ledger.run(ledger.due().get().pk)
    assert "Nothing is missing" in as_owner.get(home).text


def test_a_later_file_changes_no_round_of_somebody_who_has_all_their_lists(studies):
    study = studies.open(arms=2, length=9, list_length=3, rounds=3)
    later = lists_file(studies.folder / "later/alpha-mf.csv", 150, round=2)
    studies.command("add_file", "s", "lists", later)
    again = studies.reload(study)
    lifecycle.open_study(again)
    for running in [study, again]:
        assert Visitor(studies.links(running)[0]).finish() == "complete"
        shown = Exposure.objects.filter(
            condition__study=running, condition__algorithm__name="alpha-mf"
        ).order_by("round")
        assert [exposure.items[0] for exposure in shown] == ["100", "103", "106"]


def test_nobody_rates_a_list_that_is_not_there(studies):
    study = studies.open()
    RankedList.objects.filter(user_id="u000").first().delete()
    assert Visitor(studies.links(study)[0]).finish() == "failed"


@pytest.mark.parametrize("weighting", [{"rake": ["Variant"]}, {"population": "p.csv"}])
def test_raking_on_the_production_arm_works_or_while_blind_is_refused(studies, weighting):
    files = {
        "panel.csv": "user_id,variant\n"
        + "".join(f"u{n:03},{['alpha-mf', 'beta-knn'][n % 2]}\n" for n in range(12)),
        "p.csv": "variable,category,count\nvariant,alpha-mf,1\nvariant,beta-knn,1\n",
    }
    column = weighting.get("rake", ["variant"])[0]
    options = {
        "arms": 2,
        "design": "between",
        "experiment": {"arm_column": column},
        "weighting": weighting,
        "files": files,
    }
    with pytest.raises(Refusal, match="Raking on the production arm"):
        studies.open(**options)
    for link in studies.links(studies.open(double_blind=False, **options)):
        Visitor(link).finish()
    assert "12 people analysed" in studies.command("aggregate", "s")


def test_a_typed_secret_survives_the_question_and_is_not_shown_again(
    studies, owner, as_owner, settings
):
    settings.ALLOWED_ENDPOINTS = ["127.0.0.1:9"]  # it is only stored, never called
    study = studies.draft(owner)
    url = f"{study.get_absolute_url()}algorithms/{study.algorithms.first().pk}/"
    Form(as_owner, url).send_and_confirm(
        source="endpoint", endpoint="http://127.0.0.1:9/", secret="s3cret"
    )
    assert study.algorithms.first().secret == "s3cret"
    assert "s3cret" not in as_owner.get(url).text
