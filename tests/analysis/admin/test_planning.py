import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis import tasks
from analysis.engine import tabulate
from analysis.stats.comparisons import differences_of, winner
from analysis.stats.descriptives import kish
from analysis.stats.jackknife import means
from analysis.stats.power import Plan
from analysis.stats.scored import from_table
from analysis.stats.weighting import weigh
from surveys.building import lifecycle
from surveys.models import Study
from surveys.taking import closing
from tests.support.admin import submit
from tests.support.jobs import run_jobs
from tests.support.studies import planted
from tests.support.visitor import Visitor


def test_the_plain_cases_agree_with_r():
    # pwr.t.test(d = 0.3, power = 0.8) gives 175.38 per arm; with type = "paired", 89.15.
    assert Plan(arms=2, shown=1).completes_for(0.3) == 2 * 176
    assert Plan(arms=2, shown=2, correlation=0.5).completes_for(0.3) == 90
    assert Plan(arms=2, shown=2, correlation=0.5, response_rate=0.25).invitations_for(0.3) == 360
    assert Plan(arms=2, shown=1).detectable(352) == pytest.approx(0.3, abs=0.001)
    assert Plan(arms=2, shown=1).detectable(2) is None


def test_the_most_demanding_plan_that_the_form_takes_has_an_answer():
    plan = Plan(arms=12, shown=1, design_effect=100, power=0.99, watched_alpha=0.01)
    assert plan.power_at(0.02, plan.completes_for(0.02)) == pytest.approx(0.99)


def test_a_weighted_case_agrees_with_simulation_within_three_points():
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"g": ["a", "b"] * 100})
    weights = weigh(people, {"g": {"a": 90, "b": 10}}, "g")
    plan = Plan(arms=3, shown=3, design_effect=200 / kish(weights.a), for_winner=False)
    verdicts = []
    for _run in range(3000):
        level = np.sqrt(0.45) * rng.normal(size=(200, 1))
        lists = np.sqrt(0.55) * rng.normal(size=(200, 2))
        y = level + lists + [0.3, 0]
        verdicts.append(means(weights, y).difference(0, 1).p < 0.05 / 3)
    power = np.mean(verdicts)
    assert power > 0.6
    assert power == pytest.approx(plan.power_at(0.3, 200), abs=0.03)


@pytest.mark.parametrize(("arms", "rounds"), [(3, 1), (6, 1), (3, 3)])
def test_the_power_for_a_winner_agrees_with_simulation_within_three_points(arms, rounds):
    rng = np.random.default_rng(0)
    people = Plan(arms=arms, shown=arms, rounds=rounds).completes_for(0.4)
    weights = weigh(pd.DataFrame(index=range(people)), {})
    names = list("abcdef"[:arms])
    lead_of_a = 0.4 * np.eye(arms)[0]
    winners = []
    for _run in range(1500):
        taste = np.sqrt(0.55 * 0.2) * rng.normal(size=(people, arms))
        lists = np.sqrt(0.55 * 0.8) * rng.normal(size=(rounds, people, arms)).mean(axis=0)
        level = np.sqrt(0.45) * rng.normal(size=(people, 1))
        scored = from_table(weights, level + taste + lists + lead_of_a)
        pairs = [tabulate.difference_cells(pair) for pair in differences_of(scored, names)]
        winners.append(winner(pairs))
    assert winners.count("a") / len(winners) == pytest.approx(0.8, abs=0.03)


def test_planning_knows_the_study_before_and_after_opening(studies, owner, as_owner):
    sample = {"strata": ["activity"], "size": 40, "allocation": "equal"}
    study = studies.draft(owner, people=90, design="between", sample=sample)
    url = f"{study.get_absolute_url()}planning/"
    before = as_owner.get(url)
    lifecycle.open_study(study)
    answer = as_owner.get(url).context["answer"]
    assert answer == before.context["answer"]
    assert answer.invitations == 40
    assert answer.design_effect == 1.11
    assert answer.response_rate == 30
    assert "The panel has only 90 eligible people" in before.text
    assert as_owner.get(url, {"invitations": 5000}).context["answer"].invitations == 90
    within, two_rounds, *_more = answer.savings
    assert within.saved == pytest.approx(100 * (1 - 0.55 / 3), abs=1)
    assert two_rounds.saved == pytest.approx(100 * 0.55 * 0.8 / 2, abs=1)


def test_a_rehearsal_says_when_it_has_fewer_people_than_asked(studies):
    studies.draft()
    output = studies.command("simulate", "s", "--people", 500)
    assert "invited 12 people, not the 500 asked for" in output
    assert "asked for" not in studies.command("simulate", "s")


def test_the_planning_page_answers_and_takes_its_assumptions_from_a_pilot(studies, owner, as_owner):
    pilot = studies.open(owner, slug="pilot", people=20)
    for number, link in enumerate(studies.links(pilot)[:10]):
        Visitor(link).finish(planted([1 + number % 5] * 3))
    tasks.aggregate(pilot.pk)
    url = f"{studies.draft(owner, people=0, arms=2).get_absolute_url()}planning/"
    while_running = as_owner.get(url, {"pilot": "pilot"}).context["answer"]
    assert while_running.response_rate == 100
    closing.close_study(pilot)
    tasks.aggregate(pilot.pk)
    assert "<strong>90</strong>people to invite" in as_owner.get(url, {"correlation": 0.5}).text
    answer = as_owner.get(url, {"pilot": "pilot"}).context["answer"]
    assert answer.correlation == 0.99
    assert answer.response_rate == 50
    assert answer.to_invite == 2 * answer.completes


def test_a_rehearsal_recovers_its_true_effects_and_is_marked(studies, tmp_path):
    study = studies.draft(people=0, constructs=["trust", "novelty"])
    effects = ["--effect", "beta-knn=0.5", "--effect", "beta-knn:novelty=0"]
    call_command("simulate", "s", *effects, people=1500, out=tmp_path / "out")
    code = study.rehearsal.conditions.get(algorithm__name="beta-knn").code
    pairs = pd.read_csv(tmp_path / "out/differences.csv").query("a == @code or b == @code")
    sizes = (pairs["d"] * np.where(pairs["a"] == code, 1, -1)).groupby(pairs["construct"]).mean()
    assert sizes.to_dict() == pytest.approx({"trust": 0.5, "novelty": 0}, abs=0.08)
    report = (tmp_path / "out/report.html").read_text()
    assert "Simulated participants." in report
    assert "All participants were simulated." in report
    assert f"{code}: 0.50" in report
    assert Study.objects.get(slug="s").is_draft
    assert not study.participations.exists()
    with pytest.raises(CommandError, match="level or construct “delta”"):
        call_command("simulate", "s", "--effect", "delta=1")


def test_rehearsing_in_the_admin(studies, owner, as_owner):
    study = studies.draft(owner)
    waiting = submit(as_owner, f"{study.get_absolute_url()}rehearse/", people=10)
    assert "<progress" in waiting.text
    run_jobs()
    run_jobs()
    waiting_url, _status = waiting.redirect_chain[-1]
    assert "<strong>10</strong> people analysed" in as_owner.get(waiting_url, follow=True).text
    assert as_owner.get("/admin/").text.count("A study") == 1
