"""A study's decision, model, comments and preregistration, as the researcher meets them."""

import pytest
import vl_convert
from django.core.management import CommandError

from analysis import tasks
from analysis.models import Drawing, Preregistration, Report
from analysis.study import preregistration
from analysis.study.preregistration_text import PLANNED, SETTINGS
from blindtaste.core.errors import Refusal
from surveys.building import lifecycle, unblinding
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from tests.support.admin import Form, submit
from tests.support.jobs import run_jobs
from tests.support.rehearsals import EASE, LENGTH, TASK, Exported, rehearsed
from tests.support.studies import maker_of, planted
from tests.support.visitor import Visitor

DECISION = {"baseline": "beta-knn", "margin": 0.5}
WHY = {"code": "why", "type": "text", "text": "Why?", "required": False}
REMARKS = ["Fresh <b>picks</b>", "Dull picks"]


def opened(studies, owner, **options):
    return studies.open(owner, **{"people": 0, "arms": 2, "decision": DECISION} | options)


def answer(studies, study, gaps):
    """The first algorithm leads by each of the gaps in turn."""
    for gap in gaps:
        rate = planted([3 + gap, 3])

        def choose(page, question, rate=rate):
            is_text = question.label.startswith("Why")
            return REMARKS[maker_of(page.lists[0])] if is_text else rate(page, question)

        assert Visitor(studies.links(study)[0]).finish(choose) == "complete"


def results_page(admin, study):
    tasks.aggregate(study.pk)
    return admin.get(f"{study.get_absolute_url()}results/").text


def test_the_decision_and_the_comments_wait_for_the_unblinding(studies, owner, as_owner):
    study = opened(studies, owner, questions=[WHY])
    url = study.get_absolute_url()
    answer(studies, study, [1, 2, 1, 0] * 3)
    submit(as_owner, f"{url}close/")
    blind = results_page(as_owner, study)
    assert "waits for" in blind
    stored = str(Report.objects.get().results)
    for secret in ["Ship", "beta-knn", "picks"]:
        assert secret not in blind + stored
    assert "decision" not in studies.export(study)
    assert '"decision": null' in (studies.out / "analysis.json").read_text()
    assert "waits for unblinding" in as_owner.get(f"{url}comments/", follow=True).text

    submit(as_owner, f"{url}unblind/")
    named = results_page(as_owner, study)
    assert "Ship alpha-mf." in named
    assert "Fresh &lt;b&gt;picks" in named
    assert studies.export(study)["decision"].iloc[0, :2].tolist() == ["alpha-mf", "better"]
    again = studies.folder / "again"
    studies.command("analyze", studies.out, "--out", again)
    for name in ["decision.csv", "effects.csv", "details/comments.csv"]:
        assert (again / name).read_text() == (studies.out / name).read_text()


@pytest.mark.parametrize(("effect", "is_split"), [(0, False), (1.5, True)])
def test_of_several_gaps_only_a_clear_one_is_split_into_parts(studies, effect, is_split):
    study = studies.draft(people=0, constructs=["satisfaction", "trust"], sample={"seed": 1})
    out = studies.folder / "rehearsal"
    effects = ["--effect", f"alpha-mf={effect}"]
    studies.command("simulate", study.slug, "--people", 60, *effects, "--out", out)
    report = (out / "report.html").read_text()
    assert ("The parts of the gap" in report) == is_split
    assert ("no clear gap in Satisfaction to split" in report) != is_split


def test_unblinding_takes_the_report_with_the_codes_off_the_page(studies, owner, as_owner):
    study = opened(studies, owner)
    answer(studies, study, [1, 2, 1, 0] * 2)
    submit(as_owner, f"{study.get_absolute_url()}close/")
    assert "arm-" in results_page(as_owner, study)
    submit(as_owner, f"{study.get_absolute_url()}unblind/")
    waiting = as_owner.get(f"{study.get_absolute_url()}results/")
    assert "arm-" not in waiting.text
    assert "Refresh" in waiting


