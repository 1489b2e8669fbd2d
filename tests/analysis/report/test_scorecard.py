import random

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError
from scipy import stats

from analysis import tasks
from analysis.stats.associations import standardised_slope
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import weigh
from analysis.study import evaluation
from blindtaste.core.errors import Refusal
from surveys.building import lifecycle
from surveys.taking import closing
from tests.support.admin import upload
from tests.support.studies import LIKING, maker_of, write_csv
from tests.support.visitor import Visitor

NEW = {"name": "novelty", "questions": [{"code": "new", "text": "New to me."}]}


def users_of(item):
    return 1 + (item * 7) % 100 // 4 if item % 100 < 64 else 0


def test_the_report_finds_the_planted_link_and_disagreement_but_only_after_unblinding(
    studies, owner, as_owner
):
    history = "".join(
        f"u{user:03},{item}\n" for item in range(100, 300) for user in range(users_of(item))
    )
    holdout = "".join(f"u{user:03},{100 + user + user % 3}\n" for user in range(60))
    files = {
        "history.csv": "user_id,item_id\n" + history,
        "holdout.csv": "user_id,item_id\n" + holdout,
    }
    for arm, name in enumerate(["alpha-mf", "beta-knn"], 1):
        rows = (
            f"u{user:03},{100 * arm + (arm * user + rank) % 64}\n"
            for user in range(60)
            for rank in range(3)
        )
        files[f"{name}.csv"] = "user_id,item_id\n" + "".join(rows)
    offline = {"history": "history.csv", "holdout": "holdout.csv"}
    study = studies.draft(
        owner, people=60, arms=2, constructs=[LIKING, NEW], offline=offline, files=files
    )
    named = as_owner.get(f"{study.get_absolute_url()}offline/").text
    assert all(word in named for word in ["nDCG", "alpha-mf", "Accuracy against"])
    assert "arm-" not in named
    lifecycle.open_study(study)

    def answer(page, question):
        # The same whatever order the lists come in.
        rng = random.Random(page.lists[0][0] + question.label)
        if question.label.startswith("New"):
            popularity = np.mean([users_of(int(title.split()[1])) for title in page.lists[0]])
            return min(max(round(6 - popularity / 4 + rng.gauss(0, 0.4)), 1), 5)
        level = 1 + maker_of(page.lists[0]) + rng.randint(1, 2)
        return level if question.label.startswith("Good") else 6 - level

    for link in studies.links(study):
        Visitor(link).finish(answer)
    tasks.queue(study, inline=True)
    blind = studies.export(study)
    assert "offline" not in blind
    assert set(blind["measures"]["kind"]) == {"behaviour"}
    assert "nDCG" not in as_owner.get(f"{study.get_absolute_url()}results/").text
    studies.unblind(study)
    tasks.queue(study, inline=True)
    page = as_owner.get(f"{study.get_absolute_url()}results/").text
    assert (
        "nDCG of the lists seen is better for alpha-mf than for beta-knn, but people rate "
        "beta-knn better" in page
    )
    assert "nDCG of all lists" in page
    assert "Novelty goes most with Item popularity: −" in page
    assert "liking goes most with" not in page
    tables = studies.export(study)
    imported = tables["offline"].set_index(["algorithm", "measure"])["value"]
    # Everyone answered, so the lists seen are all the lists.
    for row in tables["measure_scores"].query("kind == 'offline'").itertuples():
        assert row.estimate == pytest.approx(imported[row.algorithm, row.measure])


def test_a_study_without_such_files_has_no_scorecard_but_warns_of_twin_arms(
    studies, owner, as_owner
):
    twins = [{"name": name, "lists": "alpha-mf.csv"} for name in "ab"]
    study = studies.open(owner, algorithms=twins, double_blind=False)
    offline_page = as_owner.get(f"{study.get_absolute_url()}offline/").text
    assert "a and b share 100% of their items" in offline_page
    for link in studies.links(study)[:6]:
        Visitor(link).finish()
    closing.close_study(study)
    tasks.queue(study, inline=True)
    page = as_owner.get(f"{study.get_absolute_url()}results/").text
    assert "At a glance" in page
    assert "Scorecard" not in page
    assert "offline" not in page.lower()


def production(studies, owner, share_of_first, **options):
    arms = {f"u{n:03}": "alpha-mf" if n < 200 * share_of_first else "beta-knn" for n in range(200)}
    panel = "user_id,arm\n" + "".join(f"{user},{arm}\n" for user, arm in arms.items())
    options = {"experiment": {"arm_column": "arm"}, "files": {"panel.csv": panel}} | options
    return studies.open(owner, people=200, arms=2, design="between", **options), arms


