"""Nothing that a researcher reads may tie an algorithm's name to its code."""

import re

import pytest

from surveys.building import checks, giveaways
from surveys.design.blueprint import Blueprint
from tests.support.admin import submit
from tests.support.studies import ALGORITHMS, LIKING
from tests.support.visitor import Visitor

UNEQUAL = {
    f"{name}.csv": "item_id,explanation\n"
    + "".join(f"{100 * arm + rank},by {name}\n" for rank in range(2 + arm))
    for arm, name in enumerate(ALGORITHMS, 1)
}


def test_warnings_and_problems_read_the_same_whatever_the_codes(studies):
    unequal = studies.draft(people=0, files=UNEQUAL)
    algorithms = [{"name": name} for name in ALGORITHMS]
    empty = studies.draft(slug="empty", people=0, algorithms=algorithms)
    for study in [unequal, empty]:
        readings = []
        for codes in ["ABC", "FED", "HIG"]:
            for name, code in zip(ALGORITHMS, codes, strict=True):
                study.conditions.filter(algorithm__name=name).update(code=code)
            blueprint = Blueprint(study)
            readings.append([*giveaways.warnings(blueprint), *checks.problems(blueprint)])
        assert len(readings[0]) >= 3
        assert readings[0] == readings[1] == readings[2]


@pytest.mark.parametrize(
    "options",
    [
        {"constructs": [{"name": "c", "questions": [{"code": "q", "text": "Beta-KNN is good."}]}]},
        {
            "design": "side-by-side",
            "questions": [{"code": "q", "text": "Good.", "paired_text": "Is A beta-knn?"}],
        },
        {"questions": [{"code": "q", "text": "Which?", "choices": ["beta-knn", "another"]}]},
        {"scale": "own", "scales": [{"name": "own", "labels": ["Like beta-knn", "Better"]}]},
    ],
)
def test_every_text_that_participants_read_is_checked_for_names(studies, options):
    (warning,) = giveaways.warnings(Blueprint(studies.draft(**options)))
    assert "beta-knn" in warning.lower()


def test_the_banks_own_words_and_the_debrief_are_no_giveaway(studies):
    algorithms = [
        {"name": "new", "lists": "alpha-mf.csv"},
        {"name": "list", "lists": "beta-knn.csv"},
    ]
    study = studies.draft(algorithms=algorithms, constructs=["novelty"], debrief="One was new.")
    assert giveaways.warnings(Blueprint(study)) == []


def test_a_wording_fix_that_names_an_algorithm_is_warned_of(studies, owner, as_owner):
    study = studies.open(owner)
    page = submit(as_owner, f"{study.get_absolute_url()}texts/", title_en="alpha-mf?")
    assert "names an algorithm" in page.text


@pytest.mark.parametrize(
    ("design", "needed"), [("within", 5), ("between", 10), ("side-by-side", 5)]
)
def test_nothing_is_shown_by_arm_until_each_has_five_people(
    studies, owner, as_owner, design, needed
):
    study = studies.open(
        owner, arms=2, design=design, constructs=[LIKING], questions=["picks", "known"]
    )
    links = studies.links(study)

    def codes_shown():
        printed = studies.command("aggregate", "s")
        pages = [
            as_owner.get(study.get_absolute_url() + page)
            for page in ["results/", "results/download/"]
        ]
        tables = studies.export(study)
        tables["scores"] = tables["scores"].dropna(subset=["n", "estimate"], how="all")
        tables["differences"] = tables["differences"].dropna(subset="estimate")
        texts = [
            printed,
            *(page.getvalue().decode() for page in pages),
            *(table.to_csv() for table in tables.values()),
        ]
        return set(re.findall(r"arm-\w{4}", " ".join(texts)))

    Visitor(links[0]).finish()
    assert codes_shown() == set()
    for link in links[1 : needed - 1]:
        Visitor(link).finish()
    assert codes_shown() == set()
    results = as_owner.get(f"{study.get_absolute_url()}results/")
    assert "until 5 people have rated each" in results.text
    assert studies.export(study)["responses"]["participant"].nunique() == needed - 1
    Visitor(links[needed]).finish()
    assert codes_shown() == set(study.conditions.values_list("code", flat=True))
