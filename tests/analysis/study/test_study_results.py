"""Answers go in through the real pages, and come out of the export and the results page."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command
from scipy import stats

from analysis import tasks
from analysis.engine.results import Results
from analysis.models import Report
from blindtaste.core.models import Job
from surveys.models import Tally
from tests.support.jobs import run_jobs
from tests.support.studies import ALGORITHMS, maker_of, planted, unzipped
from tests.support.visitor import Visitor


def brute_force(people, panel):
    """Rakes, then really deletes each person and recalibrates.

    It shares no algebra with the product.
    """
    x = pd.get_dummies(people[["activity", "gender"]]).to_numpy(float)
    totals = pd.get_dummies(panel[["activity", "gender"]]).sum().to_numpy(float)
    weight_by_stratum = panel["activity"].value_counts() / people["activity"].value_counts()
    w = people["activity"].map(weight_by_stratum).to_numpy()
    for _ in range(500):
        for column in range(x.shape[1]):
            w = np.where(x[:, column], w * totals[column] / (w @ x[:, column]), w)
    y = people[ALGORITHMS].to_numpy()
    importance = people["spend"].to_numpy()
    theta = np.average(y, 0, w * importance)

    n = len(people)
    deviations = []
    for person in range(n):
        kept = w.copy()
        kept[person] = 0
        adjustment = x @ np.linalg.pinv(x.T @ (kept[:, None] * x)) @ (totals - kept @ x)
        recalibrated = kept * (1 + adjustment)
        deviations.append(np.average(y, 0, recalibrated * importance) - theta)
    se = np.sqrt((n - 1) / n * (np.array(deviations) ** 2).sum(0))
    n_eff = (w * importance).sum() ** 2 / ((w * importance) ** 2).sum()
    return theta, se, n_eff


def good_and_bad(answers_by_arm):
    """Answers the two questions about each list with its arm's pair of values."""

    def choose(page, question):
        good, bad = answers_by_arm[maker_of(page.lists[0])]
        return bad if question.label == "Bad list." else good

    return choose


def test_planted_answers_give_the_scores_of_an_independent_calculation(studies, tmp_path):
    sample = {"strata": ["activity"], "size": 30, "allocation": "equal", "seed": 3}
    weighting = {"rake": ["gender"], "importance": "spend"}
    study = studies.open(people=90, sample=sample, weighting=weighting)
    rng = random.Random(5)
    scores_by_user = {}
    people = list(study.participations.order_by("user_id"))
    for person in people[:26]:
        answers = {arm: (rng.randint(3 - arm, 5), rng.randint(1, 3 + arm)) for arm in range(3)}
        scores_by_user[person.user_id] = [(good + 6 - bad) / 2 for good, bad in answers.values()]
        Visitor(person.link).finish(good_and_bad(answers))
    unfinished = Visitor(people[26].link)
    unfinished.submit()
    unfinished.answer()
    studies.unblind(study)

    panel = pd.read_csv(tmp_path / "panel.csv").set_index("user_id")
    completers = panel.join(pd.DataFrame(scores_by_user, ALGORITHMS).T, how="inner")
    theta, se, n_eff = brute_force(completers, panel)
    tables = studies.export(study)
    scores = tables["scores"]
    assert scores["algorithm"].tolist() == ALGORITHMS
    assert set(scores["n"]) == {26}
    assert scores["estimate"].tolist() == pytest.approx(theta, abs=1e-9)
    assert scores["se"].tolist() == pytest.approx(se, abs=1e-9)
    low = theta - stats.t.ppf(0.975, n_eff - 1) * se
    assert scores["low"].tolist() == pytest.approx(low, abs=1e-9)
    assert tables["participants"]["included"].value_counts().to_dict() == {1: 26, 0: 1}
    assert tables["dropout"]["left"].sum() == 1

    call_command("analyze", studies.out, out=tmp_path / "again")
    for name in [
        "scores.csv",
        "differences.csv",
        "details/subgroup_tests.csv",
        "details/measure_scores.csv",
        "details/dropout.csv",
    ]:
        again = pd.read_csv(tmp_path / "again" / name)
        pd.testing.assert_frame_equal(again, pd.read_csv(studies.out / name), atol=1e-12)
    call_command("aggregate", "s")
    stored = Report.objects.get().results["tables"]["scores"]
    stored_scores = pd.DataFrame(stored["data"], columns=stored["columns"])
    assert stored_scores["estimate"].tolist() == pytest.approx(theta, abs=1e-9)


