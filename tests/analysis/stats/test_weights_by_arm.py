"""Each arm is weighted on its own, and people with no raking value keep the panel's count."""

import numpy as np
import pandas as pd
import pytest

from analysis.study import evaluation
from blindtaste.api import Refusal, analyze
from tests.support.answers import questions, text_of
from tests.support.studies import middle_or, write_csv
from tests.support.visitor import Visitor

LIKING = questions("liking")
POPULATION = pd.DataFrame(
    {
        "variable": ["use", "use", "age", "age"],
        "category": ["heavy", "light", "old", "young"],
        "count": 50,
    }
)


def respondents(*cells):
    """Each cell is an algorithm, a use, an age and a number of people.

    Heavy users answer 4 or 5, others 1 or 2.
    """
    rows = []
    for arm, use, age, size in cells:
        lower_answer = 4 if use == "heavy" else 1
        rows += [(arm, use, age, lower_answer + n % 2) for n in range(size)]
    frame = pd.DataFrame(rows, columns=["algorithm", "use", "age", "liking"])
    return frame.assign(participant=frame.index)


def test_arms_that_lost_different_people_are_equal_again():
    cells = [
        ("a", "heavy", "old", 80),
        ("a", "light", "old", 20),
        ("b", "heavy", "old", 20),
        ("b", "light", "old", 80),
    ]
    results = analyze(respondents(*cells), LIKING, population=POPULATION, strata="use")
    assert results.scores["estimate"].tolist() == pytest.approx([3, 3])
    assert results.differences["clear"].tolist() == [0]
    heavy = results.arm_balance.query("category == 'heavy'")
    assert heavy["sample"].tolist() == pytest.approx([0.8, 0.2])
    assert results.arm_balance["weighted"].tolist() == pytest.approx([0.5] * 4)
    assert "Balance by arm" in text_of(results)
    assert "Each arm was weighted on its own." in text_of(results)


def test_unequal_arms_are_no_design_effect():
    cells = [
        ("a", "heavy", "old", 90),
        ("a", "light", "old", 90),
        ("b", "heavy", "old", 6),
        ("b", "light", "old", 6),
    ]
    results = analyze(respondents(*cells), LIKING, population=POPULATION, strata="use")
    assert results.summary.design_effect == pytest.approx(1)


def test_a_category_that_is_small_in_one_arm_is_merged_in_all():
    cells = [
        ("a", "heavy", "old", 2),
        ("a", "light", "old", 20),
        ("b", "heavy", "old", 20),
        ("b", "light", "old", 20),
    ]
    results = analyze(respondents(*cells), LIKING, population=POPULATION, strata="use")
    assert results.weights.round(9).nunique() == 2
    assert "in some arm were merged in all arms: heavy + light" in text_of(results)


def test_an_arm_of_one_person_costs_the_others_no_weights():
    cells = [("a", "heavy", "old", 1), ("b", "heavy", "old", 10), ("b", "light", "old", 30)]
    results = analyze(respondents(*cells), LIKING, population=POPULATION, strata="use")
    assert results.scores["estimate"].tolist() == pytest.approx([4, 3])
    assert results.scores["se"].isna().tolist() == [True, False]


def unrakable_in_arm_a(size):
    """In arm a, age says the same as use, but the population has more old than heavy users."""
    cells = [("a", "heavy", "old", 2 * size), ("a", "light", "young", 2 * size)]
    cells += [("b", use, age, size) for use in ("heavy", "light") for age in ("old", "young")]
    population = POPULATION.assign(count=[50, 50, 60, 40])
    return analyze(respondents(*cells), LIKING, population=population, strata="use", rake=["age"])


def test_small_arms_that_cannot_be_raked_use_the_strata_and_say_so():
    results = unrakable_in_arm_a(size=6)
    assert results.scores["estimate"].tolist() == pytest.approx([3, 3])
    assert "only the strata were used" in text_of(results)
    assert "Weights were raked" not in text_of(results)


def test_large_arms_that_cannot_be_raked_stop():
    with pytest.raises(Refusal, match="does not converge"):
        unrakable_in_arm_a(size=20)


