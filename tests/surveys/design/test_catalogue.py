"""Looking items up without holding the catalogue."""

import random
from collections import Counter

import pytest
from scipy import stats

from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue


@pytest.fixture
def catalogue(studies):
    """Items 1 to 8, of which three are described twice."""
    files = {
        "items.csv": "item_id,title\n" + "".join(f"{n},Title {n}\n" for n in range(1, 6)),
        "alpha-mf.csv": "item_id,title\n" + "".join(f"{n},Title {n}\n" for n in range(8, 2, -1)),
    }
    return Catalogue(Blueprint(studies.draft(people=0, arms=1, files=files)))


def test_an_item_counts_once_and_in_its_first_source(catalogue):
    assert catalogue.first(7) == list("1234587")
    assert catalogue.known(["3", "8", "9"]) == {"3", "8"}
    assert catalogue.best(3, lambda key: int(key) % 2) == list("248")
    assert sorted(catalogue.sample(random.Random(0), 20)) == list("12345678")


def test_every_item_is_drawn_as_often(catalogue):
    rng = random.Random(0)
    draws = [catalogue.sample(rng, 2) for _draw in range(800)]
    assert {len(set(draw)) for draw in draws} == {2}
    counts = Counter(key for draw in draws for key in draw)
    assert len(counts) == 8
    assert stats.chisquare(list(counts.values())).pvalue > 0.01
