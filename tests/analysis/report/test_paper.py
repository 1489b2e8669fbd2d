"""The sentences for a paper, against the figures that they quote."""

import re

import numpy as np
from scipy import stats

from analysis.report import apa
from blindtaste.api import analyze
from tests.support.answers import questions, text_of, within
from tests.support.reference import factorial_tables

GAPS = np.array([1, 1, 0, 1, -1, 1, 0, 1, 1, 0, 1, 1])
ANSWERS = within(a=3 + GAPS, b=[3] * 12)


def test_two_arms_get_the_paired_t_test():
    t, p = stats.ttest_1samp(GAPS, 0)
    assert (round(t, 2), round(p, 3)) == (3.02, 0.012)
    (paragraph,) = apa.paragraphs(analyze(ANSWERS, questions("liking")))
    assert paragraph == (
        "liking was significantly higher for a (M = 3.58, SD = 0.67) than for b (M = 3.00, "
        "SD = 0.00), t(11) = 3.02, p = .012, d = 1.23, difference = 0.58, 95% CI [0.16, 1.01]."
    )


def test_after_a_look_a_small_p_is_not_called_insignificant():
    (paragraph,) = apa.paragraphs(analyze(ANSWERS, questions("liking"), watched=True))
    assert "did not cross the boundary for looks, t(11) = 3.02, p = .012" in paragraph


def test_a_factorial_study_gets_effects_means_paths_and_moderators():
    results = analyze(**factorial_tables("within"), model={"satisfaction": ["accuracy"]})
    report = text_of(results)
    f = results.effects.query("construct == 'accuracy' and term == 'algorithm'")["F"].item()
    assert (
        f"the main effect of algorithm was significant, F(2, 70) = {f:.2f}, p &lt; .001" in report
    )
    mean = results.marginal_means.iloc[0]
    assert f"als (M = {mean.estimate:.2f}, 95% CI [{mean.low:.2f}, {mean.high:.2f}])" in report
    assert re.search(r"indirect effect on Satisfaction through [\w ]+ was b = 0\.", report)
    assert "widest of several gaps, none of them clear" in report
    assert "Satisfaction showed the interaction algorithm × " in report
