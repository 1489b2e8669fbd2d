import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from analysis import tasks
from analysis.stats.jackknife import means
from analysis.stats.power import Plan
from analysis.stats.weighting import kish, weigh
from surveys.models import Study
from tests.analysis.test_study_results import run_jobs
from tests.support.admin import submit
from tests.support.studies import planted
from tests.support.visitor import Visitor


def test_the_plain_cases_agree_with_r():
    # pwr.t.test(d = 0.3, power = 0.8) gives 175.38 per arm; with type = "paired", 89.15.
    assert Plan(arms=2, shown=1).completes_for(0.3) == 2 * 176
    assert Plan(arms=2, shown=2, correlation=0.5).completes_for(0.3) == 90
    assert Plan(arms=2, shown=2, correlation=0.5, response_rate=0.25).invitations_for(0.3) == 360
    assert Plan(arms=2, shown=1).detectable(352) == pytest.approx(0.3, abs=0.001)
    assert Plan(arms=2, shown=1).detectable(2) is None


def test_a_weighted_case_agrees_with_simulation_within_three_points():
    rng, people = np.random.default_rng(0), pd.DataFrame({"g": ["a", "b"] * 100})
    weights = weigh(people, {"g": {"a": 90, "b": 10}}, "g")
    plan = Plan(arms=3, shown=3, design_effect=200 / kish(weights.a), comparisons=3)
    found = 0
    for _ in range(3000):
        y = np.sqrt(0.45) * rng.normal(size=(200, 1)) + np.sqrt(0.55) * rng.normal(size=(200, 2)) + [0.3, 0]
        found += means(weights, y).difference(0, 1).p < 0.05 / 3
    assert 0.6 < found / 3000 == pytest.approx(plan.power_at(0.3, 200), abs=0.03)


def test_the_planning_page_answers_and_takes_its_assumptions_from_a_pilot(studies, owner, as_owner):
    pilot = studies.open(owner, slug="pilot", people=20)
    for number, link in enumerate(studies.links(pilot)[:10]):
        Visitor(link).finish(planted([1 + number % 5] * 3))
    tasks.aggregate(pilot.pk)
    url = f"{studies.draft(owner, people=0, arms=2).get_absolute_url()}planning/"
    assert "<strong>90</strong>people to invite" in as_owner.get(url, {"correlation": 0.5}).text
    answer = as_owner.get(url, {"pilot": "pilot"}).context["answer"]
    assert (answer["correlation"], answer["response_rate"], answer["to_invite"]) == (0.99, 50, 2 * answer["completes"])


def test_a_rehearsal_recovers_its_true_effects_and_is_marked(studies, tmp_path):
    study = studies.draft(people=0, constructs=["trust", "novelty"])
    call_command(
        "simulate", "s", "--effect", "beta-knn=0.5", "--effect", "beta-knn:novelty=0", people=1500, out=tmp_path / "out"
    )
    code = study.rehearsal.algorithms.get(name="beta-knn").code
    pairs = pd.read_csv(tmp_path / "out/differences.csv").query("a == @code or b == @code")
    sizes = (pairs["d"] * np.where(pairs["a"] == code, 1, -1)).groupby(pairs["construct"]).mean()
    assert sizes.to_dict() == pytest.approx({"trust": 0.5, "novelty": 0}, abs=0.08)
    report = (tmp_path / "out/report.html").read_text()
    assert (
        "Simulated participants." in report
        and "All participants were simulated." in report
        and f"{code}: 0.50" in report
    )
    assert Study.objects.get(slug="s").is_draft and not study.participations.exists()
    with pytest.raises(CommandError, match="no algorithm or construct “delta”"):
        call_command("simulate", "s", "--effect", "delta=1")


def test_rehearsing_in_the_admin(studies, owner, as_owner):
    study = studies.draft(owner)
    waiting = submit(as_owner, f"{study.get_absolute_url()}rehearse/", people=10)
    assert "<progress" in waiting.text
    run_jobs(), run_jobs()
    assert "<strong>10</strong> people analysed" in as_owner.get(waiting.redirect_chain[-1][0], follow=True).text
    assert as_owner.get("/admin/").text.count("A study") == 1