def test_someone_in_no_arm_takes_no_share_of_the_weights():
    answers = respondents(
        ("a", "heavy", "old", 6),
        ("a", "light", "old", 6),
        ("b", "heavy", "old", 6),
        ("b", "light", "old", 6),
    )
    people = pd.concat(
        [answers[["participant", "use"]], pd.DataFrame({"participant": [99], "use": ["heavy"]})]
    )
    results = analyze(answers, LIKING, people.assign(included=1), POPULATION, strata="use")
    assert results.summary.n == 24
    assert results.scores["estimate"].tolist() == pytest.approx([3, 3])


def test_panel_members_with_no_raking_value_keep_their_count(studies):
    genders = [""] * 20 + ["F", "M"] * 10
    lines = [f"u{n:03},{gender}\n" for n, gender in enumerate(genders)]
    panel = "user_id,gender\n" + "".join(lines)
    study = studies.open(
        people=40, arms=2, weighting={"rake": ["gender"]}, files={"panel.csv": panel}
    )
    for person in study.participations.filter(user_id__gte="u016", user_id__lt="u032"):
        level = 5 if person.user_id < "u020" else 1
        Visitor(person.link).finish(middle_or({"Good": level, "Bad": 6 - level}))
    tables = studies.export(study)
    assert tables["population"].query("category == 'not given'")["count"].tolist() == [20]
    assert tables["scores"]["estimate"].tolist() == pytest.approx([3, 3])


def test_the_outcomes_of_each_production_arm_are_weighted_on_their_own(studies, owner, as_owner):
    users = [
        (f"u{n:03}", ["alpha-mf", "beta-knn"][n % 2], "heavy" if n < 100 else "light")
        for n in range(200)
    ]
    write_csv(studies.folder / "users.csv", [("user_id", "arm", "use"), *users])
    noise = np.resize([1, 1, -1, -1], 200)
    rows = [
        (user, arm, (30 if use == "heavy" else 10) + e)
        for (user, arm, use), e in zip(users, noise, strict=True)
    ]
    # The first arm loses light users.
    measured = [
        (user, arm, revenue) for user, arm, revenue in rows if arm == "beta-knn" or user < "u120"
    ]
    write_csv(studies.folder / "ab.csv", [("user_id", "algorithm", "revenue"), *measured])
    experiment = {"arm_column": "arm", "outcomes": "ab.csv"}
    study = studies.open(
        owner,
        people=200,
        arms=2,
        design="between",
        panel="users.csv",
        sample={"strata": ["use"]},
        experiment=experiment,
    )
    results = evaluation.evaluated(study)
    assert results.outcomes["estimate"].tolist() == pytest.approx([20, 20])
    assert results.outcome_differences["clear"].tolist() == [0]
    assert results.outcome_balance["respondents"].tolist() == [50, 10, 50, 50]
    by_name = f"{study.get_absolute_url()}offline/"
    assert "Balance by arm" not in as_owner.get(by_name).text
    studies.unblind(study)
    assert "Balance by arm" in as_owner.get(by_name).text


@pytest.mark.parametrize(
    "weighting",
    [
        {"sample": {"strata": ["arm", "use"]}},
        {"sample": {"strata": ["arm"]}, "weighting": {"rake": ["arm", "use"]}},
    ],
)
def test_the_production_arm_can_be_stratified_or_raked_on(studies, weighting):
    heavy_below = {"alpha-mf": 36, "beta-knn": 12}
    users = []
    for n, arm in enumerate(["alpha-mf", "beta-knn"] * 24):
        use = "heavy" if n < heavy_below[arm] else "light"
        users.append((f"u{n:03}", arm, use))
    write_csv(studies.folder / "users.csv", [("user_id", "arm", "use"), *users])
    revenue = [(user, arm, 5 if use == "heavy" else 1) for user, arm, use in users]
    write_csv(studies.folder / "ab.csv", [("user_id", "algorithm", "revenue"), *revenue])
    options = {
        "design": "between",
        "double_blind": False,
        "experiment": {"arm_column": "arm", "outcomes": "ab.csv"},
    }
    study = studies.open(people=48, arms=2, panel="users.csv", **options, **weighting)
    for user, _arm, level in revenue:
        link = study.participations.get(user_id=user).link
        Visitor(link).finish(middle_or({"Good": level, "Bad": 6 - level}))
    tables = studies.export(study)
    assert tables["scores"]["estimate"].tolist() == pytest.approx([3, 3])
    assert tables["outcomes"]["estimate"].tolist() == pytest.approx([3, 3])
    assert "hardly represented" not in (studies.out / "report.html").read_text()
