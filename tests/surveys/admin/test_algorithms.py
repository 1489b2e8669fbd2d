"""The pages on which an algorithm gets its source."""

import pytest

from blindtaste.core.models import Dataset
from surveys.building import checks, readiness
from surveys.design.blueprint import Blueprint
from surveys.models import Item
from tests.support.admin import Form, read_files, submit, upload
from tests.support.studies import write_csv

PAGE = "http://127.0.0.1:9/chat"  # it is only stored


@pytest.fixture
def study(studies, owner):
    return studies.draft(owner, people=0)


@pytest.fixture
def add(study, as_owner):
    """Gives the address of the new algorithm's form."""

    def add_algorithm(**fields):
        url = f"{study.get_absolute_url()}algorithms/"
        submit(as_owner, f"{url}new/", name="new", **fields)
        return f"{url}{added(study).pk}/"

    return add_algorithm


@pytest.fixture
def with_table(add, study, studies, as_owner):
    url = add(source="similar")
    path = studies.folder / "near.csv"
    write_csv(path, [("item_id", "similar_id", "score"), (100, 101, 0.5), (101, 100, 0.5)])
    overview = as_owner.get(f"{study.get_absolute_url()}algorithms/").text
    [link] = [part for part in overview.split('"') if part.endswith("similar/?algorithm=new")]
    upload(as_owner, link, path)
    return url


def added(study):
    return study.algorithms.get(name="new")


def problems(study):
    return " ".join(problem.text for problem in checks.problems(Blueprint(study)))


def test_a_page_keeps_its_address_secret_and_levels_and_no_endpoint(add, study, as_owner):
    url = add(source="page", page=PAGE, endpoint="left over", secret="s3", levels="tone: warm")
    submit(as_owner, url)
    new = added(study)
    assert (new.page, new.secret, new.levels, new.endpoint) == (PAGE, "s3", {"tone": "warm"}, "")


def test_no_secret_follows_a_changed_page(add, study, as_owner):
    submit(as_owner, add(source="page", page=PAGE, secret="s3"), page=f"{PAGE}/2")
    assert added(study).secret == ""


def test_a_page_that_is_no_address_is_refused(study, as_owner):
    url = f"{study.get_absolute_url()}algorithms/new/"
    assert "A page is an http" in submit(as_owner, url, name="new", source="page", page="chat").text


def test_an_address_goes_with_its_source_only_after_asking(add, study, as_owner):
    url = add(source="page", page=PAGE, secret="s3")
    submit(as_owner, url, source="random")
    assert added(study).page == PAGE
    Form(as_owner, url).send_and_confirm(source="random")
    assert (added(study).page, added(study).secret) == ("", "")


def test_similar_items_need_a_table(add, study):
    add(source="similar")
    assert "“new” has no table of similar items" in problems(study)


def test_similar_items_need_picks(with_table, study):
    assert problems(study) == ""
    study.preferences = 0
    assert "need picks" in problems(study)


def test_a_table_goes_with_its_source_only_after_asking(
    with_table, study, as_owner, django_capture_on_commit_callbacks
):
    assert "near.csv will be deleted" in submit(as_owner, with_table, source="random").text
    assert added(study).similar
    with django_capture_on_commit_callbacks(execute=True):
        Form(as_owner, with_table).send_and_confirm(source="random")
    assert not Dataset.objects.filter(kind="similar").exists()


def test_a_table_goes_with_its_algorithm(with_table, as_owner, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        submit(as_owner, f"{with_table}delete/")
    assert not Dataset.objects.filter(kind="similar").exists()


NEAR = "item,other,score\n100,101,1\n101,100,1\n"
WITH_TABLE = {
    "people": 0,
    "algorithms": [{"name": "near", "similar": "near.csv"}, {"name": "any", "builtin": "random"}],
    "files": {"near.csv": NEAR},
}


def test_the_review_names_the_table_that_an_upload_replaces(studies, owner, as_owner):
    url = f"{studies.draft(owner, **WITH_TABLE).get_absolute_url()}files/similar/?algorithm=near"
    review = read_files(as_owner, url, studies.folder / "near.csv")
    assert "Keeping this replaces near.csv" in as_owner.get(review.url).text


def test_a_table_that_does_not_fit_the_catalogue_is_named_before_opening(studies):
    study = studies.draft(**WITH_TABLE)
    Item.objects.filter(key="101").delete()
    (problem,) = readiness.problems_in_files(Blueprint(study))
    assert "not in the catalogue: 101" in problem.text


def test_a_tables_algorithm_has_a_name_that_can_be_stored(studies):
    study = studies.draft(**WITH_TABLE)
    file = studies.folder / "near.csv"
    studies.command("add_file", study.slug, "similar", file, "--algorithm", "x" * 101)
    assert study.algorithms.filter(name="x" * 100).exists()
