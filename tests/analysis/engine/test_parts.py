"""How the parts of the analysis are laid out and put together."""

import pytest

from analysis.engine import tabulate
from analysis.engine.results import DIFFERENCE_COLUMNS
from blindtaste.api import analyze
from blindtaste.core import progress
from tests.support.answers import questions, within

ANSWERS = within(a=[4, 5, 3] * 4, b=[1, 2] * 6)
LIKING = questions("liking")


@pytest.mark.parametrize(
    ("watched", "more"), [(False, []), (True, ["watched_low", "watched_high"])]
)
def test_only_a_watched_study_has_the_boundarys_limits(watched, more):
    differences = analyze(ANSWERS, LIKING, watched=watched).differences
    assert list(differences) == [*DIFFERENCE_COLUMNS, *more]


def test_with_no_pairs_only_the_main_table_keeps_its_columns():
    no_pairs = {"liking": []}
    assert list(tabulate.differences(no_pairs)) == DIFFERENCE_COLUMNS
    assert list(tabulate.sensitivity({"unweighted": no_pairs})) == []


def test_the_progress_bar_ends_with_the_last_part():
    shares = []
    with progress.listening(shares.append):
        analyze(ANSWERS, LIKING)
    assert shares[-1] == 1
    assert shares[-2] < 1
