"""Whether to ship, on answers whose gaps are known."""

import math

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command
from scipy import stats

from analysis.report.document import Document
from blindtaste.api import Refusal, analyze
from tests.support.answers import questions, text_of, within
from tests.support.reference import WEIGHTINGS, tables

# Each is a pattern of gaps, repeated for 60 people.
BETTER = [1, 1, 0, 1, -1, 1]
ALIKE = [1, -1, 0, 0, 0, 0]
SLIGHTLY_WORSE = [1, -1, 0, 0, 0, 0, 0, 0, 1, -1, -1, 0]
WORSE = [-1, -1, 0, -2, -1, -1]


def answers(construct="liking", **gaps):
    scores = {name: 3 + np.resize(pattern, 60) for name, pattern in gaps.items()}
    return within(construct, old=[3] * 60, **scores)


def decided(*frames, margin=0.25, **options):
    responses = pd.concat(frames)
    asked = questions(*responses["question"].unique())
    return analyze(responses, asked, baseline="old", margin=margin, **options)


def words(results):
    return results.decision.set_index("algorithm")["decision"].to_dict()


def headline(results):
    return Document(results).headlines[0][1]


@pytest.mark.parametrize(
    ("gaps", "word", "says"),
    [
        (BETTER, "better", "Ship new."),
        (ALIKE, "no-worse", "Ship new."),
        (SLIGHTLY_WORSE, "undecided", "Not decided: about"),
        (WORSE, "worse", "Do not ship. Keep old."),
    ],
)
def test_the_decision_opens_the_report(gaps, word, says):
    results = decided(answers(new=gaps))
    assert words(results) == {"new": word}
    assert headline(results).startswith(says)


def test_no_worse_is_where_the_paired_interval_clears_the_margin():
    low, _high = stats.ttest_1samp(np.resize(SLIGHTLY_WORSE, 60), 0).confidence_interval()
    assert words(decided(answers(new=SLIGHTLY_WORSE), margin=0.001 - low)) == {"new": "no-worse"}
    assert words(decided(answers(new=SLIGHTLY_WORSE), margin=-0.001 - low)) == {"new": "undecided"}


def test_looks_and_more_candidates_each_ask_for_more_evidence():
    assert words(decided(answers(new=ALIKE), margin=0.16))["new"] == "no-worse"
    assert words(decided(answers(new=ALIKE), margin=0.16, watched=True))["new"] == "undecided"
    assert words(decided(answers(new=ALIKE, other=WORSE), margin=0.16))["new"] == "undecided"


@pytest.mark.parametrize(
    ("trust", "word", "says"),
    [
        (ALIKE, "better", "Guardrails that hold: Trust."),
        (SLIGHTLY_WORSE, "undecided", "Guardrails that are still in doubt: Trust."),
        (WORSE, "worse", "Guardrails that it breaks: Trust."),
    ],
)
def test_a_guardrail_holds_back_a_better_candidate(trust, word, says):
    results = decided(answers(new=BETTER), answers("trust", new=trust), guardrails=["trust"])
    assert words(results) == {"new": word}
    assert f"That lead is clear. {says}" in text_of(results)


def test_where_lower_is_better_everything_turns_round():
    results = decided(answers(new=WORSE), lower_is_better=["liking"])
    assert words(results) == {"new": "better"}
    assert "new is 1.00 points better than old" in text_of(results)
    assert "83% of people prefer new, 0% prefer old, and 17% rate them alike" in text_of(results)


def test_the_people_that_it_asks_for_would_settle_it():
    (more,) = decided(answers(new=SLIGHTLY_WORSE)).decision["more_people"]
    people = 12 * math.ceil((60 + more) / 12)
    enlarged = within(old=[3] * people, new=3 + np.resize(SLIGHTLY_WORSE, people))
    assert 100 < more < 250
    assert words(decided(enlarged, watched=True)) == {"new": "no-worse"}


def test_between_people_it_compares_one_person_from_each_arm():
    apart = within(old=[2, 3] * 10, new=[3, 4] * 10).assign(participant=range(40))
    shares = decided(apart).decision[["prefer", "prefer_neither", "prefer_baseline"]]
    assert shares.iloc[0].tolist() == pytest.approx([0.75, 0.25, 0])
    assert "Nobody rated both." in text_of(decided(apart))


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_its_gaps_are_the_differences_in_every_design_and_weighting(design, weighting):
    results = analyze(*tables(design), baseline="popular", margin=0.2, **WEIGHTINGS[weighting])
    pairs = results.differences.query("construct == 'novelty' and b == 'popular'")
    assert results.decision_gaps["estimate"].tolist() == pytest.approx(pairs["estimate"].tolist())
    leanings = results.decision["prefer"] - results.decision["prefer_baseline"]
    widest = pairs["estimate"].abs().argmax()
    assert leanings.iloc[widest] * pairs["estimate"].iloc[widest] > 0


