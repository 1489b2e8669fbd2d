"""Factors: the conditions that they make, what each shows, and their balance."""

from collections import Counter
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blindtaste.core.errors import Refusal
from surveys.building import editing, lifecycle
from surveys.design.assignment import plan_for, plan_in_groups
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Condition, Exposure, Study
from tests.support.studies import maker_of
from tests.support.visitor import Visitor

LENGTH = {"length": {"short": {"list_length": 2}, "long": {"list_length": 4}}}
LAYOUT = {"look": {"plain": {"layout": "list"}, "posters": {"layout": "grid"}}}


def blueprint_in_memory(sizes, between, design, codes):
    """`sizes` has the number of algorithms, and then of each factor's levels."""
    arms, *level_counts = sizes
    names = ["algorithm", *(f"f{number}" for number in range(len(level_counts)))]
    levels = [[f"l{level}" for level in range(count)] for count in level_counts]
    factors = [
        {"name": name, "levels": [{"name": level, "settings": {}} for level in own]}
        for name, own in zip(names[1:], levels, strict=True)
    ]
    between_names = [name for name, is_between in zip(names, between, strict=False) if is_between]
    blueprint = Blueprint(Study(design=design, factors=factors, between=between_names))
    algorithms = [Algorithm(name=f"a{arm}") for arm in range(arms)]
    blueprint.conditions = [
        Condition(algorithm=algorithm, levels=own, code=str(codes.random()))
        for algorithm, *own in product(algorithms, *levels)
    ]
    return blueprint


SIZES = st.lists(st.integers(2, 4), min_size=2, max_size=3).filter(lambda sizes: prod(sizes) <= 32)


