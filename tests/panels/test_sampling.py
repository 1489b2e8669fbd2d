import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from panels import sampling
from panels.bands import band_of, stratum_label
from panels.margins import scaled_to_margin
from surveys.building import sampling_frame
from surveys.design.blueprint import Blueprint

STRATA = pd.Series(["a"] * 60 + ["b"] * 30 + ["c"] * 10)


@given(
    st.lists(st.tuples(st.integers(1, 300), st.floats(0, 50)), min_size=1, max_size=12),
    st.integers(1, 2000),
)
def test_the_total_is_exact_and_no_stratum_is_overdrawn_or_skipped(strata, total):
    sizes = np.array([size for size, _claim in strata])
    claims = np.array([claim for _size, claim in strata])
    counts = sampling.allocate(total, sizes, claims)
    assert counts.sum() == min(total, sizes.sum())
    assert (counts <= sizes).all()
    fewest = 1 if total >= len(sizes) else 0
    assert counts.min() >= fewest


def test_the_largest_remainders_are_rounded_up_and_the_earlier_wins_a_tie():
    shares = np.array([1.5, 2.25, 3.5, 0.75])
    assert sampling.by_largest_remainder(8, shares).tolist() == [2, 2, 3, 1]


@pytest.mark.parametrize(
    ("rule", "total", "measure", "counts"),
    [
        ("proportional", 20, None, [12, 6, 2]),
        ("equal", 21, None, [7, 7, 7]),
        ("equal", 50, None, [20, 20, 10]),
        ("importance", 30, [1] * 60 + [2] * 30 + [3] * 10, [12, 12, 6]),
        ("neyman", 22, [0, 2] * 30 + [0, 8] * 15 + [0, 8] * 5, [6, 12, 4]),
    ],
)
def test_allocations(rule, total, measure, counts):
    if measure is not None:
        measure = pd.Series(measure)
    assert sampling.allocation(STRATA, total, rule, measure).tolist() == counts


def test_expected_effective_n_of_an_equal_allocation():
    counts = pd.Series({"a": 10, "b": 10, "c": 10})
    weights = np.repeat([6, 3, 1], 10)
    kish = weights.sum() ** 2 / (weights**2).sum()
    assert sampling.expected_effective_n(STRATA, counts) == pytest.approx(kish)


@pytest.mark.parametrize(("invited", "complete", "rate"), [(0, 0, 1), (8, 0, 0.1), (8, 2, 0.25)])
def test_a_response_rate_is_never_zero(invited, complete, rate):
    assert sampling.response_rate(sampling.Cohort(invited, complete)) == rate


def test_a_stratum_with_no_value_keeps_its_share_when_the_others_meet_a_margin():
    sizes = pd.Series({"a": 30.0, "b": 50.0, "not given": 20.0})
    categories = pd.Series({"a": "a", "b": "b", "not given": ""})
    scaled = scaled_to_margin(sizes, categories, {"a": 600, "b": 200})
    assert scaled.to_dict() == {"a": 600, "b": 200, "not given": 200}


def test_a_cut_point_belongs_to_the_band_above():
    values = pd.Series([29.9, 30, 50, np.nan])
    assert sampling.banded(values, [30, 50]).tolist() == ["<30", "30 to <50", "50+", ""]
    assert [band_of(value, [30, 50]) for value in values[:3]] == ["<30", "30 to <50", "50+"]


def test_different_cells_never_share_a_label():
    assert stratum_label(["a / b", "c"]) != stratum_label(["a", "b / c"])


def drawn(studies, slug, seed, **options):
    sample = {"strata": ["activity", "gender"], "size": 20, "seed": seed}
    study = studies.open(slug=slug, people=90, sample=sample, **options)
    return set(study.participations.values_list("user_id", flat=True))


def test_the_draw_depends_on_the_seed_and_not_on_the_order_of_rows(studies, tmp_path):
    first = drawn(studies, "a", 7)
    header, *rows = (tmp_path / "panel.csv").read_text().splitlines()
    upside_down = "\n".join([header, *reversed(rows)])
    assert drawn(studies, "b", 7, files={"panel.csv": upside_down}) == first
    assert len(first) == 20
    assert drawn(studies, "c", 8) != first


def test_everyone_is_equally_likely_to_be_drawn():
    ids = pd.Series([str(n) for n in range(20)])
    draws = [np.argsort(sampling.random_keys(ids, seed))[:5] for seed in range(2000)]
    times_drawn = np.bincount(np.concatenate(draws))
    assert np.abs(times_drawn - 500).max() < 70


def test_numeric_attributes_are_cut_into_bands(studies):
    sample = {"strata": ["age"], "bands": {"age": [30, 50]}, "size": 10}
    study = studies.open(people=100, sample=sample)
    assert list(study.cells.values_list("label", "population", "drawn")) == [
        ("<30", 20, 2),
        ("30 to <50", 40, 4),
        ("50+", 40, 4),
    ]


def test_a_population_table_sets_the_bands_and_the_strata_sizes(studies):
    population = (
        "Variable,Category,Percent\n"
        "Age,20-39,70\nAge,40+,30\n"
        "activity,heavy,10\nactivity,light,90\n"
    )
    study = studies.open(
        people=100,
        sample={"strata": ["activity"]},
        weighting={"population": "p.csv"},
        files={"p.csv": population},
    )
    assert study.frozen.sizes == pytest.approx({"heavy": 10, "light": 90})
    assert study.frozen.rake == ["age"]
    assert study.frozen.margins["age"] == {"<40": 70, "40+": 30}


def test_skewed_importance_brings_a_suggestion(studies):
    panel = "user_id,spend\n" + "".join(f"u{n:03},{2000 // (n + 1)}\n" for n in range(300))
    study = studies.draft(
        people=300,
        files={"panel.csv": panel},
        sample={"size": 40},
        weighting={"importance": "spend"},
    )
    plan = sampling_frame.eligible(Blueprint(study)).describe()
    assert plan.effective < 5
    assert plan.better > 15


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("-2", "must not be negative"), ("", "needs a number"), ("lots", "must be a number")],
)
def test_a_bad_weight_is_named(studies, cell, cause):
    with pytest.raises(Refusal, match=rf"panel\.csv, row 3: “spend” {cause}"):
        studies.draft(
            files={"panel.csv": f"user_id,spend\nu000,1\nu001,{cell}\n"},
            weighting={"importance": "spend"},
        )