def test_people_rate_their_production_arm_and_its_outcomes_are_compared(studies, owner, as_owner):
    study, arms = production(studies, owner, 0.5)
    for user, expected in [("u000", 0), ("u001", 0), ("u199", 1)]:
        visitor = Visitor(study.participations.get(user_id=user).link)
        assert maker_of(visitor.submit().lists[0]) == expected
    revenue = np.random.default_rng(1).exponential(np.repeat([10, 16], 100))
    rows = [
        (user, arm, "revenue", value)
        for (user, arm), value in zip(arms.items(), revenue, strict=True)
    ]
    write_csv(
        studies.folder / "ab.csv",
        [
            ("user_id", "algorithm", "measure", "value"),
            *rows,
            ("nobody", "beta-knn", "revenue", 1e6),
        ],
    )
    url = f"{study.get_absolute_url()}files/outcomes/"
    page = upload(as_owner, url, studies.folder / "ab.csv").text
    assert "in line with the plan" in page
    assert "has them in another arm: 1." in page
    write_csv(
        studies.folder / "swapped.csv",
        [("user_id", "algorithm", "clicks"), ("u000", "beta-knn", 1)],
    )
    with pytest.raises(CommandError, match="row 2: the panel has user “u000” in another arm"):
        studies.command("add_file", "s", "outcomes", studies.folder / "swapped.csv")
    results = evaluation.evaluated(study)
    first, second = np.split(revenue, 2)
    assert results.outcomes[["estimate", "sd"]].to_numpy().ravel() == pytest.approx(
        [first.mean(), first.std(ddof=1), second.mean(), second.std(ddof=1)]
    )
    assert results.outcome_differences["se"][0] == pytest.approx(
        np.hypot(stats.sem(first), stats.sem(second)), rel=0.005
    )
    assert not any("alpha-mf" in table.to_csv() for table in studies.export(study).values())
    studies.unblind(study)
    assert "has them in another arm: 1." in studies.command("aggregate", "s")


def test_a_split_that_misses_the_plan_is_called_out(studies, owner, as_owner):
    study, arms = production(studies, owner, 0.35, double_blind=False)
    write_csv(
        studies.folder / "ab.csv",
        [("user", "variant", "clicks"), *((user, arm, len(arm)) for user, arm in arms.items())],
    )
    url = f"{study.get_absolute_url()}files/outcomes/"
    assert "does not match the plan" in upload(as_owner, url, studies.folder / "ab.csv").text
    split = evaluation.evaluated(study).split
    assert split["p"][0] == pytest.approx(stats.chisquare([70, 130]).pvalue)


def test_arms_whose_size_names_them_cannot_pass_for_blind(studies, owner):
    with pytest.raises(Refusal, match="give themselves away"):
        production(studies, owner, 0.1)


@pytest.mark.parametrize(
    "algorithms",
    [
        [{"name": "a"}, {"name": "b"}],
        [{"name": "a", "builtin": "random"}, {"name": "b", "builtin": "popular"}],
        [{"name": "a", "lists": "alpha-mf.csv"}, {"name": "b", "builtin": "popular"}],
    ],
)
@pytest.mark.parametrize("catalogue", ["items.csv", None])
@pytest.mark.parametrize("offline", [None, {"history": "h.csv", "holdout": "h.csv"}])
def test_the_offline_page_says_what_an_unfinished_draft_lacks(
    studies, owner, as_owner, algorithms, catalogue, offline
):
    files = {"h.csv": "user_id,item_id,rating\nu000,100,2\n"}
    study = studies.draft(
        owner, algorithms=algorithms, catalogue=catalogue, offline=offline, files=files
    )
    page = as_owner.get(f"{study.get_absolute_url()}offline/").text
    assert "are left out" in page
    assert "failed" not in page


def test_a_measure_that_three_people_have_a_hit_on_gives_no_link():
    people = np.arange(200)
    hits = (people < 3).astype(float)
    ratings = Ratings(
        ["a", "b"],
        pd.DataFrame(),
        200,
        people,
        0 * people,
        people % 2,
        None,
        np.empty((200, 0)),
        {},
    )
    y = np.where(hits, 5, 1 + people % 5)
    slope = standardised_slope(ratings, y, hits, weigh(pd.DataFrame(index=people), {}))
    assert slope["estimate"] > 0
    assert np.isnan(slope["p"])