@settings(max_examples=60)
@given(
    SIZES,
    st.lists(st.booleans(), min_size=3, max_size=3),
    st.sampled_from(["within", "between"]),
    st.randoms(use_true_random=True),
)
def test_every_factor_is_balanced_among_any_number_of_starters(sizes, between, design, rng):
    blueprint = blueprint_in_memory(sizes, between, design, rng)
    groups = blueprint.groups
    screens = blueprint.screens_per_round
    levels = [blueprint.levels_of(condition) for condition in blueprint.conditions_by_code]
    arms_per_group = len(groups[0])
    has_mirrored_orders = arms_per_group % 2 and screens > 1
    orders = 2 * arms_per_group if has_mirrored_orders else arms_per_group
    block_size = len(groups) * orders
    seed = str(rng.random())

    in_group = Counter()
    at_position = Counter()
    for start in range(2 * block_size):
        (plan,) = plan_in_groups(seed, start, groups, screens, paired=False, rounds=1)
        arms = [arm for (arm,) in plan]
        assert len(set(arms)) == screens
        for factor in blueprint.study.between:
            assert len({levels[arm][factor] for arm in arms}) == 1
        in_group.update(number for number, group in enumerate(groups) if arms[0] in group)
        counts = [in_group[number] for number in range(len(groups))]
        assert max(counts) - min(counts) <= 1

        for position, arm in enumerate(arms):
            at_position.update((position, *level) for level in levels[arm].items())
        if (start + 1) % block_size == 0:
            for factor, size in zip(levels[0], sizes, strict=True):
                shares = [count for key, count in at_position.items() if key[1] == factor]
                assert shares == [(start + 1) // size] * size * screens


def test_with_nothing_between_people_the_plans_are_those_of_plain_arms():
    grouped = [plan_in_groups("s", start, [[0, 1, 2]], 3, False, 2) for start in range(12)]
    assert grouped == [plan_for("s", start, 3, 3, rounds=2) for start in range(12)]


def test_conditions_are_all_combinations_in_the_order_of_the_file(studies):
    study = studies.draft(arms=1, factors=LAYOUT | LENGTH)
    assert [condition.name for condition in Blueprint(study).conditions] == [
        "alpha-mf/plain/long",
        "alpha-mf/plain/short",
        "alpha-mf/posters/long",
        "alpha-mf/posters/short",
    ]


def test_a_mixed_design_gives_each_person_one_length_and_every_algorithm(studies):
    study = studies.open(people=8, arms=2, factors=LENGTH, between=["length"])
    lengths = Counter()
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish()
        lists = [page.lists[0] for page in visitor.seen if page.lists]
        assert sorted(map(maker_of, lists)) == [0, 1]
        (length,) = set(map(len, lists))
        lengths[length] += 1
    assert lengths == {2: 4, 4: 4}
    stored = {(shown.condition.levels[0], len(shown.items)) for shown in Exposure.objects.all()}
    assert stored == {("short", 2), ("long", 4)}


def test_a_short_list_is_the_top_of_the_long_one_in_every_round(studies):
    study = studies.open(people=0, arms=1, length=8, factors=LENGTH, rounds=2)
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    firsts = sorted((page.lists[0][0], len(page.lists[0])) for page in visitor.seen if page.lists)
    assert firsts == [("Title 100", 2), ("Title 100", 4), ("Title 104", 2), ("Title 104", 4)]


def test_each_level_has_its_own_look_and_no_page_names_one(studies):
    lists = "item_id,explanation\n100,Because of Heat\n101,Because of Up\n"
    told = {"explanations": True, "layout": "grid", "instructions": "Mind the *reasons*."}
    factors = {"rationale": {"verbose": told, "mute": {"explanations": False}}}
    study = studies.open(people=0, arms=1, factors=factors, files={"alpha-mf.csv": lists})
    visitor = Visitor(studies.links(study)[0])
    visitor.finish()
    signs = ["Because of Heat", '<section class="grid"', "<em>reasons</em>"]
    seen = {tuple(sign in page.html for sign in signs) for page in visitor.seen if page.lists}
    assert seen == {(True, True, True), (False, False, False)}
    secrets = ["rationale", "verbose", "mute", "alpha-mf", "arm-"]
    assert [word for word in secrets for page in visitor.seen if word in page.html] == []


def test_side_by_side_a_pair_shares_its_level_between_people(studies):
    study = studies.open(people=4, design="side-by-side", factors=LENGTH, between=["length"])
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish()
        pairs = [page.lists for page in visitor.seen if page.lists]
        assert len(pairs) == 3
        assert len({len(titles) for pair in pairs for titles in pair}) == 1


def test_the_algorithms_own_levels_can_vary_between_people(studies):
    levels = {"alpha-mf": "low", "beta-knn": "low", "gamma-pop": "high", "extra-0": "high"}
    algorithms = [
        {"name": name, "lists": f"{name}.csv", "levels": {"diversity": level}}
        for name, level in levels.items()
    ]
    study = studies.open(people=4, arms=4, algorithms=algorithms, between=["diversity"])
    seen = Counter()
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish()
        seen[frozenset(maker_of(page.lists[0]) for page in visitor.seen if page.lists)] += 1
    assert seen == {frozenset({0, 1}): 2, frozenset({2, 3}): 2}


def test_an_edit_keeps_the_conditions_in_step_with_the_factors(studies):
    study = studies.draft(arms=2, factors=LENGTH)
    with editing.editing(study):
        study.factors[0]["levels"][0]["name"] = "brief"
    names = {condition.name for condition in study.conditions.all()}
    assert names == {"alpha-mf/brief", "alpha-mf/long", "beta-knn/brief", "beta-knn/long"}


def test_factors_survive_a_download_and_a_copy_has_its_own_codes(studies):
    told = {"choose": [1, 2], "show": ["genres"], "instructions": {"en": "Go.", "de": "Los."}}
    factors = LENGTH | {"task": {"choose": told, "look": {"choose": 0}, "usual": {}}}
    study = studies.open(arms=2, factors=factors, between=["task"], choose=1)
    again = studies.reload(study)
    assert (again.factors, again.between, again.choose) == (study.factors, ["task"], [1, 1])
    assert again.conditions.count() == 12


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"factors": {"length": {"only": {}}}}, "at least two levels"),
        ({"factors": {"algorithm": LENGTH["length"]}}, "is a factor already"),
        ({"factors": {"f": {"a/b": {}, "c": {}}}}, "no / or :"),
        ({"factors": {"f": {"a": {"rounds": 2}, "b": {}}}}, "unknown key “rounds”"),
        ({"factors": {"f": {"a": {"list_length": 0}, "b": {}}}}, "factors.f.a.list_length"),
        ({"factors": LENGTH | {"size": LENGTH["length"]}}, "length, size both set list_length"),
        ({"factors": {name: {"a": {}, "b": {}} for name in "uvwxyz"}}, "64 combinations"),
        ({"choose": [3, 1]}, "the least is above the most"),
        ({"choose": "some"}, "give a number"),
    ],
)
def test_a_study_file_is_refused_with_its_line(studies, content, cause):
    with pytest.raises(Refusal, match=r"study.yaml, line \d+") as refusal:
        studies.draft(people=0, **content)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"arms": 1, "design": "side-by-side"}, "needs something to compare"),
        ({"factors": {name: {"a": {}, "b": {}} for name in "wxyz"}}, "48 conditions"),
        ({"between": ["lenght"], "factors": LENGTH}, "The factors are: algorithm, length"),
        ({"design": "side-by-side", "between": ["algorithm"]}, "must vary within people"),
        (
            {"design": "side-by-side", "factors": {"task": {"a": {"choose": 1}, "b": {}}}},
            "“task” must vary between people",
        ),
        ({"choose": 5}, "a page offers only 4"),
        ({"factors": {"length": {"a": {"list_length": 5}, "b": {}}}}, "has 4 of 5 items"),
    ],
)
def test_a_design_that_cannot_run_does_not_open(studies, content, cause):
    with pytest.raises(Refusal, match=cause):
        lifecycle.open_study(studies.draft(people=0, **content))
