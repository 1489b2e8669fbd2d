"""Withdrawal, erasure, anonymising and user ids, where pseudonyms are shared."""

import io

import pandas as pd
import pytest
from django.core.management import CommandError

from blindtaste.core.errors import Refusal
from surveys.fieldwork import repeating
from surveys.fieldwork.repeating import Wish
from surveys.models import Study
from surveys.privacy import anonymising
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.series import complete, invited_ids, pseudonyms
from tests.support.studies import database_text
from tests.support.visitor import Visitor

PEOPLE = ["u000", "u001", "u002"]


def two_studies(studies, owner, people, **content):
    both = [studies.open(owner, people=4, arms=1, **content)]
    for user_id in PEOPLE:
        complete(both[0], user_id)
    both.append(repeating.repeat(both[0], Wish(people=people)))
    for user_id in PEOPLE:
        complete(both[1], user_id)
    return both


def answerers(studies, study):
    return studies.export(study)["responses"]["participant"].nunique()


@pytest.mark.parametrize("people", ["fresh", "same"])
def test_a_withdrawal_reaches_the_whole_series_and_its_future(studies, owner, people):
    first, second = two_studies(studies, owner, people)
    visitor = Visitor(first.participations.get(user_id="u000").link + "withdraw/")
    assert "covers the other times" in visitor.page.text
    assert visitor.submit().outcome == "withdrawn"
    assert [answerers(studies, study) for study in [first, second]] == [2, 2]
    assert "u000" not in invited_ids(repeating.repeat(second, Wish()))


@pytest.mark.parametrize("people", ["fresh", "same"])
def test_erasure_from_one_study_reaches_the_series_and_its_draft(studies, owner, people):
    first, second = two_studies(studies, owner, people)
    repeating.repeat(second, Wish(draft=True))
    studies.command("person", "u000", "--study", "s", "--erase")
    assert "u000" not in database_text()
    assert [answerers(studies, study) for study in [first, second]] == [2, 2]


def test_an_anonymised_study_cannot_be_joined_to_one_that_knows_its_people(studies, owner):
    first, second = two_studies(studies, owner, "fresh")
    closing.close_study(first)
    anonymising.anonymise(first)
    exported = set(studies.export(first)["participants"]["participant"])
    assert len(exported) == 3
    assert exported.isdisjoint(pseudonyms(second).values())


def test_sessions_are_anonymised_together_and_stay_linked(studies, owner):
    first, second = two_studies(studies, owner, "same")
    closing.close_study(first)
    with pytest.raises(Refusal, match="Close these first: s-2"):
        anonymising.anonymise(first)
    closing.close_study(second)
    anonymising.anonymise(first)
    assert not Study.objects.filter(anonymised_at=None).exists()
    people = [set(studies.export(each)["responses"]["participant"]) for each in [first, second]]
    assert people[0] == people[1]


def test_user_ids_join_the_export_and_are_logged(studies, owner, as_owner):
    study = studies.open(owner, arms=1, export_user_ids=True)
    visitor = complete(study, "u001", [4])
    assert "link your answers to your user id" in visitor.seen[0].text
    complete(study, "u002")
    Visitor(study.participations.get(user_id="u002").link + "withdraw/").submit()

    response = Form(as_owner, study.get_absolute_url() + "user-ids/").send()
    key = pd.read_csv(io.BytesIO(response.getvalue()), dtype=str)
    responses = studies.export(study)["responses"].astype({"participant": str})
    assert responses.merge(key)["user_id"].tolist() == ["u001", "u001"]
    assert key["user_id"].tolist() == ["u001"]
    assert study.events.filter(action="user-ids", user=owner).count() == 1


def test_user_ids_cannot_be_allowed_after_opening(studies, owner, as_owner):
    study = studies.draft(owner, arms=1)
    url = study.get_absolute_url()
    stale = Form(as_owner, url + "product/")
    submit(as_owner, url + "open/")
    stale.send(export_user_ids="on")
    assert "did not say before opening" in as_owner.post(url + "user-ids/", follow=True).text
    with pytest.raises(CommandError, match="did not say before opening"):
        studies.command("export", "s", "--out", studies.folder / "out", "--user-ids")
    assert not (studies.folder / "out").exists()
    assert "user id" not in Visitor(study.participations.first().link).page.text


def test_a_later_study_cannot_hand_out_the_key_to_an_earlier_one(studies, owner):
    studies.open(owner, slug="a", series="x")
    with pytest.raises(Refusal, match="from all its studies or from none"):
        studies.open(owner, slug="b", series="x", export_user_ids=True)


def test_user_ids_wait_for_the_unblinding_and_leave_with_the_next_export(studies):
    study = studies.open(arms=2, export_user_ids=True)
    complete(study, "u000")
    out = studies.folder / "out"
    with pytest.raises(CommandError, match="wait for unblinding"):
        studies.command("export", "s", "--out", out, "--user-ids")
    studies.unblind(study)
    studies.command("export", "s", "--out", out, "--user-ids", "--parquet", "--stamp")
    assert pd.read_parquet(out / "parquet/user_ids.parquet")["user_id"].tolist() == ["u000"]
    assert set(pd.read_parquet(out / "parquet/responses.parquet")["study"]) == {"s"}
    studies.command("analyze", out, "--out", studies.folder / "again")
    studies.command("export", "s", "--out", out)
    assert [*out.rglob("user_ids.*"), *out.rglob("*.parquet")] == []


def test_one_arm_with_a_small_subgroup_can_be_anonymised(studies, owner):
    study = studies.open(owner, arms=1, sample={"strata": ["gender"]})
    for number in range(6):
        complete(study, f"u{number:03}", [1 + number % 5])
    closing.close_study(study)
    anonymising.anonymise(study)
    assert studies.export(study)["scores"]["n"].tolist() == [6]
