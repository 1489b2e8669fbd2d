"""A series' trend, from the command and on its page."""

import io

import pandas as pd
import pytest
from django.core.management import CommandError
from scipy import stats

from surveys.building import editing, lifecycle
from surveys.fieldwork import looks, repeating
from surveys.fieldwork.repeating import Wish
from surveys.models import Study
from surveys.privacy import anonymising
from surveys.taking import closing
from tests.support.admin import submit
from tests.support.jobs import run_jobs
from tests.support.series import codes, complete, invited_ids
from tests.support.studies import ALGORITHMS, unzipped

EARLIER = [5, 4, 4, 3, 5, 2]
LATER = [4, 3, 2, 3, 4, 1]


def answer(study, levels):
    for user_id, level in zip(sorted(invited_ids(study)), levels, strict=False):
        complete(study, user_id, [level, 3])


def two_studies(studies, owner, wish, later=LATER, arms=1):
    first = studies.open(owner, arms=arms, series="x", sample={"size": 6})
    answer(first, EARLIER)
    second = repeating.repeat(first, wish)
    answer(second, later)
    return first, second


def trend(studies, *flags):
    studies.command("trend", "x", "--out", studies.folder / "trend", *flags)
    return pd.read_csv(studies.folder / "trend/trend.csv")


def page_of(client, study):
    for _step in range(2):
        client.get(study.get_absolute_url() + "series/")
        run_jobs()
    return client.get(study.get_absolute_url() + "series/").text


def test_with_the_same_people_the_change_is_the_paired_t_test(studies, owner):
    two_studies(studies, owner, Wish(people="same"))
    table = trend(studies)
    assert " ".join(table.columns[:11]) == (
        "study construct algorithm estimate se low high change change_se change_low change_high"
    )
    assert table["study"].tolist() == ["s", "x-2"]
    assert pd.isna(table["change"][0])
    expected = stats.ttest_rel(LATER, EARLIER).confidence_interval()
    assert table.loc[1, ["change_low", "change_high"]].tolist() == pytest.approx(expected)
    assert "down by 1.00 since s" in (studies.folder / "trend/report.html").read_text()


def test_with_fresh_samples_the_errors_add(studies, owner):
    two_studies(studies, owner, Wish())
    change = trend(studies).iloc[1]
    assert change["change"] == pytest.approx(-1)
    assert change["change"] / change["change_se"] == pytest.approx(
        stats.ttest_ind(LATER, EARLIER, equal_var=False).statistic
    )


def test_attrition_is_among_those_who_were_asked_again(studies, owner):
    two_studies(studies, owner, Wish(people="same"), later=LATER[:4])
    studies.command("close_study", "x-2")
    trend(studies)
    second = pd.read_csv(studies.folder / "trend/attrition.csv").iloc[1]
    assert second[["asked_again", "returned"]].tolist() == [6, 4]
    assert second["attrition"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(("text", "is_break"), [("Great list.", 1), ("good  LIST.", 0)])
def test_a_reworded_question_is_a_break(studies, owner, as_owner, text, is_break):
    first = studies.open(owner, arms=1, series="x")
    answer(first, EARLIER)
    second = repeating.repeat(first, Wish(draft=True))
    with editing.editing(second):
        second.questions.filter(code="good").update(text={"en": text})
    lifecycle.open_study(second)
    answer(second, LATER)
    row = trend(studies).iloc[1]
    assert (row["break"], pd.isna(row["change"])) == (is_break, is_break)
    assert ("Break at x-2" in page_of(as_owner, first)) == is_break


def test_the_page_leaves_a_sealed_study_out_and_the_command_is_a_look(
    studies, owner, as_owner, api
):
    first, second = two_studies(studies, owner, Wish())
    closing.close_study(first)
    assert "sealed until you look" in page_of(as_owner, first)
    files = unzipped(as_owner.get(first.get_absolute_url() + "series/download/"))
    for table in [pd.read_csv(io.BytesIO(files["trend.csv"])), api.trend("x")]:
        assert table["study"].tolist() == ["s"]
    assert trend(studies, "--no-look")["study"].tolist() == ["s"]
    assert looks.is_sealed(second)

    assert len(trend(studies)) == 2
    assert looks.by_people(second).count() == 1
    assert "no clear change since s" in page_of(as_owner, first)


def test_the_api_looks_only_when_told_to(studies, owner, api):
    _first, second = two_studies(studies, owner, Wish())
    assert api.trend("x", look=True)["change"].tolist()[1] == pytest.approx(-1)
    assert looks.by_people(second).get().user == owner


def test_arms_go_by_their_shared_codes_until_one_study_is_unblinded(studies, owner, as_owner):
    first, _second = two_studies(studies, owner, Wish(), arms=2)
    assert set(trend(studies)["algorithm"]) == set(codes(first).values())
    shown = page_of(as_owner, first) + (studies.folder / "trend/report.html").read_text()
    assert [name for name in ALGORITHMS if name in shown] == []
    studies.unblind(first)
    later = trend(studies).query("study == 'x-2'").set_index("algorithm")
    assert later["change"].to_dict() == pytest.approx({"alpha-mf": -1, "beta-knn": 0})


def test_an_analyst_of_one_study_sees_none_of_the_others(studies, owner, client, django_user_model):
    first, second = two_studies(studies, owner, Wish())
    closing.close_study(first)
    closing.close_study(second)
    analyst = django_user_model.objects.create(username="analyst")
    first.members.create(user=analyst, role="analyst")
    client.force_login(analyst)
    assert "x-2" not in page_of(client, first)


def test_the_trend_outlives_anonymising_and_a_deleted_study(studies, owner, as_owner):
    first, second = two_studies(studies, owner, Wish(people="same"))
    before = trend(studies)
    closing.close_study(first)
    closing.close_study(second)
    anonymising.anonymise(first)
    pd.testing.assert_frame_equal(trend(studies), before)
    submit(as_owner, first.get_absolute_url() + "delete/", slug="s")
    assert Study.objects.count() == 1
    assert trend(studies)["study"].tolist() == ["x-2"]


def test_a_series_with_no_answers_and_one_that_is_unknown_or_ambiguous(studies, owner):
    studies.open(owner, series="x")
    assert trend(studies)["estimate"].isna().all()
    with pytest.raises(CommandError, match="There are: x"):
        studies.command("trend", "y", "--out", studies.folder)
    studies.open(slug="other", series="x")
    with pytest.raises(CommandError, match="--owner"):
        trend(studies)
    assert set(trend(studies, "--owner", "owner")["study"]) == {"s"}