def test_comments_are_searched_by_condition(studies, owner, as_owner):
    study = opened(studies, owner, questions=[WHY])
    answer(studies, study, [1, 0, 1])
    studies.unblind(study)

    def found(**query):
        page = as_owner.get(f"{study.get_absolute_url()}comments/", query).text
        return [page.count("Fresh &lt;b&gt;"), page.count("Dull picks")]

    assert found() == [3, 3]
    assert found(algorithm="beta-knn") == [0, 3]
    assert found(words="PICKS fresh") == [3, 0]
    assert found(words=".*") == [0, 0]
    study.participations.filter(pk=study.participations.first().pk).update(exclusion="careless")
    assert found() == [2, 2]


def test_a_blind_study_closes_on_no_worse_although_nothing_wins(studies, owner):
    study = opened(studies, owner, fieldwork={"close_when_decided": True})
    answer(studies, study, [1, -1, 0, 0, 0, 0])
    tasks.aggregate(study.pk)
    assert Study.objects.get().is_running
    answer(studies, study, [0] * 18)
    tasks.aggregate(study.pk)
    assert not Study.objects.get().is_running
    unblinding.unblind(Study.objects.get())
    assert studies.export(study)["decision"]["decision"].tolist() == ["no-worse"]


def test_with_factors_the_effects_lead_and_the_pairs_are_folded(studies):
    study = rehearsed(studies, {"alpha-mf": 1}, 60, factors=LENGTH, sample={"seed": 1})
    exported = Exported(study)
    effects = exported.results.effects.set_index("term")["clear"].to_dict()
    assert effects == {"algorithm": 1, "length": 0, "algorithm:length": 0}
    report = exported.report()
    assert "By algorithm, alpha-mf scores" in report
    assert report.index("algorithm × length") < report.index("Each condition, and the pairs")


def test_a_page_asks_for_its_charts_and_a_job_draws_them(studies, owner, as_owner):
    study = opened(studies, owner)
    answer(studies, study, [1, 2, 1, 0] * 2)
    studies.unblind(study)
    url = f"{study.get_absolute_url()}results/"
    tasks.aggregate(study.pk)
    waiting = as_owner.get(url)
    assert "Refresh" in waiting
    assert "Being drawn…" in waiting.text
    run_jobs()
    drawn = as_owner.get(url)
    assert "Refresh" not in drawn
    assert drawn.text.count('class="drawing"') == Drawing.objects.count() > 2


@pytest.mark.drawn
def test_a_chart_that_fails_holds_nothing_up(studies, owner, as_owner, monkeypatch):
    def fail(*arguments, **options):
        raise ValueError("The renderer has failed.")

    monkeypatch.setattr(vl_convert, "vegalite_to_svg", fail)
    study = opened(studies, owner, double_blind=False)
    url = f"{study.get_absolute_url()}results/"
    as_owner.post(f"{url}look/")
    for people in (3, 6):
        answer(studies, study, [1, 2, 0])
        results_page(as_owner, study)
        run_jobs()
        page = as_owner.get(url)
        assert Report.objects.get().results["summary"]["n"] == people
        assert "could not be drawn" in page.text
        assert "Refresh" not in page
    assert b"could not be drawn" in as_owner.get(f"{url}download/").getvalue()


def test_a_study_cannot_close_on_a_guardrail_that_the_blind_withholds(studies):
    with pytest.raises(Refusal, match="the blind withholds: ease"):
        studies.draft(
            factors=TASK,
            constructs=["satisfaction", EASE],
            decision={"baseline": "beta-knn/choose", "margin": 0.5, "guardrails": ["ease"]},
            fieldwork={"close_when_decided": True},
        )


def test_the_plan_is_saved_and_travels_in_the_study_file(studies, owner, as_owner):
    study = studies.draft(owner, constructs=["satisfaction", "trust"])
    plan = {"guardrails": ["trust"], "path_model": "trust: [satisfaction]", "subgroups": ["gender"]}
    submit(as_owner, f"{study.get_absolute_url()}plan/", **DECISION, **plan)
    again = studies.reload(study)
    assert (again.baseline, again.margin, again.guardrails) == ("beta-knn", 0.5, ["trust"])
    assert (again.path_model, again.subgroups) == ({"trust": ["satisfaction"]}, ["gender"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"baseline": "beta-knn"}, "needs a baseline and a margin"),
        ({"path_model": "trust: [satisfaction]\nsatisfaction: [trust]"}, "circle"),
        ({"baseline": "beta-knn", "margin": 25}, "is in points, and must be less"),
        ({"path_model": "trust: [novelty]"}, "novelty"),
    ],
)
def test_a_faulty_plan_is_not_saved(studies, owner, as_owner, changes, cause):
    study = studies.draft(owner, constructs=["satisfaction", "trust"])
    assert cause in submit(as_owner, f"{study.get_absolute_url()}plan/", **changes).text
    study.refresh_from_db()
    assert (study.baseline, study.path_model) == ("", {})