def test_nothing_links_a_code_to_a_name_until_unblinding(studies, owner, as_owner):
    study = studies.open(owner, questions=["guess", "unwanted"])
    codes = sorted(study.conditions.values_list("code", flat=True))
    kept_from_participants = [*ALGORITHMS, "918273", ".csv", "liking", *map(str.lower, codes)]
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish()
        sent = "".join(page.html for page in visitor.seen).lower()
        assert [secret for secret in kept_from_participants if secret in sent] == []
    run_jobs()
    home = study.get_absolute_url()
    files = unzipped(as_owner.get(f"{home}export/?format=csv").streaming_content)
    results_page = as_owner.get(f"{home}results/").content
    report = as_owner.get(f"{home}results/download/").getvalue()
    shown = b"".join([*files.values(), results_page, report]).decode()
    kept_from_researchers = [*ALGORITHMS, "Title 1", "some words", "u001", "example.org"]
    assert [secret for secret in kept_from_researchers if secret in shown] == []
    assert studies.export(study)["scores"]["algorithm"].tolist() == codes
    for page in ["", "algorithms/", "download/", "log/"]:
        assert not any(code.encode() in as_owner.get(home + page).getvalue() for code in codes)

    assert "must be closed" in as_owner.post(f"{home}unblind/").text
    as_owner.post(f"{home}close/")
    as_owner.post(f"{home}unblind/")
    assert study.events.get(action="unblinded").user == owner
    tables = studies.export(study)
    assert tables["scores"]["algorithm"].tolist() == ALGORITHMS
    assert set(tables["free_text"]["value"]) == {"some words"}
    shown = tables["items_shown"]
    assert len(shown) == 12 * 3 * 4
    assert (shown["algorithm"] == [ALGORITHMS[item // 100 - 1] for item in shown["item_id"]]).all()


def test_results_say_when_they_are_stale_and_then_refresh(studies, owner, as_owner):
    study = studies.open(owner, people=0, double_blind=False)
    url = f"{study.get_absolute_url()}results/"
    assert "being computed" in as_owner.get(url).text
    as_owner.post(f"{url}look/")
    run_jobs()
    assert "Nobody has completed" in as_owner.get(url).text
    assert "stale" not in as_owner.get(url).text
    for person in range(16):
        Visitor(studies.links(study)[0]).finish(planted([5 - person % 2, 2 + person % 3 // 2, 1]))
    assert "stale" in as_owner.get(url).text
    as_owner.post(url)
    run_jobs()
    page = as_owner.get(url).text
    assert "stale" not in page
    assert "The list from alpha-mf scores highest." in page
    assert "Interim" in page
    assert "self-selection" in page
    assert "about those lists" in page
    assert as_owner.get(f"{url}download/?chart=scores-1.svg").getvalue().startswith(b"<svg")


def test_an_older_job_never_overwrites_a_newer_report(studies):
    study = studies.open()
    before = Tally.objects.get()
    Visitor(studies.links(study)[0]).finish()
    tasks.aggregate(study.pk)
    tasks.store(before, {"old": True})
    assert Results.from_stored(Report.objects.get().results).summary.n == 1


def test_a_failed_aggregation_shows_its_error_and_can_be_retried(studies, owner, as_owner):
    study = studies.open(owner)
    Job.objects.create(
        name=tasks.AGGREGATE, scope=study.scope, state="failed", error="MemoryError: out of memory"
    )
    url = f"{study.get_absolute_url()}results/"
    assert "out of memory" in as_owner.get(url).text
    as_owner.post(url)
    run_jobs()
    assert "Analysed" in as_owner.get(url).text


def test_a_wide_report_has_a_page_for_each_part(studies, owner, as_owner, monkeypatch):
    monkeypatch.setattr("analysis.report.in_parts.MOST_CONSTRUCTS", 1)
    study = studies.open(owner, constructs=["trust", "novelty"], sample={"strata": ["gender"]})
    for link in studies.links(study):
        Visitor(link).finish()
    studies.unblind(study)
    run_jobs()
    address = study.get_absolute_url() + "results/"
    front = as_owner.get(address).text
    whole = as_owner.get(address + "download/").getvalue().decode()
    parts = list(dict.fromkeys(re.findall(r'href="\?part=([\w-]+)"', front)))
    assert parts == re.findall(r'<(?:section|details class="part") id="([\w-]+)"', whole)
    assert re.findall(r'<section id="([\w-]+)"', front) == ["construct-1"]
    for part in parts:
        assert f'<section id="{part}"' in as_owner.get(address, {"part": part}).text
    assert "Scores by gender" in as_owner.get(address, {"part": "subgroups"}).text
    assert as_owner.get(address, {"part": "gone"}).text.count("<section") == front.count("<section")
