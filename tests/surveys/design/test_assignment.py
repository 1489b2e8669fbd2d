from collections import Counter
from itertools import pairwise
from math import comb

from hypothesis import given
from hypothesis import strategies as st

from surveys.design.assignment import block, plan_for
from tests.support.studies import maker_of
from tests.support.visitor import Visitor

SEEDS = st.integers(0, 10**6).map(str)


def even(counter, kinds):
    return len(counter) == kinds and len(set(counter.values())) == 1


@given(SEEDS, st.integers(2, 12), st.integers(1, 12), st.integers(1, 3), st.integers(0, 200))
def test_arms_are_balanced_at_every_position_among_any_number_of_starters(
    seed, arms, shown, rounds, starters
):
    shown = min(shown, arms)
    plans = [
        sum(plan_for(seed, start, arms, shown, rounds=rounds), ()) for start in range(starters)
    ]
    assert all(even(Counter(plan), shown) for plan in plans)
    for position in range(shown * rounds):
        screens = Counter(plan[position] for plan in plans)
        counts = [screens[(arm,)] for arm in range(arms)]
        assert max(counts) - min(counts) <= (2 if arms % 2 and shown > 1 else 1)


@given(SEEDS, st.integers(2, 12))
def test_each_arm_follows_each_other_equally_often(seed, arms):
    plans = block(seed, arms, arms, paired=False)
    neighbours = Counter(pair for plan in plans for pair in pairwise(plan))
    assert even(neighbours, arms * (arms - 1))


@given(SEEDS, st.integers(2, 6), st.integers(1, 6))
def test_pairs_and_sides_are_balanced_at_every_position(seed, arms, pairs):
    plans = block(seed, arms, min(pairs, comb(arms, 2)), True)
    assert all(len({frozenset(screen) for screen in plan}) == len(plan) for plan in plans)
    assert all(even(Counter(screens), arms * (arms - 1)) for screens in zip(*plans, strict=True))


def test_dropout_that_differs_by_arm_steers_nobody(studies):
    def arms_in_order(slug, leaves):
        study = studies.open(slug=slug, people=0, design="between", sample={"seed": 4})
        order = [condition.name for condition in study.conditions.order_by("code")]
        arms = []
        for _ in range(18):
            visitor = Visitor(studies.links(study)[0])
            arm = maker_of(visitor.submit().lists[0])
            arms.append(order.index(sorted(order)[arm]))
            if not leaves(arm):
                visitor.finish()
        return arms

    leaky = arms_in_order("leaky", lambda arm: arm == 0)
    assert leaky == arms_in_order("tight", lambda arm: False)
    assert even(Counter(leaky), 3)


def test_blocks_run_within_each_stratum(studies):
    study = studies.open(people=18, design="between", sample={"strata": ["activity"]})
    seen = Counter()
    for person in study.participations.all():
        arm = maker_of(Visitor(person.link).submit().lists[0])
        seen[person.attributes["activity"], arm] += 1
    assert seen == {("heavy", arm): 2 for arm in range(3)} | {("light", arm): 4 for arm in range(3)}
