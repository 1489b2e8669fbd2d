"""Ways in which one study of a series, or the product's own data, could name another's arms."""

import pytest

from blindtaste.core.errors import Refusal
from surveys.building import deleting, editing, giveaways, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating
from surveys.fieldwork.repeating import Wish
from surveys.privacy import anonymising
from surveys.taking import closing
from tests.support.api import lists, posted
from tests.support.series import complete
from tests.support.studies import ALGORITHMS
from tests.support.visitor import Visitor

A, B, C = ({"name": name, "lists": f"{name}.csv"} for name in ALGORITHMS)


def fill(study):
    for number in range(8):
        complete(study, f"u{number:03}", [1 + number % 5, 1 + number % 3, 2 + number % 4])


def test_no_blind_comparison_joins_a_series_whose_user_ids_are_out(studies, owner, api):
    shared = {"series": "x", "export_user_ids": True}
    first = studies.open(owner, slug="a", **shared, **posted())
    Visitor(api.invite("a", 1, lists()).link).finish()
    api.user_ids("a")
    repeating.repeat(first, Wish())  # one arm has nothing to hide
    deleting.delete(first)
    comparison = studies.draft(owner, slug="b", design="between", **shared, **posted(arms=2))
    with pytest.raises(Refusal, match="user ids of this series have been exported"):
        lifecycle.open_study(comparison)


def test_nor_does_one_that_starts_the_series_by_repeating(studies, owner, api):
    first = studies.open(owner, export_user_ids=True, **posted())
    api.user_ids("s")
    draft = repeating.repeat(first, Wish(draft=True))
    draft.algorithms.create(name="new", source="api")
    with pytest.raises(Refusal, match="user ids of this series have been exported"):
        lifecycle.open_study(draft)


@pytest.mark.parametrize(
    ("bucket_of", "labels"),
    [
        (lambda user: ["control", "treatment"][user % 2], 1),
        (lambda user: ["free", "paid"][user // 2 % 2], 2),
        (lambda user: f"city {user}", 2),
    ],
)
def test_an_attribute_that_follows_the_posted_arm_withholds_the_arms(
    studies, owner, api, bucket_of, labels
):
    study = studies.open(owner, design="between", attributes=["bucket"], **posted(arms=2))
    for user in range(12):
        name = ALGORITHMS[user % 2]
        own = {name: lists(arms=2)[name]}
        Visitor(api.invite("s", user, own, {"bucket": bucket_of(user)}).link).finish()
    assert api.table("s", "responses")["algorithm"].nunique() == labels
    studies.unblind(study)
    assert set(api.table("s", "responses")["algorithm"]) == set(ALGORITHMS[:2])


def test_opening_warns_of_codes_shared_with_any_earlier_study(studies, owner):
    studies.open(owner, slug="a", series="x", algorithms=[A, B])
    studies.open(owner, slug="b", series="x", algorithms=[C])
    third = studies.draft(owner, slug="c", series="x", algorithms=[A])
    (warning,) = giveaways.warnings(Blueprint(third))
    assert warning.startswith("“a”, in the same series, had other arms")


def test_a_repeat_cannot_be_moved_into_another_series(studies, owner):
    studies.open(owner, slug="secret", series="x", arms=2)
    mine = studies.open(owner, slug="mine", arms=1, repeat={"people": "fresh", "days": 1})
    with editing.editing(repeating.repeat(mine, Wish(draft=True))) as draft:
        draft.series = "x"
    with pytest.raises(Refusal, match="stays in its series"):
        repeating.repeat_on_schedule(mine)


def test_an_anonymised_study_names_an_arm_alike_in_all_its_tables(studies, owner):
    first = studies.open(owner, slug="a", series="x", algorithms=[A, B])
    fill(first)
    second = studies.open(owner, slug="b", series="x", algorithms=[A, C])
    closing.close_study(first)
    anonymising.anonymise(first)
    studies.unblind(second)
    tables = studies.export(first)
    hidden = first.conditions.get(algorithm__name=B["name"]).code
    assert set(tables["scores"]["algorithm"]) == {A["name"], hidden}
    assert set(tables["responses"]["algorithm"]) == {A["name"], hidden}


def test_a_study_whose_arms_are_all_named_is_unblinded_as_it_closes(studies, owner):
    first = studies.open(owner, arms=2)
    second = repeating.repeat(first, Wish())
    studies.unblind(first)
    closing.close_study(second)
    assert not second.blind
