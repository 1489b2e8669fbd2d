"""Designs with factors, against plain calculations."""

import numpy as np
import pandas as pd
import pytest

from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings
from analysis.readers.answers import read_tables
from analysis.readers.inputs import FrameReader
from analysis.report.document import Document
from analysis.report.wording import Verdict
from analysis.stats.power import Plan
from blindtaste.api import Refusal, analyze

LENGTHS = ["long", "short"]
CONDITIONS = pd.DataFrame(
    [
        (f"{algorithm}/{length}", factor, level)
        for algorithm in "ab"
        for length in LENGTHS
        for factor, level in [("algorithm", algorithm), ("length", length)]
    ],
    columns=["condition", "factor", "level"],
)
QUESTIONS = pd.DataFrame({"question": ["q", "c"], "construct": ["liking", "ease"]}).assign(
    min=1, max=7
)
PEOPLE = 40


def mixed():
    """Length varies between people, and only those with long lists are asked about ease."""
    rng = np.random.default_rng(1)
    rows = []
    for person in range(PEOPLE):
        length = LENGTHS[person % 2]
        mood = rng.integers(1, 4)
        for algorithm, lead in [("a", 2), ("b", 0)]:
            for question in ["q", "c"] if length == "long" else ["q"]:
                value = mood + lead + rng.integers(0, 3)
                rows.append((f"p{person}", f"{algorithm}/{length}", question, value))
    return pd.DataFrame(rows, columns=["participant", "algorithm", "question", "value"])


def pairs():
    """a leads by about 2 among the long lists, and by nothing among the short."""
    rng = np.random.default_rng(2)
    rows = []
    for person in range(PEOPLE):
        length = LENGTHS[person % 2]
        left, right = "ab" if person // 2 % 2 else "ba"
        lead = (2 if right == "a" else -2) * (length == "long")
        for question in ["q", "c"] if length == "long" else ["q"]:
            value = 4 + lead + rng.integers(-1, 2)
            rows.append((f"p{person}", f"{left}/{length}", f"{right}/{length}", question, value))
    return pd.DataFrame(rows, columns=["participant", "left", "right", "question", "value"])


def gap(results, construct, a, b):
    return results.differences.set_index(["construct", "a", "b"]).loc[construct, a, b]


def by_person(question="q"):
    answers = mixed().query("question == @question")
    return answers.pivot(index="participant", columns="algorithm", values="value")


@pytest.fixture(scope="module")
def of_mixed():
    return analyze(mixed(), QUESTIONS, conditions=CONDITIONS)


@pytest.fixture(scope="module")
def of_pairs():
    return analyze(pairs(), QUESTIONS, conditions=CONDITIONS)


def jackknifed(variance):
    """Deleting one of a group's n people, with (N - 1) / N of all in front."""
    own = PEOPLE / 2
    return np.sqrt(variance / (own - 1) * (PEOPLE - 1) / PEOPLE)


def test_scores_are_the_means_of_those_who_saw_each_condition(of_mixed):
    scores = of_mixed.scores.query("construct == 'liking'").set_index("algorithm")
    assert scores["estimate"].to_dict() == pytest.approx(by_person().mean().to_dict())


def test_conditions_that_the_same_people_saw_are_compared_within_them(of_mixed):
    own_gaps = by_person()["a/long"] - by_person()["b/long"]
    found = gap(of_mixed, "liking", "a/long", "b/long")
    assert found["estimate"] == pytest.approx(own_gaps.mean())
    assert found["se"] == pytest.approx(jackknifed(own_gaps.var()))


def test_conditions_that_different_people_saw_are_compared_as_independent(of_mixed):
    long, short = by_person()["a/long"], by_person()["b/short"]
    found = gap(of_mixed, "liking", "a/long", "b/short")
    assert found["estimate"] == pytest.approx(long.mean() - short.mean())
    assert found["se"] == pytest.approx(jackknifed(long.var() + short.var()))


def test_a_construct_that_some_are_never_asked_is_one_family_of_the_rest(of_mixed):
    asked = gap(of_mixed, "ease", "a/long", "b/long")
    assert asked["estimate"] == pytest.approx(by_person("c").mean().diff(-1).iloc[0])
    assert asked["p_holm"] == asked["p"]
    assert np.isnan(gap(of_mixed, "ease", "a/long", "a/short")["estimate"])


def test_its_verdict_is_among_those_that_were_asked(of_mixed):
    headline = Document(of_mixed).verdicts[1].headline
    assert headline.startswith("Highest of those that they can be compared with: a/long.")