def test_a_form_from_before_the_opening_cannot_change_the_decision(studies, owner, as_owner):
    study = studies.draft(owner, decision=DECISION)
    form = Form(as_owner, f"{study.get_absolute_url()}plan/")
    lifecycle.open_study(study)
    assert "opened meanwhile, so nothing was saved" in form.send(margin=2).text
    assert Study.objects.get().margin == 0.5


def test_the_report_lists_what_changed_after_the_preregistration(studies, owner, as_owner):
    study = studies.draft(owner, people=0, arms=2, decision=DECISION)
    url = study.get_absolute_url()
    form = Form(as_owner, f"{url}preregistration/new/")
    form.send()
    form.send()
    assert study.events.filter(action="registered").count() == 1
    text = as_owner.get(f"{url}preregistration/?download").getvalue().decode()
    assert "will replace beta-knn if it is better, or at most 0.5 points worse" in text
    assert "- bad: Bad list. (liking, list, 1–5, reversed)" in text

    submit(as_owner, f"{url}plan/", margin=0.75)
    lifecycle.open_study(Study.objects.get())
    submit(as_owner, f"{url}plan/", subgroups=["mode"])
    study.refresh_from_db()
    answer(studies, study, [1, 0, 1, 2, 1])
    studies.unblind(study)
    exported = Exported(Study.objects.get())
    departures = exported.results.settings.study.departures
    changes = [(each.key, each.registered, each.actual) for each in departures]
    assert changes == [("margin", "0.5", "0.75"), ("subgroups", "", "[mode]")]
    assert "[mode]" in exported.report()


def test_a_plan_that_changed_since_its_page_was_read_is_not_registered(studies, owner, as_owner):
    study = studies.draft(owner, decision=DECISION)
    form = Form(as_owner, f"{study.get_absolute_url()}preregistration/new/")
    submit(as_owner, f"{study.get_absolute_url()}plan/", margin=0.75)
    assert "changed since you loaded" in form.send().text
    assert not Preregistration.objects.exists()


def test_the_command_registers_once_and_only_a_draft(studies):
    studies.draft()
    text = studies.command("preregister", "s", "--dry-run")
    assert not Preregistration.objects.exists()
    assert studies.command("preregister", "s") == text
    lifecycle.open_study(Study.objects.get())
    assert "Changed since: nothing." in studies.command("preregister", "s")
    with pytest.raises(CommandError, match="too late"):
        studies.command("preregister", "s", "--replace")


def test_opening_is_no_change_but_another_screening_rule_is(studies):
    drink = {"code": "drink", "text": "*Tea* or [x](y)?", "choices": ["Tea", "Water"]}
    screening = drink | {"place": "before", "role": "screening", "accept": ["Tea"]}
    sample = {"strata": ["age"], "size": 8}
    study = studies.draft(questions=[screening], sample=sample, factors=LENGTH)
    registration = preregistration.register(study)
    assert r"\*Tea\* or [x\](y)?" in registration.text
    assert "Items per list: 2, 4" in registration.text
    study.questions.filter(code="drink").update(accept=["Water"])
    lifecycle.open_study(Study.objects.get())
    departures = preregistration.departures(registration, Blueprint(Study.objects.get()))
    assert [each.key for each in departures] == ["question drink"]


def test_a_new_setting_is_in_the_plan_or_known_not_to_be():
    wording = (
        "language languages slug title item_kind item_name consent instructions debrief labels"
    )
    running = "opens_at finish_minutes hold_minutes entries_per_address shared_devices platform"
    others = "id_parameter exits reward bonus release currency attributes seed colour patterns"
    of_files = "relevant_rating better_outcomes planned_split"
    of_the_product = "embed_in export_user_ids series repeat_people repeat_days repeat_times"
    with_each_question = "scale"
    outside = (
        f"{wording} {running} {others} {of_files} {of_the_product} {with_each_question}".split()
    )
    assert sorted([*PLANNED, *outside]) == sorted(SETTINGS)
