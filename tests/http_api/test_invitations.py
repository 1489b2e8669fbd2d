"""Studies with `lists: api`: whom they ask, what they show, and how they weight."""

import numpy as np
import pandas as pd
import pytest

from blindtaste.client import ApiError
from blindtaste.core.errors import Refusal
from surveys.building import lifecycle
from surveys.models import Participation, PostedLists, Study
from tests.support.api import lists, posted
from tests.support.series import pass_days
from tests.support.studies import database_text, maker_of, planted
from tests.support.visitor import Visitor

BY_PLAN = {"strata": ["plan"]}


def first_list(link):
    return Visitor(link).submit().lists[0]


def fields_of(api, *arguments):
    with pytest.raises(ApiError) as caught:
        api.invite("s", *arguments)
    assert caught.value.status == 422
    return caught.value.fields


def test_a_person_rates_the_list_that_was_first_posted(studies, owner, api):
    studies.open(owner, **posted())
    own_item = {"item_id": "new", "title": "<b>New</b>", "explanation": "Just in."}
    first = api.invite("s", 7, {"alpha-mf": [105, "101", own_item, 105]})
    again = api.invite("s", " 7 ", {"alpha-mf": [150]})
    assert (again.link, again.status) == (first.link, "invited")
    page = Visitor(first.link).submit()
    assert page.lists == [["Title 105", "Title 101", "<b>New</b>"]]
    assert "Just in." in page.text
    Visitor(first.link).finish()
    assert api.invite("s", 7, lists()).status == "complete"
    assert not PostedLists.objects.exists()


def test_several_arms_are_cut_to_one_length_and_scored(studies, owner, api):
    study = studies.open(owner, **posted(arms=2))
    for user in range(3):
        uneven = lists(arms=2) | {"alpha-mf": [100, 101]}
        visitor = Visitor(api.invite("s", user, uneven).link)
        visitor.finish(planted([2, 5]))
        assert [len(page.lists[0]) for page in visitor.seen if page.lists] == [2, 2]
    studies.unblind(study)
    assert studies.export(study)["scores"]["estimate"].tolist() == [2, 5]


@pytest.mark.parametrize(
    ("user_id", "own_lists", "attributes", "field"),
    [
        ("", lists(), {"plan": "a"}, "user_id"),
        (1.5, lists(), {"plan": "a"}, "user_id"),
        ("a\0", lists(), {"plan": "a"}, "user_id"),
        ("x" * 201, lists(), {"plan": "a"}, "user_id"),
        (1, {}, {"plan": "a"}, "lists"),
        (1, {"als": [100]}, {"plan": "a"}, "lists.als"),
        (1, {"alpha-mf": [100]}, {"plan": "a"}, "lists.alpha-mf"),
        (1, {"alpha-mf": [100, 999]}, {"plan": "a"}, "lists.alpha-mf"),
        (1, {"alpha-mf": [100, None]}, {"plan": "a"}, "lists.alpha-mf.1.item_id"),
        (1, lists(), {}, "attributes.plan"),
        (1, lists(), {"plan": ["a"]}, "attributes.plan"),
    ],
)
def test_an_error_names_its_field_and_nobody_is_counted(
    studies, owner, api, user_id, own_lists, attributes, field
):
    study = studies.open(owner, **posted(sample=BY_PLAN, list_length=2))
    assert list(fields_of(api, user_id, own_lists, attributes)) == [field]
    assert study.eligible_people == 0


def test_only_a_running_study_with_posted_lists_takes_invitations(studies, owner, api):
    studies.open(owner, slug="files")
    study = studies.draft(owner, **posted())
    with pytest.raises(ApiError, match="lists: api"):
        api.invite("files", 1, lists())
    with pytest.raises(ApiError, match="is not open"):
        api.invite("s", 1, lists())
    lifecycle.open_study(study)
    api.close("s")
    with pytest.raises(ApiError, match="is not open"):
        api.invite("s", 1, lists())


def test_weights_allow_for_the_rate_of_each_stratum(studies, owner, api):
    sample = BY_PLAN | {"rate": 0.2, "rates": {"premium": 1}, "seed": 1}
    study = studies.open(owner, **posted(sample=sample))
    plans = {user: "premium" if user < 10 else "free" for user in range(100)}
    asked = {user: api.invite("s", user, lists(), {"plan": plan}) for user, plan in plans.items()}
    links = {user: answer.link for user, answer in asked.items() if answer.link}
    assert set(range(10)) <= links.keys()
    assert 10 <= len(links) - 10 <= 26
    # To come again, or to change one's plan, gives no second chance.
    passed = next(user for user in plans if user not in links)
    assert api.invite("s", passed, lists(), {"plan": "premium"}).status == "not-sampled"
    for user, link in links.items():
        Visitor(link).finish(planted([5 if plans[user] == "premium" else 2]))

    tables = studies.export(study)
    assert tables["scores"]["estimate"].tolist() == pytest.approx([0.1 * 5 + 0.9 * 2])
    assert tables["population"].set_index("category")["count"].to_dict() == {
        "free": 90,
        "premium": 10,
    }
    assert "free: 0.2" in (studies.out / "report.html").read_text()


def test_of_those_who_are_not_asked_no_id_is_kept_and_no_unnamed_attribute(studies, owner, api):
    studies.open(owner, **posted(sample=BY_PLAN | {"rate": 0.000001, "rates": {"a": 1}}))
    assert api.invite("s", "passed-over", lists(), {"plan": "b"}).link is None
    answer = api.invite("s", "asked", lists(), {"plan": "a", "phone": "555-0100"})
    assert answer.ignored == ["phone"]
    assert [word for word in ["passed-over", "555-0100"] if word in database_text()] == []