def test_a_construct_that_some_are_never_asked_is_left_out_of_the_regression():
    answers = mixed()
    trust = answers.query("question == 'q'").assign(question="t")
    trust["value"] += np.random.default_rng(3).integers(-1, 1, len(trust)) * (trust["value"] > 1)
    answers = pd.concat([answers, trust])
    questions = pd.concat([QUESTIONS, QUESTIONS.head(1).assign(question="t", construct="trust")])
    slopes = analyze(answers, questions, conditions=CONDITIONS).regression
    assert slopes[["construct", "n"]].to_numpy().tolist() == [["trust", PEOPLE]]


def test_where_everyone_sees_one_condition_each_is_weighted_on_its_own():
    answers = mixed().query("question == 'q'")
    number = answers["participant"].str[1:].astype(int)
    answers = answers[answers["algorithm"].str.startswith("a") == (number < 20)]
    people = pd.DataFrame({"participant": [f"p{person}" for person in range(PEOPLE)]})
    people["age"] = ["old" if 14 <= n < 34 else "young" for n in range(PEOPLE)]
    population = pd.DataFrame({"variable": "age", "category": ["old", "young"], "count": 500})
    frames = {
        "responses": answers,
        "questions": QUESTIONS.head(1),
        "participants": people,
        "population": population,
    }
    settings = Settings(strata="age", groups=[["a/long", "b/long"], ["a/short", "b/short"]])
    results = analyse(read_tables(FrameReader(frames), settings), settings)
    by_age = answers.merge(people).groupby(["algorithm", "age"])["value"].mean()
    halves = by_age.groupby("algorithm").mean()
    assert results.scores["estimate"].tolist() == pytest.approx(halves.tolist())


def test_each_group_of_people_is_weighted_to_the_population():
    people = pd.DataFrame({"participant": [f"p{person}" for person in range(PEOPLE)]})
    # Those with long lists are mostly old, and those with short lists mostly young.
    people["age"] = [["old", "young"][(n % 2) ^ (n < 10)] for n in range(PEOPLE)]
    population = pd.DataFrame({"variable": "age", "category": ["old", "young"], "count": 500})
    results = analyze(mixed(), QUESTIONS, people, population, strata="age", conditions=CONDITIONS)
    halves = by_person().groupby(people.set_index("participant")["age"]).mean().mean()
    scores = results.scores.query("construct == 'liking'").set_index("algorithm")
    assert scores["estimate"].to_dict() == pytest.approx(halves.to_dict())


@pytest.mark.parametrize(
    ("construct", "question", "length"),
    [("liking", "q", "long"), ("liking", "q", "short"), ("ease", "c", "long")],
)
def test_side_by_side_each_group_has_its_own_gap(of_pairs, construct, question, length):
    own = pairs().query("question == @question")
    own = own[own["left"].str.endswith(length)]
    to_a = (own["value"] - 4) * np.where(own["right"].str.startswith("a"), 1, -1)
    found = gap(of_pairs, construct, f"a/{length}", f"b/{length}")
    assert found["estimate"] == pytest.approx(to_a.mean())
    assert found["se"] == pytest.approx(to_a.sem(), rel=0.1)


def test_side_by_side_groups_that_never_met_are_not_compared(of_pairs):
    across = gap(of_pairs, "liking", "a/long", "b/short")
    assert across[["estimate", "p"]].isna().all()
    assert not across["clear"]
    assert "never stood side by side" in Document(of_pairs).html().decode()


def test_side_by_side_each_group_has_its_own_verdict(of_pairs):
    by_group = "a/long, b/long: a/long scores highest. a/short, b/short: No clear difference."
    assert Verdict(of_pairs, "liking").headline().startswith(by_group)
    assert "The effect of algorithm depends on length." in Document(of_pairs).verdicts[0].headline


def test_without_the_conditions_such_pairs_still_stop_the_analysis():
    with pytest.raises(Refusal, match="do not connect"):
        analyze(pairs(), QUESTIONS)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (slice(2, None), "lacks conditions that were rated: a/long"),
        (slice(1, None), "every factor"),
    ],
)
def test_an_incomplete_table_of_conditions_is_refused(rows, cause):
    with pytest.raises(Refusal, match=cause):
        analyze(mixed(), QUESTIONS, conditions=CONDITIONS[rows])


def test_planning_takes_pairs_across_groups_as_between_subjects():
    mixed_plan = Plan(arms=4, shown=2, groups=2)
    assert mixed_plan.variance(100) == pytest.approx(Plan(arms=2, shown=1).variance(100))


def test_planning_side_by_side_gives_each_group_its_share_of_the_people():
    in_groups = Plan(arms=4, shown=1, paired=True, groups=2)
    assert in_groups.variance(100) == pytest.approx(Plan(2, 1, paired=True).variance(50))
