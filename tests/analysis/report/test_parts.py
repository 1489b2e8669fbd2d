"""What sections are built from: typed rows, numbers, and the lists of sections."""

import math
import pkgutil

import pandas as pd
import pytest

from analysis.report import sections
from analysis.report.numbers import digits_for, p_value
from analysis.report.rows import Difference, rows_of

DIFFERENCES = pd.DataFrame(
    {
        "construct": ["trust", "liking"],
        "a": "x",
        "b": "y",
        "estimate": [-1.0, 0.5],
        "se": 0.3,
        "df": 20,
        "low": [-1.5, -0.5],
        "high": [-0.5, 1.5],
        "p": [0.01, 0.3],
        "p_holm": [0.01, 0.3],
        "d": [-0.8, 0.4],
        "clear": [1, 0],
    }
)


def test_rows_are_picked_by_a_column_that_their_type_need_not_have():
    (pair,) = rows_of(DIFFERENCES, Difference, construct="liking")
    assert pair.estimate == 0.5
    assert pair.clear is False
    assert not pair.watched


def test_a_table_that_does_not_apply_has_no_rows():
    assert rows_of(pd.DataFrame(), Difference, construct="liking") == []


def test_turning_a_pair_round_turns_both_of_its_intervals():
    watched = DIFFERENCES.assign(watched_low=-2.0, watched_high=-0.1)
    (pair,) = rows_of(watched, Difference, construct="trust")
    turned = pair.higher_first()
    assert turned.label == "y − x"
    assert (turned.estimate, turned.d) == (1.0, 0.8)
    assert (turned.low, turned.high) == (0.5, 1.5)
    assert turned.deciding_limits == (0.1, 2.0)
    assert turned.higher_first() == turned


@pytest.mark.parametrize(
    ("p", "written"), [(0.0009, "<0.001"), (0.0497, "<0.05"), (0.05, "0.050"), (math.nan, "–")]
)
def test_a_p_value_is_not_rounded_across_the_verdict(p, written):
    assert p_value(p) == written


@pytest.mark.parametrize(
    ("values", "digits"), [([0.012, math.nan], 4), ([-12, 3], 1), ([1234], 0), ([0], 2), ([], 2)]
)
def test_the_largest_value_gets_three_significant_digits(values, digits):
    assert digits_for(values) == digits


def test_every_section_has_a_place():
    modules = {module.name for module in pkgutil.iter_modules(sections.__path__)}
    listed = sections.DETAILS + sections.OFFLINE_PAGE
    placed = {section.__module__.rpartition(".")[2] for section in listed}
    assert modules - placed == {"construct", "decision", "flow"}