def test_side_by_side_nothing_ships_that_clearly_lost_to_the_baseline_head_to_head():
    leanings = {
        ("old", "new"): [-1, 0, -1],
        ("third", "new"): [2, 2, 1],
        ("third", "old"): [0, 1, 0],
    }
    rows = []
    for person in range(90):
        for (first, second), pattern in leanings.items():
            to_second = pattern[person % 3]
            sides = (first, second, 3 + to_second) if person % 2 else (second, first, 3 - to_second)
            rows.append((person, "liking", *sides))
    results = decided(
        pd.DataFrame(rows, columns=["participant", "question", "left", "right", "value"])
    )
    assert results.decision_gaps.set_index("algorithm").loc["new", "low"] > -0.25
    assert words(results)["new"] == "undecided"
    assert not results.summary.decided
    assert headline(results).startswith("Not decided: head to head")


def test_the_people_needed_are_for_the_candidate_that_the_page_is_about():
    results = decided(
        answers(new=[*SLIGHTLY_WORSE[:-1], -1], bad=[-2, -1, 0, 1, -2, 0, 0, 1, 0, -2])
    )
    needs = results.decision.set_index("algorithm")["more_people"]
    assert needs["bad"] < needs["new"]
    assert f"about {float(f'{needs.new:.2g}'):,.0f} more" in headline(results)


def test_a_candidate_that_nobody_rated_does_not_take_the_page():
    results = decided(answers(new=WORSE), algorithms=["old", "new", "unrated"])
    assert "new is 1.00 points worse than old" in text_of(results)


def test_a_share_says_whom_it_is_of_and_a_handful_give_none():
    def with_overlap(people):
        given = answers(new=BETTER)
        is_alone = (given["algorithm"] == "new") & (given.index % 60 >= people)
        return decided(given.assign(participant=given["participant"].mask(is_alone, given.index)))

    assert "among the 12 who rated both" in text_of(with_overlap(12))
    assert with_overlap(3).decision["prefer"].isna().all()


def test_comments_are_drawn_from_the_people_who_count_and_stay_text():
    people = pd.DataFrame({"participant": [f"p{n}" for n in range(60)]})
    people["included"] = people.index >= 30
    wrote = people[["participant"]].assign(algorithm="new", question="why")
    wrote["value"] = np.where(
        people["included"], "<i>kept</i> " + people["participant"], "left out"
    )
    report = text_of(decided(answers(new=BETTER), participants=people, free_text=wrote))
    assert report.count("&lt;i&gt;kept") == 2
    assert "left out<" not in report


def test_nothing_is_quoted_that_could_reach_or_describe_someone():
    written = [
        ("new", "Write to me: pat@example.org"),
        ("new", "电话 138 0013 8000"),
        ("", "I am the night nurse."),
        ("new", "More from 1990 to 2005."),
    ]
    wrote = pd.DataFrame(written, columns=["algorithm", "value"])
    results = decided(answers(new=BETTER), free_text=wrote.assign(participant="p1", question="q"))
    assert results.comments["value"].tolist() == ["More from 1990 to 2005."]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"baseline": "old"}, "needs a baseline and a margin"),
        ({"baseline": "olde", "margin": 0.2}, "olde"),
        ({"baseline": "old", "margin": -1}, "margin"),
        ({"baseline": "old", "margin": 25}, "less than the scale's 4"),
        ({"baseline": "old", "margin": math.nan}, "margin"),
        ({"baseline": "old", "margin": 1, "guardrails": ["trust"]}, "trust"),
        ({"model": {"liking": ["liking"]}}, "liking"),
        ({"subgroups": ["age"]}, "age"),
    ],
)
def test_a_faulty_plan_is_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        analyze(answers(new=BETTER), questions("liking"), **options)


def test_the_command_writes_the_decision_and_a_later_run_leaves_none_behind(tmp_path):
    answers(new=BETTER).to_csv(tmp_path / "responses.csv", index=False)
    questions("liking").to_csv(tmp_path / "questions.csv", index=False)
    out = tmp_path / "out"
    call_command("analyze", tmp_path, "--out", out, "--baseline", "old", "--margin", "0.25")
    assert pd.read_csv(out / "decision.csv").iloc[0, :2].tolist() == ["new", "better"]
    assert pd.read_csv(out / "effects.csv")["term"].tolist() == ["algorithm"]
    call_command("analyze", tmp_path, "--out", out)
    assert not list(out.rglob("decision*"))
