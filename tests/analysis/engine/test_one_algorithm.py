"""One live recommender, with nothing to compare it with."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from blindtaste.api import analyze
from tests.support.answers import questions, text_of, within
from tests.support.visitor import Visitor

PEOPLE = 300


def test_its_report_has_scores_subgroups_and_what_goes_with_satisfaction():
    rng = np.random.default_rng(1)
    is_premium = np.arange(PEOPLE) % 2
    trust = rng.integers(1, 5, PEOPLE)
    satisfaction = np.clip(trust + is_premium + rng.integers(-1, 2, PEOPLE), 1, 5)
    answers = pd.concat([within("satisfaction", live=satisfaction), within("trust", live=trust)])
    people = pd.DataFrame({"participant": [f"p{n}" for n in range(PEOPLE)], "plan": is_premium})
    results = analyze(answers, questions("satisfaction", "trust"), people, subgroups=["plan"])

    score = results.scores.iloc[0]
    expected = stats.ttest_1samp(satisfaction, 0).confidence_interval()
    assert [score["low"], score["high"]] == pytest.approx(expected)
    assert results.differences.empty
    by_plan = results.subgroup_scores.query("construct == 'satisfaction'")["estimate"]
    assert by_plan.tolist() == pytest.approx([satisfaction[::2].mean(), satisfaction[1::2].mean()])
    text = text_of(results)
    assert "goes with" in text
    assert [word for word in ["too few", "winner", "Pairs"] if word in text] == []


def test_a_study_of_one_algorithm_is_taken_and_scored(studies):
    study = studies.open(arms=1, people=3)
    for link in studies.links(study):
        visitor = Visitor(link)
        assert visitor.finish() == "complete"
    assert "compares" not in visitor.page.text
    assert studies.export(study)["scores"][["n", "estimate"]].to_numpy().tolist() == [[3, 3]]