def test_in_a_series_people_rest_and_keep_their_pseudonym(studies, owner, api):
    studies.open(owner, **posted(series="shop"))
    first = api.invite("shop", "a", lists(), series=True)
    second = api.repeat("s", days=30)
    resting = api.invite("shop", "a", lists(), series=True)
    assert (first.study, resting.study, resting.status) == ("s", second.slug, "resting")
    pass_days(31)
    assert api.invite("shop", "a", lists(), series=True).link not in {None, first.link}
    assert Participation.objects.values("pseudonym").distinct().count() == 1
    assert Study.objects.get(slug=second.slug).eligible_people == 1


def test_whoever_withdrew_is_not_asked_again(studies, owner, api):
    studies.open(owner, **posted(series="shop"))
    Visitor(api.invite("s", "a", lists()).link + "withdraw/").submit()
    assert not PostedLists.objects.exists()
    api.repeat("s", days=0)
    assert api.invite("shop", "a", lists(), series=True).status == "withdrew-earlier"


def test_between_people_the_product_assigns_everyone_or_nobody(studies, owner, api):
    studies.open(owner, **posted(arms=2, design="between"))
    for user in range(4):
        assert maker_of(first_list(api.invite("s", user, {"beta-knn": [200]}).link)) == 1
    assert list(fields_of(api, "both", lists(arms=2))) == ["lists"]


def test_arms_of_telling_sizes_are_withheld_while_blind(studies, owner, api):
    study = studies.open(owner, **posted(arms=2, design="between"))
    for user in range(40):
        own = {"beta-knn": [200]} if user < 5 else {"alpha-mf": [100]}
        Visitor(api.invite("s", user, own).link).finish()
    assert studies.export(study)["scores"]["n"].isna().all()
    studies.unblind(study)
    assert studies.export(study)["scores"]["n"].tolist() == [35, 5]


def test_frames_as_pandas_holds_them_give_the_same_as_clean_input(studies, owner, api):
    sample = {"strata": ["age"], "bands": {"age": [30]}}
    studies.open(owner, **posted(sample=sample, attributes=["paying"]))
    shown = pd.DataFrame({"user_id": [1, 1, 2], "item_id": [101, 100, 102], "rank": [10, 9, 1]})
    people = pd.DataFrame({"age": [25, np.nan], "paying": [True, False]}, ["1", "2"])
    invited = api.invite_all("s", shown.assign(algorithm="alpha-mf"), people.rename_axis("user_id"))
    assert first_list(invited["link"][0]) == ["Title 100", "Title 101"]
    api.invite("s", np.int64(3), {"alpha-mf": np.array([100])}, {"age": pd.NA, "paying": np.True_})
    assert dict(Participation.objects.values_list("user_id", "attributes")) == {
        "1": {"age": "25", "paying": "true"},
        "2": {"age": "", "paying": "false"},
        "3": {"age": "", "paying": "true"},
    }
    with pytest.raises(ApiError, match=r"User 4: attributes\.age"):
        api.invite_all("s", shown.assign(algorithm="alpha-mf", user_id=4))


def test_erasure_finds_somebody_who_was_only_counted(studies, owner, api):
    study = studies.open(owner, **posted(sample={"rate": 0.000001}))
    api.invite("s", "counted", lists())
    studies.command("person", "counted", "--erase")
    assert study.eligible_people == 0


def test_a_posted_study_is_previewed_rehearsed_and_downloaded(studies, owner):
    study = studies.draft(owner, **posted(arms=2, sample=BY_PLAN | {"rates": {"a": 0.5}}))
    assert Visitor(lifecycle.start_preview(study).path).finish() == "complete"
    assert "20 simulated people" in studies.command("simulate", "s", "--people", 20)
    again = studies.reload(study)
    assert (again.rates, again.algorithms.first().source) == ({"a": 0.5}, "api")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (posted(capacity=5), "do not apply: capacity"),
        (posted(sample={"rates": {"a": 0.5}}), "need something to stratify"),
        (posted(weighting={"rake": ["age"]}), "needs a population table"),
        (posted(repeat={"people": "same", "days": 1}), "only be repeated with a fresh"),
        ({"sample": {"rate": 0.5}}, "are for lists that your product posts"),
    ],
)
def test_settings_that_cannot_work_keep_it_from_opening(studies, content, cause):
    with pytest.raises(Refusal, match=cause):
        studies.open(**content)


def test_a_rate_that_fits_no_stratum_is_pointed_out(studies, owner, api):
    sample = BY_PLAN | {"rate": 0.000001, "rates": {"Premium": 1, "fre": 1}}
    studies.open(owner, **posted(sample=sample))
    assert api.invite("s", 1, lists(), {"plan": "premium"}).status == "invited"
    (warning,) = api.status("s").problems
    assert warning.endswith("posted in them: fre.")

    sample = {"strata": ["plan", "country"], "rates": {"premium": 1}}
    with pytest.raises(Refusal, match="as in plan / country"):
        studies.open(owner, slug="two", **posted(sample=sample))


def test_a_series_of_drafts_says_that_it_is_not_open(studies, owner, api):
    studies.draft(owner, series="x", **posted())
    with pytest.raises(ApiError, match="has been opened yet"):
        api.invite("x", 1, lists(), series=True)


def test_a_wrong_method_gets_the_usual_error(client):
    response = client.get("/api/v1/studies/s/invitations")
    assert response.status_code == 405
    assert response.json()["detail"] == "This address takes only: POST."
